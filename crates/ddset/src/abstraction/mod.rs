//! Finds the holes of a failing input, after "Abstracting Failure-Inducing Inputs".

mod agenda;
mod bounding;
mod checking;
mod driver;
mod learning;
mod linking;
mod screening;
mod state;
mod surrounding;
#[cfg(test)]
mod testing;

use std::borrow::Cow;

use ddset_grammar::Encoding;
use ddset_oracle::{Attempts, Candidate, Stop};

use self::agenda::Agenda;
use crate::lab::Lab;
use crate::language::Language;
use crate::pattern::Pattern;
use crate::pattern::file::write_concrete;
use crate::pattern::findings::Findings;
use crate::pattern::shape::Shape;

/// The text of an input, and what is known about it from the start.
fn at_the_start<'a>(input: &'a Candidate, known: &Findings) -> (Cow<'a, [u8]>, Findings) {
    let (encoding, text) = Encoding::decode(input.bytes());
    let input_name = input.entries()[0].path.to_string_lossy().into_owned();
    (text, Findings { input_name, encoding, is_partial: true, ..known.clone() })
}

/// The partial pattern without holes, for an input that is known to fail.
pub(crate) fn concrete_pattern(language: &Language, lab: &Lab, known: &Findings) -> Pattern {
    let (text, findings) = at_the_start(&lab.base, known);
    Pattern { shape: Shape::new(language.grammar.clone(), &text), findings }
}

/// The file of that pattern. It is quick to make even for a large input.
pub(crate) fn concrete_pattern_file(language: &Language, input: &Candidate, known: &Findings) -> String {
    let (text, findings) = at_the_start(input, known);
    write_concrete(&language.grammar, &text, &findings)
}

/// Generalizes the input of `lab`, which is known to fail. `keep` gets a partial pattern whenever the holes change.
/// If the search ends early, the pattern is partial and comes with the reason.
pub(crate) fn generalize(
    language: &Language,
    lab: &mut Lab,
    known: &Findings,
    seed: u64,
    checks: usize,
    keep: &mut dyn FnMut(&Pattern) -> Result<(), Stop>,
) -> (Pattern, Option<Stop>) {
    let Pattern { shape, findings } = concrete_pattern(language, lab, known);
    let mut attempts = Attempts::new(lab.oracle);
    loop {
        let (mut agenda, mut shown) = (Agenda::new(shape.clone(), seed, checks), 0);
        let ran = driver::run(&mut agenda, lab, findings.encoding, &mut |agenda| {
            if shown != agenda.state.shape.holes.len() {
                shown = agenda.state.shape.holes.len();
                keep(&agenda.state.pattern(findings.clone(), true))?;
            }
            Ok(())
        });
        if ran.is_err() || !attempts.must_repeat(lab.oracle) {
            return (agenda.state.pattern(findings, ran.is_err()), ran.err());
        }
    }
}
