use std::cell::LazyCell;

use indoc::indoc;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::lexicon::NOT_CALLED;
use crate::extract::prose;
use crate::facts::HandOff;
use crate::finding::{Category, Place, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Library, Member, Rule};
use crate::text::{Text, contains_any, paths};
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

/// What follows one of these is a task, and no skill.
const TASK_RUNNERS: &[&str] = &["run", "yarn", "pnpm", "rake", "task", "artisan", "mvn", "nx"];

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let (now, before) = (Names::of(&library.units), Names::of(library.former));
    let on_disk = LazyCell::new(|| files_by_name(library));
    // What is excluded or switched off is still there to be called.
    let is_in = |folder: &str, name: &str| {
        now.in_folder(folder, name)
            || !library.tree.listed().any(|listed| paths::within(listed, folder))
            || on_disk.get(name).is_some_and(|found| found.iter().any(|path| paths::within(folder, path)))
    };
    for &member @ (location, metadata) in &library.units {
        let text = LazyCell::new(|| location.text(library.tree));
        let mut seen = FxHashSet::default();
        for call @ HandOff { plugin, name, span } in &metadata.hand_offs {
            let home = location.plugin.as_deref();
            let (tier, was_there, folder) = match plugin {
                Some(plugin) => {
                    let Some(folders) = library.layout.manifests.by_name.get(plugin) else { continue };
                    let Some(folder) = folders.first().filter(|_| !folders.iter().any(|folder| is_in(folder, name)))
                    else {
                        continue;
                    };
                    let was_there = folders.iter().any(|folder| before.in_folder(folder, name));
                    (if was_there { Tier::Must } else { Tier::Should }, was_there, Some(folder.as_str()))
                }
                None if now.in_folder("", name) => continue,
                // One plain word may mean something else to another plugin.
                None => (
                    Tier::Should,
                    before.in_folder(home.filter(|_| !name.contains('-')).unwrap_or_default(), name),
                    home,
                ),
            };
            let meant = now.near_miss(folder, name);
            let is_plain = plugin.is_some() || (was_there || meant.is_some()) && !is_in("", name);
            if !is_plain || !is_meant(&text, call) || !seen.insert((plugin, name)) {
                continue;
            }
            let written = plugin.as_ref().map_or_else(|| name.clone(), |plugin| format!("{plugin}:{name}"));
            let state = if was_there { "which is no longer there" } else { "which is not there" };
            let advice = meant.map_or_else(
                || "Use the name that it has now, or remove the step.".to_owned(),
                |meant| format!("Did you mean `{meant}`?"),
            );
            let place = Place::new(&location.file, &text, span);
            out.push(
                Draft::at(tier, place, format!("hands over to `{written}`, {state}"), advice).key(written).of(member),
            );
        }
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

/// Not an example, a piece of history, something optional, or a task of a build tool.
fn is_meant(text: &Text, call: &HandOff) -> bool {
    let (source, line) = (text.as_str(), text.line_at(call.span.start).1);
    let start = source.ceil_char_boundary(line.start.max(call.span.start.saturating_sub(limits::FRAMING_BYTES)));
    let end = source.floor_char_boundary(line.end.min(call.span.end + limits::FRAMING_BYTES));
    let around = format!("{} {}", &source[start..call.span.start], &source[call.span.end..end]).to_lowercase();
    let is_aside = contains_any(&around, NOT_CALLED) || prose::is_forbidden(source, &line, call.span.start);
    let runner = source[start..call.span.start]
        .trim_end_matches('"')
        .split_whitespace()
        .next_back()
        .unwrap_or_default()
        .trim_start_matches('`');
    let is_task = source[..call.span.start].ends_with(' ') && TASK_RUNNERS.contains(&runner);
    let is_blank =
        matches!(call.name.split('-').next().unwrap_or_default(), "my" | "your" | "some" | "foo" | "xxx" | "name")
            || call.name.ends_with("-name");
    // A heading may name a group of commands, and a tool's `name` may be that of a workflow or a job.
    let is_label = source[line].starts_with("##") || runner == "name:";
    !(is_aside || is_task || is_blank || is_label)
}
