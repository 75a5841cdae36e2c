//! Holds every hand-written gradient equal to finite differences.

use std::sync::Arc;

use rand::SeedableRng;

use crate::*;

fn random() -> Random {
    Random::seed_from_u64(7)
}

fn check(params: &Params, network: impl Fn(&mut Tape<'_>)) {
    const STEP: f32 = 3e-3;
    let run = |params: &Params| {
        let (mut tape, mut gradients) = (Tape::training(params, random()), Gradients::new(params));
        network(&mut tape);
        (tape.backward(&mut gradients), gradients)
    };
    for (matrix, gradient) in run(params).1.0.iter().enumerate() {
        assert!(gradient.data().iter().any(|value| value.abs() > 1e-2), "matrix {matrix} does not learn");
        for (index, &analytic) in gradient.data().iter().enumerate() {
            let [low, high] = [-STEP, STEP].map(|step| {
                let mut moved = params.clone();
                moved.values_mut()[matrix].data_mut()[index] += step;
                run(&moved).0
            });
            let numeric = (high - low) / (2.0 * STEP);
            assert!((numeric - analytic).abs() < 2e-3, "matrix {matrix}, value {index}: {numeric} against {analytic}");
        }
    }
}

#[test]
fn row_wise_steps() {
    let (mut params, mut random) = (Params::default(), random());
    let words = Embedding::new(&mut params, 4, 5, 1.0, &mut random);
    let linear = Linear::new(&mut params, 5, 5, &mut random);
    check(&params, |tape| {
        let x = words.weighted_sums(tape, vec![vec![(0, 1.0), (1, 0.5)], vec![(2, 1.0)], vec![(3, -1.0), (0, 1.0)]]);
        let hidden = linear.apply(tape, x);
        let hidden = tape.relu(hidden);
        let hidden = tape.dropout(hidden, 0.25);
        let sum = tape.add(hidden, x);
        let chosen = tape.gather(sum, vec![2, 0, 2, 1]);
        let scores = tape.times_transposed(chosen, sum);
        // One right class, two, none, and one.
        tape.classify(scores, 0.5, |row, class| matches!((row, class), (0, 1) | (1, 0 | 2) | (3, 0)));
    });
}

#[test]
fn spreading_values_along_their_rows() {
    let mut params = Params::default();
    let values = Embedding::new(&mut params, 4, 3, 1.0, &mut random());
    check(&params, |tape| {
        let values = values.lookup(tape, 0..4);
        let scores = tape.spread(values, 5, |row, column| row.abs_diff(column).min(2));
        tape.classify(scores, 1.0, |row, class| class == row + 1);
    });
}

#[test]
fn a_bilstm_over_sequences_of_unequal_length() {
    let (mut params, mut random) = (Params::default(), random());
    let lstm = BiLstm::new(&mut params, 3, &mut random);
    let gates = Embedding::new(&mut params, 8, lstm.gates(), 2.0, &mut random);
    check(&params, |tape| {
        let gates = gates.lookup(tape, 0..8);
        let states = lstm.apply(tape, gates, &[3, 1, 4]);
        tape.classify(states, 1.0, |row, class| class == row % 6);
    });
}

#[test]
fn a_transformer_layer_with_adapters() {
    let (mut params, mut random) = (Params::default(), random());
    let words = Embedding::new(&mut params, 5, 4, 1.0, &mut random);
    let adapter = LowRank::new(&mut params, 4, 12, 2, &mut random);
    let wavy = |rows, cols| Matrix::from_vec(rows, cols, (0..rows * cols).map(|at| (at as f32 * 1.7).sin()).collect());
    *params.values_mut()[2] = wavy(2, 12);
    let layer = Arc::new(Reversible::new(&wavy(12, 4), vec![0.1; 12], Precision::F32));
    let norm = Arc::new(Norm { scale: vec![1.0, 0.5, 0.7, -1.0], bias: vec![0.1, 0.2, 0.0, 0.3], epsilon: 0.1 });
    check(&params, |tape| {
        let x = words.lookup(tape, 0..5);
        let inputs = adapter.apply(tape, &layer, x);
        let mixed = tape.attend(inputs, vec![0..3, 3..5], 2);
        let mixed = tape.gelu(mixed);
        let sum = tape.add(mixed, x);
        let normal = tape.normalise(sum, &norm);
        tape.classify(normal, 0.5, |row, class| class == row % 4);
    });

    let (mut merged, mut tape) = (wavy(12, 4), Tape::new(&params));
    adapter.merge(&params, &mut merged);
    let x = tape.input(wavy(3, 4));
    let beside = adapter.apply(&mut tape, &layer, x);
    let within = Dense::new(&merged, vec![0.1; 12], Precision::F32).apply(&wavy(3, 4));
    assert!(within.data().iter().zip(tape.value(beside).data()).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn a_learnt_norm_under_a_teacher() {
    let mut params = Params::default();
    let words = Embedding::new(&mut params, 3, 3, 1.0, &mut random());
    let norm = LearntNorm::new(&mut params, Norm { scale: vec![1.0, 0.5, -0.7], bias: vec![0.1; 3], epsilon: 0.1 });
    check(&params, |tape| {
        let x = words.lookup(tape, 0..3);
        let normal = norm.apply(tape, x);
        tape.imitate(normal, 0.5, |row| (row > 0).then(|| vec![0.7, 0.0, 0.3]));
        tape.regress(normal, 0.3, |row| (row < 2).then(|| vec![0.5, -1.0, 0.0]));
    });
}

#[test]
fn pooling_and_rescaling_rows() {
    let mut params = Params::default();
    let values = Embedding::new(&mut params, 8, 3, 1.0, &mut random());
    check(&params, |tape| {
        let (lower, upper) = (values.lookup(tape, 0..4), values.lookup(tape, 4..8));
        let upper = tape.standardise(upper, &[0.5, 0.0, -1.0], &[2.0, 1.0, 0.5]);
        let means = tape.pool(vec![lower, upper], vec![0..2, 2..3, 3..4]);
        let directions = tape.directions(means, 2.0);
        tape.classify(directions, 1.0, |row, class| class == 2 * row);
    });
}

#[test]
fn the_segment_loss() {
    let mut params = Params::default();
    let scores = Embedding::new(&mut params, 7, Segmentation::width(2), 1.0, &mut random());
    let gold = [(Segment { positions: 0..2, label: 1 }, 1.0), (Segment { positions: 3..4, label: 0 }, 1.0)];
    let soft = [(Segment { positions: 0..2, label: 1 }, 0.6), (Segment { positions: 1..2, label: 0 }, 0.3)];
    check(&params, |tape| {
        let scores = scores.lookup(tape, 0..7);
        let targets = [
            SegmentTarget { rows: 0..5, barred: 2..3, segments: &gold, unmarked: &[] },
            SegmentTarget { rows: 0..7, barred: 2..3, segments: &gold, unmarked: &[1] },
            SegmentTarget { rows: 5..7, barred: 0..0, segments: &soft, unmarked: &[] },
            SegmentTarget { rows: 5..7, barred: 0..0, segments: &[], unmarked: &[] },
        ];
        tape.segment(scores, 0.5, targets);
    });
}

#[test]
fn a_sequence_does_not_depend_on_its_batch() {
    let (mut params, mut random) = (Params::default(), random());
    let lstm = BiLstm::new(&mut params, 3, &mut random);
    let gates = Embedding::new(&mut params, 7, lstm.gates(), 2.0, &mut random);
    let states = |rows: std::ops::Range<usize>, lengths: &[usize]| {
        let mut tape = Tape::new(&params);
        let gates = gates.lookup(&mut tape, rows);
        let states = lstm.apply(&mut tape, gates, lengths);
        tape.value(states).clone()
    };
    assert_eq!(states(0..7, &[3, 4]).row_block(0..3), states(0..3, &[3]).data());

    let mut learning = Tape::training(&params, random);
    let inputs = gates.lookup(&mut learning, 0..7);
    let learnt = lstm.apply(&mut learning, inputs, &[3, 4]);
    assert_eq!(*learning.value(learnt), states(0..7, &[3, 4]));
}

#[test]
fn adam_fits_a_small_problem() {
    let mut params = Params::default();
    let scores = Embedding::new(&mut params, 3, 3, 0.1, &mut random());
    let (mut adam, mut gradients) = (Adam::new(&params, 0.0), Gradients::new(&params));
    let mut loss = f32::MAX;
    for _ in 0..200 {
        let mut tape = Tape::training(&params, random());
        let rows = scores.lookup(&mut tape, 0..3);
        tape.classify(rows, 1.0, |row, class| row == class);
        loss = tape.backward(&mut gradients);
        adam.step(&mut params, &mut gradients, |_| 0.1);
    }
    assert!(loss < 0.01, "{loss}");
}
