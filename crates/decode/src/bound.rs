//! An upper bound on the objective of every way to complete a partial choice. The tighter it is, the faster the search.
//!
//! Each link's gain or cost is split between its two ends, which gives each node a value that does not depend on what
//! else is chosen. What remains is a maximum-weight independent set in the conflict graph, which a clique cover bounds.

use crate::{
    CAP,
    node_set::{Set, members},
    program::{Gain, NODES, Program},
};

/// Bounds the completions of partial choices in one program.
pub(crate) struct Bound<'a> {
    program: &'a Program,
    /// A partition into cliques, as each node's clique. At most one node of a clique is ever chosen.
    cliques: [Set; NODES],
    /// What each node can add at most, under the latest partial choice.
    pub values: [Gain; NODES],
}

impl<'a> Bound<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut cliques = [0; NODES];
        let mut left = program.nodes();
        while let Some(node) = members(left).next() {
            let clique = clique_around(program, node, left);
            members(clique).for_each(|member| cliques[member] = clique);
            left &= !clique;
        }
        Self { program, cliques, values: [0; NODES] }
    }

    /// No solution that holds all of `chosen`, and otherwise only nodes of `open`, is worth more than this.
    pub fn of(&mut self, chosen: Set, open: Set) -> Gain {
        let alive = chosen | open;
        for node in members(alive) {
            self.values[node] = self.program.gains[node] + self.link_gains(node, alive) / 2;
        }
        self.charge_for_links(chosen, open);
        let of_side = |side: Set| {
            let covered = members(chosen & side).map(|node| self.values[node]).sum::<Gain>() + self.cover(open & side);
            let room = self.program.most_links * self.count_cliques(alive & !side);
            if room < (alive & side).count_ones() {
                covered.min(self.rationed(chosen & side, open & side, room as usize))
            } else {
                covered
            }
        };
        self.program.sides.into_iter().map(of_side).sum()
    }

    /// No more nodes of `set` than this can be chosen together.
    fn count_cliques(&self, mut set: Set) -> u32 {
        let mut count = 0;
        while let Some(node) = members(set).next() {
            set &= !self.cliques[node];
            count += 1;
        }
        count
    }

    /// Bounds one side when the other has `room` for links to only some of its nodes. The rest pay the whole penalty
    /// for being unlinked.
    fn rationed(&self, chosen: Set, open: Set, room: usize) -> Gain {
        let mut total = 0;
        let mut benefits = [0; CAP];
        for (benefit, node) in benefits.iter_mut().zip(members(chosen | open)) {
            let floor = if open >> node & 1 == 1 { 0 } else { Gain::MIN };
            let unlinked = floor.max(self.program.gains[node] - self.program.penalty);
            total += unlinked;
            *benefit = floor.max(self.values[node]) - unlinked;
        }
        let (greatest, ..) = benefits.select_nth_unstable_by_key(room, |&benefit| -benefit);
        total + greatest.iter().sum::<Gain>()
    }

    /// The most that the gainful links of `node` can come to.
    fn link_gains(&self, node: usize, alive: Set) -> Gain {
        let (mut total, mut room, mut taken) = (0, self.program.most_links, 0);
        for edge in self.program.edges(node, alive) {
            if edge.gain <= 0 || room == 0 {
                break;
            }
            if taken >> edge.to & 1 == 0 {
                total += edge.gain;
                room -= 1;
                taken |= self.cliques[edge.to];
            }
        }
        total
    }

    /// Takes from each node's value some of what it must pay, either as the penalty or for a link at a loss.
    ///
    /// The charges solve the dual of an edge cover: none passes the penalty, and the two at the ends of a link do not
    /// together pass its loss. An open node is charged no more than it is worth, which leaves more for the others.
    fn charge_for_links(&mut self, chosen: Set, open: Set) {
        let mut charges = [0; NODES];
        for node in members(chosen).chain(members(open)) {
            let mut charge = self.program.penalty;
            if open >> node & 1 == 1 {
                charge = charge.min(self.values[node]);
            }
            for edge in self.program.edges(node, chosen | open) {
                charge = charge.min(-edge.gain - charges[edge.to]);
                if charge <= 0 {
                    break;
                }
            }
            charges[node] = charge.max(0);
            self.values[node] -= charges[node];
        }
    }

    /// Bounds a conflict-free subset of `open` by paying for cliques until every node's value is paid. Taken in order
    /// of their ends, this is exact for spans that conflict only by overlap (Frank's algorithm for chordal graphs).
    fn cover(&self, open: Set) -> Gain {
        let mut unpaid = self.values;
        let mut left = members(open).filter(|&node| unpaid[node] > 0).fold(0, |set: Set, node| set | 1 << node);
        let mut total = 0;
        while let Some(node) = members(left).next() {
            let price = unpaid[node];
            total += price;
            for member in members(clique_around(self.program, node, left)) {
                unpaid[member] -= price;
                if unpaid[member] <= 0 {
                    left &= !(1 << member);
                }
            }
        }
        total
    }
}

/// `node` and others of `among` that all conflict with each other, taken greedily.
fn clique_around(program: &Program, node: usize, among: Set) -> Set {
    let mut clique = 1 << node;
    let mut joinable = among & program.conflicts[node];
    while let Some(next) = members(joinable).next() {
        clique |= 1 << next;
        joinable &= program.conflicts[next];
    }
    clique
}
