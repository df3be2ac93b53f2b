//! Readers for the values of options.

use std::ffi::OsString;
use std::time::Duration;

/// A command, split as a shell would split it.
#[derive(Clone)]
pub(crate) struct Words(pub(crate) Vec<OsString>);

pub(super) fn words(text: &str) -> Result<Words, String> {
    let words =
        shlex::split(text).filter(|words| !words.is_empty()).ok_or("expected a command, with its quotes closed")?;
    Ok(Words(words.into_iter().map(OsString::from).collect()))
}

/// A command that stays one text, as pattern files hold it.
pub(super) fn command_line(text: &str) -> Result<String, String> {
    words(text).map(|_| text.to_owned())
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a number of seconds above 0, such as 2.5".to_owned())
}

pub(super) fn bytes(text: &str) -> Result<u64, String> {
    let upper = text.to_ascii_uppercase();
    let short = upper.trim_end_matches('B').trim_end_matches('I');
    let number = short.trim_end_matches(['K', 'M', 'G', 'T']);
    let power = ["", "K", "M", "G", "T"].iter().position(|unit| *unit == &short[number.len()..]);
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| (number * 1024f64.powi(power as i32)) as u64);
    bytes
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or_else(|| "expected a size of at least 1M, such as 500M or 2G".to_owned())
}

pub(super) fn regex(pattern: &str) -> Result<String, regex::Error> {
    regex::bytes::Regex::new(pattern).map(|_| pattern.to_owned())
}
