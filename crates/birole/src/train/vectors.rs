//! Runs the encoder over a corpus once. While it does not learn, an epoch then costs only the labeller.

use birole_encoder::Encoder;
use birole_record::Side;
use birole_views::{LAYERS, Sentence};
use half::f16;

use super::{
    checkpoints::{Checkpoints, key},
    corpora::Corpus,
};
use crate::{
    Error, Progress,
    pipeline::{
        encode::{encode, whole},
        language, spellings,
    },
};

/// How many sentences one checkpoint holds.
const CHUNK: usize = 500;

/// One sentence for each of the corpus's sides. `fingerprint` is a checksum of the encoder with its adapters.
pub(super) fn encode_corpus(
    corpus: &Corpus,
    encoder: &Encoder,
    fingerprint: u32,
    checkpoints: &Checkpoints,
) -> Result<Vec<Sentence>, Error> {
    let sides: Vec<&Side> = corpus.sides().collect();
    let progress = Progress::new(format!("Encoding {}", corpus.name), 0, Some(sides.len()));
    let mut sentences = Vec::new();
    for sides in sides.chunks(CHUNK) {
        let words: Vec<_> = sides.iter().map(|side| spellings(side)).collect();
        let key = key(&(&words, fingerprint, LAYERS));
        let vectors: Vec<Vec<f16>> = checkpoints.get(&format!("vectors-{key:08x}"), key, || {
            let encoded = encode(encoder, sides, whole)?;
            Ok(encoded
                .iter()
                .flat_map(|side| &side.sentences)
                .map(|(_, sentence)| sentence.vectors().to_vec())
                .collect())
        })?;
        let parts = sides.iter().zip(words).zip(vectors);
        sentences.extend(parts.map(|((side, words), vectors)| Sentence::from_vectors(&language(side), words, vectors)));
        progress.advance(sides.len());
    }
    Ok(sentences)
}
