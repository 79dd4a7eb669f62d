//! Data that only lies in a unit's folder. It can do nothing, and may be anyone's, so no request holds it.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;

use crate::changes::CODEX_METADATA;
use crate::syntax::{Format, Language};
use crate::text::{FileKind, contains_any, paths};
use crate::unit::{File, Unit};

/// The paths of the unit's stray data files.
///
/// The engine does not take every name for a reference, and an agent would. So a file is not stray if one that is in
/// use holds its name, or its folder's, however that is worded.
pub fn of(unit: &Unit) -> BTreeSet<String> {
    let mut stray = BTreeSet::new();
    let mut by_name: BTreeMap<String, Vec<&File>> = BTreeMap::new();
    for file in unit.files.iter().filter(|file| !is_used(file) && is_data(file)) {
        stray.insert(file.path.clone());
        for name in names(unit, file) {
            by_name.entry(name).or_default().push(file);
        }
    }
    let Some(search) = (!by_name.is_empty()).then(|| AhoCorasick::new(by_name.keys()).ok()).flatten() else {
        return stray;
    };
    let mut named: Vec<Vec<&File>> = by_name.into_values().collect();
    let mut pending: Vec<&File> = unit.files.iter().filter(|file| is_used(file)).collect();
    while let Some(file) = pending.pop() {
        let source = file.source();
        for found in search.find_overlapping_iter(source) {
            if !source[..found.start()].ends_with(is_in_name) && !source[found.end()..].starts_with(is_in_name) {
                pending.extend(named[found.pattern()].drain(..).filter(|file| stray.remove(&file.path)));
            }
        }
    }
    stray
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// The words that lead to a file. Prose often speaks of a `.env` file and the like, and means the user's.
fn names(unit: &Unit, file: &File) -> Vec<String> {
    if matches!(FileKind::of(&file.path), FileKind::Dotenv | FileKind::Store) {
        return Vec::new();
    }
    let (name, folder) = (paths::name(&file.path), paths::parent(&file.path));
    let is_in_subfolder = folder != paths::parent(&unit.main().path);
    let folder = is_in_subfolder.then(|| format!("{}/", paths::name(folder)));
    name.contains('.').then(|| name.to_owned()).into_iter().chain(folder).collect()
}

fn is_used(file: &File) -> bool {
    file.reached
        || file.instructs
        || file.form.is_some()
        || file.path.ends_with(CODEX_METADATA)
        || file.unasked.is_some()
        || file.facts().iter().any(|fact| fact.context.unasked.is_some())
}

fn is_data(file: &File) -> bool {
    let extension = paths::extension(&file.path);
    // A file of no known kind is read as shell, to be safe.
    let is_of_unknown_kind = matches!(file.format, Format::Code(_))
        && !file.source().starts_with("#!")
        && Language::named(&extension).is_none()
        && (!extension.is_empty() || FileKind::of(&file.path) != FileKind::Other);
    // A notebook or a page in which the engine saw code do something is a program, like any script that ships.
    let is_program = !file.facts().is_empty() && contains_any(file.source(), &["<script", "\"cell_type\""]);
    file.format == Format::Data && !is_program || is_of_unknown_kind
}
