//! Reverse-mode differentiation over matrices, and the steps that have no weights.

use rand::RngCore;

use crate::{Gradients, Matrix, Params, Random, add_scaled};

/// A matrix computed on a [`Tape`].
#[derive(Clone, Copy, Debug)]
pub struct Var(usize);

/// Passes the gradient of a step's output on to its inputs and weights.
type Step<'p> = Box<dyn FnOnce(&mut Backward<'_>, Matrix) + 'p>;

/// One run of a network.
pub struct Tape<'p> {
    pub(crate) params: &'p Params,
    values: Vec<Matrix>,
    steps: Vec<Option<Step<'p>>>,
    /// Present in training only.
    random: Option<Random>,
    loss: f32,
    loss_gradients: Vec<(Var, Matrix)>,
}

/// The state of the walk back along a tape.
pub(crate) struct Backward<'a> {
    values: &'a [Matrix],
    gradients: Vec<Option<Matrix>>,
    pub(crate) params: &'a mut Gradients,
}

impl<'a> Backward<'a> {
    pub(crate) fn value(&self, var: Var) -> &'a Matrix {
        &self.values[var.0]
    }

    pub(crate) fn gradient(&mut self, var: Var) -> &mut Matrix {
        let value = self.value(var);
        self.gradients[var.0].get_or_insert_with(|| Matrix::zeros(value.rows(), value.cols()))
    }

    fn add_borrowed(&mut self, var: Var, gradient: &Matrix) {
        match &mut self.gradients[var.0] {
            Some(sum) => sum.add(gradient),
            empty => *empty = Some(gradient.clone()),
        }
    }

    pub(crate) fn add(&mut self, var: Var, gradient: Matrix) {
        match &mut self.gradients[var.0] {
            Some(sum) => sum.add(&gradient),
            empty => *empty = Some(gradient),
        }
    }
}

impl<'p> Tape<'p> {
    /// A run that only predicts: no dropout, and nothing kept for gradients.
    pub fn new(params: &'p Params) -> Self {
        Self { params, values: Vec::new(), steps: Vec::new(), random: None, loss: 0.0, loss_gradients: Vec::new() }
    }

    /// A run that learns, drawing its dropout from `random`.
    pub fn training(params: &'p Params, random: Random) -> Self {
        Self { random: Some(random), ..Self::new(params) }
    }

    /// What a step computed.
    pub fn value(&self, var: Var) -> &Matrix {
        &self.values[var.0]
    }

    /// A constant.
    pub fn input(&mut self, value: Matrix) -> Var {
        self.values.push(value);
        self.steps.push(None);
        Var(self.values.len() - 1)
    }

    /// Frees a value that no later step reads, unless the way back needs it.
    pub fn discard(&mut self, var: Var) {
        if !self.is_training() {
            self.values[var.0] = Matrix::default();
        }
    }

    pub(crate) fn is_training(&self) -> bool {
        self.random.is_some()
    }

    pub(crate) fn push(&mut self, value: Matrix, step: impl FnOnce(&mut Backward<'_>, Matrix) + 'p) -> Var {
        let var = self.input(value);
        if self.is_training() {
            self.steps[var.0] = Some(Box::new(step));
        }
        var
    }

    /// Whether any weight lies behind `var`; a constant's gradient need not be computed.
    pub(crate) fn learns(&self, var: Var) -> bool {
        self.steps[var.0].is_some()
    }

    /// Adds a term to the loss, with its gradient with respect to `var`.
    pub fn add_loss(&mut self, loss: f32, var: Var, gradient: Matrix) {
        self.loss += loss;
        self.loss_gradients.push((var, gradient));
    }

    /// Adds the gradient of the summed losses to `params`, and returns that sum.
    pub fn backward(self, params: &mut Gradients) -> f32 {
        let mut backward = Backward { values: &self.values, gradients: vec![None; self.values.len()], params };
        self.loss_gradients.into_iter().for_each(|(var, gradient)| backward.add(var, gradient));
        for (index, step) in self.steps.into_iter().enumerate().rev() {
            if let (Some(step), Some(gradient)) = (step, backward.gradients[index].take()) {
                step(&mut backward, gradient);
            }
        }
        self.loss
    }

    /// `a + b`.
    pub fn add(&mut self, a: Var, b: Var) -> Var {
        let (first, second) = (self.value(a), self.value(b));
        assert_eq!(first.cols(), second.cols(), "only matrices of one shape add");
        let sums = first.data().iter().zip(second.data()).map(|(a, b)| a + b).collect();
        self.push(Matrix::from_vec(first.rows(), first.cols(), sums), move |backward, gradient| {
            backward.add_borrowed(a, &gradient);
            backward.add(b, gradient);
        })
    }

    /// The chosen rows of `x`; one may be chosen many times.
    pub fn gather(&mut self, x: Var, rows: Vec<usize>) -> Var {
        self.push(self.value(x).gather(&rows), move |backward, gradient| {
            let sum = backward.gradient(x);
            rows.iter().enumerate().for_each(|(from, &to)| add_scaled(sum.row_mut(to), 1.0, gradient.row(from)));
        })
    }

    /// A matrix `width` wide, each of whose values comes from the same row of `x`, at `source(row, column)`.
    pub fn spread(&mut self, x: Var, width: usize, source: impl Fn(usize, usize) -> usize + 'p) -> Var {
        let values = self.value(x);
        let rows = values.rows();
        let cells = move || (0..rows).flat_map(move |row| (0..width).map(move |column| (row, column)));
        let spread = cells().map(|(row, column)| values.row(row)[source(row, column)]).collect();
        self.push(Matrix::from_vec(rows, width, spread), move |backward, gradient| {
            let sum = backward.gradient(x);
            cells().for_each(|(row, column)| sum.row_mut(row)[source(row, column)] += gradient.row(row)[column]);
        })
    }

    /// `a · bᵀ`.
    pub fn times_transposed(&mut self, a: Var, b: Var) -> Var {
        self.push(self.value(a).times_transposed(self.value(b)), move |backward, gradient| {
            backward.add(a, gradient.view().times(backward.value(b).view()));
            backward.add(b, gradient.view().transposed().times(backward.value(a).view()));
        })
    }

    /// Negative values become 0.
    pub fn relu(&mut self, x: Var) -> Var {
        let input = self.value(x);
        let values = input.data().iter().map(|&value| if value > 0.0 { value } else { 0.0 }).collect();
        self.push(Matrix::from_vec(input.rows(), input.cols(), values), move |backward, mut gradient| {
            let inputs = backward.value(x).data();
            gradient.data_mut().iter_mut().zip(inputs).for_each(|(it, &input)| *it *= f32::from(input > 0.0));
            backward.add(x, gradient);
        })
    }

    /// In training, zeroes each value with probability `rate` and scales up the rest.
    pub fn dropout(&mut self, x: Var, rate: f32) -> Var {
        let Some(random) = self.random.as_mut().filter(|_| rate > 0.0) else { return x };
        let mut draws = vec![0; self.values[x.0].data().len()];
        random.fill_bytes(&mut draws);
        let dropped = (rate * 256.0) as u8;
        let scale = 256.0 / (256.0 - f32::from(dropped));
        let apply = move |mut matrix: Matrix| {
            let factors = draws.iter().map(|&draw| if draw >= dropped { scale } else { 0.0 });
            matrix.data_mut().iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
            matrix
        };
        let value = apply(self.value(x).clone());
        if !self.learns(x) {
            return self.input(value);
        }
        self.push(value, move |backward, gradient| backward.add(x, apply(gradient)))
    }
}
