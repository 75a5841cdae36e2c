//! The stages between a record as it was read and the same record labelled.

pub(crate) mod decode;
pub(crate) mod dump;
pub mod encode;
pub mod link;
pub mod prepare;
pub mod propose;
mod span;
pub mod trees;

use birole_record::{Language, Side};

/// The language that the side names, or else its script's.
pub fn language(side: &Side) -> Language {
    side.language().unwrap_or_else(|| birole_tokens::guess_language(&side.text))
}

/// The code of that language, without its region or script: `zh` for `zh-Hant`.
pub fn language_code(side: &Side) -> String {
    side.lang.as_deref().map_or_else(|| language(side).code().into(), Language::bare_code)
}

/// The side's tokens as the models read them.
pub fn normalised_words(side: &Side) -> Vec<String> {
    birole_tokens::normalised_words(&side.tokens, language(side))
}

/// A probability to four places, which is all that it is good for.
pub fn rounded(probability: f32) -> f32 {
    (probability * 1e4).round() / 1e4
}
