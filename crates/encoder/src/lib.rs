//! Words to vectors: the first layers of XLM-R (Conneau et al. 2020), batched and without padding.

mod adapters;
mod config;
mod download;
mod encoder;
mod error;
mod hub;
mod layer;
mod subwords;
mod tunable;
mod unigram;
mod weights;
mod windows;

pub use adapters::Adapters;
pub use encoder::{Encoder, Encoding};
pub use error::Error;
pub use hub::fetch;
pub use subwords::Pieces;
pub use tunable::Tunable;

/// How many of the model's layers are run. Later ones serve its own training task, and link words worse.
pub const DEPTH: usize = 8;
