//! One offline page about a run.

mod chart;
mod listing;
mod pattern;
mod survival;
mod triage;

use ddset_grammar::Encoding;
use ddset_io::text::harmless;
use ddset_oracle::{Candidate, Counts, Entry};
use ddset_reducer::PassStats;
use indexmap::IndexMap;
use serde::Serialize;

use self::chart::Chart;
use self::listing::Stretch;
use self::pattern::PatternPart;
use self::survival::Survival;
pub(crate) use self::triage::triage_page;
use crate::pattern::Pattern;

const MAX_RESULT_BYTES: usize = 200_000;

/// The course of a reduction.
pub(crate) struct Course {
    original: Candidate,
    best: Candidate,
    /// The runs and the size at each accepted result.
    curve: Vec<(usize, usize)>,
    survival: Survival,
}

#[derive(Serialize)]
struct Page<'a> {
    name: String,
    version: &'static str,
    summary: String,
    counts: &'a Counts,
    chart: Chart,
    passes: Vec<(&'static str, &'a PassStats)>,
    results: Vec<(String, String)>,
    originals: Vec<(String, Vec<Stretch>)>,
    deleted: Vec<String>,
    pattern: Option<PatternPart>,
}

/// The files of the input, without companions, and as UTF-8 if they were UTF-16.
fn decoded(candidate: &Candidate) -> Candidate {
    let own = candidate
        .entries()
        .iter()
        .take(if candidate.is_folder() { usize::MAX } else { 1 })
        .filter(|entry| entry.is_file());
    Candidate::new(own.map(|file| Entry::file(&file.path, &*Encoding::decode(&file.bytes).1)).collect())
}

impl Course {
    pub(crate) fn new(original: &Candidate) -> Self {
        let (curve, original) = (vec![(0, original.size())], decoded(original));
        Self { survival: Survival::new(&original), best: original.clone(), original, curve }
    }

    pub(crate) fn add(&mut self, runs: usize, best: &Candidate) {
        self.curve.push((runs, best.size()));
        self.best = decoded(best);
        self.survival.follow(&self.best);
    }

    pub(crate) fn page(
        &self,
        name: &str,
        summary: &str,
        counts: &Counts,
        passes: &IndexMap<&'static str, PassStats>,
        pattern: Option<&Pattern>,
    ) -> Result<String, minijinja::Error> {
        let path = |file: &Entry| harmless(file.path.as_os_str().as_encoded_bytes());
        let marked = |file: &Entry| Some((path(file), listing::listing(&file.bytes, self.survival.kept(&file.path)?)));
        let page = Page {
            name: harmless(name.as_bytes()),
            version: env!("CARGO_PKG_VERSION"),
            summary: harmless(summary.as_bytes()),
            counts,
            chart: chart::chart(&self.curve, counts.tests),
            passes: passes.iter().map(|(&name, stats)| (name, stats)).filter(|(_, stats)| stats.tests > 0).collect(),
            results: self
                .best
                .entries()
                .iter()
                .map(|file| (path(file), harmless(&file.bytes[..file.bytes.len().min(MAX_RESULT_BYTES)])))
                .collect(),
            originals: self.original.entries().iter().filter_map(marked).collect(),
            deleted: self
                .original
                .entries()
                .iter()
                .filter(|file| self.survival.kept(&file.path).is_none())
                .map(path)
                .collect(),
            pattern: pattern.map(pattern::pattern_part),
        };
        // The name's extension makes the template escape all values.
        minijinja::Environment::new().render_named_str(
            "page.html",
            concat!(include_str!("head.html"), include_str!("page.html")),
            minijinja::value::Serde(page),
        )
    }
}
