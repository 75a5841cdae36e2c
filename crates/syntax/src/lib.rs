//! Tags, k-best trees and head words.

mod heads;
mod sentence;

pub use heads::phrase_heads;
pub use sentence::{LAYERS, Sentence, Standardiser};
