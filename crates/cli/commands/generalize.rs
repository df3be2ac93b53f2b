//! `ddset abstract`.

use std::path::Path;

use anyhow::Result;
use ddset::internal::{Lab, generalize};
use ddset_oracle::Candidate;

use crate::args::{Abstract, Common};
use crate::console::{Console, write_text};
use crate::files;
use crate::input::Input;
use crate::job::Job;
use crate::status::Status;

pub(crate) fn run(args: &Abstract, common: Common, console: &Console) -> Result<Status> {
    let input = Input::read(args.input.as_deref(), &args.job.grammar, console)?;
    let output = args.output.clone().unwrap_or_else(|| input.path.with_extension("pattern.yaml"));
    let mut job = Job::open(input, output, &args.job, console)?;
    job.plan.keeps_names = true;
    job.reduce(!args.no_reduce, &|_: &Path, _: &Candidate| Ok(()))?;
    let wrap = |text: &[u8]| job.best.with_bytes(0, text);
    let mut lab = Lab { oracle: &mut job.oracle, wrap: &wrap, observer: &mut |_| Ok(()) };
    let name = job.input.name().to_string_lossy();
    let pattern =
        generalize(&job.input.language, &name, job.best.bytes(), &mut lab, common.seed, args.checks as usize)?;
    files::write(&job.output, pattern.to_yaml().as_bytes())?;
    console.output(|out| write_text(out, pattern.to_string().as_bytes()))?;
    job.finish("Found a pattern", "Next: `ddset validate` checks a fix.")
}
