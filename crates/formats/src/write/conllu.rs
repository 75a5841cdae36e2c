//! CoNLL-U. It has no column for frames, so each stands in the last column of its predicate's row.

use std::fmt::Write;

use birole_record::{Side, Token, Tree};

use super::{
    gold_conll::sense,
    one_line,
    props::{cell, marked},
    up::spans,
};

/// The keys of a frame's sense and of its spans.
pub(crate) const PREDICATE: &str = "SrlPred";
pub(crate) const ARGUMENTS: &str = "SrlArgs";

/// One sentence and the blank line after it. Its tree is the tokens' own, or else the side's best.
pub(super) fn render(id: &str, side: &Side) -> Result<String, &'static str> {
    if side.tokens.iter().any(|token| token.text.is_empty()) {
        return Err("its tokens have no words");
    }
    let (frames, tokens) = (marked(side, false)?, with_tree(side));
    let mut out = format!("# sent_id = {}\n# text = {}\n", cell(id), one_line(&side.text).replace('\t', " "));
    let (form, given) =
        (|text: &str| one_line(text).replace('\t', " "), |it: &Option<String>| cell(it.as_deref().unwrap_or_default()));
    let mut at = 0;
    // The words of a multi-word token share its characters.
    for words in tokens.chunk_by(|one, next| one.chars == next.chars) {
        let touches = tokens.get(at + words.len()).is_some_and(|next| next.chars.start == words[0].chars.end);
        let mut spacing = touches.then(|| "SpaceAfter=No".to_string());
        if words.len() > 1 {
            let (whole, misc) = (form(words[0].chars.slice(&side.text)), given(&spacing.take()));
            writeln!(out, "{}-{}\t{whole}\t_\t_\t_\t_\t_\t_\t_\t{misc}", at + 1, at + words.len()).ok();
        }
        for word in words {
            let mut misc = Vec::from_iter(spacing.take());
            if let Ok(nth) = frames.binary_search_by_key(&at, |(row, _)| *row) {
                let spans = Vec::from_iter(spans(frames[nth].1).iter().map(|span| span.replace(',', "_")));
                misc.extend((!spans.is_empty()).then(|| format!("{ARGUMENTS}={}", spans.join(","))));
                misc.push(format!("{PREDICATE}={}", sense(frames[nth].1).replace('|', "_")));
            }
            let head = word.head.map(|head| head + 1).or(word.deprel.as_ref().map(|_| 0)).map(|head| head.to_string());
            let [lemma, upos, xpos, head, relation] =
                [&word.lemma, &word.upos, &word.xpos, &head, &word.deprel].map(given);
            at += 1;
            writeln!(
                out,
                "{at}\t{}\t{lemma}\t{upos}\t{xpos}\t_\t{head}\t{relation}\t_\t{}",
                form(&word.text),
                cell(&misc.join("|"))
            )
            .ok();
        }
    }
    Ok(out + "\n")
}

fn with_tree(side: &Side) -> Vec<Token> {
    let (mut tokens, is_bare) = (side.tokens.clone(), side.dependencies().is_none());
    let best = side.trees.iter().find(|tree| is_bare && matches!(tree, Tree::Dependencies { .. }));
    if let Some(Tree::Dependencies { tags, heads, relations }) = best {
        for (at, token) in tokens.iter_mut().enumerate() {
            (token.upos, token.head, token.deprel) = (Some(tags[at].clone()), heads[at], Some(relations[at].clone()));
        }
    }
    tokens
}
