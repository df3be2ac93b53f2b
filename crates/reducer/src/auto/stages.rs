//! The order in which the tiers of passes get their turns.

use super::passes::Tier;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    New,
    /// New ones that only take keywords away. They gain little, and a qualifier that has gone may make far more needed.
    Keywords,
    /// Those that were refused before the text last changed.
    Retries,
    /// Those that leave a name undefined, for a test that seems to mind. The names may be wrong, so these come last.
    Postponed,
}

pub(super) const STAGES: [(Tier, Wanted); 14] = [
    (Tier::Preparation, Wanted::New),
    (Tier::Bulk, Wanted::New),
    (Tier::Structure, Wanted::New),
    (Tier::Coupled, Wanted::New),
    (Tier::Structure, Wanted::Retries),
    (Tier::Structure, Wanted::Keywords),
    (Tier::Tokens, Wanted::New),
    (Tier::Spelling, Wanted::New),
    (Tier::Coupled, Wanted::Retries),
    (Tier::Growth, Wanted::New),
    (Tier::Tokens, Wanted::Retries),
    (Tier::Spelling, Wanted::Retries),
    (Tier::Structure, Wanted::Postponed),
    (Tier::Layout, Wanted::New),
];
