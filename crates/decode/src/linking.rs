//! The best links among arguments that are already chosen.
//!
//! This part of the program needs no branching. An argument's first link saves it the penalty for being unlinked and
//! its later ones save nothing, so this is a minimum-cost flow, solved by augmenting along the best alternating path
//! until none gains.

use crate::{
    node_set::{Set, members},
    program::{Gain, NODES, Program},
};

/// A set of links, and what it adds to the objective.
#[derive(Clone)]
pub(crate) struct Links {
    /// The nodes that each node is linked to.
    pub partners: [Set; NODES],
    /// The links' gains, less the penalties of the nodes that have none.
    pub gain: Gain,
}

impl Links {
    pub const NONE: Self = Self { partners: [0; NODES], gain: 0 };

    /// The best links among `chosen`. Each pass over the edges adds one to `steps`.
    pub fn best(program: &Program, chosen: Set, steps: &mut usize) -> Self {
        let mut links = Self { gain: -program.penalty * Gain::from(chosen.count_ones()), ..Self::NONE };
        let contested = links.add_uncontested(program, chosen);
        while links.add_best_path(program, chosen, &contested, steps) {}
        links
    }

    /// Adds each link with a positive gain whose ends cannot exceed the link limit, and returns the other edges of each
    /// source node.
    fn add_uncontested(&mut self, program: &Program, chosen: Set) -> [Set; NODES] {
        let crowded = |node| program.edges(node, chosen).nth(program.most_links as usize).is_some();
        let mut contested = [0; NODES];
        for source in members(chosen & program.sides[0]) {
            for edge in program.edges(source, chosen) {
                if edge.gain > 0 && !crowded(source) && !crowded(edge.to) {
                    self.gain += edge.gain + self.spared(program, source) + self.spared(program, edge.to);
                    self.toggle(source, edge.to);
                } else {
                    contested[source] |= 1 << edge.to;
                }
            }
        }
        contested
    }

    /// Finds by Bellman-Ford the best path from a source to a target, both with room for a link, that makes and breaks
    /// links by turns. Applies it if it gains, and says whether it did.
    fn add_best_path(&mut self, program: &Program, chosen: Set, contested: &[Set; NODES], steps: &mut usize) -> bool {
        const UNREACHED: Gain = Gain::MIN / 2;
        let [sources, targets] = program.sides.map(|side| side & chosen);
        let has_room = |&node: &usize| self.partners[node].count_ones() < program.most_links;
        let mut reach = [UNREACHED; NODES];
        let mut previous = [None::<u8>; NODES];
        let mut changed: Set = 0;
        for source in members(sources).filter(has_room) {
            reach[source] = self.spared(program, source);
            changed |= 1 << source;
        }
        while changed != 0 {
            *steps += 1;
            for node in members(std::mem::take(&mut changed)) {
                let making = sources >> node & 1 == 1;
                let onward = if making { contested[node] & !self.partners[node] } else { self.partners[node] };
                for edge in program.edges(node, onward) {
                    let gain = reach[node] + if making { edge.gain } else { -edge.gain };
                    if gain > reach[edge.to] && (making || contested[edge.to] >> node & 1 == 1) {
                        reach[edge.to] = gain;
                        previous[edge.to] = Some(node as u8);
                        changed |= 1 << edge.to;
                    }
                }
            }
        }
        let ends = members(targets).filter(has_room).map(|end| (reach[end] + self.spared(program, end), end));
        let Some((gain @ 1.., mut node)) = ends.min_by_key(|&(gain, _)| -gain) else { return false };
        self.gain += gain;
        while let Some(before) = previous[node] {
            self.toggle(node, before.into());
            node = before.into();
        }
        true
    }

    /// The penalty that one more link would spare `node`.
    fn spared(&self, program: &Program, node: usize) -> Gain {
        if self.partners[node] == 0 { program.penalty } else { 0 }
    }

    fn toggle(&mut self, a: usize, b: usize) {
        self.partners[a] ^= 1 << b;
        self.partners[b] ^= 1 << a;
    }

    /// The links as source and target candidate indices.
    pub fn indices(&self, program: &Program) -> Vec<(usize, usize)> {
        members(program.sides[0])
            .flat_map(|source| members(self.partners[source]).map(move |target| (source, target)))
            .map(|(source, target)| (program.index[source], program.index[target]))
            .collect()
    }
}
