//! Reads the output of a tool that no rule knows, line by line.
//!
//! A line reports a crash if it starts as such reports do, or if it sounds like one and names a place in the subject.
//! A closing line, such as a count of errors or a plea for a bug report, ends all failures alike and identifies none.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::Signature;
use super::input::Input;
use super::message::{self, tidy};
use super::stack::Frame;
use super::table::TABLE;

/// The kind of every crash that is found here. Its message says the rest.
pub(super) const KIND: &str = "fault";
/// How many indented lines below a report may name its place. The first few frames may be a runtime's.
const MOST_FRAMES: usize = 8;
/// A line with fewer words of the tool's own is a heading or a piece of the input.
const LEAST_WORDS: usize = 2;
/// A tool says why it fails shortly before it ends. This bounds the cost of a flood.
const LAST_LINES: usize = 200;

pub(super) fn is_closing(line: impl AsRef<[u8]>) -> bool {
    let line = line.as_ref();
    (TABLE.closings.is_match(line) || TABLE.pleas.is_match(line)) && !TABLE.places.is_match(line)
}

pub(super) fn has_closing(output: &[u8]) -> bool {
    output.trim_end().lines().next_back().is_some_and(is_closing)
}

/// Whether the line is no echo of the input, and no warning or hint.
fn is_telling(line: &[u8]) -> bool {
    !TABLE.echoes.is_match(line) && !TABLE.remarks.is_match(line)
}

/// Some tools quote a line of the input with no gutter.
fn is_quoted(line: &[u8], input: &Input) -> bool {
    input.contains(line.to_str_lossy().trim())
}

/// Whether the tool says that it is at fault itself.
pub(super) fn asks_for_report(output: &[u8], input: &Input) -> bool {
    let is_plea = |line: &[u8]| TABLE.pleas.is_match(line) && !TABLE.diagnostics.is_match(line);
    let mut lines = output.lines().rev().take(LAST_LINES);
    lines.any(|line| is_plea(line) && is_telling(line) && !is_quoted(line, input))
}

/// The message and the place of each crash.
pub(super) fn crashes(
    output: &[u8],
    input: &Input,
    is_subject: impl Fn(&Frame) -> bool,
) -> impl Iterator<Item = Signature> {
    let mut lines = output.lines();
    std::iter::from_fn(move || {
        while let Some(line) = lines.next() {
            // Each alarm is a suspicion too, so most lines cost one search.
            if !TABLE.suspicions.is_match(line) || !is_telling(line) || TABLE.diagnostics.is_match(line) {
                continue;
            }
            let is_alarm = TABLE.alarms.is_match(line);
            let mut place = places(line).find(&is_subject);
            if is_alarm && place.is_none() {
                let frames = lines
                    .clone()
                    .take(MOST_FRAMES)
                    .take_while(|next| next.starts_with(b" ") || next.starts_with(b"\t"));
                place = frames.flat_map(places).find(&is_subject);
            }
            if (place.is_some() || is_alarm && !is_closing(line)) && !is_quoted(line, input) {
                let message = message::masked(&line.to_str_lossy(), input);
                let source = place.as_ref().map(Frame::source).unwrap_or_default();
                return Some(Signature { message, source, ..Signature::default() });
            }
        }
        None
    })
}

/// The places in source files that a line names, but for those in runtimes.
fn places(line: &[u8]) -> impl Iterator<Item = Frame> {
    let found = TABLE.places.find_all(line).filter_map(|span| TABLE.places.groups_at(line, span.start));
    found.map(|found| Frame::of(&found)).filter(|place| !TABLE.runtime_files.is_match(&place.file))
}

/// The lines with `word` that may say why the run failed, though they do not sound like errors.
pub(super) fn statements(output: &[u8], word: &str) -> impl DoubleEndedIterator<Item = String> {
    let lines = output.lines().filter(move |line| line.contains_str(word) && is_telling(line) && !is_closing(line));
    lines.map(|line| line.to_str_lossy().into_owned())
}

/// What the tool said last before it closed. Indented lines mostly add details to one that is not.
pub(super) fn last_statement(output: &[u8], input: &Input) -> Option<String> {
    let says_enough = |line: &String| {
        !is_quoted(line.as_bytes(), input) && message::count_fixed_words(&message::masked(line, input)) >= LEAST_WORDS
    };
    let lines = statements(output, "").rev().take(LAST_LINES).filter(says_enough);
    lines.min_by_key(|line| line.starts_with([' ', '\t']))
}

/// `output` less the lines that `other` has too, be it with other numbers and paths.
pub(super) fn unshared(output: &[u8], other: &[u8]) -> Vec<u8> {
    let shape = |line: &[u8]| tidy(&TABLE.volatile.remove(line).to_str_lossy());
    let shared: FxHashSet<String> = other.lines().map(shape).collect();
    output.lines_with_terminator().filter(|line| !shared.contains(&shape(line))).flatten().copied().collect()
}
