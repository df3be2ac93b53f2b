//! Finds the holes of a failing input, after "Abstracting Failure-Inducing Inputs".

mod bounding;
mod checking;
mod driver;
mod learning;
mod linking;
mod screening;
mod search;
mod state;
mod surrounding;

use std::borrow::Cow;

use ddset_grammar::Encoding;
use ddset_oracle::{Candidate, Conditions, Stop};

use self::search::Search;
use crate::lab::Lab;
use crate::language::Language;
use crate::pattern::Pattern;
use crate::pattern::file::write_concrete;
use crate::pattern::findings::Findings;
use crate::pattern::shape::Shape;

/// The text of an input, and what is known about it from the start.
fn at_the_start<'a>(input: &'a Candidate, conditions: Option<&Conditions>) -> (Cow<'a, [u8]>, Findings) {
    let (encoding, text) = Encoding::decode(input.bytes());
    let input_name = input.entries()[0].path.to_string_lossy().into_owned();
    let failure = conditions.filter(|conditions| conditions.is_given()).cloned();
    (text, Findings { input_name, encoding, failure, is_partial: true, ..Findings::default() })
}

/// The partial pattern without holes, for an input that is known to fail.
pub fn concrete_pattern(language: &Language, lab: &Lab) -> Pattern {
    let (text, findings) = at_the_start(&lab.base, lab.oracle.conditions());
    Pattern { shape: Shape::new(language.grammar.clone(), &text), findings }
}

/// The file of that pattern. It is quick to make even for a large input.
pub fn concrete_pattern_file(language: &Language, input: &Candidate, conditions: Option<&Conditions>) -> String {
    let (text, findings) = at_the_start(input, conditions);
    write_concrete(&language.grammar, &text, &findings)
}

/// Generalizes the input of `lab`, which is known to fail. `keep` gets a partial pattern whenever the holes change.
/// If the search ends early, the pattern is partial and comes with the reason.
pub fn generalize(
    language: &Language,
    lab: &mut Lab,
    seed: u64,
    checks: usize,
    keep: &mut dyn FnMut(&Pattern) -> Result<(), Stop>,
) -> (Pattern, Option<Stop>) {
    let Pattern { shape, findings } = concrete_pattern(language, lab);
    let mut search = Search::new(shape, seed, checks);
    let mut shown = search.state.shape.holes.len();
    let stop = driver::run(&mut search, lab, findings.encoding, &mut |search| {
        let count = search.state.shape.holes.len();
        if std::mem::replace(&mut shown, count) == count {
            Ok(())
        } else {
            keep(&search.state.pattern(findings.clone(), true))
        }
    });
    (search.state.pattern(findings, stop.is_err()), stop.err())
}
