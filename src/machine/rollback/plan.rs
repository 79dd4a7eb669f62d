//! Works out what differs between a unit on disk and its reviewed content.

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::audit::{self, Detail, Selection};
use crate::catalog::files::is_skill_file;
use crate::machine::baseline::Snapshot;
use crate::machine::moving::exists;
use crate::machine::reviewed::{self, Content, Kept, Objects, Reviewed};
use crate::machine::servers;
use crate::machine::sightings::Sightings;
use crate::machine::{Library, Paths};
use crate::policy::state::State;
use crate::source::{Repo, Tree, tree_path};
use crate::text::{diff, join_and, paths};
use crate::unit::Location;

pub enum Wanted {
    /// What is there is only taken away.
    Nothing,
    File {
        bytes: Vec<u8>,
        mode: Option<u32>,
    },
    Link(PathBuf),
    Servers(Vec<u8>),
}

pub struct Step {
    pub path: PathBuf,
    pub wanted: Wanted,
}

pub struct Plan {
    pub name: String,
    /// A skill's or a plugin's folder, and for any other unit its file.
    pub place: PathBuf,
    /// In the order of their paths. There are none if it is as it was reviewed.
    pub steps: Vec<Step>,
    pub notes: Vec<String>,
}

impl Wanted {
    fn is_at(&self, path: &Path) -> bool {
        match self {
            Self::Nothing => !exists(path),
            Self::File { bytes, mode } => {
                is_file(path)
                    && fs::read(path).is_ok_and(|now| now == *bytes)
                    && (mode.is_none() || *mode == reviewed::mode_of(path))
            }
            Self::Link(target) => path.read_link().is_ok_and(|now| now == *target),
            Self::Servers(wanted) => {
                servers::read(path).is_ok_and(|now| servers::steady(&now) == servers::steady(wanted))
            }
        }
    }
}

fn is_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

impl Step {
    /// From what is there to what will be. Empty unless both are text.
    pub fn diff(&self) -> Vec<String> {
        self.versions().map(|(before, after)| diff::unified(&tree_path(&self.path), before, after)).unwrap_or_default()
    }

    pub fn changes_a_secret(&self) -> bool {
        self.versions().is_some_and(|(before, after)| diff::changes_a_secret(&tree_path(&self.path), before, after))
    }

    /// What is there, and what will be.
    fn versions(&self) -> Option<(Vec<u8>, Vec<u8>)> {
        let now = || if is_file(&self.path) { fs::read(&self.path).unwrap_or_default() } else { Vec::new() };
        match &self.wanted {
            Wanted::File { bytes, .. } => Some((now(), bytes.clone())),
            Wanted::Servers(wanted) => {
                Some((servers::steady(&servers::read(&self.path).unwrap_or_default()), servers::steady(wanted)))
            }
            Wanted::Nothing | Wanted::Link(_) => None,
        }
    }
}

impl Plan {
    /// For a unit that the baseline has as `was`. `present` is where it is now, unless it is gone.
    pub fn of(state: &State, dir: &str, was: &Snapshot, present: Option<(&Library, &Location)>) -> Result<Self> {
        let mut plan = Self { name: was.name.clone(), place: dir.into(), steps: Vec::new(), notes: Vec::new() };
        let (mut was, mut now) = (was.clone(), present.and_then(|(library, unit)| snapshot_of(library, unit)));
        if let (Some((library, unit)), Some(now)) = (present, &mut now) {
            for tampered in Sightings::read(state)?.changes(library, unit, &mut was, now) {
                plan.notes.push(format!("The packages in `{}` have changed, so install them again.", tampered.path));
                plan.take_away(plan.place.join(tampered.path));
            }
            plan.take_away_additions(&was, now, library, unit);
        }
        plan.put_back(&Objects::of(state), &was, now.as_ref())?;
        plan.steps.sort_by(|one, other| one.path.cmp(&other.path));
        // Only the outermost of what is taken away needs a step.
        plan.steps.dedup_by(|step, above| matches!(step.wanted, Wanted::Nothing) && step.path.starts_with(&above.path));
        Ok(plan)
    }

    /// For a file that has appeared since the baseline.
    pub fn of_new(library: &Library, unit: &Location) -> Self {
        let place = PathBuf::from(library.absolute(&unit.dir));
        let wanted =
            if library.is_excerpt(&unit.file) { Wanted::Servers(servers::NONE.to_vec()) } else { Wanted::Nothing };
        let steps = Vec::from_iter((!wanted.is_at(&place)).then(|| Step { path: place.clone(), wanted }));
        Self { name: unit.folder.clone().unwrap_or_default(), place, steps, notes: Vec::new() }
    }

    /// For that one of the unit's files.
    pub fn narrowed_to(mut self, file: &Path) -> Self {
        self.steps.retain(|step| file.starts_with(&step.path));
        let name = paths::name(&tree_path(file)).to_owned();
        Self { name, place: file.to_owned(), steps: self.steps, notes: Vec::new() }
    }

    fn take_away(&mut self, path: PathBuf) {
        self.steps.push(Step { path, wanted: Wanted::Nothing });
    }

    /// A file outside the unit may have been there all along, and only be run by it now.
    fn take_away_additions(&mut self, was: &Snapshot, now: &Snapshot, library: &Library, unit: &Location) {
        let added = now.files.keys().filter(|inner| !was.files.contains_key(*inner));
        for path in added.filter_map(|inner| paths::resolve(&unit.home, inner)) {
            if (paths::within(&unit.dir, &path) || unit.part(&path).is_some()) && !library.is_excerpt(&path) {
                self.take_away(library.absolute(&path).into());
            } else {
                let shown = library.shown(Paths::ForPeople)(&path);
                self.notes.push(format!("It has begun to use `{shown}`, which lies outside it and is left there."));
            }
        }
    }

    fn put_back(&mut self, objects: &Objects, was: &Snapshot, now: Option<&Snapshot>) -> Result<()> {
        let listed = was.kept.as_ref().and_then(|id| objects.reviewed(id));
        let is_listed = listed.is_some();
        // Without the list, only a skill's paths can be worked out. Earlier releases recorded nothing but folders.
        ensure!(
            is_listed || was.kept.is_none() || was.files.keys().any(|inner| is_skill_file(inner)),
            "the baseline's copy of `{}` is lost or damaged. Nothing was changed",
            self.name
        );
        let reviewed = listed.unwrap_or_else(|| unlisted(&self.place, was));
        let committed = LazyCell::new(|| commit_of(&self.place, was));
        let (mut steps, mut lost) = (Vec::new(), Vec::new());
        for (inner, Kept { path, content }) in &reviewed {
            let id = was.files.get(inner).map(|recorded| &recorded.id);
            let is_unchanged = id.is_none() || id == now.and_then(|now| Some(&now.files.get(inner)?.id));
            if is_unchanged && (content.is_none() || id.is_none()) {
                continue;
            }
            let from_git = || committed.as_ref().and_then(|commit| commit.read(path, id?));
            let wanted = match content {
                Some(content) => stored(objects, content, path, from_git),
                None if is_listed => None,
                None => of_earlier_release(path, id.and_then(|id| objects.read(id)).or_else(from_git)),
            };
            match wanted {
                Some(wanted) => steps.extend(self.steps_to(path, wanted, &reviewed)?),
                None => lost.push(format!("`{inner}`")),
            }
        }
        let why = if was.kept.is_none() { ", since an earlier release made it" } else { "" };
        ensure!(
            lost.is_empty(),
            "the baseline does not hold what was in {}{why}, and nor does git. Nothing was changed. \
             Install `{}` again, or quarantine it",
            join_and(lost),
            self.name
        );
        drop(committed);
        self.steps.append(&mut steps);
        Ok(())
    }

    /// What must be done for `path` to hold `wanted`. Nothing is written through a link that has replaced a folder.
    fn steps_to(&self, path: &Path, wanted: Wanted, reviewed: &Reviewed) -> Result<Vec<Step>> {
        let was_there = |above: &Path| reviewed.values().any(|kept| kept.path == above);
        let is_no_folder = |above: &&Path| {
            above.parent().is_some() && !is_folder(above) && (exists(above) || above.starts_with(&self.place))
        };
        let obstacle = path.ancestors().skip(1).filter(is_no_folder).filter(|above| !was_there(above)).last();
        let mut steps = Vec::new();
        match obstacle {
            Some(above) if !above.starts_with(&self.place) => {
                bail!("{} is no longer a folder, so nothing was changed", above.display())
            }
            Some(above) => steps.push(Step { path: above.to_owned(), wanted: Wanted::Nothing }),
            None if wanted.is_at(path) => return Ok(steps),
            None => {}
        }
        if matches!(wanted, Wanted::Servers(_)) {
            servers::read(path)?;
        }
        steps.push(Step { path: path.to_owned(), wanted });
        Ok(steps)
    }
}

fn snapshot_of(library: &Library, unit: &Location) -> Option<Snapshot> {
    let (layout, chosen) = (library.layout.clone(), Selection(vec![unit.dir.clone()]));
    let (_, seen) =
        audit::inspect(&library.tree, layout, &library.policy.config, &chosen, Detail::NoFindings, |seen| {
            (seen.location.dir == unit.dir).then(|| Snapshot::of(seen, library, None))
        });
    seen.into_iter().flatten().next()
}

fn stored(
    objects: &Objects,
    content: &Content,
    path: &Path,
    from_git: impl FnOnce() -> Option<Vec<u8>>,
) -> Option<Wanted> {
    Some(match content {
        Content::File { id, mode } => Wanted::File { bytes: objects.read(id).or_else(from_git)?, mode: *mode },
        Content::Link(target) => Wanted::Link(target.clone()),
        Content::Servers(id) if exists(path) => Wanted::Servers(objects.read(id)?),
        // The servers by themselves are a whole file, to which the client adds the rest. They may hold keys.
        Content::Servers(id) => Wanted::File { bytes: objects.read(id)?, mode: cfg!(unix).then_some(0o600) },
    })
}

/// The paths of a snapshot that has no list of its content.
fn unlisted(place: &Path, was: &Snapshot) -> Reviewed {
    let mut reviewed = Reviewed::new();
    for inner in was.files.keys() {
        let mut path = place.to_owned();
        for part in inner.split('/') {
            if part == ".." {
                path.pop();
            } else {
                path.push(part);
            }
        }
        reviewed.insert(inner.clone(), Kept { path, content: None });
    }
    reviewed
}

/// Earlier releases kept small texts for their diffs, with no modes, and a line of their own for what was no file.
fn of_earlier_release(path: &Path, bytes: Option<Vec<u8>>) -> Option<Wanted> {
    let bytes = bytes.filter(|bytes| !bytes.starts_with(b"a link to ") && !bytes.starts_with(b"not read ("))?;
    let usual = cfg!(unix).then_some(if bytes.starts_with(b"#!") { 0o755 } else { 0o644 });
    Some(Wanted::File { bytes, mode: reviewed::mode_of(path).filter(|_| is_file(path)).or(usual) })
}

/// The commit that a unit's repository was at when the unit was recorded.
struct Commit {
    root: PathBuf,
    tree: Tree,
}

fn commit_of(place: &Path, was: &Snapshot) -> Option<Commit> {
    let repo = Repo::discover(place.ancestors().find(|above| above.is_dir())?).ok()??;
    let tree = repo.commit_tree(repo.commit(was.commit.as_ref()?).ok()?).ok()?;
    Some(Commit { root: repo.root()?, tree })
}

impl Commit {
    /// What it has at `path`, if that is the very content that was reviewed.
    fn read(&self, path: &Path, id: &str) -> Option<Vec<u8>> {
        let bytes = self.tree.read_path(&tree_path(path.strip_prefix(&self.root).ok()?))?.ok()?;
        (reviewed::id_of(&bytes) == id).then_some(bytes)
    }
}
