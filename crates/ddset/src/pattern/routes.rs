//! Ways through a grammar, from its start rule to a place where some rule stands.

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
    is_guarded: bool,
}

pub(crate) struct Routes {
    /// Where each rule that the start rule reaches is named.
    mentions: FxHashMap<RuleId, Vec<Mention>>,
    /// The fewest steps from the start rule.
    distance: FxHashMap<RuleId, usize>,
}

impl Routes {
    pub(crate) fn new(grammar: &Grammar) -> Self {
        let mut routes =
            Self { mentions: FxHashMap::default(), distance: FxHashMap::from_iter([(grammar.start(), 0)]) };
        let mut pending = std::collections::VecDeque::from([grammar.start()]);
        while let Some(owner) = pending.pop_front() {
            for place in grammar.places_in(grammar.body(owner)).filter(|_| !grammar.is_token(owner)) {
                let Some(rule) = grammar.referent(place) else { continue };
                let is_guarded = grammar.places_around(place).any(|around| grammar.is_guarded(around));
                routes.mentions.entry(rule).or_default().push(Mention { owner, place, is_guarded });
                if !routes.distance.contains_key(&rule) {
                    routes.distance.insert(rule, routes.distance[&owner] + 1);
                    pending.push_back(rule);
                }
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
            let leads_on = |mention: &&Mention| detours > 0 || self.distance[&mention.owner] < self.distance[&rule];
            let open = self
                .mentions
                .get(&rule)?
                .iter()
                .filter(leads_on)
                .filter(|mention| !grammar.places_around(mention.place).any(&avoids));
            let mention =
                open.clone().filter(|mention| !mention.is_guarded).choose(rng).or_else(|| open.choose(rng))?;
            route.extend(grammar.places_around(mention.place));
            (rule, detours) = (mention.owner, detours.saturating_sub(1));
        }
        route.reverse();
        Some(route)
    }
}
