//! Tunes the encoder, whole or through its adapters, together with the `span` view, on roles and on word links.
//!
//! The links keep the two languages' vectors together, which the roles alone would pull apart.

use birole_align::WordAligner;
use birole_encoder::{Adapters, Bundle, Encoder, Pieces, Tunable};
use birole_learn::{Learner, Params, Tape, end_to_end};
use birole_record::WordLink;
use birole_views::{Example, SpanLabeller};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{
    checkpoints::Checkpoints,
    fit::Fit,
    labelled::LabelledSentence,
    lessons::Hints,
    light_verbs::LightVerbs,
    schedule::{Schedule, Teaches},
};
use birole_pipeline::Error;

/// The weight of a subword's link beside that of a frame.
const LINK_WEIGHT: f32 = 0.1;
/// An encoder that is tuned whole learns at this share of the rate, or it would lose what it knows.
const WHOLE_RATE_SHARE: f32 = 0.25;
/// Each step rounds and updates all its weights, so it takes larger batches.
const WHOLE_BATCH_WORDS: usize = 1200;

/// The two networks that are tuned together.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Networks {
    pub(crate) adapters: Adapters,
    /// The encoder once it is tuned, if it is tuned whole.
    #[serde(deserialize_with = "owned_bundle")]
    pub(crate) bundle: Option<Bundle<'static>>,
    pub(crate) span: SpanLabeller,
}

fn owned_bundle<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Bundle<'static>>, D::Error> {
    Ok(Option::deserialize(deserializer)?.map(Bundle::into_owned))
}

pub(crate) struct Adapting<'a> {
    /// With any adapters or none: the tuned layers are read afresh from its file.
    pub(crate) encoder: &'a Encoder,
    /// Its statistics scale the vectors that the links are learnt on.
    pub(crate) aligner: &'a WordAligner,
    pub(crate) light_verbs: &'a LightVerbs,
    pub(crate) hints: &'a Hints,
    pub(crate) checkpoints: &'a Checkpoints,
}

impl Adapting<'_> {
    /// Tunes for one schedule. The `span` view must have had some training, or its first gradients would only disturb
    /// the encoder.
    pub(crate) fn train(&self, fit: Fit<'_>, start: Networks, schedule: &Schedule<'_>) -> Result<Networks, Error> {
        let Networks { mut adapters, mut span, .. } = start;
        let own = span.params().values().len();

        let sides = Vec::from_iter(
            schedule.records.iter().flat_map(|(record, teaches)| record.sides().map(|side| (side, *teaches))),
        );
        let targets = sides.par_iter().map(|&(side, teaches)| {
            let marked = if let Teaches::Frames(marked) = teaches { marked } else { None };
            LabelledSentence::without_vectors(side, marked, self.light_verbs)
        });
        let targets: Vec<LabelledSentence<'_>> = targets.collect();
        let examples = targets.iter().map(|it| Example { hint: self.hints.get(it.sentence.words()), ..it.example() });
        let examples = Vec::from_iter(examples);
        let pieces: Vec<Pieces> = examples.par_iter().map(|it| self.encoder.cut(it.sentence.words())).collect();
        let tunable = &Tunable::new(self.encoder, &adapters, span.params_mut(), &pieces)?;

        let places = end_to_end(schedule.records.iter().map(|(record, _)| record.sides().count()));
        let items = schedule.records.iter().zip(places).map(|((record, teaches), sides)| Item {
            tunable,
            aligner: self.aligner,
            pieces: &pieces[sides.clone()],
            roles: if matches!(teaches, Teaches::Frames(_)) { &examples[sides] } else { &[] },
            links: record.word_links.as_deref().unwrap_or_default(),
        });
        let items = Vec::from_iter(items);
        let student = Student { span, whole_from: self.encoder.folder().is_none().then_some(own) };
        let Student { mut span, .. } = fit.run(student, &items, schedule.epochs.clone(), self.checkpoints)?;

        let (params, bundle) = (span.params(), tunable.bundle(span.params()));
        if bundle.is_none() {
            adapters.params = params.values().skip(own).cloned().collect();
        }
        let values = params.values().take(own).cloned().collect();
        span.params_mut().set_values(values);
        Ok(Networks { adapters, bundle, span })
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Student {
    /// With the encoder's weights after its own.
    span: SpanLabeller,
    /// Where those start, if they are the whole encoder's.
    whole_from: Option<usize>,
}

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
        self.span.params()
    }

    fn params_mut(&mut self) -> &mut Params {
        self.span.params_mut()
    }

    fn instance<'a>(&self, Item { tunable, aligner, pieces, roles, links }: Self::Example<'a>) -> Self::Instance<'a> {
        Item {
            tunable,
            aligner,
            pieces,
            roles: roles.iter().map(|&example| self.span.instance(example)).collect(),
            links,
        }
    }

    fn words(instance: &Self::Instance<'_>) -> usize {
        instance.pieces.iter().map(|pieces| pieces.words().count()).sum()
    }

    fn batch_words(&self) -> usize {
        if self.whole_from.is_some() { WHOLE_BATCH_WORDS } else { self.span.batch_words() }
    }

    fn rate_shares(&self) -> Vec<f32> {
        let mut shares = self.span.rate_shares();
        self.whole_from.into_iter().for_each(|first| shares[first..].fill(WHOLE_RATE_SHARE));
        shares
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
            self.span.add_losses_from_vectors(tape, vectors, &instances);
        }
    }
}
