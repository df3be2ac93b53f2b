//! The inputs that still fail: reduced, one of each shape, and each with what it is to the pattern.

use std::path::PathBuf;

use ddset_grammar::Encoding;
use ddset_oracle::Stop;
use ddset_reducer::Plan;
use rustc_hash::FxHashSet;

use super::kinship::has_part_of;
use super::running::{Record, Terms};
use super::runs::Run;
use crate::lab::Lab;
use crate::pattern::Pattern;

/// So many different survivors are wanted. More would mostly repeat them.
pub(super) const WANTED: usize = 3;
/// Once one counts, so many failures are reduced in the search for the others.
const MAX_REDUCTIONS: usize = 8;

/// What a survivor is to the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kinship {
    /// The pattern matches it.
    Form,
    /// The pattern does not match it, but has some of its parts.
    Beside,
    /// It has nothing in common with the pattern, and may be another bug.
    Stranger,
    /// The pattern with this index in [`Check::known`](crate::Check::known) matches it, so it does not count.
    Known(usize),
}

/// An input that still fails, after reduction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survivor {
    /// Its bytes.
    pub input: Vec<u8>,
    /// What it is to the pattern.
    pub kinship: Kinship,
    /// Where it has been saved, if [`Files::result`](crate::Files::result) names a folder.
    pub path: Option<PathBuf>,
}

#[derive(Default)]
pub(super) struct Survivors {
    pub(super) all: Vec<Survivor>,
    /// The inputs whose reduction has ended at a known bug.
    pub(super) excused: FxHashSet<Vec<u8>>,
    looked_at: FxHashSet<Vec<u8>>,
    /// The shapes of those that count, before reduction, and of all after it.
    shapes: FxHashSet<(u64, bool)>,
    reductions: usize,
}

impl Survivor {
    /// Whether it speaks against the fix.
    pub fn counts(&self) -> bool {
        !matches!(self.kinship, Kinship::Known(_))
    }
}

fn kinship(pattern: &Pattern, terms: &Terms, input: &[u8]) -> Kinship {
    match terms.known.iter().position(|known| known.matches(input)) {
        // A wide pattern of another bug must not hide this one.
        _ if pattern.matches(input) || input == pattern.reduced_input() => Kinship::Form,
        Some(index) => Kinship::Known(index),
        None if has_part_of(pattern, &Encoding::decode(input).1) => Kinship::Beside,
        None => Kinship::Stranger,
    }
}

impl Survivors {
    pub(super) fn count(&self) -> usize {
        self.all.iter().filter(|survivor| survivor.counts()).count()
    }

    /// Reduces the failures that are new in `record`, the smallest first, until enough different ones are known.
    pub(super) fn sift(
        &mut self,
        pattern: &Pattern,
        lab: &mut Lab,
        terms: &Terms,
        record: &Record,
    ) -> Result<(), Stop> {
        let syntax = &pattern.body.syntax;
        let shape = |input: &[u8]| syntax.shape(&syntax.parse(&Encoding::decode(input).1));
        let mut failures: Vec<&Run> =
            record.runs.values().filter(|run| run.has_survived() && !self.looked_at.contains(&run.input)).collect();
        failures.sort_by_key(|run| run.input.len());
        let (wanted, plan) = (if terms.is_brief { 1 } else { WANTED }, Plan { keeps_names: true, ..Plan::default() });
        let mut stop = None;
        for Run { input, .. } in failures {
            self.looked_at.insert(input.clone());
            if self.count() >= wanted
                || self.reductions >= MAX_REDUCTIONS
                || self.shapes.contains(&(shape(input), false))
            {
                continue;
            }
            let mut reduced = lab.candidate(input);
            if stop.is_none() && !(terms.is_brief && terms.known.is_empty()) {
                let reduction =
                    ddset_reducer::reduce(&reduced, &|_| pattern.grammar(), &plan, lab.oracle, lab.observer);
                (reduced, stop) = (reduction.best, reduction.stop);
            }
            let survivor = Survivor {
                kinship: kinship(pattern, terms, reduced.bytes()),
                input: reduced.bytes().to_vec(),
                path: None,
            };
            if survivor.counts() {
                self.reductions += 1;
                self.shapes.insert((shape(input), false));
            } else {
                self.excused.insert(input.clone());
            }
            // Those that count are told apart from those that do not, even if only by a word.
            if self.shapes.insert((shape(&survivor.input) ^ u64::from(survivor.counts()), true)) {
                self.all.push(survivor);
            }
        }
        stop.map_or(Ok(()), Err)
    }
}
