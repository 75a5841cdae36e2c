//! The features of a constituent, for one predicate.
//!
//! They are those of Koomen et al. (2005, sections 1.2 and 1.3), Pradhan et al. (2008) and Xue (2008). A linear model
//! cannot join features by itself, so the pairs that matter are features too.

use super::{
    context::{PredicateContext, UP},
    prune::{Constituent, Cut, REACH},
    shape::Kind,
    symbol::{NONE, Symbol, bucket, features, sequence, symbol, then},
    vocabulary::Entry,
};

const DOWN: Symbol = symbol("down");
const TEMPORAL_CUES: [&str; 46] = [
    "after",
    "ago",
    "already",
    "always",
    "before",
    "century",
    "day",
    "days",
    "during",
    "earlier",
    "hour",
    "hours",
    "last",
    "later",
    "minutes",
    "month",
    "months",
    "morning",
    "next",
    "night",
    "now",
    "since",
    "time",
    "times",
    "today",
    "tomorrow",
    "until",
    "week",
    "weeks",
    "when",
    "year",
    "years",
    "yesterday",
    "年",
    "月",
    "日",
    "天",
    "时",
    "后",
    "前",
    "期间",
    "世纪",
    "之后",
    "之前",
    "时期",
    "年代",
];

impl PredicateContext<'_> {
    /// The features for identification.
    pub(super) fn identifying(&self, constituent: &Constituent) -> Vec<u32> {
        let Self { parse, voice, entry: Entry { lemma, class, .. }, .. } = *self;
        let Constituent { tokens, node, level, cut } = *constituent;
        let (shape, anchor) = (&parse.shape, self.pruned.ancestors[0]);
        let (first, last, head) = (tokens.start, tokens.end - 1, shape.nodes[node].head);
        let Place { phrase, position, path, descent } = self.place(constituent);
        let (below, ancestor) = (self.levels[level], self.pruned.ancestors[level]);
        let branch = shape.label(level.checked_sub(1).map(|level| self.pruned.ancestors[level]));
        let short_path = sequence([
            below.short_path,
            shape.nodes[ancestor].label * Symbol::from(shape.kind == Kind::Phrases),
            descent,
        ]);
        let (head_word, head_tag, predicate_tag) = (parse.word(head, 0), parse.tag(head, 0), parse.tag(anchor, 0));
        let (marker, _) = parse.marker_and_content(node);
        let (near, far) = if first > anchor { (anchor, first) } else { (last, anchor) };
        let [left, right] = shape.sisters(node);
        let parent = shape.nodes[node].parent;
        let chunk = |token: usize| shape.chunks.get(token).map(|&(index, _)| index);
        let chunks = |from: usize, to: usize| bucket(shape.chunks[to].0 - shape.chunks[from].0);
        let in_chunk = [chunk(first.wrapping_sub(1)) == chunk(first), chunk(last + 1) == chunk(last)];
        let local = self.pruned.ancestors.iter().find(|&&node| shape.is_clause(node)).unwrap_or(&ancestor);
        let coverage = (4 * tokens.len() / shape.nodes[*local].tokens.len()).min(5) as Symbol;
        let subjects = below.subjects.min(2) as Symbol;
        let [inner_left, outer_left, inner_right, outer_right] = self.edges(constituent);
        let mut row = Vec::with_capacity(128);
        features! { row;
            "bias": ;
            "predicate": lemma; "predicate tag": predicate_tag; "voice": voice, position; "class": class;
            "phrase type": phrase; "position": phrase, position, voice;
            "head": head_word; "head tag": head_tag, phrase;
            "first word": parse.word(first, 0); "last word": parse.word(last, 0);
            "first tag": parse.tag(first, 0), phrase; "last tag": parse.tag(last, 0), phrase;
            "tags before": parse.tag(first, -2), parse.tag(first, -1); "tags after": parse.tag(last, 1), parse.tag(last, 2);
            "word before": parse.word(first, -1), phrase; "word after": parse.word(last, 1), phrase;
            "path": path; "path, tag": path, predicate_tag; "path, voice": short_path, voice;
            "short path": short_path; "partial path": below.path, position; "clause path": below.clause_path, phrase, position;
            "top of path": branch, shape.nodes[ancestor].label, descent, subjects;
            "subcategorisation": self.subcategorisation, phrase, position;
            "length": bucket(tokens.len()), phrase; "chunks": chunks(first, last), phrase;
            "chunk": in_chunk[0], in_chunk[1], shape.chunks[head].1; "chunks between": chunks(near, far), position;
            "distance": bucket(far - near), phrase, position; "tree distance": bucket(level), phrase, position;
            "clause position": bucket(below.clauses), position, subjects; "clause coverage": coverage, cut as u8;
            "subjects below": subjects, short_path;
            "parent": shape.label(parent), parse.head_tag(parent), phrase;
            "left sister": shape.label(left), phrase, position; "right sister": shape.label(right), phrase, position;
            "predicate, type": lemma, phrase, position; "predicate, path": lemma, short_path;
            "predicate, head": lemma, head_word; "predicate, marker": lemma, marker, phrase;
            "head, path": head_word, short_path; "head tag, path": head_tag, short_path; "marker, path": marker, short_path;
            "marker, tag": marker, phrase, predicate_tag;
            "ancestor, path": parse.head_word(Some(ancestor)), short_path;
            "ancestor tag, path": parse.head_tag(Some(ancestor)), branch, descent, subjects;
            "branch marker": level.checked_sub(1).map_or(NONE, |level| self.opening(level)), branch, descent;
            "before predicate": parse.word(self.pruned.predicate.start, -1), short_path;
            "after predicate": parse.word(self.pruned.predicate.end, 0), phrase, position;
            "left edge": inner_left, outer_left, cut as u8, branch; "right edge": inner_right, outer_right, cut as u8, branch;
        }
        if cut != Cut::Whole {
            features! { row;
                "left out": outer_left, outer_right, cut as u8, branch;
                "left edge, tag": inner_left, outer_left, head_tag; "right edge, tag": inner_right, outer_right, head_tag;
                "right edge, predicate": inner_right, outer_right, lemma;
            }
        }
        row
    }

    /// Adds the further features for classification.
    pub(super) fn add_classifying(&self, constituent: &Constituent, row: &mut Vec<u32>) {
        let Self { parse, voice, entry: Entry { lemma, class, cluster }, .. } = *self;
        let Constituent { tokens, node, level, .. } = *constituent;
        let (shape, anchor) = (&parse.shape, self.pruned.ancestors[0]);
        let Place { phrase, position, path, .. } = self.place(constituent);
        let (marker, content) = parse.marker_and_content(node);
        let (content_word, content_tag) = (parse.word(content, 0), parse.tag(content, 0));
        let [left, right] = shape.sisters(node);
        let frame = self.syntactic_frame(node, phrase);
        let words = &parse.lower[tokens.start..tokens.end.min(tokens.start + REACH)];
        let temporal = words.iter().any(|word| TEMPORAL_CUES.contains(&word.as_str()));
        let negation =
            matches!(words, [word] if matches!(word.as_str(), "not" | "n't" | "never" | "不" | "没" | "没有" | "未"));
        let modal = tokens.len() == 1 && matches!(shape.tags[tokens.start].as_str(), "MD" | "AUX");
        let between = |other: &&Constituent| {
            let (low, high) = (tokens.start.min(anchor), tokens.start.max(anchor));
            other.cut == Cut::Whole
                && (low + 1..high).contains(&other.tokens.start)
                && shape.nodes[other.node].label == shape.nodes[node].label
        };
        let ordinal = bucket(self.pruned.constituents.iter().filter(between).count());
        let coverb = self.coverb.map_or(NONE, |at| {
            sequence([parse.word(at, 0), (at + 1).cmp(&tokens.start) as Symbol, (at < tokens.end).into()])
        });
        let ([predicate_start, predicate_end], [_, ending]) = (parse.affixes(anchor), parse.affixes(content));
        let slot = sequence([phrase, position, voice, marker]);
        features! { row;
            "syntactic frame": frame, voice; "frame, predicate": frame, lemma; "frame, class": frame, class, voice;
            "frame, cluster": frame, cluster;
            "content": content_word; "marker, content": marker, content_word; "marker, content tag": marker, content_tag;
            "content ending": ending, content_tag; "marker, content ending": marker, ending;
            "negation, modal": negation, modal, bucket(level); "temporal cue": temporal, phrase, marker;
            "ordinal": ordinal, phrase, position; "path from coverb": coverb, phrase, position;
            "slot": slot; "slot, predicate": slot, lemma; "slot, class": slot, class; "slot, cluster": slot, cluster;
            "slot, predicate start": slot, predicate_start; "slot, predicate end": slot, predicate_end;
            "class, head": class, content_word; "class, marker": class, marker; "class, path": class, path;
            "predicate, position": lemma, position, voice; "predicate, content": lemma, content_word;
            "predicate, content tag": lemma, content_tag, position; "predicate word": parse.word(anchor, 0), phrase, position;
            "cluster, position": cluster, position, voice, content_tag;
            "content, position": content_word, position, voice;
            "parent head": parse.head_word(shape.nodes[node].parent), phrase;
            "left sister head": parse.head_word(left); "right sister head": parse.head_word(right);
            "first two words": parse.word(tokens.start, 0), parse.word(tokens.start, 1);
            "edge words": parse.word(tokens.start, 0), parse.word(tokens.end, -1);
        }
        for steps in self.pruned.ancestors[..=level].windows(3).take(4) {
            features! { row; "path trigram": sequence(steps.iter().map(|&step| shape.nodes[step].label)), phrase; }
        }
        for token in tokens.indices().take(6) {
            features! { row; "holds word": parse.word(token, 0); }
        }
        row.sort_unstable();
        row.dedup();
    }

    fn place(&self, &Constituent { tokens, node, level, cut }: &Constituent) -> Place {
        let (shape, ancestor) = (&self.parse.shape, self.pruned.ancestors[level]);
        let position = Symbol::from(tokens.start > self.pruned.predicate.start);
        let steps =
            std::iter::successors(Some(node), |&step| shape.nodes[step].parent).take_while(|&step| step != ancestor);
        let descent =
            sequence(steps.take(3).map(|step| shape.nodes[step].label).chain([DOWN, position, cut as Symbol]));
        // In a phrase tree the top node's category is part of the path. In a dependency tree its relation points above
        // the path, so it is not.
        let top = self.levels[level + usize::from(shape.kind == Kind::Phrases)].path;
        let label = if node == ancestor { self.levels[level].short_path } else { shape.nodes[node].full_label };
        Place { phrase: then(label, cut as Symbol), position, path: then(top, descent), descent }
    }

    /// The first word of an ancestor, which is often `to`, `that` or a preposition, if it is not the predicate.
    fn opening(&self, level: usize) -> Symbol {
        let first = self.parse.shape.nodes[self.pruned.ancestors[level]].tokens.start;
        if self.pruned.predicate.contains(first) { NONE } else { self.parse.word(first, 0) }
    }

    /// The nodes just inside and just outside the left edge, then the right edge.
    fn edges(&self, &Constituent { tokens, node, cut, .. }: &Constituent) -> [Symbol; 4] {
        let shape = &self.parse.shape;
        let over = if matches!(cut, Cut::Joined | Cut::Run) { shape.nodes[node].parent.unwrap_or(node) } else { node };
        let (mut before, mut after, mut inside) = (None, None, [None; 2]);
        for child in self.parse.children(over) {
            let head = shape.nodes[child].head;
            match head {
                _ if head < tokens.start => before = Some(child),
                _ if head >= tokens.end => after = after.or(Some(child)),
                _ if shape.kind == Kind::Dependencies && over == node && head < node => {
                    inside[0] = inside[0].or(Some(child))
                }
                _ if shape.kind == Kind::Dependencies && over == node => inside[1] = Some(child),
                _ => inside = [inside[0].or(Some(child)), Some(child)],
            }
        }
        let label = |child: Option<usize>| match child {
            Some(child) if self.pruned.ancestors.contains(&child) => UP,
            _ => child.map_or(NONE, |child| shape.nodes[child].full_label),
        };
        [inside[0], before, inside[1], after].map(label)
    }

    /// The order of the clause's noun phrases, the predicate and the constituent (Xue and Palmer 2004).
    fn syntactic_frame(&self, node: usize, phrase: Symbol) -> Symbol {
        let (nodes, anchor) = (&self.parse.shape.nodes, self.pruned.ancestors[0]);
        let others = self.pivots.iter().filter(|&&pivot| pivot != node);
        let label = |&pivot: &usize| if pivot == anchor { UP } else { nodes[pivot].label };
        let before = |pivot: &&usize| nodes[**pivot].head < nodes[node].head;
        let after = others.clone().filter(|pivot| !before(pivot)).map(label);
        sequence(others.filter(before).map(label).chain([DOWN, phrase]).chain(after))
    }
}

/// What a constituent is, and where it stands from the predicate.
struct Place {
    phrase: Symbol,
    position: Symbol,
    path: Symbol,
    /// The part of the path that leads down.
    descent: Symbol,
}
