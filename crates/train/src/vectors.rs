//! Runs the encoder over corpora once. While it does not learn, an epoch then costs only the network on top.

use birole_encoder::Encoder;
use birole_record::Side;
use birole_views::Sentence;
use half::f16;

use crate::{
    Training,
    checkpoints::{Checkpoints, fingerprint, key},
    corpora::Corpus,
    labelled::LabelledSentence,
    light_verbs::LightVerbs,
};
use birole_pipeline::{
    Error, Task,
    model::Model,
    stages::{
        encode::{encode, whole},
        language, normalised_words,
    },
};

/// How many sentences one checkpoint holds.
const CHUNK: usize = 500;

/// An encoder whose vectors are kept among the checkpoints.
pub(crate) struct CachedEncoder<'a> {
    pub(crate) encoder: Encoder,
    /// A checksum of it with its adapters.
    pub(crate) fingerprint: u32,
    checkpoints: &'a Checkpoints,
}

impl<'a> CachedEncoder<'a> {
    /// The encoder as `model` has tuned it so far.
    pub(crate) fn open(training: &Training, model: &Model, checkpoints: &'a Checkpoints) -> Result<Self, Error> {
        let encoder = model.open_any_encoder(training.encoder.as_deref(), training.precision, &training.monitor)?;
        let tuned = fingerprint(&(&model.adapters, model.bundle.as_deref()));
        Ok(Self { fingerprint: key(&(encoder.checksum(), tuned)), encoder, checkpoints })
    }

    /// One target for each side of each corpus, with its vectors.
    pub(crate) fn targets<'c>(
        &self,
        corpora: impl IntoIterator<Item = &'c Corpus>,
        light_verbs: &LightVerbs,
    ) -> Result<Vec<LabelledSentence<'c>>, Error> {
        let mut targets = Vec::new();
        for corpus in corpora {
            let sides = corpus.sides().zip(self.sentences(corpus)?);
            targets.extend(
                sides.map(|(side, sentence)| LabelledSentence::new(side, sentence, corpus.marked, light_verbs)),
            );
        }
        Ok(targets)
    }

    fn sentences(&self, corpus: &Corpus) -> Result<Vec<Sentence>, Error> {
        let sides: Vec<&Side> = corpus.sides().collect();
        let progress = Task::start(&self.checkpoints.monitor, format!("Encoding {}", corpus.name), 0, sides.len());
        let mut sentences = Vec::new();
        for sides in sides.chunks(CHUNK) {
            let words: Vec<_> = sides.iter().map(|side| normalised_words(side)).collect();
            let key = key(&(&words, self.fingerprint, &self.encoder.description().label_layers));
            let vectors: Vec<Vec<f16>> = self.checkpoints.get(&format!("vectors-{key:08x}"), key, || {
                let encoded = encode(&self.encoder, sides, whole)?;
                Ok(encoded.iter().flat_map(|side| &side.sentences).map(|(_, it)| it.vectors().to_vec()).collect())
            })?;
            let parts = sides.iter().zip(words).zip(vectors);
            sentences
                .extend(parts.map(|((side, words), vectors)| Sentence::from_vectors(language(side), words, vectors)));
            progress.advance(sides.len());
        }
        Ok(sentences)
    }
}
