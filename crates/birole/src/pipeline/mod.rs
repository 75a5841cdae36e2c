//! The stages between a record as it was read and the same record labelled.

pub(crate) mod choose;
pub(crate) mod encode;
pub(crate) mod link;
pub(crate) mod prepare;
pub(crate) mod propose;
mod span;
pub(crate) mod trees;

use birole_record::Side;

/// The side's language without its region or script: `zh` for `zh-Hant`. A side that names none has its script's.
pub(crate) fn language(side: &Side) -> String {
    match &side.lang {
        Some(tag) => tag.split(['-', '_']).next().unwrap_or_default().to_lowercase(),
        None => birole_tokens::guess_language(&side.text).into(),
    }
}

/// The side's tokens as the models read them.
pub(crate) fn spellings(side: &Side) -> Vec<String> {
    birole_tokens::spellings(&side.tokens, &language(side))
}

/// A probability to four places, which is all that it is good for.
pub(crate) fn rounded(probability: f32) -> f32 {
    (probability * 1e4).round() / 1e4
}
