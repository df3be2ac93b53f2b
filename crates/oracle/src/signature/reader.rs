//! Finds the signature in the output of a run, by the rules of `tools.txt`.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;

use super::input::Input;
use super::message::{self, tidy};
use super::stack::{self, Frame};
use super::table::{FORMER_TABLE, Found, Rule, Stack, TABLE, Table};
use super::{Build, Signature, unknown};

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

    /// `input` is the candidate's text and `input_name` its file name. With `or_any_error`, an output with no crash
    /// gives its first error line.
    pub(crate) fn read(&self, output: &[u8], input: &[u8], input_name: &str, or_any_error: bool) -> Option<Signature> {
        let run = Run::new(self, &TABLE, output, input, input_name);
        let mut signature = match run.reports().next().or_else(|| run.unknown_crashes().into_iter().next()) {
            Some(report) if report.is_crash() || or_any_error => report,
            None if or_any_error => return run.first_error(),
            _ => return None,
        };
        let former = Run::new(self, &FORMER_TABLE, output, input, input_name).reports().next();
        signature.formerly = former.filter(|former| *former != signature).map(Box::new);
        Some(signature)
    }

    /// What a program says last. One that is asked only for its verdict need not call that an error.
    pub(crate) fn last_words(&self, output: &[u8], input: &[u8], input_name: &str) -> Option<Signature> {
        let run = Run::new(self, &TABLE, output, input, input_name);
        unknown::last_statement(&run.output, &run.input).map(|line| run.error(&line))
    }

    /// The error in `output` that `other`, the output for another input, does not have. What both have identifies
    /// nothing.
    pub(crate) fn read_apart(&self, output: &[u8], other: &[u8], input: &[u8], input_name: &str) -> Option<Signature> {
        let (output, other) = (plain(output, &TABLE), plain(other, &TABLE));
        let own = unknown::unshared(&output, &other);
        let run = Run::new(self, &TABLE, &own, input, input_name);
        if let Some(error) = run.first_error() {
            return Some(error);
        }
        // If the other run gives no reason of its own, the shared error is the reason, and the rest is progress.
        if unknown::unshared(&other, &output).is_empty() {
            return None;
        }
        unknown::last_statement(&own, &run.input).map(|line| run.error(&line))
    }

    /// Whether the output shows `kept`. For an ordinary error, any of its lines may be the one.
    pub(crate) fn shows(&self, output: &[u8], input: &[u8], input_name: &str, kept: &Signature, build: Build) -> bool {
        let is_kept = |found: Signature| kept.recognizes(&found, build);
        let run = Run::new(self, &TABLE, output, input, input_name);
        if run.reports().any(is_kept) || Run::new(self, &FORMER_TABLE, output, input, input_name).reports().any(is_kept)
        {
            return true;
        }
        if kept.is_crash() {
            return kept.kind == unknown::KIND && run.unknown_crashes().into_iter().any(is_kept);
        }
        let word = message::needed_word(&kept.message);
        let errors = run.error_lines(word).take(MOST_ERRORS);
        let statements = unknown::statements(&run.output, word).take(MOST_ERRORS);
        errors.chain(statements).any(|line| is_kept(run.error(&line)))
    }

    fn ignores(&self, frame: &Frame) -> bool {
        let is_ignored = |text: &str| !text.is_empty() && self.ignored_frames.iter().any(|regex| regex.is_match(text));
        is_ignored(&frame.function) || is_ignored(&frame.file)
    }
}

/// The output without colours and margins.
fn plain<'a>(output: &'a [u8], table: &Table) -> Cow<'a, [u8]> {
    let has_escapes = output.find_byteset(b"\x1b\r").is_some();
    let mut plain = if has_escapes { TABLE.escapes.remove(output) } else { Cow::Borrowed(output) };
    for margin in &table.margins {
        if margin.may_match(&plain) {
            plain = Cow::Owned(margin.head.remove(&plain).into_owned());
        }
    }
    plain
}

fn joined(first: &str, second: &str) -> String {
    tidy(&format!("{first} {second}"))
}

struct Run<'a> {
    reader: &'a Reader,
    table: &'static Table,
    output: Cow<'a, [u8]>,
    input: Input<'a>,
}

impl<'a> Run<'a> {
    fn new(reader: &'a Reader, table: &'static Table, output: &'a [u8], input: &'a [u8], name: &'a str) -> Self {
        Run { reader, table, output: plain(output, table), input: Input::new(input, name) }
    }

    /// What the first rule that applies finds. Later rules would only describe the same crash less well.
    fn reports(&self) -> impl Iterator<Item = Signature> {
        let rules = self.table.crashes.iter().filter(|rule| rule.may_match(&self.output));
        let first = rules.map(|rule| (rule, self.counting_heads(rule))).find(|(_, heads)| !heads.is_empty());
        first.into_iter().flat_map(move |(rule, heads)| {
            let found = heads.into_iter().filter_map(move |head| rule.head.groups_at(&self.output, head.start));
            found.map(move |head| self.report(rule, &head))
        })
    }

    fn heads(&self, rule: &Rule) -> impl Iterator<Item = Range<usize>> {
        rule.head
            .find_all(&self.output)
            .filter(|head| !self.is_echo(head.start) && !rule.unless.is_match(&self.output[head.clone()]))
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
            && let Some(found) = rule.source.groups_at(&self.output, head.span().start)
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
        let is_named = !named.file.is_empty() && (frames.is_empty() || !self.table.runtime_files.is_match(&named.file));
        let source = if is_named { named.source() } else { frames.first().map(Frame::source).unwrap_or_default() };
        let frames = stack::innermost(if frames.is_empty() { std::slice::from_ref(&named) } else { &frames });
        let mut during = rule.during.last(&self.output);
        if during.is_none() && frames.is_empty() {
            during = rule.else_during.last(&self.output);
        }
        let during = during.map(|found| tidy(&found.group("during"))).unwrap_or_default();
        Signature { kind, message: message::masked(&text, &self.input), frames, during, source, ..Signature::default() }
    }

    fn is_rejection(&self, rule: &Rule, head: &Found, kind: &str) -> bool {
        let blamed = || rule.blames.last(&self.output[..head.span().end]);
        rule.rejects.is_match(kind) && blamed().is_some_and(|place| self.input.is_at(&place.group("file")))
    }

    /// The stack of the report at `head` in the first notation that fits, and where it ends.
    fn stack(&self, rule: &Rule, head: &Range<usize>) -> Option<(&'static Stack, Vec<Frame>, usize)> {
        self.table.stacks_of(rule).find_map(|notation| {
            let (mut frames, end) = stack::read(notation, &self.output, head);
            frames.retain(|frame| !self.input.is_at(&frame.file) && !self.reader.ignores(frame));
            (!frames.is_empty()).then_some((notation, frames, end))
        })
    }

    fn subject_frames(&self, rule: &Rule, head: &Range<usize>) -> Vec<Frame> {
        let Some((notation, mut frames, end)) = self.stack(rule, head) else { return Vec::new() };
        frames.retain(|frame| !frame.is_in_runtime(notation, self.table));
        if rule.has_two_stacks
            && let Some((_, mut second, _)) = self.stack(rule, &(end..end))
        {
            second.retain(|frame| !frame.is_in_runtime(notation, self.table));
            let order =
                |frames: &[Frame]| (frames.is_empty(), frames.first().map(Frame::source), stack::innermost(frames));
            if order(&second) < order(&frames) {
                return second;
            }
        }
        frames
    }

    fn cycle(&self, rule: &Rule, head: &Range<usize>) -> Vec<String> {
        let Some((notation, frames, _)) = self.stack(rule, head) else { return Vec::new() };
        let own: Vec<Frame> =
            frames.iter().filter(|frame| !frame.is_in_runtime(notation, self.table)).cloned().collect();
        // The recursion may be wholly in a runtime, as in its engine for regular expressions.
        stack::cycle(if own.is_empty() { &frames } else { &own })
    }

    /// The crashes of a tool that no rule knows.
    fn unknown_crashes(&self) -> Vec<Signature> {
        let is_subject = |place: &Frame| !self.input.is_at(&place.file) && !self.reader.ignores(place);
        let mut found: Vec<_> = unknown::crashes(&self.output, &self.input, is_subject).take(MOST_CRASHES).collect();
        if found.is_empty() && unknown::asks_for_report(&self.output, &self.input) {
            found.extend(self.first_error());
        }
        found.into_iter().map(|crash| Signature { kind: unknown::KIND.to_owned(), ..crash }).collect()
    }

    /// A closing line is the same for all errors, so it counts only if nothing else is said.
    fn first_error(&self) -> Option<Signature> {
        if let Some(line) = self.error_lines("").take(MOST_ERRORS).find(|line| !unknown::is_closing(line)) {
            return Some(self.error(&line));
        }
        let closing = self.error_lines("").next();
        if closing.is_none() && !unknown::has_closing(&self.output) {
            return None;
        }
        unknown::last_statement(&self.output, &self.input).or(closing).map(|line| self.error(&line))
    }

    /// The error messages on lines that hold `word`.
    fn error_lines(&self, word: &str) -> impl Iterator<Item = String> {
        TABLE.errors.iter().filter(|rule| rule.may_match(&self.output)).flat_map(move |rule| {
            let heads = self.heads(rule).filter(move |head| self.output[head.clone()].contains_str(word));
            let found = heads.filter_map(move |head| rule.head.groups_at(&self.output, head.start));
            found.map(|head| head.group("message")).filter(|line| !line.is_empty())
        })
    }

    fn error(&self, line: &str) -> Signature {
        Signature { message: message::masked(line, &self.input), ..Signature::default() }
    }
}
