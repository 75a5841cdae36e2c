//! Finds who did what to whom (PropBank semantic roles) in a sentence and its translation at once, and links the two.
//!
//! ```
//! let labeller = birole::Labeller::new(birole::Options::default())?;
//! let record = labeller.label("法院驳回了上诉。", Some("The court rejected the appeal."))?;
//!
//! let frame = &record.target.as_ref().unwrap().frames[0];
//! assert_eq!(frame.roleset.as_deref(), Some("reject.01"));
//! assert_eq!((frame.arguments[0].role.as_str(), frame.arguments[0].span.text.as_str()), ("ARG0", "The court"));
//! assert_eq!(record.pairs.unwrap()[0].links.len(), 2);
//! # Ok::<(), birole::Error>(())
//! ```

mod check;
mod combine;
mod conveyor;
mod error;
mod labeller;
mod mix;
mod model;
mod options;
mod pipeline;
mod progress;
mod project;
mod train;

pub use birole_align::Symmetry;
pub use birole_decode::{Constraints, Inference, Merge, Rule, Rules};
pub use birole_formats::{InputFormat, Intake};
pub use birole_learn::Precision;
pub use birole_record::{
    Argument, Candidate, CharRange, Check, Excerpt, Finding, FindingKind, Frame, Link, Pair, Phrase, Record, Role,
    Severity, Side, Span, Token, TokenRange, Tree,
};
pub use birole_views::Predicates;
pub use combine::Combiner;
pub use conveyor::Conveyor;
pub use error::Error;
pub use labeller::Labeller;
pub use mix::{Aligner, LinkModel, Mix, View};
#[cfg(feature = "fuzzing")]
pub use model::load_part;
pub use options::Options;
pub use pipeline::unmeasured_languages;
pub use progress::Progress;
pub use train::{Training, TrainingReport, TrainingWarning, Tuning};
