//! Finding predicates and choosing their rolesets from a tree alone, with no encoder. Both are by maximum entropy.

use birole_learn::{
    Matrix,
    sparse::{Classifier, Learner, Problem, Rows},
};
use birole_record::{Language, Lexicon, TokenRange};
use serde::{Deserialize, Serialize};

use super::{
    Instance,
    parse::Parse,
    shape::Kind,
    symbol::{NONE, Symbol, features, sequence, symbol},
    vocabulary::Vocabulary,
};
use crate::{
    Predicates,
    predicates::{self, CLASSES},
    rolesets::Sense,
};

/// How many sentences must have a feature.
const LEAST: u32 = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Finder {
    /// Gives each word one of [`CLASSES`].
    words: Option<Classifier>,
    /// Says whether a sense is the right one.
    senses: Option<Classifier>,
}

impl Finder {
    pub(super) fn refined(&self, instances: &[Instance], vocabulary: &Vocabulary, lexicon: &Lexicon) -> Self {
        let (mut words, mut senses) = (Rows::default(), Rows::default());
        // A corpus that marks only verbs must teach that nouns are no predicates, unless another corpus marks them.
        // Otherwise a noun could be taken for a verb.
        let only_verbs = instances.iter().all(|instance| instance.example.marked == Predicates::Verbs);
        for Instance { example, parse, sentence } in instances {
            for (token, right) in predicates::right_classes(example.side, example.marked).into_iter().enumerate() {
                let row = word_features(parse, token, vocabulary, lexicon);
                let outside = || only_verbs.then_some(predicates::OUTSIDE);
                if let Some(class) = self.class(parse, token, right, &row).or_else(outside) {
                    words.push(&row, class as u16, *sentence);
                }
            }
            for frame in example.side.frames.iter().filter(|_| example.lang == Language::English) {
                let Some(roleset) = &frame.roleset else { continue };
                let offered = vocabulary.senses(example.words, frame.predicate.tokens, lexicon).0;
                for sense in offered.iter().filter(|_| offered.len() > 1) {
                    senses.push(
                        &sense_features(parse, frame.predicate.tokens, sense),
                        (sense.id == *roleset).into(),
                        *sentence,
                    );
                }
            }
        }
        let fit = |rows, classes, earlier: &Option<Classifier>| {
            Some(Problem::new(rows, classes, LEAST, earlier.as_slice()).fit(Learner::MaxEnt))
        };
        Self { words: fit(words, CLASSES, &self.words), senses: fit(senses, 2, &self.senses) }
    }

    /// The class to learn for a word, of those that are `right`.
    ///
    /// A corpus that marks only verbs does not say whether a noun, adjective or auxiliary is a predicate. There the
    /// earlier classifier's choice stands, and with none there is no class.
    fn class(&self, parse: &Parse, token: usize, right: [bool; CLASSES], row: &[u32]) -> Option<usize> {
        let mut classes = (0..CLASSES).filter(|&class| right[class]);
        let tag = &parse.shape.tags[token];
        let open = matches!(tag.as_str(), "NOUN" | "ADJ" | "NN" | "NNS") || tag.starts_with('J') || helps(parse, token);
        if !open || classes.clone().count() == 1 {
            return classes.next();
        }
        let logits = self.words.as_ref()?.logits(row);
        classes.max_by(|&a, &b| logits[a].total_cmp(&logits[b]))
    }

    pub(super) fn find(
        &self,
        parse: &Parse,
        wanted: Predicates,
        vocabulary: &Vocabulary,
        lexicon: &Lexicon,
    ) -> Option<Vec<TokenRange>> {
        let (classifier, length) = (self.words.as_ref()?, parse.lower.len());
        let mut scores = Matrix::zeros(length, CLASSES);
        for token in 0..length {
            scores
                .row_mut(token)
                .copy_from_slice(&classifier.logits(&word_features(parse, token, vocabulary, lexicon)));
        }
        Some(predicates::find(&scores, 0..length, wanted).into_iter().map(|(tokens, _)| tokens).collect())
    }

    pub(super) fn roleset(
        &self,
        parse: &Parse,
        predicate: TokenRange,
        has_noun: bool,
        vocabulary: &Vocabulary,
        lexicon: &Lexicon,
    ) -> Option<String> {
        let (classifier, senses) = (self.senses.as_ref()?, vocabulary.senses(parse.shape.words, predicate, lexicon));
        let scores: Vec<f32> =
            senses.0.iter().map(|sense| classifier.logits(&sense_features(parse, predicate, sense))[1]).collect();
        let particle = Some(TokenRange::new(predicate.start + 1, predicate.end)).filter(|rest| !rest.is_empty());
        senses.choose(&scores, particle, has_noun).map(|sense| sense.id.clone())
    }
}

/// Whether the tree makes a word an auxiliary.
fn helps(parse: &Parse, token: usize) -> bool {
    let shape = &parse.shape;
    shape.nodes[token].name == "aux"
        || shape.is_verb(token) && around(parse, token).any(|node| shape.nodes[node].name == "VP")
}

/// A word's dependents, or its sisters in a phrase tree.
fn around(parse: &Parse, token: usize) -> impl Iterator<Item = usize> + Clone {
    let over = parse.shape.nodes[token].parent.filter(|_| parse.shape.kind == Kind::Phrases).unwrap_or(token);
    parse.children(over).filter(move |&node| node != token)
}

/// The labels of a word's node and of the two above it.
fn lineage(parse: &Parse, token: usize) -> [Symbol; 3] {
    let nodes = &parse.shape.nodes;
    let parent = nodes[token].parent;
    [
        nodes[token].full_label,
        parse.shape.label(parent),
        parse.shape.label(parent.and_then(|parent| nodes[parent].parent)),
    ]
}

fn word_features(parse: &Parse, token: usize, vocabulary: &Vocabulary, lexicon: &Lexicon) -> Vec<u32> {
    let shape = &parse.shape;
    let (word, tag, [own, above, higher]) = (parse.word(token, 0), parse.tag(token, 0), lineage(parse, token));
    let (before, after) = (parse.word(token, -1), parse.word(token, 1));
    let (tag_before, tag_after) = (parse.tag(token, -1), parse.tag(token, 1));
    let parent = shape.nodes[token].parent;
    let offset = parent.map_or(0, |parent| (shape.nodes[parent].head as i64 - token as i64).clamp(-3, 3)) as Symbol;
    let senses = |token: usize| vocabulary.senses(shape.words, TokenRange::new(token, token + 1), lexicon).0;
    let here = senses(token);
    let after_verb = token > 0 && shape.is_verb(token - 1);
    let particle =
        after_verb && senses(token - 1).iter().any(|sense| sense.particle.is_some_and(|at| at.start == token));
    let [start, end] = parse.affixes(token);
    let length = parse.lower[token].chars().count().min(3) as Symbol;
    let length_before = token.checked_sub(1).map_or(0, |before| parse.lower[before].chars().count().min(3)) as Symbol;
    let mut row = Vec::new();
    features! { row;
        "bias": ; "word": word; "tag": tag; "word, tag": word, tag; "start": start, tag; "end": end, tag; "length": length, tag;
        "node": own, tag; "nodes": own, above, tag; "lineage": own, above, higher, tag; "word, node": word, own, above;
        "word, own node": word, own; "parent": own, tag, parse.head_tag(parent), offset; "parent word": parse.head_word(parent), own, tag;
        "before": before, tag; "after": after, tag; "pair before": before, word; "pair after": word, after;
        "tag before": tag_before, tag, own; "tag after": tag_after, tag, own; "tags": tag_before, tag, tag_after;
        "word, tag before": word, tag_before, length_before; "word, tag after": word, tag_after;
        "lengths": length_before, length, tag_before, tag, offset;
        "has senses": here.is_empty(), tag; "particle": particle, own;
        "alone": around(parse, token).next().is_none(), own, tag;
    }
    for sense in here.iter().take(2) {
        features! { row; "sense": symbol(&sense.id), tag; }
        for &(id, _) in sense.features.iter().filter(|(id, _)| Sense::is_general(*id)) {
            features! { row; "sense feature": id as Symbol, tag; }
        }
    }
    for node in around(parse, token) {
        let (label, side) = (shape.nodes[node].label, shape.nodes[node].head < token);
        features! { row; "near": label, side, tag; "word, near": word, label, side; }
        if matches!(shape.nodes[node].name, "mark" | "case" | "aux" | "cop") {
            features! { row; "function word": parse.word(node, 0), tag; }
        }
    }
    row.sort_unstable();
    row.dedup();
    row
}

fn sense_features(parse: &Parse, predicate: TokenRange, sense: &Sense) -> Vec<u32> {
    let (shape, id) = (&parse.shape, symbol(&sense.id));
    let token = shape.anchor(predicate);
    let (tag, [own, above, _]) = (parse.tag(token, 0), lineage(parse, token));
    let later = around(parse, token).filter(|&node| shape.nodes[node].head > token);
    let mut row = Vec::new();
    features! { row;
        "bias": ; "sense": id; "word": id, parse.word(token, 0); "tag": id, tag; "node": id, own; "nodes": id, own, above;
        "parent": id, parse.head_word(shape.nodes[token].parent); "parent tag": id, own, parse.head_tag(shape.nodes[token].parent);
        "before": id, parse.word(token, -1); "after": id, parse.word(predicate.end, 0); "tag after": id, parse.tag(predicate.end, 0);
        "rule": id, sequence(later.map(|node| shape.nodes[node].label));
        "particle": sense.particle.map_or(NONE, |at| sequence([shape.nodes[at.start].full_label, (shape.nodes[at.start].parent == Some(token)).into()]));
    }
    for &(feature, _) in sense.features.iter().filter(|(id, _)| Sense::is_general(*id)) {
        features! { row; "feature": feature as Symbol; "feature, tag": feature as Symbol, tag; }
    }
    for node in around(parse, token) {
        let (label, (marker, content)) = (shape.nodes[node].label, parse.marker_and_content(node));
        features! { row; "near": id, label; "marker": id, label, marker; "content": id, parse.word(content, 0); }
    }
    for earlier in token.saturating_sub(3)..token {
        features! { row; "earlier": id, parse.word(earlier, 0); }
    }
    row.sort_unstable();
    row.dedup();
    row
}
