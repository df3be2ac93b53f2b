//! Other reducers. Each is a script in `xtask/peers`, whose `common.sh` says how they are called.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::case::Case;
use super::places::{self, HOME_VARIABLE};
use crate::{debian, process};

/// The exit code by which a script declines a language.
const UNSUPPORTED: i32 = 3;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Peer {
    Cvise,
    Picire,
    Picireny,
    Shrinkray,
    Treereduce,
}

impl Peer {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Cvise => "cvise",
            Self::Picire => "picire",
            Self::Picireny => "picireny",
            Self::Shrinkray => "shrinkray",
            Self::Treereduce => "treereduce",
        }
    }

    /// False if the peer cannot reduce the case's language.
    pub(super) fn install_for(self, case: &Case) -> Result<bool> {
        if self == Self::Cvise {
            debian::require(&["cvise"])?;
        }
        let mut script = self.script("install", case)?;
        let status = script.stdout(std::io::stderr()).status().with_context(|| process::cannot_start(&script))?;
        ensure!(status.success() || status.code() == Some(UNSUPPORTED), "cannot install {}", self.name());
        Ok(status.success())
    }

    /// Reduces the case's input in `folder`, in place.
    pub(super) fn command(self, case: &Case, folder: &Path) -> Result<Command> {
        let mut script = self.script("reduce", case)?;
        script.current_dir(folder);
        Ok(script)
    }

    fn script(self, action: &str, case: &Case) -> Result<Command> {
        let path = crate::build::in_repository(&format!("xtask/peers/{}.sh", self.name()));
        let mut command = Command::new(path);
        command.env(HOME_VARIABLE, places::home()?).args([action, &case.language, &case.input]);
        Ok(command)
    }
}
