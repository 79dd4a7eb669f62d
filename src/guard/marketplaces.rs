//! Finds where a plugin comes from, in the marketplaces that a client knows.

use std::path::Path;

use super::edits::read;
use super::source::{Marketplace, Source, Spelling};
use crate::catalog::agent_files::{self, Form};
use crate::machine::Machine;
use crate::policy::config::ClientId;
use crate::registry::Registries;
use crate::source::Tree;
use crate::syntax::data::{self, Node};
use crate::text::{Text, paths};
use crate::unit::manifest::folder_of;

/// Where the clients keep their copies of marketplaces, in their own folders.
const COPIES: &[&str] = &["plugins/marketplaces", ".tmp/marketplaces", "marketplaces"];
/// Codex's copy of its maker's marketplace.
const CURATED: &str = ".tmp/plugins";
/// Copilot has these without being told.
const BUILT_INTO_COPILOT: &[&str] = &["awesome-copilot", "copilot-plugins"];

pub struct Marketplaces<'a> {
    pub registries: &'a Registries,
    pub folder: &'a Path,
    /// Those that the same command line adds.
    pub added: &'a [(ClientId, Source)],
}

impl Marketplaces<'_> {
    /// Every source that the client might take `plugin` from.
    pub fn find(&self, client: ClientId, plugin: &str, marketplace: Option<&Marketplace>) -> Vec<Source> {
        let (candidates, wanted) = match marketplace {
            Some(Marketplace::At(source)) => (vec![(None, (**source).clone())], None),
            Some(Marketplace::Named(name)) => (self.known_to(client), Some(name.as_str())),
            None => (self.known_to(client), None),
        };
        let mut sources = Vec::new();
        for (key, root) in candidates {
            if wanted.is_some() && key.is_some() && wanted != key.as_deref() {
                continue;
            }
            for manifest in self.manifests(&root) {
                let is_wanted = key.is_some() || wanted.is_none() || manifest.str_at("name") == wanted;
                let entries = manifest.get("plugins").map(Node::items).unwrap_or_default().iter();
                let entries = entries.filter(|entry| is_wanted && entry.str_at("name") == Some(plugin));
                sources.extend(entries.flat_map(|entry| self.sources_of(entry, &manifest, &root)));
            }
        }
        if sources.is_empty() { vec![Source::Unknown] } else { sources }
    }

    /// Each with the name that the client has it under, where that is known.
    fn known_to(&self, client: ClientId) -> Vec<(Option<String>, Source)> {
        let added = self.added.iter().filter(|(of, _)| *of == client);
        let mut known: Vec<_> = added.map(|(_, source)| (None, source.clone())).collect();
        let Ok(machine) = Machine::with_roots(Some(client)) else { return known };
        let (own, spelling) = (machine.folder(client), self.spelling());
        let copies = COPIES.iter().flat_map(|folder| own.join(folder).read_dir()).flatten().flatten();
        let mut named: Vec<(String, Source)> =
            copies.map(|copy| (copy.file_name().to_string_lossy().into_owned(), Source::Local(copy.path()))).collect();
        for (name, entry) in records(&own).iter().flat_map(Node::entries) {
            let Some(name) = name.as_str().filter(|name| named.iter().all(|(copy, _)| copy != name)) else { continue };
            let copy = entry.str_at("installLocation").filter(|folder| Path::new(folder).exists());
            let source = match (copy.or(entry.str_at("source")), entry.get("source")) {
                (Some(written), _) => spelling.repository(written).at(entry.str_at("ref")),
                (None, source) => source.map_or(Source::Unknown, |source| self.elsewhere(source)),
            };
            named.push((name.to_owned(), source));
        }
        if client == ClientId::Copilot {
            let built_in = |name: &&str| ((*name).to_owned(), spelling.repository(&format!("github/{name}")));
            named.extend(BUILT_INTO_COPILOT.iter().map(built_in));
        }
        known.extend(named.into_iter().map(|(name, source)| (Some(name), source)));
        if client == ClientId::Codex {
            let roots = [own.join(CURATED), machine.home.clone()].into_iter().chain(machine.projects);
            known.extend(roots.map(|root| (None, Source::Local(root))));
        }
        known
    }

    fn spelling(&self) -> Spelling<'_> {
        Spelling { folder: self.folder, registries: self.registries }
    }

    /// The clients read each other's manifests, so all of them count.
    fn manifests(&self, root: &Source) -> Vec<Node> {
        let (tree, folder) = match root {
            Source::Local(folder) => (Tree::folder(folder.clone(), Vec::new()), String::new()),
            Source::Remote(address) => match self.registries.fetch(address) {
                Ok(fetched) => (fetched.tree, fetched.path),
                Err(_) => return Vec::new(),
            },
            _ => return Vec::new(),
        };
        let names = agent_files::patterns().iter().filter(|pattern| pattern.form == Form::Marketplace);
        let texts = names.filter_map(|pattern| tree.text(&paths::join(&folder, pattern.path)));
        texts.filter_map(|text| data::json(text.as_str(), 0).ok()).collect()
    }

    fn sources_of(&self, entry: &Node, manifest: &Node, root: &Source) -> Vec<Source> {
        let files = match (folder_of("", manifest, entry), entry.get("source")) {
            (Some(folder), _) => root.clone().inside(&folder),
            (None, source) => source.map_or(Source::Unknown, |source| self.elsewhere(source)),
        };
        // An entry can bring programs of its own, which are in no file of the plugin.
        let runs = ["hooks", "mcpServers", "lspServers"].iter().filter_map(|key| entry.get(key));
        let has_programs = runs.flat_map(Node::items).any(|value| !value.entries().is_empty());
        [files].into_iter().chain(has_programs.then(|| root.clone())).collect()
    }

    /// A `source` that names a repository or a folder.
    fn elsewhere(&self, source: &Node) -> Source {
        let reference = source.str_at("sha").or(source.str_at("ref"));
        match (source.as_str().or(source.str_at("repo")).or(source.str_at("url")), source.str_at("path")) {
            (Some(written), path) => self.spelling().repository(written).at(reference).inside(path.unwrap_or_default()),
            (None, Some(path)) if source.str_at("source") == Some("directory") => self.spelling().local(path),
            _ => Source::Unknown,
        }
    }
}

/// The tables in a client's folder from each marketplace's name to its place.
fn records(own: &Path) -> Vec<Node> {
    let text = |name: &str| Text::decode(read(&own.join(name))?).ok();
    let json = |name: &str| data::json(text(name)?.as_str(), 0).ok();
    let toml = |name: &str| data::toml(text(name)?.as_str(), 0).ok();
    let tables = [
        json("plugins/known_marketplaces.json"),
        json("settings.json").and_then(|settings| settings.get("extraKnownMarketplaces").cloned()),
        toml("config.toml").and_then(|config| config.get("marketplaces").cloned()),
    ];
    tables.into_iter().flatten().collect()
}
