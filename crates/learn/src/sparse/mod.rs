//! Linear classifiers over sparse binary features, and the two learners that fit them.
//!
//! As in SNoW, a feature has a weight only for the classes that it was seen with, which keeps models small and fast.

mod classifier;
mod fit;
mod maxent;
mod passes;
mod problem;
mod winnow;

pub use classifier::Classifier;
pub use problem::{Problem, Rows};
use serde::{Deserialize, Serialize};

/// A way to fit a [`Classifier`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Learner {
    /// Maximum entropy, as Zhuang and Zong (2010) use.
    MaxEnt,
    /// Regularised, averaged Winnow, as Koomen et al. (2005) use.
    Winnow,
}

impl Learner {
    /// Both, in the order of their discriminants.
    pub const ALL: [Self; 2] = [Self::MaxEnt, Self::Winnow];
}
