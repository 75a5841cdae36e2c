//! Text to words and sentences, with offsets into the untouched text.
//!
//! Rules cut the text into atoms that no token may split, and a linear model decides at each gap between two atoms
//! whether a token ends there. Chinese is read in simplified script, so both scripts give the same tokens.
//!
//! ```
//! use birole_record::{Language, Side};
//!
//! let side = Side::tokenized("The mayor resigned . Nobody replaced her .");
//! assert_eq!(birole_tokens::sentences(&side.tokens).len(), 2);
//! assert_eq!(birole_tokens::normalised_words(&Side::tokenized("這項 計劃").tokens, Language::Chinese), ["这项", "计划"]);
//! ```

mod atoms;
mod characters;
mod chinese;
mod dictionary;
mod english;
mod european;
mod jieba;
mod language;
mod linear;
mod normalise;
mod sentences;
mod tokenizer;
mod vocabulary;
mod word_lists;

pub use characters::is_han;
pub use dictionary::Dictionary;
pub use language::{guess_language, looks_like};
pub use normalise::{normalised_words, traditional};
pub use sentences::sentences;
pub use tokenizer::Tokenizer;
pub use word_lists::is_among;
