//! Lets a trained model's `span` view go on learning from a few corrected sentences.
//!
//! The encoder stays as it is, so every other part still fits. Both languages share the view's weights, so it also
//! rehearses its own labels in a language that the corrections lack.

use std::collections::BTreeSet;

use birole_record::{Record, Side};
use birole_views::Predicates;

use crate::{
    Training,
    checkpoints::{Checkpoints, fingerprint, key},
    corpora::{Corpora, Corpus},
    frozen::Frozen,
    labelled::LabelledSentence,
    light_verbs::LightVerbs,
    teacher,
    vectors::CachedEncoder,
};
use birole_pipeline::{Error, model::Model, stages::language};

const RATE: f32 = 7e-4;
/// A smaller corpus is repeated within each epoch, or there would be too few steps to learn a new role.
const LEAST_EPOCH_WORDS: usize = 8000;
const MOST_REPEATS: usize = 10;
/// Chinese and English sentences of the everyday corpus, one a line.
const REHEARSAL: &str = include_str!("rehearsal.txt");

pub(crate) fn train(
    training: &Training,
    mut model: Model,
    corpora: Corpora,
    checkpoints: &Checkpoints,
) -> Result<Model, Error> {
    let encoder = CachedEncoder::open(training, &model, checkpoints)?;
    model.manifest.check(&encoder.encoder)?;
    let rehearsal = rehearsal(training, &model, &corpora.labelled, checkpoints)?;
    let light_verbs = LightVerbs::default();
    let (targets, rehearsal) =
        (encoder.targets(&corpora.labelled, &light_verbs)?, encoder.targets(&rehearsal, &light_verbs)?);

    let mut span = model.labellers.span.clone();
    span.extend(&Vec::from_iter(targets.iter().map(LabelledSentence::example)), corpora.lexicon);
    let words: usize = targets.iter().map(|target| target.side.tokens.len()).sum();
    let repeats = LEAST_EPOCH_WORDS.div_ceil(words).min(MOST_REPEATS);
    let frozen = Frozen::new("labeller", RATE, training.epochs, &targets, &encoder);
    let frozen = Frozen { repeats, rehearsal: &rehearsal, rehearsed: repeats * targets.len(), ..frozen };
    model.labellers.span = frozen.train(span, checkpoints)?;
    Ok(model)
}

/// The built-in sentences of each language that `corpora` lack, as `model` labels them.
fn rehearsal(
    training: &Training,
    model: &Model,
    corpora: &[Corpus],
    checkpoints: &Checkpoints,
) -> Result<Vec<Corpus>, Error> {
    let known = BTreeSet::from_iter(corpora.iter().flat_map(Corpus::sides).map(language));
    let sentences = REHEARSAL.lines().map(Side::raw).filter(|side| !known.contains(&language(side))).map(|mut side| {
        (side.lang, side.tokens) =
            (Some(language(&side).code().into()), model.tokenizer.tokenize(&side.text, language(&side)));
        Record::new("", side, None)
    });
    let sentences = Vec::from_iter(sentences);
    // Half rehearse which words are verbs. The others rehearse the roles of nouns too, but without tags they cannot
    // tell a verb from a noun, so they count as partly marked.
    let halves = [(Predicates::Verbs, Some(Predicates::Verbs)), (Predicates::All, None)].into_iter().enumerate();
    let halves = halves.map(|(half, (predicates, marked))| {
        let records = Vec::from_iter(sentences.iter().skip(half).step_by(2).cloned());
        let inputs = key(&(&records, fingerprint(&(&model.adapters, &model.labellers.span))));
        let teacher = || training.labeller(model.clone(), |it| (it.predicates, it.candidates) = (predicates, true));
        let records = teacher::label("rehearsed", records, inputs, checkpoints, teacher)?;
        Ok(Corpus { name: "the rehearsed text".into(), records, marked })
    });
    halves.collect()
}
