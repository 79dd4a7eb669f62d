use std::cell::{LazyCell, OnceCell};

use indoc::indoc;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::prose::{self, Presence};
use crate::facts::HandOff;
use crate::finding::{Category, Place, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Member, Rule};
use crate::syntax::markdown::Document;
use crate::text::{Text, paths};
use crate::unit::UnitKind;

pub const RULE: Rule = Rule {
    id: "hand-off-dead",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A unit's entry hands over to a skill, command or subagent that is not there.",
    why: "The call fails, or the agent makes up the step. It is a SHOULD when `plugin:name` names a plugin of this \
        tree that has no such part, when a name is one slip away from a neighbour's, or when the change removes or \
        renames what is named. It is a MUST when the change does that to a `plugin:name`. Any other name may be \
        installed from elsewhere, and is left alone.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            Then use the `publish-relaese` skill.
            -- skills/publish-release/SKILL.md
            ---
            name: publish-release
            description: Tags a version and uploads its packages. Use when the user wants to ship.
            ---
            Tag it."},
        "Then use the `publish-release` skill, which the team installs.",
    )),
};

/// Shorter names are one slip away from other words.
const SHORTEST_NEAR_MISS: usize = 8;

/// A name that starts with one of these stands for any.
const BLANK_NAMES: &[&str] = &["my", "your", "some", "foo", "xxx", "name"];

/// What follows one of these is a task, and no skill.
const TASK_RUNNERS: &[&str] = &["run", "yarn", "pnpm", "rake", "task", "artisan", "mvn", "nx"];

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let callees = Callees {
        library,
        now: Names::of(&library.units),
        before: Names::of(library.former),
        on_disk: OnceCell::new(),
    };
    for &member @ (location, metadata) in &library.units {
        let text = LazyCell::new(|| location.text(library.tree));
        let document = LazyCell::new(|| Document::parse(text.as_str(), 0));
        let mut seen = FxHashSet::default();
        for call @ HandOff { plugin, name, span } in &metadata.hand_offs {
            let Some(dead) = callees.miss(call, location.plugin.as_deref()) else { continue };
            if !is_called(&text, &document, call) || !seen.insert((plugin, name)) {
                continue;
            }
            let tier = if dead.was_there && plugin.is_some() { Tier::Must } else { Tier::Should };
            let written = plugin.as_ref().map_or_else(|| name.clone(), |plugin| format!("{plugin}:{name}"));
            let state = if dead.was_there { "which is no longer there" } else { "which is not there" };
            let advice = dead.meant.map_or_else(
                || "Use the name that it has now, or remove the step.".to_owned(),
                |meant| format!("Did you mean `{meant}`?"),
            );
            let (place, message) =
                (Place::new(&location.file, &text, span), format!("hands over to `{written}`, {state}"));
            out.push(Draft::at(tier, place, message, advice).key(written).of(member));
        }
    }
}

struct Callees<'l, 'a> {
    library: &'l Library<'a>,
    now: Names<'a>,
    before: Names<'a>,
    on_disk: OnceCell<FxHashMap<&'a str, Vec<&'a str>>>,
}

/// A name that plainly leads nowhere.
struct Dead<'a> {
    was_there: bool,
    meant: Option<&'a str>,
}

impl<'a> Callees<'_, 'a> {
    /// `home` is the caller's plugin.
    fn miss(&self, HandOff { plugin, name, .. }: &HandOff, home: Option<&'a str>) -> Option<Dead<'a>> {
        if let Some(plugin) = plugin {
            let folders = self.library.layout.manifests.by_name.get(plugin)?;
            let first = folders.first().filter(|_| !folders.iter().any(|folder| self.is_in(folder, name)))?;
            let was_there = folders.iter().any(|folder| self.before.in_folder(folder, name));
            return Some(Dead { was_there, meant: self.now.near_miss(Some(first), name) });
        }
        if self.now.in_folder("", name) {
            return None;
        }
        // One plain word may mean something else to another plugin.
        let was_there = self.before.in_folder(home.filter(|_| !name.contains('-')).unwrap_or_default(), name);
        let meant = self.now.near_miss(home, name);
        ((was_there || meant.is_some()) && !self.is_in("", name)).then_some(Dead { was_there, meant })
    }

    /// What is excluded or switched off is still there to be called.
    fn is_in(&self, folder: &str, name: &str) -> bool {
        let on_disk = || self.on_disk.get_or_init(|| files_by_name(self.library)).get(name);
        self.now.in_folder(folder, name)
            || !self.library.tree.listed().any(|listed| paths::within(listed, folder))
            || on_disk().is_some_and(|found| found.iter().any(|path| paths::within(folder, path)))
    }
}

/// What can be called, by its declared name and by its file's or folder's.
struct Names<'a> {
    dirs: FxHashMap<&'a str, Vec<&'a str>>,
    /// By the plugin that they are in, and their first letter.
    neighbours: FxHashMap<(Option<&'a str>, Option<char>), Vec<&'a str>>,
}

impl<'a> Names<'a> {
    fn of(units: &[Member<'a>]) -> Self {
        let mut names = Self { dirs: FxHashMap::default(), neighbours: FxHashMap::default() };
        for (location, metadata) in units {
            if matches!(location.kind, UnitKind::Skill | UnitKind::Command | UnitKind::Subagent) {
                let name = metadata.name.rsplit(':').next().unwrap_or_default();
                names.neighbours.entry((location.plugin.as_deref(), name.chars().next())).or_default().push(name);
                for name in [name, called(&location.dir)] {
                    names.dirs.entry(name).or_default().extend(location.folders());
                }
            }
        }
        names
    }

    fn in_folder(&self, folder: &str, name: &str) -> bool {
        self.dirs.get(name).is_some_and(|dirs| dirs.iter().any(|dir| paths::within(folder, dir)))
    }

    /// Names that differ in a number are a series, and no slip.
    fn near_miss(&self, plugin: Option<&'a str>, name: &str) -> Option<&'a str> {
        let is_near = |known: &&str| {
            known.len().abs_diff(name.len()) <= 1
                && known.matches(char::is_numeric).eq(name.matches(char::is_numeric))
                && strsim::osa_distance(known, name) == 1
        };
        let is_long = name.len() >= SHORTEST_NEAR_MISS && name.contains(['-', '_']);
        self.neighbours.get(&(plugin, name.chars().next())).filter(|_| is_long)?.iter().copied().find(is_near)
    }
}

/// A file's or folder's name, without any extension.
fn called(path: &str) -> &str {
    paths::name(path).split('.').next().unwrap_or_default()
}

/// Whatever lies where a client looks for things to call, audited or not.
fn files_by_name<'a>(library: &Library<'a>) -> FxHashMap<&'a str, Vec<&'a str>> {
    let is_callable = |path: &&str| {
        matches!(
            paths::name(paths::parent(path)),
            "agents" | "agent" | "commands" | "command" | "prompts" | "workflows"
        )
    };
    let entries = library.tree.entries().iter();
    let files =
        entries.filter(|entry| entry.kind != crate::source::EntryKind::File || is_callable(&entry.path.as_str()));
    let mut by_name: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for path in files.map(|entry| &entry.path).chain(&library.layout.all_dirs) {
        by_name.entry(called(path)).or_default().push(path);
    }
    by_name
}

/// Whether the text calls the name, and it is neither a blank, a label nor a task of a build tool.
fn is_called(text: &Text, document: &Document, call: &HandOff) -> bool {
    let (source, at) = (text.as_str(), call.span.start);
    let line = text.line_at(at).1;
    let before = source[line.start..at].trim_end_matches('"').split_whitespace().next_back().unwrap_or_default();
    let is_task = source[..at].ends_with(' ') && TASK_RUNNERS.contains(&before.trim_start_matches('`'));
    let is_blank =
        BLANK_NAMES.contains(&call.name.split('-').next().unwrap_or_default()) || call.name.ends_with("-name");
    // A heading may name a group of commands, and a tool's `name` may be that of a workflow or a job.
    let is_label = source[line.clone()].starts_with("##") || before == "name:";
    let is_withdrawn = document.is_struck_through(at) || source[line.clone()].contains("<!--");
    let codes = document.block_at(at).map_or(&[][..], |block| &block.codes);
    let framing = prose::framing(source, &line, codes, at);
    let is_meant = match framing.presence {
        Presence::Unreal => false,
        Presence::Unstated => framing.is_order,
        Presence::Made | Presence::Labelled | Presence::Stated => true,
    };
    is_meant && !(framing.is_optional || framing.is_example || is_task || is_blank || is_label || is_withdrawn)
}
