//! A dev set for the rescorers and the decoder: the candidates of held-out predicates, with the right answers.

use birole_align::{LinkFeatures, Symmetry, WordAligner};
use birole_decode::{CandidateSet, Inference};
use birole_encoder::Encoder;
use birole_record::{Candidate, Frame, Record, Role, Side, TokenRange, Tree};
use rayon::prelude::*;

use birole_pipeline::{
    Aligner, Ensemble, Error, Monitor, Task,
    model::{Labellers, Manifest, Rescorers},
    stages::{
        encode::{Encoded, encode, sentences},
        language,
        link::{Linker, Pairing, pair},
        propose::{Input, Proposals, propose},
        trees,
    },
};

/// A pair of predicates, or one predicate on its language's side with nothing on the other.
#[derive(Default)]
pub(crate) struct DevExample {
    /// The index of its record.
    pub(crate) record: usize,
    pub(crate) candidate_sets: [CandidateSet; 2],
    pub(crate) gold: [Vec<(Role, TokenRange)>; 2],
    /// The spans that the gold links join.
    pub(crate) gold_links: Vec<[TokenRange; 2]>,
    pub(crate) features: Vec<LinkFeatures>,
}

impl DevExample {
    /// The candidate sets as the decoder gets them.
    pub(crate) fn rescored(
        &self,
        rescorers: &Rescorers,
        link_scores: &[f32],
        inference: Inference,
    ) -> [CandidateSet; 2] {
        rescorers.paired(self.candidate_sets.each_ref(), &self.features, link_scores, inference)
    }

    pub(crate) fn is_right(&self, side: usize, candidate: &Candidate) -> bool {
        self.gold[side].iter().any(|(role, tokens)| (role, *tokens) == (&candidate.role, candidate.tokens))
    }
}

/// Gold records, encoded and parsed as labelling would.
pub(crate) struct DevSet<'a> {
    records: Vec<Record>,
    /// For each record, each of its sides.
    pub(crate) encoded: Vec<Vec<Encoded>>,
    trees: Vec<Vec<Vec<Tree>>>,
    labellers: &'a Labellers,
}

impl<'a> DevSet<'a> {
    /// Gold trees and word links are set aside: users bring raw text, so what is fitted must know the predicted ones.
    pub(crate) fn new(
        mut records: Vec<Record>,
        manifest: &Manifest,
        encoder: &Encoder,
        labellers: &'a Labellers,
        tree_count: usize,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        for record in &mut records {
            record.word_links = None;
            for side in record.sides_mut() {
                side.trees.clear();
                side.tokens.iter_mut().for_each(|token| (token.head, token.deprel) = (None, None));
            }
            if manifest.reverses(record) {
                *record = std::mem::take(record).reversed();
            }
        }
        let progress = Task::start(monitor, "Encoding and parsing", 0, records.len());
        let mut encoded = Vec::new();
        for chunk in records.chunks(100) {
            let mut sides =
                encode(encoder, &Vec::from_iter(chunk.iter().flat_map(Record::sides)), sentences)?.into_iter();
            encoded.extend(chunk.iter().map(|record| Vec::from_iter(sides.by_ref().take(record.sides().count()))));
            progress.advance(chunk.len());
        }
        let trees = encoded.par_iter().map(|sides| match tree_count {
            0 => vec![Vec::new(); sides.len()],
            _ => trees::parse(&labellers.syntax().parser, &Vec::from_iter(sides), tree_count),
        });
        Ok(Self { trees: trees.collect(), records, encoded, labellers })
    }

    /// For pairs, the automatic predicate pairs, which are what the paper tunes and scores on; else every predicate.
    pub(crate) fn examples(&self, ensemble: &Ensemble, manifest: &Manifest, aligner: &WordAligner) -> Vec<DevExample> {
        let linker = match ensemble.aligner {
            Aligner::Statistical => Linker::statistical(
                self.records.par_iter().map(|it| Some([&it.source, it.target.as_ref()?])),
                Symmetry::GrowDiagFinalAnd,
            ),
            _ => Linker::Encoder(aligner),
        };
        let examples = self.records.par_iter().enumerate().flat_map_iter(|(index, gold)| {
            let (mut record, encoded) = (gold.clone(), &self.encoded[index]);
            let inputs = record.sides_mut().zip(encoded).zip(&self.trees[index]);
            let inputs = inputs.map(|((side, encoded), trees)| Input { side, encoded, trees }).collect();
            let mut proposals = propose(self.labellers, ensemble, inputs, None);
            let examples = match &record.target {
                Some(target) => {
                    let (sides, alignment) = ([&record.source, target], linker.align(index, &record, encoded));
                    let pairings =
                        pair(&record, encoded, &mut proposals, alignment.as_ref(), ensemble, aligner).into_iter();
                    pairings.map(|pairing| paired_example(&record, sides, &proposals, pairing)).collect()
                }
                None => lone_examples(
                    &record.source,
                    &proposals[0],
                    usize::from(!manifest.is_source(language(&record.source))),
                ),
            };
            examples.into_iter().map(move |example| DevExample { record: index, ..example })
        });
        examples.collect()
    }
}

fn answers(frame: &Frame) -> Vec<(Role, TokenRange)> {
    frame.arguments.iter().map(|argument| (argument.role.clone(), argument.span.tokens)).collect()
}

fn paired_example(
    record: &Record,
    sides: [&Side; 2],
    proposals: &[Proposals],
    Pairing { frames, features }: Pairing,
) -> DevExample {
    let gold = [0, 1].map(|side| answers(&sides[side].frames[frames[side]]));
    let gold_pairs = record.pairs.iter().flatten().filter(|pair| [pair.source, pair.target] == frames);
    let gold_links =
        gold_pairs.flat_map(|pair| &pair.links).map(|link| [gold[0][link.source].1, gold[1][link.target].1]);
    let candidate_sets = [0, 1].map(|side| proposals[side].candidate_sets[frames[side]].clone());
    DevExample { gold_links: gold_links.collect(), candidate_sets, gold, features, ..DevExample::default() }
}

fn lone_examples(side: &Side, proposals: &Proposals, place: usize) -> Vec<DevExample> {
    let examples = side.frames.iter().zip(&proposals.candidate_sets).map(|(frame, candidate_set)| {
        let mut example = DevExample::default();
        (example.candidate_sets[place], example.gold[place]) = (candidate_set.clone(), answers(frame));
        example
    });
    examples.collect()
}
