//! Lets the scheduler take a move that grows the text, and takes it back unless a short clean-up more than pays for it.
//!
//! A detour either ends below the size at which it began, or counts as a refusal of its first move. So every run ends.

use std::rc::Rc;

use super::order::Measured;
use super::scheduler::Scheduler;
use crate::engine::{Proposal, Search};

/// The runs that a clean-up may take. Only moves that are new count, and those lie in the text that has changed.
const MAX_RUNS: usize = 16;

#[derive(Clone)]
pub(super) struct Detours<'g> {
    pub(super) scheduler: Scheduler<'g>,
    /// While on a detour: the search as it would be had the first move been refused, and the runs that are left.
    way_back: Option<(Rc<Scheduler<'g>>, usize)>,
}

impl<'g> Detours<'g> {
    pub(super) fn new(scheduler: Scheduler<'g>) -> Self {
        Self { scheduler, way_back: None }
    }

    pub(super) fn is_away(&self) -> bool {
        self.way_back.is_some()
    }

    /// The smallest text that is known to fail.
    fn record(&self) -> &Measured {
        self.way_back.as_ref().map_or(&self.scheduler, |(home, _)| home).best()
    }

    fn sets_record(&self) -> bool {
        self.scheduler.proposed().is_some_and(|result| result.is_smaller_than(self.record()))
    }
}

impl Search for Detours<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        loop {
            let may_go_on = self.way_back.as_ref().is_none_or(|&(_, runs_left)| runs_left > 0);
            if let Some(proposal) = may_go_on.then(|| self.scheduler.propose()).flatten() {
                return Some(if self.sets_record() { proposal } else { proposal.into_detour() });
            }
            self.scheduler = Rc::unwrap_or_clone(self.way_back.take()?.0);
        }
    }

    fn approves(&self) -> bool {
        self.scheduler.approves()
    }

    fn advance(&mut self, fails: bool) {
        if fails && self.sets_record() {
            self.way_back = None;
        } else if let Some((_, runs_left)) = &mut self.way_back {
            *runs_left -= 1;
        } else if fails {
            let mut home = self.scheduler.clone();
            home.advance(false);
            self.way_back = Some((Rc::new(home), MAX_RUNS));
        }
        self.scheduler.is_cleaning_up = self.way_back.is_some();
        self.scheduler.advance(fails);
    }
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;
    use crate::auto::testing::MODULAR;
    use crate::plan::Plan;

    /// The result, and whether a larger text has failed on the way.
    fn reduce(text: &str, fails: impl Fn(&str) -> bool) -> (String, bool) {
        let (plan, mut has_grown) = (Plan { keeps_names: true, ..Plan::default() }, false);
        let mut search = Detours::new(Scheduler::new(&MODULAR, &plan, text.as_bytes()));
        while search.propose().is_some() {
            let verdict = fails(&search.scheduler.proposed().unwrap().text.to_str_lossy().replace(' ', ""));
            has_grown |= verdict && !search.sets_record();
            search.advance(verdict);
        }
        (search.record().text.to_str_lossy().replace(' ', ""), has_grown)
    }

    #[test]
    fn a_larger_text_leads_to_a_smaller_one() {
        let failing = ["-(7+8);", "-(7)+-(8);", "(8);"];
        assert_eq!(reduce("-(7 + 8);", |text| failing.contains(&text)), ("(8);".into(), true));
    }

    #[test]
    fn a_larger_text_that_leads_nowhere_is_taken_back() {
        let failing = ["-(7+8);", "-(7)+-(8);"];
        assert_eq!(reduce("-(7 + 8);", |text| failing.contains(&text)), ("-(7+8);".into(), true));
    }
}
