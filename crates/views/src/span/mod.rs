//! The `span` view: one network finds predicates, their rolesets and their candidates.

mod inventory;
mod labeller;
mod loss;
mod network;
mod student;

pub use labeller::{Request, SpanLabeller};
pub use loss::Example;
pub use student::Hint;
