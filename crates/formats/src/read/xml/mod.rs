//! Formats in XML.

pub(super) mod entities;
pub(super) mod frame_files;
pub(super) mod tbx;
pub(super) mod tmx;
mod tree;
