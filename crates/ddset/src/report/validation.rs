//! The page about the check of a fix.

use ddset_io::text::harmless;
use serde::Serialize;

use super::pattern::{Headline, headline};
use crate::environment::Environment;
use crate::error::Error;
use crate::pattern::Pattern;
use crate::validation::{Section, Validation};

/// So much of an input is shown.
const MAX_INPUT_BYTES: usize = 20_000;

#[derive(Serialize)]
struct Page {
    name: &'static str,
    version: &'static str,
    checks: Vec<CheckPart>,
}

#[derive(Serialize)]
struct CheckPart {
    name: String,
    pattern: Headline,
    /// Each sentence with its inputs.
    sections: Vec<(String, Vec<String>)>,
}

/// One offline HTML page that says what each validation has found. Each comes with a name, and with its pattern.
///
/// The page is made to be passed on, so it leaves out inputs that have text of an original or of the corpus.
pub fn validation_page(checks: &[(&str, &Pattern, &Validation)]) -> Result<String, Error> {
    let environment = Environment::current();
    let shown = |text: &str| harmless(&environment.hidden_in(text.as_bytes()));
    let section = |Section { text, inputs, is_private }: Section| match is_private {
        true => (shown(&text), vec!["(left out, since it has text of your own input)".to_owned()]),
        false => (
            shown(&text),
            inputs.iter().map(|input| harmless(input[..input.len().min(MAX_INPUT_BYTES)].trim_ascii_end())).collect(),
        ),
    };
    let mut page = Page { name: "the check of a fix", version: env!("CARGO_PKG_VERSION"), checks: Vec::new() };
    for (name, pattern, validation) in checks {
        let doubts = validation.doubts().iter().map(|doubt| (shown(&format!("Inconclusive: {doubt}")), Vec::new()));
        let sections = doubts.chain(validation.sections().into_iter().map(section)).collect();
        page.checks.push(CheckPart { name: shown(name), pattern: headline(pattern), sections });
    }
    // The name's extension makes the template escape all values.
    let template = concat!(include_str!("head.html"), include_str!("validation.html"));
    let page =
        minijinja::Environment::new().render_named_str("validation.html", template, minijinja::value::Serde(page));
    page.map_err(|error| Error::Options(format!("cannot make the report: {error}")))
}
