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

use crate::{
    checkpoints::Checkpoints,
    fit::Fit,
    labelled::LabelledSentence,
    light_verbs::LightVerbs,
    schedule::{Schedule, Teaches},
};
use birole_pipeline::Error;

/// The weight of a subword's link beside that of a frame.
const LINK_WEIGHT: f32 = 0.1;

/// The two networks that are tuned together.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Networks {
    pub(crate) adapters: Adapters,
    pub(crate) span: SpanLabeller,
}

pub(crate) struct Adapting<'a> {
    /// With any adapters or none: the tuned layers are read afresh from its file.
    pub(crate) encoder: &'a Encoder,
    /// Its statistics scale the vectors that the links are learnt on.
    pub(crate) aligner: &'a WordAligner,
    pub(crate) light_verbs: &'a LightVerbs,
    pub(crate) checkpoints: &'a Checkpoints,
}

impl Adapting<'_> {
    /// Tunes for one schedule. The `span` view must have had some training, or its first gradients would only disturb
    /// the encoder.
    pub(crate) fn train(&self, fit: Fit<'_>, start: Networks, schedule: &Schedule<'_>) -> Result<Networks, Error> {
        let Networks { mut adapters, mut span } = start;
        let own = span.params().values().count();
        *span.params_mut() = span.params().values().chain(adapters.params.values()).cloned().collect();

        let sides = Vec::from_iter(
            schedule.records.iter().flat_map(|(record, teaches)| record.sides().map(|side| (side, *teaches))),
        );
        let targets = sides.par_iter().map(|&(side, teaches)| {
            let marked = if let Teaches::Frames(marked) = teaches { marked } else { None };
            LabelledSentence::without_vectors(side, marked, self.light_verbs)
        });
        let targets: Vec<LabelledSentence<'_>> = targets.collect();
        let examples = Vec::from_iter(targets.iter().map(LabelledSentence::example));
        let pieces: Vec<Pieces> = examples.par_iter().map(|it| self.encoder.cut(it.sentence.words())).collect();
        let tunable = &Tunable::new(self.encoder, &adapters, own, &pieces)?;

        let places = end_to_end(schedule.records.iter().map(|(record, _)| record.sides().count()));
        let items = schedule.records.iter().zip(places).map(|((record, teaches), sides)| Item {
            tunable,
            aligner: self.aligner,
            pieces: &pieces[sides.clone()],
            roles: if matches!(teaches, Teaches::Frames(_)) { &examples[sides] } else { &[] },
            links: record.word_links.as_deref().unwrap_or_default(),
        });
        let items = Vec::from_iter(items);
        let Student(mut span) = fit.run(Student(span), &items, schedule.epochs.clone(), self.checkpoints)?;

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
struct Item<'a, R> {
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
    type Example<'a> = Item<'a, &'a [Example<'a>]>;
    type Instance<'a> = Item<'a, Vec<<SpanLabeller as Learner>::Instance<'a>>>;

    fn params(&self) -> &Params {
        self.0.params()
    }

    fn params_mut(&mut self) -> &mut Params {
        self.0.params_mut()
    }

    fn instance<'a>(&self, Item { tunable, aligner, pieces, roles, links }: Self::Example<'a>) -> Self::Instance<'a> {
        Item { tunable, aligner, pieces, roles: roles.iter().map(|&example| self.0.instance(example)).collect(), links }
    }

    fn words(instance: &Self::Instance<'_>) -> usize {
        instance.pieces.iter().map(|pieces| pieces.words().count()).sum()
    }

    fn add_losses(&self, tape: &mut Tape<'_>, items: &[&Self::Instance<'_>]) {
        let sentences = Vec::from_iter(items.iter().flat_map(|item| item.pieces));
        let (tunable, description) = (items[0].tunable, items[0].tunable.description());
        let layers = tunable.run(tape, &sentences, &description.layers());
        let at = |wanted: &[usize]| Vec::from_iter(description.select(&layers, wanted).into_iter().copied());
        let mut rows = end_to_end(sentences.iter().map(|pieces| pieces.word_of.len())).into_iter();
        let (mut instances, mut words) = (Vec::new(), Vec::new());
        for Item { aligner, pieces, roles, links, .. } in items {
            let rows = Vec::from_iter(rows.by_ref().take(pieces.len()));
            for ((instance, pieces), rows) in roles.iter().zip(*pieces).zip(&rows) {
                instances.push(instance);
                words.extend(pieces.words().map(|word| rows.start + word.start..rows.start + word.end));
            }
            if !links.is_empty() {
                let sides = [0, 1].map(|side| (rows[side].clone(), &pieces[side].word_of[..]));
                aligner.add_losses(tape, &at(&description.link_layers), sides, links, LINK_WEIGHT);
            }
        }
        if !instances.is_empty() {
            let vectors = tape.pool(at(&description.label_layers), words);
            self.0.add_losses_from_vectors(tape, vectors, &instances);
        }
    }
}
