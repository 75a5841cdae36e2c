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
//!
//! | To | Use |
//! |---|---|
//! | Read and write files | [`read`], [`write()`], [`Writer`] |
//! | Cut documents into sentences, and align those | [`Documents`] |
//! | Label, align, check or project | [`Labeller`], and for a stream [`Labeller::pipe`] |
//! | Tabulate events, or how predicates are translated | [`Labeller::events`], [`Labeller::add_to_lexicon`] |
//! | Combine several systems' outputs | [`Combiner`] |
//! | Score an output | [`Evaluation`] |
//! | Train, fine-tune or tune a model | [`Training`], [`Tuning`] |
//!
//! Nothing here prints, but for a [`Progress`] bar that the caller makes. Long jobs report to a [`Monitor`].

mod answers;
mod combine;
mod documents;
mod evaluate;
mod input;
mod labeller;
mod ordered_pool;
mod output;
mod pipe;
mod progress;
mod project;

pub use birole_align::Symmetry;
#[doc(hidden)]
pub use birole_answers::EventTable;
pub use birole_answers::{ArgumentRow, EventFields, EventRow, Example, Mapping, RoleMapping, Valency, ValencyRow};
pub use birole_decode::{Constraints, Inference, Merge, Rule, Rules};
pub use birole_formats::{
    Encoding, Entry, Error as ReadError, InputFormat, OutputFormat, Place, ReadLimits, ReadOptions, Records, Which,
    Writer, lacks_text, losses, read, read_dictionary, read_glossary, read_joined, read_json,
};
pub use birole_learn::Precision;
#[cfg(feature = "fuzzing")]
pub use birole_pipeline::model::load_part;
pub use birole_pipeline::{Aligner, Ensemble, Error, Event, InvalidOption, LinkModel, Monitor, Options, View};
pub use birole_record::{
    Argument, Candidate, CharRange, Check, Excerpt, Finding, FindingKind, Frame, InvalidRecord, Link, Origin, Pair,
    Phrase, Record, Role, Severity, Side, Span, Term, Token, TokenRange, Tree,
};
pub use birole_score::Pairing;
pub use birole_train::{Training, TrainingReport, TrainingWarning, Tuning};
pub use birole_views::Predicates;
pub use combine::Combiner;
pub use documents::Documents;
pub use evaluate::{Evaluation, Report};
pub use input::Input;
pub use labeller::{Job, Labeller, unmeasured_languages};
pub use ordered_pool::OrderedPool;
pub use output::write;
pub use progress::Progress;

/// The earlier name of [`OrderedPool`].
#[deprecated(note = "renamed to `OrderedPool`")]
pub type Conveyor<T> = OrderedPool<T>;
/// The earlier name of [`Ensemble`].
#[deprecated(note = "renamed to `Ensemble`")]
pub type Mix = Ensemble;
/// The earlier name of [`ReadLimits`].
#[deprecated(note = "renamed to `ReadLimits`")]
pub type Intake = ReadLimits;
