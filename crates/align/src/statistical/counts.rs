//! The expected link counts of a bitext, and the leave-one-out counts for each passage.

use birole_learn::Matrix;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bitext::{Bitext, Passage};

/// A count c is discounted to c² / (c + this). Like variational Bayes with a sparse prior, this suppresses small
/// counts.
const SPARSITY: f32 = 0.5;
/// The pseudo-count of links between two words that are spelt alike.
const SAME_SPELLING: f32 = 2.0;
/// Added to each frequency, since a word may occur in no other passage.
const UNSEEN: f32 = 1.0;

/// How often a key occurs, and how often with a partner. A word shares its one occurrence out among its keys.
#[derive(Clone, Copy, Default)]
struct Totals<T> {
    seen: T,
    linked: T,
}

/// The counts of the whole bitext, by one of each word's two kinds of key.
pub(super) struct Table<'a> {
    bitext: &'a Bitext,
    level: usize,
    /// The expected links between two keys, in shards by the source's key.
    links: Vec<FxHashMap<(u32, u32), f64>>,
    totals: [Vec<Totals<f64>>; 2],
    tokens: [f32; 2],
}

impl<'a> Table<'a> {
    /// Each sum is made by one thread in the passages' order, so the number of threads changes none.
    pub fn count(bitext: &'a Bitext, level: usize, passages: &[Passage]) -> Self {
        let keys = |word: u32| &bitext.words[word as usize].keys[level];
        let shards = rayon::current_num_threads() as u32;
        let count_links = |shard| {
            let mut links = FxHashMap::default();
            for passage in passages {
                for cell in &passage.cells {
                    let [sources, targets] =
                        [0, 1].map(|side| keys(passage.words[side][usize::from(cell.words[side])]));
                    for &source in sources.iter().filter(|&key| key % shards == shard) {
                        let share = f64::from(cell.count() / (sources.len() * targets.len()) as f32);
                        targets.iter().for_each(|&target| *links.entry((source, target)).or_default() += share);
                    }
                }
            }
            links
        };
        let count_totals = |side: usize| {
            let mut by_word = vec![Totals::<f64>::default(); bitext.words.len()];
            for Passage { words, cells, .. } in passages {
                words[side].iter().for_each(|&word| by_word[word as usize].seen += 1.0);
                for cell in cells {
                    by_word[words[side][usize::from(cell.words[side])] as usize].linked += f64::from(cell.count());
                }
            }
            let mut totals = vec![Totals::<f64>::default(); bitext.key_count];
            for (keys, Totals { seen, linked }) in (0..by_word.len() as u32).map(keys).zip(&by_word) {
                for &key in keys {
                    totals[key as usize].seen += seen / keys.len() as f64;
                    totals[key as usize].linked += linked / keys.len() as f64;
                }
            }
            totals
        };
        let (links, totals) = rayon::join(
            || (0..shards).into_par_iter().map(count_links).collect(),
            || rayon::join(|| count_totals(0), || count_totals(1)),
        );
        let tokens = [0, 1].map(|side| passages.iter().map(|passage| passage.words[side].len()).sum::<usize>() as f32);
        Self { bitext, level, links, totals: totals.into(), tokens }
    }

    /// Leave-one-out: the counts of a passage's keys, less what the passage itself added to them.
    pub fn without(&self, passage: &Passage) -> Counts {
        let mut sides = [0, 1].map(|side| self.side(&passage.words[side], side));
        let mut links = Matrix::zeros(sides[0].keys.len(), sides[1].keys.len());
        for (row, &source) in sides[0].keys.iter().enumerate() {
            let shard = &self.links[source as usize % self.links.len()];
            for (count, &target) in links.row_mut(row).iter_mut().zip(&sides[1].keys) {
                *count = shard.get(&(source, target)).map_or(0.0, |&count| count as f32);
            }
        }
        for cell in &passage.cells {
            let [sources, targets] = [0, 1].map(|side| sides[side].slots_of(cell.words[side].into()));
            let share = cell.count() / (sources.len() * targets.len()) as f32;
            for source in sources {
                for target in targets.clone() {
                    let (row, column) = (sides[0].slots[source].1, sides[1].slots[target].1);
                    links.row_mut(row)[column] -= share;
                    sides[0].totals[row].linked -= share;
                    sides[1].totals[column].linked -= share;
                }
            }
        }
        for (row, source) in sides[0].keys.iter().enumerate() {
            for (count, target) in links.row_mut(row).iter_mut().zip(&sides[1].keys) {
                let others = count.max(0.0);
                *count = others * others / (others + SPARSITY) + if source == target { SAME_SPELLING } else { 0.0 };
            }
        }
        Counts { sides, links, tokens: self.tokens }
    }

    fn side(&self, words: &[u32], side: usize) -> Keys {
        let mut found = Keys { starts: vec![0], ..Keys::default() };
        for (at, &word) in words.iter().enumerate() {
            let keys = &self.bitext.words[word as usize].keys[self.level];
            for &key in keys {
                let index = found.keys.iter().position(|&known| known == key).unwrap_or_else(|| {
                    let Totals { seen, linked } = self.totals[side][key as usize];
                    found.keys.push(key);
                    found.totals.push(Totals { seen: seen as f32, linked: linked as f32 });
                    found.keys.len() - 1
                });
                found.totals[index].seen -= 1.0 / keys.len() as f32;
                found.slots.push((at, index));
            }
            found.starts.push(found.slots.len());
        }
        found
    }
}

/// The keys on one side of a passage.
#[derive(Default)]
struct Keys {
    /// Each key once.
    keys: Vec<u32>,
    totals: Vec<Totals<f32>>,
    /// Each key of each word, as the word's place and an index into `keys`.
    slots: Vec<(usize, usize)>,
    /// Where each word's slots start, and where the last end.
    starts: Vec<usize>,
}

impl Keys {
    fn slots_of(&self, word: usize) -> std::ops::Range<usize> {
        self.starts[word]..self.starts[word + 1]
    }

    /// For each slot its word, its key and its share of the word.
    fn shares(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        self.slots.iter().map(|&(word, key)| (word, key, 1.0 / self.slots_of(word).len() as f32))
    }
}

/// What a table holds for one passage.
pub(super) struct Counts {
    sides: [Keys; 2],
    /// A row for each source key, and a column for each target key.
    links: Matrix,
    tokens: [f32; 2],
}

impl Counts {
    /// How often each word of a side has no partner, from 0 to 1. The words must have one key each.
    pub fn unlinked(&self, side: usize) -> impl Iterator<Item = f32> {
        self.sides[side].slots.iter().map(move |&(_, key)| {
            let Totals { seen, linked } = self.sides[side].totals[key];
            ((seen - linked).max(0.0) + UNSEEN / 2.0) / (seen + UNSEEN)
        })
    }

    /// Turns prior odds into the posterior mean, (count / p(f) + weight * prior) / (links of e + weight), averaged over
    /// the two words' keys.
    pub fn update(&self, odds: &mut Matrix, given: usize, weight: f32) {
        let (columns, rows) = (&self.sides[given], &self.sides[1 - given]);
        let strides = [self.links.cols(), 1];
        let mut kept = vec![0.0; odds.cols()];
        let columns: Vec<_> = columns
            .shares()
            .map(|(word, key, share)| {
                let scale = share / (columns.totals[key].linked.max(0.0) + weight);
                kept[word] += weight * scale;
                (word, key * strides[given], scale)
            })
            .collect();
        for row in 0..odds.rows() {
            odds.row_mut(row).iter_mut().zip(&kept).for_each(|(odds, kept)| *odds *= kept);
        }
        for (row, key, share) in rows.shares() {
            let rarity = share * self.tokens[1 - given] / (rows.totals[key].seen.max(0.0) + UNSEEN);
            let (odds, links) = (odds.row_mut(row), &self.links.data()[key * strides[1 - given]..]);
            columns.iter().for_each(|&(word, at, scale)| odds[word] += links[at] * scale * rarity);
        }
    }
}
