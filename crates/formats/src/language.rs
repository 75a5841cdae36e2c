//! Languages as files name them: in a tag such as `zh-CN`, or in a heading such as `English text`.

use birole_record::{Language, Side};
pub(crate) use birole_tokens::is_among;

/// What may stand beside a language's name: a script, a region, or a word for the column's content.
const QUALIFIERS: &str = "hans hant latn simplified traditional 简体 繁体 繁體 prc tw hk mo sg us gb uk au ca jp kr mx \
    text sentence segment source src original target tgt trg translation";

/// The words of a heading, in lower case.
pub(crate) fn words(heading: &str) -> Vec<String> {
    heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The code of the language that a heading names.
pub(crate) fn named(heading: &str) -> Option<&'static str> {
    let words = words(heading);
    let lang = words.iter().find_map(|word| Language::code_named(word))?;
    words.iter().all(|word| Language::code_named(word) == Some(lang) || is_among(word, QUALIFIERS)).then_some(lang)
}

/// Which of `tags` is the `wanted` language: the very tag, or else the first of that language in the same script.
pub(crate) fn find<'a>(mut tags: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    let exact = tags.clone().position(|tag| words(tag) == words(wanted));
    exact.or_else(|| {
        tags.position(|tag| {
            named(tag).map_or_else(|| Language::bare_code(tag), String::from) == Language::bare_code(wanted)
                && is_traditional(tag).zip(is_traditional(wanted)).is_none_or(|(one, other)| one == other)
        })
    })
}

/// Whether a tag of Chinese stands for the traditional script or the simplified, if it says.
fn is_traditional(tag: &str) -> Option<bool> {
    let has = |list| words(tag).iter().skip(1).any(|word| is_among(word, list));
    let scripts = [("hant traditional", true), ("hans simplified", false), ("tw hk mo", true), ("cn sg prc", false)];
    let script = scripts.into_iter().find(|(list, _)| has(list)).map(|(_, is_traditional)| is_traditional);
    script.filter(|_| Language::from_tag(tag) == Language::Chinese)
}

/// Gives the sides of a bilingual file their languages, and turns them round if `wanted` has them the other way.
pub(crate) fn ordered(mut sides: [Side; 2], tags: &[String; 2], wanted: &[String]) -> [Side; 2] {
    for (side, tag) in sides.iter_mut().zip(tags) {
        side.lang = Some(Language::bare_code(tag)).filter(|code| !code.is_empty());
    }
    let fits = |side: usize, place: usize| {
        wanted.get(place).is_some_and(|it| Some(Language::bare_code(it)) == sides[side].lang)
    };
    if (fits(0, 1) || fits(1, 0)) && !fits(0, 0) && !fits(1, 1) {
        sides.reverse();
    }
    sides
}
