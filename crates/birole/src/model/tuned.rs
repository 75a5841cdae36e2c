//! The decoder's tuned weights. Each set belongs to one kind of inference under one set of constraints.

use birole_decode::{Constraints, Inference, Weights};
use serde::{Deserialize, Serialize};

/// What to use where nothing was tuned: arguments and links that are likelier than not.
pub(crate) const UNTUNED: Weights = Weights {
    source_threshold: 0.5,
    target_threshold: 0.5,
    link_threshold: 0.5,
    target_weight: 1.0,
    link_weight: 1.0,
    unlinked_penalty: 0.0,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    inference: Inference,
    #[serde(flatten)]
    constraints: Constraints,
    #[serde(flatten)]
    weights: Weights,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tuned(Vec<Entry>);

impl Tuned {
    /// The weights tuned for this setting, or else for the same inference with all its constraints.
    pub(crate) fn get(&self, inference: Inference, constraints: Constraints) -> Weights {
        let find =
            |constraints| self.0.iter().find(|entry| (entry.inference, entry.constraints) == (inference, constraints));
        find(constraints).or_else(|| find(Constraints::default())).map_or(UNTUNED, |entry| entry.weights)
    }

    pub(crate) fn set(&mut self, inference: Inference, constraints: Constraints, weights: Weights) {
        self.0.retain(|entry| (entry.inference, entry.constraints) != (inference, constraints));
        self.0.push(Entry { inference, constraints, weights });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ablation_has_the_full_models_weights_until_it_is_tuned() {
        let (full, ablated) = (Constraints::default(), Constraints { link_limit: false, complete_links: true });
        let [first, second] = [0.1, 0.2].map(|link_threshold| Weights { link_threshold, ..UNTUNED });
        let mut tuned = Tuned::default();
        tuned.set(Inference::Joint, full, first);
        assert_eq!([tuned.get(Inference::Joint, ablated), tuned.get(Inference::JointHard, full)], [first, UNTUNED]);
        tuned.set(Inference::Joint, ablated, second);
        assert_eq!([tuned.get(Inference::Joint, ablated), tuned.get(Inference::Joint, full)], [second, first]);
    }
}
