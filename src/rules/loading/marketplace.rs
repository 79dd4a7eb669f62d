//! The marketplaces of a tree, and where their entries lead.

use std::cell::OnceCell;

use super::part::text_at;
use crate::catalog::files::is_test_data;
use crate::finding::Place;
use crate::policy::config::ClientId;
use crate::rules::Library;
use crate::source::{EntryKind, Resolved, Tree};
use crate::syntax::data::Node;
use crate::text::{Span, Text, paths};
use crate::unit::manifest::{self, Manifest};

/// Gives places in a manifest, whose text is read again only if one is wanted.
pub struct Places<'a> {
    tree: &'a Tree,
    path: &'a str,
    text: OnceCell<Text>,
}

impl<'a> Places<'a> {
    pub fn new(tree: &'a Tree, path: &'a str) -> Self {
        Self { tree, path, text: OnceCell::new() }
    }

    pub fn at(&self, span: &Span) -> Place {
        Place::new(self.path, self.text.get_or_init(|| text_at(self.tree, self.path).unwrap_or_default()), span)
    }
}

pub struct Marketplace<'a> {
    pub manifest: &'a Manifest,
    pub root: &'a str,
    /// The manifest that its own client looks for in a plugin.
    plugin_file: &'static str,
    pub places: Places<'a>,
}

impl<'a> Marketplace<'a> {
    pub fn all(library: &Library<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let tree = library.tree;
        library.layout.manifests.all.iter().filter(|manifest| !is_test_data(&manifest.path)).filter_map(
            move |manifest| {
                let (root, plugin_file) = manifest::as_marketplace(&manifest.path)?;
                Some(Self { manifest, root, plugin_file, places: Places::new(tree, &manifest.path) })
            },
        )
    }

    pub fn client(&self) -> Option<ClientId> {
        manifest::client_of(&self.manifest.path)
    }

    pub fn entries(&self) -> &'a [Node] {
        self.manifest.fields.get("plugins").map(Node::items).unwrap_or_default()
    }

    /// The folder of an entry that is in this tree.
    pub fn folder(&self, entry: &Node) -> Option<String> {
        manifest::folder_of(self.root, &self.manifest.fields, entry)
    }

    /// The plugin in `folder`, if it has a manifest for this marketplace's client.
    pub fn plugin(&self, library: &Library<'a>, folder: &str) -> Option<&'a Manifest> {
        let (all, path) = (&library.layout.manifests.all, paths::join(folder, self.plugin_file));
        Some(&all[all.binary_search_by(|it| it.path.cmp(&path)).ok()?])
    }
}

/// Whether nothing is at `path`. What lies in a submodule cannot be told.
pub fn is_gone(tree: &Tree, path: &str) -> bool {
    let is_closed = |path: &str| {
        tree.get(path).is_some_and(|entry| matches!(entry.kind, EntryKind::Submodule | EntryKind::Unreadable(_)))
    };
    matches!(tree.resolve(path, &mut |_| {}), Resolved::Missing | Resolved::Loop)
        && !paths::ancestors(path).any(is_closed)
        && !tree.is_output(path, &mut |_| {})
}
