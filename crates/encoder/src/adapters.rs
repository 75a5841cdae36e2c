//! What tuning changes in the encoder. It is merged into the weights as they are loaded, so it costs nothing to run.

use birole_learn::{LowRank, Matrix, Params, Random};
use serde::{Deserialize, Serialize};

use crate::{DEPTH, Encoder, config::Config, layer::PRODUCTS};

const RANK: usize = 32;

/// A low-rank change to each weight matrix of the topmost layers. The default changes nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Adapters {
    pub(crate) layers: Vec<[LowRank; PRODUCTS]>,
    /// Their weights.
    pub params: Params,
}

impl Adapters {
    /// Gives each layer that has none new adapters, which change nothing until they are trained.
    pub fn cover_all_layers(&mut self, encoder: &Encoder, random: &mut Random) {
        let (shapes, untuned) = (encoder.config.shapes(), self.untuned());
        let new = |_| shapes.map(|(inputs, outputs)| LowRank::new(&mut self.params, inputs, outputs, RANK, random));
        self.layers.splice(..0, Vec::from_iter((0..untuned).map(new)));
    }

    /// How many of the lowest layers have no adapters.
    pub(crate) fn untuned(&self) -> usize {
        DEPTH.saturating_sub(self.layers.len())
    }

    pub(crate) fn fit(&self, config: &Config) -> bool {
        let mut adapters = self.layers.iter().flat_map(|layer| layer.iter().zip(config.shapes()));
        adapters.all(|(adapter, shape)| adapter.fits(&self.params, shape))
    }

    /// Adds the change of one product of the layer at `index` to its weights.
    pub(crate) fn merge(&self, index: usize, product: usize, weights: &mut Matrix) {
        if let Some(layer) = index.checked_sub(self.untuned()).and_then(|index| self.layers.get(index)) {
            layer[product].merge(&self.params, weights);
        }
    }
}
