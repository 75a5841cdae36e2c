//! Tunes the decoder's weights by Powell's method from random starts (Zhuang and Zong 2010, section 5.2).

use birole_align::LIKELY;
use birole_decode::{CandidateSet, Inference, Instance, Weights, decode_pair};
use birole_learn::{Random, powell};
use birole_score::{Counts, count_arguments};
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::{
    checkpoints::{Checkpoints, key},
    dev_set::DevExample,
};
use birole_pipeline::{
    Error, Task,
    model::{Rescorers, Setting, Tuned},
};

/// The paper maximises the sum of the two sides' F1 alone. The links are part of our output, and that sum hardly
/// cares which ones are set, so their F1 counts a little too.
const LINK_SHARE: f64 = 0.25;

/// Ts, Tt, Ta, λ1, λ2 and λ3.
type Point = [f64; 6];

/// Dev examples with the link model's scores for each.
pub(crate) struct Tuner<'a> {
    pub(crate) examples: &'a [DevExample],
    pub(crate) link_scores: Vec<Vec<f32>>,
    pub(crate) rescorers: &'a Rescorers,
    pub(crate) starts: usize,
    pub(crate) checkpoints: &'a Checkpoints,
}

impl Tuner<'_> {
    /// Stores the best weights that any start reaches. The monitor hears their F1 on the examples.
    pub(crate) fn tune(&self, setting: Setting, tuned: &mut Tuned) -> Result<(), Error> {
        let bounds = self.bounds(&setting, tuned.get(&setting));
        let scored = self.examples.iter().zip(&self.link_scores);
        let candidate_sets =
            Vec::from_iter(scored.map(|(example, scores)| example.rescored(self.rescorers, scores, setting.inference)));
        let examples = self.examples.iter().zip(&candidate_sets);
        let examples = examples.map(|(example, candidate_sets)| {
            (candidate_sets.each_ref().map(CandidateSet::candidates), &example.gold, &example.gold_links)
        });
        let key = key(&(examples.collect::<Vec<_>>(), &self.link_scores, bounds, &setting));
        let progress = Task::start(&self.checkpoints.monitor, format!("Tuning {setting}"), 0, self.starts);
        let optima = (0..self.starts).into_par_iter().with_max_len(1).map(|start| {
            let optimum = self.checkpoints.get(&format!("tuning-{key:08x}-{start}"), key, || {
                let mut random = Random::seed_from_u64(start as u64);
                let objective = |point: &[f64]| {
                    let [source, target, links] = self.score(&candidate_sets, &setting, &self.weights(&setting, point));
                    source + target + LINK_SHARE * links
                };
                Ok(powell::maximise(objective, &bounds.map(|(low, high)| random.random_range(low..=high)), &bounds))
            });
            progress.advance(1);
            optimum
        });
        let optima: Vec<(Vec<f64>, f64)> = optima.collect::<Result<_, _>>()?;
        if let Some(best) =
            optima.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(point, _)| self.weights(&setting, point))
        {
            let [source, target, links] = self.score(&candidate_sets, &setting, &best);
            self.checkpoints
                .monitor
                .note(format!("Tuned {setting}: F1 {source:.2} source, {target:.2} target, {links:.2} links"));
            tuned.set(setting, best);
        }
        Ok(())
    }

    /// The F1 of the source's roles, the target's roles and the links.
    fn score(&self, candidate_sets: &[[CandidateSet; 2]], setting: &Setting, weights: &Weights) -> [f64; 3] {
        let (mut counts, mut chosen, rules) = ([Counts::default(); 3], Vec::new(), setting.ensemble.rules());
        for ((example, link_scores), candidate_sets) in self.examples.iter().zip(&self.link_scores).zip(candidate_sets)
        {
            let instance = Instance { source: &candidate_sets[0], target: &candidate_sets[1], link_scores };
            let solution = decode_pair(&instance, setting.inference, setting.constraints, rules, weights);
            let candidates = candidate_sets.each_ref().map(|candidate_set| candidate_set.candidates());
            for (side, indices) in [&solution.source, &solution.target].into_iter().enumerate() {
                chosen.clear();
                chosen.extend(
                    indices.iter().map(|&index| &candidates[side][index]).map(|it| (it.role.clone(), it.tokens)),
                );
                counts[side] += count_arguments(&example.gold[side], &chosen);
            }
            let links = solution.links.iter().map(|&(from, to)| [candidates[0][from].tokens, candidates[1][to].tokens]);
            let right = links.filter(|link| example.gold_links.contains(link)).count();
            counts[2] += Counts::from_totals(right, example.gold_links.len(), solution.links.len());
        }
        counts.map(|counts| counts.f1())
    }

    /// The range of each weight. One that the setting does not use, or the examples say nothing about, stays as it is `now`.
    fn bounds(&self, setting: &Setting, now: Weights) -> [(f64, f64); 6] {
        let within = |free: bool, range, value| if free { range } else { (value, value) };
        let [has_source, has_target] =
            [0, 1].map(|side| self.examples.iter().any(|example| !example.gold[side].is_empty()));
        let joint = setting.inference != Inference::Separate;
        let linked = joint || self.examples.iter().any(|example| !example.gold_links.is_empty());
        let penalised = setting.inference == Inference::Joint && setting.constraints.complete_links;
        let even = setting.untuned().source_threshold;
        let threshold = (even - 0.7, even + 0.4);
        [
            within(has_source, threshold, now.source_threshold),
            within(has_target, threshold, now.target_threshold),
            // Under a lower Ta nearly every two arguments gain by a link, which is useless and slow to search.
            within(linked, (0.05, 0.8), now.link_threshold),
            within(joint, (0.5, 2.0), 1.0),
            within(joint, (0.05, 2.0), 1.0),
            within(penalised, (0.0, 0.5), 0.0),
        ]
    }

    /// The weights at a point of the search. With a joint rescorer they are bounded, so that a [`LIKELY`] argument is
    /// never dropped for lacking a link.
    fn weights(&self, setting: &Setting, point: &[f64]) -> Weights {
        let [
            mut source_threshold,
            mut target_threshold,
            link_threshold,
            target_weight,
            link_weight,
            mut unlinked_penalty,
        ]: Point = std::array::from_fn(|index| (point[index] * 1e3).round() / 1e3);
        if setting.inference == Inference::Joint && self.rescorers.together.is_some() {
            let most = f64::from(LIKELY) - 0.01;
            (source_threshold, target_threshold) = (source_threshold.min(most), target_threshold.min(most));
            let room = (most - source_threshold).min(target_weight * (most - target_threshold)) / link_weight;
            unlinked_penalty = unlinked_penalty.min((room * 1e3).floor() / 1e3);
        }
        Weights { source_threshold, target_threshold, link_threshold, target_weight, link_weight, unlinked_penalty }
    }
}
