//! Tries a hole with a few fills that cover the alternatives of its rule.

use ddset_grammar::{ExprId, Grammar, NodeId};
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

/// How many fills must fail for most holes. Few will do, because the joint check tries each hole again.
const FEW: usize = 4;
/// The same for a rule with many alternatives. Each costs a run, so the others are left to the joint check.
const MANY: usize = 7;
/// The same for surroundings, which range over the whole grammar.
const SURROUNDINGS: usize = 12;
/// The rounds to spare for each fill that must fail, since a round may give an invalid fill or none.
const SPARE_ROUNDS: usize = 3;
/// How often a fill is drawn before one that is new and fits is given up on. Drawing costs no run.
const TRIES: usize = 8;
/// How often a second fill of a suspected alternative is drawn. Surroundings may miss the one that they aim at.
const SUSPECT_TRIES: usize = 20 * TRIES;

/// The bytes by which a fill may exceed the shortest, for each round so far. Short fills are likelier to be valid.
const SLACK_PER_ROUND: usize = 2;
const MAX_SLACK: usize = 12;
/// The slack of a token once one fill has failed, so that a long spelling is tried too.
const LONG_TOKEN_SLACK: usize = 24;

/// The invalid fills that are put up with while none has failed.
const MAX_INVALID: usize = FEW;
/// The same for a token, whose fills are more alike.
const MAX_INVALID_TOKENS: usize = 2;
/// The further invalid fills that each failing one earns, since it shows that the node can vary.
const INVALID_PER_FAILURE: usize = 2;

/// The most alternatives that are excepted, other than fixed texts. A hole with more is hard to read.
const MAX_EXCEPTIONS: usize = 3;
/// Only one in so many alternatives is excepted, so that the hole still stands for most of its rule.
const ALTERNATIVES_PER_EXCEPTION: usize = 3;
/// The failing fills that each exception needs, so that the hole rests on more failures than passes.
const FAILURES_PER_EXCEPTION: usize = 2;
/// The fixed texts that may pass while none has failed. Each takes one run to settle, so more are allowed.
const MAX_FIXED_EXCEPTIONS: usize = 3;
/// The further fixed texts that may pass for each that fails.
const FIXED_EXCEPTIONS_PER_FAILURE: usize = 4;
/// The most alternatives that are suspected of one pass. Each costs a run.
const MAX_SUSPECTS: usize = 3;

pub(super) enum Outcome {
    Holds,
    /// With the fill that passed, if one did.
    Refused(Option<Counterexample>),
}

/// What the fills of one hole have shown so far.
struct Tally {
    role: Role,
    /// Each alternative is one fixed text, so all can be tried.
    is_finite: bool,
    is_token: bool,
    /// A fill has passed for a node with the same text.
    is_doubted: bool,
    /// So many failing fills end the screening.
    wanted: usize,
    failing: usize,
    invalid: usize,
    excepted: usize,
    first_pass: Option<Counterexample>,
}

impl Tally {
    fn new(grammar: &Grammar, hole: &Hole, ways: usize, is_doubted: bool) -> Self {
        let is_finite = hole.site().is_finite(grammar);
        let wanted = match hole.role() {
            Role::Surrounds => SURROUNDINGS,
            _ if is_finite => ways,
            _ => ways.clamp(FEW, MANY),
        };
        Self {
            role: hole.role(),
            is_finite,
            is_token: hole.site().token(grammar).is_some(),
            is_doubted,
            wanted,
            failing: 0,
            invalid: 0,
            excepted: hole.restriction.except.len(),
            first_pass: None,
        }
    }

    /// Whether the fills show that the failure does not depend on what is in the hole.
    fn is_hole(&self) -> bool {
        let has_too_many_exceptions = !self.is_finite && self.failing < FAILURES_PER_EXCEPTION * self.excepted;
        if has_too_many_exceptions {
            return false;
        }
        if self.role == Role::Surrounds {
            // Whole inputs are often invalid, so half will do.
            return self.failing >= self.wanted / 2;
        }
        let has_enough_failures = self.failing >= self.wanted.min(FEW);
        // A rule with only a few texts runs out of them before it can have enough.
        let fails_as_far_as_tried = self.failing > self.invalid && (self.is_finite || self.first_pass.is_none());
        has_enough_failures || fails_as_far_as_tried
    }

    /// Whether enough fills have failed, or so many were invalid that more are not worth their runs.
    fn is_settled(&self) -> bool {
        let allowance = if self.is_token { MAX_INVALID_TOKENS } else { MAX_INVALID };
        self.failing >= self.wanted || self.invalid > allowance + INVALID_PER_FAILURE * self.failing
    }

    /// Whether enough fills have failed to blame a pass on one alternative, and not on the hole.
    fn may_except(&self) -> bool {
        match self.role {
            // Surroundings may get their first exception before any has failed.
            Role::Surrounds => self.failing >= self.excepted,
            _ if self.is_finite => self.excepted < MAX_FIXED_EXCEPTIONS + FIXED_EXCEPTIONS_PER_FAILURE * self.failing,
            _ => self.failing > self.excepted,
        }
    }

    /// The verdict that the next fill is likeliest to get.
    fn guess(&self) -> Verdict {
        if self.failing > 0 {
            Verdict::Fail
        } else if self.invalid > 0 {
            Verdict::Invalid
        } else if self.is_token && !self.is_doubted {
            Verdict::Fail
        } else {
            Verdict::Pass
        }
    }
}

/// Where the fills of one hole come from.
struct Supply {
    /// The rounds take these in turn.
    ways: Vec<Option<ExprId>>,
    /// A fill that is likely to pass, and so is tried before any is drawn.
    first: Option<String>,
    /// The texts that would show nothing new.
    used: Vec<String>,
    rng: ChaCha8Rng,
}

impl State {
    /// Adds the hole if its fills fail. `known` is a fill that passed for a node with the same text.
    pub(super) fn screen(&mut self, tester: &mut dyn Tester, hole: Hole, known: Option<&str>) -> Result<Outcome, Stop> {
        let (grammar, tree, site) = (&self.shape.grammar, &self.shape.tree, hole.site());
        let mut features = Vec::new();
        if site.role == Role::Replaces {
            let taken = tree.subtree(site.node).filter_map(|node| alternative_of(grammar, tree, node));
            features.extend(taken.map(Feature::Takes));
        }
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

    /// Runs fills until the tally is settled. One that passes refuses the hole, unless its alternative is excepted.
    fn try_fills(&mut self, tester: &mut dyn Tester, index: usize, known: Option<&str>) -> Result<Outcome, Stop> {
        let hole = &self.shape.holes[index];
        let mut supply = self.supply(hole, known);
        let mut tally = Tally::new(&self.shape.grammar, hole, supply.ways.len(), known.is_some());
        let spare_rounds = if tally.is_finite { 0 } else { SPARE_ROUNDS * tally.wanted };
        for round in 0..supply.ways.len() + spare_rounds {
            let Some((draw, instance)) = self.next_fill(index, round, &mut supply, &tally) else { continue };
            let verdict = self.test(tester, "screen", &instance, tally.guess())?;
            if verdict == Verdict::Pass {
                tally.first_pass.get_or_insert(Counterexample { fill: draw.text.clone(), instance });
                if tally.may_except() && self.except(tester, index, &draw, &mut supply.rng)? {
                    tally.excepted += 1;
                    continue;
                }
                return Ok(Outcome::Refused(tally.first_pass));
            }
            self.experience[index].add(&mut self.shape.holes[index].guide, &draw, verdict == Verdict::Fail);
            if verdict == Verdict::Fail {
                tally.failing += 1;
            } else {
                tally.invalid += 1;
            }
            if tally.is_settled() {
                break;
            }
        }
        Ok(if tally.is_hole() { Outcome::Holds } else { Outcome::Refused(tally.first_pass) })
    }

    fn supply(&self, hole: &Hole, known: Option<&str>) -> Supply {
        let site = hole.site();
        // Holes at one node differ in their offset, their number of sites or their role, and each gets its own stream.
        let number = site.range.start * 64 + hole.sites.len() * 2 + usize::from(site.role == Role::Replaces);
        let mut rng = stream(self.seed, Purpose::Screening(site.node.index(), number));
        let ways = self.ways(hole, &mut rng);
        let mut used = vec![String::from_utf8_lossy(self.shape.tree.text_of(site.node)).into_owned()];
        if hole.is_linked() {
            // Links differ from each other, so the text of one, found or yet to be, says nothing about another.
            used.extend(self.repeated_texts());
        }
        Supply { ways, first: self.likeliest_to_pass(hole, known), used, rng }
    }

    fn likeliest_to_pass(&self, hole: &Hole, known: Option<&str>) -> Option<String> {
        let (grammar, site) = (&*self.shape.grammar, hole.site());
        if let Some(fill) = known
            && grammar.accepts(site.rule, fill.as_bytes())
            && !site.is_finite(grammar)
        {
            return Some(fill.to_owned());
        }
        // The shortest number or string, such as `0` or `""`, is often a special case. The shortest name is not.
        let shortest = grammar.minimal(site.rule)?;
        let is_free_token = site.token(grammar).is_some() && hole.restriction.is_none();
        (is_free_token && !shortest.starts_with(char::is_alphabetic)).then(|| shortest.to_owned())
    }

    /// A fill that is new and fits the hole `index`, and its instance.
    fn next_fill(&self, index: usize, round: usize, supply: &mut Supply, tally: &Tally) -> Option<(Draw, Vec<u8>)> {
        let hole = &self.shape.holes[index];
        let way = supply.ways[round % supply.ways.len()];
        let wants_long_token = tally.is_token && tally.failing == 1;
        let slack = if wants_long_token { LONG_TOKEN_SLACK } else { (round * SLACK_PER_ROUND).min(MAX_SLACK) };
        // Once the other holes vary too, only one of two independent causes can become a hole.
        let varies_others = tally.failing > 0 || tally.is_finite;
        for attempt in 0..TRIES {
            let draw = match supply.first.take() {
                Some(text) => Some(Draw { text, features: Vec::new() }),
                None => self.shape.draw(hole, way, slack + attempt, &mut supply.rng),
            };
            let Some(draw) = draw.filter(|draw| !supply.used.contains(&draw.text)) else { continue };
            // The complement keeps these streams apart from those of the supplies.
            let number = !(round * TRIES + attempt);
            let mut others = stream(self.seed, Purpose::Screening(hole.site().node.index(), number));
            if let Some(instance) = self.instance_with(index, &draw.text, varies_others.then_some(&mut others)) {
                supply.used.push(draw.text.clone());
                return Some((draw, instance));
            }
        }
        None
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
            MAX_EXCEPTIONS.min(site.alternatives(&grammar).len() / ALTERNATIVES_PER_EXCEPTION)
        };
        suspects.retain(|one| {
            !cleared.contains(one) && (is_finite || hole.restriction.except.len() < room && !hole.is_linked())
        });
        for suspect in suspects.into_iter().take(MAX_SUSPECTS) {
            let mut is_guilty = site.role == Role::Replaces && grammar.is_constant_at(suspect);
            if !is_guilty {
                let draws =
                    (0..SUSPECT_TRIES).filter_map(|_| self.shape.draw(&self.shape.holes[index], Some(suspect), 0, rng));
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

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, fails_if, hole};
    use super::*;

    fn screen(rule: &str, text: &str) -> impl FnOnce(&mut State, &mut dyn Tester) -> Result<Outcome, Stop> {
        move |state, tester| state.screen(tester, hole(state, rule, text), None)
    }

    #[test]
    fn a_part_that_does_not_matter_is_a_hole() {
        check(
            "print 1;",
            fails_if(|text| text.starts_with("print")),
            screen("expr", "1"),
            expect!["print <expr>; (runs: 6)"],
        );
    }

    #[test]
    fn a_part_that_matters_is_refused_at_the_first_pass() {
        check("print 42;", fails_if(|text| text.contains("42")), screen("expr", "42"), expect!["print 42; (runs: 1)"]);
    }

    #[test]
    fn an_alternative_that_passes_is_excepted() {
        check(
            "print 1;",
            fails_if(|text| !text.replace(' ', "").starts_with("print[")),
            screen("expr", "1"),
            expect![[r#"print <expr except "[" expr* "]">; (runs: 8)"#]],
        );
    }

    #[test]
    fn each_operator_is_tried_once() {
        check(
            "print (1+2);",
            fails_if(|text| !text.contains('/')),
            screen("op", "+"),
            expect![[r#"print (1<op except "/">2); (runs: 3)"#]],
        );
    }

    #[test]
    fn an_operator_that_fails_alone_is_no_hole() {
        check(
            "print (1+2);",
            fails_if(|text| text.contains('+')),
            screen("op", "+"),
            expect!["print (1+2); (runs: 3)"],
        );
    }

    #[test]
    fn invalid_fills_do_not_make_a_hole() {
        let test = |text: &str| if text == "print 42;" { Verdict::Fail } else { Verdict::Invalid };
        check("print 42;", test, screen("expr", "42"), expect!["print 42; (runs: 5)"]);
    }

    #[test]
    fn the_shortest_token_is_tried_first() {
        check(
            r#"print "ab";"#,
            fails_if(|text| !text.contains(r#""""#)),
            screen("STRING", r#""ab""#),
            expect![[r#"print "ab"; (runs: 1)"#]],
        );
    }
}
