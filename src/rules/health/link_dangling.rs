use super::maintained::is_in_clients_folder;
use crate::catalog::files::{is_skill_file, is_test_data};
use crate::finding::{Category, Place, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::source::{EntryKind, Resolved, Tree};
use crate::text::paths;

pub const RULE: Rule = Rule {
    id: "link-dangling",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A symbolic link that a client would follow leads to nothing.",
    why: "The client loads nothing there. It is a MUST when the change broke a skill that loaded at the base, and \
        otherwise a SHOULD. Links into one missing folder are one item, and a link to what git ignores is a COULD.",
    tags: &[],
    check: Check::Library(check),
    examples: None,
};

const INSTRUCTION_FILES: &[&str] = &["AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md"];

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let tree = library.tree;
    for entry in tree.entries() {
        let (EntryKind::Link(target), path) = (&entry.kind, entry.path.as_str()) else { continue };
        let is_entry = is_skill_file(path) && library.layout.skill(paths::parent(path)).is_some();
        // The commands for installed libraries tell of the other links there.
        let is_clients =
            !tree.is_whole_machine() && (is_in_clients_folder(path) || INSTRUCTION_FILES.contains(&paths::name(path)));
        if !is_entry && !is_clients || is_test_data(path) || !leads_nowhere(tree, path) {
            continue;
        }
        let meant = paths::resolve(paths::parent(path), target).unwrap_or_else(|| target.clone());
        let cause = paths::ancestors(&meant).take_while(|above| !tree.is_folder(above)).last().unwrap_or(&meant);
        let did_load =
            |(unit, metadata): &crate::rules::Member<'_>| unit.file == path && !metadata.description.is_empty();
        let tier = if tree.is_output(&meant, &mut |_| {}) {
            Tier::Could
        } else if library.former.iter().any(did_load) {
            Tier::Must
        } else {
            Tier::Should
        };
        let message = format!("`{path}` is a link to `{target}`, which is not there");
        let draft =
            Draft::at(tier, Place::file(path), message, "Restore what it leads to, or remove the link.").key(cause);
        out.push(match library.holder(path).filter(|_| is_entry) {
            Some(skill) => draft.of(skill),
            None => draft,
        });
    }
}

fn leads_nowhere(tree: &Tree, link: &str) -> bool {
    matches!(tree.resolve(link, &mut |_| {}), Resolved::Missing | Resolved::Loop)
}
