//! What is said about a pattern's places and evidence.

use ddset_io::text::counted;

use super::Pattern;

impl Pattern {
    /// Sentences on the pattern's context and evidence, for people.
    pub fn remarks(&self) -> Vec<String> {
        let (evidence, unexplored) = (self.evidence(), self.findings.unexplored);
        let mut remarks =
            Vec::from_iter(self.context().map(|context| format!("It fails wherever it stands: as {context}.")));
        if self.is_partial() {
            remarks.push(
                "The pattern is partial: the search was cut short, so it may be too narrow or too wide.".to_owned(),
            );
            return remarks;
        }
        if evidence.tried > 0 {
            remarks.push(format!(
                "Evidence: of {}, {} valid and {} failing; the precision is at least {:.0}% (95% confidence).",
                counted(evidence.tried, "further instance"),
                evidence.valid,
                evidence.failing,
                (100.0 * evidence.least_precision()).floor()
            ));
        }
        if evidence.nearby_failing > 0 {
            remarks.push(format!(
                "Of {} made without the pattern, {} surprised it.",
                counted(evidence.nearby_failing, "failing variation"),
                evidence.nearby_failing.saturating_sub(evidence.nearby_matched)
            ));
        }
        if !self.findings.unexplained.is_empty() {
            remarks.push(format!(
                "Its file lists {} that it does not explain.",
                counted(self.findings.unexplained.len(), "failing input")
            ));
        }
        if evidence.passing_matched > 0 {
            remarks.push(format!(
                "It is too wide in places: it matches {} that passed.",
                counted(evidence.passing_matched, "input")
            ));
        }
        let mut unknown = Vec::new();
        if unexplored.untried > 0 {
            unknown.push(format!("{} that a higher --effort would try", counted(unexplored.untried, "form")));
        }
        if unexplored.invalid > 0 {
            unknown.push(format!("{} that the subject rejected", counted(unexplored.invalid, "input")));
        }
        if evidence.tried > 0 {
            unknown.push("inputs that look quite different".to_owned());
            remarks.push(format!("Not explored: {}.", unknown.join("; ")));
        }
        let unexplained = self.unexplained();
        if !unexplained.is_empty() {
            remarks.push(format!("The pattern is too narrow. Unexplained: {}.", unexplained.join(", ")));
        }
        if self.is_weak() {
            let why = if self.hole_spans().is_empty() {
                "no part of the input was found that can vary"
            } else {
                "too few of its instances are known to be valid and to fail"
            };
            remarks.push(format!("The pattern is weak: {why}."));
        }
        remarks
    }
}
