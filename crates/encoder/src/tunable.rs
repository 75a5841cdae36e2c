//! The encoder on a tape, so that its adapters can learn.

use std::{
    collections::{BTreeMap, BTreeSet},
    convert::Infallible,
    sync::Arc,
};

use birole_learn::{LowRank, Norm, Reversible, Tape, Var};

use crate::{
    Adapters, Description, Encoder, Error, Pieces,
    config::PROJECTIONS,
    layer::{Loader, Scratch, Stored},
};

const DROPOUT: f32 = 0.1;

/// An encoder whose upper layers pass gradients back.
pub struct Tunable<'a> {
    encoder: &'a Encoder,
    layers: Vec<TunableLayer>,
    embeddings: BTreeMap<u32, Vec<f32>>,
}

struct TunableLayer {
    projections: [Arc<Reversible>; PROJECTIONS],
    adapters: [LowRank; PROJECTIONS],
    norms: [Arc<Norm>; 2],
}

impl<'a> Tunable<'a> {
    /// For tapes whose weights are `before` other matrices and then those of `adapters`. It can run only
    /// sentences of `corpus`.
    pub fn new(encoder: &'a Encoder, adapters: &Adapters, before: usize, corpus: &[Pieces]) -> Result<Self, Error> {
        let ends = [&encoder.vocabulary.opening, &encoder.vocabulary.closing];
        let ids: BTreeSet<&u32> = corpus.iter().flat_map(|pieces| &pieces.ids).chain(ends).collect();
        let embeddings = ids.into_iter().map(|&id| Ok((id, encoder.embedding(id)?))).collect::<Result<_, Error>>()?;
        let layers = (adapters.untuned(encoder.layers.len())..encoder.layers.len()).zip(&adapters.layers).map(
            |(index, adapters)| {
                let Stored { projections, norms } = Loader::new(&encoder.weights, &encoder.config).layer(index)?;
                Ok(TunableLayer {
                    projections: projections
                        .map(|(weights, bias)| Arc::new(Reversible::new(&weights, bias, encoder.precision))),
                    adapters: adapters.map(|adapter| adapter.after(before)),
                    norms: norms.map(Arc::new),
                })
            },
        );
        Ok(Self { encoder, layers: layers.collect::<Result<_, Error>>()?, embeddings })
    }

    /// Which encoder it is, and which layers feed what.
    pub fn description(&self) -> &Description {
        self.encoder.description()
    }

    /// The outputs of the `layers` asked for, which must be tuned ones: a row for each subword of each sentence.
    pub fn run(&self, tape: &mut Tape<'_>, sentences: &[&Pieces], layers: &[usize]) -> Vec<Var> {
        let (encoder, heads) = (self.encoder, self.encoder.config.num_attention_heads.get());
        let sequences = encoder.sequences(sentences.iter().copied());
        let Ok((states, rows)) = encoder.embed(&sequences, |id| Ok::<_, Infallible>(self.embeddings[&id].clone()));
        let untuned = encoder.layers.len() - self.layers.len();
        let mut scratch = Scratch::new(states.rows(), &encoder.config);
        let states = encoder.layers[..untuned]
            .iter()
            .fold(states, |states, layer| layer.apply(states, &rows, heads, &mut scratch));
        let mut x = tape.input(states);
        let outputs = self.layers.iter().map(|TunableLayer { projections, adapters, norms }| {
            let projection = |tape: &mut Tape<'_>, nth: usize, x| adapters[nth].apply(tape, &projections[nth], x);
            let close = |tape: &mut Tape<'_>, nth: usize, x, change| {
                let change = tape.dropout(change, DROPOUT);
                let sum = tape.add(x, change);
                tape.normalise(sum, &norms[nth])
            };
            let inputs = projection(tape, 0, x);
            let attention = tape.attend(inputs, rows.clone(), heads);
            let change = projection(tape, 1, attention);
            x = close(tape, 0, x, change);
            let inner = projection(tape, 2, x);
            let inner = tape.gelu(inner);
            let change = projection(tape, 3, inner);
            x = close(tape, 1, x, change);
            x
        });
        let outputs: Vec<Var> = outputs.collect();
        let kept = Vec::from_iter(sequences.iter().zip(&rows).flat_map(|(sequence, rows)| sequence.kept(rows.start)));
        layers.iter().map(|depth| tape.gather(outputs[depth - 1 - untuned], kept.clone())).collect()
    }
}
