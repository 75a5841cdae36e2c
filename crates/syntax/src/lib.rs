//! Tags, k-best trees and head words.

mod heads;

pub use heads::phrase_heads;
