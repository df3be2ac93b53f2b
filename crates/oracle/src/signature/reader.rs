//! Finds the signature in the output of a run, by the rules of `tools.txt`.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;

use super::input::{Input, file_name};
use super::message::{self, tidy};
use super::stack::{self, Frame};
use super::table::{Found, Rule, Stack, TABLE};
use super::{Build, Signature};

/// How many reports of one run are compared, where a tool goes on after the first. They bound the cost of a flood.
const MOST_CRASHES: usize = 32;
const MOST_ERRORS: usize = 1000;

/// Reads signatures from outputs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reader {
    ignored_frames: Vec<regex::Regex>,
}

impl Reader {
    /// A frame does not count if one of `ignored_frames` matches its function or its file.
    pub(crate) fn new(ignored_frames: Vec<regex::Regex>) -> Self {
        Reader { ignored_frames }
    }

    /// `input` is the candidate's text and `input_name` its file name. With `or_any_error`, an output with no known
    /// crash gives its first error line.
    pub(crate) fn read(&self, output: &[u8], input: &[u8], input_name: &str, or_any_error: bool) -> Option<Signature> {
        let run = Run { reader: self, output: &plain(output), input: Input::new(input, input_name) };
        match run.reports().next() {
            Some(report) if report.is_crash() || or_any_error => Some(report),
            None if or_any_error => run.error_lines("").next().map(|line| run.error(&line)),
            _ => None,
        }
    }

    /// Whether the output shows `kept`. For an ordinary error, any of its error lines may be the one.
    pub(crate) fn shows(&self, output: &[u8], input: &[u8], input_name: &str, kept: &Signature, build: Build) -> bool {
        let run = Run { reader: self, output: &plain(output), input: Input::new(input, input_name) };
        if run.reports().any(|report| kept.recognizes(&report, build)) {
            return true;
        }
        if kept.is_crash() {
            return false;
        }
        let lines = run.error_lines(message::needed_word(&kept.message));
        lines.take(MOST_ERRORS).any(|line| kept.recognizes(&run.error(&line), build))
    }

    fn ignores(&self, frame: &Frame) -> bool {
        let is_ignored = |text: &str| !text.is_empty() && self.ignored_frames.iter().any(|regex| regex.is_match(text));
        is_ignored(&frame.function) || is_ignored(&frame.file)
    }
}

fn plain(output: &[u8]) -> Cow<'_, [u8]> {
    if output.find_byteset(b"\x1b\r").is_some() { TABLE.escapes.remove(output) } else { Cow::Borrowed(output) }
}

fn source_of(frame: &Frame) -> String {
    let file = tidy(file_name(&frame.file));
    if frame.line.is_empty() { file } else { format!("{file}:{}", frame.line) }
}

fn joined(first: &str, second: &str) -> String {
    tidy(&format!("{first} {second}"))
}

struct Run<'a> {
    reader: &'a Reader,
    output: &'a [u8],
    input: Input<'a>,
}

impl Run<'_> {
    /// What the first rule that applies finds. Later rules would only describe the same crash less well.
    fn reports(&self) -> impl Iterator<Item = Signature> {
        let rules = TABLE.crashes.iter().filter(|rule| rule.may_match(self.output));
        let first = rules.map(|rule| (rule, self.counting_heads(rule))).find(|(_, heads)| !heads.is_empty());
        first.into_iter().flat_map(move |(rule, heads)| {
            let found = heads.into_iter().filter_map(move |head| rule.head.groups_at(self.output, head.start));
            found.map(move |head| self.report(rule, &head))
        })
    }

    fn heads(&self, rule: &Rule) -> impl Iterator<Item = Range<usize>> {
        rule.head.find_all(self.output).filter(|head| !self.is_echo(head.start))
    }

    /// Whether the line around `at` only quotes the input.
    fn is_echo(&self, at: usize) -> bool {
        // Wider than any gutter of line numbers.
        const GUTTER: usize = 16;
        let start = self.output[..at].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        let gutter = self.output[start..self.output.len().min(start + GUTTER)].lines().next();
        gutter.is_some_and(|gutter| gutter.contains(&b'|') && TABLE.echoes.is_match(gutter))
    }

    fn counting_heads(&self, rule: &Rule) -> Vec<Range<usize>> {
        if !rule.takes_last {
            return self.heads(rule).take(MOST_CRASHES).collect();
        }
        let mut heads: Vec<Range<usize>> = self.heads(rule).collect();
        while let [.., cause, wrapper] = heads.as_slice()
            && rule.wraps.is_match(&self.output[cause.end..wrapper.start])
        {
            heads.pop();
        }
        heads.pop().into_iter().collect()
    }

    fn report(&self, rule: &Rule, head: &Found) -> Signature {
        let kind = joined(rule.kind, &head.group("kind"));
        let text = head.group("message");
        if self.is_rejection(rule, head, &kind) {
            return self.error(&format!("{kind}: {text}"));
        }
        if rule.overflow.is_match(&self.output[head.span()]) {
            return Signature { kind, cycle: self.cycle(rule, &head.span()), ..Signature::default() };
        }

        let mut named = Frame::of(head);
        if named.file.is_empty()
            && let Some(found) = rule.source.groups_at(self.output, head.span().start)
        {
            named = Frame::of(&found);
        }
        // Where the input is itself the program, its assertions shrink with it.
        let is_in_input = self.input.is_at(&named.file);
        let exact = head.group("exact");
        let (kind, text) = if is_in_input { (kind, joined(&exact, &text)) } else { (joined(&kind, &exact), text) };
        if is_in_input || self.reader.ignores(&named) {
            named = Frame::default();
        }

        let frames = self.subject_frames(rule, &head.span());
        let is_named = !named.file.is_empty() && (frames.is_empty() || !TABLE.runtime_files.is_match(&named.file));
        let source = if is_named { source_of(&named) } else { frames.first().map(source_of).unwrap_or_default() };
        let frames = stack::innermost(if frames.is_empty() { std::slice::from_ref(&named) } else { &frames });
        let mut during = rule.during.last(self.output);
        if during.is_none() && frames.is_empty() {
            during = rule.else_during.last(self.output);
        }
        let during = during.map(|found| tidy(&found.group("during"))).unwrap_or_default();
        Signature { kind, message: message::masked(&text, &self.input), frames, cycle: Vec::new(), during, source }
    }

    fn is_rejection(&self, rule: &Rule, head: &Found, kind: &str) -> bool {
        let blamed = || rule.blames.last(&self.output[..head.span().end]);
        rule.rejects.is_match(kind) && blamed().is_some_and(|place| self.input.is_at(&place.group("file")))
    }

    /// The stack of the report at `head` in the first notation that fits, and where it ends.
    fn stack(&self, rule: &Rule, head: &Range<usize>) -> Option<(&'static Stack, Vec<Frame>, usize)> {
        rule.stacks().find_map(|notation| {
            let (mut frames, end) = stack::read(notation, self.output, head);
            frames.retain(|frame| !self.input.is_at(&frame.file) && !self.reader.ignores(frame));
            (!frames.is_empty()).then_some((notation, frames, end))
        })
    }

    fn subject_frames(&self, rule: &Rule, head: &Range<usize>) -> Vec<Frame> {
        let Some((notation, mut frames, end)) = self.stack(rule, head) else { return Vec::new() };
        frames.retain(|frame| !frame.is_in_runtime(notation));
        if rule.has_two_stacks
            && let Some((_, mut second, _)) = self.stack(rule, &(end..end))
        {
            second.retain(|frame| !frame.is_in_runtime(notation));
            let order = |frames: &[Frame]| (frames.is_empty(), frames.first().map(source_of), stack::innermost(frames));
            if order(&second) < order(&frames) {
                return second;
            }
        }
        frames
    }

    fn cycle(&self, rule: &Rule, head: &Range<usize>) -> Vec<String> {
        let Some((notation, frames, _)) = self.stack(rule, head) else { return Vec::new() };
        let own: Vec<Frame> = frames.iter().filter(|frame| !frame.is_in_runtime(notation)).cloned().collect();
        // The recursion may be wholly in a runtime, as in its engine for regular expressions.
        stack::cycle(if own.is_empty() { &frames } else { &own })
    }

    /// The error messages on lines that hold `word`.
    fn error_lines(&self, word: &str) -> impl Iterator<Item = String> {
        TABLE.errors.iter().filter(|rule| rule.may_match(self.output)).flat_map(move |rule| {
            let heads = self.heads(rule).filter(move |head| self.output[head.clone()].contains_str(word));
            let found = heads.filter_map(move |head| rule.head.groups_at(self.output, head.start));
            found.map(|head| head.group("message")).filter(|line| !line.is_empty())
        })
    }

    fn error(&self, line: &str) -> Signature {
        Signature { message: message::masked(line, &self.input), ..Signature::default() }
    }
}
