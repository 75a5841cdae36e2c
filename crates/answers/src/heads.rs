//! An argument's head word: by the record's own dependencies if it has them, and else by the order of its words and
//! the frames within it. As in Universal Dependencies, the head is a content word, and a clause's is its predicate.

use birole_record::{Frame, TokenRange};

use crate::sentence::{Sentence, is_among};

const PREPOSITIONS: &str = "about above across after against along among around as at before behind below beneath beside \
    between beyond by despite during except for from in including inside into like near of off on onto out outside over per \
    since than through throughout to toward towards under until up upon via with within without";
/// What else ends the first noun phrase.
const AFTER_NOUN: &str =
    "that which who whom whose where when why and or but nor i we they he she you such not , ; : ( [ -- — – ...";
/// What may follow the noun without a word of its own to show it.
const POSTMODIFIERS: &str = "'s ' ago else here there too alone itself himself herself themselves all both";
const SUBORDINATORS: &str = "that whether if to because when while after before until since although though as how why";
const AUXILIARIES: &str = "am is are was were be been being 'm 's 're has have had 've 'd get got";
/// What may follow the head of a Chinese phrase.
const CHINESE_ENDS: &str = "的 地 了 们 等 等等 上 下 里 中 内 外 前 后 时 间 之 以来 以后 以前 之后 之前 之间 之中 之下 期间 左右 来 起 里面 上面 来说 而言 一起 时候";

/// The head of some tokens, of which there is at least one.
pub(crate) fn head(sentence: &Sentence<'_>, tokens: TokenRange) -> usize {
    let is_word = |&at: &usize| sentence.word(at).contains(char::is_alphanumeric);
    let given = &sentence.side.tokens;
    let tops = tokens
        .indices()
        .filter(|&at| given[at].deprel.is_some() && given[at].head.is_none_or(|head| !tokens.contains(head)));
    let by_order = || match sentence.is_chinese() {
        true => tokens.indices().filter(is_word).rfind(|&at| !is_among(sentence.word(at), CHINESE_ENDS)),
        false => english_noun(sentence, tokens),
    };
    let found = tops.min_by_key(|at| !is_word(at)).or_else(|| clause_predicate(sentence, tokens)).or_else(by_order);
    found.or_else(|| tokens.indices().rfind(is_word)).unwrap_or(tokens.start)
}

/// The main predicate of some tokens, if they are a clause and not a noun with one.
pub(crate) fn clause_predicate(sentence: &Sentence<'_>, tokens: TokenRange) -> Option<usize> {
    let within = |range: TokenRange| tokens.start <= range.start && range.end <= tokens.end;
    let inner = Vec::from_iter(sentence.side.frames.iter().filter(|frame| within(frame.predicate.tokens)));
    let is_embedded = |frame: &Frame| {
        let mut spans = inner.iter().flat_map(|other| &other.arguments).map(|it| it.span.tokens);
        spans.any(|span| within(span) && span.contains(frame.predicate.tokens.start))
    };
    let is_main = |frame: &&&Frame| {
        let at = frame.predicate.tokens.start;
        let pieces = Vec::from_iter(frame.arguments.iter().filter(|it| within(it.span.tokens)));
        if sentence.is_chinese() {
            // 的 outside its arguments makes the clause a modifier of the noun after it.
            return !(at + 1..tokens.end - 1)
                .any(|at| sentence.word(at) == "的" && !pieces.iter().any(|it| it.span.tokens.contains(at)));
        }
        let before = Vec::from_iter(pieces.iter().filter(|it| it.span.tokens.end <= at && it.role.number().is_some()));
        let has_auxiliary =
            (tokens.start.max(at.saturating_sub(3))..at).any(|at| is_among(sentence.word(at), AUXILIARIES));
        let is_passive = before.iter().all(|it| it.role.number() != Some(0))
            && (sentence.word(at).ends_with("ed") || sentence.word(at + 1) == "by");
        let is_participle = !has_auxiliary && (sentence.word(at).ends_with("ing") || is_passive);
        let is_relative = before.len() > 1 || pieces.iter().any(|it| it.role.as_str().starts_with("R-"));
        let is_opened = is_among(sentence.word(tokens.start), SUBORDINATORS)
            && !is_relative
            && (sentence.word(tokens.start) != "to" || at <= tokens.start + 2);
        let is_leading = (tokens.start..at)
            .all(|at| is_among(sentence.word(at), PREPOSITIONS) || is_among(sentence.word(at), "not \""))
            && !is_passive;
        let has_subject = before.first().is_some_and(|it| it.span.tokens.start <= tokens.start + 1);
        is_opened
            || is_leading && (at > tokens.start || pieces.len() < frame.arguments.len() || tokens.len() == 1)
            || has_subject
                && !is_relative
                && !is_participle
                && sentence.before(at, 1) != "to"
                && !is_among(sentence.word(tokens.start), PREPOSITIONS)
    };
    inner.iter().filter(|frame| !is_embedded(frame)).find(is_main).map(|frame| frame.predicate.tokens.start)
}

/// The last word of the first noun phrase.
fn english_noun(sentence: &Sentence<'_>, tokens: TokenRange) -> Option<usize> {
    let is_word = |at: usize| sentence.word(at).contains(char::is_alphanumeric);
    let first = tokens.indices().find(|&at| is_word(at) && !is_among(sentence.word(at), PREPOSITIONS))?;
    let ends_phrase = |&at: &usize| {
        let is_hyphenated = sentence.before(at, 1) == "-" || sentence.word(at + 1) == "-";
        // A predicate, or its subject, that follows the noun which it modifies.
        let modifies = |frame: &Frame| {
            let mut pieces = frame.arguments.iter().map(|it| it.span.tokens);
            let starts_here =
                frame.predicate.tokens.start == at || frame.arguments.iter().any(|it| it.span.tokens.start == at);
            starts_here
                && tokens.contains(frame.predicate.tokens.start)
                && pieces.any(|span| span.start >= tokens.start && span.end == at)
        };
        !is_hyphenated
            && (is_among(sentence.word(at), PREPOSITIONS)
                || is_among(sentence.word(at), AFTER_NOUN)
                || sentence.side.frames.iter().any(modifies))
    };
    let end = (first + 1..tokens.end).find(ends_phrase).unwrap_or(tokens.end);
    (first..end).rfind(|&at| is_word(at) && !is_among(sentence.word(at), POSTMODIFIERS)).or(Some(first))
}
