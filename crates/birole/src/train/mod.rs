//! Fitting a model, and tuning its decoder.

mod adapting;
mod agreement;
mod assembly;
mod bitext;
mod cases;
mod chain;
mod checkpoints;
mod corpora;
mod judges;
mod labellers;
mod mixes;
mod phases;
mod tuning;
mod vectors;
mod weights;

pub use chain::Training;
pub use tuning::Tuning;

/// The paper's number of random starts for Powell's method.
const STARTS: usize = 30;
/// The pairs are dealt into this many folds, each labelled and linked by models that did not train on it.
const FOLDS: usize = 4;

fn fold_of(pair: usize) -> usize {
    pair % FOLDS
}
