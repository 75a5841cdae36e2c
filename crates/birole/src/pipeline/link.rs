//! Links a pair's words, pairs its predicates, and describes each link that their candidates could have.

use birole_align::{Alignment, LinkFeatures, Proposal, WordAligner, pair_predicates};
use birole_record::{Frame, Record, Side};

use super::{encode::Encoded, propose::Heads};

/// The record's word links if it gives any, and else the aligner's. Given ones must have been checked.
pub(crate) fn align(record: &Record, encoded: [&Encoded; 2], aligner: &WordAligner) -> Alignment {
    let [source, target] = encoded.map(Encoded::subwords);
    let given = record
        .word_links
        .as_ref()
        .and_then(|links| Alignment::from_links(links, source.words.len(), target.words.len()).ok());
    given.unwrap_or_else(|| aligner.align(&source, &target))
}

/// Two frames that translate each other.
pub(crate) struct Pairing {
    /// Indices into the source's and the target's frames.
    pub(crate) frames: [usize; 2],
    /// For each source candidate with each target candidate.
    pub(crate) features: Vec<LinkFeatures>,
}

pub(crate) fn pair(sides: [&Side; 2], heads: [&Heads; 2], alignment: &Alignment) -> Vec<Pairing> {
    let [source, target] = sides.map(|side| side.frames.iter().map(|frame| frame.predicate.tokens).collect::<Vec<_>>());
    let pairings = pair_predicates(&source, &target, alignment).into_iter().map(<[usize; 2]>::from).map(|frames| {
        let names = [0, 1].map(|side| name(sides[side], &sides[side].frames[frames[side]]));
        let [source, target] = [0, 1].map(|side| Proposal {
            predicate: &names[side],
            candidates: &sides[side].frames[frames[side]].candidates,
            heads: heads[side],
        });
        Pairing { frames, features: LinkFeatures::all(source, target, alignment) }
    });
    pairings.collect()
}

/// What the link model calls a predicate: its lemma, or else its words as the encoder saw them.
fn name(side: &Side, frame: &Frame) -> String {
    match frame.roleset.as_deref().and_then(|roleset| roleset.split_once('.')) {
        Some((lemma, _)) => lemma.into(),
        None => {
            birole_tokens::spellings(&side.tokens[frame.predicate.tokens.indices()], &super::language(side)).concat()
        }
    }
}

/// Swaps a pair's sides, with all that refers to them.
pub(crate) fn reverse(record: &mut Record) {
    let Some(target) = &mut record.target else { return };
    std::mem::swap(&mut record.source, target);
    if let Some(links) = &mut record.word_links {
        links.iter_mut().for_each(|link| *link = (link.1, link.0));
        links.sort_unstable();
    }
    for pair in record.pairs.iter_mut().flatten() {
        (pair.source, pair.target) = (pair.target, pair.source);
        pair.links.iter_mut().for_each(|link| (link.source, link.target) = (link.target, link.source));
        pair.links.sort_by_key(|link| (link.source, link.target));
    }
    record.pairs.iter_mut().for_each(|pairs| pairs.sort_by_key(|pair| pair.source));
}
