//! A labelled pair as the checks see it: for each word, how well the other side accounts for it.

use birole_record::{CharRange, Excerpt, Finding, FindingKind, Record, Severity, Side, TokenRange};

use crate::{Reading, words::is_content};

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
    pub reading: &'a Reading,
}

/// The indices of a word of `side` and one of the other side, with the source's first.
pub(super) fn in_order<T>(side: usize, own: T, other: T) -> [T; 2] {
    if side == 0 { [own, other] } else { [other, own] }
}

impl<'a> Pair<'a> {
    /// `reading` is that of `record`.
    pub fn new(record: &'a Record, reading: &'a Reading) -> Self {
        let sides = [&record.source, record.target.as_ref().expect("only a pair has a reading")];
        let mut pair =
            Self { sides, frames: record.pairs.as_deref().unwrap_or_default(), words: [vec![], vec![]], reading };
        pair.words = [0, 1].map(|side| {
            Vec::from_iter(reading.words[side].iter().enumerate().map(|(at, word)| {
                let others = || 0..reading.words[1 - side].len();
                let strengths = others().map(|other| (other, pair.strength(side, at, other)));
                let (partner, strength) = strengths.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
                let text = word.form.to_lowercase().replace('’', "'");
                Word {
                    is_content: is_content(&text),
                    text,
                    cosine: word.cosines.iter().sum::<f32>() / word.cosines.len() as f32,
                    likeness: others().map(|other| pair.likeness(side, at, other)).fold(-1.0, f32::max),
                    partner,
                    strength,
                    is_linked: false,
                }
            }))
        });
        let [sources, targets] = &mut pair.words;
        for &(source, target) in record.word_links.iter().flatten() {
            if sources[source].is_content == targets[target].is_content {
                (sources[source].is_linked, targets[target].is_linked) = (true, true);
            }
        }
        pair
    }

    /// How strongly a word of `side` corresponds to one of the other side, from 0 to 1.
    pub fn strength(&self, side: usize, own: usize, other: usize) -> f32 {
        let [source, target] = in_order(side, own, other);
        self.reading.strengths.row(source)[target]
    }

    /// Their cosine out of context.
    pub fn likeness(&self, side: usize, own: usize, other: usize) -> f32 {
        let [source, target] = in_order(side, own, other);
        self.reading.likeness.row(source)[target]
    }

    /// Whether two frames' numbered roles should correspond. In 取决于 and 来自, the particle turns the verb round as a
    /// passive does, and English may translate it from either end.
    pub fn compares_roles(&self, frames: &birole_record::Pair) -> bool {
        let is_turned =
            |(side, frame): (usize, usize)| {
                let end = self.sides[side].frames[frame].predicate.tokens.end;
                self.words[side].iter().skip(end - 1).take(2).enumerate().any(|(nth, word)| {
                    word.text.ends_with(['于', '自']) && (nth == 0 || word.text.chars().count() == 1)
                })
            };
        ![(0, frames.source), (1, frames.target)].into_iter().any(is_turned)
    }

    /// A side's characters as the encoder saw them, each at its place in the text.
    pub fn normalised(&self, side: usize) -> Vec<char> {
        let mut text = Vec::from_iter(self.sides[side].text.chars());
        for (token, word) in self.sides[side].tokens.iter().zip(&self.reading.words[side]) {
            let places = text.iter_mut().skip(token.chars.start).take(token.chars.len());
            places.zip(word.form.chars().chain(std::iter::repeat(' '))).for_each(|(place, c)| *place = c);
        }
        text
    }

    /// The tokens of a side that share a character with `chars`.
    pub fn tokens(&self, side: usize, chars: CharRange) -> TokenRange {
        let tokens = &self.sides[side].tokens;
        let start = tokens.partition_point(|token| token.chars.end <= chars.start);
        TokenRange::new(start, tokens.partition_point(|token| token.chars.start < chars.end).max(start))
    }

    /// The words that a finding is about, on each side. The anchor of something dropped or added is not among them.
    pub fn concerned(&self, finding: &Finding) -> [TokenRange; 2] {
        let [source, target] =
            [(0, &finding.source), (1, &finding.target)].map(|(side, it)| self.tokens(side, it.chars));
        match finding.kind {
            FindingKind::PredicateDropped | FindingKind::ArgumentDropped => [source, TokenRange::default()],
            FindingKind::PredicateAdded | FindingKind::ArgumentAdded => [TokenRange::default(), target],
            _ => [source, target],
        }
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
        let [source, target] = in_order(side, own, other);
        Finding::new(kind, severity(serious), [excerpt(self.sides[0], source), excerpt(self.sides[1], target)])
    }

    /// A finding at the characters `own` of `side`, and at `other` or else at their counterpart, which says `message`.
    pub fn exact_finding(
        &self,
        (kind, serious): (FindingKind, bool),
        side: usize,
        (own, other): (CharRange, Option<CharRange>),
        message: impl FnOnce(&str, &str) -> String,
    ) -> Finding {
        let quote = |side: usize, chars: CharRange| Excerpt { text: chars.slice(&self.sides[side].text).into(), chars };
        let counterpart = || excerpt(self.sides[1 - side], self.counterpart(side, self.tokens(side, own)));
        let (own, other) = (quote(side, own), other.map_or_else(counterpart, |chars| quote(1 - side, chars)));
        let message = Some(message(&own.text, &other.text));
        let mut finding = Finding::new(kind, severity(serious), in_order(side, own, other));
        finding.message = message;
        finding
    }
}

pub(super) fn severity(is_serious: bool) -> Severity {
    if is_serious { Severity::Serious } else { Severity::Minor }
}

pub(super) fn excerpt(side: &Side, tokens: TokenRange) -> Excerpt {
    let span = side.span(tokens).unwrap_or_default();
    Excerpt { text: span.text, chars: span.chars }
}

pub(super) fn word(at: usize) -> TokenRange {
    TokenRange::new(at, at + 1)
}
