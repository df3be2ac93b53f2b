//! Shows how a run is getting on: a live status on a terminal, and a line now and then in a log.

use std::time::{Duration, Instant};

use ddset::{Counts, Input};
use ddset_io::text::{counted, harmless};

use crate::console::Console;

const PREVIEW_LINES: usize = 8;
const PREVIEW_BYTES: usize = 2000;
const REDRAW: Duration = Duration::from_millis(100);
const FIRST_LINE_AFTER: Duration = Duration::from_secs(10);
const MAX_BETWEEN_LINES: Duration = Duration::from_secs(300);

pub(crate) struct Meter {
    console: Console,
    started: Instant,
    /// When the status is next shown, since the start.
    due: Duration,
    best: Option<Input>,
}

impl Meter {
    pub(crate) fn new(console: &Console) -> Self {
        console.show_status("running the test on the input", "");
        let due = if console.has_status() { Duration::ZERO } else { FIRST_LINE_AFTER };
        Self { console: console.clone(), started: Instant::now(), due, best: None }
    }

    pub(crate) fn update(&mut self, step: &str, counts: &Counts, best: Option<&Input>) {
        self.best = best.cloned().or(self.best.take());
        let elapsed = self.started.elapsed();
        if elapsed < self.due {
            return;
        }
        let size = self.best.as_ref().map_or_else(String::new, |best| format!("{}, ", counted(best.size(), "byte")));
        let rate = counts.executed as f64 / elapsed.as_secs_f64();
        let status = format!("{step}: {size}{}, {rate:.1} a second", counted(counts.tests, "test run"));
        if self.console.has_status() {
            self.due = elapsed + REDRAW;
            self.console.show_status(&status, &self.best.as_ref().map(preview).unwrap_or_default());
        } else {
            self.due = elapsed + elapsed.min(MAX_BETWEEN_LINES);
            self.console.note(status);
        }
    }
}

fn preview(best: &Input) -> String {
    let names = best.files().take(PREVIEW_LINES).map(|(path, _)| path.as_os_str().as_encoded_bytes());
    let text = if best.is_folder() {
        bstr::join("\n", names)
    } else {
        best.bytes().iter().take(PREVIEW_BYTES).copied().collect()
    };
    harmless(&text).lines().filter(|line| !line.trim().is_empty()).take(PREVIEW_LINES).collect::<Vec<_>>().join("\n")
}
