//! The page about a triage.

use ddset_io::text::{counted, harmless};
use serde::Serialize;

use super::pattern::{Headline, headline};
use crate::environment::Environment;
use crate::triage::listing::{Bug, Triage};

/// So much of a reduced input is shown in the table, and so much in the bug's own part.
const START_BYTES: usize = 80;
const MAX_REDUCED_BYTES: usize = 20_000;

#[derive(Serialize)]
struct Page {
    name: String,
    version: &'static str,
    bugs: Vec<BugPart>,
    others: Vec<(usize, &'static str)>,
    skipped: Vec<(String, String)>,
}

#[derive(Serialize)]
struct BugPart {
    name: String,
    signature: Option<String>,
    start: String,
    reduced: String,
    pattern: Headline,
    count: usize,
    members: Vec<String>,
}

fn bug_part(bug: &Bug, environment: &Environment) -> BugPart {
    let reduced = bug.pattern.reduced_input();
    let shown = |most: usize| harmless(reduced[..reduced.len().min(most)].trim_ascii_end());
    BugPart {
        name: harmless(bug.name.as_bytes()),
        signature: bug.signature.as_ref().map(|signature| harmless(&environment.hidden_in(signature.as_bytes()))),
        start: shown(START_BYTES),
        reduced: shown(MAX_REDUCED_BYTES),
        pattern: headline(&bug.pattern),
        count: bug.members.len(),
        members: bug
            .members
            .iter()
            .map(|path| harmless(&environment.hidden_in(path.as_os_str().as_encoded_bytes())))
            .collect(),
    }
}

pub(crate) fn triage_page(triage: &Triage) -> Result<String, minijinja::Error> {
    let known = triage.known.values().map(Vec::len).sum();
    let others = [
        (triage.gone.len(), "Bugs that have gone"),
        (known, "Known"),
        (triage.passing.len(), "Passing"),
        (triage.invalid.len(), "Invalid"),
        (triage.pending.len(), "Pending"),
    ];
    let environment = Environment::current();
    let shown = |text: &str| harmless(&environment.hidden_in(text.as_bytes()));
    let page = Page {
        name: counted(triage.bugs.len(), "bug"),
        version: env!("CARGO_PKG_VERSION"),
        bugs: triage.bugs.iter().map(|bug| bug_part(bug, &environment)).collect(),
        others: others.into_iter().filter(|(count, _)| *count > 0).collect(),
        skipped: triage.skipped.iter().map(|(path, why)| (shown(path), shown(why))).collect(),
    };
    // The name's extension makes the template escape all values.
    let template = concat!(include_str!("head.html"), include_str!("triage.html"));
    minijinja::Environment::new().render_named_str("triage.html", template, minijinja::value::Serde(page))
}
