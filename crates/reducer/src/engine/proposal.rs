//! What a search tells the engine.

use ddset_oracle::Entry;

/// Something to try, and the pass that thought of it.
pub(crate) struct Proposal {
    pub(super) change: Change,
    pub(super) pass: &'static str,
    pub(super) outlook: Outlook,
    /// It is no result even if it fails, but a step towards one.
    pub(super) is_detour: bool,
}

/// What helps to guess the verdict on a proposal.
#[derive(Clone, Copy)]
pub(crate) enum Outlook {
    /// Proposals of one pass and kind fare alike.
    Kind(u64),
    Chance(f32),
}

pub(super) enum Change {
    /// A new text for the file in focus.
    Text(Vec<u8>),
    Entries(Vec<Entry>),
}

impl Proposal {
    pub(crate) fn text(text: Vec<u8>, pass: &'static str) -> Self {
        Self { change: Change::Text(text), pass, outlook: Outlook::Kind(0), is_detour: false }
    }

    pub(crate) fn entries(entries: Vec<Entry>, pass: &'static str) -> Self {
        Self { change: Change::Entries(entries), pass, outlook: Outlook::Kind(0), is_detour: false }
    }

    pub(crate) fn with(self, outlook: Outlook) -> Self {
        Self { outlook, ..self }
    }

    pub(crate) fn into_detour(self) -> Self {
        Self { is_detour: true, ..self }
    }
}

/// A reduction in progress. It is cloned to see what it would try after a verdict that is not in yet.
pub(crate) trait Search: Clone {
    fn propose(&mut self) -> Option<Proposal>;

    /// Learns whether the last proposal still fails.
    fn advance(&mut self, fails: bool);
}
