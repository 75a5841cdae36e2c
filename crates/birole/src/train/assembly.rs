//! The chain's last stages, which need the rest of the model: the `span` view's short phases, the judges and the weights.

use birole_align::WordAligner;
use birole_encoder::{Adapters, Encoder};
use birole_record::Record;
use birole_tokens::Tokenizer;
use birole_views::SpanLabeller;

use super::{
    Training,
    agreement::agreed,
    cases::Trial,
    checkpoints::key,
    corpora::Corpus,
    labellers::Syllabus,
    mixes::{self, Plan},
    phases::Folded,
    vectors::encode_corpus,
};
use crate::{
    Error, Inference, Labeller, Mix, Options, Predicates,
    model::{Labellers, Manifest, Model},
    pipeline::{encode::Encoded, language},
};

pub(super) struct Assembly<'a> {
    pub(super) training: &'a Training,
    pub(super) syllabus: &'a Syllabus<'a>,
    /// At least one, with argument links.
    pub(super) pairs: &'a [Record],
    pub(super) tokenizer: Tokenizer,
    pub(super) adapters: Adapters,
    pub(super) encoder: &'a Encoder,
    /// Their `span` views have had only the long phase.
    pub(super) labellers: Folded<Labellers>,
}

impl Assembly<'_> {
    /// Has a first model label the bitext, and gives the `span` view after a pass over what both sides agree on.
    pub(super) fn self_train(&self, bitext: &[Record]) -> Result<SpanLabeller, Error> {
        let Self { training, syllabus, .. } = *self;
        let base = &self.labellers.whole.span;
        let phases = syllabus.span_phases_from(base);
        syllabus.checkpoints.get("self-taught", key(&(phases.inputs, bitext)), || {
            // No fold's labeller has seen a pair yet, so all the pairs are held out.
            let teacher = self.model(phases.whole(base)?, vec![(Mix::default(), &[Inference::Joint])], 1)?;
            let (encoder, precision) = (training.encoder.clone(), training.precision);
            let teacher = Labeller::with_model(teacher, Options { encoder, precision, ..Options::default() });
            let records = agreed(&teacher, bitext)?;
            let frames = Corpus { name: "the agreed frames".into(), records, marked: Predicates::Verbs };
            let vectors = encode_corpus(&frames, self.encoder, syllabus.encoder, syllabus.checkpoints)?;
            syllabus.self_taught(base.clone(), &frames, &vectors)
        })
    }

    /// The model whose `span` view is `base` after its short phase.
    pub(super) fn finish(mut self, base: SpanLabeller) -> Result<Model, Error> {
        let Folded { whole, without } = self.syllabus.span_phases_from(&base).folded(base)?;
        self.labellers.without.iter_mut().zip(without).for_each(|(labellers, span)| labellers.span = span);
        self.model(whole, mixes::all(), self.training.starts)
    }

    fn model(&self, span: SpanLabeller, plans: Vec<Plan>, starts: usize) -> Result<Model, Error> {
        let langs = Vec::from_iter(self.pairs[0].sides().map(language));
        let mut manifest = Manifest::new(self.encoder, [0, 1].map(|side| langs[side].clone()));
        let trees = if plans.iter().any(|(mix, _)| mix.reads_trees()) { mixes::TREES } else { 0 };
        let trial = Trial::new(self.pairs.to_vec(), &manifest, self.encoder, &self.labellers.without, trees)?;
        let aligner = WordAligner::fit(trial.encoded.iter().flatten().map(Encoded::subwords));
        let judges = mixes::fit(plans, &trial, &mut manifest, &aligner, starts, self.syllabus.checkpoints)?;
        let (tokenizer, adapters) = (self.tokenizer.clone(), self.adapters.clone());
        let labellers = Labellers { span, ..self.labellers.whole.clone() };
        Ok(Model { manifest, tokenizer, adapters, labellers, aligner, judges })
    }
}
