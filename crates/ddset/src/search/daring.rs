//! Finds out which changes an instance can risk: some subjects reject most random texts.

use std::collections::BTreeMap;

use ddset_oracle::Verdict;
use ddset_pattern::body::Body;
use ddset_pattern::breeding::{CERTAIN, Daring, EXCHANGES};
use ddset_pattern::syntax::parsed::Parsed;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Search;
use crate::examples::Origin;

/// Not every try gives a new example, and trying costs no run.
const TRIES_PER_EXAMPLE: usize = 12;
/// The share of changes that take a text from another example.
const EXCHANGE_SHARE: f64 = 0.3;
/// How many of 100 instances one kind of change may make invalid.
const INVALID_PER_KIND: f64 = 3.0;
/// The tally of all changes counts as so many tries of each kind.
const PRIOR_TRIES: f64 = 2.0;
/// An instance that is valid and does not fail is so many times worse than an invalid one.
const PASS_WEIGHT: f64 = 6.0;

#[derive(Default)]
struct Tally {
    tried: f64,
    harm: f64,
}

impl Tally {
    fn add(&mut self, verdict: Verdict) {
        self.tried += 1.0;
        self.harm += match verdict {
            Verdict::Fail => 0.0,
            Verdict::Invalid | Verdict::NotRun => 1.0,
            _ => PASS_WEIGHT,
        };
    }

    /// In how many of 100 cases a change of this kind is risked. With few tries, it is taken to be like `all` changes.
    fn daring(&self, all: &Self) -> u32 {
        let harm = (self.harm + PRIOR_TRIES * all.harm / all.tried.max(1.0)) / (self.tried + PRIOR_TRIES);
        (INVALID_PER_KIND / harm).clamp(1.0, CERTAIN.into()) as u32
    }
}

/// How the changes have fared, all together and by their kinds.
#[derive(Default)]
pub(super) struct Risks {
    all: Tally,
    kinds: BTreeMap<String, Tally>,
}

impl Risks {
    pub(super) fn are_none(&self) -> bool {
        self.all.harm == 0.0
    }

    pub(super) fn daring(&self, body: &Body) -> Daring {
        let (maker, untried, mut daring) = (body.maker(), Tally::default(), Daring::new());
        for spot in body.stock().examples.iter().flat_map(|example| example.spots(&body.family)) {
            let kind = maker.kind(&spot).unwrap_or(EXCHANGES);
            daring.insert(kind.to_owned(), self.kinds.get(kind).unwrap_or(&untried).daring(&self.all));
        }
        daring.retain(|_, daring| *daring < CERTAIN);
        daring
    }
}

impl Search<'_, '_> {
    /// A new instance that differs from an example in one part, and the kind of that change.
    fn one_change(&mut self, body: &Body) -> Option<(Parsed, String)> {
        let (maker, stock, rng) = (body.maker(), body.stock(), &mut self.rng);
        let base = stock.any_example(rng)?;
        let spots = base.spots(maker.family);
        let spot = spots.choose(rng)?;
        let (example, kind) = match maker.kind(spot).filter(|_| !rng.random_bool(EXCHANGE_SHARE)) {
            Some(kind) => (maker.with_new_text(base, spot, rng)?, kind),
            None => (maker.with_known_text(stock, base, spot, rng)?, EXCHANGES),
        };
        self.bench.seen.insert(example.text().to_vec()).then(|| (example.parsed, kind.to_owned()))
    }

    /// Runs `count` instances with one change each. Returns whether any has passed.
    pub(super) fn try_changes(&mut self, body: &Body, count: usize, risks: &mut Risks) -> bool {
        let tries = if self.bench.stop.is_none() { count * TRIES_PER_EXAMPLE } else { 0 };
        let changes: Vec<(Parsed, String)> = (0..tries).filter_map(|_| self.one_change(body)).take(count).collect();
        let texts: Vec<_> = changes.iter().map(|(parsed, _)| ("check", parsed.text())).collect();
        let verdicts = self.bench.ask(&texts);
        for ((parsed, kind), &verdict) in changes.into_iter().zip(&verdicts) {
            risks.all.add(verdict);
            risks.kinds.entry(kind).or_default().add(verdict);
            if matches!(verdict, Verdict::Fail | Verdict::Pass) {
                self.examples.add(parsed, verdict == Verdict::Fail, Origin::default());
            }
        }
        verdicts.contains(&Verdict::Pass)
    }
}
