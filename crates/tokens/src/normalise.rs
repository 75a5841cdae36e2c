//! One spelling for each word, so that script and typography change neither the tokens nor what the encoder sees.

use birole_record::{Language, Token};

use crate::{
    characters::{is_invisible, straight, usual_width},
    jieba,
};

/// The words in which 著 is read zhù, and stays in simplified script. Elsewhere it is Taiwan's spelling of 着.
const ZHU_WORDS: [&str; 26] = [
    "著名", "著作", "著称", "著述", "著书", "著者", "著有", "著录", "著译", "著文", "显著", "卓著", "昭著", "名著",
    "原著", "巨著", "专著", "编著", "合著", "土著", "论著", "译著", "所著", "撰著", "遗著", "拙著",
];

/// What the encoder should see for each token, one for one.
///
/// Chinese is put in simplified script, with the mainland's quotation marks. Other languages get straight quotes and
/// apostrophes. Invisible characters are dropped, unless they are the whole token.
pub fn normalised_words(tokens: &[Token], lang: Language) -> Vec<String> {
    let visible = |token: &Token| -> Vec<char> {
        let kept: Vec<char> = token.text.chars().filter(|&c| !is_invisible(c)).collect();
        if kept.is_empty() { token.text.chars().collect() } else { kept }
    };
    let words: Vec<_> = tokens.iter().map(visible).collect();
    let mut all = words.concat();
    if lang == Language::Chinese {
        simplify(&mut all);
    }
    let mut normalised = all.into_iter().map(if lang == Language::Chinese { mainland_form } else { straight });
    words.iter().map(|word| normalised.by_ref().take(word.len()).collect()).collect()
}

/// Chinese as it is written in Taiwan.
pub fn traditional(text: &str) -> String {
    hanconv::s2tw(text)
}

fn mainland_form(c: char) -> char {
    match usual_width(c) {
        '「' => '“',
        '」' => '”',
        '『' => '‘',
        '』' => '’',
        '‧' | '・' => '·',
        narrow if narrow.is_ascii_alphanumeric() => narrow,
        _ => c,
    }
}

/// Puts running text in simplified script, one character for one.
///
/// OpenCC's general table is used, since its Taiwan table damages text that is already simplified (么, 著).
pub fn simplify(text: &mut [char]) {
    let simplified = hanconv::t2s(text.iter().collect::<String>());
    for (c, simple) in text.iter_mut().zip(simplified.chars()) {
        *c = match simple {
            '妳' => '你',
            '牠' => '它',
            '簷' => '檐',
            '痺' => '痹',
            '睪' => '睾',
            other => other,
        };
    }
    for at in 0..text.len() {
        if text[at] == '著' && !reads_zhu(&text[at.saturating_sub(3)..at], &text[at + 1..text.len().min(at + 4)]) {
            text[at] = '着';
        }
    }
}

/// Whether the 著 between these characters is in a zhù word, and not just beside one: 随著名单 is 随着|名单.
fn reads_zhu(before: &[char], after: &[char]) -> bool {
    let [zhu, zhe] = ['著', '着'].map(|c| before.iter().chain([&c]).chain(after).collect::<String>());
    let jieba = jieba::for_text(&format!("{zhu} {zhe}"));
    let words = jieba.cut(&zhu, false);
    let word = words.iter().find(|word| word.end > before.len()).map_or("", |word| word.word);
    ZHU_WORDS.iter().any(|known| word.contains(known)) && words.len() <= jieba.cut(&zhe, false).len()
}

#[cfg(test)]
mod tests {
    use birole_record::Side;
    use hanconv::RawDictionary::{TSCharacters, TSPhrases};

    use super::*;

    fn spelled(words: &str, lang: Language) -> String {
        normalised_words(&Side::tokenized(words).tokens, lang).join(" ")
    }

    #[test]
    fn both_scripts_are_spelled_as_the_simplified_one() {
        for (traditional, simplified) in [
            ("政府 批准 了 這 項 計劃 。", "政府 批准 了 这 项 计划 。"),
            ("她 看 著 那 位 著名 的 作家 ， 說 「 為什麼 」", "她 看 着 那 位 著名 的 作家 ， 说 “ 为什么 ”"),
            ("隨著 名單 公布 ， 原著 顯著 漲價", "随着 名单 公布 ， 原著 显著 涨价"),
            ("乾 隆 愛 乾淨", "乾 隆 爱 干净"),
        ] {
            assert_eq!(spelled(traditional, Language::Chinese), simplified);
            assert_eq!(spelled(simplified, Language::Chinese), simplified);
        }
    }

    #[test]
    fn the_conversion_tables_keep_every_length() {
        for (from, to) in TSCharacters.iter().chain(TSPhrases.iter()) {
            assert_eq!(from.chars().count(), to.chars().count(), "{from}");
        }
    }

    #[test]
    fn english_quotes_are_straightened_and_no_token_is_lost() {
        assert_eq!(
            spelled("“ ca n’t ” \u{200C} co\u{AD}operate 東", Language::English),
            "\" ca n't \" \u{200C} cooperate 東"
        );
    }
}
