//! Chooses the text for some clauses. The text is what counts, and the plainest one may match more than they do.

use std::collections::BTreeSet;

use ddset_pattern::body::Body;
use ddset_pattern::template::Family;
use ddset_pattern::template::printing::Printer;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::clause::Clause;
use super::hypothesis::Hypothesis;
use super::matching::Matcher;
use super::prices::{FINAL, Split};
use super::writing::{self, Detail};
use crate::examples::ExampleId;

/// In the score, two bytes of a text count as at least this length.
const BYTE: usize = 3;

/// Some clauses, with their length and the examples that they match.
struct Candidate<'a> {
    matcher: &'a Matcher<'a>,
    clauses: Vec<Clause>,
    length: usize,
    covered: FixedBitSet,
}

impl<'a> Candidate<'a> {
    fn new(matcher: &'a Matcher<'a>, clauses: Vec<Clause>) -> Self {
        let examples = matcher.examples;
        let (mut covered, mut sets) = (examples.none(), FxHashSet::default());
        for clause in &clauses {
            covered.extend(matcher.covered(clause, &(&examples.failing | &examples.passing)));
        }
        let length = clauses.iter().map(|clause| clause.length_beside(&mut sets)).sum();
        Self { matcher, clauses, length, covered }
    }

    fn score(&self, text: &str, covered: &FixedBitSet) -> f64 {
        let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
        Split::new(self.matcher, covered, FINAL).score(self.length.max(BYTE * bytes / 2))
    }

    fn family(&self, details: &BTreeSet<Detail>) -> (Family, String) {
        let family = writing::family(self.matcher.examples, &self.clauses, &mut |detail| details.contains(&detail));
        let text = Printer::new(&self.matcher.examples.syntax, &family).family().text;
        (family, text)
    }

    /// It is read back, as a file would be.
    fn written(&self, details: &BTreeSet<Detail>) -> Option<Hypothesis> {
        let examples = self.matcher.examples;
        let Body { family, text, .. } =
            Body::read(examples.syntax.clone(), &self.family(details).1, Vec::new()).ok()?;
        let mut hypothesis = Hypothesis { clauses: self.clauses.clone(), text, family, ..Hypothesis::default() };
        hypothesis.update(examples);
        Some(hypothesis)
    }

    /// The details that pay for themselves. They decide only on the examples that the plainest text matches in addition.
    fn useful_details(&self, plain: &Hypothesis, is_stopped: &dyn Fn() -> bool) -> BTreeSet<Detail> {
        let (examples, mut kept) = (self.matcher.examples, BTreeSet::new());
        writing::family(examples, &self.clauses, &mut |detail| {
            kept.insert(detail);
            true
        });
        let further: Vec<ExampleId> = plain.covered.difference(&self.covered).collect();
        let judged = |details: &BTreeSet<Detail>| {
            let ((family, text), mut covered) = (self.family(details), plain.covered.clone());
            for &id in &further {
                covered.set(id, family.find(&examples.syntax, &examples.all[id].parsed).is_some());
            }
            (self.score(&text, &covered), covered)
        };
        // Few make any difference, so they first go in groups, which are halved where they do.
        let all = Vec::from_iter(kept.iter().copied());
        let (mut best, mut groups) = (judged(&kept), vec![&all[..]]);
        while let Some(group) = groups.pop().filter(|_| !is_stopped()) {
            let fewer = kept.iter().copied().filter(|detail| !group.contains(detail)).collect();
            let own = judged(&fewer);
            if own.1 == best.1 {
                (best, kept) = (own, fewer);
            } else if group.len() > 1 {
                let (first, second) = group.split_at(group.len() / 2);
                groups.extend([second, first]);
            }
        }
        for detail in kept.clone() {
            kept.remove(&detail);
            match judged(&kept) {
                own if own.0 <= best.0 => best = own,
                _ => _ = kept.insert(detail),
            }
        }
        kept
    }
}

/// The one whose text has the best score. Matching a text is slow, so those that cannot win are not written.
pub(super) fn best_written(matcher: &Matcher, found: Vec<Vec<Clause>>, is_stopped: &dyn Fn() -> bool) -> Hypothesis {
    let candidates = found.into_iter().map(|clauses| Candidate::new(matcher, clauses));
    let mut scored: Vec<_> = candidates.map(|one| (one.score("", &one.covered), one)).collect();
    scored.sort_by(|one, other| one.0.total_cmp(&other.0));
    scored.dedup_by_key(|(score, _)| *score);
    let mut best = (f64::MAX, Hypothesis::default());
    for (score, candidate) in scored {
        if score >= best.0 || is_stopped() {
            break;
        }
        let Some(plain) = candidate.written(&BTreeSet::new()) else { continue };
        let details = candidate.useful_details(&plain, is_stopped);
        let detailed = if details.is_empty() { None } else { candidate.written(&details) };
        for hypothesis in std::iter::once(plain).chain(detailed) {
            let score = candidate.score(&hypothesis.text, &hypothesis.covered);
            if score < best.0 {
                best = (score, hypothesis);
            }
        }
    }
    best.1
}
