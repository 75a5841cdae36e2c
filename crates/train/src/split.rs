//! Holds records out of training.

use birole_record::Record;

use crate::corpora::Corpus;

/// From each corpus, a tenth is held out to be scored on, and no more than this many.
const MOST_VALIDATION: usize = 40;
/// About this many pairs are held out for calibration, unless that is more than half of all.
const CALIBRATION_PAIRS: usize = 1400;

/// Takes out the records that the model is scored on before and after, and never trains on.
pub(crate) fn validation(corpora: &mut [Corpus]) -> Vec<Record> {
    let whole = corpora.iter_mut().filter(|corpus| corpus.marked.is_some());
    let taken = whole.flat_map(|corpus| {
        let count = corpus.records.len().div_ceil(10).min(MOST_VALIDATION);
        take(&mut corpus.records, count, |_| true)
    });
    taken.collect()
}

/// Takes out the pairs that the link models, the rescorers and the decoder's weights are fitted on. On its own training
/// sentences a labeller is nearly always right, so nothing could be learnt from its candidates there.
pub(crate) fn calibration(corpora: &mut [Corpus]) -> Vec<Corpus> {
    let is_paired = |record: &Record| record.pairs.is_some();
    let is_linked =
        |corpus: &Corpus| corpus.records.iter().flat_map(|it| it.pairs.iter().flatten()).any(|it| !it.links.is_empty());
    let pairs = |corpus: &Corpus| {
        if is_linked(corpus) { corpus.records.iter().filter(|record| is_paired(record)).count() } else { 0 }
    };
    let share = (CALIBRATION_PAIRS as f64 / corpora.iter().map(pairs).sum::<usize>() as f64).min(0.5);
    let taken = corpora.iter_mut().map(|corpus| {
        let count = (share * pairs(corpus) as f64).ceil() as usize;
        let records = take(&mut corpus.records, count, is_paired);
        corpus.with_records(records)
    });
    taken.filter(|corpus| !corpus.records.is_empty()).collect()
}

/// About `count` of the `eligible` records, but never all records. They are chosen by a hash of their text, so copies of
/// a sentence stay together.
fn take(records: &mut Vec<Record>, count: usize, eligible: impl Fn(&Record) -> bool) -> Vec<Record> {
    let hash = |record: &Record| crc32fast::hash(record.source.text.as_bytes());
    let mut hashes = Vec::from_iter(records.iter().filter(|record| eligible(record)).map(hash));
    hashes.sort_unstable();
    let Some(&limit) = hashes.get(count).or(hashes.last()) else { return Vec::new() };
    records.extract_if(.., |record| eligible(record) && hash(record) < limit).collect()
}
