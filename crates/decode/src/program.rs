//! One program in the form that the search wants: both sides' candidates as the nodes of one graph, sets of them as
//! bits, and terms of the objective as integers, so that sums and ties are exact.

use std::cmp::Reverse;

use crate::{
    CAP, CandidateSet, Rules,
    node_set::{Set, members},
    side::{self, Need},
};

/// The most nodes that a program has.
pub(crate) const NODES: usize = 2 * CAP;

/// A part of the objective, in units of 2^-32.
pub(crate) type Gain = i64;

/// A penalty above all gains together (under 2^10 terms of at most 2^44), which makes a soft constraint hard.
pub(crate) const FORBIDDEN: Gain = 1 << 55;

/// A term of the objective as a gain. It is even, so that the bound can halve it.
pub(crate) fn gain(term: f64) -> Gain {
    2 * (term.clamp(-4096.0, 4096.0) * (1u64 << 31) as f64) as Gain
}

/// The candidates of one side that enter a program.
#[derive(Clone, Copy)]
pub(crate) struct Entrants<'a> {
    pub candidate_set: &'a CandidateSet,
    /// At most [`CAP`] indices of the candidate set's legal candidates.
    pub indices: &'a [usize],
    pub rules: Rules,
    pub threshold: f64,
    pub weight: f64,
}

impl Entrants<'_> {
    /// A candidate's term in equation 2 or in Koomen's objective, or its weighted term in 6.
    pub fn term(&self, index: usize) -> f64 {
        self.weight * (self.candidate_set.margin(index) - self.threshold)
    }
}

/// A possible link, seen from one of its ends.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub to: usize,
    pub gain: Gain,
}

/// Maximise the gains of the chosen nodes and links, less `penalty` for each chosen node that has no link.
pub(crate) struct Program {
    /// The source's nodes and the target's.
    pub sides: [Set; 2],
    /// Each node's index among its side's candidates.
    pub index: [usize; NODES],
    pub gains: [Gain; NODES],
    /// The nodes that each node rules out.
    pub conflicts: [Set; NODES],
    /// The nodes that can be chosen only together with one of their `supports`, as R-ARG0 needs an ARG0.
    needy: Set,
    supports: [Set; NODES],
    pub penalty: Gain,
    pub most_links: u32,
    edges: Vec<Edge>,
    first_edge: [usize; NODES + 1],
}

impl Program {
    /// `link_term` is the objective's term for a link between a source and a target candidate, given by index.
    pub fn new(sides: &[Entrants; 2], link_term: impl Fn(usize, usize) -> f64, penalty: Gain, most_links: u32) -> Self {
        let mut program = Self {
            sides: [0; 2],
            index: [0; NODES],
            gains: [0; NODES],
            conflicts: [0; NODES],
            needy: 0,
            supports: [0; NODES],
            penalty,
            most_links,
            edges: Vec::with_capacity(2 * sides[0].indices.len() * sides[1].indices.len()),
            first_edge: [0; NODES + 1],
        };
        program.add_side(0, &sides[0]);
        program.add_side(1, &sides[1]);
        program.add_edges(link_term);
        program
    }

    /// Numbers the nodes by where their spans end, which the bound needs to be tight.
    fn add_side(&mut self, side: usize, entrants: &Entrants) {
        let &Entrants { candidate_set, rules, .. } = entrants;
        let first = self.nodes().count_ones() as usize;
        let indices = &mut self.index[first..first + entrants.indices.len()];
        indices.copy_from_slice(entrants.indices);
        indices.sort_by_key(|&index| {
            let candidate = &candidate_set.candidates[index];
            (candidate.tokens.end, candidate.tokens.start, &candidate.role)
        });
        for (node, &index) in (first..).zip(&*indices) {
            self.sides[side] |= 1 << node;
            self.gains[node] = gain(entrants.term(index));
        }
        let candidates = indices.iter().map(|&index| &candidate_set.candidates[index]);
        side::fill_conflicts(candidates.clone(), rules, first, &mut self.conflicts);
        if side::has_needs(rules) {
            for (node, candidate) in (first..).zip(candidates.clone()) {
                let Some(need) = Need::of(candidate, candidate_set.predicate, rules) else { continue };
                let supports = (first..).zip(candidates.clone()).filter(|(_, other)| need.is_met_by(other));
                self.supports[node] = supports.fold(0, |set: Set, (other, _)| set | 1 << other);
                self.needy |= 1 << node;
            }
        }
    }

    fn add_edges(&mut self, link_term: impl Fn(usize, usize) -> f64) {
        for side in 0..2 {
            for node in members(self.sides[side]) {
                for to in members(self.sides[1 - side]) {
                    let term = link_term(self.index[node.min(to)], self.index[node.max(to)]);
                    // At best a link spares both of its ends the penalty.
                    if term.is_finite() && gain(term) + 2 * self.penalty > 0 {
                        self.edges.push(Edge { to, gain: gain(term) });
                    }
                }
                self.edges[self.first_edge[node]..].sort_by_key(|edge| Reverse(edge.gain));
                self.first_edge[node + 1] = self.edges.len();
            }
        }
    }

    pub fn nodes(&self) -> Set {
        self.sides[0] | self.sides[1]
    }

    /// The nodes of `set` that need a support and have none in it.
    pub fn unsupported(&self, set: Set) -> Set {
        members(set & self.needy).filter(|&node| self.supports[node] & set == 0).fold(0, |lot, node| lot | 1 << node)
    }

    /// The nodes that could give the first unsupported node of `chosen` its support, if there is such a node.
    pub fn wanted_by(&self, chosen: Set) -> Option<Set> {
        members(self.unsupported(chosen)).next().map(|node| self.supports[node])
    }

    /// The links worth weighing from `node` to the nodes of `among`, best first.
    pub fn edges(&self, node: usize, among: Set) -> impl Iterator<Item = Edge> {
        let edges = &self.edges[self.first_edge[node]..self.first_edge[node + 1]];
        edges.iter().copied().filter(move |edge| among >> edge.to & 1 == 1)
    }

    /// The candidate indices of one side's nodes in `set`.
    pub fn indices(&self, side: usize, set: Set) -> Vec<usize> {
        members(set & self.sides[side]).map(|node| self.index[node]).collect()
    }
}
