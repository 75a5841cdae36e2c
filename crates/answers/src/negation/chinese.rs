//! Negation in Chinese.

use birole_record::TokenRange;

use super::Clause;
use crate::sentence::{Sentence, is_among};

const NEGATIONS: [char; 8] = ['不', '没', '未', '无', '别', '勿', '非', '甭'];
/// Words with one of those characters that negate nothing. Many are translated by a word that is not negative either.
const IDIOMS: &str = "不过 不仅 不仅仅 不但 不光 不只 不止 不管 不论 不断 不停 不久 不少 不同 不错 不安 不幸 不已 不禁 不然 不如 不妨 不料 \
    不免 不时 不堪 不满 不顾 不见 不好意思 不可思议 不得了 不得已 不由得 没错 没准 没关系 无论 无数 无比 无疑 无聊 无限 无情 无辜 无奈 无非 未来 \
    未免 别人 别的 别处 非常 非凡 非法 非洲 非要 非得 对不起 看不起 瞧不起 了不起 差不多 说不定 怪不得 恨不得 巴不得 时不时 要不 毫无疑问 无论如何 不知不觉";
/// What may stand before the negation in one word: 从不, 并未, 毫无.
const INTENSIFIERS: &str = "从并绝决毫尚永切全暂再也还都就";
/// How the complement after 不 starts, in a predicate such as 想不起来. In one of three characters, any will do.
const COMPLEMENTS: &str = "到了下起出上住见懂动来去过清完开好着通惯够掉成进回及得";
/// These say that the verb after them does not happen.
const HINDERING: &str = "停止 避免 以免 免得 防止 禁止 严禁";
/// What may stand between such a word and the verb.
const ADVERBS: &str = "去 再 了 把 马上 现在 这么 那么 这样 那样 太 继续";
const NOBODY: [&str; 3] = ["没有", "没", "无"];

/// A Chinese predicate without the negation that it holds, where that leaves a word: 听懂 for 听不懂, and 有 for 没有.
pub(crate) fn affirmative(word: &str) -> String {
    match word {
        "没有" | "没" => "有".into(),
        _ if has_negative_complement(word) || word.len() > '不'.len_utf8() && word.ends_with('不') => {
            word.replacen('不', "", 1)
        }
        _ => word.into(),
    }
}

fn has_negative_complement(word: &str) -> bool {
    let is_potential = |(verb, complement): (&str, &str)| {
        let lengths = [verb, complement].map(|part| part.chars().count());
        let is_listed = lengths.iter().all(|length| (1..=2).contains(length))
            && complement.starts_with(|c| COMPLEMENTS.contains(c));
        verb != complement && !verb.starts_with(|c| INTENSIFIERS.contains(c)) && (lengths == [1, 1] || is_listed)
    };
    word.split_once('不').is_some_and(is_potential) && !is_among(word, IDIOMS)
}

pub(super) fn is_negated(sentence: &Sentence<'_>, Clause { predicate, arguments, nearby }: &Clause<'_>) -> bool {
    let mut subjects =
        arguments.iter().filter(|it| it.role.number().is_some() && it.span.tokens.end <= predicate.start);
    let is_clear = |at: usize| !nearby.contains(&at);
    let others = [
        is_ruled_out(sentence, predicate.start, is_clear),
        in_predicate(sentence, *predicate),
        subjects.any(|it| is_nobody(sentence, it.span.tokens, is_clear)),
    ];
    (nearby.iter().map(|&at| in_word(sentence, at)).sum::<usize>() + others.map(usize::from).iter().sum::<usize>()) % 2
        == 1
}

/// How many negations a word holds: none in 不过 or 会不会, one in 不能, and two in 不得不.
fn in_word(sentence: &Sentence<'_>, at: usize) -> usize {
    let (word, next) = (sentence.word(at), sentence.word(at + 1));
    let is_part =
        word.chars().count() == 1 && is_among(&[word, next].concat(), IDIOMS) && sentence.frame_at(at + 1).is_none();
    if is_among(word, IDIOMS) || is_part {
        return 0;
    }
    let marks = word.char_indices().filter(|&(byte, c)| {
        let (before, after) = (&word[..byte], &word[byte + c.len_utf8()..]);
        let negates = before.chars().all(|c| INTENSIFIERS.contains(c)) || c == '不' && before.starts_with(['不', '无']);
        let before = [sentence.before(at, 1), before].concat();
        NEGATIONS.contains(&c) && negates && !is_question(&before, c, &[after, next].concat())
    });
    marks.count()
}

/// Whether a negation stands between a verb and its repetition: 会不会, 喜不喜欢, 有没有.
fn is_question(before: &str, negation: char, after: &str) -> bool {
    let first = after.chars().next().filter(|c| c.is_alphabetic());
    let is_repeated =
        first.is_some_and(|first| before.ends_with(first)) || before.chars().count() > 1 && after.starts_with(before);
    matches!(negation, '不' | '没') && is_repeated && !before.starts_with('不')
}

fn in_predicate(sentence: &Sentence<'_>, predicate: TokenRange) -> bool {
    let word = sentence.phrase(predicate);
    if is_among(&word, IDIOMS) {
        return false;
    }
    // The tokens may be cut anywhere in a verb with a complement: 做 不 了, 做不 了, 做 不了.
    let with_next =
        |count: usize| String::from_iter((predicate.start..predicate.end + count).map(|at| sentence.word(at)));
    let has_mark = word.ends_with('不') || sentence.word(predicate.end).starts_with('不') && !is_among(&word, "是 有");
    let is_complete = |count: usize| {
        let whole = with_next(count);
        let is_listed =
            whole.rsplit('不').next().is_some_and(|complement| complement.starts_with(|c| COMPLEMENTS.contains(c)));
        is_listed && has_negative_complement(&whole) && sentence.frame_at(predicate.end + count - 1).is_none()
    };
    let is_parted = has_mark && (1..=2).any(is_complete);
    let is_asked = sentence.word(predicate.end + 1).starts_with(&word);
    let starts = word.chars().count() <= 3 && !word.starts_with('别') && in_word(sentence, predicate.start) % 2 == 1;
    starts
        || has_negative_complement(&word)
            && word.split_once('不').is_some_and(|(verb, rest)| !is_question(verb, '不', rest))
        || is_parted && !is_asked
}

/// Whether the words just before the verb at `start` say that it does not happen: 没办法来, 停止使用. Only a word that
/// `is_clear` has not been counted already.
fn is_ruled_out(sentence: &Sentence<'_>, start: usize, is_clear: impl Fn(usize) -> bool) -> bool {
    let passed = (1..4).take_while(|&places| is_among(sentence.before(start, places), ADVERBS)).count();
    let end = start - passed;
    let is_lacking = is_among(sentence.before(end, 1), "办法 必要")
        && NOBODY.contains(&sentence.before(end, 2))
        && is_clear(end - 2);
    let is_denied = (2..4).any(|places| sentence.before(end, places).starts_with(['不', '没', '未', '无']));
    is_lacking || is_among(sentence.before(end, 1), HINDERING) && !is_denied
}

/// Whether a subject is such as 没有人, with or without a 没有 that `is_clear`.
fn is_nobody(sentence: &Sentence<'_>, tokens: TokenRange, is_clear: impl Fn(usize) -> bool) -> bool {
    let (phrase, before) = (sentence.phrase(tokens), sentence.before(tokens.start, 1));
    let is_within = NOBODY.iter().any(|it| {
        phrase.strip_prefix(it).is_some_and(|rest| {
            ["人", "谁", "人家"].contains(&rest) || rest.starts_with("任何") || rest.starts_with("一个")
        })
    });
    (is_within || NOBODY.contains(&before) && is_clear(tokens.start - 1) && sentence.before(tokens.start, 2) != "有")
        && !phrase.contains('的')
}
