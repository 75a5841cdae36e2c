//! Finding predicates, as a class for each word.

use birole_learn::{Matrix, softmax};
use birole_record::{Frame, Language, Side, TokenRange};

/// Which words get a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Predicates {
    /// Verbs, with Chinese predicative adjectives and the nouns of light verbs, and without auxiliaries.
    #[default]
    Verbs,
    /// English nouns, adjectives and auxiliaries too.
    All,
}

pub(crate) const OUTSIDE: usize = 0;
const STARTS_VERB: usize = 1;
const STARTS_OTHER: usize = 2;
const CONTINUES: usize = 3;
pub(crate) const CLASSES: usize = 4;

/// PropBank's rolesets for auxiliaries, and for `have to`.
const AUXILIARIES: [&str; 5] = ["be.03", "have.01", "have.02", "do.01", "get.03"];

/// Whether a gold frame is one of [`Predicates::Verbs`].
pub fn is_verb(side: &Side, frame: &Frame) -> bool {
    let english = side.language() == Some(Language::English);
    let tag = side.tokens[frame.predicate.tokens.start].xpos.as_deref();
    let auxiliary = frame.roleset.as_deref().is_some_and(|roleset| AUXILIARIES.contains(&roleset));
    !(english && (auxiliary || tag.is_some_and(|tag| tag.starts_with(['N', 'J']))))
}

/// Whether a frame is that of a light verb's noun, as `decision` is in `make a decision`. A teacher's frames have
/// candidates in place of arguments.
fn is_light_verbs_noun(side: &Side, frame: &Frame) -> bool {
    side.frames.iter().filter(|verb| verb.is_light_verb()).any(|verb| {
        let arguments = verb.arguments.iter().map(|argument| (&argument.role, argument.span.tokens));
        let mut spans = arguments.chain(verb.candidates.iter().map(|candidate| (&candidate.role, candidate.tokens)));
        spans.any(|(role, tokens)| role.is_light_verbs_noun() && tokens == frame.predicate.tokens)
    })
}

/// For each word of a gold side, which classes are right. `marked` is what its corpus marks.
pub(crate) fn right_classes(side: &Side, marked: Predicates) -> Vec<[bool; CLASSES]> {
    let only = |class| std::array::from_fn(|other| other == class);
    let mut unmarked = only(OUTSIDE);
    // Where only verbs are marked, an unmarked English noun may still be a predicate.
    unmarked[STARTS_OTHER] = marked == Predicates::Verbs && side.language() == Some(Language::English);
    let mut classes = vec![unmarked; side.tokens.len()];
    for frame in &side.frames {
        let tokens = frame.predicate.tokens;
        classes[tokens.indices()].fill(only(CONTINUES));
        let verb = (marked == Predicates::Verbs || is_verb(side, frame)) && !is_light_verbs_noun(side, frame);
        classes[tokens.start] = only(if verb { STARTS_VERB } else { STARTS_OTHER });
    }
    classes
}

/// The same for a side on which only some predicates are marked. No class is right where nothing is known.
pub(crate) fn known_classes(side: &Side) -> Vec<[bool; CLASSES]> {
    let mut classes = vec![[false; CLASSES]; side.tokens.len()];
    for tokens in side.frames.iter().map(|frame| frame.predicate.tokens) {
        classes[tokens.indices()].fill(std::array::from_fn(|class| class == CONTINUES));
        classes[tokens.start] = std::array::from_fn(|class| matches!(class, STARTS_VERB | STARTS_OTHER));
        if let Some(next) = classes.get_mut(tokens.end) {
            *next = std::array::from_fn(|class| class != CONTINUES);
        }
    }
    classes
}

/// The predicates in one sentence, which is `rows` of `scores`, each with its probability.
pub(crate) fn find(scores: &Matrix, rows: std::ops::Range<usize>, wanted: Predicates) -> Vec<(TokenRange, f32)> {
    let mut found: Vec<(TokenRange, f32)> = Vec::new();
    for (word, row) in rows.enumerate() {
        let mut classes = scores.row(row).to_vec();
        softmax(&mut classes);
        let starts = classes[STARTS_VERB] + if wanted == Predicates::All { classes[STARTS_OTHER] } else { 0.0 };
        let open = found.last_mut().map(|(tokens, _)| tokens).filter(|tokens| tokens.end == word);
        let continues = if open.is_some() { classes[CONTINUES] } else { 0.0 };
        match open {
            _ if starts + continues < 0.5 => {}
            Some(predicate) if continues > starts => predicate.end += 1,
            _ => found.push((TokenRange::new(word, word + 1), starts + continues)),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_particle_joins_only_the_predicate_before_it() {
        let classes = [CONTINUES, STARTS_OTHER, STARTS_VERB, CONTINUES, OUTSIDE, CONTINUES];
        let mut scores = Matrix::zeros(classes.len(), CLASSES);
        classes.iter().enumerate().for_each(|(word, &class)| scores.row_mut(word)[class] = 5.0);
        let find = |wanted| find(&scores, 0..6, wanted).into_iter().unzip::<_, _, Vec<_>, Vec<_>>();
        assert_eq!(find(Predicates::Verbs).0, [TokenRange::new(2, 4)]);
        assert_eq!(find(Predicates::All).0, [TokenRange::new(1, 2), TokenRange::new(2, 4)]);
        assert!((find(Predicates::Verbs).1[0] - 0.98).abs() < 1e-3);
    }
}
