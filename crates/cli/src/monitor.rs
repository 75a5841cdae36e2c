//! Shows the library's events on standard error.

use std::sync::{Mutex, PoisonError};

use birole::{Event, Monitor, Progress};
use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal::say;

/// The task that is under way, by its name.
#[derive(Default)]
enum Shown {
    #[default]
    Nothing,
    /// With the steps that it has counted.
    Steps(String, Progress, u64),
    Download(String, ProgressBar),
}

/// A monitor that prints notes, and draws a bar for each task.
pub fn monitor() -> Monitor {
    let shown = Mutex::new(Shown::default());
    Monitor::new(move |event| shown.lock().unwrap_or_else(PoisonError::into_inner).show(event))
}

impl Shown {
    fn show(&mut self, event: Event<'_>) {
        match (event, &mut *self) {
            (Event::Note(text), Self::Steps(_, progress, _)) => progress.aside(|| say(text)),
            (Event::Note(text), _) => say(text),
            (Event::Progress { done, total, .. } | Event::Download { done, total, .. }, _) if done >= total => {
                *self = Self::Nothing;
            }
            (Event::Progress { task, done, loss, .. }, Self::Steps(name, progress, counted)) if name == task => {
                loss.into_iter().for_each(|loss| progress.note(format!("(loss {loss:.3})")));
                // Threads may report out of order.
                progress.advance(done.saturating_sub(*counted) as usize);
                *counted = done.max(*counted);
            }
            (Event::Progress { task, done, total, .. }, _) => {
                *self = Self::Steps(task.into(), Progress::new(task, done as usize, Some(total as usize)), done);
            }
            (Event::Download { file, done, .. }, Self::Download(name, bar)) if name == file => bar.set_position(done),
            (Event::Download { file, done, total, .. }, _) => {
                say(format_args!("Fetching {file} ({})", HumanBytes(total)));
                let style =
                    ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {bytes_per_sec}, {eta} left");
                let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
                *self = Self::Download(file.into(), bar.with_position(done).with_finish(ProgressFinish::AndClear));
            }
            _ => {}
        }
    }
}
