//! What the check of a fix finds beside the pattern: survivors, other bugs and regressions.

use ddset::{Check, Conclusion, Kinship, Options, Pattern, Session, Test, Validation, Verdict};

/// A build that fails on texts with any of `failing`, and rejects those with any of `rejected`. Spaces do not count.
fn build(failing: &'static [&str], rejected: &'static [&str]) -> Test {
    Test::closure(move |input| {
        let text: String = String::from_utf8_lossy(input).split_whitespace().collect();
        match () {
            () if rejected.iter().any(|piece| text.contains(piece)) => Verdict::Invalid,
            () if failing.iter().any(|piece| text.contains(piece)) => Verdict::Fail,
            () => Verdict::Pass,
        }
    })
}

fn pattern(text: &str) -> Pattern {
    Pattern::from_yaml(&format!("format: 3\nlanguage: json\npattern: '{text}'\n")).unwrap()
}

fn checked(new: Test, change: impl FnOnce(&mut Check)) -> (Validation, usize) {
    let mut check = Check::default();
    change(&mut check);
    let outcome = Session::with_test(new, Options::default()).check(&pattern("[[null]]"), &check).unwrap();
    (outcome.value, outcome.counts.tests)
}

fn survivors(validation: &Validation) -> Vec<(String, Kinship)> {
    let text = |input: &[u8]| String::from_utf8_lossy(input).split_whitespace().collect();
    validation.distinct_survivors().iter().map(|survivor| (text(&survivor.input), survivor.kinship)).collect()
}

#[test]
fn a_survivor_beside_the_pattern_is_found_without_the_old_build() {
    let (validation, runs) = checked(build(&["[[true]]"], &[]), |_| {});
    assert_eq!(survivors(&validation), [("[[true]]".to_owned(), Kinship::Beside)]);
    assert!(validation.conclusion() == Conclusion::StillFails && runs < 700, "{runs}");
}

#[test]
fn a_failure_with_nothing_in_common_counts_unless_it_is_known() {
    let (validation, _) = checked(build(&["false"], &[]), |_| {});
    assert_eq!(
        (validation.conclusion(), survivors(&validation)),
        (Conclusion::StillFails, vec![("false".to_owned(), Kinship::Stranger)])
    );

    let (validation, _) = checked(build(&["false"], &[]), |check| check.known.push(pattern("false")));
    assert_eq!(
        (validation.conclusion(), survivors(&validation)),
        (Conclusion::Fixed, vec![("false".to_owned(), Kinship::Known(0))])
    );
}

#[test]
fn a_known_pattern_does_not_hide_the_bug_itself() {
    let (validation, _) = checked(build(&["[[null]]"], &[]), |check| check.known.push(pattern("null")));
    assert_eq!(validation.conclusion(), Conclusion::StillFails);
}

#[test]
fn an_input_that_passed_and_now_fails_or_is_rejected_is_a_regression() {
    for new in [build(&["[[true]]"], &[]), build(&[], &["[[true]]"])] {
        let (validation, _) = checked(new, |check| check.before = Some(build(&["[[null]]"], &[])));
        assert_eq!(validation.conclusion(), Conclusion::Regression);
        assert!(validation.survivors().is_empty());
        assert_eq!(validation.regressions().next().unwrap().input.trim_ascii(), b"[[true]]");
    }
}

#[test]
fn a_survivor_that_reduces_to_what_passed_before_shows_a_regression() {
    let (validation, _) = checked(build(&["null"], &[]), |check| check.before = Some(build(&["[[null]]"], &[])));
    assert_eq!(validation.conclusion(), Conclusion::StillFails);
    assert!(validation.regressions().any(|run| run.input.trim_ascii() == b"null"));
    assert!(validation.distinct_survivors().iter().all(|survivor| survivor.input.trim_ascii() != b"null"));
}

#[test]
fn a_whole_fix_says_what_was_tried() {
    let (validation, runs) = checked(build(&[], &[]), |check| check.before = Some(build(&["[[null]]"], &[])));
    let last = validation.sections().pop().unwrap().text;
    assert!(last.starts_with("Fixed") && last.contains("near the pattern") && runs <= 1500, "{last} {runs}");
}
