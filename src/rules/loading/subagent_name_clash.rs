use std::collections::BTreeMap;

use indoc::indoc;

use crate::catalog::agent_files::Base;
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId;
use crate::rules::{Check, Draft, Drafts, Library, Member, Rule};
use crate::text::{join_and, paths};
use crate::unit::UnitKind;

pub const RULE: Rule = Rule {
    id: "subagent-name-clash",
    category: Category::Library,
    tier: Tier::Must,
    summary: "Different subagents in one scope have the same name.",
    why: "The client keeps one and drops the other. That is a MUST in Claude Code, and a SHOULD elsewhere. Equal names \
        in different plugins, or in the folders of different clients, are healthy.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {"
            -- .claude/agents/code.md
            ---
            name: review
            description: Reviews code.
            ---
            Review it.
            -- .claude/agents/docs.md
            ---
            name: review
            description: Reviews docs.
            ---
            Review them.
        "},
        indoc! {"
            -- .claude/agents/code.md
            ---
            name: review
            description: Reviews code.
            ---
            Review it.
            -- .gemini/agents/docs.md
            ---
            name: review
            description: Reviews docs.
            ---
            Review them.
        "},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let mut groups: BTreeMap<_, Vec<Member<'a>>> = BTreeMap::new();
    for &(location, metadata) in &library.units {
        let is_subagent = location.kind == UnitKind::Subagent && !metadata.description.is_empty();
        let Some(part) = location.parts.first().filter(|part| is_subagent && part.is_confirmed) else { continue };
        // OpenCode names a subagent by its path.
        let Some((client, seen)) = part.readers.first().filter(|(client, _)| *client != ClientId::Opencode) else {
            continue;
        };
        // A plugin's folders go into the name.
        let scope = match part.base {
            Base::Plugin => paths::parent(seen),
            _ => paths::ancestors(seen).find(|folder| paths::parent(folder) == part.root).unwrap_or_default(),
        };
        groups.entry((*client, scope, metadata.name.as_str())).or_default().push((location, metadata));
    }
    for ((client, _, name), group) in groups {
        if group.iter().any(|(_, metadata)| metadata.digest != group[0].1.digest) {
            let files = join_and(group.iter().map(|(location, _)| format!("`{}`", location.file)));
            let message =
                format!("{files} are different subagents with the one name `{name}`, so only one can be used");
            let tier = if client == ClientId::ClaudeCode { Tier::Must } else { Tier::Should };
            out.push(Draft::among(tier, &group, |metadata| &metadata.name_place, message, "Rename one, or remove it."));
        }
    }
}
