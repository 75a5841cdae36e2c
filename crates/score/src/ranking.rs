//! How well scores put things in order. Ties share their ranks.

/// Each value's rank, from 1.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank =
        |value| sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value) + 1;
    values.iter().map(|value| rank(value) as f64 / 2.0).collect()
}

/// Spearman's correlation of two lists of one length. There is none if either has only one value.
pub fn spearman(first: &[f64], second: &[f64]) -> Option<f64> {
    let middle = (first.len() + 1) as f64 / 2.0;
    let [first, second] =
        [first, second].map(|values| Vec::from_iter(ranks(values).into_iter().map(|rank| rank - middle)));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    Some(dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt()).filter(|it| it.is_finite())
}

/// The area under the ROC curve: how often a positive scores above a negative. There is none without both.
pub fn area_under_curve(scores: &[f64], positives: &[bool]) -> Option<f64> {
    let count = positives.iter().filter(|&&is| is).count() as f64;
    let sum: f64 = ranks(scores).into_iter().zip(positives).filter(|(_, is)| **is).map(|(rank, _)| rank).sum();
    Some((sum - count * (count + 1.0) / 2.0) / (count * (scores.len() as f64 - count))).filter(|it| it.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_count_half() {
        // Of the four pairs of a positive and a negative, three are in order and one is tied.
        assert_eq!(area_under_curve(&[1.0, 2.0, 2.0, 9.0], &[false, false, true, true]), Some(3.5 / 4.0));
        assert_eq!(area_under_curve(&[1.0], &[true]), None);
        // The centred ranks are -1, 0, 1 and -1, 0.5, 0.5.
        assert_eq!(spearman(&[1.0, 5.0, 9.0], &[0.0, 3.0, 3.0]), Some(1.5 / 3.0_f64.sqrt()));
        assert_eq!(spearman(&[1.0, 2.0], &[3.0, 3.0]), None);
    }
}
