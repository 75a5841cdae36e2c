//! One change to a record's labels. It leaves a record that can be trained on: no two pieces of a frame overlap, and
//! pairs and links still point at what they did.

use birole_record::{
    Argument, Frame, Lexicon, Link, Pair, Record, Role, Side, Span, TokenRange, json::put_in_text_order,
};
use serde::Deserialize;

/// A side is 0 for the source and 1 for the target. Frames and arguments are given by their places.
#[derive(Debug, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are the same throughout")]
pub enum Edit {
    /// Gives an argument another role.
    SetRole { side: usize, frame: usize, argument: usize, role: Role },
    /// Gives an argument other words, or with none the predicate.
    SetSpan { side: usize, frame: usize, argument: Option<usize>, tokens: TokenRange },
    /// Gives a frame another roleset, or none.
    SetRoleset { side: usize, frame: usize, roleset: Option<String> },
    /// Adds an argument.
    AddArgument { side: usize, frame: usize, role: Role, tokens: TokenRange },
    /// Removes an argument, with its links.
    RemoveArgument { side: usize, frame: usize, argument: usize },
    /// Adds a frame with no arguments.
    AddPredicate { side: usize, tokens: TokenRange },
    /// Removes a frame, with its pair.
    RemovePredicate { side: usize, frame: usize },
    /// Pairs a source frame with a target frame, in place of their partners; or parts them.
    SetPair { frames: [usize; 2], paired: bool },
    /// Links an argument of each of two paired frames; or parts them.
    SetLink { frames: [usize; 2], arguments: [usize; 2], linked: bool },
    /// Marks the record as right, or takes that back.
    Review { reviewed: bool },
    /// Takes back the record's last change.
    Undo,
}

impl Edit {
    /// Changes the labels. What a person has set has no score, and what the model made of the old labels is dropped.
    pub(crate) fn apply(self, record: &mut Record, lexicon: &Lexicon) -> Result<(), String> {
        match self {
            Self::SetRole { side, frame, argument, role } => {
                let old = item(&mut frame_mut(record, side, frame)?.arguments, argument)?;
                *old = Argument::new(role, old.span.clone());
            }
            Self::SetSpan { side, frame, argument, tokens } => set_span(record, side, frame, argument, tokens)?,
            Self::SetRoleset { side, frame, roleset } => {
                if roleset
                    .as_deref()
                    .is_some_and(|id| id.contains(char::is_whitespace) || !id.trim_matches('.').contains('.'))
                {
                    return Err("a roleset looks like give.01 or give_up.07".into());
                }
                let frame = frame_mut(record, side, frame)?;
                (frame.roleset, frame.meaning, frame.lemma) = (roleset, None, None);
                frame.arguments.iter_mut().for_each(|argument| argument.meaning = None);
            }
            Self::AddArgument { side, frame, role, tokens } => {
                let span = span(side_mut(record, side)?, tokens)?;
                let frame = frame_mut(record, side, frame)?;
                check_free(pieces(frame), &span)?;
                frame.arguments.push(Argument::new(role, span));
            }
            Self::RemoveArgument { side, frame, argument } => {
                remove(&mut frame_mut(record, side, frame)?.arguments, argument)?;
                for pair in record.pairs.iter_mut().flatten().filter(|pair| [pair.source, pair.target][side] == frame) {
                    pair.links.retain_mut(|link| {
                        renumber(if side == 0 { &mut link.source } else { &mut link.target }, argument)
                    });
                }
            }
            Self::AddPredicate { side, tokens } => {
                let side = side_mut(record, side)?;
                let span = span(side, tokens)?;
                check_free(side.frames.iter().map(|frame| &frame.predicate), &span)?;
                side.frames.push(Frame::new(span));
            }
            Self::RemovePredicate { side, frame } => {
                remove(&mut side_mut(record, side)?.frames, frame)?;
                for pairs in record.pairs.iter_mut() {
                    pairs.retain_mut(|pair| {
                        renumber(if side == 0 { &mut pair.source } else { &mut pair.target }, frame)
                    });
                }
            }
            Self::SetPair { frames: [source, target], paired } => {
                let pairs = record.pairs.get_or_insert_default();
                let same = pairs
                    .iter()
                    .position(|pair| (pair.source, pair.target) == (source, target))
                    .map(|at| pairs.remove(at));
                if paired {
                    pairs.retain(|pair| pair.source != source && pair.target != target);
                    pairs.push(same.unwrap_or(Pair { source, target, links: Vec::new() }));
                }
            }
            Self::SetLink { frames, arguments: [source, target], linked } => {
                let pair = record.pairs.iter_mut().flatten().find(|pair| [pair.source, pair.target] == frames);
                let links = &mut pair.ok_or("pair the two predicates before you link their arguments")?.links;
                links.retain(|link| (link.source, link.target) != (source, target));
                links.extend(linked.then_some(Link { source, target, score: None }));
            }
            Self::Review { .. } | Self::Undo => return Ok(()),
        }
        record.validate().map_err(|error| error.to_string())?;
        put_in_text_order(record);
        record.pairs.iter_mut().for_each(|pairs| pairs.sort_by_key(|pair| pair.source));
        record.check = None;
        for frame in record.sides_mut().flat_map(|side| &mut side.frames) {
            frame.candidates.clear();
            lexicon.explain(frame);
        }
        Ok(())
    }
}

fn set_span(
    record: &mut Record,
    side: usize,
    frame: usize,
    argument: Option<usize>,
    tokens: TokenRange,
) -> Result<(), String> {
    let side = side_mut(record, side)?;
    let span = span(side, tokens)?;
    let others = side.frames.iter().enumerate().filter(|(at, _)| argument.is_none() && *at != frame);
    check_free(others.map(|(_, other)| &other.predicate), &span)?;
    let (frame, own) = (item(&mut side.frames, frame)?, argument.map_or(0, |at| at.saturating_add(1)));
    check_free(pieces(frame).enumerate().filter(|(at, _)| *at != own).map(|(_, piece)| piece), &span)?;
    match argument {
        Some(at) => item(&mut frame.arguments, at).map(|old| (old.span, old.score) = (span, None))?,
        None => (frame.predicate, frame.lemma, frame.lemma_token) = (span, None, None),
    }
    Ok(())
}

const MISSING: &str = "the record has no such side, frame or argument";

fn side_mut(record: &mut Record, side: usize) -> Result<&mut Side, String> {
    record.sides_mut().nth(side).ok_or(MISSING.into())
}

fn frame_mut(record: &mut Record, side: usize, frame: usize) -> Result<&mut Frame, String> {
    item(&mut side_mut(record, side)?.frames, frame)
}

fn item<T>(items: &mut [T], at: usize) -> Result<&mut T, String> {
    items.get_mut(at).ok_or(MISSING.into())
}

fn remove<T>(items: &mut Vec<T>, at: usize) -> Result<(), String> {
    item(items, at)?;
    items.remove(at);
    Ok(())
}

/// Moves a place up after the item at `removed` has gone, and is false if it was that item's.
fn renumber(place: &mut usize, removed: usize) -> bool {
    let is_kept = *place != removed;
    *place -= usize::from(*place > removed);
    is_kept
}

fn span(side: &Side, tokens: TokenRange) -> Result<Span, String> {
    side.span(tokens).ok_or_else(|| format!("select some of the {} words first", side.tokens.len()))
}

/// The predicate, and then the arguments.
fn pieces(frame: &Frame) -> impl Iterator<Item = &Span> {
    [&frame.predicate].into_iter().chain(frame.arguments.iter().map(|argument| &argument.span))
}

fn check_free<'a>(mut taken: impl Iterator<Item = &'a Span>, span: &Span) -> Result<(), String> {
    let clash = taken.find(|other| other.tokens.overlaps(span.tokens));
    clash
        .map_or(Ok(()), |other| Err(format!("“{}” overlaps “{}”; shorten or remove that first", span.text, other.text)))
}
