//! Looks up each of a unit's claims in its tree.

mod cited;
mod modules;
mod starts;
mod task_files;
mod tasks;

use super::claims::{Answer, Claims};
use super::dependencies::Dependencies;
use super::{File, Location, Reach, Sources, Unit};
use crate::catalog::agent_files::Base;
use crate::catalog::projects::{MANIFESTS, OUTPUT_FOLDERS};
use crate::facts::{Anchor, Route};
use crate::source::{EntryKind, Resolved};
use crate::text::paths;

pub(super) fn settle(sources: Sources<'_>, location: &Location, unit: &mut Unit) {
    if location.fixture {
        return;
    }
    let project = project_of(sources, location);
    let mut finder = Finder { sources, location, project, dependencies: &mut unit.dependencies };
    let mut claims = Claims { project: project.map(str::to_owned), ..Claims::default() };
    // Of a unit for any project, only a comparison can show that it meant this one.
    let is_about_tree = project.is_some() || sources.is_compared;
    for (index, file) in unit.files.iter().enumerate() {
        if sources.is_compared && file.is_script() {
            let mode = sources.tree.get(&file.path).and_then(|entry| sources.tree.is_executable(&entry));
            claims.modes.extend(mode.map(|mode| (file.path.clone(), mode)));
        }
        if !file.reached || !speaks_for_unit(file) {
            continue;
        }
        if is_about_tree {
            claims.paths.extend(finder.cited(index, file));
            claims.tasks.extend(finder.tasks(index, file));
        }
        claims.paths.extend(finder.modules(index, file));
        claims.starts.extend(finder.starts(index, file));
    }
    unit.claims = claims;
}

/// What the project's own documents and tools say is not the unit's word.
fn speaks_for_unit(file: &File) -> bool {
    let is_helper =
        || file.is_script() && file.parts.is_none() && (file.unasked.is_some() || file.path.starts_with('.'));
    (file.ships() || file.instructs || is_helper()) && !file.path.contains("!/")
}

fn project_of<'a>(sources: Sources<'_>, location: &'a Location) -> Option<&'a str> {
    let project = if location.is_skill() {
        // As in `.claude/skills`.
        let is_clients =
            |folder: &&str| paths::name(folder) == "skills" && paths::name(paths::parent(folder)).starts_with('.');
        location
            .folders()
            .flat_map(paths::ancestors)
            .find(is_clients)
            .map(|skills| paths::parent(paths::parent(skills)))
    } else {
        let entry = location.part(&location.file)?;
        (entry.base == Base::Project && !entry.readers.is_empty()).then_some(location.home.as_str())
    }?;
    let is_listed = sources.tree.listed().any(|part| paths::within(part, project));
    (is_listed && !sources.tree.is_whole_machine()).then_some(project)
}

/// Looks things up for one unit, and notes each place that it looked at.
struct Finder<'a> {
    sources: Sources<'a>,
    location: &'a Location,
    project: Option<&'a str>,
    dependencies: &'a mut Dependencies,
}

impl<'a> Finder<'a> {
    /// What git ignores is in no commit, so it is not there. Nothing can be told of a submodule's files.
    fn look_at(&mut self, path: &str) -> Answer {
        let tree = self.sources.tree;
        match tree.resolve(path, &mut |path| self.dependencies.note(path)) {
            Resolved::Entry(entry) if tree.is_ignored(&entry.path) => Answer::Missing,
            Resolved::Folder(folder) if tree.is_ignored(&folder) => Answer::Missing,
            Resolved::Entry(entry) if entry.kind != EntryKind::File && entry.path != path => Answer::Unknown,
            Resolved::Entry(_) | Resolved::Folder(_) => Answer::There,
            Resolved::Outside => Answer::Unknown,
            Resolved::Missing | Resolved::Loop => Answer::Missing,
        }
    }

    fn has(&mut self, path: &str) -> bool {
        self.look_at(path) == Answer::There
    }

    /// Whether something that is not at `path` is to be put there by a build, an installer or the user.
    fn is_made(&mut self, path: &str) -> bool {
        if self.sources.tree.is_output(path, &mut |path| self.dependencies.note(path)) {
            return true;
        }
        let mut folders = paths::ancestors(path).filter(|folder| OUTPUT_FOLDERS.contains(&paths::name(folder)));
        folders.any(|folder| !self.has(folder))
    }

    /// Whether the project's own files are here, and not only its instructions.
    fn has_manifest(&mut self) -> bool {
        self.project.is_some_and(|project| MANIFESTS.iter().any(|name| self.has(&paths::join(project, name))))
    }

    /// The files and folders whose paths end with `tail`.
    fn ending_with<'t>(&mut self, tail: &'t str) -> impl Iterator<Item = &'a str> + use<'a, 't> {
        self.dependencies.note_glob("", &format!("*{tail}"));
        self.sources.tree.ending_with(tail)
    }

    /// The folders that a path with no anchor may start from in `file`, the likeliest first.
    fn bases<'f>(&self, file: &'f File) -> Vec<&'f str>
    where
        'a: 'f,
    {
        let location = self.location;
        let near = [location.home.as_str(), paths::parent(&file.path)];
        let mut bases = Vec::new();
        for base in near.into_iter().chain(location.plugin.as_deref()).chain(self.project).chain([""]) {
            if !bases.contains(&base) {
                bases.push(base);
            }
        }
        bases
    }

    /// Each path that `route` can stand for in `file`. There is none if it starts outside the tree.
    fn places(&self, file: &File, route: &Route) -> Vec<String> {
        let bases = match route.anchor {
            _ if route.is_pattern() => Vec::new(),
            Anchor::None => self.bases(file),
            Anchor::Here => vec![paths::parent(&file.path)],
            Anchor::Skill | Anchor::LikelySkill if self.location.is_skill() => vec![self.location.home.as_str()],
            Anchor::Plugin => Vec::from_iter(self.location.plugin.as_deref()),
            Anchor::Project => self.project.into_iter().flat_map(|project| [project, ""]).collect(),
            _ => Vec::new(),
        };
        bases.into_iter().filter_map(|base| paths::resolve(base, &route.path)).collect()
    }
}

/// Whether `file` is prose that a client loads, or a page of a skill.
fn is_instructions(file: &File) -> bool {
    file.document.is_some() && (file.reach == Reach::Entry || file.instructs || file.own)
}
