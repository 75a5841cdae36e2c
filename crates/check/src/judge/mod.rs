//! The learnt judge: a small network that says of each word whether it is mistranslated or has no counterpart, and of the
//! pair how sound it is. It treats the two sides alike, so it serves both directions.

mod evidence;
mod network;

use birole_learn::Logistic;
use serde::{Deserialize, Serialize};

pub use self::{
    evidence::Evidence,
    network::{Answer, Judge},
};

/// How a judge's probabilities become findings. They are fitted on pairs that it did not learn from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thresholds {
    /// From a finding's likeliest word to the probability that the finding is an error.
    pub calibration: Option<Logistic>,
    /// How often a quantity that differs is an error, whatever the judge makes of it.
    pub quantities: f32,
    /// The probability from which a finding is serious.
    pub serious: f32,
    /// The probability of a major error in the pair from which its likeliest finding is serious.
    pub major: f32,
}

impl Default for Thresholds {
    /// No finding is serious.
    fn default() -> Self {
        Self { calibration: None, quantities: 0.0, serious: f32::MAX, major: f32::MAX }
    }
}

impl Thresholds {
    /// What the calibration reads of a word's probability.
    pub fn features(probability: f32) -> Vec<(usize, f32)> {
        let probability = probability.clamp(1e-4, 1.0 - 1e-4);
        vec![(0, 1.0), (1, (probability / (1.0 - probability)).ln())]
    }

    /// The probability that a finding is an error, from that of its likeliest word.
    pub fn calibrated(&self, probability: f32) -> f32 {
        self.calibration.as_ref().map_or(probability, |it| it.probability(&Self::features(probability)))
    }
}

/// What a judge makes of a pair.
pub(crate) struct Verdict {
    /// For each word of each side, the probabilities that it is mistranslated, and that the other side lacks it.
    pub(crate) words: [Vec<[f32; 2]>; 2],
    /// From 0 to 1, as raters would rank it.
    pub(crate) soundness: f32,
    /// The probability that it has a major error of accuracy.
    pub(crate) major: f32,
}
