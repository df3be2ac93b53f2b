//! The parsing machine: lazy, memoized, ordered backtracking.
//!
//! A *call* is a rule at a position. It is searched depth first, and suspended at each end that it finds. When its
//! caller fails later on, it asks the call for its next end. A committed grammar leaves no choices behind, so there
//! the same machine is a packrat parser.

use rustc_hash::FxHashSet;

use super::input::{Input, Pos};
use super::program::{Op, Pc, Program};
use crate::limits::MAX_OPEN_RULES;

/// The end of a linked list in any of the arenas.
pub(super) const NIL: u32 = u32::MAX;
/// The most threads noted at the farthest token. They serve only messages and recovery, which need few.
const MAX_FRONTIER_THREADS: usize = 1000;
/// Nothing is settled until the parser has advanced so often, since a repair on trial may be taken back.
const SETTLED_ADVANCES: usize = 100;
/// Settling keeps the open rules, so it pays only if there are many more steps than those.
const STEPS_PER_OPEN_RULE: usize = 8;

/// A point in the search, all but the position. `trail` is what its call has matched so far.
#[derive(Clone, Copy)]
pub(super) struct Thread {
    pub(super) call: u32,
    pub(super) pc: Pc,
    pub(super) trail: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub(super) routine: u32,
    pub(super) precedence: u16,
    /// Until a call backtracks it cannot repeat itself, and need not record where it has been.
    has_backtracked: bool,
    /// Its node is already open in the tree.
    pub(super) is_settled: bool,
    pub(super) start: Pos,
    /// The thread that first made the call.
    pub(super) caller: Thread,
    next_at_start: u32,
    first_end: u32,
    last_end: u32,
    choices: u32,
}

/// One way in which a call can end.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub(super) call: u32,
    pub(super) pos: Pos,
    pub(super) trail: u32,
    next: u32,
}

/// A step of a derivation: what the instruction at `pc` matched. A `pc` of `NIL` marks text that was skipped.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) before: u32,
    pub(super) pc: Pc,
    /// For a call, the index of its [`End`].
    pub(super) from: Pos,
    pub(super) to: Pos,
}

#[derive(Clone, Copy)]
struct Choice {
    next: u32,
    pc: Pc,
    trail: u32,
    pos: Pos,
    /// The arm of a branch, or the last end of a callee, to go on from. `NIL` just runs `pc`.
    resume: u32,
}

pub(super) enum Outcome {
    Parsed(Thread),
    Failed,
    /// The budget of steps or of depth ran out.
    GaveUp,
    /// The arenas are large, and this is a good place to move what they hold into the tree.
    Full {
        thread: Thread,
        pos: Pos,
    },
}

/// The furthest that any thread has read.
pub(super) struct Frontier {
    pub(super) pos: Pos,
    offset: usize,
    /// The first thread to get there, then those that made decisions there.
    pub(super) threads: Vec<Thread>,
    /// How many times it has moved.
    pub(super) advances: usize,
}

pub(super) struct Machine<'a, I> {
    pub(super) program: &'a Program,
    pub(super) input: I,
    pub(super) calls: Vec<Call>,
    pub(super) ends: Vec<End>,
    pub(super) steps: Vec<Step>,
    pub(super) frontier: Frontier,
    /// The callers of the running call.
    pub(super) active: Vec<Thread>,
    /// Backtracking steps left.
    pub(super) fuel: usize,
    /// The number of steps above which the machine reports that it is full.
    pub(super) capacity: usize,
    /// Whether repetitions that matched nothing leave a step.
    pub(super) keeps_empty_lists: bool,
    choices: Vec<Choice>,
    free_choice: u32,
    /// For each position, the latest call that started there.
    memo: Vec<u32>,
    /// Calls before this one belong to an earlier attempt.
    floor: u32,
    visited: FxHashSet<(u32, Pc, Pos)>,
}

/// A list is settled only once it is this many bytes long, which makes it most unlikely to be read another way.
const SETTLED_LENGTH: usize = 32 << 10;

impl<'a, I: Input> Machine<'a, I> {
    pub(super) fn new(program: &'a Program, input: I) -> Self {
        Self {
            program,
            input,
            calls: Vec::new(),
            ends: Vec::new(),
            steps: Vec::new(),
            frontier: Frontier { pos: 0, offset: 0, threads: Vec::new(), advances: 0 },
            active: Vec::new(),
            fuel: 0,
            capacity: usize::MAX,
            keeps_empty_lists: false,
            choices: Vec::new(),
            free_choice: NIL,
            memo: Vec::new(),
            floor: 0,
            visited: FxHashSet::default(),
        }
    }

    /// The thread that starts to match `routine` at `pos`.
    pub(super) fn begin(&mut self, routine: u32, pos: Pos) -> Thread {
        let call = self.add_call(routine, 0, pos, Thread { call: NIL, pc: NIL, trail: NIL });
        let thread = Thread { call, pc: self.program.entries[routine as usize], trail: NIL };
        self.reset_frontier(thread, pos);
        self.offer_other_reading(thread, pos);
        thread
    }

    /// The threads from the root down to `thread`.
    pub(super) fn chain(&self, thread: Thread) -> Vec<Thread> {
        let caller =
            |thread: &Thread| Some(self.calls[thread.call as usize].caller).filter(|caller| caller.call != NIL);
        let mut chain: Vec<Thread> = std::iter::successors(Some(thread), caller).collect();
        chain.reverse();
        chain
    }

    /// Makes `chain` the only way on, with no choices behind it, and returns its last thread.
    /// With `settled`, all that was matched is in the tree, and the arenas are emptied.
    pub(super) fn restart(&mut self, chain: &[Thread], pos: Pos, settled: bool) -> Thread {
        let calls: Vec<Call> = chain.iter().map(|thread| self.calls[thread.call as usize]).collect();
        if settled {
            self.calls
                .iter()
                .for_each(|call| self.memo.get_mut(call.start as usize).into_iter().for_each(|head| *head = NIL));
            self.calls.clear();
            self.ends.clear();
            self.steps.clear();
        }
        self.choices.clear();
        self.active.clear();
        self.visited = FxHashSet::default();
        self.free_choice = NIL;
        let mut last = Thread { call: NIL, pc: NIL, trail: NIL };
        for (thread, old) in chain.iter().zip(calls) {
            let call = self.add_call(old.routine, old.precedence, old.start, last);
            self.calls[call as usize].is_settled = settled || old.is_settled;
            self.active.extend((last.call != NIL).then_some(last));
            last = Thread { call, pc: thread.pc, trail: if settled { NIL } else { thread.trail } };
        }
        self.floor = self.calls.len() as u32;
        self.reset_frontier(last, pos);
        last
    }

    /// The bytes that the arenas hold.
    pub(super) fn footprint(&self) -> usize {
        size_of_val(&self.calls[..]) + size_of_val(&self.ends[..]) + size_of_val(&self.steps[..])
    }

    fn reset_frontier(&mut self, thread: Thread, pos: Pos) {
        self.frontier = Frontier { pos, offset: self.input.offset(pos), threads: vec![thread], advances: 0 };
    }

    pub(super) fn run(&mut self, mut thread: Thread, mut pos: Pos) -> Outcome {
        let program = self.program;
        loop {
            let next = Thread { pc: thread.pc + 1, ..thread };
            let moved = match program.ops[thread.pc as usize] {
                Op::Leaf { expr, keys, tight } => {
                    let fits = program.allows(keys, self.input.key(pos));
                    match fits.then(|| self.input.leaf(expr, tight, pos)).flatten() {
                        Some(to) => {
                            let next = Thread { trail: self.record(thread, pos, to), ..next };
                            self.reach(next, to);
                            self.offer_other_reading(next, to);
                            self.unless_visited(next, to)
                        }
                        None => {
                            self.note_decision(thread, pos);
                            None
                        }
                    }
                }
                Op::Branch { from, to, .. } => {
                    self.note_decision(thread, pos);
                    self.take_arm(thread, pos, from, to)
                }
                Op::Call { routine, precedence, .. } => match self.find_call(routine, precedence, pos) {
                    Some(callee) => self.next_end(thread, callee, self.calls[callee as usize].first_end),
                    None if self.active.len() >= MAX_OPEN_RULES => return Outcome::GaveUp,
                    None => Some((self.enter(thread, routine, precedence, pos), pos)),
                },
                Op::Return => match self.active.last().copied() {
                    None if self.input.is_done(pos) => return Outcome::Parsed(thread),
                    None => {
                        self.note_decision(thread, pos);
                        None
                    }
                    Some(_) if self.has_ended_at(thread, pos) => None,
                    Some(caller) => {
                        let end = self.add_end(thread, pos);
                        self.active.pop();
                        // If the caller has been there before, it is the one to backtrack.
                        let callee = std::mem::replace(&mut thread, caller).call;
                        self.next_end(caller, callee, end)
                    }
                },
                Op::Jump(pc) => Some((Thread { pc, ..thread }, pos)),
                Op::List(_) if !self.keeps_empty_lists => Some((next, pos)),
                Op::Item(_) | Op::Commit if self.steps.len() > self.capacity && self.can_settle(thread, pos) => {
                    return Outcome::Full { thread, pos };
                }
                Op::List(_) | Op::Item(_) | Op::Wrap(_) => {
                    Some((Thread { trail: self.record(thread, pos, pos), ..next }, pos))
                }
                Op::Try { keys, otherwise, .. } => {
                    self.note_decision(thread, pos);
                    let other = Thread { pc: otherwise, ..thread };
                    if program.allows(keys, self.input.key(pos)) {
                        self.push_choice(other, pos, NIL);
                        Some((next, pos))
                    } else {
                        Some((other, pos))
                    }
                }
                Op::Commit => {
                    self.pop_choice(thread.call);
                    Some((next, pos))
                }
                Op::SkipTrivia => {
                    let to = self.input.skip_trivia(pos);
                    self.reach(next, to);
                    Some((next, to))
                }
                Op::Check { expr, tight } => {
                    self.note_decision(thread, pos);
                    self.input.check(expr, tight, pos).map(|to| (next, to))
                }
                Op::Once => self.visited.insert((thread.call, !thread.pc, pos)).then_some((next, pos)),
            };
            (thread, pos) = match moved {
                Some(state) if state.0.pc != NIL => state,
                stuck => match self.backtrack(stuck.map_or(thread.call, |(callee, _)| callee.call)) {
                    Ok(state) => state,
                    Err(outcome) => return outcome,
                },
            };
        }
    }

    fn backtrack(&mut self, mut call: u32) -> Result<(Thread, Pos), Outcome> {
        loop {
            self.fuel = self.fuel.checked_sub(1).ok_or(Outcome::GaveUp)?;
            let Some(choice) = self.pop_choice(call) else {
                call = self.active.pop().ok_or(Outcome::Failed)?.call;
                continue;
            };
            let thread = Thread { call, pc: choice.pc, trail: choice.trail };
            let moved = match self.program.ops[choice.pc as usize] {
                _ if choice.resume == NIL => Some((thread, choice.pos)),
                Op::Branch { to, .. } => self.take_arm(thread, choice.pos, choice.resume, to),
                _ => {
                    let last = self.ends[choice.resume as usize];
                    self.calls[call as usize].has_backtracked = true;
                    self.next_end(thread, last.call, last.next)
                }
            };
            // A committed grammar never takes an alternative after one that matched, so it repeats nothing.
            self.calls[call as usize].has_backtracked |= self.program.backtracks;
            match moved {
                Some((callee, _)) if callee.pc == NIL => call = callee.call,
                Some(state) => return Ok(state),
                None => {}
            }
        }
    }

    /// Moves `caller` past its call, by `end`. If there is no such end yet, it returns the callee without a `pc`,
    /// to be backtracked into.
    #[inline]
    fn next_end(&mut self, caller: Thread, callee: u32, end: u32) -> Option<(Thread, Pos)> {
        let has_choices = self.calls[callee as usize].choices != NIL;
        let Some(&found) = self.ends.get(end as usize) else {
            self.active.extend(has_choices.then_some(caller));
            return has_choices.then_some((Thread { call: callee, pc: NIL, trail: NIL }, 0));
        };
        if has_choices || found.next != NIL {
            self.push_choice(caller, found.pos, end);
        }
        let (next, pos) = self.unless_visited(Thread { pc: caller.pc + 1, ..caller }, found.pos)?;
        Some((Thread { trail: self.record(caller, end, pos), ..next }, pos))
    }

    #[inline]
    fn take_arm(&mut self, thread: Thread, pos: Pos, from: u32, to: u32) -> Option<(Thread, Pos)> {
        let (program, key, precedence) =
            (self.program, self.input.key(pos), self.calls[thread.call as usize].precedence);
        let arms = program.arms[from as usize..to as usize].iter().zip(from..);
        let mut open = arms.filter(|(arm, _)| program.allows(arm.keys, key) && precedence <= arm.precedence);
        let (taken, _) = open.next()?;
        if let Some((_, other)) = open.next() {
            self.push_choice(thread, pos, other);
        }
        Some((Thread { pc: taken.target, ..thread }, pos))
    }

    #[inline]
    fn unless_visited(&mut self, thread: Thread, pos: Pos) -> Option<(Thread, Pos)> {
        let is_new =
            !self.calls[thread.call as usize].has_backtracked || self.visited.insert((thread.call, thread.pc, pos));
        is_new.then_some((thread, pos))
    }

    fn has_ended_at(&mut self, thread: Thread, pos: Pos) -> bool {
        let first = self.ends.get(self.calls[thread.call as usize].first_end as usize);
        first.is_some_and(|first| first.pos == pos || !self.visited.insert((thread.call, NIL, pos)))
    }

    #[inline]
    fn offer_other_reading(&mut self, thread: Thread, pos: Pos) {
        if let Some(other) = self.input.other_reading(pos) {
            self.offer_other_reading(thread, other);
            self.push_choice(thread, other, NIL);
        }
    }

    #[inline]
    fn reach(&mut self, thread: Thread, pos: Pos) {
        let (offset, frontier) = (self.input.offset(pos), &mut self.frontier);
        if (offset, pos) > (frontier.offset, frontier.pos) {
            (frontier.offset, frontier.pos) = (offset, pos);
            frontier.advances += 1;
            frontier.threads.clear();
            frontier.threads.push(thread);
        }
    }

    #[inline]
    fn note_decision(&mut self, thread: Thread, pos: Pos) {
        if pos == self.frontier.pos && self.frontier.threads.len() < MAX_FRONTIER_THREADS {
            self.frontier.threads.push(thread);
        }
    }

    /// Where choices commit, an item is only tried, and its failure ends the list. So the place is after one, not before.
    fn is_between_items(&self, pc: usize) -> bool {
        match self.program.ops[pc..] {
            [Op::Commit, Op::Jump(head), ..] => (head as usize) < pc,
            [Op::Item(_), ..] => self.program.backtracks,
            _ => false,
        }
    }

    fn can_settle(&self, thread: Thread, pos: Pos) -> bool {
        let length = self.input.offset(pos) - self.input.offset(self.calls[thread.call as usize].start);
        self.is_between_items(thread.pc as usize)
            && pos == self.frontier.pos
            && self.frontier.advances > SETTLED_ADVANCES
            && length > SETTLED_LENGTH
            && self.active.len() < self.steps.len() / STEPS_PER_OPEN_RULE
    }

    #[inline]
    pub(super) fn record(&mut self, thread: Thread, from: Pos, to: Pos) -> u32 {
        self.steps.push(Step { before: thread.trail, pc: thread.pc, from, to });
        self.steps.len() as u32 - 1
    }

    #[inline]
    fn find_call(&self, routine: u32, precedence: u16, pos: Pos) -> Option<u32> {
        let mut index = *self.memo.get(pos as usize)?;
        while let Some(call) = self.calls.get(index as usize).filter(|_| index >= self.floor) {
            if call.routine == routine && call.precedence == precedence {
                return Some(index);
            }
            index = call.next_at_start;
        }
        None
    }

    #[inline]
    fn enter(&mut self, caller: Thread, routine: u32, precedence: u16, pos: Pos) -> Thread {
        if self.memo.len() <= pos as usize {
            self.memo.resize(pos as usize + 64, NIL);
        }
        let call = self.add_call(routine, precedence, pos, caller);
        self.calls[call as usize].next_at_start = std::mem::replace(&mut self.memo[pos as usize], call);
        self.active.push(caller);
        Thread { call, pc: self.program.entries[routine as usize], trail: NIL }
    }

    #[inline]
    fn add_call(&mut self, routine: u32, precedence: u16, start: Pos, caller: Thread) -> u32 {
        self.calls.push(Call {
            routine,
            precedence,
            has_backtracked: false,
            is_settled: false,
            start,
            caller,
            next_at_start: NIL,
            first_end: NIL,
            last_end: NIL,
            choices: NIL,
        });
        self.calls.len() as u32 - 1
    }

    #[inline]
    pub(super) fn add_end(&mut self, thread: Thread, pos: Pos) -> u32 {
        let end = self.ends.len() as u32;
        let call = &mut self.calls[thread.call as usize];
        match self.ends.get_mut(call.last_end as usize) {
            Some(last) => last.next = end,
            None => call.first_end = end,
        }
        call.last_end = end;
        self.ends.push(End { call: thread.call, pos, trail: thread.trail, next: NIL });
        end
    }

    #[inline]
    fn push_choice(&mut self, thread: Thread, pos: Pos, resume: u32) {
        let call = &mut self.calls[thread.call as usize];
        let choice = Choice { next: call.choices, pc: thread.pc, trail: thread.trail, pos, resume };
        if let Some(free) = self.choices.get_mut(self.free_choice as usize) {
            call.choices = std::mem::replace(&mut self.free_choice, free.next);
            *free = choice;
        } else {
            call.choices = self.choices.len() as u32;
            self.choices.push(choice);
        }
    }

    #[inline]
    fn pop_choice(&mut self, call: u32) -> Option<Choice> {
        let head = &mut self.calls[call as usize].choices;
        let slot = self.choices.get_mut(*head as usize)?;
        let choice = *slot;
        slot.next = std::mem::replace(&mut self.free_choice, *head);
        *head = choice.next;
        Some(choice)
    }
}
