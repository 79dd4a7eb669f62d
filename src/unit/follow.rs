//! Takes in what a unit runs, imports or is told to read, and works out which of its files are live.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::load::Loader;
use super::resolver::Resolver;
use super::search::{Search, is_python_import};
use super::{Contents, File, Layout, Location, Obstacle, Reach, Reference, Target, Unit};
use crate::catalog::files::{is_project_file, is_skill_file};
use crate::facts::{Act, Anchor, How, Manner, Trigger, Use};
use crate::finding::Liveness;
use crate::source::Tree;
use crate::syntax::{Format, Language};
use crate::text::{among, paths};

impl Unit {
    pub fn load(tree: &Tree, layout: &Layout, location: &Location, contents: &Contents) -> Self {
        let mut loader = Loader::new(tree, layout, location, contents);
        Follower::new(&mut loader).follow().mark();
        loader.unit
    }

    /// The paths outside a unit whose state shapes it. No file is analysed for this.
    pub fn probes(tree: &Tree, layout: &Layout, location: &Location, contents: &Contents) -> BTreeSet<String> {
        let mut loader = Loader::new(tree, layout, location, contents);
        Follower::new(&mut loader).follow();
        loader.unit.probes
    }
}

/// A place in a file that leads to other files.
struct Lead {
    at: usize,
    /// Shared, since a thousand files can each name a thousand.
    to: Rc<[String]>,
    liveness: Liveness,
}

struct Follower<'a, 'b> {
    loader: &'b mut Loader<'a>,
    resolver: Resolver<'a>,
    search: Search<'a>,
    /// By file.
    leads: Vec<Vec<Lead>>,
    by_tail: FxHashMap<String, Rc<[String]>>,
    /// Files whose uses are to be looked at, for the first time or in a new light.
    pending: VecDeque<usize>,
    /// Documents whose links are all to be followed.
    swept: FxHashSet<usize>,
    /// Other skills' entries that are given to an interpreter.
    run_entries: BTreeSet<String>,
}

impl<'a, 'b> Follower<'a, 'b> {
    pub fn new(loader: &'b mut Loader<'a>) -> Self {
        let (tree, location) = (loader.tree, loader.location);
        let plugins = loader.layout.manifests.plugins_above(&location.dir).collect();
        Self {
            resolver: Resolver::new(tree, location, loader.unit.own_paths(location)),
            search: Search::new(tree, location, plugins, &loader.layout.homes),
            loader,
            leads: Vec::new(),
            by_tail: FxHashMap::default(),
            pending: VecDeque::new(),
            swept: FxHashSet::default(),
            run_entries: BTreeSet::new(),
        }
    }

    pub fn follow(mut self) -> Self {
        let mut module_folders = 0;
        loop {
            if self.leads.len() < self.loader.unit.files.len() {
                self.pending.push_back(self.leads.len());
                self.leads.push(Vec::new());
                self.mentions(self.leads.len() - 1);
            } else if let Some(index) = self.pending.pop_front() {
                self.uses(index, |_| true);
            } else if module_folders < self.search.module_folders.len() {
                // One script's `sys.path` holds for the imports of all.
                module_folders = self.search.module_folders.len();
                (0..self.leads.len()).for_each(|index| self.uses(index, is_python_import));
            } else {
                break;
            }
        }
        for path in &self.run_entries {
            self.loader.skip(path, Obstacle::Program("it is another skill's entry, and is run as code"), String::new());
        }
        if self.search.is_spent() {
            let why = "it runs or reads more paths than can be followed".to_owned();
            self.loader.skip(
                &paths::join(self.search.dir, "*"),
                Obstacle::Blocked(why),
                self.loader.unit.digest().to_string(),
            );
        }
        self.loader.unit.probes.append(&mut self.search.probes);
        self
    }

    /// Marks which files are live, and which run unasked.
    pub fn mark(mut self) {
        self.mark_reached();
        self.mark_unasked();
    }

    fn mentions(&mut self, index: usize) {
        let file = &self.loader.unit.files[index];
        let (from, content) = (file.path.clone(), Arc::clone(&file.content));
        for (number, mention) in content.mentions().iter().enumerate() {
            let Some((key, target)) = self.resolver.resolve(&from, mention, &mut self.loader.unit.probes) else {
                continue;
            };
            let is_at_plugin_root = target == Target::Missing
                && self.resolver.is_at_plugin_root(&key, mention, &mut self.loader.unit.probes);
            let reference = Reference { file: index, mention: number, key, target, is_at_plugin_root };
            let to = match &reference.target {
                Target::Found(path) | Target::OtherCase(path) => {
                    if !self.loader.has(path) && self.is_needed(&reference, path) {
                        self.take(path, Reach::Used { by: index, span: mention.span.clone(), how: mention.how });
                    }
                    Rc::from([path.clone()])
                }
                // An agent finds a file that is named without its folder.
                Target::Missing => self.ending_with(&mention.path),
            };
            let liveness = if mention.how == How::Names { Liveness::Named } else { Liveness::Live };
            self.leads[index].push(Lead { at: mention.span.start, to, liveness });
            self.loader.unit.references.push(reference);
        }
    }

    fn ending_with(&mut self, tail: &str) -> Rc<[String]> {
        let find = || self.resolver.ending_with(tail).cloned().collect();
        Rc::clone(self.by_tail.entry(tail.to_owned()).or_insert_with(find))
    }

    /// Whether a mention alone brings in `path` from outside.
    fn is_needed(&self, reference: &Reference, path: &str) -> bool {
        let unit = &self.loader.unit;
        let (file, mention) = (&unit.files[reference.file], reference.mention(unit));
        let is_explicit =
            mention.path.starts_with("../") || !matches!(mention.anchor, Anchor::None | Anchor::Elsewhere);
        let is_comment =
            || file.source()[file.text.line_at(mention.span.start).1].trim_start().starts_with(['#', '/', '*']);
        let is_needed = || match mention.how {
            How::Runs | How::Imports => true,
            How::Reads => is_explicit,
            // A skill that is not being audited, as when one of many is vetted, is not brought in by a bare link.
            How::Links if is_skill_file(path) && self.loader.layout.skill(paths::parent(path)).is_none() => {
                reference.framing(unit).directs
            }
            How::Links => is_document(&mention.path),
            How::Names if file.format == Format::Markdown => {
                is_explicit && is_document(&mention.path) && reference.framing(unit).directs
            }
            // It may be handed to a function that runs it.
            How::Names => (is_explicit || mention.anchor == Anchor::Elsewhere && file.is_script()) && !is_comment(),
        };
        file.ships() && !self.is_audited(path) && is_needed()
    }

    fn is_audited(&self, path: &str) -> bool {
        self.is_audited_entry(path) || self.loader.layout.is_entry(path)
    }

    /// An index or a "see also" does not make another skill part of this one, and it has its own audit.
    fn is_audited_entry(&self, path: &str) -> bool {
        let is_dormant = || self.loader.layout.skill(paths::parent(path)).is_none_or(|skill| skill.fixture);
        is_skill_file(path) && !is_dormant()
    }

    fn uses(&mut self, index: usize, is_wanted: fn(&Use) -> bool) {
        let file = &self.loader.unit.files[index];
        // Settings that were only read set nothing up.
        if file.format == Format::Data && !file.ships() && !file.is_script() {
            return;
        }
        // Only a client expands an import, and only in what it loads.
        let expands = file.instructs || file.form.is_some();
        let is_wanted = |used: &Use| is_wanted(used) && (expands || used.manner != Manner::Include);
        let (from, readings): (_, Vec<_>) = (file.path.clone(), file.readings().cloned().collect());
        for used in readings.iter().flat_map(|content| content.uses()).filter(|used| is_wanted(used)) {
            if self.search.is_spent() {
                return;
            }
            let mut found = self.search.files(&from, used);
            if found.is_empty() && matches!(used.manner, Manner::Script(_) | Manner::Program) {
                found = self.ending_with(used.route.path.trim_start_matches("./"));
                self.search.steps += found.len();
            }
            for path in found.iter() {
                if !self.loader.has(path) && self.is_used(index, used, path) {
                    let (by, span) = (index, used.span.clone());
                    self.take(
                        path,
                        match used.manner {
                            Manner::Include => Reach::Included { by, span },
                            manner => Reach::Used { by, span, how: manner.how() },
                        },
                    );
                }
                self.read_as_used(path, used);
            }
            if !found.is_empty() {
                self.leads[index].push(Lead { at: used.span.start, to: found, liveness: Liveness::Live });
            }
        }
    }

    /// Whether a use brings in `path` from outside.
    fn is_used(&self, index: usize, used: &Use, path: &str) -> bool {
        let (file, route) = (&self.loader.unit.files[index], &used.route);
        // The user's own README is not this repository's.
        let is_ours = route.is_explicit() || !is_project_file(&route.path);
        let is_read = is_ours && (is_document(path) || is_document(&route.path));
        // A project's instructions name its source and its settings all the time, and to read those sets nothing up.
        let is_only_read = matches!(used.manner, Manner::Read | Manner::Consult)
            || matches!(used.manner, Manner::Module(_)) && is_settings(path);
        let is_program = |path: &str, pattern: &str| {
            let extension = paths::extension(path);
            !is_document(pattern)
                && (self.loader.location.is_skill() || extension.is_empty() || Language::named(&extension).is_some())
        };
        match used.manner {
            _ if is_only_read
                && !is_document(path)
                && !self.loader.location.is_skill()
                && self.loader.location.plugin.is_none() =>
            {
                false
            }
            Manner::Script(_) | Manner::Module(_) | Manner::ModuleFolder => true,
            _ if self.is_audited(path) => false,
            Manner::Include => true,
            // A line such as `$ROOT/docs/<name>.md` says where documents are, and starts none.
            Manner::Program => route.is_explicit() || !route.is_pattern() || is_program(path, &route.path),
            Manner::Run => is_ours && (route.is_explicit() || is_runnable(path)),
            Manner::Follow => route.is_explicit() && file.ships() || is_document(path) || is_ours && is_settings(path),
            Manner::Read if file.ships() => is_read || route.is_explicit(),
            Manner::Read => is_read && file.format == Format::Markdown,
            Manner::Consult => file.ships() && is_read && route.path.contains('/'),
        }
    }

    /// Another skill's entry is never read from here, so that an edit to it can affect only that skill.
    fn take(&mut self, path: &str, reach: Reach) {
        if self.is_audited_entry(path) {
            self.run_entries.insert(path.to_owned());
        } else if let Some(entry) = self.loader.tree.get(path) {
            self.loader.take(&entry, &reach);
        }
    }

    /// Reads a file as the language that it is run as, and follows its links if the use is of those too.
    fn read_as_used(&mut self, path: &str, used: &Use) {
        if used.manner == Manner::Include {
            return self.pending.extend(self.loader.include(path).filter(|&index| index < self.leads.len()));
        }
        let has_shebang =
            || self.loader.index_of(path).is_some_and(|index| self.loader.unit.files[index].source().starts_with("#!"));
        let language = match used.manner {
            Manner::Module(_) if among!(&paths::extension(path), "json node") => None,
            Manner::Script(language) | Manner::Module(language) => Some(language),
            // Windows starts a file by its extension, and a line of a listing looks like a command.
            Manner::Program if has_shebang() || among!(&paths::extension(path), "ps1 bat cmd md") => None,
            Manner::Program => Some(Language::Shell),
            _ => None,
        };
        let is_direct = used.manner == Manner::Program;
        self.pending.extend(
            language
                .and_then(|language| self.loader.run_as(path, language, is_direct))
                .filter(|&index| index < self.leads.len()),
        );

        let is_ordered = used.is_sweeping && matches!(used.manner, Manner::Follow | Manner::Read);
        let is_named = paths::name(&used.route.path) == paths::name(path);
        let Some(index) =
            self.loader.index_of(path).filter(|&index| is_ordered && is_named && self.swept.insert(index))
        else {
            return;
        };
        let content = Arc::clone(&self.loader.unit.files[index].content);
        for link in content.mentions().iter().filter(|mention| mention.how == How::Links && is_document(&mention.path))
        {
            if let Some((_, Target::Found(linked))) = self.resolver.resolve(path, link, &mut self.loader.unit.probes)
                && !self.is_audited(&linked)
            {
                self.take(&linked, Reach::Used { by: index, span: link.span.clone(), how: How::Links });
            }
        }
    }

    fn mark_reached(&mut self) {
        let mut liveness: FxHashMap<String, Liveness> = FxHashMap::default();
        let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
        let roots = Lead { at: 0, to: self.loader.roots.as_slice().into(), liveness: Liveness::Live };
        pending.push(&roots);
        while let Some(lead) = pending.pop() {
            if !seen.insert((Rc::as_ptr(&lead.to), lead.liveness)) {
                continue;
            }
            let twins = lead.to.iter().flat_map(|path| self.loader.tree.in_other_case(path)).map(|entry| &entry.path);
            for path in lead.to.iter().chain(twins) {
                let known = liveness.get(path).copied();
                liveness.insert(path.clone(), lead.liveness.max(known.unwrap_or(lead.liveness)));
                if let Some(index) = self.loader.index_of(path).filter(|_| known.is_none()) {
                    self.loader.unit.files[index].reached = true;
                    pending.extend(&self.leads[index]);
                }
            }
        }
        self.loader.unit.liveness = liveness;
    }

    /// A script runs unasked if a hook or the like names it, or a script that does runs it.
    fn mark_unasked(&mut self) {
        let mut pending: Vec<(&Lead, Trigger)> = Vec::new();
        let files = &self.loader.unit.files;
        let is_script = |path: &String| self.loader.index_of(path).is_some_and(|index| files[index].is_script());
        for (file, leads) in files.iter().zip(&self.leads) {
            let mut leads = leads.iter().filter(|lead| lead.liveness == Liveness::Live || lead.to.len() == 1);
            if let Some(when) = file.unasked {
                pending.extend(leads.filter(|lead| lead.liveness == Liveness::Live).map(|lead| (lead, when)));
            } else if may_set_up(file) && leads.clone().any(|lead| lead.to.iter().any(is_script)) {
                let triggers: Vec<_> =
                    file.facts().iter().filter(|found| matches!(found.act, Act::Trigger { .. })).collect();
                pending.extend(leads.by_ref().filter_map(|lead| {
                    Some((lead, triggers.iter().find(|trigger| trigger.span.contains(&lead.at))?.context.unasked?))
                }));
            }
        }
        let mut seen = FxHashSet::default();
        while let Some((lead, when)) = pending.pop() {
            for path in lead.to.iter().take(if seen.insert(Rc::as_ptr(&lead.to)) { usize::MAX } else { 0 }) {
                let Some(index) = self.loader.index_of(path) else { continue };
                let file = &mut self.loader.unit.files[index];
                if file.is_script() && file.unasked.replace(when).is_none() {
                    pending.extend(self.leads[index].iter().map(|lead| (lead, when)));
                }
            }
        }
    }
}

fn may_set_up(file: &File) -> bool {
    file.readings().any(|content| !matches!(content.format, Format::Code(_)))
}

fn is_document(path: &str) -> bool {
    Format::of(path, "{") == Format::Markdown
}

fn is_settings(path: &str) -> bool {
    among!(&paths::extension(path), "json yaml yml toml")
}

/// Whether "run" can be said of the file itself. Of source code it means that some tool is run on it.
fn is_runnable(path: &str) -> bool {
    !among!(&paths::extension(path), "json jsonl yaml yml toml lock tsx jsx go rs java cs c cpp h css html")
}
