//! Expands one case of a macro for one call. The head is compared with the arguments word by word.

use std::ops::Range;

use ddset_grammar::{MacroForm, NodeId, Role};
use indexmap::IndexMap;

use super::view::View;

/// The work grows with a power of a call's words. Other passes shorten a longer one first.
const MAX_WORDS: usize = 60;
/// Each level of repetitions multiplies that work, and hardly a macro has more.
const MAX_DEPTH: usize = 3;

/// A part of a head or a body. The numbers are those of leaves.
enum Part {
    Word(usize),
    Parameter { binding: usize, leaf: usize },
    Repetition { parts: Vec<Part>, separator: Range<usize> },
}

/// The leaves that a parameter stands for, in one turn of each repetition around it.
#[derive(Clone)]
struct Capture {
    binding: usize,
    turns: Vec<usize>,
    leaves: Range<usize>,
}

/// The leaves up to which a call can have been read, each with the captures on the way there.
type Readings = IndexMap<usize, Vec<Capture>>;

/// The indices of the leaves that open and close the bracket with which a node ends.
fn last_bracket(view: &View, node: NodeId) -> Option<(usize, usize)> {
    let close = view.leaves_before(view.span(node).end).checked_sub(1)?;
    Some((view.opening(close)?, close))
}

/// The body of `case` with the arguments of `call`, if they fit its head.
pub(super) fn expanded(view: &View, form: MacroForm, case: NodeId, call: NodeId) -> Option<Vec<u8>> {
    let ((body_open, body_close), (open, close)) = (last_bracket(view, case)?, last_bracket(view, call)?);
    if close - open > MAX_WORDS {
        return None;
    }
    let first = view.leaves_before(view.span(case).start);
    let head_close = (first..body_open).rfind(|&leaf| view.opening(leaf).is_some())?;
    let head = view.opening(head_close)? + 1..head_close;
    let expansion = Expansion { view, form, parameters: definitions(view, first..body_open), close };
    let mut readings = expansion.read(&expansion.parts(head, 0)?, &[], Readings::from([(open + 1, Vec::new())]));
    let (captures, mut text) = (readings.swap_remove(&close)?, Vec::new());
    expansion.write(&expansion.parts(body_open + 1..body_close, 0)?, &captures, &[], &mut text);
    Some(text.trim_ascii().to_vec())
}

/// The bindings that these leaves define.
fn definitions(view: &View, leaves: Range<usize>) -> Vec<usize> {
    let mut bindings = Vec::new();
    for name in &view.names.occurrences[view.names.within(view.span_of_leaves(leaves))] {
        if name.declared.as_ref().is_some_and(|declared| declared.role == Role::Definition) {
            bindings.push(name.binding);
        }
    }
    bindings
}

struct Expansion<'a, 'g> {
    view: &'a View<'g>,
    form: MacroForm,
    parameters: Vec<usize>,
    /// The leaf that closes the call's arguments.
    close: usize,
}

impl Expansion<'_, '_> {
    fn leaves_of(&self, node: NodeId) -> Range<usize> {
        let span = self.view.span(node);
        self.view.leaves_before(span.start)..self.view.leaves_before(span.end)
    }

    fn parts(&self, leaves: Range<usize>, depth: usize) -> Option<Vec<Part>> {
        let (view, tree) = (self.view, &*self.view.tree);
        let (mut parts, mut at) = (Vec::new(), leaves.start);
        while at < leaves.end {
            let leaf = tree.leaves()[at];
            // The smallest construct of several words that begins here.
            let construct = tree.ancestors(leaf).find(|&node| self.leaves_of(node).len() > 1);
            let construct = construct.filter(|&node| self.leaves_of(node).start == at);
            let is_repeat = |&child: &NodeId| self.form.repeat.is_some() && tree.rule(child) == self.form.repeat;
            let name = view.names.occurrences[view.names.within(view.span(leaf))].first();
            if let Some(repeat) = construct.and_then(|node| tree.children(node).find(is_repeat)) {
                let repeat = self.leaves_of(repeat);
                let inner = view.opening(repeat.start - 1).filter(|_| depth < MAX_DEPTH)? + 1..repeat.start - 1;
                let separator = repeat.start..repeat.end - 1;
                parts.push(Part::Repetition { parts: self.parts(inner, depth + 1)?, separator });
                at = repeat.end;
            } else if let Some(name) = name.filter(|name| self.parameters.contains(&name.binding)) {
                parts.push(Part::Parameter { binding: name.binding, leaf: at });
                // A definition may go on to say what kind of text it takes.
                let definition = construct.map(|node| self.leaves_of(node));
                let definition = definition.filter(|own| definitions(view, own.clone()) == [name.binding]);
                at = definition.map_or(at + 1, |own| own.end);
            } else {
                parts.push(Part::Word(at));
                at += 1;
            }
        }
        Some(parts)
    }

    /// The readings after `parts`. Of two that end alike, the one with shorter captures stays.
    fn read(&self, parts: &[Part], turns: &[usize], mut readings: Readings) -> Readings {
        for part in parts {
            readings = match part {
                &Part::Word(word) => self.read_words(word..word + 1, readings),
                &Part::Parameter { binding, .. } => self.read_parameter(binding, turns, readings),
                Part::Repetition { parts, separator } => {
                    let (mut all, mut open) = (readings.clone(), readings);
                    for turn in 0..MAX_WORDS {
                        let least = open.keys().min().copied();
                        let after = self.read(parts, &[turns, &[turn]].concat(), open);
                        all.extend(after.clone());
                        open = self.read_words(separator.clone(), after);
                        // A turn that has read nothing would come again and again.
                        open.retain(|&at, _| Some(at) > least);
                        if open.is_empty() {
                            break;
                        }
                    }
                    all
                }
            };
        }
        readings
    }

    fn read_words(&self, words: Range<usize>, readings: Readings) -> Readings {
        let are_at = |start: usize| {
            words.clone().zip(start..).all(|(word, at)| at < self.close && self.view.word(word) == self.view.word(at))
        };
        readings.into_iter().filter(|(at, _)| are_at(*at)).map(|(at, captures)| (at + words.len(), captures)).collect()
    }

    /// A parameter takes words and whole brackets, up to a separator.
    fn read_parameter(&self, binding: usize, turns: &[usize], readings: Readings) -> Readings {
        let (view, mut after) = (self.view, Readings::new());
        let is_separator = |leaf: usize| view.word(leaf) == view.marks().separator.as_bytes();
        for (start, captures) in readings {
            let mut end = start;
            while end < self.close && (end == start || !is_separator(start) && !is_separator(end)) {
                if view.opening(end).is_some_and(|open| open < start) {
                    break;
                }
                end = view.closing(end).filter(|&close| close < self.close).unwrap_or(end) + 1;
                let capture = Capture { binding, turns: turns.to_vec(), leaves: start..end };
                after.entry(end).or_insert_with(|| [&captures[..], &[capture]].concat());
            }
        }
        after
    }

    fn write(&self, parts: &[Part], captures: &[Capture], turns: &[usize], text: &mut Vec<u8>) {
        let view = self.view;
        let span = |leaf: usize| view.span_of_leaves(leaf..leaf + 1);
        for part in parts {
            match part {
                &Part::Word(leaf) => text.extend(view.text(span(leaf - 1).end..span(leaf).end)),
                &Part::Parameter { binding, leaf } => {
                    text.extend(view.text(span(leaf - 1).end..span(leaf).start));
                    let own = captures.iter().find(|one| one.binding == binding && turns.starts_with(&one.turns));
                    text.extend(own.map_or(&[][..], |own| view.text(view.span_of_leaves(own.leaves.clone()))));
                }
                Part::Repetition { parts, separator } => {
                    let own = captures.iter().filter(|one| one.turns.starts_with(turns) && uses(parts, one.binding));
                    let count = own.filter_map(|one| one.turns.get(turns.len())).max().map_or(0, |last| last + 1);
                    for turn in 0..count {
                        if turn > 0 && !separator.is_empty() {
                            text.extend(view.text(view.span_of_leaves(separator.clone())));
                        }
                        text.push(b' ');
                        self.write(parts, captures, &[turns, &[turn]].concat(), text);
                    }
                }
            }
        }
    }
}

fn uses(parts: &[Part], wanted: usize) -> bool {
    parts.iter().any(|part| match part {
        Part::Word(_) => false,
        Part::Parameter { binding, .. } => *binding == wanted,
        Part::Repetition { parts, .. } => uses(parts, wanted),
    })
}
