//! Runs each new finding once, and sorts those that fail by how they crash.

use std::cell::RefCell;
use std::collections::VecDeque;

use ddset_oracle::{Candidate, Oracle, Stop, Verdict};
use ddset_reducer::Progress;

use super::desk::{Desk, Halt, Use, candidate};
use super::findings::Text;
use super::ledger::{Ledger, Owner, Record, Standing};

/// The ledger is saved each time that it has grown by this part, which keeps the cost of that linear.
const PARTS_PER_SAVE: usize = 4;

fn standing(
    ledger: &mut Ledger,
    oracle: &Oracle,
    (candidate, verdict): (&Candidate, Verdict),
    seconds: f64,
) -> Standing {
    let (trace, takes_any_crash) =
        (oracle.trace(candidate, verdict), oracle.conditions().is_some_and(|conditions| !conditions.is_given()));
    let ending = trace.map(ToString::to_string).unwrap_or_default();
    match verdict {
        Verdict::Pass => Standing::Passing,
        Verdict::Invalid => Standing::Invalid,
        Verdict::Timeout => Standing::TimedOut(seconds),
        Verdict::Fail if takes_any_crash && trace.is_some_and(|trace| trace.finding.is_some()) => {
            Standing::Failing { kind: ledger.kind_of(trace), owner: None }
        }
        Verdict::Fail => Standing::Failing { kind: ledger.kind_of(None), owner: None },
        Verdict::OtherCrash if takes_any_crash => Standing::Failing { kind: ledger.kind_of(trace), owner: None },
        Verdict::OtherCrash => Standing::Skipped(format!("it crashes in another way, with {ending}")),
        _ => Standing::Skipped(format!("the test could not run on it: it ended with {ending}")),
    }
}

impl Desk<'_> {
    pub(super) fn sort(&mut self) -> Result<(), Halt> {
        let Some(first) = self.findings.all.keys().find_map(|hash| self.findings.read(hash)) else { return Ok(()) };
        let input = self.job.host.input(&first.name, &first.bytes)?;
        self.with_oracle(&input, Use::Sorting, |desk, oracle| {
            if desk.ledger.meet(oracle.fingerprint(&input.content)) {
                desk.job
                    .audience
                    .note("The subject or the test may have changed since the last run, so all files are run again.");
            }
            desk.run_findings(oracle, &input.content)?;
            desk.look_for_stale_bugs(oracle, &input.content)
        })
    }

    fn run_findings(&mut self, oracle: &mut Oracle, base: &Candidate) -> Result<(), Halt> {
        let (mut observer, seconds) = (self.observer(), self.job.host.sorting_timeout().as_secs_f64());
        let Self { findings, ledger, job, .. } = self;
        // What gave no verdict gets another run, unless that would only time out again.
        ledger.records.retain(|hash, record| match record.standing {
            Standing::Skipped(_) => !findings.all.contains_key(hash),
            Standing::TimedOut(earlier) => earlier >= seconds || !findings.all.contains_key(hash),
            _ => true,
        });
        let new: Vec<&String> = findings.all.keys().filter(|hash| !ledger.records.contains_key(*hash)).collect();
        let (started, mut saved, mut not_run) = (RefCell::new(VecDeque::new()), ledger.records.len(), Vec::new());
        let candidates = new.iter().filter_map(|&hash| {
            let text = findings.read(hash)?;
            started.borrow_mut().push_back(hash);
            Some(candidate(base, &text))
        });
        oracle.answer_each(candidates, |oracle, candidate, verdict| {
            let Some(hash) = started.borrow_mut().pop_front() else { return Ok(()) };
            let paths: Vec<String> =
                findings.all[hash].paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
            let standing = standing(ledger, oracle, (&candidate, verdict), seconds);
            if let Some(why) = standing.why_skipped() {
                job.audience.warn(format_args!("skipped {}: {why}", paths[0]));
                not_run.extend((verdict == Verdict::NotRun).then(|| format!("{}: {why}", paths[0])));
            }
            ledger.records.insert(hash.clone(), Record { paths, standing });
            if ledger.records.len() > saved + saved / PARTS_PER_SAVE {
                saved = ledger.records.len();
                ledger.save(job.keeper, job.out_dir)?;
            }
            observer(Progress { pass: "sort", counts: oracle.counts(), best: None })
        })?;
        // One such finding is odd. If all are, the test is at fault.
        match not_run.first().filter(|_| not_run.len() == findings.all.len()) {
            Some(first) => Err(Stop::Broken(format!("the test could not run on any file, as on {first}")).into()),
            None => Ok(()),
        }
    }

    /// A bug whose reduced input still fails in its way has not gone, even if no finding shows it.
    fn look_for_stale_bugs(&mut self, oracle: &mut Oracle, base: &Candidate) -> Result<(), Halt> {
        for index in (0..self.ledger.bugs.len()).filter(|&index| self.ledger.bugs[index].is_stale).collect::<Vec<_>>() {
            let pattern = &self.patterns[&Owner::Bug(index)];
            if self.ledger.bugs[index].has_been_tried {
                continue;
            }
            let input = candidate(base, &Text { name: pattern.input_name().into(), bytes: pattern.reduced_input() });
            let verdict = oracle.verdict(&input)?;
            self.ledger.bugs[index].has_been_tried = true;
            if let Standing::Failing { kind, .. } = standing(&mut self.ledger, oracle, (&input, verdict), 0.0)
                && self.ledger.may_have(&self.ledger.bugs[index], kind)
            {
                (self.ledger.bugs[index].kind, self.ledger.bugs[index].is_stale) = (kind, false);
            }
        }
        Ok(())
    }
}
