//! The layers. A *trunk* reads each sentence once; a smaller *branch* then reads it again for each predicate.

use std::ops::Range;

use birole_learn::{Embedding, Linear, Matrix, Params, Random, Segmentation, Stack, Tape, Var, end_to_end, softmax};
use birole_record::TokenRange;
use birole_syntax::Standardiser;
use serde::{Deserialize, Serialize};

use crate::{
    Sentence, predicates,
    rolesets::{Features, ROLE_FEATURES, Senses},
};

const TRUNK_INPUT: usize = 256;
const TRUNK_HIDDEN: usize = 192;
pub(super) const TRUNK_LAYERS: usize = 2;
const BRANCH_INPUT: usize = 256;
const BRANCH_HIDDEN: usize = 128;
const BRANCH_LAYERS: usize = 2;
const ARC_WIDTH: usize = 128;
const SENSE_WIDTH: usize = 64;
const FRAME_WIDTH: usize = 128;
/// A roleset's features count this many times in the role scores, or the rare ones would be learnt too slowly.
const FRAME_GAIN: f32 = 3.0;
const DROPOUT: f32 = 0.2;
/// A lean network learns from a teacher's labels for much text, so it overfits less.
const LEAN_DROPOUT: f32 = 0.1;

/// Distances from the predicate are told apart up to this many words.
const MAX_DISTANCE: usize = 16;
/// The marker of a word that forms a phrasal verb with the predicate; lower ones are distances.
const PARTICLE_MARKER: usize = 2 * MAX_DISTANCE + 1;
/// The branch reads this many words on each side of the predicate, so that its time grows linearly with a sentence.
const REACH: usize = 128;

/// The score that each word of a newly added role starts with, low enough for the role not to be proposed at once.
const NEW_ROLE_SCORE: f32 = -1.5;

/// How deep the trunk is, and how many classes each output has.
pub(super) struct Sizes {
    pub(super) trunk_layers: usize,
    pub(super) roles: usize,
    pub(super) tags: usize,
    pub(super) relations: usize,
    pub(super) sense_features: usize,
}

/// One predicate, as the branch takes it.
#[derive(Clone)]
pub(super) struct Query {
    pub(super) predicate: TokenRange,
    /// The words that the branch reads.
    pub(super) window: TokenRange,
    pub(super) senses: Senses,
}

impl Query {
    pub(super) fn new(predicate: TokenRange, words: usize, senses: Senses) -> Self {
        let window = TokenRange::new(predicate.start.saturating_sub(REACH), (predicate.end + REACH).min(words));
        Self { predicate, window, senses }
    }

    /// Where `tokens` lie in the window.
    pub(super) fn positions(&self, tokens: TokenRange) -> Range<usize> {
        tokens.start - self.window.start..tokens.end - self.window.start
    }

    fn markers(&self, word: usize) -> Vec<(usize, f32)> {
        let before = self.predicate.start.saturating_sub(word).min(MAX_DISTANCE);
        let after = (word + 1).saturating_sub(self.predicate.end).min(MAX_DISTANCE);
        let particle = self.senses.0.iter().any(|sense| sense.particle.is_some_and(|tokens| tokens.contains(word)));
        [(MAX_DISTANCE + after - before, 1.0)].into_iter().chain(particle.then_some((PARTICLE_MARKER, 1.0))).collect()
    }
}

/// What the branch makes of some queries.
pub(super) struct Answers {
    /// Segment scores: a row for each word of each query's window.
    pub(super) roles: Var,
    /// A row for each query, and a column for each sense of each query; other queries' senses are ruled out.
    pub(super) senses: Var,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Network {
    pub(super) standardiser: Standardiser,
    input: Linear,
    trunk: Stack,
    pub(super) predicates: Linear,
    pub(super) tags: Linear,
    dependent: Linear,
    governor: Linear,
    arcs: Linear,
    relations: Linear,
    word: Linear,
    predicate: Linear,
    markers: Embedding,
    role_features: Embedding,
    branch: Stack,
    roles: Linear,
    sense_from_trunk: Linear,
    sense_from_branch: Linear,
    senses: Embedding,
    frame_features: Embedding,
    frame_states: Linear,
    frame_roles: Linear,
}

impl Network {
    pub(super) fn new(params: &mut Params, standardiser: Standardiser, sizes: &Sizes, random: &mut Random) -> Self {
        let (trunk, branch) = (2 * TRUNK_HIDDEN, 2 * BRANCH_HIDDEN);
        Self {
            input: Linear::new(params, standardiser.width(), TRUNK_INPUT, random),
            standardiser,
            trunk: Stack::new(params, TRUNK_INPUT, TRUNK_HIDDEN, sizes.trunk_layers, random),
            predicates: Linear::new(params, trunk, predicates::CLASSES, random),
            tags: Linear::new(params, trunk, sizes.tags.max(1), random),
            dependent: Linear::new(params, trunk, ARC_WIDTH, random),
            governor: Linear::new(params, trunk, ARC_WIDTH, random),
            arcs: Linear::new(params, ARC_WIDTH, ARC_WIDTH, random),
            relations: Linear::new(params, ARC_WIDTH, sizes.relations.max(1), random),
            word: Linear::new(params, trunk, BRANCH_INPUT, random),
            predicate: Linear::new(params, trunk, BRANCH_INPUT, random),
            markers: Embedding::new(params, PARTICLE_MARKER + 1, BRANCH_INPUT, 0.5, random),
            role_features: Embedding::new(params, ROLE_FEATURES, BRANCH_INPUT, 0.1, random),
            branch: Stack::new(params, BRANCH_INPUT, BRANCH_HIDDEN, BRANCH_LAYERS, random),
            roles: Linear::new(params, branch, Segmentation::width(sizes.roles), random),
            sense_from_trunk: Linear::new(params, trunk, SENSE_WIDTH, random),
            sense_from_branch: Linear::new(params, branch, SENSE_WIDTH, random),
            senses: Embedding::new(params, sizes.sense_features, SENSE_WIDTH, 0.02, random),
            frame_features: Embedding::new(params, sizes.sense_features, FRAME_WIDTH, 0.02, random),
            frame_states: Linear::new(params, branch, FRAME_WIDTH, random),
            frame_roles: Linear::new(params, FRAME_WIDTH, Segmentation::width(sizes.roles), random),
        }
    }

    /// Makes room for more roles and rolesets. `roles` gives each role's index among the `known` earlier ones, if it
    /// had one.
    pub(super) fn grow(&self, params: &mut Params, roles: &[Option<usize>], known: usize, sense_features: usize) {
        let columns = Segmentation::columns(roles, known);
        self.roles.rearrange_outputs(params, &columns, NEW_ROLE_SCORE);
        self.frame_roles.rearrange_outputs(params, &columns, 0.0);
        self.senses.grow(params, sense_features);
        self.frame_features.grow(params, sense_features);
    }

    fn is_lean(&self) -> bool {
        self.trunk.depth() < TRUNK_LAYERS
    }

    fn dropout(&self) -> f32 {
        if self.is_lean() { LEAN_DROPOUT } else { DROPOUT }
    }

    /// The trunk's states from standardised `vectors`: a row for each word of each sentence. A lean network has them
    /// before dropout too, to be compared with its teacher's.
    pub(super) fn read(&self, tape: &mut Tape<'_>, vectors: Var, sentences: &[&Sentence]) -> (Var, Option<Var>) {
        let vectors = tape.dropout(vectors, self.dropout());
        let input = self.input.apply(tape, vectors);
        tape.discard(vectors);
        let lengths = Vec::from_iter(sentences.iter().map(|sentence| sentence.words().len()));
        if !self.is_lean() {
            return (self.trunk.apply(tape, input, &lengths, DROPOUT), None);
        }
        let states = self.trunk.apply(tape, input, &lengths, 0.0);
        (tape.dropout(states, LEAN_DROPOUT), Some(states))
    }

    /// Each word as a dependent and as a governor, after Dozat and Manning (2017).
    pub(super) fn ends(&self, tape: &mut Tape<'_>, trunk: Var) -> [Var; 2] {
        [self.dependent, self.governor].map(|linear| {
            let end = linear.apply(tape, trunk);
            let end = tape.relu(end);
            tape.dropout(end, self.dropout())
        })
    }

    /// For each sentence's rows, the score of each word's depending on each. A root depends on itself.
    pub(super) fn arcs(
        &self,
        tape: &mut Tape<'_>,
        [dependents, governors]: [Var; 2],
        sentences: &[Range<usize>],
    ) -> Vec<Var> {
        let dependents = self.arcs.apply(tape, dependents);
        let arcs = sentences.iter().map(|rows| {
            let [dependents, governors] = [dependents, governors].map(|end| tape.gather(end, rows.clone().collect()));
            tape.times_transposed(dependents, governors)
        });
        arcs.collect()
    }

    /// The scores of each word's relations to the word in the row that `heads` gives.
    pub(super) fn relations(&self, tape: &mut Tape<'_>, [dependents, governors]: [Var; 2], heads: Vec<usize>) -> Var {
        let governors = tape.gather(governors, heads);
        let both = tape.add(dependents, governors);
        self.relations.apply(tape, both)
    }

    /// Runs the branch. Each query comes with the trunk's row at which its sentence starts.
    pub(super) fn answer(&self, tape: &mut Tape<'_>, trunk: Var, queries: &[(usize, &Query)]) -> Answers {
        let (mut word_rows, mut owners, mut markers, mut predicate_rows) = (vec![], vec![], vec![], vec![]);
        for (owner, (first, query)) in queries.iter().enumerate() {
            predicate_rows.push(word_rows.len() + query.positions(query.predicate).start);
            word_rows.extend(query.window.shifted(*first).indices());
            owners.resize(word_rows.len(), owner);
            markers.extend(query.window.indices().map(|word| query.markers(word)));
        }
        let predicate_states = tape.gather(trunk, predicate_rows.iter().map(|&row| word_rows[row]).collect());
        let predicates = self.predicate.apply(tape, predicate_states);
        let frames = queries.iter().map(|(_, query)| query.senses.role_features()).collect();
        let frames = self.role_features.weighted_sums(tape, frames);
        let predicates = tape.add(predicates, frames);
        let predicates = tape.gather(predicates, owners.clone());
        let words = self.word.apply(tape, trunk);
        let words = tape.gather(words, word_rows);
        let markers = self.markers.weighted_sums(tape, markers);
        let both = tape.add(words, predicates);
        let input = tape.add(both, markers);
        [words, predicates, markers, both].into_iter().for_each(|var| tape.discard(var));

        let lengths: Vec<usize> = queries.iter().map(|(_, query)| query.window.len()).collect();
        let states = self.branch.apply(tape, input, &lengths, self.dropout());
        let branch_states = tape.gather(states, predicate_rows);
        let senses = self.score_senses(tape, [predicate_states, branch_states], queries);
        let frames = self.frame_features.weighted_sums(tape, likely_features(tape.value(senses), queries));
        let frames = tape.gather(frames, owners);
        Answers { roles: self.score_roles(tape, states, frames), senses }
    }

    /// Role scores. The branch says what a phrase does in its clause, such as being the agent, and the predicate's
    /// `frames` say which numbered role that is.
    fn score_roles(&self, tape: &mut Tape<'_>, states: Var, frames: Var) -> Var {
        let hidden = self.frame_states.apply(tape, states);
        let hidden = tape.add(hidden, frames);
        let hidden = tape.relu(hidden);
        let hidden = tape.dropout(hidden, self.dropout());
        let (general, particular) = (self.roles.apply(tape, states), self.frame_roles.apply(tape, hidden));
        tape.add(general, particular)
    }

    fn score_senses(&self, tape: &mut Tape<'_>, [trunk, branch]: [Var; 2], queries: &[(usize, &Query)]) -> Var {
        let (trunk, branch) = (self.sense_from_trunk.apply(tape, trunk), self.sense_from_branch.apply(tape, branch));
        let context = tape.add(trunk, branch);
        let (mut features, mut owners) = (Vec::new(), Vec::new());
        for (owner, (_, query)) in queries.iter().enumerate() {
            features.extend(query.senses.0.iter().map(|sense| sense.features.clone()));
            owners.resize(features.len(), owner);
        }
        let senses = self.senses.weighted_sums(tape, features);
        let scores = tape.times_transposed(context, senses);
        let bars = (0..queries.len())
            .flat_map(|query| owners.iter().map(move |&owner| if owner == query { 0.0 } else { -1e4 }));
        let bars = tape.input(Matrix::from_vec(queries.len(), owners.len(), bars.collect()));
        tape.add(scores, bars)
    }
}

/// For each query, the features of its senses, weighted by the probabilities that `scores` give those.
fn likely_features(scores: &Matrix, queries: &[(usize, &Query)]) -> Vec<Features> {
    let columns = end_to_end(queries.iter().map(|(_, query)| query.senses.0.len()));
    let features = queries.iter().zip(columns).enumerate().map(|(row, ((_, query), columns))| {
        let mut shares = scores.row(row)[columns].to_vec();
        softmax(&mut shares);
        let senses = query.senses.0.iter().zip(shares).filter(|&(_, share)| share > 0.01);
        senses.flat_map(|(sense, share)| sense.features.iter().map(move |&(id, _)| (id, FRAME_GAIN * share))).collect()
    });
    features.collect()
}
