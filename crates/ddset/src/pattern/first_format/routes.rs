//! Ways through a grammar, from its start rule to a place where some rule stands.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use ddset_grammar::{ExprId, Grammar, RuleId};
use rand::RngExt;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

/// The most steps of a route that do not lead towards the start rule.
const MAX_DETOURS: usize = 8;

struct Mention {
    owner: RuleId,
    place: ExprId,
    /// That of the named rule, by this way.
    distance: (usize, usize),
}

pub(crate) struct Routes {
    /// Where each rule that the start rule reaches is named.
    mentions: FxHashMap<RuleId, Vec<Mention>>,
    /// The fewest guarded steps from the start rule, and then the fewest steps.
    distance: FxHashMap<RuleId, (usize, usize)>,
}

impl Routes {
    pub(crate) fn new(grammar: &Grammar) -> Self {
        let mut routes = Self { mentions: FxHashMap::default(), distance: FxHashMap::default() };
        let (mut pending, mut named) = (BTreeMap::from([(((0, 0), 0), grammar.start())]), 0);
        while let Some(((distance, _), owner)) = pending.pop_first() {
            let Entry::Vacant(entry) = routes.distance.entry(owner) else { continue };
            entry.insert(distance);
            for place in grammar.places_in(grammar.body(owner)).filter(|_| !grammar.is_token(owner)) {
                let Some(rule) = grammar.referent(place) else { continue };
                let is_guarded = grammar.places_around(place).any(|around| grammar.is_guarded(around));
                let distance = (distance.0 + usize::from(is_guarded), distance.1 + 1);
                routes.mentions.entry(rule).or_default().push(Mention { owner, place, distance });
                named += 1;
                pending.insert((distance, named), rule);
            }
        }
        routes
    }

    /// The places to take, from the start rule down, for a derivation that has `rule` in the last of them.
    pub(crate) fn to(
        &self,
        grammar: &Grammar,
        mut rule: RuleId,
        rng: &mut ChaCha8Rng,
        avoids: impl Fn(ExprId) -> bool,
    ) -> Option<Vec<ExprId>> {
        let (mut route, mut detours) = (Vec::new(), rng.random_range(1..=MAX_DETOURS));
        while rule != grammar.start() || route.is_empty() {
            let least = *self.distance.get(&rule)?;
            let leads_on =
                |mention: &&Mention| mention.distance == least || detours > 0 && mention.distance.0 == least.0;
            let is_open = |mention: &&Mention| !grammar.places_around(mention.place).any(&avoids);
            let mention = self.mentions.get(&rule)?.iter().filter(leads_on).filter(is_open).choose(rng)?;
            route.extend(grammar.places_around(mention.place));
            (rule, detours) = (mention.owner, detours.saturating_sub(1));
        }
        route.reverse();
        Some(route)
    }
}
