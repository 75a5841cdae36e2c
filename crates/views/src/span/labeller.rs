//! The trained network at work.

use std::ops::Range;

use birole_learn::{Matrix, Params, Segmentation, Tape, end_to_end};
use birole_record::{Candidate, Language, Lexicon, Role, Token, TokenRange};
use serde::{Deserialize, Serialize};

use super::{
    Hint,
    network::{Network, Query},
};
use crate::{
    Analysis, Predicate, Predicates, Sentence,
    light_verbs::{light_verb_nouns, likeliest_noun},
    predicates,
    rolesets::{Rolesets, Senses},
};

/// The trunk takes this many sentences at once and the branch this many predicates, which bounds their memory however
/// long the text.
const BATCH: usize = 12;

/// The neural labeller.
#[derive(Clone, Serialize, Deserialize)]
pub struct SpanLabeller {
    pub(super) network: Network,
    pub(super) params: Params,
    pub(super) roles: Vec<Role>,
    /// Tags and dependency relations are learnt beside the roles, because that makes the trunk better at those.
    pub(super) tags: Vec<String>,
    pub(super) relations: Vec<String>,
    pub(super) rolesets: Rolesets,
}

/// A sentence to label.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Its words, of which it has at least one.
    pub sentence: &'a Sentence,
    /// Its predicates, if they are given.
    pub predicates: Option<&'a [TokenRange]>,
}

impl SpanLabeller {
    /// The frame lexicon that its rolesets come from.
    pub fn lexicon(&self) -> &Lexicon {
        &self.rolesets.lexicon
    }

    /// Analyses each sentence. Where no predicates are given, those of kind `wanted` are found.
    pub fn analyse(&self, requests: &[Request<'_>], wanted: Predicates, floor: f32) -> Vec<Analysis> {
        // An LSTM is fastest on sequences of one length.
        let mut order = Vec::from_iter(0..requests.len());
        order.sort_by_key(|&index| requests[index].sentence.words().len());
        let mut analyses = vec![Analysis::default(); requests.len()];
        for batch in order.chunks(BATCH) {
            let found =
                self.run(&Vec::from_iter(batch.iter().map(|&index| requests[index])), wanted, floor, |_, _, _| ());
            batch.iter().zip(found).for_each(|(&index, analysis)| analyses[index] = analysis);
        }
        analyses
    }

    /// The same as a teacher, with each sentence's hint for a student.
    pub fn teach(&self, requests: &[Request<'_>], wanted: Predicates, floor: f32) -> Vec<(Analysis, Hint)> {
        let mut hints = Vec::new();
        let analyses =
            self.run(requests, wanted, floor, |trunk, classes, rows| hints.push(Hint::new(trunk, classes, rows)));
        analyses.into_iter().zip(hints).collect()
    }

    /// `observe` is shown the trunk's states and the predicate finder's scores, with each sentence's rows in turn.
    fn run(
        &self,
        requests: &[Request<'_>],
        wanted: Predicates,
        floor: f32,
        mut observe: impl FnMut(&Matrix, &Matrix, Range<usize>),
    ) -> Vec<Analysis> {
        let sentences: Vec<&Sentence> = requests.iter().map(|request| request.sentence).collect();
        let rows = end_to_end(sentences.iter().map(|sentence| sentence.words().len()));
        let mut tape = Tape::new(&self.params);
        let vectors = tape.input(self.network.standardiser.rows(&sentences));
        let (trunk, _) = self.network.read(&mut tape, vectors, &sentences);
        let classes = self.network.predicates.apply(&mut tape, trunk);
        rows.iter().for_each(|rows| observe(tape.value(trunk), tape.value(classes), rows.clone()));
        let ends = self.network.ends(&mut tape, trunk);
        let arcs = self.network.arcs(&mut tape, ends, &rows);
        let mut analyses: Vec<Analysis> = arcs
            .into_iter()
            .map(|arcs| Analysis { heads: likeliest_heads(tape.value(arcs)), predicates: Vec::new() })
            .collect();

        let mut predicates = Vec::new();
        for (index, request) in requests.iter().enumerate() {
            let found = || self.find(request.sentence, tape.value(classes), rows[index].clone(), wanted);
            let given = |all: &[TokenRange]| all.iter().map(|&tokens| (tokens, 1.0)).collect();
            predicates.extend(request.predicates.map_or_else(found, given).into_iter().map(|found| (index, found)));
        }
        self.label(&predicates, &sentences, tape.value(trunk), floor, &mut analyses);

        let searched = analyses.iter().enumerate().filter(|(index, _)| requests[*index].predicates.is_none());
        let nouns =
            searched.flat_map(|(index, it)| light_verb_nouns(&it.predicates).into_iter().map(move |it| (index, it)));
        let nouns = Vec::from_iter(nouns);
        self.label(&nouns, &sentences, tape.value(trunk), floor, &mut analyses);
        nouns.iter().for_each(|&(index, _)| analyses[index].predicates.sort_by_key(|it| it.tokens.start));
        analyses
    }

    /// Runs the branch for each predicate, given as its sentence's index, its tokens and its probability, and adds it to
    /// that sentence's analysis. `trunk` has a row for each word of each of the `sentences`.
    fn label(
        &self,
        predicates: &[(usize, (TokenRange, f32))],
        sentences: &[&Sentence],
        trunk: &Matrix,
        floor: f32,
        analyses: &mut [Analysis],
    ) {
        let rows = end_to_end(sentences.iter().map(|sentence| sentence.words().len()));
        for batch in predicates.chunks(BATCH) {
            let mut indices = Vec::from_iter(batch.iter().map(|&(index, _)| index));
            indices.dedup();
            let needed = Vec::from_iter(indices.iter().flat_map(|&index| rows[index].clone()));
            let queries =
                Vec::from_iter(batch.iter().map(|&(index, (tokens, _))| self.query(sentences[index], tokens)));
            let starts = batch.iter().map(|&(index, _)| needed.partition_point(|&row| row < rows[index].start));
            let answers = self.answer(trunk.gather(&needed), &Vec::from_iter(starts.zip(&queries)), floor);
            for (&(index, (_, score)), predicate) in batch.iter().zip(answers) {
                analyses[index].predicates.push(Predicate { score, ..predicate });
            }
        }
    }

    /// The predicates of a sentence whose words are `rows` of `classes`, each with its probability.
    fn find(
        &self,
        sentence: &Sentence,
        classes: &Matrix,
        rows: Range<usize>,
        wanted: Predicates,
    ) -> Vec<(TokenRange, f32)> {
        let mut found = predicates::find(classes, rows, wanted);
        found.retain(|(tokens, _)| sentence.words()[tokens.start].contains(char::is_alphanumeric));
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
            let (particle, light) = (particle(query.predicate, &candidates), likeliest_noun(&candidates).is_some());
            let roleset = query.senses.choose(scores, particle, light).map(|sense| sense.id.clone());
            Predicate { tokens: query.predicate, score: 1.0, roleset, candidates }
        });
        predicates.collect()
    }
}

/// The frame files describe English only.
pub(super) fn has_rolesets(sentence: &Sentence) -> bool {
    sentence.lang == Language::English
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
