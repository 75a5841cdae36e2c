//! Tells Chinese from English by script. Words are counted, not letters, since each language quotes the other's names.

use birole_record::Language;

use crate::characters::is_han;

/// Chinese or English, by script. Text with no Chinese character is English.
pub fn guess_language(text: &str) -> Language {
    let census = Census::of(text);
    // A Chinese word is about two characters, and a capitalised word may well be a name within Chinese.
    let chinese = 2 * (census.han + census.chinese_stops);
    let english = 4 * census.lower_case_words + census.other_words;
    if census.han > 0 && chinese > english { Language::Chinese } else { Language::English }
}

/// False only when the text is plainly not in `lang`. A name, a number or an empty line looks like any language.
pub fn looks_like(text: &str, lang: Language) -> bool {
    let census = Census::of(text);
    if lang == Language::Chinese {
        census.lower_case_words < 2 + 2 * census.han
    } else {
        census.han < 4 + 4 * census.lower_case_words + census.other_words
    }
}

struct Census {
    han: usize,
    chinese_stops: usize,
    lower_case_words: usize,
    other_words: usize,
}

impl Census {
    fn of(text: &str) -> Self {
        // An address such as `example.com/a-b` is one word, and no evidence of English prose.
        let in_word = |c: char| c.is_ascii_graphic() || (c.is_alphabetic() && !is_han(c));
        let (lower_case, other): (Vec<_>, Vec<_>) = (text.split(|c| !in_word(c)))
            .map(|word| word.trim_matches(|c: char| !c.is_alphabetic()))
            .filter(|word| !word.is_empty())
            .partition(|word| word.chars().all(|c| c.is_lowercase() || "'-".contains(c)));
        Self {
            han: text.chars().filter(|&c| is_han(c)).count(),
            chinese_stops: text.matches(['。', '，', '？', '！', '、']).count(),
            lower_case_words: lower_case.len(),
            other_words: other.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn borrowed_names_do_not_change_the_language() {
        for text in ["好", "我用iPhone 15拍照", "他在 Bank of New York Mellon 工作。", "见 https://example.com/a/b"]
        {
            assert_eq!(guess_language(text), Language::Chinese, "{text}");
        }
        for text in ["", "42", "😀 𠮷田 bought a café.", "She studied at 北京大学 last year.", "。。。"] {
            assert_eq!(guess_language(text), Language::English, "{text}");
        }
    }

    #[test]
    fn only_plain_mismatches_are_refused() {
        assert!(!looks_like("The mayor resigned.", Language::Chinese));
        assert!(!looks_like("She met 王明 at the station in the old town.", Language::Chinese));
        assert!(!looks_like("我用iPhone 15拍了照片", Language::English));
        for text in ["", "2024", "iPhone 15 Pro", "王明", "www.example.com"] {
            assert!(looks_like(text, Language::Chinese) && looks_like(text, Language::English), "{text}");
        }
    }
}
