//! The word links that the encoder is taught: a teacher's where the bitext has them, and else its own sure ones.

use std::collections::{HashMap, HashSet};

use birole_align::WordAligner;
use birole_encoder::Encoder;
use birole_record::{Record, WordLink};
use rayon::prelude::*;

use crate::{
    checkpoints::{Checkpoints, key},
    corpora::Corpus,
    vectors::CachedEncoder,
};
use birole_pipeline::{
    Error, Task,
    stages::encode::{Encoded, encode, whole},
};

/// The aligner's statistics are measured on this many pairs, and this many are encoded at once.
const CHUNK: usize = 500;

/// Moves the links of each pair of `bitext` that is also a labelled pair onto that one, so that one pass through the
/// encoder teaches both. Then each pair stands in `bitext` once, with links if any copy had them.
pub(crate) fn share(bitext: &mut Vec<Record>, corpora: &mut [Corpus]) {
    let texts = |record: &Record| Vec::from_iter(record.sides().map(|side| side.text.clone()));
    let ranges = |record: &Record| Vec::from_iter(record.sides().flat_map(|side| &side.tokens).map(|it| it.chars));
    let linked = bitext.iter().filter(|record| record.word_links.is_some());
    let linked: HashMap<_, _> = linked.map(|record| ((texts(record), ranges(record)), record)).collect();
    let mut seen = HashSet::new();
    for record in corpora.iter_mut().flat_map(|corpus| &mut corpus.records) {
        record.word_links = linked.get(&(texts(record), ranges(record))).and_then(|it| it.word_links.clone());
        seen.extend(record.word_links.is_some().then(|| texts(record)));
    }
    bitext.sort_by_key(|record| record.word_links.is_none());
    bitext.retain(|record| seen.insert(texts(record)));
}

/// Fits the aligner's statistics on a sample of `records`.
pub(crate) fn fit_aligner(encoder: &Encoder, records: &[&Record]) -> Result<WordAligner, Error> {
    let sample = records.iter().step_by(records.len().div_ceil(CHUNK).max(1));
    let encoded = encode(encoder, &Vec::from_iter(sample.flat_map(|record| record.sides())), whole)?;
    Ok(WordAligner::fit(encoded.iter().map(Encoded::subwords)))
}

/// Gives each pair that has no links those that the encoder is sure of (Dou and Neubig 2021).
pub(crate) fn link_the_rest(
    bitext: &mut [Record],
    encoder: &CachedEncoder<'_>,
    aligner: &WordAligner,
    checkpoints: &Checkpoints,
) -> Result<(), Error> {
    let pairs = Vec::from_iter(bitext.iter_mut().filter(|record| record.word_links.is_none()));
    let links: Vec<Vec<WordLink>> =
        checkpoints.get("sure-links", key(&(encoder.fingerprint, aligner, &pairs)), || {
            let (progress, mut links) =
                (Task::start(&checkpoints.monitor, "Linking the bitext", 0, pairs.len()), Vec::new());
            for records in pairs.chunks(CHUNK) {
                let encoded =
                    encode(&encoder.encoder, &Vec::from_iter(records.iter().flat_map(|it| it.sides())), whole)?;
                let align = |sides: &[Encoded]| aligner.align(&sides[0].subwords(), &sides[1].subwords()).sure_links();
                links.par_extend(encoded.par_chunks(2).map(align));
                progress.advance(records.len());
            }
            Ok(links)
        })?;
    pairs.into_iter().zip(links).for_each(|(record, links)| record.word_links = Some(links));
    Ok(())
}
