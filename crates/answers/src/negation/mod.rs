//! Whether an event is said not to happen.
//!
//! `ARGM-NEG` shows only some of that. Chinese also negates with a modal (无法), within the predicate (听不懂) or by the
//! predicate itself (没有), and English in an argument (`nobody came`) or from outside the clause (`too heavy to lift`).
//! Two negations cancel, and that of a question such as 会不会 is none. Each side is judged by its own words alone.

mod chinese;
mod english;

use std::collections::BTreeSet;

use birole_record::{Argument, Frame, TokenRange};
pub(crate) use chinese::affirmative;

use crate::{
    heads::clause_predicate,
    sentence::{Sentence, is_among},
};

/// Predicates that add next to nothing to the clause under them, so that their negation is its too.
const TRANSPARENT: &str = "need seem appear manage dare bother happen 是 可能 需要 敢 肯";

/// An event's predicate, and its arguments.
struct Clause<'a> {
    predicate: TokenRange,
    arguments: Vec<&'a Argument>,
    /// The tokens that may negate it: those of its modifiers of a few words, and those just before it that have no role.
    nearby: BTreeSet<usize>,
}

/// Whether the event of a predicate is negated. A light verb's has two `frames`.
pub(crate) fn is_negated(sentence: &Sentence<'_>, frames: &[&Frame]) -> bool {
    let is_own = |frame: &&Frame| frames.iter().any(|own| own.predicate == frame.predicate);
    let start = frames.iter().map(|frame| frame.predicate.tokens.start).min().unwrap_or(0);
    let governs = |frame: &&Frame| {
        let mut complements = frame
            .arguments
            .iter()
            .filter(|it| it.role.number().is_some() && it.span.tokens.start >= frame.predicate.tokens.end);
        is_among(&sentence.lemma(frame), TRANSPARENT)
            && complements
                .any(|it| it.span.tokens.contains(start) && clause_predicate(sentence, it.span.tokens) == Some(start))
    };
    let governor = sentence.side.frames.iter().filter(|frame| !is_own(frame)).find(governs);
    is_itself_negated(sentence, frames) != governor.is_some_and(|frame| is_itself_negated(sentence, &[frame]))
}

fn is_itself_negated(sentence: &Sentence<'_>, frames: &[&Frame]) -> bool {
    let arguments = Vec::from_iter(frames.iter().flat_map(|frame| &frame.arguments));
    let predicate = frames.iter().map(|frame| frame.predicate.tokens).min().unwrap_or_default();
    let modifiers =
        arguments.iter().filter(|it| is_close_modifier(it, sentence)).flat_map(|it| it.span.tokens.indices());
    let has_role = |at: &usize| {
        let is_argument =
            |frame: &Frame| frame.arguments.iter().any(|it| it.span.tokens == TokenRange::new(*at, at + 1));
        sentence.frame_at(*at).is_some() || sentence.side.frames.iter().any(is_argument)
    };
    let nearby = modifiers.chain(predicate.start.checked_sub(1).filter(|at| !has_role(at))).collect();
    let clause = Clause { predicate, arguments, nearby };
    if sentence.is_chinese() { chinese::is_negated(sentence, &clause) } else { english::is_negated(sentence, &clause) }
}

fn is_close_modifier(argument: &Argument, sentence: &Sentence<'_>) -> bool {
    let tokens = argument.span.tokens;
    let is_clause = || tokens.indices().any(|at| sentence.frame_at(at).is_some());
    match argument.role.as_str() {
        "ARGM-NEG" | "ARGM-MOD" => true,
        "ARGM-ADV" | "ARGM-TMP" | "ARGM-EXT" => tokens.len() <= 2 && !is_clause(),
        _ => false,
    }
}
