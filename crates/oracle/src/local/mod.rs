//! Runs tests in processes on this machine.

mod capture;
mod checking;
mod ending;
mod leftovers;
mod mirror;
mod persistent;
mod process;
mod scratch;
mod single;
mod site;
mod workspace;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use self::checking::Checking;
use self::persistent::Persistent;
use self::process::Spawner;
pub(crate) use self::scratch::Scratch;
use self::single::Single;
pub(crate) use self::site::Site;
use crate::error::Stop;
use crate::runner::{Factory, Runner};
use crate::settings::Listener;
use crate::test::{Program, Test};

pub(crate) fn factory(test: Test, listener: Listener) -> Result<Factory, Stop> {
    let (site, start_time) = (Arc::new(Site::new(test, Arc::new(Scratch::new()?))?), Arc::default());
    Ok(Arc::new(move |_| runner(site.clone(), listener.clone(), Arc::clone(&start_time))))
}

/// `start_time` is shared by the jobs of a persistent test.
pub(crate) fn runner(
    site: Arc<Site>,
    listener: Listener,
    start_time: Arc<OnceLock<Duration>>,
) -> Result<Box<dyn Runner>, Stop> {
    let spawner = Spawner::new(site, listener)?;
    let checks = spawner.site.test.checks.clone();
    Ok(match spawner.site.test.program {
        Program::Persistent(_) => Box::new(Persistent::new(spawner, start_time)?),
        _ if checks.commands().next().is_some() => Box::new(Checking::new(Single::new(spawner)?, checks)),
        _ => Box::new(Single::new(spawner)?),
    })
}
