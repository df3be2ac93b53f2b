//! Where the runs of a test take place: the path at which each finds its candidate, and what confines it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;

use super::scratch::{Folder, Scratch};
use crate::candidate::Candidate;
use crate::child::prepare;
use crate::error::Stop;
use crate::sandbox::landlock::{self, Rights};
use crate::sandbox::view::{Scene, View};
use crate::sandbox::{Mechanism, Place};
use crate::test::Test;

/// What all jobs of a test share.
pub(crate) struct Site {
    pub(super) test: Test,
    pub(super) scratch: Arc<Scratch>,
    pub(super) mechanism: Mechanism,
    view: Option<View>,
    /// Whether a view can lay a file into the original's folder.
    can_lay: bool,
    /// Where a view shows the original of a project that holds the test's script. That script is no candidate.
    alias: Option<Folder>,
    _stage: Folder,
}

/// The surroundings of one run.
pub(super) struct Layout {
    /// The candidate's path, as the test is told it.
    pub(super) input: PathBuf,
    pub(super) scene: Scene,
}

impl Site {
    pub(crate) fn new(test: Test, scratch: Arc<Scratch>) -> Result<Self, Stop> {
        let (mechanism, stage) = (test.sandbox.mechanism()?, scratch.folder("stage")?);
        let named = test.named_files();
        let view = (mechanism == Mechanism::View).then(|| View::new(&test.sandbox, &named, stage.0.clone()));
        let file = test.sandbox.original.as_deref().filter(|path| !path.is_dir());
        let can_lay = view.as_ref().zip(file.and_then(Path::parent)).is_some_and(|(view, home)| view.can_overlay(home));
        let mut site = Self { test, scratch, mechanism, view, can_lay, alias: None, _stage: stage };
        if site.view.is_some() && site.script_in_project().is_some() {
            site.alias = Some(site.scratch.folder("original")?);
        }
        Ok(site)
    }

    pub(super) fn project(&self) -> Option<&Path> {
        self.test.sandbox.original.as_deref().filter(|path| path.is_dir())
    }

    /// The index of the script among the test's words, and its path inside the project.
    fn script_in_project(&self) -> Option<(usize, PathBuf)> {
        let index = self.test.program.script_index()?;
        let script = Path::new(&self.test.program.own_words()[index]).canonicalize().ok()?;
        Some((index, script.strip_prefix(self.project()?).ok()?.to_owned()))
    }

    /// `words` with a path to the script that the candidate does not cover.
    pub(super) fn with_original_script(&self, mut words: Vec<OsString>) -> Vec<OsString> {
        if let Some((alias, (index, script))) = self.alias.as_ref().zip(self.script_in_project())
            && words.get(index) == self.test.program.own_words().get(index)
        {
            words[index] = alias.0.join(script).into();
        }
        words
    }

    /// For a candidate that has been written into `folder`. The run may write to `own`. A test that goes on for many
    /// candidates cannot have each laid anew, so it is given `is_lasting`.
    pub(super) fn layout(&self, candidate: &Candidate, folder: &Path, own: Vec<PathBuf>, is_lasting: bool) -> Layout {
        let (copy, sandbox) = (candidate.path_in(folder), &self.test.sandbox);
        let working_folder = if candidate.is_folder() { copy.clone() } else { folder.to_owned() };
        let mut layout = Layout { input: copy.clone(), scene: Scene { own, working_folder, ..Scene::default() } };
        if self.view.is_none() {
            return layout;
        }
        let home = sandbox.original.as_deref().and_then(Path::parent);
        // What exists only in the candidate, such as a bundle that is being checked, needs the fresh folder.
        let mut beside = candidate.entries().iter().filter(|entry| !candidate.owns(entry) && !entry.is_command());
        let has_all = beside.all(|entry| home.is_some_and(|home| home.join(&entry.path).symlink_metadata().is_ok()));
        let place = if has_all { sandbox.place } else { Place::Fresh };

        if let Some((original, home)) = sandbox.original.as_ref().zip(home) {
            let path = if place == Place::Fresh { original.clone() } else { candidate.path_in(home) };
            if self.can_lay && !is_lasting {
                layout.scene.hidden.push(original.clone());
                layout.scene.laid = Some((path.clone(), candidate.entries()[0].clone()));
            } else {
                layout.scene.stand_in = Some((copy, original.clone()));
            }
            layout.scene.alias = self.alias.as_ref().map(|alias| (original.clone(), alias.0.clone()));
            if place != Place::Fresh && (layout.scene.laid.is_some() || path == *original) {
                layout.scene.working_folder = if candidate.is_folder() { path.clone() } else { home.to_owned() };
                layout.input = path;
            }
        }
        if let (Place::Current, Ok(current)) = (place, std::env::current_dir()) {
            layout.scene.working_folder = current;
        }
        layout
    }

    pub(super) fn spawn(&self, command: &mut Command, scene: &Scene) -> io::Result<Child> {
        match &self.view {
            Some(view) => prepare(command, view.steps(scene)),
            None => _ = command.current_dir(&scene.working_folder),
        }
        match self.mechanism {
            Mechanism::Landlock => {
                let writable = [&scene.own[..], &self.test.sandbox.writable].concat();
                // A build folder with full paths would lead the test back to the original, which always fails.
                let out_of_reach = self.project().map(|project| {
                    let own_files = self.test.named_files().into_iter().chain(scene.own.iter().cloned());
                    (project.to_owned(), own_files.collect())
                });
                landlock::confined(Some(&Rights { writable, out_of_reach }), || command.spawn())
            }
            Mechanism::View if landlock::guards_signals() => landlock::confined(None, || command.spawn()),
            _ => command.spawn(),
        }
    }
}
