//! The `span` view: one network finds predicates, their rolesets and their candidates.

mod inventory;
mod labeller;
mod lesson;
mod network;

pub use labeller::{Analysis, Predicate, Request, SpanLabeller};
pub use lesson::Example;
