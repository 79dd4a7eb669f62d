//! Tells a skill inside another from a page of that other skill which is merely named SKILL.md.

use std::collections::BTreeMap;

use crate::limits;
use crate::source::Tree;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;

/// `skills` has the entry of each skill by its folder. Gives the folders whose SKILL.md is only a page: it declares no
/// name and no description, and a document of the skill around it names its path.
pub fn find<'a>(tree: &Tree, skills: &BTreeMap<&'a str, &'a str>) -> Vec<&'a str> {
    let mut pages = Vec::new();
    for (&dir, &file) in skills {
        // A client looks for a skill there, whatever lies around it.
        if paths::name(paths::parent(dir)) == "skills" {
            continue;
        }
        let mut parents = paths::ancestors(dir).skip(1).filter(|folder| skills.contains_key(folder)).peekable();
        if parents.peek().is_some()
            && declares_nothing(tree, file)
            && parents.any(|it| is_named_in(tree, skills[it], file))
        {
            pages.push(dir);
        }
    }
    pages
}

fn declares_nothing(tree: &Tree, file: &str) -> bool {
    tree.text(file).is_some_and(|text| {
        let front = Frontmatter::parse(text.as_str());
        front.name().or(front.description()).is_none()
    })
}

/// Whether the skill with this `entry` names `page`, by itself or by the folder that holds it and its like.
fn is_named_in(tree: &Tree, entry: &str, page: &str) -> bool {
    let (skill, folder) = (paths::parent(entry), paths::parent(page));
    let own = format!("{}/{}", paths::name(folder), paths::name(page));
    let around = paths::below(skill, paths::parent(folder)).filter(|inner| !inner.is_empty());
    let names_it = |text: &str| {
        let is_pattern = |word: &str| word.ends_with("/SKILL.md") && word.contains(['*', '<', '{', '$']);
        let fits = |inner: &str| text.split([' ', '`', '\n', '(', ')']).any(|it| it.contains(inner) && is_pattern(it));
        text.contains(&own) || around.is_some_and(fits)
    };
    let files = tree.under(skill);
    let documents = files.iter().map(|it| it.path.as_str()).filter(|path| path.ends_with(".md") && *path != page);
    let mut searched = std::iter::once(entry).chain(documents.take(limits::PAGE_NEIGHBOURS));
    searched.any(|path| tree.text(path).is_some_and(|text| names_it(text.as_str())))
}
