//! Links a pair's words, pairs its predicates, and describes each link that their candidates could have.

use birole_align::{
    Alignment, LinkFeatures, Phrases, Proposal, StatisticalAligner, Symmetry, WordAligner, pair_predicates,
};
use birole_decode::FLOOR;
use birole_record::{Candidate, Frame, Record, Side};
use rayon::prelude::*;

use super::{encode::Encoded, normalised_words, propose::Proposals};
use crate::{Ensemble, View};

/// A loaded aligner.
pub enum Linker<'a> {
    /// Compares the encoder's vectors.
    Encoder(&'a WordAligner),
    /// With the links that it learnt for each record.
    Statistical(StatisticalAligner),
}

impl Linker<'_> {
    /// Learns from the records' pairs of sides. A record that is no pair gives nothing.
    pub fn statistical<'r>(
        records: impl IndexedParallelIterator<Item = Option<[&'r Side; 2]>>,
        symmetry: Symmetry,
    ) -> Self {
        let words = |sides: Option<[&Side; 2]>| sides.map(|sides| sides.map(normalised_words)).unwrap_or_default();
        let words: Vec<[Vec<String>; 2]> = records.map(words).collect();
        let pairs: Vec<_> = words.iter().map(|sides| sides.each_ref().map(Vec::as_slice)).collect();
        Self::Statistical(StatisticalAligner::align_corpus(&pairs, symmetry))
    }

    /// The word links that the record at `index` gives, which must have been checked, or else the aligner's.
    /// A record that is no pair has none.
    ///
    /// Given links have no strengths. If they are just the aligner's, as when its output is labelled again, they get
    /// its strengths back, so that the result is the same.
    pub fn align(&self, index: usize, record: &Record, encoded: &[Encoded]) -> Option<Alignment> {
        let [source, target] = encoded.as_array::<2>()?.each_ref().map(Encoded::subwords);
        let own = match self {
            Self::Encoder(_) if source.layers.is_empty() => Alignment::default(),
            Self::Encoder(aligner) => aligner.align(&source, &target),
            Self::Statistical(aligner) => aligner.alignment(index),
        };
        let given = record.word_links.as_ref().filter(|links| *links != own.links());
        given.and_then(|links| Alignment::from_links(links, source.words.len(), target.words.len()).ok()).or(Some(own))
    }
}

/// Two frames that translate each other.
pub struct Pairing {
    /// Indices into the source's and the target's frames.
    pub frames: [usize; 2],
    /// For each source candidate with each target candidate.
    pub features: Vec<LinkFeatures>,
}

/// Pairs the frames of a record that has two sides. With the `projection` view, each paired frame's candidate set gains what its partner has.
pub fn pair(
    record: &Record,
    encoded: &[Encoded],
    proposals: &mut [Proposals],
    alignment: Option<&Alignment>,
    ensemble: &Ensemble,
    aligner: &WordAligner,
) -> Vec<Pairing> {
    let (Some(target), [source_vectors, target_vectors], Some(alignment)) = (&record.target, encoded, alignment) else {
        return Vec::new();
    };
    let (sides, encoded) = ([&record.source, target], [source_vectors, target_vectors]);
    let [source, target] = sides.map(|side| side.frames.iter().map(|frame| frame.predicate.tokens).collect::<Vec<_>>());
    let pairs = Vec::from_iter(pair_predicates(&source, &target, alignment).into_iter().map(<[usize; 2]>::from));
    if ensemble.views.contains(&View::Projection) {
        project(&pairs, encoded, proposals, alignment);
    }
    // The other views may run without the encoder, so their link models must do without its vectors.
    let vectors =
        encoded.map(|side| (ensemble.has_span() && !pairs.is_empty()).then(|| aligner.word_vectors(&side.subwords())));
    let pairings = pairs.into_iter().map(|frames| {
        let names = [0, 1].map(|side| name(sides[side], &sides[side].frames[frames[side]]));
        let [source, target] = [0, 1].map(|side| Proposal {
            predicate: &names[side],
            candidates: proposals[side].candidate_sets[frames[side]].candidates(),
            heads: &proposals[side].heads,
            vectors: vectors[side].as_ref(),
        });
        Pairing { frames, features: LinkFeatures::all(source, target, alignment) }
    });
    pairings.collect()
}

/// A projected candidate scores below the floor of the side's own candidates, so it is chosen only if it gets a link.
fn project(pairs: &[[usize; 2]], encoded: [&Encoded; 2], proposals: &mut [Proposals], alignment: &Alignment) {
    let phrases = [0, 1].map(|side| Phrases::new(&encoded[side].words, &proposals[side].heads));
    let towards =
        [alignment.links().iter().map(|&(source, target)| (target, source)).collect(), alignment.links().to_vec()];
    for frames in pairs {
        for (from, to) in [(0, 1), (1, 0)] {
            let [theirs, ours] = [from, to].map(|side| &proposals[side].candidate_sets[frames[side]]);
            let projected = phrases[to].project(theirs.candidates(), &towards[to], ours.predicate).into_iter();
            proposals[to].candidate_sets[frames[to]]
                .extend(projected.map(|it| Candidate { score: it.score * FLOOR / 2.0, ..it }));
        }
    }
}

/// What the link model calls a predicate: its lemma, or else its words as the encoder saw them.
fn name(side: &Side, frame: &Frame) -> String {
    match frame.roleset.as_deref().and_then(|roleset| roleset.split_once('.')) {
        Some((lemma, _)) => lemma.into(),
        None => birole_tokens::normalised_words(&side.tokens[frame.predicate.tokens.indices()], super::language(side))
            .concat(),
    }
}
