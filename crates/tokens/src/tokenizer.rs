//! The trained tokenizer: learns from gold tokens which gaps between atoms end a token, and cuts raw text there.

use std::collections::HashSet;

use birole_record::{CharRange, Side, Token};
use serde::{Deserialize, Serialize};

use crate::atoms::{Atom, atoms};
use crate::linear::{Example, Features, Linear};
use crate::{chinese, english, european, guess_language};

const CHINESE_WEIGHTS: usize = 1 << 21;
const ENGLISH_WEIGHTS: usize = 1 << 18;

/// What it costs to miss the edge of a Chinese argument or predicate, which loses it. Any other mistake costs 1.
const MISSED_EDGE_COST: f32 = 5.0;

/// Cuts raw Chinese or English text into tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tokenizer {
    chinese: Linear,
    english: Linear,
}

impl Tokenizer {
    /// Learns from sides with natural text and gold tokens, in either language. The same sides give the same model.
    ///
    /// Chinese treebanks disagree on what a word is. The conventions of `target` are followed, and `others` teach
    /// whatever it does not show; where a side has frames, their edges count for more. English sides are pooled.
    pub fn train(target: &[&Side], others: &[&Side]) -> Self {
        let fit = |chinese: bool, size| {
            let mut examples = Vec::new();
            for (sides, is_target) in [(target, true), (others, false)] {
                let in_language = |side: &&Side| {
                    chinese == (side.lang.as_deref().unwrap_or_else(|| guess_language(&side.text)) == "zh")
                };
                let sides: Vec<_> =
                    sides.iter().copied().filter(in_language).filter(|s| !s.tokens.is_empty()).collect();
                // Two sentences make a line, so that a full stop is seen both inside a line and at its end.
                for line in sides.chunks(2) {
                    add_examples(line, chinese, is_target || !chinese, &mut examples);
                }
            }
            Linear::train(examples, size)
        };
        Self { chinese: fit(true, CHINESE_WEIGHTS), english: fit(false, ENGLISH_WEIGHTS) }
    }

    /// The tokens of `text`. German, Spanish and French are cut by rule, and any other but `"zh"` like English.
    ///
    /// Every visible character is in exactly one token, and white space is in none. No token splits a grapheme
    /// cluster or a number, or is made of invisible characters alone.
    pub fn tokenize(&self, text: &str, lang: &str) -> Vec<Token> {
        let chinese = lang == "zh";
        let model = if chinese { &self.chinese } else { &self.english };
        let atoms = atoms(text, chinese);
        let mut starts_token = vec![true; atoms.len()];
        if european::LANGUAGES.contains(&lang) {
            for at in (1..atoms.len()).filter(|&at| !atoms[at - 1].parts_from(&atoms[at])) {
                starts_token[at] = european::starts_token(&atoms, at, lang);
            }
        } else {
            gaps(&atoms, chinese, |at, features| {
                starts_token[at] =
                    (chinese && chinese::is_pronoun(&atoms, at)) || model.decide(&features.in_target_domain());
            });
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

fn gaps(atoms: &[Atom], chinese: bool, each: impl FnMut(usize, Features)) {
    if chinese { chinese::gaps(atoms, each) } else { english::gaps(atoms, each) }
}

fn add_examples(line: &[&Side], chinese: bool, is_target: bool, examples: &mut Vec<Example>) {
    let mut text = String::new();
    let mut token_starts = HashSet::new();
    let mut span_edges = HashSet::new();
    for side in line {
        let offset = text.chars().count();
        text.extend([&side.text, " "]);
        token_starts.extend(side.tokens.iter().map(|token| offset + token.chars.start));
        for frame in &side.frames {
            let spans = frame.arguments.iter().map(|argument| &argument.span).chain([&frame.predicate]);
            span_edges.extend(spans.flat_map(|span| [offset + span.chars.start, offset + span.chars.end]));
        }
    }
    let atoms = atoms(&text, chinese);
    gaps(&atoms, chinese, |at, features| {
        let place = atoms[at].chars.start;
        let answer = token_starts.contains(&place);
        let cost = if chinese && span_edges.contains(&place) { MISSED_EDGE_COST } else { 1.0 };
        examples.push(Example {
            features: if is_target { features.in_target_domain() } else { features },
            answer,
            cost,
        });
    });
}
