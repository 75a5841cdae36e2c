//! Settles a record's languages, tokens and given predicates, and finds what would keep it from being labelled.

use birole_record::{CharRange, Frame, Language, Record, Side, Span, Token, TokenRange};
use birole_tokens::{Dictionary, looks_like};

use super::{language, language_code, trees};
use crate::{Options, model::Model};

/// What a job keeps of the frames that a record comes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// None: the predicates are to be found.
    Nothing,
    /// Their predicates, which are to be labelled.
    Predicates,
    /// The source's frames, whole, which are to be carried over to the target.
    SourceFrames,
}

/// Makes `record` ready to encode, with only the frames to `keep`, or gives it an `error`.
pub(crate) fn prepare(record: &mut Record, model: &Model, dictionary: &Dictionary, options: &Options, keep: Keep) {
    (record.pairs, record.check) = (record.target.is_some().then(Vec::new), None);
    for (index, side) in record.sides_mut().enumerate() {
        match keep {
            Keep::SourceFrames if index == 0 => {}
            Keep::Predicates => side.frames.iter_mut().for_each(keep_only_predicate),
            _ => side.frames.clear(),
        }
    }
    // The placeholder for an unreadable record has no text to label, so it keeps its error.
    let unreadable = record.error.take().filter(|_| record.sides().all(|side| side.text.is_empty()));
    record.error = unreadable.or_else(|| settle(record, model, dictionary, options).err());
    if record.error.is_some() {
        record.sides_mut().skip(usize::from(keep == Keep::SourceFrames)).for_each(|side| side.frames.clear());
        record.word_links = record.target.is_some().then(Vec::new);
    }
}

fn keep_only_predicate(frame: &mut Frame) {
    let lemma = (frame.lemma.take(), frame.lemma_token);
    *frame = Frame::new(std::mem::take(&mut frame.predicate));
    (frame.lemma, frame.lemma_token) = lemma;
}

fn settle(record: &mut Record, model: &Model, dictionary: &Dictionary, options: &Options) -> Result<(), String> {
    for (index, side) in record.sides_mut().enumerate() {
        side.lang = options.langs.get(index).cloned().or(side.lang.take()).filter(|lang| !lang.trim().is_empty());
        side.lang = (side.lang.is_some() || !side.text.trim().is_empty()).then(|| language_code(side));
    }
    record.sides().filter_map(|side| side.lang.as_deref()).try_for_each(|lang| check_language(model, lang))?;
    check(record, options)?;
    let tokens_given = record.sides().all(|side| !side.tokens.is_empty() || side.text.trim().is_empty());
    // A record that failed before carries an empty list of links, which must not count as given.
    record.word_links.take_if(|links| links.is_empty() && !tokens_given);
    if record.word_links.is_some() && !tokens_given {
        return Err("word links need known tokens; give the tokens too, or use `tokenized`".into());
    }
    record.validate().map_err(|error| error.to_string())?;
    if !record.has_words() {
        return Err("its tokens have no words to label; add them, or join the labels to their treebank".into());
    }
    for side in record.sides_mut() {
        tokenize(side, model, dictionary)?;
        if options.mix.reads_trees() && !trees::readable(side, &model.labellers.syntax().trees) {
            let lang = language_code(side);
            return Err(format!(
                "the model has no labeller for this kind of tree in {lang}; give CoNLL-U trees, or train one"
            ));
        }
    }
    Ok(())
}

/// A model that holds its encoder has the subwords of only two languages.
pub(crate) fn check_language(model: &Model, tag: &str) -> Result<(), String> {
    if model.bundle.is_none() || matches!(Language::from_tag(tag), Language::Chinese | Language::English) {
        return Ok(());
    }
    Err(format!("a small model knows only Chinese and English, not {tag}; use `model=base`"))
}

fn check(record: &Record, options: &Options) -> Result<(), String> {
    // The words of a multi-word token share its characters, so given tokens can be longer than their text.
    let spelt = |side: &Side| side.tokens.iter().map(|token| token.text.chars().count().max(1)).sum::<usize>();
    let lengths = record.sides().map(|side| side.text.chars().count().max(spelt(side)));
    if let Some(length) = lengths.max().filter(|&length| length > options.max_chars) {
        return Err(format!("{length} characters in one side, and the limit is {} (`max_chars`)", options.max_chars));
    }
    // One side in the wrong script may be a quotation or an untranslated line. If all are, `langs` was given wrongly.
    let foreign = |side: &Side| !looks_like(&side.text, language(side));
    if record.sides().all(foreign) {
        let named: Vec<String> = record.sides().map(language_code).collect();
        return Err(format!(
            "the text does not look like {}; check `langs` and the order of the files",
            named.join(",")
        ));
    }
    Ok(())
}

/// Gives raw text its tokens, cut at the edges of any spans that came as characters, and gives those their tokens.
pub(crate) fn tokenize(side: &mut Side, model: &Model, dictionary: &Dictionary) -> Result<(), String> {
    if !side.tokens.is_empty() {
        return Ok(());
    }
    side.tokens = model.tokenizer.tokenize_with(&side.text, language(side), dictionary);
    fn spans(frames: &mut [Frame]) -> impl Iterator<Item = &mut Span> {
        frames.iter_mut().flat_map(|it| it.arguments.iter_mut().map(|it| &mut it.span).chain([&mut it.predicate]))
    }
    for edge in spans(&mut side.frames).flat_map(|span| <[usize; 2]>::from(span.chars)) {
        if let Some(at) = side.tokens.iter().position(|token| token.chars.start < edge && edge < token.chars.end) {
            let whole = side.tokens[at].chars;
            let halves = [CharRange::new(whole.start, edge), CharRange::new(edge, whole.end)];
            side.tokens.splice(at..=at, halves.map(|chars| Token::new(chars.slice(&side.text), chars)));
        }
    }
    let mut frames = std::mem::take(&mut side.frames);
    for span in spans(&mut frames) {
        let before = |edge| side.tokens.partition_point(|token| token.chars.start < edge);
        let placed = side.span(TokenRange::new(before(span.chars.start), before(span.chars.end)));
        *span = placed.ok_or_else(|| format!("the span at characters {:?} holds no word", span.chars.indices()))?;
    }
    side.frames = frames;
    Ok(())
}
