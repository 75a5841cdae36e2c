//! Training a model, fine-tuning one, and tuning its decoder.

mod adapting;
mod augment;
mod chain;
mod checkpoints;
mod corpora;
mod dev_set;
mod distilling;
mod ensembles;
mod fine_tuning;
mod fit;
mod frozen;
mod judging;
mod labelled;
mod lessons;
mod light_verbs;
mod report;
mod rescorers;
mod run;
mod schedule;
mod split;
mod syntax;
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
