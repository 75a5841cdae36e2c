//! The tokenizer as a caller sees it, trained on a few sentences.

use std::sync::LazyLock;

use birole_record::{CharRange, Language, Side, Token};
use birole_tokens::{Tokenizer, normalised_words, sentences};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use unicode_segmentation::UnicodeSegmentation;

/// A space or `|` parts the tokens; only the spaces are in the text.
const CORPUS: [&str; 10] = [
    "政府|去年|批准|了|这|项|计划|。",
    "我们|明天|出发|，|他们|后天|回来|。",
    "老师|看|着|学生|，|说|“|很|好|”|。",
    "他|买|了|2|辆|汽车|和|3|本|书|。",
    "市长|辞职|了|。",
    "Mr. Li does|n't like Ann|'s well|-|known dog|.",
    "We ca|n't pay $|1.50|, she said|.",
    "\"|It|'s a long|-|term plan|,|\" said Dr. Wu|.",
    "The U.S. team (|my team|) won|.",
    "They left|.",
];

fn train() -> Tokenizer {
    let sides = CORPUS.map(|marked| {
        let mut side = Side::raw(marked.replace('|', ""));
        let mut start = 0;
        for piece in marked.split_inclusive([' ', '|']) {
            let word = piece.trim_end_matches([' ', '|']);
            let end = start + word.chars().count();
            side.tokens.push(Token::new(word, CharRange::new(start, end)));
            start = end + usize::from(piece.ends_with(' '));
        }
        side
    });
    Tokenizer::train(&Vec::from_iter(&sides), &[])
}

static TOKENIZER: LazyLock<Tokenizer> = LazyLock::new(train);

fn cut(text: &str, lang: Language) -> String {
    TOKENIZER.tokenize(text, lang).into_iter().map(|token| token.text).collect::<Vec<_>>().join("|")
}

fn ranges(text: &str, lang: Language) -> Vec<CharRange> {
    TOKENIZER.tokenize(text, lang).iter().map(|token| token.chars).collect()
}

#[test]
fn what_was_learnt_carries_over_to_new_sentences() {
    assert_eq!(cut("法院驳回了上诉。", Language::Chinese), "法院|驳回|了|上诉|。");
    assert_eq!(
        cut("“Prof. Ng isn’t Bob’s part-time cook.”", Language::English),
        "“|Prof.|Ng|is|n’t|Bob|’s|part|-|time|cook|.|”"
    );
}

#[test]
fn script_and_width_do_not_change_the_ranges() {
    assert_eq!(
        ranges("老師看著這項計劃，說「好」。", Language::Chinese),
        ranges("老师看着这项计划,说“好”｡", Language::Chinese)
    );
    assert_eq!(ranges("买了１．５升ＡＢ型汽油", Language::Chinese), ranges("买了1.5升AB型汽油", Language::Chinese));
    assert_eq!(cut("這項計劃", Language::Chinese), "這|項|計劃");
}

#[test]
fn white_space_parts_tokens_and_counts_in_offsets() {
    assert_eq!(
        ranges("我们\u{3000}明天出发。\u{3000}", Language::Chinese),
        [[0, 2], [3, 5], [5, 7], [7, 8]].map(CharRange::from)
    );
    assert_eq!(ranges("  😀 𠮷\tran\u{A0}", Language::English), [[2, 3], [4, 5], [6, 9]].map(CharRange::from));
    assert!(cut("马自达3 1.5升", Language::Chinese).contains("3|1.5"));
    assert_eq!(ranges(" \u{200C}\u{FEFF}\0", Language::Chinese), []);
}

#[test]
fn training_is_repeatable_and_the_model_survives_storage() {
    let bytes = postcard::to_stdvec(&train()).unwrap();
    assert!(bytes.len() < 3_000_000);
    assert_eq!(postcard::from_bytes::<Tokenizer>(&bytes).unwrap(), *TOKENIZER);
}

const PIECES: [&str; 32] = [
    "我们", "著", "乾", "𠮷", "。", "，", "“", "”", "\"", "'", "(", ")", ".", "?", "n't", "can", "not", "A", "1", "５",
    ",", ":", "@", "www.", " ", "\u{3000}", "\r\n", "\u{200D}", "\u{301}", "👩", "🇨", "\u{600}",
];

fn texts() -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => prop::sample::select(&PIECES[..]).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_cut_without_loss(text in texts(), lang in prop::sample::select(&[Language::Chinese, Language::English][..])) {
        let tokens = TOKENIZER.tokenize(&text, lang);
        prop_assert!(tokens.windows(2).all(|pair| pair[0].chars.end <= pair[1].chars.start));
        for token in &tokens {
            prop_assert_eq!(token.chars.slice(&text), &token.text);
            prop_assert!(!token.text.contains(|c: char| c.is_whitespace() || c.is_control()));
            prop_assert_ne!(token.text.trim_matches('\u{200D}'), "");
        }
        let holder = |at| tokens.iter().position(|token| token.chars.contains(at));
        for (at, c) in text.chars().enumerate() {
            prop_assert!(holder(at).is_some() || !(c.is_alphanumeric() || c.is_ascii_graphic() || "。“👩".contains(c)));
        }
        let mut start = 0;
        for cluster in text.graphemes(true) {
            let end = start + cluster.chars().count();
            prop_assert!(cluster.contains(char::is_whitespace) || holder(start) == holder(end - 1));
            start = end;
        }

        let covered: Vec<_> = sentences(&tokens).into_iter().flat_map(|sentence| sentence.indices()).collect();
        prop_assert_eq!(covered, Vec::from_iter(0..tokens.len()));
        prop_assert_eq!(normalised_words(&tokens, lang).iter().filter(|word| !word.is_empty()).count(), tokens.len());
    }
}
