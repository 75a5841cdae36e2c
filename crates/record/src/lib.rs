//! The data that every stage shares: tokens, trees, spans, roles, frames, pairs and the frame lexicon. No I/O.
//!
//! A [`Record`] serialises to, and deserialises from, one line of the product's JSON Lines format.

mod bounds;
mod check;
mod cursor;
mod frame;
pub mod json;
mod language;
mod lexicon;
mod range;
mod record;
mod role;
mod side;
mod tree;
mod validate;

pub use bounds::Bounds;
pub use check::{Check, Excerpt, Finding, FindingKind, Severity, Term};
pub use cursor::Cursor;
pub use frame::{Argument, Candidate, Frame, Span, is_light_roleset};
pub use language::Language;
pub use lexicon::{Alias, Lexicon, NumberedRole, Roleset};
pub use range::{CharRange, TokenRange};
pub use record::{Link, Pair, Record, WordLink};
pub use role::{Role, RoleError};
pub use side::{Origin, Side, Token};
pub use tree::{Phrase, Tree};
pub use validate::{InvalidRecord, find_cycle};
