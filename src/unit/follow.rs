//! Assembles a unit: from its own files, takes in whatever they run, import or order to be read.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::belonging::{self, is_document};
use super::liveness::{self, Edge};
use super::load::{Loader, Sources};
use super::resolver::Resolver;
use super::search::{Search, is_python_import};
use super::tasks::Runs;
use super::{Location, Obstacle, Reach, Reference, Room, Target, TooLarge, Unit, finder};
use crate::facts::{How, Manner, Mention, Task, Use};
use crate::finding::Liveness;
use crate::syntax::{Format, Language};
use crate::text::paths;

impl Unit {
    pub fn load(sources: Sources<'_>, location: &Location, room: Room) -> Result<Self, TooLarge> {
        let mut loader = Loader::new(sources, location, room);
        let edges = Follower::new(&mut loader).follow()?;
        liveness::mark(&mut loader, &edges);
        finder::settle(sources, location, &mut loader.unit);
        Ok(loader.unit)
    }
}

struct Follower<'a, 'b> {
    loader: &'b mut Loader<'a>,
    resolver: Resolver<'a>,
    search: Search<'a>,
    /// Those that leave each file.
    edges: Vec<Vec<Edge>>,
    by_tail: FxHashMap<String, Rc<[String]>>,
    /// Files whose uses are to be looked at, for the first time or in a new light.
    pending: VecDeque<usize>,
    /// Documents whose links are all to be followed.
    swept: FxHashSet<usize>,
    runs: Runs,
    /// Files from outside that only their tasks have brought in.
    partial: FxHashSet<usize>,
}

impl<'a, 'b> Follower<'a, 'b> {
    fn new(loader: &'b mut Loader<'a>) -> Self {
        let (tree, location) = (loader.tree, loader.location);
        let plugins = loader.layout.manifests.plugins_above(&location.dir).collect();
        Self {
            resolver: Resolver::new(tree, location, loader.unit.own_paths(location)),
            search: Search::new(tree, location, plugins, &loader.layout.homes, loader.unit.dependencies.clone()),
            loader,
            edges: Vec::new(),
            by_tail: FxHashMap::default(),
            pending: VecDeque::new(),
            swept: FxHashSet::default(),
            runs: Runs::default(),
            partial: FxHashSet::default(),
        }
    }

    fn follow(mut self) -> Result<Vec<Vec<Edge>>, TooLarge> {
        let mut module_folders = 0;
        loop {
            if self.loader.is_too_large {
                return Err(TooLarge);
            } else if self.edges.len() < self.loader.unit.files.len() {
                let index = self.edges.len();
                self.pending.push_back(index);
                self.edges.push(Vec::new());
                self.follow_mentions(index);
            } else if let Some(index) = self.pending.pop_front() {
                self.follow_uses(index, |_| true);
            } else if module_folders < self.search.module_folders.len() {
                // One script's `sys.path` holds for the imports of all.
                module_folders = self.search.module_folders.len();
                for index in 0..self.edges.len() {
                    self.follow_uses(index, is_python_import);
                }
            } else {
                break;
            }
        }
        for &index in &self.partial {
            self.loader.unit.files[index].parts = Some(self.runs.parts(index).cloned().unwrap_or_default());
        }
        if self.search.is_spent() || self.runs.is_spent() {
            let obstacle = Obstacle::Blocked("it runs or reads more paths than can be followed".to_owned());
            let digest = self.loader.unit.digest().to_string();
            self.loader.skip(&paths::join(self.search.dir, "*"), obstacle, digest);
        }
        self.loader.unit.dependencies.append(self.search.dependencies);
        Ok(self.edges)
    }

    fn follow_mentions(&mut self, index: usize) {
        let file = &self.loader.unit.files[index];
        let (from, content) = (file.path.clone(), Arc::clone(&file.content));
        // Many skills may run one script, and none of them answers for each place where that names a file.
        let is_borrowed = self.loader.location.is_skill() && !file.ships() && matches!(file.format, Format::Code(_));
        let numbers =
            if is_borrowed { content.distinct_mentions().to_vec() } else { (0..content.mentions().len()).collect() };
        let mut stated = None;
        for number in numbers {
            let mention = &content.mentions()[number];
            let dependencies = &mut self.loader.unit.dependencies;
            let Some((key, target)) = self.resolver.resolve(&from, mention, dependencies) else { continue };
            let is_at_plugin_root =
                target == Target::Missing && self.resolver.is_at_plugin_root(&key, mention, dependencies);
            let is_in_stated_folder = target == Target::Missing
                && self.resolver.is_in_stated_folder(&content, mention, &mut stated, dependencies);
            let reference =
                Reference { file: index, mention: number, key, target, is_at_plugin_root, is_in_stated_folder };
            let to = self.take_mentioned(&reference, mention);
            let liveness = if mention.how == How::Names { Liveness::Named } else { Liveness::Live };
            self.edges[index].push(Edge { at: mention.span.start, to, liveness, is_obeyed: false });
            self.loader.unit.references.push(reference);
        }
    }

    /// Gives the files that the mention leads to.
    fn take_mentioned(&mut self, reference: &Reference, mention: &Mention) -> Rc<[String]> {
        let (tree, meant) = (self.loader.tree, || paths::resolve(&self.loader.location.home, &reference.key));
        let path = &match &reference.target {
            Target::Found(path) | Target::OtherCase(path) => path.clone(),
            Target::Missing => match meant().filter(|path| tree.is_ignored(path) && tree.get(path).is_some()) {
                Some(ignored) => ignored,
                // An agent finds a file that is named without its folder.
                None => return self.ending_with(&mention.path),
            },
        };
        if self.lacks_some_of(path) && belonging::mention_brings_in(self.loader, reference, path) {
            self.make_whole(path);
            self.take(path, &Reach::Used { by: reference.file, span: mention.span.clone(), how: mention.how });
        }
        Rc::from([path.clone()])
    }

    fn lacks_some_of(&self, path: &str) -> bool {
        !self.loader.has(path) || self.loader.index_of(path).is_some_and(|index| self.partial.contains(&index))
    }

    fn make_whole(&mut self, path: &str) {
        if let Some(index) = self.loader.index_of(path).filter(|index| self.partial.remove(index)) {
            self.look_again(vec![index]);
        }
    }

    /// A file that is new is looked at in its turn.
    fn look_again(&mut self, files: Vec<usize>) {
        for index in files {
            if index < self.edges.len() && self.pending.back() != Some(&index) {
                self.pending.push_back(index);
            }
        }
    }

    fn ending_with(&mut self, tail: &str) -> Rc<[String]> {
        if let Some(known) = self.by_tail.get(tail) {
            return Rc::clone(known);
        }
        let found: Rc<[String]> = self.resolver.ending_with(tail).cloned().collect();
        self.by_tail.insert(tail.to_owned(), Rc::clone(&found));
        found
    }

    fn follow_uses(&mut self, index: usize, is_wanted: fn(&Use) -> bool) {
        let file = &self.loader.unit.files[index];
        // Settings that were only read set nothing up.
        let is_only_read = file.format == Format::Data && !file.ships() && !file.is_script();
        let is_by_task = is_only_read || self.partial.contains(&index);
        // Only a client expands an import, and only in what it loads.
        let expands = file.instructs || file.form.is_some();
        let (from, readings): (_, Vec<_>) = (file.path.clone(), file.readings().cloned().collect());
        for used in readings.iter().flat_map(|content| content.uses()) {
            self.search.steps += usize::from(is_by_task);
            if is_by_task && !self.runs.parts(index).is_some_and(|parts| parts.contains(used.span.start)) {
                continue;
            }
            if !self.search.is_spent() && is_wanted(used) && (expands || used.manner != Manner::Include) {
                self.follow_use(index, &from, used);
            }
        }
    }

    fn follow_use(&mut self, index: usize, from: &str, used: &Use) {
        let mut found = self.search.files(from, used);
        if found.is_empty() && used.task.is_none() && matches!(used.manner, Manner::Script(_) | Manner::Program) {
            found = self.ending_with(used.route.path.trim_start_matches("./"));
            self.search.steps += found.len();
        }
        for path in found.iter() {
            if used.task.is_some() || used.includes_tasks() {
                self.follow_task(index, used, path);
                continue;
            }
            if self.lacks_some_of(path) && belonging::use_brings_in(self.loader, index, used, path) {
                self.make_whole(path);
                self.take_used(index, used, path);
            }
            self.read_as_used(path, used);
            self.sweep_links(index, path, used);
        }
        if !found.is_empty() {
            let is_obeyed = !matches!(used.manner, Manner::Read | Manner::Consult);
            self.edges[index].push(Edge { at: used.span.start, to: found, liveness: Liveness::Live, is_obeyed });
        }
    }

    /// Takes in the task that `used` runs, or those of an included file that go with the tasks of the file at `by`.
    fn follow_task(&mut self, by: usize, used: &Use, path: &str) {
        let known = self.loader.unit.files.len();
        if !self.loader.has(path) {
            self.take_used(by, used, path);
        }
        self.read_as_used(path, used);
        let Some(index) = self.loader.index_of(path) else { return };
        if index >= known {
            self.partial.insert(index);
        }
        let files = &self.loader.unit.files;
        let grown = match &used.task {
            Some(task) => self.runs.start(files, index, task),
            None if self.partial.contains(&by) => self.runs.join(files, by, index),
            None => self.runs.start(files, index, Task::ALWAYS),
        };
        self.look_again(grown);
    }

    fn take_used(&mut self, by: usize, used: &Use, path: &str) {
        let span = used.span.clone();
        let reach = match used.manner {
            Manner::Include => Reach::Included { by, span },
            manner => Reach::Used { by, span, how: manner.how() },
        };
        if belonging::is_another_skills_entry(self.loader.layout, path) {
            let language = match used.manner {
                Manner::Script(language) | Manner::Module(language) => language,
                _ => Language::Shell,
            };
            self.loader.take_as_code(path, language, &reach);
        } else {
            self.take(path, &reach);
        }
    }

    fn take(&mut self, path: &str, reach: &Reach) {
        if let Some(entry) = self.loader.tree.get(path) {
            self.loader.take(&entry, reach);
        }
    }

    /// Reads a file as the language that it is run as, or as the instructions that it is imported as.
    fn read_as_used(&mut self, path: &str, used: &Use) {
        let reread = if used.manner == Manner::Include {
            self.loader.include(path)
        } else {
            let is_direct = used.manner == Manner::Program;
            self.language_of_use(path, used).and_then(|language| self.loader.run_as(path, language, is_direct))
        };
        self.pending.extend(reread.filter(|&index| index < self.edges.len()));
    }

    fn language_of_use(&self, path: &str, used: &Use) -> Option<Language> {
        let has_shebang =
            || self.loader.index_of(path).is_some_and(|index| self.loader.unit.files[index].source().starts_with("#!"));
        match used.manner {
            Manner::Module(_) if matches!(paths::extension(path).as_str(), "json" | "node") => None,
            Manner::Script(language) | Manner::Module(language) => Some(language),
            // Windows starts a file by its extension, and a line of a listing looks like a command.
            Manner::Program if matches!(paths::extension(path).as_str(), "ps1" | "bat" | "cmd" | "md") => None,
            Manner::Program => (!has_shebang()).then_some(Language::Shell),
            _ => None,
        }
    }

    /// Takes in the documents that `path` links to, if the use is an order to follow all of those.
    fn sweep_links(&mut self, by: usize, path: &str, used: &Use) {
        let is_ordered = used.is_sweeping && matches!(used.manner, Manner::Follow | Manner::Read);
        if !is_ordered || paths::name(&used.route.path) != paths::name(path) {
            return;
        }
        let Some(index) = self.loader.index_of(path).filter(|&index| self.swept.insert(index)) else { return };
        let content = Arc::clone(&self.loader.unit.files[index].content);
        let links = content.mentions().iter().filter(|mention| mention.how == How::Links && is_document(&mention.path));
        for link in links {
            if let Some((_, Target::Found(linked))) =
                self.resolver.resolve(path, link, &mut self.loader.unit.dependencies)
                && !belonging::has_own_audit(self.loader.layout, &linked)
            {
                self.take(&linked, &Reach::Used { by: index, span: link.span.clone(), how: How::Links });
                let (at, is_obeyed) = (used.span.start, used.manner == Manner::Follow);
                self.edges[by].push(Edge { at, to: Rc::from([linked]), liveness: Liveness::Live, is_obeyed });
            }
        }
    }
}
