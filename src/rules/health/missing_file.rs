use std::cell::LazyCell;

use super::built::is_built;
use super::neighbours::{Neighbours, leads_out};
use super::unshipped::{is_made_later, is_stand_in};
use super::{agent_references, stale_paths};
use crate::extract::prose;
use crate::facts::{Anchor, How, Stance};
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::markdown::BlockKind;
use crate::text::{Span, contains_any, paths, regex};
use crate::unit::{Reference, Target};

pub const RULE: Rule = Rule {
    id: "missing-file",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A unit refers to a file or a folder that is not there.",
    why: "It is a MUST when the skill runs the file from its own folder beyond doubt, or when the reference resolved \
        at the base. Other links and bundled paths in SKILL.md and the files that it leads to are SHOULDs. Outputs, \
        examples and the user's own files are not dependencies. The script of a hook or a server is a MUST when its \
        path starts at the plugin, the project or a client's folder, and so is an `@import` that worked at the base. A \
        project's path that the change removed is a MUST if it is linked to or run, and otherwise a SHOULD. One that \
        was missing before is a SHOULD, and only when it is surely meant to be there. A file that a script imports or \
        sources counts too. A program that the unit itself builds or copies into place is not missing. \
        [Stale instructions](stale.md) has the details.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "Run `python3 ${CLAUDE_SKILL_DIR}/scripts/collect.py` first.",
        "Write the notes to `out/notes.md`.",
    )),
};

/// Folders that only a skill's bundle would be expected to have.
const BUNDLE_FOLDERS: &[&str] = &["scripts", "references", "reference", "assets"];

/// Folders that the user's project is as likely to have as the skill.
const PROJECT_FOLDERS: &[&str] = &["src", "lib", "app", "config", "test", "tests", "docs", ".github", ".claude"];

/// What follows `.env` in the name of a project's own file.
const ENV_SUFFIXES: &[&str] = &["rc", "local", "dev", "development", "test", "staging", "prod", "production"];

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let elsewhere: LazyCell<Elsewhere, _> = LazyCell::new(|| works_elsewhere(skill));
    let (is_skill, neighbours) = (skill.location.is_skill(), Neighbours::of(skill));
    only_at_plugin_root(skill, out);
    let stale = stale_paths::report(skill, neighbours, out);
    let is_told =
        |file: usize, at: &Span| stale.iter().any(|it| it.0 == file && it.1.start < at.end && at.start < it.1.end);
    let mut found = 0;
    for reference in skill.missing_references() {
        let (file, mention) = (&skill.unit.files[reference.file], reference.mention(skill.unit));
        if !file.reached || is_skill && !file.own || is_told(reference.file, &mention.span) {
            continue;
        }
        let was_there = skill.has_lost(reference);
        if !was_there && mention.how == How::Runs && is_built(skill, &mention.path) {
            continue;
        }
        let tier = if !is_skill {
            agent_references::tier(skill, reference, was_there)
        } else if was_there {
            Some(Tier::Must)
        } else if reference.is_in_stated_folder {
            None
        } else {
            tier(skill, reference, &|| *elsewhere)
        };
        let Some(tier) = tier else { continue };
        found += 1;
        let is_listed = found <= limits::FINDINGS_PER_RULE;
        out.push(draft(skill, reference, tier, is_listed).about(neighbours.cause(reference)));
    }
}

/// What was meant is looked for only if the finding `is_listed` by itself.
fn draft<'a>(skill: &Subject<'a>, reference: &Reference, tier: Tier, is_listed: bool) -> Draft<'a> {
    let (file, mention) = (&skill.unit.files[reference.file], reference.mention(skill.unit));
    let (is_skill, was_there) = (skill.location.is_skill(), skill.has_lost(reference));
    let verb =
        verb(if !is_skill && agent_references::is_import(skill, reference) { How::Imports } else { mention.how });
    let state = if was_there { "which is no longer there" } else { "which is not there" };
    let likely =
        if is_skill && is_listed && !reference.is_at_plugin_root { likely_meant(skill, &reference.key) } else { None };
    // A likeness is worth a question. Only a rename that is on record is worth an edit.
    let history = skill.history.filter(|_| is_listed && !leads_out(reference));
    let renamed = history.and_then(|history| history.renamed_to(&skill.location.home, &reference.key));
    let advice = advice(reference, renamed.as_deref().or(likely), was_there);
    Draft::new(tier, file, mention.span.clone(), format!("{verb} `{}`, {state}", mention.path), advice)
        .fixed_by(renamed.and_then(|renamed| super::repoint::to(skill, reference, &renamed)))
}

fn advice(reference: &Reference, meant: Option<&str>, was_there: bool) -> String {
    match meant {
        Some(moved) => format!("Did you mean `{moved}`?"),
        None if reference.is_at_plugin_root => format!(
            "It is at the plugin's root: write `${{CLAUDE_PLUGIN_ROOT}}/{}`.",
            reference.key.trim_start_matches("../")
        ),
        None if was_there => "Restore the file, or update the reference.".to_owned(),
        None => "Add the file, or update the reference.".to_owned(),
    }
}

/// What a file does with the file that it names.
pub fn verb(how: How) -> &'static str {
    match how {
        How::Runs => "runs",
        How::Imports => "imports",
        How::Reads => "reads",
        How::Links => "links to",
        How::Names => "refers to",
    }
}

/// An agent looks for a bare path in the skill's folder. A plugin that is its whole repository may mean the project's.
fn only_at_plugin_root<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let plugin = skill
        .location
        .plugin
        .as_deref()
        .filter(|plugin| skill.location.is_skill() && !plugin.is_empty() && *plugin != skill.location.dir);
    let Some(plugin) = plugin else { return };
    for reference in skill.unit.references.iter().filter(|reference| reference.file == 0) {
        let mention = reference.mention(skill.unit);
        let is_there = matches!(&reference.target, Target::Found(path) if *path == paths::join(plugin, &reference.key));
        if is_there
            && mention.anchor == Anchor::None
            && mention.how != How::Names
            && tier(skill, reference, &|| works_elsewhere(skill)).is_some()
        {
            let message = format!(
                "{} `{}`, which is at the plugin's root and not in the skill",
                verb(mention.how),
                reference.key
            );
            let advice = format!("Write `${{CLAUDE_PLUGIN_ROOT}}/{}`.", reference.key);
            out.push(
                Draft::new(Tier::Should, skill.main(), mention.span.clone(), message, advice).about(&reference.key),
            );
        }
    }
}

/// Whether the skill needs the file: it is no stand-in, no output and no part of an example.
fn is_dependency(skill: &Subject<'_>, reference: &Reference) -> bool {
    let (file, mention) = (&skill.unit.files[reference.file], reference.mention(skill.unit));
    let (Some(document), Some(block)) = (file.document.as_ref(), reference.block(skill.unit)) else { return false };
    if is_stand_in(&reference.key) || is_made_later(&reference.key) || skill.is_sample(file) {
        return false;
    }
    let is_shown = matches!(&block.kind, BlockKind::Fence(label) if matches!(label.as_str(), "markdown" | "md"))
        || is_illustration(skill, reference);
    !is_shown && (mention.how == How::Links || prose::introduced_as(file.source(), document, block) == Stance::Does)
}

fn ships_folder(skill: &Subject<'_>, folder: &str) -> bool {
    let folder_path = paths::join(&skill.location.dir, folder);
    !folder.is_empty() && skill.unit.own_paths(skill.location).any(|own| paths::within(&folder_path, own))
}

/// Whether the path is written from the skill's folder or its plugin's. `folder` is the first one below that.
fn is_anchored(skill: &Subject<'_>, reference: &Reference, folder: &str) -> bool {
    let anchor = reference.mention(skill.unit).anchor;
    // What lies in a folder that the skill does not ship may be put there by its setup.
    let is_own_folder = || folder.is_empty() || BUNDLE_FOLDERS.contains(&folder) || ships_folder(skill, folder);
    matches!(anchor, Anchor::Skill | Anchor::LikelySkill)
        || anchor == Anchor::Plugin && skill.location.plugin.is_some()
        || is_by_installed_path(skill, reference) && is_own_folder()
}

/// The tier of a missing file that the base says nothing about.
fn tier(skill: &Subject<'_>, reference: &Reference, elsewhere: &dyn Fn() -> Elsewhere) -> Option<Tier> {
    tier_if_needed(skill, reference, elsewhere).filter(|_| is_dependency(skill, reference))
}

fn tier_if_needed(skill: &Subject<'_>, reference: &Reference, elsewhere: &dyn Fn() -> Elsewhere) -> Option<Tier> {
    let mention = reference.mention(skill.unit);
    let is_main = reference.file == 0;
    let path = reference.key.as_str();
    let folder = path.split_once('/').map_or("", |(folder, _)| folder);
    let has_folder = |folder: &str| ships_folder(skill, folder);
    let is_anchored = is_anchored(skill, reference, folder);
    let is_shipped = LazyCell::new(|| has_folder(paths::parent(path)) && !PROJECT_FOLDERS.contains(&folder));
    let is_bundled =
        || mention.anchor == Anchor::None && !mention.moved && (BUNDLE_FOLDERS.contains(&folder) || *is_shipped);
    let works_elsewhere = || match elsewhere() {
        Elsewhere::Stated => true,
        Elsewhere::Hinted => !*is_shipped,
        Elsewhere::No => false,
    };
    let is_named_in_place = || {
        let is_expected = (has_folder(folder) || folder == "assets") && !works_elsewhere();
        is_anchored || is_bundled() && (folder.starts_with("reference") || is_expected)
    };
    match mention.how {
        How::Links if !path.contains('.') && !has_folder(folder) => None,
        How::Links if is_main || path.ends_with(".md") && (has_folder(folder) || folder.is_empty()) => {
            Some(Tier::Should)
        }
        How::Links => Some(Tier::Could),
        How::Runs if is_main && mention.anchor == Anchor::Skill => Some(Tier::Must),
        How::Runs | How::Reads if is_anchored => Some(Tier::Should),
        How::Runs if is_main && is_sourced_unmade(skill, reference) && !works_elsewhere() => Some(Tier::Should),
        How::Runs | How::Reads
            if is_main && is_bundled() && (path.matches('/').count() == 1 || *is_shipped) && !works_elsewhere() =>
        {
            Some(Tier::Should)
        }
        How::Names if is_named_in_place() && is_pointed_to(skill, reference, folder == "assets" && *is_shipped) => {
            Some(Tier::Should)
        }
        _ => None,
    }
}

/// Whether a sentence of SKILL.md sends the agent to the file. An asset need only be named.
fn is_pointed_to(skill: &Subject<'_>, reference: &Reference, is_asset: bool) -> bool {
    let span = &reference.mention(skill.unit).span;
    if reference.file != 0 || reference.is_fenced(skill.unit) || is_anothers(skill.main().source(), span) {
        return false;
    }
    let framing = reference.framing(skill.unit);
    !framing.is_hedged() && (framing.directs || is_asset)
}

/// A file beside SKILL.md that a command sources, and that nothing tells anyone to make.
fn is_sourced_unmade(skill: &Subject<'_>, reference: &Reference) -> bool {
    let (source, mention) = (skill.main().source(), reference.mention(skill.unit));
    let is_projects =
        mention.path.strip_prefix(".env").is_some_and(|rest| ENV_SUFFIXES.contains(&rest.trim_start_matches('.')));
    source[..mention.span.start].ends_with("source ")
        && mention.anchor == Anchor::None
        && !(mention.moved || is_projects || reference.key.contains('/'))
        && skill.unit.search(skill.main(), &mention.path).all(|at| source[..at].ends_with("source "))
}

/// As in "the build skill's `references/schema.md`".
fn is_anothers(source: &str, span: &Span) -> bool {
    let before = source[..span.start].trim_end_matches(['`', ' ']);
    (before.ends_with("'s") || before.ends_with(" its")) && !before.ends_with("his skill's")
}

/// A skill about writing skills is full of paths that belong to the skills it describes.
fn is_illustration(skill: &Subject<'_>, reference: &Reference) -> bool {
    let is_about_skills = contains_any(
        &skill.metadata.description.to_lowercase(),
        &["new skill", "create a skill", "creating skills", "plugin", "slash command"],
    );
    is_about_skills
        && contains_any(&skill.metadata.name, &["skill", "plugin", "command", "hook"])
        && reference.mention(skill.unit).how != How::Links
}

/// As in `~/.claude/skills/NAME/scripts/run.py`.
fn is_by_installed_path(skill: &Subject<'_>, reference: &Reference) -> bool {
    let above = paths::strip_tail(&reference.mention(skill.unit).path, &reference.key);
    let installed =
        above.zip(skill.location.folder.as_deref()).and_then(|(above, name)| paths::strip_tail(above, name));
    installed.is_some_and(|folder| paths::name(folder) == "skills")
}

/// Whether the skill's commands are for another repository, which has a `scripts` folder of its own.
#[derive(Clone, Copy)]
enum Elsewhere {
    No,
    /// It speaks of one. That does not account for a gap in a folder that the skill ships.
    Hinted,
    Stated,
}

fn works_elsewhere(skill: &Subject<'_>) -> Elsewhere {
    let text = skill.main().source().to_ascii_lowercase();
    let is_deep_script = |other: &Reference| {
        other.target == Target::Missing && other.key.starts_with("scripts/") && other.key.matches('/').count() > 1
    };
    // Switching branches, or fetching from a remote, leads to no other repository.
    let prose =
        regex!(r"(?:git|gh pr) (?:checkout|fetch|pull|push|merge|rebase|remote|branch)[^`\n]*").replace_all(&text, "");
    if contains_any(&text, &["repo root", "repository root", "root of the repo", "project root"]) {
        Elsewhere::Stated
    } else if skill.unit.references.iter().any(is_deep_script)
        || contains_any(&prose, &["upstream", "checkout", "clone"])
    {
        Elsewhere::Hinted
    } else {
        Elsewhere::No
    }
}

/// The one file of the skill that has the same name elsewhere, or nearly the same path.
pub fn likely_meant<'a>(skill: &Subject<'a>, missing: &str) -> Option<&'a str> {
    let own = || {
        skill
            .unit
            .own_paths(skill.location)
            .filter_map(|path| paths::below(&skill.location.dir, path))
            .take(limits::NEAR_MISSES_SEARCHED)
    };
    let only = |mut found: Vec<&'a str>| found.pop().filter(|_| found.is_empty());
    let is_close = |path: &&str| {
        path.len().abs_diff(missing.len()) <= 2
            && strsim::levenshtein(path, missing) <= 2
            && paths::stem(path).len() > 5
    };
    let is_moved = |path: &&str| {
        paths::name(path) == paths::name(missing) && !matches!(paths::name(path), "SKILL.md" | "README.md")
    };
    only(own().filter(is_moved).collect()).or_else(|| only(own().filter(is_close).collect()))
}
