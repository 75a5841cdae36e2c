//! A yes-or-no linear model over hashed features: a support vector machine fitted by AdaGrad (Duchi et al. 2011).
//!
//! The hash, the order of examples and the arithmetic are the same on every platform, and so are the weights.

use std::hash::Hasher;

use fnv::FnvHasher;
use rand::{SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

const EPOCHS: usize = 10;
const LEARNING_RATE: f32 = 0.05;

/// The hash of a feature.
pub type Feature = u32;

/// The features of one decision. Each is hashed with its place in the list, so all decisions list theirs in one order.
#[derive(Default)]
pub struct Features(pub Vec<Feature>);

impl Features {
    /// Adds the feature that holds when all of `parts` do.
    pub fn add(&mut self, parts: &[&str]) {
        let mut hasher = FnvHasher::default();
        hasher.write_u8(self.0.len() as u8);
        for part in parts {
            hasher.write(part.as_bytes());
            hasher.write_u8(0xFF);
        }
        // FNV leaves its high bits nearly alike for short keys; Fibonacci hashing spreads them.
        self.0.push((hasher.finish().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as Feature);
    }

    /// Adds a copy of each feature that only the target domain has (Daumé 2007).
    pub fn in_target_domain(self) -> Self {
        self.with_copies(|feature| feature.rotate_left(11) ^ 0x9E37_79B9)
    }

    /// The same for the other domain, so that its own conventions need not shape the shared weights.
    pub fn in_other_domain(self) -> Self {
        self.with_copies(|feature| feature.rotate_left(7) ^ 0x51ED_270B)
    }

    fn with_copies(mut self, rehash: fn(Feature) -> Feature) -> Self {
        let shared = self.0.len();
        self.0.extend_from_within(..);
        self.0[shared..].iter_mut().for_each(|feature| *feature = rehash(*feature));
        self
    }
}

/// One decision to learn from.
pub struct Example {
    pub features: Features,
    pub answer: bool,
    /// What a mistake costs, which scales both the step and the margin that is asked for; 1 is usual.
    pub cost: f32,
}

/// One byte for each weight. Only the sign of a sum is used, so the scale is not kept.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Linear {
    weights: Vec<i8>,
}

impl Linear {
    /// Fits a table of `size` weights.
    pub fn train(mut examples: Vec<Example>, size: usize) -> Self {
        let mut weights = vec![0f32; size];
        let mut squared_gradients = vec![1f32; size];
        let mut random = Pcg32::seed_from_u64(0);
        for _ in 0..EPOCHS {
            examples.shuffle(&mut random);
            for example in &examples {
                let slots = example.features.0.iter().map(|&feature| feature as usize % size);
                let sign = if example.answer { 1.0 } else { -1.0 };
                if sign * slots.clone().map(|slot| weights[slot]).sum::<f32>() < example.cost {
                    for slot in slots {
                        squared_gradients[slot] += example.cost * example.cost;
                        weights[slot] += sign * example.cost * LEARNING_RATE / squared_gradients[slot].sqrt();
                    }
                }
            }
        }
        let largest = weights.iter().fold(f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
        Self { weights: weights.iter().map(|weight| (weight / largest * 127.0).round() as i8).collect() }
    }

    /// The answer; yes where nothing is known.
    pub fn decide(&self, features: &Features) -> bool {
        let slots = features.0.iter().filter_map(|&feature| (feature as usize).checked_rem(self.weights.len()));
        slots.map(|slot| i32::from(self.weights[slot])).sum::<i32>() >= 0
    }
}

impl std::fmt::Debug for Linear {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Linear({} weights)", self.weights.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn features(word: &str) -> Features {
        let mut features = Features::default();
        features.add(&[word]);
        features
    }

    #[test]
    fn the_target_domain_overrules_a_larger_corpus_and_borrows_the_rest() {
        let example = |features, answer| Example { features, answer, cost: 1.0 };
        let mut examples = Vec::new();
        for _ in 0..10 {
            examples.extend((0..3).flat_map(|_| [example(features("a"), false), example(features("b"), false)]));
            examples.push(example(features("a").in_target_domain(), true));
        }
        examples.extend((0..10).map(|_| example(features("a").in_target_domain(), true)));
        let model = Linear::train(examples, 1 << 10);
        assert!(model.decide(&features("a").in_target_domain()));
        assert!(!model.decide(&features("b").in_target_domain()));
    }
}
