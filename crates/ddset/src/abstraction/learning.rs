//! Learns which features of a hole's fills make the subject reject an instance.

use indexmap::IndexMap;

use crate::pattern::drawing::Draw;
use crate::pattern::guide::{FULL_DARING, Feature, Guide};

/// The most failing fills that a hole keeps.
const MAX_FAILING: usize = 200;
/// The percentage of instances that new fills may make invalid.
const TOLERANCE: usize = 4;
/// The least percentage of new fills. Without any, instances would only repeat what is known.
const MIN_DARING: usize = 10;
/// One in so many fills counts as early: drawn before most of the lessons, it says little about further ones.
const EARLY_ONE_IN: usize = 3;
/// How many valid fills outweigh an invalid one. Avoiding a feature in vain costs only variety, and not runs.
const INVALID_WEIGHT: i32 = 2;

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
        guide.daring = self.daring();
    }

    /// The percentage of new fills at which about `TOLERANCE` percent of the instances are invalid.
    fn daring(&self) -> u32 {
        if self.0.iter().all(|&(_, is_valid)| is_valid) {
            return FULL_DARING;
        }
        let later = &self.0[self.0.len() / EARLY_ONE_IN..];
        let invalid = later.iter().filter(|(_, is_valid)| !is_valid).count();
        // The invalid share is taken as (invalid + 1/2) / (all + 1), which is never zero.
        let daring = 2 * TOLERANCE * (later.len() + 1) / (2 * invalid + 1);
        daring.clamp(MIN_DARING, FULL_DARING as usize - 1) as u32
    }

    /// Again and again takes the feature that best explains the invalid fills which are not explained yet.
    fn culprits(&self) -> Vec<Feature> {
        let (mut left, mut culprits): (Vec<&(Vec<Feature>, bool)>, _) = (self.0.iter().collect(), Vec::new());
        loop {
            let mut scores: IndexMap<Feature, (i32, i32)> = IndexMap::new();
            for (features, is_valid) in &left {
                for &feature in features {
                    let (invalid, valid) = scores.entry(feature).or_default();
                    if *is_valid {
                        *valid += 1;
                    } else {
                        *invalid += 1;
                    }
                }
            }
            // Among equals a name is the likelier cause, and then what lies nearest the top.
            let rank = |(feature, (invalid, valid)): &(Feature, (i32, i32))| {
                (INVALID_WEIGHT * invalid - valid, !matches!(feature, Feature::Takes(_)))
            };
            let Some((culprit, _)) = scores.into_iter().rev().max_by_key(rank).filter(|worst| rank(worst).0 > 0) else {
                return culprits;
            };
            left.retain(|(features, _)| !features.contains(&culprit));
            culprits.push(culprit);
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::Feature::{NewName, OldName};
    use super::*;

    /// Learns from fills, each given as its features and whether its instance was valid.
    fn check(fills: &[(&[Feature], bool)], expected: Expect) {
        let (mut experience, mut guide) = (Experience::default(), Guide::default());
        for (number, &(features, is_valid)) in fills.iter().enumerate() {
            experience.add(&mut guide, &Draw { text: number.to_string(), features: features.to_vec() }, is_valid);
        }
        let Guide { failing, avoided, daring } = guide;
        expected.assert_eq(&format!("keeps {}, avoids {avoided:?}, dares {daring}%", failing.len()));
    }

    #[test]
    fn valid_fills_teach_no_caution() {
        check(&[(&[NewName], true), (&[OldName], true)], expect!["keeps 2, avoids [], dares 100%"]);
    }

    #[test]
    fn the_feature_that_only_invalid_fills_have_is_avoided() {
        check(&[(&[OldName], true), (&[OldName, NewName], false)], expect!["keeps 1, avoids [NewName], dares 10%"]);
    }

    #[test]
    fn a_feature_that_is_mostly_valid_is_not() {
        check(&[(&[NewName], true), (&[NewName], true), (&[NewName], false)], expect!["keeps 2, avoids [], dares 10%"]);
    }

    #[test]
    fn an_early_invalid_fill_is_nearly_forgiven() {
        let mut fills = vec![(&[NewName][..], false)];
        fills.extend([(&[OldName][..], true); 20]);
        check(&fills, expect!["keeps 20, avoids [NewName], dares 99%"]);
    }

    #[test]
    fn new_fills_are_never_given_up() {
        check(&[(&[][..], false); 20], expect!["keeps 0, avoids [], dares 10%"]);
    }
}
