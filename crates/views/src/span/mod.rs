//! The `span` view: one network finds predicates, their rolesets and their candidates.

mod course;
mod labeller;
mod lesson;
mod network;
mod trainer;

pub use course::Course;
pub use labeller::{Analysis, Predicate, Request, SpanLabeller};
pub use lesson::Example;
pub use trainer::Trainer;
