//! A fitted classifier, and the compact form that it is stored in.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::softmax;

/// Weights are whole multiples of this many logits, so that most are stored in one byte.
pub(super) const STEP: f32 = 1.0 / 48.0;

/// A class, and a feature's weight for it in [`STEP`]s.
pub(super) type Link = (u16, i16);

/// Gives each class a probability from a row of features. A feature is a well-mixed hash.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Classifier {
    pub(super) classes: usize,
    /// The learner's own activations were divided by this to make logits.
    pub(super) temperature: f32,
    pub(super) features: FxHashMap<u32, Range<u32>>,
    links: Vec<Link>,
}

impl Classifier {
    /// `features` are in ascending order.
    pub(super) fn new(classes: usize, temperature: f32, features: impl Iterator<Item = (u32, Vec<Link>)>) -> Self {
        let mut classifier = Self { classes, temperature, ..Self::default() };
        for (feature, links) in features.filter(|(_, links)| !links.is_empty()) {
            let start = classifier.links.len() as u32;
            classifier.links.extend(links);
            classifier.features.insert(feature, start..classifier.links.len() as u32);
        }
        classifier
    }

    pub(super) fn links(&self, feature: u32) -> &[Link] {
        self.features.get(&feature).map_or(&[], |range| &self.links[range.start as usize..range.end as usize])
    }

    /// Each class's logit.
    pub fn logits(&self, features: &[u32]) -> Vec<f32> {
        let mut sums = vec![0_i32; self.classes];
        for &(class, weight) in features.iter().flat_map(|&feature| self.links(feature)) {
            sums[usize::from(class)] += i32::from(weight);
        }
        sums.into_iter().map(|sum| sum as f32 * STEP).collect()
    }

    /// Each class's probability.
    pub fn probabilities(&self, features: &[u32]) -> Vec<f32> {
        let mut logits = self.logits(features);
        softmax(&mut logits);
        logits
    }
}

/// Small numbers throughout, which a variable-length encoding stores in few bytes.
#[derive(Serialize, Deserialize)]
struct Stored {
    classes: usize,
    temperature: f32,
    /// In ascending order: each feature's distance from the one before, and how many links it has.
    features: Vec<(u32, u32)>,
    links: Vec<Link>,
}

impl From<Classifier> for Stored {
    fn from(Classifier { classes, temperature, features, links }: Classifier) -> Self {
        let mut features: Vec<_> = features.into_iter().map(|(key, range)| (key, range.end - range.start)).collect();
        features.sort_unstable();
        let mut before = 0;
        features.iter_mut().for_each(|(key, _)| (*key, before) = (*key - before, *key));
        Self { classes, temperature, features, links }
    }
}

impl TryFrom<Stored> for Classifier {
    type Error = &'static str;

    fn try_from(Stored { classes, temperature, features: stored, links }: Stored) -> Result<Self, Self::Error> {
        const MISFIT: &str = "a classifier's features, links and classes do not fit together";
        let (mut key, mut end) = (0_u32, 0_u32);
        let mut features = FxHashMap::with_capacity_and_hasher(stored.len(), Default::default());
        for (distance, count) in stored {
            (key, end) = key.checked_add(distance).zip(end.checked_add(count)).ok_or(MISFIT)?;
            features.insert(key, end - count..end);
        }
        let fits = end as usize == links.len() && links.iter().all(|&(class, _)| usize::from(class) < classes);
        fits.then_some(Self { classes, temperature, features, links }).ok_or(MISFIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_form_loses_nothing() {
        let features = [(3, vec![(0, 48), (2, -96)]), (9, vec![]), (u32::MAX, vec![(2, 24)])];
        let classifier = Classifier::new(3, 1.5, features.into_iter());
        assert_eq!(Classifier::try_from(Stored::from(classifier.clone())), Ok(classifier.clone()));
        assert_eq!(classifier.logits(&[3, 4, u32::MAX]), [1.0, 0.0, -1.5]);
    }

    #[test]
    fn a_stored_form_whose_counts_do_not_add_up_is_refused() {
        for (features, class) in
            [(vec![(u32::MAX, 1), (1, 0)], 0), (vec![(0, u32::MAX), (1, 2)], 0), (vec![(0, 2)], 0), (vec![(0, 1)], 1)]
        {
            assert!(
                Classifier::try_from(Stored { classes: 1, temperature: 1.0, features, links: vec![(class, 1)] })
                    .is_err()
            );
        }
    }
}
