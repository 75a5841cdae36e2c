//! The bracket columns that props and `.gold_conll` share: one for each predicate, with cells such as `(A0*` and `*)`,
//! and one for the tree, with cells such as `(S(NP*`.

use std::ops::Range;

use birole_record::{Argument, Bounds, Frame, Role, Side, Span, TokenRange, Tree};

use crate::{
    Error,
    read::{text::Line, trees::phrases::TreeBuilder},
};

/// One sentence's lines, cut into equally many cells.
pub(crate) struct Grid<'a> {
    lines: &'a [Line],
    pub rows: Vec<Vec<&'a str>>,
    pub width: usize,
}

/// A row that the lemma or roleset column marks as a predicate.
pub(crate) struct Marked {
    pub row: usize,
    pub lemma: String,
    pub roleset: Option<String>,
}

impl<'a> Grid<'a> {
    /// `lines` is not empty.
    pub fn new(lines: &'a [Line]) -> Result<Self, Error> {
        let rows: Vec<Vec<&str>> = lines.iter().map(|line| line.text.split_ascii_whitespace().collect()).collect();
        let width = rows[0].len();
        match rows.iter().position(|row| row.len() != width) {
            Some(odd) => Err(lines[odd].place.malformed(format!(
                "the sentence's first line has {width} columns and this one has {}; \
                 give its lines the same columns, and put a blank line after each sentence",
                rows[odd].len()
            ))),
            None => Ok(Self { lines, rows, width }),
        }
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(move |row| row[column])
    }

    /// The frames of `side`, whose tokens are the rows. The nth column belongs to the nth marked row.
    ///
    /// A column's first `V` is the predicate, and its other pieces are `C-V`. With no `V` the marked row is.
    pub fn frames(
        &self,
        side: &Side,
        marked: Vec<Marked>,
        columns: Range<usize>,
        bounds: Bounds,
    ) -> Result<Vec<Frame>, Error> {
        if marked.len() != columns.len() {
            return Err(self.lines[0].place.malformed(format!(
                "the sentence's marked predicates ({}) and bracket columns ({}) differ in number; \
                 give each predicate one column, and other words `-`",
                marked.len(),
                columns.len()
            )));
        }
        let arguments =
            |column| self.column(column).map(|cell| cell.matches('(').count()).sum::<usize>().saturating_sub(1);
        bounds
            .check_frames(&side.text, columns.clone().map(arguments))
            .map_err(|it| self.lines[0].place.malformed(it))?;
        let span = |tokens| -> Span { side.span(tokens).expect("each row is a token") };
        let mut frames = Vec::new();
        for (Marked { row, lemma, roleset }, column) in marked.into_iter().zip(columns) {
            let mut phrases = self.phrases(column)?;
            let verb = phrases.iter().position(|(role, _)| role.as_str() == "V");
            let mut frame = Frame::new(span(verb.map_or(TokenRange::new(row, row + 1), |at| phrases.remove(at).1)));
            (frame.lemma, frame.roleset) = (Some(lemma), roleset);
            frame.lemma_token = (row != frame.predicate.tokens.start).then_some(row);
            for (role, tokens) in phrases {
                let role = if role.is_predicate_piece() { "C-V".parse().expect("C-V is a role") } else { role };
                frame.arguments.push(Argument::new(role, span(tokens)));
            }
            frames.push(frame);
        }
        frames.sort_by_key(|frame| frame.predicate.tokens.start);
        Ok(frames)
    }

    /// The tree in `column`, with the tags in column `tags`. A column that opens no bracket, such as all `-`, has none.
    pub fn tree(&self, tags: usize, column: usize) -> Result<Option<Tree>, Error> {
        if !self.column(column).any(|cell| cell.contains('(')) {
            return Ok(None);
        }
        let mut tree = TreeBuilder::default();
        for (row, cells) in self.rows.iter().enumerate() {
            let (openers, closers) = brackets(cells[column])
                .ok_or_else(|| self.fault(row, column, "is not a cell of a tree; write (S(NP*, * or *))"))?;
            openers.for_each(|label| tree.open(label));
            tree.token(cells[tags]);
            for _ in closers {
                if !tree.close() {
                    return Err(self.fault(row, column, "closes nothing; open the phrase above it"));
                }
            }
        }
        match tree.unclosed() {
            Some(row) => Err(self.fault(row, column, "opens a phrase that is never closed; end it with *)")),
            None => Ok(Some(tree.finish())),
        }
    }

    fn fault(&self, row: usize, column: usize, problem: &str) -> Error {
        self.lines[row].place.malformed(format!("{:?} in column {} {problem}", self.rows[row][column], column + 1))
    }

    /// A column's phrases in the order that they open. They may nest.
    fn phrases(&self, column: usize) -> Result<Vec<(Role, TokenRange)>, Error> {
        let (mut phrases, mut open) = (Vec::<(Role, TokenRange)>::new(), Vec::new());
        for (row, cell) in self.column(column).enumerate() {
            let fault = |problem| self.fault(row, column, problem);
            let unreadable = || fault("is not a bracket cell; write (A0*, *, *) or (V*)");
            let (openers, closers) = brackets(cell).ok_or_else(unreadable)?;
            for name in openers {
                open.push(phrases.len());
                phrases.push((name.parse().map_err(|_| unreadable())?, TokenRange::new(row, row)));
            }
            for name in closers {
                let innermost = open.pop().ok_or_else(|| fault("closes nothing; open the argument above it"))?;
                let (role, tokens) = &mut phrases[innermost];
                if !name.is_empty() && name.parse::<Role>().ok().as_ref() != Some(role) {
                    return Err(fault("closes another role than the open one; write *) or that role"));
                }
                tokens.end = row + 1;
            }
        }
        match open.pop().map(|innermost| &phrases[innermost]) {
            Some((role, tokens)) => Err(self.lines[tokens.start]
                .place
                .malformed(format!("{role} in column {} is never closed; end it with *)", column + 1))),
            None => Ok(phrases),
        }
    }
}

/// The names that a cell opens and closes. A closing bracket's name is most often empty.
fn brackets(cell: &str) -> Option<(impl Iterator<Item = &str>, impl Iterator<Item = &str>)> {
    let (openers, closers) = cell.split_once('*')?;
    let (mut openers, mut closers) = (openers.split('('), closers.split(')'));
    (openers.next() == Some("") && closers.next_back() == Some("")).then_some((openers, closers))
}
