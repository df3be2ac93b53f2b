//! The loop that finds a pattern: experiments propose, the test answers, and the learner explains all answers so far.

mod bench;
mod daring;
mod finishing;
mod rounds;
mod start;
mod uniting;

use std::sync::Arc;

use ddset_oracle::{Attempts, Stop};
use ddset_pattern::syntax::Syntax;
use ddset_pattern::syntax::parsed::Parsed;
use ddset_reducer::{Effort, Plan};
use rand_chacha::ChaCha8Rng;

use self::bench::Bench;
pub(crate) use self::uniting::{Lessons, unite};
use crate::examples::{ExampleId, Examples};
use crate::experiments::{Agenda, Kit};
use crate::lab::Lab;
use crate::learn::{self, Hypothesis, Learner};
use crate::pattern::Pattern;
use crate::pattern::findings::Findings;

/// What is to be generalized, and how.
pub(crate) struct Task<'a> {
    pub(crate) syntax: Arc<Syntax>,
    /// The failing inputs as the user gave them. The first has been reduced to `known.reduced`.
    pub(crate) inputs: Vec<Parsed>,
    /// Further texts of the language.
    pub(crate) corpus: Vec<Parsed>,
    pub(crate) known: &'a Findings,
    pub(crate) plan: &'a Plan,
    pub(crate) seed: u64,
    pub(crate) checks: usize,
    /// Where the test may fail for several bugs: the patterns of the others that are known. Then only what is plainly
    /// the same bug joins the pattern.
    pub(crate) rivals: Option<Vec<Pattern>>,
}

impl Task<'_> {
    fn is_strict(&self) -> bool {
        self.rivals.is_some()
    }

    /// Whether other findings will be claimed on the pattern's word alone, with no signature to back it. A pattern
    /// without a grammar is never believed so far.
    fn must_tell_bugs_apart(&self) -> bool {
        !self.known.has_signature() && !self.syntax.grammar.definition().is_generic()
    }
}

/// What a search has found. If it has ended early, the pattern is partial and comes with the reason.
pub(crate) struct Learnt {
    pub(crate) pattern: Pattern,
    pub(crate) lessons: Lessons,
    pub(crate) stop: Option<Stop>,
}

/// When the search turns to its last pattern: after so many texts, or so many rounds in a row without a surprise.
fn limits(task: &Task) -> (usize, usize) {
    match task.plan.effort {
        Effort::Quick => (170, 1),
        Effort::Thorough => (5000, 12),
        // In a triage, the other findings show further forms.
        _ if task.is_strict() && task.must_tell_bugs_apart() => (480, 2),
        _ if task.is_strict() => (240, 1),
        _ => (950, 5),
    }
}

struct Search<'a, 'l> {
    task: &'a Task<'a>,
    bench: Bench<'a, 'l>,
    kit: Kit,
    examples: Examples,
    hypothesis: Hypothesis,
    agenda: Agenda,
    /// How many texts the subject has rejected.
    invalid: usize,
    rng: ChaCha8Rng,
    reduced: ExampleId,
    /// The user's inputs, each with how often it has been reduced again because the pattern missed it.
    originals: Vec<(ExampleId, usize)>,
    /// The surprises that have been reduced.
    shortened: Vec<ExampleId>,
    /// Too few runs are left to test a quite different pattern.
    is_finishing: bool,
}

/// Gets a partial pattern after each round.
type Keep<'a> = &'a mut dyn FnMut(&dyn Fn() -> Pattern) -> Result<(), Stop>;

pub(crate) fn generalize(task: &Task, lab: &mut Lab, keep: Keep) -> Learnt {
    let mut attempts = Attempts::new(lab.oracle);
    loop {
        let mut search = Search::new(task, lab);
        let pattern = search.run(keep);
        let learnt = search.into_learnt(pattern);
        if learnt.stop.is_some() || !attempts.must_repeat(lab.oracle) {
            return learnt;
        }
        // Some of the answers so far were misses of a flaky test.
        lab.oracle.take_answers();
    }
}

impl Search<'_, '_> {
    fn run(&mut self, keep: Keep) -> Pattern {
        let (most_texts, most_quiet_rounds) = limits(self.task);
        let mut quiet_rounds = 0;
        while self.bench.asked < most_texts && quiet_rounds < most_quiet_rounds && self.bench.stop.is_none() {
            let has_surprise = self.round();
            // With a flaky test, one round costs the runs of many. And less is to come once only chance is left, or the
            // pattern is right about every example.
            let is_nearly_done = self.agenda.is_nearly_used_up() || self.hypothesis.covered == self.examples.failing;
            let counts_as = self.bench.repeat().unwrap_or(1) + usize::from(is_nearly_done);
            quiet_rounds = if has_surprise { 0 } else { quiet_rounds + counts_as };
            if has_surprise && self.bench.stop.is_none() {
                self.bench.stop = keep(&|| self.partial_pattern()).err();
            }
        }
        self.finish(quiet_rounds > 0)
    }

    fn into_learnt(self, pattern: Pattern) -> Learnt {
        Learnt { pattern, lessons: Lessons::of(&self.examples, &self.hypothesis.covered), stop: self.bench.stop }
    }

    /// Where there are several bugs, experiments hit others too. Once the learner has explained those, they are set aside.
    fn learn(&mut self, patience: usize) {
        self.learn_from_all(patience);
        while self.task.is_strict() && !self.bench.is_interrupted() {
            let others = learn::of_other_bugs(&self.examples, &self.hypothesis.clauses);
            if others.is_clear() {
                break;
            }
            self.examples.failing.difference_with(&others);
            self.learn_from_all(1);
        }
    }

    fn learn_from_all(&mut self, patience: usize) {
        self.bench.report("learn");
        let is_stopped = || self.bench.is_interrupted();
        let learner = Learner {
            examples: &self.examples,
            is_strict: self.task.is_strict(),
            is_wary: self.task.is_strict() || self.agenda.is_mostly_rejected(),
            may_start_anew: !self.is_finishing,
            patience,
            is_stopped: &is_stopped,
        };
        let learnt = learner.learn(self.reduced, &self.hypothesis);
        // What was cut short may be little more than a quotation.
        if !is_stopped() {
            self.hypothesis = learnt;
        }
        self.bench.report("learn");
    }
}
