//! A matrix stored in 8 or 4 bits a value, with a scale for each row.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::Matrix;

/// The shares of a row's largest value that are tried as its range. With few bits, clipping it pays.
const RANGES: [f32; 5] = [1.0, 0.9, 0.8, 0.7, 0.6];

/// A rounded matrix. Deserialised, it borrows its values.
#[derive(Clone, Serialize, Deserialize)]
pub struct Compact<'a> {
    pub(crate) cols: usize,
    /// Whether a byte holds two values, the first in its low half.
    pub(crate) is_halved: bool,
    /// For each row, what one step is worth.
    pub(crate) scales: Vec<f32>,
    /// Signed steps.
    #[serde(borrow, with = "serde_bytes")]
    pub(crate) bytes: Cow<'a, [u8]>,
}

impl Compact<'_> {
    /// Rounds `matrix` to 8 bits.
    pub fn in_8_bits(matrix: &Matrix) -> Self {
        Self::new(matrix, i8::MAX.into(), &RANGES[..1])
    }

    /// Rounds `matrix`, which has an even number of columns, to 4 bits.
    pub fn in_4_bits(matrix: &Matrix) -> Self {
        let whole = Self::new(matrix, 7.0, &RANGES);
        let bytes = whole.bytes.as_chunks().0.iter().map(|[low, high]| low & 15 | high << 4).collect();
        Self { is_halved: true, bytes, ..whole }
    }

    fn new(matrix: &Matrix, limit: f32, ranges: &[f32]) -> Self {
        let steps = |value: f32, scale: f32| (value / scale).round().clamp(-limit - 1.0, limit);
        let (mut scales, mut bytes) = (Vec::new(), Vec::with_capacity(matrix.data().len()));
        for row in (0..matrix.rows()).map(|row| matrix.row(row)) {
            let widest = row.iter().fold(1e-20, |most, value| value.abs().max(most)) / limit;
            let error = |scale| row.iter().map(|&value| (value - steps(value, scale) * scale).powi(2)).sum::<f32>();
            let tried = ranges.iter().map(|range| range * widest);
            let scale = tried.min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(widest);
            bytes.extend(row.iter().map(|&value| steps(value, scale) as i8 as u8));
            scales.push(scale);
        }
        Self { cols: matrix.cols(), is_halved: false, scales, bytes: bytes.into() }
    }

    /// A copy that borrows nothing.
    pub fn to_owned(&self) -> Compact<'static> {
        Compact {
            cols: self.cols,
            is_halved: self.is_halved,
            scales: self.scales.clone(),
            bytes: self.bytes.to_vec().into(),
        }
    }

    /// Whether it has this many rows and columns, and all their values.
    pub fn has_shape(&self, rows: usize, cols: usize) -> bool {
        let values = self.bytes.len() << u8::from(self.is_halved);
        (self.scales.len(), self.cols, Some(values)) == (rows, cols, rows.checked_mul(cols))
            && (!self.is_halved || cols.is_multiple_of(2))
    }

    /// Appends one row's values to `out`.
    pub fn append_row(&self, row: usize, out: &mut Vec<f32>) {
        let (length, scale) = (self.cols >> u8::from(self.is_halved), self.scales[row]);
        let bytes = self.bytes[row * length..][..length].iter().map(|&byte| byte as i8);
        if self.is_halved {
            out.extend(bytes.flat_map(|byte| [byte << 4 >> 4, byte >> 4]).map(|steps| f32::from(steps) * scale));
        } else {
            out.extend(bytes.map(|steps| f32::from(steps) * scale));
        }
    }

    /// All its values.
    pub fn to_matrix(&self) -> Matrix {
        let mut values = Vec::with_capacity(self.scales.len() * self.cols);
        (0..self.scales.len()).for_each(|row| self.append_row(row, &mut values));
        Matrix::from_vec(self.scales.len(), self.cols, values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_to_the_nearest_step_of_their_row() {
        let matrix = Matrix::from_vec(3, 4, vec![7.0, -7.0, 2.9, -0.2, 0.0, 0.0, 0.0, 0.0, 14.0, -2.0, 0.0, 6.0]);
        let halved = Compact::in_4_bits(&matrix);
        assert_eq!(halved.to_matrix().data(), [7.0, -7.0, 3.0, 0.0, 0.0, 0.0, 0.0, 0.0, 14.0, -2.0, 0.0, 6.0]);
        assert!(halved.has_shape(3, 4) && !halved.has_shape(4, 3) && halved.bytes.len() == 6);
        let bytes = Compact::in_8_bits(&Matrix::from_vec(1, 3, vec![-127.0, 20.4, 0.6]));
        assert_eq!(bytes.to_matrix().data(), [-127.0, 20.0, 1.0]);
    }
}
