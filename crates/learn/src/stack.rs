//! Reads a batch of sequences, laid end to end, through several recurrent layers.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{BiLstm, Linear, Params, Random, Tape, Var};

/// BiLSTM layers, each after the first added to its input.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stack(Vec<(Linear, BiLstm)>);

impl Stack {
    /// Adds the weights of `layers` layers, with `hidden` units in each direction, to `params`.
    pub fn new(params: &mut Params, inputs: usize, hidden: usize, layers: usize, random: &mut Random) -> Self {
        let layers = (0..layers).map(|layer| {
            let lstm = BiLstm::new(params, hidden, random);
            (Linear::new(params, if layer == 0 { inputs } else { lstm.outputs() }, lstm.gates(), random), lstm)
        });
        Self(layers.collect())
    }

    /// How many layers it has.
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Runs over sequences of the given lengths, with dropout at that rate before and after each layer.
    pub fn apply(&self, tape: &mut Tape<'_>, input: Var, lengths: &[usize], dropout: f32) -> Var {
        let mut states = tape.dropout(input, dropout);
        for (layer, (linear, lstm)) in self.0.iter().enumerate() {
            let gates = linear.apply(tape, states);
            let output = lstm.apply(tape, gates, lengths);
            tape.discard(gates);
            let output = tape.dropout(output, dropout);
            states = if layer == 0 { output } else { tape.add(states, output) };
        }
        states
    }
}

/// The rows of things with these lengths, laid end to end.
pub fn end_to_end(lengths: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    let rows = lengths.into_iter().scan(0, |end, length| {
        *end += length;
        Some(*end - length..*end)
    });
    rows.collect()
}
