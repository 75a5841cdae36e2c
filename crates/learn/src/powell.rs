//! Powell's direction-set method, for tuning a few weights against a score that has no gradient.
//!
//! An F1 is a step function of the weights: flat nearly everywhere, and noisy. Brent's line search would stop on the
//! first plateau, so each line is scanned from wall to wall of the box before its best point is refined.

/// The most passes over the set of directions.
const SWEEPS: usize = 4;
/// The points in the scan of a line.
const GRID: usize = 8;
/// How often the scan's spacing is halved around the best point, at two evaluations each.
const REFINEMENTS: usize = 5;

/// The best point found for `f` inside `bounds`, and its value.
///
/// `bounds` holds each coordinate's lowest and highest value; equal ones fix it. `start` is moved into the box, and the
/// result is never worse than that point. NaN is worse than any number. In `n` dimensions, `f` is called at most
/// `1 + 72 * (n + 1)` times, always inside the box.
///
/// # Panics
/// If `start` and `bounds` differ in length, or a bound is NaN or has its lowest value above its highest.
pub fn maximise(mut f: impl FnMut(&[f64]) -> f64, start: &[f64], bounds: &[(f64, f64)]) -> (Vec<f64>, f64) {
    assert_eq!(start.len(), bounds.len(), "one bound for each coordinate");
    let point: Vec<_> = start.iter().zip(bounds).map(|(x, &(low, high))| x.clamp(low, high)).collect();
    let mut climb = Climb { value: f(&point), f, bounds, point };
    let axes: Vec<Vec<f64>> =
        (0..start.len()).map(|axis| (0..start.len()).map(|at| f64::from(at == axis)).collect()).collect();
    let mut directions = axes.clone();
    let mut stalled = false;
    for sweep in 0..SWEEPS {
        // Steps of the golden ratio put each sweep's grid into the gaps that the earlier ones left.
        let phase = (0.5 + 0.618 * sweep as f64).fract();
        let origin = climb.point.clone();
        let gains: Vec<_> = directions.iter().map(|direction| climb.search_line(direction, phase)).collect();
        if climb.point == origin {
            if stalled {
                break;
            }
            // The directions may have come to depend on each other, or to point out of the box.
            directions.clone_from(&axes);
            stalled = true;
            continue;
        }
        stalled = false;
        // The sweep's whole move replaces the direction that gained most, which is the one most like it.
        let whole_move: Vec<_> = climb.point.iter().zip(&origin).map(|(to, from)| to - from).collect();
        climb.search_line(&whole_move, phase);
        if let Some(most) = (0..gains.len()).max_by(|&a, &b| gains[a].total_cmp(&gains[b])) {
            directions.remove(most);
            directions.push(whole_move);
        }
    }
    (climb.point, climb.value)
}

/// The best point so far.
struct Climb<'a, F> {
    f: F,
    bounds: &'a [(f64, f64)],
    point: Vec<f64>,
    value: f64,
}

impl<F: FnMut(&[f64]) -> f64> Climb<'_, F> {
    /// Moves to the best point found along `direction`, and returns the gain. `phase`, in 0..1, shifts the grid.
    fn search_line(&mut self, direction: &[f64], phase: f64) -> f64 {
        let (low, high) = self.segment(direction);
        if low >= high {
            return 0.0;
        }
        let (origin, before) = (self.point.clone(), self.value);
        let mut spacing = (high - low) / GRID as f64;
        let mut best = 0.0;
        for at in 0..GRID {
            self.try_step(&origin, direction, low + (at as f64 + phase) * spacing, &mut best);
        }
        for _ in 0..REFINEMENTS {
            spacing /= 2.0;
            let centre = best;
            for step in [(centre - spacing).max(low), (centre + spacing).min(high)] {
                if step != centre {
                    self.try_step(&origin, direction, step, &mut best);
                }
            }
        }
        self.value - before
    }

    /// The least and greatest multiples of `direction` that keep the point in the box.
    fn segment(&self, direction: &[f64]) -> (f64, f64) {
        let moving = self.point.iter().zip(direction).zip(self.bounds).filter(|((_, d), _)| **d != 0.0);
        moving.fold((f64::NEG_INFINITY, f64::INFINITY), |(least, greatest), ((x, d), (low, high))| {
            let (a, b) = ((low - x) / d, (high - x) / d);
            (least.max(a.min(b)), greatest.min(a.max(b)))
        })
    }

    /// Moves to `origin + step * direction` if that is strictly better, and then notes the step in `best`.
    fn try_step(&mut self, origin: &[f64], direction: &[f64], step: f64, best: &mut f64) {
        let coordinates = origin.iter().zip(direction).zip(self.bounds);
        let point: Vec<_> = coordinates.map(|((x, d), &(low, high))| (x + step * d).clamp(low, high)).collect();
        let value = (self.f)(&point);
        if value > self.value || self.value.is_nan() && !value.is_nan() {
            (self.point, self.value, *best) = (point, value, step);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PEAK: [f64; 6] = [0.15, 0.26, 0.42, 0.8, 0.6, 0.05];

    fn distance(a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
    }

    /// A value in 0..1 that is the same throughout each small cell, and unrelated between cells.
    fn noise(point: &[f64]) -> f64 {
        let cell: f64 = point.iter().zip(1..).map(|(x, axis)| (x * 50.0).floor() * f64::from(axis).sqrt()).sum();
        (cell.sin() * 43758.5).rem_euclid(1.0)
    }

    #[test]
    fn it_follows_a_ridge_that_no_axis_runs_along() {
        // Six sweeps along the axes alone would end over 0.5 from the peak.
        let ridge = |p: &[f64]| -50.0 * (p[0] - p[1]).powi(2) - (p[0] + p[1] - 1.6).powi(2);
        let (point, _) = maximise(ridge, &[0.1, 0.1], &[(0.0, 1.0); 2]);
        assert!(distance(&point, &[0.8, 0.8]) < 0.02, "{point:?}");
    }

    #[test]
    fn it_climbs_noisy_steps_within_its_budget() {
        let mut calls = 0;
        let steps = |p: &[f64]| {
            calls += 1;
            -(distance(p, &PEAK) * 50.0).floor() + noise(p)
        };
        let (point, _) = maximise(steps, &[0.9; 6], &[(0.0, 1.0); 6]);
        assert!(distance(&point, &PEAK) < 0.06, "{point:?}");
        assert!(calls <= 1 + 72 * 7, "{calls}");
    }

    #[test]
    fn it_crosses_a_plateau_to_a_shelf_that_the_first_grid_misses() {
        let shelf = |p: &[f64]| f64::from((0.72..0.80).contains(&p[0]));
        assert_eq!(maximise(shelf, &[0.1], &[(0.0, 1.0)]).1, 1.0);
    }

    #[test]
    fn it_keeps_a_start_that_nothing_beats() {
        let start = [0.123, 0.456];
        assert_eq!(maximise(|p| f64::from(p == start), &start, &[(0.0, 1.0); 2]), (start.to_vec(), 1.0));
        assert_eq!(maximise(|_| 2.0, &start, &[(0.0, 1.0); 2]), (start.to_vec(), 2.0));
    }

    #[test]
    fn on_pure_noise_it_returns_the_best_value_seen() {
        let mut seen = Vec::new();
        let record = |p: &[f64]| {
            seen.push(noise(p));
            noise(p)
        };
        let (point, value) = maximise(record, &PEAK, &[(0.0, 1.0); 6]);
        assert_eq!((value, value), (noise(&point), seen.into_iter().fold(0.0, f64::max)));
    }

    #[test]
    fn it_stays_in_the_box_and_reaches_its_walls() {
        let bounds = [(-0.3, 0.7), (2.0, 2.0), (10.0, 500.0)];
        let slope = |p: &[f64]| {
            assert!(p.iter().zip(bounds).all(|(x, (low, high))| (low..=high).contains(x)), "{p:?}");
            p[0] + p[1] - p[2]
        };
        let (point, _) = maximise(slope, &[-5.0, 0.0, 300.0], &bounds);
        assert!(distance(&point, &[0.7, 2.0, 10.0]) < 1e-9, "{point:?}");
    }

    #[test]
    fn any_number_beats_nan() {
        let (point, value) = maximise(|p| (p[0] - 0.5).sqrt(), &[0.0], &[(0.0, 1.5)]);
        assert!(distance(&[point[0], value], &[1.5, 1.0]) < 1e-9, "{point:?}");
    }
}
