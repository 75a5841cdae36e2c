//! What is known of predicates apart from any tree: their lemmas, senses and classes.

use std::collections::BTreeMap;

use birole_record::{Language, Lexicon, TokenRange};
use serde::{Deserialize, Serialize};

use super::{
    TreeExample,
    symbol::{NONE, Symbol, sequence, symbol},
};
use crate::rolesets::{Rolesets, Senses};

/// A predicate with fewer uses gets no cluster, since in training its cluster would leak its gold arguments.
const CLUSTER_USES: u32 = 5;

/// One language's predicates, as training showed them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Vocabulary {
    /// Without its lexicon, which is stored once for all views.
    rolesets: Rolesets,
    roleset_uses: BTreeMap<String, u32>,
    /// For a lemma, how often it takes each core role, in three grades.
    clusters: BTreeMap<Symbol, [u8; 6]>,
}

/// What a predicate is, whatever its tree.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Its commonest roleset, so that `decided` and `decision` are one; or else its words.
    pub(super) lemma: Symbol,
    /// The functions of its numbered roles in the frame files; or else its cluster.
    pub(super) class: Symbol,
    pub(super) cluster: Symbol,
}

impl Vocabulary {
    pub(super) fn new(examples: &[&TreeExample], lexicon: &Lexicon) -> Self {
        let frames =
            || examples.iter().flat_map(|example| example.side.frames.iter().map(move |frame| (example, frame)));
        let mut vocabulary = Self::default();
        for (example, frame) in frames().filter(|(example, _)| example.lang == Language::English) {
            if let Some(roleset) = &frame.roleset {
                vocabulary.rolesets.note(lexicon, example.words, frame.predicate.tokens, roleset);
                *vocabulary.roleset_uses.entry(roleset.clone()).or_default() += 1;
            }
        }
        let mut counts = BTreeMap::<Symbol, (u32, [u32; 6])>::new();
        for (example, frame) in frames() {
            let lemma = vocabulary.entry(example.words, frame.predicate.tokens, lexicon).lemma;
            let (uses, roles) = counts.entry(lemma).or_default();
            *uses += 1;
            frame
                .arguments
                .iter()
                .filter_map(|argument| argument.role.core())
                .for_each(|role| roles[usize::from(role)] += 1);
        }
        let common = counts.into_iter().filter(|(_, (uses, _))| *uses >= CLUSTER_USES);
        let grades =
            |uses, roles: [u32; 6]| roles.map(|count| u8::from(5 * count >= uses) + u8::from(3 * count >= 2 * uses));
        vocabulary.clusters = common.map(|(lemma, (uses, roles))| (lemma, grades(uses, roles))).collect();
        vocabulary
    }

    pub(super) fn senses(&self, words: &[String], predicate: TokenRange, lexicon: &Lexicon) -> Senses {
        self.rolesets.senses_in(lexicon, words, predicate)
    }

    pub(super) fn entry(&self, words: &[String], predicate: TokenRange, lexicon: &Lexicon) -> Entry {
        let senses = self.senses(words, predicate, lexicon);
        let commonest = senses.best_fitting().rev().max_by_key(|sense| self.roleset_uses.get(&sense.id));
        let spelt = || symbol(&words[predicate.indices()].concat().to_lowercase());
        let lemma = commonest.map_or_else(spelt, |sense| symbol(&sense.id));
        let cluster = self.clusters.get(&lemma).map_or(NONE, |grades| sequence(grades.map(Symbol::from)));
        let class = commonest.and_then(|sense| lexicon.get(&sense.id)).map_or(cluster, |roleset| {
            sequence(roleset.roles.iter().flat_map(|role| [role.number.into(), symbol(&role.function)]))
        });
        Entry { lemma, class, cluster }
    }
}
