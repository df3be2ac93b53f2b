//! `ddset generate`.

use std::path::Path;

use anyhow::{Result, ensure};
use ddset::Pattern;
use ddset_io::files;
use ddset_io::keeper::{Keeper, Lock};
use ddset_io::text::counted;

use crate::args::{Common, Generate};
use crate::console::{Console, write_text};
use crate::status::Status;

pub(crate) fn run(args: &Generate, common: Common, console: &Console) -> Result<Status> {
    let pattern = Pattern::read(&args.pattern)?;
    if let Some(folder) = args.out_dir.as_ref().filter(|_| args.cover) {
        return write_cover(&pattern, &console.keeper([&args.pattern]), folder, console);
    }
    pattern.expect_instances()?;
    let random = pattern.instances(common.seed).take(if args.minimal { 0 } else { args.count });
    let mut instances = args.minimal.then(|| pattern.minimal_instance()).into_iter().chain(random);
    match &args.out_dir {
        Some(folder) => {
            let count = write_numbered(&console.keeper([&args.pattern]), folder, ("instance", &pattern), instances)?;
            console.note(format_args!("Wrote {} to {}", counted(count, "instance"), folder.display()));
        }
        None => console.output(|out| instances.try_for_each(|instance| write_text(out, &instance)))?,
    }
    Ok(Status::Done)
}

fn write_cover(pattern: &Pattern, keeper: &Keeper, folder: &Path, console: &Console) -> Result<Status> {
    let cover = pattern.cover();
    ensure!(
        !cover.failing.is_empty(),
        "the pattern file has no input that was seen to fail; list some under `examples`, or leave out --cover"
    );
    let failing = write_numbered(keeper, &folder.join("failing"), ("form", pattern), cover.failing.into_iter())?;
    let passing = write_numbered(keeper, &folder.join("passing"), ("near", pattern), cover.passing.into_iter())?;
    console.note(format_args!(
        "Wrote {} and {passing} that passed to {}",
        counted(failing, "failing input"),
        folder.display()
    ));
    if cover.unseen_forms > 0 {
        console
            .warn(format_args!("no input was seen to fail for {} of the pattern", counted(cover.unseen_forms, "form")));
    }
    Ok(Status::Done)
}

/// Writes each text to a numbered file, with the extension of the pattern's input.
fn write_numbered(
    keeper: &Keeper,
    folder: &Path,
    (stem, pattern): (&str, &Pattern),
    texts: impl Iterator<Item = Vec<u8>>,
) -> Result<usize> {
    files::make_folder(folder)?;
    let _lock = Lock::on(folder)?;
    let extension = Path::new(pattern.input_name()).extension().unwrap_or_default();
    let mut count = 0;
    for text in texts {
        count += 1;
        keeper.write(&folder.join(format!("{stem}-{count:04}")).with_extension(extension), &text)?;
    }
    Ok(count)
}
