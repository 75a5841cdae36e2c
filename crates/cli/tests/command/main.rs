//! The `birole` command, run as a user runs it.

mod combine;
mod common;
mod convert;
mod eval;
mod failures;
mod hub;
mod label;
mod long_runs;
mod papers;
mod train;
