use std::collections::BTreeMap;

use super::part::text_at;
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::loaders::CODEX_INSTRUCTIONS;
use crate::finding::{Category, Place, Tier};
use crate::policy::config::ClientId::Codex;
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::syntax::data;
use crate::text::{Text, paths, thousands};

pub const RULE: Rule = Rule {
    id: "instructions-truncated",
    category: Category::Library,
    tier: Tier::Should,
    summary: "The `AGENTS.md` files from the root to a folder are together past what Codex reads.",
    why: "Codex stops at 32 KiB in all, or at `project_doc_max_bytes`, so the nearest instructions are the first to be \
        lost. Inside a skill, such a file is taken for reference material.",
    tags: &[],
    check: Check::Library(check),
    examples: None,
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    if !library.layout.clients.contains(&Codex) {
        return;
    }
    let mut by_folder: BTreeMap<&str, (&str, Text)> = BTreeMap::new();
    for (unit, file) in library.layout.agent_files() {
        let is_read =
            file.form == Form::Instructions && file.base == Base::Project && (!unit.is_skill() || unit.dir.is_empty());
        let Some((_, seen)) = file.readers.iter().find(|(client, _)| is_read && *client == Codex) else { continue };
        if seen.ends_with("override.md") || !by_folder.contains_key(paths::parent(seen)) {
            by_folder.extend(
                text_at(library.tree, &file.path).map(|text| (paths::parent(seen), (file.path.as_str(), text))),
            );
        }
    }
    let (default, setting) = CODEX_INSTRUCTIONS;
    for (folder, (path, text)) in &by_folder {
        let configured = paths::ancestors(folder).find_map(|folder| {
            let config = text_at(library.tree, &paths::join(folder, ".codex/config.toml"))?;
            data::toml(config.as_str(), 0).ok()?.str_at(setting)?.replace('_', "").parse().ok()
        });
        let limit: usize = configured.unwrap_or(default);
        let above = paths::ancestors(folder).skip(1).filter_map(|folder| by_folder.get(folder));
        // If the files above are past the limit by themselves, the finding is theirs.
        let room = limit.checked_sub(above.map(|(_, text)| text.as_str().len()).sum());
        if let Some(room) = room.filter(|room| limit > 0 && *room < text.as_str().trim_end().len()) {
            let message = format!("Codex stops reading here, at {} bytes of instructions in all", thousands(limit));
            let advice = format!("Shorten this file or those above it, or raise `{setting}` in `.codex/config.toml`.");
            let place = Place::new(path, text, &(room..text.as_str().len()));
            out.push(Draft::at(Tier::Should, place, message, advice).key(*path));
        }
    }
}
