//! A gold sentence as the network's right answers, and the loss against them.

use std::{collections::BTreeMap, ops::Range};

use birole_learn::{Learner, Params, Tape, Var, end_to_end};

use super::{
    Example, Parser,
    labels::relation,
    network::{Pairs, select},
};
use crate::chart::{Brackets, Cell, tree_loss};

/// The weight of each kind of tag beside the trees.
const TAG_WEIGHT: f32 = 0.5;

/// The right cells of one tree, each with its label if it has one. Empty if the tree is not known.
type Answer = BTreeMap<Cell, Option<usize>>;

pub struct Instance<'a> {
    example: Example<'a>,
    /// Each word's universal tag and Penn tag.
    tags: Vec<[Option<usize>; 2]>,
    arcs: Answer,
    brackets: Answer,
}

impl Learner for Parser {
    type Example<'a> = Example<'a>;
    type Instance<'a> = Instance<'a>;

    fn params(&self) -> &Params {
        &self.params
    }

    fn params_mut(&mut self) -> &mut Params {
        &mut self.params
    }

    fn instance<'a>(&self, example: Self::Example<'a>) -> Self::Instance<'a> {
        let (labels, tokens) = (&self.labels, &example.side.tokens);
        let index = |names: &[String], name: Option<&String>| names.binary_search(name?).ok();
        let tags = tokens
            .iter()
            .zip(example.penn_tags())
            .map(|(token, penn)| [index(&labels.universal_tags, token.upos.as_ref()), index(&labels.penn_tags, penn)]);
        let attached = tokens.iter().enumerate().filter(|(_, token)| token.deprel.is_some());
        let arcs = attached
            .map(|(word, token)| ([word, token.head.unwrap_or(word)], index(&labels.relations, relation(token))));
        let mut brackets: Answer = example
            .chains()
            .into_iter()
            .map(|(cell, chain)| (cell, labels.chains.binary_search(&chain).ok()))
            .collect();
        if !brackets.is_empty() {
            brackets.entry([0, tokens.len() - 1]).or_default();
        }
        Instance { example, tags: tags.collect(), arcs: arcs.collect(), brackets }
    }

    fn words(instance: &Instance<'_>) -> usize {
        instance.example.sentence.words().len()
    }

    fn add_losses(&self, tape: &mut Tape<'_>, instances: &[&Instance<'_>]) {
        let (sentences, conventions): (Vec<_>, Vec<_>) =
            instances.iter().map(|instance| (instance.example.sentence, instance.example.convention)).unzip();
        let states = self.network.read(tape, &sentences, &conventions);
        let right_tags: Vec<_> = instances.iter().flat_map(|instance| &instance.tags).collect();
        for (kind, layer) in [self.network.universal_tags, self.network.penn_tags].into_iter().enumerate() {
            let tags = layer.apply(tape, states);
            tape.classify(tags, TAG_WEIGHT, |row, tag| right_tags[row][kind] == Some(tag));
        }

        let rows = end_to_end(instances.iter().map(|instance| Self::words(instance)));
        let arcs = rows.iter().cloned().zip(instances.iter().map(|instance| &instance.arcs));
        for (scores, right) in label_losses(&self.network.arcs, tape, states, arcs) {
            // Each word chooses its head alone, so that crossing arcs can be learnt from too.
            let mut heads = vec![None; tape.value(scores).rows()];
            right.keys().for_each(|&[word, head]| heads[word] = Some(head));
            tape.classify(scores, 1.0, |word, head| heads[word] == Some(head));
        }
        let brackets = rows.into_iter().zip(instances.iter().map(|instance| &instance.brackets));
        for (scores, right) in label_losses(&self.network.brackets, tape, states, brackets) {
            let (loss, gradient) = tree_loss::<Brackets>(tape.value(scores), right.keys().copied());
            tape.add_loss(loss, scores, gradient);
        }
    }
}

/// Puts the loss of the right cells' labels on the tape, and returns the cells' scores for each known tree.
fn label_losses<'a>(
    pairs: &Pairs,
    tape: &mut Tape<'_>,
    states: Var,
    sentences: impl Iterator<Item = (Range<usize>, &'a Answer)>,
) -> Vec<(Var, &'a Answer)> {
    let (rows, answers): (Vec<_>, Vec<_>) = sentences.filter(|(_, answer)| !answer.is_empty()).unzip();
    if rows.is_empty() {
        return Vec::new();
    }
    let (states, rows) = select(tape, states, &rows);
    let cells = rows
        .iter()
        .zip(&answers)
        .flat_map(|(rows, answer)| answer.iter().map(|(cell, &label)| (cell.map(|word| rows.start + word), label)));
    let (cells, right): (Vec<_>, Vec<_>) = cells.unzip();
    let labels = pairs.labels(tape, states, &cells);
    tape.classify(labels, 1.0, |row, label| right[row] == Some(label));
    pairs.scores(tape, states, &rows).into_iter().zip(answers).collect()
}
