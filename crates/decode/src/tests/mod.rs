//! Tests of the decoder as a whole, and the instances that they share.

mod brute_force;
mod constraints;
mod ilp;
mod limits;

use std::ops::Range;

use birole_record::{Candidate, TokenRange};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use crate::{Constraints, Inference, Instance, Solution, Weights, decode_pair};

const ROLES: [&str; 9] = ["A0", "A1", "A2", "A5", "AM-TMP", "AM-LOC", "R-A0", "C-A1", "C-V"];

/// The paper's weights for Joint2 (its table 4), as printed.
const PUBLISHED: Weights = Weights {
    source_threshold: 0.15,
    target_threshold: 0.26,
    link_threshold: 0.42,
    target_weight: 1.02,
    link_weight: 1.21,
    unlinked_penalty: 0.15,
};

pub(crate) fn candidate(role: &str, tokens: Range<usize>, score: f32) -> Candidate {
    Candidate { role: role.parse().unwrap(), tokens: TokenRange::new(tokens.start, tokens.end), score }
}

/// Every model with every setting of the switches.
fn settings() -> impl Iterator<Item = (Inference, Constraints)> {
    [Inference::Separate, Inference::JointHard, Inference::Joint].into_iter().flat_map(|inference| {
        [(true, true), (true, false), (false, true), (false, false)]
            .map(|(link_limit, complete_links)| (inference, Constraints { link_limit, complete_links }))
    })
}

/// Weights from the whole of a box such as tuning searches.
fn random_weights(rng: &mut Pcg64) -> Weights {
    Weights {
        source_threshold: rng.random_range(-0.2..0.8),
        target_threshold: rng.random_range(-0.2..0.8),
        link_threshold: rng.random_range(-0.1..0.9),
        target_weight: rng.random_range(0.2..2.0),
        link_weight: rng.random_range(0.0..2.0),
        unlinked_penalty: rng.random_range(0.0..0.6),
    }
}

/// An instance that owns its parts, with weights.
#[derive(Clone, Debug)]
struct Case {
    source: Vec<Candidate>,
    target: Vec<Candidate>,
    link_scores: Vec<f32>,
    weights: Weights,
}

impl Case {
    /// Up to `most` candidates a side, crowded or spread out. One case in three has coarse scores, which tie.
    fn random(seed: u64, most: [usize; 2]) -> Self {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let grain = if seed.is_multiple_of(3) { 4.0 } else { 1e6 };
        let score = |rng: &mut Pcg64| (rng.random::<f32>() * grain).round() / grain;
        let [source, target] = most.map(|most| {
            let words = rng.random_range(3..40);
            let count = if rng.random_bool(0.5) { most } else { rng.random_range(0..=most) };
            let random = |_| {
                let start = rng.random_range(0..words);
                candidate(ROLES.choose(rng).unwrap(), start..start + rng.random_range(1..4), score(rng))
            };
            (0..count).map(random).collect::<Vec<_>>()
        });
        let sparseness = rng.random_range(1..5);
        let link_scores = (0..source.len() * target.len()).map(|_| score(rng).powi(sparseness)).collect();
        Self { source, target, link_scores, weights: random_weights(rng) }
    }

    fn instance(&self) -> Instance<'_> {
        Instance { source: &self.source, target: &self.target, link_scores: &self.link_scores }
    }

    /// Decodes, and checks the solution against the constraints and its own objective.
    fn decode(&self, inference: Inference, constraints: Constraints) -> Solution {
        let solution = decode_pair(&self.instance(), inference, constraints, &self.weights);
        self.check(&solution, inference, constraints);
        solution
    }

    fn check(&self, solution: &Solution, inference: Inference, constraints: Constraints) {
        let Solution { source, target, links, objective, .. } = solution;
        for (candidates, chosen) in [(&self.source, source), (&self.target, target)] {
            assert!(consistent(candidates, chosen), "{solution:?} in {self:?}");
            assert!(chosen.is_sorted_by_key(|&index| candidates[index].tokens));
        }
        assert!(links.iter().all(|(i, k)| source.contains(i) && target.contains(k)));
        assert!(links.is_sorted_by(|a, b| {
            (self.source[a.0].tokens, self.target[a.1].tokens) < (self.source[b.0].tokens, self.target[b.1].tokens)
        }));
        let value = self.value(source, target, links, inference, constraints).expect("the links are allowed");
        assert_close(*objective, value, self);
    }

    fn link_margin(&self, i: usize, k: usize) -> f64 {
        f64::from(self.link_scores[i * self.target.len() + k]) - self.weights.link_threshold
    }

    /// The objective, if the links meet c2 and c3.
    fn value(
        &self,
        source: &[usize],
        target: &[usize],
        links: &[(usize, usize)],
        inference: Inference,
        constraints: Constraints,
    ) -> Option<f64> {
        let source_links = source.iter().map(|&i| links.iter().filter(|link| link.0 == i).count());
        let counts = source_links.chain(target.iter().map(|&k| links.iter().filter(|link| link.1 == k).count()));
        let unlinked = if constraints.complete_links { counts.clone().filter(|&count| count == 0).count() } else { 0 };
        if constraints.link_limit && counts.max() > Some(3) || inference == Inference::JointHard && unlinked > 0 {
            return None;
        }
        let weights = &self.weights;
        let penalty = if inference == Inference::Joint { weights.unlinked_penalty * unlinked as f64 } else { 0.0 };
        Some(
            side_value(&self.source, source, weights.source_threshold)
                + weights.target_weight * side_value(&self.target, target, weights.target_threshold)
                + weights.link_weight * (links.iter().map(|&(i, k)| self.link_margin(i, k)).sum::<f64>() - penalty),
        )
    }
}

fn side_value(candidates: &[Candidate], chosen: &[usize], threshold: f64) -> f64 {
    chosen.iter().map(|&index| f64::from(candidates[index].score) - threshold).sum()
}

/// Whether no word and no core role is used twice.
fn consistent(candidates: &[Candidate], chosen: &[usize]) -> bool {
    let words = chosen.iter().flat_map(|&index| candidates[index].tokens.indices()).collect();
    let cores = chosen.iter().filter_map(|&index| candidates[index].role.core().map(usize::from)).collect();
    [words, cores].into_iter().all(|mut used: Vec<usize>| {
        used.sort_unstable();
        used.is_sorted_by(|a, b| a < b)
    })
}

#[track_caller]
fn assert_close(found: f64, expected: f64, context: impl std::fmt::Debug) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}: {context:?}");
}
