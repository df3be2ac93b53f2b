//! A regression suite: one small input for each form of a pattern, and the passing inputs beside them.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::Pattern;

/// The inputs of a regression suite, from [`Pattern::cover`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Cover {
    /// For each form the smallest input that was seen to fail, the smallest first.
    pub failing: Vec<Vec<u8>>,
    /// The inputs that were seen to pass, and that are the reasons for the pattern's parts.
    pub passing: Vec<Vec<u8>>,
    /// How many forms are left out, since no input of theirs was ever run, as after an edit of the pattern.
    pub unseen_forms: usize,
}

impl Pattern {
    /// A regression suite. It has only inputs that were run on the build with the bug.
    pub fn cover(&self) -> Cover {
        let (stock, mut forms, mut failing) = (self.body.stock(), FxHashSet::default(), Vec::new());
        let reduced = self.body.syntax.parse(&self.findings.reduced);
        if let Some(found) = self.body.family.find(&self.body.syntax, &reduced).filter(|_| !self.findings.is_by_hand) {
            forms.extend(found.members);
            failing.push(self.reduced_input());
        }
        let was_run = |text: &[u8]| self.body.examples.iter().any(|seen| seen == text);
        let (mut seen, made): (Vec<_>, Vec<_>) = stock.examples.iter().partition(|example| was_run(example.text()));
        seen.sort_by_key(|example| example.text().len());
        for example in seen {
            if !example.found.members.iter().all(|form| forms.contains(form)) {
                forms.extend(&example.found.members);
                failing.push(self.encoded(example.text()));
            }
        }
        let all = made.iter().flat_map(|example| &example.found.members);
        let unseen_forms = all.filter(|form| !forms.contains(form)).collect::<FxHashSet<_>>().len();
        let reasons = self.findings.reasons.iter().filter(|reason| !reason.passes.trim_ascii().is_empty());
        let mut passing: IndexSet<Vec<u8>> = reasons.map(|reason| self.encoded(&reason.passes)).collect();
        // A pattern of one word has no parts, and so no reasons.
        let nearest = self.findings.controls.iter().take(if passing.is_empty() { failing.len() } else { 0 });
        passing.extend(nearest.map(|control| self.encoded(&control.text)));
        Cover { failing, passing: passing.into_iter().collect(), unseen_forms }
    }
}
