//! Clues from the two sides' frames. A predicate or argument counts as missing only if its words are missing too,
//! since sound translations recast verbs as nouns, and move phrases from one frame to another.

use birole_record::{Argument, Finding, FindingKind::*, Frame, Language, TokenRange};

use crate::pair::{Pair, Word};

/// An unlinked word still counts as translated if its best cosine on the other side is this high.
const ACCOUNTED: f32 = 0.3;
/// A linked word still counts as mistranslated if its cosines, in context and out of it, are this low.
const UNLIKE: (f32, f32) = (0.22, 0.1);
/// The thresholds of [`UNLIKE`] for a name, which is seldom paraphrased.
const UNLIKE_NAME: (f32, f32) = (0.35, 0.13);
/// How many words on each side of a predicate are searched for a paraphrase of a missing argument.
const NEAR: usize = 6;
/// Arguments of up to this many tokens are compared by their static embeddings, and count as swapped if swapping raises
/// the cosine by the margin.
const SHORT: usize = 4;
const SWAP_MARGIN: f32 = 0.04;

fn is_missing(word: &Word) -> bool {
    if word.is_linked { word.cosine < UNLIKE.0 && word.likeness < UNLIKE.1 } else { word.cosine < ACCOUNTED }
}

/// How many content words the spans have, if the other side lacks three quarters of them.
fn missing(pair: &Pair<'_>, side: usize, spans: impl IntoIterator<Item = TokenRange>) -> Option<usize> {
    let words = Vec::from_iter(spans.into_iter().flat_map(|span| pair.content(side, span)));
    let lacking = words.iter().filter(|word| is_missing(word)).count();
    (lacking > 0 && lacking * 4 >= words.len() * 3).then_some(words.len())
}

pub(super) fn findings(pair: &Pair<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for side in 0..2 {
        for (at, frame) in pair.sides[side].frames.iter().enumerate() {
            let partner = pair.frames.iter().find(|it| [it.source, it.target][side] == at);
            let predicate = frame.predicate.tokens;
            let theirs = partner.map(|it| pair.sides[1 - side].frames[[it.target, it.source][side]].predicate.tokens);
            let anchor = theirs.unwrap_or_else(|| pair.counterpart(side, predicate));
            // A paraphrase leaves unlinked words on both sides, whereas an omission leaves them on one.
            let nearby =
                TokenRange::new(anchor.start.saturating_sub(NEAR), pair.words[1 - side].len().min(anchor.end + NEAR));
            let one_sided = pair.content(1 - side, nearby).all(|word| word.is_linked && !is_missing(word));
            if partner.is_none() && missing(pair, side, [predicate]).is_some() {
                // A dropped clause often shares its agent with one that was translated, so the agent is not counted.
                let own = frame.arguments.iter().filter(|it| it.role.core() != Some(0)).map(|it| it.span.tokens);
                let serious = missing(pair, side, own.chain([predicate]))
                    .is_some_and(|words| words > 2 || words > 1 && one_sided);
                findings.push(pair.finding([PredicateDropped, PredicateAdded][side], serious, side, predicate, anchor));
                continue;
            }
            for (nth, argument) in frame.arguments.iter().enumerate() {
                let linked =
                    partner.is_some_and(|it| it.links.iter().any(|link| [link.source, link.target][side] == nth));
                if let Some(words) = missing(pair, side, [argument.span.tokens]).filter(|_| !linked) {
                    let serious = argument.role.core().is_some() && partner.is_some() && one_sided || words > 2;
                    findings.push(pair.finding(
                        [ArgumentDropped, ArgumentAdded][side],
                        serious,
                        side,
                        argument.span.tokens,
                        anchor,
                    ));
                }
            }
        }
    }
    for paired in pair.frames {
        let frames = [&pair.sides[0].frames[paired.source], &pair.sides[1].frames[paired.target]];
        findings.extend(swap(pair, frames).filter(|_| pair.compares_roles(paired)));
        for link in &paired.links {
            let [own, other] =
                [&frames[0].arguments[link.source], &frames[1].arguments[link.target]].map(|it| it.span.tokens);
            let lacks = |side, span| pair.content(side, span).any(is_missing);
            let wholly = missing(pair, 0, [own]).is_some() && missing(pair, 1, [other]).is_some();
            if wholly || lacks(0, own) && lacks(1, other) && own.len() <= 6 {
                findings.push(pair.finding(ArgumentChanged, wholly, 0, own, other));
            }
        }
    }
    findings
}

/// Finds swapped roles: each side's agent corresponds to a participant of the other side that is not its agent.
fn swap(pair: &Pair<'_>, frames: [&Frame; 2]) -> Option<Finding> {
    let is_agent = |argument: &&Argument| argument.role.core() == Some(0);
    let [own, other] = frames.map(|frame| frame.arguments.iter().find(is_agent).map(|it| it.span.tokens));
    let (own, other) = (own?, other?);
    let tie = |source: TokenRange, target: TokenRange| {
        let total: f32 = source.indices().flat_map(|i| target.indices().map(move |j| pair.strength(0, i, j))).sum();
        total / source.len().min(target.len()) as f32
    };
    let others =
        |side: usize| frames[side].arguments.iter().filter(|it| it.role.core() > Some(0)).map(|it| it.span.tokens);
    // Contextual vectors encode a word's role, so in a short clause word links follow the roles even when the words are
    // swapped. Static embeddings do not.
    let likeness = |source: TokenRange, target: TokenRange| {
        let telling = |side: usize, span: TokenRange| {
            let has_content = pair.content(side, span).next().is_some();
            span.indices().filter(move |&at| pair.words[side][at].is_content || !has_content)
        };
        telling(0, source).flat_map(|i| telling(1, target).map(move |j| pair.likeness(0, i, j))).fold(0.0, f32::max)
    };
    let crosses = |(ours, theirs): (TokenRange, TokenRange)| {
        let gains = [likeness(own, theirs) - likeness(own, other), likeness(ours, other) - likeness(ours, theirs)];
        // One argument may merely have another role, so the other must not be plainly where it was.
        let margin = if gains.iter().all(|&gain| gain > -SWAP_MARGIN) { gains[0] + gains[1] } else { 0.0 };
        let by_links = tie(own, theirs) > tie(own, other).max(0.2) && tie(ours, other) > tie(ours, theirs).max(0.2);
        by_links || margin > SWAP_MARGIN && [own, other, ours, theirs].iter().all(|span| span.len() <= SHORT)
    };
    others(0).flat_map(|ours| others(1).map(move |theirs| (ours, theirs))).find(|&rivals| crosses(rivals))?;
    // A converse verb, such as "receive" for "give", swaps roles rightly. It is told by being no close translation of
    // the other verb.
    let close = tie(frames[0].predicate.tokens, frames[1].predicate.tokens) > 0.4;
    Some(pair.finding(RolesSwapped, close, 0, own, other))
}

/// Capitalised words that the other side does not account for.
pub(super) fn names(pair: &Pair<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for side in 0..2 {
        let (tokens, words) = (&pair.sides[side].tokens, &pair.words[side]);
        // German capitalises every noun.
        let has_names = pair.sides[side].language() != Some(Language::German);
        let is_name = |at: usize| has_names && words[at].is_content && tokens[at].text.starts_with(char::is_uppercase);
        let places = Vec::from_iter(0..tokens.len());
        for run in places.chunk_by(|&a, &b| is_name(a) && is_name(b)).filter(|run| is_name(run[0])) {
            let name = TokenRange::new(run[0], run[0] + run.len());
            let opens = run.len() == 1
                && run[0]
                    .checked_sub(1)
                    .is_none_or(|at| !words[at].text.contains(char::is_alphanumeric) && words[at].text != ",");
            let is_copied =
                pair.content(side, name).any(|word| pair.words[1 - side].iter().any(|it| it.text == word.text));
            if !opens
                && !is_copied
                && pair.content(side, name).all(|word| word.cosine < UNLIKE_NAME.0 && word.likeness < UNLIKE_NAME.1)
            {
                findings.push(pair.finding(NameChanged, false, side, name, pair.counterpart(side, name)));
            }
        }
    }
    findings
}
