//! Fits a judge and the decoder's weights for each mix that a model comes ready for.

use birole_align::WordAligner;
use birole_encoder::Encoder;

use super::{cases::Trial, checkpoints::Checkpoints, corpora::Corpus, judges, weights::Tuner};
use crate::{
    Aligner, Constraints, Error,
    Inference::{self, Joint, JointHard, Separate},
    LinkModel, Merge, Mix,
    View::{self, MaxEnt, Projection, Span, Winnow},
    model::{Judges, Manifest, Model, Setting},
    pipeline::{encode::Encoded, language},
};

/// The most trees that any of the mixes sees.
const TREES: usize = 5;

/// A mix, and the kinds of inference to tune for it.
pub(super) type Plan = (Mix, &'static [Inference]);

/// The most accurate mix, which teaches the default.
pub(super) fn best() -> Mix {
    Mix { views: [Span, MaxEnt, Winnow].into(), trees: TREES, ..Mix::default() }
}

/// The default comes first. Other settings borrow from the most like them.
pub(super) fn all() -> Vec<Plan> {
    let mix = |views: &[View], trees, merge| {
        let (views, link_model) = (views.iter().copied().collect(), LinkModel::usual_for(merge));
        Mix { views, trees, merge, link_model, ..Mix::default() }
    };
    vec![
        (Mix::default(), &[Separate, Joint, JointHard]),
        (mix(&[Span, Projection], TREES, Merge::Mean), &[Joint]),
        (Mix { link_model: LinkModel::Paper, ..Mix::default() }, &[Joint]),
        (best(), &[Separate, Joint]),
        (mix(&[MaxEnt], 1, Merge::Mean), &[Separate]),
        (mix(&[Winnow], 1, Merge::Mean), &[Separate]),
        (mix(&[MaxEnt], TREES, Merge::Mean), &[Separate, Joint]),
        (Mix { aligner: Aligner::Statistical, ..mix(&[MaxEnt, Winnow], 1, Merge::Mean) }, &[Separate, Joint]),
        (mix(&[MaxEnt, Winnow], TREES, Merge::Koomen), &[Separate]),
        (mix(&[MaxEnt], TREES, Merge::Zhuang), &[Separate, Joint, JointHard]),
        (mix(&[MaxEnt], TREES, Merge::ZhuangSparse), &[Separate]),
    ]
}

/// Gives `model` its word aligner, and a judge and weights for each plan, of which there must be one. `calibration`
/// holds linked pairs that its labellers have not seen.
pub(super) fn fit(
    model: &mut Model,
    plans: Vec<Plan>,
    calibration: &[Corpus],
    encoder: &Encoder,
    starts: usize,
    checkpoints: &Checkpoints,
) -> Result<(), Error> {
    let pairs = Vec::from_iter(calibration.iter().flat_map(|corpus| corpus.records.iter().cloned()));
    let langs = Vec::from_iter(pairs[0].sides().map(language));
    let Model { manifest, labellers, aligner, .. } = model;
    *manifest = Manifest::new(encoder, [0, 1].map(|side| langs[side].clone()));
    let trial = Trial::new(pairs, manifest, encoder, labellers, TREES)?;
    *aligner = WordAligner::fit(trial.encoded.iter().flatten().map(Encoded::subwords));
    let mut all = Vec::new();
    for (mix, modes) in plans {
        let cases = trial.cases(&mix, manifest, aligner);
        let (judge, link_scores) = judges::fit(&cases, &mix);
        // The default and the paper's own system get every start.
        let starts = if mix == Mix::default() || mix.merge == Merge::Zhuang { starts } else { starts.div_ceil(5) };
        let tuner = Tuner { cases: &cases, link_scores, judge: &judge, starts, checkpoints };
        for &inference in modes {
            tuner.tune(Setting::new(&mix, inference, Constraints::default()), &mut manifest.weights)?;
        }
        all.push((mix, judge));
    }
    model.judges = Judges { usual: all.remove(0), others: all };
    Ok(())
}
