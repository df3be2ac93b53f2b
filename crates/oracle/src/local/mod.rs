//! Runs tests in processes on this machine.

mod capture;
mod persistent;
mod process;
mod scratch;
mod single;

use std::sync::Arc;

use self::persistent::Persistent;
use self::process::Launcher;
use self::scratch::Scratch;
use self::single::Single;
use crate::error::Stop;
use crate::runner::Factory;
use crate::settings::Listener;
use crate::test::{Program, Test};

pub(crate) fn factory(test: Test, listener: Listener) -> Result<Factory, Stop> {
    let (scratch, start_time) = (Arc::new(Scratch::new()?), Arc::default());
    Ok(Arc::new(move || {
        let launcher = Launcher::new(test.clone(), scratch.clone(), listener.clone())?;
        Ok(match test.program {
            Program::Persistent(_) => Box::new(Persistent::new(launcher, Arc::clone(&start_time))),
            _ => Box::new(Single(launcher)),
        })
    }))
}
