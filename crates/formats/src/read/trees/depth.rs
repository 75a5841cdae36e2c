//! How deep a side's trees are, which [`ReadLimits`](crate::ReadLimits) bounds.

use birole_record::{Phrase, Side, Tree};

/// The most phrases or heads above any word, in any of the side's trees.
pub(crate) fn depth(side: &Side) -> usize {
    let own: Vec<Option<usize>> = side.tokens.iter().map(|token| token.head).collect();
    let depths = side.trees.iter().map(|tree| match tree {
        Tree::Dependencies { heads, .. } => longest_chain(heads),
        Tree::Phrases { phrases, .. } => {
            let mut ends = Vec::new();
            let depths = phrases.iter().map(|Phrase { tokens, .. }| {
                while ends.pop_if(|end| *end <= tokens.start).is_some() {}
                ends.push(tokens.end);
                ends.len()
            });
            depths.max().unwrap_or(0)
        }
    });
    depths.fold(longest_chain(&own), usize::max)
}

/// `heads` form no cycle.
fn longest_chain(heads: &[Option<usize>]) -> usize {
    let mut above: Vec<Option<usize>> = heads.iter().map(|head| head.is_none().then_some(0)).collect();
    for start in 0..heads.len() {
        let unknown = std::iter::successors(Some(start), |&at| heads[at]).take_while(|&at| above[at].is_none());
        for at in Vec::from_iter(unknown).into_iter().rev() {
            above[at] = heads[at].and_then(|head| above[head]).map(|depth| depth + 1);
        }
    }
    above.into_iter().flatten().max().unwrap_or(0)
}
