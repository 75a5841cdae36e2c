//! Fits a judge and the decoder's weights for each mix that a model comes ready for.

use birole_align::WordAligner;

use super::{cases::Trial, checkpoints::Checkpoints, judges, weights::Tuner};
use crate::{
    Aligner, Constraints, Error,
    Inference::{self, Joint, JointHard, Separate},
    LinkModel, Merge, Mix,
    View::{self, MaxEnt, Projection, Span, Winnow},
    model::{Judges, Manifest, Setting},
};

/// The most trees that any of the mixes sees.
pub(super) const TREES: usize = 5;

/// A mix, and the kinds of inference to tune for it.
pub(super) type Plan = (Mix, &'static [Inference]);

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
        (mix(&[Span, MaxEnt, Winnow], TREES, Merge::Mean), &[Separate, Joint]),
        (mix(&[MaxEnt], 1, Merge::Mean), &[Separate]),
        (mix(&[Winnow], 1, Merge::Mean), &[Separate]),
        (mix(&[MaxEnt], TREES, Merge::Mean), &[Separate, Joint]),
        (Mix { aligner: Aligner::Statistical, ..mix(&[MaxEnt, Winnow], 1, Merge::Mean) }, &[Separate, Joint]),
        (mix(&[MaxEnt, Winnow], TREES, Merge::Koomen), &[Separate]),
        (mix(&[MaxEnt], TREES, Merge::Zhuang), &[Separate, Joint, JointHard]),
        (mix(&[MaxEnt], TREES, Merge::ZhuangSparse), &[Separate]),
    ]
}

/// Puts the weights into `manifest`. The trial's pairs must have argument links, and there must be a plan.
pub(super) fn fit(
    plans: Vec<Plan>,
    trial: &Trial<'_>,
    manifest: &mut Manifest,
    aligner: &WordAligner,
    starts: usize,
    checkpoints: &Checkpoints,
) -> Result<Judges, Error> {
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
    Ok(Judges { usual: all.remove(0), others: all })
}
