//! One network that tags and parses both languages.
//!
//! Trees are ranked by their unlabelled structure, and each arc or bracket then takes its likeliest label. So the k
//! best differ in their shape, which is what gives a labeller other spans to choose from.

mod example;
mod labels;
mod loss;
mod network;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, collections::BTreeSet, ops::Range};

use birole_learn::{Linear, Matrix, Params, Random, Tape, Var, end_to_end};
use birole_record::{Language, Phrase, TokenRange, Tree};
pub use example::Example;
use labels::{Labels, ROOT};
use network::{Network, Pairs, select};
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use crate::{
    Convention, Sentence, Standardiser,
    chart::{Arcs, Brackets, Cell, Grammar, best_trees},
};

/// A longer sentence is not parsed, since the time grows with the cube of its length.
pub const MAX_WORDS: usize = 200;
/// The tag of every word, from a parser that has seen no tags.
const UNKNOWN_TAG: &str = "X";

/// The tagger and parser. It learns through [`birole_learn::Trainer`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Parser {
    network: Network,
    params: Params,
    labels: Labels,
}

/// A sentence's trees, best first, no two alike. A list is empty if the parser learnt no trees of that kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parses {
    /// Phrase structure, for English only.
    pub phrases: Vec<Tree>,
    /// Projective dependencies with one root.
    pub dependencies: Vec<Tree>,
}

/// A tree's cells, each with its label.
type Labelled = Vec<(Cell, usize)>;

impl Parser {
    /// An untrained parser for the tags, relations and phrase labels of `examples`.
    pub fn new(examples: &[Example<'_>]) -> Self {
        let standardiser = Standardiser::fit(&Vec::from_iter(examples.iter().map(|example| example.sentence)));
        let (labels, mut params) = (Labels::new(examples), Params::default());
        let network = Network::new(&mut params, standardiser, &labels, &mut Random::seed_from_u64(0));
        Self { network, params, labels }
    }

    /// The `k` best trees of each kind for each sentence, or all if it has fewer; none past [`MAX_WORDS`].
    pub fn parse(&self, sentences: &[&Sentence], k: usize) -> Vec<Parses> {
        let Self { network, labels, .. } = self;
        let mut parses = vec![Parses::default(); sentences.len()];
        let (sentences, mut outputs): (Vec<&Sentence>, Vec<_>) = (sentences.iter().copied().zip(&mut parses))
            .filter(|(sentence, _)| k > 0 && (1..=MAX_WORDS).contains(&sentence.words().len()))
            .unzip();
        if sentences.is_empty() {
            return parses;
        }
        let tape = &mut Tape::new(&self.params);
        let states = network.read(tape, &sentences, &vec![Convention::Current; sentences.len()]);
        let rows = end_to_end(sentences.iter().map(|sentence| sentence.words().len()));

        if !labels.relations.is_empty() {
            let tags = tag(tape, states, network.universal_tags, &labels.universal_tags);
            for (index, trees) in search::<Arcs>(&network.arcs, tape, states, &rows, k).into_iter().enumerate() {
                let trees = trees.into_iter().map(|arcs| self.dependency_tree(&tags[rows[index].clone()], arcs));
                outputs[index].dependencies = trees.collect();
            }
        }
        let english: Vec<usize> = (0..sentences.len()).filter(|&index| is_english(sentences[index])).collect();
        if !labels.chains.is_empty() && !english.is_empty() {
            let (states, rows) =
                select(tape, states, &Vec::from_iter(english.iter().map(|&index| rows[index].clone())));
            let tags = tag(tape, states, network.penn_tags, &labels.penn_tags);
            for (index, trees) in search::<Brackets>(&network.brackets, tape, states, &rows, k).into_iter().enumerate()
            {
                let trees = trees.into_iter().map(|brackets| self.phrase_tree(&tags[rows[index].clone()], brackets));
                outputs[english[index]].phrases = trees.collect();
            }
        }
        parses
    }

    fn dependency_tree(&self, tags: &[String], mut arcs: Labelled) -> Tree {
        arcs.sort_unstable();
        let arcs = arcs.into_iter().map(|([word, head], label)| {
            if head == word { (None, ROOT.into()) } else { (Some(head), self.labels.relations[label].clone()) }
        });
        let (heads, relations) = arcs.unzip();
        Tree::Dependencies { tags: tags.to_vec(), heads, relations }
    }

    fn phrase_tree(&self, tags: &[String], mut brackets: Labelled) -> Tree {
        brackets.sort_unstable_by_key(|&([first, last], _)| (first, Reverse(last)));
        let phrases = brackets.into_iter().flat_map(|([first, last], chain)| {
            let tokens = TokenRange::new(first, last + 1);
            self.labels.chains[chain].iter().map(move |label| Phrase { label: label.clone(), tokens })
        });
        Tree::Phrases { tags: tags.to_vec(), phrases: phrases.collect() }
    }
}

fn is_english(sentence: &Sentence) -> bool {
    sentence.lang == Language::English
}

/// The column of each row's highest score.
fn likeliest(scores: &Matrix) -> Vec<usize> {
    let best = |row: &[f32]| (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(0);
    (0..scores.rows()).map(|row| best(scores.row(row))).collect()
}

fn tag(tape: &mut Tape<'_>, states: Var, layer: Linear, names: &[String]) -> Vec<String> {
    let scores = layer.apply(tape, states);
    let name = |tag: usize| names.get(tag).map_or(UNKNOWN_TAG, String::as_str).into();
    likeliest(tape.value(scores)).into_iter().map(name).collect()
}

/// Each sentence's best trees. A cell that several of them share is labelled once.
fn search<G: Grammar>(
    pairs: &Pairs,
    tape: &mut Tape<'_>,
    states: Var,
    rows: &[Range<usize>],
    k: usize,
) -> Vec<Vec<Labelled>> {
    let scores = pairs.scores(tape, states, rows);
    let trees: Vec<_> = scores.into_iter().map(|scores| best_trees::<G>(tape.value(scores), k)).collect();
    let placed = |cell: Cell, rows: &Range<usize>| cell.map(|word| rows.start + word);
    let cells =
        trees.iter().zip(rows).flat_map(|(trees, rows)| trees.iter().flatten().map(move |&cell| placed(cell, rows)));
    let cells = Vec::from_iter(BTreeSet::from_iter(cells));
    let labels = pairs.labels(tape, states, &cells);
    let labels = likeliest(tape.value(labels));
    let labelled = trees.iter().zip(rows).map(|(trees, rows)| {
        let label = |&cell: &Cell| (cell, labels[cells.partition_point(|&other| other < placed(cell, rows))]);
        trees.iter().map(|tree| tree.iter().map(label).collect()).collect()
    });
    labelled.collect()
}
