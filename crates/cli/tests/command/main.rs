//! The `birole` command, run as a user runs it.

mod answers;
mod check;
mod combine;
mod common;
mod convert;
mod documents;
mod eval;
mod failures;
mod files;
mod hub;
mod label;
mod long_runs;
mod papers;
mod project;
mod small;
mod streams;
mod train;
