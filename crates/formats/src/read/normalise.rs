//! Another tool's words against a side's. Parsers and aligners respell quotes, brackets and dashes, and fold case,
//! so both are compared in one plain spelling.

use birole_record::{CharRange, Side, Span, Token, TokenRange};

/// The Penn Treebank's escapes, and those of Moses.
const ESCAPES: [(&str, char); 16] = [
    ("-LRB-", '('),
    ("-RRB-", ')'),
    ("-LSB-", '['),
    ("-RSB-", ']'),
    ("-LCB-", '{'),
    ("-RCB-", '}'),
    ("\\/", '/'),
    ("\\*", '*'),
    ("&amp;", '&'),
    ("&apos;", '\''),
    ("&quot;", '"'),
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&#91;", '['),
    ("&#93;", ']'),
    ("&#124;", '|'),
];

/// How many words of each side a message shows, from the first that differs.
const SHOWN: usize = 6;

/// Moves the first character or escape of `text` to `plain`, in the spelling that all tools agree on, and gives the
/// rest. White space leaves nothing.
pub fn normalise_first<'a>(text: &'a str, plain: &mut String) -> &'a str {
    let starts = |escape: &str| text.get(..escape.len()).is_some_and(|start| start.eq_ignore_ascii_case(escape));
    let Some(first) = text.chars().next() else { return text };
    let escape = ESCAPES.iter().find(|(escape, _)| starts(escape));
    let (length, character) = escape.map_or((first.len_utf8(), first), |&(escape, meant)| (escape.len(), meant));
    match character {
        '"' | '“' | '”' | '„' | '«' | '»' | '「' | '」' => plain.push_str("''"),
        '`' | '‘' | '’' | '‚' | '‹' | '›' => plain.push('\''),
        '–' | '—' | '―' => plain.push_str("--"),
        '…' => plain.push_str("..."),
        '（' => plain.push('('),
        '）' => plain.push(')'),
        other if is_gap(other) => {}
        other => plain.extend(other.to_lowercase()),
    }
    &text[length..]
}

/// Spaces, and the unseen characters that tokenisers drop.
fn is_gap(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

fn plain(mut word: &str) -> String {
    let mut plain = String::new();
    while !word.is_empty() {
        word = normalise_first(word, &mut plain);
    }
    plain
}

/// Whether the side has neither tokens nor text to make them of.
pub(super) fn is_blank(side: &Side) -> bool {
    side.tokens.is_empty() && side.text.chars().all(is_gap)
}

/// Checks that `words` are the side's tokens, or all of its text if it is raw. The error shows where the two part.
pub(super) fn fit(words: &[String], side: &Side) -> Result<(), String> {
    if side.tokens.is_empty() {
        return locate(words, &side.text).map(drop);
    }
    // The tokens of a props file without words fit any.
    let same = |(word, token): &(&String, &Token)| token.text.is_empty() || plain(word) == plain(&token.text);
    let at = words.iter().zip(&side.tokens).take_while(same).count();
    if at == words.len() && at == side.tokens.len() {
        return Ok(());
    }
    let found = excerpt(side.tokens[at..].iter().map(|token| token.text.as_str()));
    Err(format!("{} ({} words against {} tokens)", parting(words, at, &found), words.len(), side.tokens.len()))
}

/// As [`fit`], and a raw side takes the words as its tokens, spelt as its text spells them.
pub(super) fn adopt(words: &[String], side: &mut Side) -> Result<(), String> {
    if !side.tokens.is_empty() {
        return fit(words, side);
    }
    side.tokens = locate(words, &side.text)?;
    let mut frames = std::mem::take(&mut side.frames);
    for frame in &mut frames {
        for span in frame.arguments.iter_mut().map(|argument| &mut argument.span).chain([&mut frame.predicate]) {
            *span = on_tokens(span, side).ok_or_else(|| format!("it has no word for {:?}", span.text))?;
        }
    }
    side.frames = frames;
    Ok(())
}

/// A span that was given by its characters alone, widened to whole tokens.
fn on_tokens(span: &Span, side: &Side) -> Option<Span> {
    let inside = |token: &Token| token.chars.overlaps(span.chars);
    side.span(TokenRange::new(side.tokens.iter().position(inside)?, side.tokens.iter().rposition(inside)? + 1))
}

fn locate(words: &[String], text: &str) -> Result<Vec<Token>, String> {
    let (mut tokens, mut rest, mut end) = (Vec::new(), text, 0);
    let parted = |at, rest: &str| parting(words, at, &excerpt(rest.split_whitespace()));
    for (at, word) in words.iter().enumerate() {
        let from = rest.trim_start_matches(is_gap);
        let start = end + rest[..rest.len() - from.len()].chars().count();
        let wanted = plain(word);
        // The text's own spelling comes first, since a word's end and the next one's start may look like an escape.
        let verbatim = from.strip_prefix(word.as_str());
        let mut found = if verbatim.is_some() { wanted.clone() } else { String::new() };
        rest = verbatim.unwrap_or(from);
        while found.len() < wanted.len() && !rest.is_empty() {
            rest = normalise_first(rest, &mut found);
        }
        if found != wanted || found.is_empty() {
            return Err(parted(at, from));
        }
        let spelt = &from[..from.len() - rest.len()];
        end = start + spelt.chars().count();
        tokens.push(Token::new(spelt, CharRange::new(start, end)));
    }
    if rest.chars().all(is_gap) { Ok(tokens) } else { Err(parted(words.len(), rest)) }
}

fn parting(words: &[String], at: usize, found: &str) -> String {
    let given = excerpt(words[at..].iter().map(String::as_str));
    format!("from word {} it has {given} where the text has {found}", at + 1)
}

fn excerpt<'a>(words: impl Iterator<Item = &'a str>) -> String {
    match words.take(SHOWN).collect::<Vec<_>>().join(" ") {
        nothing if nothing.is_empty() => "nothing more".into(),
        shown => format!("{:?}", CharRange::new(0, 10 * SHOWN).slice(&shown)),
    }
}
