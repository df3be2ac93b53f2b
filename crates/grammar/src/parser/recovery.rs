//! Goes on after a syntax error: gives up the list item that has it, skips some tokens, and resumes the list.

use super::input::{Input, Pos};
use super::machine::{Machine, NIL, Outcome, Thread};
use super::program::{Loop, Op};

/// A repair counts once the parser has read this many tokens beyond it.
const PROOF: usize = 6;
/// The most repairs that are tried for one error, cheapest first. Each runs the parser.
const MAX_TRIALS: usize = 40;
/// The most lists in which to resume. One farther out would give up too much text.
const MAX_LISTS: usize = 12;
/// Bounds the search for the end of a broken item, which is repeated for each list.
const MAX_SKIPPED_TOKENS: usize = 20_000;
/// The most resumptions in one list. Later ones skip more, and so would hardly get a trial.
const MAX_RESUMPTIONS: usize = 24;
/// An unfinished item up to this many bytes counts as unparsed. A longer one keeps the structure that it has.
const MAX_DISCARDED: usize = 160;
/// Bounds the search for an item's start, which is repeated for each open rule.
const MAX_STEPS_BACK: usize = 64;
/// Bounds the search for the loops around an instruction, which would otherwise go on through all later rules.
const MAX_LOOPS_AROUND: usize = 64;
/// The same for a loop that follows it. Only the loops inside that one come first.
const MAX_LOOPS_AHEAD: usize = 8;
/// A bracket within so many tokens of the error may be the error itself, and never close.
const NEAR_ERROR: usize = 4;
/// What a bracket without a partner costs, in skipped tokens. Skipping a short item to its end is better.
const UNBALANCED_COST: usize = 10;
/// What it costs besides to resume inside a skipped bracket, whose partner is likely to be the next error.
const OPENED_COST: usize = 30;

/// A list in which parsing might resume.
struct Spot {
    /// The last thread runs the list.
    chain: Vec<Thread>,
    list: Loop,
    /// Where the unparsed text starts.
    start: usize,
    /// The brackets that the unfinished item has left open.
    unclosed: i32,
    cost: usize,
}

/// A place at which it might resume.
struct Resumption {
    spot: usize,
    pos: Pos,
    end: usize,
    cost: usize,
}

/// Resumes after the error at the frontier, and returns how that run ended. `None` gives up on the rest of the input.
pub(super) fn resume<I: Input>(machine: &mut Machine<I>) -> Option<Outcome> {
    let error = machine.frontier.pos;
    machine.input.skip(error)?;
    let spots = spots(machine);
    let mut resumptions: Vec<Resumption> =
        spots.iter().enumerate().flat_map(|(index, spot)| resumptions(machine, index, spot, error)).collect();
    resumptions.sort_by_key(|resumption| resumption.cost);
    let mut best: Option<(usize, &Resumption)> = None;
    for resumption in resumptions.iter().take(MAX_TRIALS) {
        let outcome = attempt(machine, &spots[resumption.spot], resumption)?;
        let advances = machine.frontier.advances;
        if advances >= PROOF || !matches!(outcome, Outcome::Failed) {
            return Some(outcome);
        }
        let moves_on = machine.input.offset(machine.frontier.pos) > machine.input.offset(error);
        if moves_on && best.is_none_or(|(most, _)| advances > most) {
            best = Some((advances, resumption));
        }
    }
    best.and_then(|(_, resumption)| attempt(machine, &spots[resumption.spot], resumption))
}

fn attempt<I: Input>(machine: &mut Machine<I>, spot: &Spot, resumption: &Resumption) -> Option<Outcome> {
    machine.fuel = machine.fuel.checked_sub(spot.chain.len())?;
    let mut chain = spot.chain.clone();
    let last = chain.last_mut()?;
    last.trail = machine.record(Thread { pc: NIL, ..*last }, spot.start as Pos, resumption.end.max(spot.start) as Pos);
    last.pc = spot.list.head;
    let thread = machine.restart(&chain, resumption.pos, false);
    Some(machine.run(thread, resumption.pos))
}

/// The lists whose next item could not start, then those around the unfinished one, innermost first.
fn spots<I: Input>(machine: &mut Machine<I>) -> Vec<Spot> {
    let (program, pos, threads) = (machine.program, machine.frontier.pos, machine.frontier.threads.clone());
    let (offset, mut spots) = (machine.input.offset(pos), Vec::<Spot>::new());
    let loops_around = |pc| {
        let later = &program.loops[program.loops.partition_point(|list| list.end < pc)..];
        later.iter().take(MAX_LOOPS_AROUND).filter(move |list| list.start <= pc).copied()
    };
    for &thread in threads.iter().rev() {
        let is_at_head = |list: &Loop| {
            (list.head..list.item).contains(&thread.pc) && spots.iter().all(|spot| spot.list.head != list.head)
        };
        if let Some(list) = loops_around(thread.pc).find(is_at_head).filter(|_| spots.len() < MAX_LISTS / 2) {
            let item = Thread { pc: list.item, ..thread };
            let trail = machine.record(item, pos, pos);
            let chain = machine.chain(Thread { trail, ..item });
            spots.push(Spot { chain, list, start: offset, unclosed: 0, cost: 0 });
        }
    }
    let (mut chain, mut unclosed) = (machine.chain(threads[0]), 0);
    while let Some(thread) = chain.pop().filter(|_| spots.len() < MAX_LISTS) {
        let (mut trail, mut lists) = (thread.trail, loops_around(thread.pc).peekable());
        for _ in 0..MAX_STEPS_BACK {
            let Some(&step) = machine.steps.get(trail as usize) else { break };
            match program.ops.get(step.pc as usize) {
                Some(&Op::Leaf { .. }) => unclosed += machine.input.skip(step.from).map_or(0, |token| token.nesting),
                Some(&Op::Item(expr)) => {
                    if let Some(list) = lists.next_if(|list| list.expr == expr) {
                        let start = machine.input.offset(step.from);
                        let (start, trail) =
                            if offset - start <= MAX_DISCARDED { (start, trail) } else { (offset, thread.trail) };
                        let chain = [&chain[..], &[Thread { trail, ..thread }]].concat();
                        spots.push(Spot { chain, list, start, unclosed: unclosed.max(0), cost: 1 + spots.len() / 2 });
                    }
                }
                _ => {}
            }
            trail = step.before;
        }
        // An item that began before the arenas were emptied, or too long ago, stays as it is.
        // So does the head of a list such as `x (';' x)*`.
        let is_next = |list: &&Loop| matches!(list.start.checked_sub(thread.pc), Some(1 | 2));
        let later = &program.loops[program.loops.partition_point(|list| list.end < thread.pc)..];
        let is_call = matches!(program.ops[thread.pc as usize], Op::Call { .. });
        let after_head = later.iter().take(MAX_LOOPS_AHEAD).find(is_next).filter(|list| {
            is_call
                && program.ops[thread.pc as usize + 1..list.start as usize]
                    .iter()
                    .all(|op| matches!(op, Op::SkipTrivia))
        });
        for list in lists.next().into_iter().chain(after_head.copied()) {
            let chain = [&chain[..], &[thread]].concat();
            spots.push(Spot { chain, list, start: offset, unclosed: unclosed.max(0), cost: MAX_LISTS });
        }
        if let Some(caller) = chain.last_mut() {
            let end = machine.add_end(thread, pos);
            caller.trail = machine.record(*caller, end, pos);
        }
        machine.fuel = machine.fuel.saturating_sub(chain.len());
        if machine.fuel == 0 {
            break;
        }
    }
    spots
}

/// The places after the error where the item's brackets are balanced, and a few where they are not.
fn resumptions<I: Input>(machine: &mut Machine<I>, index: usize, spot: &Spot, error: Pos) -> Vec<Resumption> {
    let (mut resumptions, mut pos, mut end) = (Vec::new(), error, spot.start);
    let (mut depth, mut opened, mut skipped) = (spot.unclosed, 0, 0);
    for count in 0..MAX_SKIPPED_TOKENS {
        let is_a_change = count > 0 || spot.cost > 0;
        // Inside brackets that were skipped there is no resumption, unless they never close.
        if is_a_change && (opened == 0 || count < NEAR_ERROR) && fits(machine, spot, pos) {
            let penalty = UNBALANCED_COST * (depth.unsigned_abs() as usize) + OPENED_COST * opened as usize;
            resumptions.push(Resumption {
                spot: index,
                pos,
                end: if count == 0 { machine.input.end_before(pos) } else { end },
                cost: spot.cost + skipped + penalty,
            });
        }
        let Some(token) = machine.input.skip(pos).filter(|_| resumptions.len() < MAX_RESUMPTIONS && machine.fuel > 0)
        else {
            break;
        };
        machine.fuel -= 1;
        opened = (opened + token.nesting).max(0);
        (pos, end, depth) = (token.next, token.span.end, depth + token.nesting);
        skipped += usize::from(opened == 0);
    }
    resumptions
}

/// Whether the list could go on, or end, with what comes at `pos`.
fn fits<I: Input>(machine: &Machine<I>, spot: &Spot, pos: Pos) -> bool {
    let (program, key) = (machine.program, machine.input.key(pos));
    match program.ops[spot.list.head as usize] {
        Op::Branch { from, to, .. } => {
            program.arms[from as usize..to as usize].iter().any(|arm| program.allows(arm.keys, key))
        }
        _ => true,
    }
}
