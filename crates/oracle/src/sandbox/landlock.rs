//! Confines a run with Landlock, which needs no namespace. It restricts a thread, and all that this starts.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};

/// Devices that hold nobody's data, and that programs expect to write to.
const HARMLESS_DEVICES: [&str; 8] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts"];

/// What a run may do with files.
pub(crate) struct Rights {
    pub(crate) writable: Vec<PathBuf>,
    /// A folder that it must not read, and the files in that which it may.
    pub(crate) out_of_reach: Option<(PathBuf, Vec<PathBuf>)>,
}

/// Landlock's default is to enforce what it can in silence, so each feature is asked for by itself.
fn has(feature: impl FnOnce(Ruleset) -> Result<Ruleset, RulesetError>) -> bool {
    feature(Ruleset::default().set_compatibility(CompatLevel::HardRequirement)).and_then(Ruleset::create).is_ok()
}

pub(super) fn guards_files() -> bool {
    has(|ruleset| ruleset.handle_access(AccessFs::from_write(ABI::V1)))
}

pub(super) fn guards_truncation() -> bool {
    has(|ruleset| ruleset.handle_access(AccessFs::Truncate))
}

pub(crate) fn guards_signals() -> bool {
    static GUARDS: LazyLock<bool> = LazyLock::new(|| has(|ruleset| ruleset.scope(Scope::Signal)));
    *GUARDS
}

/// Landlock only grants. So all but one folder is each entry beside the way to it. A link is no such entry, since what
/// it leads to is judged where that lies.
fn all_but(folder: &Path) -> Vec<PathBuf> {
    let mut others = Vec::new();
    for above in folder.ancestors().skip(1) {
        for entry in std::fs::read_dir(above).into_iter().flatten().flatten() {
            if !folder.starts_with(entry.path()) && entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                others.push(entry.path());
            }
        }
    }
    others
}

fn restrict_this_thread(rights: Option<&Rights>) -> Result<RulesetStatus, RulesetError> {
    let ruleset = Ruleset::default().scope(Scope::Signal)?;
    let Some(rights) = rights else { return Ok(ruleset.create()?.restrict_self()?.ruleset) };
    // Later versions also count the use of devices and sockets as writing.
    let writing = AccessFs::from_write(ABI::V3);
    let reading = if rights.out_of_reach.is_some() { AccessFs::ReadFile.into() } else { BitFlags::EMPTY };
    let mut ruleset = ruleset
        .handle_access(writing | reading)?
        .create()?
        .add_rules(path_beneath_rules(&rights.writable, writing))?
        .add_rules(path_beneath_rules(HARMLESS_DEVICES, AccessFs::WriteFile | AccessFs::Truncate))?;
    if let Some((folder, exceptions)) = &rights.out_of_reach {
        ruleset = ruleset.add_rules(path_beneath_rules(all_but(folder).iter().chain(exceptions), reading))?;
    }
    Ok(ruleset.restrict_self()?.ruleset)
}

/// Calls `start` on a thread whose processes cannot signal others, and have only `rights` if there are any.
pub(crate) fn confined<T: Send>(
    rights: Option<&Rights>,
    start: impl FnOnce() -> io::Result<T> + Send,
) -> io::Result<T> {
    let restricted = || match restrict_this_thread(rights).map_err(io::Error::other)? {
        RulesetStatus::NotEnforced => Err(io::Error::other("Landlock enforces nothing")),
        _ => start(),
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, restricted)?;
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the thread that starts the test panicked")))
    })
}
