//! A model, and the stages that take a record from raw text to linked frames.
//!
//! Training and checking build on this crate. Programs use it through `birole`.

mod analysis;
mod ensemble;
mod error;
pub mod model;
mod monitor;
mod options;
mod pipeline;
mod settings;
pub mod stages;

pub use analysis::{Analysis, PairAnalysis};
pub use ensemble::{Aligner, Ensemble, LinkModel, View};
pub use error::{Error, InvalidOption};
pub use monitor::{Event, Monitor, Task};
pub use options::Options;
pub use pipeline::{BATCH, Pipeline};
