//! Languages as files name them: in a tag such as `zh-CN`, or in a heading such as `English text`.

use birole_record::Language;

/// What may stand beside a language's name: a script, a region, or a word for the column's content.
const QUALIFIERS: &str = "hans hant latn simplified traditional 简体 繁体 繁體 prc tw hk mo sg us gb uk au ca jp kr mx \
    text sentence segment source src original target tgt trg translation";

/// The words of a heading, in lower case.
pub(crate) fn words(heading: &str) -> Vec<String> {
    heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

/// The code of the language that a heading names.
pub(crate) fn named(heading: &str) -> Option<&'static str> {
    let words = words(heading);
    let lang = words.iter().find_map(|word| Language::code_named(word))?;
    words.iter().all(|word| Language::code_named(word) == Some(lang) || is_among(word, QUALIFIERS)).then_some(lang)
}

/// Which of `tags` is the `wanted` language: the very tag, or else the first of that language.
pub(crate) fn find<'a>(mut tags: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    let exact = tags.clone().position(|tag| words(tag) == words(wanted));
    exact.or_else(|| {
        tags.position(|tag| {
            named(tag).map_or_else(|| Language::bare_code(tag), String::from) == Language::bare_code(wanted)
        })
    })
}
