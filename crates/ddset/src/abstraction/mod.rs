//! Finds the family of a failing input. The first step is that of "Abstracting Failure-Inducing Inputs".
//!
//! ```text
//! holes → gaps → places     one clause, as wide as the reduced input shows it to be
//! tokens → siblings         other constructs that fail in the place of its own
//! covering, widening        members and clauses for the failing inputs that it still misses
//! checking → narrowing      exceptions for the instances that pass
//! finishing                 the text, and the evidence
//! ```

mod bench;
mod bounding;
mod checking;
mod contrast;
mod covering;
mod finishing;
mod gaps;
mod holes;
mod narrowing;
mod places;
mod probes;
mod pruning;
mod search;
mod siblings;
mod study;
mod surroundings;
#[cfg(test)]
mod testing;
mod tokens;
mod widening;

use std::sync::Arc;

use ddset_oracle::{Attempts, Stop};
use ddset_reducer::{Effort, Plan};

use self::bench::Bench;
use self::search::Search;
use self::siblings::Round;
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::findings::Findings;
use crate::syntax::Syntax;
use crate::syntax::parsed::Parsed;

/// What is to be generalized, and how.
pub(crate) struct Task<'a> {
    pub(crate) syntax: Arc<Syntax>,
    /// For each input, ever smaller failing texts from that input down. The first input's last is `known.reduced`.
    pub(crate) histories: Vec<Vec<Parsed>>,
    pub(crate) known: &'a Findings,
    pub(crate) plan: &'a Plan,
    pub(crate) seed: u64,
    pub(crate) checks: usize,
    /// The test may fail for several bugs, so only what is plainly the same one joins the family.
    pub(crate) is_strict: bool,
}

/// How many texts the steps may ask about.
struct Allowance {
    /// For the whole search for members and clauses.
    breadth: usize,
    /// Of those, for the places of each fragment and for random neighbours.
    places: usize,
    neighbours: usize,
}

/// Without its holes a pattern is of no use, so they may take several times the breadth.
const BREADTHS_FOR_HOLES: usize = 4;
/// A clause for the sake of an input gets this part of the breadth, even if that is spent.
const PARTS_PER_INPUT: usize = 4;

impl Allowance {
    fn of(effort: Effort) -> Self {
        match effort {
            Effort::Quick => Self { breadth: 200, places: 10, neighbours: 0 },
            Effort::Thorough => Self { breadth: 4000, places: 400, neighbours: 600 },
            _ => Self { breadth: 600, places: 40, neighbours: 40 },
        }
    }
}

/// Gets a partial pattern after each step.
type Keep<'a> = &'a mut dyn FnMut(&dyn Fn() -> Pattern) -> Result<(), Stop>;

/// If the search ends early, the pattern is partial and comes with the reason.
pub(crate) fn generalize(task: &Task, lab: &mut Lab, keep: Keep) -> (Pattern, Option<Stop>) {
    let mut attempts = Attempts::new(lab.oracle);
    loop {
        let mut search = Search::new(Bench::new(lab, task.known.encoding), task.syntax.clone(), task.seed);
        search.is_strict = task.is_strict;
        let (pattern, stop) = (search.generalize(task, keep), search.bench.stop);
        if stop.is_some() || !attempts.must_repeat(lab.oracle) {
            return (pattern, stop);
        }
    }
}

impl Search<'_, '_> {
    fn generalize(&mut self, task: &Task, keep: Keep) -> Pattern {
        let Allowance { breadth, places, neighbours } = Allowance::of(task.plan.effort);
        let reduced = self.syntax.parse(&task.known.reduced);
        self.inputs = task.histories.iter().map(|history| history[0].clone()).chain([reduced.clone()]).collect();
        let partial = Findings { is_partial: true, ..task.known.clone() };
        let mut save = |search: &mut Self| {
            // After a stop, the final pattern follows at once.
            if search.bench.stop.is_none() {
                search.bench.stop = keep(&|| search.pattern(&partial, Default::default())).err();
            }
        };

        self.bench.allow(breadth * BREADTHS_FOR_HOLES);
        let mut first = self.begin_clause(&reduced);
        save(self);
        self.bench.allow(breadth.saturating_sub(self.bench.asked()).max(breadth / PARTS_PER_INPUT));
        self.widen(&mut first, Round::First);
        let mut studies = self.exchange_operators(&first);
        studies.insert(0, first);
        for history in &task.histories {
            let room = self.bench.room();
            studies.extend(self.cover(task.plan, history, room.max(breadth / PARTS_PER_INPUT)));
        }
        save(self);

        self.bench.step = "places";
        for study in &studies {
            (0..study.fragments.len())
                .for_each(|fragment| self.find_exclusions(study, fragment, places / studies.len()));
        }
        studies.iter_mut().for_each(|study| self.widen(study, Round::Second));
        self.try_neighbours(&studies[0].frames, task.plan, if task.is_strict { 0 } else { neighbours });
        self.prune();
        self.except_known_passes();
        save(self);

        self.bench.allow(2 * task.checks);
        let daring = self.check(task.checks);
        let mut pattern = self.pattern(task.known, daring);
        if let Some(body) = pattern.body() {
            pattern.findings.evidence = self.evidence(body, &studies[0].frames, task.checks, task.checks / 2);
        }
        pattern.findings.limits.repeat = self.bench.repeat();
        pattern.findings.is_partial = self.bench.stop.is_some();
        pattern
    }
}
