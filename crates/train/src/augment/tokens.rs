//! Changes a side's tokens, and carries its labels over by their characters.

use birole_record::{CharRange, Side, Span, Token, TokenRange};

/// Drops a final stop, or adds `stop` after a final word.
pub(super) fn toggle_final_punctuation(tokens: &mut Vec<Token>, stop: &str) {
    let Some(last) = tokens.last() else { return };
    if last.text.chars().all(|c| ".!?。！？".contains(c)) {
        tokens.pop();
    } else if last.text.ends_with(char::is_alphanumeric) {
        // It lies past the text, so that no span takes it in.
        tokens.push(Token::new(stop, CharRange::new(usize::MAX, usize::MAX)));
    }
}

/// The tokens that overlap `chars`.
pub(super) fn covering(tokens: &[Token], chars: CharRange) -> TokenRange {
    let start = tokens.partition_point(|token| token.chars.end <= chars.start);
    TokenRange::new(start, tokens.partition_point(|token| token.chars.start < chars.end).max(start))
}

/// `side` with other tokens. An argument goes when all its words do, and so does a frame with its predicate.
pub(super) fn with_tokens(side: &Side, mut tokens: Vec<Token>) -> Side {
    for at in 0..tokens.len() {
        let Some(old) = tokens[at].head.map(|head| side.tokens[head].chars) else { continue };
        let head = tokens.iter().position(|token| token.chars == old);
        (tokens[at].head, tokens[at].deprel) = (head, head.and(tokens[at].deprel.take()));
    }
    let moved = |old: TokenRange| side.span(old).map(|span| covering(&tokens, span.chars)).unwrap_or_default();
    let move_span = |span: &mut Span| {
        span.tokens = moved(span.tokens);
        !span.tokens.is_empty()
    };
    let mut frames = side.frames.clone();
    frames.retain_mut(|frame| {
        frame.arguments.retain_mut(|argument| move_span(&mut argument.span));
        frame.candidates.retain_mut(|candidate| {
            candidate.tokens = moved(candidate.tokens);
            !candidate.tokens.is_empty()
        });
        move_span(&mut frame.predicate)
    });
    let mut variant = Side::raw(&side.text);
    (variant.lang, variant.tokens, variant.frames) = (side.lang.clone(), tokens, frames);
    variant
}
