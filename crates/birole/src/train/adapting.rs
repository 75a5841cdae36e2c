//! Tunes the encoder's adapters together with the `span` view, on roles and on word links.
//!
//! The links keep the two languages' vectors together, which the roles alone would pull apart.

use birole_align::WordAligner;
use birole_encoder::{Adapters, Encoder, Pieces, Tunable};
use birole_learn::{Learner, Params, Tape, end_to_end};
use birole_record::WordLink;
use birole_views::{Example, SpanLabeller};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    checkpoints::Checkpoints,
    fit::Fit,
    light_verbs::LightVerbs,
    schedule::{Schedule, Teaches},
    targets::Target,
};
use crate::{
    Error,
    pipeline::encode::{DEPTHS, place},
};

/// The weight of a subword's link beside that of a frame.
const LINK_WEIGHT: f32 = 0.1;

/// The two networks that are tuned together.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Networks {
    pub(super) adapters: Adapters,
    pub(super) span: SpanLabeller,
}

pub(super) struct Adapting<'a> {
    /// With any adapters or none: the tuned layers are read afresh from its file.
    pub(super) encoder: &'a Encoder,
    /// Its statistics scale the vectors that the links are learnt on.
    pub(super) aligner: &'a WordAligner,
    pub(super) light_verbs: &'a LightVerbs,
    pub(super) checkpoints: &'a Checkpoints,
}

impl Adapting<'_> {
    /// The `span` view must have had some training, or its first gradients would only disturb the encoder.
    pub(super) fn train(&self, fit: Fit<'_>, start: Networks, schedule: &Schedule<'_>) -> Result<Networks, Error> {
        let Networks { mut adapters, mut span } = start;
        let own = span.params().values().count();
        *span.params_mut() = span.params().values().chain(adapters.params.values()).cloned().collect();

        let sides = Vec::from_iter(
            schedule.records.iter().flat_map(|(record, teaches)| record.sides().map(|side| (side, *teaches))),
        );
        let targets = sides.par_iter().map(|&(side, teaches)| {
            let marked = if let Teaches::Frames(marked) = teaches { marked } else { None };
            Target::without_vectors(side, marked, self.light_verbs)
        });
        let targets: Vec<Target<'_>> = targets.collect();
        let examples = Vec::from_iter(targets.iter().map(Target::example));
        let pieces: Vec<Pieces> = examples.par_iter().map(|it| self.encoder.cut(it.sentence.words())).collect();
        let tunable = &Tunable::new(self.encoder, &adapters, own, &pieces)?;

        let places = end_to_end(schedule.records.iter().map(|(record, _)| record.sides().count()));
        let tasks = schedule.records.iter().zip(places).map(|((record, teaches), sides)| Task {
            tunable,
            aligner: self.aligner,
            pieces: &pieces[sides.clone()],
            roles: if matches!(teaches, Teaches::Frames(_)) { &examples[sides] } else { &[] },
            links: record.word_links.as_deref().unwrap_or_default(),
        });
        let tasks = Vec::from_iter(tasks);
        let Student(mut span) = fit.run(Student(span), &tasks, schedule.epochs.clone(), self.checkpoints)?;

        adapters.params = span.params().values().skip(own).cloned().collect();
        *span.params_mut() = span.params().values().take(own).cloned().collect();
        Ok(Networks { adapters, span })
    }
}

/// The `span` view, with the adapters' weights after its own.
#[derive(Clone, Serialize, Deserialize)]
struct Student(SpanLabeller);

/// One record. A pair's roles and links are learnt from the same pass through the encoder.
#[derive(Clone, Copy)]
struct Task<'a, R> {
    tunable: &'a Tunable<'a>,
    aligner: &'a WordAligner,
    /// For each side.
    pieces: &'a [Pieces],
    /// For each side, or for none.
    roles: R,
    /// Sorted.
    links: &'a [WordLink],
}

impl Learner for Student {
    type Example<'a> = Task<'a, &'a [Example<'a>]>;
    type Lesson<'a> = Task<'a, Vec<<SpanLabeller as Learner>::Lesson<'a>>>;

    fn params(&self) -> &Params {
        self.0.params()
    }

    fn params_mut(&mut self) -> &mut Params {
        self.0.params_mut()
    }

    fn lesson<'a>(&self, Task { tunable, aligner, pieces, roles, links }: Self::Example<'a>) -> Self::Lesson<'a> {
        Task { tunable, aligner, pieces, roles: roles.iter().map(|&example| self.0.lesson(example)).collect(), links }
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
        for Task { aligner, pieces, roles, links, .. } in tasks {
            let rows = Vec::from_iter(rows.by_ref().take(pieces.len()));
            for ((lesson, pieces), rows) in roles.iter().zip(*pieces).zip(&rows) {
                lessons.push(lesson);
                words.extend(pieces.words().map(|word| rows.start + word.start..rows.start + word.end));
            }
            if !links.is_empty() {
                let sides = [0, 1].map(|side| (rows[side].clone(), &pieces[side].word_of[..]));
                aligner.examine(tape, &at(&birole_align::LAYERS), sides, links, LINK_WEIGHT);
            }
        }
        if !lessons.is_empty() {
            let vectors = tape.pool(at(&birole_views::LAYERS), words);
            self.0.examine_vectors(tape, vectors, &lessons);
        }
    }
}
