//! How each run ended, on disk as it comes: one JSON object to a line, after a header.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use ddset_io::files::FileError;
use ddset_io::keeper::Keeper;
use serde::{Deserialize, Serialize};

use crate::candidate::{Candidate, Verdict};
use crate::conditions::Conditions;
use crate::error::Stop;
use crate::observation::Observation;
use crate::pool::RunId;

const FORMAT: u32 = 2;
/// About two million runs.
const MAX_BYTES: usize = 256 << 20;
/// Only the header, with the conditions, is longer than a few hundred bytes.
const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    format: u32,
    /// The hashes of the input and of the test.
    input: String,
    test: String,
    /// The hash of the subject's files. Without one, the verdicts are taken on trust.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) build: Option<String>,
    /// What the first run has shown.
    pub(crate) timeout_seconds: Option<f64>,
    pub(crate) conditions: Option<Conditions>,
    /// Without one, it is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) width: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    candidate: String,
    run: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seen: Option<Observation>,
    /// Format 1 has this instead.
    #[serde(default, skip_serializing)]
    verdict: Option<Verdict>,
}

pub(crate) struct Journal {
    path: PathBuf,
    keeper: Keeper,
}

fn hex(key: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(key))
}

impl Header {
    pub(crate) fn new(input: [u8; 16], test: &[u8]) -> Self {
        let test = blake3::hash(test).to_hex()[..32].to_owned();
        Self {
            format: FORMAT,
            input: hex(input),
            test,
            build: None,
            timeout_seconds: None,
            conditions: None,
            width: None,
        }
    }
}

fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).unwrap_or_default();
    line.push(b'\n');
    line
}

fn run_line(((key, run), seen): (RunId, &Observation)) -> Vec<u8> {
    json_line(&Line { candidate: hex(key), run, seen: Some(seen.clone()), verdict: None })
}

/// Reads a journal of the same input and test as `expected`. A last line that was cut off is left out.
pub(crate) fn read(path: &Path, expected: &Header) -> Result<(Header, Vec<(RunId, Observation)>), Stop> {
    let mut text = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut text))
        .map_err(FileError::while_trying("read", path))?;
    let refusal = |why: &str| {
        let message = format!("cannot resume: the journal {} {why}; leave out --resume to start again", path.display());
        Stop::File(FileError::new(path, message))
    };
    let (header, runs) = parse(&text).map_err(|why| refusal(&why))?;
    match (header.input == expected.input, header.test == expected.test) {
        (false, _) => Err(refusal("is from another input")),
        (_, false) => Err(refusal("is from another test")),
        _ if header.build.is_some() && header.build != expected.build => {
            Err(refusal("is from another build: a program or a file that the test uses has changed"))
        }
        _ if expected.width.is_some_and(|width| width != header.width.unwrap_or(1)) => {
            Err(refusal(&format!("is from a run with --width {}", header.width.unwrap_or(1))))
        }
        _ => Ok((header, runs)),
    }
}

/// Reads a journal but acts on nothing in it. Returns how many runs it has, unless it is refused.
#[doc(hidden)]
pub fn read_journal(text: &[u8]) -> Option<usize> {
    parse(text).ok().map(|(_, runs)| runs.len())
}

/// Whether there is a journal at `path` that was written for this input.
pub fn is_journal_of(path: &Path, original: &Candidate) -> bool {
    let text = ddset_io::files::read(path, MAX_BYTES).unwrap_or_default();
    parse(&text).is_ok_and(|(header, _)| header.input == hex(original.key))
}

pub(crate) fn parse(text: &[u8]) -> Result<(Header, Vec<(RunId, Observation)>), String> {
    if text.len() > MAX_BYTES {
        return Err(format!("is larger than the limit of {} MiB", MAX_BYTES >> 20));
    }
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let mut lines = text.lines_with_terminator().filter(|line| line.ends_with(b"\n"));
    let first: serde_json::Value =
        serde_json::from_slice(lines.next().filter(|line| line.len() <= MAX_LINE_BYTES).unwrap_or_default())
            .unwrap_or_default();
    if let Some(format) = first["format"].as_u64().filter(|&format| format > FORMAT.into()) {
        return Err(format!("has format {format}, which needs a newer ddset"));
    }
    let header = serde_json::from_value(first).map_err(|_| "is damaged in line 1")?;
    let run = |line: &[u8]| {
        let Line { candidate, run, seen, verdict } = serde_json::from_slice(line).ok()?;
        Some((
            (u128::from_str_radix(&candidate, 16).ok()?.to_be_bytes(), run),
            seen.or(verdict.map(Observation::Judged))?,
        ))
    };
    let lines = lines.zip(2..).filter(|(line, _)| !line.trim_ascii().is_empty());
    let runs = lines.map(|(line, number)| run(line).ok_or_else(|| format!("is damaged in line {number}")));
    Ok((header, runs.collect::<Result<_, _>>()?))
}

impl Journal {
    pub(crate) fn new(path: &Path, keeper: &Keeper) -> Self {
        Self { path: path.to_owned(), keeper: keeper.clone() }
    }

    /// Replaces its file in one step.
    pub(crate) fn write<'a>(
        &self,
        header: &Header,
        runs: impl Iterator<Item = (RunId, &'a Observation)>,
    ) -> Result<(), Stop> {
        let text = bstr::concat(std::iter::once(json_line(header)).chain(runs.map(run_line)));
        Ok(self.keeper.start_log(&self.path, &text)?)
    }

    pub(crate) fn record(&mut self, id: RunId, seen: &Observation) -> Result<(), Stop> {
        Ok(self.keeper.append(&self.path, &run_line((id, seen)))?)
    }
}
