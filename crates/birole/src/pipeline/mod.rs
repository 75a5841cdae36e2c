//! The stages between a record as it was read and the same record labelled.

pub(crate) mod choose;
pub(crate) mod dump;
pub(crate) mod encode;
pub(crate) mod evidence;
pub(crate) mod link;
pub(crate) mod prepare;
pub(crate) mod propose;
mod span;
pub(crate) mod trees;

use birole_record::{Record, Side};

/// The codes of the record's languages other than Chinese and English. Those are labelled with unknown accuracy.
pub fn unmeasured_languages(record: &Record) -> impl Iterator<Item = String> {
    record.sides().map(language).filter(|lang| !["zh", "en"].contains(&lang.as_str()))
}

/// The side's language without its region or script: `zh` for `zh-Hant`. A side that names none has its script's.
pub(crate) fn language(side: &Side) -> String {
    match &side.lang {
        Some(tag) => match tag.split(['-', '_']).next().unwrap_or_default().to_lowercase().as_str() {
            "zho" | "chi" | "cmn" | "cn" | "chinese" => "zh".into(),
            "eng" | "english" => "en".into(),
            other => other.into(),
        },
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_known_by_its_other_names() {
        for (tag, expected) in
            [("zh-Hant", "zh"), ("zho_Hans", "zh"), ("Chinese", "zh"), ("ENG", "en"), ("de-AT", "de")]
        {
            let mut side = Side::default();
            side.lang = Some(tag.into());
            assert_eq!(language(&side), expected);
        }
    }
}
