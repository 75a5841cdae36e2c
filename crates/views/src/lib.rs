//! Predicates, and the labeller that proposes their arguments.
//!
//! A *view* turns a sentence and a predicate into candidates: spans with a probability for each role, the runners-up
//! too. The `span` view is a neural network on the encoder's vectors, one for both languages.

mod predicates;
mod rolesets;
mod sentence;
mod span;

pub use predicates::{Predicates, is_verb};
pub use sentence::{LAYERS, Sentence};
pub use span::{Analysis, Course, Example, Predicate, Request, SpanLabeller, Trainer};
