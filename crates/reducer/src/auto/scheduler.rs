//! Chooses the next move: in the first stage that has any, the one whose worth times chance is greatest.

use std::collections::BinaryHeap;
use std::rc::Rc;

use ddset_grammar::Grammar;

use super::forms::Forms;
use super::memory::{Class, Effect, Memory, Refusal};
use super::moves::Move;
use super::order::{Measure, break_tie, measure};
use super::origins::Origins;
use super::passes::{DELETE, PASSES, Pass, Tier};
use super::scope::Scope;
use super::view::View;
use crate::draft::Draft;
use crate::engine::{Outlook, Proposal, Search};
use crate::plan::{Effort, Plan};

/// Each stage takes the new moves of a tier, or those that were refused before the text last changed.
const STAGES: [(Tier, bool); 9] = [
    (Tier::Structure, false),
    (Tier::Coupled, false),
    (Tier::Structure, true),
    (Tier::Tokens, false),
    (Tier::Spelling, false),
    (Tier::Coupled, true),
    (Tier::Tokens, true),
    (Tier::Spelling, true),
    (Tier::Layout, false),
];

/// A large text is parsed again after one accepted move for so many bytes, or once it has lost an eighth.
const BYTES_PER_STALE_MOVE: usize = 8192;
/// Below this chance, a refusal says nothing about what is needed.
const TELLING_CHANCE: f32 = 0.15;
/// Below this chance, a move is refused without a run, unless it is a plain deletion or the run is thorough.
const LEAST_CHANCE: f32 = 0.015;

struct Candidate {
    proposed: Move,
    pass: &'static Pass,
    class: Class,
    key: u64,
}

type Measured = (Rc<[u8]>, Measure);

#[derive(Clone)]
pub(super) struct Scheduler<'g> {
    view: Rc<View<'g>>,
    /// The view's tree with the moves that were accepted since.
    draft: Draft<'g>,
    stale_moves: usize,
    best: Measured,
    memory: Memory,
    generation: usize,
    /// A refused move is tried again at most once in a round. The run ends with a round that changes nothing.
    round: usize,
    round_began_in: usize,
    stage: usize,
    /// Structural moves that save fewer bytes are not yet listed.
    floor: usize,
    candidates: Rc<Vec<Candidate>>,
    /// The bits of a score, which sort as it does, and the index of a candidate.
    queue: BinaryHeap<(u32, usize)>,
    pending: Option<(usize, Draft<'g>, Measured)>,
}

impl<'g> Scheduler<'g> {
    pub(super) fn new(grammar: &'g Grammar, plan: &'g Plan, text: &[u8]) -> Self {
        let view = Rc::new(View::new(plan, Rc::new(Forms::new(grammar)), text, Origins::new()));
        let mut scheduler = Self {
            draft: view.blank.clone(),
            view,
            stale_moves: 0,
            best: (text.into(), measure(text)),
            memory: Memory::default(),
            generation: 0,
            round: 1,
            round_began_in: 0,
            stage: 0,
            floor: text.len() / 4,
            candidates: Rc::default(),
            queue: BinaryHeap::new(),
            pending: None,
        };
        scheduler.list_candidates();
        scheduler
    }

    fn parse_again(&mut self) {
        let mut pieces = Vec::new();
        self.draft.render(|piece| pieces.push(piece));
        let (plan, forms, origins) = (self.view.plan, self.view.forms.clone(), self.view.origins.after(&pieces));
        self.view = Rc::new(View::new(plan, forms, &self.best.0, origins));
        self.memory.keep_up_with(&self.view);
        (self.draft, self.stale_moves, self.stage) = (self.view.blank.clone(), 0, 0);
        self.floor = self.floor.min(self.best.0.len() / 4);
    }

    fn list_candidates(&mut self) {
        let ((tier, is_retry), view) = (STAGES[self.stage], &*self.view);
        let (scope, mut candidates) = (Scope { view, memory: &self.memory, floor: self.floor }, Vec::new());
        for pass in PASSES.iter().filter(|pass| pass.tier == tier && pass.is_allowed(view.plan)) {
            for proposed in (pass.propose)(&scope).into_iter().filter(|proposed| !proposed.edits.is_empty()) {
                let effect = if pass.removes { Effect::of(view, &proposed) } else { Effect::Plain };
                let class = Class {
                    pass: pass.name,
                    prior: pass.prior,
                    kind: proposed.kind,
                    effect,
                    is_doomed: false,
                    is_retry,
                };
                let candidate = Candidate { key: Memory::key(view, &class, &proposed), proposed, pass, class };
                candidates.extend(self.is_due(&candidate).then_some(candidate));
            }
        }
        self.queue =
            candidates.iter().enumerate().map(|(index, candidate)| (self.score(candidate).to_bits(), index)).collect();
        self.candidates = Rc::new(candidates);
    }

    fn is_due(&self, candidate: &Candidate) -> bool {
        match self.memory.refusals.get(&candidate.key) {
            Some(refusal) => {
                candidate.class.is_retry && refusal.generation < self.generation && refusal.retried_in < self.round
            }
            None => !candidate.class.is_retry,
        }
    }

    fn class(&self, candidate: &Candidate) -> Class {
        let mut removed =
            candidate.proposed.edits.iter().filter(|_| candidate.pass.removes && !candidate.class.is_retry);
        Class {
            is_doomed: removed.any(|edit| self.memory.is_needed(&self.view, edit.range.clone())),
            ..candidate.class
        }
    }

    fn score(&self, candidate: &Candidate) -> f32 {
        candidate.proposed.worth * self.memory.chance(&self.class(candidate))
    }

    /// The best candidate, unless one that is not listed yet may be better.
    fn pop(&mut self) -> Option<usize> {
        while let Some((listed, index)) = self.queue.pop() {
            if f32::from_bits(listed) < self.floor as f32 / 4.0 {
                return None;
            }
            let candidate = &self.candidates[index];
            let is_moot = candidate
                .proposed
                .edits
                .iter()
                .any(|edit| self.draft.has_replaced(edit.range.start..edit.range.start + 1));
            let chance = self.memory.chance(&self.class(candidate));
            let is_spared = self.view.plan.effort == Effort::Thorough || candidate.pass.name == DELETE;
            match (candidate.proposed.worth * chance).to_bits() {
                _ if is_moot || !self.is_due(candidate) => {}
                score if score < listed => self.queue.push((score, index)),
                _ if chance < LEAST_CHANCE && !is_spared => self.refuse(index),
                _ => return Some(index),
            }
        }
        None
    }

    /// Goes on to smaller moves, the next stage or the next round.
    fn go_on(&mut self) -> Option<()> {
        if self.stale_moves > 0 {
            self.parse_again();
        } else if self.floor > 0 {
            self.floor /= 4;
        } else if self.stage + 1 < STAGES.len() {
            self.stage += 1;
        } else if self.round_began_in < self.generation {
            (self.round, self.round_began_in, self.stage) = (self.round + 1, self.generation, 0);
        } else {
            return None;
        }
        self.list_candidates();
        Some(())
    }

    fn refuse(&mut self, index: usize) {
        let Candidate { key, class, .. } = self.candidates[index];
        let retried_in = if class.is_retry { self.round } else { 0 };
        self.memory.refusals.insert(key, Refusal { generation: self.generation, retried_in });
    }
}

impl Search for Scheduler<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        loop {
            let Some(index) = self.pop() else {
                self.go_on()?;
                continue;
            };
            let candidate = &self.candidates[index];
            let draft = self.draft.with(candidate.proposed.edits.iter().cloned());
            let text = draft.text();
            let size = measure(&text);
            if size.cmp(&self.best.1).then_with(|| break_tie(&text, &self.best.0)).is_lt() && draft.allows(&text) {
                self.pending = Some((index, draft, (text[..].into(), size)));
                let chance = self.memory.chance(&self.class(candidate));
                return Some(Proposal::text(text, candidate.pass.name).with(Outlook::Chance(chance)));
            }
            self.refuse(index);
        }
    }

    fn advance(&mut self, fails: bool) {
        let Some((index, draft, best)) = self.pending.take() else { return };
        let candidate = &self.candidates[index];
        let class = self.class(candidate);
        let is_telling = self.memory.chance(&class) >= TELLING_CHANCE && !matches!(class.effect, Effect::Breaks(_));
        self.memory.count(&class, fails);
        if !fails {
            if let ([only], true) = (&candidate.proposed.edits[..], candidate.pass.removes && is_telling) {
                self.memory.mark_needed(&self.view, only.range.clone());
            }
            return self.refuse(index);
        }
        (self.draft, self.best) = (draft, best);
        self.generation += 1;
        self.stale_moves += 1;
        let (parsed, now) = (self.view.tree.text().len(), self.best.0.len());
        if self.stale_moves * BYTES_PER_STALE_MOVE >= now || now < parsed - parsed / 8 {
            self.parse_again();
            self.list_candidates();
        }
    }
}
