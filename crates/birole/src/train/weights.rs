//! Tunes the decoder's weights by Powell's method from random starts (Zhuang and Zong 2010, section 5.2).

use birole_decode::{Constraints, Inference, Instance, Weights, decode_pair};
use birole_learn::{Random, powell};
use birole_score::{Counts, count_arguments};
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::{
    cases::Case,
    checkpoints::{Checkpoints, key},
};
use crate::{Error, Progress, model::UNTUNED};

/// The paper maximises the sum of the two sides' F1 alone. The links are part of our output, and that sum hardly
/// cares which ones are set, so their F1 counts a little too.
const LINK_SHARE: f64 = 0.25;

/// Cases with the link model's scores for each.
pub(super) struct Tuner<'a> {
    pub(super) cases: &'a [Case],
    pub(super) link_scores: Vec<Vec<f32>>,
    pub(super) starts: usize,
    pub(super) checkpoints: &'a Checkpoints,
}

impl Tuner<'_> {
    /// The best weights that any start reaches. Their F1 on the cases goes to standard error.
    pub(super) fn tune(&self, inference: Inference, constraints: Constraints) -> Result<Weights, Error> {
        let bounds = bounds(inference, constraints);
        let cases: Vec<_> = self.cases.iter().map(|case| (&case.candidates, &case.gold, &case.gold_links)).collect();
        let key = key(&(cases, &self.link_scores, bounds, constraints));
        let progress = Progress::new(format!("Tuning {inference}"), 0, Some(self.starts));
        let climbs = (0..self.starts).into_par_iter().with_max_len(1).map(|start| {
            let climb = self.checkpoints.get(&format!("tuning-{inference}-{start}"), key, || {
                let mut random = Random::seed_from_u64(start as u64);
                let objective = |point: &[f64]| {
                    let [source, target, links] = self.score(inference, constraints, &weights(point));
                    source + target + LINK_SHARE * links
                };
                Ok(powell::maximise(objective, &bounds.map(|(low, high)| random.random_range(low..=high)), &bounds))
            });
            progress.advance(1);
            climb
        });
        let climbs: Vec<(Vec<f64>, f64)> = climbs.collect::<Result<_, _>>()?;
        let best = climbs.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(UNTUNED, |(point, _)| weights(point));
        let [source, target, links] = self.score(inference, constraints, &best);
        progress.aside(|| eprintln!("Tuned {inference}: F1 {source:.2} source, {target:.2} target, {links:.2} links"));
        Ok(best)
    }

    /// The F1 of the source's roles, the target's roles and the links.
    fn score(&self, inference: Inference, constraints: Constraints, weights: &Weights) -> [f64; 3] {
        let (mut counts, mut chosen) = ([Counts::default(); 3], Vec::new());
        for (case, link_scores) in self.cases.iter().zip(&self.link_scores) {
            let [source, target] = &case.candidates;
            let solution = decode_pair(&Instance { source, target, link_scores }, inference, constraints, weights);
            for (side, indices) in [&solution.source, &solution.target].into_iter().enumerate() {
                chosen.clear();
                chosen.extend(
                    indices.iter().map(|&index| &case.candidates[side][index]).map(|it| (it.role.clone(), it.tokens)),
                );
                counts[side] += count_arguments(&case.gold[side], &chosen);
            }
            let links = solution.links.iter().map(|&(ours, theirs)| [source[ours].tokens, target[theirs].tokens]);
            let right = links.filter(|link| case.gold_links.contains(link)).count();
            counts[2] += Counts::from_totals(right, case.gold_links.len(), solution.links.len());
        }
        counts.map(|counts| counts.f1())
    }
}

/// The range of each weight. One that the setting does not use is held still.
fn bounds(inference: Inference, constraints: Constraints) -> [(f64, f64); 6] {
    let fixed = |value| (value, value);
    // Under a lower Ta nearly every two arguments gain by a link, which is useless and slow to search.
    let (threshold, link_threshold) = ((-0.2, 0.8), (0.05, 0.8));
    let (target_weight, link_weight) = match inference {
        Inference::Separate => (fixed(UNTUNED.target_weight), fixed(UNTUNED.link_weight)),
        Inference::JointHard | Inference::Joint => ((0.5, 2.0), (0.0, 2.0)),
    };
    let penalised = inference == Inference::Joint && constraints.complete_links;
    [threshold, threshold, link_threshold, target_weight, link_weight, if penalised { (0.0, 0.5) } else { fixed(0.0) }]
}

fn weights(point: &[f64]) -> Weights {
    let [source_threshold, target_threshold, link_threshold, target_weight, link_weight, unlinked_penalty] =
        std::array::from_fn(|index| (point[index] * 1e3).round() / 1e3);
    Weights { source_threshold, target_threshold, link_threshold, target_weight, link_weight, unlinked_penalty }
}
