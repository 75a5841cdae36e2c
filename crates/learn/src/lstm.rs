//! A bidirectional LSTM over a batch of sequences that lie end to end, with no padding.

use std::{cmp::Reverse, ops::Range};

use birole_kernels::add_outer_products;
use rten_simd::SimdUnaryOp;
use serde::{Deserialize, Serialize};

use crate::{
    Dense, Matrix, Params, Precision, Random, Tape, Var, end_to_end,
    params::ParamId,
    squashing::{Sigmoid, Tanh},
};

/// The recurrent half of a BiLSTM. The caller makes the gates' inputs, so that it can share them between sequences.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BiLstm {
    /// The left-to-right weights, then the right-to-left ones.
    recurrent: [ParamId; 2],
    hidden: usize,
}

impl BiLstm {
    /// Adds the recurrent weights for `hidden` units in each direction to `params`.
    pub fn new(params: &mut Params, hidden: usize, random: &mut Random) -> Self {
        let bound = (hidden as f32).sqrt().recip();
        Self { recurrent: [(); 2].map(|()| params.add(hidden, 4 * hidden, bound, random)), hidden }
    }

    /// The width of its input: four gates in each direction.
    pub fn gates(self) -> usize {
        8 * self.hidden
    }

    /// The width of its output.
    pub fn outputs(self) -> usize {
        2 * self.hidden
    }

    /// Runs over sequences of the given lengths, whose rows follow each other in `gates`.
    pub fn apply(self, tape: &mut Tape<'_>, gates: Var, lengths: &[usize]) -> Var {
        let (params, hidden) = (tape.params, self.hidden);
        let input = tape.value(gates);
        let mut output = Matrix::zeros(input.rows(), self.outputs());
        if !tape.is_training() {
            for (direction, weights) in self.recurrent.into_iter().enumerate() {
                predict(lengths, direction, input, params.packed(weights), &mut output);
            }
            return tape.input(output);
        }
        let passes = [0, 1].map(|direction| {
            let mut pass = Pass::new(lengths, direction, input);
            pass.forward(params.packed(self.recurrent[direction]));
            pass.scatter(&pass.states, &mut output);
            pass
        });
        tape.push(output, move |backward, gradient| {
            let mut gate_gradients = Matrix::zeros(gradient.rows(), 8 * hidden);
            for (mut pass, weights) in passes.into_iter().zip(self.recurrent) {
                pass.backward(pass.gather(&gradient), params.packed_transposed(weights));
                pass.add_weight_gradient(backward.params.get_mut(weights), params.precision());
                pass.scatter(&pass.gates, &mut gate_gradients);
            }
            backward.add(gates, gate_gradients);
        })
    }
}

/// The rows of sequences of these lengths in the order of time steps, longest sequence first, so that a step is one
/// matmul. Each step is a range of that order.
fn by_time(lengths: &[usize], direction: usize) -> (Vec<usize>, Vec<Range<usize>>) {
    let mut sequences = end_to_end(lengths.iter().copied());
    sequences.sort_by_key(|rows| Reverse(rows.len()));
    let (mut order, mut steps) = (Vec::new(), Vec::new());
    for time in 0..sequences.first().map_or(0, Range::len) {
        let start = order.len();
        let running = sequences.iter().take_while(|rows| rows.len() > time);
        order.extend(running.map(|rows| if direction == 0 { rows.start + time } else { rows.end - 1 - time }));
        steps.push(start..order.len());
    }
    (order, steps)
}

/// One step of one sequence. `gates` go from their inputs to their values, and `cell` from its old value to its new one.
fn advance(gates: &mut [f32], cell: &mut [f32], squashed: &mut [f32], state: &mut [f32]) {
    let hidden = cell.len();
    let (switches, content) = gates.split_at_mut(3 * hidden);
    Sigmoid.map_mut(switches);
    Tanh.map_mut(content);
    let [input, forget, output] = [0, 1, 2].map(|gate| &switches[gate * hidden..][..hidden]);
    let (content, squashed) = (&content[..hidden], &mut squashed[..hidden]);
    for unit in 0..hidden {
        cell[unit] = forget[unit] * cell[unit] + input[unit] * content[unit];
        squashed[unit] = cell[unit];
    }
    Tanh.map_mut(squashed);
    state.iter_mut().zip(output.iter().zip(&*squashed)).for_each(|(state, (gate, cell))| *state = gate * cell);
}

/// Fills one direction's half of `output`. Unlike a [`Pass`] it keeps only the last step, which stays in the cache.
fn predict(lengths: &[usize], direction: usize, input: &Matrix, weights: &Dense, output: &mut Matrix) {
    let ((order, steps), hidden) = (by_time(lengths, direction), output.cols() / 2);
    let [mut cells, mut states] = [(); 2].map(|()| Matrix::zeros(lengths.len(), hidden));
    let (mut gates, mut squashed) = (Vec::new(), vec![0.0; hidden]);
    for step in steps {
        let rows = &order[step.clone()];
        gates.clear();
        rows.iter().for_each(|&row| gates.extend_from_slice(&input.row(row)[direction * 4 * hidden..][..4 * hidden]));
        if step.start > 0 {
            weights.add_to(&mut gates, states.row_block(0..rows.len()));
        }
        for (nth, (gates, &row)) in gates.chunks_exact_mut(4 * hidden).zip(rows).enumerate() {
            advance(gates, cells.row_mut(nth), &mut squashed, states.row_mut(nth));
            output.row_mut(row)[direction * hidden..][..hidden].copy_from_slice(states.row(nth));
        }
    }
}

/// One direction's run in training, with its rows [by time](by_time).
struct Pass {
    direction: usize,
    /// The caller's row for each of ours.
    order: Vec<usize>,
    /// Our rows at each time step.
    steps: Vec<Range<usize>>,
    /// Input, forget and output gate, then the new content: their inputs, later their values, last their gradients.
    gates: Matrix,
    cells: Matrix,
    squashed_cells: Matrix,
    states: Matrix,
}

impl Pass {
    fn new(lengths: &[usize], direction: usize, input: &Matrix) -> Self {
        let (order, steps) = by_time(lengths, direction);
        let [cells, squashed_cells, states] = [(); 3].map(|()| Matrix::zeros(order.len(), input.cols() / 8));
        let mut pass = Self { direction, order, steps, gates: Matrix::default(), cells, squashed_cells, states };
        pass.gates = pass.gather(input);
        pass
    }

    /// This direction's half of each of the caller's rows, in our order.
    fn gather(&self, both: &Matrix) -> Matrix {
        let width = both.cols() / 2;
        let mut data = Vec::with_capacity(self.order.len() * width);
        self.order.iter().for_each(|&row| data.extend_from_slice(&both.row(row)[self.direction * width..][..width]));
        Matrix::from_vec(self.order.len(), width, data)
    }

    /// The inverse of [`Pass::gather`].
    fn scatter(&self, ours: &Matrix, both: &mut Matrix) {
        let width = ours.cols();
        for (from, &to) in self.order.iter().enumerate() {
            both.row_mut(to)[self.direction * width..][..width].copy_from_slice(ours.row(from));
        }
    }

    /// The rows one step earlier of the sequences that run at `time`.
    fn before(&self, time: usize) -> Option<Range<usize>> {
        let start = self.steps[time.checked_sub(1)?].start;
        Some(start..start + self.steps[time].len())
    }

    fn forward(&mut self, weights: &Dense) {
        let hidden = self.states.cols();
        for time in 0..self.steps.len() {
            let rows = self.steps[time].clone();
            if let Some(before) = self.before(time) {
                let gates = self.gates.row_block_mut(rows.clone());
                weights.add_to(gates, self.states.row_block(before.clone()));
                self.cells.data_mut().copy_within(before.start * hidden..before.end * hidden, rows.start * hidden);
            }
            for row in rows {
                let Self { gates, cells, squashed_cells, states, .. } = self;
                advance(gates.row_mut(row), cells.row_mut(row), squashed_cells.row_mut(row), states.row_mut(row));
            }
        }
    }

    /// Replaces the gates' values by the gradients of their inputs.
    fn backward(&mut self, mut state_gradients: Matrix, transposed_weights: &Dense) {
        let hidden = self.states.cols();
        let mut cell_gradients = Matrix::zeros(self.steps.first().map_or(0, Range::len), hidden);
        let first_cell = vec![0.0; hidden];
        for time in (0..self.steps.len()).rev() {
            let (rows, before) = (self.steps[time].clone(), self.before(time));
            for (sequence, row) in rows.clone().enumerate() {
                let old_cell = before.as_ref().map_or(&first_cell[..], |rows| self.cells.row(rows.start + sequence));
                let [old_cell, squashed, d_state] =
                    [old_cell, self.squashed_cells.row(row), state_gradients.row(row)].map(|row| &row[..hidden]);
                let carried = &mut cell_gradients.row_mut(sequence)[..hidden];
                let (input, rest) = self.gates.row_mut(row).split_at_mut(hidden);
                let (forget, rest) = rest.split_at_mut(hidden);
                let (output, content) = rest.split_at_mut(hidden);
                let content = &mut content[..hidden];
                for unit in 0..hidden {
                    let (i, f, o, g, c) = (input[unit], forget[unit], output[unit], content[unit], squashed[unit]);
                    let d_cell = carried[unit] + d_state[unit] * o * (1.0 - c * c);
                    input[unit] = d_cell * g * i * (1.0 - i);
                    forget[unit] = d_cell * old_cell[unit] * f * (1.0 - f);
                    output[unit] = d_state[unit] * c * o * (1.0 - o);
                    content[unit] = d_cell * i * (1.0 - g * g);
                    carried[unit] = d_cell * f;
                }
            }
            if let Some(before) = before {
                let sums = state_gradients.row_block_mut(before);
                transposed_weights.add_to(sums, self.gates.row_block(rows));
            }
        }
    }

    fn add_weight_gradient(&self, sum: &mut Matrix, precision: Precision) {
        let earlier: Vec<usize> = (1..self.steps.len()).filter_map(|time| self.before(time)).flatten().collect();
        let later = self.gates.block(self.order.len() - earlier.len()..self.order.len(), 0..self.gates.cols());
        add_outer_products(sum, self.states.gather(&earlier).view(), later, precision);
    }
}
