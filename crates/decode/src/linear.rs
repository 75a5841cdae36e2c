//! The paper's integer linear program, equation by equation, for general solvers. It shares no code with the search,
//! so that each can vouch for the other.
//!
//! There is one departure. pa depends on the roles, so z joins two candidates where the paper's joins two spans.

use std::{collections::BTreeMap, fmt};

use birole_record::{Candidate, TokenRange};

use crate::{CandidateSet, Constraints, Inference, Instance, Rules, Weights};

/// Variables, by their places, each with its factor.
pub(crate) type Sum = Vec<(usize, f64)>;

/// A program over binary variables. It displays in the LP format of lp_solve.
#[derive(Debug, Default)]
pub struct LinearProgram {
    /// Each variable's name, and its factor in the objective, which is to be maximised.
    pub(crate) variables: Vec<(String, f64)>,
    /// Each sum with its upper limit.
    pub(crate) limits: Vec<(Sum, f64)>,
}

/// The variables of one span: its x (or y) for each role, and the z that touch it.
#[derive(Default)]
pub(crate) struct Location {
    labels: Vec<usize>,
    links: Vec<usize>,
}

pub(crate) fn times(factor: f64, variables: &[usize]) -> Sum {
    variables.iter().map(|&variable| (variable, factor)).collect()
}

impl LinearProgram {
    /// Equation 1 under Joint1 or Joint2, whose optimum is the [objective](crate::Solution::objective) of
    /// [`decode_pair`](crate::decode_pair). Separate inference has no such program.
    pub fn joint(
        instance: &Instance,
        inference: Inference,
        constraints: Constraints,
        rules: Rules,
        weights: &Weights,
    ) -> Option<Self> {
        (inference != Inference::Separate).then(|| Self::new(instance, inference, constraints, rules, weights, false))
    }

    /// With `as_printed`, Joint2's penalty falls on all unlinked spans, and not just the chosen ones.
    pub(crate) fn new(
        &Instance { source, target, link_scores }: &Instance,
        inference: Inference,
        constraints: Constraints,
        rules: Rules,
        weights: &Weights,
        as_printed: bool,
    ) -> Self {
        let mut program = Self::default();
        let (x, mut sources) = program.add_side('x', source, rules, weights.source_threshold, 1.0);
        let (y, mut targets) = program.add_side('y', target, rules, weights.target_threshold, weights.target_weight);
        for (i, source) in source.candidates.iter().enumerate() {
            for (k, target) in target.candidates.iter().enumerate() {
                let margin = f64::from(link_scores[i * y.len() + k]) - weights.link_threshold;
                let z = program.variable(format!("z{i}_{k}"), weights.link_weight * margin); // Equation 10.
                program.at_most(&[z], &[x[i]]); // Equation 11.
                program.at_most(&[z], &[y[k]]); // Equation 12.
                sources.entry(source.tokens).or_default().links.push(z);
                targets.entry(target.tokens).or_default().links.push(z);
            }
        }
        for (nth, Location { labels, links }) in sources.values().chain(targets.values()).enumerate() {
            if constraints.link_limit {
                program.limit(times(1.0, links), 3.0); // Equations 13 and 14.
            }
            if constraints.complete_links && inference == Inference::JointHard {
                program.at_most(labels, links); // Equations 15 and 16.
            }
            if constraints.complete_links && inference == Inference::Joint {
                let penalty = (weights.link_weight * weights.unlinked_penalty).max(0.0);
                let null = program.variable(format!("null{nth}"), -penalty); // Equation 17.
                for &z in links {
                    program.limit(times(1.0, &[null, z]), 1.0); // Equations 18 and 20.
                }
                // Equations 19 and 21.
                let linked_or_null = [&links[..], &[null]].concat();
                if as_printed {
                    program.limit(times(-1.0, &linked_or_null), -1.0);
                } else {
                    program.at_most(labels, &linked_or_null);
                }
            }
        }
        program
    }

    pub(crate) fn variable(&mut self, name: String, gain: f64) -> usize {
        self.variables.push((name, gain));
        self.variables.len() - 1
    }

    pub(crate) fn limit(&mut self, sum: Sum, most: f64) {
        self.limits.extend((!sum.is_empty()).then_some((sum, most)));
    }

    /// No more of `these` are set than of `those`.
    fn at_most(&mut self, these: &[usize], those: &[usize]) {
        self.limit([times(1.0, these), times(-1.0, those)].concat(), 0.0);
    }

    /// Adds one side, and returns its variables by candidate and by span.
    pub(crate) fn add_side(
        &mut self,
        letter: char,
        candidate_set: &CandidateSet,
        rules: Rules,
        threshold: f64,
        weight: f64,
    ) -> (Vec<usize>, BTreeMap<TokenRange, Location>) {
        let candidates = &candidate_set.candidates;
        // Equations 2 and 6.
        let x = (0..candidates.len())
            .map(|i| self.variable(format!("{letter}{i}"), weight * (candidate_set.margin(i) - threshold)));
        let x: Vec<usize> = x.collect();
        let having = |test: &dyn Fn(&Candidate) -> bool| -> Vec<_> {
            candidates.iter().zip(&x).filter(|(candidate, _)| test(candidate)).map(|(_, &x)| x).collect()
        };
        let locations: BTreeMap<_, _> = candidates
            .iter()
            .map(|c| (c.tokens, Location { labels: having(&|other| other.tokens == c.tokens), links: vec![] }))
            .collect();
        for (&span, Location { labels, .. }) in &locations {
            self.limit(times(1.0, labels), 1.0); // Equations 3 and 7.
            let overlapping = having(&|other| rules.no_overlap && other.tokens != span && other.tokens.overlaps(span));
            // Equations 5 and 9, with the least M that is "sufficiently large", which suits a solver best.
            let large = overlapping.len() as f64;
            if !overlapping.is_empty() {
                self.limit([times(1.0, &overlapping), times(large, labels)].concat(), large);
            }
        }
        for number in (0..6).filter(|_| rules.no_duplicates) {
            let role = format!("ARG{number}");
            self.limit(times(1.0, &having(&|c| c.role.as_str() == role)), 1.0); // Equations 4 and 8.
        }
        // Koomen's 3 to 7, each as: x is at most the sum of the variables that would allow it.
        let verb = candidate_set.predicate;
        for (c, &own) in candidates.iter().zip(&x) {
            let name = c.role.as_str();
            let before = |role: &str, from| {
                having(&|other| {
                    other.role.as_str() == role && from <= other.tokens.start && other.tokens.end <= c.tokens.start
                })
            };
            let referred = |role: &str| having(&|other| other.role.as_str() == role);
            let illegal =
                c.role.number().zip(candidate_set.numbers.clone()).is_some_and(|(n, all)| n <= 5 && !all.contains(&n));
            let allowing = [
                (rules.one_verb && (name == "V" || c.tokens.overlaps(verb))).then(Vec::new),
                (rules.split_verbs && name == "C-V").then(|| before("ARG1", verb.end)),
                name.strip_prefix("R-").filter(|&x| rules.references && x != "V").map(referred),
                name.strip_prefix("C-").filter(|&x| rules.continuations && x != "V").map(|x| before(x, 0)),
                (rules.frame_file && illegal).then(Vec::new),
            ];
            allowing.into_iter().flatten().for_each(|allowing| self.at_most(&[own], &allowing));
        }
        (x, locations)
    }
}

impl fmt::Display for LinearProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("max:")?;
        self.variables.iter().try_for_each(|(name, gain)| write!(f, " {gain:+} {name}"))?;
        f.write_str(";\n\n")?;
        // Without its label, a limit on one variable would be a bound, which `bin` resets.
        for (nth, (sum, most)) in self.limits.iter().enumerate() {
            write!(f, "c{nth}:")?;
            sum.iter().try_for_each(|&(variable, factor)| write!(f, " {factor:+} {}", self.variables[variable].0))?;
            writeln!(f, " <= {most};")?;
        }
        let names = Vec::from_iter(self.variables.iter().map(|(name, _)| name.as_str()));
        if names.is_empty() { Ok(()) } else { writeln!(f, "\nbin {};", names.join(", ")) }
    }
}
