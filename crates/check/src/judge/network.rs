//! The judge's layers, and what it learns from.
//!
//! Each word's vector, its product with its partner's and its features make one state. That is joined by the partner's
//! state, and a BiLSTM reads each side. Every word then has a say in the pair's scores, so one bad word can sink a pair
//! and a long pair has more chances to go wrong.

use std::ops::Range;

use birole_learn::{Embedding, Learner, Linear, Matrix, Params, Random, Stack, Tape, Var, end_to_end, softmax};
use half::slice::HalfFloatSliceExt;
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use super::{Evidence, Thresholds, Verdict, evidence::FEATURES};

/// The vectors pass through so few dimensions, or the few thousand sources that raters have marked would be memorised.
const NARROW: usize = 32;
const WIDTH: usize = 96;
const VECTOR_DROPOUT: f32 = 0.3;
const DROPOUT: f32 = 0.1;
/// The weight of each of a pair's two scores beside that of one word.
const PAIR_WEIGHT: f32 = 3.0;
/// A word is sound, mistranslated, or without a counterpart.
const CLASSES: usize = 3;

/// The network, and the thresholds that go with it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Judge {
    params: Params,
    /// The length of the vectors that it takes.
    width: usize,
    /// Each narrows its input and widens it again.
    vectors: [Linear; 2],
    products: [Linear; 2],
    features: Linear,
    own: Linear,
    partner: Linear,
    context: Stack,
    hidden: Linear,
    classes: Linear,
    /// What the states are compared with for each of the two scores.
    questions: Embedding,
    /// How its probabilities become findings.
    pub thresholds: Thresholds,
}

/// What a judge should make of a pair.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// For each word of each side, as far as that is known: the probabilities that it is mistranslated, and that the
    /// other side lacks it.
    pub words: [Vec<Option<[f32; 2]>>; 2],
    /// How bad the translation is, from 0 to 1.
    pub badness: f32,
    /// The probability that a rater marks a major error of accuracy in it. Generated damage has none, since it is so
    /// much plainer than real errors that those would never reach its scores.
    pub major: Option<f32>,
}

impl Judge {
    /// An untrained judge for vectors of this length.
    pub fn new(width: usize) -> Self {
        let (mut params, random) = (Params::default(), &mut Random::seed_from_u64(0));
        let mut linear = |inputs, outputs| Linear::new(&mut params, inputs, outputs, random);
        let [vectors, products] = [(); 2].map(|()| [linear(width, NARROW), linear(NARROW, WIDTH)]);
        let (features, classes) = (linear(FEATURES, WIDTH), linear(WIDTH, CLASSES));
        let [own, partner, hidden] = [(); 3].map(|()| linear(WIDTH, WIDTH));
        let context = Stack::new(&mut params, WIDTH, WIDTH / 2, 1, random);
        let (questions, thresholds) = (Embedding::new(&mut params, 2, WIDTH, 0.1, random), Thresholds::default());
        Self {
            params,
            width,
            vectors,
            products,
            features,
            own,
            partner,
            context,
            hidden,
            classes,
            questions,
            thresholds,
        }
    }

    /// The length of the vectors that it takes.
    pub fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn weigh(&self, evidence: &Evidence<'_>) -> Verdict {
        let mut tape = Tape::new(&self.params);
        let (states, rows) = self.read(&mut tape, &[evidence]);
        let (classes, votes) = (self.classes.apply(&mut tape, states), self.votes(&mut tape, states, rows[0].clone()));
        let probabilities = |scores: Var, row| {
            let mut values = tape.value(scores).row(row).to_vec();
            softmax(&mut values);
            values
        };
        let mut words = (1..rows[0].len()).map(|row| probabilities(classes, row)).map(|it| [it[1], it[2]]);
        let words = evidence.reading.words.each_ref().map(|side| words.by_ref().take(side.len()).collect());
        Verdict { words, soundness: probabilities(votes, 0)[0], major: 1.0 - probabilities(votes, 1)[0] }
    }

    /// The states, and each pair's rows among them. Its first row is no word, and stands for there being no error.
    fn read(&self, tape: &mut Tape<'_>, pairs: &[&Evidence<'_>]) -> (Var, Vec<Range<usize>>) {
        let rows = end_to_end(pairs.iter().map(|pair| 1 + pair.partners.len()));
        let count = rows.last().map_or(0, |rows| rows.end);
        let (mut vectors, mut features) = (Matrix::zeros(count, self.width), Matrix::zeros(count, FEATURES));
        let (mut partners, mut lengths) = (Vec::new(), Vec::new());
        for (pair, rows) in pairs.iter().zip(&rows) {
            features.row_block_mut(rows.start + 1..rows.end).copy_from_slice(pair.features.data());
            for (word, row) in pair.reading.words.iter().flatten().zip(rows.start + 1..) {
                word.vector.convert_to_f32_slice(vectors.row_mut(row));
            }
            partners
                .extend([rows.start].into_iter().chain(pair.partners.iter().map(|partner| rows.start + 1 + partner)));
            lengths.extend([1, pair.reading.words[0].len(), pair.reading.words[1].len()]);
        }
        let scale = (self.width as f32).sqrt();
        vectors.data_mut().iter_mut().for_each(|value| *value *= scale);
        let mut products = vectors.gather(&partners);
        products.data_mut().iter_mut().zip(vectors.data()).for_each(|(product, value)| *product *= value);

        let features = tape.input(features);
        let mut sum = self.features.apply(tape, features);
        for (input, [narrow, widen]) in [(vectors, self.vectors), (products, self.products)] {
            let input = tape.input(input);
            let input = tape.dropout(input, VECTOR_DROPOUT);
            let narrowed = narrow.apply(tape, input);
            let widened = widen.apply(tape, narrowed);
            sum = tape.add(sum, widened);
        }
        let words = tape.relu(sum);
        let (own, theirs) = (self.own.apply(tape, words), self.partner.apply(tape, words));
        let theirs = tape.gather(theirs, partners);
        let both = tape.add(own, theirs);
        let both = tape.relu(both);
        let context = self.context.apply(tape, both, &lengths, DROPOUT);
        let states = tape.add(context, both);
        let states = self.hidden.apply(tape, states);
        (tape.relu(states), rows)
    }

    /// For each of the two scores, a score for each of a pair's rows: that there is no error, or that it lies there.
    fn votes(&self, tape: &mut Tape<'_>, states: Var, rows: Range<usize>) -> Var {
        let (questions, states) = (self.questions.lookup(tape, 0..2), tape.gather(states, rows.collect()));
        tape.times_transposed(questions, states)
    }
}

impl Learner for Judge {
    type Example<'a> = (&'a Evidence<'a>, &'a Answer);
    type Instance<'a> = Self::Example<'a>;

    fn params(&self) -> &Params {
        &self.params
    }

    fn params_mut(&mut self) -> &mut Params {
        &mut self.params
    }

    fn instance<'a>(&self, example: Self::Example<'a>) -> Self::Instance<'a> {
        example
    }

    fn words((evidence, _): &Self::Instance<'_>) -> usize {
        evidence.partners.len()
    }

    fn batch_words(&self) -> usize {
        1500
    }

    fn add_losses(&self, tape: &mut Tape<'_>, instances: &[&Self::Instance<'_>]) {
        let (states, rows) = self.read(tape, &Vec::from_iter(instances.iter().map(|it| it.0)));
        let words =
            Vec::from_iter(instances.iter().flat_map(|it| [&None].into_iter().chain(it.1.words.iter().flatten())));
        let classes = self.classes.apply(tape, states);
        tape.imitate(classes, 1.0, |row| {
            words[row].map(|[changed, lacking]| vec![1.0 - changed - lacking, changed, lacking])
        });
        for ((_, answer), rows) in instances.iter().zip(rows) {
            let votes = self.votes(tape, states, rows);
            for (question, bad) in [answer.badness].into_iter().chain(answer.major).enumerate() {
                tape.classify(votes, PAIR_WEIGHT * bad, |row, vote| row == question && vote > 0);
                tape.classify(votes, PAIR_WEIGHT * (1.0 - bad), |row, vote| row == question && vote == 0);
            }
        }
    }
}
