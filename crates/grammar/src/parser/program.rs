//! Compiles the rules of one part to instructions for the parsing machine.

use indexmap::IndexSet;

use crate::analysis::lookahead::{Keys, Lookahead};
use crate::limits::MAX_PROGRAM;
use crate::rule_set::{Expr, ExprId, Part, RuleId, RuleKind, RuleSet, Terminals};

pub(super) type Pc = u32;
pub(super) type SetId = u32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    /// Matches one leaf whose key is in `keys`.
    Leaf {
        expr: ExprId,
        keys: SetId,
        tight: bool,
    },
    /// Matches something that leaves no node.
    Check {
        expr: ExprId,
        tight: bool,
    },
    SkipTrivia,
    Call {
        slot: ExprId,
        routine: u32,
        precedence: u16,
    },
    Return,
    Jump(Pc),
    /// Takes the first of the arms `from..to` that the next key allows, and may come back for the others.
    Branch {
        expr: ExprId,
        from: u32,
        to: u32,
    },
    /// Goes on, and to `otherwise` if that fails before the matching `Commit`.
    Try {
        expr: ExprId,
        keys: SetId,
        otherwise: Pc,
    },
    Commit,
    /// Fails if the call was here before at this position, which ends a loop that reads nothing.
    Once,
    List(ExprId),
    Item(ExprId),
    /// What the call has matched so far becomes the left operand in this slot.
    Wrap(ExprId),
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub(super) target: Pc,
    pub(super) keys: SetId,
    /// The arm is open to calls of at most this precedence.
    pub(super) precedence: u16,
}

/// The instructions of a repetition without an upper bound. Error recovery resumes at its `head`.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub(super) expr: ExprId,
    pub(super) start: Pc,
    pub(super) head: Pc,
    pub(super) end: Pc,
    pub(super) item: Pc,
}

pub(crate) struct Program {
    pub(super) ops: Vec<Op>,
    pub(super) arms: Vec<Arm>,
    /// Inner loops come before those around them.
    pub(super) loops: Vec<Loop>,
    /// A routine is a rule, with or without white space between its elements.
    pub(super) routines: IndexSet<(RuleId, bool)>,
    pub(super) entries: Vec<Pc>,
    /// Whether a rule that has matched can be asked to match in another way.
    pub(super) backtracks: bool,
    bits: Vec<u64>,
    words: usize,
}

impl Program {
    /// Fails with the rule at which the program grows too large.
    pub(crate) fn compile(rule_set: &RuleSet, part: &Part) -> Result<Self, RuleId> {
        let sets = Lookahead::new(rule_set, part);
        let routines = part.rule_ids().filter(|&rule| !rule_set.is_lexed(rule));
        let routines = routines.map(|rule| (rule, rule_set[rule].tight.unwrap_or(false))).collect();
        let (ops, arms, loops, entries, bits) = Default::default();
        let program =
            Self { ops, arms, loops, routines, entries, backtracks: part.lexicon().is_some(), bits, words: 0 };
        let mut compiler = Compiler { rule_set, part, sets, program, interned: IndexSet::default(), tight: false };
        while let Some(&(rule, tight)) = compiler.program.routines.get_index(compiler.program.entries.len()) {
            compiler.tight = tight;
            compiler.routine(rule);
            if compiler.program.ops.len() > MAX_PROGRAM {
                return Err(rule);
            }
        }
        let mut program = compiler.program;
        program.words = compiler.interned.first().map_or(0, |keys| keys.len().div_ceil(64));
        program.bits = vec![0; program.words * compiler.interned.len()];
        for (set, keys) in compiler.interned.iter().enumerate() {
            keys.ones().for_each(|key| program.bits[set * program.words + key / 64] |= 1 << (key % 64));
        }
        Ok(program)
    }

    #[inline]
    pub(super) fn allows(&self, keys: SetId, key: usize) -> bool {
        self.bits[keys as usize * self.words + key / 64] >> (key % 64) & 1 == 1
    }

    pub(super) fn routine_of(&self, rule: RuleId) -> Option<u32> {
        [false, true].iter().find_map(|&tight| self.routines.get_index_of(&(rule, tight))).map(|index| index as u32)
    }
}

/// The last of `elements`, predicates aside, if it is `rule` itself.
fn right_operand(rule_set: &RuleSet, rule: RuleId, elements: &[ExprId]) -> Option<ExprId> {
    let last = elements.iter().copied().rfind(|&element| !matches!(rule_set[element], Expr::Guard(_)));
    last.filter(|&last| rule_set.referent(last) == Some(rule))
}

struct Compiler<'a> {
    rule_set: &'a RuleSet,
    part: &'a Part,
    sets: Lookahead<'a>,
    program: Program,
    interned: IndexSet<Keys, rustc_hash::FxBuildHasher>,
    tight: bool,
}

impl Compiler<'_> {
    fn here(&self) -> Pc {
        self.program.ops.len() as Pc
    }

    fn emit(&mut self, op: Op) -> Pc {
        self.program.ops.push(op);
        self.here() - 1
    }

    fn intern(&mut self, keys: Keys) -> SetId {
        self.interned.insert_full(keys).0 as SetId
    }

    /// Points the jump or the `Try` at `pc` to the next instruction.
    fn land(&mut self, pc: Pc) {
        let here = self.here();
        if let Op::Jump(target) | Op::Try { otherwise: target, .. } = &mut self.program.ops[pc as usize] {
            *target = here;
        }
    }

    /// Emits a branch, and returns the index of its first arm.
    fn branch(&mut self, expr: ExprId, arms: Vec<(Keys, u16)>) -> usize {
        let from = self.program.arms.len();
        for (keys, precedence) in arms {
            let keys = self.intern(keys);
            self.program.arms.push(Arm { target: 0, keys, precedence });
        }
        self.emit(Op::Branch { expr, from: from as u32, to: self.program.arms.len() as u32 });
        from
    }

    fn begin_arm(&mut self, arm: usize) {
        self.program.arms[arm].target = self.here();
    }

    fn routine(&mut self, rule: RuleId) {
        self.program.entries.push(self.here());
        let body = self.rule_set[rule].body;
        let alternatives = self.rule_set.alternatives(body);
        if alternatives.iter().any(|&alternative| self.rule_set.left_operand(rule, alternative).is_some()) {
            self.precedence_loop(rule, &alternatives);
        } else {
            self.expr(body);
        }
        self.emit(Op::Return);
    }

    /// Rewrites left recursion as ANTLR does: a primary, then operators, of which earlier ones bind tighter.
    fn precedence_loop(&mut self, rule: RuleId, alternatives: &[ExprId]) {
        let (rule_set, body) = (self.rule_set, self.rule_set[rule].body);
        let ranked = alternatives.iter().zip((1..=alternatives.len() as u16).rev()).map(|(&one, rank)| (one, rank));
        let (mut operators, primaries): (Vec<_>, Vec<_>) =
            ranked.partition(|&(one, _)| rule_set.left_operand(rule, one).is_some());
        let is_binary = |one: ExprId| right_operand(rule_set, rule, &rule_set.elements(one)[1..]).is_some();
        operators.sort_by_key(|&(one, _)| !is_binary(one));

        let first = self.branch(body, primaries.iter().map(|&(one, _)| (self.sets.entry(one), u16::MAX)).collect());
        let mut exits = Vec::new();
        for (index, &(primary, rank)) in primaries.iter().enumerate() {
            self.begin_arm(first + index);
            self.operands(rule, &rule_set.elements(primary), rank);
            exits.push(self.emit(Op::Jump(0)));
        }
        exits.into_iter().for_each(|exit| self.land(exit));

        let head = self.here();
        if operators
            .iter()
            .any(|&(one, _)| rule_set.elements(one)[1..].iter().all(|&rest| self.sets.may_stand_still(rest)))
        {
            self.emit(Op::Once);
        }
        let mut arms: Vec<_> =
            operators.iter().map(|&(one, rank)| (self.sets.follow(rule_set.elements(one)[0]).clone(), rank)).collect();
        arms.push((self.sets.follow(body).clone(), u16::MAX));
        let first = self.branch(ExprId::NONE, arms);
        for (index, &(operator, rank)) in operators.iter().enumerate() {
            let elements = rule_set.elements(operator);
            self.begin_arm(first + index);
            self.emit(Op::Wrap(elements[0]));
            self.operands(
                rule,
                &elements[1..],
                rank + u16::from(!rule_set[rule].right_associative.contains(&operator)),
            );
            self.emit(Op::Jump(head));
        }
        self.begin_arm(first + operators.len());
    }

    /// Compiles `elements`. Their right operand takes only operators of at least `precedence`.
    fn operands(&mut self, rule: RuleId, elements: &[ExprId], precedence: u16) {
        let operand = right_operand(self.rule_set, rule, elements);
        for &element in elements {
            self.expr(element);
            if Some(element) == operand
                && let Some(Op::Call { precedence: of_call, .. }) = self.program.ops.last_mut()
            {
                *of_call = precedence;
            }
        }
    }

    fn skip_trivia(&mut self) {
        if !self.tight && matches!(&self.part.terminals, Terminals::Scannerless { trivia } if !trivia.is_empty()) {
            self.emit(Op::SkipTrivia);
        }
    }

    fn expr(&mut self, expr: ExprId) {
        let (rule_set, tight) = (self.rule_set, self.tight);
        let commits = self.part.lexicon().is_none();
        match &rule_set[expr] {
            _ if self.program.ops.len() > MAX_PROGRAM => {}
            Expr::Seq(elements) => {
                for (index, &element) in elements.iter().enumerate() {
                    if index > 0 {
                        self.skip_trivia();
                    }
                    self.expr(element);
                }
            }
            Expr::Choice(alternatives) if commits => self.committed_choice(alternatives),
            Expr::Choice(alternatives) => self.open_choice(expr, alternatives),
            &Expr::Repeat { body, min, max, counted, .. } if commits => {
                self.committed_repeat(expr, body, min, max, counted)
            }
            &Expr::Repeat { body, min, max, greedy, .. } => self.open_repeat(expr, body, min, max, greedy),
            &Expr::Rule(rule) if rule_set[rule].kind == RuleKind::Syntax => {
                let routine = self.program.routines.insert_full((rule, rule_set[rule].tight.unwrap_or(tight))).0 as u32;
                self.emit(Op::Call { slot: expr, routine, precedence: 0 });
            }
            Expr::Look { .. } | Expr::Start | Expr::End | Expr::Guard(_) => _ = self.emit(Op::Check { expr, tight }),
            _ => {
                let keys = self.intern(self.sets.entry(expr));
                self.emit(Op::Leaf { expr, keys, tight });
            }
        }
    }

    fn open_choice(&mut self, expr: ExprId, alternatives: &[ExprId]) {
        let first = self.branch(expr, alternatives.iter().map(|&one| (self.sets.entry(one), u16::MAX)).collect());
        let mut exits = Vec::new();
        for (index, &alternative) in alternatives.iter().enumerate() {
            self.begin_arm(first + index);
            self.expr(alternative);
            exits.push(self.emit(Op::Jump(0)));
        }
        exits.into_iter().for_each(|exit| self.land(exit));
    }

    fn open_repeat(&mut self, expr: ExprId, body: ExprId, min: u32, max: Option<u32>, greedy: bool) {
        let start = self.emit(Op::List(expr));
        let to_first_item = (min > 0).then(|| self.emit(Op::Jump(0)));
        let head = self.here();
        if max.is_none() && self.sets.may_stand_still(body) {
            self.emit(Op::Once);
        }
        let (enter, leave) = ((self.sets.entry(body), u16::MAX), (self.sets.follow(expr).clone(), u16::MAX));
        let first = self.branch(expr, if greedy { vec![enter, leave] } else { vec![leave, enter] });
        self.begin_arm(first + usize::from(!greedy));
        to_first_item.into_iter().for_each(|jump| self.land(jump));
        let item = self.emit(Op::Item(expr));
        self.expr(body);
        if max.is_none() {
            let end = self.emit(Op::Jump(head));
            self.program.loops.push(Loop { expr, start, head, end, item });
        }
        self.begin_arm(first + usize::from(greedy));
    }

    fn attempt(&mut self, expr: ExprId) -> Pc {
        let keys = self.intern(self.sets.entry(expr));
        self.emit(Op::Try { expr, keys, otherwise: 0 })
    }

    fn committed_choice(&mut self, alternatives: &[ExprId]) {
        let Some((&last, earlier)) = alternatives.split_last() else { return };
        let mut exits = Vec::new();
        for &alternative in earlier {
            let attempt = self.attempt(alternative);
            self.expr(alternative);
            self.emit(Op::Commit);
            exits.push(self.emit(Op::Jump(0)));
            self.land(attempt);
        }
        self.expr(last);
        exits.into_iter().for_each(|exit| self.land(exit));
    }

    /// Counted repetition is written out as pest does, which decides where white space is skipped.
    fn committed_repeat(&mut self, expr: ExprId, body: ExprId, min: u32, max: Option<u32>, counted: bool) {
        let start = self.emit(Op::List(expr));
        for round in 0..max.unwrap_or(if counted { min.saturating_add(1) } else { 1 }) {
            if self.program.ops.len() > MAX_PROGRAM {
                return;
            }
            if round > 0 {
                self.skip_trivia();
            }
            let attempt = (round >= min).then(|| self.attempt(body));
            self.emit(Op::Item(expr));
            self.expr(body);
            if let Some(attempt) = attempt {
                self.emit(Op::Commit);
                if max.is_none() {
                    self.committed_loop(expr, body, start);
                }
                self.land(attempt);
            }
        }
        if max.is_none() && min > 0 && !counted {
            self.committed_loop(expr, body, start);
        }
    }

    fn committed_loop(&mut self, expr: ExprId, body: ExprId, start: Pc) {
        let mut keys = self.sets.entry(body);
        keys.insert_range(..);
        let keys = self.intern(keys);
        let head = self.emit(Op::Try { expr, keys, otherwise: 0 });
        self.skip_trivia();
        let item = self.emit(Op::Item(expr));
        self.expr(body);
        if self.sets.may_stand_still(body) {
            self.emit(Op::Once);
        }
        self.emit(Op::Commit);
        let end = self.emit(Op::Jump(head));
        self.land(head);
        self.program.loops.push(Loop { expr, start, head, end, item });
    }
}
