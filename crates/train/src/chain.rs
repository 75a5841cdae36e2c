//! Trains a whole model, stage by stage. Each stage depends on the output of those before it, so they are always fitted
//! together.

use birole_encoder::Adapters;
use birole_learn::Random;
use birole_record::{Language, Lexicon, Record};
use birole_views::{Predicates, SpanLabeller};
use rand::SeedableRng;

use crate::{
    Training,
    adapting::{Adapting, Networks},
    augment,
    checkpoints::{Checkpoints, fingerprint, key},
    corpora::{Corpora, Corpus},
    ensembles,
    fit::Fit,
    frozen::Frozen,
    labelled::LabelledSentence,
    lessons::Hints,
    light_verbs::LightVerbs,
    schedule::{Coverage, Schedule, Teaches},
    split,
    syntax::{Treebank, teaches_parser},
    teacher, tokenizer,
    vectors::CachedEncoder,
    word_links,
};
use birole_decode::Inference;
use birole_pipeline::{
    Error,
    model::{Model, Syntax},
    stages::trees::grammar,
};

// Peak learning rates: on a frozen encoder, with the encoder, with the teacher's labels, and on the calibration pairs.
const FROZEN_RATE: f32 = 2e-3;
const ENCODER_RATE: f32 = 1e-3;
const STUDENT_RATE: f32 = 5e-4;
const LAST_RATE: f32 = 1e-4;
/// Each epoch has one pair of the bitext for this many other records.
const RECORDS_PER_BITEXT_PAIR: usize = 32;
/// For each epoch of the student, the teacher labels this many words for each word of the wholly marked corpora.
const TAUGHT_SHARE: f64 = 0.3;
/// How often each of the student's epochs sees the headlines and commands that are cut out of the corpora.
const CLAUSE_PASSES: usize = 2;
/// The stages after the student only adapt a network, so they read at most this many words of each corpus.
const SAMPLE_WORDS: usize = 30_000;

struct Chain<'a> {
    training: &'a Training,
    checkpoints: &'a Checkpoints,
    /// What the networks learn from.
    corpora: Vec<Corpus>,
    /// The pairs that are held out until the link models, the rescorers and the decoder's weights are fitted.
    calibration: Vec<Corpus>,
    /// Pairs with word links and no labels.
    bitext: Vec<Record>,
    lexicon: Lexicon,
    light_verbs: LightVerbs,
    /// Whether the corpora can train a parser.
    has_trees: bool,
    /// A checksum of the corpora, the lexicon and the bitext.
    inputs: u32,
}

/// Replaces each part of `model` that the corpora can teach. Nothing learns from the text of `held_out`.
pub(crate) fn train(
    training: &Training,
    mut model: Model,
    Corpora { labelled: mut corpora, lexicon, unlabelled, .. }: Corpora,
    held_out: &[Record],
    checkpoints: &Checkpoints,
) -> Result<Model, Error> {
    let calibration = split::calibration(&mut corpora);
    let has_trees =
        |lang| corpora.iter().flat_map(Corpus::sides).any(|side| grammar(side) == lang && teaches_parser(side));
    let has_trees = has_trees(Language::Chinese) && has_trees(Language::English);
    let tokenizer = tokenizer::train(&Vec::from_iter(corpora.iter().chain(&calibration)));
    for (kept, part, lacking) in [
        (lexicon.is_none(), "rolesets", "frame files"),
        (tokenizer.is_none(), "tokenizer", "pairs in natural Chinese and English text"),
        (!has_trees, "parser and tuned encoder", "trees in both languages"),
        (calibration.is_empty(), "link models, weights and tuned encoder", "linked pairs"),
    ] {
        let whose = if training.warm_start.is_some() { "starting model's" } else { "built-in" };
        kept.then(|| training.monitor.note(format!("Keeping the {whose} {part}, since the corpora have no {lacking}")));
    }
    model.tokenizer = tokenizer.unwrap_or(model.tokenizer);
    let lexicon = lexicon.unwrap_or_else(|| model.labellers.span.lexicon().clone());

    let unseen = held_out.iter().chain(calibration.iter().flat_map(|corpus| &corpus.records));
    let (mut bitext, mut raw) = unlabelled.read(unseen, training.intake, &model.tokenizer)?;
    word_links::share(&mut bitext, &mut corpora);

    let all = Vec::from_iter(corpora.iter().chain(&calibration).map(|corpus| &corpus.records));
    let inputs = key(&(all, &lexicon, &bitext));
    let light_verbs = LightVerbs::among(corpora.iter().flat_map(Corpus::sides));
    let mut chain =
        Chain { training, checkpoints, corpora, calibration, bitext, lexicon, light_verbs, has_trees, inputs };

    // Parts that these corpora cannot train are kept from the earlier model, and need its encoder unchanged.
    let owns_encoder = has_trees && !chain.calibration.is_empty();
    let tunes_encoder = owns_encoder && training.encoder_epochs > 0;
    if owns_encoder && training.warm_start.is_none() {
        model.adapters = Adapters::default();
    }
    if tunes_encoder || owns_encoder && training.warm_start.is_none() {
        model.judge = None;
    }
    let encoder = CachedEncoder::open(training, &model, checkpoints)?;
    if !owns_encoder || training.warm_start.is_some() {
        model.manifest.check(&encoder.encoder)?;
    }
    model.labellers.span = chain.first_span_view(&model, &encoder, tunes_encoder)?;
    if tunes_encoder {
        let pairs = Vec::from_iter(chain.calibration.iter().flat_map(|corpus| &corpus.records));
        model.aligner = word_links::fit_aligner(&encoder.encoder, &pairs)?;
        word_links::link_the_rest(&mut chain.bitext, &encoder, &model.aligner, checkpoints)?;
        encoder.encoder.add_missing_adapters(&mut model.adapters, &mut Random::seed_from_u64(0));
        chain.tune_encoder(&mut model, &encoder, None)?;
    }
    drop(encoder);

    raw.push(chain.bitext.clone());
    let distils = tunes_encoder && raw.iter().any(|records| !records.is_empty());
    if distils {
        let encoder = CachedEncoder::open(training, &model, checkpoints)?;
        chain.train_syntax(&mut model, &encoder)?;
        let taught = chain.teach(&model, &encoder, raw)?;
        chain.tune_encoder(&mut model, &encoder, Some(&taught))?;
    }

    let encoder = CachedEncoder::open(training, &model, checkpoints)?;
    if distils {
        chain.refit_parser(&mut model, &encoder)?;
    } else {
        chain.train_syntax(&mut model, &encoder)?;
    }
    if !chain.calibration.is_empty() {
        ensembles::fit(
            &mut model,
            ensembles::all(),
            &chain.calibration,
            &encoder.encoder,
            training.starts,
            checkpoints,
        )?;
        model.labellers.span = chain.learn_calibration_pairs(&model, &encoder)?;
    }
    Ok(model)
}

impl Chain<'_> {
    /// The corpora in which every predicate of some kind is marked.
    fn wholly_marked(&self) -> Vec<&Corpus> {
        self.corpora.iter().filter(|corpus| corpus.marked.is_some()).collect()
    }

    /// A sample of each of those.
    fn samples(&self) -> Vec<Corpus> {
        self.wholly_marked().into_iter().map(|corpus| corpus.thinned(SAMPLE_WORDS)).collect()
    }

    fn student_epochs(&self) -> usize {
        self.training.encoder_epochs.div_ceil(4)
    }

    /// The `span` view, trained on the frozen encoder for as long as it needs before the encoder is tuned with it.
    fn first_span_view(&self, start: &Model, encoder: &CachedEncoder<'_>, tunes: bool) -> Result<SpanLabeller, Error> {
        let (all, warm) = (self.corpora.iter().chain(&self.calibration), self.training.warm_start.is_some());
        let epochs = match (tunes, warm) {
            (true, true) => 0,
            (true, false) => self.training.epochs.div_ceil(3),
            (false, _) => self.training.epochs,
        };
        let targets = if epochs > 0 {
            encoder.targets(all, &self.light_verbs)?
        } else {
            all.flat_map(|it| {
                it.sides().map(|side| LabelledSentence::without_vectors(side, it.marked, &self.light_verbs))
            })
            .collect()
        };
        let examples = Vec::from_iter(targets.iter().map(LabelledSentence::example));
        let span = if warm {
            let mut span = start.labellers.span.clone();
            span.extend(&examples, Some(self.lexicon.clone()));
            span
        } else {
            SpanLabeller::new(&examples, self.lexicon.clone())
        };
        let targets = &targets[..self.corpora.iter().flat_map(Corpus::sides).count()];
        Frozen::new("labeller", FROZEN_RATE, epochs, targets, encoder).train(span, self.checkpoints)
    }

    /// Tunes the adapters and the `span` view on the corpora, and on what a teacher has `taught`, if one has.
    fn tune_encoder(
        &self,
        model: &mut Model,
        encoder: &CachedEncoder<'_>,
        taught: Option<&[Record]>,
    ) -> Result<(), Error> {
        let (name, rate, epochs, coverage) = match taught {
            None => ("encoder", ENCODER_RATE, self.training.encoder_epochs, Coverage::Whole),
            Some(_) => ("student", STUDENT_RATE, self.student_epochs(), Coverage::Balanced),
        };
        let start = Networks { adapters: model.adapters.clone(), bundle: None, span: model.labellers.span.clone() };
        let inputs = key(&(self.inputs, encoder.fingerprint, fingerprint(&start), taught, epochs));
        let tuned = self.checkpoints.get(&format!("{name}-tuned"), inputs, || {
            let mut schedule = Schedule::new(&self.corpora, epochs, coverage, &model.tokenizer);
            let pairs = (schedule.epochs[0].len() / RECORDS_PER_BITEXT_PAIR).min(self.bitext.len());
            schedule.add(&self.bitext, Teaches::OnlyLinks, pairs);
            let clauses = Vec::from_iter(self.corpora.iter().filter(|_| taught.is_some()).map(augment::clauses));
            for Corpus { records, marked, .. } in &clauses {
                schedule.add(records, Teaches::Frames(*marked), CLAUSE_PASSES * records.len());
            }
            let taught = taught.unwrap_or_default();
            schedule.add(taught, Teaches::Frames(Some(Predicates::Verbs)), taught.len().div_ceil(epochs));
            let (aligner, light_verbs, checkpoints) = (&model.aligner, &self.light_verbs, self.checkpoints);
            let adapting =
                Adapting { encoder: &encoder.encoder, aligner, light_verbs, hints: &Hints::new(), checkpoints };
            adapting.train(Fit { name, rate, inputs }, start, &schedule)
        })?;
        (model.adapters, model.labellers.span) = (tuned.adapters, tuned.span);
        Ok(())
    }

    /// Trains the parser, if the corpora can, and the tree views.
    fn train_syntax(&self, model: &mut Model, encoder: &CachedEncoder<'_>) -> Result<(), Error> {
        let corpora = self.wholly_marked();
        let targets = encoder.targets(corpora.iter().copied(), &self.light_verbs)?;
        let treebank = Treebank::new(&corpora, &targets, encoder.fingerprint, self.checkpoints);
        let parser = match self.has_trees {
            // Every word teaches the parser, so it needs fewer epochs than the `span` view.
            true => treebank.parser(None, self.training.epochs.div_ceil(3))?,
            false => model.labellers.syntax().parser.clone(),
        };
        let trees = treebank.tree_views(&parser, &self.lexicon)?;
        let arguments = targets.iter().flat_map(|target| &target.side.frames).flat_map(|frame| &frame.arguments);
        let frequencies = arguments.map(|argument| argument.role.clone()).collect();
        model.labellers.syntax = Some(Syntax { parser, trees, frequencies });
        Ok(())
    }

    /// Adapts the parser to an encoder that has changed. The tree views read only its trees, so they need no
    /// retraining.
    fn refit_parser(&self, model: &mut Model, encoder: &CachedEncoder<'_>) -> Result<(), Error> {
        let samples = self.samples();
        let corpora = Vec::from_iter(samples.iter().filter(|it| it.sides().any(teaches_parser)));
        let targets = encoder.targets(corpora.iter().copied(), &self.light_verbs)?;
        let treebank = Treebank::new(&corpora, &targets, encoder.fingerprint, self.checkpoints);
        if let Some(Syntax { parser, .. }) = &mut model.labellers.syntax {
            *parser = treebank.parser(Some(parser.clone()), self.training.epochs.div_ceil(5))?;
        }
        Ok(())
    }

    /// A sample of the `raw` files, as the best ensemble of views labels it with joint inference.
    fn teach(&self, model: &Model, encoder: &CachedEncoder<'_>, raw: Vec<Vec<Record>>) -> Result<Vec<Record>, Error> {
        let words: usize = self.wholly_marked().into_iter().map(Corpus::words).sum();
        let sample = teacher::sample(raw, (TAUGHT_SHARE * (self.student_epochs() * words) as f64) as usize);
        let (span, Syntax { parser, trees, .. }) = (&model.labellers.span, model.labellers.syntax());
        let inputs = key(&(self.inputs, encoder.fingerprint, fingerprint(&(span, parser, trees)), &sample));
        teacher::label("raw", sample, inputs, self.checkpoints, || {
            let (mut teacher, ensemble) = (model.clone(), ensembles::best());
            let plan = vec![(ensemble.clone(), &[Inference::Joint][..])];
            ensembles::fit(&mut teacher, plan, &self.calibration, &encoder.encoder, 1, self.checkpoints)?;
            self.training.labeller(teacher, |options| (options.mix, options.candidates) = (ensemble, true))
        })
    }

    /// The `span` view after a short, gentle training on the pairs that it has not seen and on rare constructions, amid
    /// other sentences.
    fn learn_calibration_pairs(&self, model: &Model, encoder: &CachedEncoder<'_>) -> Result<SpanLabeller, Error> {
        let (rare, samples) = (augment::rare_constructions(&self.corpora), self.samples());
        let targets = encoder.targets(self.calibration.iter().chain(&rare), &self.light_verbs)?;
        let rehearsal = encoder.targets(&samples, &self.light_verbs)?;
        let frozen =
            Frozen::new("labeller with all pairs", LAST_RATE, self.training.epochs.div_ceil(3), &targets, encoder);
        Frozen { rehearsal: &rehearsal, rehearsed: targets.len() / 2, ..frozen }
            .train(model.labellers.span.clone(), self.checkpoints)
    }
}
