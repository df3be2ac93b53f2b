//! Tries a hole with a few fills that cover the alternatives of its rule.

use ddset_grammar::{ExprId, NodeId};
use ddset_oracle::{Stop, Verdict};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::learning::Experience;
use super::state::{Counterexample, State, Tester};
use crate::pattern::drawing::Draw;
use crate::pattern::guide::Feature;
use crate::pattern::hole::{Hole, Role};
use crate::pattern::restriction::{alternative_of, alternatives_around};
use crate::random::{Purpose, stream};

/// How many fills must fail: for most holes, for a rule with many alternatives, and for surroundings.
const FEW: usize = 4;
const MANY: usize = 7;
const SURROUNDINGS: usize = 12;
/// How often a fill is drawn before one that is new and fits is given up on.
const TRIES: usize = 8;
/// The most alternatives that are excepted, other than fixed texts.
const MAX_EXCEPTIONS: usize = 3;

pub(super) enum Outcome {
    Holds,
    /// With the fill that passed, if one did.
    Refused(Option<Counterexample>),
}

impl State {
    /// Adds the hole if its fills fail. `known` is a fill that passed for a node with the same text.
    pub(super) fn screen(&mut self, tester: &mut dyn Tester, hole: Hole, known: Option<&str>) -> Result<Outcome, Stop> {
        let (grammar, tree, site) = (&self.shape.grammar, &self.shape.tree, hole.site());
        let inside = tree.subtree(site.node).filter(|_| site.role == Role::Replaces);
        let features = inside.filter_map(|node| alternative_of(grammar, tree, node)).map(Feature::Takes).collect();
        let index = self.add((hole, Experience::knowing(features)));
        let outcome = self.try_fills(tester, index, known)?;
        if !matches!(outcome, Outcome::Holds) {
            let (hole, _) = self.remove(index);
            self.has_lost_holes |= hole.role() == Role::Replaces && !hole.guide.failing.is_empty();
        }
        Ok(outcome)
    }

    /// The alternatives or optional parts to go through, the node's own first.
    fn ways(&self, hole: &Hole, rng: &mut ChaCha8Rng) -> Vec<Option<ExprId>> {
        let (grammar, site) = (&*self.shape.grammar, hole.site());
        let mut ways: Vec<Option<ExprId>> = site.alternatives(grammar).into_iter().map(Some).collect();
        if ways.is_empty() && site.role == Role::Replaces && !grammar.is_token(site.rule) {
            let optional = grammar.places_in(site.body(grammar)).filter_map(|place| grammar.repetition(place));
            ways.extend(optional.map(|(body, ..)| body).filter(|&body| !grammar.is_guarded(body)).map(Some));
            ways.insert(0, None);
            return ways;
        }
        ways.shuffle(rng);
        let own = alternative_of(grammar, &self.shape.tree, site.node);
        ways.sort_by_key(|&way| way != own);
        if ways.is_empty() { vec![None] } else { ways }
    }

    /// The instance with `fill` in the hole `index`, and with the other holes varied if `rng` is given.
    pub(super) fn instance_with(&self, index: usize, fill: &str, rng: Option<&mut ChaCha8Rng>) -> Option<Vec<u8>> {
        let mut fills = rng.map_or_else(|| vec![None; self.shape.holes.len()], |rng| self.shape.safe_fills(rng));
        fills[index] = Some(fill.to_owned());
        self.shape.instance(&fills)
    }

    /// The texts that could not vary alone, in more than one place.
    fn repeated_texts(&self) -> Vec<String> {
        let (tree, mut first_places) = (&self.shape.tree, FxHashMap::default());
        let is_repeat = |&node: &NodeId| {
            *first_places.entry(tree.text_of(node)).or_insert(tree.span(node).start) != tree.span(node).start
        };
        let repeats = self.refused.keys().copied().filter(is_repeat);
        repeats.map(|node| String::from_utf8_lossy(tree.text_of(node)).into_owned()).collect()
    }

    fn try_fills(&mut self, tester: &mut dyn Tester, index: usize, known: Option<&str>) -> Result<Outcome, Stop> {
        let (grammar, hole) = (self.shape.grammar.clone(), &self.shape.holes[index]);
        let site = hole.site().clone();
        let number = site.range.start * 64 + hole.sites.len() * 2 + usize::from(site.role == Role::Replaces);
        let mut rng = stream(self.seed, Purpose::Screening(site.node.index(), number));
        let (ways, is_finite, is_token) =
            (self.ways(hole, &mut rng), site.is_finite(&grammar), site.token(&grammar).is_some());
        let wanted = match site.role {
            Role::Surrounds => SURROUNDINGS,
            _ if is_finite => ways.len(),
            _ => ways.len().clamp(FEW, MANY),
        };
        let original = String::from_utf8_lossy(self.shape.tree.text_of(site.node)).into_owned();
        // The shortest token and a long one are the likeliest to be treated otherwise.
        let shortest = grammar
            .minimal(site.rule)
            .filter(|text| is_token && hole.restriction.is_none() && !text.starts_with(char::is_alphabetic));
        let mut given = known
            .filter(|fill| grammar.accepts(site.rule, fill.as_bytes()) && !is_finite)
            .or(shortest)
            .map(str::to_owned);
        let (mut used, mut passed) = (vec![original], None);
        if hole.is_linked() {
            // Links differ from each other, so the text of one, found or yet to be, says nothing about another.
            used.extend(self.repeated_texts());
        }
        let (mut failing, mut invalid) = (0, 0);
        for round in 0..if is_finite { ways.len() } else { ways.len() + 3 * wanted } {
            let way = ways[round % ways.len()];
            let slack = if is_token && failing == 1 { 24 } else { (round * 2).min(12) };
            let Some((draw, instance)) = (0..TRIES).find_map(|more| {
                let draw = given.take().map(|text| Draw { text, features: Vec::new() });
                let draw = draw
                    .or_else(|| self.shape.draw(&self.shape.holes[index], way, slack + more, &mut rng))
                    .filter(|draw| !used.contains(&draw.text))?;
                // Once the other holes vary too, only one of two independent causes can become a hole.
                let others = &mut stream(self.seed, Purpose::Screening(site.node.index(), !(round * TRIES + more)));
                let instance = self.instance_with(index, &draw.text, (failing > 0 || is_finite).then_some(others))?;
                Some((draw, instance))
            }) else {
                continue;
            };
            used.push(draw.text.clone());
            let expects_failure = failing > 0 || is_token && known.is_none() && invalid == 0;
            let guess = if expects_failure {
                Verdict::Fail
            } else if invalid > 0 {
                Verdict::Invalid
            } else {
                Verdict::Pass
            };
            let verdict = self.test(tester, "screen", &instance, guess)?;
            if verdict == Verdict::Pass {
                let counterexample = passed.get_or_insert(Counterexample { fill: draw.text.clone(), instance }).clone();
                let excepted = self.shape.holes[index].restriction.except.len();
                let is_worth_it = match site.role {
                    Role::Surrounds => failing >= excepted,
                    _ if is_finite => excepted < 3 + 4 * failing,
                    _ => failing > excepted,
                };
                if !is_worth_it || !self.except(tester, index, &draw, &mut rng)? {
                    return Ok(Outcome::Refused(Some(counterexample)));
                }
                continue;
            }
            self.experience[index].add(&mut self.shape.holes[index].guide, &draw, verdict == Verdict::Fail);
            *if verdict == Verdict::Fail { &mut failing } else { &mut invalid } += 1;
            if failing >= wanted || invalid > if is_token { 2 } else { FEW } + 2 * failing {
                break;
            }
        }
        // A rule may have only a few texts.
        let is_enough = failing >= wanted.min(FEW) && (site.role != Role::Surrounds || failing >= wanted / 2)
            || failing > invalid && site.role != Role::Surrounds && (is_finite || passed.is_none());
        let is_narrow = !is_finite && self.shape.holes[index].restriction.except.len() * 2 > failing;
        Ok(if is_enough && !is_narrow { Outcome::Holds } else { Outcome::Refused(passed) })
    }

    /// The alternatives that a fill is or, if it surrounds, that it puts the fragment in.
    fn marks(&self, index: usize, draw: &Draw) -> Vec<ExprId> {
        let (grammar, site) = (&*self.shape.grammar, self.shape.holes[index].site());
        if site.role != Role::Surrounds {
            return site
                .alternatives(grammar)
                .into_iter()
                .filter(|&one| draw.features.first() == Some(&Feature::Takes(one)))
                .collect();
        }
        let tree = grammar.parse(&self.instance_with(index, &draw.text, None).unwrap_or_default());
        self.shape.find(&tree).map(|node| alternatives_around(grammar, &tree, node).collect()).unwrap_or_default()
    }

    /// Excepts the alternative to which a fill owes its passing, if there is one.
    pub(super) fn except(
        &mut self,
        tester: &mut dyn Tester,
        index: usize,
        passing: &Draw,
        rng: &mut ChaCha8Rng,
    ) -> Result<bool, Stop> {
        let (grammar, tree, hole) = (self.shape.grammar.clone(), &self.shape.tree, &self.shape.holes[index]);
        let (site, mut suspects) = (hole.site().clone(), self.marks(index, passing));
        let is_finite = site.is_finite(&grammar);
        let cleared: Vec<ExprId> = match site.role {
            Role::Surrounds => {
                let failing = hole.guide.failing.iter().map(|text| Draw { text: text.clone(), features: Vec::new() });
                failing
                    .flat_map(|draw| self.marks(index, &draw))
                    .chain(alternatives_around(&grammar, tree, site.node))
                    .collect()
            }
            _ => alternative_of(&grammar, tree, site.node).into_iter().collect(),
        };
        let room = if site.role == Role::Surrounds {
            MAX_EXCEPTIONS
        } else {
            MAX_EXCEPTIONS.min(site.alternatives(&grammar).len() / 3)
        };
        suspects.retain(|one| {
            !cleared.contains(one) && (is_finite || hole.restriction.except.len() < room && !hole.is_linked())
        });
        for suspect in suspects.into_iter().take(3) {
            let mut is_guilty = site.role == Role::Replaces && grammar.is_constant_at(suspect);
            if !is_guilty {
                let draws =
                    (0..20 * TRIES).filter_map(|_| self.shape.draw(&self.shape.holes[index], Some(suspect), 0, rng));
                let mut others =
                    draws.filter(|draw| draw.text != passing.text && self.marks(index, draw).contains(&suspect));
                let Some(instance) = others.find_map(|draw| self.instance_with(index, &draw.text, None)) else {
                    continue;
                };
                is_guilty = self.test(tester, "restrict", &instance, Verdict::Pass)? != Verdict::Fail;
            }
            if is_guilty {
                self.shape.holes[index].restriction.except.push(suspect);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
