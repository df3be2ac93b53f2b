//! Parses a text by the rules of one part of a grammar.

mod characters;
mod derivation;
mod input;
mod machine;
mod program;
mod recovery;
mod tokens;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use self::characters::Characters;
pub(crate) use self::derivation::Insides;
use self::derivation::Writer;
use self::input::Input;
use self::machine::{Machine, Outcome, Thread};
use self::program::{Op, Program};
use self::tokens::Tokens;
use crate::lexer::{Dfa, Lexer};
use crate::rule_set::{ExprId, Lexicon, Mode, RuleId, RuleSet, Terminals};
use crate::tree::Builder;

/// The machine's steps that are kept before they move into the tree. This bounds its memory.
const CAPACITY: usize = 400_000;
/// The memory that recovery may take even for a small input.
const RECOVERY_BYTES: usize = 128 << 20;
/// The work that a parse may take for any input. It is counted and not timed, so that results repeat.
const BASE_FUEL: usize = 5_000_000;
/// The further work for each byte, which keeps a parse linear even if the grammar is very ambiguous.
const FUEL_PER_BYTE: usize = 100;
/// The memory that recovery may take for each byte, beyond `RECOVERY_BYTES`, so that it stays linear.
const RECOVERY_BYTES_PER_BYTE: usize = 200;

pub(crate) struct Parser {
    part: usize,
    program: Program,
    dfa: OnceLock<Mutex<Dfa>>,
}

/// What to parse, and how.
#[derive(Clone)]
pub(crate) struct Request<'a> {
    pub(crate) rule: RuleId,
    pub(crate) text: &'a [u8],
    pub(crate) range: Range<usize>,
    pub(crate) mode: Mode,
    /// The text is a piece of an input, and what follows it is not known.
    pub(crate) is_fragment: bool,
    pub(crate) keeps_empty_lists: bool,
    /// Whether long lists may be taken as final to save memory. Rarely, that rejects a valid input.
    pub(crate) may_settle: bool,
    /// Errors become part of the tree, and nothing is rejected.
    pub(crate) is_tolerant: bool,
    pub(crate) has_fallbacks: bool,
}

/// Where and why a text was rejected.
pub(crate) struct Rejection {
    pub(crate) offset: usize,
    /// What the parser tried there.
    pub(crate) tried: Vec<ExprId>,
    pub(crate) gave_up: bool,
    pub(crate) has_settled: bool,
}

impl<'a> Request<'a> {
    pub(crate) fn whole(rule: RuleId, text: &'a [u8]) -> Self {
        Self {
            rule,
            text,
            range: 0..text.len(),
            mode: 0,
            is_fragment: false,
            keeps_empty_lists: false,
            may_settle: false,
            is_tolerant: false,
            has_fallbacks: true,
        }
    }

    /// Editors end a file with a line break, which many grammars have no place for. This is the request without that, if
    /// it is what the parser has stopped at.
    pub(crate) fn without_final_line_break(&self, stopped_at: usize) -> Option<Self> {
        let line = self.text[..self.range.end].strip_suffix(b"\n")?;
        let end = line.strip_suffix(b"\r").unwrap_or(line).len();
        (stopped_at >= end && end >= self.range.start).then(|| Self { range: self.range.start..end, ..self.clone() })
    }
}

impl Parser {
    /// Fails with the rule at which the grammar grows too large.
    pub(crate) fn new(rule_set: &RuleSet, part: usize) -> Result<Self, RuleId> {
        Ok(Self { part, program: Program::compile(rule_set, &rule_set.parts[part])?, dfa: OnceLock::new() })
    }

    pub(crate) fn dfa(&self, rule_set: &RuleSet, lexicon: &Lexicon) -> MutexGuard<'_, Dfa> {
        self.dfa.get_or_init(|| Mutex::new(Dfa::new(rule_set, lexicon))).lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds the node of the request's rule to `output`, or without one only checks the text.
    pub(crate) fn parse(
        &self,
        rule_set: &RuleSet,
        request: &Request,
        output: Option<(&mut Builder, &dyn Insides)>,
    ) -> Result<(), Rejection> {
        let (part, text, start) = (&rule_set.parts[self.part], &request.text[..request.range.end], request.range.start);
        let writer = output.map(|(builder, insides)| Writer { rule_set, builder, insides });
        match &part.terminals {
            Terminals::Scannerless { trivia } => {
                self.run(Characters::new(rule_set, trivia, text, start, request), request, writer)
            }
            Terminals::Lexed(lexicon) => {
                let mut dfa = self.dfa(rule_set, lexicon);
                let lexer = Lexer::new(rule_set, part, lexicon, &mut dfa, text);
                self.run(Tokens::new(rule_set, lexer, start, request), request, writer)
            }
        }
    }

    fn run<I: Input>(&self, input: I, request: &Request, mut writer: Option<Writer>) -> Result<(), Rejection> {
        let mut machine = Machine::new(&self.program, input);
        machine.keeps_empty_lists = request.keeps_empty_lists;
        machine.capacity = if request.may_settle { CAPACITY } else { usize::MAX };
        let fuel = BASE_FUEL + FUEL_PER_BYTE * request.range.len();
        machine.fuel = fuel;
        let depth = writer.as_ref().map_or(0, |writer| writer.builder.depth());
        let root = machine.begin(self.program.routine_of(request.rule).unwrap_or_default(), 0);
        let (mut outcome, mut has_settled, mut has_errors) = (machine.run(root, 0), false, false);
        let (last, rest) = loop {
            outcome = match outcome {
                Outcome::Parsed(root) if !machine.input.is_exhausted() => break (root, None),
                Outcome::Full { thread, pos } => {
                    let chain: Vec<Thread> = machine.active.iter().copied().chain([thread]).collect();
                    writer.iter_mut().for_each(|writer| writer.open_chain(&machine, &chain));
                    has_settled = true;
                    let thread = machine.restart(&chain, pos, true);
                    machine.run(thread, pos)
                }
                outcome if !request.is_tolerant => {
                    let gave_up = !matches!(outcome, Outcome::Failed) || machine.input.is_exhausted();
                    let offset = machine.input.offset(machine.frontier.pos);
                    return Err(Rejection { offset, tried: tried_at_frontier(&machine), gave_up, has_settled });
                }
                _ => {
                    // All recoveries share one more budget, which keeps the time linear.
                    if !std::mem::replace(&mut has_errors, true) {
                        machine.fuel = fuel;
                    }
                    // Repairs that were tried stay in the arenas, each with a copy of all open rules.
                    if machine.footprint() > RECOVERY_BYTES + RECOVERY_BYTES_PER_BYTE * request.range.len() {
                        machine.fuel = 0;
                    }
                    let (thread, offset) = (machine.frontier.threads[0], machine.input.offset(machine.frontier.pos));
                    let Some(outcome) = recovery::resume(&mut machine) else {
                        break (thread, Some(offset..request.range.end));
                    };
                    outcome
                }
            };
        };
        if let Some(writer) = &mut writer {
            writer.open_chain(&machine, &machine.chain(last));
            writer.builder.close_to(depth + 1);
            rest.into_iter().for_each(|rest| writer.insides.unparsed(writer.builder, rest));
            writer.builder.close_to(depth);
            writer.builder.comments.append(&mut machine.input.take_comments());
        }
        Ok(())
    }
}

fn tried_at_frontier<I: Input>(machine: &Machine<I>) -> Vec<ExprId> {
    let tried = machine.frontier.threads.iter().filter_map(|thread| match machine.program.ops[thread.pc as usize] {
        Op::Leaf { expr, .. } | Op::Check { expr, .. } | Op::Branch { expr, .. } | Op::Try { expr, .. } => Some(expr),
        _ => None,
    });
    tried.filter(|&expr| expr != ExprId::NONE).collect()
}
