//! Chooses the texts with which a fix is checked.

use ddset_grammar::Encoding;
use ddset_io::text::counted;
use ddset_oracle::{Stop, Verdict};
use indexmap::{IndexMap, IndexSet};

use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::body::Body;
use crate::random::{Purpose, stream};
use crate::syntax::frames::Frames;
use crate::syntax::parsed::Parsed;

/// Not every try gives a new neighbour, and trying costs no run.
const TRIES_PER_NEIGHBOUR: usize = 10;

pub(crate) struct Selection {
    pub(crate) chosen: Vec<Vec<u8>>,
    /// So many random instances follow. They are made as they are run, since there may be millions.
    random: usize,
    seed: u64,
    pub(super) remarks: Vec<String>,
}

impl Selection {
    /// `count` texts, of which some may be the same: the reduced input, one for each member and place, then instances.
    pub(crate) fn of(pattern: &Pattern, count: usize, seed: u64) -> Self {
        let covering = pattern.body().into_iter().flat_map(|body| body.stock().covering());
        let first: IndexSet<Vec<u8>> = std::iter::once(pattern.reduced_input())
            .chain(covering.map(|example| pattern.encoded(example.text())))
            .collect();
        let remark = (first.len() > count)
            .then(|| format!("Some forms and places of the pattern were not tried; all take --count {}.", first.len()));
        let chosen: Vec<Vec<u8>> = first.into_iter().take(count).collect();
        Self { random: count - chosen.len(), chosen, seed, remarks: Vec::from_iter(remark) }
    }

    pub(super) fn texts(&self, pattern: &Pattern) -> impl Iterator<Item = Vec<u8>> {
        self.chosen.iter().cloned().chain(pattern.instances(self.seed).take(self.random))
    }

    /// Those of `count` instances that fail, and those of as many texts near them that the pattern does not match.
    pub(crate) fn failing_in(lab: &mut Lab, pattern: &Pattern, count: usize, seed: u64) -> Result<Self, Stop> {
        let instances = Self::of(pattern, count, seed);
        let tried = lab.verdicts("before", instances.texts(pattern))?;
        let mut texts = having(Verdict::Fail, &tried);
        let controls =
            pattern.body().map(|body| unmatched_neighbours(pattern, body, &texts, count, seed)).unwrap_or_default();
        let mut near = having(Verdict::Fail, &lab.verdicts("before", controls.keys().cloned())?);
        let checked = lab.verdicts("before", near.iter().filter_map(|text| controls[text].clone()))?;
        near.retain(|text| controls[text].as_ref().is_none_or(|control| checked[control] == Verdict::Pass));
        let mut remarks = instances.remarks;
        remarks.push(format!(
            "On the old build, {} of {} fail, and {} of {} near them. Only those count.",
            texts.len(),
            counted(tried.len(), "instance"),
            near.len(),
            counted(controls.len(), "other input")
        ));
        texts.extend(near);
        Ok(Self { chosen: texts, random: 0, seed, remarks })
    }
}

fn having(wanted: Verdict, verdicts: &IndexMap<Vec<u8>, Verdict>) -> Vec<Vec<u8>> {
    verdicts.iter().filter(|(_, verdict)| **verdict == wanted).map(|(text, _)| text.clone()).collect()
}

/// Each with its control, if it has one.
fn unmatched_neighbours(
    pattern: &Pattern,
    body: &Body,
    failing: &[Vec<u8>],
    count: usize,
    seed: u64,
) -> IndexMap<Vec<u8>, Option<Vec<u8>>> {
    let (syntax, maker, mut rng) = (&body.syntax, body.maker(), stream(seed, Purpose::Neighbours));
    let stock = maker.stock(failing.iter().map(|text| syntax.parse(&Encoding::decode(text).1)));
    let frames = Frames::new(syntax, &syntax.parse(&pattern.findings.reduced));
    let all = (0..count.saturating_mul(TRIES_PER_NEIGHBOUR)).filter_map(|_| maker.nearby(&frames, &stock, &mut rng));
    let unmatched = all.filter(|nearby| body.family.find(syntax, &nearby.parsed).is_none()).take(count);
    let bytes = |parsed: Parsed| pattern.encoded(parsed.text());
    unmatched.map(|nearby| (bytes(nearby.parsed), nearby.control.map(bytes))).collect()
}
