//! A side for words that come without their text.

use birole_record::{CharRange, Side, Token};

/// The side whose text is `words` with a space between each two.
pub(super) fn spaced<'a>(words: impl IntoIterator<Item = &'a str>) -> Side {
    let (mut side, mut start) = (Side::default(), 0);
    for word in words {
        let end = start + word.chars().count();
        side.text.extend([if start > 0 { " " } else { "" }, word]);
        side.tokens.push(Token::new(word, CharRange::new(start, end)));
        start = end + 1;
    }
    side
}
