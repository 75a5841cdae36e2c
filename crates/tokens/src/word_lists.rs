//! Lists of words that are written as one text.

/// Whether `word` is in a `list` that has a space between each two.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|other| other == word)
}
