//! Tests many moves against the same text at once, in one file or in several, and goes on from the union of those
//! that held.
//!
//! A *step* is all that is tested at once. The union is not waited for: it is tested in the next step, beside parts of
//! it and beside the moves that follow on it. What a step holds depends on the width and on earlier verdicts alone.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::rc::Rc;

use ddset_oracle::MIN_WIDTH_WITH_SPARE;

use super::detours::Detours;
use super::order::Measured;
use super::trial::{Outcome, Trial};
use crate::engine::{Proposal, Search};

const UNION: &str = "union";
/// One run in so many of a step may go to parts of a union, in case the whole does not hold.
const PARTS_SHARE: usize = 8;
/// A step takes no moves of a later stage once it expects so many of its own to hold, as those would come first.
const ENOUGH_EXPECTED: f32 = 4.0;
/// A move is passed over if, with a greater chance than this, a better move of the step takes its place.
const MAX_RIVALRY: f32 = 0.75;
/// A step passes over at most so many moves for each of its own, so that choosing stays cheap.
const PASSED_OVER_PER_TRIAL: usize = 4;

/// For each file, what becomes of it, if anything.
type Union<'g> = Vec<Option<Outcome<'g>>>;

#[derive(Clone)]
pub(super) struct Wide<'g> {
    /// During a step, as they are if its union holds.
    files: Vec<Detours<'g>>,
    /// The smallest texts that are known to fail.
    record: Vec<Measured>,
    width: usize,
    state: State<'g>,
}

#[derive(Clone)]
enum State<'g> {
    /// These moves have held, each in the file of some index.
    Between(Vec<(usize, Trial<'g>)>),
    /// A move that grows this file waits for its verdict, or one that cleans up after that.
    Alone(usize),
    /// With the verdicts so far.
    In(Rc<Step<'g>>, Vec<bool>),
}

struct Step<'g> {
    /// The files before the union.
    before: Vec<Detours<'g>>,
    /// The whole union, and ever smaller parts of it. They are tested first.
    unions: Vec<Union<'g>>,
    /// The best single move, which is known to hold.
    last_resort: Option<Union<'g>>,
    trials: Vec<(usize, Trial<'g>)>,
    /// The files once all trials are refused, unless moves were passed over, which must then come up again.
    after_refusals: Option<Vec<Detours<'g>>>,
}

impl Search for Wide<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        loop {
            match &mut self.state {
                State::Between(held) => {
                    let held = std::mem::take(held);
                    self.state = self.next_state(held)?;
                }
                &mut State::Alone(file) => match self.files[file].propose() {
                    Some(proposal) if self.is_alone(file) => {
                        return Some(self.marked(proposal.with_texts(bytes_of(&self.proposed())), &self.proposed()));
                    }
                    _ => self.state = State::Between(Vec::new()),
                },
                State::In(step, verdicts) => {
                    let (step, position) = (step.clone(), verdicts.len());
                    let proposal =
                        |position: usize| Proposal::texts(bytes_of(&self.texts(&step, position)), step.pass(position));
                    let others = (1..step.len()).filter(|_| position == 0).map(proposal).collect();
                    return Some(self.marked(proposal(position).in_step(others), &self.proposed()));
                }
            }
        }
    }

    fn approves(&self) -> bool {
        match &self.state {
            State::Between(_) => true,
            &State::Alone(file) => self.files[file].approves(),
            State::In(step, verdicts) => match step.unions.get(verdicts.len()) {
                Some(union) => union.iter().flatten().all(|outcome| outcome.is_large() || outcome.keeps_grammar()),
                None => step.trials[verdicts.len() - step.unions.len()].1.keeps_grammar(),
            },
        }
    }

    fn advance(&mut self, fails: bool) {
        let texts = self.proposed();
        if fails && is_smaller(&texts, &self.record) {
            self.record = texts;
        }
        match &mut self.state {
            State::Between(_) => {}
            &mut State::Alone(file) => self.files[file].advance(fails),
            State::In(step, verdicts) => {
                verdicts.push(fails);
                if verdicts.len() == step.len() {
                    let (step, verdicts) = (step.clone(), std::mem::take(verdicts));
                    self.state = State::Between(self.conclude(&step, &verdicts));
                }
            }
        }
    }
}

impl Step<'_> {
    fn len(&self) -> usize {
        self.unions.len() + self.trials.len()
    }

    fn pass(&self, position: usize) -> &'static str {
        position.checked_sub(self.unions.len()).map_or(UNION, |index| self.trials[index].1.prospect.pass.name)
    }
}

impl<'g> Wide<'g> {
    pub(super) fn new(files: Vec<Detours<'g>>, width: usize) -> Self {
        Self { record: texts_of(&files), files, width, state: State::Between(Vec::new()) }
    }

    fn is_alone(&self, file: usize) -> bool {
        self.files[file].is_away() || self.files[file].scheduler.waits_to_grow()
    }

    fn marked(&self, proposal: Proposal, texts: &[Measured]) -> Proposal {
        if is_smaller(texts, &self.record) { proposal } else { proposal.into_detour() }
    }

    /// The texts that wait for their verdict.
    fn proposed(&self) -> Vec<Measured> {
        match &self.state {
            State::In(step, verdicts) => self.texts(step, verdicts.len()),
            State::Alone(index) => {
                let mut texts = texts_of(&self.files);
                self.files[*index].scheduler.proposed().into_iter().for_each(|text| texts[*index] = text.clone());
                texts
            }
            State::Between(_) => texts_of(&self.files),
        }
    }

    fn texts(&self, step: &Step<'g>, position: usize) -> Vec<Measured> {
        let Some(union) = step.unions.get(position) else {
            let ((file, trial), mut texts) = (&step.trials[position - step.unions.len()], texts_of(&self.files));
            texts[*file] = trial.outcome.result.clone();
            return texts;
        };
        let text = |(old, new): (Measured, &Option<Outcome>)| new.as_ref().map_or(old, |new| new.result.clone());
        texts_of(&step.before).into_iter().zip(union).map(text).collect()
    }

    fn next_state(&mut self, held: Vec<(usize, Trial<'g>)>) -> Option<State<'g>> {
        let (before, mut unions) = (self.files.clone(), self.growing_unions(held));
        unions.last().into_iter().for_each(|whole| apply(whole, &mut self.files));
        let last_resort = (!unions.is_empty()).then(|| unions.remove(0));
        let stride = unions.len().div_ceil((self.width / PARTS_SHARE).max(1)).max(1);
        let unions: Vec<Union> = unions.into_iter().rev().step_by(stride).collect();
        let mut after_refusals = self.files.clone();
        let room = self.width - usize::from(self.width >= MIN_WIDTH_WITH_SPARE) - unions.len();
        let (trials, has_passed_over) = next_trials(&mut after_refusals, room);
        if unions.is_empty() && trials.is_empty() {
            self.files = after_refusals;
            return (0..self.files.len()).find(|&file| self.is_alone(file)).map(State::Alone);
        }
        let after_refusals = (!has_passed_over).then_some(after_refusals);
        Some(State::In(Rc::new(Step { before, unions, last_resort, trials, after_refusals }), Vec::new()))
    }

    /// The best of the moves, the same with the next best that fits, and so on.
    fn growing_unions(&self, mut held: Vec<(usize, Trial<'g>)>) -> Vec<Union<'g>> {
        held.sort_by_key(|(file, trial)| Reverse(self.files[*file].scheduler.best().saving(&trial.outcome.result)));
        let (mut unions, mut union): (Vec<Union>, Union) = (Vec::new(), vec![None; self.files.len()]);
        for (file, trial) in held {
            let joined =
                union[file].as_ref().map_or(Some(trial.outcome), |so_far| so_far.joined(trial.prospect.edits()));
            if joined.is_some() {
                union[file] = joined;
                unions.push(union.clone());
            }
        }
        unions
    }

    /// Learns from the verdicts of a step, and returns the moves that have held.
    fn conclude(&mut self, step: &Step<'g>, verdicts: &[bool]) -> Vec<(usize, Trial<'g>)> {
        let (on_unions, on_trials) = verdicts.split_at(step.unions.len());
        if !on_trials.contains(&true) {
            if on_unions.first() == Some(&false) {
                // The trials were refused for the union's sake, which says nothing about them.
                let holding = step.unions.iter().zip(on_unions).find(|(_, holds)| **holds).map(|(union, _)| union);
                self.files = step.before.clone();
                holding.or(step.last_resort.as_ref()).into_iter().for_each(|union| apply(union, &mut self.files));
                return Vec::new();
            } else if let Some(files) = &step.after_refusals {
                self.files = files.clone();
                return Vec::new();
            }
        }
        let mut held = Vec::new();
        for ((file, trial), &holds) in step.trials.iter().zip(on_trials) {
            if holds {
                self.files[*file].scheduler.note_held(trial);
                held.push((*file, trial.clone()));
            } else if on_unions.first() != Some(&false) {
                self.files[*file].scheduler.refuse(trial);
            }
        }
        held
    }
}

/// What the files would try in turn if each of their moves were refused, and whether any move was passed over.
fn next_trials<'g>(files: &mut [Detours<'g>], room: usize) -> (Vec<(usize, Trial<'g>)>, bool) {
    let (mut trials, mut passed_over): (Vec<(usize, Trial)>, usize) = (Vec::new(), 0);
    let mut open: VecDeque<usize> = (0..files.len()).collect();
    while let Some(file) = open.pop_front().filter(|_| trials.len() < room) {
        let scheduler = &mut files[file].scheduler;
        let Some(trial) = scheduler.next_trial() else { continue };
        let earlier = || trials.iter().filter(|(other, _)| *other == file).map(|(_, earlier)| earlier);
        let expected: f32 = earlier().filter(|one| one.stage < trial.stage).map(|one| one.chance).sum();
        if trial.grows() || expected >= ENOUGH_EXPECTED {
            scheduler.put_back(trial);
            continue;
        }
        let rivals = earlier().filter(|one| one.outcome.overlaps(trial.prospect.edits()));
        let rivalry = 1.0 - rivals.map(|rival| 1.0 - rival.chance).product::<f32>();
        if rivalry > MAX_RIVALRY && passed_over < PASSED_OVER_PER_TRIAL * room {
            passed_over += 1;
            scheduler.pass_over(&trial);
        } else {
            scheduler.refuse(&trial);
            trials.push((file, trial));
        }
        open.push_back(file);
    }
    (trials, passed_over > 0)
}

fn apply<'g>(union: &Union<'g>, files: &mut [Detours<'g>]) {
    for (file, outcome) in files.iter_mut().zip(union) {
        outcome.iter().for_each(|outcome| file.scheduler.go_on_from(outcome.clone()));
    }
}

fn texts_of(files: &[Detours]) -> Vec<Measured> {
    files.iter().map(|file| file.scheduler.best().clone()).collect()
}

fn bytes_of(texts: &[Measured]) -> Vec<Rc<[u8]>> {
    texts.iter().map(|one| one.text.clone()).collect()
}

/// By all files together, and then by the first that differs.
fn is_smaller(texts: &[Measured], others: &[Measured]) -> bool {
    let savings = others.iter().zip(texts).map(|(old, new)| old.saving(new));
    let saving = savings.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    let differing = || texts.iter().zip(others).find(|(new, old)| new.text != old.text);
    saving > (0, 0) || saving == (0, 0) && differing().is_some_and(|(new, old)| new.is_smaller_than(old))
}
