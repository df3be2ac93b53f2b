//! Runs a command together with its further commands, the cheapest first.

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rustc_hash::FxBuildHasher;

use super::single::{Ran, Single, Start};
use crate::checks::{Checks, Finding};
use crate::error::Stop;
use crate::runner::{Ending, Order, Report, Runner, Status};
use crate::test::Program;

const SUCCESS: Status = Status::Exit(0);
/// So much of each of two outputs is shown, around the first place where they differ.
const SHOWN_BYTES: usize = 4096;
/// Conditions on the output see so much of a standard output that was kept apart.
const MAX_JUDGED_BYTES: usize = 1 << 20;

enum Role {
    Command,
    ValidIf(Program),
    Reference(Program),
}

struct Step {
    role: Role,
    /// What its runs have taken, the latest counting most.
    cost: Duration,
}

pub(super) struct Checking {
    single: Single,
    checks: Checks,
    steps: Vec<Step>,
}

fn with_finding(ending: Ending, finding: Finding) -> Ending {
    Ending { finding: Some(finding), ..ending }
}

/// The ending with both outputs, as if they had not been kept apart.
fn whole(Ran { ending, printed }: Ran) -> Ending {
    let shown = &printed[..printed.len().min(MAX_JUDGED_BYTES)];
    Ending { output: [shown, &ending.output].concat(), ..ending }
}

impl Checking {
    pub(super) fn new(single: Single, checks: Checks) -> Self {
        let program = |words: &Vec<_>| Program::Command(words.clone());
        let valid_if = checks.valid_if.iter().map(program).map(Role::ValidIf);
        let roles = valid_if.chain(checks.reference.iter().map(program).map(Role::Reference)).chain([Role::Command]);
        Self { single, steps: roles.map(|role| Step { role, cost: Duration::ZERO }).collect(), checks }
    }

    /// Runs the command, and then the reader on what it has printed.
    fn run_command(&mut self, order: &Order) -> Result<Ran, Stop> {
        let keeps_stdout = self.checks.reference.is_some() || self.checks.reader.is_some();
        let ran =
            self.single.execute(order, Start { program: &self.single.program_for(order), text: None, keeps_stdout })?;
        let Some(reader) = self.checks.reader.clone() else { return Ok(ran) };
        let on_input = Start { program: &Program::Command(reader), text: None, keeps_stdout: false };
        if ran.ending.status != SUCCESS {
            // Many a printer rejects an input by an exception. The reader tells that from a crash, if it reads inputs.
            let kept = self.single.goal.conditions.as_ref().and_then(|conditions| conditions.finding);
            let can_tell = kept == Some(Finding::RejectedOutput) && ran.ending.status != Status::Cut;
            let reading = can_tell.then(|| self.single.execute(order, on_input)).transpose()?;
            let refusal = reading.filter(|reading| reading.ending.status != SUCCESS);
            return Ok(refusal.map_or(ran, |ran| Ran { ending: with_finding(ran.ending, Finding::Refusal), ..ran }));
        }
        let reading = self.single.execute(order, Start { text: Some(&ran.printed), ..on_input })?.ending;
        let ending = match reading.status {
            SUCCESS => ran.ending,
            _ if self.single.execute(order, on_input)?.ending.status == SUCCESS => {
                with_finding(reading, Finding::RejectedOutput)
            }
            _ => with_finding(reading, Finding::RejectedBoth),
        };
        Ok(Ran { ending, printed: Vec::new() })
    }

    fn compared(&self, order: &Order, own: Ran, reference: Ran) -> Ending {
        if own.ending.status != SUCCESS {
            return with_finding(whole(own), Finding::OtherStatus);
        }
        if own.printed == reference.printed {
            return own.ending;
        }
        let compared = Some([&own, &reference].map(|ran| FxBuildHasher.hash_one(&ran.printed)));
        let shared = own.printed.iter().zip(&reference.printed).take_while(|(left, right)| left == right).count();
        let from = own.printed[..shared]
            .rfind_byte(b'\n')
            .map_or(0, |newline| newline + 1)
            .max(shared.saturating_sub(SHOWN_BYTES / 2));
        let part = |ran: &Ran| ran.printed[from..ran.printed.len().min(from + SHOWN_BYTES)].trim_end().to_vec();
        let shown = [b"The command prints:\n", &part(&own)[..], b"\nThe reference prints:\n", &part(&reference), b"\n"]
            .concat();
        let [own, reference] = [own, reference].map(whole);
        let has_error = |ending: &Ending| self.single.goal.read(&ending.output, &order.candidate, true).is_some();
        match has_error(&own) && !has_error(&reference) {
            true => Ending { compared, ..with_finding(own, Finding::ErrorMessage) },
            false => Ending { compared, contrast: shown, ..with_finding(own, Finding::OtherOutput) },
        }
    }

    /// Whether no further command can make a failure of this run of the command.
    fn cannot_fail(&self, order: &Order, ending: &Ending) -> bool {
        let goal = &self.single.goal;
        match &goal.conditions {
            _ if self.checks.reference.is_some() => false,
            _ if self.checks.reader.is_some() => ending.finding.is_none(),
            Some(conditions) if conditions.is_given() => !goal.shows_failure(ending, &order.candidate),
            _ => ending.status == SUCCESS,
        }
    }
}

impl Runner for Checking {
    fn tidy(&mut self) {
        self.single.tidy();
    }

    fn run(&mut self, order: &Order) -> Result<Report, Stop> {
        self.steps.sort_by_key(|step| (self.checks.go_first && matches!(step.role, Role::Command), step.cost));
        let (mut own, mut reference) = (None, None);
        for index in 0..self.steps.len() {
            let (started, role) = (Instant::now(), &self.steps[index].role);
            let (is_command, keeps_stdout) = (matches!(role, Role::Command), matches!(role, Role::Reference(_)));
            let ran = match role {
                Role::Command => self.run_command(order)?,
                Role::ValidIf(program) | Role::Reference(program) => {
                    self.single.execute(order, Start { program, text: None, keeps_stdout })?
                }
            };
            self.steps[index].cost = (self.steps[index].cost + started.elapsed()) / 2;
            if !is_command && ran.ending.status != SUCCESS {
                return Ok(Report::Ended(with_finding(whole(ran), Finding::Refusal)));
            }
            let is_needless = self.checks.only_for_failures && self.cannot_fail(order, &ran.ending);
            if is_command && (ran.ending.status == Status::Cut || is_needless) {
                return Ok(Report::Ended(whole(ran)));
            } else if is_command {
                own = Some(ran);
            } else if keeps_stdout {
                reference = Some(ran);
            }
        }
        Ok(match (own, reference) {
            (Some(own), Some(reference)) => Report::Ended(self.compared(order, own, reference)),
            (Some(own), None) => Report::Ended(whole(own)),
            (None, _) => Report::NoAnswer,
        })
    }
}
