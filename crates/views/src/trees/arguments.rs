//! The two learnt stages: identification drops most constituents, and classification gives roles to the rest.

use birole_learn::sparse::{Classifier, Learner, Problem, Rows};
use birole_record::{Candidate, Frame, Lexicon, Role, TokenRange};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Instance, context::PredicateContext, parse::Parse, prune::PrunedCandidates, vocabulary::Vocabulary};

/// Identification passes a constituent that is this likely to be an argument.
const PASS: f32 = 0.03;
/// A less likely role is not proposed.
const FLOOR: f32 = 0.005;
/// How many sentences must have a feature, for identification and for classification.
const LEAST: [u32; 2] = [4, 3];
/// Beyond this many frames, [`LEAST`] grows with the corpus, so that the model's size does not.
const LARGE_CORPUS: f32 = 24_000.0;

/// Both stages, as each [`Learner`] fits them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Arguments {
    /// The classes after NULL, which is class 0.
    roles: Vec<Role>,
    identifiers: Vec<Classifier>,
    classifiers: Vec<Classifier>,
}

impl Arguments {
    pub(super) fn refined(&self, instances: &[Instance], vocabulary: &Vocabulary, lexicon: &Lexicon) -> Self {
        let mut roles = self.roles.clone();
        let sentences = instances.chunk_by(|a, b| a.sentence == b.sentence);
        let frames: usize = sentences.map(|trees| trees[0].example.side.frames.len()).sum();
        let least = LEAST.map(|least| (least as f32 * (frames as f32 / LARGE_CORPUS).max(1.0)).round() as u32);
        let contexts = || {
            let frames = instances
                .iter()
                .flat_map(|instance| instance.example.side.frames.iter().map(move |frame| (instance, frame)));
            frames.filter_map(|(instance, frame)| {
                Some((instance.sentence, frame, context(&instance.parse, frame.predicate.tokens, vocabulary, lexicon)?))
            })
        };
        let mut rows = Rows::default();
        for (sentence, frame, context) in contexts() {
            for constituent in &context.pruned.constituents {
                rows.push(
                    &context.identifying(constituent),
                    role(frame, constituent.tokens).is_some().into(),
                    sentence,
                );
            }
        }
        let problem = Problem::new(rows, 2, least[0], &self.identifiers);
        let (identifiers, chances): (Vec<_>, Vec<_>) =
            Learner::ALL.par_iter().map(|&learner| problem.fit_and_cross_validate(learner)).unzip();
        drop(problem);

        // The role classifier is trained on what identification passes under cross-validation, since on its own
        // training rows it makes too few mistakes.
        let mut passed = (0..).map(|row| chances.iter().any(|chances| chances[row] >= PASS));
        let mut rows = Rows::default();
        for (sentence, frame, context) in contexts() {
            for (constituent, _) in context.pruned.constituents.iter().zip(&mut passed).filter(|(_, passed)| *passed) {
                let class = role(frame, constituent.tokens).map_or(0, |role| {
                    roles.extend((!roles.contains(role)).then(|| role.clone()));
                    1 + roles.iter().take_while(|known| *known != role).count()
                });
                let mut row = context.identifying(constituent);
                context.add_classifying(constituent, &mut row);
                rows.push(&row, class as u16, sentence);
            }
        }
        let problem = Problem::new(rows, roles.len() + 1, least[1], &self.classifiers);
        let classifiers = Learner::ALL.par_iter().map(|&learner| problem.fit(learner)).collect();
        Self { roles, identifiers, classifiers }
    }

    /// Each learner's candidates.
    pub(super) fn propose(&self, context: &PredicateContext, learners: &[Learner]) -> Vec<Vec<Candidate>> {
        let mut proposals = vec![Vec::new(); learners.len()];
        for constituent in &context.pruned.constituents {
            let mut row = context.identifying(constituent);
            let passes = |&learner: &Learner| self.identifiers[learner as usize].probabilities(&row)[1] >= PASS;
            let passed: Vec<bool> = learners.iter().map(passes).collect();
            if passed.contains(&true) {
                context.add_classifying(constituent, &mut row);
            }
            for at in (0..learners.len()).filter(|&at| passed[at]) {
                let scores = self.classifiers[learners[at] as usize].probabilities(&row);
                let likely = self.roles.iter().zip(&scores[1..]).filter(|(_, score)| **score >= FLOOR);
                proposals[at].extend(likely.map(|(role, &score)| Candidate {
                    role: role.clone(),
                    tokens: constituent.tokens,
                    score,
                }));
            }
        }
        proposals
    }
}

pub(super) fn context<'a>(
    parse: &'a Parse<'a>,
    predicate: TokenRange,
    vocabulary: &Vocabulary,
    lexicon: &Lexicon,
) -> Option<PredicateContext<'a>> {
    let pruned = PrunedCandidates::new(&parse.shape, predicate)?;
    Some(PredicateContext::new(parse, pruned, vocabulary.entry(parse.shape.words, predicate, lexicon)))
}

fn role(frame: &Frame, tokens: TokenRange) -> Option<&Role> {
    frame.arguments.iter().find(|argument| argument.span.tokens == tokens).map(|argument| &argument.role)
}
