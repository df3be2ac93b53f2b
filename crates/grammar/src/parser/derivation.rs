//! Turns the steps that the machine recorded into nodes.

use std::ops::Range;

use super::input::Input;
use super::machine::{Machine, NIL, Thread};
use super::program::Op;
use crate::rule_set::{Expr, ExprId, RuleId, RuleSet};
use crate::tree::{Builder, Kind};

/// Gives structure to text that the running grammar sees as one piece.
pub(crate) trait Insides {
    /// Adds the node of a token.
    fn token(&self, builder: &mut Builder, token: RuleId, slot: ExprId, span: Range<usize>);

    /// Adds the node of text that was skipped.
    fn unparsed(&self, builder: &mut Builder, span: Range<usize>);
}

pub(super) struct Writer<'a> {
    pub(super) rule_set: &'a RuleSet,
    pub(super) builder: &'a mut Builder,
    pub(super) insides: &'a dyn Insides,
}

/// Stands among the pending steps for the end of a call.
const CLOSE: u32 = NIL;

impl Writer<'_> {
    /// Writes what the calls of `chain` have matched so far, and leaves their nodes open.
    pub(super) fn open_chain<I: Input>(&mut self, machine: &Machine<I>, chain: &[Thread]) {
        let mut slot = ExprId::NONE;
        for thread in chain {
            self.open_call(machine, thread.call, slot);
            self.write_trail(machine, thread.trail);
            if let Op::Call { slot: of_callee, .. } = machine.program.ops[thread.pc as usize] {
                slot = of_callee;
            }
        }
    }

    fn open_call<I: Input>(&mut self, machine: &Machine<I>, call: u32, slot: ExprId) {
        let call = &machine.calls[call as usize];
        if !call.is_settled {
            if slot != ExprId::NONE {
                self.leave_lists_without(slot);
            }
            self.builder.open(Kind::Rule(machine.program.routines[call.routine as usize].0), slot);
        }
    }

    fn write_trail<I: Input>(&mut self, machine: &Machine<I>, trail: u32) {
        let mut pending = Vec::new();
        let push_trail = |pending: &mut Vec<u32>, mut step: u32| {
            while step != NIL {
                pending.push(step);
                step = machine.steps[step as usize].before;
            }
        };
        push_trail(&mut pending, trail);
        while let Some(index) = pending.pop() {
            if index == CLOSE {
                self.leave_lists_without(ExprId::NONE);
                self.builder.close();
                continue;
            }
            let step = machine.steps[index as usize];
            match machine.program.ops.get(step.pc as usize) {
                Some(&Op::Leaf { expr, .. }) => {
                    self.leave_lists_without(expr);
                    match machine.input.describe(expr, step.from, step.to) {
                        (Kind::Token(token), span) => self.insides.token(self.builder, token, expr, span),
                        (kind, span) => self.builder.leaf(kind, expr, span),
                    }
                }
                Some(&Op::Call { slot, .. }) => {
                    let end = machine.ends[step.from as usize];
                    self.open_call(machine, end.call, slot);
                    pending.push(CLOSE);
                    push_trail(&mut pending, end.trail);
                }
                Some(&Op::Wrap(slot)) => {
                    self.leave_lists_without(ExprId::NONE);
                    self.builder.wrap(slot);
                }
                Some(&Op::List(list)) => self.enter_list(list),
                Some(&Op::Item(list)) => {
                    self.enter_list(list);
                    self.builder.open(Kind::Item, list);
                }
                _ => self.insides.unparsed(self.builder, step.from as usize..step.to as usize),
            }
        }
    }

    fn enter_list(&mut self, list: ExprId) {
        while let Some((kind @ (Kind::List | Kind::Item), open)) = self.builder.innermost() {
            if (kind, open) == (Kind::List, list) {
                return;
            }
            if self.is_inside(list, open) {
                break;
            }
            self.builder.close();
        }
        self.builder.open(Kind::List, list);
    }

    /// Closes the open lists of the current rule that `slot` is no part of.
    #[inline]
    fn leave_lists_without(&mut self, slot: ExprId) {
        while let Some((Kind::List | Kind::Item, open)) = self.builder.innermost()
            && !self.is_inside(slot, open)
        {
            self.builder.close();
        }
    }

    fn is_inside(&self, slot: ExprId, list: ExprId) -> bool {
        debug_assert!(matches!(self.rule_set[list], Expr::Repeat { .. }));
        slot < list && self.rule_set.ancestors(slot).any(|around| around == list)
    }
}
