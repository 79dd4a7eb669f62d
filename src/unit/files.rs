//! Everything that one unit's audit takes in.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Location;
use super::claims::Claims;
use super::content::Content;
use super::dependencies::Dependencies;
use crate::catalog::agent_files::Form;
use crate::catalog::files::{is_licence_file, is_skill_file};
use crate::facts::{Act, Fact, How, Trigger};
use crate::finding::{Id, Liveness, Place, UnreadKind};
use crate::syntax::Format;
use crate::text::{Span, Text, paths};

pub struct File {
    pub path: String,
    pub(super) content: Arc<Content>,
    /// The same text as each other format that it is run or loaded as.
    pub(super) also: Vec<Arc<Content>>,
    /// Its facts, and the indices of those that are not routine, unless they are just those of its content.
    pub(super) all_facts: OnceLock<Vec<Fact>>,
    pub(super) all_notable: OnceLock<Vec<usize>>,
    /// All that the unit has of a file from outside, if it only runs some of its tasks.
    pub(super) parts: Option<Parts>,
    /// In the unit's folder.
    pub own: bool,
    /// What a client takes it for, if it is one of the unit's parts.
    pub form: Option<Form>,
    /// A client puts it into the conversation, as a prompt or as an import of one.
    pub instructs: bool,
    /// The entry or a plugin's settings name or use it, or a file that leads to it.
    pub reached: bool,
    /// Only the remarks of an outside document lead to it, and nothing has the agent follow that document.
    pub is_only_described: bool,
    /// When the whole file runs without anyone asking, if it does.
    pub unasked: Option<Trigger>,
    pub reach: Reach,
}

/// Stretches of a file: the end of each, by its start.
#[derive(Clone, Debug, Default)]
pub struct Parts(pub(super) BTreeMap<usize, usize>);

impl Parts {
    pub fn contains(&self, offset: usize) -> bool {
        self.0.range(..=offset).next_back().is_some_and(|(_, end)| offset < *end)
    }

    pub fn of<'a>(&'a self, source: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter_map(|(start, end)| source.get(*start..*end))
    }
}

/// Why a file belongs to its unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It is the file that the client loads.
    Entry,
    /// It ships in the unit's folder.
    Folder,
    /// The client loads it with the plugin.
    Plugin,
    /// Its folder is the unit's own on a disk that ignores letter case.
    OtherCase,
    /// The link at this path leads to it.
    Linked(String),
    /// Another of the unit's files, by its index, names it.
    Used { by: usize, span: Span, how: How },
    /// Another of them has the client put it into the conversation.
    Included { by: usize, span: Span },
}

impl Deref for File {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

/// What a file is to the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Instructs,
    Runs,
    Informs,
}

impl File {
    pub fn place(&self, span: &Span) -> Place {
        Place::new(&self.path, self.text_as_used(), span)
    }

    /// Its text, which knows whether the unit runs it.
    pub fn text_as_used(&self) -> &Text {
        self.also.iter().map(|content| &content.text).find(|text| text.is_run).unwrap_or(&self.text)
    }

    pub(super) fn readings(&self) -> impl Iterator<Item = &Arc<Content>> {
        std::iter::once(&self.content).chain(&self.also)
    }

    /// Its facts in order, by its own format and by any other that it is run as.
    pub fn facts(&self) -> &[Fact] {
        if self.is_just_its_content() {
            return self.content.facts();
        }
        self.all_facts.get_or_init(|| {
            let counts = |fact: &&Fact| self.is_in_use(fact.span.start) || matches!(fact.act, Act::Unanalysed(_));
            let mut facts: Vec<Fact> =
                self.readings().flat_map(|content| content.facts()).filter(counts).cloned().collect();
            facts.sort_by_key(|fact| (fact.span.start, matches!(fact.act, Act::Run(_))));
            facts.dedup();
            facts
        })
    }

    /// Those that are not routine. They are picked out once for all the units that share the content.
    pub fn notable_facts(&self) -> impl Iterator<Item = &Fact> {
        let facts = self.facts();
        let notable = if self.is_just_its_content() { &self.content.notable } else { &self.all_notable };
        let notable = notable.get_or_init(|| (0..facts.len()).filter(|&index| !facts[index].is_routine()).collect());
        notable.iter().map(|&index| &facts[index])
    }

    fn is_just_its_content(&self) -> bool {
        self.also.is_empty() && self.parts.is_none()
    }

    /// Whether what stands at `offset` is the unit's. Of a project's Makefile, only the targets that it runs are.
    pub fn is_in_use(&self, offset: usize) -> bool {
        self.parts.as_ref().is_none_or(|parts| parts.contains(offset))
    }

    /// Of all of it that is in use.
    pub fn digest_in_use(&self) -> Id {
        self.parts.as_ref().map_or(self.digest, |parts| Id::of(parts.of(self.source())))
    }

    /// Whether it is code, or is run as code.
    pub fn is_script(&self) -> bool {
        self.readings().any(|content| matches!(content.format, Format::Code(_)))
    }

    /// Whether it comes with the unit, and is not only used by it.
    pub(super) fn ships(&self) -> bool {
        self.own || !matches!(self.reach, Reach::Used { .. })
    }

    /// Whether a fix may change it: it is the unit's own, and in no archive.
    pub fn is_editable(&self) -> bool {
        self.own && !self.path.contains("!/")
    }

    pub fn role(&self) -> Role {
        match self.format {
            Format::Code(_) => Role::Runs,
            _ if self.instructs => Role::Instructs,
            Format::Settings => Role::Runs,
            _ if self.form == Some(Form::Program) => Role::Runs,
            Format::Data
                if self.own
                    && ["config", "settings"].iter().any(|start| paths::name(&self.path).starts_with(start)) =>
            {
                Role::Runs
            }
            Format::Markdown if self.reach == Reach::Entry || is_skill_file(&self.path) => Role::Instructs,
            _ if self.is_script() => Role::Runs,
            _ => Role::Informs,
        }
    }
}

/// What a mention leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Found(String),
    /// It exists in the skill, under a name in other letter case.
    OtherCase(String),
    Missing,
}

pub struct Reference {
    pub file: usize,
    pub mention: usize,
    /// The path as seen from the skill's folder, however it was written.
    pub key: String,
    pub target: Target,
    /// It is missing where it was looked for, and the plugin's root has that path.
    pub is_at_plugin_root: bool,
    /// It is missing where it was looked for, and is in a folder that its file names.
    pub is_in_stated_folder: bool,
}

/// Why a file was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// An image, a font or other data, which neither runs nor instructs.
    NotText,
    /// It runs, or may hold what does, and cannot be reviewed.
    Program(&'static str),
    /// It could run or instruct, and we cannot see it.
    Blocked(String),
    /// It is a link that leads to nothing, so it holds no text.
    Dangling,
    /// It is kept in another place.
    Elsewhere(String),
    /// It is a link out of the tree.
    Outside { target: String, reason: String },
}

pub struct Skipped {
    pub path: String,
    pub obstacle: Obstacle,
    /// Of the content, where it can be had.
    pub digest: String,
}

impl Skipped {
    pub(super) const NO_FILE: &str = "it is a link that leads to no file here";

    pub fn kind(&self) -> UnreadKind {
        if self.obstacle == Obstacle::NotText { UnreadKind::NotText } else { UnreadKind::Gap }
    }

    pub fn reason(&self) -> &str {
        match &self.obstacle {
            Obstacle::NotText => "it is not text",
            Obstacle::Dangling => Self::NO_FILE,
            Obstacle::Program(reason) => reason,
            Obstacle::Blocked(reason) | Obstacle::Elsewhere(reason) | Obstacle::Outside { reason, .. } => reason,
        }
    }
}

#[derive(Default)]
pub struct Unit {
    /// The entry, such as SKILL.md, comes first. If it could not be read, it is there and empty.
    pub files: Vec<File>,
    pub skipped: Vec<Skipped>,
    pub references: Vec<Reference>,
    pub claims: Claims,
    pub dependencies: Dependencies,
    /// Of each path that something leads to.
    pub(super) liveness: FxHashMap<String, Liveness>,
    searched_bytes: AtomicUsize,
    /// Some file was there and could not be read, so it may load otherwise another time.
    pub(super) had_read_error: bool,
}

impl Unit {
    pub fn main(&self) -> &File {
        &self.files[0]
    }

    pub fn liveness(&self, path: &str) -> Liveness {
        self.liveness.get(path).copied().unwrap_or(Liveness::Unreached)
    }

    /// Whether SKILL.md could be read.
    pub fn has_main(&self) -> bool {
        self.skipped.first().is_none_or(|skipped| skipped.path != self.main().path)
    }

    /// Equal for two bundles of one skill only if the rules would find the same in them.
    pub fn digest(&self) -> Id {
        let files = self.files.iter().map(|file| {
            let formats: Vec<Format> = file.readings().map(|content| content.format).collect();
            let standing =
                (file.text.encoding, file.text.has_crlf, self.liveness(&file.path), file.unasked, file.instructs);
            let described = if file.is_only_described { " described" } else { "" };
            format!("{} {} {formats:?} {standing:?}{described}", file.path, file.digest_in_use())
        });
        let skipped = self.skipped.iter().map(|skipped| {
            format!("{} {} {} {:?}", skipped.path, skipped.digest, skipped.reason(), self.liveness(&skipped.path))
        });
        let references = self
            .references
            .iter()
            .map(|it| format!("{} {:?} {} {}", it.key, it.target, it.is_at_plugin_root, it.is_in_stated_folder));
        Id::of(files.chain(skipped).chain(references).chain([self.claims.digest()]))
    }

    /// Each offset at which `file` holds `words`. After very many searches, there are none.
    pub fn search<'a>(&self, file: &'a File, words: &'a str) -> impl Iterator<Item = usize> + 'a {
        let searched = self.searched_bytes.fetch_add(file.source().len(), Ordering::Relaxed);
        let offsets = || memchr::memmem::find_iter(file.source().as_bytes(), words);
        (searched < 4 * crate::limits::SKILL_BYTES).then(offsets).into_iter().flatten()
    }

    /// Whether a search finds `words` more than `times` times.
    pub fn repeats(&self, file: &File, words: &str, times: usize) -> bool {
        self.search(file, words).nth(times).is_some()
    }

    /// The files that a client loads by itself, each with what it knows of them.
    pub fn parts<'a>(&'a self, location: &'a Location) -> impl Iterator<Item = (&'a File, &'a super::AgentFile)> {
        let is_read = |file: &&File| file.form.is_some() && (file.reach != Reach::Entry || self.has_main());
        self.files.iter().filter(is_read).filter_map(|file| Some((file, location.part(&file.path)?)))
    }

    /// The skill's own documents that SKILL.md leads to.
    pub fn documents(&self) -> impl Iterator<Item = &File> {
        let is_document = |file: &&File| file.format == Format::Markdown && !is_licence_file(&file.path);
        self.files[1..].iter().filter(|file| file.reached && file.own).filter(is_document)
    }

    /// Every path in the skill's own folder.
    pub fn own_paths<'a>(&'a self, location: &'a Location) -> impl Iterator<Item = &'a str> {
        let skipped = self.skipped.iter().map(|skipped| skipped.path.as_str());
        self.files
            .iter()
            .map(|file| file.path.as_str())
            .chain(skipped)
            .filter(|path| paths::within(&location.dir, path))
    }
}
