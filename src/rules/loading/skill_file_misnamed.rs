use indoc::indoc;

use super::part::text_at;
use crate::catalog::clients;
use crate::catalog::files::{is_skill_file, is_test_data};
use crate::finding::{Category, Change, Fix, Place, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;

pub const RULE: Rule = Rule {
    id: "skill-file-misnamed",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A skill is saved under another name than SKILL.md, such as `SKILLS.md` or `skills/notes.md`.",
    why: "No client finds it. The file counts if it lies where a skill would, and its name or its frontmatter shows \
        that it is meant as one.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {"
            -- CLAUDE.md
            Use tabs.
            -- skills/notes/SKILLS.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
        "},
        indoc! {"
            -- CLAUDE.md
            Use tabs.
            -- docs/SKILLS.md
            These are our skills.
        "},
    )),
};

/// Slips for `SKILL.md`, in lower case.
#[rustfmt::skip]
const NEAR_NAMES: &[&str] = &[
    "skills.md", "skil.md", "skilll.md", "sklil.md", "skill", "skill.markdown", "skill.mdx", "skill.mdc", "skill.txt",
    "skill.md.txt", "skill.md.md", ".skill.md", "_skill.md",
];

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let skills = &library.layout.all_dirs;
    for path in library.tree.entries().iter().map(|entry| entry.path.as_str()) {
        let (folder, name) = (paths::parent(path), paths::name(path));
        let (is_flat, is_in_place) = (paths::name(folder) == "skills", paths::name(paths::parent(folder)) == "skills");
        let is_in_a_skill = || paths::ancestors(folder).any(|it| !it.is_empty() && skills.contains(it));
        if !is_flat && !is_in_place || is_skill_file(path) || is_in_a_skill() || is_test_data(path) {
            continue;
        }
        let is_candidate = if is_flat { may_be_a_flat_skill(library, path) } else { may_be_an_entry(library, path) };
        let Some(text) = is_candidate.then(|| text_at(library.tree, path)).flatten() else { continue };
        let front = Frontmatter::parse(text.as_str());
        if is_near(name) || front.name().is_some() && front.description().is_some() {
            let right = if is_flat { format!("{}/SKILL.md", paths::stem(name)) } else { "SKILL.md".to_owned() };
            let message = format!("`{name}` is meant as a skill, but clients look only for `{right}`");
            let fix = is_near(name).then(|| Fix::new("Rename the file", path, [Change::Rename("SKILL.md")]));
            let (place, advice) = (Place::new(path, &text, &text.line_at(0).1), format!("Rename it to `{right}`."));
            out.push(Draft::at(Tier::Should, place, message, advice).key(path).fixed_by(fix));
        }
    }
}

fn is_near(name: &str) -> bool {
    NEAR_NAMES.iter().any(|near| near.eq_ignore_ascii_case(name))
}

/// A page that lies directly in a client's or a plugin's `skills`, with no skill of its name beside it.
fn may_be_a_flat_skill(library: &Library<'_>, path: &str) -> bool {
    let (folder, name) = (paths::parent(path), paths::name(path));
    let home = paths::parent(folder);
    let is_a_clients =
        clients::keeps_skills_in(paths::name(home)) || library.layout.manifests.plugins.contains_key(home);
    is_a_clients
        && name.to_ascii_lowercase().ends_with(".md")
        && !is_near(name)
        && !name.eq_ignore_ascii_case("readme.md")
        && !library.layout.all_dirs.contains(&paths::join(folder, paths::stem(name)))
}

/// The main page of a folder in `skills` that holds no skills itself.
fn may_be_an_entry(library: &Library<'_>, path: &str) -> bool {
    let (folder, name) = (paths::parent(path), paths::name(path));
    let (inside, lower) = (format!("{folder}/"), name.to_ascii_lowercase());
    let is_category =
        library.layout.all_dirs.range(inside.clone()..).next().is_some_and(|dir| dir.starts_with(&inside));
    let is_its_page = lower.ends_with(".skill.md")
        || matches!(lower.as_str(), "readme.md" | "index.md")
        || name.strip_suffix(".md") == Some(paths::name(folder));
    !is_category && (is_near(name) || is_its_page)
}
