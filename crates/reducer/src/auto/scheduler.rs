//! Chooses the next move: in the first stage that has any, the one whose worth times chance is greatest.
//!
//! Each parse leads back to the first stage. A round ends when the last stage runs out of moves, and the run ends with
//! a round that changes nothing.

use std::collections::BinaryHeap;
use std::rc::Rc;

use ddset_grammar::Grammar;

use super::forms::Forms;
use super::listing::thin_out;
use super::memory::{Memory, MoveId};
use super::moves::{Move, hash};
use super::odds::{Class, Effect, Odds};
use super::order::Measured;
use super::origins::Origins;
use super::pass_input::PassInput;
use super::passes::{PASSES, Pass, Tier};
use super::prospect::{Prospect, Prospector};
use super::stages::{STAGES, Wanted};
use super::trial::{Outcome, Trial};
use super::view::View;
use crate::draft::{Draft, Edit, RECHECKED_BYTES};
use crate::engine::{Outlook, Proposal, Search};
use crate::plan::{Effort, Plan};

/// A text is parsed again after one accepted move for so many bytes, so the cost of parsing per move is bounded.
const BYTES_PER_STALE_MOVE: usize = 8192;
/// Beyond this size a parse costs more than many runs of a quick test, so a text is parsed more rarely still.
const LARGE_BYTES: usize = 128 << 10;
const BYTES_PER_STALE_MOVE_BEYOND: usize = 1024;
/// It is also parsed again once it has lost one part in so many, since much of the old tree is then gone.
const STALE_LOSS_PARTS: usize = 8;
/// `min_bytes` starts at the text's length over this, and falls by it. Each step lists the moves anew, so it is coarse.
const MIN_BYTES_DIVISOR: usize = 4;
/// The chance that is assumed for the moves below `min_bytes`, to judge when they are worth listing.
const UNLISTED_CHANCE: f32 = 0.25;
/// Starting a test costs about as much as having it read so many bytes.
const BYTES_OF_A_START: f32 = 131_072.0;
/// Below this chance a refusal was to be expected, and says nothing about what is needed.
const MIN_CHANCE_FOR_EVIDENCE: f32 = 0.15;
/// Below this chance a move is not worth a run: one gain would cost over sixty.
const MIN_CHANCE_FOR_RUN: f32 = 0.015;
/// A part with more nodes above it, and more bytes in it, is in the middle of a nest that no person has written.
const MAX_SHALLOW: usize = 64;
/// A pattern can quote a shorter text, so every deletion from one is run.
const CROWD_BYTES: usize = 1024;
/// Below this chance that the test accepts an undefined name, moves that leave one are postponed.
const MIN_TOLERANCE: f32 = 0.06;

#[derive(Clone)]
pub(super) struct Scheduler<'g> {
    view: Rc<View<'g>>,
    /// The view's tree with the moves that were accepted since.
    draft: Draft<'g>,
    /// The number of those moves.
    stale_moves: usize,
    best: Measured,
    memory: Memory,
    odds: Odds,
    /// An index into `STAGES`.
    stage: usize,
    /// Structural moves that save fewer bytes are not yet listed.
    min_bytes: usize,
    prospects: Rc<Vec<Rc<Prospect>>>,
    /// The bits of a score, which sort as it does, and the index of a prospect.
    queue: BinaryHeap<(u32, usize)>,
    /// Some moves of this stage are left for the next listing.
    is_thinned_out: bool,
    /// The trial that comes next, or that waits for its verdict.
    pending: Option<Trial<'g>>,
    /// The text has grown, so only the moves that this has made possible are wanted.
    pub(super) is_cleaning_up: bool,
}

impl Search for Scheduler<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        let trial = self.next_trial()?;
        let proposal = Proposal::texts(vec![trial.outcome.result.text.clone()], trial.prospect.pass.name);
        let outlook = Outlook::Chance(trial.chance);
        self.put_back(trial);
        Some(proposal.with(outlook))
    }

    fn approves(&self) -> bool {
        self.pending.as_ref().is_none_or(Trial::keeps_grammar)
    }

    fn advance(&mut self, fails: bool) {
        let Some(trial) = self.pending.take() else { return };
        if fails { self.accept(trial) } else { self.refuse(&trial) }
    }
}

impl<'g> Scheduler<'g> {
    pub(super) fn new(grammar: &'g Grammar, plan: &'g Plan, text: &[u8]) -> Self {
        let view = Rc::new(View::new(plan, Rc::new(Forms::new(grammar)), text, Origins::new()));
        let mut scheduler = Self {
            draft: view.blank.clone(),
            view,
            stale_moves: 0,
            best: Measured::new(text),
            memory: Memory::default(),
            odds: Odds::default(),
            stage: 0,
            min_bytes: text.len() / MIN_BYTES_DIVISOR,
            prospects: Rc::default(),
            queue: BinaryHeap::new(),
            is_thinned_out: false,
            pending: None,
            is_cleaning_up: false,
        };
        scheduler.list_prospects();
        scheduler
    }

    pub(super) fn best(&self) -> &Measured {
        &self.best
    }

    /// The text that waits for its verdict.
    pub(super) fn proposed(&self) -> Option<&Measured> {
        self.pending.as_ref().map(|pending| &pending.outcome.result)
    }

    pub(super) fn waits_to_grow(&self) -> bool {
        self.pending.as_ref().is_some_and(Trial::grows)
    }

    /// The best move that passes the free checks.
    pub(super) fn next_trial(&mut self) -> Option<Trial<'g>> {
        while self.pending.is_none() {
            let index = self.next_prospect()?;
            let prospect = self.prospects[index].clone();
            let draft = self.draft.with(prospect.edits().iter().cloned());
            let result = Measured::new(draft.text());
            let has_its_size = match prospect.pass.tier.grows() {
                true => result.is_a_little_larger_than(&self.best),
                false => result.is_smaller_than(&self.best),
            };
            if has_its_size && draft.allows(&result.text) {
                let class = self.class_for(&prospect, &result.text);
                if !self.must_wait(&class) {
                    let (chance, outcome) = (self.odds.chance(&class), Outcome { draft, result });
                    return Some(Trial { prospect, class, chance, stage: self.stage, outcome });
                }
                self.memory.postpone(prospect.id);
            }
            self.memory.note_refusal(prospect.id, prospect.class.is_retry);
        }
        self.pending.take()
    }

    pub(super) fn put_back(&mut self, trial: Trial<'g>) {
        self.pending = Some(trial);
    }

    /// When the queue has nothing to offer, goes on to a fresh tree, smaller moves, the next stage or the next round.
    fn next_prospect(&mut self) -> Option<usize> {
        loop {
            if let Some(index) = self.pop() {
                return Some(index);
            }
            let has_smaller_moves = self.min_bytes > 0 && STAGES[self.stage].0.has_small_moves();
            if self.stale_moves > 0 && !(has_smaller_moves && self.best.text.len() > LARGE_BYTES) {
                self.parse_again();
            } else if has_smaller_moves {
                // A thinned listing has gone through most of the tree already, and so would each further step.
                self.min_bytes = if self.is_thinned_out { 0 } else { self.min_bytes / MIN_BYTES_DIVISOR };
            } else if self.is_thinned_out {
                // The same stage has more.
            } else if self.stage + 1 < STAGES.len() {
                self.stage += 1;
            } else if self.memory.has_round_gained() && !self.is_cleaning_up {
                self.memory.begin_round();
                self.stage = 0;
            } else {
                return None;
            }
            self.list_prospects();
        }
    }

    /// The best prospect, unless a move that is not listed yet may be better.
    fn pop(&mut self) -> Option<usize> {
        let has_unlisted = STAGES[self.stage].0.has_small_moves();
        let unlisted_score = if has_unlisted { self.min_bytes as f32 * UNLISTED_CHANCE } else { 0.0 };
        while let Some((queued_score, index)) = self.queue.pop() {
            if f32::from_bits(queued_score) < unlisted_score {
                return None;
            }
            let prospect = &self.prospects[index];
            if self.is_overtaken(prospect) || !self.is_due(prospect) {
                continue;
            }
            // Scores are brought up to date only here, so that a verdict does not cost a walk through the queue.
            let score = self.score(prospect).to_bits();
            if score < queued_score {
                self.queue.push((score, index));
            } else if self.must_wait(&prospect.class) {
                self.memory.postpone(prospect.id);
                self.memory.note_refusal(prospect.id, prospect.class.is_retry);
            } else if self.is_worth_a_run(prospect) {
                return Some(index);
            } else {
                self.memory.note_refusal(prospect.id, prospect.class.is_retry);
            }
        }
        None
    }

    fn list_prospects(&mut self) {
        let (tier, wanted) = STAGES[self.stage];
        let input = PassInput { view: &self.view, memory: &self.memory, min_bytes: self.min_bytes };
        let is_open = !self.is_cleaning_up || wanted == Wanted::New && matches!(tier, Tier::Structure | Tier::Coupled);
        let (prospector, mut prospects) = (Prospector::new(&self.view, wanted == Wanted::Retries), Vec::new());
        let mut is_thinned_out = false;
        for pass in PASSES.iter().filter(|pass| is_open && pass.tier == tier && pass.is_allowed(self.view.plan)) {
            let mut moves = (pass.propose)(&input);
            is_thinned_out |= thin_out(&mut moves, self.view.tree.text().len(), |one| self.rank_if_due(pass, one));
            for proposed in moves.into_iter().filter(|proposed| !proposed.edits.is_empty()) {
                prospects.extend(prospector.of(pass, proposed).filter(|prospect| self.is_due(prospect)).map(Rc::new));
            }
        }
        self.queue = prospects.iter().map(|prospect| self.score(prospect).to_bits()).zip(0..).collect();
        // A listing that brings nothing would come again and again.
        self.is_thinned_out = is_thinned_out && !prospects.is_empty();
        self.prospects = Rc::new(prospects);
        if !tier.has_small_moves() && self.prospects.is_empty() {
            self.stage += 1;
            self.list_prospects();
        }
    }

    /// Goes on to other moves, and learns nothing from this one.
    pub(super) fn pass_over(&mut self, trial: &Trial) {
        self.memory.note_refusal(trial.prospect.id, trial.class.is_retry);
    }

    pub(super) fn note_held(&mut self, trial: &Trial) {
        self.odds.count(&trial.class, true);
    }

    fn take_over(&mut self, outcome: Outcome<'g>) {
        // A new layout is no reason to try anything again.
        if !outcome.result.has_the_words_of(&self.best) {
            self.memory.note_acceptance();
        }
        (self.draft, self.best, self.pending) = (outcome.draft, outcome.result, None);
        self.stale_moves += 1;
    }

    /// Takes over a text that several moves have made, with a fresh tree.
    pub(super) fn go_on_from(&mut self, outcome: Outcome<'g>) {
        self.take_over(outcome);
        self.parse_again();
        self.list_prospects();
    }

    fn accept(&mut self, trial: Trial<'g>) {
        self.note_held(&trial);
        self.take_over(trial.outcome);
        if is_time_to_parse(self.stale_moves, self.view.tree.text().len(), self.best.text.len()) {
            self.parse_again();
            self.list_prospects();
        }
    }

    pub(super) fn refuse(&mut self, &Trial { ref prospect, class, .. }: &Trial) {
        self.memory.note_run(prospect.id);
        let has_other_cause = self.odds.chance(&class) < MIN_CHANCE_FOR_EVIDENCE || class.effect.breaks_uses();
        // Of several edits, any one may be to blame.
        if let [only] = &prospect.proposed.edits[..]
            && prospect.pass.removes
            && !has_other_cause
        {
            self.memory.mark_needed(&self.view, only.range.clone());
        }
        self.odds.count(&class, false);
        self.memory.note_refusal(prospect.id, class.is_retry);
    }

    fn parse_again(&mut self) {
        self.view = Rc::new(self.view.after(&self.draft));
        self.memory.forget_removed(&self.view);
        self.draft = self.view.blank.clone();
        self.stale_moves = 0;
        self.stage = 0;
        self.min_bytes = self.min_bytes.min(self.best.text.len() / MIN_BYTES_DIVISOR);
    }

    fn is_due(&self, prospect: &Prospect) -> bool {
        match STAGES[self.stage].1 {
            Wanted::New => self.memory.is_new(prospect.id) && !prospect.takes_keywords,
            Wanted::Keywords => self.memory.is_new(prospect.id) && prospect.takes_keywords,
            Wanted::Retries => self.memory.may_retry(prospect.id),
            Wanted::Postponed => prospect.is_plain_deletion() && self.memory.is_postponed(prospect.id),
        }
    }

    /// As [`Self::is_due`], without a look at the names.
    fn rank_if_due(&self, pass: &Pass, proposed: &Move) -> Option<u64> {
        let ids = MoveId::either(&self.view, pass.name, proposed);
        let is_due = match STAGES[self.stage].1 {
            Wanted::New => ids.iter().all(|&id| self.memory.is_new(id)),
            Wanted::Keywords => false,
            Wanted::Retries => ids.iter().any(|&id| self.memory.may_retry(id)),
            Wanted::Postponed => ids.iter().any(|&id| self.memory.is_postponed(id)),
        };
        is_due.then(|| hash(ids))
    }

    fn must_wait(&self, class: &Class) -> bool {
        class.effect.undefines()
            && self.odds.tolerance() < MIN_TOLERANCE
            && STAGES[self.stage].1 != Wanted::Postponed
            && self.view.plan.effort != Effort::Thorough
    }

    /// Of a pass that puts new text in, only the candidate shows whether a name is left undefined.
    fn class_for(&self, prospect: &Prospect, text: &[u8]) -> Class {
        let class = self.current_class(prospect);
        let is_checked = !prospect.pass.removes && text.len() <= RECHECKED_BYTES && self.view.grammar.knows_names();
        if is_checked && self.view.is_undefined_in(text) {
            Class { effect: Effect::Undefines(0), ..class }
        } else {
            class
        }
    }

    /// Whether one of its edits starts in text that an accepted move has replaced.
    fn is_overtaken(&self, prospect: &Prospect) -> bool {
        self.stale_moves > 0
            && prospect.edits().iter().any(|edit| self.draft.has_replaced(edit.range.start..edit.range.start + 1))
    }

    fn is_worth_a_run(&self, prospect: &Prospect) -> bool {
        // Every plain deletion is run, so that the result has no element that could go. Deep in a nest that would take a
        // run for each level, although deleting levels has shown how many are needed.
        prospect.is_plain_deletion() && !self.is_deep_in_a_nest(prospect) && !self.is_a_crowd()
            || self.view.plan.effort == Effort::Thorough
            || self.chance(prospect) >= MIN_CHANCE_FOR_RUN
    }

    /// A pattern only counts the parts of a failure that needs hundreds. It gains nothing by a run for each of them.
    fn is_a_crowd(&self) -> bool {
        self.view.plan.is_for_pattern && self.best.text.len() > CROWD_BYTES
    }

    fn is_deep_in_a_nest(&self, prospect: &Prospect) -> bool {
        let (tree, range) = (&self.view.tree, prospect.proposed.edits[0].range.clone());
        range.len() > MAX_SHALLOW
            && tree.first_leaf_in(range).is_some_and(|leaf| tree.ancestors(leaf).nth(MAX_SHALLOW).is_some())
    }

    /// The expected gain for the test's work, which on a large text is less for a smaller candidate.
    fn score(&self, prospect: &Prospect) -> f32 {
        let (bytes, worth) = (self.view.tree.text().len() as f32, prospect.proposed.worth);
        let cheapness = (bytes + BYTES_OF_A_START) / ((bytes - worth).max(0.0) + BYTES_OF_A_START);
        worth * self.chance(prospect) * if bytes > BYTES_OF_A_START { cheapness } else { 1.0 }
    }

    fn chance(&self, prospect: &Prospect) -> f32 {
        self.odds.chance(&self.current_class(prospect))
    }

    fn current_class(&self, prospect: &Prospect) -> Class {
        // A retry would only find the mark of its own refusal.
        if !prospect.pass.removes || prospect.class.is_retry {
            return prospect.class;
        }
        let is_needed = |edit: &Edit| self.memory.is_needed(&self.view, edit.range.clone());
        Class { removes_needed: prospect.proposed.edits.iter().any(is_needed), ..prospect.class }
    }
}

fn is_time_to_parse(stale_moves: usize, parsed_bytes: usize, bytes: usize) -> bool {
    let extra_moves = bytes.saturating_sub(LARGE_BYTES) / BYTES_PER_STALE_MOVE_BEYOND;
    stale_moves.saturating_sub(extra_moves) * BYTES_PER_STALE_MOVE >= bytes
        || bytes < parsed_bytes - parsed_bytes / STALE_LOSS_PARTS
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;
    use expect_test::expect;

    use super::*;
    use crate::auto::passes::DELETE;
    use crate::auto::testing::{TAUGHT, TINY, range_of};

    /// Runs to the end. Returns a line for each proposal, with a `+` if it was accepted.
    fn run(scheduler: &mut Scheduler, fails: impl Fn(&str) -> bool) -> String {
        let mut log = String::new();
        while scheduler.propose().is_some() {
            let pending = scheduler.pending.as_ref().unwrap();
            let text = pending.outcome.result.text.to_str().unwrap();
            let verdict = fails(text);
            let pass = pending.prospect.pass.name;
            log += &format!("{} {pass} {text:?}\n", if verdict { '+' } else { '-' });
            scheduler.advance(verdict);
        }
        log
    }

    #[test]
    fn moves_come_in_the_order_of_their_expected_gain() {
        let plan = Plan { effort: Effort::Quick, ..Plan::default() };
        let log = run(&mut Scheduler::new(&TINY, &plan, b"1; { 2; 3; } 4;"), |text| text.contains('3'));
        expect![[r#"
            - delete ""
            - hoist "4;"
            - delete "1; 4;"
            + hoist "{ 2; 3; }"
            + hoist "3;"
            - delete ""
        "#]]
        .assert_eq(&log);
    }

    #[test]
    fn a_refused_deletion_succeeds_once_what_needed_it_has_gone() {
        let plan = Plan { effort: Effort::Quick, ..Plan::default() };
        let fails = |text: &str| text.contains("3; 4;") && (text.contains("11111111") || !text.contains('2'));
        let mut scheduler = Scheduler::new(&TINY, &plan, b"11111111; 3; 4; 2;");
        let log = run(&mut scheduler, fails);
        assert!(log.contains(r#"- delete "3; 4; 2;""#), "{log}");
        assert_eq!(scheduler.best.text.as_bstr(), "3; 4;");
    }

    #[test]
    fn a_refusal_marks_a_region_as_needed_unless_it_broke_a_use() {
        let is_marked = |part: &str| {
            let plan = Plan::default();
            let mut scheduler = Scheduler::new(&TINY, &plan, b"int a; -a;");
            let range = range_of(&scheduler.view, part);
            let is_it = |one: &Rc<Prospect>| one.pass.name == DELETE && one.proposed.edits[0].range == range;
            let index = scheduler.prospects.iter().position(is_it).unwrap();
            // Makes the refusal a surprise, so that only the names decide.
            for _ in 0..10 {
                scheduler.odds.count(&scheduler.prospects[index].class, true);
            }
            let (prospect, outcome) = (scheduler.prospects[index].clone(), scheduler.next_trial().unwrap().outcome);
            scheduler.refuse(&Trial { class: prospect.class, prospect, chance: 0.0, stage: 0, outcome });
            scheduler.memory.is_needed(&scheduler.view, range)
        };
        assert!(is_marked("-a;"));
        assert!(!is_marked("int a;"));
    }

    #[test]
    fn moves_that_leave_a_name_undefined_wait_once_the_test_has_shown_that_it_minds() {
        let names = "abcdefghijklmnopqrst".chars();
        let uses = names.clone().map(String::from).collect::<Vec<_>>().join("+");
        let text = format!("{} {uses};", names.map(|name| format!("int {name};")).collect::<String>());
        let plan = Plan { effort: Effort::Quick, ..Plan::default() };
        let mut scheduler = Scheduler::new(&TAUGHT, &plan, text.as_bytes());
        // The names are wrong about `t`, which needs no definition.
        let is_defined = |text: &str| ('a'..'t').all(|name| text.contains(&format!("int {name};")));
        let log = run(&mut scheduler, |text| text.contains(&uses) && is_defined(text));
        assert!(!scheduler.best.text.contains_str("int t"), "{log}");
        let is_undefined = |line: &&str| line.contains(&uses) && !is_defined(line);
        let last_other = log.lines().position(|line| line.starts_with("- minimal")).unwrap();
        assert!(log.lines().take(last_other).filter(is_undefined).count() <= 6, "{log}");
    }

    #[test]
    fn hopeless_moves_are_run_only_if_they_delete_or_the_run_is_thorough() {
        let passes_run = |effort| {
            let plan = Plan { effort, ..Plan::default() };
            let mut scheduler = Scheduler::new(&TINY, &plan, b"{ 1; }");
            for prospect in scheduler.prospects.iter() {
                for _ in 0..100 {
                    scheduler.odds.count(&prospect.class, false);
                }
            }
            let worthy = scheduler.prospects.iter().filter(|one| scheduler.is_worth_a_run(one));
            let mut passes: Vec<&str> = worthy.map(|one| one.pass.name).collect();
            passes.dedup();
            passes
        };
        assert_eq!(passes_run(Effort::Normal), [DELETE]);
        assert!(passes_run(Effort::Thorough).contains(&"hoist"));
    }

    #[test]
    fn hopeless_deletions_from_a_crowd_are_not_run_for_a_pattern() {
        let runs = |is_for_pattern, count: usize| {
            let plan = Plan { effort: Effort::Quick, is_for_pattern, ..Plan::default() };
            let text: String = (0..count).map(|number| format!("{number}; ")).collect();
            let mut scheduler = Scheduler::new(&TINY, &plan, text.as_bytes());
            run(&mut scheduler, |text| text.matches(';').count() == count).lines().count()
        };
        assert!(runs(false, 400) >= 400);
        assert!(runs(true, 400) + 200 < runs(false, 400));
        assert_eq!(runs(true, 100), runs(false, 100));
    }

    #[test]
    fn a_large_text_is_parsed_again_only_after_many_moves_or_a_great_loss() {
        assert!(is_time_to_parse(1, 1000, 999));
        assert!(!is_time_to_parse(1, 100_000, 99_000));
        assert!(is_time_to_parse(20, 100_000, 99_000));
        assert!(is_time_to_parse(1, 100_000, 80_000));
        assert!(!is_time_to_parse(500, 1_000_000, 990_000));
    }
}
