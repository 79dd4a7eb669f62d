//! Plugin manifests: which folders are plugins, and which skills each one lists.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::modules;
use crate::catalog::agent_files::{self, Form, Pattern};
use crate::catalog::files::is_test_data;
use crate::finding::Place;
use crate::limits;
use crate::policy::config::ClientId;
use crate::source::{Resolved, Tree, repository_owner, site_owner};
use crate::syntax::data::{self, Node};
use crate::text::{self, Span, Text, paths};

/// Many tools use this name, so it counts only in a folder that a marketplace lists, or if it names its schema.
const BARE_MANIFEST: &str = "plugin.json";
const AGENT_PLUGINS_SCHEMA: &str = "agent-plugins.org/schemas/";
const FFT_NANO: &str = "skills/manifest.json";
/// The fields of a plugin that can name its files.
const DECLARING: [(&str, Form); 9] = [
    ("hooks", Form::Hooks),
    ("mcpServers", Form::Servers),
    ("lspServers", Form::Setup),
    ("monitors", Form::Setup),
    ("commands", Form::Command),
    ("agents", Form::Subagent),
    ("rules", Form::Rule),
    ("outputStyles", Form::Style),
    ("contextFileName", Form::Instructions),
];

/// A file or folder that a manifest names as a part of its plugin.
#[derive(Clone, Debug)]
pub struct Declared {
    pub manifest: String,
    pub plugin: String,
    pub client: ClientId,
    pub form: Form,
    pub path: String,
    /// Where the manifest names it.
    pub span: Span,
}

fn kinds() -> impl Iterator<Item = &'static Pattern> {
    let is_manifest = |pattern: &&Pattern| matches!(pattern.form, Form::Manifest | Form::Marketplace);
    agent_files::patterns().iter().filter(is_manifest).filter(|pattern| pattern.path != BARE_MANIFEST)
}

/// The manifests that make the folder above them a plugin.
pub fn plugin_files() -> impl Iterator<Item = &'static str> {
    kinds().filter(|pattern| pattern.form == Form::Manifest).map(|pattern| pattern.path)
}

/// Whether [`Manifests::all`] holds a file at such a path.
pub fn is_manifest(path: &str) -> bool {
    client_of(path).is_some()
}

/// The client that reads the manifest or marketplace at `path`.
pub fn client_of(path: &str) -> Option<ClientId> {
    kinds().find(|kind| paths::strip_tail(path, kind.path).is_some()).map(|kind| kind.client)
}

/// If `path` is a marketplace: its folder, and the manifest that its client looks for in a plugin.
pub fn as_marketplace(path: &str) -> Option<(&str, &'static str)> {
    let mut marketplaces = kinds().filter(|kind| kind.form == Form::Marketplace);
    let (root, client) = marketplaces.find_map(|kind| Some((paths::strip_tail(path, kind.path)?, kind.client)))?;
    Some((root, kinds().find(|kind| kind.form == Form::Manifest && kind.client == client)?.path))
}

/// The folder that an entry of the marketplace in `root` leads to, unless the plugin is elsewhere.
pub fn folder_of(root: &str, marketplace: &Node, entry: &Node) -> Option<String> {
    let base = marketplace.get("metadata").and_then(|metadata| metadata.str_at("pluginRoot")).unwrap_or_default();
    let local = entry.get("source").filter(|source| source.str_at("source") == Some("local"));
    let source = local.map_or(entry.str_at("source"), |source| source.str_at("path")).filter(|it| !it.contains(':'))?;
    paths::resolve(root, &paths::join(if source.starts_with('.') { "" } else { base }, source))
}

/// One path in a manifest's list: a skill, or a folder of skills.
#[derive(Clone, Debug)]
pub struct Listed {
    pub path: String,
    pub written: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct Manifest {
    pub path: String,
    pub listed: Vec<Listed>,
    /// Folders whose skills load without being listed.
    pub scanned: Vec<String>,
    /// Where and why it is not JSON.
    pub error: Option<(Place, String)>,
    pub fields: Arc<Node>,
}

#[derive(Clone, Debug, Default)]
pub struct Manifests {
    /// Sorted by path.
    pub all: Vec<Manifest>,
    /// Each plugin's folder, and the clients that have a manifest or a marketplace entry for it.
    pub plugins: BTreeMap<String, BTreeSet<ClientId>>,
    pub declared: Vec<Declared>,
    /// By a plugin's name: its folder, and those of its copies.
    pub by_name: BTreeMap<String, BTreeSet<String>>,
    /// By a plugin's or a marketplace's folder: what it and its owners are called.
    names: BTreeMap<String, BTreeSet<String>>,
    /// The folders of the plugins that a marketplace offers, unless that is test data itself.
    offered: BTreeSet<String>,
    marks: usize,
}

impl Manifest {
    /// Adds the `skills` that it names from `folder`. `text` is its own.
    fn list(&mut self, folder: &str, skills: Option<&Node>, text: &Text) {
        for item in skills.map(Node::items).unwrap_or_default() {
            let Some(written) = item.as_str().filter(|written| !written.contains('*')) else { continue };
            let path = paths::resolve(folder, &written.replace('\\', "/")).unwrap_or_else(|| written.to_owned());
            let place = Place::new(&self.path, text, &item.span);
            self.listed.push(Listed { path, written: written.to_owned(), place });
        }
    }
}

impl Manifests {
    pub fn find(tree: &Tree) -> Self {
        let all: Vec<_> = kinds().map(|kind| (kind.path, kind.client)).chain([(FFT_NANO, ClientId::FftNano)]).collect();
        let kinds = || all.iter().map(|(path, _)| *path);
        let listed = tree.entries().iter().filter(|entry| {
            entry.path.ends_with(".json") && kinds().any(|kind| paths::strip_tail(&entry.path, kind).is_some())
        });
        let above = tree
            .listed()
            .flat_map(paths::ancestors)
            .flat_map(|folder| kinds().map(move |kind| paths::join(folder, kind)));
        let candidates: BTreeSet<String> = listed.map(|entry| entry.path.clone()).chain(above).collect();

        let mut manifests = Self::default();
        for path in candidates {
            let Some(text) = tree.text(&path) else { continue };
            if let Some((&(kind, client), root)) = all.iter().find_map(|it| Some((it, paths::strip_tail(&path, it.0)?)))
            {
                manifests.read(&path, kind, client, root, &text);
            }
        }
        let listed = manifests.plugins.iter().filter(|(_, clients)| clients.contains(&ClientId::Copilot));
        for plugin in listed.map(|(plugin, _)| plugin.clone()).collect::<Vec<_>>() {
            let path = paths::join(&plugin, BARE_MANIFEST);
            if let Some(fields) = tree.text(&path).and_then(|text| manifests.parse(&text).ok()) {
                manifests.add_plugin(&plugin, &fields, &path, ClientId::Copilot);
            }
        }
        manifests.add_agent_plugins(tree);
        manifests.add_modules(tree);
        let real = manifests.offered.iter().filter_map(|folder| match tree.resolve(folder, &mut |_| {}) {
            Resolved::Folder(real) => Some(real),
            _ => None,
        });
        let real: Vec<String> = real.collect();
        manifests.offered.extend(real);
        manifests
    }

    /// The plugins that follow the Agent Plugins specification.
    fn add_agent_plugins(&mut self, tree: &Tree) {
        let listed = tree.entries().iter().filter(|entry| paths::name(&entry.path) == BARE_MANIFEST);
        let above = tree.listed().flat_map(paths::ancestors).map(|folder| paths::join(folder, BARE_MANIFEST));
        let candidates: BTreeSet<String> = listed.map(|entry| entry.path.clone()).chain(above).collect();
        for path in candidates.iter().filter(|path| !is_manifest(path)) {
            let text = tree.text(path).filter(|text| text.as_str().contains("$schema"));
            let Some(fields) = text.and_then(|text| self.parse(&text).ok()) else { continue };
            if fields.str_at("$schema").is_some_and(|schema| schema.contains(AGENT_PLUGINS_SCHEMA)) {
                self.add_plugin(paths::parent(path), &fields, path, ClientId::AgentPlugins);
            }
        }
    }

    /// The code that OpenClaw loads of each plugin. A package that is given alone needs no manifest to be one.
    fn add_modules(&mut self, tree: &Tree) {
        for folder in tree.listed().filter(|folder| modules::section(tree, folder).is_some()) {
            self.plugins.entry(folder.to_owned()).or_default().insert(ClientId::Openclaw);
        }
        for (plugin, _) in self.plugins.iter().filter(|(_, clients)| clients.contains(&ClientId::Openclaw)) {
            let loaded = modules::of_plugin(tree, plugin).into_iter().map(|path| (path, Form::Extension));
            let others = modules::shipped(tree, plugin).into_iter().map(|path| (path, Form::Script));
            self.declared.extend(loaded.chain(others).map(|(path, form)| Declared {
                manifest: paths::join(plugin, modules::PACKAGE),
                plugin: plugin.clone(),
                client: ClientId::Openclaw,
                form,
                path,
                span: 0..0,
            }));
        }
    }

    /// Whether `path` lies among tests. A plugin that is offered is none wherever it lies, but may have its own.
    pub fn is_test_data(&self, path: &str) -> bool {
        let plugin = || paths::ancestors(path).find(|folder| self.offered.contains(*folder));
        is_test_data(path) && plugin().and_then(|plugin| paths::below(plugin, path)).is_none_or(is_test_data)
    }

    /// All manifests stay in memory, so they share one limit.
    fn parse(&mut self, text: &Text) -> Result<Node, data::Error> {
        let fields = data::json(text.as_str(), 0)?;
        self.marks += text::marks(text.as_str()).max(text.as_str().len() / 32);
        if self.marks > limits::SKILL_MARKS {
            let reason = "the manifests together are over the limit of size".to_owned();
            return Err(data::Error { offset: 0, reason, excess: Some(data::Excess::Size) });
        }
        Ok(fields)
    }

    fn read(&mut self, path: &str, kind: &str, client: ClientId, root: &str, text: &Text) {
        let mut manifest = Manifest {
            path: path.to_owned(),
            listed: Vec::new(),
            scanned: Vec::new(),
            error: None,
            fields: Arc::default(),
        };
        let json = self.parse(text).unwrap_or_else(|error| {
            manifest.error = Some((Place::new(path, text, &(error.offset..text.as_str().len())), error.reason));
            Node::default()
        });
        if text.encoding.is_wide() {
            manifest.error = Some((Place::file(path), "JSON must be saved as UTF-8".to_owned()));
        }
        match kind {
            FFT_NANO if json.get("bundled").is_none() => return,
            FFT_NANO => manifest.list(&paths::join(root, "skills/runtime"), json.get("bundled"), text),
            _ if kind.ends_with("marketplace.json") => self.read_offers(&mut manifest, &json, client, root, text),
            _ => {
                manifest.list(root, json.get("skills"), text);
                if kind != "openclaw.plugin.json" {
                    manifest.scanned.push(paths::join(root, "skills"));
                }
                self.add_plugin(root, &json, path, client);
            }
        }
        self.all.push(Manifest { fields: Arc::new(json), ..manifest });
    }

    /// Adds the plugins of the marketplace in `root`, whose fields are `json`.
    fn read_offers(&mut self, marketplace: &mut Manifest, json: &Node, client: ClientId, root: &str, text: &Text) {
        self.names.entry(root.to_owned()).or_default().extend(json.get("owner").and_then(person));
        for plugin in json.get("plugins").map(Node::items).unwrap_or_default() {
            let Some(folder) = folder_of(root, json, plugin) else { continue };
            marketplace.list(&folder, plugin.get("skills"), text);
            // At the marketplace's root a list is the whole set. Anywhere else it adds to the scan.
            if folder != root || plugin.get("skills").is_none() {
                marketplace.scanned.push(paths::join(&folder, "skills"));
            }
            self.add_plugin(&folder, plugin, &marketplace.path, client);
            if !is_test_data(&marketplace.path) {
                self.offered.insert(folder);
            }
        }
    }

    /// `fields` describe the plugin in `folder`, and stand in the manifest at `path`.
    fn add_plugin(&mut self, folder: &str, fields: &Node, path: &str, client: ClientId) {
        self.plugins.entry(folder.to_owned()).or_default().insert(client);
        if let Some(name) = fields.str_at("name") {
            self.by_name.entry(name.to_owned()).or_default().insert(folder.to_owned());
        }
        let repository = fields.get("repository").and_then(|field| field.as_str().or(field.str_at("url")));
        let names = [
            Some(paths::name(folder).to_owned()),
            fields.str_at("name").map(str::to_owned),
            fields.get("author").and_then(person),
            fields.str_at("homepage").and_then(site_owner),
            repository.and_then(repository_owner).map(str::to_owned),
        ];
        self.names.entry(folder.to_owned()).or_default().extend(names.into_iter().flatten());

        for (key, form) in DECLARING {
            let values = fields.get(key).or_else(|| fields.get("experimental")?.get(key));
            let items = values.map(Node::items).unwrap_or_default();
            // Commands can also be a map from each one's name to its `source`.
            let sources = items.iter().flat_map(Node::entries).filter_map(|(_, command)| command.get("source"));
            for item in items.iter().chain(sources) {
                let Some(written) = item.as_str().map(|path| path.replace('\\', "/")) else { continue };
                let named = paths::resolve(folder, written.split_once("}/").map_or(&written, |(_, rest)| rest));
                let (manifest, plugin) = (path.to_owned(), folder.to_owned());
                self.declared.extend(named.map(|path| Declared {
                    manifest,
                    plugin,
                    client,
                    form,
                    path,
                    span: item.span.clone(),
                }));
            }
        }
    }

    /// What the plugins and marketplaces at or above `dir`, and their owners, are called.
    pub fn names_above(&self, dir: &str) -> impl Iterator<Item = &str> {
        let names = paths::ancestors(dir).filter_map(|folder| self.names.get(folder)).flatten();
        names.map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The fields of the nearest plugin's manifest at or above `dir`.
    pub fn around(&self, dir: &str) -> Option<&Node> {
        let mut paths =
            self.plugins_above(dir).flat_map(|plugin| plugin_files().map(move |name| paths::join(plugin, name)));
        paths.find_map(|path| Some(&*self.all[self.all.binary_search_by(|it| it.path.cmp(&path)).ok()?].fields))
    }

    /// Every plugin at or above `dir`, the nearest first.
    pub fn plugins_above<'a>(&self, dir: &'a str) -> impl Iterator<Item = &'a str> {
        paths::ancestors(dir).filter(|folder| self.plugins.contains_key(*folder))
    }

    /// The nearest plugin at or above `dir`.
    pub fn plugin_of<'a>(&self, dir: &'a str) -> Option<&'a str> {
        self.plugins_above(dir).next()
    }
}

/// The name in `{"name": …}`, or in `Name <address> (site)`.
fn person(field: &Node) -> Option<String> {
    let written = field.as_str().or(field.str_at("name"))?;
    written.split(['<', '(']).next().map(|name| name.trim().to_owned())
}
