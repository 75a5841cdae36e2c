//! What selects one of the paper's programs: the model, its ablations and its tuned weights.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// How the two sides' arguments are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Inference {
    /// SrcCmb and TrgCmb: each side alone. The chosen arguments are linked afterwards.
    Separate,
    /// Joint1: every argument must have a link, so with one side empty nothing is chosen on the other.
    JointHard,
    /// Joint2: an argument with no link pays a penalty.
    #[default]
    Joint,
}

/// Text that names no kind of inference.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a kind of inference; use separate, joint-hard or joint")]
pub struct InferenceError(String);

impl Inference {
    fn name(self) -> &'static str {
        match self {
            Self::Separate => "separate",
            Self::JointHard => "joint-hard",
            Self::Joint => "joint",
        }
    }
}

impl FromStr for Inference {
    type Err = InferenceError;

    fn from_str(text: &str) -> Result<Self, InferenceError> {
        [Self::Separate, Self::JointHard, Self::Joint]
            .into_iter()
            .find(|inference| inference.name() == text)
            .ok_or_else(|| InferenceError(text.into()))
    }
}

impl fmt::Display for Inference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The link constraints that the paper's ablations switch off. Both are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Constraints {
    /// c2: an argument has at most three links (equations 13 and 14).
    pub link_limit: bool,
    /// c3: every argument has a link. A rule in [`Inference::JointHard`] (equations 15 and 16), a penalty in
    /// [`Inference::Joint`] (17), and ignored by [`Inference::Separate`].
    pub complete_links: bool,
}

impl Default for Constraints {
    fn default() -> Self {
        Self { link_limit: true, complete_links: true }
    }
}

impl Constraints {
    /// The most links that one argument may have.
    pub(crate) fn most_links(self) -> u32 {
        if self.link_limit { 3 } else { crate::CAP as u32 }
    }
}

/// The parameters of the objective (equations 1, 2, 6 and 17):
///
/// ```text
/// Σ (p - Ts) x  +  λ1 Σ (p - Tt) y  +  λ2 [ Σ (pa - Ta) z  -  λ3 unlinked ]
/// ```
///
/// p is a candidate's [margin](crate::CandidateSet::margin). `unlinked` counts the chosen arguments that have no link. As
/// printed (18 to 21) it counts every span that has none, chosen or not. To use weights tuned for that form, lower Ts
/// by λ2 λ3 and Tt by λ2 λ3 / λ1; so thresholds may be negative.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    /// Ts, the probability at which a source argument breaks even.
    pub source_threshold: f64,
    /// Tt, the probability at which a target argument breaks even.
    pub target_threshold: f64,
    /// Ta, the probability at which a link breaks even.
    pub link_threshold: f64,
    /// λ1, the weight of the target side.
    pub target_weight: f64,
    /// λ2, the weight of the links.
    pub link_weight: f64,
    /// λ3, the cost of an argument with no link. It is never a reward: λ2 λ3 below 0 counts as 0.
    pub unlinked_penalty: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inference_has_one_spelling_in_flags_and_files() {
        for (inference, name) in
            [(Inference::Separate, "separate"), (Inference::JointHard, "joint-hard"), (Inference::Joint, "joint")]
        {
            assert_eq!(inference.to_string(), name);
            assert_eq!(name.parse::<Inference>().unwrap(), inference);
            assert_eq!(serde_json::to_value(inference).unwrap(), name);
        }
        assert!("joint2".parse::<Inference>().unwrap_err().to_string().contains("separate, joint-hard or joint"));
    }
}
