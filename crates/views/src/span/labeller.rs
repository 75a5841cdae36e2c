//! The trained network at work.

use std::{collections::BTreeMap, ops::Range};

use birole_learn::{Matrix, Params, Random, Segmentation, Tape, end_to_end};
use birole_record::{Candidate, Lexicon, Role, Token, TokenRange};
use birole_syntax::Standardiser;
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use super::{
    Example,
    network::{Network, Query, Sizes},
};
use crate::{
    Predicates, Sentence, predicates,
    rolesets::{Rolesets, Senses},
};

/// A role is learnt only if it is this common, or makes up a thousandth of a small corpus. Each costs time at each word.
const MIN_ROLE_COUNT: usize = 5;
/// The branch takes this many predicates at once, which bounds its memory however long the text.
const QUERY_BATCH: usize = 32;

/// The neural labeller.
#[derive(Clone, Serialize, Deserialize)]
pub struct SpanLabeller {
    pub(super) network: Network,
    pub(super) params: Params,
    pub(super) roles: Vec<Role>,
    /// Tags and dependency relations are learnt beside the roles, because that makes the trunk better at those.
    pub(super) tags: Vec<String>,
    pub(super) relations: Vec<String>,
    rolesets: Rolesets,
}

/// A sentence to label.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Its words, of which it has at least one.
    pub sentence: &'a Sentence,
    /// Its predicates, if they are given.
    pub predicates: Option<&'a [TokenRange]>,
}

/// What the labeller makes of a sentence.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// The word that each word most likely depends on. These need not form a tree.
    pub heads: Vec<Option<usize>>,
    /// The predicates: the given ones in their order, or those found, in text order.
    pub predicates: Vec<Predicate>,
}

/// A predicate with all that might be its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Predicate {
    /// Its words.
    pub tokens: TokenRange,
    /// The probability that it is a predicate: 1 if it was given. Its candidates' scores take that for granted.
    pub score: f32,
    /// Its roleset, if it is English and the lexicon has its lemma.
    pub roleset: Option<String>,
    /// Every span and role that reaches the floor asked for.
    pub candidates: Vec<Candidate>,
}

impl SpanLabeller {
    /// An untrained labeller for the roles, tags and rolesets of `examples`.
    pub fn new(examples: &[Example<'_>], lexicon: Lexicon) -> Self {
        let frames =
            || examples.iter().flat_map(|example| example.side.frames.iter().map(move |frame| (example, frame)));
        let mut counts = BTreeMap::<&Role, usize>::new();
        frames()
            .flat_map(|(_, frame)| &frame.arguments)
            .for_each(|argument| *counts.entry(&argument.role).or_default() += 1);
        let least = MIN_ROLE_COUNT.min(counts.values().sum::<usize>() / 1000);
        let roles: Vec<Role> =
            counts.into_iter().filter(|&(_, count)| count >= least).map(|(role, _)| role.clone()).collect();

        let inventory = |field: fn(&Token) -> Option<&str>| {
            let names = examples.iter().flat_map(|example| &example.side.tokens).filter_map(field);
            Vec::from_iter(names.collect::<std::collections::BTreeSet<_>>().into_iter().map(String::from))
        };
        let (tags, relations) = (inventory(tag), inventory(relation));
        let senses = frames().filter(|(example, _)| has_rolesets(example.sentence)).filter_map(|(example, frame)| {
            Some((example.sentence.words(), frame.predicate.tokens, frame.roleset.as_deref()?))
        });
        let rolesets = Rolesets::new(lexicon, senses);

        let sizes = Sizes {
            roles: roles.len(),
            tags: tags.len(),
            relations: relations.len(),
            sense_features: rolesets.feature_count(),
        };
        let standardiser = Standardiser::fit(&examples.iter().map(|example| example.sentence).collect::<Vec<_>>());
        let mut params = Params::default();
        let network = Network::new(&mut params, standardiser, &sizes, &mut Random::seed_from_u64(0));
        Self { network, params, roles, tags, relations, rolesets }
    }

    /// The frame lexicon that its rolesets come from.
    pub fn lexicon(&self) -> &Lexicon {
        &self.rolesets.lexicon
    }

    /// Analyses each sentence. Where no predicates are given, those of kind `wanted` are found.
    pub fn analyse(&self, requests: &[Request<'_>], wanted: Predicates, floor: f32) -> Vec<Analysis> {
        let sentences: Vec<&Sentence> = requests.iter().map(|request| request.sentence).collect();
        let rows = end_to_end(sentences.iter().map(|sentence| sentence.words().len()));
        let mut tape = Tape::new(&self.params);
        let trunk = self.network.read(&mut tape, &sentences);
        let classes = self.network.predicates.apply(&mut tape, trunk);
        let ends = self.network.ends(&mut tape, trunk);
        let arcs = self.network.arcs(&mut tape, ends, &rows);
        let mut analyses: Vec<Analysis> = arcs
            .into_iter()
            .map(|arcs| Analysis { heads: likeliest_heads(tape.value(arcs)), predicates: Vec::new() })
            .collect();

        let (mut queries, mut scores) = (Vec::new(), Vec::new());
        for (index, request) in requests.iter().enumerate() {
            let found = || self.find(request.sentence, tape.value(classes), rows[index].clone(), wanted);
            let given = |all: &[TokenRange]| all.iter().map(|&tokens| (tokens, 1.0)).collect();
            for (tokens, score) in request.predicates.map_or_else(found, given) {
                queries.push((index, self.query(request.sentence, tokens)));
                scores.push(score);
            }
        }
        for (batch, scores) in queries.chunks(QUERY_BATCH).zip(scores.chunks(QUERY_BATCH)) {
            let needed = rows[batch[0].0].start..rows[batch[batch.len() - 1].0].end;
            let placed: Vec<_> =
                batch.iter().map(|(index, query)| (rows[*index].start - needed.start, query)).collect();
            let answers = self.answer(tape.value(trunk).gather(&Vec::from_iter(needed)), &placed, floor);
            for (((index, _), &score), predicate) in batch.iter().zip(scores).zip(answers) {
                analyses[*index].predicates.push(Predicate { score, ..predicate });
            }
        }
        analyses
    }

    /// The predicates of a sentence whose words are `rows` of `classes`, each with its probability.
    fn find(
        &self,
        sentence: &Sentence,
        classes: &Matrix,
        rows: Range<usize>,
        wanted: Predicates,
    ) -> Vec<(TokenRange, f32)> {
        let (words, english) = (sentence.words(), has_rolesets(sentence));
        let is_word = |(tokens, _): &(TokenRange, f32)| words[tokens.start].contains(char::is_alphanumeric);
        let mut found = predicates::find(classes, rows.clone(), wanted);
        found.retain(is_word);
        if found.is_empty() && english {
            found.extend(self.rolesets.closing_verb(words).map(|tokens| (tokens, 1.0)));
        }
        if found.is_empty() && words.last().is_some_and(|last| last.ends_with(['.', '!', '?', '。', '！', '？'])) {
            let verbs = predicates::doubtful(classes, rows).filter(is_word);
            let verbs = verbs.filter(|(tokens, _)| !english || self.rolesets.may_be_verb(&words[tokens.start]));
            found.extend(verbs.max_by(|a, b| a.1.total_cmp(&b.1)));
        }
        found
    }

    pub(super) fn query(&self, sentence: &Sentence, predicate: TokenRange) -> Query {
        let senses =
            if has_rolesets(sentence) { self.rolesets.senses(sentence.words(), predicate) } else { Senses::default() };
        Query::new(predicate, sentence.words().len(), senses)
    }

    fn answer(&self, trunk: Matrix, queries: &[(usize, &Query)], floor: f32) -> Vec<Predicate> {
        let mut tape = Tape::new(&self.params);
        let trunk = tape.input(trunk);
        let answers = self.network.answer(&mut tape, trunk, queries);
        let rows = end_to_end(queries.iter().map(|(_, query)| query.window.len()));
        let columns = end_to_end(queries.iter().map(|(_, query)| query.senses.0.len()));
        let predicates = queries.iter().enumerate().map(|(index, (_, query))| {
            let segments =
                Segmentation::new(tape.value(answers.roles), rows[index].clone(), query.positions(query.predicate));
            let candidates = segments.likely(floor).into_iter().map(|(segment, score)| Candidate {
                role: self.roles[segment.label].clone(),
                tokens: TokenRange::new(segment.positions.start, segment.positions.end).shifted(query.window.start),
                score,
            });
            let candidates: Vec<Candidate> = candidates.collect();
            let scores = &tape.value(answers.senses).row(index)[columns[index].clone()];
            let roleset =
                query.senses.choose(scores, particle(query.predicate, &candidates)).map(|sense| sense.id.clone());
            Predicate { tokens: query.predicate, score: 1.0, roleset, candidates }
        });
        predicates.collect()
    }
}

/// The frame files describe English only.
fn has_rolesets(sentence: &Sentence) -> bool {
    sentence.lang == "en"
}

pub(super) fn tag(token: &Token) -> Option<&str> {
    token.upos.as_deref()
}

/// Without its subtype, which treebanks use differently.
pub(super) fn relation(token: &Token) -> Option<&str> {
    token.deprel.as_deref()?.split(':').next()
}

/// The predicate's words after its first, or else a separated piece of it that is likelier than not.
fn particle(predicate: TokenRange, candidates: &[Candidate]) -> Option<TokenRange> {
    let apart = candidates.iter().find(|candidate| candidate.role.is_predicate_piece() && candidate.score > 0.5);
    let rest = TokenRange::new(predicate.start + 1, predicate.end);
    if rest.is_empty() { apart.map(|candidate| candidate.tokens) } else { Some(rest) }
}

fn likeliest_heads(arcs: &Matrix) -> Vec<Option<usize>> {
    let best = |scores: &[f32]| (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    (0..arcs.rows()).map(|word| best(arcs.row(word)).filter(|&head| head != word)).collect()
}
