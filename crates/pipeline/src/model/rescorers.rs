//! What scores an ensemble's candidates and their links before they are decoded.

use birole_align::{LinkFeatures, LinkModel, Rescorer, RescorerFeatures, keep_likely};
use birole_decode::{CandidateSet, Inference};
use serde::{Deserialize, Serialize};

use crate::Ensemble;

/// One ensemble's link model, and the rescorers that calibrate its candidates.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rescorers {
    /// Scores argument links.
    pub links: LinkModel,
    /// Rescores a candidate from its own side alone. The papers' merges have none.
    pub alone: Option<Rescorer>,
    /// Rescores it in the light of the translation too. The paper's link model has none.
    pub together: Option<Rescorer>,
}

impl Rescorers {
    /// The probability of each link.
    pub fn link_scores(&self, links: &[LinkFeatures]) -> Vec<f32> {
        links.iter().map(|features| self.links.probability(features)).collect()
    }

    /// The candidates of a frame on the source's side (0) or the target's (1), rescored with no regard to a partner.
    pub(crate) fn alone(&self, set: &CandidateSet, side: usize) -> CandidateSet {
        let Some(rescorer) = &self.alone else { return set.clone() };
        set.rescored(&rescorer.scores(set.candidates(), &RescorerFeatures::alone(set.candidates(), side)))
    }

    /// The candidates of a pair of frames, rescored for `inference`.
    pub fn paired(
        &self,
        sets: [&CandidateSet; 2],
        links: &[LinkFeatures],
        link_scores: &[f32],
        inference: Inference,
    ) -> [CandidateSet; 2] {
        let sides = sets.map(CandidateSet::candidates);
        [0, 1].map(|side| match &self.together {
            Some(rescorer) if inference != Inference::Separate => {
                let mut scores =
                    rescorer.scores(sides[side], &RescorerFeatures::together(sides, side, links, link_scores));
                if inference == Inference::Joint {
                    let alone = Vec::from_iter(self.alone(sets[side], side).candidates().iter().map(|it| it.score));
                    keep_likely(sides[side], &alone, &mut scores);
                }
                sets[side].rescored(&scores)
            }
            _ => self.alone(sets[side], side),
        })
    }
}

/// Rescorers for each of several ensembles, since each proposes other wrong candidates.
#[derive(Clone, Serialize, Deserialize)]
pub struct RescorersByEnsemble {
    /// Those of the default ensemble.
    pub usual: (Ensemble, Rescorers),
    /// The rest.
    pub others: Vec<(Ensemble, Rescorers)>,
}

impl RescorersByEnsemble {
    /// Those of the ensemble most like `ensemble`.
    pub fn get(&self, ensemble: &Ensemble) -> &Rescorers {
        let all = self.others.iter().chain([&self.usual]);
        let ranked = all.filter_map(|(other, rescorers)| Some((ensemble.likeness(other)?, rescorers)));
        ranked.max_by(|a, b| a.0.cmp(&b.0)).map_or(&self.usual.1, |(_, rescorers)| rescorers)
    }
}
