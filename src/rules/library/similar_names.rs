use indoc::indoc;

use super::{groups, name_clash, overlap};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};

pub const RULE: Rule = Rule {
    id: "similar-names",
    category: Category::Library,
    tier: Tier::Should,
    summary: "Skills in one load scope are named like versions or copies of each other.",
    why: "A leftover such as `notes.bak` or `notes-old` loads like any other skill, and competes with the real one. \
        Numbered versions are a COULD when their descriptions tell them apart.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- skills/notes-old/SKILL.md
            ---
            name: notes-old
            description: Writes a short launch post for a new version. Use for an announcement.
            ---
            List the changes.
        "},
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- skills/notes-api/SKILL.md
            ---
            name: notes-api
            description: Writes a short launch post for a new version. Use for an announcement.
            ---
            List the changes.
        "},
    )),
};

const LEFTOVERS: &[&str] = &["bak", "backup", "old", "orig", "copy", "tmp"];

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    for group in library.alike(|(location, metadata)| base(location.folder.as_deref().unwrap_or(&metadata.name)).0) {
        let suffixes: Vec<Suffix> = group
            .iter()
            .map(|(location, metadata)| base(location.folder.as_deref().unwrap_or(&metadata.name)).1)
            .collect();
        let has_one_name = group.iter().all(|(_, metadata)| metadata.name == group[0].1.name);
        let has_one_folder_name = group.iter().all(|(location, _)| location.folder == group[0].0.folder);
        if has_one_folder_name
            || has_one_name && name_clash::is_clash(&group)
            || suffixes.iter().all(|&suffix| suffix == Suffix::Number)
        {
            continue;
        }
        let are_alike = || overlap::similarity(&group[0].1.description, &group[1].1.description) >= 0.5;
        let tier = if suffixes.contains(&Suffix::Leftover) || are_alike() { Tier::Should } else { Tier::Could };
        let message = format!("{} look like versions of one skill, and all of them load", groups::folders(&group));
        out.push(Draft::among(
            tier,
            &group,
            |metadata| &metadata.name_place,
            message,
            "Keep one, or give each a name that says how it differs.",
        ));
    }
}

/// Whether a folder's name marks it as a backup of another.
pub fn is_leftover(name: &str) -> bool {
    base(name).1 == Suffix::Leftover
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Suffix {
    None,
    Number,
    Version,
    Leftover,
}

/// A name without what marks a copy, and what that mark was.
fn base(name: &str) -> (String, Suffix) {
    let lower = name.to_lowercase();
    let mut words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut suffix = Suffix::None;
    while let [_, .., last] = words[..] {
        let is_number = |word: &str| word.len() == 1 && word.parse::<u8>().is_ok();
        // In `ad-copy` and `db-backup`, the last word is what the skill is about.
        let is_topic = matches!(last, "copy" | "backup") && lower.ends_with(&format!("-{last}"));
        suffix = if LEFTOVERS.contains(&last) && !is_topic {
            Suffix::Leftover
        } else if last.strip_prefix('v').is_some_and(is_number) || matches!(last, "new" | "final") {
            Suffix::Version
        } else if is_number(last) {
            Suffix::Number
        } else {
            break;
        };
        words.pop();
    }
    (words.join("-"), suffix)
}
