//! Reads a pattern file of format 1.

use std::sync::Arc;

use ddset_grammar::{Definition, Encoding, Grammar, yaml};
use ddset_oracle::Conditions;
use ddset_pattern::body::Body;
use ddset_pattern::first_format::{HoleRecord, migrate};
use ddset_pattern::syntax::Syntax;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::evidence::Evidence;
use super::file::expect_plain_name;
use super::findings::{Findings, Reason};

const MAX_HOLES: usize = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct PatternFile {
    /// In this format, the text is only for people.
    #[serde(rename = "pattern")]
    _pattern: IgnoredAny,
    #[serde(rename = "format")]
    _format: IgnoredAny,
    evidence: Evidence,
    #[serde(default)]
    partial: bool,
    failure: Option<Conditions>,
    input: Input,
    context: Option<HoleRecord>,
    holes: Vec<HoleRecord>,
    #[serde(default)]
    near_misses: Vec<NearMiss>,
    language: Definition,
}

#[derive(Deserialize)]
struct NearMiss {
    passes: String,
}

#[derive(Deserialize)]
struct Input {
    name: String,
    #[serde(default)]
    encoding: Encoding,
    #[serde(flatten)]
    content: Content,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Text(String),
    /// For a text that is not UTF-8: one character for each byte.
    Latin1(String),
}

/// An error comes with its offset, if it has one.
pub(super) fn read(text: &str) -> Result<(Body, Findings), (Option<usize>, String)> {
    unpack(yaml::from_str(text).map_err(|(offset, why)| (Some(offset), why))?).map_err(|why| (None, why))
}

fn unpack(file: PatternFile) -> Result<(Body, Findings), String> {
    let Input { name, encoding, content } = file.input;
    expect_plain_name(&name)?;
    if file.holes.len() > MAX_HOLES {
        return Err(format!("it has more than the limit of {MAX_HOLES} holes"));
    }
    let reduced: Vec<u8> = match content {
        Content::Text(text) => text.into_bytes(),
        Content::Latin1(text) => {
            text.chars().map(u8::try_from).collect::<Result<_, _>>().map_err(|_| "`latin1` has other characters")?
        }
    };
    let syntax = Arc::new(Syntax::new(Arc::new(Grammar::new(file.language).map_err(|error| error.to_string())?)));
    let body = migrate(syntax, &reduced, file.context.as_ref(), &file.holes)?;
    let reason = |miss: NearMiss| Reason { fails: reduced.clone(), passes: miss.passes.into_bytes() };
    let findings = Findings {
        input_name: name,
        reasons: file.near_misses.into_iter().map(reason).collect(),
        reduced,
        encoding,
        evidence: file.evidence,
        failure: file.failure,
        is_partial: file.partial,
        ..Findings::default()
    };
    Ok((body, findings))
}
