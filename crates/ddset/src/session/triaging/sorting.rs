//! Runs each new finding once, and sorts those that fail by how they crash.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use ddset_oracle::{Stop, Verdict};
use ddset_reducer::Progress;

use super::desk::{Desk, Halt};
use crate::session::setup::Expectation;
use crate::triage::ledger::{Record, Standing};

/// Findings differ too much in size for the first run to set the time of the others.
const TIMEOUT: Duration = Duration::from_secs(30);
/// The ledger is saved each time that it has grown by this part, which keeps the cost of that linear.
const PARTS_PER_SAVE: usize = 4;

impl Desk<'_> {
    pub(super) fn sort(&mut self) -> Result<(), Halt> {
        let new: Vec<String> =
            self.findings.all.keys().filter(|hash| !self.ledger.records.contains_key(*hash)).cloned().collect();
        let Some(first) = new.iter().find_map(|hash| self.findings.read(hash)) else { return Ok(()) };
        let input = self.input(&first)?;
        self.with_oracle((&input, Expectation::Failed(&Default::default())), Some(TIMEOUT), |desk, oracle| {
            let takes_any_crash = oracle.conditions().is_some_and(|conditions| !conditions.is_given());
            let (mut observer, started, mut saved) =
                (desk.observer(), RefCell::new(VecDeque::new()), desk.ledger.records.len());
            let Desk { findings, ledger, setup, keeper, out_dir, .. } = desk;
            let candidates = new.iter().filter_map(|hash| {
                let bytes = findings.read(hash)?;
                started.borrow_mut().push_back(hash);
                Some(input.content.with_bytes(0, &bytes))
            });
            Ok(oracle.answer_each(candidates, |oracle, candidate, verdict| {
                let Some(hash) = started.borrow_mut().pop_front() else { return Ok(()) };
                let paths: Vec<String> =
                    findings.all[hash].paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
                let trace = oracle.trace(&candidate, verdict);
                let ending = trace.map(ToString::to_string).unwrap_or_default();
                let standing = match verdict {
                    Verdict::Pass => Standing::Passing,
                    Verdict::Invalid => Standing::Invalid,
                    Verdict::Timeout => Standing::Skipped("it timed out".to_owned()),
                    Verdict::Fail => Standing::Failing { kind: ledger.kind_of(None), owner: None, is_presumed: false },
                    Verdict::OtherCrash if takes_any_crash => {
                        Standing::Failing { kind: ledger.kind_of(trace), owner: None, is_presumed: false }
                    }
                    Verdict::OtherCrash => Standing::Skipped(format!("it crashes in another way, with {ending}")),
                    _ => {
                        return Err(Stop::Broken(format!(
                            "the test could not run on {}: it ended with {ending}",
                            paths[0]
                        )));
                    }
                };
                if let Standing::Skipped(why) = &standing {
                    setup.audience.warn(format_args!("skipped {}: {why}", paths[0]));
                }
                ledger.records.insert(hash.clone(), Record { paths, standing });
                if ledger.records.len() > saved + saved / PARTS_PER_SAVE {
                    saved = ledger.records.len();
                    ledger.save(keeper, out_dir)?;
                }
                observer(Progress { pass: "sort", counts: oracle.counts(), best: None })
            })?)
        })
    }
}
