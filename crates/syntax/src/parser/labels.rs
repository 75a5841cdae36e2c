//! The names that a parser can give, which are those of the sentences that it learnt from.

use std::collections::{BTreeMap, BTreeSet};

use birole_record::{Phrase, Token, Tree};
use serde::{Deserialize, Serialize};

use super::{Example, MAX_WORDS, is_english};
use crate::chart::Cell;

/// The relation of a word that has no head, and of no other.
pub(super) const ROOT: &str = "root";

/// Each list is sorted.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Labels {
    pub(super) universal_tags: Vec<String>,
    pub(super) penn_tags: Vec<String>,
    /// All but the root's.
    pub(super) relations: Vec<String>,
    /// The labels of phrases over the same words, outermost first.
    pub(super) chains: Vec<Vec<String>>,
}

impl Labels {
    pub(super) fn new(examples: &[Example<'_>]) -> Self {
        fn sorted<T: Ord>(names: impl Iterator<Item = T>) -> Vec<T> {
            Vec::from_iter(BTreeSet::from_iter(names))
        }
        let names = |names: Vec<&String>| names.into_iter().cloned().collect();
        let tokens = || examples.iter().flat_map(|example| &example.side.tokens);
        Self {
            universal_tags: names(sorted(tokens().filter_map(|token| token.upos.as_ref()))),
            penn_tags: names(sorted(examples.iter().flat_map(Example::penn_tags).flatten())),
            relations: names(sorted(tokens().filter_map(relation))),
            chains: sorted(examples.iter().flat_map(|example| example.chains().into_values())),
        }
    }
}

pub(super) fn relation(token: &Token) -> Option<&String> {
    token.deprel.as_ref().filter(|&relation| token.head.is_some() && relation != ROOT)
}

impl<'a> Example<'a> {
    fn phrase_tree(&self) -> Option<(&'a [String], &'a [Phrase])> {
        self.side.trees.iter().find_map(|tree| match tree {
            Tree::Phrases { tags, phrases } if is_english(self.sentence) => Some((&tags[..], &phrases[..])),
            _ => None,
        })
    }

    /// Each word's Penn Treebank tag, if it has one.
    pub(super) fn penn_tags(&self) -> Vec<Option<&'a String>> {
        match self.phrase_tree() {
            Some((tags, _)) => tags.iter().map(Some).collect(),
            None => {
                self.side.tokens.iter().map(|token| token.xpos.as_ref().filter(|_| is_english(self.sentence))).collect()
            }
        }
    }

    /// The chain of labels over each first and last word. None if the sentence is too long to parse.
    pub(super) fn chains(&self) -> BTreeMap<Cell, Vec<String>> {
        let mut chains = BTreeMap::<Cell, Vec<String>>::new();
        let tree = self.phrase_tree().filter(|(tags, _)| tags.len() <= MAX_WORDS);
        for Phrase { label, tokens } in tree.into_iter().flat_map(|(_, phrases)| phrases) {
            chains.entry([tokens.start, tokens.end - 1]).or_default().push(label.clone());
        }
        chains
    }
}
