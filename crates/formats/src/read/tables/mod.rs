//! CSV and TSV.

pub(super) mod argument_rows;
pub(super) mod cells;
pub(super) mod columns;
pub(super) mod sheet;
