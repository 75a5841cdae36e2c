//! The self-training objective of Dou and Neubig (2021): each subword should pick the word that it is surely linked to.

use std::ops::Range;

use birole_learn::{Tape, Var};
use birole_record::WordLink;

use super::{Alignment, WordAligner};

/// The strength from which a link is taught.
const SURE: f32 = 0.6;
/// A little above the temperature that links are made at, so that they are learnt with a margin.
const TEMPERATURE: f32 = 0.07;

impl Alignment {
    /// The links that are sure enough to learn from, sorted.
    pub fn sure_links(&self) -> Vec<WordLink> {
        self.links.iter().copied().filter(|&(source, target)| self.strength(source, target) > SURE).collect()
    }
}

impl WordAligner {
    /// Adds `weight` times the loss of missing the sorted `links` to the tape. `layers` are those that it compares, and
    /// each side is its rows there and the word of each.
    pub fn add_losses(
        &self,
        tape: &mut Tape<'_>,
        layers: &[Var],
        sides: [(Range<usize>, &[usize]); 2],
        links: &[WordLink],
        weight: f32,
    ) {
        let length = (layers.len() as f32 * TEMPERATURE).sqrt().recip();
        let [source, target] = sides.each_ref().map(|(rows, _)| {
            let directions = layers.iter().zip(&self.layers).map(|(&layer, statistics)| {
                let vectors = tape.gather(layer, rows.clone().collect());
                let vectors = tape.standardise(vectors, &vec![0.0; statistics.scales.len()], &statistics.scales);
                tape.directions(vectors, length)
            });
            let directions = directions.collect();
            tape.pool(directions, (0..rows.len()).map(|row| row..row + 1).collect())
        });
        let linked = |i: usize, j: usize| links.binary_search(&(sides[0].1[i], sides[1].1[j])).is_ok();
        let forward = tape.times_transposed(source, target);
        tape.classify(forward, weight, linked);
        let backward = tape.times_transposed(target, source);
        tape.classify(backward, weight, |j, i| linked(i, j));
    }
}
