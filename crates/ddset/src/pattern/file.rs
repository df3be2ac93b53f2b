//! The pattern file: YAML that stands alone, with the source of its grammar.

use std::path::Path;
use std::sync::Arc;

use ddset_grammar::{Definition, Encoding, Fault, Grammar, pointing_at, yaml};
use ddset_io::files::folder_of;
use ddset_oracle::Conditions;
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::findings::{Control, Findings, Limits, Reason, Unexplored};
use super::original::Original;
use ddset_pattern::body::Body;
use ddset_pattern::breeding::Daring;
use ddset_pattern::syntax::Syntax;

pub(super) const FORMAT: u32 = 3;
/// Each is parsed before the first instance is made.
const MAX_EXAMPLES: usize = 10_000;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct PatternFile {
    pattern: String,
    format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    evidence: Option<Evidence>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    evidence_for: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    unexplored: Unexplored,
    #[serde(default, skip_serializing_if = "is_default")]
    partial: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    originals: Vec<Original>,
    /// Format 2 has the hashes of the unexplained originals here, and nothing of the others.
    #[serde(default, skip_serializing)]
    verbatim: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    failure: Option<Conditions>,
    #[serde(default, skip_serializing_if = "is_default")]
    limits: Limits,
    #[serde(default)]
    input: Input,
    /// The texts are not UTF-8, and have one character for each byte.
    #[serde(default, skip_serializing_if = "is_default")]
    latin1: bool,
    /// Format 2 has these passing inputs in place of reasons.
    #[serde(default, skip_serializing)]
    near_misses: Misses,
    #[serde(default, skip_serializing_if = "is_default")]
    reasons: Vec<StoredReason>,
    #[serde(default, skip_serializing_if = "is_default")]
    unexplained: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    controls: Vec<StoredControl>,
    #[serde(default, skip_serializing_if = "is_default")]
    daring: Daring,
    #[serde(default, skip_serializing_if = "is_default")]
    examples: Vec<String>,
    /// A definition, or the name of a built-in language.
    language: serde_yaml::Value,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Input {
    name: String,
    encoding: Encoding,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    executable: bool,
    text: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Misses {
    forms: Vec<String>,
    places: Vec<String>,
    bounds: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredReason {
    fails: String,
    passes: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct StoredControl {
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    exit_code: Option<i32>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn write(body: &Body, findings: &Findings) -> String {
    let grammar = &body.syntax.grammar;
    let mut texts = [&body.examples, &findings.unexplained]
        .into_iter()
        .flatten()
        .chain(findings.reasons.iter().flat_map(|reason| [&reason.fails, &reason.passes]))
        .chain(findings.controls.iter().map(|control| &control.text))
        .chain([&findings.reduced]);
    let latin1 = texts.any(|text| str::from_utf8(text).is_err());
    let spelt = |text: &Vec<u8>| match latin1 {
        true => text.iter().map(|&byte| byte as char).collect(),
        false => String::from_utf8_lossy(text).into_owned(),
    };
    let all = |texts: &Vec<Vec<u8>>| texts.iter().map(spelt).collect();
    let mut language = grammar.definition().portable();
    if !language.is_generic() {
        // A later release may guess another start rule.
        language.set_start(grammar.name(grammar.start()));
    }
    let folder = findings.source.as_deref().map_or(Path::new("."), folder_of);
    let stored = |control: &Control| StoredControl { text: spelt(&control.text), exit_code: control.exit_code };
    let file = PatternFile {
        // With a line break at its end, the text is written as a block that can be edited as it is.
        pattern: format!("{}\n", body.text),
        format: FORMAT,
        evidence: Some(findings.evidence).filter(|_| !findings.is_by_hand),
        unexplored: findings.unexplored,
        partial: findings.is_partial,
        evidence_for: findings.evidence_for.clone(),
        originals: findings.originals.iter().map(|original| original.relative_to(folder)).collect(),
        verbatim: Vec::new(),
        controls: findings.controls.iter().map(stored).collect(),
        failure: findings.failure.clone(),
        limits: findings.limits,
        input: Input {
            name: findings.input_name.clone(),
            encoding: findings.encoding,
            executable: findings.is_executable,
            text: Some(spelt(&findings.reduced)),
        },
        latin1,
        near_misses: Misses::default(),
        reasons: findings
            .reasons
            .iter()
            .map(|reason| StoredReason { fails: spelt(&reason.fails), passes: spelt(&reason.passes) })
            .collect(),
        unexplained: all(&findings.unexplained),
        daring: body.daring.clone(),
        examples: all(&body.examples),
        // Strings, numbers, lists and maps with string keys always serialize.
        language: serde_yaml::to_value(language).unwrap_or_default(),
    };
    serde_yaml::to_string(&file).unwrap_or_default()
}

/// Where an offset in the pattern's text is in the file, as far as its line can be found there.
fn offset_in_file(file: &str, pattern: &str, offset: usize) -> usize {
    let key = file.find("pattern:").unwrap_or(0);
    let (mut at, mut line_start) = (key + "pattern:".len(), 0);
    for line in pattern.split_inclusive('\n') {
        let Some(found) = file.get(at..).and_then(|rest| rest.find(line.trim_end())) else { break };
        if offset < line_start + line.len() || line_start + line.len() == pattern.len() {
            return at + found + offset - line_start;
        }
        (at, line_start) = (at + found + line.trim_end().len(), line_start + line.len());
    }
    key
}

fn definition(language: serde_yaml::Value) -> Result<Definition, String> {
    let Some(name) = language.as_str() else {
        return serde_yaml::from_value(language).map_err(|error| format!("language: {error}"));
    };
    let mut files = ddset_grammars::languages().map(|(file, _)| file);
    match files.find(|file| file.split('.').next().is_some_and(|known| known.eq_ignore_ascii_case(name))) {
        Some(file) => Definition::builtin(file, &ddset_grammars::file).map_err(|error| error.to_string()),
        None if name == "generic" => Ok(Definition::generic()),
        None => Err(format!("`{name}` is no built-in language; `ddset grammar` lists them")),
    }
}

/// In format 2, a line that starts with one of these words is text of the language.
fn with_new_directives_quoted(pattern: &str) -> String {
    let mut quoted = String::new();
    for line in pattern.split_inclusive('\n') {
        match ["if:", "then:", "at least:"].iter().any(|word| line.starts_with(word)) {
            true => quoted += &format!("<`{}`>{}", &line[..1], &line[1..]),
            false => quoted += line,
        }
    }
    quoted
}

pub(super) fn expect_plain_name(name: &str) -> Result<(), String> {
    if Path::new(name).file_name().is_none_or(|base| base != name) || name.contains('\0') {
        return Err(format!("the input's name, {name:?}, is no plain file name"));
    }
    Ok(())
}

/// `name` is what errors call the file.
pub(super) fn read(name: &str, text: &str) -> Result<(Body, Findings), Fault> {
    let text = text.trim_start_matches('\u{feff}');
    let at = |offset: usize, why: &str| pointing_at(name, text, offset, &format!("the pattern file is damaged: {why}"));
    let at_key = |key: &str, why: &str| at(text.find(&format!("\n{key}:")).map_or(0, |line_end| line_end + 1), why);
    let file: PatternFile = yaml::from_str(text).map_err(|(offset, why)| at(offset, &why))?;
    let grammar =
        definition(file.language).and_then(|definition| Grammar::new(definition).map_err(|error| error.to_string()));
    let syntax = Arc::new(Syntax::new(Arc::new(grammar.map_err(|why| at_key("language", &why))?)));
    let extension = syntax.grammar.definition().extensions().first().map_or("", String::as_str);
    let mut input_name = file.input.name;
    if input_name.is_empty() {
        input_name = Path::new("input").with_extension(extension).to_string_lossy().into_owned();
    }
    expect_plain_name(&input_name).map_err(|why| at_key("input", &why))?;
    if file.examples.len() > MAX_EXAMPLES {
        return Err(at_key("examples", &format!("it has more than the limit of {MAX_EXAMPLES} examples")));
    }
    let bytes = |text: String| match file.latin1 {
        true => text
            .chars()
            .map(u8::try_from)
            .collect::<Result<_, _>>()
            .map_err(|_| at_key("latin1", "a text has other characters")),
        false => Ok(text.into_bytes()),
    };
    let all = |texts: Vec<String>| texts.into_iter().map(bytes).collect::<Result<Vec<_>, _>>();
    let slip =
        |(offset, why): (usize, String)| pointing_at(name, text, offset_in_file(text, &file.pattern, offset), &why);
    let notation = if file.format < FORMAT { with_new_directives_quoted(&file.pattern) } else { file.pattern.clone() };
    let mut body = Body::read(syntax, &notation, all(file.examples)?).map_err(slip)?;
    body.daring = file.daring;
    let mut originals = file.originals;
    for hash in file.verbatim {
        originals.push(Original { path: None, hash, is_unexplained: true, bytes: None });
    }
    let mut controls = Vec::new();
    for StoredControl { text, exit_code } in file.controls {
        controls.push(Control { text: bytes(text)?, exit_code });
    }
    if body.family.clauses.is_empty() && originals.is_empty() && !file.partial {
        return Err(slip((0, "the pattern has no fragment".to_owned())));
    }
    let reduced = file.input.text.map(bytes).transpose()?.unwrap_or_default();
    let Misses { forms, places, bounds } = file.near_misses;
    let mut reasons = Vec::new();
    for StoredReason { fails, passes } in file.reasons {
        reasons.push(Reason { fails: bytes(fails)?, passes: bytes(passes)? });
    }
    for passes in all([forms, places, bounds].concat())? {
        reasons.push(Reason { fails: reduced.clone(), passes });
    }
    let findings = Findings {
        input_name,
        reduced,
        encoding: file.input.encoding,
        is_executable: file.input.executable,
        is_by_hand: file.evidence.is_none(),
        evidence: file.evidence.unwrap_or_default(),
        reasons,
        unexplained: all(file.unexplained)?,
        unexplored: file.unexplored,
        failure: file.failure,
        limits: file.limits,
        is_partial: file.partial,
        originals,
        controls,
        evidence_for: file.evidence_for,
        ..Findings::default()
    };
    Ok((body, findings))
}
