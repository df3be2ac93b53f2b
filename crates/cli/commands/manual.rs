//! `ddset completions` and `ddset man`.

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::args::Cli;
use crate::console::Console;
use crate::status::Status;

pub(crate) fn completions(shell: Shell, console: &Console) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "ddset", &mut script);
    console.output(|out| out.write_all(&script)).map(|()| Status::Done)
}

pub(crate) fn man(out_dir: Option<&std::path::Path>, console: &Console) -> Result<Status> {
    match out_dir {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
            .with_context(|| format!("cannot write to {}", folder.display()))?,
        None => console.output(|out| Man::new(Cli::command()).render(out))?,
    }
    Ok(Status::Done)
}
