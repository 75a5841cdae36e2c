//! Makes sure that two sides are the same sentence, since a shifted or retokenised file would only seem a bad system.

use birole_formats::Place;
use birole_record::Side;

use super::{Result, SIDES, bail, ensure};

/// One side of a gold record beside the same side of a system's.
pub struct Sides<'a> {
    pub side: usize,
    pub gold: (&'a Side, &'a Place),
    pub system: (&'a Side, &'a Place),
}

impl Sides<'_> {
    /// The texts may differ in white space, which column formats do not keep.
    pub fn same_text(&self) -> Result<()> {
        let ((gold, gold_place), (system, place)) = (self.gold, self.system);
        if is_wordless(gold) || is_wordless(system) {
            return self.same_tokens("a props file has no words, so give the system the gold's tokens");
        }
        let [gold, system] = [gold, system].map(|side| side.text.chars().filter(|c| !c.is_whitespace()));
        if gold.clone().eq(system.clone()) {
            return Ok(());
        }
        let agreed = gold.clone().zip(system.clone()).take_while(|(a, b)| a == b).count();
        let [expected, found] =
            [gold, system].map(|text| text.skip(agreed.saturating_sub(10)).take(30).collect::<String>());
        bail!(
            "{place}: the {} text has {found:?} where {gold_place} has {expected:?}; \
             give both files the same sentences in the same order, or choose a side with `side`",
            SIDES[self.side]
        )
    }

    pub fn same_tokens(&self, remedy: &str) -> Result<()> {
        let ((gold, gold_place), (system, place), side) = (self.gold, self.system, SIDES[self.side]);
        if is_blank(gold) && is_blank(system) {
            return Ok(());
        }
        for (text, place) in [self.gold, self.system] {
            ensure!(!text.tokens.is_empty(), "{place}: the {side} has no tokens; {remedy}");
        }
        let mut words = gold.tokens.iter().zip(&system.tokens).map(|(a, b)| (&a.text, &b.text));
        if let Some((expected, found)) = words.find(|(a, b)| a != b && !a.is_empty() && !b.is_empty()) {
            bail!("{place}: the {side} has the token {found:?} where {gold_place} has {expected:?}; {remedy}");
        }
        let (expected, found) = (gold.tokens.len(), system.tokens.len());
        ensure!(
            expected == found,
            "{place}: the {side} has {found} tokens where {gold_place} has {expected}; {remedy}"
        );
        Ok(())
    }
}

/// Whether the side has tokens and no text, as in a plain props file.
pub fn is_wordless(side: &Side) -> bool {
    side.text.is_empty() && !side.tokens.is_empty()
}

/// Props give even an empty sentence one row.
fn is_blank(side: &Side) -> bool {
    side.text.trim().is_empty() && side.tokens.len() <= 1 && side.frames.is_empty()
}

/// Makes each token one character, so that a side with no words can be scored by characters against one that has them.
pub fn mask_words(side: &mut Side) {
    let masked = Side::tokenized("_ ".repeat(side.tokens.len()));
    for frame in &mut side.frames {
        for span in frame.arguments.iter_mut().map(|argument| &mut argument.span).chain([&mut frame.predicate]) {
            *span = masked.span(span.tokens).unwrap_or_default();
        }
    }
    (side.text, side.tokens) = (masked.text, masked.tokens);
}
