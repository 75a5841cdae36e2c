//! Labels and reads the judge's pairs once, and keeps that among the checkpoints.

use std::sync::{Mutex, PoisonError};

use birole_check::Reading;
use birole_pipeline::{Error, Pipeline, Task, stages::prepare::Keep};
use birole_record::{Record, Side};

use crate::checkpoints::{Checkpoints, fingerprint, key};

/// How many pairs one checkpoint holds.
const CHUNK: usize = 1024;

pub(super) struct Reader<'a> {
    pipeline: &'a Pipeline,
    checkpoints: &'a Checkpoints,
    /// A checksum of all that the readings depend on in the model.
    pub(super) fingerprint: u32,
}

impl<'a> Reader<'a> {
    pub(super) fn new(pipeline: &'a Pipeline, checkpoints: &'a Checkpoints) -> Self {
        let model = &pipeline.model;
        let parts = (&model.tokenizer, &model.adapters, model.bundle.as_deref(), &model.labellers.span, &model.aligner);
        Self { pipeline, checkpoints, fingerprint: fingerprint(&parts) }
    }

    /// For each pair that can be checked, its labelled record and its reading.
    pub(super) fn read(&self, name: &str, pairs: &[Record]) -> Result<Vec<Option<(Record, Reading)>>, Error> {
        let progress = Task::start(&self.checkpoints.monitor, format!("Reading {name}"), 0, pairs.len());
        let mut all = Vec::new();
        for chunk in pairs.chunks(CHUNK) {
            let texts = Vec::from_iter(chunk.iter().map(|pair| Vec::from_iter(pair.sides().map(|side| &side.text))));
            let inputs = key(&(self.fingerprint, texts));
            let read = self.checkpoints.get(&format!("readings-{inputs:08x}"), inputs, || self.read_anew(chunk))?;
            all.extend(
                read.into_iter()
                    .map(|it| it.and_then(|(json, reading)| Some((serde_json::from_str(&json).ok()?, reading)))),
            );
            progress.advance(chunk.len());
        }
        Ok(all)
    }

    /// A record comes as JSON, since it reads back only from a format that names its fields.
    fn read_anew(&self, pairs: &[Record]) -> Result<Vec<Option<(String, Reading)>>, Error> {
        let raw = |side: &Side| Side::raw(&side.text);
        let numbered = pairs
            .iter()
            .enumerate()
            .map(|(nth, it)| Record::new(nth.to_string(), raw(&it.source), it.target.as_ref().map(raw)));
        let (pipeline, found) = (self.pipeline, Mutex::new(vec![None; pairs.len()]));
        pipeline.analyse(
            &mut Vec::from_iter(numbered),
            &pipeline.options,
            Keep::Nothing,
            &|_| (),
            &|record, mut analysis| {
                analysis.label(record);
                let reading =
                    analysis.pair.map(|pair| Reading::new(record, &pair, pipeline.encoder()?)).transpose()?.flatten();
                if let (Ok(nth), Ok(json), Some(reading)) =
                    (record.id.parse::<usize>(), serde_json::to_string(record), reading)
                {
                    found.lock().unwrap_or_else(PoisonError::into_inner)[nth] = Some((json, reading));
                }
                Ok(())
            },
        )?;
        Ok(found.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
