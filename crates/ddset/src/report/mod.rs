//! One offline page about a run.

mod chart;
mod listing;
mod pattern;
mod survival;
mod triage;
mod validation;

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
pub use self::validation::validation_page;
use crate::pattern::Pattern;

const MAX_RESULT_BYTES: usize = 200_000;

/// The course of a reduction.
pub(crate) struct Course {
    /// With what is left of it, if it is to be shown.
    original: Option<(Candidate, Survival)>,
    best: Candidate,
    /// The runs and the size at each accepted result.
    curve: Vec<(usize, usize)>,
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
    let own = candidate.own_entries().filter(|entry| entry.is_file());
    Candidate::new(own.map(|file| Entry::file(&file.path, &*Encoding::decode(&file.bytes).1)).collect())
}

impl Course {
    pub(crate) fn new(original: &Candidate, shows_original: bool) -> Self {
        let (curve, original) = (vec![(0, original.size())], decoded(original));
        Self { original: shows_original.then(|| (original.clone(), Survival::new(&original))), best: original, curve }
    }

    pub(crate) fn add(&mut self, runs: usize, best: &Candidate) {
        self.curve.push((runs, best.size()));
        self.best = decoded(best);
        if let Some((_, survival)) = &mut self.original {
            survival.follow(&self.best);
        }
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
        let (mut originals, mut deleted) = (Vec::new(), Vec::new());
        if let Some((original, survival)) = &self.original {
            for file in original.entries() {
                match survival.kept(&file.path) {
                    Some(kept) => originals.push((path(file), listing::listing(&file.bytes, kept))),
                    None => deleted.push(path(file)),
                }
            }
        }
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
            originals,
            deleted,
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
