//! The fix that makes a reference lead to another of the skill's files.

use crate::finding::{Change, Fix};
use crate::rules::Subject;
use crate::text::paths;
use crate::unit::Reference;

/// `meant` is a path from the skill's folder.
pub fn to(skill: &Subject<'_>, reference: &Reference, meant: &str) -> Option<Fix> {
    let (file, mention) = (&skill.unit.files[reference.file], reference.mention(skill.unit));
    if needs_quoting(meant) || !file.is_editable() {
        return None;
    }
    let (old, new) = match paths::strip_tail(&mention.path, &reference.key) {
        Some(_) => (reference.key.as_str(), meant.to_owned()),
        None => (
            mention.path.as_str(),
            paths::relative(paths::parent(&file.path), &paths::join(&skill.location.home, meant)),
        ),
    };
    let start = mention.span.start + file.source().get(mention.span.clone())?.rfind(old)?;
    let summary = format!("Refer to `{meant}` in place of `{}`", reference.key);
    Some(Fix::new(summary, &file.path, [Change::Replace(start..start + old.len(), new)]))
}

pub fn needs_quoting(word: &str) -> bool {
    word.contains(|c: char| c.is_whitespace() || "$`;&|<>()'\"\\".contains(c))
}
