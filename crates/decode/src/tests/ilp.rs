//! The decoder against a general solver that is given the paper's program.

use std::collections::BTreeMap;

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::*;
use crate::{LinearProgram, linear::times};

/// The optimum of equation 1, under Joint1 or Joint2.
fn optimum(case: &Case, inference: Inference, constraints: Constraints, as_printed: bool) -> f64 {
    solved(&LinearProgram::new(&case.instance(), inference, constraints, case.rules, &case.weights, as_printed))
}

fn solved(program: &LinearProgram) -> f64 {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let variables = Vec::from_iter(program.variables.iter().map(|(_, gain)| problem.add_binary_var(*gain)));
    for (sum, most) in &program.limits {
        problem.add_constraint(sum.iter().map(|&(at, factor)| (variables[at], factor)), ComparisonOp::Le, *most);
    }
    problem.solve().unwrap().into_solution().unwrap().objective()
}

/// The optimum of SrcCmb and TrgCmb, and of the links between the arguments that the decoder chose for them.
fn separate_optimum(case: &Case, solution: &Solution, constraints: Constraints) -> f64 {
    let (weights, mut program) = (&case.weights, LinearProgram::default());
    program.add_side('x', &case.source, case.rules, weights.source_threshold, 1.0);
    program.add_side('y', &case.target, case.rules, weights.target_threshold, weights.target_weight);
    let mut links: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &i in &solution.source {
        for &k in &solution.target {
            let z = program.variable(String::new(), weights.link_weight * case.link_margin(i, k));
            [("source", i), ("target", k)].into_iter().for_each(|end| links.entry(end).or_default().push(z));
        }
    }
    for links in links.values().filter(|_| constraints.link_limit) {
        program.limit(times(1.0, links), 3.0);
    }
    solved(&program)
}

#[test]
fn every_model_reaches_the_optimum_of_its_program() {
    for seed in 0..120 {
        let case = Case::varied(seed, [[8, 8], [10, 4], [4, 10]][seed as usize / 6 % 3]);
        for (inference, constraints) in settings() {
            let solution = case.decode(inference, constraints);
            let expected = match inference {
                Inference::Separate => separate_optimum(&case, &solution, constraints),
                _ => optimum(&case, inference, constraints, false),
            };
            assert!(solution.exact);
            assert_close(solution.objective, expected, (seed, inference, constraints));
        }
    }
}

/// As printed, every span pays λ2 λ3 unless it is linked. That is a constant, a refund for each chosen span, and the
/// penalty for chosen spans with no link; and a refund is a lower threshold.
#[test]
fn lower_thresholds_give_the_printed_count_of_unlinked_spans() {
    for seed in 0..40 {
        let mut case = Case::random(seed, [6, 6]);
        if seed.is_multiple_of(2) {
            case.weights = PUBLISHED;
        }
        let printed = optimum(&case, Inference::Joint, Constraints::default(), true);
        let penalty = case.weights.link_weight * case.weights.unlinked_penalty;
        case.weights.source_threshold -= penalty;
        case.weights.target_threshold -= penalty / case.weights.target_weight;
        let spans = |side: &CandidateSet| {
            side.candidates.iter().map(|c| c.tokens).collect::<std::collections::BTreeSet<_>>().len()
        };
        let constant = penalty * (spans(&case.source) + spans(&case.target)) as f64;
        assert_close(case.decode(Inference::Joint, Constraints::default()).objective - constant, printed, seed);
    }
}
