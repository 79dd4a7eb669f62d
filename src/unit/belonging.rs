//! Whether a reference makes a file from outside a unit's folder a part of that unit.

use super::load::Loader;
use super::{File, Layout, Location, Reference};
use crate::catalog::files::{is_project_file, is_skill_file};
use crate::facts::{Anchor, How, Manner, Use};
use crate::syntax::{Format, Language};
use crate::text::paths;

const SETTINGS: &[&str] = &["json", "yaml", "yml", "toml"];
/// "Run" cannot be said of such a file itself. It means that some tool is run on it.
const NOT_RUNNABLE: &[&str] = &[
    "json", "jsonl", "yaml", "yml", "toml", "lock", "tsx", "jsx", "go", "rs", "java", "cs", "c", "cpp", "h", "css",
    "html",
];

pub fn mention_brings_in(loader: &Loader<'_>, reference: &Reference, path: &str) -> bool {
    let unit = &loader.unit;
    let (file, mention) = (&unit.files[reference.file], reference.mention(unit));
    if !file.ships() || has_own_audit(loader.layout, path) {
        return false;
    }
    let is_explicit = mention.path.starts_with("../") || !matches!(mention.anchor, Anchor::None | Anchor::Elsewhere);
    match mention.how {
        How::Runs | How::Imports => true,
        How::Reads => is_explicit,
        // A skill that is not being audited, as when one of many is vetted, is not brought in by a bare link.
        How::Links if is_skill_file(path) && loader.layout.skill(paths::parent(path)).is_none() => {
            reference.framing(unit).directs
        }
        How::Links => is_document(&mention.path),
        How::Names if file.format == Format::Markdown => {
            is_explicit && is_document(&mention.path) && reference.framing(unit).directs
        }
        // It may be handed to a function that runs it.
        How::Names => {
            let may_be_run = is_explicit || mention.anchor == Anchor::Elsewhere && file.is_script();
            may_be_run && !is_in_comment(file, mention.span.start)
        }
    }
}

/// `used` stands in the file at `index`, and can mean `path`.
pub fn use_brings_in(loader: &Loader<'_>, index: usize, used: &Use, path: &str) -> bool {
    let (file, route) = (&loader.unit.files[index], &used.route);
    // The user's own README is not this repository's.
    let is_ours = route.is_explicit() || !is_project_file(&route.path);
    let is_our_document = is_ours && (is_document(path) || is_document(&route.path));
    match used.manner {
        _ if only_reads_the_project(loader.location, used, path) => false,
        Manner::Script(_) | Manner::Module(_) | Manner::ModuleFolder => true,
        // In prose, a line that is only a path is a listing. Anywhere else it starts the file.
        Manner::Program if file.format != Format::Markdown && !route.is_pattern() => true,
        _ if has_own_audit(loader.layout, path) => false,
        Manner::Include => true,
        Manner::Program => route.is_explicit() || !route.is_pattern() || fits_a_program(loader.location, used, path),
        Manner::Run => is_ours && (route.is_explicit() || !has_extension(path, NOT_RUNNABLE)),
        Manner::Follow => {
            route.is_explicit() && file.ships() || is_document(path) || is_ours && has_extension(path, SETTINGS)
        }
        Manner::Read if file.ships() => is_our_document || route.is_explicit(),
        Manner::Read => is_our_document && file.format == Format::Markdown,
        Manner::Consult => file.ships() && is_our_document && route.path.contains('/'),
    }
}

/// An index or a "see also" does not make another unit a part of this one.
pub fn has_own_audit(layout: &Layout, path: &str) -> bool {
    is_another_skills_entry(layout, path) || layout.is_entry(path)
}

pub fn is_another_skills_entry(layout: &Layout, path: &str) -> bool {
    is_skill_file(path) && layout.skill(paths::parent(path)).is_some_and(|skill| !skill.fixture)
}

pub fn is_document(path: &str) -> bool {
    Format::of(path, "{") == Format::Markdown
}

/// A project's instructions name its source and its settings all the time, and to read those sets nothing up.
fn only_reads_the_project(location: &Location, used: &Use, path: &str) -> bool {
    let is_only_read = matches!(used.manner, Manner::Read | Manner::Consult)
        || matches!(used.manner, Manner::Module(_)) && has_extension(path, SETTINGS);
    is_only_read && !location.is_skill() && location.plugin.is_none() && !is_document(path)
}

/// A line such as `$ROOT/docs/<name>.md` says where documents are, and starts none.
fn fits_a_program(location: &Location, used: &Use, path: &str) -> bool {
    let extension = paths::extension(path);
    !is_document(&used.route.path)
        && (location.is_skill() || extension.is_empty() || Language::named(&extension).is_some())
}

fn is_in_comment(file: &File, offset: usize) -> bool {
    file.source()[file.text.line_at(offset).1].trim_start().starts_with(['#', '/', '*'])
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    extensions.contains(&paths::extension(path).as_str())
}
