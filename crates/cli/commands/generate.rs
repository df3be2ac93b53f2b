//! `ddset generate`.

use anyhow::Result;

use crate::args::{Common, Generate};
use crate::console::{Console, counted, write_text};
use crate::files;
use crate::status::Status;

pub(crate) fn run(args: &Generate, common: Common, console: &Console) -> Result<Status> {
    let pattern = files::read_pattern(&args.pattern)?;
    let random = pattern.instances(common.seed).take(if args.minimal { 0 } else { args.count });
    let mut instances = args.minimal.then(|| pattern.minimal_instance()).into_iter().chain(random);
    match &args.out_dir {
        Some(folder) => {
            let count = files::write_numbered(folder, pattern.input_name(), instances)?;
            console.note(format_args!("Wrote {} to {}", counted(count, "instance"), folder.display()));
        }
        None => console.output(|out| instances.try_for_each(|instance| write_text(out, &instance)))?,
    }
    Ok(Status::Done)
}
