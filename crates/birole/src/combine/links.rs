//! Carries the first system's word links and pairs over to the combined sides, where they still fit.

use birole_record::{Argument, Frame, Link, Pair, Record, Side, TokenRange};

use super::tokens::Common;

/// What became of one side of the first system, by its old indices.
pub(super) struct Moves {
    /// The tokens that each token was cut into.
    tokens: Vec<TokenRange>,
    /// Each frame's new index, and those of its arguments that kept their span and role.
    frames: Vec<Option<(usize, Vec<Option<usize>>)>>,
}

impl Moves {
    /// Maps the frames and arguments of `old` to the `combined` ones. `origins` holds, for each combined frame, the
    /// index of the old frame that went into it.
    pub fn new(old: &Side, common: &Common, combined: &[Frame], origins: &[Option<usize>]) -> Self {
        let tokens = (0..old.tokens.len()).map(|at| common.tokens(0, TokenRange::new(at, at + 1)).unwrap_or_default());
        let frames = old.frames.iter().enumerate().map(|(index, frame)| {
            let new = origins.iter().position(|&origin| origin == Some(index))?;
            let place = |old: &Argument| {
                let tokens = common.span(0, &old.span)?;
                combined[new].arguments.iter().position(|new| new.span.tokens == tokens && new.role == old.role)
            };
            Some((new, frame.arguments.iter().map(place).collect()))
        });
        Self { tokens: tokens.collect(), frames: frames.collect() }
    }
}

/// Each piece of a word that was cut keeps the word's links.
pub(super) fn carry_over(record: &mut Record, source: &Moves, target: &Moves) {
    let word_links = record.word_links.iter().flatten().flat_map(|&(i, k)| {
        source.tokens[i].indices().flat_map(move |i| target.tokens[k].indices().map(move |k| (i, k)))
    });
    record.word_links = Some(word_links.collect());
    let pairs = record.pairs.iter().flatten().filter_map(|pair| {
        let (ours, theirs) = (source.frames[pair.source].as_ref()?, target.frames[pair.target].as_ref()?);
        let links = pair.links.iter().filter_map(|link| {
            Some(Link { source: ours.1[link.source]?, target: theirs.1[link.target]?, score: link.score })
        });
        Some(Pair { source: ours.0, target: theirs.0, links: links.collect() })
    });
    record.pairs = Some(pairs.collect());
}
