//! Reduces the command that a candidate is run with: its arguments, and the items of the lists in them.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use bstr::ByteSlice;
use ddset_oracle::{Candidate, Stop, has_placeholder};

use crate::ddmin::{Ddmin, DdminOptions};
use crate::engine::{Engine, Proposal, Search};

fn is_option(word: &[u8]) -> bool {
    matches!(word, [b'-', second, ..] if !second.is_ascii_digit())
}

/// Whether the word after an option is taken to be its value. In doubt it is, so that the two never part.
fn is_value_of(option: &[u8], next: &[u8]) -> bool {
    let has_value = option.contains(&b'=') || matches!(option, [b'-', b'D' | b'U' | b'W' | b'O' | b'I' | b'L', _, ..]);
    let passes_on = matches!(option, [b'-', b'X', b'a'..=b'z', ..] | b"-mllvm") && !option.contains(&b':');
    let is_input = [&b"{}"[..], b"@@"].iter().any(|mark| matches!(next.strip_prefix(*mark), Some([] | [b'/', ..])))
        || next.starts_with(b"@@.");
    is_option(option) && option != b"--" && !has_value && !is_input && next != b"--" && (passes_on || !is_option(next))
}

/// The arguments that may go, as ranges of `words`. What names the candidate stays, and so do subcommands.
fn removable_arguments(words: &[OsString]) -> Vec<Range<usize>> {
    let is_bare = |word: &&OsString| !is_option(word.as_bytes()) && word.as_bytes().find_byteset("./").is_none();
    let (mut found, mut start) = (Vec::new(), 1 + words.iter().skip(1).take_while(is_bare).count());
    while let Some(word) = words.get(start) {
        let has_value = words.get(start + 1).is_some_and(|next| is_value_of(word.as_bytes(), next.as_bytes()));
        let range = start..start + 1 + usize::from(has_value);
        start = range.end;
        if !words[range.clone()].iter().any(|word| has_placeholder(word) || word == "--") {
            found.push(range);
        }
    }
    found
}

/// The lists in a word, outer ones first, each as the ranges of its items: in `-x=a,f(b,c)`, `a,f(b,c)` and `b,c`.
fn lists_in(word: &[u8]) -> Vec<Vec<Range<usize>>> {
    let start = if is_option(word) { word.find_byteset("=,").map_or(word.len(), |mark| mark + 1) } else { 0 };
    let list_at = |start: usize| Vec::from_iter(std::iter::once(start..start));
    let (mut open, mut lists) = (vec![list_at(start)], Vec::new());
    for (at, byte) in word.iter().enumerate().skip(start) {
        if b")]>".contains(byte) && open.len() > 1 {
            lists.extend(open.pop());
        }
        let depth = open.len();
        for (level, list) in open.iter_mut().enumerate() {
            match list.last_mut() {
                Some(item) if *byte != b',' || level + 1 < depth => item.end = at + 1,
                _ => list.push(at + 1..at + 1),
            }
        }
        if b"([<".contains(byte) {
            open.push(list_at(at + 1));
        }
    }
    lists.extend(open);
    lists.retain(|items| items.len() > 1);
    lists.sort_by_key(|items| items[0].start);
    lists
}

/// Gives the command with the parts of these numbers, if that is one.
type CommandWith<'a> = &'a dyn Fn(&[usize]) -> Option<Vec<OsString>>;

/// Looks for the fewest of some parts of a command.
#[derive(Clone)]
struct Shortening<'a> {
    best: Candidate,
    search: Ddmin,
    command_with: CommandWith<'a>,
}

impl Search for Shortening<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        loop {
            match (self.command_with)(&self.search.next()?) {
                Some(words) => {
                    return Some(Proposal::entries(self.best.with_command(&words).entries().to_vec(), "command"));
                }
                None => self.search.advance(false),
            }
        }
    }

    fn advance(&mut self, fails: bool) {
        self.search.advance(fails);
    }
}

fn shorten(engine: &mut Engine, parts: usize, command_with: CommandWith) -> Result<(), Stop> {
    let search = Ddmin::new(parts, DdminOptions { subsets: false, ..DdminOptions::default() });
    engine.run(Shortening { best: engine.best.clone(), search, command_with }).map(drop)
}

fn with_items(word: &OsStr, items: &[Range<usize>], kept: &[usize]) -> OsString {
    let word = word.as_bytes();
    let list = bstr::join(",", kept.iter().map(|&item| &word[items[item].clone()]));
    OsString::from_vec([&word[..items[0].start], &list, &word[items[items.len() - 1].end..]].concat())
}

/// Does nothing unless the candidate has a command of its own.
pub(crate) fn reduce(engine: &mut Engine) -> Result<(), Stop> {
    let command = |engine: &Engine| engine.best.command().unwrap_or_default();
    let words = command(engine);
    let arguments = removable_arguments(&words);
    shorten(engine, arguments.len(), &|kept| {
        let mut stays = vec![true; words.len()];
        arguments.iter().for_each(|argument| stays[argument.clone()].fill(false));
        kept.iter().for_each(|&argument| stays[arguments[argument].clone()].fill(true));
        Some(words.iter().zip(stays).filter(|(_, stays)| *stays).map(|(word, _)| word.clone()).collect())
    })?;
    for index in removable_arguments(&command(engine)).into_iter().flatten() {
        // A list that is left with one item is none, and the next one takes its number.
        let mut number = 0;
        while let Some(items) = lists_in(command(engine)[index].as_bytes()).get(number) {
            let words = command(engine);
            shorten(engine, items.len(), &|kept| {
                let word = with_items(&words[index], items, kept);
                (!kept.is_empty()).then(|| [&words[..index], &[word], &words[index + 1..]].concat())
            })?;
            number += usize::from(command(engine) == words);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn an_option_goes_with_its_value_and_the_candidate_stays() {
        let removable = |line: &str| {
            let words: Vec<OsString> = line.split(' ').map(OsString::from).collect();
            let shown = |range: Range<usize>| words[range].join(" ".as_ref()).into_string().unwrap();
            removable_arguments(&words).into_iter().map(shown).collect::<Vec<_>>().join(" | ")
        };
        expect!["-O2 | b.c | -I inc | -mllvm -x | --bias -1 | -g | -n | -c | -o out"]
            .assert_eq(&removable("cc -O2 b.c -I inc -mllvm -x --bias -1 -g -n -c {} -o out"));
        expect!["--lib | -Z x"].assert_eq(&removable("cargo rustc --lib -- -Z x --in={} -o {}.o"));
    }

    #[test]
    fn lists_are_found_at_any_depth() {
        let lists = |word: &str| {
            let shown =
                |items: Vec<Range<usize>>| items.into_iter().map(|item| &word[item]).collect::<Vec<_>>().join(" ");
            lists_in(word.as_bytes()).into_iter().map(shown).collect::<Vec<_>>().join(" | ")
        };
        assert_eq!(lists("-passes=a,f(b,c<d>),e"), "a f(b,c<d>) e | b c<d>");
        assert_eq!((lists("-Wl,x,y"), lists("-O2"), lists("a),(b")), ("x y".into(), "".into(), "a) (b".into()));
    }
}
