//! Finds every file but a skill's that some client loads, by the clients' table and the plugins' manifests.

use std::collections::{BTreeMap, BTreeSet};

use super::Closed;
use super::manifest::Manifests;
use crate::catalog::agent_files::{self, Base, Fit, Form, Pattern};
use crate::catalog::clients::Client;
use crate::catalog::files::is_skill_file;
use crate::limits;
use crate::policy::config::ClientId;
use crate::source::{Entry, EntryKind, Need, Resolved, Tree};
use crate::syntax::workflow;
use crate::text::{Text, contains_any, paths};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentFile {
    /// With links resolved.
    pub path: String,
    pub form: Form,
    pub base: Base,
    /// The folder of the project, plugin or client that it is loaded for.
    pub root: String,
    /// Each client that loads it, and the path at which that client sees it. Empty if none does as it lies.
    pub readers: Vec<(ClientId, String)>,
    /// Whether it is known how its clients check it. If not, no rule says that it does not load.
    pub is_confirmed: bool,
}

impl AgentFile {
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.readers.iter().map(|(client, _)| *client)
    }

    /// Its own path, and those at which links show it.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.path).chain(self.readers.iter().map(|(_, path)| path)).map(String::as_str)
    }
}

/// Where a user's own files are, in a tree that is a whole machine.
#[derive(Clone, Debug, Default)]
pub struct Homes {
    pub user: Option<String>,
    pub clients: Vec<(ClientId, String)>,
    /// Installed plugins, which need no manifest.
    pub plugins: Vec<(ClientId, String)>,
    /// Files that only a machine has, such as managed settings. What is said of them here prevails.
    pub files: Vec<AgentFile>,
}

impl Homes {
    /// A whole path, or one from `~`, as a path of the tree. `None` unless that is a machine's.
    pub(super) fn path_of(&self, tree: &Tree, written: &str) -> Option<String> {
        let user = self.user.as_deref()?;
        written.strip_prefix("~/").map_or_else(|| tree.path_of(written), |rest| paths::resolve(user, rest))
    }
}

#[derive(Default)]
pub struct Found {
    pub files: BTreeMap<String, AgentFile>,
    pub closed: BTreeMap<String, Closed>,
}

struct Finder<'a> {
    tree: &'a Tree,
    manifests: &'a Manifests,
    skills: &'a BTreeSet<String>,
    homes: &'a Homes,
    found: Found,
    /// How many entries have been looked at through links.
    linked: usize,
}

/// `skills` holds the folder of every skill.
pub fn find(tree: &Tree, manifests: &Manifests, skills: &BTreeSet<String>, homes: &Homes) -> Found {
    let mut finder = Finder { tree, manifests, skills, homes, found: Found::default(), linked: 0 };
    finder.declared();
    for entry in tree.entries() {
        finder.visit(&entry.path, entry, 0);
    }
    finder.unlisted_plugins();
    finder.found.files.extend(homes.files.iter().map(|file| (file.path.clone(), file.clone())));
    finder.found
}

impl Finder<'_> {
    /// The files and folders that manifests name.
    fn declared(&mut self) {
        for declared in &self.manifests.declared {
            let files = match self.tree.resolve(&declared.path, &mut |_| {}) {
                Resolved::Entry(entry) => vec![entry.path.clone()],
                Resolved::Folder(folder) if declared.form.is_prompt() => {
                    let all = self.tree.paths_under(&folder, usize::MAX).into_iter();
                    all.filter(|path| matches!(paths::extension(path).as_str(), "md" | "mdc")).collect()
                }
                Resolved::Outside => {
                    self.found.closed.insert(declared.manifest.clone(), Closed::LeavesTree(declared.path.clone()));
                    continue;
                }
                _ => continue,
            };
            for path in files {
                let (form, root) = (declared.form, declared.plugin.clone());
                let is_confirmed = Client::of(declared.client).is_confirmed;
                let readers = vec![(declared.client, path.clone())];
                self.add(AgentFile { path, form, base: Base::Plugin, root, readers, is_confirmed });
            }
        }
    }

    /// A skill that is audited alone still comes with the plugin around it.
    fn unlisted_plugins(&mut self) {
        let tree = self.tree;
        let patterns = agent_files::patterns().iter().filter(|pattern| pattern.base == Base::Plugin);
        let heads: BTreeSet<&str> = patterns.map(Pattern::head).collect();
        let is_listed = |path: &str| tree.listed().any(|part| paths::within(part, path));
        for plugin in self.manifests.plugins.keys().filter(|plugin| !is_listed(plugin)) {
            for path in heads.iter().map(|head| paths::join(plugin, head)) {
                match tree.get(&path) {
                    Some(entry) => self.visit(&path, &entry, 0),
                    None if tree.is_folder(&path) => {
                        for entry in tree.under(&path).iter() {
                            self.visit(&entry.path, entry, 0);
                        }
                    }
                    None => {}
                }
            }
        }
    }

    /// `seen` is the path at which a client would come upon `entry`.
    fn visit(&mut self, seen: &str, entry: &Entry, hops: usize) {
        let is_file = matches!(entry.kind, EntryKind::File | EntryKind::Special);
        let mut fits = self.fits(seen, if is_file { Fit::Whole } else { Fit::OnTheWay });
        // GitHub follows no link to a workflow, and an action in a submodule is seldom an agent's.
        fits.retain(|(_, pattern)| is_file || pattern.form != Form::Workflow);
        if fits.is_empty() && (is_file || !self.manifests.plugins.contains_key(seen)) {
            return;
        }
        let tree = self.tree;
        let closed = match (&entry.kind, tree.resolve(&entry.path, &mut |_| {})) {
            (_, Resolved::Entry(real)) if real.kind == EntryKind::Submodule => Closed::Submodule,
            (_, Resolved::Entry(real)) => return self.classify(seen, &real, &fits),
            (EntryKind::Link(target), Resolved::Outside) => Closed::LeavesTree(target.clone()),
            (_, Resolved::Folder(folder)) => {
                let under = tree.under(&folder);
                self.linked += under.len();
                if hops < limits::AGENT_LINK_HOPS && self.linked <= limits::AGENT_LINKED_FILES {
                    // A link to a folder above itself shows that folder again, without end.
                    for inner in under.iter().filter(|inner| inner.path != entry.path) {
                        let rest = paths::below(&folder, &inner.path).unwrap_or_default();
                        self.visit(&paths::join(seen, rest), inner, hops + 1);
                    }
                    return;
                }
                Closed::Unlistable("links lead on too far".to_owned())
            }
            _ => return self.classify(seen, entry, &fits),
        };
        self.found.closed.insert(entry.path.clone(), closed);
    }

    /// The patterns that `path` fits at least so well, each with its root, the outermost first.
    fn fits<'p>(&self, path: &'p str, least: Fit) -> Vec<(&'p str, &'static Pattern)> {
        let (lower, mut start, mut fits) = (path.to_ascii_lowercase(), 0, Vec::new());
        for name in lower.split('/') {
            let (root, rest) = (&path[..start.max(1) - 1], &path[start..]);
            let fitting = agent_files::starting_with(name)
                .filter(|pattern| pattern.fit(rest) >= least && self.starts_at(pattern, root, rest));
            fits.extend(fitting.map(|pattern| (root, pattern)));
            start += name.len() + 1;
        }
        fits.sort_by_key(|(root, pattern)| {
            (pattern.form == Form::Script, pattern.base == Base::Loose, root.len(), pattern.base)
        });
        fits
    }

    fn starts_at(&self, pattern: &Pattern, root: &str, rest: &str) -> bool {
        match pattern.base {
            Base::Plugin => self.plugin_clients(root).next().is_some() || self.is_laid_out_as_plugin(root, pattern),
            Base::Home => self.homes.clients.iter().any(|(client, home)| *client == pattern.client && home == root),
            // Further down, `agents.md` is a page about agents.
            Base::Project if pattern.form == Form::Instructions && !pattern.path.contains('/') => {
                rest == pattern.path || self.tree.listed().any(|top| top == root)
            }
            Base::Project if pattern.form == Form::Notes && !pattern.path.contains('/') => rest == pattern.path,
            Base::Loose => !paths::name(rest).starts_with("README."),
            Base::Project => true,
        }
    }

    fn plugin_clients(&self, root: &str) -> impl Iterator<Item = ClientId> {
        let installed = self.homes.plugins.iter().filter(move |(_, plugin)| plugin == root).map(|(client, _)| client);
        self.manifests.plugins.get(root).into_iter().flatten().chain(installed).copied()
    }

    /// A manifest is optional, and the marketplace may be in another repository.
    fn is_laid_out_as_plugin(&self, root: &str, pattern: &Pattern) -> bool {
        let skills = paths::join(root, "skills/");
        let has_skills = || self.skills.range(skills.clone()..).next().is_some_and(|dir| dir.starts_with(&skills));
        let is_telling =
            pattern.client == ClientId::ClaudeCode && matches!(pattern.form, Form::Command | Form::Subagent);
        let has_hooks = || self.tree.get(&paths::join(root, "hooks/hooks.json")).is_some();
        let is_hooks = matches!(pattern.form, Form::Hooks | Form::Program);
        !paths::name(root).starts_with('.')
            && (is_telling && (has_skills() || paths::name(paths::parent(root)) == "plugins")
                || (is_telling || is_hooks) && has_hooks())
    }

    fn classify(&mut self, seen: &str, real: &Entry, fits: &[(&str, &'static Pattern)]) {
        let decoded = std::cell::LazyCell::new(|| self.tree.read_for(real, Need::Listed).ok().map(Text::decode));
        let has_cue = |pattern: &Pattern| {
            if pattern.form == Form::Workflow {
                let is_markdown = pattern.path.ends_with(".md");
                return matches!(&*decoded, Some(Ok(text)) if workflow::runs_an_agent(text.as_str(), is_markdown));
            }
            pattern.cues.is_empty()
                || !matches!(&*decoded, Some(Ok(text)) if !contains_any(text.as_str(), &pattern.cues))
        };
        // A client that takes every file in a folder for a prompt passes over the pictures.
        let is_picture = |pattern: &Pattern| {
            pattern.form.is_prompt() && pattern.path.ends_with('*') && matches!(*decoded, Some(Err(_)))
        };
        let is_meant = |(root, pattern): &&(&str, &Pattern)| {
            pattern.fit(paths::below(root, seen).unwrap_or_default()) == Fit::Whole
                && has_cue(pattern)
                && !is_picture(pattern)
                && (pattern.is_confirmed || !self.is_in_a_library(root, seen, pattern.client))
        };
        let whole: Vec<_> = fits.iter().filter(is_meant).collect();
        let Some(&&(root, first)) = whole.first() else { return };
        let loads = |pattern: &Pattern| match pattern.base {
            Base::Plugin => self.plugin_clients(root).any(|client| client == pattern.client),
            base => base != Base::Loose,
        };
        let alike = whole
            .iter()
            .filter(|(other, pattern)| (*other, pattern.base, pattern.form) == (root, first.base, first.form));
        let loading: Vec<&Pattern> = alike.map(|(_, pattern)| *pattern).filter(|pattern| loads(pattern)).collect();
        let is_confirmed =
            if loading.is_empty() { first.is_confirmed } else { loading.iter().any(|pattern| pattern.is_confirmed) };
        let readers = loading.iter().map(|pattern| (pattern.client, seen.to_owned())).collect();
        let (path, root) = (real.path.clone(), root.to_owned());
        self.add(AgentFile { path, form: first.form, base: first.base, root, readers, is_confirmed });
    }

    /// Whether `path` belongs to one of the client's skills, which some clients keep among their rules.
    fn is_in_a_library(&self, root: &str, path: &str, client: ClientId) -> bool {
        let inner = paths::below(root, path).unwrap_or(path);
        Client::of(client).project_folders.iter().any(|library| paths::within(library, inner))
    }

    fn add(&mut self, mut file: AgentFile) {
        if is_skill_file(&file.path) {
            return;
        }
        let known = self.found.files.entry(file.path.clone()).or_insert_with(|| file.clone());
        if known.form == file.form && !known.readers.is_empty() {
            known.is_confirmed |= file.is_confirmed && !file.readers.is_empty();
            known.readers.append(&mut file.readers);
            known.readers.sort();
            known.readers.dedup();
        } else if file.form != Form::Script && (known.form == Form::Script || known.readers.is_empty()) {
            *known = file;
        }
    }
}
