//! What a format cannot hold of a record.

use birole_record::{Frame, Record, Side, Tree};

use super::{allennlp, up};
use crate::OutputFormat::{self, *};

/// The names of the parts of `record` that are not there when it has been written in `format`.
pub fn losses(record: &Record, format: OutputFormat) -> Vec<&'static str> {
    let side = |has: &dyn Fn(&Side) -> bool| record.sides().any(has);
    let frame = |has: &dyn Fn(&Frame) -> bool| side(&|side| side.frames.iter().any(has));
    let is_spaced = |side: &Side| side.text.split(' ').eq(side.tokens.iter().map(|token| &token.text));
    let is_phrases = |tree: &Tree| matches!(tree, Tree::Phrases { .. });
    let pairs = || record.pairs.iter().flatten();
    let scored = frame(&|it| it.arguments.iter().any(|it| it.score.is_some()));
    let parts: [(&str, bool, &[OutputFormat]); _] = [
        ("ids", record.id.parse::<u64>().is_err(), &[Csv, Table, Html, StandOff, Up, GoldConll]),
        ("text", side(&|it| !it.text.is_empty()), &[Csv, Table, Html, Up, GoldConll, AllenNlp, Lines]),
        (
            "spacing",
            side(&|it| !it.text.is_empty() && !is_spaced(it)),
            &[Csv, Table, Html, Up, Lines, Props, Pharaoh, StandOff],
        ),
        ("line breaks", side(&|it| it.text.contains(['\n', '\r'])), &[Csv, Props, Pharaoh, StandOff]),
        ("`|||` in text", format == Lines && side(&|it| it.text.contains("|||")), &[]),
        ("languages", side(&|it| it.lang.is_some()), &[Csv, Table, Html, StandOff]),
        ("tokens", side(&|it| !it.tokens.is_empty()), &[Props, StandOff, Up, GoldConll, AllenNlp]),
        ("tags", side(&|it| it.tokens.iter().any(|it| it.xpos.is_some())), &[GoldConll]),
        (
            "lemmas and universal tags",
            side(&|it| it.tokens.iter().any(|it| it.lemma.is_some() || it.upos.is_some())),
            &[],
        ),
        ("phrase trees", side(&|it| it.trees.iter().any(is_phrases)), &[GoldConll]),
        ("further trees", format == GoldConll && side(&|it| it.trees.len() > 1), &[]),
        ("dependency trees", side(&|it| up::heads(it).is_some()), &[]),
        (
            "argument heads, for want of a tree",
            format == Up && side(&|it| !it.frames.is_empty() && up::heads(it).is_none()),
            &[],
        ),
        ("frames", frame(&|_| true), &[Csv, Table, Html, Props, StandOff, Up, GoldConll, AllenNlp]),
        (
            "overlapping arguments",
            format == AllenNlp && frame(&|it| allennlp::pieces(it).len() <= it.arguments.len()),
            &[],
        ),
        ("rolesets", frame(&|it| it.roleset.is_some()), &[Csv, Table, Html, StandOff, Up, GoldConll]),
        ("rolesets' meanings", frame(&|it| it.meaning.is_some()), &[Table, Html]),
        ("roles' meanings", frame(&|it| it.arguments.iter().any(|it| it.meaning.is_some())), &[Csv, Table, Html]),
        (
            "scores",
            scored || pairs().flat_map(|pair| &pair.links).any(|link| link.score.is_some()),
            &[Csv, Table, Html],
        ),
        ("candidates", frame(&|it| !it.candidates.is_empty()), &[]),
        ("which sentences form a pair", record.target.is_some(), &[Csv, Table, Html, StandOff, Lines, Pharaoh]),
        ("word links", record.word_links.iter().flatten().next().is_some(), &[Pharaoh]),
        ("predicate pairs and argument links", pairs().next().is_some(), &[Csv, Table, Html, StandOff]),
        ("checks", record.check.is_some(), &[Html]),
        ("errors", record.error.is_some(), &[Csv, Table, Html]),
        ("your own fields", !record.extra.is_empty(), &[]),
    ];
    let lost = parts.into_iter().filter(|(_, there, held)| *there && format != Jsonl && !held.contains(&format));
    lost.map(|(name, ..)| name).collect()
}
