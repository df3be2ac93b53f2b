//! Finds the holes of a failing input, after "Abstracting Failure-Inducing Inputs".

pub(crate) mod lab;

use std::sync::Arc;

use ddset_grammar::{NodeId, Tree};
use ddset_oracle::{Stop, Verdict};
use rand::seq::IndexedRandom;

use self::lab::{Lab, Trial};
use crate::error::Error;
use crate::language::Language;
use crate::pattern::Pattern;
use crate::pattern::evidence::Evidence;
use crate::pattern::hole::{Hole, Site};
use crate::pattern::shape::{Fills, Shape};
use crate::random::{Purpose, stream};

/// The valid fills that must all fail before a hole goes on to the joint check.
const SCREENING_FILLS: usize = 10;
const MAX_INVALID: usize = 20;

struct Abstraction<'a, 'l> {
    shape: Shape,
    lab: &'a mut Lab<'l>,
    seed: u64,
}

/// Generalizes `input`, which is known to fail.
pub fn generalize(
    language: &Language,
    name: &str,
    input: &[u8],
    lab: &mut Lab,
    seed: u64,
    checks: usize,
) -> Result<Pattern, Error> {
    let grammar = language.grammar.clone();
    let (encoding, text) = ddset_grammar::Encoding::decode(input);
    let tree = grammar.parse_with_empty_lists(&text);
    let wrap = |text: &[u8]| (lab.wrap)(&encoding.encode(text));
    let lab = &mut Lab { oracle: lab.oracle, wrap: &wrap, observer: lab.observer };
    let mut abstraction = Abstraction { shape: Shape { grammar, tree: Arc::new(tree), holes: Vec::new() }, lab, seed };
    abstraction.descend(vec![Tree::ROOT])?;
    let evidence = abstraction.check_jointly(checks)?;
    Ok(Pattern { shape: abstraction.shape, input_name: name.to_owned(), encoding, evidence })
}

impl Abstraction<'_, '_> {
    fn is_in_hole(&self, node: NodeId) -> bool {
        self.shape.sites().iter().any(|(_, site)| site.list.is_none() && self.shape.tree.contains(site.node, node))
    }

    /// Makes holes of the highest nodes that allow it: alone or, failing that, linked with their twins.
    fn descend(&mut self, mut pending: Vec<NodeId>) -> Result<(), Stop> {
        let (grammar, tree) = (self.shape.grammar.clone(), self.shape.tree.clone());
        while let Some(node) = pending.pop() {
            if self.is_in_hole(node) {
                continue;
            }
            if let Some(site) = Site::replacing(&tree, node).filter(|site| grammar.constant(site.rule).is_none()) {
                let is_twin = |other: &NodeId| {
                    *other >= node
                        && tree.rule(*other) == Some(site.rule)
                        && tree.text_of(*other) == tree.text_of(node)
                        && !self.is_in_hole(*other)
                };
                let twins: Vec<Site> =
                    tree.nodes().filter(is_twin).filter_map(|twin| Site::replacing(&tree, twin)).collect();
                if self.screen(vec![site])? || twins.len() > 1 && self.screen(twins)? {
                    continue;
                }
            }
            for site in Site::extending(&grammar, &tree, node) {
                self.screen(vec![site])?;
            }
            pending.extend(tree.children(node).collect::<Vec<_>>().into_iter().rev());
        }
        Ok(())
    }

    /// Adds the hole if its fills fail while the earlier holes vary too, which keeps one of two independent causes.
    fn screen(&mut self, sites: Vec<Site>) -> Result<bool, Stop> {
        let mut rng = stream(self.seed, Purpose::Screening(sites[0].node.index()));
        let mut shape = self.shape.clone();
        let mut hole = Hole::new(sites);
        shape.holes.push(hole.clone());
        let site = hole.site().clone();
        let trials = (0..3 * MAX_INVALID).filter_map(|round| {
            let fill = shape.derive(&site, round % 16, &mut rng, &())?;
            let mut fills: Fills = shape.holes.iter().map(|known| known.failing.choose(&mut rng).cloned()).collect();
            *fills.last_mut()? = Some(fill.clone());
            Some(Trial { made_of: fill, text: shape.instance(&fills)? })
        });
        let (mut has_passed, mut invalid) = (false, 0);
        self.lab.run_while("screen", trials, |trial, verdict| {
            match verdict {
                Verdict::Fail => hole.failing.push(trial.made_of),
                Verdict::Pass => has_passed = true,
                _ => invalid += 1,
            }
            !has_passed && hole.failing.len() < SCREENING_FILLS && invalid < MAX_INVALID
        })?;
        let holds = !has_passed && hole.failing.len() >= SCREENING_FILLS;
        self.shape.holes.extend(holds.then_some(hole));
        Ok(holds)
    }

    /// Fills all holes at once until `checks` instances in a row show no counterexample.
    fn check_jointly(&mut self, checks: usize) -> Result<Evidence, Stop> {
        let mut rng = stream(self.seed, Purpose::JointCheck);
        loop {
            let (mut evidence, mut counterexample) = (Evidence::default(), None);
            let trials: Vec<_> = (0..checks)
                .filter_map(|_| self.shape.random_instance(&mut rng))
                .map(|(made_of, text)| Trial { made_of, text })
                .collect();
            self.lab.run_while("check", trials, |trial, verdict| {
                evidence.add(verdict);
                counterexample = (verdict == Verdict::Pass).then_some(trial.made_of);
                counterexample.is_none()
            })?;
            let Some(guilty) = counterexample.map(|fills| self.blame(fills)).transpose()?.flatten() else {
                return Ok(evidence);
            };
            let hole = self.shape.holes.remove(guilty);
            let below = hole
                .sites
                .iter()
                .filter(|site| site.list.is_none())
                .flat_map(|site| self.shape.tree.children(site.node));
            self.descend(below.collect())?;
        }
    }

    /// Takes back the fills of a passing instance that it does not need, and returns the last hole that is left.
    fn blame(&mut self, mut fills: Fills) -> Result<Option<usize>, Stop> {
        for index in 0..fills.len() {
            let Some(fill) = fills[index].take() else { continue };
            let verdict = self.shape.instance(&fills).map(|text| self.lab.run("isolate", &text)).transpose()?;
            fills[index] = (verdict != Some(Verdict::Pass)).then_some(fill);
        }
        Ok(fills.iter().rposition(Option::is_some))
    }
}
