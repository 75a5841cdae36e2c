//! The `birole` command, run as a user runs it.

mod combine;
mod common;
mod convert;
mod eval;
mod failures;
mod hub;
mod label;
mod papers;
mod train;
