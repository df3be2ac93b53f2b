//! What a new process does before its program starts. All unsafe code of ddset is here.
//!
//! Between `fork` and `exec`, the locks of the other threads stay taken for ever. So this code only makes system calls,
//! on arguments that were prepared before, and allocates nothing.

#![expect(unsafe_code, reason = "the standard library can neither start a session nor make a namespace")]

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use rustix::fs::{CWD, FileType, Gid, Mode, OFlags, Timestamps, Uid};
use rustix::mount::{MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions};
use rustix::thread::{CapabilitySet, UnshareFlags};

static HAS_TERMINAL: LazyLock<bool> = LazyLock::new(|| std::fs::File::open("/dev/tty").is_ok());

/// One system call, or a few that belong together.
#[derive(Clone)]
pub(crate) enum Step {
    Unshare(UnshareFlags),
    /// Keeps later mounts from showing outside.
    MakeMountsPrivate,
    MakeMountsReadOnly,
    /// Remembers the mounts at and below a path, as they are now.
    Take(CString),
    /// Mounts what was taken last.
    Put(CString),
    Mount {
        kind: &'static CStr,
        target: CString,
        options: CString,
        is_needed: bool,
    },
    ChangeFolder(CString),
    Folder {
        path: CString,
        mode: Mode,
        owner: Option<(Uid, Gid)>,
    },
    Write {
        path: CString,
        bytes: Arc<[u8]>,
    },
    Stamp {
        path: CString,
        mode: Mode,
        times: Timestamps,
    },
    /// In an overlay's upper folder, hides the lower file of this name.
    Whiteout(CString),
    GiveUp(CapabilitySet),
    /// Goes on in a child, which lies in the namespace of process ids that was asked for before.
    EnterProcessNamespace,
}

/// Has the process lead a group of its own, which can be ended as a whole.
///
/// A group in the background is stopped as soon as it touches the terminal, so it gets a session without one. That
/// makes the start slower, and so is done only if there is a terminal.
pub(crate) fn detach(command: &mut Command) -> &mut Command {
    if !*HAS_TERMINAL {
        return command.process_group(0);
    }
    // SAFETY: `setsid` is one system call.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) }
}

/// Has the process take `steps` before its program starts. If one fails, it does not start.
pub(crate) fn prepare(command: &mut Command, steps: Vec<Step>) {
    let mut taken = Vec::with_capacity(steps.len());
    // SAFETY: a step only makes system calls, and `taken` has room for all that is pushed.
    unsafe { command.pre_exec(move || steps.iter().try_for_each(|step| step.take(&mut taken))) };
}

fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

impl Step {
    fn take(&self, taken: &mut Vec<OwnedFd>) -> io::Result<()> {
        match self {
            // SAFETY: the flags never unshare the table of open files, and there is only this thread.
            Self::Unshare(flags) => unsafe { rustix::thread::unshare_unsafe(*flags)? },
            Self::MakeMountsPrivate => {
                rustix::mount::mount_change(c"/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
            }
            Self::MakeMountsReadOnly => {
                let change =
                    libc::mount_attr { attr_set: libc::MOUNT_ATTR_RDONLY, attr_clr: 0, propagation: 0, userns_fd: 0 };
                let (root, size) = (c"/".as_ptr(), size_of_val(&change));
                // SAFETY: the path and the attributes outlive the call.
                checked(unsafe {
                    libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, root, libc::AT_RECURSIVE, &change, size)
                })?;
            }
            Self::Take(path) => {
                let copy = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC;
                taken.push(rustix::mount::open_tree(CWD, &**path, copy | OpenTreeFlags::AT_RECURSIVE)?);
            }
            Self::Put(path) => {
                let tree = taken.pop().ok_or(io::ErrorKind::InvalidInput)?;
                rustix::mount::move_mount(tree, c"", CWD, &**path, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?;
            }
            Self::Mount { kind, target, options, is_needed } => {
                let mounted = rustix::mount::mount(*kind, &**target, *kind, MountFlags::empty(), &**options);
                if *is_needed {
                    mounted?;
                }
            }
            Self::ChangeFolder(path) => rustix::process::chdir(&**path)?,
            Self::Folder { path, mode, owner } => {
                rustix::fs::mkdir(&**path, *mode)?;
                if let Some((user, group)) = owner {
                    // In a user namespace, other owners cannot be named.
                    _ = rustix::fs::chown(&**path, Some(*user), Some(*group));
                }
                rustix::fs::chmod(&**path, *mode)?;
            }
            Self::Write { path, bytes } => {
                let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::CLOEXEC;
                io::Write::write_all(&mut std::fs::File::from(rustix::fs::open(&**path, flags, Mode::RUSR)?), bytes)?;
            }
            Self::Stamp { path, mode, times } => {
                rustix::fs::chmod(&**path, *mode)?;
                rustix::fs::utimensat(CWD, &**path, times, rustix::fs::AtFlags::empty())?;
            }
            Self::Whiteout(path) => rustix::fs::mknodat(CWD, &**path, FileType::CharacterDevice, Mode::empty(), 0)?,
            Self::GiveUp(capabilities) => {
                for capability in capabilities.iter() {
                    rustix::thread::remove_capability_from_bounding_set(capability)?;
                }
            }
            Self::EnterProcessNamespace => enter_process_namespace()?,
        }
        Ok(())
    }
}

/// The id of a new child, or nothing in that child.
fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: there is only this thread, and the fork that made it has left the C library's locks free.
    Ok(Pid::from_raw(checked(unsafe { libc::fork() }.into())? as i32))
}

/// For a process that only waits. It must neither keep a pipe open nor run ddset's signal handlers.
fn withdraw() {
    // SAFETY: the set is plain data, and this process uses no file again.
    unsafe {
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_BLOCK, &all, std::ptr::null_mut());
        libc::syscall(libc::SYS_close_range, 0, u32::MAX, 0);
    }
}

/// The first process of a namespace cannot die of its own signals, so the test is the second. This process stays
/// outside, and ends as the test does.
fn enter_process_namespace() -> io::Result<()> {
    let Some(first) = fork()? else {
        withdraw();
        // SAFETY: with this, the kernel reaps the orphans.
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_IGN) };
        loop {
            rustix::event::pause();
        }
    };
    let second = fork().inspect_err(|_| _ = rustix::process::kill_process(first, Signal::KILL))?;
    let Some(test) = second else { return Ok(()) };
    withdraw();
    let status = rustix::process::waitpid(Some(test), WaitOptions::empty()).ok().flatten().map(|(_, status)| status);
    _ = rustix::process::kill_process(first, Signal::KILL);
    _ = rustix::process::waitpid(Some(first), WaitOptions::empty());
    _ = rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    // SAFETY: the set is plain data, and nothing is left to clean up.
    unsafe {
        if let Some(signal) = status.and_then(|status| status.terminating_signal()) {
            let mut only = std::mem::zeroed();
            libc::sigemptyset(&mut only);
            libc::sigaddset(&mut only, signal);
            libc::signal(signal, libc::SIG_DFL);
            libc::sigprocmask(libc::SIG_UNBLOCK, &only, std::ptr::null_mut());
            libc::kill(libc::getpid(), signal);
        }
        libc::_exit(status.and_then(|status| status.exit_status()).unwrap_or(libc::EXIT_FAILURE))
    }
}
