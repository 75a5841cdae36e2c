//! Tags, k-best trees and head words.

mod chart;
mod heads;
mod parser;
mod sentence;
#[cfg(test)]
mod testing;
mod ud2;

pub use heads::phrase_heads;
pub use parser::{Example, MAX_WORDS, Parser, Parses};
pub use sentence::{Sentence, Standardiser};
pub use ud2::{Convention, to_ud2};
