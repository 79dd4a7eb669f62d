//! A file that a client loads by itself, with the clients by whose rules it is judged.

use crate::catalog::agent_files::{Base, Form};
use crate::catalog::clients::Client;
use crate::finding::Tier;
use crate::policy::config::ClientId::{self, *};
use crate::rules::Subject;
use crate::source::{Need, Tree};
use crate::syntax::data::{self, Node};
use crate::text::{Text, join_and, paths};
use crate::unit::File;

/// Files that stand beside prompts, and are none.
const PAGE_NAMES: &[&str] = &["readme", "index", "contributing", "license", "agents", "claude", "gemini", "template"];

pub struct UnitPart<'a> {
    pub file: &'a File,
    /// `None` for a SKILL.md.
    pub form: Option<Form>,
    pub base: Base,
    pub clients: Vec<ClientId>,
    /// Whether the clients load it as it lies. If not, they are those that it is plainly written for.
    pub is_loaded: bool,
}

impl<'a> UnitPart<'a> {
    /// The unit's prompts and data files.
    pub fn all(subject: &Subject<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let parts = subject.unit.parts(subject.location).filter(|(file, part)| {
            let is_unread = subject.unit.skipped.iter().any(|skipped| skipped.path == file.path);
            let is_data =
                matches!(paths::extension(&file.path).as_str(), "json" | "jsonc" | "toml") && !part.form.is_code();
            part.is_confirmed
                && !is_unread
                && (is_data || part.form.is_prompt() && !is_about_its_folder(&file.path, part.form))
        });
        let parts = parts.map(|(file, part)| {
            let mut clients: Vec<ClientId> = part.clients().filter(|&id| Client::of(id).is_confirmed).collect();
            clients.dedup();
            let is_loaded = !clients.is_empty();
            clients.extend(meant_for(&file.path, part.form, part.base).filter(|_| !is_loaded));
            Self { file, form: Some(part.form), base: part.base, clients, is_loaded }
        });
        parts.collect::<Vec<_>>().into_iter()
    }

    /// The same, with a SKILL.md, whose hooks and tools are Claude Code's.
    pub fn with_skill(subject: &Subject<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let is_for_claude = subject.location.is_skill() && subject.clients().contains(&ClaudeCode);
        let skill = || Self {
            file: subject.main(),
            form: None,
            base: Base::Project,
            clients: vec![ClaudeCode],
            is_loaded: true,
        };
        let frontmatter = is_for_claude.then(skill);
        frontmatter.into_iter().chain(Self::all(subject))
    }

    /// The manifest and the servers of a plugin that says that it follows Agent Plugins 1.0.
    pub fn of_agent_plugin(subject: &Subject<'a>) -> Vec<Self> {
        let parts = || subject.unit.parts(subject.location).filter(|(_, it)| it.clients().any(|id| id == AgentPlugins));
        let mut found = Vec::new();
        for (manifest, plugin) in parts().filter(|(_, part)| part.form == Form::Manifest) {
            if !manifest.front.fields.str_at("$schema").is_some_and(|schema| schema.contains("/1.0.0/")) {
                continue;
            }
            let servers = paths::join(&plugin.root, "mcp.json");
            for (file, part) in parts().filter(|(file, _)| file.path == manifest.path || file.path == servers) {
                if !subject.unit.skipped.iter().any(|skipped| skipped.path == file.path) {
                    let clients = vec![AgentPlugins];
                    found.push(Self { file, form: Some(part.form), base: part.base, clients, is_loaded: true });
                }
            }
        }
        found
    }

    pub fn fields(&self) -> &'a Node {
        &self.file.front.fields
    }

    /// Whether it is a subagent that Gemini CLI skips over one tool that it does not have.
    pub fn lists_gemini_tools(&self) -> bool {
        self.form == Some(Form::Subagent) && self.clients == [Gemini]
    }

    pub fn is_data(&self) -> bool {
        self.form.is_some_and(|form| form.is_data(&self.file.path))
    }

    /// Whether it parses in its own language. Its fields may have been read as another, or salvaged.
    pub fn is_readable(&self) -> bool {
        match paths::extension(&self.file.path).as_str() {
            _ if !self.is_data() => self.file.front.is_usable(),
            "toml" => data::toml(self.file.source(), 0).is_ok(),
            _ => data::json(self.file.source(), 0).is_ok(),
        }
    }

    /// A file that is yet to be copied into place is one tier less urgent.
    pub fn tier(&self, loaded: Tier) -> Tier {
        match loaded {
            _ if self.is_loaded => loaded,
            Tier::Must => Tier::Should,
            _ => Tier::Could,
        }
    }

    /// Each hook event's key and value, wherever this kind of file keeps them.
    pub fn events(&self) -> impl Iterator<Item = &'a (Node, Node)> + use<'a> {
        let plugins = self.fields().get("plugins").filter(|_| self.form == Some(Form::Marketplace));
        let holders = plugins.map(Node::items).unwrap_or_default().iter().chain([self.fields()]);
        let tables = holders.filter_map(|holder| holder.get("hooks")).flat_map(Node::items);
        tables.flat_map(|table| table.get("hooks").unwrap_or(table).entries())
    }
}

fn meant_for(path: &str, form: Form, base: Base) -> Option<ClientId> {
    match paths::extension(path).as_str() {
        "mdc" => Some(Cursor),
        "toml" => Some(Gemini),
        _ if matches!(paths::extension(paths::stem(path)).as_str(), "agent" | "prompt" | "instructions") => {
            Some(Copilot)
        }
        _ if base != Base::Plugin => None,
        // Its hooks may be in either layout.
        _ if form == Form::Hooks => Some(Copilot),
        _ => form.is_prompt().then_some(ClaudeCode),
    }
}

/// Whether a file among commands, subagents or rules is there for people, or as a template.
pub fn is_about_its_folder(path: &str, form: Form) -> bool {
    let name = paths::name(path).to_ascii_lowercase();
    let word = name.split(['.', '_']).next().unwrap_or_default();
    form != Form::Instructions && name.ends_with(".md") && (name.starts_with('_') || PAGE_NAMES.contains(&word))
}

pub fn named(clients: &[ClientId]) -> String {
    if clients.is_empty() { "a client".to_owned() } else { join_and(clients.iter().map(|&id| Client::of(id).name)) }
}

/// For a rule about the library, which has no unit's files to hand.
pub fn text_at(tree: &Tree, path: &str) -> Option<Text> {
    let text = Text::decode(tree.read_for(&*tree.get(path)?, Need::Listed).ok()?).ok()?;
    (text.as_str().len() <= crate::limits::TEXT_BYTES).then_some(text)
}
