//! Compares the texts of different systems, ignoring white space, case, and how brackets and quotes are spelt.

use birole_formats::normalise_first;
use birole_record::CharRange;

/// A text's normalised characters, without white space. Two are equal if their texts differ only in what is ignored.
pub(super) struct Spelling {
    letters: Vec<char>,
    /// Where in the text each letter is from.
    places: Vec<CharRange>,
}

impl PartialEq for Spelling {
    fn eq(&self, other: &Self) -> bool {
        self.letters == other.letters
    }
}

impl Spelling {
    pub fn of(mut text: &str) -> Self {
        let (mut letters, mut places, mut start) = (Vec::new(), Vec::new(), 0);
        let mut plain = String::new();
        while !text.is_empty() {
            let rest = normalise_first(text, &mut plain);
            let end = start + text[..text.len() - rest.len()].chars().count();
            letters.extend(plain.drain(..));
            places.resize(letters.len(), CharRange::new(start, end));
            (text, start) = (rest, end);
        }
        Self { letters, places }
    }

    /// Translates a range of this text into one of `other`, which must be equal to it. `None` if `chars` is all white
    /// space.
    pub fn carry(&self, chars: CharRange, other: &Self) -> Option<CharRange> {
        let first = self.places.partition_point(|place| place.end <= chars.start);
        let end = self.places.partition_point(|place| place.start < chars.end);
        let places = other.places.get(first..end)?;
        Some(CharRange::new(places.first()?.start, places.last()?.end))
    }

    /// For an error message: the text around the first character at which `other` differs.
    pub fn parting(&self, other: &Self) -> CharRange {
        let shared = self.letters.iter().zip(&other.letters).take_while(|(ours, theirs)| ours == theirs).count();
        let at = self.places.get(shared).or(self.places.last()).map_or(0, |place| place.start);
        CharRange::new(at.saturating_sub(20), at + 30)
    }
}
