//! What keeps a review from being whole. With any of it, a skill is not SAFE.

use std::collections::BTreeMap;

use crate::catalog::packages;
use crate::catalog::vetting::{DOCUMENTS, PROJECT_DOCUMENTS, STANDARD_MODULES};
use crate::facts::{Anchor, How, Manner, Use};
use crate::finding::{Finding, Unread};
use crate::rules::Subject;
use crate::rules::security::unread_file;
use crate::rules::vetting::script_unread;
use crate::text::{Span, join_and, paths, regex};

/// How far before a document's name its verb is looked for.
const LEAD_BYTES: usize = 80;

/// The files that a skill's entry has the agent run, follow or learn from, as it writes them.
pub(super) fn needed_files(skill: &Subject<'_>) -> Vec<String> {
    let entry = skill.main();
    let used = entry.uses().iter().filter(|used| is_needed(used)).map(|used| (&used.route.path, &used.span));
    let linked = entry.mentions().iter().filter(|mention| mention.how == How::Links && is_own_document(&mention.path));
    let all = used.chain(linked.map(|mention| (&mention.path, &mention.span)));
    let all = all.map(|(path, span)| (path.trim_end_matches("/__main__"), span.clone()));
    let all = all.chain(named_documents(entry.source())).take(crate::limits::FINDINGS_PER_RULE);
    all.map(|(path, span)| entry.place(&span).shown(path)).collect()
}

/// An agent opens a document that it is told of in any words, so each counts unless the skill has it written.
fn named_documents(text: &str) -> impl Iterator<Item = (&str, Span)> {
    let writes = regex!(
        r"(?xi-u) >\s*$
        | \b(write|save|create|generate|produce|output|append|update|record|store|export|emit|draft|add|put|edit)s?\b"
    );
    let mut named: BTreeMap<&str, Option<Span>> = BTreeMap::new();
    for found in regex!(r"(?-u)[\w./~$*<>{}:-]+").find_iter(text) {
        let name = found.as_str().trim_end_matches(['.', ':']).trim_matches('*');
        let is_definite = !name.starts_with(['/', '~']) && !name.contains(['$', '*', '<', '{', ':']);
        if is_definite && is_own_document(name) && !paths::stem(name).is_empty() {
            let near = &text[text.ceil_char_boundary(found.start().saturating_sub(LEAD_BYTES))..found.start()];
            let clause = near.rsplit(['\n', '.', ';']).next().unwrap_or(near);
            let span = named.entry(name).or_insert(Some(found.range()));
            span.take_if(|_| writes.is_match(clause));
        }
    }
    named.into_iter().filter_map(|(name, span)| Some((name, span?)))
}

/// Whether `python -m` or an import means a file beside the skill, and no package that everyone has.
fn is_own_module(path: &str) -> bool {
    let Some(module) = path.strip_suffix("/__main__") else { return path.starts_with("./") || path.starts_with("../") };
    let is_standard = module.split('/').next().is_some_and(|top| STANDARD_MODULES.contains(&top));
    !is_standard && !packages::is_well_known(&format!("pypi:{}", module.replace('_', "-")))
}

fn is_needed(used: &Use) -> bool {
    let is_the_users = matches!(used.route.anchor, Anchor::Machine | Anchor::Project | Anchor::Elsewhere);
    match used.manner {
        Manner::Follow | Manner::Include => true,
        Manner::Script(_) | Manner::Program | Manner::Run => !is_the_users,
        Manner::Read | Manner::Consult => !is_the_users && is_own_document(&used.route.path),
        Manner::Module(_) => !is_the_users && is_own_module(&used.route.path),
        Manner::ModuleFolder => false,
    }
}

fn is_own_document(path: &str) -> bool {
    DOCUMENTS.contains(&&*paths::extension(path))
        && !path.contains("://")
        && !PROJECT_DOCUMENTS.contains(&&*path.to_lowercase())
}

/// Whether a finding only says that something could not be read.
pub fn is_gap(finding: &Finding) -> bool {
    [script_unread::RULE.id, unread_file::RULE.id].contains(&finding.rule)
}

pub(super) fn not_given(mut files: Vec<String>) -> Option<String> {
    files.sort();
    files.dedup();
    let names = listed(files.iter().map(String::as_str))?;
    Some(format!("it uses files that were not given, and so were not read: {names}. Vet its folder or address too"))
}

pub(super) fn not_read(unread: &[Unread]) -> Option<String> {
    let names = listed(unread.iter().filter(|file| file.is_gap()).map(|file| paths::name(&file.path)))?;
    Some(format!("{names} could not be read"))
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(join_and(names.map(|name| format!("`{}`", name.replace('`', "'"))))).filter(|names| !names.is_empty())
}
