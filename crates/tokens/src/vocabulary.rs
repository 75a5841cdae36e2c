//! The Chinese words of the training text, and how freely each stands alone.
//!
//! jieba's dictionary lists many phrases as words, such as 喝咖啡. What gives them away is that their parts are common,
//! free words in the training text, while the whole is none.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The longest word that is counted, in characters.
const LONGEST: usize = 5;

/// For each word and each character: how often it is a token, and how often it occurs at all.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary(BTreeMap<String, [u32; 2]>);

impl Vocabulary {
    /// Counts sentences that are given as their words.
    pub fn count<'a>(sentences: impl Iterator<Item = &'a Vec<String>> + Clone) -> Self {
        let mut counts = BTreeMap::<String, [u32; 2]>::new();
        for word in sentences.clone().flatten().filter(|word| word.chars().count() <= LONGEST) {
            counts.entry(word.clone()).or_default()[0] += 1;
            word.chars().for_each(|character| _ = counts.entry(character.into()).or_default());
        }
        for text in sentences.map(|words| words.concat()) {
            let edges = Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()]));
            for run in (2..=LONGEST + 1).flat_map(|size| edges.windows(size)) {
                counts.get_mut(&text[run[0]..run[run.len() - 1]]).into_iter().for_each(|counts| counts[1] += 1);
            }
        }
        Self(counts)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `text` was ever a token.
    pub fn has_word(&self, text: &str) -> bool {
        self.0.get(text).is_some_and(|&[tokens, _]| tokens > 0)
    }

    /// A name for how common `text` is, and how often it is a token where it occurs.
    pub fn describe(&self, text: &str) -> &'static str {
        let Some(&[tokens, occurrences]) = self.0.get(text) else { return "unseen" };
        match (occurrences, u64::from(tokens) * 100 / u64::from(occurrences.max(1))) {
            (..3, 50..) => "rare and free",
            (..3, _) => "rare and bound",
            (_, 90..) => "free",
            (_, 60..) => "mostly free",
            (_, 25..) => "either",
            (_, 5..) => "mostly bound",
            _ => "bound",
        }
    }
}

impl std::fmt::Debug for Vocabulary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Vocabulary({} words)", self.0.len())
    }
}
