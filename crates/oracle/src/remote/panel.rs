//! Decides which verdict on the original input is the right one, when workers disagree.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::candidate::Verdict;
use crate::conditions::Conditions;

/// How long the first worker waits for others to vote, and how long while none has seen a failure that must be there.
const QUORUM_WAIT: Duration = Duration::from_secs(1);
const DOUBT_WAIT: Duration = Duration::from_secs(30);

/// A verdict, with the signature of the failure if that is learnt from it.
pub(super) type Vote = (Verdict, Option<Conditions>);

#[derive(Default)]
struct Ballot {
    votes: Vec<Vote>,
    /// The jobs that have neither voted nor dropped out.
    awaited: usize,
    first_at: Option<Instant>,
    decision: Option<Vote>,
    is_closed: bool,
}

pub(super) struct Panel {
    ballot: Mutex<Ballot>,
    changed: Condvar,
    /// The original is supposed to fail.
    must_fail: bool,
    /// Any crash counts as a failure, so one worker's word is not enough.
    learns_signature: bool,
}

impl Panel {
    pub(super) fn new(jobs: usize, must_fail: bool, learns_signature: bool) -> Self {
        Self {
            ballot: Mutex::new(Ballot { awaited: jobs, ..Ballot::default() }),
            changed: Condvar::new(),
            must_fail,
            learns_signature,
        }
    }

    fn ballot(&self) -> MutexGuard<'_, Ballot> {
        self.ballot.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a worker that does not see a failure should try again, in case the test is flaky.
    pub(super) fn expects_failure(&self) -> bool {
        self.ballot().decision.as_ref().map_or(self.must_fail, |(verdict, _)| *verdict == Verdict::Fail)
    }

    pub(super) fn abstain(&self) {
        let mut ballot = self.ballot();
        ballot.awaited = ballot.awaited.saturating_sub(1);
        self.changed.notify_all();
    }

    /// Ends all waiting.
    pub(super) fn close(&self) {
        self.ballot().is_closed = true;
        self.changed.notify_all();
    }

    /// Casts a vote, and waits for the decision.
    pub(super) fn decide(&self, vote: Vote) -> Vote {
        self.ballot().votes.push(vote.clone());
        self.abstain();
        let mut ballot = self.ballot();
        loop {
            let waited = ballot.first_at.get_or_insert_with(Instant::now).elapsed();
            let support = |vote: &Vote| ballot.votes.iter().filter(|other| *other == vote).count();
            let rank = |vote: &&Vote| {
                (
                    self.must_fail && vote.0 == Verdict::Fail,
                    support(vote),
                    vote.0 == Verdict::Fail,
                    vote.0 == Verdict::Pass,
                )
            };
            let leader = ballot.votes.iter().rev().max_by_key(rank).unwrap_or(&vote).clone();
            let patience = match (self.must_fail, leader.0) {
                (true, Verdict::Fail) if !self.learns_signature => Duration::ZERO,
                (true, Verdict::Fail) | (false, _) => QUORUM_WAIT,
                (true, _) => DOUBT_WAIT,
            };
            let is_certain = ballot.awaited == 0
                || patience < DOUBT_WAIT && 2 * support(&leader) > ballot.votes.len() + ballot.awaited;
            if ballot.decision.is_some() || ballot.is_closed || is_certain || waited >= patience {
                self.changed.notify_all();
                return ballot.decision.get_or_insert(leader).clone();
            }
            ballot = self.changed.wait_timeout(ballot, patience - waited).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}
