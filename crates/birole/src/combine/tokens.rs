//! The text and tokens that several systems' sides have in common, and where each system's spans lie in them.

use std::collections::BTreeSet;

use birole_formats::{Error, Place};
use birole_record::{CharRange, Side, Span, Token, TokenRange};

use super::{SAME_SENTENCES, refusal, spelling::Spelling};

/// One sentence, cut wherever any system cuts it.
pub(super) struct Common<'a> {
    /// The sentence, with no frames.
    pub side: Side,
    /// The side whose text it has.
    base: &'a Side,
    spelling: Spelling,
    systems: Vec<Layout<'a>>,
    recut: bool,
}

/// The side whose tokens a system counts, with its spelling unless they are the base's tokens.
type Layout<'a> = (&'a Side, Option<Spelling>);

impl<'a> Common<'a> {
    pub fn of(given: &[(&'a Side, &'a Place)]) -> Result<Self, Error> {
        let (base, base_place) = base(given)?;
        let spelling = Spelling::of(&base.text);
        let systems = given.iter().map(|&(side, place)| {
            let side = if has_words(side) { side } else { lender(side, place, given, (base, base_place))? };
            if same_tokens(side, base) {
                return Ok((side, None));
            }
            let own = Spelling::of(&side.text);
            if own != spelling {
                let (ours, theirs) =
                    (own.parting(&spelling).slice(&side.text), spelling.parting(&own).slice(&base.text));
                let problem = format!("this sentence has {ours:?} where {base_place} has {theirs:?}; {SAME_SENTENCES}");
                return Err(refusal(place, problem));
            }
            Ok((side, Some(own)))
        });
        let systems = systems.collect::<Result<_, _>>()?;
        let mut common = Self { side: base.clone(), base, spelling, systems, recut: false };
        common.side.frames = Vec::new();
        if common.systems.iter().any(|(_, own)| own.is_some()) {
            let tokens = common.refinement();
            if !tokens.iter().map(|token| token.chars).eq(base.tokens.iter().map(|token| token.chars)) {
                (common.side.tokens, common.side.trees, common.recut) = (tokens, Vec::new(), true);
            }
        }
        Ok(common)
    }

    /// Where a system's span lies. Nothing if it is all white space.
    pub fn span(&self, system: usize, span: &Span) -> Option<TokenRange> {
        if span.tokens.is_empty() { self.chars(system, span.chars) } else { self.tokens(system, span.tokens) }
    }

    /// [`Common::span`] for a range of the system's tokens.
    pub fn tokens(&self, system: usize, tokens: TokenRange) -> Option<TokenRange> {
        match &self.systems[system] {
            (_, None) if !self.recut => (tokens.end <= self.side.tokens.len()).then_some(tokens),
            (_, None) => self.chars(system, self.base.span(tokens)?.chars),
            (side, Some(_)) => self.chars(system, side.span(tokens)?.chars),
        }
    }

    fn chars(&self, system: usize, chars: CharRange) -> Option<TokenRange> {
        let chars = self.systems[system].1.as_ref().unwrap_or(&self.spelling).carry(chars, &self.spelling)?;
        let start = self.side.tokens.partition_point(|token| token.chars.end <= chars.start);
        let end = self.side.tokens.partition_point(|token| token.chars.start < chars.end);
        (start < end).then_some(TokenRange::new(start, end))
    }

    /// The base's text, cut at the edges of all tokens. A side without tokens is cut at its spans and its spaces.
    fn refinement(&self) -> Vec<Token> {
        let text = &self.base.text;
        let mut cuts = BTreeSet::from([0, text.chars().count()]);
        for (side, own) in &self.systems {
            let (side, own) = own.as_ref().map_or((self.base, &self.spelling), |own| (side, own));
            let mut ranges: Vec<_> = side.tokens.iter().map(|token| token.chars).collect();
            if ranges.is_empty() {
                ranges.extend(spans(side).map(|span| span.chars));
                ranges.extend(Side::tokenized(&side.text).tokens.iter().map(|token| token.chars));
            }
            cuts.extend(
                ranges.into_iter().filter_map(|chars| own.carry(chars, &self.spelling)).flat_map(<[usize; 2]>::from),
            );
        }
        let pieces = cuts.iter().zip(cuts.iter().skip(1)).map(|(&start, &end)| CharRange::new(start, end));
        let trimmed = pieces.filter_map(|chars| self.spelling.carry(chars, &self.spelling));
        trimmed.map(|chars| Token::new(chars.slice(text), chars)).collect()
    }
}

fn has_words(side: &Side) -> bool {
    side.tokens.iter().all(|token| !token.text.is_empty())
}

fn spans(side: &Side) -> impl Iterator<Item = &Span> {
    side.frames.iter().flat_map(|frame| frame.arguments.iter().map(|argument| &argument.span).chain([&frame.predicate]))
}

fn same_tokens(a: &Side, b: &Side) -> bool {
    let alike = |(a, b): (&Token, &Token)| a.text == b.text || Spelling::of(&a.text) == Spelling::of(&b.text);
    !a.tokens.is_empty() && a.tokens.len() == b.tokens.len() && a.tokens.iter().zip(&b.tokens).all(alike)
}

/// The side whose text the output keeps: the first with natural text, rather than words with spaces between; failing
/// that, the one with the fewest spaces.
fn base<'a>(given: &[(&'a Side, &'a Place)]) -> Result<(&'a Side, &'a Place), Error> {
    let worded = given.iter().filter(|(side, _)| has_words(side));
    let is_spaced =
        |side: &Side| side.tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ") == side.text;
    let best = worded.min_by_key(|(side, _)| is_spaced(side).then(|| side.text.chars().count()));
    let counted = || given.iter().find(|(side, _)| has_all_tokens(side));
    let problem = "these frames come without words; add LTP's `cws`, or another input that has the words";
    best.or_else(counted).copied().ok_or_else(|| refusal(given[0].1, problem.into()))
}

/// Whether a side without words has a token for each, as props have. LTP's frames give only the text of their spans.
fn has_all_tokens(side: &Side) -> bool {
    spans(side).all(|span| span.text.is_empty())
}

/// For a side without words, such as one from a props file: the first other side whose tokens it can borrow.
fn lender<'a>(
    side: &Side,
    place: &Place,
    given: &[(&'a Side, &Place)],
    (base, base_place): (&'a Side, &Place),
) -> Result<&'a Side, Error> {
    // Props and LTP both write a sentence with no frames and unknown length as one empty token.
    let says_nothing = side.tokens.len() == 1 && side.frames.is_empty();
    let misfit = |other: &Side| {
        if has_all_tokens(side) && !says_nothing && side.tokens.len() != other.tokens.len() {
            return Some(format!(
                "this sentence has {} tokens and {base_place} has {}",
                side.tokens.len(),
                other.tokens.len()
            ));
        }
        spans(side).find_map(|span| {
            let theirs = other.span(span.tokens).map(|theirs| theirs.text);
            let unknown = span.text.is_empty() || !has_words(other);
            let fits = theirs.as_ref().is_some_and(|text| unknown || Spelling::of(text) == Spelling::of(&span.text));
            (!fits).then(|| {
                format!("this sentence has {:?} where {base_place} has {:?}", span.text, theirs.unwrap_or_default())
            })
        })
    };
    let mut worded = given.iter().map(|&(other, _)| other).filter(|other| has_words(other));
    worded.find(|other| misfit(other).is_none()).map_or_else(
        || {
            misfit(base).map_or(Ok(base), |misfit| {
                Err(refusal(place, format!("{misfit}; give this file its words, and {SAME_SENTENCES}")))
            })
        },
        Ok,
    )
}
