//! A first, rough alignment: the best chain of sentence pairs whose vectors are far more alike than chance makes them.

use birole_learn::{Matrix, add_scaled};

use super::embedded::Embedded;
use crate::words::to_unit;

/// A pair gains as many standard deviations as its cosine lies above this many.
const THRESHOLD: f32 = 2.5;
/// What passing a sentence costs. It is more than chance gains, so a chain ends where the texts stop corresponding.
const PASSING: f32 = 0.1;

/// A source sentence and a target sentence that likely share a group.
pub(super) struct Anchor {
    pub at: [usize; 2],
    /// What the chain has gained up to here.
    pub gain: f32,
}

/// The anchors, in order on both sides. Neither side is empty.
pub(super) fn chain(source: &[Embedded], target: &[Embedded]) -> Vec<Anchor> {
    let (deviations, columns) = (deviations(source, target), target.len() + 1);
    // The most that a chain gains in the sentences before each cell.
    let (mut gains, mut end) = (vec![0.0_f32; (source.len() + 1) * columns], (0.0, [0, 0]));
    let net = |gain: f32, [i, j]: [usize; 2]| gain - PASSING * (i + j) as f32;
    for i in 1..=source.len() {
        for j in 1..columns {
            let paired = gains[(i - 1) * columns + j - 1] + deviations.row(i - 1)[j - 1] - THRESHOLD;
            let gain = paired.max(gains[(i - 1) * columns + j]).max(gains[i * columns + j - 1]);
            gains[i * columns + j] = gain;
            if net(gain, [i, j]) > end.0 {
                end = (net(gain, [i, j]), [i, j]);
            }
        }
    }
    let (mut anchors, [mut i, mut j]) = (Vec::new(), end.1);
    while i > 0 && j > 0 {
        match gains[i * columns + j] {
            gain if gain <= gains[(i - 1) * columns + j] => i -= 1,
            gain if gain <= gains[i * columns + j - 1] => j -= 1,
            gain => {
                (i, j) = (i - 1, j - 1);
                anchors.push(Anchor { at: [i, j], gain: net(gain, [i, j]) });
            }
        }
    }
    anchors.reverse();
    anchors
}

/// Each pair's cosine, in standard deviations of its two sentences' cosines with all others.
fn deviations(source: &[Embedded], target: &[Embedded]) -> Matrix {
    let mut cosines = centred(source).times_transposed(&centred(target));
    let spreads = |matrix: &Matrix| {
        let mean_square = |row: &[f32]| row.iter().map(|value| value * value).sum::<f32>() / row.len() as f32;
        Vec::from_iter((0..matrix.rows()).map(|row| mean_square(matrix.row(row))))
    };
    let (rows, columns) = (spreads(&cosines), spreads(&cosines.transposed()));
    for (i, row) in rows.iter().enumerate() {
        for (cosine, column) in cosines.row_mut(i).iter_mut().zip(&columns) {
            *cosine /= ((row + column) / 2.0 + 1e-8).sqrt();
        }
    }
    cosines
}

/// The sentences' directions from their mean, which holds what they all share.
fn centred(sentences: &[Embedded]) -> Matrix {
    let mut mean = vec![0.0; sentences[0].direction.len()];
    sentences.iter().for_each(|it| add_scaled(&mut mean, 1.0 / sentences.len() as f32, &it.direction));
    let values = sentences.iter().flat_map(|sentence| &sentence.direction).copied().collect();
    let mut directions = Matrix::from_vec(sentences.len(), mean.len(), values);
    for row in 0..sentences.len() {
        add_scaled(directions.row_mut(row), -1.0, &mean);
        to_unit(directions.row_mut(row));
    }
    directions
}
