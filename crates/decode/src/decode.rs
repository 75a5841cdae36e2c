//! Koomen's program and Zhuang's four models, each stated as a program for the one search.

use crate::{
    CAP, CandidateSet, Constraints, Inference, Rules, Weights,
    linking::Links,
    node_set::{Set, members},
    program::{Entrants, FORBIDDEN, Program, gain},
    search::search,
    shortlist::likeliest_first,
    side::{self, Need},
};

/// The candidates of a pair of predicates.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    /// The source predicate's candidates.
    pub source: &'a CandidateSet,
    /// The target predicate's candidates.
    pub target: &'a CandidateSet,
    /// pa, the probability that source candidate `i` is linked to target candidate `k`, row by row: at `i * n + k`
    /// if the target has `n` candidates.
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

/// The candidates that meet `rules` and have the greatest sum of [margin](CandidateSet::margin) less `threshold`, as indices
/// in text order. Of more than [`CAP`] that could help, the likeliest are weighed.
///
/// This is SrcCmb and TrgCmb (equations 2 to 5) and, with a threshold of 0, Koomen's program.
pub fn decode_one(candidate_set: &CandidateSet, rules: Rules, threshold: f64) -> Vec<usize> {
    choose_alone(candidate_set, rules, threshold, &mut Effort::default())
}

/// The best arguments and links for a pair of predicates.
///
/// # Panics
/// If `link_scores` does not hold one score for each pair of candidates.
pub fn decode_pair(
    instance: &Instance,
    inference: Inference,
    constraints: Constraints,
    rules: Rules,
    weights: &Weights,
) -> Solution {
    decode_counting(instance, inference, constraints, rules, weights, &mut Effort::default())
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
    rules: Rules,
    weights: &Weights,
    effort: &mut Effort,
) -> Solution {
    let &Instance { source, target, link_scores } = instance;
    let width = target.candidates.len();
    assert_eq!(link_scores.len(), source.candidates.len() * width, "one link score for each pair of candidates");
    let margin = |i: usize, k: usize| f64::from(link_scores[i * width + k]) - weights.link_threshold;
    let link_term = |i, k| weights.link_weight * margin(i, k); // Equation 10, weighted as in 1.
    let (penalty, penalty_term) = match inference {
        Inference::JointHard if constraints.complete_links => (FORBIDDEN, 0.0),
        Inference::Joint if constraints.complete_links => {
            let term = (weights.link_weight * weights.unlinked_penalty).max(0.0);
            (gain(term), term)
        }
        _ => (0, 0.0),
    };
    let sides = [
        Entrants { candidate_set: source, indices: &[], rules, threshold: weights.source_threshold, weight: 1.0 },
        Entrants {
            candidate_set: target,
            indices: &[],
            rules,
            threshold: weights.target_threshold,
            weight: weights.target_weight,
        },
    ];
    let indices = sides.each_ref().map(|side| match inference {
        Inference::Separate => choose_alone(side.candidate_set, rules, side.threshold, effort),
        _ => admit(side, |_| true, effort),
    });
    let sides = [0, 1].map(|side| Entrants { indices: &indices[side], ..sides[side] });

    let (program, chosen, links);
    if inference == Inference::Separate {
        program = Program::new(&sides, margin, 0, constraints.most_links());
        chosen = program.nodes();
        links = Links::best(&program, chosen, &mut effort.steps);
    } else {
        program = Program::new(&sides, link_term, penalty, constraints.most_links());
        (chosen, links) = solve(&program, effort);
    }

    let unlinked = members(chosen).filter(|&node| links.partners[node] == 0).count();
    let mut links = links.indices(&program);
    if !rules.no_overlap {
        links.sort_by_key(|&(i, k)| (source.candidates[i].tokens, target.candidates[k].tokens));
    }
    let [source, target] = [0, 1].map(|side| in_text_order(program.indices(side, chosen), &sides[side]));
    let objective = source.iter().map(|&i| sides[0].term(i)).sum::<f64>()
        + target.iter().map(|&k| sides[1].term(k)).sum::<f64>()
        + links.iter().map(|&(i, k)| link_term(i, k)).sum::<f64>()
        - penalty_term * unlinked as f64;
    Solution { source, target, links, objective, exact: !effort.limited }
}

fn choose_alone(candidate_set: &CandidateSet, rules: Rules, threshold: f64, effort: &mut Effort) -> Vec<usize> {
    let nobody = Entrants { candidate_set, indices: &[], rules, threshold, weight: 1.0 };
    let mut needs = Vec::new();
    if side::has_needs(rules) {
        needs.extend(
            candidate_set.candidates.iter().filter_map(|candidate| Need::of(candidate, candidate_set.predicate, rules)),
        );
    }
    // A candidate with a negative gain may still be needed by one that gains more, as C-ARG1 needs ARG1.
    let helps =
        |index| nobody.term(index) > 0.0 || needs.iter().any(|need| need.is_met_by(&candidate_set.candidates[index]));
    let indices = admit(&nobody, helps, effort);
    let program = Program::new(&[Entrants { indices: &indices, ..nobody }, nobody], |_, _| 0.0, 0, 0);
    in_text_order(program.indices(0, solve(&program, effort).0), &nobody)
}

/// A program orders spans by their ends, which is text order unless they overlap.
fn in_text_order(mut chosen: Vec<usize>, side: &Entrants) -> Vec<usize> {
    if !side.rules.no_overlap {
        chosen.sort_by_key(|&index| side.candidate_set.candidates[index].tokens);
    }
    chosen
}

/// The indices of the legal candidates that are `wanted`, cut to the likeliest [`CAP`].
fn admit(side: &Entrants, wanted: impl Fn(usize) -> bool, effort: &mut Effort) -> Vec<usize> {
    let candidates = &side.candidate_set.candidates;
    let legal =
        |index| side.term(index).is_finite() && side::is_legal(&candidates[index], side.candidate_set, side.rules);
    let mut indices = Vec::with_capacity(candidates.len());
    indices.extend((0..candidates.len()).filter(|&index| wanted(index) && legal(index)));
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
