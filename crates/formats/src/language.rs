//! Languages as files name them: in a tag such as `zh-CN`, or in a heading such as `English text`.

/// The languages that a heading may name. Any two letters would not do: `no,si` is a pair.
const NAMES: [&str; 8] = [
    "zh zho chi cmn cn chs cht chinese mandarin 中文 汉语 漢語 简体中文 繁体中文 繁體中文",
    "en eng english 英文 英语 英語",
    "de deu german 德文 德语",
    "es spa spanish 西班牙文 西班牙语",
    "fr fra french 法文 法语",
    "ja jpn japanese 日文 日语",
    "ko kor korean 韩文 韩语",
    "ru rus russian 俄文 俄语",
];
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

fn code(word: &str) -> Option<&'static str> {
    NAMES.iter().find(|names| is_among(word, names)).map(|names| &names[..2])
}

/// The code of the language that a heading names.
pub(crate) fn named(heading: &str) -> Option<&'static str> {
    let words = words(heading);
    let lang = words.iter().find_map(|word| code(word))?;
    words.iter().all(|word| code(word) == Some(lang) || is_among(word, QUALIFIERS)).then_some(lang)
}

/// `zh` for `ZH-CN` or `zho_Hans`.
pub(crate) fn base(tag: &str) -> String {
    let first = tag.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
    code(&first).map_or(first, String::from)
}

/// Which of `tags` is the `wanted` language: the very tag, or else the first of that language.
pub(crate) fn find<'a>(mut tags: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    let exact = tags.clone().position(|tag| words(tag) == words(wanted));
    exact.or_else(|| tags.position(|tag| named(tag).map_or_else(|| base(tag), String::from) == base(wanted)))
}
