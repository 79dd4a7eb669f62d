//! Works out which files in the tree a use can mean. Where it could mean several, it means them all.

use std::collections::BTreeSet;
use std::rc::Rc;

use globset::GlobBuilder;
use rustc_hash::FxHashMap;

use super::dependencies::Dependencies;
use super::{Homes, Location};
use crate::catalog::places::{is_in_system_program, is_launcher};
use crate::facts::{Anchor, How, Manner, Route, Use};
use crate::limits;
use crate::source::{Resolved, Tree};
use crate::syntax::{Format, Language};
use crate::text::paths;

const SCRIPT_ENDINGS: [&str; 9] = ["", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"];

/// All that a search goes by.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    here: String,
    route: Route,
    manner: Manner,
    folders: Vec<Route>,
    is_sweeping: bool,
    module_folders: usize,
}

/// Whether `used` is looked for in the module folders.
pub fn is_python_import(used: &Use) -> bool {
    used.manner == Manner::Module(Language::Python)
        && used.route.anchor == Anchor::None
        && !used.route.path.ends_with("__main__")
}

pub struct Search<'a> {
    pub tree: &'a Tree,
    /// The unit's folder, and those of the plugins around it.
    pub dir: &'a str,
    pub plugins: Vec<&'a str>,
    location: &'a Location,
    homes: &'a Homes,
    /// Where the unit has Python look for modules.
    pub module_folders: BTreeSet<String>,
    pub dependencies: Dependencies,
    /// Paths that have been looked up or matched.
    pub steps: usize,
    answers: FxHashMap<Question, Rc<[String]>>,
}

impl<'a> Search<'a> {
    pub fn new(
        tree: &'a Tree,
        location: &'a Location,
        plugins: Vec<&'a str>,
        homes: &'a Homes,
        dependencies: Dependencies,
    ) -> Self {
        let (module_folders, answers) = Default::default();
        Self { tree, dir: &location.dir, location, homes, plugins, module_folders, dependencies, steps: 0, answers }
    }

    pub fn is_spent(&self) -> bool {
        self.steps > limits::SEARCH_STEPS
    }

    /// The files that `used`, which stands in the file `from`, can mean.
    pub fn files(&mut self, from: &str, used: &Use) -> Rc<[String]> {
        let question = Question {
            here: paths::parent(from).to_owned(),
            route: used.route.clone(),
            manner: used.manner,
            folders: used.folders.clone(),
            is_sweeping: used.is_sweeping,
            module_folders: if is_python_import(used) { self.module_folders.len() } else { 0 },
        };
        if let Some(known) = self.answers.get(&question) {
            self.steps += 1 + known.len();
            return Rc::clone(known);
        }
        let found: Rc<[String]> = self.look(from, used).into();
        self.answers.insert(question, Rc::clone(&found));
        found
    }

    fn look(&mut self, from: &str, used: &Use) -> Vec<String> {
        let mut found = Vec::new();
        // Prose is full of patterns for the user's files.
        let is_loose = match used.manner {
            Manner::Read | Manner::Consult => true,
            Manner::Run | Manner::Follow => !used.is_sweeping,
            _ => false,
        };
        let stays_inside = is_loose && used.route.is_pattern() && !used.route.is_explicit();
        let mut places = self.places(from, used);
        // The client takes an import from the folder of the file that has it, and takes no pattern there.
        let is_import = used.manner == Manner::Include && Format::of(from, "{") != Format::Data;
        places.retain(|_| !is_import || !used.route.is_pattern());
        places.retain(|path| !stays_inside || paths::within(self.dir, path));
        for path in places {
            match used.manner {
                _ if self.is_spent() => break,
                Manner::ModuleFolder => _ = self.module_folders.insert(path),
                _ if paths::has_wildcard(&path) && self.tree.get(&path).is_none() => self.glob(&path, &mut found),
                Manner::Module(Language::Python) => self.python(&path, used.route.path.split('/').count(), &mut found),
                Manner::Module(Language::Other) => {
                    self.file(&path, &mut found);
                    self.file(&format!("{path}.rb"), &mut found);
                }
                Manner::Module(_) | Manner::Script(Language::JavaScript | Language::TypeScript) => {
                    self.javascript(&path, &mut found)
                }
                manner => match self.file(&path, &mut found) {
                    Some(folder) if manner == Manner::Script(Language::Python) && !used.is_sweeping => {
                        self.file(&paths::join(&folder, "__main__.py"), &mut found);
                    }
                    Some(folder) if self.is_swept(&folder, used) => {
                        self.dependencies.note_folder(&folder);
                        found.extend(self.under(&folder, usize::MAX));
                    }
                    _ => {}
                },
            }
        }
        found.sort_unstable();
        found.dedup();
        // Whether a match is taken in depends on its role too.
        for path in &found {
            self.dependencies.note(path);
        }
        found
    }

    /// Whether `used` is about the files in `folder`. Skills point to the project's folders all the time.
    fn is_swept(&self, folder: &str, used: &Use) -> bool {
        let is_read = matches!(used.manner, Manner::Follow | Manner::Read | Manner::Consult);
        if paths::within(self.dir, folder) {
            used.is_sweeping || is_read && folder != self.dir
        } else {
            !paths::within(folder, self.dir)
                && used.manner != Manner::Consult
                && (used.is_sweeping || is_read && used.route.is_explicit())
        }
    }

    /// Each path that `used` can stand for.
    fn places(&mut self, from: &str, used: &Use) -> BTreeSet<String> {
        let (here, route) = (paths::parent(from), &used.route);
        if route.anchor == Anchor::Machine {
            return self.on_machine(used).into_iter().collect();
        }
        if is_python_import(used) {
            let package = route.path.split('/').next().unwrap_or_default();
            let around = paths::ancestors(here).filter(|folder| paths::name(folder) == package).map(paths::parent);
            let bases = [here, &self.location.home]
                .into_iter()
                .chain(around)
                .chain(self.module_folders.iter().map(String::as_str));
            return bases.filter_map(|base| paths::resolve(base, &route.path)).collect();
        }
        let entered = used.folders.iter().flat_map(|folder| self.starts(here, folder));
        let mut places: BTreeSet<String> = entered.filter_map(|base| paths::resolve(&base, &route.path)).collect();
        places.extend(self.starts(here, route));
        places
    }

    fn starts(&self, here: &str, route: &Route) -> Vec<String> {
        let (plugins, home) = (self.plugins.iter().copied(), self.location.home.as_str());
        let bases: Vec<&str> = match route.anchor {
            Anchor::Machine => return Vec::new(),
            Anchor::Project | Anchor::Plugin if !self.location.is_skill() => plugins.chain([home, ""]).collect(),
            Anchor::Here => vec![here],
            Anchor::Skill | Anchor::LikelySkill => vec![home],
            Anchor::Project => vec![""],
            Anchor::Plugin => plugins.chain(paths::ancestors(self.dir).skip(2).take(1)).collect(),
            // A bare pattern is for the user's files, and not for every file of the repository.
            _ if route.path.trim_start_matches("./").starts_with('*') => {
                vec![if self.location.is_skill() { home } else { here }, here]
            }
            Anchor::None | Anchor::Elsewhere => plugins.chain([home, here, ""]).collect(),
        };
        // Once they are installed, this skill and its neighbours are in some folder called `skills`.
        let installed = route.path.rsplit_once("skills/").filter(|(_, rest)| rest.starts_with(char::is_alphanumeric));
        let skills =
            if self.location.is_skill() { paths::parent(home).to_owned() } else { paths::join(home, "skills") };
        let installed = installed.map(|(_, rest)| (skills.as_str(), rest));
        let all = bases.into_iter().map(|base| (base, route.path.as_str())).chain(installed);
        all.filter_map(|(base, path)| paths::resolve(base, path)).collect()
    }

    /// A file that the user's settings or instructions name, wherever it lies, unless it is of an installed program.
    fn on_machine(&mut self, used: &Use) -> Option<String> {
        let user = self.homes.user.as_deref().filter(|_| !self.location.is_skill())?;
        let path = self.homes.path_of(self.tree, &used.route.path)?;
        let is_clients = self.homes.clients.iter().any(|(_, folder)| paths::within(folder, &path));
        let is_own = paths::within(user, &path) || !used.folders.is_empty() || !is_in_system_program(&path);
        let is_text = Format::of(&path, "{") != Format::Data;
        let is_shell_script = paths::extension(&path) == "sh";
        (is_clients || is_shell_script || is_own && (is_text || self.is_own_command(&path, used))).then_some(path)
    }

    /// Whether `used` starts a script that has no extension, and that no installer put there.
    fn is_own_command(&mut self, path: &str, used: &Use) -> bool {
        if used.manner.how() != How::Runs || is_launcher(path, self.homes.user.as_deref().unwrap_or_default()) {
            return false;
        }
        // What an interpreter is given needs no first line. A name with a dot is a start-up file or one of settings.
        if matches!(used.manner, Manner::Script(_)) && !paths::name(path).contains('.') {
            return true;
        }
        self.dependencies.note(path);
        self.tree.read_path(path).is_some_and(|bytes| bytes.is_ok_and(|bytes| bytes.starts_with(b"#!")))
    }

    /// Adds the file at `path`, in any letter case. Gives the folder, if that is what is there.
    fn file(&mut self, path: &str, found: &mut Vec<String>) -> Option<String> {
        self.steps += 1;
        if paths::within(path, self.dir) {
            return Some(path.to_owned());
        }
        let (resolved, twins) = self.tree.resolve_in_any_case(path, &mut |path| self.dependencies.note(path));
        found.extend(twins.into_iter().map(|entry| entry.path.clone()));
        match resolved {
            Resolved::Entry(entry) => found.push(entry.path.clone()),
            Resolved::Folder(folder) => return Some(folder),
            Resolved::Missing | Resolved::Loop | Resolved::Outside => {}
        }
        None
    }

    fn resolve(&mut self, path: &str) -> Resolved<'_> {
        self.tree.resolve(path, &mut |path| self.dependencies.note(path))
    }

    /// Importing `a.b` runs `a` first, and `b` may be only a name in it.
    fn python(&mut self, path: &str, depth: usize, found: &mut Vec<String>) {
        let package = paths::ancestors(path).nth(depth - 1).unwrap_or_default();
        self.file(&format!("{package}.py"), found);
        // Most imports are of libraries.
        if matches!(self.resolve(package), Resolved::Missing) && self.tree.under_other_case(package).is_empty() {
            return;
        }
        self.file(path, found);
        for module in paths::ancestors(path).take(depth) {
            self.file(&format!("{module}.py"), found);
            self.file(&paths::join(module, "__init__.py"), found);
        }
    }

    fn javascript(&mut self, path: &str, found: &mut Vec<String>) {
        let (before, folder) = (found.len(), self.file(path, found));
        if found.len() > before {
            return;
        }
        // TypeScript imports a file by the name that it will have once it is compiled.
        let stem = path.strip_suffix(".js").unwrap_or(path);
        let main = folder.as_deref().and_then(|folder| self.main_of_package(folder));
        let index = folder.map(|folder| paths::join(&folder, "index"));
        for start in [Some(stem), main.as_deref(), index.as_deref()].into_iter().flatten() {
            for ending in SCRIPT_ENDINGS {
                self.file(&format!("{start}{ending}"), found);
            }
        }
    }

    fn main_of_package(&mut self, folder: &str) -> Option<String> {
        let tree = self.tree;
        let Resolved::Entry(manifest) = self.resolve(&paths::join(folder, "package.json")) else { return None };
        let text = String::from_utf8(tree.read(&manifest).ok()?).ok()?;
        paths::resolve(folder, crate::syntax::data::json(&text, 0).ok()?.str_at("main")?)
    }

    fn glob(&mut self, pattern: &str, found: &mut Vec<String>) {
        let fixed = paths::ancestors(pattern).find(|folder| !paths::has_wildcard(folder)).unwrap_or_default();
        let rest = paths::below(fixed, pattern).unwrap_or_default();
        let Resolved::Folder(folder) = self.resolve(fixed) else { return };
        self.dependencies.note_glob(&folder, rest);
        let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
        // Most patterns in prose fit nothing, which their first letters show sooner than compiling them does.
        let start = rest.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default();
        let mut all = self.under(&folder, depth);
        all.retain(|path| paths::below(&folder, path).is_some_and(|rest| rest.starts_with(start)));
        if all.is_empty() {
            return;
        }
        let Ok(glob) = GlobBuilder::new(rest).literal_separator(true).build() else { return };
        let glob = glob.compile_matcher();
        self.steps += limits::GLOB_STEPS;
        found
            .extend(all.into_iter().filter(|path| paths::below(&folder, path).is_some_and(|rest| glob.is_match(rest))));
    }

    fn under(&mut self, folder: &str, depth: usize) -> Vec<String> {
        // Above a unit that is audited where it is installed lies the whole machine.
        let is_above = folder != self.dir && paths::within(folder, self.dir);
        let all = self.tree.paths_under(folder, if is_above { depth.min(2) } else { depth });
        self.steps += all.len();
        all
    }
}
