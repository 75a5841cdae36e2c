//! Pruning a dependency tree, which neither paper does. As in a phrase tree, it walks from the predicate to the root
//! and collects each ancestor's dependents.
//!
//! Subtrees alone miss many arguments. A relative clause's noun and a copula's complement are ancestors of the
//! predicate, and `want [him to go]` is two subtrees.

use birole_record::TokenRange;

use super::{Cut, PrunedCandidates, REACH};
use crate::trees::shape::{Node, Shape};

/// The most places on one side of its head at which an ancestor is cut.
const EDGES: usize = 4;

pub(super) fn collect(shape: &Shape, pruned: &mut PrunedCandidates) {
    for level in 0..pruned.ancestors.len() {
        dependents(shape, pruned, pruned.ancestors[level], level);
        if level > 0 {
            remainders(shape, pruned, level);
        }
    }
    let anchor = pruned.ancestors[0];
    for piece in pruned.predicate.indices().filter(|&piece| shape.nodes[piece].parent == Some(anchor)).take(REACH) {
        dependents(shape, pruned, piece, 0);
    }
}

fn dependents(shape: &Shape, pruned: &mut PrunedCandidates, ancestor: usize, level: usize) {
    let nodes = &shape.nodes;
    let branch = pruned.ancestors[level.saturating_sub(1)];
    // A copula or an auxiliary has its arguments one level up.
    let own = level == 0 || level == 1 && matches!(nodes[branch].name, "cop" | "aux");
    let mut children = shape.children_near(ancestor, branch, REACH).to_vec();
    children.retain(|&child| nodes[child].name != "punct");
    for (at, &child) in children.iter().enumerate() {
        let Node { name, tokens, .. } = nodes[child];
        let idle =
            matches!(name, "det" | "cop" | "clf" | "conj" | "flat" | "fixed") || name == "case" && !shape.chinese;
        if child == branch || pruned.predicate.contains(child) || idle && !own {
            continue;
        }
        pruned.propose(shape, tokens, child, level, Cut::Whole);
        if shape.chinese || !own && matches!(name, "obl" | "nmod") {
            pruned.propose(shape, bare(shape, child), child, level, Cut::Bare);
        }
        if shape.chinese && (own || child < branch) {
            inner_subject(shape, pruned, child, level);
        }
        if !own {
            continue;
        }
        split(shape, pruned, child, level);
        let same_side =
            |&&other: &&usize| (other < ancestor) == (child < ancestor) && (other < branch) == (child < branch);
        let later: Vec<usize> =
            children[at + 1..].iter().take_while(same_side).filter(|&&other| other != branch).copied().collect();
        let until = |last: usize| TokenRange::new(tokens.start, nodes[last].tokens.end);
        if let Some(&next) = later.first()
            && (child > ancestor || !matches!(name, "mark" | "cc" | "case" | "det"))
            && (child > ancestor || nodes[next].name == name || shape.chinese)
        {
            pruned.propose(shape, until(next), child, level, Cut::Joined);
        }
        if let [_, .., last] = later[..]
            && child > ancestor
            && matches!(name, "obj" | "ccomp" | "xcomp")
        {
            pruned.propose(shape, until(last), child, level, Cut::Run);
        }
    }
}

/// A Chinese clause's subject is often another verb's argument too: that of the next clause, or the `我` of `让我走`.
fn inner_subject(shape: &Shape, pruned: &mut PrunedCandidates, clause: usize, level: usize) {
    let mut children = shape.children_near(clause, clause, REACH).iter().copied();
    let Some(subject) = children.find(|&child| child < clause && shape.nodes[child].name == "nsubj") else { return };
    pruned.propose(shape, shape.nodes[subject].tokens, subject, level, Cut::Whole);
    if level == 0 && clause > pruned.predicate.start {
        let rest = TokenRange::new(shape.nodes[subject].tokens.end, shape.nodes[clause].tokens.end);
        pruned.propose(shape, rest, clause, level, Cut::Split);
    }
}

/// Also proposes an object without its last modifier, which may be wrongly attached, and each of two adjacent adverbs
/// alone.
fn split(shape: &Shape, pruned: &mut PrunedCandidates, node: usize, level: usize) {
    let (nodes, name) = (&shape.nodes, shape.nodes[node].name);
    let Some(&last) = shape.children_near(node, node, REACH).iter().rfind(|&&child| nodes[child].name != "punct")
    else {
        return;
    };
    let modifier = matches!(name, "obj" | "obl") && last > node && matches!(nodes[last].name, "nmod" | "acl");
    if modifier {
        pruned.propose(
            shape,
            TokenRange::new(nodes[node].tokens.start, nodes[last].tokens.start),
            node,
            level,
            Cut::Split,
        );
    }
    if modifier || name == "advmod" {
        pruned.propose(shape, nodes[last].tokens, last, level, Cut::Whole);
    }
    if name == "advmod" || name == "obj" && !shape.chinese {
        pruned.propose_head(shape, node, level);
    }
}

/// A subtree without the adpositions and conjunctions at its edges.
fn bare(shape: &Shape, node: usize) -> TokenRange {
    let children = shape.children_near(node, node, REACH).iter().map(|&child| &shape.nodes[child]);
    let content = children.filter(|child| !matches!(child.name, "case" | "mark" | "cc" | "punct"));
    let own = shape.nodes[node].tokens;
    let (start, end) = content
        .fold((node, node + 1), |(start, end), child| (start.min(child.tokens.start), end.max(child.tokens.end)));
    TokenRange::new(start.max(own.start), end.min(own.end))
}

/// Proposes an ancestor's head with its nearby dependents, up to the branch that holds the predicate: `the dog` in `the
/// dog that barked`.
fn remainders(shape: &Shape, pruned: &mut PrunedCandidates, level: usize) {
    let (ancestor, branch) = (pruned.ancestors[level], pruned.ancestors[level - 1]);
    let children = shape.children_near(ancestor, ancestor, REACH);
    let (left, right) = children.split_at(children.partition_point(|&child| child < ancestor));
    let outwards = |side: &mut dyn Iterator<Item = &usize>| -> Vec<&Node> {
        let nodes = side.take_while(|&&child| child != branch).map(|&child| &shape.nodes[child]);
        nodes.filter(|node| node.name != "punct").collect()
    };
    let starts = edges(ancestor, &outwards(&mut left.iter().rev()), |node| node.tokens.start);
    let ends = edges(ancestor + 1, &outwards(&mut right.iter()), |node| node.tokens.end);
    let relation = shape.nodes[branch].name;
    let near = level == 1 && !matches!(relation, "conj" | "advcl" | "ccomp" | "xcomp" | "obj" | "nsubj" | "obl");
    if near || matches!(relation, "acl" | "amod") {
        for tokens in starts.iter().flat_map(|&start| ends.iter().map(move |&end| TokenRange::new(start, end))) {
            pruned.propose(shape, tokens, ancestor, level, Cut::Remainder);
        }
    }
    if level <= 2 {
        // A light verb, or a modal that the tree makes a head.
        pruned.propose_head(shape, ancestor, level);
    }
    if shape.chinese && level == 1 && ancestor < branch {
        // A coverb that the tree makes a head, with its object: `把 书` or `由 他`.
        let subject = shape.children_near(branch, branch, REACH).iter().find(|&&child| shape.is_subject(child));
        let end = subject.map_or(shape.nodes[branch].tokens.start, |&subject| shape.nodes[subject].tokens.end);
        pruned.propose(shape, TokenRange::new(ancestor, end), ancestor, level, Cut::Run);
    }
}

/// Where a phrase may stop on one side of its head. It never stops short of a word that is bound to the head.
fn edges(own: usize, outwards: &[&Node], edge: impl Fn(&Node) -> usize) -> Vec<usize> {
    let bound = |node: &&Node| matches!(node.name, "det" | "compound" | "nummod" | "amod" | "flat" | "fixed" | "clf");
    let stops = std::iter::once(own).chain(outwards.iter().map(|node| edge(node))).enumerate();
    let mut edges: Vec<usize> =
        stops.filter(|&(at, _)| !outwards.get(at).is_some_and(bound)).map(|(_, edge)| edge).collect();
    if edges.len() > EDGES {
        edges.drain(EDGES - 1..edges.len() - 1);
    }
    edges
}
