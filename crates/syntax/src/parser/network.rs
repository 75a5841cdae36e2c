//! The layers. A trunk reads each sentence once; arcs and brackets are then both scored as pairs of its words.

use std::ops::Range;

use birole_learn::{Embedding, Linear, Params, Random, Stack, Tape, Var};
use serde::{Deserialize, Serialize};

use super::labels::Labels;
use crate::{Convention, Sentence, Standardiser, chart::Cell};

const INPUT: usize = 320;
const HIDDEN: usize = 192;
const STATE: usize = 2 * HIDDEN;
const DEPTH: usize = 2;
const PAIR_WIDTH: usize = 192;
const DROPOUT: f32 = 0.2;
/// Distances between words are bucketed. This is the smallest distance of each bucket after that of 0.
const BANDS: [usize; 9] = [1, 2, 3, 4, 5, 7, 10, 15, 25];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Network {
    standardiser: Standardiser,
    input: Linear,
    conventions: Embedding,
    trunk: Stack,
    pub(super) universal_tags: Linear,
    pub(super) penn_tags: Linear,
    /// Pairs a word with its head.
    pub(super) arcs: Pairs,
    /// Pairs a phrase's first word with its last.
    pub(super) brackets: Pairs,
}

impl Network {
    pub(super) fn new(params: &mut Params, standardiser: Standardiser, labels: &Labels, random: &mut Random) -> Self {
        Self {
            input: Linear::new(params, standardiser.width(), INPUT, random),
            standardiser,
            conventions: Embedding::new(params, 2, INPUT, 0.2, random),
            trunk: Stack::new(params, INPUT, HIDDEN, DEPTH, random),
            universal_tags: Linear::new(params, STATE, labels.universal_tags.len().max(1), random),
            penn_tags: Linear::new(params, STATE, labels.penn_tags.len().max(1), random),
            arcs: Pairs::new(params, labels.relations.len().max(1), random),
            brackets: Pairs::new(params, labels.chains.len().max(1), random),
        }
    }

    /// The trunk's states: a row for each word of each sentence.
    pub(super) fn read(&self, tape: &mut Tape<'_>, sentences: &[&Sentence], conventions: &[Convention]) -> Var {
        let lengths: Vec<usize> = sentences.iter().map(|sentence| sentence.words().len()).collect();
        let vectors = tape.input(self.standardiser.rows(sentences));
        let vectors = tape.dropout(vectors, DROPOUT);
        let input = self.input.apply(tape, vectors);
        let ids = conventions.iter().zip(&lengths).flat_map(|(&id, &words)| std::iter::repeat_n(id as usize, words));
        let conventions = self.conventions.lookup(tape, ids);
        let input = tape.add(input, conventions);
        self.trunk.apply(tape, input, &lengths, DROPOUT)
    }
}

/// Scores every pair of a sentence's words, after Dozat and Manning (2017), and labels chosen pairs.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pairs {
    ends: [Linear; 2],
    bilinear: Linear,
    /// A bias for each bucket of signed distance, predicted from the first word of the pair.
    distances: Linear,
    label_ends: [Linear; 2],
    labels: Linear,
}

impl Pairs {
    fn new(params: &mut Params, labels: usize, random: &mut Random) -> Self {
        Self {
            ends: [(); 2].map(|()| Linear::new(params, STATE, PAIR_WIDTH, random)),
            bilinear: Linear::new(params, PAIR_WIDTH, PAIR_WIDTH, random),
            distances: Linear::new(params, PAIR_WIDTH, 2 * BANDS.len() + 1, random),
            label_ends: [(); 2].map(|()| Linear::new(params, STATE, PAIR_WIDTH, random)),
            labels: Linear::new(params, PAIR_WIDTH, labels, random),
        }
    }

    /// A square matrix for each sentence, whose rows of `states` are given.
    pub(super) fn scores(&self, tape: &mut Tape<'_>, states: Var, sentences: &[Range<usize>]) -> Vec<Var> {
        let [words, partners] = self.ends.map(|linear| {
            let end = linear.apply(tape, states);
            activate(tape, end)
        });
        let sides = [self.bilinear.apply(tape, words), partners, self.distances.apply(tape, words)];
        let scores = sentences.iter().map(|rows| {
            let [words, partners, distances] = sides.map(|side| tape.gather(side, rows.clone().collect()));
            let (fit, distances) = (tape.times_transposed(words, partners), tape.spread(distances, rows.len(), band));
            tape.add(fit, distances)
        });
        scores.collect()
    }

    /// The labels' scores for each pair of rows of `states`.
    pub(super) fn labels(&self, tape: &mut Tape<'_>, states: Var, pairs: &[Cell]) -> Var {
        let [words, partners] = [0, 1].map(|end| {
            let ends = self.label_ends[end].apply(tape, states);
            tape.gather(ends, pairs.iter().map(|pair| pair[end]).collect())
        });
        let both = tape.add(words, partners);
        let both = activate(tape, both);
        self.labels.apply(tape, both)
    }
}

fn activate(tape: &mut Tape<'_>, x: Var) -> Var {
    let x = tape.relu(x);
    tape.dropout(x, DROPOUT)
}

fn band(word: usize, partner: usize) -> usize {
    let band = BANDS.partition_point(|&least| least <= word.abs_diff(partner));
    if partner < word { BANDS.len() + band } else { band }
}

/// The states of some of the sentences, and the rows that each has among them.
pub(super) fn select(tape: &mut Tape<'_>, states: Var, sentences: &[Range<usize>]) -> (Var, Vec<Range<usize>>) {
    let states = tape.gather(states, sentences.iter().cloned().flatten().collect());
    (states, birole_learn::end_to_end(sentences.iter().map(Range::len)))
}
