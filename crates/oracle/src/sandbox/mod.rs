//! Keeps the runs of a test from changing the machine. The kernel does that, by the best means that it allows.

pub(crate) mod landlock;
mod overlays;
pub(crate) mod view;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::error::Stop;

/// What a run may touch, and where it finds the candidate.
#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    /// The test runs with all the user's rights.
    pub is_off: bool,
    /// What a run writes here is real. These are real paths, with no links in them.
    pub writable: Vec<PathBuf>,
    /// The real path of the input. In a view, the candidate stands there.
    pub original: Option<PathBuf>,
    /// ddset's own results, which a view does not show. A test that takes all files of a folder would trip over them.
    pub hidden: Vec<PathBuf>,
    /// Where a run starts. Without a view, that is always a fresh folder.
    pub place: Place,
}

/// The working folder of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    /// One that holds only the candidate and its companions.
    #[default]
    Fresh,
    /// The one in which ddset was started.
    Current,
    /// The one that holds the input, or the input itself if that is a folder.
    Beside,
}

/// How runs are confined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mechanism {
    /// Each gets a view of the machine, whose changes are thrown away.
    View,
    /// Landlock refuses writes outside the run's own folders.
    Landlock,
    /// They are not.
    Off,
}

static BEST: LazyLock<Option<Mechanism>> = LazyLock::new(|| {
    if view::is_possible() { Some(Mechanism::View) } else { landlock::guards_files().then_some(Mechanism::Landlock) }
});

impl Sandbox {
    /// What confines the runs on this machine.
    pub fn mechanism(&self) -> Result<Mechanism, Stop> {
        if self.is_off {
            return Ok(Mechanism::Off);
        }
        BEST.ok_or_else(|| {
            Stop::Broken(
                "the test cannot be sandboxed, since this machine allows neither user namespaces nor Landlock. \
                 Candidates are programs that nobody has read; to run them with all your rights, add --no-sandbox"
                    .to_owned(),
            )
        })
    }

    /// A sentence on what is enforced on this machine.
    pub fn summary(&self) -> Result<String, Stop> {
        let mechanism = self.mechanism()?;
        let files = match mechanism {
            Mechanism::View => "what a run writes is thrown away",
            Mechanism::Landlock if landlock::guards_truncation() => {
                "a run can write only to its own folders (Landlock)"
            }
            Mechanism::Landlock => {
                "a run can write only to its own folders, but can empty any of your files (Landlock)"
            }
            Mechanism::Off => return Ok("No sandbox: the test runs with all your rights.".to_owned()),
        };
        let paths: Vec<String> = self.writable.iter().map(ddset_io::text::quoted).collect();
        let exceptions = if paths.is_empty() { String::new() } else { format!(", except in {}", paths.join(", ")) };
        let signals = match mechanism == Mechanism::View || landlock::guards_signals() {
            true => "It cannot signal other processes, but can",
            false => "It can still signal other processes, and",
        };
        Ok(format!("Sandbox: {files}{exceptions}. {signals} use the network."))
    }

    /// Whether what a run writes at a real path stays.
    pub fn is_writable(&self, path: &Path) -> bool {
        self.writable.iter().any(|writable| path.starts_with(writable))
    }
}
