//! What corresponds to what in a sentence and its translation: word links, predicate pairs and argument links.

mod arguments;
mod pairs;
mod projection;
mod rescoring;
mod statistical;
mod words;

pub use arguments::{FeatureSet, LinkFeatures, LinkModel, Proposal};
pub use pairs::pair_predicates;
pub use projection::Phrases;
pub use rescoring::{LIKELY, Rescorer, RescorerFeatures, keep_likely};
pub use statistical::{StatisticalAligner, Symmetry, UnknownSymmetry};
pub use words::{Alignment, LinkOutOfRange, Subwords, WordAligner};
