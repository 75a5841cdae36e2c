//! What a format cannot hold of a record.

use birole_record::{Frame, Record, Side, Tree};

use super::{allennlp, tmx, up};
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
        ("ids", record.id.parse::<u64>().is_err(), &[Csv, Table, Html, StandOff, Up, GoldConll, Tmx, Conllu]),
        (
            "text",
            side(&|it| !it.text.is_empty()),
            &[Csv, Table, Html, Up, GoldConll, AllenNlp, Lines, Tmx, Brat, Conllu],
        ),
        (
            "spacing",
            side(&|it| !it.text.is_empty() && !is_spaced(it)),
            &[Csv, Table, Html, Up, Lines, Props, Pharaoh, StandOff, Tmx, Brat, Conllu],
        ),
        ("line breaks", side(&|it| it.text.contains(['\n', '\r'])), &[Csv, Props, Pharaoh, StandOff, Tmx]),
        ("control characters", format == Tmx && side(&|it| !it.text.chars().all(tmx::is_allowed)), &[]),
        ("`|||` in text", matches!(format, Lines | Brat) && side(&|it| it.text.contains("|||")), &[]),
        ("languages", side(&|it| it.lang.is_some()), &[Csv, Table, Html, StandOff, Tmx]),
        ("origins", side(&|it| it.origin.is_some()), &[]),
        ("tokens", side(&|it| !it.tokens.is_empty()), &[Props, StandOff, Up, GoldConll, AllenNlp, Conllu]),
        ("tags", side(&|it| it.tokens.iter().any(|it| it.xpos.is_some())), &[GoldConll, Conllu]),
        (
            "lemmas and universal tags",
            side(&|it| it.tokens.iter().any(|it| it.lemma.is_some() || it.upos.is_some())),
            &[Conllu],
        ),
        ("phrase trees", side(&|it| it.trees.iter().any(is_phrases)), &[GoldConll]),
        ("further trees", matches!(format, GoldConll | Conllu) && side(&|it| it.trees.len() > 1), &[]),
        ("dependency trees", side(&|it| up::heads(it).is_some()), &[Conllu]),
        (
            "argument heads, for want of a tree",
            format == Up && side(&|it| !it.frames.is_empty() && up::heads(it).is_none()),
            &[],
        ),
        ("frames", frame(&|_| true), &[Csv, Table, Html, Props, StandOff, Up, GoldConll, AllenNlp, Brat, Conllu]),
        (
            "overlapping arguments",
            format == AllenNlp && frame(&|it| allennlp::pieces(it).len() <= it.arguments.len()),
            &[],
        ),
        ("rolesets", frame(&|it| it.roleset.is_some()), &[Csv, Table, Html, StandOff, Up, GoldConll, Brat, Conllu]),
        ("rolesets' meanings", frame(&|it| it.meaning.is_some()), &[Table, Html]),
        ("roles' meanings", frame(&|it| it.arguments.iter().any(|it| it.meaning.is_some())), &[Csv, Table, Html]),
        (
            "scores",
            scored || pairs().flat_map(|pair| &pair.links).any(|link| link.score.is_some()),
            &[Csv, Table, Html],
        ),
        ("candidates", frame(&|it| !it.candidates.is_empty()), &[]),
        (
            "which sentences form a pair",
            record.target.is_some(),
            &[Csv, Table, Html, StandOff, Lines, Pharaoh, Tmx, Brat],
        ),
        ("word links", record.word_links.iter().flatten().next().is_some(), &[Pharaoh]),
        ("predicate pairs and argument links", pairs().next().is_some(), &[Csv, Table, Html, StandOff, Brat]),
        ("checks", record.check.is_some(), &[Html]),
        ("errors", record.error.is_some(), &[Csv, Table, Html]),
        ("alignment scores", record.extra.contains_key(Record::ALIGNMENT_SCORE), &[Tmx]),
        ("your own fields", record.extra.keys().any(|name| name != Record::ALIGNMENT_SCORE), &[]),
    ];
    let lost = parts.into_iter().filter(|(_, there, held)| *there && format != Jsonl && !held.contains(&format));
    lost.map(|(name, ..)| name).collect()
}
