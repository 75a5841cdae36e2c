//! Training rows, with their features numbered and linked to classes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Classifier;

/// With fewer rows than this, no feature is pruned as rare, and no rows are held out for calibration.
pub(super) const FEW_ROWS: usize = 2000;

/// Labelled rows of features. The rows of a group, such as a sentence, are adjacent, and are held out together.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    features: Vec<u32>,
    rows: Vec<Row>,
}

#[derive(Clone, Debug)]
struct Row {
    features: Range<usize>,
    class: u16,
    group: u32,
}

impl Rows {
    /// Adds a row.
    pub fn push(&mut self, features: &[u32], class: u16, group: usize) {
        let start = self.features.len();
        self.features.extend(features);
        self.rows.push(Row { features: start..self.features.len(), class, group: group as u32 });
    }
}

/// Rows made ready for the learners.
pub struct Problem<'a> {
    pub(super) classes: usize,
    /// Their features are indices into `keys` and `starts`.
    rows: Rows,
    pub(super) keys: Vec<u32>,
    /// How many groups have each feature.
    pub(super) counts: Vec<u32>,
    /// Where each feature's links start, and where the last one's end.
    starts: Vec<u32>,
    pub(super) link_classes: Vec<u16>,
    pub(super) earlier: &'a [Classifier],
}

impl<'a> Problem<'a> {
    /// Keeps the features that occur in at least `least` groups. `earlier` is empty, or has each learner's classifier
    /// to start from.
    pub fn new(mut rows: Rows, classes: usize, least: u32, earlier: &'a [Classifier]) -> Self {
        let least = if rows.rows.len() < FEW_ROWS { 1 } else { least };
        let (keys, counts) = number_features(&mut rows, least, earlier);
        let mut problem = Self { classes, rows, keys, counts, starts: vec![0], link_classes: Vec::new(), earlier };
        // In binary classification only class 1 needs weights.
        let mut linked = vec![if classes == 2 { vec![1] } else { Vec::new() }; problem.keys.len()];
        if classes != 2 {
            let mut by_class: Vec<usize> = (0..problem.rows.rows.len()).collect();
            by_class.sort_by_key(|&row| problem.class(row));
            for row in by_class {
                let class = problem.rows.rows[row].class;
                for &feature in problem.features(row) {
                    let linked = &mut linked[feature as usize];
                    linked.extend((linked.last() != Some(&class)).then_some(class));
                }
            }
        }
        for (mut linked, &key) in linked.into_iter().zip(&problem.keys) {
            linked.extend(earlier.iter().flat_map(|earlier| earlier.links(key)).map(|&(class, _)| class));
            linked.sort_unstable();
            linked.dedup();
            problem.link_classes.extend(linked);
            problem.starts.push(problem.link_classes.len() as u32);
        }
        problem
    }

    fn features(&self, row: usize) -> &[u32] {
        &self.rows.features[self.rows.rows[row].features.clone()]
    }

    pub(super) fn links(&self, feature: usize) -> Range<usize> {
        self.starts[feature] as usize..self.starts[feature + 1] as usize
    }

    pub(super) fn row_count(&self) -> usize {
        self.rows.rows.len()
    }

    pub(super) fn group(&self, row: usize) -> u32 {
        self.rows.rows[row].group
    }

    pub(super) fn class(&self, row: usize) -> usize {
        self.rows.rows[row].class.into()
    }

    /// Visits each link of a row's features, with its class.
    pub(super) fn for_links(&self, row: usize, mut visit: impl FnMut(usize, usize)) {
        for &feature in self.features(row) {
            if self.classes == 2 {
                visit(feature as usize, 1);
            } else {
                let links = self.links(feature as usize);
                links.clone().zip(&self.link_classes[links]).for_each(|(link, &class)| visit(link, class.into()));
            }
        }
    }

    pub(super) fn activate(&self, row: usize, weights: &[f32], activations: &mut [f32]) {
        activations.fill(0.0);
        self.for_links(row, |link, class| activations[class] += weights[link]);
    }
}

/// Replaces the rows' features by their numbers, commonest first, and drops the rare. Gives their keys and counts.
fn number_features(rows: &mut Rows, least: u32, earlier: &[Classifier]) -> (Vec<u32>, Vec<u32>) {
    let mut seen = FxHashMap::<u32, (u32, u32)>::default();
    for row in &rows.rows {
        for &key in &rows.features[row.features.clone()] {
            let (count, group) = seen.entry(key).or_insert((1, row.group));
            (*count, *group) = (*count + u32::from(*group != row.group), row.group);
        }
    }
    let wanted = |&(key, count): &(u32, u32)| count >= least || earlier.iter().any(|old| !old.links(key).is_empty());
    let mut kept: Vec<_> = seen.into_iter().map(|(key, (count, _))| (key, count)).filter(wanted).collect();
    kept.sort_unstable_by_key(|&(key, count)| (std::cmp::Reverse(count), key));
    let numbers: FxHashMap<u32, u32> = kept.iter().map(|&(key, _)| key).zip(0..).collect();
    let mut end = 0;
    for row in &mut rows.rows {
        let start = end;
        for at in row.features.clone() {
            if let Some(&number) = numbers.get(&rows.features[at]) {
                rows.features[end] = number;
                end += 1;
            }
        }
        row.features = start..end;
    }
    rows.features.truncate(end);
    kept.into_iter().unzip()
}
