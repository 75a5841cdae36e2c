//! The encoder's sizes, from its `config.json`.

use std::{num::NonZeroUsize, path::Path};

use serde::{Deserialize, Serialize};

use crate::Error;

/// A layer has four linear projections: into queries, keys and values, out of the attention, and into and out of its inner width.
pub(crate) const PROJECTIONS: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Config {
    pub(crate) hidden_size: usize,
    intermediate_size: usize,
    pub(crate) num_attention_heads: NonZeroUsize,
    pub(crate) layer_norm_eps: f32,
    pub(crate) max_position_embeddings: usize,
    pub(crate) vocab_size: usize,
}

impl Config {
    pub(crate) fn open(path: &Path, model_type: &str) -> Result<Self, Error> {
        let text = std::fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
        let json: serde_json::Value = serde_json::from_str(&text).map_err(|error| Error::file(path, error))?;
        if json["model_type"] != model_type {
            let problem = format!("this is another encoder: its model_type is {}", json["model_type"]);
            return Err(Error::file(path, problem));
        }
        let config = Self::deserialize(json).map_err(|error| Error::file(path, error))?;
        if config.is_usable() { Ok(config) } else { Err(Error::file(path, "its sizes describe no usable encoder")) }
    }

    pub(crate) fn is_usable(&self) -> bool {
        let widths = self.num_attention_heads.get()..=1 << 16;
        let sized = widths.contains(&self.hidden_size) && widths.contains(&self.intermediate_size);
        sized && self.max_position_embeddings >= 16
    }

    /// The inputs and outputs of each of a layer's projections.
    pub(crate) fn shapes(&self) -> [(usize, usize); PROJECTIONS] {
        let (width, inner) = (self.hidden_size, self.intermediate_size);
        [(width, 3 * width), (width, width), (width, inner), (inner, width)]
    }
}
