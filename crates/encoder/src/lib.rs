//! Words to vectors: the first layers of a BERT-style transformer, batched and without padding.

mod adapters;
mod bundle;
mod config;
mod description;
mod download;
mod encoder;
mod environment;
mod error;
mod gelu;
mod hub;
mod layer;
mod pretrained;
mod proxy;
mod subwords;
mod tunable;
mod unigram;
mod weights;
mod windows;

pub use adapters::Adapters;
pub use bundle::Bundle;
pub use description::Description;
pub use encoder::{Encoder, Encoding};
pub use error::Error;
pub use hub::{Fetching, fetch};
pub use subwords::Pieces;
pub use tunable::Tunable;
