//! Closed classes of Chinese and English words. All are in lower case and simplified script.

use std::{collections::HashSet, sync::LazyLock};

pub(crate) use birole_tokens::{is_among, is_han};

/// Words that a sound translation adds or drops at will.
const FUNCTION_WORDS: &str = "a an the of to in on at by for from with as into about and or but that which who whom whose \
    this these those it its he him his she her they them their we us our you your i me my there here be is are was were \
    been being am 's 're 've 'd 'll 'm have has had having do does did will would shall should can could may might must \
    not n't no so also then than when while where how what up out off over just very such some any one get got make made \
    的 地 得 之 了 着 过 是 在 于 有 和 与 及 以及 或 而 并 且 也 都 就 还 又 才 则 却 但 但是 把 被 将 给 对 从 向 以 为 由 所 \
    这 那 此 该 其 这些 那些 这个 这种 一 一个 个 种 名 位 项 条 次 他 她 它 我 你 您 他们 她们 它们 我们 你们 们 自己 吗 呢 吧 啊 \
    会 能 要 可 可以 已 已经 曾 正 正在 很 来 去 到 中 上 下 里 时 后 本 只 件 张 等 进行 使 让 不 没 没有";

const NEGATIONS: &str = "not n't never no cannot none nobody nothing neither nor nowhere \
    不 没 没有 未 无 别 勿 不是 不会 不能 不要 不再 不可 不得 不用 无法 未能 并非 并不 并未 并没有 从未 从不 尚未 绝不 决不 毫无 \
    nicht kein keine keinen nie niemals nunca pas jamais";
/// Words that can translate a negation.
const NEGATIVE_WORDS: &str = "without fail fails failed failure refuse refuses refused lack lacks lacked lacking deny denies \
    denied hardly barely scarcely rarely seldom little few only until unless yet free less absence absent stop stopped \
    prevent avoid avoided ban banned ignore ignored reject rejected decline declined instead rather except regardless \
    despite whether too missing beyond 才 只 仅 只有 拒绝 缺乏 禁止 停止 避免 很少 失败 反对 尽管";
/// What turns many an English word into its opposite.
pub const NEGATIVE_PREFIXES: [&str; 7] = ["un", "in", "im", "il", "ir", "dis", "non"];

pub(crate) fn is_function_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| FUNCTION_WORDS.split(' ').collect());
    WORDS.contains(word)
}

/// Whether a word is neither a function word nor punctuation.
pub fn is_content(word: &str) -> bool {
    word.contains(char::is_alphanumeric) && !is_function_word(word)
}

/// Whether a word does nothing but negate.
pub fn is_negation(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| NEGATIONS.split(' ').collect());
    WORDS.contains(word)
}

/// Whether a word is known to translate negations.
pub(crate) fn is_negative(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| NEGATIVE_WORDS.split(' ').collect());
    word.contains(['不', '没', '未', '无', '非', '否', '免', '难']) || WORDS.contains(word) || is_negation(word)
}

/// What is left of a word without a negative prefix or suffix. Many words only look as if they had one.
pub(crate) fn positive_stem(word: &str) -> Option<&str> {
    let unprefixed = NEGATIVE_PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
    unprefixed.chain(word.strip_suffix("less")).map(|stem| stem.trim_start_matches('-')).find(|stem| stem.len() > 2)
}
