//! Checks the family as a whole, on examples that differ from a failing one in one part. So the blame is clear.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::bench::Answer;
use super::search::{Miss, Search};
use crate::pattern::breeding::{CERTAIN, Daring, EXCHANGES};
use crate::pattern::stock::{Example, Maker, Part, Stock};

/// So many examples are made before any is run, whatever the number of jobs.
const BATCH: usize = 8;
/// Not every try gives a new example, and trying costs no run.
const TRIES_PER_EXAMPLE: usize = 12;
/// The share of changes that take a text from another example.
const EXCHANGE_SHARE: f64 = 0.3;
/// A part in which an example has passed gets so many further ones, since its exceptions rarely come alone.
const FOLLOW_UPS: usize = 3;
/// A part with so many passing examples is given up, if they are more than a third of those tried.
const STRIKES: usize = 4;
/// How many of 100 instances one kind of change may make invalid.
const INVALID_PER_KIND: f64 = 4.0;
/// The share of invalid instances that is aimed at.
const INVALID_INSTANCES: f64 = 0.08;
/// The tally of all changes counts as so many tries of each kind.
const PRIOR_TRIES: f64 = 2.0;
/// An instance that passes is so many times worse than an invalid one.
const PASS_WEIGHT: usize = 6;

#[derive(Default)]
struct Tally {
    tried: usize,
    invalid: usize,
    passing: usize,
}

struct Change {
    example: Example,
    part: Part,
    kind: String,
}

impl Tally {
    fn add(&mut self, answer: Answer) {
        self.tried += 1;
        self.invalid += usize::from(answer == Answer::Invalid);
        self.passing += usize::from(answer == Answer::Passes);
    }

    fn harm(&self) -> f64 {
        (self.invalid + PASS_WEIGHT * self.passing) as f64
    }

    /// In how many of 100 cases a change of this kind is risked. With few tries, it is taken to be like
    /// `all` changes.
    fn daring(&self, all: &Self) -> u32 {
        let harm =
            (self.harm() + PRIOR_TRIES * all.harm() / all.tried.max(1) as f64) / (self.tried as f64 + PRIOR_TRIES);
        (INVALID_PER_KIND / harm).clamp(1.0, CERTAIN.into()) as u32
    }
}

impl Search<'_, '_> {
    pub(super) fn maker(&self) -> Maker<'_> {
        Maker { syntax: &self.syntax, family: &self.family }
    }

    pub(super) fn stock(&self) -> Stock {
        self.maker().stock(self.failing.values().cloned())
    }

    /// A new example that differs in one part, which is `wanted` if that is given.
    fn one_change(&mut self, stock: &Stock, wanted: Option<Part>) -> Option<Change> {
        let (maker, rng) = (Maker { syntax: &self.syntax, family: &self.family }, &mut self.rng);
        let has_part = |example: &&Example| example.spots(maker.family).iter().any(|spot| Some(spot.part) == wanted);
        let base = match wanted {
            Some(_) => *stock.examples.iter().filter(has_part).collect::<Vec<_>>().choose(rng)?,
            None => stock.any_example(rng)?,
        };
        let mut spots = base.spots(maker.family);
        spots.retain(|spot| wanted.is_none_or(|wanted| spot.part == wanted));
        let spot = spots.choose(rng)?;
        let (example, kind) = match maker.kind(spot).filter(|_| !rng.random_bool(EXCHANGE_SHARE)) {
            Some(kind) => (maker.with_new_text(base, spot, rng)?, kind),
            None => (maker.with_known_text(stock, base, spot, rng)?, EXCHANGES),
        };
        (!self.bench.has_asked(example.text())).then(|| Change { example, part: spot.part, kind: kind.to_owned() })
    }

    /// Excepts each input that is known to pass.
    pub(super) fn except_known_passes(&mut self) {
        let mut stock = None;
        for passing in self.passing.values().cloned().collect::<Vec<_>>() {
            if let Some(example) = self.maker().example(passing).filter(|_| self.bench.stop.is_none()) {
                let known = stock.take().unwrap_or_else(|| self.stock());
                stock = (!self.except(&example, &known, None)).then_some(known);
            }
        }
    }

    /// Runs `count` changed examples, and more where one passes. Returns how daring instances may be.
    pub(super) fn check(&mut self, count: usize) -> Daring {
        self.bench.step = "check";
        let (mut stock, mut left, mut follow_ups) = (self.stock(), count, Vec::new());
        let (mut all, mut kinds, mut parts): (Tally, BTreeMap<String, Tally>, IndexMap<Part, Tally>) =
            Default::default();
        while (left > 0 || !follow_ups.is_empty()) && self.bench.room() > 0 {
            let fresh = BATCH.saturating_sub(follow_ups.len()).min(left);
            left -= fresh;
            let wanted: Vec<Option<Part>> = follow_ups.drain(..).map(Some).chain(vec![None; fresh]).collect();
            let batch: Vec<Change> = wanted
                .into_iter()
                .filter_map(|part| (0..TRIES_PER_EXAMPLE).find_map(|_| self.one_change(&stock, part)))
                .collect();
            for (index, Change { example, part, kind }) in batch.iter().enumerate() {
                let Some(example) = self.maker().example(example.parsed.clone()) else { continue };
                self.bench.foresee(batch[index + 1..].iter().map(|later| later.example.text()));
                let answer = self.run(&example.parsed, Miss::Form);
                kinds.entry(kind.clone()).or_default().add(answer);
                all.add(answer);
                let tally = parts.entry(*part).or_default();
                tally.add(answer);
                match answer {
                    Answer::Fails => stock.add(&self.family, example),
                    Answer::Passes => {
                        self.bench.recheck(example.text());
                        let is_hopeless = tally.passing >= STRIKES && 3 * tally.passing > tally.tried;
                        let has_retreated =
                            matches!(*part, Part::Site(site) if is_hopeless && self.retreat(site, &stock));
                        if has_retreated || self.except(&example, &stock, Some(*part)) {
                            stock = self.stock();
                        }
                        follow_ups.extend([*part; FOLLOW_UPS].into_iter().filter(|_| !is_hopeless));
                    }
                    Answer::Invalid | Answer::Unknown => {}
                }
            }
        }
        for spot in stock.examples.iter().flat_map(|example| example.spots(&self.family)) {
            kinds.entry(self.maker().kind(&spot).unwrap_or(EXCHANGES).to_owned()).or_default();
        }
        let mut daring: Daring = kinds.iter().map(|(kind, tally)| (kind.clone(), tally.daring(&all))).collect();
        let caution = self.rehearse(stock, &daring, count / 2);
        daring.values_mut().for_each(|daring| *daring = (f64::from(*daring) * caution).ceil() as u32);
        daring.retain(|_, daring| *daring < CERTAIN);
        daring
    }

    /// Runs whole instances, whose changes may clash. Returns the factor by which all daring must then shrink.
    fn rehearse(&mut self, mut stock: Stock, daring: &Daring, count: usize) -> f64 {
        let (maker, mut tally) = (Maker { syntax: &self.syntax, family: &self.family }, Tally::default());
        let risky: Daring = daring.clone().into_iter().filter(|(_, daring)| *daring < CERTAIN).collect();
        let mut instances: Vec<Example> =
            (0..count).filter_map(|_| maker.breed(&stock, &risky, 0, &mut self.rng)).collect();
        self.bench.allow(count);
        while let Some(instance) = instances.pop() {
            let Some(instance) = self.maker().example(instance.parsed) else { continue };
            self.bench.foresee(instances.iter().rev().map(Example::text));
            match self.run(&instance.parsed, Miss::Form) {
                Answer::Passes if self.except(&instance, &stock, None) => stock = self.stock(),
                answer => tally.add(answer),
            }
        }
        (INVALID_INSTANCES * tally.tried as f64 / tally.harm()).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check_with;

    #[test]
    fn a_rare_form_that_passes_is_excepted() {
        let fails = |text: &str| {
            text.strip_prefix("x=~")
                .is_some_and(|rest| !rest.starts_with('"') && rest.matches(';').count() == 1 && rest.ends_with(';'))
        };
        check_with(
            "x=~1;",
            fails,
            |search, input| {
                search.begin_clause(input);
                search.bench.allow(400);
                search.check(200);
            },
            expect![[r#"
                x=~<expr except A>;
                as: whole input
                where A = <STRING>
                (247 runs)"#]],
        );
    }
}
