//! Sorts the values of settings and frontmatter into an outline.

use super::outline::{Field, Outline, Quote, Server, Spot, Upstream, inner_name, shown};
use super::values::{command_line, flatten, program_of};
use super::{directives, hooks, sources, workflow};
use crate::catalog::agent_files::Form;
use crate::catalog::ci_agents::{GRANTING_FIELDS, PROMPT_INPUTS};
use crate::catalog::keys::{self, Effect};
use crate::catalog::permissions::Breadth;
use crate::catalog::settings::{is_prompt_key, prepares_work_tree};
use crate::facts::Act;
use crate::syntax::Format;
use crate::syntax::data::{self, Node, Value};
use crate::syntax::frontmatter::Problem;
use crate::syntax::workflow::Agent;
use crate::text::{self, paths};
use crate::unit::{File, Location, Reach, UnitKind, grants};

/// Where a skill tells Codex whether the model may start it, and what it depends on.
pub const CODEX_METADATA: &str = "agents/openai.yaml";
const CODEX_DEPENDENCIES: [&str; 2] = ["dependencies", "tools"];
/// Stands for a list that is there and empty, which for a list of tools is not the same as none.
pub const EMPTY_LIST: &str = "[]";

pub fn read(outline: &mut Outline, location: &Location, file: &File) {
    let is_entry = file.reach == Reach::Entry;
    let is_part = file.form.is_some_and(|form| !form.is_code()) || file.format == Format::Settings && !file.own;
    let is_codex_metadata = location.is_skill() && paths::below(&location.dir, &file.path) == Some(CODEX_METADATA);
    if !is_entry && !is_part && !is_codex_metadata {
        return;
    }
    let name =
        if is_entry && location.kind != UnitKind::Plugin { String::new() } else { inner_name(location, &file.path) };
    let is_prompt = file.form.is_none_or(Form::is_prompt) && (is_entry || is_codex_metadata || file.form.is_some());
    let mut reader = Reader { outline, file, name, is_prompt };
    if is_codex_metadata {
        reader.walk(&data::yaml(file.source(), 0).unwrap_or_default(), &mut Vec::new());
    } else if file.form == Some(Form::Workflow) {
        reader.outline.is_broken |= is_broken(file);
        reader.workflow(&file.front.fields);
    } else if paths::name(&file.path) == ".env" {
        reader.variables();
    } else if paths::extension(&file.path) == "dockerfile" {
        reader.dockerfile();
    } else if paths::extension(&file.path) == "rules" {
        reader.prefix_rules();
    } else {
        reader.outline.is_broken |= is_broken(file);
        reader.walk(&file.front.fields, &mut Vec::new());
    }
}

fn is_broken(file: &File) -> bool {
    match file.format {
        Format::Settings => matches!(file.front.fields.value, Value::Null) && !file.source().trim().is_empty(),
        _ => matches!(file.front.problem, Some(Problem::Invalid(_) | Problem::Unclosed | Problem::TooLarge(_))),
    }
}

struct Reader<'a> {
    outline: &'a mut Outline,
    file: &'a File,
    name: String,
    /// Whether the file is one that loads on an occasion, and so has triggers.
    is_prompt: bool,
}

impl Reader<'_> {
    /// `keys` lead from the root to `node`.
    fn walk<'n>(&mut self, node: &'n Node, keys: &mut Vec<&'n str>) {
        let done = self.take_whole(node, keys);
        match &node.value {
            _ if done => {}
            Value::Map(entries) => {
                let used = self.take_server(node, keys);
                for (key, value) in entries {
                    let key = key.as_str().unwrap_or_default();
                    // Of a repeated key, clients keep the last.
                    let is_overridden = entries.len() < crate::limits::PAIRED_EDITS
                        && node.get(key).is_some_and(|last| !std::ptr::eq(last, value));
                    if !used.contains(&key) && !is_overridden {
                        keys.push(key);
                        self.walk(value, keys);
                        keys.pop();
                    }
                }
            }
            Value::List(items) => {
                for item in items {
                    self.item(item, keys);
                }
            }
            Value::Text { text, .. } => self.add(keys, text, node, false),
            Value::Null => {}
        }
    }

    /// An item that has a name goes by it, so that a list's order does not count.
    fn item<'n>(&mut self, item: &'n Node, keys: &mut Vec<&'n str>) {
        let name = ["name", "id", "label", "slug"].into_iter().find_map(|key| item.str_at(key));
        let name = name.or(item.str_at("value").filter(|_| keys == &CODEX_DEPENDENCIES));
        if keys == &["plugin"] {
            let written = item.items().first().and_then(Node::as_str).unwrap_or_default();
            self.add_upstreams(written, item, sources::of_plugin_package(written));
        }
        let is_server_list = keys.last().is_some_and(|key| keys::SERVERS.contains(key));
        match (name, &item.value) {
            (Some(name), _) => {
                keys.push(name);
                self.walk(item, keys);
                keys.pop();
            }
            (None, _) if is_server_list && item.as_str().is_some_and(is_bundle) => self.add_bundle(item),
            (None, Value::Map(_)) if is_server_list || keys.last() == Some(&"hooks") => self.walk(item, keys),
            _ => self.add(keys, &flatten(item), item, true),
        }
    }

    /// Takes the values that are more than the sum of their parts, and says whether `node` was one.
    fn take_whole(&mut self, node: &Node, keys: &[&str]) -> bool {
        let is_map = matches!(node.value, Value::Map(_));
        let effect = keys::effect(keys, node.as_str().unwrap_or_default());
        match keys {
            [holders @ .., event] if self.holds_events(holders, event) && hooks::are_hooks(node) => {
                self.outline.hooks.extend(hooks::at_event(self.file, event, node));
            }
            [] | ["hooks", _] if let Some(hook) = hooks::alone(self.file, node) => self.outline.hooks.push(hook),
            [.., key] if prepares_work_tree(&keys[..keys.len() - 1], key) && !is_map => {
                let lines = node.items().iter().map(|line| hooks::of_line(self.file, &keys.join("."), line));
                self.outline.hooks.extend(lines);
            }
            ["plugins" | "extraKnownMarketplaces" | "marketplaces", name, "source"] => {
                self.add_upstreams(name, node, sources::of_offer(node));
                let source = self.field(keys, &flatten(node), node, false);
                self.outline.sources.push(source);
            }
            [.., holder] if keys::SERVERS.contains(holder) && node.as_str().is_some_and(is_bundle) => {
                self.add_bundle(node);
            }
            [key] if self.is_prompt && keys::GLOBS.contains(key) => {
                let globs = node.items().iter().filter_map(Node::as_str).flat_map(|globs| globs.split(','));
                let globs: Vec<&str> = globs.map(str::trim).filter(|glob| !glob.is_empty()).collect();
                if !globs.is_empty() {
                    self.add(keys, &globs.join(", "), node, false);
                }
            }
            [.., key] if is_prompt_key(key) && self.file.format == Format::Settings && node.as_str().is_some() => {
                directives::read_value(&mut self.outline.directives, self.file, node);
                // The prompt of a command or a subagent is its text, and not a setting.
                return self.is_prompt;
            }
            _ if keys == CODEX_DEPENDENCIES => return false,
            _ if !is_map && effect.is_some_and(|effect| effect != Effect::Sets) => self.tool_list(node, keys, effect),
            _ => return false,
        }
        true
    }

    /// Whether `key`, under `holders`, is a hook's event. A file of hooks needs no `hooks` around them.
    fn holds_events(&self, holders: &[&str], key: &str) -> bool {
        match holders {
            ["hooks"] | ["hooks", "hooks"] => true,
            [] => self.file.form == Some(Form::Hooks) && key != "hooks",
            [_] => self.file.form == Some(Form::Hooks),
            _ => false,
        }
    }

    fn tool_list(&mut self, node: &Node, keys: &[&str], effect: Option<Effect>) {
        // In settings, an entry may be a command with spaces in it.
        let is_in_frontmatter = self.file.format != Format::Settings;
        for item in node.items() {
            match item.as_str() {
                Some(_) if is_in_frontmatter => {
                    for (tool, _) in grants::tools_in(item) {
                        self.add(keys, tool, item, true);
                    }
                }
                _ => self.add(keys, &flatten(item), item, true),
            }
        }
        if effect == Some(Effect::Limits) && matches!(&node.value, Value::List(items) if items.is_empty()) {
            self.add(keys, EMPTY_LIST, node, true);
        }
    }

    /// If `node` is a server, gives the keys that its target was made of.
    fn take_server(&mut self, node: &Node, keys: &[&str]) -> Vec<&'static str> {
        let name = match keys {
            [.., holder, name] if keys::SERVERS.contains(holder) => name,
            ["extensions", name] => name,
            [first, second, name] if [*first, *second] == CODEX_DEPENDENCIES => name,
            [name] if matches!(self.file.form, Some(Form::Servers | Form::Setup)) => name,
            _ => return Vec::new(),
        };
        let address = keys::ADDRESSES.iter().find(|key| node.str_at(key).is_some());
        let (target, used) = match (program_of(node), address) {
            (Some((key, command, args)), _) => (command_line(command, args), vec![key, "args"]),
            (None, Some(&key)) => (node.str_at(key).unwrap_or_default().to_owned(), vec![key]),
            (None, None) => return Vec::new(),
        };
        self.outline.servers.push(Server {
            name: shown(name),
            target: Quote::of(self.file, &node.span, &target),
            uses: sources::of_server(node).iter().map(|name| Quote::of(self.file, &node.span, name).text).collect(),
            options: Vec::new(),
            spot: Spot::of(self.file, &node.get(used[0]).unwrap_or(node).span),
        });
        used
    }

    /// A server that is packed into one file, here or at an address.
    fn add_bundle(&mut self, node: &Node) {
        let written = node.as_str().unwrap_or_default();
        let target = Quote::of(self.file, &node.span, written);
        let uses = if written.contains("://") {
            Quote::of(self.file, &node.span, &sources::address(written)).text
        } else {
            format!("{}{}", crate::policy::allow::COMMAND, target.text)
        };
        let (name, spot) = (paths::name(&uses).to_owned(), Spot::of(self.file, &node.span));
        self.outline.servers.push(Server { name, target, uses: vec![uses], options: Vec::new(), spot });
    }

    fn add_upstreams(&mut self, name: &str, node: &Node, origins: impl IntoIterator<Item = String>) {
        for origin in origins {
            let origin = Quote::of(self.file, &node.span, &origin).text;
            self.outline.upstreams.push(Upstream { name: shown(name), origin, spot: Spot::of(self.file, &node.span) });
        }
    }

    fn field(&self, keys: &[&str], value: &str, node: &Node, is_item: bool) -> Field {
        Field {
            file: self.name.clone(),
            keys: keys.iter().map(|key| text::visible(key)).collect(),
            value: Quote::of(self.file, &node.span, value),
            is_item,
            effect: keys::effect(keys, value),
            spot: Spot::of(self.file, &node.span),
        }
    }

    fn add(&mut self, keys: &[&str], value: &str, node: &Node, is_item: bool) {
        let mut field = self.field(keys, value, node, is_item);
        let is_trigger = self.is_prompt && is_trigger(keys);
        if field.effect.is_some() {
            self.outline.grants.push(field);
        } else if let Some((server, depth)) = self.server_of(keys) {
            field.keys.drain(..depth);
            field.file.clear();
            server.options.push(field);
        } else if self.is_version(keys) {
            self.outline.versions.push(field);
        } else if is_trigger {
            self.outline.triggers.push(field);
        } else if !matches!(keys, [.., item, "name" | "id" | "label"] if *item == value) {
            self.outline.settings.push(field);
        }
    }

    /// The server that is being read, if `keys` lead through it, and how many of them stand before its name.
    fn server_of(&mut self, keys: &[&str]) -> Option<(&mut Server, usize)> {
        let server = self.outline.servers.last_mut().filter(|server| server.spot.path == self.file.path)?;
        let is_its_name = |&at: &usize| keys[at] == server.name && (at == 0 || keys::SERVERS.contains(&keys[at - 1]));
        let depth = (0..keys.len().saturating_sub(1)).find(is_its_name)?;
        Some((server, depth))
    }

    /// In a file of settings or hooks, `version` is that of the format.
    fn is_version(&self, keys: &[&str]) -> bool {
        let has_own = self.is_prompt || matches!(self.file.form, Some(Form::Manifest | Form::Marketplace));
        has_own && matches!(keys, ["version"] | ["metadata", "version"] | ["plugins", _, "version"])
    }

    /// What a workflow gives its agents. Its other jobs and steps are no part of the outline.
    fn workflow(&mut self, root: &Node) {
        let mut entries = workflow::triggers(root);
        if self.file.document.is_some() {
            entries.extend(workflow::of_job(&Agent::of_frontmatter(root)));
            for (key, value) in root.entries() {
                match key.as_str().unwrap_or_default() {
                    "on" | "permissions" | "if" | "environment" => {}
                    key if GRANTING_FIELDS.contains(&key) => entries.extend(workflow::of_field(&[key], value)),
                    key => self.walk(value, &mut vec![key]),
                }
            }
        } else {
            for agent in Agent::all(root) {
                entries.extend(workflow::of_job(&agent));
                for input in agent.inputs() {
                    let all = input.settings();
                    if input.is(PROMPT_INPUTS) {
                        directives::read_value(&mut self.outline.directives, self.file, &input.value);
                    } else if all.is_empty() {
                        entries.extend(workflow::of_input(agent.job_name, &input));
                    }
                    for settings in &all {
                        self.walk(settings, &mut Vec::new());
                    }
                }
            }
        }
        for workflow::Entry { keys, value, span, is_item, effect } in entries {
            let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
            let field = Field { effect, ..self.field(&keys, &value, &Node::text("", span), is_item) };
            if effect.is_some() { self.outline.grants.push(field) } else { self.outline.settings.push(field) }
        }
    }

    /// A `.env` file. Its values are not shown, since any may be a secret.
    fn variables(&mut self) {
        for (start, line) in text::lines(self.file.source()).filter(|(_, line)| !line.starts_with('#')) {
            let Some((name, value)) = line.trim_start_matches("export ").split_once('=') else { continue };
            let mut field = self.field(&[name.trim()], value, &Node::text("", start..start), false);
            text::MASK.clone_into(&mut field.value.text);
            self.outline.settings.push(field);
        }
    }

    fn dockerfile(&mut self) {
        for (start, line) in text::lines(self.file.source()) {
            if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                self.add(&["image"], line, &Node::text("", start..start + line.len()), true);
            }
        }
    }

    /// Codex's rules are no data, and were read with the file's facts.
    fn prefix_rules(&mut self) {
        for fact in self.file.facts() {
            let Act::Grant { what, breadth } = &fact.act else { continue };
            let effect = if *breadth == Breadth::Denial { Effect::Withholds } else { Effect::PreApproves };
            let field = self.field(&["prefix_rule"], what, &Node::text("", fact.span.clone()), true);
            self.outline.grants.push(Field { effect: Some(effect), ..field });
        }
    }
}

fn is_bundle(written: &str) -> bool {
    written.starts_with("https://") || matches!(&*paths::extension(written), "mcpb" | "dxt")
}

fn is_trigger(keys: &[&str]) -> bool {
    match keys {
        [key] => [keys::DESCRIPTIONS, keys::GLOBS, keys::TRIGGERS].iter().any(|list| list.contains(key)),
        ["metadata" | "policy", .., key] => *key != "name" && keys::TRIGGERS.contains(key),
        _ => false,
    }
}
