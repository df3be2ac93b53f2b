//! Learns which features of a hole's fills make the subject reject an instance.

use indexmap::IndexMap;

use crate::pattern::drawing::Draw;
use crate::pattern::guide::{Feature, Guide};

/// The most failing fills that a hole keeps.
const MAX_FAILING: usize = 200;
/// The percentage of instances that new fills may make invalid.
const TOLERANCE: usize = 4;

/// The features of each new fill that was run, and whether its instance was valid.
#[derive(Clone, Default)]
pub(super) struct Experience(Vec<(Vec<Feature>, bool)>);

impl Experience {
    /// Starts from features that are known to be valid, those of the input.
    pub(super) fn knowing(features: Vec<Feature>) -> Self {
        Self(vec![(features, true)])
    }

    pub(super) fn add(&mut self, guide: &mut Guide, draw: &Draw, fails: bool) {
        if fails && guide.failing.len() < MAX_FAILING && !guide.failing.contains(&draw.text) {
            guide.failing.push(draw.text.clone());
        }
        self.0.push((draw.features.clone(), fails));
        guide.avoided = self.culprits();
        // The later fills were drawn with most of the lessons, so they tell how further ones will fare.
        let later = &self.0[self.0.len() / 3..];
        let invalid = later.iter().filter(|(_, is_valid)| !is_valid).count();
        let is_spotless = self.0.iter().all(|&(_, is_valid)| is_valid);
        guide.daring = if is_spotless {
            100
        } else {
            (100 * TOLERANCE * (later.len() + 1) / (100 * invalid + 50)).clamp(10, 99) as u32
        };
    }

    /// Again and again takes the feature that best explains the invalid fills which are not explained yet.
    fn culprits(&self) -> Vec<Feature> {
        let (mut left, mut culprits): (Vec<&(Vec<Feature>, bool)>, _) = (self.0.iter().collect(), Vec::new());
        loop {
            let mut scores: IndexMap<Feature, (i32, i32)> = IndexMap::new();
            for (features, is_valid) in &left {
                for &feature in features {
                    let (invalid, valid) = scores.entry(feature).or_default();
                    *if *is_valid { valid } else { invalid } += 1;
                }
            }
            // Among equals a name is the likelier cause, and then what lies nearest the top.
            let rank = |(feature, (invalid, valid)): &(Feature, (i32, i32))| {
                (2 * invalid - valid, !matches!(feature, Feature::Takes(_)))
            };
            let Some((culprit, _)) = scores.into_iter().rev().max_by_key(rank).filter(|worst| rank(worst).0 > 0) else {
                return culprits;
            };
            left.retain(|(features, _)| !features.contains(&culprit));
            culprits.push(culprit);
        }
    }
}
