//! What a search tells the engine.

use std::rc::Rc;

use ddset_oracle::Entry;

/// Something to try, and the pass that thought of it.
#[derive(Clone)]
pub(crate) struct Proposal {
    pub(super) change: Change,
    pub(super) pass: &'static str,
    pub(super) outlook: Outlook,
    /// It is no result even if it fails, but a step towards one.
    pub(super) is_detour: bool,
    /// Proposals that are sure to follow, whatever the verdicts.
    pub(super) followers: Vec<Proposal>,
}

/// What helps to guess the verdict on a proposal.
#[derive(Clone, Copy)]
pub(crate) enum Outlook {
    /// Proposals of one pass and kind fare alike.
    Kind(u64),
    Chance(f32),
    /// What comes next does not depend on the verdict.
    InStep,
}

#[derive(Clone)]
pub(super) enum Change {
    /// A text for each file in focus.
    Texts(Vec<Rc<[u8]>>),
    Entries(Vec<Entry>),
}

impl Proposal {
    fn new(change: Change, pass: &'static str) -> Self {
        Self { change, pass, outlook: Outlook::Kind(0), is_detour: false, followers: Vec::new() }
    }

    pub(crate) fn text(text: Vec<u8>, pass: &'static str) -> Self {
        Self::texts(vec![text.into()], pass)
    }

    pub(crate) fn texts(texts: Vec<Rc<[u8]>>, pass: &'static str) -> Self {
        Self::new(Change::Texts(texts), pass)
    }

    pub(crate) fn entries(entries: Vec<Entry>, pass: &'static str) -> Self {
        Self::new(Change::Entries(entries), pass)
    }

    pub(crate) fn with_texts(self, texts: Vec<Rc<[u8]>>) -> Self {
        Self { change: Change::Texts(texts), is_detour: false, ..self }
    }

    /// One of several that are tested at once. The first of those names the others.
    pub(crate) fn in_step(self, followers: Vec<Self>) -> Self {
        Self { outlook: Outlook::InStep, followers, ..self }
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

    /// Whether the last proposal, which has failed, counts. This is for checks that cost too much before each run.
    fn approves(&self) -> bool {
        true
    }

    /// Learns whether the last proposal still fails.
    fn advance(&mut self, fails: bool);
}

/// A search of one proposal.
#[derive(Clone)]
pub(super) struct Once {
    pub(super) proposal: Option<Proposal>,
    pub(super) has_held: bool,
}

impl Search for Once {
    fn propose(&mut self) -> Option<Proposal> {
        self.proposal.take()
    }

    fn advance(&mut self, fails: bool) {
        self.has_held = fails;
    }
}
