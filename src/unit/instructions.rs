//! The instruction files that each client puts into every conversation, and what they cost.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{AgentFile, Layout};
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::clients::Client;
use crate::extract::imports;
use crate::policy::config::ClientId::{self, *};
use crate::source::{Need, Resolved, Tree};
use crate::syntax::data::Node;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::markdown::Document;
use crate::syntax::tokens;
use crate::text::{Text, excess, paths};

#[derive(Clone, Debug, Serialize)]
pub struct Preamble {
    pub client: ClientId,
    #[serde(skip)]
    pub name: &'static str,
    pub tokens: usize,
    pub files: Vec<String>,
}

/// Whether `client` loads a file whatever the task, in a session that starts at the file's root.
pub fn is_always_on(layout: &Layout, file: &AgentFile, front: &Frontmatter, client: ClientId) -> bool {
    let seen = file.readers.iter().filter(|(reader, _)| *reader == client);
    let mut names = seen.map(|(_, path)| paths::name(path));
    let is_there = |name: &str| layout.has_other_instructions(file, name);
    let is_everything = |globs: &Node| {
        let mut all = globs.items().iter().filter_map(Node::as_str).flat_map(|globs| globs.split(','));
        all.any(|glob| matches!(glob.trim(), "*" | "**" | "**/*"))
    };
    names.any(|name| match (file.form, client, name) {
        (Form::Instructions, ClaudeCode, "AGENTS.md") => !is_there("CLAUDE.md") && !is_there(".claude/CLAUDE.md"),
        (Form::Instructions, Codex, "AGENTS.md") => !is_there("AGENTS.override.md"),
        (Form::Instructions, Opencode, "CLAUDE.md") => !is_there("AGENTS.md"),
        (Form::Instructions, ..) => true,
        (Form::Rule, ClaudeCode, _) => front.fields.get("paths").is_none_or(is_everything),
        (Form::Rule, Cursor, _) => front.flag("alwaysApply") == Some(true),
        (Form::Rule, Copilot, _) => front.fields.get("applyTo").is_some_and(is_everything),
        _ => false,
    })
}

/// How many imports, one within another, a client follows.
fn hops(client: ClientId) -> usize {
    match client {
        ClaudeCode => 4,
        Gemini => 5,
        _ => 0,
    }
}

struct Loaded {
    front: Frontmatter,
    tokens: usize,
    imports: Vec<String>,
}

/// For the target clients, and any other that has a file of its own here.
pub fn measure(tree: &Tree, layout: &Layout) -> Vec<Preamble> {
    let is_at_top = |file: &&AgentFile| {
        matches!(file.base, Base::Project | Base::Home) && tree.listed().any(|part| paths::within(&file.root, part))
    };
    let files: Vec<&AgentFile> = layout
        .agent_files()
        .map(|(_, file)| file)
        .filter(|file| is_at_top(file) && matches!(file.form, Form::Instructions | Form::Rule))
        .collect();
    let at_top = layout
        .agent_files()
        .map(|(_, file)| file)
        .filter(|file| is_at_top(file) && !matches!(file.form, Form::Marketplace | Form::Notes));
    let own = at_top
        .filter(|file| file.readers.len() == 1 || file.path.ends_with("GEMINI.md"))
        .filter_map(|file| file.clients().next());
    let clients: BTreeSet<ClientId> = layout.clients.iter().copied().chain(own).collect();
    let mut loaded: BTreeMap<String, Option<Loaded>> = BTreeMap::new();
    let preamble = |client: ClientId| {
        let mut pending: Vec<(String, usize)> = Vec::new();
        for file in files.iter().filter(|file| file.clients().any(|reader| reader == client)) {
            let read = loaded.entry(file.path.clone()).or_insert_with(|| load(tree, layout, &file.path));
            let is_on = read.as_ref().is_some_and(|read| is_always_on(layout, file, &read.front, client));
            pending.extend(is_on.then(|| (file.path.clone(), 0)));
        }
        let (mut sizes, mut next) = (BTreeMap::new(), 0);
        while let Some((path, depth)) = pending.get(next).cloned() {
            next += 1;
            let Some(read) = loaded.entry(path.clone()).or_insert_with(|| load(tree, layout, &path)) else { continue };
            if sizes.insert(path, read.tokens).is_none() && depth < hops(client) {
                pending.extend(read.imports.iter().map(|path| (path.clone(), depth + 1)));
            }
        }
        let (name, tokens) = (Client::of(client).name, sizes.values().sum());
        (tokens > 0).then(|| Preamble { client, name, tokens, files: sizes.into_keys().collect() })
    };
    clients.into_iter().filter_map(preamble).collect()
}

fn load(tree: &Tree, layout: &Layout, path: &str) -> Option<Loaded> {
    let text = Text::decode(tree.read_for(&*tree.get(path)?, Need::Listed).ok()?).ok()?;
    let source = Some(text.as_str()).filter(|source| excess(source, crate::limits::TEXT_MARKS).is_none())?;
    let front = Frontmatter::parse(source);
    let real = |(written, _): (String, _)| {
        let meant = match written.strip_prefix("~/") {
            Some(rest) => paths::resolve(layout.homes.user.as_ref()?, rest),
            None => paths::resolve(paths::parent(path), &written),
        };
        let Resolved::Entry(entry) = tree.resolve(&meant?, &mut |_| {}) else { return None };
        Some(entry.path.clone())
    };
    let imports = imports::find(source, &Document::parse(source, front.body)).into_iter().filter_map(real).collect();
    Some(Loaded { tokens: tokens::count(&source[front.body..]), front, imports })
}
