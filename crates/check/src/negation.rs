//! Finds a negation that the other side lacks. A word such as "fail" or "unable" counts as one.

use birole_record::{Finding, FindingKind::*, TokenRange};

use super::pair::{Pair, is_among, word};

const NEGATIONS: &str = "not n't never no cannot none nobody nothing neither nor nowhere \
    不 没 没有 未 无 别 勿 不是 不会 不能 不要 不再 不可 不得 不用 无法 未能 并非 并不 并未 并没有 从未 从不 尚未 绝不 决不 毫无 \
    nicht kein keine keinen nie niemals nunca pas jamais";
const NEGATIVE_WORDS: &str = "without fail fails failed failure refuse refuses refused lack lacks lacked lacking deny denies \
    denied hardly barely scarcely rarely seldom little few only until unless yet free less absence absent stop stopped \
    prevent avoid avoided ban banned ignore ignored reject rejected decline declined instead rather except regardless \
    despite whether 才 只 仅 只有 拒绝 缺乏 禁止 停止 避免 难以 很少 很难 失败 反对 尽管";
const NEGATIVE_PREFIXES: [&str; 7] = ["un", "in", "im", "il", "ir", "dis", "non"];
/// After one of these a negation negates nothing: "not only", 不仅.
const IDIOM_ENDS: &str = "only just merely matter doubt 仅 仅仅 但 只 只是 管 论 久 过 断 少 同 已 禁 错";
/// How far from a negation, in words, the counterpart of the other side's negative word may be.
const REACH: usize = 3;

fn negations(pair: &Pair<'_>, side: usize) -> Vec<usize> {
    let (words, arguments) = (&pair.words[side], pair.sides[side].frames.iter().flat_map(|frame| &frame.arguments));
    let labelled = Vec::from_iter(arguments.filter(|it| it.role.as_str() == "ARGM-NEG").map(|it| it.span.tokens.start));
    let is_idiom = |at: usize| {
        let next = words.get(at + 1).map_or("", |word| &word.text);
        let is_question = at > 0 && [next, "or"].contains(&words[at - 1].text.as_str());
        let rest = words[at].text.strip_prefix('不').unwrap_or_default();
        is_question
            || is_among(next, IDIOM_ENDS)
            || is_among(rest, IDIOM_ENDS)
            || words[at].text == "ne"
            || words[at].text == "no" && next == "."
    };
    (0..words.len())
        .filter(|&at| (is_among(&words[at].text, NEGATIONS) || labelled.contains(&at)) && !is_idiom(at))
        .collect()
}

fn is_negative(text: &str) -> bool {
    let is_prefixed = text.len() > 5 && NEGATIVE_PREFIXES.iter().any(|prefix| text.starts_with(prefix));
    is_prefixed
        || text.ends_with("less")
        || text.contains(['不', '没', '未', '无', '非', '否', '免'])
        || is_among(text, NEGATIVE_WORDS)
        || is_among(text, NEGATIONS)
}

pub(super) fn findings(pair: &Pair<'_>) -> Vec<Finding> {
    let mut open = [0, 1].map(|side| negations(pair, side));
    let apart = |source: usize, target: usize| pair.counterpart(0, word(source)).start.abs_diff(target);
    let mut matches = Vec::from_iter(open[0].iter().flat_map(|&i| open[1].iter().map(move |&j| [i, j])));
    matches.sort_by_cached_key(|&[source, target]| apart(source, target));
    let mut answered = [Vec::new(), Vec::new()];
    for ends in matches {
        if (0..2).all(|side| open[side].contains(&ends[side])) {
            for side in 0..2 {
                open[side].retain(|&at| at != ends[side]);
                answered[side].push(ends[side]);
            }
        }
    }
    let unanswered = (0..2).flat_map(|side| open[side].iter().map(move |&at| (side, at)));
    let findings = unanswered.filter_map(|(side, at)| {
        let others = pair.words[1 - side].iter().enumerate().filter(|(other, _)| !answered[1 - side].contains(other));
        // Many English words only look negative, so those must be linked to what is negated.
        let is_near = |other: &super::pair::Word| match other.text.is_ascii() && !is_among(&other.text, NEGATIVE_WORDS)
        {
            true => (at..at + REACH).contains(&other.partner),
            false => other.partner.abs_diff(at) <= REACH,
        };
        if others.into_iter().any(|(_, other)| is_negative(&other.text) && is_near(other)) {
            return None;
        }
        let negated = TokenRange::new(at, (at + 2).min(pair.words[side].len()));
        let other = pair.counterpart(side, word(negated.end - 1));
        Some(pair.finding([NegationLost, NegationGained][side], true, side, word(at), other))
    });
    findings.collect()
}
