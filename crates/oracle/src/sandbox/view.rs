//! Plans the view of the machine that a run gets, as steps for its process to take.
//!
//! Everything is made read-only. Overlays then make the user's folders writable again, and keep the changes in a file
//! system in memory that goes when the run does. Last, what is to be real is mounted on top.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::SystemTime;

use bstr::ByteSlice;
use rustix::fs::{Gid, Mode, Timestamps, Uid};
use rustix::process::{getegid, geteuid};
use rustix::thread::{CapabilitySet, UnshareFlags};

use super::{Sandbox, landlock, overlays};
use crate::child::{Step, prepare};
use crate::entry::Entry;

/// With these, a test that runs as root could undo its view, or get round it.
const DANGEROUS: CapabilitySet = CapabilitySet::SYS_ADMIN
    .union(CapabilitySet::SYS_MODULE)
    .union(CapabilitySet::SYS_RAWIO)
    .union(CapabilitySet::SYS_PTRACE)
    .union(CapabilitySet::SYS_BOOT)
    .union(CapabilitySet::SYS_TIME)
    .union(CapabilitySet::MKNOD)
    .union(CapabilitySet::DAC_READ_SEARCH);

/// Whether views need a user namespace, if they are possible at all. Root does without one where it can, since it
/// could not use other users' files there.
static NEEDS_USER_NAMESPACE: LazyLock<Option<bool>> = LazyLock::new(|| {
    let folder = tempfile::Builder::new().prefix("ddset-").tempdir().ok()?;
    let lower = folder.path().canonicalize().ok()?;
    let stage = lower.join("stage");
    std::fs::create_dir(&stage).ok()?;
    let is_possible = |&has_user_namespace: &bool| {
        let view = View { has_user_namespace, stage: stage.clone(), roots: vec![lower.clone()], ..View::default() };
        view.can_overlay(&lower)
    };
    [false, true].into_iter().filter(|&has_user_namespace| has_user_namespace || geteuid().is_root()).find(is_possible)
});

pub(super) fn is_possible() -> bool {
    NEEDS_USER_NAMESPACE.is_some()
}

/// What the views of one test have in common.
#[derive(Default)]
pub(crate) struct View {
    has_user_namespace: bool,
    /// An empty folder, on which the file system for the changes is mounted.
    stage: PathBuf,
    roots: Vec<PathBuf>,
    /// Folders that a run is likely to write below. The overlay cannot copy the folders above them by itself, if those
    /// belong to another user.
    likely: Vec<PathBuf>,
    writable: Vec<PathBuf>,
    hidden: Vec<PathBuf>,
}

/// What is particular to one run. All paths are real.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    /// Its own folders, in which writes are real.
    pub(crate) own: Vec<PathBuf>,
    /// A file that is laid into an overlay, so that the test can treat it like any other.
    pub(crate) laid: Option<(PathBuf, Entry)>,
    pub(crate) hidden: Vec<PathBuf>,
    /// A copy of the candidate, and the path at which it is mounted.
    pub(crate) stand_in: Option<(PathBuf, PathBuf)>,
    /// Something of the user's, and a further path at which it can be read.
    pub(crate) alias: Option<(PathBuf, PathBuf)>,
    pub(crate) working_folder: PathBuf,
}

/// No path that comes from the system has a NUL in it. Should one have, its step fails.
fn c_path(path: impl AsRef<Path>) -> CString {
    CString::new(path.as_ref().as_os_str().as_bytes()).unwrap_or_default()
}

fn write(path: &str, text: String) -> Step {
    Step::Write { path: c_path(path), bytes: text.into_bytes().into() }
}

impl View {
    /// `named` has the test's program, and then the files that it names.
    pub(crate) fn new(sandbox: &Sandbox, named: &[PathBuf], stage: PathBuf) -> Self {
        let mut wanted: Vec<PathBuf> = ["/tmp", "/var/tmp", "/dev/shm"].map(PathBuf::from).into();
        wanted.extend([std::env::current_dir().ok(), std::env::home_dir()].into_iter().flatten());
        wanted.extend(
            sandbox.original.iter().chain(named.iter().skip(1)).filter_map(|path| Some(path.parent()?.to_owned())),
        );
        let mut likely: Vec<PathBuf> = wanted.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        likely.retain(|folder| rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok());
        let mut roots = overlays::roots(&likely);
        roots.retain(|root| !sandbox.is_writable(root));
        let mut writable = sandbox.writable.clone();
        writable.sort();
        let has_user_namespace = NEEDS_USER_NAMESPACE.unwrap_or(true);
        let mut hidden = sandbox.hidden.clone();
        hidden.retain(|output| !named.iter().any(|file| file.starts_with(output)));
        Self { has_user_namespace, stage, roots, likely, writable, hidden }
    }

    /// Whether a file can be laid into `folder`. Some file systems take no overlay, so this is tried.
    pub(crate) fn can_overlay(&self, folder: &Path) -> bool {
        let is_real = self.writable.iter().any(|writable| folder.starts_with(writable));
        if is_real || !self.roots.iter().any(|root| folder.starts_with(root)) {
            return false;
        }
        let probe = folder.join(".ddset-probe");
        let laid = Some((probe.clone(), Entry::file("", [])));
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"[ -e "$0" ]"#]).arg(probe).stdin(Stdio::null()).stderr(Stdio::null());
        prepare(&mut command, self.steps(&Scene { laid, working_folder: "/".into(), ..Scene::default() }));
        command.status().is_ok_and(|status| status.success())
    }

    pub(crate) fn steps(&self, scene: &Scene) -> Vec<Step> {
        // Landlock keeps signals in at no cost. An older kernel needs a namespace of process ids for that.
        let has_process_namespace = !landlock::guards_signals();
        let mut steps = self.namespaces(has_process_namespace);
        let mut mounted: Vec<(&Path, &Path)> = vec![("/proc".as_ref(), "/proc".as_ref())];
        mounted.extend(self.writable.iter().chain(&scene.own).map(|path| (&**path, &**path)));
        mounted.extend(scene.stand_in.iter().map(|(copy, place)| (&**copy, &**place)));
        // What lies deeper is mounted later, or it would be covered.
        mounted.sort_by_key(|(_, place)| place.components().count());
        steps.extend(mounted.iter().rev().map(|(source, _)| Step::Take(c_path(source))));
        steps.push(Step::MakeMountsReadOnly);
        steps.extend(scene.alias.iter().map(|(source, _)| Step::Take(c_path(source))));

        let options = c"mode=700".to_owned();
        steps.push(Step::Mount { kind: c"tmpfs", target: c_path(&self.stage), options, is_needed: true });
        steps.push(Step::ChangeFolder(c_path(&self.stage)));
        for (number, root) in self.roots.iter().enumerate() {
            self.overlay(root, number, scene, &mut steps);
        }

        steps.extend(scene.alias.iter().map(|(_, place)| Step::Put(c_path(place))));
        steps.extend(mounted.iter().map(|(_, place)| Step::Put(c_path(place))));
        if has_process_namespace {
            steps.push(Step::EnterProcessNamespace);
            let options = CString::default();
            steps.push(Step::Mount { kind: c"proc", target: c_path("/proc"), options, is_needed: false });
        }
        steps.push(Step::ChangeFolder(c_path(&scene.working_folder)));
        steps.extend(geteuid().is_root().then_some(Step::GiveUp(DANGEROUS)));
        steps
    }

    fn namespaces(&self, has_process_namespace: bool) -> Vec<Step> {
        let mut flags = UnshareFlags::NEWNS;
        flags.set(UnshareFlags::NEWUSER, self.has_user_namespace);
        flags.set(UnshareFlags::NEWPID, has_process_namespace);
        let mut steps = vec![Step::Unshare(flags)];
        if self.has_user_namespace {
            let (user, group) = (geteuid().as_raw(), getegid().as_raw());
            steps.push(write("/proc/self/setgroups", "deny".to_owned()));
            steps.push(write("/proc/self/uid_map", format!("{user} {user} 1")));
            steps.push(write("/proc/self/gid_map", format!("{group} {group} 1")));
        }
        steps.push(Step::MakeMountsPrivate);
        steps
    }

    /// The steps for one overlay. They are taken in the stage, which the overlay may cover.
    fn overlay(&self, root: &Path, number: usize, scene: &Scene, steps: &mut Vec<Step>) {
        let (upper, work) = (format!("upper{number}"), format!("work{number}"));
        let in_upper = |path: &Path| Some(c_path(Path::new(&upper).join(path.strip_prefix(root).ok()?)));
        let laid = scene.laid.as_ref().filter(|(path, _)| path.starts_with(root));
        let mut hidden: Vec<&PathBuf> = self.hidden.iter().chain(&scene.hidden).collect();
        hidden.retain(|&path| path.starts_with(root) && laid.is_none_or(|(own, _)| own != path));

        let parents = hidden.iter().copied().chain(laid.map(|(path, _)| path)).filter_map(|path| path.parent());
        let mut folders = BTreeMap::new();
        for deepest in self.likely.iter().map(PathBuf::as_path).chain(parents).chain([root]) {
            folders.extend(deepest.ancestors().filter_map(|folder| Some((folder, in_upper(folder)?))));
        }
        for (folder, path) in folders {
            let real = folder.metadata().ok();
            let mode = Mode::from_raw_mode(real.as_ref().map_or(0, MetadataExt::mode)) | Mode::RWXU;
            let owner = real.map(|real| (Uid::from_raw(real.uid()), Gid::from_raw(real.gid())));
            steps.push(Step::Folder { path, mode, owner: owner.filter(|_| !self.has_user_namespace) });
        }
        steps.extend(hidden.into_iter().filter_map(|path| in_upper(path)).map(Step::Whiteout));
        if let Some((path, entry)) = laid.and_then(|(path, entry)| Some((in_upper(path)?, entry))) {
            let age = entry.time().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let time = age.try_into().unwrap_or_default();
            let times = Timestamps { last_access: time, last_modification: time };
            steps.push(Step::Write { path: path.clone(), bytes: entry.bytes.clone() });
            steps.push(Step::Stamp { path, mode: Mode::from_raw_mode(entry.mode), times });
        }
        steps.push(Step::Folder { path: c_path(&work), mode: Mode::RWXU, owner: None });

        let lower = root.as_os_str().as_bytes().replace(r"\", r"\\").replace(",", r"\,").replace(":", r"\:");
        let more = if self.has_user_namespace { "userxattr" } else { "redirect_dir=on" };
        let options = [format!("{more},upperdir={upper},workdir={work},lowerdir=").into_bytes(), lower].concat();
        let options = CString::new(options).unwrap_or_default();
        steps.push(Step::Mount { kind: c"overlay", target: c_path(root), options, is_needed: laid.is_some() });
    }
}
