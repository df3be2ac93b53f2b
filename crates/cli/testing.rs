//! Sets up the user's test.

use anyhow::{Result, bail};
use ddset_oracle::{Candidate, Oracle, Settings, Verdict};

use crate::args::TestArgs;

pub(crate) fn oracle(args: &TestArgs) -> Result<Oracle> {
    let jobs = args.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
    Ok(Oracle::from_script(&args.test, Settings { jobs, timeout: args.timeout })?)
}

pub(crate) fn expect_failure(oracle: &mut Oracle, input: &Candidate) -> Result<()> {
    match oracle.verdict(input, &[])? {
        Verdict::Fail => Ok(()),
        verdict => {
            bail!("the input does not fail (the verdict is `{}`); the test must exit with 0 on it", verdict.as_str())
        }
    }
}
