//! CSV and TSV.

pub(super) mod argument_rows;
pub(super) mod cells;
pub(super) mod columns;
mod layout;
pub(super) mod sheet;
pub(super) mod xlsx;
