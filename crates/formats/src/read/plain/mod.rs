//! Plain text, a record or a word on each line.

pub(super) mod dictionary;
pub(super) mod lines;
pub(super) mod two_files;
