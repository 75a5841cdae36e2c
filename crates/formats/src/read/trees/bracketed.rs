//! Trees in brackets, `(S (NP (PRP We)) (VP (VBD ran)))`, one for each sentence or in Berkeley's k-best lists.
//!
//! Trees over the same words that a blank line ends are one sentence's k-best list. Once a run of lines has held two
//! different sentences, the file is known to have one tree for each, and its blank lines end nothing. Where
//! trees come after their scores, a blank line that ends nothing may be a failed parse.

use std::{collections::VecDeque, iter::Peekable};

use super::{parses::Parses, phrases::TreeBuilder};
use crate::{
    Error, Place, ReadLimits,
    read::{
        conll::gold_conll::unescape,
        text::{Line, LineStream},
    },
};

const TRACE: &str = "-NONE-";

pub(crate) struct Bracketed {
    lines: Peekable<LineStream>,
    ready: VecDeque<Result<Parses, Error>>,
    one_each: bool,
    seen_list: bool,
    seen_scores: bool,
    /// The blank lines before what is ready.
    spare: Option<std::iter::RepeatN<Parses>>,
    limits: ReadLimits,
}

impl Bracketed {
    pub fn new(lines: LineStream, limits: ReadLimits) -> Self {
        Self {
            lines: lines.peekable(),
            ready: VecDeque::new(),
            one_each: false,
            seen_list: false,
            seen_scores: false,
            spare: None,
            limits,
        }
    }

    fn skip_blank(&mut self) -> Option<Place> {
        Some(self.lines.next_if(|line| line.as_ref().is_ok_and(Line::is_blank))?.ok()?.place)
    }

    /// Passes blank lines, and counts those that may be failed parses.
    fn pass_blanks(&mut self) {
        let first = self.skip_blank();
        let count = first.iter().count() + std::iter::from_fn(|| self.skip_blank()).count();
        let is_scored =
            |line: &Line| line.text.split_once('(').is_some_and(|(it, _)| !it.trim().is_empty() && are_scores(it));
        self.seen_scores |= self.lines.peek().is_some_and(|line| line.as_ref().is_ok_and(is_scored));
        if let Some(place) = first.filter(|_| self.seen_scores) {
            self.spare = Some(std::iter::repeat_n(
                Parses { is_blank_line: true, ..Parses::new(place, Vec::new(), Vec::new()) },
                count,
            ));
        }
    }

    /// Reads lines until their brackets balance.
    fn tree(&mut self) -> Option<Result<Parses, Error>> {
        let Line { mut text, place, .. } = match self.lines.next()? {
            Ok(line) => line,
            Err(error) => return Some(Err(error)),
        };
        let (mut open, mut may_be_whole) = (depth(&text), text.trim_end().ends_with(')'));
        while open > 0 {
            // A one-line tree that lacks a bracket must not swallow those after it.
            let is_next_tree = |text: &str| may_be_whole && !text.starts_with([' ', '\t']) && depth(text) == 0;
            let continues = |line: &Line| !line.is_blank() && !is_next_tree(&line.text);
            let Some(Ok(line)) = self.lines.next_if(|line| line.as_ref().is_ok_and(continues)) else { break };
            (open, may_be_whole) = (open + depth(&line.text), false);
            text.extend([" ", &line.text]);
            if text.len() > self.limits.max_line_bytes {
                return Some(Err(place.refusal(self.limits.too_long("tree"))));
            }
        }
        Some(parse(&text, &place, &self.limits))
    }

    /// Reads one k-best list. If two trees turn out to have different words, it stops there: the file has one tree for
    /// each sentence.
    fn read_on(&mut self) {
        self.pass_blanks();
        let mut words = None;
        while let Some(tree) = self.tree() {
            if let Ok(tree) = &tree {
                // A parser may pad a k-best list with `(())`, but only after its real trees.
                self.one_each |=
                    *words.get_or_insert_with(|| tree.words.clone()) != tree.words && !tree.words.is_empty();
            }
            self.ready.push_back(tree);
            if self.one_each {
                return;
            }
            if self.skip_blank().is_some() {
                self.seen_list = true;
                break;
            }
        }
        if self.seen_list {
            let list = self.ready.drain(..).reduce(|best, next| best?.followed_by(next?));
            self.ready.extend(list);
        }
    }
}

impl Iterator for Bracketed {
    type Item = Result<Parses, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() {
            self.read_on();
        }
        self.spare.as_mut().and_then(Iterator::next).map(Ok).or_else(|| self.ready.pop_front())
    }
}

fn depth(text: &str) -> isize {
    text.bytes().map(|byte| isize::from(byte == b'(') - isize::from(byte == b')')).sum()
}

pub(crate) fn are_scores(text: &str) -> bool {
    text.split_whitespace().all(|score| score.parse::<f64>().is_ok())
}

/// One tree, after any scores or an id such as `<s1>`. It may have several roots, or no word if the parse failed.
pub(crate) fn parse(text: &str, place: &Place, limits: &ReadLimits) -> Result<Parses, Error> {
    let text = text.strip_prefix('<').and_then(|rest| rest.split_once('>')).map_or(text, |(_, tree)| tree);
    let Some((_, brackets)) = text.split_once('(').filter(|(scores, _)| are_scores(scores)) else {
        return Err(place.malformed("this is not a tree; give bracketed trees, Berkeley or BLLIP lists, or CoNLL-U"));
    };
    let fault = |problem: &str| place.malformed(format!("the tree {problem}; a word ( or ) is written -LRB- or -RRB-"));
    let (mut tree, mut words) = (TreeBuilder::default(), Vec::new());
    for node in brackets.split('(') {
        let (inside, after) = node.split_at(node.find(')').unwrap_or(node.len()));
        let mut closers = after.matches(')').count();
        let stray = after.split([')', ' ', '\t']).find(|piece| !piece.is_empty());
        match (&inside.split_ascii_whitespace().collect::<Vec<_>>()[..], stray) {
            ([], None) => tree.open(""),
            ([label], None) => tree.open(label),
            ([tag, word], None) if closers > 0 => {
                closers -= 1;
                if *tag != TRACE {
                    tree.token(tag);
                    words.push(unescape(word).into());
                }
            }
            (_, Some(word)) | (&[.., word], None) => return Err(fault(&format!("has {word:?} outside a (TAG word)"))),
        }
        limits.check_depth(tree.depth()).map_err(|problem| place.malformed(problem))?;
        if !(0..closers).all(|_| tree.close()) {
            return Err(fault("closes more brackets than it opens"));
        }
    }
    if tree.unclosed().is_some() {
        return Err(fault("opens more brackets than it closes"));
    }
    let trees = if words.is_empty() { Vec::new() } else { vec![tree.finish()] };
    Ok(Parses::new(place.clone(), words, trees))
}
