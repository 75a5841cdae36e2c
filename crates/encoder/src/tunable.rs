//! The encoder on a tape, so that it can learn: a pretrained one through its adapters, and a bundled one whole.

use std::{
    collections::{BTreeMap, BTreeSet},
    convert::Infallible,
    sync::Arc,
};

use birole_learn::{Compact, LearntNorm, Linear, LowRank, Norm, Params, Reversible, Tape, Var};

use crate::{
    Adapters, Bundle, Description, Encoder, Error, Pieces,
    config::PROJECTIONS,
    encoder::Origin,
    layer::{Scratch, Stored},
};

/// A bundled encoder has none: it learns from a teacher's labels for more text than it could memorise.
const DROPOUT: f32 = 0.1;

/// An encoder whose upper layers pass gradients back.
pub struct Tunable<'a> {
    encoder: &'a Encoder,
    layers: Vec<TunableLayer>,
    embeddings: BTreeMap<u32, Vec<f32>>,
}

enum TunableLayer {
    Adapted { projections: [Arc<Reversible>; PROJECTIONS], adapters: [LowRank; PROJECTIONS], norms: [Arc<Norm>; 2] },
    Whole { projections: [Linear; PROJECTIONS], norms: [LearntNorm; 2] },
}

impl TunableLayer {
    fn project(&self, tape: &mut Tape<'_>, nth: usize, x: Var) -> Var {
        match self {
            Self::Adapted { projections, adapters, .. } => adapters[nth].apply(tape, &projections[nth], x),
            Self::Whole { projections, .. } => projections[nth].apply(tape, x),
        }
    }

    /// Ends the attention (0) or the feed-forward block (1), which found this `change` to `x`.
    fn close(&self, tape: &mut Tape<'_>, nth: usize, x: Var, change: Var) -> Var {
        let change = if matches!(self, Self::Adapted { .. }) { tape.dropout(change, DROPOUT) } else { change };
        let sum = tape.add(x, change);
        match self {
            Self::Adapted { norms, .. } => tape.normalise(sum, &norms[nth]),
            Self::Whole { norms, .. } => norms[nth].apply(tape, sum),
        }
    }
}

impl<'a> Tunable<'a> {
    /// Appends what learns to `params`: all the layers of a bundled encoder, and else `adapters`. It can run only
    /// sentences of `corpus`.
    pub fn new(
        encoder: &'a Encoder,
        adapters: &Adapters,
        params: &mut Params,
        corpus: &[Pieces],
    ) -> Result<Self, Error> {
        let ends = [&encoder.vocabulary.opening, &encoder.vocabulary.closing];
        let ids: BTreeSet<&u32> = corpus.iter().flat_map(|pieces| &pieces.ids).chain(ends).collect();
        let embeddings = ids.into_iter().map(|&id| Ok((id, encoder.embedding(id)?))).collect::<Result<_, Error>>()?;
        let layers = match &encoder.origin {
            Origin::Bundle(bundle) => Vec::from_iter(bundle.layers.iter().map(|layer| {
                let Stored { projections, norms } = layer.map(Compact::to_matrix);
                let projections = projections.map(|(weights, bias)| Linear::from_weights(params, &weights, bias));
                TunableLayer::Whole { projections, norms: norms.map(|norm| LearntNorm::new(params, norm)) }
            })),
            Origin::Pretrained(pretrained) => {
                let (before, depth) = (params.values().len(), encoder.layers.len());
                params.set_values(params.values().chain(adapters.params.values()).cloned().collect());
                let layers = (adapters.untuned(depth)..depth).zip(&adapters.layers).map(|(index, adapters)| {
                    let Stored { projections, norms } = pretrained.loader().layer(index)?;
                    Ok(TunableLayer::Adapted {
                        projections: projections
                            .map(|(weights, bias)| Arc::new(Reversible::new(&weights, bias, encoder.precision))),
                        adapters: adapters.map(|adapter| adapter.after(before)),
                        norms: norms.map(Arc::new),
                    })
                });
                layers.collect::<Result<_, Error>>()?
            }
        };
        Ok(Self { encoder, layers, embeddings })
    }

    /// The encoder with the layers that `params` have learnt, if it is a bundled one.
    pub fn bundle(&self, params: &Params) -> Option<Bundle<'static>> {
        let Origin::Bundle(start) = &self.encoder.origin else { return None };
        let layers = self.layers.iter().map(|layer| {
            let TunableLayer::Whole { projections, norms } = layer else { return None };
            let projections = projections.map(|linear| linear.to_weights(params));
            Some(Stored { projections, norms: norms.map(|norm| norm.to_norm(params)) }.map(Compact::in_8_bits))
        });
        Some(Bundle { layers: layers.collect::<Option<_>>()?, ..Bundle::clone(start) })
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
        let mut scratch = Scratch::default().fitted(if untuned > 0 { states.rows() } else { 0 }, &encoder.config);
        let states = encoder.layers[..untuned]
            .iter()
            .fold(states, |states, layer| layer.apply(states, &rows, heads, &mut scratch));
        let mut x = tape.input(states);
        let outputs = self.layers.iter().map(|layer| {
            let inputs = layer.project(tape, 0, x);
            let attention = tape.attend(inputs, rows.clone(), heads);
            let change = layer.project(tape, 1, attention);
            x = layer.close(tape, 0, x, change);
            let inner = layer.project(tape, 2, x);
            let inner = tape.gelu(inner);
            let change = layer.project(tape, 3, inner);
            x = layer.close(tape, 1, x, change);
            x
        });
        let outputs: Vec<Var> = outputs.collect();
        let kept = Vec::from_iter(sequences.iter().zip(&rows).flat_map(|(sequence, rows)| sequence.kept(rows.start)));
        layers.iter().map(|depth| tape.gather(outputs[depth - 1 - untuned], kept.clone())).collect()
    }
}
