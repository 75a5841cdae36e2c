//! Fits rescorers and the decoder's weights for each ensemble that a model comes ready for.

use birole_align::WordAligner;
use birole_encoder::Encoder;

use crate::{checkpoints::Checkpoints, corpora::Corpus, dev_set::DevSet, rescorers, weights::Tuner};
use birole_decode::{
    Constraints,
    Inference::{self, Joint, JointHard, Separate},
    Merge,
};
use birole_pipeline::{
    Aligner, Ensemble, Error, LinkModel,
    View::{self, MaxEnt, Projection, Span, Winnow},
    model::{Manifest, Model, RescorersByEnsemble, Setting},
    stages::{encode::Encoded, language_code},
};

/// The most trees that any of the ensembles sees.
const TREES: usize = 5;

/// An ensemble, and the kinds of inference to tune for it.
pub(crate) type Plan = (Ensemble, &'static [Inference]);

/// The most accurate ensemble, which teaches the default.
pub(crate) fn best() -> Ensemble {
    ensemble(&[Span, MaxEnt, Winnow], TREES, Merge::Mean)
}

fn ensemble(views: &[View], trees: usize, merge: Merge) -> Ensemble {
    let mut ensemble = Ensemble::default();
    (ensemble.views, ensemble.trees) = (views.iter().copied().collect(), trees);
    (ensemble.merge, ensemble.link_model) = (merge, LinkModel::usual_for(merge));
    ensemble
}

/// The default comes first. Other settings borrow from the most like them.
pub(crate) fn all() -> Vec<Plan> {
    let (mut paper_links, mut statistical) = (Ensemble::default(), ensemble(&[MaxEnt, Winnow], 1, Merge::Mean));
    (paper_links.link_model, statistical.aligner) = (LinkModel::Paper, Aligner::Statistical);
    vec![
        (Ensemble::default(), &[Separate, Joint, JointHard]),
        (ensemble(&[Span, Projection], TREES, Merge::Mean), &[Joint]),
        (paper_links, &[Joint]),
        (best(), &[Separate, Joint]),
        (ensemble(&[MaxEnt], 1, Merge::Mean), &[Separate]),
        (ensemble(&[MaxEnt], TREES, Merge::Mean), &[Separate, Joint]),
        (statistical, &[Separate, Joint]),
        (ensemble(&[MaxEnt, Winnow], TREES, Merge::Koomen), &[Separate]),
        (ensemble(&[MaxEnt], TREES, Merge::Zhuang), &[Separate, Joint, JointHard]),
        (ensemble(&[MaxEnt], TREES, Merge::ZhuangSparse), &[Separate]),
    ]
}

/// Gives `model` its word aligner, and rescorers and weights for each plan, of which there must be one. `calibration`
/// holds linked pairs that its labellers have not seen.
pub(crate) fn fit(
    model: &mut Model,
    plans: Vec<Plan>,
    calibration: &[Corpus],
    encoder: &Encoder,
    starts: usize,
    checkpoints: &Checkpoints,
) -> Result<(), Error> {
    let pairs = Vec::from_iter(calibration.iter().flat_map(|corpus| corpus.records.iter().cloned()));
    let langs = Vec::from_iter(pairs[0].sides().map(language_code));
    let Model { manifest, labellers, aligner, .. } = model;
    *manifest = Manifest::new(encoder, [0, 1].map(|side| langs[side].clone()));
    let trees = if plans.iter().any(|(ensemble, _)| ensemble.reads_trees()) { TREES } else { 0 };
    let dev_set = DevSet::new(pairs, manifest, encoder, labellers, trees, &checkpoints.monitor)?;
    *aligner = WordAligner::fit(dev_set.encoded.iter().flatten().map(Encoded::subwords));
    let mut all = Vec::new();
    for (ensemble, modes) in plans {
        let examples = dev_set.examples(&ensemble, manifest, aligner);
        let (rescorers, link_scores) = rescorers::fit(&examples, &ensemble);
        // The default and the paper's own system get every start.
        let starts = if ensemble == Ensemble::default() || ensemble.merge == Merge::Zhuang {
            starts
        } else {
            starts.div_ceil(5)
        };
        let tuner = Tuner { examples: &examples, link_scores, rescorers: &rescorers, starts, checkpoints };
        for &inference in modes {
            tuner.tune(Setting::new(&ensemble, inference, Constraints::default()), &mut manifest.weights)?;
        }
        all.push((ensemble, rescorers));
    }
    model.rescorers = RescorersByEnsemble { usual: all.remove(0), others: all };
    Ok(())
}
