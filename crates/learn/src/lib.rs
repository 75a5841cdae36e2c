//! Layers, losses and optimisers. Knows nothing of language.
//!
//! A network keeps its weights in [`Params`] and runs on a [`Tape`], which in training records each step so that
//! [`Tape::backward`] can give the gradients.

mod adam;
mod attention;
mod compact;
mod frozen;
mod layers;
mod logistic;
mod loss;
mod lstm;
mod norm;
mod params;
pub mod powell;
mod rows;
mod schedule;
mod segments;
pub mod sparse;
mod squashing;
mod stack;
mod tape;
mod trainer;

pub use adam::Adam;
pub use attention::attend;
pub use birole_kernels::{Dense, Matrix, Precision, View, add_scaled, dot};
pub use compact::Compact;
pub use frozen::{LowRank, Reversible};
pub use layers::{Embedding, Linear};
pub use logistic::Logistic;
pub use loss::softmax;
pub use lstm::BiLstm;
pub use norm::{LearntNorm, Norm};
pub use params::{Gradients, Params};
pub use schedule::BatchSchedule;
pub use segments::{Segment, SegmentTarget, Segmentation};
pub use stack::{Stack, end_to_end};
pub use tape::{Tape, Var};
pub use trainer::{Learner, Trainer};

/// The seeded generator behind every random choice in training.
pub type Random = rand_pcg::Pcg64Mcg;

#[cfg(test)]
mod gradient_tests;
