//! Loads a unit's own files, and any other file that it is asked for.

mod archives;
mod readings;
mod size;

use std::io::ErrorKind;
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::content::Content;
use super::dependencies::Dependencies;
use super::files::Skipped;
use super::{Closed, Contents, File, Layout, Location, Obstacle, Reach, Room, Unit, opaque};
use crate::catalog::agent_files::Form;
use crate::facts::Trigger;
use crate::finding::Id;
use crate::limits;
use crate::source::archive::{self, Allowance};
use crate::source::{Entry, EntryKind, Need, Resolved, Tree};
use crate::syntax::{Format, Language};
use crate::text::{self, Text, paths};

/// What units are loaded from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub tree: &'a Tree,
    pub layout: &'a Layout,
    pub contents: &'a Contents,
    pub shared: &'a SharedFiles,
    /// Whether the units' dependencies are wanted.
    pub is_compared: bool,
}

/// The files of one tree that a unit has read from outside its folder, so that the next unit need not.
#[derive(Default)]
pub struct SharedFiles {
    contents: Mutex<FxHashMap<String, Weak<Content>>>,
    pub(super) task_files: super::claims::TaskFiles,
}

pub(super) struct Loader<'a> {
    pub tree: &'a Tree,
    pub layout: &'a Layout,
    pub location: &'a Location,
    contents: &'a Contents,
    shared: &'a SharedFiles,
    pub unit: Unit,
    /// The files that a client loads by itself.
    pub roots: Vec<String>,
    forms: FxHashMap<&'a str, Form>,
    /// The files that did not seem to be text, and the languages that some have since been tried as.
    passed_over: FxHashMap<String, Reach>,
    salvaged: FxHashSet<(String, Language)>,
    /// Each path that has been dealt with, and its file if it gave one.
    taken: FxHashMap<String, Option<usize>>,
    bytes: usize,
    marks: usize,
    room: Room,
    /// It has outgrown its room, so nothing more is read.
    pub is_too_large: bool,
    allowance: Allowance,
}

impl<'a> Loader<'a> {
    /// With the files that ship with the unit.
    pub fn new(sources: Sources<'a>, location: &'a Location, room: Room) -> Self {
        let mut loader = Self::with_entry(sources, location, room);
        if location.is_skill() {
            loader.load_folder();
        }
        loader.load_parts();
        loader
    }

    pub fn with_entry(sources: Sources<'a>, location: &'a Location, room: Room) -> Self {
        let Sources { tree, layout, contents, shared, is_compared } = sources;
        let mut loader = Self {
            tree,
            layout,
            location,
            contents,
            shared,
            unit: Unit::default(),
            taken: FxHashMap::default(),
            roots: vec![location.file.clone()],
            forms: location.parts.iter().map(|part| (part.path.as_str(), part.form)).collect(),
            passed_over: FxHashMap::default(),
            salvaged: FxHashSet::default(),
            bytes: 0,
            marks: 0,
            room,
            is_too_large: false,
            allowance: Allowance::default(),
        };
        loader.unit.dependencies = Dependencies::new(location, is_compared);
        loader.load_entry();
        loader
    }

    fn load_entry(&mut self) {
        let path = &self.location.file;
        self.taken.insert(path.clone(), Some(0));
        match self.resolve(path) {
            Resolved::Entry(entry) => {
                self.taken.insert(entry.path.clone(), Some(0));
                self.read(path, &entry, &Reach::Entry);
            }
            Resolved::Missing | Resolved::Loop => self.skip(path, Obstacle::Dangling, String::new()),
            lost @ (Resolved::Folder(_) | Resolved::Outside) => {
                let obstacle = match (lost, self.tree.get(path).map(|entry| entry.kind.clone())) {
                    (Resolved::Outside, Some(EntryKind::Link(target))) => outside(&target),
                    _ => Obstacle::Blocked(Skipped::NO_FILE.to_owned()),
                };
                self.skip(path, obstacle, String::new());
            }
        }
        if self.unit.files.is_empty() {
            let format = self.format_of(path, "", &Reach::Entry);
            self.add(path, self.contents.get(Text::default(), format), &Reach::Entry);
        }
    }

    fn load_folder(&mut self) {
        let (tree, dir) = (self.tree, &self.location.dir);
        for entry in tree.under(dir).iter() {
            // A nested skill that is excluded, or only test data, still ships inside this one.
            if self.layout.owner(&entry.path).is_some_and(|owner| owner.dir == *dir) {
                self.take(entry, &Reach::Folder);
            }
        }
        for entry in tree.under_other_case(dir) {
            self.take(entry, &Reach::OtherCase);
        }
    }

    fn load_parts(&mut self) {
        for part in &self.location.parts {
            self.unit.dependencies.note(&part.path);
            let is_script = part.form == Form::Script;
            if let Some(entry) = self.tree.get(&part.path) {
                self.take(&entry, if is_script { &Reach::Folder } else { &Reach::Plugin });
            }
            if !is_script {
                self.roots.push(part.path.clone());
            }
        }
    }

    fn resolve(&mut self, path: &str) -> Resolved<'a> {
        self.tree.resolve(path, &mut |path| self.unit.dependencies.note(path))
    }

    /// Adds an entry, unless it is here already.
    pub fn take(&mut self, entry: &Entry, reach: &Reach) {
        // Another skill's audit reads what a link shows of it.
        let is_anothers = |owner: &Location| owner.dir != self.location.dir && !owner.fixture;
        if self.is_too_large
            || self.has(&entry.path)
            || matches!(reach, Reach::Linked(_)) && self.layout.owner(&entry.path).is_some_and(is_anothers)
        {
            return;
        }
        self.taken.insert(entry.path.clone(), None);
        let EntryKind::Link(target) = &entry.kind else { return self.read(&entry.path, entry, reach) };
        let linked = Reach::Linked(entry.path.clone());
        match self.resolve(&entry.path) {
            Resolved::Entry(found) => self.take(&found, &linked),
            Resolved::Folder(folder) if !paths::within(&folder, &entry.path) => {
                self.unit.dependencies.note_folder(&folder);
                for found in self.tree.under(&folder).iter() {
                    self.take(found, &linked);
                }
            }
            Resolved::Outside => self.skip_link(&entry.path, target.clone()),
            Resolved::Folder(_) | Resolved::Missing | Resolved::Loop => {}
        }
    }

    /// Adds another unit's entry as the code that this unit runs it as. The other's audit reads it as prose.
    pub fn take_as_code(&mut self, path: &str, language: Language, reach: &Reach) {
        self.taken.insert(path.to_owned(), None);
        self.resolve(path);
        if let Some(text) = self.tree.text(path) {
            self.admit_as(path, text, Format::Code(language), reach);
        }
    }

    fn read(&mut self, path: &str, entry: &Entry, reach: &Reach) {
        if let Some(content) = self.read_by_another(path, reach) {
            if self.make_room(path, &content.text, content.marks, content.format) {
                self.add(path, content, reach);
            }
            return;
        }
        match self.bytes_of(entry) {
            Ok(bytes) => self.open(path, bytes, reach),
            Err(obstacle) => self.skip(path, obstacle, String::new()),
        }
    }

    fn read_by_another(&self, path: &str, reach: &Reach) -> Option<Arc<Content>> {
        if !*text::SHORTCUTS || matches!(reach, Reach::Entry | Reach::Folder) {
            return None;
        }
        let content = self.shared.contents.lock().get(path)?.upgrade()?;
        (content.format == self.format_of(path, content.source(), reach)).then(|| self.contents.keep(content))
    }

    fn bytes_of(&mut self, entry: &Entry) -> Result<Vec<u8>, Obstacle> {
        let reason = match &entry.kind {
            EntryKind::Submodule => return Err(Obstacle::Elsewhere(Closed::Submodule.reason())),
            EntryKind::Unreadable(reason) => reason.clone(),
            _ => match self.tree.read_for(entry, Need::Listed) {
                Ok(bytes) => return Ok(bytes),
                Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                    let most = limits::FILE_BYTES >> 20;
                    return Err(Obstacle::Blocked(format!("it is over the limit of {most} MiB for a file")));
                }
                Err(error) if error.kind() == ErrorKind::PermissionDenied => "permission denied".to_owned(),
                Err(error) => error.to_string(),
            },
        };
        self.unit.had_read_error = true;
        Err(Obstacle::Blocked(format!("it cannot be read: {reason}")))
    }

    fn open(&mut self, path: &str, bytes: Vec<u8>, reach: &Reach) {
        if archive::is_archive(&bytes) && path != self.location.file {
            // A few bytes can unpack to any size.
            if self.fits(0, limits::SKILL_BYTES) {
                self.passed_over.insert(path.to_owned(), reach.clone());
                self.unpack(path, &bytes, reach);
            }
            return;
        }
        let decoded = if opaque::is_bytecode(path) { Err(bytes) } else { Text::decode(bytes) };
        match decoded {
            Ok(text) => self.admit(path, text, reach),
            Err(bytes) => {
                self.passed_over.insert(path.to_owned(), reach.clone());
                let obstacle = opaque::classify(path, &bytes);
                let digest = if obstacle == Obstacle::NotText { String::new() } else { Id::of([bytes]).to_string() };
                self.skip(path, obstacle, digest);
            }
        }
    }

    fn admit(&mut self, path: &str, text: Text, reach: &Reach) {
        let format = self.format_of(path, text.as_str(), reach);
        self.admit_as(path, text, format, reach);
    }

    fn admit_as(&mut self, path: &str, mut text: Text, format: Format, reach: &Reach) {
        if opaque::is_lfs_pointer(text.as_str()) {
            let obstacle = Obstacle::Elsewhere("it is a Git LFS pointer, not the file itself".to_owned());
            return self.skip(path, obstacle, Id::of([text.as_str()]).to_string());
        }
        if !self.make_room(path, &text, text::marks(text.as_str()), format) {
            return;
        }
        // Only a shell minds, and a checkout on Windows must not make every file differ from its commit.
        text.has_crlf = text.has_crlf && format == Format::Code(Language::Shell) && !self.tree.is_stored_with_lf(path);
        let content = self.contents.get(text, format);
        if !matches!(reach, Reach::Entry | Reach::Folder) && !self.passed_over.contains_key(path) {
            self.shared.contents.lock().insert(path.to_owned(), Arc::downgrade(&content));
        }
        self.add(path, content, reach);
    }

    fn is_prompt(&self, path: &str, reach: &Reach) -> bool {
        self.forms.get(path).is_some_and(|form| form.is_prompt()) || matches!(reach, Reach::Included { .. })
    }

    fn format_of(&self, path: &str, text: &str, reach: &Reach) -> Format {
        if self.forms.get(path).is_some_and(|form| form.is_data(path)) {
            Format::Settings
        } else if self.is_prompt(path, reach) {
            Format::Markdown
        } else {
            Format::of(path, text)
        }
    }

    fn add(&mut self, path: &str, content: Arc<Content>, reach: &Reach) {
        let form = self.forms.get(path).copied();
        self.taken.insert(path.to_owned(), Some(self.unit.files.len()));
        self.unit.files.push(File {
            path: path.to_owned(),
            content,
            also: Vec::new(),
            all_facts: OnceLock::new(),
            all_notable: OnceLock::new(),
            parts: None,
            own: paths::within(&self.location.dir, path) || form == Some(Form::Script),
            form,
            instructs: self.is_prompt(path, reach),
            reached: false,
            is_only_described: false,
            reach: reach.clone(),
            unasked: started_by(path, form),
        });
    }

    pub fn skip(&mut self, path: &str, obstacle: Obstacle, digest: String) {
        self.unit.skipped.push(Skipped { path: path.to_owned(), obstacle, digest });
    }

    fn skip_link(&mut self, path: &str, target: String) {
        self.skip(path, outside(&target), target);
    }

    pub fn has(&self, path: &str) -> bool {
        self.taken.contains_key(path)
    }

    pub fn index_of(&self, path: &str) -> Option<usize> {
        *self.taken.get(path)?
    }
}

fn outside(target: &str) -> Obstacle {
    Obstacle::Outside { target: target.to_owned(), reason: Closed::LeavesTree(target.to_owned()).reason() }
}

/// What runs a file for its name or its place alone.
fn started_by(path: &str, form: Option<Form>) -> Option<Trigger> {
    match paths::name(path) {
        _ if form == Some(Form::Extension) => Some(Trigger::Hook),
        "setup.py" => Some(Trigger::Install),
        "conftest.py" => Some(Trigger::TestCollection),
        "sitecustomize.py" | "usercustomize.py" => Some(Trigger::PythonStart),
        name => name.ends_with(".pth").then_some(Trigger::PythonStart),
    }
}
