//! Tunes the encoder's adapters together with the `span` view, and on its own sure word links in the bitext.
//!
//! The links keep the two languages' vectors together, which the roles alone would pull apart.

use birole_align::WordAligner;
use birole_encoder::{Adapters, Encoder, Pieces, Tunable};
use birole_learn::{Learner, Params, Random, Tape, end_to_end};
use birole_record::{Record, WordLink};
use birole_views::{Example, SpanLabeller};
use rand::SeedableRng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    checkpoints::{Checkpoints, key},
    phases::run,
};
use crate::{
    Error, Progress,
    pipeline::{
        encode::{DEPTHS, Encoded, encode, place, whole},
        spellings,
    },
};

const RATE: f32 = 1e-3;
/// The weight of a subword's link beside that of a frame.
const LINK_WEIGHT: f32 = 0.2;
/// Each epoch has one pair of the bitext for this many labelled sentences.
const SENTENCES_PER_PAIR: usize = 16;
/// The aligner's statistics are measured on this many pairs, and this many are encoded at once.
const CHUNK: usize = 500;

pub(super) struct Adapting<'a> {
    /// As published.
    pub(super) encoder: &'a Encoder,
    pub(super) examples: &'a [Example<'a>],
    pub(super) bitext: &'a [Record],
    pub(super) epochs: usize,
    pub(super) checkpoints: &'a Checkpoints,
    /// A checksum of the examples and of the labeller that tuning starts from.
    pub(super) inputs: u32,
}

impl Adapting<'_> {
    /// The labeller must have had some training, or its first gradients would only disturb the encoder.
    pub(super) fn train(&self, mut labeller: SpanLabeller) -> Result<(Adapters, SpanLabeller), Error> {
        let Self { encoder, examples, bitext, checkpoints, .. } = *self;
        let words: Vec<Vec<String>> = bitext.iter().flat_map(Record::sides).map(spellings).collect();
        let bitext_key = key(&(encoder.checksum(), &words));
        let (aligner, links) = checkpoints.get("sure-links", bitext_key, || self.sure_links())?;

        let mut adapters = Adapters::new(encoder, &mut Random::seed_from_u64(0));
        let own = labeller.params().values().count();
        *labeller.params_mut() = labeller.params().values().chain(adapters.params.values()).cloned().collect();
        let all = examples.par_iter().map(|it| it.sentence.words()).chain(words.par_iter().map(Vec::as_slice));
        let all: Vec<Pieces> = all.map(|words| encoder.cut(words)).collect();
        let tunable = Tunable::new(encoder, &adapters, own, &all)?;

        let (sentences, sides) = all.split_at(examples.len());
        let roles = examples.iter().zip(sentences.chunks(1)).map(|(&example, pieces)| (pieces, Goal::Roles(example)));
        let pairs = sides.chunks(2).zip(&links).map(|(pieces, links)| (pieces, Goal::Links(&aligner, links)));
        let tasks = Vec::from_iter(roles.chain(pairs).map(|(pieces, goal)| Task { tunable: &tunable, pieces, goal }));

        let order = rand::seq::index::sample(&mut Random::seed_from_u64(0), bitext.len(), bitext.len()).into_vec();
        let mut pairs = order.iter().map(|pair| examples.len() + pair).cycle();
        let each = examples.len().div_ceil(SENTENCES_PER_PAIR).min(bitext.len());
        let epochs = (0..self.epochs).map(|_| (0..examples.len()).chain(pairs.by_ref().take(each)).collect());
        let inputs = (key(&(self.inputs, bitext_key)), self.epochs);
        let Student(mut labeller) =
            run("encoder", Student(labeller), &tasks, epochs.collect(), RATE, checkpoints, inputs)?;

        adapters.params = labeller.params().values().skip(own).cloned().collect();
        *labeller.params_mut() = labeller.params().values().take(own).cloned().collect();
        Ok((adapters, labeller))
    }

    fn sure_links(&self) -> Result<(WordAligner, Vec<Vec<WordLink>>), Error> {
        let progress = Progress::new("Linking the bitext", 0, Some(self.bitext.len()));
        let (mut aligner, mut links) = (None, Vec::new());
        for records in self.bitext.chunks(CHUNK) {
            let encoded = encode(self.encoder, &Vec::from_iter(records.iter().flat_map(Record::sides)), whole)?;
            let aligner = aligner.get_or_insert_with(|| WordAligner::fit(encoded.iter().map(Encoded::subwords)));
            let align = |sides: &[Encoded]| aligner.align(&sides[0].subwords(), &sides[1].subwords()).sure_links();
            links.par_extend(encoded.par_chunks(2).map(align));
            progress.advance(records.len());
        }
        Ok((aligner.unwrap_or_else(|| WordAligner::fit(std::iter::empty())), links))
    }
}

/// The labeller, with the adapters' weights after its own.
#[derive(Clone, Serialize, Deserialize)]
struct Student(SpanLabeller);

/// A sentence with its roles, or a pair with its links.
#[derive(Clone, Copy)]
struct Task<'a, R> {
    tunable: &'a Tunable<'a>,
    pieces: &'a [Pieces],
    goal: Goal<'a, R>,
}

#[derive(Clone, Copy)]
enum Goal<'a, R> {
    Roles(R),
    Links(&'a WordAligner, &'a [WordLink]),
}

impl Learner for Student {
    type Example<'a> = Task<'a, Example<'a>>;
    type Lesson<'a> = Task<'a, <SpanLabeller as Learner>::Lesson<'a>>;

    fn params(&self) -> &Params {
        self.0.params()
    }

    fn params_mut(&mut self) -> &mut Params {
        self.0.params_mut()
    }

    fn lesson<'a>(&self, Task { tunable, pieces, goal }: Self::Example<'a>) -> Self::Lesson<'a> {
        let goal = match goal {
            Goal::Roles(example) => Goal::Roles(self.0.lesson(example)),
            Goal::Links(aligner, links) => Goal::Links(aligner, links),
        };
        Task { tunable, pieces, goal }
    }

    fn words(lesson: &Self::Lesson<'_>) -> usize {
        lesson.pieces.iter().map(|pieces| pieces.words().count()).sum()
    }

    fn examine(&self, tape: &mut Tape<'_>, tasks: &[&Self::Lesson<'_>]) {
        let sentences = Vec::from_iter(tasks.iter().flat_map(|task| task.pieces));
        let layers = tasks[0].tunable.run(tape, &sentences, &DEPTHS);
        let at = |depths: &[usize]| Vec::from_iter(depths.iter().map(|&depth| layers[place(depth)]));
        let mut rows = end_to_end(sentences.iter().map(|pieces| pieces.word_of.len())).into_iter();
        let (mut lessons, mut words) = (Vec::new(), Vec::new());
        for Task { pieces, goal, .. } in tasks {
            let rows = Vec::from_iter(rows.by_ref().take(pieces.len()));
            match goal {
                Goal::Roles(lesson) => {
                    lessons.push(lesson);
                    words.extend(pieces[0].words().map(|word| rows[0].start + word.start..rows[0].start + word.end));
                }
                Goal::Links(aligner, links) => {
                    let sides = [0, 1].map(|side| (rows[side].clone(), &pieces[side].word_of[..]));
                    aligner.examine(tape, &at(&birole_align::LAYERS), sides, links, LINK_WEIGHT);
                }
            }
        }
        if !lessons.is_empty() {
            let vectors = tape.pool(at(&birole_views::LAYERS), words);
            self.0.examine_vectors(tape, vectors, &lessons);
        }
    }
}
