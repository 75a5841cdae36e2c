//! Fits a link model and the decoder's weights for each mix that a model comes ready for.

use birole_align::{FeatureSet, LinkModel, WordAligner};
use rayon::prelude::*;

use super::{
    FOLDS,
    cases::{Trial, fit_links},
    checkpoints::Checkpoints,
    fold_of,
    weights::Tuner,
};
use crate::{
    Aligner, Constraints, Error,
    Inference::{self, Joint, JointHard, Separate},
    Merge, Mix,
    View::{self, MaxEnt, Span, Winnow},
    model::{LinkModels, Manifest, Setting},
};

/// The most trees that any of the mixes sees.
pub(super) const TREES: usize = 5;

const ALONE: &[Inference] = &[Separate];
const USUAL: &[Inference] = &[Separate, Joint];
const ALL: &[Inference] = &[Separate, Joint, JointHard];

/// The default comes first. Other settings borrow from the most like them.
const MIXES: [(&[View], usize, Merge, Aligner, &[Inference]); 9] = [
    (&[Span], TREES, Merge::Mean, Aligner::Encoder, ALL),
    (&[Span, MaxEnt, Winnow], TREES, Merge::Mean, Aligner::Encoder, USUAL),
    (&[MaxEnt], 1, Merge::Mean, Aligner::Encoder, ALONE),
    (&[Winnow], 1, Merge::Mean, Aligner::Encoder, ALONE),
    (&[MaxEnt], TREES, Merge::Mean, Aligner::Encoder, USUAL),
    (&[MaxEnt, Winnow], 1, Merge::Mean, Aligner::Statistical, USUAL),
    (&[MaxEnt, Winnow], TREES, Merge::Koomen, Aligner::Encoder, ALONE),
    (&[MaxEnt], TREES, Merge::Zhuang, Aligner::Encoder, ALL),
    (&[MaxEnt], TREES, Merge::ZhuangSparse, Aligner::Encoder, ALONE),
];

/// Puts the weights into `manifest`, and returns the link models. The trial's pairs must have argument links.
pub(super) fn fit(
    trial: &Trial<'_>,
    manifest: &mut Manifest,
    aligner: &WordAligner,
    starts: usize,
    checkpoints: &Checkpoints,
) -> Result<LinkModels, Error> {
    let mut models: Vec<(Mix, LinkModel)> = Vec::new();
    for (views, trees, merge, links, modes) in MIXES {
        let mix = Mix { views: views.iter().copied().collect(), trees, merge, aligner: links };
        let cases = trial.cases(&mix, manifest, aligner);
        let features =
            if matches!(merge, Merge::Zhuang | Merge::ZhuangSparse) { FeatureSet::Paper } else { FeatureSet::Extended };
        // The last holds nothing out.
        let folds = (0..=FOLDS)
            .into_par_iter()
            .map(|fold| fit_links(cases.iter().filter(|case| fold_of(case.record) != fold), features));
        let mut folds: Vec<LinkModel> = folds.collect();
        let link_scores = cases.iter().map(|case| case.link_scores(&folds[fold_of(case.record)])).collect();
        let tuner = Tuner { cases: &cases, link_scores, starts, checkpoints };
        for &inference in modes {
            tuner.tune(Setting::new(&mix, inference, Constraints::default()), &mut manifest.weights)?;
        }
        models.push((mix, folds.swap_remove(FOLDS)));
    }
    Ok(LinkModels { usual: models.remove(0).1, others: models })
}
