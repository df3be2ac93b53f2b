//! Keeps the processes that ddset starts away from its terminal.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;

static HAS_TERMINAL: LazyLock<bool> = LazyLock::new(|| std::fs::File::open("/dev/tty").is_ok());

/// Has the process lead a group of its own, which can be ended as a whole.
///
/// A group in the background is stopped as soon as it touches the terminal, so it gets a session without one. That
/// makes the start slower, and so is done only if there is a terminal.
#[expect(unsafe_code, reason = "the standard library cannot start a session")]
pub(crate) fn detach(command: &mut Command) -> &mut Command {
    if !*HAS_TERMINAL {
        return command.process_group(0);
    }
    // SAFETY: `setsid` is one system call, which takes no lock and allocates nothing.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) }
}
