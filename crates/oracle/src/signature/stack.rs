//! Reads a printed stack, and picks the frames that stay the same while the input shrinks.

use std::ops::Range;

use super::input::{file_name, is_word_character};
use super::message::tidy;
use super::table::{Found, Stack, TABLE, Table};

/// More would mostly say how the input led there. ClusterFuzz also takes three.
const KEPT_FRAMES: usize = 3;
/// Enough for a long cycle to come round several times.
const READ_FRAMES: usize = 200;

#[derive(Clone, Default)]
pub(super) struct Frame {
    pub(super) function: String,
    pub(super) file: String,
    pub(super) line: String,
    /// The program or library that holds the function.
    pub(super) module: String,
    /// The function as the tool gave it, with its parameters.
    printed: String,
}

impl Frame {
    pub(super) fn of(found: &Found) -> Frame {
        let printed = found.group("function");
        Frame {
            function: plain_name(&printed),
            file: found.group("file"),
            line: found.group("line"),
            module: found.group("module"),
            printed,
        }
    }

    /// The file without its folder, and the line.
    pub(super) fn source(&self) -> String {
        let file = tidy(file_name(&self.file));
        if self.line.is_empty() { file } else { format!("{file}:{}", self.line) }
    }

    pub(super) fn is_in_runtime(&self, stack: &Stack, table: &Table) -> bool {
        let is_namesake = || table.namesakes.is_match(format!("{} {}", self.printed, self.file));
        stack.ignore.is_match(&self.function)
            || table.runtime_functions.is_match(&self.function) && !is_namesake()
            || table.runtime_files.is_match(&self.file)
            || table.runtime_files.is_match(&self.module)
    }
}

/// Drops parameters, template arguments and the suffixes that a compiler adds, which differ between builds.
fn plain_name(function: &str) -> String {
    let mut name = String::new();
    let mut depth = 0_usize;
    for character in function.chars() {
        let follows_name = name.ends_with(is_word_character);
        match character {
            '<' if depth > 0 || name.ends_with("::") || follows_name && !name.ends_with("operator") => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            '(' if follows_name => break,
            _ => name.push(character),
        }
    }
    tidy(TABLE.suffixes.without(&name.replace("::::", "::")).trim_end_matches(':'))
}

/// The frames that belong to the report at `head`, the innermost first, and where they end.
pub(super) fn read(stack: &Stack, output: &[u8], head: &Range<usize>) -> (Vec<Frame>, usize) {
    let Some(region) = region(stack, output, head) else { return (Vec::new(), head.end) };
    let text = &output[region.clone()];
    let mut spans: Vec<Range<usize>> = stack.frame.find_all(text).collect();
    if stack.is_inside_head {
        spans.reverse();
    }
    let found = spans.iter().take(READ_FRAMES).filter_map(|span| stack.frame.groups_at(text, span.start));
    let mut frames: Vec<Frame> = found.map(|found| Frame::of(&found)).collect();
    if let Some(restart) = frames.iter().rposition(|frame| stack.restart.is_match(&frame.function)) {
        frames.drain(..=restart);
    }
    (frames, region.end)
}

fn region(stack: &Stack, output: &[u8], head: &Range<usize>) -> Option<Range<usize>> {
    if stack.is_inside_head {
        return Some(head.clone());
    }
    let start = if stack.start.is_given() { stack.start.find(output, head.start)?.end } else { head.start };
    let first = stack.frame.find(output, start)?;
    Some(first.start..stack.end.find(output, first.end).map_or(output.len(), |end| end.start))
}

fn names(frames: &[Frame]) -> Vec<&str> {
    frames.iter().map(|frame| frame.function.as_str()).filter(|name| !name.is_empty()).collect()
}

/// The innermost functions, up to the first that is recursive: who called that one depends on the input's nesting.
pub(super) fn innermost(frames: &[Frame]) -> Vec<String> {
    let names = names(frames);
    let mut kept = Vec::new();
    for (index, name) in names.iter().enumerate().take(KEPT_FRAMES) {
        let is_recursive = names[index + 1..].contains(name);
        // Which function of a recursion makes a call can vary too, so it counts only where little else is known.
        if !is_recursive || index + 1 < KEPT_FRAMES {
            kept.push((*name).to_owned());
        }
        if is_recursive {
            break;
        }
    }
    kept
}

/// The functions of the longest stretch that repeats itself, sorted, so that it does not matter where the stack ended.
pub(super) fn cycle(frames: &[Frame]) -> Vec<String> {
    let names = names(frames);
    let mut longest = 0..0;
    for period in 1..=names.len() / 2 {
        let mut start = 0;
        for index in 0..names.len() - period {
            if names[index] != names[index + period] {
                start = index + 1;
            } else if index + 1 - start >= period && index + 1 + period - start > longest.len() {
                longest = start..index + 1 + period;
            }
        }
    }
    // A stack may be cut before its cycle has come round twice.
    let mut cycle = if longest.is_empty() { names } else { names[longest].to_vec() };
    cycle.sort_unstable();
    cycle.dedup();
    cycle.into_iter().map(str::to_owned).collect()
}
