//! A labelled pair as the checks see it: for each word, how well the other side accounts for it.

use birole_learn::Matrix;
use birole_pipeline::PairAnalysis;
use birole_record::{Excerpt, Finding, FindingKind, Record, Severity, Side, TokenRange};

/// Words that a sound translation adds or drops at will.
const FUNCTION_WORDS: &str = "a an the of to in on at by for from with as into about and or but that which who whom whose \
    this these those it its he him his she her they them their we us our you your i me my there here be is are was were \
    been being am 's 're 've 'd 'll 'm have has had having do does did will would shall should can could may might must \
    not n't no so also then than when while where how what up out off over just very such some any one get got make made \
    的 地 得 之 了 着 过 是 在 于 有 和 与 及 以及 或 而 并 且 也 都 就 还 又 才 则 却 但 但是 把 被 将 给 对 从 向 以 为 由 所 \
    这 那 此 该 其 这些 那些 这个 这种 一 一个 个 种 名 位 项 条 次 他 她 它 我 你 您 他们 她们 它们 我们 你们 们 自己 吗 呢 吧 啊 \
    会 能 要 可 可以 已 已经 曾 正 正在 很 来 去 到 中 上 下 里 时 后 本 只 件 张 等 进行 使 让 不 没 没有";

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

pub(super) struct Word {
    /// In lower case and simplified script.
    pub text: String,
    /// Whether it is neither a function word nor punctuation.
    pub is_content: bool,
    /// The mean of its subwords' best cosines on the other side.
    pub cosine: f32,
    /// Its best cosine on the other side out of context.
    pub likeness: f32,
    /// The word of the other side that it corresponds to most, and how strongly.
    pub partner: usize,
    pub strength: f32,
    /// Whether it is linked to a word of its own kind, content or function.
    pub is_linked: bool,
}

pub(super) struct Pair<'a> {
    pub sides: [&'a Side; 2],
    pub frames: &'a [birole_record::Pair],
    pub words: [Vec<Word>; 2],
    pub analysis: &'a PairAnalysis<'a>,
    /// The cosine of each source word with each target word, out of context.
    pub likeness: Matrix,
    /// Each subword's best cosine on the other side, averaged both ways.
    pub similarity: f32,
}

impl<'a> Pair<'a> {
    /// Neither side is without tokens.
    pub fn new(record: &'a Record, sides: [&'a Side; 2], analysis: &'a PairAnalysis<'a>, likeness: Matrix) -> Self {
        let bests = |cosines: &Matrix| {
            [cosines, &cosines.transposed()].map(|cosines| {
                Vec::from_iter((0..cosines.rows()).map(|row| cosines.row(row).iter().copied().fold(-1.0, f32::max)))
            })
        };
        let (best, likest) = (bests(&analysis.cosines()), bests(&likeness));
        let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len().max(1) as f32;
        let mut words = [0, 1].map(|side| {
            let subwords = analysis.encoded[side].subwords();
            Vec::from_iter(subwords.words.iter().enumerate().map(|(at, text)| {
                let edge = |word| subwords.word_of.partition_point(|&other| other < word);
                let strengths =
                    (0..sides[1 - side].tokens.len()).map(|other| (other, analysis.strength(side, at, other)));
                let (partner, strength) = strengths.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
                let text = text.to_lowercase().replace('’', "'");
                let is_content = text.contains(char::is_alphanumeric) && !is_among(&text, FUNCTION_WORDS);
                Word {
                    text,
                    is_content,
                    cosine: mean(&best[side][edge(at)..edge(at + 1)]),
                    likeness: likest[side][at],
                    partner,
                    strength,
                    is_linked: false,
                }
            }))
        });
        for &(source, target) in record.word_links.iter().flatten() {
            if words[0][source].is_content == words[1][target].is_content {
                (words[0][source].is_linked, words[1][target].is_linked) = (true, true);
            }
        }
        let (frames, similarity) =
            (record.pairs.as_deref().unwrap_or_default(), (mean(&best[0]) + mean(&best[1])) / 2.0);
        Self { sides, frames, words, analysis, likeness, similarity }
    }

    pub fn content(&self, side: usize, tokens: TokenRange) -> impl Iterator<Item = &Word> + Clone {
        self.words[side][tokens.indices()].iter().filter(|word| word.is_content)
    }

    /// The word of the other side that these words are linked to, or else that the nearest linked word is. A content
    /// word is preferred, since a function word's link is less sure and tells a reader little.
    pub fn counterpart(&self, side: usize, tokens: TokenRange) -> TokenRange {
        let distance = |at: usize| tokens.start.saturating_sub(at).max((at + 1).saturating_sub(tokens.end));
        let words = self.words[side].iter().enumerate();
        let nearest = words.min_by_key(|&(at, word)| {
            let is_telling = word.is_content || tokens.contains(at);
            (!word.is_linked, !word.text.contains(char::is_alphanumeric), !is_telling, distance(at))
        });
        word(nearest.map_or(0, |(_, word)| word.partner))
    }

    /// A finding at `own` on `side`, and at `other` on the other side.
    pub fn finding(
        &self,
        kind: FindingKind,
        serious: bool,
        side: usize,
        own: TokenRange,
        other: TokenRange,
    ) -> Finding {
        let excerpts = [0, 1].map(|nth| {
            let span = self.sides[nth].span(if nth == side { own } else { other }).unwrap_or_default();
            Excerpt { text: span.text, chars: span.chars }
        });
        Finding::new(kind, if serious { Severity::Serious } else { Severity::Minor }, excerpts)
    }
}

pub(super) fn word(at: usize) -> TokenRange {
    TokenRange::new(at, at + 1)
}
