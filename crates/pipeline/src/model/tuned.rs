//! The decoder's tuned weights. Each set belongs to one ensemble, one kind of inference and one set of constraints.

use std::fmt;

use birole_decode::{Constraints, Inference, Merge, Weights};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Ensemble;

/// What a set of weights is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// The views and the aligner.
    #[serde(flatten)]
    pub ensemble: Ensemble,
    /// The kind of inference.
    pub inference: Inference,
    /// The constraints on links.
    #[serde(flatten)]
    pub constraints: Constraints,
}

impl Setting {
    /// Normalises a setting, so that two that give the same program compare equal.
    pub fn new(ensemble: &Ensemble, inference: Inference, constraints: Constraints) -> Self {
        // Without c3, Joint1 and Joint2 are one program.
        let soft = inference == Inference::JointHard && !constraints.complete_links;
        Self { ensemble: ensemble.clone(), inference: if soft { Inference::Joint } else { inference }, constraints }
    }

    /// Weights that choose the arguments and links that are likelier than not.
    pub fn untuned(&self) -> Weights {
        let threshold = self.ensemble.merging().map_or(0.5, Merge::even_threshold);
        Weights {
            source_threshold: threshold,
            target_threshold: threshold,
            link_threshold: 0.5,
            target_weight: 1.0,
            link_weight: 1.0,
            unlinked_penalty: 0.0,
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dropped = [(self.constraints.link_limit, " -c2"), (self.constraints.complete_links, " -c3")];
        write!(f, "{}, {}", self.ensemble, self.inference)?;
        dropped.into_iter().filter(|(kept, _)| !kept).try_for_each(|(_, mark)| f.write_str(mark))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Value")]
struct Entry {
    #[serde(flatten)]
    setting: Setting,
    #[serde(flatten)]
    weights: Weights,
}

/// A flattened field cannot hold a float where a program turns on `serde_json`'s `arbitrary_precision`, so each part
/// reads the whole object.
impl TryFrom<Value> for Entry {
    type Error = serde_json::Error;

    fn try_from(fields: Value) -> Result<Self, Self::Error> {
        Ok(Self { setting: Setting::deserialize(&fields)?, weights: Weights::deserialize(&fields)? })
    }
}

/// All the sets of weights that a model has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tuned(Vec<Entry>);

impl Tuned {
    /// The weights tuned for this setting. Failing that, those of the most similar setting with the same inference, and
    /// last of one with separate inference, whose thresholds are at least on the right scale.
    pub fn get(&self, wanted: &Setting) -> Weights {
        let entries =
            self.0.iter().filter(|entry| [wanted.inference, Inference::Separate].contains(&entry.setting.inference));
        let ranked = entries.filter_map(|Entry { setting: Setting { ensemble, inference, constraints }, weights }| {
            let same_c3 = constraints.complete_links == wanted.constraints.complete_links;
            Some((
                (
                    *inference == wanted.inference,
                    wanted.ensemble.likeness(ensemble)?,
                    same_c3,
                    *constraints == wanted.constraints,
                ),
                *weights,
            ))
        });
        ranked.max_by(|a, b| a.0.cmp(&b.0)).map_or_else(|| wanted.untuned(), |(_, weights)| weights)
    }

    /// Adds weights, in place of any that this setting had.
    pub fn set(&mut self, setting: Setting, weights: Weights) {
        self.0.retain(|entry| entry.setting != setting);
        self.0.push(Entry { setting, weights });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::View;

    #[test]
    fn a_setting_that_was_not_tuned_borrows_from_the_most_like_it_on_the_same_scale() {
        let setting = |trees, merge, link_limit| {
            let ensemble = Ensemble { views: [View::MaxEnt].into(), trees, merge, ..Ensemble::default() };
            Setting::new(&ensemble, Inference::Joint, Constraints { link_limit, complete_links: true })
        };
        let mut tuned = Tuned::default();
        for (trees, link_limit, link_threshold) in [(1, true, 0.1), (5, true, 0.2), (5, false, 0.3)] {
            let setting = setting(trees, Merge::Koomen, link_limit);
            tuned.set(setting.clone(), Weights { link_threshold, ..setting.untuned() });
        }
        let found = |trees, merge, link_limit| tuned.get(&setting(trees, merge, link_limit)).link_threshold;
        assert_eq!([found(5, Merge::Koomen, true), found(5, Merge::Koomen, false)], [0.2, 0.3]);
        assert_eq!([found(2, Merge::Koomen, false), found(9, Merge::Koomen, true)], [0.1, 0.2]);
        assert_eq!(found(5, Merge::Zhuang, true), 0.5);
    }
}
