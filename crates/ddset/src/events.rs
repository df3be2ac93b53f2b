//! What a job tells while it runs, and how it is cancelled.

use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ddset_io::keeper::Keeper;
use ddset_oracle::{Counts, Interrupter};

use crate::input::Input;

/// Something that has happened in a job.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A verdict has come in.
    #[non_exhaustive]
    Progress {
        /// The pass or the step at work.
        step: &'a str,
        /// The runs so far.
        counts: &'a Counts,
        /// A new best result, if the verdict gave one.
        best: Option<&'a Input>,
    },
    /// A sentence for the user.
    Note(&'a str),
    /// A sentence on something that may make the result wrong or poor.
    Warning(&'a str),
    /// A piece of the test's output, if [`Test::verbose`](crate::Test::verbose) is set.
    Output(&'a [u8]),
}

/// Hears of events, from any thread.
#[derive(Clone)]
pub(crate) struct Audience(pub(crate) Arc<dyn Fn(Event) + Send + Sync>);

impl Audience {
    pub(crate) fn tell(&self, event: Event) {
        (self.0)(event);
    }

    pub(crate) fn note(&self, message: impl Display) {
        self.tell(Event::Note(&message.to_string()));
    }

    pub(crate) fn warn(&self, message: impl Display) {
        self.tell(Event::Warning(&message.to_string()));
    }

    /// A keeper for outputs that are made from `sources`, which warns this audience of its backups.
    pub(crate) fn keeper(&self, sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Keeper {
        let audience = self.clone();
        let keeper = Keeper::new(move |message| audience.warn(message));
        keeper.derive_from(sources);
        keeper
    }
}

#[derive(Default)]
struct Cancellation {
    is_asked_for: bool,
    oracles: Vec<Interrupter>,
}

/// Cancels the jobs of a [`Session`](crate::Session), from any thread.
#[derive(Clone, Default)]
pub struct Canceller(Arc<Mutex<Cancellation>>);

impl Canceller {
    fn state(&self) -> MutexGuard<'_, Cancellation> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends the running job with its best result so far, and each later job of the session at once.
    pub fn cancel(&self) {
        let mut state = self.state();
        state.is_asked_for = true;
        state.oracles.iter().for_each(Interrupter::interrupt);
    }

    pub(crate) fn attach(&self, oracle: Interrupter) {
        let mut state = self.state();
        if state.is_asked_for {
            oracle.interrupt();
        }
        state.oracles.push(oracle);
    }
}
