//! Picks the best consistent arguments for a predicate, or for a pair of predicates and the links between them.
//!
//! The programs are those of Zhuang and Zong (2010), "Joint Inference for Bilingual Semantic Role Labeling", whose
//! equation numbers are used throughout, and of Koomen, Punyakanok, Roth and Yih (2005), "Generalized Inference with
//! Multiple Semantic Role Labeling Systems". They differ only in how a [`CandidateSet`] is [merged](merge()) and in their
//! [`Rules`]. Tuning solves millions of them, so they go to a branch and bound of their own, not a general solver.
//!
//! # Limits
//! A search weighs at most [`CAP`] candidates a side and stops after [`STEP_BUDGET`] steps, each of order `CAP`
//! squared. Joint inference is one search, and separate inference one for each side. A [`Solution`] says whether either
//! limit was met. Each term of the objective is held to within 1e-9 and saturates at ±4096. A candidate or link whose
//! term is not a finite number is never chosen.
//!
//! ```
//! use birole_decode::{Constraints, Inference, Instance, CandidateSet, Rules, Weights, decode_pair};
//! use birole_record::{Candidate, TokenRange};
//!
//! let agent = |end, score| Candidate { role: "ARG0".parse().unwrap(), tokens: TokenRange::new(0, end), score };
//! let source = CandidateSet::single(vec![agent(1, 0.5), agent(3, 0.4)], TokenRange::new(3, 4));
//! let target = CandidateSet::single(vec![agent(2, 0.9)], TokenRange::new(2, 3));
//! let instance = Instance { source: &source, target: &target, link_scores: &[0.1, 0.9] };
//! let weights = Weights {
//!     source_threshold: 0.2,
//!     target_threshold: 0.2,
//!     link_threshold: 0.4,
//!     target_weight: 1.0,
//!     link_weight: 1.0,
//!     unlinked_penalty: 0.1,
//! };
//! let rules = Rules::zhuang();
//! let source = |inference| decode_pair(&instance, inference, Constraints::default(), rules, &weights).source;
//! assert_eq!(source(Inference::Separate), [0]);
//! assert_eq!(source(Inference::Joint), [1], "the translation vouches for the runner-up");
//! ```

mod bound;
mod candidate_set;
mod decode;
mod linear;
mod linking;
mod merge;
mod node_set;
mod program;
mod rules;
mod search;
mod settings;
mod shortlist;
mod side;
#[cfg(test)]
mod tests;

pub use candidate_set::CandidateSet;
pub use decode::{Instance, Solution, decode_one, decode_pair};
pub use linear::LinearProgram;
pub use merge::{Merge, MergeError, Output, OutputKind, RoleFrequencies, merge};
pub use rules::{Rule, RuleError, Rules};
pub use search::STEP_BUDGET;
pub use settings::{Constraints, Inference, InferenceError, Weights};
pub use shortlist::{CAP, FLOOR, shortlist};
