//! Shows how a run is getting on: a live status on a terminal, and a line now and then in a log.

use std::time::{Duration, Instant};

use ddset_oracle::Candidate;
use ddset_reducer::Progress;

use crate::console::{Console, counted, harmless};

const PREVIEW_LINES: usize = 8;
const REDRAW: Duration = Duration::from_millis(100);
const FIRST_LINE_AFTER: Duration = Duration::from_secs(10);
const MAX_BETWEEN_LINES: Duration = Duration::from_secs(300);

pub(crate) struct Meter {
    console: Console,
    started: Instant,
    /// When the status is next shown, since the start.
    due: Duration,
    best: Option<Candidate>,
}

impl Meter {
    pub(crate) fn new(console: &Console) -> Self {
        console.show_status("running the test on the input", "");
        let due = if console.has_status() { Duration::ZERO } else { FIRST_LINE_AFTER };
        Self { console: console.clone(), started: Instant::now(), due, best: None }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(crate) fn update(&mut self, progress: &Progress) {
        self.best = progress.best.cloned().or(self.best.take());
        let elapsed = self.elapsed();
        if elapsed < self.due {
            return;
        }
        let size = self.best.as_ref().map_or_else(String::new, |best| format!("{}, ", counted(best.size(), "byte")));
        let rate = progress.counts.executed as f64 / elapsed.as_secs_f64();
        let status =
            format!("{}: {size}{}, {rate:.1} a second", progress.pass, counted(progress.counts.tests, "test run"));
        if self.console.has_status() {
            self.due = elapsed + REDRAW;
            self.console.show_status(&status, &self.best.as_ref().map(preview).unwrap_or_default());
        } else {
            self.due = elapsed + elapsed.min(MAX_BETWEEN_LINES);
            self.console.note(status);
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.console.clear_status();
    }
}

fn preview(best: &Candidate) -> String {
    let names =
        best.entries().iter().skip(1).take(PREVIEW_LINES).map(|entry| entry.path.as_os_str().as_encoded_bytes());
    let text =
        if best.is_folder() { bstr::join("\n", names) } else { best.bytes().iter().take(2000).copied().collect() };
    harmless(&text).lines().filter(|line| !line.trim().is_empty()).take(PREVIEW_LINES).collect::<Vec<_>>().join("\n")
}
