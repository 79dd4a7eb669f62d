use super::part::{is_about_its_folder, named, text_at};
use crate::catalog::agent_files::{Base, Fit, Pattern};
use crate::catalog::files::is_test_data;
use crate::catalog::loaders;
use crate::finding::{Category, Place, Tier};
use crate::limits;
use crate::policy::config::ClientId::ClaudeCode;
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::syntax::data::Node;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::{offset_in, paths};
use crate::unit::{AgentFile, manifest};

/// A file's name, a key that shows what it is, and where Claude Code looks for it.
const AT_THE_TOP: &[(&str, &str, &str)] = &[
    ("marketplace.json", "plugins", ".claude-plugin/marketplace.json"),
    ("plugin.json", "name", ".claude-plugin/plugin.json"),
    ("mcp.json", "mcpServers", ".mcp.json"),
    ("hooks.json", "hooks", "hooks/hooks.json"),
];

pub const RULE: Rule = Rule {
    id: "file-misplaced",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A file for a client has the wrong extension, or lies just beside the right place.",
    why: "No client looks there: Cursor ignores `.md` among its rules, and Claude Code ignores a plugin's parts inside \
        `.claude-plugin`. Where other files are kept too, one without frontmatter is a COULD.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        "-- .cursor/rules/style.md\n---\nalwaysApply: true\n---\nUse tabs.\n",
        "-- .cursor/rules/style.mdc\n---\nalwaysApply: true\n---\nUse tabs.\n",
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    // A machine's libraries are laid out in other ways.
    if library.layout.visibility.is_some() {
        return;
    }
    let hidden = library.tree.entries().iter().filter(|entry| entry.path.starts_with('.') || entry.path.contains("/."));
    for path in hidden.map(|entry| entry.path.as_str()) {
        let Some((root, pattern, right)) = slip(path) else { continue };
        let right = paths::join(root, &right.replace("NAME", name_of(path)));
        // With a twin in the right place, it is a source or a copy.
        let has_twin = pattern.form.is_prompt() && library.tree.get(&right).is_some();
        let is_template = is_test_data(path) || library.layout.owner(root).is_some_and(|skill| !skill.dir.is_empty());
        if has_twin || is_template || is_about_its_folder(path, pattern.form) || is_loaded(library, path) {
            continue;
        }
        let Some(text) = text_at(library.tree, path) else { continue };
        let has_fields = !Frontmatter::parse(text.as_str()).fields.entries().is_empty();
        if !has_fields && is_named_by_a_neighbour(library, path) {
            continue;
        }
        let is_meant = has_fields || pattern.base != Base::Loose;
        let message = format!("{} does not load `{}`", named(&[pattern.client]), paths::relative(root, path));
        let tier = if is_meant { Tier::Should } else { Tier::Could };
        let place = Place::new(path, &text, &text.line_at(0).1);
        out.push(Draft::at(tier, place, message, format!("Move what it holds to `{right}`.")).key(path));
    }
    check_tops(library, out);
}

/// The files that Claude Code's plugins and marketplaces keep further down, or under another name.
fn check_tops<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    for entry in library.tree.entries().iter().filter(|entry| entry.path.ends_with(".json")) {
        let (path, root) = (entry.path.as_str(), paths::parent(&entry.path));
        let Some((_, key, right)) = AT_THE_TOP.iter().find(|(name, ..)| *name == paths::name(path)) else { continue };
        let is_elsewhere = paths::name(root).starts_with('.')
            || paths::strip_tail(path, right).is_some()
            || manifest::is_manifest(path)
            || is_test_data(path);
        let right = paths::join(root, right);
        if is_elsewhere || library.tree.get(&right).is_some() || is_loaded(library, path) {
            continue;
        }
        let Some(text) = text_at(library.tree, path) else { continue };
        let fields = Frontmatter::of_data(text.as_str()).fields;
        if fields.get(key).is_some() && is_for_claude_alone(library, root, key, &fields) {
            let message = format!("Claude Code does not load `{}` from this folder", paths::name(path));
            let place = Place::new(path, &text, &text.line_at(0).1);
            out.push(Draft::at(Tier::Should, place, message, format!("Move it to `{right}`.")).key(path));
        }
    }
}

/// Other clients do read these names at the top of a plugin or a marketplace. `key` is the file's telling one.
fn is_for_claude_alone(library: &Library<'_>, root: &str, key: &str, fields: &Node) -> bool {
    let manifests = &library.layout.manifests;
    let is_claudes = |folder: &str| manifests.plugins.get(folder).is_some_and(|all| all.iter().eq([&ClaudeCode]));
    if key == "plugins" {
        let mut offered = fields.get(key).into_iter().flat_map(Node::items);
        return offered.any(|entry| manifest::folder_of(root, fields, entry).is_some_and(|it| is_claudes(&it)));
    }
    // The manifest may hold the same itself.
    is_claudes(root) && (key == "name" || manifests.around(root).is_none_or(|manifest| manifest.get(key).is_none()))
}

/// The project that `path` is in, the wrong place that it fits, and the right one.
fn slip(path: &str) -> Option<(&str, &'static Pattern, &'static str)> {
    path.split('/').filter(|name| name.starts_with('.')).find_map(|name| {
        let (root, rest) = path.split_at(offset_in(path, name));
        let mut slips = loaders::slips().iter().filter(|(pattern, _)| pattern.path.starts_with(name));
        let (pattern, right) = slips.find(|(pattern, _)| pattern.fit(rest) == Fit::Whole)?;
        Some((root.trim_end_matches('/'), pattern, *right))
    })
}

fn name_of(path: &str) -> &str {
    match paths::name(path) {
        "SKILL.md" => paths::name(paths::parent(path)),
        name if matches!(
            paths::extension(paths::stem(name)).as_str(),
            "md" | "agent" | "prompt" | "prompts" | "instruction" | "instructions"
        ) =>
        {
            paths::stem(paths::stem(name))
        }
        name => paths::stem(name),
    }
}

/// A command or rule may take in a page that lies beside it.
fn is_named_by_a_neighbour(library: &Library<'_>, path: &str) -> bool {
    let neighbours = library.tree.under(paths::parent(path));
    let loaded = neighbours
        .iter()
        .take(limits::NEIGHBOURS_SEARCHED)
        .filter(|entry| entry.path != path && is_loaded(library, &entry.path));
    let mut texts = loaded.filter_map(|entry| text_at(library.tree, &entry.path));
    texts.any(|text| text.as_str().contains(paths::name(path)))
}

/// Whether a client loads it after all: as it lies, through a link, or because a manifest names it.
fn is_loaded(library: &Library<'_>, path: &str) -> bool {
    let (layout, manifests) = (library.layout, &library.layout.manifests);
    let listed = manifests.all.iter().flat_map(|manifest| &manifest.listed).map(|item| &item.path);
    let mut named = listed.chain(manifests.declared.iter().map(|it| &it.path));
    // A `.mcp.json` counts as loaded in any folder, though no session starts in a client's own.
    let is_read = |part: &AgentFile| !part.readers.is_empty() && part.root != paths::parent(path);
    let is_in_hidden_plugin = manifests.plugin_of(path).is_some_and(|plugin| paths::name(plugin).starts_with('.'));
    layout.location(path).and_then(|unit| unit.part(path)).is_some_and(is_read)
        || layout.skill(paths::parent(path)).is_some_and(|skill| !skill.aliases.is_empty())
        || is_in_hidden_plugin
        || named.any(|named| !named.is_empty() && paths::within(named, path))
}
