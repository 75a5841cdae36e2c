//! Correcting a labelled corpus: the edits that a person can make, and the file that keeps them.

mod corpus;
mod edit;
mod file;

pub use corpus::{Review, Shown};
pub use edit::Edit;

/// Why something was not done. Each message is whole.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no record at that position.
    #[error("there are only {0} records")]
    NoSuchRecord(usize),
    /// The edit does not suit the record.
    #[error("{0}")]
    Unfit(String),
    /// The edit was made on a record, or a file, that has changed since.
    #[error("{0}")]
    Conflict(String),
    /// The file of corrections cannot be used.
    #[error("{0}")]
    File(String),
}
