//! The paper's four models, each stated as a program for the one search.

use birole_record::Candidate;

use crate::{
    CAP, Constraints, Inference, Weights,
    linking::Links,
    program::{FORBIDDEN, Offer, Program, Set, gain, members},
    search::search,
    shortlist::likeliest_first,
};

/// The candidates of a pair of predicates.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    /// The source predicate's candidates.
    pub source: &'a [Candidate],
    /// The target predicate's candidates.
    pub target: &'a [Candidate],
    /// pa, the probability that source candidate `i` is linked to target candidate `k`, at `i * target.len() + k`.
    pub link_scores: &'a [f32],
}

/// The arguments and links chosen for an [`Instance`], as indices of its candidates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// The source's arguments, in text order.
    pub source: Vec<usize>,
    /// The target's arguments, in text order.
    pub target: Vec<usize>,
    /// The linked source and target candidates, in text order.
    pub links: Vec<(usize, usize)>,
    /// The value of the formula in [`Weights`]. Only [`Inference::Joint`] with c3 has the λ3 term.
    pub objective: f64,
    /// False if a side had more than [`CAP`] candidates to weigh, of which the likeliest were kept, or the search ran
    /// out of [steps](crate::STEP_BUDGET). The solution then meets every constraint but may not be the best.
    pub exact: bool,
}

/// SrcCmb and TrgCmb (equations 2 to 5): the consistent candidates with the greatest sum of score less `threshold`, as
/// indices in text order. Of more than [`CAP`] candidates over the threshold, the likeliest are weighed.
pub fn decode_one(candidates: &[Candidate], threshold: f64) -> Vec<usize> {
    choose_alone(candidates, threshold, &mut Effort::default())
}

/// The best arguments and links for a pair of predicates.
///
/// # Panics
/// If `link_scores` does not hold one score for each pair of candidates.
pub fn decode_pair(instance: &Instance, inference: Inference, constraints: Constraints, weights: &Weights) -> Solution {
    decode_counting(instance, inference, constraints, weights, &mut Effort::default())
}

/// What a decoding took, and whether it met a limit.
#[derive(Default)]
pub(crate) struct Effort {
    pub steps: usize,
    limited: bool,
}

pub(crate) fn decode_counting(
    instance: &Instance,
    inference: Inference,
    constraints: Constraints,
    weights: &Weights,
    effort: &mut Effort,
) -> Solution {
    let &Instance { source, target, link_scores } = instance;
    assert_eq!(link_scores.len(), source.len() * target.len(), "one link score for each pair of candidates");
    let margin = |i: usize, k: usize| f64::from(link_scores[i * target.len() + k]) - weights.link_threshold;
    let link_term = |i, k| weights.link_weight * margin(i, k); // Equation 10, weighted as in 1.
    let (penalty, penalty_term) = match inference {
        Inference::JointHard if constraints.complete_links => (FORBIDDEN, 0.0),
        Inference::Joint if constraints.complete_links => {
            let term = (weights.link_weight * weights.unlinked_penalty).max(0.0);
            (gain(term), term)
        }
        _ => (0, 0.0),
    };
    let offers = [
        Offer { candidates: source, indices: &[], threshold: weights.source_threshold, weight: 1.0 },
        Offer { candidates: target, indices: &[], threshold: weights.target_threshold, weight: weights.target_weight },
    ];
    let indices = offers.each_ref().map(|offer| match inference {
        Inference::Separate => choose_alone(offer.candidates, offer.threshold, effort),
        _ => admit(offer.candidates, |index| offer.term(index).is_finite(), effort),
    });
    let offers = [0, 1].map(|side| Offer { indices: &indices[side], ..offers[side] });

    let (program, chosen, links);
    if inference == Inference::Separate {
        program = Program::new(offers.each_ref(), margin, 0, constraints.most_links());
        chosen = program.nodes();
        links = Links::best(&program, chosen, &mut effort.steps);
    } else {
        program = Program::new(offers.each_ref(), link_term, penalty, constraints.most_links());
        (chosen, links) = solve(&program, effort);
    }

    let unlinked = members(chosen).filter(|&node| links.partners[node] == 0).count();
    let [source, target] = [0, 1].map(|side| program.indices(side, chosen));
    let links = links.indices(&program);
    let objective = source.iter().map(|&i| offers[0].term(i)).sum::<f64>()
        + target.iter().map(|&k| offers[1].term(k)).sum::<f64>()
        + links.iter().map(|&(i, k)| link_term(i, k)).sum::<f64>()
        - penalty_term * unlinked as f64;
    Solution { source, target, links, objective, exact: !effort.limited }
}

fn choose_alone(candidates: &[Candidate], threshold: f64, effort: &mut Effort) -> Vec<usize> {
    let offer = Offer { candidates, indices: &[], threshold, weight: 1.0 };
    let indices = admit(candidates, |index| offer.term(index).is_finite() && offer.term(index) > 0.0, effort);
    let program = Program::new([&Offer { indices: &indices, ..offer }, &Offer::NOTHING], |_, _| 0.0, 0, 0);
    program.indices(0, solve(&program, effort).0)
}

/// The indices of the candidates that are `usable`, cut to the likeliest [`CAP`].
fn admit(candidates: &[Candidate], usable: impl Fn(usize) -> bool, effort: &mut Effort) -> Vec<usize> {
    let mut indices = Vec::with_capacity(candidates.len());
    indices.extend((0..candidates.len()).filter(|&index| usable(index)));
    if indices.len() > CAP {
        indices.sort_by(|&a, &b| likeliest_first(&candidates[a], &candidates[b]));
        indices.truncate(CAP);
        effort.limited = true;
    }
    indices
}

fn solve(program: &Program, effort: &mut Effort) -> (Set, Links) {
    let outcome = search(program);
    effort.steps += outcome.steps;
    effort.limited |= !outcome.exact;
    (outcome.chosen, outcome.links)
}
