//! Training a model, fine-tuning one, and tuning its decoder.

mod adapting;
mod augment;
mod cases;
mod chain;
mod checkpoints;
mod corpora;
mod fine_tuning;
mod fit;
mod frozen;
mod judges;
mod light_verbs;
mod mixes;
mod report;
mod schedule;
mod split;
mod syntax;
mod targets;
mod teacher;
mod tokenizer;
mod training;
mod tuning;
mod unlabelled;
mod vectors;
mod weights;
mod word_links;

pub use report::{TrainingReport, TrainingWarning};
pub use training::Training;
pub use tuning::Tuning;

/// The paper's number of random starts for Powell's method.
const STARTS: usize = 30;
