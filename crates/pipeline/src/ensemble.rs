//! Where candidates and word links come from. A link model and tuned weights belong to one such ensemble.

use std::{collections::BTreeSet, fmt};

use birole_decode::{Merge, Rules};
use birole_views::Learner;
use serde::{Deserialize, Serialize};

use crate::InvalidOption;

/// More trees only add runners-up that are hardly ever right.
const MOST_TREES: usize = 50;

/// A labeller that proposes candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum View {
    /// The neural labeller, on the encoder's vectors.
    Span,
    /// Zhuang and Zong's maximum entropy labeller, on trees.
    MaxEnt,
    /// Koomen's Winnow labeller, on trees.
    Winnow,
    /// What the other views found in the translation, carried over the word links.
    Projection,
}

impl View {
    /// Each with the name that users know it by.
    pub const NAMED: [(&str, Self); 4] =
        [("span", Self::Span), ("maxent", Self::MaxEnt), ("winnow", Self::Winnow), ("projection", Self::Projection)];
}

/// What scores argument links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LinkModel {
    /// The paper's features and more. In joint inference its links also change the candidates' scores.
    Extended,
    /// Zhuang and Zong's four features.
    Paper,
}

impl LinkModel {
    /// Each with the name that users know it by.
    pub const NAMED: [(&str, Self); 2] = [("extended", Self::Extended), ("paper", Self::Paper)];

    /// The paper's model for the paper's merges.
    pub fn usual_for(merge: Merge) -> Self {
        if matches!(merge, Merge::Zhuang | Merge::ZhuangSparse) { Self::Paper } else { Self::Extended }
    }
}

/// What links words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Aligner {
    /// The likeness of the encoder's vectors.
    #[default]
    Encoder,
    /// IBM model 1 and an HMM, learnt from the records that are given together.
    Statistical,
}

impl Aligner {
    /// Each with the name that users know it by.
    pub const NAMED: [(&str, Self); 2] = [("encoder", Self::Encoder), ("statistical", Self::Statistical)];
}

/// A choice of views and aligner. Start from the default and set the fields that should differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ensemble {
    /// The labellers whose candidates are merged.
    pub views: BTreeSet<View>,
    /// How many trees each tree view sees.
    pub trees: usize,
    /// How several outputs are merged.
    pub merge: Merge,
    /// What links words where the input does not.
    pub aligner: Aligner,
    /// What scores argument links.
    pub link_model: LinkModel,
}

impl Default for Ensemble {
    fn default() -> Self {
        Self {
            views: [View::Span].into(),
            trees: 5,
            merge: Merge::Mean,
            aligner: Aligner::default(),
            link_model: LinkModel::Extended,
        }
    }
}

impl Ensemble {
    /// The constraints within a frame: those of the merge's paper, and for the `span` view alone Zhuang and Zong's.
    pub fn rules(&self) -> Rules {
        self.merging().map_or(Rules::zhuang(), Merge::rules)
    }

    /// Checks that it can propose anything.
    pub fn validate(&self) -> Result<(), InvalidOption> {
        if self.views.iter().all(|&view| view == View::Projection) {
            Err(InvalidOption::new("views", "projection needs another view to project from, as in span,projection"))
        } else if !(1..=MOST_TREES).contains(&self.trees) {
            Err(InvalidOption::new("trees", format!("give a number from 1 to {MOST_TREES}")))
        } else {
            Ok(())
        }
    }

    pub(crate) fn has_span(&self) -> bool {
        self.views.contains(&View::Span)
    }

    pub(crate) fn learners(&self) -> Vec<Learner> {
        let learners = [(View::MaxEnt, Learner::MaxEnt), (View::Winnow, Learner::Winnow)].into_iter();
        learners.filter(|(view, _)| self.views.contains(view)).map(|(_, learner)| learner).collect()
    }

    /// Whether any of its views reads trees.
    pub fn reads_trees(&self) -> bool {
        !self.learners().is_empty()
    }

    /// How its views are merged, if they are: the `span` view alone has nothing to be merged with.
    pub fn merging(&self) -> Option<Merge> {
        self.reads_trees().then_some(self.merge)
    }

    /// How well the weights tuned for `other` should suit this ensemble; greater is better. Weights for another merge
    /// never do, since its scores have another scale.
    pub(crate) fn likeness(&self, other: &Self) -> Option<impl Ord + use<>> {
        let trees_apart = if self.reads_trees() { self.trees.abs_diff(other.trees) } else { 0 };
        let same = [
            self.has_span() == other.has_span(),
            self.link_model == other.link_model,
            self.aligner == other.aligner,
            self.views == other.views,
        ];
        (self.merging() == other.merging()).then_some((same, std::cmp::Reverse(trees_apart)))
    }
}

impl fmt::Display for Ensemble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let views: Vec<String> = self.views.iter().map(|view| format!("{view:?}").to_lowercase()).collect();
        f.write_str(&views.join(","))?;
        if let Some(merge) = self.merging() {
            write!(f, " x{} {merge}", self.trees)?;
        }
        f.write_str(if self.link_model == LinkModel::Paper { " paper links" } else { "" })?;
        f.write_str(if self.aligner == Aligner::Statistical { " statistical" } else { "" })
    }
}
