//! Holds the charts equal to brute force.

use std::collections::BTreeSet;

use birole_learn::Random;
use rand::{Rng, SeedableRng};

use super::*;

/// Whole numbers, so that trees tie and sums are exact.
fn random_scores(words: usize, bound: i8, random: &mut Random) -> Matrix {
    Matrix::from_vec(words, words, (0..words * words).map(|_| random.random_range(-bound..=bound).into()).collect())
}

fn score(scores: &Matrix, tree: &[Cell]) -> f32 {
    tree.iter().map(|&[row, column]| scores.row(row)[column]).sum()
}

fn all_bracketings(words: usize) -> Vec<Vec<Cell>> {
    let spans: Vec<Cell> = (0..words).flat_map(|first| (first..words).map(move |last| [first, last])).collect();
    let subset = |bits: usize| Vec::from_iter((0..spans.len()).filter(|at| bits >> at & 1 == 1).map(|at| spans[at]));
    let cross = |tree: &[Cell]| tree.iter().any(|a| tree.iter().any(|b| a[0] < b[0] && b[0] <= a[1] && a[1] < b[1]));
    (0..1 << spans.len()).map(subset).filter(|tree| tree.contains(&[0, words - 1]) && !cross(tree)).collect()
}

fn all_projective_trees(words: usize) -> Vec<Vec<Cell>> {
    let arcs = |code: usize| Vec::from_iter((0..words).map(|word| [word, code / words.pow(word as u32) % words]));
    let is_tree = |arcs: &Vec<Cell>| {
        let under = |word, top| {
            std::iter::successors(Some(word), |&at: &usize| Some(arcs[at][1])).take(words).any(|at| at == top)
        };
        let rooted = arcs.iter().any(|&[root, head]| root == head && (0..words).all(|word| under(word, root)));
        rooted && arcs.iter().all(|&[word, head]| (word.min(head)..word.max(head)).all(|between| under(between, head)))
    };
    (0..words.pow(words as u32)).map(arcs).filter(is_tree).collect()
}

fn check_search<G: Grammar>(all_trees: fn(usize) -> Vec<Vec<Cell>>) {
    let mut random = Random::seed_from_u64(3);
    for words in 1..=5 {
        let all = all_trees(words);
        for (bound, k) in [2, 100].repeat(5).into_iter().flat_map(|bound| [0, 1, 5, 40, 200].map(|k| (bound, k))) {
            let scores = random_scores(words, bound, &mut random);
            let mut expected: Vec<f32> = all.iter().map(|tree| score(&scores, tree)).collect();
            expected.sort_by(|a, b| b.total_cmp(a));
            expected.truncate(k);
            let mut found = best_trees::<G>(&scores, k);
            found.iter_mut().for_each(|tree| tree.sort_unstable());
            assert_eq!(Vec::from_iter(found.iter().map(|tree| score(&scores, tree))), expected);
            assert!(found.iter().all(|tree| all.contains(tree)));
            assert_eq!(BTreeSet::from_iter(&found).len(), found.len());
        }
    }
}

#[test]
fn the_best_bracketings_are_those_of_brute_force() {
    check_search::<Brackets>(all_bracketings);
}

#[test]
fn the_best_dependency_trees_are_those_of_brute_force() {
    check_search::<Arcs>(all_projective_trees);
}

#[test]
fn the_loss_is_that_of_brute_force_and_its_gradient_that_of_finite_differences() {
    const STEP: f32 = 1e-2;
    let mut random = Random::seed_from_u64(4);
    for words in 1..=5 {
        let (all, scores) = (all_bracketings(words), random_scores(words, 2, &mut random));
        let right = &all[random.random_range(0..all.len())];
        let (loss, gradient) = tree_loss::<Brackets>(&scores, right.clone());
        let total: f32 = all.iter().map(|tree| score(&scores, tree).exp()).sum();
        assert!((loss - (total.ln() - score(&scores, right))).abs() < 1e-3);
        for (index, analytic) in gradient.data().iter().enumerate() {
            let [low, high] = [-STEP, STEP].map(|step| {
                let mut moved = scores.clone();
                moved.data_mut()[index] += step;
                tree_loss::<Brackets>(&moved, right.clone()).0
            });
            assert!(((high - low) / (2.0 * STEP) - analytic).abs() < 1e-3);
        }
    }
}
