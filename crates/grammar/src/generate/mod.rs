//! Produces texts from rules: the shortest ones, and random ones. Each is checked by parsing it.

mod characters;
mod costs;
mod deriver;
mod speller;
mod surroundings;

use std::sync::OnceLock;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use self::costs::{BYTE, Cost, Costs, NEVER, UNKNOWN_GUARD};
pub use self::deriver::Steer;
use self::deriver::{Context, Deriver};
use self::surroundings::Surroundings;
pub(crate) use self::surroundings::{Element, Enclosure, Setting};
use crate::compiled::Compiled;
use crate::rule_set::{ExprId, Guard, RuleId, RuleKind};

/// How many random texts are searched when the shortest derivation of a rule does not parse.
const SEARCH_TRIES: usize = 200;
/// The same for a token, which has fewer ways to vary.
const TOKEN_SEARCH_TRIES: usize = SEARCH_TRIES / 8;
/// The slack rises to this during that search. It is small because the text is to be minimal.
const MAX_SEARCH_SLACK: usize = 24;

/// What a language file says about the rules.
#[derive(Default)]
pub(crate) struct Hints {
    pub(crate) minimal: FxHashMap<RuleId, String>,
    pub(crate) repeated: FxHashMap<RuleId, RuleId>,
    pub(crate) islands: FxHashMap<RuleId, RuleId>,
    pub(crate) words: FxHashMap<RuleId, Vec<String>>,
    /// The contexts of predicates, by their part and their index in it.
    pub(crate) settings: FxHashMap<(usize, usize), Setting>,
}

pub(crate) struct Generator {
    pub(crate) hints: Hints,
    /// The minimal strings of tokens, and the costs that follow from them.
    basis: OnceLock<(Vec<Option<String>>, Costs)>,
    minimal: Vec<OnceLock<Option<String>>>,
}

impl Generator {
    pub(crate) fn new(compiled: &Compiled, hints: Hints) -> Self {
        Self {
            hints,
            basis: OnceLock::new(),
            minimal: compiled.rule_set.rules.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    fn basis(&self, compiled: &Compiled) -> &(Vec<Option<String>>, Costs) {
        self.basis.get_or_init(|| {
            let rule_set = &compiled.rule_set;
            let plain = Costs::new(rule_set, |_| None);
            let context = self.context(compiled, &plain, &|_| None);
            let of_token = |rule: RuleId| match self.hints.minimal.get(&rule) {
                Some(given) => Some(given.clone()),
                None if rule_set[rule].kind == RuleKind::Token => search_minimal(context, rule),
                None => None,
            };
            let known: Vec<Option<String>> = rule_set.rule_ids().map(of_token).collect();
            let costs = Costs::new(rule_set, |rule| match &known[rule.index()] {
                Some(text) if rule_set.is_only_parsed(rule) => Some(text.len() as Cost * BYTE + UNKNOWN_GUARD),
                // An override is also the user's choice among equals.
                Some(text) if self.hints.minimal.contains_key(&rule) => {
                    Some(text.len() as Cost * BYTE).filter(|_| rule_set[rule].kind != RuleKind::Syntax)
                }
                Some(text) => Some(text.len() as Cost * BYTE + 1),
                None => (rule_set.is_lexed(rule) && compiled.spellings(rule).next().is_some()).then_some(NEVER),
            });
            (known, costs)
        })
    }

    fn context<'a>(
        &'a self,
        compiled: &'a Compiled,
        costs: &'a Costs,
        minimal: &'a dyn Fn(RuleId) -> Option<&'a str>,
    ) -> Context<'a> {
        let Hints { repeated, islands, settings, .. } = &self.hints;
        Context { compiled, costs, minimal, repeated, islands, settings }
    }

    fn with_context<T>(&self, compiled: &Compiled, work: impl FnOnce(Context) -> T) -> T {
        let (known, costs) = self.basis(compiled);
        work(self.context(compiled, costs, &|rule| known[rule.index()].as_deref()))
    }

    /// The shortest text found that parses as `rule`.
    pub(crate) fn minimal(&self, compiled: &Compiled, rule: RuleId) -> Option<&str> {
        let search = || self.with_context(compiled, |context| search_minimal(context, rule));
        self.basis(compiled).0[rule.index()]
            .as_deref()
            .or_else(|| self.minimal[rule.index()].get_or_init(search).as_deref())
    }

    /// The rules that a derivation from `start` can reach.
    pub(crate) fn reached(&self, compiled: &Compiled, start: RuleId) -> FxHashSet<RuleId> {
        let (rule_set, (_, costs)) = (&compiled.rule_set, self.basis(compiled));
        let (mut reached, mut pending) = (FxHashSet::from_iter([start]), vec![rule_set[start].body]);
        while let Some(expr) = pending.pop() {
            if costs.of(expr) == NEVER || rule_set.guards(expr).any(|guard| guard == Guard::Unknown) {
                continue;
            }
            pending.extend(rule_set[expr].children());
            pending
                .extend(rule_set.referent(expr).filter(|&rule| reached.insert(rule)).map(|rule| rule_set[rule].body));
        }
        reached
    }

    /// A text of `expr`, a place in `rule`: a minimal one without `rng`. It has not been parsed.
    pub(crate) fn of_expr(
        &self,
        compiled: &Compiled,
        rule: RuleId,
        expr: ExprId,
        slack: usize,
        rng: Option<&mut ChaCha8Rng>,
        steer: &dyn Steer,
    ) -> Option<String> {
        let surroundings = Surroundings::at_place(&compiled.rule_set, steer.site(), rule, expr);
        let rule = &compiled.rule_set[rule];
        self.with_context(compiled, |context| {
            Deriver::new(context, rule.part, rng, steer).within(surroundings).expr_text(
                expr,
                rule.tight == Some(true),
                slack,
            )
        })
    }

    /// A random text of `rule`. It has not been parsed.
    pub(crate) fn of_rule(
        &self,
        compiled: &Compiled,
        rule: RuleId,
        slack: usize,
        rng: &mut ChaCha8Rng,
        steer: &dyn Steer,
    ) -> Option<String> {
        let surroundings = steer.site().map(|(tree, node)| Surroundings::above(tree, node)).unwrap_or_default();
        self.with_context(compiled, |context| {
            Deriver::new(context, compiled.rule_set[rule].part, Some(rng), steer)
                .within(surroundings)
                .rule_text(rule, slack)
        })
    }
}

/// The cheapest derivation may not parse: it may be a keyword, or break a look-ahead. Then random ones are tried.
fn search_minimal(context: Context, rule: RuleId) -> Option<String> {
    let (compiled, part) = (context.compiled, context.compiled.rule_set[rule].part);
    let parses = |text: &String| compiled.rule_set.is_lexed(rule) || compiled.accepts(rule, text.as_bytes());
    if let Some(cheapest) = Deriver::new(context, part, None, &()).rule_text(rule, 0).filter(parses) {
        return Some(cheapest);
    }
    let is_token = compiled.rule_set[rule].kind == RuleKind::Token;
    let tries = if compiled.constant(rule).is_some() {
        1
    } else if is_token {
        TOKEN_SEARCH_TRIES
    } else {
        SEARCH_TRIES
    };
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut shortest: Option<String> = None;
    for attempt in 0..tries {
        let text = Deriver::new(context, part, Some(&mut rng), &()).rule_text(rule, attempt * MAX_SEARCH_SLACK / tries);
        let is_shorter = |text: &String| shortest.as_ref().is_none_or(|known| text.len() < known.len());
        shortest = text.filter(is_shorter).filter(parses).or(shortest);
    }
    shortest
}
