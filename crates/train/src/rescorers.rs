//! Fits an ensemble's link model and rescorers.

use birole_align::{FeatureSet, LinkFeatures, LinkModel, Rescorer, RescorerFeatures};
use birole_decode::{CandidateSet, Merge};
use rayon::prelude::*;

use crate::dev_set::DevExample;
use birole_pipeline::{Ensemble, model::Rescorers};

/// The rescorers and the decoder's weights must meet link scores as they are on new text, so the pairs are dealt into
/// this many folds, each scored by a link model that was fitted on the others.
const FOLDS: usize = 4;

fn fold_of(pair: usize) -> usize {
    pair % FOLDS
}

/// The rescorers, and for each example the link scores of a model that was not fitted on it.
pub(crate) fn fit(examples: &[DevExample], ensemble: &Ensemble) -> (Rescorers, Vec<Vec<f32>>) {
    let features =
        if ensemble.link_model == birole_pipeline::LinkModel::Paper { FeatureSet::Paper } else { FeatureSet::Extended };
    // The last holds nothing out.
    let folds = (0..FOLDS + 1).into_par_iter().with_max_len(1).map(|fold| {
        let kept = examples.iter().filter(|example| fold_of(example.record) != fold);
        LinkModel::fit(&Vec::from_iter(kept.flat_map(link_examples)), features)
    });
    let mut folds: Vec<LinkModel> = folds.collect();
    let held_out = |example: &DevExample| {
        example.features.iter().map(|it| folds[fold_of(example.record)].probability(it)).collect()
    };
    let link_scores: Vec<Vec<f32>> = examples.iter().map(held_out).collect();

    let rescorer = |together: bool| {
        let sides =
            examples.iter().zip(&link_scores).flat_map(|(example, scores)| [0, 1].map(|side| (example, scores, side)));
        Rescorer::fit(sides.flat_map(|(example, scores, side)| {
            let sides = example.candidate_sets.each_ref().map(CandidateSet::candidates);
            let features = if together {
                RescorerFeatures::together(sides, side, &example.features, scores)
            } else {
                RescorerFeatures::alone(sides[side], side)
            };
            features.into_iter().zip(sides[side].iter().map(move |candidate| example.is_right(side, candidate)))
        }))
    };
    let ours = ensemble.merging().is_none_or(|merge| merge == Merge::Mean);
    let alone = ours.then(|| rescorer(false)).flatten();
    let together = (ours && features == FeatureSet::Extended).then(|| rescorer(true)).flatten();
    (Rescorers { links: folds.swap_remove(FOLDS), alone, together }, link_scores)
}

/// Each possible link, and whether it is a gold link between two right candidates.
fn link_examples(example: &DevExample) -> impl Iterator<Item = (&LinkFeatures, bool)> {
    let [source, target] = example.candidate_sets.each_ref().map(CandidateSet::candidates);
    let ends = source.iter().flat_map(move |ours| target.iter().map(move |theirs| (ours, theirs)));
    let linked = ends.map(move |(ours, theirs)| {
        example.is_right(0, ours)
            && example.is_right(1, theirs)
            && example.gold_links.contains(&[ours.tokens, theirs.tokens])
    });
    example.features.iter().zip(linked)
}
