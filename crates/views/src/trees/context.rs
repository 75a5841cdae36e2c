//! What the features of all of a predicate's constituents share, worked out once.

use super::{
    parse::Parse,
    prune::{PrunedCandidates, REACH},
    shape::Kind,
    symbol::{NONE, Symbol, sequence, symbol, then},
    vocabulary::Entry,
};

/// Stands for the predicate, or the branch that holds it.
pub(super) const UP: Symbol = symbol("up");

/// A predicate in its tree, with what all of its constituents share.
pub(super) struct PredicateContext<'a> {
    pub(super) parse: &'a Parse<'a>,
    pub(super) pruned: PrunedCandidates,
    pub(super) entry: Entry,
    /// Active, passive, or the tag of a predicate that is no verb.
    pub(super) voice: Symbol,
    pub(super) subcategorisation: Symbol,
    /// Where 把 or 被 stands before the predicate.
    pub(super) coverb: Option<usize>,
    pub(super) levels: Vec<Level>,
    /// The noun phrases of the predicate's clause, from left to right.
    pub(super) pivots: Vec<usize>,
}

/// What lies between the predicate and one of its ancestors.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    pub(super) path: Symbol,
    /// The path with no label twice in a row.
    pub(super) short_path: Symbol,
    pub(super) clause_path: Symbol,
    pub(super) clauses: usize,
    /// The lower ancestors that have a subject of their own.
    pub(super) subjects: usize,
}

impl<'a> PredicateContext<'a> {
    pub(super) fn new(parse: &'a Parse<'a>, pruned: PrunedCandidates, entry: Entry) -> Self {
        let (shape, anchor) = (&parse.shape, pruned.ancestors[0]);
        let mut levels = vec![Level::default()];
        let mut pivots = Vec::new();
        for (at, &node) in pruned.ancestors.iter().enumerate() {
            let (mut level, label) = (levels[at], shape.nodes[node].label);
            // All verb tags count as one here, or each path feature would split six ways.
            let label = if shape.kind == Kind::Phrases && at == 0 && shape.is_verb(node) { UP } else { label };
            level.path = then(level.path, label);
            if at == 0 || shape.nodes[pruned.ancestors[at - 1]].label != label {
                level.short_path = then(level.short_path, label);
            }
            let children = parse.children(node).filter(|child| !pruned.ancestors.contains(child));
            if level.clauses == 0 && (shape.kind == Kind::Phrases || at == 0) {
                let nominal = |&child: &usize| {
                    matches!(shape.nodes[child].name, "NP" | "nsubj" | "obj" | "iobj" | "ccomp" | "xcomp" | "expl")
                };
                pivots.extend(children.clone().filter(nominal));
            }
            if shape.is_clause(node) {
                (level.clause_path, level.clauses) = (then(level.clause_path, label), level.clauses + 1);
            }
            level.subjects += usize::from(children.clone().any(|child| shape.is_subject(child)));
            levels.push(level);
        }
        pivots.push(anchor);
        pivots.sort_by_key(|&pivot| shape.nodes[pivot].head);
        let over = if shape.kind == Kind::Phrases { shape.nodes[anchor].parent.unwrap_or(anchor) } else { anchor };
        let rule = parse.children(over).filter(|&child| shape.kind == Kind::Phrases || child > anchor);
        let subcategorisation = sequence(rule.map(|child| if child == anchor { UP } else { shape.nodes[child].label }));
        let clause = (anchor.saturating_sub(REACH)..anchor).rev().take_while(|&token| !shape.is_punctuation(token));
        let coverb = clause
            .take_while(|&token| shape.tags[token] != "VERB" || token + 1 == anchor || parse.lower[token] == "被")
            .find(|&token| matches!(parse.lower[token].as_str(), "把" | "被" | "将" | "由"));
        Self { voice: voice(parse, anchor, coverb), parse, pruned, entry, subcategorisation, coverb, levels, pivots }
    }
}

fn voice(parse: &Parse, anchor: usize, coverb: Option<usize>) -> Symbol {
    let shape = &parse.shape;
    if shape.chinese || !shape.is_verb(anchor) {
        return then(coverb.map_or(NONE, |coverb| parse.word(coverb, 0)), parse.tag(anchor, 0));
    }
    let word = parse.lower[anchor].as_str();
    let earlier = (anchor.saturating_sub(5)..anchor).rev().find(|&token| shape.is_verb(token));
    let perfect = earlier
        .is_some_and(|token| matches!(parse.lower[token].as_str(), "have" | "has" | "had" | "having" | "'ve" | "'d"));
    let passive = match shape.kind {
        Kind::Phrases => shape.tags[anchor] == "VBN" && !perfect,
        Kind::Dependencies => {
            // Universal tags do not mark participles, and not every parser gives `aux:pass`.
            let has = |name: &str| parse.children(anchor).any(|child| shape.nodes[child].name == name);
            let be = |child: usize| {
                matches!(
                    parse.lower[child].as_str(),
                    "be" | "been"
                        | "being"
                        | "is"
                        | "are"
                        | "am"
                        | "was"
                        | "were"
                        | "'s"
                        | "'re"
                        | "'m"
                        | "get"
                        | "got"
                )
            };
            let helped = parse.children(anchor).any(|child| shape.nodes[child].name == "aux" && be(child));
            let reduced = matches!(shape.nodes[anchor].name, "acl" | "amod" | "advcl") && !has("nsubj") && !has("mark");
            !word.ends_with("ing") && (helped || reduced)
        }
    };
    Symbol::from(passive)
}
