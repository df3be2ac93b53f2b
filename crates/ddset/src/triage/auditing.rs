//! Tests a new pattern on real findings before it claims any. Its own search has only seen variants of one small input.

use super::claiming::{Bench, Until};
use super::credit::{describes, explains, is_audited};
use super::desk::Halt;
use super::findings::Text;
use super::ledger::Owner;
use super::likeness::most_distinct_first;

/// So many of the findings that a pattern matches are reduced to the end, the least alike of so many.
const AUDITS: usize = 3;
const CANDIDATES: usize = 100;

impl Bench<'_, '_> {
    /// If a finding that the pattern matches reduces to a text that it does not explain, the pattern is loose.
    pub(super) fn audit(&mut self, bug: usize) -> Result<(), Halt> {
        let pattern = &self.desk.patterns[&Owner::Bug(bug)];
        if !is_audited(pattern) {
            return Ok(());
        }
        let own = Text { name: pattern.input_name().into(), bytes: pattern.reduced_input() };
        let pending = self.desk.pending(self.kind).into_iter().filter_map(|hash| self.desk.findings.read(&hash));
        let matched = pending.filter(|text| describes(pattern, &text.bytes)).take(CANDIDATES);
        let distinct = most_distinct_first(std::iter::once(own).chain(matched).collect(), |text| text.bytes.clone());
        for finding in distinct.into_iter().skip(1).take(AUDITS) {
            let (reduced, _) = self.reduce(&finding, Until::End)?;
            let (passing, pattern) = (self.passing_steps(), &self.desk.patterns[&Owner::Bug(bug)]);
            // A finding that has only slipped to a simpler bug has passed with none of its matches.
            let is_too_wide = passing.iter().any(|text| pattern.matches(text));
            if is_too_wide && !explains(pattern, &reduced.bytes, &passing) {
                self.desk.ledger.bugs[bug].is_loose = true;
                break;
            }
        }
        Ok(())
    }
}
