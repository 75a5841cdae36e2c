//! What tuning changes in the encoder. It is merged into the weights as they are loaded, so it costs nothing to run.

use birole_learn::{LowRank, Matrix, Params, Random};
use serde::{Deserialize, Serialize};

use crate::{DEPTH, Encoder, config::Config, layer::PRODUCTS};

/// The lowest layers stay as they are, which saves a quarter of the way back through the encoder in training.
pub(crate) const UNTUNED: usize = 2;
const RANK: usize = 32;

/// A low-rank change to each product of the upper layers. The default changes nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Adapters {
    pub(crate) layers: Vec<[LowRank; PRODUCTS]>,
    /// Their weights.
    pub params: Params,
}

impl Adapters {
    /// Adapters to be trained.
    pub fn new(encoder: &Encoder, random: &mut Random) -> Self {
        let (mut params, shapes) = (Params::default(), encoder.config.shapes());
        let layers = (UNTUNED..DEPTH)
            .map(|_| shapes.map(|(inputs, outputs)| LowRank::new(&mut params, inputs, outputs, RANK, random)));
        Self { layers: layers.collect(), params }
    }

    pub(crate) fn fit(&self, config: &Config) -> bool {
        let mut adapters = self.layers.iter().flat_map(|layer| layer.iter().zip(config.shapes()));
        adapters.all(|(adapter, shape)| adapter.fits(&self.params, shape))
    }

    /// Adds the change of one product of the layer at `index` to its weights.
    pub(crate) fn merge(&self, index: usize, product: usize, weights: &mut Matrix) {
        if let Some(layer) = index.checked_sub(UNTUNED).and_then(|index| self.layers.get(index)) {
            layer[product].merge(&self.params, weights);
        }
    }
}
