//! Universal Propositions 2.0. Its columns have no words, so a comment lists them.

use std::fmt::Write;

use birole_record::{Frame, Side, TokenRange, Tree};

use super::{
    gold_conll::sense,
    one_line,
    props::{cell, marked},
};

pub(crate) const COLUMNS: &str = "ID UP:PRED UP:ARGHEADS UP:ARGSPANS";

pub(super) fn heads(side: &Side) -> Option<Vec<Option<usize>>> {
    side.dependencies().into_iter().chain(side.trees.iter().cloned()).find_map(|tree| match tree {
        Tree::Dependencies { heads, .. } => Some(heads),
        Tree::Phrases { .. } => None,
    })
}

/// One sentence and the blank line after it. Arguments have heads only if the side has a dependency tree.
pub(super) fn render(id: &str, side: &Side) -> Result<String, &'static str> {
    let (frames, heads) = (marked(side, false)?, heads(side));
    let head = |tokens: TokenRange| {
        let heads = heads.as_ref()?;
        let tops = tokens.indices().filter(|&at| heads[at].is_none_or(|head| !tokens.contains(head)));
        tops.min_by_key(|&at| !side.tokens[at].text.contains(char::is_alphanumeric))
    };
    let list = |items: Vec<String>| if items.is_empty() { "_".into() } else { items.join("|") };
    let mut out = format!("# sent_id = {}\n# text = {}\n", cell(id), one_line(&side.text));
    if side.tokens.iter().all(|token| !token.text.is_empty()) {
        writeln!(out, "# words = {}", Vec::from_iter(side.tokens.iter().map(|it| cell(&it.text))).join(" ")).ok();
    }
    for at in 0..side.tokens.len() {
        let Some((_, frame)) = frames.iter().find(|(row, _)| *row == at) else {
            writeln!(out, "{}\t_\t_\t_", at + 1).ok();
            continue;
        };
        let heads = roles(frame).filter_map(|(role, tokens)| Some(format!("{role}:{}", head(tokens)? + 1)));
        writeln!(out, "{}\t{}\t{}\t{}", at + 1, sense(frame), list(heads.collect()), list(spans(frame))).ok();
    }
    Ok(out + "\n")
}

fn roles(frame: &Frame) -> impl Iterator<Item = (String, TokenRange)> {
    frame.arguments.iter().map(|it| (it.role.short().replace('|', "_"), it.span.tokens))
}

/// Each argument as `A0:1-2`, and then the predicate if it has several words.
pub(super) fn spans(frame: &Frame) -> Vec<String> {
    let verb = Some(("V".into(), frame.predicate.tokens)).filter(|(_, tokens)| tokens.len() > 1);
    roles(frame).chain(verb).map(|(role, tokens)| format!("{role}:{}-{}", tokens.start + 1, tokens.end)).collect()
}
