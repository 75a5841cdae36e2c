//! Trains all that proposes candidates: the `span` view, the parser, and on its trees the tree views.

use birole_decode::RoleFrequencies;
use birole_encoder::{Adapters, Encoder};
use birole_record::{Lexicon, Record, Side, Tree};
use birole_syntax::{Convention, Parser, Sentence, to_ud2};
use birole_views::{Example, Predicates, SpanLabeller, TreeExample, TreeLabellers};
use rayon::prelude::*;

use super::{
    FOLDS,
    adapting::Adapting,
    checkpoints::{Checkpoints, key},
    corpora::Corpus,
    fold_of,
    phases::{Finish, Folded, Phases},
};
use crate::{
    Error, Progress,
    model::{Labellers, file},
    pipeline::trees,
};

const SPAN_FINISH: Finish = Finish { epochs: 4, rate: 3e-4, rehearsed: 3 };
/// Longer and bolder, since the pairs may be all that shows Chinese in the conventions of UD 2.
const PARSER_FINISH: Finish = Finish { epochs: 6, rate: 8e-4, rehearsed: 1 };
/// How many trees of each kind the tree views learn from: the gold one, then the parser's that differ from it.
const TREES_LEARNT: usize = 2;

/// One side of a corpus.
pub(super) struct Item<'a> {
    sentence: &'a Sentence,
    side: &'a Side,
    /// `side` with its dependencies in the conventions of UD 2.
    converted: Side,
    convention: Convention,
    marked: Predicates,
}

impl<'a> Item<'a> {
    pub(super) fn all(corpus: &'a Corpus, sentences: &'a [Sentence]) -> impl Iterator<Item = Self> {
        let convention = Convention::of(corpus.sides());
        corpus.sides().zip(sentences).map(move |(side, sentence)| {
            let mut converted = side.clone();
            if convention == Convention::Old {
                to_ud2(&mut converted);
            }
            Self { sentence, side, converted, convention, marked: corpus.marked }
        })
    }
}

/// Whether it has a tree of a kind that the parser gives in its language.
pub(super) fn teaches_parser(side: &Side) -> bool {
    let english = trees::grammar(side) == "en";
    trees::given(side).iter().any(|tree| english || matches!(tree, Tree::Dependencies { .. }))
}

pub(super) struct Syllabus<'a> {
    /// The monolingual sides, then the two of each pair.
    pub(super) items: Vec<Item<'a>>,
    pub(super) monolingual: usize,
    pub(super) lexicon: &'a Lexicon,
    pub(super) epochs: usize,
    pub(super) checkpoints: &'a Checkpoints,
    /// A checksum of the encoder with its adapters.
    pub(super) encoder: u32,
}

impl<'a> Syllabus<'a> {
    fn inputs(&self) -> u32 {
        key(&(self.encoder, self.lexicon, Vec::from_iter(self.items.iter().map(|item| item.side))))
    }

    /// The `span` view after its long phase.
    pub(super) fn base(&self) -> Result<SpanLabeller, Error> {
        let phases = self.span_phases();
        phases.base(SpanLabeller::new(&phases.examples, self.lexicon.clone()))
    }

    /// The same, with the encoder then tuned along with it. The vectors must be those of `encoder`, as published.
    pub(super) fn adapt(
        &self,
        encoder: &Encoder,
        bitext: &[Record],
        epochs: usize,
    ) -> Result<(Adapters, SpanLabeller), Error> {
        let Phases { examples, monolingual, checkpoints, inputs, .. } = self.span_phases();
        let (examples, inputs) = (&examples[..monolingual], key(&(inputs, self.epochs)));
        Adapting { encoder, examples, bitext, epochs, checkpoints, inputs }.train(self.base()?)
    }

    /// The `span` view after a pass over `frames` that it found itself, which are only some of their sentences'.
    pub(super) fn self_taught(
        &self,
        base: SpanLabeller,
        frames: &Corpus,
        vectors: &[Sentence],
    ) -> Result<SpanLabeller, Error> {
        let mut phases = self.span_phases_from(&base);
        phases.inputs = key(&(phases.inputs, &frames.records));
        let examples = frames.sides().zip(vectors).map(|(side, sentence)| Example { sentence, side, marked: None });
        phases.detour(" on the bitext", base, examples.collect())
    }

    /// The phases of the `span` view that follow its long one.
    pub(super) fn span_phases_from(&self, base: &SpanLabeller) -> Phases<'a, SpanLabeller> {
        let phases = self.span_phases();
        Phases { inputs: key(&(phases.inputs, file::wrap(base))), ..phases }
    }

    /// Trains the rest, and puts `span` beside it. With `parser`, none is trained.
    pub(super) fn train(&self, span: &SpanLabeller, parser: Option<Parser>) -> Result<Folded<Labellers>, Error> {
        let folds = if self.items.len() > self.monolingual { FOLDS } else { 0 };
        let (sides, inputs) = (Vec::from_iter(self.items.iter().map(|item| item.side)), self.inputs());
        let parser = match parser {
            Some(parser) => Folded { without: vec![parser.clone(); folds], whole: parser },
            None => self.parser(inputs)?,
        };
        let trees = self.tree_views(&parser, inputs)?;
        let arguments = sides.iter().flat_map(|side| &side.frames).flat_map(|frame| &frame.arguments);
        let frequencies: RoleFrequencies = arguments.map(|argument| argument.role.clone()).collect();
        let join = |(parser, trees)| Labellers { span: span.clone(), parser, trees, frequencies: frequencies.clone() };
        let without = parser.without.into_iter().zip(trees.without).map(join).collect();
        Ok(Folded { whole: join((parser.whole, trees.whole)), without })
    }

    fn span_phases(&self) -> Phases<'a, SpanLabeller> {
        let Self { monolingual, epochs, checkpoints, .. } = *self;
        let examples = Vec::from_iter(self.items.iter().map(|&Item { sentence, side, marked, .. }| Example {
            sentence,
            side,
            marked: Some(marked),
        }));
        let inputs = self.inputs();
        Phases { name: "labeller", examples, monolingual, epochs, finish: SPAN_FINISH, checkpoints, inputs }
    }

    fn parser(&self, inputs: u32) -> Result<Folded<Parser>, Error> {
        let Self { monolingual, checkpoints, .. } = *self;
        let examples = self.items.iter().map(|item| birole_syntax::Example {
            sentence: item.sentence,
            side: &item.converted,
            convention: item.convention,
        });
        let examples: Vec<_> = examples.collect();
        // Every word teaches the parser, so it needs fewer epochs than the labeller.
        let (untrained, epochs) = (Parser::new(&examples), self.epochs.div_ceil(3));
        let phases =
            Phases { name: "parser", examples, monolingual, epochs, finish: PARSER_FINISH, checkpoints, inputs };
        phases.folded(phases.base(untrained)?)
    }

    fn tree_views(&self, parser: &Folded<Parser>, inputs: u32) -> Result<Folded<TreeLabellers>, Error> {
        let (whole, without) = self.checkpoints.get("tree-views", key(&(inputs, self.epochs)), || {
            let (single, paired) = self.items.split_at(self.monolingual);
            let progress = Progress::new("Parsing the corpora", 0, Some(single.len()));
            let single_trees = single.par_chunks(32).flat_map_iter(|items| {
                progress.advance(items.len());
                trees_to_learn(&parser.whole, items)
            });
            let paired_trees = paired
                .par_chunks(2)
                .enumerate()
                .flat_map_iter(|(pair, items)| trees_to_learn(&parser.without[fold_of(pair)], items));
            let trees: Vec<_> = single_trees.chain(paired_trees).collect();
            progress.aside(|| eprintln!("Training the tree views"));
            let examples = Vec::from_iter(self.items.iter().zip(&trees).map(tree_example));
            let (single, paired) = examples.split_at(self.monolingual);
            // A few passes from a common start stand in for training each fold from nothing.
            let folds = || {
                let base = TreeLabellers::train(single, self.lexicon);
                let kept = |fold| {
                    Vec::from_iter((0..paired.len()).filter(|side| fold_of(side / 2) != fold).map(|side| paired[side]))
                };
                (0..FOLDS).map(|fold| base.refined(&kept(fold), self.lexicon)).collect()
            };
            let folds = || if paired.is_empty() { Vec::new() } else { folds() };
            Ok(rayon::join(|| TreeLabellers::train(&examples, self.lexicon), folds))
        })?;
        Ok(Folded { whole, without })
    }
}

fn trees_to_learn(parser: &Parser, items: &[Item<'_>]) -> Vec<Vec<Tree>> {
    let parses = parser.parse(&Vec::from_iter(items.iter().map(|item| item.sentence)), TREES_LEARNT);
    let trees = items.iter().zip(parses).map(|(item, parses)| {
        let mut kept: Vec<Tree> = Vec::new();
        for tree in trees::given(&item.converted).into_iter().chain(parses.phrases).chain(parses.dependencies) {
            let of_its_kind =
                kept.iter().filter(|other| std::mem::discriminant(*other) == std::mem::discriminant(&tree));
            if of_its_kind.count() < TREES_LEARNT && !kept.contains(&tree) {
                kept.push(tree);
            }
        }
        kept
    });
    trees.collect()
}

fn tree_example<'a>((item, trees): (&'a Item<'a>, &'a Vec<Tree>)) -> TreeExample<'a> {
    TreeExample {
        lang: trees::grammar(item.side),
        words: item.sentence.words(),
        trees,
        side: &item.converted,
        marked: item.marked,
    }
}
