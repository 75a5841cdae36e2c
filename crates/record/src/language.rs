//! Languages, and the many ways in which files name them.

/// Each language's two-letter code, and then its other names in lower case.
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

/// A language, as far as any stage treats it in a way of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    /// Mandarin, in either script.
    Chinese,
    /// English.
    English,
    /// German.
    German,
    /// Spanish.
    Spanish,
    /// French.
    French,
    /// Any other.
    Other,
}

impl Language {
    /// The language of a tag such as `zh-Hant`, `eng` or `German`.
    pub fn from_tag(tag: &str) -> Self {
        let code = Self::bare_code(tag);
        let known = [Self::Chinese, Self::English, Self::German, Self::Spanish, Self::French];
        known.into_iter().find(|language| language.code() == code).unwrap_or(Self::Other)
    }

    /// Its two-letter code, or `und` for an undetermined one.
    pub fn code(self) -> &'static str {
        match self {
            Self::Chinese => "zh",
            Self::English => "en",
            Self::German => "de",
            Self::Spanish => "es",
            Self::French => "fr",
            Self::Other => "und",
        }
    }

    /// A tag without its script or region, and as a two-letter code where that is known: `zh` for `zho_Hans`.
    pub fn bare_code(tag: &str) -> String {
        let first = tag.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
        Self::code_named(&first).map_or(first, String::from)
    }

    /// The code of the language that a word in lower case names. Not just any two letters do: `no` is mostly a word.
    pub fn code_named(word: &str) -> Option<&'static str> {
        NAMES.iter().find(|names| names.split(' ').any(|name| name == word)).map(|names| &names[..2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_known_by_its_other_names() {
        for (tag, expected) in
            [("zh-Hant", "zh"), ("zho_Hans", "zh"), ("Chinese", "zh"), ("ENG", "en"), ("de-AT", "de")]
        {
            assert_eq!((Language::bare_code(tag).as_str(), Language::from_tag(tag).code()), (expected, expected));
        }
        assert_eq!((Language::bare_code("pt-BR").as_str(), Language::from_tag("pt-BR")), ("pt", Language::Other));
    }
}
