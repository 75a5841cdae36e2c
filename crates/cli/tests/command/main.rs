//! The `birole` command, run as a user runs it.

mod common;
mod eval;
mod failures;
mod label;
mod train;
