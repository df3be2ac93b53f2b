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
    pub(crate) texts: Vec<Vec<u8>>,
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
        let texts: IndexSet<Vec<u8>> = first.into_iter().chain(pattern.instances(seed)).take(count).collect();
        Self { texts: texts.into_iter().collect(), remarks: Vec::from_iter(remark) }
    }

    /// Those of `count` instances that fail, and those of as many texts near them that the pattern does not match.
    pub(crate) fn failing_in(lab: &mut Lab, pattern: &Pattern, count: usize, seed: u64) -> Result<Self, Stop> {
        let Self { texts: instances, mut remarks } = Self::of(pattern, count, seed);
        let mut having = |wanted: Verdict, texts: Vec<Vec<u8>>| {
            let mut found = IndexSet::new();
            let ran = lab.run_all("before", texts.into_iter(), |text, verdict| {
                found.extend((verdict == wanted).then(|| text.to_vec()))
            });
            ran.map(|()| found)
        };
        let (tried, mut texts) = (instances.len(), Vec::from_iter(having(Verdict::Fail, instances)?));
        let controls =
            pattern.body().map(|body| unmatched_neighbours(pattern, body, &texts, count, seed)).unwrap_or_default();
        let (looked_at, mut near) = (controls.len(), having(Verdict::Fail, controls.keys().cloned().collect())?);
        let passing = having(Verdict::Pass, near.iter().filter_map(|text| controls[text].clone()).collect())?;
        near.retain(|text| controls[text].as_ref().is_none_or(|control| passing.contains(control)));
        remarks.push(format!(
            "On the old build, {} of {} fail, and {} of {} near them. Only those count.",
            texts.len(),
            counted(tried, "instance"),
            near.len(),
            counted(looked_at, "other input")
        ));
        texts.extend(near);
        Ok(Self { texts, remarks })
    }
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
    let all = (0..count * TRIES_PER_NEIGHBOUR).filter_map(|_| maker.nearby(&frames, &stock, &mut rng));
    let unmatched = all.filter(|nearby| body.family.find(syntax, &nearby.parsed).is_none()).take(count);
    let bytes = |parsed: Parsed| pattern.encoded(parsed.text());
    unmatched.map(|nearby| (bytes(nearby.parsed), nearby.control.map(bytes))).collect()
}
