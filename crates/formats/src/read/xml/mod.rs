//! Formats in XML.

mod entities;
pub(super) mod frame_files;
mod segment;
pub(super) mod stream;
pub(super) mod tbx;
pub(super) mod tmx;
mod tree;
pub(super) mod xliff;
