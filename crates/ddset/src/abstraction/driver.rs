//! Runs the agenda against the oracle. Idle jobs work on what a dry run of it, with guessed verdicts, asks for next.

use ddset_grammar::Encoding;
use ddset_oracle::{Candidate, Forecast, Oracle, Stop, Verdict};

use super::agenda::Agenda;
use super::state::Tester;
use crate::lab::Lab;

/// Bounds a dry run through verdicts that are known already.
const MAX_DRY_STEPS: usize = 64;
/// A dry run goes this far for each job, so that it need not be repeated after every verdict.
const GUESSES_PER_JOB: usize = 2;

/// Makes the candidate for a text.
#[derive(Clone)]
struct Mould {
    base: Candidate,
    encoding: Encoding,
}

impl Mould {
    fn candidate(&self, text: &[u8]) -> Candidate {
        self.base.with_bytes(0, &self.encoding.encode(text))
    }
}

/// Answers with guesses, and notes what was asked.
struct Dry<'a> {
    oracle: &'a Oracle,
    mould: &'a Mould,
    guesses: Vec<(Candidate, Verdict)>,
}

impl Tester for Dry<'_> {
    fn test(&mut self, _: &'static str, text: &[u8], guess: Verdict) -> Result<Verdict, Stop> {
        let candidate = self.mould.candidate(text);
        if let Some(known) = self.oracle.peek(&candidate) {
            return Ok(known);
        }
        if let Some((_, guessed)) = self.guesses.iter().find(|(earlier, _)| earlier.is(&candidate)) {
            return Ok(*guessed);
        }
        self.guesses.push((candidate, guess));
        if self.guesses.len() < GUESSES_PER_JOB * self.oracle.jobs() { Ok(guess) } else { Err(Stop::OutOfTests) }
    }
}

struct Rehearsal {
    mould: Mould,
    /// The agenda as it was before the step at work.
    before: Agenda,
    /// What is expected to be asked for, with the verdicts on which that rests.
    guesses: Vec<(Candidate, Verdict)>,
    /// The guesses go to the end of the agenda, or as far as a dry run gets.
    is_complete: bool,
}

impl Forecast for Rehearsal {
    fn likeliest(&mut self, oracle: &Oracle) -> Vec<Candidate> {
        let is_mistaken =
            self.guesses.iter().any(|(candidate, guess)| oracle.peek(candidate).is_some_and(|known| known != *guess));
        self.guesses.retain(|(candidate, _)| oracle.peek(candidate).is_none());
        if is_mistaken || self.guesses.is_empty() || self.guesses.len() < oracle.jobs() && !self.is_complete {
            let (mut agenda, mut dry) = (self.before.clone(), Dry { oracle, mould: &self.mould, guesses: Vec::new() });
            let end = (0..MAX_DRY_STEPS).map(|_| agenda.step(&mut dry)).find(|step| !matches!(step, Ok(true)));
            (self.guesses, self.is_complete) = (dry.guesses, !matches!(end, Some(Err(_))));
        }
        self.guesses.iter().map(|(candidate, _)| candidate.clone()).collect()
    }
}

struct Live<'a, 'l> {
    lab: &'a mut Lab<'l>,
    rehearsal: Rehearsal,
}

impl Tester for Live<'_, '_> {
    fn test(&mut self, phase: &'static str, text: &[u8], _: Verdict) -> Result<Verdict, Stop> {
        let verdict = self.lab.oracle.answer(&self.rehearsal.mould.candidate(text), &mut self.rehearsal)?;
        self.lab.report(phase)?;
        Ok(verdict)
    }
}

/// Runs `agenda` to its end. After an error it stands as it did after its last whole step.
pub(super) fn run(
    agenda: &mut Agenda,
    lab: &mut Lab,
    encoding: Encoding,
    after_step: &mut dyn FnMut(&Agenda) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mould = Mould { base: lab.base.clone(), encoding };
    let rehearsal = Rehearsal { mould, before: agenda.clone(), guesses: Vec::new(), is_complete: false };
    let mut live = Live { lab, rehearsal };
    loop {
        match agenda.step(&mut live) {
            Ok(true) => after_step(agenda)?,
            Ok(false) => return Ok(()),
            Err(stop) => {
                *agenda = live.rehearsal.before;
                return Err(stop);
            }
        }
        live.rehearsal.before = agenda.clone();
    }
}
