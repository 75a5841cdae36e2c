//! The translation tables of both directions, which share their counts because they are trained to agree.
//!
//! A probability t(f|e) is kept as odds, t(f|e) / p(f). That leaves the posteriors as they are, and lets the estimate
//! for two stems be the mean of the Dirichlet prior for their words.

use birole_learn::Matrix;

use super::{
    bitext::{Bitext, Passage},
    counts::Table,
};

/// The weight of the prior, in links, for stems and for words.
const STEM_PRIOR: f32 = 0.8;
const WORD_PRIOR: f32 = 6.0;
/// The factor on a link between a word and a punctuation mark.
const WORD_TO_MARK: f32 = 0.1;
/// The odds of having no partner, for a word that never has one.
const NULL_ODDS: f32 = 0.25;

/// One direction's translation odds for a passage: a row for each generated word, and a column for each word that could
/// generate it.
pub(super) struct Odds {
    pub words: Matrix,
    /// For each row, the odds of its word being aligned to NULL.
    pub null: Vec<f32>,
}

impl Odds {
    /// The uniform start of EM: every word has a partner, and all partners are equally likely.
    pub fn even(rows: usize, cols: usize) -> Self {
        Self { words: Matrix::from_vec(rows, cols, vec![1.0; rows * cols]), null: vec![0.0; rows] }
    }
}

pub(super) struct Lexicon<'a> {
    bitext: &'a Bitext,
    /// The counts of stems, and then those of words.
    tables: [Table<'a>; 2],
}

impl<'a> Lexicon<'a> {
    pub fn count(bitext: &'a Bitext, passages: &[Passage]) -> Self {
        Self { bitext, tables: [0, 1].map(|level| Table::count(bitext, level, passages)) }
    }

    /// A passage's leave-one-out odds: first of its target given its source, and then the reverse.
    pub fn odds(&self, passage: &Passage) -> [Odds; 2] {
        let [stems, words] = self.tables.each_ref().map(|table| table.without(passage));
        let is_mark = |&word: &u32| self.bitext.words[word as usize].is_punctuation;
        let marks = passage.words.each_ref().map(|words| words.iter().map(is_mark).collect::<Vec<_>>());
        [[0, 1], [1, 0]].map(|[given, explained]| {
            let mut odds = Odds::even(marks[explained].len(), marks[given].len());
            stems.update(&mut odds.words, given, STEM_PRIOR);
            words.update(&mut odds.words, given, WORD_PRIOR);
            for (row, mark) in marks[explained].iter().enumerate() {
                let cells = odds.words.row_mut(row).iter_mut().zip(&marks[given]);
                cells.for_each(|(odds, other)| *odds *= if mark == other { 1.0 } else { WORD_TO_MARK });
            }
            odds.null = words.unlinked(explained).map(|share| NULL_ODDS * share).collect();
            odds
        })
    }
}
