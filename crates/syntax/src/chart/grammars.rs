//! The two kinds of tree, as rules for a chart.

use super::{Cell, Grammar, Item, Way};

fn item<G>(kind: G, first: usize, last: usize) -> Option<Item<G>> {
    Some(Item { kind, first, last })
}

fn way<G>(cell: Option<Cell>, left: Option<Item<G>>, right: Option<Item<G>>) -> Way<G> {
    Way { cell, parts: [left, right] }
}

/// Brackets that do not cross, one of them around all the words, by CKY. A cell is a bracket's first and last word.
#[derive(Clone, Copy)]
pub(crate) enum Brackets {
    /// What a bracket holds: one bare word, or several children.
    Contents,
    /// A bracket or a bare word.
    Child,
    /// One child or more.
    Children,
    Sentence,
}

impl Grammar for Brackets {
    const PIECES: &[Self] = &[Self::Contents, Self::Child, Self::Children];
    const WHOLE: Self = Self::Sentence;

    fn number(self) -> usize {
        self as usize
    }

    #[inline]
    fn ways(Item { kind, first, last }: Item<Self>, mut visit: impl FnMut(Way<Self>)) {
        let [bracketed, bare] =
            [Some([first, last]), None].map(|cell| way(cell, item(Self::Contents, first, last), None));
        match kind {
            Self::Contents if first == last => visit(way(None, None, None)),
            Self::Contents => (first..last).for_each(|split| {
                visit(way(None, item(Self::Child, first, split), item(Self::Children, split + 1, last)));
            }),
            Self::Child if first < last => visit(bracketed),
            Self::Child | Self::Children => [bracketed, bare].into_iter().for_each(visit),
            Self::Sentence => visit(bracketed),
        }
    }
}

/// Projective dependencies with one root, after Eisner (1996). A cell is a word and its head; the root heads itself.
#[derive(Clone, Copy)]
pub(crate) enum Arcs {
    /// The last word depends on the first.
    RightArc,
    /// The first word depends on the last.
    LeftArc,
    /// The first word with all that descends from it on its right.
    RightHalf,
    /// The last word with all that descends from it on its left.
    LeftHalf,
    Sentence,
}

impl Grammar for Arcs {
    const PIECES: &[Self] = &[Self::RightArc, Self::LeftArc, Self::RightHalf, Self::LeftHalf];
    const WHOLE: Self = Self::Sentence;

    fn number(self) -> usize {
        self as usize
    }

    #[inline]
    fn ways(Item { kind, first, last }: Item<Self>, mut visit: impl FnMut(Way<Self>)) {
        let arc =
            |cell, split| way(Some(cell), item(Self::RightHalf, first, split), item(Self::LeftHalf, split + 1, last));
        let meeting = |cell, left, word, right| way(cell, item(left, first, word), item(right, word, last));
        match kind {
            Self::RightArc => (first..last).for_each(|split| visit(arc([last, first], split))),
            Self::LeftArc => (first..last).for_each(|split| visit(arc([first, last], split))),
            Self::RightHalf | Self::LeftHalf if first == last => visit(way(None, None, None)),
            Self::RightHalf => (first + 1..last + 1).for_each(|word| visit(meeting(None, Self::RightArc, word, kind))),
            Self::LeftHalf => (first..last).for_each(|word| visit(meeting(None, kind, word, Self::LeftArc))),
            Self::Sentence => (first..last + 1)
                .for_each(|root| visit(meeting(Some([root, root]), Self::LeftHalf, root, Self::RightHalf))),
        }
    }
}
