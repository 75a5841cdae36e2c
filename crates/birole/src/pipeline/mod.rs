//! The stages between a record as it was read and the same record labelled, in the order that they run.

pub(crate) mod choose;
pub(crate) mod encode;
pub(crate) mod link;
pub(crate) mod prepare;
pub(crate) mod propose;

use birole_record::Side;

/// The side's language without its region or script: `zh` for `zh-Hant`. A side that names none has its script's.
pub(crate) fn language(side: &Side) -> String {
    match &side.lang {
        Some(tag) => tag.split(['-', '_']).next().unwrap_or_default().to_lowercase(),
        None => birole_tokens::guess_language(&side.text).into(),
    }
}

/// A probability to four places, which is all that it is good for.
fn rounded(probability: f32) -> f32 {
    (probability * 1e4).round() / 1e4
}
