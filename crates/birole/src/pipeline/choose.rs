//! Has the decoder choose each frame's arguments, and writes them into the record.

use birole_decode::{Instance, decode_one, decode_pair};
use birole_record::{Argument, Lexicon, Link, Pair, Record, Side};

use super::{language, link::Pairing, rounded};
use crate::{Constraints, Inference, Options, model::Model};

/// Decodes the paired frames together and the others alone. A pair's sides must stand in the model's order.
pub(crate) fn choose(record: &mut Record, pairings: &[Pairing], model: &Model, options: &Options) {
    let alone = model.manifest.weights.get(Inference::Separate, Constraints::default());
    let chosen = record.sides().map(|side| {
        let as_source = language(side) == model.manifest.langs[0];
        let threshold = if as_source { alone.source_threshold } else { alone.target_threshold };
        side.frames.iter().map(|frame| decode_one(&frame.candidates, threshold)).collect()
    });
    let mut chosen: Vec<Vec<Vec<usize>>> = chosen.collect();

    if let Some(target) = &record.target {
        let weights = model.manifest.weights.get(options.inference, options.constraints);
        let pairs = pairings.iter().map(|Pairing { frames: [ours, theirs], features }| {
            let scores: Vec<f32> = features.iter().map(|features| model.links.probability(features)).collect();
            let (source, target) = (&record.source.frames[*ours].candidates, &target.frames[*theirs].candidates);
            let instance = Instance { source, target, link_scores: &scores };
            let solution = decode_pair(&instance, options.inference, options.constraints, &weights);
            let place = |chosen: &[usize], candidate| chosen.iter().position(|&other| other == candidate);
            let links = solution.links.iter().filter_map(|&(from, to)| {
                let score = Some(rounded(scores[from * target.len() + to]));
                Some(Link { source: place(&solution.source, from)?, target: place(&solution.target, to)?, score })
            });
            let mut links: Vec<Link> = links.collect();
            links.sort_by_key(|link| (link.source, link.target));
            (chosen[0][*ours], chosen[1][*theirs]) = (solution.source, solution.target);
            Pair { source: *ours, target: *theirs, links }
        });
        record.pairs = Some(pairs.collect());
    }

    for (side, chosen) in record.sides_mut().zip(chosen) {
        chosen.iter().enumerate().for_each(|(frame, chosen)| fill(side, frame, chosen, model.span.lexicon()));
        if !options.candidates {
            side.frames.iter_mut().for_each(|frame| frame.candidates = Vec::new());
        }
    }
}

/// Makes the chosen candidates a frame's arguments, with what the frame file says they mean.
fn fill(side: &mut Side, index: usize, chosen: &[usize], lexicon: &Lexicon) {
    let frame = &side.frames[index];
    let roleset = frame.roleset.as_deref().and_then(|id| lexicon.get(id));
    let arguments = chosen.iter().map(|&candidate| &frame.candidates[candidate]).filter_map(|candidate| {
        let mut argument = Argument::new(candidate.role.clone(), side.span(candidate.tokens)?);
        let numbered =
            roleset.and_then(|roleset| roleset.roles.iter().find(|role| Some(role.number) == candidate.role.number()));
        argument.meaning = numbered.map(|role| role.meaning.clone()).filter(|meaning| !meaning.is_empty());
        argument.score = Some(candidate.score);
        Some(argument)
    });
    side.frames[index].arguments = arguments.collect();
    side.frames[index].meaning = roleset.map(|roleset| roleset.meaning.clone()).filter(|meaning| !meaning.is_empty());
}
