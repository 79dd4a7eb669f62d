use indoc::indoc;

use super::name_invalid;
use crate::catalog::clients::CLIENTS;
use crate::catalog::refusals::Flaw;
use crate::finding::{Category, Change, Fix, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};
use crate::syntax::yaml_readers::{self, Scalar};

pub const RULE: Rule = Rule {
    id: "name-mismatch",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The name differs from the folder's.",
    why: "The specification requires them to be equal. Claude Code goes by the folder and most other clients by the \
        name, so the skill answers to two names. It is a COULD for a skill inside another.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: changelog
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
    )),
};

/// The last word of a folder that was named after a branch, or as a copy.
const REVISIONS: &[&str] =
    &["bak", "copy", "dev", "develop", "latest", "main", "master", "old", "orig", "tmp", "trunk"];
/// Folders that say nothing of what is in them.
const NAMELESS: &[&str] =
    &["archive", "dist", "download", "downloads", "package", "repo", "skill", "skills", "src", "temp", "untitled"];

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(folder) = skill.folder_to_match() else { return };
    let (tier, refused) =
        skill.refusal(Flaw::NameMismatch, if skill.location.nested { Tier::Could } else { Tier::Should });
    let consequence = if refused.is_empty() { ", so clients disagree on what to call it" } else { &refused };
    let message = format!("is in a folder named `{folder}`{consequence}");
    let name = &skill.metadata.name;
    let draft = if is_accidental(folder, name) {
        skill.at_field("name", tier, message, format!("Rename the folder to `{name}`."))
    } else {
        let advice = format!("Set `name: {folder}`, or rename the folder.");
        skill.at_field("name", tier, message, advice).fixed_by(renaming(skill, folder))
    };
    out.push(draft);
}

/// Whether this rule's fix replaces the skill's name.
pub(super) fn has_fix(skill: &Subject<'_>) -> bool {
    let folder = skill.folder_to_match().filter(|folder| !is_accidental(folder, &skill.metadata.name));
    folder.is_some_and(|folder| renaming(skill, folder).is_some())
}

/// Whether a download, a copy or a layout gave the folder its name, so that the skill must not take it.
fn is_accidental(folder: &str, name: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let (ours, theirs) = (words(name), words(folder));
    let is_padded =
        !ours.is_empty() && theirs.len() > ours.len() && theirs.windows(ours.len()).any(|part| part == ours);
    let is_revision = |word: &String| {
        let is_number = word.trim_start_matches('v').parse::<u64>().is_ok();
        let is_commit = word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_number || is_commit || REVISIONS.contains(&word.as_str())
    };
    ours != theirs && (is_padded || theirs.last().is_some_and(is_revision) || NAMELESS.contains(&folder))
}

fn renaming(skill: &Subject<'_>, folder: &str) -> Option<Fix> {
    let span = skill.front().fields.get("name").filter(|_| name_invalid::flaw(folder).is_none())?.span.clone();
    let quote = skill.main().source()[span.clone()].chars().next().filter(|c| "\"'".contains(*c));
    let quote = quote.map_or(quote_for(folder).to_owned(), String::from);
    let change = Change::Replace(span, format!("{quote}{folder}{quote}"));
    Some(Fix::new(format!("Name it `{folder}`, like its folder"), &skill.main().path, [change]))
}

/// What a name needs around it, so that YAML takes it for a string.
pub(super) fn quote_for(name: &str) -> &'static str {
    let is_keyword = matches!(name, "null" | "yes" | "no" | "on" | "off");
    let is_text = CLIENTS.iter().all(|client| yaml_readers::scalar(client.id, name) == Scalar::Text);
    if is_text && !is_keyword { "" } else { "\"" }
}
