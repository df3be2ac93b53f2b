//! How far a pattern's match is believed. A loose one matches findings of other bugs, and taking all its matches out
//! would take their causes too, so that no run would show the mistake.

use crate::pattern::Pattern;

/// A pattern that has matched more of the inputs that passed in the triage is loose.
const MOST_PASSING_MATCHED: usize = 8;
/// If a smaller share of its valid instances has failed, a pattern has the wrong cause.
const LEAST_PRECISION: f64 = 0.75;
/// So many passing inputs may be matched by chance, and do not count against a pattern.
const CHANCE_PASSES: usize = 2;

fn is_refuted(pattern: &Pattern) -> bool {
    let evidence = pattern.evidence();
    ((evidence.failing + CHANCE_PASSES) as f64) < LEAST_PRECISION * evidence.valid as f64
}

fn is_loose(pattern: &Pattern) -> bool {
    // Bugs seldom share a signature, so with one a pattern has few others to take findings from.
    let has_signature = pattern.findings.failure.as_ref().is_some_and(|failure| failure.signature.is_some());
    pattern.evidence().passing_matched > MOST_PASSING_MATCHED && !has_signature
}

/// Whether the pattern speaks for a text of any size.
pub(super) fn describes(pattern: &Pattern, bytes: &[u8]) -> bool {
    if pattern.findings.is_by_hand {
        return pattern.matches(bytes);
    }
    pattern.reduced_input() == bytes || !is_refuted(pattern) && !is_loose(pattern) && pattern.matches(bytes)
}

/// Whether it speaks for a reduced text. A loose one must also tell why nothing smaller fails: if it matches the
/// `smaller` texts that passed, the failure needs something that the pattern does not name.
pub(super) fn explains(pattern: &Pattern, reduced: &[u8], smaller: &[Vec<u8>]) -> bool {
    let is_contradicted = || smaller.iter().filter(|text| pattern.matches(text)).nth(CHANCE_PASSES).is_some();
    describes(pattern, reduced) || !is_refuted(pattern) && pattern.matches(reduced) && !is_contradicted()
}
