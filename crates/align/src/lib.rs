//! What corresponds to what in a text and its translation: sentences, word links, predicate pairs and argument links.

mod arguments;
mod pairs;
mod projection;
mod rescoring;
mod sentences;
mod statistical;
mod words;

pub use arguments::{FeatureSet, LinkFeatures, LinkModel, Proposal};
pub use pairs::pair_predicates;
pub use projection::Phrases;
pub use rescoring::{LIKELY, Rescorer, RescorerFeatures, keep_likely};
pub use sentences::{Embedded, Group, SentenceAligner};
pub use statistical::{StatisticalAligner, Symmetry, UnknownSymmetry};
pub use words::{Alignment, LinkOutOfRange, Subwords, WordAligner};
