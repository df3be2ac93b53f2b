//! The verdicts of `validate` as a JUnit report, with a suite for each pattern and a test case for each instance.

use anyhow::Result;
use ddset::{Pattern, Validation, Verdict};
use ddset_io::text::harmless;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

/// XML has no way to write these two characters.
fn shown(text: &[u8]) -> String {
    harmless(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// `doubt` says why the whole is inconclusive, if it is.
pub(crate) fn suite(
    name: &str,
    pattern: &Pattern,
    validation: &Validation,
    rejection_is_fix: bool,
    doubt: Option<&str>,
) -> TestSuite {
    let name = shown(name.as_bytes());
    let mut suite = TestSuite::new(name.as_str());
    suite.add_property(("pattern", shown(pattern.to_string().as_bytes()).as_str()));
    let mut add = |case: String, mut status: TestCaseStatus, message: &str, details: &[u8]| {
        status.set_message(message).set_description(shown(details));
        let mut case = TestCase::new(case, status);
        case.set_classname(name.as_str());
        suite.add_test_case(case);
    };
    for (number, (instance, verdict)) in (1..).zip(validation.results()) {
        let (status, message) = match verdict {
            Verdict::Fail => (TestCaseStatus::non_success(NonSuccessKind::Failure), "the instance still fails"),
            Verdict::OtherCrash => {
                (TestCaseStatus::non_success(NonSuccessKind::Failure), "the instance crashes in another way")
            }
            Verdict::NotRun => (TestCaseStatus::non_success(NonSuccessKind::Error), "the test could not run"),
            Verdict::Timeout => (TestCaseStatus::non_success(NonSuccessKind::Error), "the test timed out"),
            Verdict::Invalid if !rejection_is_fix => (TestCaseStatus::skipped(), "the instance is invalid"),
            _ => (TestCaseStatus::success(), ""),
        };
        add(format!("instance {number}"), status, message, instance);
    }
    doubt
        .into_iter()
        .for_each(|doubt| add("conclusion".to_owned(), TestCaseStatus::non_success(NonSuccessKind::Error), doubt, b""));
    suite
}

pub(crate) fn report(suites: &[TestSuite]) -> Result<String> {
    Ok(Report::new("ddset validate").add_test_suites(suites.iter().cloned()).to_string()?)
}
