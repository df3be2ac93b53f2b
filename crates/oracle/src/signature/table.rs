//! Loads `tools.txt`, whose top explains each key. A pattern is compiled when it is first needed.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex, RegexBuilder};

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(true));
/// Without the lines marked `new`: the rules by which the oldest stored signatures were read.
pub(super) static FORMER_TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(false));

const TEXT: &str = include_str!("tools.txt");

#[derive(Default)]
pub(super) struct Table {
    pub(super) crashes: Vec<Rule>,
    pub(super) errors: Vec<Rule>,
    pub(super) margins: Vec<Rule>,
    stacks: Vec<Stack>,
    pub(super) escapes: Pattern,
    pub(super) echoes: Pattern,
    pub(super) asides: Pattern,
    pub(super) volatile: Pattern,
    pub(super) suffixes: Pattern,
    pub(super) runtime_functions: Pattern,
    pub(super) runtime_files: Pattern,
    pub(super) namesakes: Pattern,
    pub(super) alarms: Pattern,
    pub(super) suspicions: Pattern,
    pub(super) places: Pattern,
    pub(super) diagnostics: Pattern,
    pub(super) remarks: Pattern,
    pub(super) pleas: Pattern,
    pub(super) closings: Pattern,
    /// Lines that mean nothing. A test sees to it that there are none.
    unknown: Vec<&'static str>,
}

/// One way in which tools report a failure.
#[derive(Default)]
pub(super) struct Rule {
    pub(super) kind: &'static str,
    guards: Vec<&'static str>,
    pub(super) head: Pattern,
    pub(super) unless: Pattern,
    pub(super) takes_last: bool,
    pub(super) wraps: Pattern,
    stacks: Vec<&'static str>,
    pub(super) has_two_stacks: bool,
    pub(super) source: Pattern,
    pub(super) during: Pattern,
    pub(super) else_during: Pattern,
    pub(super) overflow: Pattern,
    pub(super) rejects: Pattern,
    pub(super) blames: Pattern,
}

/// One way in which tools print a stack.
#[derive(Clone, Default)]
pub(super) struct Stack {
    name: &'static str,
    pub(super) start: Pattern,
    pub(super) frame: Pattern,
    pub(super) end: Pattern,
    pub(super) is_inside_head: bool,
    pub(super) restart: Pattern,
    pub(super) ignore: Pattern,
}

/// Alternative regular expressions. With none, it matches nothing.
#[derive(Clone, Default)]
pub(super) struct Pattern {
    alternatives: Vec<&'static str>,
    regex: OnceLock<Option<Regex>>,
}

/// A match of a pattern.
pub(super) struct Found<'a> {
    regex: &'a Regex,
    captures: Captures<'a>,
}

impl Table {
    fn parse(with_new: bool) -> Table {
        let mut table = Table::default();
        let mut section = "";
        let mut is_in_new_section = false;
        for line in TEXT.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with('#')) {
            let marked = line.trim_start().strip_prefix("new ");
            if !line.starts_with(' ') {
                is_in_new_section = marked.is_some();
            }
            if !with_new && (marked.is_some() || is_in_new_section) {
                continue;
            }
            let entry = marked.unwrap_or(line.trim_start());
            let (key, value) = entry.split_once(' ').unwrap_or((entry, ""));
            let known = if line.starts_with(' ') {
                match section {
                    "crash" => table.crashes.last_mut().and_then(|rule| rule.set(key, value)),
                    "error" => table.errors.last_mut().and_then(|rule| rule.set(key, value)),
                    "margin" => table.margins.last_mut().and_then(|rule| rule.set(key, value)),
                    "stack" if key == "like" => table.copy_stack(value),
                    "stack" => table.stacks.last_mut().and_then(|stack| stack.set(key, value)),
                    _ => None,
                }
            } else {
                section = key;
                table.set(key, value)
            };
            if known.is_none() {
                table.unknown.push(line);
            }
        }
        table
    }

    fn stack(&self, name: &str) -> Option<&Stack> {
        self.stacks.iter().find(|stack| stack.name == name)
    }

    pub(super) fn stacks_of(&self, rule: &Rule) -> impl Iterator<Item = &Stack> {
        rule.stacks.iter().filter_map(|name| self.stack(name))
    }

    /// Makes the last notation like the one called `name`, but for its start.
    fn copy_stack(&mut self, name: &str) -> Option<()> {
        let model = self.stack(name)?.clone();
        let last = self.stacks.last_mut()?;
        *last = Stack { name: last.name, start: last.start.clone(), ..model };
        Some(())
    }

    fn set(&mut self, key: &str, value: &'static str) -> Option<()> {
        match key {
            "crash" => self.crashes.push(Rule { kind: value, ..Rule::default() }),
            "error" => self.errors.push(Rule::default()),
            "stack" => self.stacks.push(Stack { name: value, ..Stack::default() }),
            "margin" => self.margins.push(Rule::default()),
            "escape" => self.escapes.add(value),
            "echo" => self.echoes.add(value),
            "aside" => self.asides.add(value),
            "volatile" => self.volatile.add(value),
            "suffix" => self.suffixes.add(value),
            "runtime-function" => self.runtime_functions.add(value),
            "runtime-file" => self.runtime_files.add(value),
            "namesake" => self.namesakes.add(value),
            "alarm" => self.alarms.add(value),
            "suspicion" => self.suspicions.add(value),
            "place" => self.places.add(value),
            "diagnostic" => self.diagnostics.add(value),
            "remark" => self.remarks.add(value),
            "plea" => self.pleas.add(value),
            "closing" => self.closings.add(value),
            _ => return None,
        }
        Some(())
    }
}

impl Rule {
    fn set(&mut self, key: &str, value: &'static str) -> Option<()> {
        match key {
            "when" => self.guards.push(value.strip_prefix('"')?.strip_suffix('"')?),
            "head" => self.head.add(value),
            "unless" => self.unless.add(value),
            "last" => self.takes_last = true,
            "wraps" => self.wraps.add(value),
            "stack" => self.stacks.push(value),
            "two-stacks" => self.has_two_stacks = true,
            "source" => self.source.add(value),
            "during" => self.during.add(value),
            "else-during" => self.else_during.add(value),
            "overflow" => self.overflow.add(value),
            "rejects" => self.rejects.add(value),
            "blames" => self.blames.add(value),
            _ => return None,
        }
        Some(())
    }

    pub(super) fn may_match(&self, output: &[u8]) -> bool {
        self.guards.is_empty() || self.guards.iter().any(|guard| output.contains_str(guard))
    }
}

impl Stack {
    fn set(&mut self, key: &str, value: &'static str) -> Option<()> {
        match key {
            "start" => self.start.add(value),
            "frame" => self.frame.add(value),
            "end" => self.end.add(value),
            "inside-head" => self.is_inside_head = true,
            "restart" => self.restart.add(value),
            "ignore" => self.ignore.add(value),
            _ => return None,
        }
        Some(())
    }
}

impl Pattern {
    fn add(&mut self, alternative: &'static str) {
        self.alternatives.push(alternative);
    }

    pub(super) fn is_given(&self) -> bool {
        !self.alternatives.is_empty()
    }

    fn compile(&self) -> Result<Regex, regex::Error> {
        // A regex may use a name only once, so each alternative's groups get a prefix.
        let numbered = |(index, text): (usize, &&str)| format!("(?:{})", text.replace("(?<", &format!("(?<a{index}_")));
        let pattern = self.alternatives.iter().enumerate().map(numbered).collect::<Vec<_>>().join("|");
        // The Unicode classes would take long to compile.
        RegexBuilder::new(&pattern).multi_line(true).unicode(false).build()
    }

    fn regex(&self) -> Option<&Regex> {
        self.regex.get_or_init(|| if self.is_given() { self.compile().ok() } else { None }).as_ref()
    }

    pub(super) fn is_match(&self, text: impl AsRef<[u8]>) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text.as_ref()))
    }

    /// The first match at or after `start`.
    pub(super) fn find(&self, text: &[u8], start: usize) -> Option<Range<usize>> {
        Some(self.regex()?.find_at(text, start)?.range())
    }

    /// Where the matches are. Groups cost much more to find, so `groups_at` finds them only where they are needed.
    pub(super) fn find_all(&self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        self.regex().into_iter().flat_map(move |regex| regex.find_iter(text)).map(|found| found.range())
    }

    /// The first match at or after `start`, with its groups.
    pub(super) fn groups_at<'a>(&'a self, text: &'a [u8], start: usize) -> Option<Found<'a>> {
        let regex = self.regex()?;
        Some(Found { regex, captures: regex.captures_at(text, start)? })
    }

    pub(super) fn last<'a>(&'a self, text: &'a [u8]) -> Option<Found<'a>> {
        self.groups_at(text, self.find_all(text).last()?.start)
    }

    /// The matches that split no character.
    pub(super) fn spans(&self, text: &str) -> Vec<Range<usize>> {
        self.find_all(text.as_bytes()).filter(|span| text.get(span.clone()).is_some()).collect()
    }

    pub(super) fn remove<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        self.regex().map_or(Cow::Borrowed(text), |regex| regex.replace_all(text, &b""[..]))
    }

    pub(super) fn without(&self, text: &str) -> String {
        self.remove(text.as_bytes()).to_str_lossy().into_owned()
    }
}

impl Found<'_> {
    pub(super) fn span(&self) -> Range<usize> {
        self.captures.get(0).map_or(0..0, |whole| whole.range())
    }

    /// The text of the group called `name`, which is empty if the match has none.
    pub(super) fn group(&self, name: &str) -> String {
        let is_named = |full: &str| full.split_once('_').is_some_and(|(_, own)| own == name);
        let mut groups = self.regex.capture_names().zip(self.captures.iter());
        let text = groups.find_map(|(full, text)| if full.is_some_and(is_named) { text } else { None });
        text.map(|text| text.as_bytes().to_str_lossy().into_owned()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_table_is_understood() {
        let t = &*TABLE;
        assert_eq!(t.unknown, [""; 0]);
        let mut patterns = vec![&t.escapes, &t.echoes, &t.asides, &t.volatile, &t.suffixes];
        patterns.extend([&t.runtime_functions, &t.runtime_files, &t.namesakes, &t.alarms, &t.suspicions]);
        patterns.extend([&t.places, &t.diagnostics, &t.remarks, &t.pleas, &t.closings]);
        for r in t.crashes.iter().chain(&t.errors).chain(&t.margins) {
            assert_eq!(t.stacks_of(r).count(), r.stacks.len(), "{:?}", r.stacks);
            patterns.extend([&r.head, &r.wraps, &r.source, &r.during, &r.else_during]);
            patterns.extend([&r.overflow, &r.rejects, &r.blames, &r.unless]);
        }
        for s in &t.stacks {
            patterns.extend([&s.start, &s.frame, &s.end, &s.restart, &s.ignore]);
        }
        for pattern in patterns.into_iter().filter(|pattern| pattern.is_given()) {
            assert!(!pattern.compile().unwrap().is_match(b""), "{:?}", pattern.alternatives);
        }
        assert!(t.crashes.iter().all(|rule| !rule.guards.is_empty()));
    }
}
