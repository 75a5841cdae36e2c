//! Raw encoder vectors mostly encode the language and the topic, and a few outlier dimensions dominate their cosines.
//! Centring and scaling them leaves what distinguishes the words of one sentence.

use std::collections::BTreeMap;

use birole_learn::{Matrix, add_scaled, dot};
use serde::{Deserialize, Serialize};

/// How many subwords the language's mean counts for in a side's centre. Without it, a lone subword would vanish.
const PRIOR_SUBWORDS: f32 = 3.0;

/// How one layer's vectors are spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Statistics {
    /// Each language's mean vector.
    means: BTreeMap<String, Vec<f32>>,
    /// For each dimension, one over its standard deviation within a language.
    pub(super) scales: Vec<f32>,
}

impl Statistics {
    /// Fits on sides given as a language and its subwords' vectors.
    pub(super) fn fit<'a>(sides: impl Iterator<Item = (&'a str, &'a Matrix)>) -> Self {
        let mut languages: BTreeMap<&str, Vec<&[f32]>> = BTreeMap::new();
        for (lang, vectors) in sides {
            (0..vectors.rows()).for_each(|row| languages.entry(lang).or_default().push(vectors.row(row)));
        }
        let mut means = BTreeMap::new();
        let mut variances = Vec::new();
        for (&lang, vectors) in &languages {
            let share = 1.0 / vectors.len() as f32;
            let mut mean = vec![0.0; vectors[0].len()];
            vectors.iter().for_each(|vector| add_scaled(&mut mean, share, vector));
            variances.resize(mean.len(), 0.0);
            for vector in vectors {
                for ((variance, value), mean) in variances.iter_mut().zip(*vector).zip(&mean) {
                    *variance += (value - mean).powi(2) * share / languages.len() as f32;
                }
            }
            means.insert(lang.to_owned(), mean);
        }
        Self { means, scales: variances.into_iter().map(inverse_root).collect() }
    }

    /// A side's vectors, centred on the side, scaled by dimension, and of length 1.
    pub(super) fn directions(&self, lang: &str, vectors: &Matrix) -> Matrix {
        self.around(&self.centre(lang, vectors), vectors)
    }

    /// The same, centred on the language, so that they keep what tells one sentence from another.
    pub(super) fn directions_in_language(&self, lang: &str, vectors: &Matrix) -> Matrix {
        self.around(&self.centre(lang, &Matrix::zeros(0, vectors.cols())), vectors)
    }

    fn around(&self, centre: &[f32], vectors: &Matrix) -> Matrix {
        let mut directions = vectors.clone();
        for row in 0..directions.rows() {
            let direction = directions.row_mut(row);
            add_scaled(direction, -1.0, centre);
            direction.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= scale);
            to_unit(direction);
        }
        directions
    }

    /// The side's mean, drawn towards its language's, or towards all languages' if its own was not fitted.
    fn centre(&self, lang: &str, vectors: &Matrix) -> Vec<f32> {
        let share = 1.0 / (vectors.rows() as f32 + PRIOR_SUBWORDS);
        let mut centre = vec![0.0; vectors.cols()];
        (0..vectors.rows()).for_each(|row| add_scaled(&mut centre, share, vectors.row(row)));
        let priors = self.means.get(lang).map_or_else(|| self.means.values().collect(), |mean| vec![mean]);
        priors.iter().for_each(|mean| add_scaled(&mut centre, share * PRIOR_SUBWORDS / priors.len() as f32, mean));
        centre
    }
}

/// Scales a vector to length 1, unless it is 0.
pub(crate) fn to_unit(vector: &mut [f32]) {
    let scale = inverse_root(dot(vector, vector));
    vector.iter_mut().for_each(|value| *value *= scale);
}

/// `1 / √square`, kept finite at 0.
fn inverse_root(square: f32) -> f32 {
    (square + 1e-8).sqrt().recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Means (10, 0) and (-10, 0), and in both languages deviations of 1 and 4.
    fn statistics() -> Statistics {
        let zh = Matrix::from_vec(2, 2, vec![9., -4., 11., 4.]);
        let en = Matrix::from_vec(2, 2, vec![-9., -4., -11., 4.]);
        Statistics::fit([("zh", &zh), ("en", &en), ("fr", &Matrix::default())].into_iter())
    }

    #[test]
    fn the_gap_between_languages_is_no_part_of_the_spread() {
        assert_eq!(statistics().scales, [1.0, 0.25]);
    }

    #[test]
    fn a_lone_subword_keeps_its_direction_from_the_mean() {
        // (13, 16) lies (3, 16) from the Chinese mean, and (3, 16) from the mean of both: (3, 4) once scaled.
        for (lang, vector) in [("zh", [13., 16.]), ("fr", [3., 16.])] {
            let direction = statistics().directions(lang, &Matrix::from_vec(1, 2, vector.to_vec()));
            assert!((dot(direction.row(0), &[0.6, 0.8]) - 1.0).abs() < 1e-6, "{lang}: {direction:?}");
        }
    }
}
