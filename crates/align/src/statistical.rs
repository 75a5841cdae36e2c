//! Word links learnt from the bitext alone, in the place of GIZA++: IBM model 1 (Brown et al. 1993) and then the HMM
//! (Vogel et al. 1996), in both directions.
//!
//! Three things make it work on a few hundred pairs. The directions are trained to agree (Liang et al. 2006). Each pair
//! is aligned with leave-one-out counts, so that a rare word's links do not reinforce themselves (Wang et al. 2015).
//! And rare words back off to their stems or Han characters.
//!
//! The constants were chosen on model-labelled links and predicate pairs of Chinese-English news and Wikipedia text.

mod bitext;
mod counts;
mod hmm;
mod lexicon;
mod symmetry;
#[cfg(test)]
mod tests;

use birole_learn::Matrix;
use birole_record::WordLink;
use rayon::prelude::*;

use self::{
    bitext::{Bitext, Cell, Passage},
    hmm::{JumpCounts, Jumps},
    lexicon::{Lexicon, Odds},
};
pub use symmetry::{Symmetry, UnknownSymmetry};

use crate::Alignment;

const MODEL_1_ROUNDS: usize = 2;
const HMM_ROUNDS: usize = 3;
/// How fast model 1's prior falls with its distance from the diagonal, as in fast_align (Dyer et al. 2013).
const TENSION: f32 = 4.0;
/// How many word pairs the first counts are taken from, which bounds their memory.
const START_CELLS: usize = 4_000_000;
/// The weakest correspondence that is kept.
const FAINTEST: f32 = 0.02;

/// The word links of a bitext. It keeps only the likely cells of each pair, and makes an [`Alignment`] when asked.
///
/// ```
/// use birole_align::{StatisticalAligner, Symmetry};
///
/// let words = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
/// let (source, target) = (words("Ada 1843"), words("1843 Ada"));
/// let aligner = StatisticalAligner::align_corpus(&[[&source, &target]], Symmetry::Intersect);
/// assert_eq!(aligner.alignment(0).links(), [(0, 1), (1, 0)]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct StatisticalAligner {
    lengths: Vec<[usize; 2]>,
    passages: Vec<Passage>,
    /// For each passage, the cells that are links.
    links: Vec<Box<[[u8; 2]]>>,
}

impl StatisticalAligner {
    /// Learns from pairs of source and target words, and links them. The result is the same at any thread count.
    ///
    /// A pair with more than 255 words on a side is cut along its diagonal, and no link crosses a cut.
    pub fn align_corpus(pairs: &[[&[String]; 2]], symmetry: Symmetry) -> Self {
        let (bitext, mut passages) = Bitext::new(pairs);
        let stride = passages.iter().map(Passage::area).sum::<usize>() / START_CELLS + 1;
        passages.par_iter_mut().step_by(stride).for_each(|passage| {
            let [sources, targets] = passage.lengths();
            passage.cells = agreed(&[Odds::even(targets, sources), Odds::even(sources, targets)].map(model_1), 0.0);
        });
        for _ in 0..MODEL_1_ROUNDS {
            let lexicon = Lexicon::count(&bitext, &passages);
            passages.par_iter_mut().for_each(|passage| {
                passage.cells = agreed(&lexicon.odds(passage).map(model_1), FAINTEST);
            });
        }
        let (mut jumps, mut links) = ([Jumps::default(); 2], Vec::new());
        for round in 1..=HMM_ROUNDS {
            let (lexicon, counts) = (Lexicon::count(&bitext, &passages), <[JumpCounts; 2]>::default());
            let align = |passage: &mut Passage| {
                let odds = lexicon.odds(passage);
                let posteriors = [0, 1].map(|way| jumps[way].posteriors(&odds[way], &counts[way]));
                passage.cells = agreed(&posteriors, FAINTEST);
                (round == HMM_ROUNDS).then(|| symmetry.links(&posteriors))
            };
            links = passages.par_iter_mut().filter_map(align).collect();
            jumps = counts.map(Jumps::from);
        }
        Self { lengths: pairs.iter().map(|pair| pair.map(<[String]>::len)).collect(), passages, links }
    }

    /// The sorted links of the pair at this index, which must be one of the bitext's.
    pub fn links(&self, pair: usize) -> Vec<WordLink> {
        let passages = self.passages_of(pair);
        passages.flat_map(|at| self.links[at].iter().map(move |&cell| self.passages[at].in_pair(cell))).collect()
    }

    /// The links of the pair at this index, with the geometric mean of the two directions' posteriors as strengths.
    pub fn alignment(&self, pair: usize) -> Alignment {
        let [sources, targets] = self.lengths[pair];
        let mut strengths = Matrix::zeros(sources, targets);
        for passage in &self.passages[self.passages_of(pair)] {
            for cell in &passage.cells {
                let (i, j) = passage.in_pair(cell.words);
                strengths.row_mut(i)[j] = cell.strength();
            }
        }
        Alignment { links: self.links(pair), strengths }
    }

    fn passages_of(&self, pair: usize) -> std::ops::Range<usize> {
        let before = |pair| self.passages.partition_point(|passage| passage.pair < pair);
        before(pair)..before(pair + 1)
    }
}

/// The E-step of IBM model 1: the posteriors when each row's word is aligned independently of its neighbours.
fn model_1(Odds { words: mut odds, null }: Odds) -> Matrix {
    // exp(-t |x - y|) is the lesser of exp(tx) / exp(ty) and its inverse, which spares an exponential in each cell.
    let along = |count: usize| (0..count).map(move |at| (TENSION * (at as f32 + 0.5) / count as f32).exp());
    let columns: Vec<f32> = along(odds.cols()).collect();
    for (row, x) in along(odds.rows()).enumerate() {
        let cells = odds.row_mut(row);
        cells.iter_mut().zip(&columns).for_each(|(odds, &y)| *odds *= x.min(y) / x.max(y));
        let total = cells.iter().sum::<f32>() + null[row] * columns.len() as f32 / TENSION;
        cells.iter_mut().for_each(|odds| *odds /= total);
    }
    odds
}

/// The geometric mean of two directions' posteriors. The first has a row for each target word, and the second for each
/// source word.
fn agreed([forward, backward]: &[Matrix; 2], faintest: f32) -> Box<[Cell]> {
    let mut cells = Vec::new();
    for i in 0..backward.rows() {
        for (j, posterior) in backward.row(i).iter().enumerate() {
            let product = posterior * forward.row(j)[i];
            if product > faintest * faintest {
                cells.push(Cell::new([i, j], product.sqrt()));
            }
        }
    }
    cells.into()
}
