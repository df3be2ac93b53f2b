//! What the build with the bug does, if it is at hand.

use ddset_grammar::Encoding;
use ddset_io::text::counted;
use ddset_oracle::{Stop, Verdict};
use indexmap::IndexMap;

use super::forms::{Form, Forms};
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::findings::Control;
use crate::random::{Purpose, stream};
use ddset_pattern::syntax::frames::Frames;
use ddset_pattern::syntax::parsed::Parsed;

/// Not every try gives a new neighbour, and trying costs no run.
const TRIES_PER_NEIGHBOUR: usize = 10;
/// As many as a pattern file keeps.
const MAX_CONTROLS: usize = 8;

pub(crate) struct Baseline {
    /// The instances that fail there, and then the inputs near them that do.
    pub(crate) failing: Vec<Vec<u8>>,
    /// Their texts are encoded as the test gets them.
    pub(super) controls: Vec<Control>,
    /// Forms that were tried and did not fail, so they need no fix.
    pub(super) sound: Vec<Form>,
    /// How many runs an input needed to fail in.
    pub(super) patience: usize,
    remark: String,
}

impl Baseline {
    /// Runs as many inputs near the failing `instances` too, which the pattern does not match.
    pub(super) fn new(
        pattern: &Pattern,
        lab: &mut Lab,
        instances: &IndexMap<Vec<u8>, Verdict>,
        forms: &Forms,
        seed: u64,
    ) -> Result<Self, Stop> {
        let mut failing = having(Verdict::Fail, instances);
        let parts = unmatched_neighbours(pattern, &failing, instances.len(), seed);
        let neighbours = lab.verdicts("before", parts.keys().cloned())?;
        let mut near = having(Verdict::Fail, &neighbours);
        // A random part that does not pass alone has another bug, which this fix need not mend.
        let alone = lab.verdicts("before", near.iter().filter_map(|text| parts[text].clone()))?;
        near.retain(|text| parts[text].as_ref().is_none_or(|part| alone[part] == Verdict::Pass));
        let remark = format!(
            "On the old build, {} of {} fail, and {} of {} near them. Only those count.",
            failing.len(),
            counted(instances.len(), "instance"),
            near.len(),
            counted(neighbours.len(), "other input")
        );
        failing.extend(near);
        let mut passing = having(Verdict::Pass, &neighbours);
        passing.sort_by_key(Vec::len);
        passing.truncate(MAX_CONTROLS);
        Ok(Self {
            failing,
            controls: passing
                .into_iter()
                .map(|text| Control { exit_code: lab.passing_exit_code(&text), text })
                .collect(),
            sound: forms.those(|tally| tally.failing == 0 && tally.passing + tally.invalid > 0),
            patience: lab.oracle.patience(),
            remark,
        })
    }

    pub(super) fn remark(&self) -> String {
        self.remark.clone()
    }
}

fn having(wanted: Verdict, verdicts: &IndexMap<Vec<u8>, Verdict>) -> Vec<Vec<u8>> {
    verdicts.iter().filter(|(_, verdict)| **verdict == wanted).map(|(text, _)| text.clone()).collect()
}

/// Each with the input that has only its new part, if there is one.
fn unmatched_neighbours(
    pattern: &Pattern,
    failing: &[Vec<u8>],
    count: usize,
    seed: u64,
) -> IndexMap<Vec<u8>, Option<Vec<u8>>> {
    let body = &pattern.body;
    let (syntax, maker, mut rng) = (&body.syntax, body.maker(), stream(seed, Purpose::Neighbours));
    let stock = maker.stock(failing.iter().map(|text| syntax.parse(&Encoding::decode(text).1)));
    let frames = Frames::new(syntax, &syntax.parse(&pattern.findings.reduced));
    let all = (0..count.saturating_mul(TRIES_PER_NEIGHBOUR)).filter_map(|_| maker.nearby(&frames, &stock, &mut rng));
    let unmatched = all.filter(|nearby| body.family.find(syntax, &nearby.parsed).is_none()).take(count);
    let bytes = |parsed: Parsed| pattern.encoded(parsed.text());
    unmatched.map(|nearby| (bytes(nearby.parsed), nearby.control.map(bytes))).collect()
}
