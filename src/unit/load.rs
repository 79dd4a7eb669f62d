//! Loads a skill's own files, its archives' members, and what it uses from elsewhere in the tree.

use std::io::ErrorKind;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::files::Skipped;
use super::layout::Closed;
use super::manifest::MARKETPLACE;
use super::resolver::Resolver;
use super::{Contents, File, Layout, Location, Obstacle, Reach, Reference, Target, Unit, opaque};
use crate::catalog::files::{PLUGIN_FILES, is_skill_file};
use crate::facts::{Act, Anchor, How, Trigger};
use crate::finding::Id;
use crate::limits;
use crate::source::archive::{self, Allowance, Member, Refusal};
use crate::source::{Entry, EntryKind, Resolved, Tree};
use crate::syntax::Format;
use crate::text::{Text, among, paths};

/// What a plugin sets up to run for every one of its skills.
const PLUGIN_SETTINGS: [&str; 5] = ["hooks/hooks.json", "hooks.json", ".mcp.json", "mcp.json", ".lsp.json"];

impl Unit {
    pub fn load(tree: &Tree, layout: &Layout, location: &Location, contents: &Contents) -> Self {
        let mut loader = Loader {
            tree,
            layout,
            location,
            contents,
            unit: Self::default(),
            taken: FxHashMap::default(),
            bytes: 0,
            allowance: Allowance::default(),
        };
        loader.load_own();
        loader.load_plugin();
        loader.follow();
        loader.unit
    }
}

struct Loader<'a> {
    tree: &'a Tree,
    layout: &'a Layout,
    location: &'a Location,
    contents: &'a Contents,
    unit: Unit,
    /// Each path that has been dealt with, and its file if it gave one.
    taken: FxHashMap<String, Option<usize>>,
    bytes: usize,
    allowance: Allowance,
}

impl Loader<'_> {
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
        for entry in tree.under(&location.dir).iter() {
            // A nested skill that is excluded, or only test data, still ships inside this one.
            if self.layout.owner(&entry.path).is_some_and(|owner| owner.dir == location.dir) {
                self.take(entry, &Reach::Folder);
            }
        }
    }

    fn load_plugin(&mut self) {
        let (manifests, dir) = (&self.layout.manifests, &self.location.dir);
        self.unit.probes.extend(paths::ancestors(dir).map(|folder| paths::join(folder, MARKETPLACE)));
        let settings = manifests.plugins_above(dir).flat_map(|plugin| {
            let usual = PLUGIN_SETTINGS.iter().chain(&PLUGIN_FILES).map(|name| paths::join(plugin, name));
            usual.chain(manifests.settings.get(plugin).into_iter().flatten().cloned())
        });
        for path in settings {
            if let Resolved::Entry(entry) =
                self.tree.resolve(&path, &mut |path| _ = self.unit.probes.insert(path.to_owned()))
            {
                self.take(&entry, &Reach::Plugin);
            }
        }
    }

    /// Adds an entry, unless it is here already or another skill's audit reads it.
    fn take(&mut self, entry: &Entry, reach: &Reach) {
        if self.taken.contains_key(&entry.path)
            || self.layout.owner(&entry.path).is_some_and(|owner| owner.dir != self.location.dir)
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
            _ => self.tree.read(entry).map_err(|error| match error.kind() {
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
        if archive::is_archive(&bytes) && path != self.location.file {
            return self.unpack(path, &bytes, reach);
        }
        let decoded = if opaque::is_bytecode(path) { Err(bytes) } else { Text::decode(bytes) };
        let text = match decoded {
            Ok(text) => text,
            Err(bytes) => {
                let obstacle = opaque::classify(path, &bytes);
                let digest = if obstacle == Obstacle::NotText { String::new() } else { Id::of([bytes]).to_string() };
                return self.skip(path, obstacle, digest);
            }
        };
        let size = text.as_str().len();
        self.bytes += size;
        let obstacle = if size > limits::TEXT_BYTES {
            Obstacle::Blocked(format!("it is over the limit of {} MiB for text", limits::TEXT_BYTES >> 20))
        } else if self.bytes > limits::SKILL_BYTES {
            Obstacle::Blocked(format!("the skill is over the limit of {} MiB of text", limits::SKILL_BYTES >> 20))
        } else if size < 1024 && is_lfs_pointer(text.as_str()) {
            Obstacle::Elsewhere("it is a Git LFS pointer, not the file itself".to_owned())
        } else {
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

    fn add(&mut self, path: &str, text: Text, reach: &Reach) {
        let format = Format::of(path, text.as_str());
        self.taken.insert(path.to_owned(), Some(self.unit.files.len()));
        let name = paths::name(path);
        let unasked = match name {
            "setup.py" => Some(Trigger::Install),
            "conftest.py" => Some(Trigger::TestCollection),
            _ => (among!(name, "sitecustomize.py usercustomize.py") || name.ends_with(".pth"))
                .then_some(Trigger::PythonStart),
        };
        let own = paths::within(&self.location.dir, path);
        self.unit.files.push(File {
            path: path.to_owned(),
            content: self.contents.get(text, format),
            own,
            reached: false,
            reach: reach.clone(),
            unasked,
        });
    }

    fn skip(&mut self, path: &str, obstacle: Obstacle, digest: String) {
        self.unit.skipped.push(Skipped { path: path.to_owned(), obstacle, digest });
    }

    /// Resolves what each file mentions, takes in what it uses from elsewhere, and marks what SKILL.md leads to.
    fn follow(&mut self) {
        let resolver = Resolver::new(self.tree, self.location, self.unit.own_paths(self.location));
        // For each file: the files that it names, and where it names them.
        let mut leads: Vec<Vec<(usize, usize)>> = Vec::new();
        while let Some(file) = self.unit.files.get(leads.len()) {
            let (index, from, content) = (leads.len(), file.path.clone(), Arc::clone(&file.content));
            let mut next = Vec::new();
            for (number, mention) in content.mentions().iter().enumerate() {
                let Some((key, target)) = resolver.resolve(&from, mention, &mut self.unit.probes) else { continue };
                let reference = Reference { file: index, mention: number, key, target };
                if let Target::Found(path) | Target::OtherCase(path) = &reference.target {
                    // An index or a "see also" that links to another skill does not make it part of this one.
                    let only_points = mention.how == How::Names || mention.how == How::Links && is_skill_file(path);
                    let is_used = || {
                        !only_points
                            || content.format != Format::Markdown
                                && (mention.path.contains('/') || mention.anchor != Anchor::None)
                            || reference.framing(&self.unit).directs
                    };
                    if !self.taken.contains_key(path)
                        && is_used()
                        && let Some(entry) = self.tree.get(path)
                    {
                        self.take(&entry, &Reach::Used { by: index, span: mention.span.clone(), how: mention.how });
                    }
                    next.extend(self.taken.get(path).copied().flatten().map(|file| (file, mention.span.start)));
                }
                if reference.target == Target::Missing {
                    // An agent finds a file that is named without its folder.
                    next.extend(
                        resolver
                            .ending_with(&mention.path)
                            .filter_map(|path| Some(((*self.taken.get(path)?)?, mention.span.start))),
                    );
                }
                self.unit.references.push(reference);
            }
            leads.push(next);
        }
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut self.unit.files[index].reached, true) {
                pending.extend(leads[index].iter().map(|(next, _)| next));
            }
        }
        self.mark_unasked(&leads);
    }

    /// A script runs unasked if a hook or the like names it, or a script that does runs it.
    fn mark_unasked(&mut self, leads: &[Vec<(usize, usize)>]) {
        let files = &mut self.unit.files;
        let mut pending: Vec<(usize, Trigger)> = Vec::new();
        for (file, leads) in files.iter().zip(leads).filter(|(file, _)| !matches!(file.format, Format::Code(_))) {
            let mut scripts =
                leads.iter().filter(|(next, _)| matches!(files[*next].format, Format::Code(_))).peekable();
            if scripts.peek().is_some() {
                let triggers: Vec<_> =
                    file.facts().iter().filter(|found| matches!(found.act, Act::Trigger { .. })).collect();
                pending.extend(scripts.filter_map(|(next, at)| {
                    Some((*next, triggers.iter().find(|trigger| trigger.span.contains(at))?.context.unasked?))
                }));
            }
        }
        while let Some((index, when)) = pending.pop() {
            if matches!(files[index].format, Format::Code(_)) && files[index].unasked.replace(when).is_none() {
                pending.extend(leads[index].iter().map(|(next, _)| (*next, when)));
            }
        }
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
