//! Predicate pairs as the decoder will meet them, each beside its right answer.

use birole_align::{LinkFeatures, LinkModel, WordAligner};
use birole_record::{Candidate, Frame, Record, Role, Side, TokenRange};
use birole_views::SpanLabeller;

use crate::pipeline::{
    encode::Encoded,
    link::{Pairing, align, pair},
    propose::{Heads, propose},
};

/// One pair of predicates.
pub(super) struct Case {
    /// The index of its record.
    pub(super) record: usize,
    pub(super) candidates: [Vec<Candidate>; 2],
    pub(super) gold: [Vec<(Role, TokenRange)>; 2],
    /// The spans that the gold links join.
    pub(super) gold_links: Vec<[TokenRange; 2]>,
    features: Vec<LinkFeatures>,
}

impl Case {
    /// pa for each source candidate with each target candidate.
    pub(super) fn link_scores(&self, model: &LinkModel) -> Vec<f32> {
        self.features.iter().map(|features| model.probability(features)).collect()
    }

    /// Each possible link, and whether it is a gold link between two right candidates.
    fn link_examples(&self) -> impl Iterator<Item = (&LinkFeatures, bool)> {
        let right = |side: usize, candidate: &Candidate| {
            self.gold[side].iter().any(|(role, tokens)| (role, *tokens) == (&candidate.role, candidate.tokens))
        };
        let [source, target] = &self.candidates;
        let linked = source.iter().flat_map(|ours| target.iter().map(move |theirs| (ours, theirs))).map(
            move |(ours, theirs)| {
                right(0, ours) && right(1, theirs) && self.gold_links.contains(&[ours.tokens, theirs.tokens])
            },
        );
        self.features.iter().zip(linked)
    }
}

pub(super) fn fit_links<'a>(cases: impl Iterator<Item = &'a Case>) -> LinkModel {
    LinkModel::fit(&cases.flat_map(Case::link_examples).collect::<Vec<_>>())
}

/// A gold pair with a labeller's candidates for its predicates.
pub(super) struct Proposed {
    pub(super) record: Record,
    heads: Vec<Heads>,
}

impl Proposed {
    pub(super) fn new(gold: &Record, encoded: &[Encoded; 2], labeller: &SpanLabeller) -> Self {
        let mut record = gold.clone();
        // Users bring raw text, so the link model must learn how far predicted heads can be trusted.
        record
            .sides_mut()
            .flat_map(|side| &mut side.tokens)
            .for_each(|token| (token.head, token.deprel) = (None, None));
        record.word_links = None;
        let heads = propose(labeller, &mut record.sides_mut().zip(encoded).collect::<Vec<_>>(), None);
        Self { record, heads }
    }

    /// Its automatic predicate pairs, which are what the paper tunes and scores on.
    pub(super) fn cases(&self, index: usize, encoded: &[Encoded; 2], aligner: &WordAligner) -> Vec<Case> {
        let sides: Vec<&Side> = self.record.sides().collect();
        let alignment = align(&self.record, encoded.each_ref(), aligner);
        let pairings = pair([sides[0], sides[1]], [&self.heads[0], &self.heads[1]], &alignment);
        let cases = pairings.into_iter().map(|Pairing { frames: indices, features }| {
            let frames: [&Frame; 2] = [0, 1].map(|side| &sides[side].frames[indices[side]]);
            let gold =
                frames.map(|frame| Vec::from_iter(frame.arguments.iter().map(|it| (it.role.clone(), it.span.tokens))));
            let gold_pairs = self.record.pairs.iter().flatten().filter(|pair| [pair.source, pair.target] == indices);
            let gold_links =
                gold_pairs.flat_map(|pair| &pair.links).map(|link| [gold[0][link.source].1, gold[1][link.target].1]);
            let gold_links = gold_links.collect();
            Case { record: index, candidates: frames.map(|frame| frame.candidates.clone()), gold, gold_links, features }
        });
        cases.collect()
    }
}
