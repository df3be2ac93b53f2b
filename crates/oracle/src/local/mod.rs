//! Runs tests in processes on this machine.

mod capture;
mod ending;
mod mirror;
mod persistent;
mod process;
mod scratch;
mod single;
mod workspace;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use self::persistent::Persistent;
use self::process::Spawner;
pub(crate) use self::scratch::Scratch;
use self::single::Single;
use crate::error::Stop;
use crate::runner::{Factory, Runner};
use crate::settings::Listener;
use crate::test::{Program, Test};

pub(crate) fn factory(test: Test, listener: Listener) -> Result<Factory, Stop> {
    let (scratch, start_time) = (Arc::new(Scratch::new()?), Arc::default());
    Ok(Arc::new(move |_| runner(test.clone(), scratch.clone(), listener.clone(), Arc::clone(&start_time))))
}

/// `start_time` is shared by the jobs of a persistent test.
pub(crate) fn runner(
    test: Test,
    scratch: Arc<Scratch>,
    listener: Listener,
    start_time: Arc<OnceLock<Duration>>,
) -> Result<Box<dyn Runner>, Stop> {
    let spawner = Spawner::new(test, scratch, listener)?;
    Ok(match spawner.test.program {
        Program::Persistent(_) => Box::new(Persistent::new(spawner, start_time)),
        _ => Box::new(Single::new(spawner)?),
    })
}
