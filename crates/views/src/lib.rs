//! Predicates, and the labeller that proposes their arguments.
//!
//! A *view* turns a sentence and a predicate into candidates: spans with a probability for each role, the runners-up
//! too. The `span` view is a neural network on the encoder's vectors, one for both languages.

mod analysis;
mod light_verbs;
mod predicates;
mod rolesets;
mod span;
mod trees;

pub use analysis::{Analysis, Predicate};
pub use birole_syntax::Sentence;
pub use light_verbs::light_verb_nouns;
pub use predicates::{Predicates, is_verb};
pub use rolesets::lemmas;
pub use span::{Example, Hint, Request, SpanLabeller};
pub use trees::{Learner, PruningRecall, TreeExample, TreeLabellers};
