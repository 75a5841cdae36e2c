//! Has the decoder choose each frame's arguments, and writes them into the record.

use birole_align::LinkModel;
use birole_decode::{Constraints, Inference, Instance, Offer, Rules, Weights, decode_one, decode_pair};
use birole_record::{Argument, Candidate, Link, Pair, Record, Side};

use super::{language, link::Pairing, propose::Proposals, rounded};
use crate::{
    Options,
    model::{Model, Setting},
};

/// The decoder, with the link model and the weights that suit the options.
pub(crate) struct Chooser<'a> {
    model: &'a Model,
    options: &'a Options,
    links: &'a LinkModel,
    rules: Rules,
    /// For a frame with no partner.
    alone: Weights,
    paired: Weights,
}

impl<'a> Chooser<'a> {
    pub(crate) fn new(model: &'a Model, options: &'a Options) -> Self {
        let weights =
            |inference, constraints| model.manifest.weights.get(&Setting::new(&options.mix, inference, constraints));
        Self {
            model,
            options,
            links: model.links.get(&options.mix),
            rules: options.rules.unwrap_or(options.mix.rules()),
            alone: weights(Inference::Separate, Constraints::default()),
            paired: weights(options.inference, options.constraints),
        }
    }

    /// Decodes the paired frames together and the others alone. A pair's sides must stand in the model's order.
    pub(crate) fn choose(&self, record: &mut Record, proposals: &[Proposals], pairings: &[Pairing]) {
        let chosen = record.sides().zip(proposals).map(|(side, proposals)| {
            let as_source = self.model.manifest.is_source(&language(side));
            let threshold = if as_source { self.alone.source_threshold } else { self.alone.target_threshold };
            proposals.offers.iter().map(|offer| decode_one(offer, self.rules, threshold)).collect()
        });
        let mut chosen: Vec<Vec<Vec<usize>>> = chosen.collect();

        let pairs = pairings.iter().map(|Pairing { frames: [ours, theirs], features }| {
            let scores: Vec<f32> = features.iter().map(|features| self.links.probability(features)).collect();
            let (source, target) = (&proposals[0].offers[*ours], &proposals[1].offers[*theirs]);
            let instance = Instance { source, target, link_scores: &scores };
            let solution =
                decode_pair(&instance, self.options.inference, self.options.constraints, self.rules, &self.paired);
            let place = |chosen: &[usize], candidate| chosen.iter().position(|&other| other == candidate);
            let links = solution.links.iter().filter_map(|&(from, to)| {
                let score = Some(rounded(scores[from * target.candidates().len() + to]));
                Some(Link { source: place(&solution.source, from)?, target: place(&solution.target, to)?, score })
            });
            let mut links: Vec<Link> = links.collect();
            links.sort_by_key(|link| (link.source, link.target));
            (chosen[0][*ours], chosen[1][*theirs]) = (solution.source, solution.target);
            Pair { source: *ours, target: *theirs, links }
        });
        record.pairs = record.target.is_some().then(|| pairs.collect());

        for ((side, proposals), chosen) in record.sides_mut().zip(proposals).zip(chosen) {
            proposals
                .offers
                .iter()
                .zip(chosen)
                .enumerate()
                .for_each(|(frame, (offer, chosen))| self.fill(side, frame, offer, &chosen));
        }
    }

    /// Makes the chosen candidates a frame's arguments.
    fn fill(&self, side: &mut Side, index: usize, offer: &Offer, chosen: &[usize]) {
        let candidates =
            Vec::from_iter(offer.candidates().iter().map(|it| Candidate { score: rounded(it.score), ..it.clone() }));
        let arguments = chosen.iter().map(|&candidate| &candidates[candidate]).filter_map(|candidate| {
            let mut argument = Argument::new(candidate.role.clone(), side.span(candidate.tokens)?);
            argument.score = Some(candidate.score);
            Some(argument)
        });
        side.frames[index].arguments = arguments.collect();
        self.model.labellers.span.lexicon().explain(&mut side.frames[index]);
        if self.options.candidates {
            side.frames[index].candidates = candidates;
        }
    }
}
