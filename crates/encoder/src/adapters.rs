//! What tuning changes in the encoder. It is merged into the weights as they are loaded, so it costs nothing to run.

use birole_learn::{LowRank, Matrix, Params, Random};
use serde::{Deserialize, Serialize};

use crate::config::{Config, PROJECTIONS};

const RANK: usize = 32;

/// A low-rank change to each weight matrix of the topmost layers. The default changes nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Adapters {
    pub(crate) layers: Vec<[LowRank; PROJECTIONS]>,
    /// Their weights.
    pub params: Params,
}

impl Adapters {
    pub(crate) fn cover_all_layers(&mut self, config: &Config, depth: usize, random: &mut Random) {
        let (shapes, untuned) = (config.shapes(), self.untuned(depth));
        let new = |_| shapes.map(|(inputs, outputs)| LowRank::new(&mut self.params, inputs, outputs, RANK, random));
        self.layers.splice(..0, Vec::from_iter((0..untuned).map(new)));
    }

    /// How many of the lowest of `depth` layers have no adapters.
    pub(crate) fn untuned(&self, depth: usize) -> usize {
        depth.saturating_sub(self.layers.len())
    }

    pub(crate) fn fit(&self, config: &Config) -> bool {
        let mut adapters = self.layers.iter().flat_map(|layer| layer.iter().zip(config.shapes()));
        adapters.all(|(adapter, shape)| adapter.fits(&self.params, shape))
    }

    /// Adds the change of one projection of the layer at `index`, of `depth`, to its weights.
    pub(crate) fn merge(&self, index: usize, depth: usize, projection: usize, weights: &mut Matrix) {
        if let Some(layer) = index.checked_sub(self.untuned(depth)).and_then(|index| self.layers.get(index)) {
            layer[projection].merge(&self.params, weights);
        }
    }
}
