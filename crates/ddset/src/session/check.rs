//! What the user can choose about the check of a fix.

use super::test::Test;

/// How [`Session::check`](crate::Session::check) checks a fix. Start from the default, and set the fields that matter.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Check {
    /// The most instances to run. Without a number there are 200, or as many as it takes to try every form.
    pub count: Option<usize>,
    /// The test on the build that had the bug. Only the instances that fail there count, and inputs near them are
    /// tried on both builds.
    pub before: Option<Test>,
    /// The fix is to refuse such inputs, so an invalid instance counts as fixed.
    pub rejection_is_fix: bool,
}
