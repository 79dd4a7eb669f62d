//! Looks up the scripts, targets and recipes that commands name.

use std::sync::Arc;

use super::Finder;
use crate::catalog::projects::MAKEFILE_SOURCES;
use crate::facts::{Runner, TaskCall, TaskScope};
use crate::limits;
use crate::syntax::{Format, Language};
use crate::text::paths;
use crate::unit::File;
use crate::unit::claims::{Answer, TaskClaim, TaskFile};

impl Finder<'_> {
    pub(super) fn tasks(&mut self, index: usize, file: &File) -> Vec<TaskClaim> {
        // A `package.json` or a Makefile that ships with a skill is no instruction.
        if !matches!(file.format, Format::Markdown | Format::Settings | Format::Code(Language::Shell)) {
            return Vec::new();
        }
        file.summary().calls.iter().filter_map(|call| self.task(index, file, call)).collect()
    }

    /// `None` if the command is run in some folder that the tree does not have.
    fn task(&mut self, index: usize, file: &File, call: &TaskCall) -> Option<TaskClaim> {
        let name = call.name.as_str();
        let searched = match &call.scope {
            TaskScope::Folder => self.task_files_near(file, call)?,
            TaskScope::Package(package) => {
                let mut all = self.all_task_files(call)?;
                all.retain(|file| is_package(file, package));
                all
            }
            TaskScope::Every => self.all_task_files(call)?,
        };
        let defining = |files: &[Arc<TaskFile>]| files.iter().find(|file| file.tasks.contains_key(name)).cloned();
        let (mut answer, mut defined_in) = (Answer::There, defining(&searched));
        // The text may say in any words which folder its commands are for.
        if defined_in.is_none() && call.scope == TaskScope::Folder && self.project.is_some() {
            (answer, defined_in) = (Answer::Elsewhere, defining(&self.all_task_files(call)?));
        }
        if defined_in.is_none() {
            let is_unknown = searched.iter().any(|file| self.does_without(file, call))
                || searched.is_empty() && self.makes_task_file(call);
            answer = if is_unknown { Answer::Unknown } else { Answer::Missing };
        }
        Some(TaskClaim {
            file: index,
            call: call.clone(),
            answer,
            may_be_defined: searched.iter().any(|file| file.is_open),
            is_firm: !searched.is_empty() || answer == Answer::Missing && self.is_built_otherwise(call),
            searched,
            defined_in,
        })
    }

    fn task_files_near(&mut self, file: &File, call: &TaskCall) -> Option<Vec<Arc<TaskFile>>> {
        let mut folders: Vec<String> = call.folders.iter().flat_map(|folder| self.places(file, folder)).collect();
        folders.retain(|folder| self.has(folder));
        if call.has_moved && folders.is_empty() {
            return None;
        }
        if call.may_have_stayed {
            folders.extend(self.bases(file).into_iter().map(str::to_owned));
        }
        let mut found: Vec<Arc<TaskFile>> = Vec::new();
        for folder in &folders {
            let climbed = if call.runner == Runner::Make { 1 } else { usize::MAX };
            let above = paths::ancestors(folder).take(climbed);
            let mut places =
                above.flat_map(|above| call.file_names().filter_map(move |name| paths::resolve(above, name)));
            if let Some(path) = places.find(|path| self.has(path) && !self.sources.tree.is_folder(path))
                && !found.iter().any(|file| file.path == path)
            {
                found.push(self.task_file(&path, call.runner));
            }
        }
        Some(found)
    }

    /// `None` if there are too many to read.
    fn all_task_files(&mut self, call: &TaskCall) -> Option<Vec<Arc<TaskFile>>> {
        let mut all = Vec::new();
        for name in call.file_names() {
            all.extend(self.ending_with(name).take(limits::TASK_FILES + 1));
        }
        all.sort_by_key(|path| (path.len(), *path));
        (all.len() <= limits::TASK_FILES).then(|| all.iter().map(|path| self.task_file(path, call.runner)).collect())
    }

    fn task_file(&mut self, path: &str, runner: Runner) -> Arc<TaskFile> {
        let file = self.sources.shared.task_files.get(self.sources, path, runner);
        for path in &file.looked_at {
            self.dependencies.note(path);
        }
        file
    }

    /// Whether the command may work though `file` has no task of that name.
    fn does_without(&mut self, file: &TaskFile, call: &TaskCall) -> bool {
        let (name, folder) = (call.name.as_str(), paths::parent(&file.path));
        match call.runner {
            Runner::Package if name == "start" => self.has(&paths::join(folder, "server.js")),
            Runner::Package => call.may_be_program && file.dependencies.contains(name),
            Runner::Make | Runner::Just => file.has_pattern_for(name),
        }
    }

    /// Whether the file that is not there is one that a build makes.
    fn makes_task_file(&mut self, call: &TaskCall) -> bool {
        let project = self.project.unwrap_or_default();
        call.runner == Runner::Make && MAKEFILE_SOURCES.iter().any(|name| self.ending_with(name).next().is_some())
            || call.file_names().take(1).any(|name| self.is_made(&paths::join(project, name)))
    }

    /// Whether the project has no file for this runner at all, and has the manifest of some other tool.
    fn is_built_otherwise(&mut self, call: &TaskCall) -> bool {
        let is_at_top = call.scope == TaskScope::Folder && !call.has_moved;
        is_at_top && self.all_task_files(call).is_some_and(|all| all.is_empty()) && self.has_manifest()
    }
}

/// A workspace's package is chosen by its name, with or without its scope, or by its folder.
fn is_package(file: &TaskFile, chosen: &str) -> bool {
    let is_named = |name: &str| name == chosen || paths::name(name) == chosen;
    let folder = chosen.trim_start_matches("./").trim_end_matches('/');
    file.package.as_deref().is_some_and(is_named) || paths::strip_tail(paths::parent(&file.path), folder).is_some()
}
