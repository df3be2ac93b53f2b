//! What the build with the bug does with the instances and the controls, if it is at hand.

use ddset_io::text::counted;
use ddset_oracle::{Stop, Verdict};
use indexmap::IndexMap;

use super::forms::{Form, Forms};
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::findings::Control;

pub(super) struct Baseline {
    /// The instances that fail there.
    pub(super) failing: Vec<Vec<u8>>,
    /// What passes there. The texts are encoded as the test gets them.
    pub(super) controls: Vec<Control>,
    /// Forms that were tried and did not fail, so they need no fix.
    pub(super) sound: Vec<Form>,
    /// How many runs an input needed to fail in.
    pub(super) patience: usize,
    pub(super) remark: String,
}

impl Baseline {
    pub(super) fn new(
        pattern: &Pattern,
        old: &mut Lab,
        instances: &IndexMap<Vec<u8>, Verdict>,
        forms: &Forms,
    ) -> Result<Self, Stop> {
        let failing = having(Verdict::Fail, instances);
        let kept = pattern.controls().into_iter().map(|control| pattern.encoded(&control.text));
        let passing =
            [having(Verdict::Pass, &old.verdicts("before", kept)?), having(Verdict::Pass, instances)].concat();
        Ok(Self {
            remark: format!(
                "On the old build, {} of {} fail. Only those count.",
                failing.len(),
                counted(instances.len(), "instance")
            ),
            failing,
            controls: passing
                .into_iter()
                .map(|text| Control { exit_code: old.passing_exit_code(&text), text })
                .collect(),
            sound: forms.those(|tally| tally.failing == 0 && tally.passing + tally.invalid > 0),
            patience: old.oracle.patience(),
        })
    }
}

fn having(wanted: Verdict, verdicts: &IndexMap<Vec<u8>, Verdict>) -> Vec<Vec<u8>> {
    verdicts.iter().filter(|(_, verdict)| **verdict == wanted).map(|(text, _)| text.clone()).collect()
}
