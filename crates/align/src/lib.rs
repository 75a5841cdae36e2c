//! What corresponds to what in a sentence and its translation: word links, predicate pairs and argument links.

mod arguments;
mod pairs;
mod words;

pub use arguments::{LinkFeatures, LinkModel, Proposal};
pub use pairs::pair_predicates;
pub use words::{Alignment, LAYERS, LinkOutOfRange, Subwords, WordAligner};
