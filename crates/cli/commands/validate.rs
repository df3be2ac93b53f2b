//! `ddset validate`.

use anyhow::{Result, bail};
use ddset::internal::{Lab, validate};
use ddset::{Conclusion, Verdict};
use ddset_oracle::{Candidate, Entry, Stop};

use crate::args::{Common, Validate};
use crate::console::{Console, write_text};
use crate::status::Status;
use crate::{files, testing};

pub(crate) fn run(args: &Validate, common: Common, console: &Console) -> Result<Status> {
    let pattern = files::read_pattern(&args.pattern)?;
    let mut oracle = testing::oracle(&args.test, Default::default(), console)?;
    let wrap = |text: &[u8]| Candidate::new(vec![Entry::file(pattern.input_name(), text)]);
    let mut lab = Lab { oracle: &mut oracle, wrap: &wrap, observer: &mut |_| Ok(()) };
    let (validation, stop) = validate(&pattern, &mut lab, args.count as usize, common.seed);
    if let Some(stop @ Stop::Broken(_)) = stop {
        return Err(stop.into());
    }
    let (total, survivors) = (validation.results().count(), validation.survivors());
    match validation.conclusion() {
        Conclusion::StillFails => {
            let folder =
                args.out_dir.clone().unwrap_or_else(|| args.pattern.with_extension("").with_extension("survivors"));
            files::write_numbered(
                &folder,
                "survivor",
                pattern.input_name(),
                survivors.iter().take(5).map(|text| text.to_vec()),
            )?;
            console.note(format_args!(
                "{} of {total} instances still fail; the smallest are in {}",
                survivors.len(),
                folder.display()
            ));
            console.output(|out| survivors.iter().take(5).try_for_each(|text| write_text(out, text)))?;
            Ok(Status::NegativeAnswer)
        }
        Conclusion::Rejected if !args.rejection_is_fix => bail!(
            "inconclusive: {} of {total} instances are invalid; if refusing them is the fix, add --rejection-is-fix",
            validation.count(Verdict::Invalid)
        ),
        Conclusion::Fixed | Conclusion::Rejected => Ok(Status::Done),
        _ => bail!("inconclusive: {} of {total} instances timed out", validation.count(Verdict::Timeout)),
    }
}
