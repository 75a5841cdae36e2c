//! Exact searches and sums over all the trees of a sentence.
//!
//! A tree is a set of cells of a square score matrix, and scores their sum. A [`Grammar`] says which sets are trees.

mod best;
mod grammars;
mod loss;
#[cfg(test)]
mod tests;

use std::ops::{Index, IndexMut};

pub(crate) use best::best_trees;
use birole_learn::Matrix;
pub(crate) use grammars::{Arcs, Brackets};
pub(crate) use loss::tree_loss;

/// A row and a column.
pub(crate) type Cell = [usize; 2];

/// A piece of a tree over the words `first..=last`.
#[derive(Clone, Copy)]
pub(crate) struct Item<Kind> {
    kind: Kind,
    first: usize,
    last: usize,
}

/// One way to build an item.
#[derive(Clone, Copy)]
pub(crate) struct Way<Kind> {
    cell: Option<Cell>,
    parts: [Option<Item<Kind>>; 2],
}

/// The kinds of item. Each tree must have exactly one derivation.
pub(crate) trait Grammar: Copy + 'static {
    /// The kinds that any words can make, each after those that it takes as a part over the same words.
    const PIECES: &[Self];
    /// The kind of a whole tree.
    const WHOLE: Self;

    /// Its number, from 0 to the number of pieces.
    fn number(self) -> usize;
    /// Visits each way to build `item`.
    fn ways(item: Item<Self>, visit: impl FnMut(Way<Self>));
}

fn whole<G: Grammar>(words: usize) -> Item<G> {
    Item { kind: G::WHOLE, first: 0, last: words - 1 }
}

/// Every item, after its parts.
fn items<G: Grammar>(words: usize) -> impl DoubleEndedIterator<Item = Item<G>> {
    let spans = (0..words).flat_map(|last| (0..=last).rev().map(move |first| (first, last)));
    let pieces = spans.flat_map(|(first, last)| G::PIECES.iter().map(move |&kind| Item { kind, first, last }));
    pieces.chain([whole(words)])
}

/// A value for each item.
struct Chart<T> {
    words: usize,
    values: Vec<T>,
}

impl<T: Clone + Default> Chart<T> {
    fn new<G: Grammar>(words: usize) -> Self {
        Self { words, values: vec![T::default(); words * words * (G::PIECES.len() + 1)] }
    }
}

impl<T> Chart<T> {
    fn place<G: Grammar>(&self, item: Item<G>) -> usize {
        (item.kind.number() * self.words + item.first) * self.words + item.last
    }
}

impl Chart<f64> {
    /// The score of a way's cell, plus the values of its parts.
    #[inline]
    fn score<G: Grammar>(&self, way: Way<G>, scores: &Matrix) -> f64 {
        let [left, right] = way.parts;
        let part = |part: Option<Item<G>>| part.map_or(0.0, |part| self[part]);
        way.cell.map_or(0.0, |[row, column]| f64::from(scores.row(row)[column])) + part(left) + part(right)
    }
}

impl<T, G: Grammar> Index<Item<G>> for Chart<T> {
    type Output = T;

    fn index(&self, item: Item<G>) -> &T {
        &self.values[self.place(item)]
    }
}

impl<T, G: Grammar> IndexMut<Item<G>> for Chart<T> {
    fn index_mut(&mut self, item: Item<G>) -> &mut T {
        let place = self.place(item);
        &mut self.values[place]
    }
}
