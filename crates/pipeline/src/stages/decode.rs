//! Has the decoder choose each frame's arguments, and writes them into the record.

use std::time::Instant;

use birole_decode::{
    CandidateSet, Constraints, Inference, Instance, LinearProgram, Rules, Weights, decode_one, decode_pair,
};
use birole_record::{Argument, Candidate, Link, Pair, Record, Side};

use super::{dump, language, link::Pairing, propose::Proposals, rounded};
use crate::{
    Options,
    model::{Model, Rescorers, Setting},
};

/// The decoder, with the rescorers and the weights that suit the options.
pub(crate) struct Decoder<'a> {
    model: &'a Model,
    options: &'a Options,
    rescorers: &'a Rescorers,
    rules: Rules,
    /// For a frame with no partner.
    alone: Weights,
    paired: Weights,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(model: &'a Model, options: &'a Options) -> Self {
        let weights =
            |inference, constraints| model.manifest.weights.get(&Setting::new(&options.mix, inference, constraints));
        Self {
            model,
            options,
            rescorers: model.rescorers.get(&options.mix),
            rules: options.rules.unwrap_or(options.mix.rules()),
            alone: weights(Inference::Separate, Constraints::default()),
            paired: weights(options.inference, options.constraints),
        }
    }

    /// Decodes the paired frames together and the others alone. A pair's sides must stand in the model's order.
    ///
    /// Returns the joint programs, if the options ask for them.
    pub(crate) fn choose(&self, record: &mut Record, proposals: &[Proposals], pairings: &[Pairing]) -> Vec<String> {
        let mut programs = Vec::new();
        let constraints = self.options.constraints;
        for (nth, (side, proposals)) in record.sides_mut().zip(proposals).enumerate() {
            let place = usize::from(!self.model.manifest.is_source(language(side)));
            let threshold = [self.alone.source_threshold, self.alone.target_threshold][place];
            for frame in (0..side.frames.len()).filter(|&frame| pairings.iter().all(|it| it.frames[nth] != frame)) {
                let candidate_set = self.rescorers.alone(&proposals.candidate_sets[frame], place);
                let chosen = decode_one(&candidate_set, self.rules, threshold);
                let chosen = self.likely(&candidate_set, &chosen, proposals.predicate_scores[frame]);
                self.fill(side, frame, &candidate_set, &chosen);
            }
        }

        let pairs = pairings.iter().map(|Pairing { frames, features }| {
            let (inference, weights) = self.inference_for(record, *frames);
            let scores = self.rescorers.link_scores(features);
            let candidate_sets = [0, 1].map(|side| &proposals[side].candidate_sets[frames[side]]);
            let candidate_sets = self.rescorers.paired(candidate_sets, features, &scores, inference);
            let instance = Instance { source: &candidate_sets[0], target: &candidate_sets[1], link_scores: &scores };
            let start = Instant::now();
            let solution = decode_pair(&instance, inference, constraints, self.rules, weights);
            if self.options.dump_lp.is_some() {
                let time = start.elapsed();
                let program = LinearProgram::joint(&instance, inference, constraints, self.rules, weights);
                programs.extend(program.map(|program| dump::text(&program, &solution, time)));
            }
            let chosen = [(0, &solution.source), (1, &solution.target)].map(|(side, chosen)| {
                self.likely(&candidate_sets[side], chosen, proposals[side].predicate_scores[frames[side]])
            });
            let place = |side: usize, candidate| chosen[side].iter().position(|&(other, _)| other == candidate);
            let links = solution.links.iter().filter_map(|&(from, to)| {
                let score = Some(rounded(scores[from * candidate_sets[1].candidates().len() + to]));
                Some(Link { source: place(0, from)?, target: place(1, to)?, score })
            });
            let mut links: Vec<Link> = links.collect();
            links.sort_by_key(|link| (link.source, link.target));
            for (nth, side) in record.sides_mut().enumerate() {
                self.fill(side, frames[nth], &candidate_sets[nth], &chosen[nth]);
            }
            Pair { source: frames[0], target: frames[1], links }
        });
        let pairs = pairs.collect();
        record.pairs = record.target.is_some().then_some(pairs);
        programs
    }

    /// How a pair of frames is decoded. A light verb's roles are in its noun's frame, so the joint rescorer would only
    /// pull the translation's roles onto the verb, in place of its noun.
    fn inference_for(&self, record: &Record, frames: [usize; 2]) -> (Inference, &Weights) {
        let is_light = record.sides().zip(frames).any(|(side, frame)| side.frames[frame].is_light_verb());
        match self.options.inference {
            Inference::Joint if is_light && self.rescorers.together.is_some() => (Inference::Separate, &self.alone),
            inference => (inference, &self.paired),
        }
    }

    /// The `chosen` arguments whose score, times the predicate's probability, reaches `min_score`. C-ARG1 is dropped
    /// when every earlier ARG1 has been dropped.
    fn likely(&self, candidate_set: &CandidateSet, chosen: &[usize], predicate_score: f32) -> Vec<(usize, f32)> {
        let score = |index: usize| rounded(candidate_set.candidates()[index].score * predicate_score);
        let reaches = |index: &usize| score(*index) >= self.options.min_score;
        let orphaned = |index: usize| {
            let continued = candidate_set.candidates()[index].role.continued();
            let starts =
                chosen.iter().filter(|&&other| Some(&candidate_set.candidates()[other].role) == continued.as_ref());
            starts.map(reaches).max() == Some(false)
        };
        chosen
            .iter()
            .copied()
            .filter(|index| reaches(index) && !orphaned(*index))
            .map(|index| (index, score(index)))
            .collect()
    }

    /// Makes the chosen candidates a frame's arguments.
    fn fill(&self, side: &mut Side, index: usize, candidate_set: &CandidateSet, chosen: &[(usize, f32)]) {
        let arguments = chosen.iter().filter_map(|&(candidate, score)| {
            let candidate = &candidate_set.candidates()[candidate];
            let mut argument = Argument::new(candidate.role.clone(), side.span(candidate.tokens)?);
            argument.score = Some(score);
            Some(argument)
        });
        side.frames[index].arguments = arguments.collect();
        self.model.labellers.span.lexicon().explain(&mut side.frames[index]);
        if self.options.candidates {
            let candidates =
                candidate_set.candidates().iter().map(|it| Candidate { score: rounded(it.score), ..it.clone() });
            side.frames[index].candidates = candidates.collect();
        }
    }
}
