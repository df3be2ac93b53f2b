//! What makes two failures the same: the place in the subject, less all that comes from the input or from chance.
//!
//! `tools.txt` says how tools report failures, and `table` loads it. `reader` applies it to an output, with `stack` for
//! the frames and `message` for the words. `unknown` reads tools that have no rule. `legacy` matches the single lines
//! that older patterns and journals hold.

mod input;
pub(crate) mod legacy;
mod message;
mod reader;
mod stack;
mod table;
#[cfg(test)]
mod tests;
mod unknown;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use self::reader::Reader;

/// What identifies a failure while its input shrinks.
///
/// Two signatures of one failure need not be equal: ask [`Signature::recognizes`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Signature {
    /// The sort of crash, such as `panic` or `KeyError`. An ordinary error has none.
    #[serde(skip_serializing_if = "String::is_empty")]
    kind: String,
    /// In the notation of `message`.
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
    /// The innermost functions of the subject, the innermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    frames: Vec<String>,
    /// The functions of an endless recursion, sorted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cycle: Vec<String>,
    /// What the subject was doing: a compiler's pass or query.
    #[serde(skip_serializing_if = "String::is_empty")]
    during: String,
    /// A file of the subject without its folder, and after a colon the line, if known.
    #[serde(skip_serializing_if = "String::is_empty")]
    source: String,
    /// What earlier releases read from the same output, if that differs. Their files hold it for this failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    formerly: Option<Box<Signature>>,
}

/// Which build of the subject a later run used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    /// The one that gave the signature.
    Same,
    /// A rebuilt and perhaps fixed one, whose lines have moved.
    Other,
}

impl Signature {
    /// Whether this is a crash, assertion, panic, internal error, uncaught exception or sanitizer report, as against an
    /// ordinary error message.
    pub fn is_crash(&self) -> bool {
        !self.kind.is_empty()
    }

    /// Whether `other`, read from a later run, is the same failure.
    pub fn recognizes(&self, other: &Signature, build: Build) -> bool {
        self.agrees_with(other, build) || other.formerly.as_ref().is_some_and(|former| self.agrees_with(former, build))
    }

    /// Lets the message have anything where it has a word of `text`.
    pub fn forget(&mut self, text: &str) {
        self.message = message::without_words_of(&self.message, text);
    }

    /// The same without the words from the input that `text` does not have.
    pub fn quoting_only(&self, text: &[u8]) -> Signature {
        Signature { message: message::quoting_only(&self.message, text), ..self.clone() }
    }

    /// The signature to hold on to. It is compared with whole outputs, so it needs no earlier reading.
    pub(crate) fn kept(self) -> Signature {
        Signature { formerly: None, ..self }
    }

    fn agrees_with(&self, other: &Signature, build: Build) -> bool {
        // One list may be shorter, since it ends at a recursion or the tool was not asked for a backtrace.
        let frames_agree = self.frames.iter().zip(&other.frames).all(|(ours, theirs)| ours == theirs);
        frames_agree && self.is_at(other, build) && message::agree(&self.message, &other.message)
    }

    /// Masks what differs in `again`, the signature of a second run on the same input. Gives `None` if the two are
    /// plainly different failures.
    pub fn settled(&self, again: &Signature) -> Option<Signature> {
        let innermost_agrees = self.frames.iter().zip(&again.frames).next().is_none_or(|(ours, theirs)| ours == theirs);
        if !innermost_agrees || !self.is_at(again, Build::Same) {
            return None;
        }
        let shared = self.frames.iter().zip(&again.frames).take_while(|(ours, theirs)| ours == theirs);
        let frames: Vec<String> = shared.map(|(ours, _)| ours.clone()).collect();
        let common = message::common(&self.message, &again.message);
        let has_place = !frames.is_empty() || !self.source.is_empty();
        (has_place || common.is_most).then(|| Signature { message: common.text, frames, ..self.clone() })
    }

    /// Compares all but the frames and the message.
    fn is_at(&self, other: &Signature, build: Build) -> bool {
        let source_agrees = match build {
            Build::Same => self.source == other.source,
            // The other build may lack debugging information.
            Build::Other => self.file() == other.file() || self.source.is_empty() || other.source.is_empty(),
        };
        self.kind == other.kind && self.during == other.during && source_agrees && self.shares_cycle(other)
    }

    fn file(&self) -> &str {
        self.source.rsplit_once(':').map_or(&self.source, |(file, _)| file)
    }

    /// A recursion that follows the input loses functions as the input shrinks, so most of the smaller cycle is enough.
    fn shares_cycle(&self, other: &Signature) -> bool {
        let shared = self.cycle.iter().filter(|function| other.cycle.contains(function)).count();
        self.cycle == other.cycle || 2 * shared > self.cycle.len().min(other.cycle.len())
    }
}

/// How many characters of a kind, a message or a name, and how many functions of a cycle, fit a line with the rest.
const SHOWN_CHARACTERS: usize = 90;
const SHOWN_FUNCTIONS: usize = 4;

fn shortened(text: &str) -> String {
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A function without its namespaces, or without the path of its package in Go.
fn unqualified(function: &str) -> &str {
    // A closure's name says nothing without that of the function around it.
    let named = function.split("::{").next().unwrap_or(function);
    let start = named.rfind("::").map(|at| at + 2).or(named.rfind('/').map(|at| at + 1));
    &function[start.unwrap_or(0)..]
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_joined = self.kind.is_empty() || self.message.is_empty() || self.message.starts_with('(');
        let colon = if is_joined { "" } else { ": " };
        write!(f, "{}{colon}{}", shortened(&self.kind), shortened(&message::shown(&self.message)))?;
        if !self.frames.is_empty() {
            let names: Vec<String> = self.frames.iter().map(|name| shortened(unqualified(name))).collect();
            write!(f, " in {}", names.join(" < "))?;
        }
        if !self.cycle.is_empty() {
            let more = if self.cycle.len() > SHOWN_FUNCTIONS { ", …" } else { "" };
            write!(f, " through {}{more}", self.cycle[..self.cycle.len().min(SHOWN_FUNCTIONS)].join(", "))?;
        }
        if !self.source.is_empty() {
            write!(f, " at {}", self.source)?;
        }
        if !self.during.is_empty() {
            write!(f, " during {}", self.during)?;
        }
        Ok(())
    }
}
