//! What checking takes from the encoder's pass over a pair. Training keeps it, so that it encodes each pair once.

use birole_encoder::Encoder;
use birole_learn::{Matrix, dot};
use birole_pipeline::{Error, PairAnalysis};
use birole_record::Record;
use half::{f16, vec::HalfFloatVecExt};
use serde::{Deserialize, Serialize};

use crate::words::positive_stem;

/// The encoder's view of a pair. Side 0 is the source.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reading {
    pub(crate) words: [Vec<ReadWord>; 2],
    /// For each source word with each target word: how strongly they are linked, and their cosine out of context.
    pub(crate) strengths: Matrix,
    pub(crate) likeness: Matrix,
    /// Each subword's best cosine on the other side, averaged both ways.
    pub(crate) similarity: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ReadWord {
    /// As the encoder saw it.
    pub(crate) form: String,
    /// Each of its subwords' best cosine on the other side.
    pub(crate) cosines: Vec<f32>,
    /// In context, and of length 1.
    pub(crate) vector: Vec<f16>,
    /// If it looks like `unsafe`, its cosine with `safe` out of context, and that one's best on the other side.
    pub(crate) stem_likeness: Option<[f32; 2]>,
}

fn largest(values: &[f32]) -> f32 {
    values.iter().copied().fold(-1.0, f32::max)
}

impl Reading {
    /// Nothing if a side has no tokens.
    pub fn new(record: &Record, analysis: &PairAnalysis<'_>, encoder: &Encoder) -> Result<Option<Self>, Error> {
        if record.sides().any(|side| side.tokens.is_empty()) {
            return Ok(None);
        }
        let [source, target] = analysis.encoded.map(|side| encoder.directions(&side.words));
        let (directions, cosines, vectors) = ([source?, target?], analysis.cosines(), analysis.word_vectors());
        let best = [&cosines, &cosines.transposed()].map(|it| Vec::from_iter(it.data().chunks(it.cols()).map(largest)));

        let mut words = [Vec::new(), Vec::new()];
        for side in 0..2 {
            let (subwords, mut first) = (analysis.encoded[side].subwords(), 0);
            for (at, (form, pieces)) in subwords.words.iter().zip(subwords.word_of.chunk_by(usize::eq)).enumerate() {
                let stem =
                    positive_stem(&form.to_lowercase()).map(|stem| encoder.directions(&[stem.into()])).transpose()?;
                let stem_likeness = stem.map(|stem| {
                    [
                        dot(stem.data(), directions[side].row(at)),
                        largest(stem.times_transposed(&directions[1 - side]).data()),
                    ]
                });
                let (vector, cosines) = (vectors[side].row(at), best[side][first..][..pieces.len()].to_vec());
                let length = dot(vector, vector).sqrt().max(1e-6);
                let vector = Vec::from_f32_slice(&Vec::from_iter(vector.iter().map(|value| value / length)));
                words[side].push(ReadWord { form: form.clone(), cosines, vector, stem_likeness });
                first += pieces.len();
            }
        }
        let [rows, cols] = words.each_ref().map(Vec::len);
        let strengths = (0..rows * cols).map(|cell| analysis.strength(0, cell / cols, cell % cols)).collect();
        let similarity = best.iter().map(|values| values.iter().sum::<f32>() / values.len() as f32 / 2.0).sum();
        let likeness = directions[0].times_transposed(&directions[1]);
        Ok(Some(Self { words, strengths: Matrix::from_vec(rows, cols, strengths), likeness, similarity }))
    }

    /// The length of its words' vectors.
    pub fn width(&self) -> usize {
        self.words[0][0].vector.len()
    }
}
