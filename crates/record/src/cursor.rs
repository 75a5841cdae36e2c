//! Finds the character offsets of words that come without them.

use crate::CharRange;

/// Walks along a text, finding its words in order.
pub struct Cursor<'a> {
    rest: &'a str,
    position: usize,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of `text`.
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, position: 0 }
    }

    /// The range of `word`, if it is the next word. Spaces and marks may be passed over, but no letter or digit.
    pub fn find(&mut self, word: &str) -> Option<CharRange> {
        let (gap, rest) = self.rest.split_once(word).filter(|(gap, _)| !gap.contains(char::is_alphanumeric))?;
        let start = self.position + gap.chars().count();
        (self.rest, self.position) = (rest, start + word.chars().count());
        Some(CharRange::new(start, self.position))
    }

    /// Whether no letter or digit is left.
    pub fn is_done(&self) -> bool {
        !self.rest.contains(char::is_alphanumeric)
    }

    /// Moves on to the end of `chars` and gives their text, unless they lie behind or run past the text's end.
    pub fn take(&mut self, chars: CharRange) -> Option<&'a str> {
        let byte = |position: usize| {
            let boundaries = self.rest.char_indices().map(|(at, _)| at);
            boundaries.chain([self.rest.len()]).nth(position.checked_sub(self.position)?)
        };
        let (start, end) = (byte(chars.start)?, byte(chars.end)?);
        let text = self.rest.get(start..end)?;
        (self.rest, self.position) = (&self.rest[end..], chars.end);
        Some(text)
    }
}
