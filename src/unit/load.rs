//! Loads a unit's own files, its archives' members, and any other file that it is asked for.

use std::io::ErrorKind;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Closed;
use super::files::Skipped;

use super::{Contents, File, Layout, Location, Obstacle, Reach, Unit, opaque};
use crate::catalog::agent_files::Form;
use crate::facts::Trigger;
use crate::finding::Id;
use crate::limits;
use crate::source::archive::{self, Allowance, Member, Refusal};
use crate::source::{Entry, EntryKind, Need, Resolved, Tree};
use crate::syntax::{Format, Language};
use crate::text::{self, Text, among, paths};
use crate::turn;

pub(super) struct Loader<'a> {
    pub tree: &'a Tree,
    pub layout: &'a Layout,
    pub location: &'a Location,
    contents: &'a Contents,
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
    allowance: Allowance,
}

impl<'a> Loader<'a> {
    /// With the files that ship with the unit.
    pub fn new(tree: &'a Tree, layout: &'a Layout, location: &'a Location, contents: &'a Contents) -> Self {
        let mut loader = Self {
            tree,
            layout,
            location,
            contents,
            unit: Unit::default(),
            taken: FxHashMap::default(),
            roots: vec![location.file.clone()],
            forms: location.parts.iter().map(|part| (part.path.as_str(), part.form)).collect(),
            passed_over: FxHashMap::default(),
            salvaged: FxHashSet::default(),
            bytes: 0,
            marks: 0,
            allowance: Allowance::default(),
        };
        loader.load_own();
        loader.load_parts();
        loader
    }

    fn load_own(&mut self) {
        let (tree, location) = (self.tree, self.location);
        self.taken.insert(location.file.clone(), Some(0));
        match tree.resolve(&location.file, &mut |path| _ = self.unit.probes.insert(path.to_owned())) {
            Resolved::Entry(entry) => {
                self.taken.insert(entry.path.clone(), Some(0));
                self.read(&location.file, &entry, &Reach::Entry);
            }
            _ => self.skip(
                &location.file,
                Obstacle::Blocked("it is a link that leads to no file here".to_owned()),
                String::new(),
            ),
        }
        if self.unit.files.is_empty() {
            self.add(&location.file, Text::default(), &Reach::Entry);
        }
        if !location.is_skill() {
            return;
        }
        for entry in tree.under(&location.dir).iter() {
            // A nested skill that is excluded, or only test data, still ships inside this one.
            if self.layout.owner(&entry.path).is_some_and(|owner| owner.dir == location.dir) {
                self.take(entry, &Reach::Folder);
            }
        }
        for entry in tree.under_other_case(&location.dir) {
            self.take(entry, &Reach::OtherCase);
        }
    }

    fn load_parts(&mut self) {
        for part in &self.location.parts {
            self.unit.probes.insert(part.path.clone());
            let reach = if part.form == Form::Script { Reach::Folder } else { Reach::Plugin };
            self.tree.get(&part.path).inspect(|entry| self.take(entry, &reach));
            self.roots.extend((part.form != Form::Script).then(|| part.path.clone()));
        }
    }

    /// Adds an entry, unless it is here already.
    pub fn take(&mut self, entry: &Entry, reach: &Reach) {
        // Another skill's audit reads what a link shows of it.
        let is_anothers = |owner: &Location| owner.dir != self.location.dir && !owner.fixture;
        if self.has(&entry.path)
            || matches!(reach, Reach::Linked(_)) && self.layout.owner(&entry.path).is_some_and(is_anothers)
        {
            return;
        }
        self.taken.insert(entry.path.clone(), None);
        let EntryKind::Link(target) = &entry.kind else { return self.read(&entry.path, entry, reach) };
        let linked = Reach::Linked(entry.path.clone());
        let tree = self.tree;
        match tree.resolve(&entry.path, &mut |path| _ = self.unit.probes.insert(path.to_owned())) {
            Resolved::Entry(found) => self.take(&found, &linked),
            Resolved::Folder(folder) if !paths::within(&folder, &entry.path) => {
                tree.under(&folder).iter().for_each(|found| self.take(found, &linked))
            }
            Resolved::Outside => {
                self.skip(&entry.path, Obstacle::Elsewhere(Closed::LeavesTree(target.clone()).reason()), target.clone())
            }
            Resolved::Folder(_) | Resolved::Missing | Resolved::Loop => {}
        }
    }

    fn read(&mut self, path: &str, entry: &Entry, reach: &Reach) {
        let bytes = match &entry.kind {
            EntryKind::Submodule => Err(Obstacle::Elsewhere(Closed::Submodule.reason())),
            EntryKind::Unreadable(reason) => Err(Obstacle::Blocked(format!("it cannot be read: {reason}"))),
            _ => self.tree.read_for(entry, Need::Listed).map_err(|error| match error.kind() {
                ErrorKind::FileTooLarge => {
                    Obstacle::Blocked(format!("it is over the limit of {} MiB for a file", limits::FILE_BYTES >> 20))
                }
                ErrorKind::PermissionDenied => Obstacle::Blocked("it cannot be read: permission denied".to_owned()),
                _ => Obstacle::Blocked(format!("it cannot be read: {error}")),
            }),
        };
        match bytes {
            Ok(bytes) => self.open(path, bytes, reach),
            Err(obstacle) => self.skip(path, obstacle, String::new()),
        }
    }

    fn open(&mut self, path: &str, bytes: Vec<u8>, reach: &Reach) {
        self.weigh(bytes.len());
        if archive::is_archive(&bytes) && path != self.location.file {
            // A few bytes can unpack to any size.
            self.weigh(limits::SKILL_BYTES);
            self.passed_over.insert(path.to_owned(), reach.clone());
            return self.unpack(path, &bytes, reach);
        }
        let decoded = if opaque::is_bytecode(path) { Err(bytes) } else { Text::decode(bytes) };
        let text = match decoded {
            Ok(text) => text,
            Err(bytes) => {
                self.passed_over.insert(path.to_owned(), reach.clone());
                let obstacle = opaque::classify(path, &bytes);
                let digest = if obstacle == Obstacle::NotText { String::new() } else { Id::of([bytes]).to_string() };
                return self.skip(path, obstacle, digest);
            }
        };
        self.admit(path, text, reach);
    }

    /// Waits for the unit's turn if it is heavy, or will be with `more` bytes.
    fn weigh(&mut self, more: usize) {
        if self.unit.turn.is_none() && self.marks.max((self.bytes + more) / 8) > limits::HEAVY_MARKS {
            self.unit.turn = Some(turn::take());
        }
    }

    /// The limit that the unit as a whole has passed.
    fn excess(&self) -> Option<String> {
        let limit = match () {
            () if self.bytes > limits::SKILL_BYTES => format!("{} MiB of text", limits::SKILL_BYTES >> 20),
            () if self.marks > limits::SKILL_MARKS => {
                format!("{} punctuation marks and lines", text::thousands(limits::SKILL_MARKS))
            }
            () => return None,
        };
        Some(format!("the unit is over the limit of {limit}"))
    }

    fn admit(&mut self, path: &str, text: Text, reach: &Reach) {
        let size = text.as_str().len();
        let is_bulk = self.format_of(path, &text, reach) == Format::Data;
        let as_one = if is_bulk { limits::DATA_MARKS_AS_ONE } else { 1 };
        let excess = text::excess(text.as_str(), as_one * limits::TEXT_MARKS);
        if excess.is_none() {
            self.bytes += size;
            self.marks += text::marks(text.as_str()) / as_one;
        }
        let obstacle = if let Some(excess) = excess.or_else(|| self.excess()) {
            Obstacle::Blocked(excess)
        } else if size < 1024 && is_lfs_pointer(text.as_str()) {
            Obstacle::Elsewhere("it is a Git LFS pointer, not the file itself".to_owned())
        } else {
            self.weigh(0);
            return self.add(path, text, reach);
        };
        self.skip(path, obstacle, Id::of([text.as_str()]).to_string());
    }

    /// An archive's members are read as files whose paths go on from its own after `!/`.
    fn unpack(&mut self, path: &str, bytes: &[u8], reach: &Reach) {
        let is_too_deep = path.matches("!/").count() >= limits::ARCHIVE_DEPTH;
        let opened = if is_too_deep {
            Err(Refusal::Unreadable("is inside too many other archives".to_owned()))
        } else {
            archive::open(path, bytes, &mut self.allowance)
        };
        let obstacle = match opened {
            Ok(members) => {
                for (name, member) in members {
                    let inner = format!("{path}!/{name}");
                    match member {
                        Member::File(_) if name.starts_with('/') || paths::resolve("", &name).is_none() => self.skip(
                            &inner,
                            Obstacle::Blocked("it would be unpacked outside its archive's folder".to_owned()),
                            String::new(),
                        ),
                        Member::File(bytes) => self.open(&inner, bytes, reach),
                        Member::Link(target)
                            if target.starts_with('/') || paths::resolve(paths::parent(&name), &target).is_none() =>
                        {
                            self.skip(&inner, Obstacle::Elsewhere(Closed::LeavesTree(target.clone()).reason()), target)
                        }
                        Member::Link(_) | Member::Submodule | Member::Absent(_) => {}
                    }
                }
                return;
            }
            Err(Refusal::Locked) => Obstacle::Program("it is an archive that is locked with a password"),
            Err(Refusal::Unreadable(why)) => Obstacle::Blocked(format!("it {why}")),
        };
        self.skip(path, obstacle, Id::of([bytes]).to_string());
    }

    fn is_prompt(&self, path: &str, reach: &Reach) -> bool {
        self.forms.get(path).is_some_and(|form| form.is_prompt()) || matches!(reach, Reach::Included { .. })
    }

    fn format_of(&self, path: &str, text: &Text, reach: &Reach) -> Format {
        match () {
            () if self.forms.get(path).is_some_and(|form| form.is_data(path)) => Format::Settings,
            () if self.is_prompt(path, reach) => Format::Markdown,
            () => Format::of(path, text.as_str()),
        }
    }

    fn add(&mut self, path: &str, mut text: Text, reach: &Reach) {
        let (form, format) = (self.forms.get(path).copied(), self.format_of(path, &text, reach));
        let instructs = self.is_prompt(path, reach);
        // Only a shell minds, and a checkout on Windows must not make every file differ from its commit.
        text.has_crlf = text.has_crlf && format == Format::Code(Language::Shell) && !self.tree.is_stored_with_lf(path);
        self.taken.insert(path.to_owned(), Some(self.unit.files.len()));
        let name = paths::name(path);
        let unasked = match name {
            _ if form == Some(Form::Extension) => Some(Trigger::Hook),
            "setup.py" => Some(Trigger::Install),
            "conftest.py" => Some(Trigger::TestCollection),
            _ => (among!(name, "sitecustomize.py usercustomize.py") || name.ends_with(".pth"))
                .then_some(Trigger::PythonStart),
        };
        let own = paths::within(&self.location.dir, path) || form == Some(Form::Script);
        self.unit.files.push(File {
            path: path.to_owned(),
            content: self.contents.get(text, format),
            also: Vec::new(),
            all_facts: OnceLock::new(),
            own,
            form,
            instructs,
            reached: false,
            reach: reach.clone(),
            unasked,
        });
    }

    pub fn skip(&mut self, path: &str, obstacle: Obstacle, digest: String) {
        self.unit.skipped.push(Skipped { path: path.to_owned(), obstacle, digest });
    }

    pub fn has(&self, path: &str) -> bool {
        self.taken.contains_key(path)
    }

    pub fn index_of(&self, path: &str) -> Option<usize> {
        *self.taken.get(path)?
    }

    /// Has a file read as `language` too. Gives its index, if that is news. `is_direct` if no interpreter is named.
    pub fn run_as(&mut self, path: &str, language: Language, is_direct: bool) -> Option<usize> {
        if self.taken.get(path) == Some(&None) && self.salvaged.insert((path.to_owned(), language)) {
            self.salvage(path, language, is_direct);
        }
        let index = self.index_of(path)?;
        let is_typed = |language| matches!(language, Language::JavaScript | Language::TypeScript);
        let is_alike =
            matches!(self.unit.files[index].format, Format::Code(own) if is_typed(own) && is_typed(language));
        (!is_alike && self.read_as(index, Format::Code(language))).then_some(index)
    }

    /// Has a file read as instructions. Gives its index, if that is news.
    pub fn include(&mut self, path: &str) -> Option<usize> {
        let index = self.index_of(path)?;
        self.read_as(index, Format::Markdown);
        (!std::mem::replace(&mut self.unit.files[index].instructs, true)).then_some(index)
    }

    /// Gives whether the file was not yet read so.
    fn read_as(&mut self, index: usize, format: Format) -> bool {
        let file = &self.unit.files[index];
        if file.readings().any(|content| content.format == format) {
            return false;
        }
        self.marks += text::marks(file.source());
        if let Some(excess) = text::excess(file.source(), limits::TEXT_MARKS).or_else(|| self.excess()) {
            let (path, digest) = (file.path.clone(), file.digest.to_string());
            self.skip(&path, Obstacle::Blocked(excess), digest);
            return false;
        }
        self.weigh(0);
        let file = &mut self.unit.files[index];
        file.also.push(self.contents.get(file.text.clone(), format));
        true
    }

    /// Reads a file that was passed over for its name or its bytes, since an interpreter minds neither.
    fn salvage(&mut self, path: &str, language: Language, is_direct: bool) -> Option<()> {
        let reach = self.passed_over.get(path)?.clone();
        let bytes = self.tree.read_path(path)?.ok()?;
        let text = match Text::decode(bytes) {
            Ok(text) => text,
            Err(mut bytes) => {
                let is_program = matches!(opaque::classify("", &bytes), Obstacle::Program(_));
                let skipped = self.unit.skipped.iter_mut().find(|skipped| skipped.path == path);
                if let Some(skipped) =
                    skipped.filter(|skipped| skipped.obstacle == Obstacle::NotText && language != Language::TypeScript)
                {
                    skipped.obstacle = Obstacle::Program("it is run, and holds bytes that are not text");
                    skipped.digest = Id::of([&bytes]).to_string();
                }
                // Only a shell goes on past bytes that mean nothing to it.
                if language != Language::Shell || is_direct && is_program {
                    return None;
                }
                bytes.retain(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
                Text::decode(String::from_utf8_lossy(&bytes).into_owned().into_bytes()).ok()?
            }
        };
        self.admit(path, text, &reach);
        Some(())
    }
}

/// Exactly a pointer, with nothing else that a shell or an agent could act on.
fn is_lfs_pointer(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let ["version", "https://git-lfs.github.com/spec/v1", extensions @ .., "oid", oid, "size", size] = &words[..]
    else {
        return false;
    };
    let is_plain = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":-".contains(&byte));
    extensions.iter().chain([oid, size]).all(is_plain)
        && extensions.iter().step_by(2).all(|key| key.starts_with("ext-"))
}
