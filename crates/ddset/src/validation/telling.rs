//! What a validation has found, in words. The command prints this, and the report shows it.

use ddset_io::text::counted;
use ddset_oracle::Verdict;
use indexmap::IndexMap;

use super::runs::{Role, Run};
use super::survivors::Kinship;
use super::{Conclusion, Validation};

/// So many regressions are shown of each kind.
const SHOWN_REGRESSIONS: usize = 3;

/// A sentence, and the inputs that it is about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section<'a> {
    /// The sentence.
    pub text: String,
    /// The inputs, which may be none.
    pub inputs: Vec<&'a [u8]>,
    /// Some of those have text of an original or of the corpus that the failure may not need.
    pub is_private: bool,
}

fn sentence<'a>(text: impl ToString) -> Section<'a> {
    Section { text: text.to_string(), inputs: Vec::new(), is_private: false }
}

impl Validation {
    /// The verdict with its grounds, the most important first. The [doubts](Self::doubts) are not among them.
    pub fn sections(&self) -> Vec<Section<'_>> {
        let mut sections = Vec::new();
        if !self.failures.is_empty() {
            sections.extend(self.about_failures());
        }
        sections.extend(self.about_survivors());
        sections.extend(self.about_regressions());
        sections.extend(self.about_crashes());
        sections.extend(self.remarks.iter().map(sentence));
        sections.extend(self.caveats.iter().map(sentence));
        if self.conclusion() == Conclusion::Fixed {
            sections.push(sentence(self.what_was_tried()));
        }
        sections
    }

    fn of_role(&self, role: &Role) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(move |run| run.role == *role)
    }

    fn about_failures(&self) -> Vec<Section<'_>> {
        let failures = || self.failures.iter().map(|&index| &self.runs[index]);
        let share = |role: Role, noun: &str| {
            format!(
                "{} of {}",
                failures().filter(|run| run.role == role).count(),
                counted(self.of_role(&role).count(), noun)
            )
        };
        let mut shares = share(Role::Instance, "instance");
        if failures().any(|run| run.role == Role::Neighbour) {
            shares += &format!(", and {} near the pattern,", share(Role::Neighbour, "input"));
        }
        let verdict = match self.of_role(&Role::Instance).next() {
            Some(_) => format!("Not fixed: {shares} still fail."),
            None => "Not fixed.".to_owned(),
        };
        let mut sections = vec![sentence(verdict)];
        for run in failures() {
            if let Role::Original(name) = &run.role {
                sections.push(sentence(format!("{name}, which the pattern was made from, still fails.")));
            }
        }
        sections
    }

    fn about_survivors(&self) -> Vec<Section<'_>> {
        let mut kinds: IndexMap<&str, Vec<&[u8]>> = IndexMap::new();
        for survivor in &self.survivors {
            let heading = match survivor.kinship {
                Kinship::Form => "Failing, and a form of the pattern:",
                Kinship::Beside => "Failing beside the pattern, which does not match it:",
                Kinship::Stranger => "Failing with nothing in common with the pattern, so it may be another bug:",
                Kinship::Known(_) => "Failing too, but a known pattern matches it, so it does not count:",
            };
            kinds.entry(heading).or_default().push(&survivor.input);
        }
        kinds.into_iter().map(|(heading, inputs)| Section { inputs, ..sentence(heading) }).collect()
    }

    fn about_regressions(&self) -> Vec<Section<'_>> {
        let mut kinds: IndexMap<String, Vec<&Run>> = IndexMap::new();
        for run in self.regressions() {
            let what = match run.verdict {
                Verdict::Fail => "shows the failure".to_owned(),
                Verdict::Invalid => "rejects them".to_owned(),
                _ => format!("crashes with {}", run.ending),
            };
            kinds.entry(what).or_default().push(run);
        }
        let mut sections = Vec::new();
        for (what, mut runs) in kinds {
            let text = format!(
                "Regression: {} passed on the old build, and the new one {what}. The smallest:",
                counted(runs.len(), "input")
            );
            runs.sort_by_key(|run| run.is_private);
            runs.truncate(SHOWN_REGRESSIONS);
            let is_private = runs.iter().any(|run| run.is_private);
            sections.push(Section { text, inputs: runs.into_iter().map(|run| &run.input[..]).collect(), is_private });
        }
        sections
    }

    fn about_crashes(&self) -> Vec<Section<'_>> {
        let mut sections = Vec::new();
        for (ending, input) in self.endings(Verdict::OtherCrash) {
            let is_private = self.runs.iter().any(|run| run.is_private && run.input == input);
            sections.push(Section {
                text: format!("Another crash: {ending}. Its smallest input:"),
                inputs: vec![input],
                is_private,
            });
        }
        let crashes = self.runs.iter().filter(|run| run.is_new_crash()).count();
        if crashes > 0 {
            sections.push(sentence(format!(
                "Not fixed: the subject crashes in another way on {}. If that is how it rejects an input, give --invalid-matches.",
                counted(crashes, "input")
            )));
        }
        sections
    }

    fn what_was_tried(&self) -> String {
        let (passed, invalid) = (self.count(Verdict::Pass), self.count(Verdict::Invalid));
        let mut text = format!(
            "Fixed: none of {} fails; {passed} passed and {invalid} invalid.",
            counted(self.results().count(), "instance")
        );
        let valid = self.of_role(&Role::Neighbour).filter(|run| run.verdict == Verdict::Pass).count();
        let all = if self.is_used_up { ", which are all that the experiments gave" } else { "" };
        text += &format!(" Nor does any of {} near the pattern{all}", counted(valid, "valid input"));
        let controls =
            self.runs.iter().filter(|run| run.before == Some(Verdict::Pass) && run.verdict == Verdict::Pass).count();
        text + &format!(". {} that passed before still pass. Nothing else was tried.", counted(controls, "input"))
    }
}
