//! What weighs a mix's candidates before they are decoded: the link model, and the rescorers.

use birole_align::{Evidence, LinkFeatures, LinkModel, Rescorer, keep_likely};
use birole_decode::{Inference, Offer};
use serde::{Deserialize, Serialize};

use crate::Mix;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Judge {
    pub(crate) links: LinkModel,
    /// The papers' merges have none.
    pub(crate) alone: Option<Rescorer>,
    /// The paper's link model has none.
    pub(crate) together: Option<Rescorer>,
}

impl Judge {
    pub(crate) fn link_scores(&self, links: &[LinkFeatures]) -> Vec<f32> {
        links.iter().map(|features| self.links.probability(features)).collect()
    }

    /// The offer of a frame on the source's side (0) or the target's (1), with no regard to a partner.
    pub(crate) fn alone(&self, offer: &Offer, side: usize) -> Offer {
        let Some(rescorer) = &self.alone else { return offer.clone() };
        offer.rescored(&rescorer.scores(offer.candidates(), &Evidence::alone(offer.candidates(), side)))
    }

    /// The offers of a pair of frames, as `inference` is to see them.
    pub(crate) fn paired(
        &self,
        offers: [&Offer; 2],
        links: &[LinkFeatures],
        link_scores: &[f32],
        inference: Inference,
    ) -> [Offer; 2] {
        let sides = offers.map(Offer::candidates);
        [0, 1].map(|side| match &self.together {
            Some(rescorer) if inference != Inference::Separate => {
                let evidence = Evidence::together(sides, side, links, link_scores);
                let mut scores = rescorer.scores(sides[side], &evidence);
                if inference == Inference::Joint {
                    let alone = Vec::from_iter(self.alone(offers[side], side).candidates().iter().map(|it| it.score));
                    keep_likely(sides[side], &alone, &mut scores);
                }
                offers[side].rescored(&scores)
            }
            _ => self.alone(offers[side], side),
        })
    }
}

/// A judge for each of several mixes, since each mix offers other wrong candidates.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Judges {
    pub(crate) usual: (Mix, Judge),
    pub(crate) others: Vec<(Mix, Judge)>,
}

impl Judges {
    /// That of the mix most like `mix`.
    pub(crate) fn get(&self, mix: &Mix) -> &Judge {
        let all = self.others.iter().chain([&self.usual]);
        let ranked = all.filter_map(|(other, judge)| Some((mix.likeness(other)?, judge)));
        ranked.max_by(|a, b| a.0.cmp(&b.0)).map_or(&self.usual.1, |(_, judge)| judge)
    }
}
