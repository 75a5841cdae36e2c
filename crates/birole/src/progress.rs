//! For front ends: shows how far a long job has got, on standard error: as a bar on a terminal, and now and then as a line in a log.

use std::{
    fmt,
    io::{self, Write},
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// The progress of one job. The bar is cleared when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    lines_logged: AtomicU64,
}

impl Progress {
    /// A job of `total` steps, if that is known, `done` of which an earlier run took.
    pub fn new(job: impl Into<String>, done: usize, total: Option<usize>) -> Self {
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total as u64), "{prefix} {wide_bar} {pos}/{len}, {rate}, {eta} left {msg}")
            }
            None => (ProgressBar::no_length(), "{prefix} {pos}, {rate} {msg}"),
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let style = style.with_key("rate", |state: &ProgressState, out: &mut dyn fmt::Write| {
            write!(out, "{:.1}/s", state.per_sec()).ok();
        });
        let bar = bar.with_style(style).with_prefix(job.into()).with_position(done as u64);
        bar.reset_eta();
        Self { bar: bar.with_finish(ProgressFinish::AndClear), lines_logged: AtomicU64::new(0) }
    }

    /// Counts `steps` more as done.
    pub fn advance(&self, steps: usize) {
        let bar = &self.bar;
        bar.inc(steps as u64);
        let due = bar.elapsed().as_secs() / LOG_INTERVAL.as_secs();
        if bar.is_hidden() && self.lines_logged.fetch_max(due, Ordering::Relaxed) < due {
            let rest = bar
                .length()
                .map(|total| format!("/{total}, {:.1}/s, {} left", bar.per_sec(), HumanDuration(bar.eta())));
            writeln!(io::stderr(), "{} {}{} {}", bar.prefix(), bar.position(), rest.unwrap_or_default(), bar.message())
                .ok();
        }
    }

    /// Runs `write` with the bar out of the way.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    /// Shows `text` after the count.
    pub fn note(&self, text: String) {
        self.bar.set_message(text);
    }
}
