//! How good an output is: role, pair, link and word-link scores, and whether a difference between two is real.
//!
//! Roles are scored by the rules of the CoNLL-2005 shared task (Carreras and Màrquez 2005). [`count_arguments`]
//! applies them to one frame, cheaply enough for a training loop, and [`Scorer`] to whole records.
//!
//! ```
//! use birole_record::TokenRange;
//!
//! let argument = |role: &str, start, end| (role.parse().unwrap(), TokenRange::new(start, end));
//! let gold = [argument("ARG0", 0, 2), argument("ARG1", 3, 5)];
//! let counts = birole_score::count_arguments(&gold, &[argument("ARG0", 0, 2)]);
//! assert_eq!((counts.precision(), counts.recall()), (100.0, 50.0));
//! ```

mod arguments;
mod bootstrap;
mod calibration;
mod counts;
mod errors;
mod matching;
mod pairs;
mod ranking;
mod scorer;
mod scores;
mod trees;
mod word_links;

pub use arguments::count_arguments;
pub use bootstrap::{Bootstrap, Difference};
pub use calibration::Calibration;
pub use counts::{Accuracy, Counts};
pub use errors::{Diagnosis, Kind, Mistake, Quote};
pub use ranking::{area_under_curve, spearman};
pub use scorer::{Pairing, Scorer};
pub use scores::{Scores, SideScores};
pub use trees::{Attachments, count_attachments, count_brackets};
pub use word_links::{WordLinkCounts, count_word_links};
