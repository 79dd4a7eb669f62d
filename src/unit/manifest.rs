//! Plugin manifests: which folders are plugins, and which skills each one lists.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::files::PLUGIN_FILES;
use crate::finding::Place;
use crate::source::{Tree, repository_owner, site_owner};
use crate::syntax::data::{self, Node};
use crate::text::{Text, paths};

pub(super) const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const FFT_NANO: &str = "skills/manifest.json";
/// The fields of a plugin that hold what it runs, or the paths of files that do.
const SETTING_KEYS: [&str; 4] = ["hooks", "mcpServers", "lspServers", "monitors"];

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
}

#[derive(Clone, Debug, Default)]
pub struct Manifests {
    pub all: Vec<Manifest>,
    pub plugins: BTreeSet<String>,
    /// By a plugin's folder: the files in which its manifests say that its hooks and servers are.
    pub settings: BTreeMap<String, BTreeSet<String>>,
    /// By a plugin's or a marketplace's folder: what it and its owners are called.
    names: BTreeMap<String, BTreeSet<String>>,
}

impl Manifests {
    pub fn find(tree: &Tree) -> Self {
        let kinds = || PLUGIN_FILES.into_iter().chain([MARKETPLACE, FFT_NANO]);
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
            let Some(text) = tree.read_path(&path).and_then(|bytes| Text::decode(bytes.ok()?).ok()) else { continue };
            if let Some((kind, root)) = kinds().find_map(|kind| Some((kind, paths::strip_tail(&path, kind)?))) {
                manifests.read(&path, kind, root, &text);
            }
        }
        manifests
    }

    fn read(&mut self, path: &str, kind: &str, root: &str, text: &Text) {
        let mut manifest = Manifest { path: path.to_owned(), listed: Vec::new(), scanned: Vec::new(), error: None };
        let json = data::json(text.as_str(), 0).unwrap_or_else(|error| {
            manifest.error = Some((Place::new(path, text, &(error.offset..text.as_str().len())), error.reason));
            Node::default()
        });
        if text.encoding.is_wide() {
            manifest.error = Some((Place::file(path), "JSON must be saved as UTF-8".to_owned()));
        }
        let mut list = |folder: &str, paths: Option<&Node>| {
            for item in paths.map(Node::items).unwrap_or_default() {
                let Some(written) = item.as_str().filter(|written| !written.contains('*')) else { continue };
                let path = paths::resolve(folder, &written.replace('\\', "/")).unwrap_or_else(|| written.to_owned());
                manifest.listed.push(Listed {
                    path,
                    written: written.to_owned(),
                    place: Place::new(&manifest.path, text, &item.span),
                });
            }
        };
        match kind {
            FFT_NANO if json.get("bundled").is_none() => return,
            FFT_NANO => list(&paths::join(root, "skills/runtime"), json.get("bundled")),
            MARKETPLACE => {
                self.names.entry(root.to_owned()).or_default().extend(json.get("owner").and_then(person));
                let base = json.get("metadata").and_then(|metadata| metadata.str_at("pluginRoot")).unwrap_or_default();
                for plugin in json.get("plugins").map(Node::items).unwrap_or_default() {
                    let local = plugin.str_at("source").filter(|source| !source.contains(':'));
                    let source =
                        local.map(
                            |source| {
                                if source.starts_with('.') { source.to_owned() } else { paths::join(base, source) }
                            },
                        );
                    let Some(folder) = source.and_then(|source| paths::resolve(root, &source)) else { continue };
                    list(&folder, plugin.get("skills"));
                    // At the marketplace's root a list is the whole set. Anywhere else it adds to the scan.
                    if folder != root || plugin.get("skills").is_none() {
                        manifest.scanned.push(paths::join(&folder, "skills"));
                    }
                    self.add_plugin(&folder, plugin, path);
                }
            }
            _ => {
                list(root, json.get("skills"));
                if kind != "openclaw.plugin.json" {
                    manifest.scanned.push(paths::join(root, "skills"));
                }
                self.add_plugin(root, &json, path);
            }
        }
        self.all.push(manifest);
    }

    /// `fields` describe the plugin in `folder`, and stand in the manifest at `path`.
    fn add_plugin(&mut self, folder: &str, fields: &Node, path: &str) {
        self.plugins.insert(folder.to_owned());
        let repository = fields.get("repository").and_then(|field| field.as_str().or(field.str_at("url")));
        let names = [
            Some(paths::name(folder).to_owned()),
            fields.str_at("name").map(str::to_owned),
            fields.get("author").and_then(person),
            fields.str_at("homepage").and_then(site_owner),
            repository.and_then(repository_owner).map(str::to_owned),
        ];
        self.names.entry(folder.to_owned()).or_default().extend(names.into_iter().flatten());

        let declared = SETTING_KEYS.iter().filter_map(|key| fields.get(key)).flat_map(Node::items);
        let file_of = |item: &Node| match item.as_str().map(|written| written.replace('\\', "/")) {
            Some(written) => paths::resolve(folder, written.split_once("}/").map_or(&written, |(_, rest)| rest)),
            None => Some(path.to_owned()),
        };
        self.settings.entry(folder.to_owned()).or_default().extend(declared.filter_map(file_of));
    }

    /// What the plugins and marketplaces at or above `dir`, and their owners, are called.
    pub fn names_above(&self, dir: &str) -> impl Iterator<Item = &str> {
        let names = paths::ancestors(dir).filter_map(|folder| self.names.get(folder)).flatten();
        names.map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Every plugin at or above `dir`, the nearest first.
    pub fn plugins_above<'a>(&self, dir: &'a str) -> impl Iterator<Item = &'a str> {
        paths::ancestors(dir).filter(|folder| self.plugins.contains(*folder))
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
