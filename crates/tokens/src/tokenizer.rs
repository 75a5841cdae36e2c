//! The trained tokenizer: learns from gold tokens which gaps between atoms end a token, and cuts raw text there.

use std::collections::HashSet;

use birole_record::{CharRange, Language, Side, Token};
use serde::{Deserialize, Serialize};

use crate::atoms::{Atom, atoms};
use crate::linear::{Example, Features, Linear};
use crate::vocabulary::Vocabulary;
use crate::{Dictionary, chinese, english, european, guess_language};

const CHINESE_WEIGHTS: usize = 1 << 21;
const ENGLISH_WEIGHTS: usize = 1 << 18;

/// What it costs to miss the edge of a Chinese argument or predicate, which loses it. Any other mistake costs 1.
const MISSED_EDGE_COST: f32 = 2.5;
/// A training sentence's own words would always be in the vocabulary, unlike new text's. So the sentences are dealt into
/// this many folds, and each is described by the vocabulary of the others.
const FOLDS: usize = 10;

/// Cuts raw Chinese or English text into tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tokenizer {
    chinese: Linear,
    english: Linear,
    vocabulary: Vocabulary,
}

impl Tokenizer {
    /// Learns from sides with natural text and gold tokens, in either language. The same sides give the same model.
    ///
    /// Chinese treebanks disagree on what a word is. The conventions of `target` are followed, and `others` teach
    /// whatever it does not show; where a side has frames, their edges count for more. English sides are pooled.
    pub fn train(target: &[&Side], others: &[&Side]) -> Self {
        let is_chinese =
            |side: &&Side| side.language().unwrap_or_else(|| guess_language(&side.text)) == Language::Chinese;
        let [(target_chinese, target_english), (other_chinese, other_english)] = [target, others].map(|sides| {
            sides.iter().copied().filter(|side| !side.tokens.is_empty()).partition::<Vec<_>, _>(is_chinese)
        });
        let words = Vec::from_iter(target_chinese.iter().map(|side| chinese_words(side)));
        let vocabulary = Vocabulary::count(words.iter());

        let (mut chinese, mut english) = (Vec::new(), Vec::new());
        for fold in 0..FOLDS {
            let rest = words.iter().enumerate().filter(|(index, _)| index % FOLDS != fold).map(|(_, words)| words);
            let sides = Vec::from_iter(target_chinese.iter().copied().skip(fold).step_by(FOLDS));
            add_examples(&sides, Some(&Vocabulary::count(rest)), Features::in_target_domain, &mut chinese);
        }
        add_examples(&other_chinese, Some(&vocabulary), Features::in_other_domain, &mut chinese);
        add_examples(&[target_english, other_english].concat(), None, Features::in_target_domain, &mut english);
        let [chinese, english] =
            [(chinese, CHINESE_WEIGHTS), (english, ENGLISH_WEIGHTS)].map(|(all, size)| Linear::train(all, size));
        Self { chinese, english, vocabulary }
    }

    /// The tokens of `text`. German, Spanish and French are cut by rule, and any other but Chinese like English.
    ///
    /// Every visible character is in exactly one token, and white space is in none. No token splits a grapheme
    /// cluster or a number, or is made of invisible characters alone.
    pub fn tokenize(&self, text: &str, lang: Language) -> Vec<Token> {
        self.tokenize_with(text, lang, &Dictionary::default())
    }

    /// The same, with each word of `dictionary` as one token.
    pub fn tokenize_with(&self, text: &str, lang: Language, dictionary: &Dictionary) -> Vec<Token> {
        let chinese = lang == Language::Chinese;
        let model = if chinese { &self.chinese } else { &self.english };
        let atoms = atoms(text, chinese);
        let mut starts_token = vec![true; atoms.len()];
        if european::LANGUAGES.contains(&lang) {
            for at in (1..atoms.len()).filter(|&at| !atoms[at - 1].parts_from(&atoms[at])) {
                starts_token[at] = european::starts_token(&atoms, at, lang);
            }
        } else {
            gaps(&atoms, chinese.then_some(&self.vocabulary), |at, features| {
                starts_token[at] = model.decide(&features.in_target_domain());
            });
        }
        for dot in (0..atoms.len()).filter(|&at| chinese && chinese::joins_a_name(&atoms, at)) {
            starts_token[dot..dot + 2].fill(false);
        }
        for word in dictionary.matches(&atoms) {
            starts_token[word.clone()].fill(false);
            starts_token[word.start] = true;
            starts_token.iter_mut().skip(word.end).take(1).for_each(|starts| *starts = true);
        }

        let mut ranges: Vec<CharRange> = Vec::new();
        for (atom, starts_token) in atoms.iter().zip(starts_token) {
            match ranges.last_mut() {
                Some(range) if !starts_token => range.end = atom.chars.end,
                _ => ranges.push(atom.chars),
            }
        }
        let chars: Vec<char> = text.chars().collect();
        ranges.into_iter().map(|range| Token::new(String::from_iter(&chars[range.indices()]), range)).collect()
    }
}

/// Chinese text comes with a vocabulary, and other text with none.
fn gaps(atoms: &[Atom], vocabulary: Option<&Vocabulary>, each: impl FnMut(usize, Features)) {
    match vocabulary {
        Some(vocabulary) => chinese::gaps(atoms, vocabulary, each),
        None => english::gaps(atoms, each),
    }
}

/// The side's tokens, spelt as the Chinese features spell text.
fn chinese_words(side: &Side) -> Vec<String> {
    let atoms = atoms(&side.text, true);
    let words = atoms.chunk_by(|_, next| side.tokens.iter().all(|token| token.chars.start != next.chars.start));
    words.map(|word| word.iter().map(chinese::stand_in).collect()).collect()
}

fn add_examples(
    sides: &[&Side],
    vocabulary: Option<&Vocabulary>,
    in_domain: fn(Features) -> Features,
    examples: &mut Vec<Example>,
) {
    let chinese = vocabulary.is_some();
    // Two sentences make a line, so that a full stop is seen both inside a line and at its end.
    for (nth, line) in sides.chunks(2).enumerate() {
        let (mut text, mut token_starts, mut span_edges) = (String::new(), HashSet::new(), HashSet::new());
        for side in line {
            let offset = text.chars().count();
            text.extend([&side.text, " "]);
            token_starts.extend(side.tokens.iter().map(|token| offset + token.chars.start));
            for frame in &side.frames {
                let spans = frame.arguments.iter().map(|argument| &argument.span).chain([&frame.predicate]);
                span_edges.extend(spans.flat_map(|span| [offset + span.chars.start, offset + span.chars.end]));
            }
        }
        let mut atoms = atoms(&text, chinese);
        // People often type no final punctuation.
        atoms.pop_if(|last| chinese && nth % 2 == 1 && ["。", "?", "!"].contains(&last.form.as_str()));
        gaps(&atoms, vocabulary, |at, features| {
            let place = atoms[at].chars.start;
            let cost = if chinese && span_edges.contains(&place) { MISSED_EDGE_COST } else { 1.0 };
            examples.push(Example { features: in_domain(features), answer: token_starts.contains(&place), cost });
        });
    }
}
