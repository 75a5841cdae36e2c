//! The decoder against a general solver that is given the paper's program, equation by equation.
//!
//! There is one departure. pa depends on the roles, so z joins two candidates where the paper's joins two spans.

use std::collections::BTreeMap;

use microlp::{
    ComparisonOp::{Ge, Le},
    OptimizationDirection, Problem, Variable,
};

use super::*;

/// The paper's "sufficiently large" constant.
const M: f64 = 500.0;

/// What the penalty of Joint2 counts.
#[derive(Clone, Copy, PartialEq)]
enum Unlinked {
    ChosenSpans,
    AllSpans,
}

/// The variables of one span: its x (or y) for each role, and the z that touch it.
#[derive(Default)]
struct Location {
    labels: Vec<Variable>,
    links: Vec<Variable>,
}

fn times(factor: f64, variables: &[Variable]) -> Vec<(Variable, f64)> {
    variables.iter().map(|&variable| (variable, factor)).collect()
}

/// Adds one side, and returns its variables by candidate and by span.
fn add_side(
    problem: &mut Problem,
    offer: &Offer,
    rules: Rules,
    threshold: f64,
    weight: f64,
) -> (Vec<Variable>, BTreeMap<TokenRange, Location>) {
    let candidates = &offer.candidates;
    // Equations 2 and 6.
    let x: Vec<_> =
        (0..candidates.len()).map(|i| problem.add_binary_var(weight * side_value(offer, &[i], threshold))).collect();
    let having = |test: &dyn Fn(&Candidate) -> bool| -> Vec<_> {
        candidates.iter().zip(&x).filter(|(candidate, _)| test(candidate)).map(|(_, &x)| x).collect()
    };
    let locations: BTreeMap<_, _> = candidates
        .iter()
        .map(|c| (c.tokens, Location { labels: having(&|other| other.tokens == c.tokens), links: vec![] }))
        .collect();
    for (&span, Location { labels, .. }) in &locations {
        problem.add_constraint(times(1.0, labels), Le, 1.0); // Equations 3 and 7.
        let overlapping = having(&|other| rules.no_overlap && other.tokens != span && other.tokens.overlaps(span));
        problem.add_constraint([times(1.0, &overlapping), times(M, labels)].concat(), Le, M); // Equations 5 and 9.
    }
    for number in (0..6).filter(|_| rules.no_duplicates) {
        let role = format!("ARG{number}");
        problem.add_constraint(times(1.0, &having(&|c| c.role.as_str() == role)), Le, 1.0); // Equations 4 and 8.
    }
    // Koomen's 3 to 7, each as: x is at most the sum of the variables that would allow it.
    let verb = offer.predicate;
    for (c, &own) in candidates.iter().zip(&x) {
        let name = c.role.as_str();
        let before = |role: &str, from| {
            having(&|other| {
                other.role.as_str() == role && from <= other.tokens.start && other.tokens.end <= c.tokens.start
            })
        };
        let illegal = c.role.number().zip(offer.numbers.clone()).is_some_and(|(n, all)| !all.contains(&n));
        let allowing = [
            (rules.one_verb && (name == "V" || c.tokens.overlaps(verb))).then(Vec::new),
            (rules.split_verbs && name == "C-V").then(|| before("ARG1", verb.end)),
            name.strip_prefix("R-").filter(|_| rules.references).map(|x| having(&|other| other.role.as_str() == x)),
            name.strip_prefix("C-").filter(|&x| rules.continuations && x != "V").map(|x| before(x, 0)),
            (rules.frame_file && illegal).then(Vec::new),
        ];
        for allowing in allowing.into_iter().flatten() {
            problem.add_constraint([times(1.0, &allowing), vec![(own, -1.0)]].concat(), Ge, 0.0);
        }
    }
    (x, locations)
}

/// The optimum of equation 1, under Joint1 or Joint2.
fn optimum(case: &Case, inference: Inference, constraints: Constraints, unlinked: Unlinked) -> f64 {
    let weights = &case.weights;
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let (x, mut sources) = add_side(&mut problem, &case.source, case.rules, weights.source_threshold, 1.0);
    let (y, mut targets) =
        add_side(&mut problem, &case.target, case.rules, weights.target_threshold, weights.target_weight);
    for (i, source) in case.source.candidates.iter().enumerate() {
        for (k, target) in case.target.candidates.iter().enumerate() {
            let z = problem.add_binary_var(weights.link_weight * case.link_margin(i, k)); // Equation 10.
            problem.add_constraint([(x[i], 1.0), (z, -1.0)], Ge, 0.0); // Equation 11.
            problem.add_constraint([(y[k], 1.0), (z, -1.0)], Ge, 0.0); // Equation 12.
            sources.get_mut(&source.tokens).unwrap().links.push(z);
            targets.get_mut(&target.tokens).unwrap().links.push(z);
        }
    }
    for Location { labels, links } in sources.values().chain(targets.values()) {
        if constraints.link_limit {
            problem.add_constraint(times(1.0, links), Le, 3.0); // Equations 13 and 14.
        }
        if constraints.complete_links && inference == Inference::JointHard {
            problem.add_constraint([times(1.0, links), times(-1.0, labels)].concat(), Ge, 0.0); // Equations 15 and 16.
        }
        if constraints.complete_links && inference == Inference::Joint {
            let null = problem.add_binary_var(-weights.link_weight * weights.unlinked_penalty); // Equation 17.
            for &z in links {
                problem.add_constraint([(null, 1.0), (z, 1.0)], Le, 1.0); // Equations 18 and 20.
            }
            // Equations 19 and 21.
            let linked_or_null = [times(1.0, links), vec![(null, 1.0)]].concat();
            match unlinked {
                Unlinked::AllSpans => problem.add_constraint(linked_or_null, Ge, 1.0),
                Unlinked::ChosenSpans => {
                    problem.add_constraint([linked_or_null, times(-1.0, labels)].concat(), Ge, 0.0)
                }
            };
        }
    }
    solved(&problem)
}

fn solved(problem: &Problem) -> f64 {
    problem.solve().unwrap().into_solution().unwrap().objective()
}

/// The optimum of SrcCmb and TrgCmb, and of the links between the arguments that the decoder chose for them.
fn separate_optimum(case: &Case, solution: &Solution, constraints: Constraints) -> f64 {
    let weights = &case.weights;
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    add_side(&mut problem, &case.source, case.rules, weights.source_threshold, 1.0);
    add_side(&mut problem, &case.target, case.rules, weights.target_threshold, weights.target_weight);
    let mut links: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &i in &solution.source {
        for &k in &solution.target {
            let z = problem.add_binary_var(weights.link_weight * case.link_margin(i, k));
            [("source", i), ("target", k)].into_iter().for_each(|end| links.entry(end).or_default().push(z));
        }
    }
    for links in links.values().filter(|_| constraints.link_limit) {
        problem.add_constraint(times(1.0, links), Le, 3.0);
    }
    solved(&problem)
}

#[test]
fn every_model_reaches_the_optimum_of_its_program() {
    for seed in 0..120 {
        let case = Case::varied(seed, [[8, 8], [10, 4], [4, 10]][seed as usize / 6 % 3]);
        for (inference, constraints) in settings() {
            let solution = case.decode(inference, constraints);
            let expected = match inference {
                Inference::Separate => separate_optimum(&case, &solution, constraints),
                _ => optimum(&case, inference, constraints, Unlinked::ChosenSpans),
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
        let printed = optimum(&case, Inference::Joint, Constraints::default(), Unlinked::AllSpans);
        let penalty = case.weights.link_weight * case.weights.unlinked_penalty;
        case.weights.source_threshold -= penalty;
        case.weights.target_threshold -= penalty / case.weights.target_weight;
        let spans =
            |side: &Offer| side.candidates.iter().map(|c| c.tokens).collect::<std::collections::BTreeSet<_>>().len();
        let constant = penalty * (spans(&case.source) + spans(&case.target)) as f64;
        assert_close(case.decode(Inference::Joint, Constraints::default()).objective - constant, printed, seed);
    }
}
