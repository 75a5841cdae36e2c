//! Fitting a model, and tuning its decoder.

mod cases;
mod chain;
mod checkpoints;
mod corpora;
mod span;
mod tuning;
mod vectors;
mod weights;

use birole_encoder::Encoder;
use birole_record::{Record, Side};
pub use chain::Training;
pub use tuning::Tuning;

use crate::{
    Error, Progress,
    model::Manifest,
    pipeline::{
        encode::{Encoded, encode, sentences},
        link::reverse,
    },
};

/// The paper's number of random starts for Powell's method.
const STARTS: usize = 30;

/// Puts each pair's sides in the model's order.
fn orient(pairs: &mut [Record], manifest: &Manifest) {
    pairs.iter_mut().filter(|pair| manifest.reverses(pair)).for_each(reverse);
}

/// Encodes pairs as labelling would.
fn encode_pairs(pairs: &[Record], encoder: &Encoder) -> Result<Vec<[Encoded; 2]>, Error> {
    let progress = Progress::new("Encoding for links", 0, Some(pairs.len()));
    let mut encoded = Vec::new();
    for chunk in pairs.chunks(100) {
        let sides: Vec<&Side> = chunk.iter().flat_map(Record::sides).collect();
        let mut sides = encode(encoder, &sides, sentences)?.into_iter();
        encoded.extend(std::iter::from_fn(|| Some([sides.next()?, sides.next()?])));
        progress.advance(chunk.len());
    }
    Ok(encoded)
}
