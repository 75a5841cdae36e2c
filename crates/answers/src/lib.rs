//! What labels say of a corpus: who did what to whom, a row for each event, and how each Chinese predicate is translated.
//!
//! All is read off the records and the frame lexicon, so labelled files need no encoder.

mod events;
mod heads;
mod light_verbs;
mod negation;
mod participants;
mod sentence;
mod tables;
mod valency;

pub use events::{ArgumentRow, EventFields, EventRow, events};
pub use tables::EventTable;
pub use valency::{Example, Mapping, RoleMapping, Valency, ValencyRow};
