//! Fits a mix's link model and rescorers.

use birole_align::{Evidence, FeatureSet, LinkFeatures, LinkModel, Rescorer};
use birole_decode::{Merge, Offer};
use rayon::prelude::*;

use super::cases::Case;
use crate::{Mix, model::Judge};

/// The rescorers and the decoder's weights must meet link scores as they are on new text, so the pairs are dealt into
/// this many folds, each scored by a link model that was fitted on the others.
const FOLDS: usize = 4;

fn fold_of(pair: usize) -> usize {
    pair % FOLDS
}

/// The judge, and for each case the link scores of a model that was not fitted on it.
pub(super) fn fit(cases: &[Case], mix: &Mix) -> (Judge, Vec<Vec<f32>>) {
    let features = if mix.link_model == crate::LinkModel::Paper { FeatureSet::Paper } else { FeatureSet::Extended };
    // The last holds nothing out.
    let folds = (0..FOLDS + 1).into_par_iter().with_max_len(1).map(|fold| {
        let kept = cases.iter().filter(|case| fold_of(case.record) != fold);
        LinkModel::fit(&Vec::from_iter(kept.flat_map(link_examples)), features)
    });
    let mut folds: Vec<LinkModel> = folds.collect();
    let held_out = |case: &Case| case.features.iter().map(|it| folds[fold_of(case.record)].probability(it)).collect();
    let link_scores: Vec<Vec<f32>> = cases.iter().map(held_out).collect();

    let rescorer = |together: bool| {
        let sides = cases.iter().zip(&link_scores).flat_map(|(case, scores)| [0, 1].map(|side| (case, scores, side)));
        Rescorer::fit(sides.flat_map(|(case, scores, side)| {
            let sides = case.offers.each_ref().map(Offer::candidates);
            let evidence = if together {
                Evidence::together(sides, side, &case.features, scores)
            } else {
                Evidence::alone(sides[side], side)
            };
            evidence.into_iter().zip(sides[side].iter().map(move |candidate| case.is_right(side, candidate)))
        }))
    };
    let ours = mix.merging().is_none_or(|merge| merge == Merge::Mean);
    let alone = ours.then(|| rescorer(false)).flatten();
    let together = (ours && features == FeatureSet::Extended).then(|| rescorer(true)).flatten();
    (Judge { links: folds.swap_remove(FOLDS), alone, together }, link_scores)
}

/// Each possible link, and whether it is a gold link between two right candidates.
fn link_examples(case: &Case) -> impl Iterator<Item = (&LinkFeatures, bool)> {
    let [source, target] = case.offers.each_ref().map(Offer::candidates);
    let ends = source.iter().flat_map(move |ours| target.iter().map(move |theirs| (ours, theirs)));
    let linked = ends.map(move |(ours, theirs)| {
        case.is_right(0, ours) && case.is_right(1, theirs) && case.gold_links.contains(&[ours.tokens, theirs.tokens])
    });
    case.features.iter().zip(linked)
}
