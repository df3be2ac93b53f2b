//! `ddset generate`.

use std::path::Path;

use anyhow::Result;
use ddset::Pattern;
use ddset_io::files;
use ddset_io::keeper::{Keeper, Lock};
use ddset_io::text::counted;

use crate::args::{Common, Generate};
use crate::console::{Console, write_text};
use crate::status::Status;

pub(crate) fn run(args: &Generate, common: Common, console: &Console) -> Result<Status> {
    let pattern = Pattern::read(&args.pattern)?;
    pattern.expect_instances()?;
    let random = pattern.instances(common.seed).take(if args.minimal { 0 } else { args.count });
    let mut instances = args.minimal.then(|| pattern.minimal_instance()).into_iter().chain(random);
    match &args.out_dir {
        Some(folder) => {
            let count = write_numbered(&console.keeper([&args.pattern]), folder, pattern.input_name(), instances)?;
            console.note(format_args!("Wrote {} to {}", counted(count, "instance"), folder.display()));
        }
        None => console.output(|out| instances.try_for_each(|instance| write_text(out, &instance)))?,
    }
    Ok(Status::Done)
}

/// Writes each text to a numbered file, with the extension of `input_name`.
fn write_numbered(
    keeper: &Keeper,
    folder: &Path,
    input_name: &str,
    texts: impl Iterator<Item = Vec<u8>>,
) -> Result<usize> {
    files::make_folder(folder)?;
    let _lock = Lock::on(folder)?;
    let extension = Path::new(input_name).extension().unwrap_or_default();
    let mut count = 0;
    for text in texts {
        count += 1;
        keeper.write(&folder.join(format!("instance-{count:04}")).with_extension(extension), &text)?;
    }
    Ok(count)
}
