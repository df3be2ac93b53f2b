//! What the user can choose about the check of a fix.

use super::test::Test;
use crate::pattern::Pattern;

/// How [`Session::check`](crate::Session::check) checks a fix. Start from the default, and set the fields that matter.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Check {
    /// The most instances to run. Without a number there are 200, or as many as it takes to try every form. Six times as
    /// many inputs near the pattern follow, with parts from [`Options::corpus`](crate::Options::corpus).
    pub count: Option<usize>,
    /// The test on the build that had the bug. Only the instances that fail there count, and the inputs near them are
    /// run on both builds, which shows regressions.
    pub before: Option<Test>,
    /// The fix is to refuse such inputs, so an invalid instance counts as fixed.
    pub rejection_is_fix: bool,
    /// Patterns of other bugs. A failure whose reduced input one of them matches is listed, and does not count.
    pub known: Vec<Pattern>,
    /// Run the commands that the pattern remembers, even if this user has not made it on this machine.
    pub trusts_commands: bool,
    /// Only the conclusion is wanted, so the first failure ends the check.
    pub is_brief: bool,
}
