//! Trains the parser, and on its trees the tree views.

use std::{borrow::Cow, mem::discriminant};

use birole_record::{Language, Lexicon, Side, Tree};
use birole_syntax::{Convention, Example, Parser, to_ud2};
use birole_views::{TreeExample, TreeLabellers};
use rayon::prelude::*;

use crate::{
    checkpoints::{Checkpoints, fingerprint, key},
    corpora::Corpus,
    fit::Fit,
    labelled::LabelledSentence,
};
use birole_pipeline::{Error, Task, stages::trees};

const RATE: f32 = 2e-3;
/// For a parser that only has to get used to other vectors.
const REFITTING_RATE: f32 = 4e-4;
/// In each epoch, Chinese in the conventions of UD 2 is seen this many times: users bring those, and little has them.
const SCARCE_REPEATS: usize = 4;
/// How many trees of each kind the tree views learn from: the gold one, then the parser's that differ from it.
const TREES_LEARNT: usize = 2;

/// Whether it has a tree of a kind that the parser gives in its language.
pub(crate) fn teaches_parser(side: &Side) -> bool {
    let english = trees::grammar(side) == Language::English;
    trees::given(side).iter().any(|tree| english || matches!(tree, Tree::Dependencies { .. }))
}

/// Sentences with their vectors, and with their dependencies in the conventions of UD 2.
pub(crate) struct Treebank<'a> {
    sentences: Vec<(&'a LabelledSentence<'a>, Cow<'a, Side>, Convention)>,
    checkpoints: &'a Checkpoints,
    /// A checksum of the sentences and their vectors.
    inputs: u32,
}

impl<'a> Treebank<'a> {
    /// `targets` are those of `corpora`, in order, from the encoder that `encoder` is a checksum of.
    pub(crate) fn new(
        corpora: &[&Corpus],
        targets: &'a [LabelledSentence<'a>],
        encoder: u32,
        checkpoints: &'a Checkpoints,
    ) -> Self {
        let conventions =
            corpora.iter().flat_map(|it| std::iter::repeat_n(Convention::of(it.sides()), it.sides().count()));
        let sentences = targets.iter().zip(conventions).map(|(target, convention)| {
            let mut side = Cow::Borrowed(target.side);
            if convention == Convention::Old {
                to_ud2(side.to_mut());
            }
            (target, side, convention)
        });
        let inputs = key(&(encoder, Vec::from_iter(targets.iter().map(|target| target.side))));
        Self { sentences: sentences.collect(), checkpoints, inputs }
    }

    /// Trains a new parser, or refits an `earlier` one to these vectors.
    pub(crate) fn parser(&self, earlier: Option<Parser>, epochs: usize) -> Result<Parser, Error> {
        let with_trees = self.sentences.iter().filter(|(target, ..)| teaches_parser(target.side));
        let examples =
            with_trees.map(|(it, side, convention)| Example { sentence: &it.sentence, side, convention: *convention });
        let examples = Vec::from_iter(examples);
        let is_chinese = |example: &Example<'_>, convention| {
            example.sentence.lang == Language::Chinese && example.convention == convention
        };
        let scarce = examples.iter().any(|example| is_chinese(example, Convention::Old));
        let repeats = |example| if scarce && is_chinese(example, Convention::Current) { SCARCE_REPEATS } else { 1 };
        let epoch =
            examples.iter().enumerate().flat_map(|(index, example)| std::iter::repeat_n(index, repeats(example)));

        let (name, rate) = if earlier.is_some() { ("parser again", REFITTING_RATE) } else { ("parser", RATE) };
        let inputs = key(&(self.inputs, earlier.as_ref().map(fingerprint)));
        let start = earlier.unwrap_or_else(|| Parser::new(&examples));
        Fit { name, rate, inputs }.run(start, &examples, vec![epoch.collect(); epochs], self.checkpoints)
    }

    pub(crate) fn tree_views(&self, parser: &Parser, lexicon: &Lexicon) -> Result<TreeLabellers, Error> {
        self.checkpoints.get("tree-views", key(&(self.inputs, fingerprint(parser), lexicon)), || {
            let progress = Task::start(&self.checkpoints.monitor, "Parsing the corpora", 0, self.sentences.len());
            let trees = self.sentences.par_chunks(32).flat_map_iter(|sentences| {
                progress.advance(sentences.len());
                let parses = parser.parse(&Vec::from_iter(sentences.iter().map(|it| &it.0.sentence)), TREES_LEARNT);
                let parses = parses.into_iter().map(|parses| parses.phrases.into_iter().chain(parses.dependencies));
                sentences.iter().zip(parses).map(|((_, side, _), parses)| first_few(trees::given(side), parses))
            });
            let trees: Vec<Vec<Tree>> = trees.collect();
            self.checkpoints.monitor.note("Training the tree views");
            let examples = self.sentences.iter().zip(&trees).filter_map(|((target, side, _), trees)| {
                let (lang, words) = (trees::grammar(side), target.sentence.words());
                Some(TreeExample { lang, words, trees, side, marked: target.marked? })
            });
            Ok(TreeLabellers::train(&Vec::from_iter(examples), lexicon))
        })
    }
}

/// The first [`TREES_LEARNT`] different trees of each kind.
fn first_few(gold: Vec<Tree>, parsed: impl Iterator<Item = Tree>) -> Vec<Tree> {
    let mut kept: Vec<Tree> = Vec::new();
    for tree in gold.into_iter().chain(parsed) {
        let of_its_kind = kept.iter().filter(|other| discriminant(*other) == discriminant(&tree));
        if of_its_kind.count() < TREES_LEARNT && !kept.contains(&tree) {
            kept.push(tree);
        }
    }
    kept
}
