//! The `maxent` and `winnow` views: the labellers on parse trees of Koomen et al. (2005) and Zhuang and Zong (2010).
//!
//! For each predicate they prune the tree, identify arguments among what is left, and classify those.

mod arguments;
mod context;
mod features;
mod finder;
mod parse;
mod prune;
mod shape;
mod symbol;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};

pub use birole_learn::sparse::Learner;
use birole_record::{Candidate, Language, Lexicon, Side, TokenRange, Tree};
pub use prune::PruningRecall;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::{arguments::Arguments, finder::Finder, parse::Parse, shape::Kind, vocabulary::Vocabulary};
use crate::{Predicate, Predicates, light_verbs::likeliest_noun};

/// A labelled sentence to learn from.
#[derive(Clone, Copy)]
pub struct TreeExample<'a> {
    /// Its language.
    pub lang: Language,
    /// The spelling of each of the side's tokens.
    pub words: &'a [String],
    /// Its trees, gold or predicted and of either kind. Each is learnt from.
    pub trees: &'a [Tree],
    /// Its gold frames.
    pub side: &'a Side,
    /// Which predicates its corpus marks.
    pub marked: Predicates,
}

/// One tree of an example.
struct Instance<'a> {
    example: &'a TreeExample<'a>,
    parse: Parse<'a>,
    /// The example's index.
    sentence: usize,
}

/// A labeller for each language, kind of tree and [`Learner`] that training saw.
///
/// Its methods give `None` where it has none for the language and the kind of tree, or the tree does not fit the words.
/// They take the lexicon that it was trained with.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TreeLabellers {
    languages: BTreeMap<String, PerLanguage>,
}

#[derive(Clone, Serialize, Deserialize)]
struct PerLanguage {
    vocabulary: Vocabulary,
    labellers: BTreeMap<Kind, Labeller>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Labeller {
    arguments: Arguments,
    finder: Finder,
}

impl TreeLabellers {
    /// Trains on all cores. The result does not depend on their number.
    pub fn train(examples: &[TreeExample<'_>], lexicon: &Lexicon) -> Self {
        Self::default().refined(examples, lexicon)
    }

    /// These labellers after a few gentle passes over more examples, in time that depends little on earlier training.
    #[must_use]
    pub fn refined(&self, examples: &[TreeExample<'_>], lexicon: &Lexicon) -> Self {
        let mut refined = self.clone();
        let langs: BTreeSet<Language> = examples.iter().map(|example| example.lang).collect();
        for lang in langs {
            let fits =
                |example: &&TreeExample| example.lang == lang && example.words.len() == example.side.tokens.len();
            let examples: Vec<&TreeExample> = examples.iter().filter(fits).collect();
            // The vocabulary is kept unchanged, since the existing weights' features were made from it.
            let PerLanguage { vocabulary, labellers } =
                refined.languages.entry(lang.code().into()).or_insert_with(|| PerLanguage {
                    vocabulary: Vocabulary::new(&examples, lexicon),
                    labellers: BTreeMap::new(),
                });
            let trained = [Kind::Phrases, Kind::Dependencies].into_par_iter().filter_map(|kind| {
                let instances = instances(&examples, kind);
                instances.iter().any(|instance| !instance.example.side.frames.is_empty()).then(|| {
                    let untrained = Labeller::default();
                    let earlier = labellers.get(&kind).unwrap_or(&untrained);
                    let (arguments, finder) = rayon::join(
                        || earlier.arguments.refined(&instances, vocabulary, lexicon),
                        || earlier.finder.refined(&instances, vocabulary, lexicon),
                    );
                    (kind, Labeller { arguments, finder })
                })
            });
            let trained: Vec<_> = trained.collect();
            labellers.extend(trained);
        }
        refined
    }

    /// Whether there is a labeller for this language and this kind of tree.
    pub fn reads(&self, lang: Language, tree: &Tree) -> bool {
        self.labeller(lang, tree).is_some()
    }

    /// For each learner and each predicate, the likely roles of each span that identification passes.
    pub fn propose(
        &self,
        lang: Language,
        words: &[String],
        tree: &Tree,
        predicates: &[TokenRange],
        learners: &[Learner],
        lexicon: &Lexicon,
    ) -> Option<Vec<Vec<Vec<Candidate>>>> {
        let ((vocabulary, labeller), parse) = (self.labeller(lang, tree)?, Parse::new(lang, words, tree)?);
        let mut proposals = vec![Vec::new(); learners.len()];
        for &predicate in predicates {
            let candidates =
                labeller.arguments.propose(&arguments::context(&parse, predicate, vocabulary, lexicon)?, learners);
            proposals.iter_mut().zip(candidates).for_each(|(proposals, candidates)| proposals.push(candidates));
        }
        Some(proposals)
    }

    /// The predicates of kind `wanted`, in text order.
    pub fn find_predicates(
        &self,
        lang: Language,
        words: &[String],
        tree: &Tree,
        wanted: Predicates,
        lexicon: &Lexicon,
    ) -> Option<Vec<TokenRange>> {
        let (vocabulary, labeller) = self.labeller(lang, tree)?;
        labeller.finder.find(&Parse::new(lang, words, tree)?, wanted, vocabulary, lexicon)
    }

    /// Each predicate of an English sentence with its roleset, where the lexicon has one, and its MaxEnt candidates.
    pub fn rolesets(
        &self,
        words: &[String],
        tree: &Tree,
        predicates: &[TokenRange],
        lexicon: &Lexicon,
    ) -> Option<Vec<Predicate>> {
        let ((vocabulary, labeller), parse) =
            (self.labeller(Language::English, tree)?, Parse::new(Language::English, words, tree)?);
        let candidates =
            self.propose(Language::English, words, tree, predicates, &[Learner::MaxEnt], lexicon)?.pop()?;
        let predicates = predicates.iter().zip(candidates).map(|(&tokens, candidates)| {
            let roleset =
                labeller.finder.roleset(&parse, tokens, likeliest_noun(&candidates).is_some(), vocabulary, lexicon);
            Predicate { tokens, score: 1.0, roleset, candidates }
        });
        Some(predicates.collect())
    }

    fn labeller(&self, lang: Language, tree: &Tree) -> Option<(&Vocabulary, &Labeller)> {
        let language = self.languages.get(lang.code())?;
        Some((&language.vocabulary, language.labellers.get(&Kind::of(tree))?))
    }
}

/// The examples' trees of one kind. A tree that an example has twice counts once.
fn instances<'a>(examples: &[&'a TreeExample<'a>], kind: Kind) -> Vec<Instance<'a>> {
    let mut instances = Vec::new();
    for (sentence, &example) in examples.iter().enumerate() {
        let trees = example.trees.iter().enumerate();
        let distinct = trees.filter(|&(at, tree)| Kind::of(tree) == kind && !example.trees[..at].contains(tree));
        let parses = distinct.filter_map(|(_, tree)| Parse::new(example.lang, example.words, tree));
        instances.extend(parses.map(|parse| Instance { example, parse, sentence }));
    }
    instances
}
