//! Pruning a phrase tree: Koomen et al. (2005, section 1.1) for English, and Xue (2008) for Chinese.

use birole_record::TokenRange;

use super::{Cut, PrunedCandidates, REACH};
use crate::trees::shape::Shape;

pub(super) fn collect(shape: &Shape, pruned: &mut PrunedCandidates) {
    let nodes = &shape.nodes;
    for level in 1..pruned.ancestors.len() {
        let (ancestor, branch) = (pruned.ancestors[level], pruned.ancestors[level - 1]);
        let children = shape.children_near(ancestor, nodes[branch].head, REACH);
        let conjunct = |sister: usize| {
            let joins = |&child: &usize| matches!(nodes[child].name, "CC" | "PU");
            nodes[sister].name == nodes[branch].name
                && nodes[sister].name == nodes[ancestor].name
                && children.iter().any(joins)
        };
        for side in children.split(|&child| child == branch) {
            for &sister in side.iter().filter(|&&sister| !(shape.chinese && conjunct(sister))) {
                pruned.propose(shape, nodes[sister].tokens, sister, level, Cut::Whole);
                let inside = shape.children_near(sister, nodes[sister].head, REACH);
                let splits =
                    !shape.chinese && nodes[sister].name == "NP" && noun_and_preposition(shape, inside).count() > 0;
                if level == 1 && nodes[sister].name == "NP" && !shape.chinese {
                    pruned.propose_head(shape, sister, level);
                }
                if nodes[sister].name == "PP" || splits {
                    inside
                        .iter()
                        .for_each(|&child| pruned.propose(shape, nodes[child].tokens, child, level, Cut::Whole));
                }
            }
            if !shape.chinese {
                for (noun, tokens) in noun_and_preposition(shape, side) {
                    pruned.propose(shape, tokens, noun, level, Cut::Joined);
                }
            }
            // A flat noun phrase, or a clause that `he said` interrupts, has no node for what stands on one side.
            if let [first, .., last] = *side
                && (matches!(nodes[ancestor].name, "NP" | "NML") || nodes[branch].name == "PRN")
            {
                pruned.propose(
                    shape,
                    TokenRange::new(nodes[first].tokens.start, nodes[last].tokens.end),
                    last,
                    level,
                    Cut::Run,
                );
            }
        }
    }
}

/// Each NP that a PP follows, and the tokens of both.
fn noun_and_preposition(shape: &Shape, sisters: &[usize]) -> impl Iterator<Item = (usize, TokenRange)> {
    sisters.windows(2).filter_map(|pair| {
        let (noun, next) = (&shape.nodes[pair[0]], &shape.nodes[pair[1]]);
        (noun.name == "NP" && next.name == "PP").then(|| (pair[0], TokenRange::new(noun.tokens.start, next.tokens.end)))
    })
}
