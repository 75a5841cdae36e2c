//! Predicates and their pairs as the decoder will meet them, each beside its right answer.

use birole_align::{LinkFeatures, Symmetry, WordAligner};
use birole_decode::{Inference, Offer};
use birole_encoder::Encoder;
use birole_record::{Candidate, Frame, Record, Role, Side, TokenRange, Tree};
use rayon::prelude::*;

use crate::{
    Aligner, Error, Mix, Progress,
    model::{Judge, Labellers, Manifest},
    pipeline::{
        encode::{Encoded, encode, sentences},
        language,
        link::{Linker, Pairing, pair, reverse},
        propose::{Input, Proposals, propose},
        trees,
    },
};

/// A pair of predicates, or one predicate on its language's side with nothing on the other.
#[derive(Default)]
pub(super) struct Case {
    /// The index of its record.
    pub(super) record: usize,
    pub(super) offers: [Offer; 2],
    pub(super) gold: [Vec<(Role, TokenRange)>; 2],
    /// The spans that the gold links join.
    pub(super) gold_links: Vec<[TokenRange; 2]>,
    pub(super) features: Vec<LinkFeatures>,
}

impl Case {
    /// The offers as the decoder gets them.
    pub(super) fn judged(&self, judge: &Judge, link_scores: &[f32], inference: Inference) -> [Offer; 2] {
        judge.paired(self.offers.each_ref(), &self.features, link_scores, inference)
    }

    pub(super) fn is_right(&self, side: usize, candidate: &Candidate) -> bool {
        self.gold[side].iter().any(|(role, tokens)| (role, *tokens) == (&candidate.role, candidate.tokens))
    }
}

/// Gold records, encoded and parsed as labelling would.
pub(super) struct Trial<'a> {
    records: Vec<Record>,
    /// For each record, each of its sides.
    pub(super) encoded: Vec<Vec<Encoded>>,
    trees: Vec<Vec<Vec<Tree>>>,
    labellers: &'a Labellers,
}

impl<'a> Trial<'a> {
    /// Gold trees and word links are set aside: users bring raw text, so what is fitted must know the predicted ones.
    pub(super) fn new(
        mut records: Vec<Record>,
        manifest: &Manifest,
        encoder: &Encoder,
        labellers: &'a Labellers,
        tree_count: usize,
    ) -> Result<Self, Error> {
        for record in &mut records {
            record.word_links = None;
            for side in record.sides_mut() {
                side.trees.clear();
                side.tokens.iter_mut().for_each(|token| (token.head, token.deprel) = (None, None));
            }
            if manifest.reverses(record) {
                reverse(record);
            }
        }
        let progress = Progress::new("Encoding and parsing", 0, Some(records.len()));
        let mut encoded = Vec::new();
        for chunk in records.chunks(100) {
            let mut sides =
                encode(encoder, &Vec::from_iter(chunk.iter().flat_map(Record::sides)), sentences)?.into_iter();
            encoded.extend(chunk.iter().map(|record| Vec::from_iter(sides.by_ref().take(record.sides().count()))));
            progress.advance(chunk.len());
        }
        let trees = encoded.par_iter().map(|sides| trees::parse(&labellers.parser, &Vec::from_iter(sides), tree_count));
        Ok(Self { trees: trees.collect(), records, encoded, labellers })
    }

    /// For pairs, the automatic predicate pairs, which are what the paper tunes and scores on; else every predicate.
    pub(super) fn cases(&self, mix: &Mix, manifest: &Manifest, aligner: &WordAligner) -> Vec<Case> {
        let linker = match mix.aligner {
            Aligner::Encoder => Linker::Encoder(aligner),
            Aligner::Statistical => Linker::statistical(self.records.par_iter(), Symmetry::GrowDiagFinalAnd),
        };
        let cases = self.records.par_iter().enumerate().flat_map_iter(|(index, gold)| {
            let (mut record, encoded) = (gold.clone(), &self.encoded[index]);
            let inputs = record.sides_mut().zip(encoded).zip(&self.trees[index]);
            let inputs = inputs.map(|((side, encoded), trees)| Input { side, encoded, trees }).collect();
            let mut proposals = propose(self.labellers, mix, inputs, None);
            let cases = match &record.target {
                Some(target) => {
                    let (sides, encoded) = ([&record.source, target], [&encoded[0], &encoded[1]]);
                    let alignment = linker.align(index, &record, encoded);
                    let pairings = pair(sides, encoded, &mut proposals, &alignment, mix, aligner).into_iter();
                    pairings.map(|pairing| paired_case(&record, sides, &proposals, pairing)).collect()
                }
                None => lone_cases(
                    &record.source,
                    &proposals[0],
                    usize::from(!manifest.is_source(&language(&record.source))),
                ),
            };
            cases.into_iter().map(move |case| Case { record: index, ..case })
        });
        cases.collect()
    }
}

fn answers(frame: &Frame) -> Vec<(Role, TokenRange)> {
    frame.arguments.iter().map(|argument| (argument.role.clone(), argument.span.tokens)).collect()
}

fn paired_case(
    record: &Record,
    sides: [&Side; 2],
    proposals: &[Proposals],
    Pairing { frames, features }: Pairing,
) -> Case {
    let gold = [0, 1].map(|side| answers(&sides[side].frames[frames[side]]));
    let gold_pairs = record.pairs.iter().flatten().filter(|pair| [pair.source, pair.target] == frames);
    let gold_links =
        gold_pairs.flat_map(|pair| &pair.links).map(|link| [gold[0][link.source].1, gold[1][link.target].1]);
    let offers = [0, 1].map(|side| proposals[side].offers[frames[side]].clone());
    Case { gold_links: gold_links.collect(), offers, gold, features, ..Case::default() }
}

fn lone_cases(side: &Side, proposals: &Proposals, place: usize) -> Vec<Case> {
    let cases = side.frames.iter().zip(&proposals.offers).map(|(frame, offer)| {
        let mut case = Case::default();
        (case.offers[place], case.gold[place]) = (offer.clone(), answers(frame));
        case
    });
    cases.collect()
}
