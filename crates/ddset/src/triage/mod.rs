//! Sorts a fuzzer's findings into bugs. A finding goes to a bug only on evidence, and is pending until then.

mod auditing;
mod claiming;
mod credit;
mod defusing;
mod desk;
pub(crate) mod findings;
mod founding;
mod grouping;
pub(crate) mod ledger;
mod likeness;
pub(crate) mod listing;
mod sorting;

use ddset_oracle::{Counts, Stop};

pub(crate) use self::desk::{Commission, Host, Use};
use self::desk::{Desk, Halt};
use self::findings::Findings;
use self::grouping::Goal;
use self::listing::Triage;
use crate::error::Error;
use crate::pattern::Pattern;

/// If the work ends early, the list is that of what has been found, and comes with the reason.
pub(crate) fn triage(
    commission: Commission,
    findings: Findings,
    known: &[Pattern],
) -> Result<(Triage, Counts, Option<Stop>), Error> {
    let mut desk = Desk::open(commission, findings, known)?;
    let stop = match work(&mut desk) {
        Ok(()) => None,
        Err(Halt::Stop(stop)) => Some(stop),
        Err(Halt::Error(error)) => {
            _ = desk.save();
            return Err(error);
        }
    };
    Ok((desk.save()?, desk.counts, stop))
}

/// Each kind of crash gets a bug, then a reduced input, and then a pattern, so that any budget leaves a useful list.
fn work(desk: &mut Desk) -> Result<(), Halt> {
    let sorted = desk.sort();
    desk.found_first_bugs()?;
    desk.save()?;
    sorted?;
    let kinds = desk.kinds_with_work();
    // One kind can keep one oracle, with all that this has cached.
    let goals: &[Goal] =
        if kinds.len() > 1 { &[Goal::Reduced, Goal::Patterns, Goal::Members] } else { &[Goal::Members] };
    for &goal in goals {
        for &kind in &kinds {
            desk.group(kind, goal)?;
        }
    }
    Ok(())
}
