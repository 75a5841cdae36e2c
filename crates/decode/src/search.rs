//! Depth-first branch and bound over which candidates are chosen.

use crate::{
    bound::Bound,
    linking::Links,
    node_set::{Set, members},
    program::{Gain, Program},
};

/// The steps after which a search settles for the best solution that it has found.
///
/// A step is one bound, or one pass over the possible links. The linking under way is finished first, which takes at
/// most `6 * CAP * (CAP + 1)` steps more.
pub const STEP_BUDGET: usize = 200_000;

/// The best solution that a search found. Of equal ones it is the first, in an order fixed by spans, roles and scores.
pub(crate) struct Outcome {
    pub chosen: Set,
    pub links: Links,
    gain: Gain,
    pub steps: usize,
    /// Whether the search ran to its end.
    pub exact: bool,
}

pub(crate) fn search(program: &Program) -> Outcome {
    // Choosing nothing meets every constraint, so there is always a solution to return.
    let best = Outcome { chosen: 0, links: Links::NONE, gain: 0, steps: 0, exact: true };
    let mut search = Search { program, bound: Bound::new(program), best };
    search.complete(0, program.nodes());
    search.best
}

struct Search<'a> {
    program: &'a Program,
    bound: Bound<'a>,
    best: Outcome,
}

impl Search<'_> {
    /// Tries the ways to add nodes of `open` to `chosen`.
    fn complete(&mut self, chosen: Set, mut open: Set) {
        if self.best.steps >= STEP_BUDGET {
            self.best.exact = false;
            return;
        }
        self.best.steps += 1;
        while let hopeless @ 1.. = self.program.unsupported(chosen | open) {
            if hopeless & chosen != 0 {
                return;
            }
            open &= !hopeless;
        }
        let slack = self.bound.of(chosen, open) - self.best.gain;
        if slack <= 0 {
            return;
        }
        let values = &self.bound.values;
        // The bound leaves out nodes of negative value, so choosing one would lower it by that much.
        let open = members(open).filter(|&node| slack + values[node] > 0).fold(0, |set: Set, node| set | 1 << node);
        // The bound ignores supports, so the search first branches on a chosen node that still lacks one.
        let wanted = self.program.wanted_by(chosen);
        let Some(node) = members(open & wanted.unwrap_or(open)).min_by_key(|&node| -values[node]) else {
            if wanted.is_none() {
                self.link(chosen);
            }
            return;
        };
        let rest = open & !(1 << node);
        let with = (chosen | 1 << node, rest & !self.program.conflicts[node]);
        let without = (chosen, rest);
        for (chosen, open) in if values[node] > 0 || wanted.is_some() { [with, without] } else { [without, with] } {
            self.complete(chosen, open);
        }
    }

    /// Links a full choice, and keeps it if it is the best so far.
    fn link(&mut self, chosen: Set) {
        let links = Links::best(self.program, chosen, &mut self.best.steps);
        let gain = links.gain + members(chosen).map(|node| self.program.gains[node]).sum::<Gain>();
        if gain > self.best.gain {
            self.best = Outcome { chosen, links, gain, ..self.best };
        }
    }
}
