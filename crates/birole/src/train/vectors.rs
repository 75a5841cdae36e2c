//! Runs the encoder over corpora once. While it does not learn, an epoch then costs only the network on top.

use birole_encoder::{Adapters, Encoder};
use birole_record::Side;
use birole_views::{LAYERS, Sentence};
use half::f16;

use super::{
    Training,
    checkpoints::{Checkpoints, fingerprint, key},
    corpora::Corpus,
    light_verbs::LightVerbs,
    targets::Target,
};
use crate::{
    Error, Progress,
    model::open_encoder,
    pipeline::{
        encode::{encode, whole},
        language, spellings,
    },
};

/// How many sentences one checkpoint holds.
const CHUNK: usize = 500;

/// An encoder whose vectors are kept among the checkpoints.
pub(super) struct CachedEncoder<'a> {
    pub(super) encoder: Encoder,
    /// A checksum of it with its adapters.
    pub(super) fingerprint: u32,
    checkpoints: &'a Checkpoints,
}

impl<'a> CachedEncoder<'a> {
    pub(super) fn open(training: &Training, adapters: &Adapters, checkpoints: &'a Checkpoints) -> Result<Self, Error> {
        let encoder = open_encoder(training.encoder.as_deref(), adapters, training.precision)?;
        Ok(Self { fingerprint: key(&(encoder.checksum(), fingerprint(adapters))), encoder, checkpoints })
    }

    /// One target for each side of each corpus, with its vectors.
    pub(super) fn targets<'c>(
        &self,
        corpora: impl IntoIterator<Item = &'c Corpus>,
        light_verbs: &LightVerbs,
    ) -> Result<Vec<Target<'c>>, Error> {
        let mut targets = Vec::new();
        for corpus in corpora {
            let sides = corpus.sides().zip(self.sentences(corpus)?);
            targets.extend(sides.map(|(side, sentence)| Target::new(side, sentence, corpus.marked, light_verbs)));
        }
        Ok(targets)
    }

    fn sentences(&self, corpus: &Corpus) -> Result<Vec<Sentence>, Error> {
        let sides: Vec<&Side> = corpus.sides().collect();
        let progress = Progress::new(format!("Encoding {}", corpus.name), 0, Some(sides.len()));
        let mut sentences = Vec::new();
        for sides in sides.chunks(CHUNK) {
            let words: Vec<_> = sides.iter().map(|side| spellings(side)).collect();
            let key = key(&(&words, self.fingerprint, LAYERS));
            let vectors: Vec<Vec<f16>> = self.checkpoints.get(&format!("vectors-{key:08x}"), key, || {
                let encoded = encode(&self.encoder, sides, whole)?;
                Ok(encoded.iter().flat_map(|side| &side.sentences).map(|(_, it)| it.vectors().to_vec()).collect())
            })?;
            let parts = sides.iter().zip(words).zip(vectors);
            sentences
                .extend(parts.map(|((side, words), vectors)| Sentence::from_vectors(&language(side), words, vectors)));
            progress.advance(sides.len());
        }
        Ok(sentences)
    }
}
