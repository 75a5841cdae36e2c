//! The words and phrases that damage puts into a sentence. All come from the sound pairs themselves.

use std::collections::{BTreeMap, BTreeSet};

use birole_check::{NEGATIVE_PREFIXES, is_content};
use birole_learn::Random;
use birole_pipeline::stages::language;
use birole_record::{Language, Record, Side};
use rand::seq::IndexedRandom;

/// What makes two words near each other: their language, whether they are predicates, their shape, and the word before.
type Slot = (Language, bool, String, String);

pub(in crate::judging) struct Vocabulary<'a> {
    sides: BTreeMap<Language, Vec<&'a Side>>,
    by_slot: BTreeMap<Slot, Vec<&'a str>>,
    /// Each word that differs from another only by a negative prefix, in both directions.
    prefixed: BTreeMap<String, String>,
}

/// A word's slot with the word before it, and without.
fn slots(side: &Side, at: usize) -> [Slot; 2] {
    let word = &side.tokens[at].text;
    let is_predicate = side.frames.iter().any(|frame| frame.predicate.tokens.contains(at));
    let shape = match ["ing", "ed", "ly", "s"].iter().find(|ending| word.ends_with(*ending)) {
        _ if at > 0 && word.starts_with(char::is_uppercase) => "name".into(),
        _ if !word.is_ascii() => word.chars().count().to_string(),
        ending => ending.map_or(String::new(), |ending| ending.to_string()),
    };
    let before = at.checked_sub(1).map_or("^".into(), |before| side.tokens[before].text.to_lowercase());
    [before, String::new()].map(|before| (language(side), is_predicate, shape.clone(), before))
}

pub(super) fn is_plain_word(word: &str) -> bool {
    is_content(&word.to_lowercase()) && word.chars().all(char::is_alphabetic)
}

impl<'a> Vocabulary<'a> {
    pub(in crate::judging) fn new(records: &[&'a Record]) -> Self {
        let (mut sides, mut by_slot, mut words) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for side in records.iter().flat_map(|record| record.sides()) {
            sides.entry(language(side)).or_default().push(side);
            for (at, token) in side.tokens.iter().enumerate().filter(|(_, token)| is_plain_word(&token.text)) {
                slots(side, at).into_iter().for_each(|slot| by_slot.entry(slot).or_default().push(token.text.as_str()));
                words.insert(token.text.to_lowercase());
            }
        }
        let stems = words
            .iter()
            .flat_map(|word| NEGATIVE_PREFIXES.iter().filter_map(move |it| Some((word, word.strip_prefix(it)?))));
        let pairs = stems.filter(|(_, stem)| stem.len() > 3 && words.contains(*stem));
        let prefixed =
            pairs.flat_map(|(word, stem)| [(word.clone(), stem.into()), (stem.into(), word.clone())]).collect();
        Self { sides, by_slot, prefixed }
    }

    /// Another sentence in the language of `side`.
    pub(super) fn sentence(&self, side: &Side, random: &mut Random) -> Option<&'a Side> {
        self.sides.get(&language(side))?.choose(random).copied().filter(|other| other.text != side.text)
    }

    /// Another word that could stand where the one at `at` does.
    pub(super) fn near_word(&self, side: &Side, at: usize, random: &mut Random) -> Option<&'a str> {
        /// Few words after the same word are most often one word.
        const LEAST_CHOICE: usize = 8;
        let words = slots(side, at)
            .iter()
            .filter_map(|slot| self.by_slot.get(slot))
            .find(|words| words.len() >= LEAST_CHOICE)?;
        words.choose(random).copied().filter(|word| !side.text.to_lowercase().contains(&word.to_lowercase()))
    }

    /// `safe` for `unsafe`, and the reverse.
    pub(super) fn with_other_prefix(&self, word: &str) -> Option<&str> {
        self.prefixed.get(&word.to_lowercase()).map(String::as_str)
    }
}
