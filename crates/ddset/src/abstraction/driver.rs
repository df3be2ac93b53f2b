//! Runs the search against the oracle. Idle jobs work on what a dry run of it, with guessed verdicts, asks for next.

use ddset_grammar::Encoding;
use ddset_oracle::{Candidate, Stop, Verdict};

use super::search::Search;
use super::state::Tester;
use crate::lab::Lab;

/// Bounds a dry run through verdicts that are known already.
const MAX_DRY_STEPS: usize = 64;

struct Live<'a, 'l> {
    lab: &'a mut Lab<'l>,
    encoding: Encoding,
    /// The search as it was before the step at work.
    before: Search,
    /// What is expected to be asked for, with the verdicts on which that rests.
    forecast: Vec<(Candidate, Verdict)>,
    /// The forecast goes to the end of the search, or as far as a dry run gets.
    is_complete: bool,
}

struct Dry<'a, 'l> {
    lab: &'a Lab<'l>,
    encoding: Encoding,
    forecast: Vec<(Candidate, Verdict)>,
}

impl Tester for Dry<'_, '_> {
    fn test(&mut self, _: &'static str, text: &[u8], guess: Verdict) -> Result<Verdict, Stop> {
        let candidate = self.lab.candidate(&self.encoding.encode(text));
        if let Some(known) = self.lab.oracle.peek(&candidate) {
            return Ok(known);
        }
        if let Some((_, guessed)) = self.forecast.iter().find(|(earlier, _)| earlier.is(&candidate)) {
            return Ok(*guessed);
        }
        self.forecast.push((candidate, guess));
        if self.forecast.len() < 2 * self.lab.oracle.jobs() { Ok(guess) } else { Err(Stop::OutOfTests) }
    }
}

impl Live<'_, '_> {
    fn look_ahead(&mut self) {
        let mut is_mistaken = false;
        self.forecast.retain(|(candidate, guess)| {
            let known = self.lab.oracle.peek(candidate);
            is_mistaken |= known.is_some_and(|verdict| verdict != *guess);
            known.is_none()
        });
        if is_mistaken || self.forecast.is_empty() || self.forecast.len() < self.lab.oracle.jobs() && !self.is_complete
        {
            let (mut search, mut dry) =
                (self.before.clone(), Dry { lab: self.lab, encoding: self.encoding, forecast: Vec::new() });
            let end = (0..MAX_DRY_STEPS).map(|_| search.step(&mut dry)).find(|step| !matches!(step, Ok(true)));
            (self.forecast, self.is_complete) = (dry.forecast, !matches!(end, Some(Err(_))));
        }
    }
}

impl Tester for Live<'_, '_> {
    fn test(&mut self, phase: &'static str, text: &[u8], _: Verdict) -> Result<Verdict, Stop> {
        let candidate = self.lab.candidate(&self.encoding.encode(text));
        loop {
            if let Some(verdict) = self.lab.oracle.try_commit(&candidate)? {
                return self.lab.report(phase).map(|()| verdict);
            }
            if self.lab.oracle.jobs() > 1 {
                self.look_ahead();
            }
            let later = self.forecast.iter().map(|(later, _)| later).filter(|later| !later.is(&candidate));
            self.lab.oracle.pursue(std::iter::once(&candidate).chain(later))?;
        }
    }
}

/// Runs `search` to its end. After an error it stands as it did after its last whole step.
pub(super) fn run(
    search: &mut Search,
    lab: &mut Lab,
    encoding: Encoding,
    after_step: &mut dyn FnMut(&Search) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut live = Live { lab, encoding, before: search.clone(), forecast: Vec::new(), is_complete: false };
    loop {
        match search.step(&mut live) {
            Ok(true) => after_step(search)?,
            Ok(false) => return Ok(()),
            Err(stop) => {
                *search = live.before;
                return Err(stop);
            }
        }
        live.before = search.clone();
    }
}
