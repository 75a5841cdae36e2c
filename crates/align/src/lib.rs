//! What corresponds to what in a sentence and its translation: word links and predicate pairs.

mod pairs;
mod words;

pub use pairs::pair_predicates;
pub use words::{Alignment, LAYERS, LinkOutOfRange, Subwords, WordAligner};
