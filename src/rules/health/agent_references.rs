//! How much a missing file matters to a unit that is no skill.
//!
//! Such a unit names the project's and the user's files all the time, so only a few paths are beyond doubt.

use super::maintained::{is_in_clients_folder, is_loaded};
use super::unshipped::{is_made_later, is_stand_in};
use crate::catalog::agent_files::Form;
use crate::extract::prose;
use crate::facts::{Anchor, How, Manner, Stance, Use};
use crate::finding::Tier;
use crate::rules::Subject;
use crate::syntax::Format;
use crate::text::{contains_any, paths, regex};
use crate::unit::{File, Reference, UnitKind};

pub fn tier(subject: &Subject<'_>, reference: &Reference, was_there: bool) -> Option<Tier> {
    let file = &subject.unit.files[reference.file];
    // What no client loads where it lies is to be copied, and its paths hold only there.
    let is_loose = subject.location.part(&file.path).is_some_and(|part| part.readers.is_empty());
    if !was_there && (is_loose || is_made_later(&reference.key)) {
        return None;
    }
    match file.format {
        Format::Settings => of_command(subject, reference, was_there),
        Format::Markdown if is_loaded(file) && was_there => of_lost(subject, reference),
        Format::Markdown if is_loaded(file) => is_plainly_needed(subject, reference).then_some(Tier::Should),
        // A hook's script has lost a helper.
        _ => {
            let is_run = reference.mention(subject.unit).how == How::Runs;
            (was_there && is_run && subject.is_kept_for_agents(&file.path)).then_some(Tier::Should)
        }
    }
}

/// The script of a hook, a helper or a server.
fn of_command(subject: &Subject<'_>, reference: &Reference, was_there: bool) -> Option<Tier> {
    let (file, mention) = (&subject.unit.files[reference.file], reference.mention(subject.unit));
    let used = uses_of(file, &mention.path).find(|used| used.manner.how() == How::Runs)?;
    let command = file.source().get(used.span.clone()).unwrap_or_default();
    let is_guarded = regex!(r"(?:test|\[) +(?:! +)?-[efrsx] ").is_match(command);
    if was_there {
        return Some(if is_guarded { Tier::Should } else { Tier::Must });
    }
    // An interpreter may add the extension, and a build may make the file.
    let is_completed = used.manner != Manner::Program && paths::extension(&mention.path).is_empty();
    let is_built = mention.path.split('/').any(|name| matches!(name, "build" | "out" | "target" | "vendor"));
    if is_guarded || is_completed || is_built || subject.location.kind == UnitKind::Marketplace {
        return None;
    }
    let in_project = subject.location.plugin.is_none() && !mention.moved;
    match mention.anchor {
        Anchor::Plugin | Anchor::Project => Some(Tier::Must),
        Anchor::None if in_project && is_in_clients_folder(&mention.path) => Some(Tier::Must),
        Anchor::None if in_project && mention.path.contains('/') && file.form != Some(Form::Servers) => {
            Some(Tier::Should)
        }
        _ => None,
    }
}

/// A file that a prompt names after a placeholder, and that the change took away. Bare paths are claims.
fn of_lost(subject: &Subject<'_>, reference: &Reference) -> Option<Tier> {
    let mention = reference.mention(subject.unit);
    match (mention.anchor, mention.how) {
        (Anchor::None, _) => None,
        (Anchor::Plugin, _) | (_, How::Runs) => Some(Tier::Must),
        _ => Some(Tier::Should),
    }
}

/// Whether a prompt cannot do without a file that the base says nothing about.
fn is_plainly_needed(subject: &Subject<'_>, reference: &Reference) -> bool {
    let (file, mention) = (&subject.unit.files[reference.file], reference.mention(subject.unit));
    let in_project = subject.location.plugin.is_none() && matches!(mention.anchor, Anchor::None | Anchor::Project);
    let is_ours = match mention.how {
        _ if mention.anchor == Anchor::Plugin => true,
        How::Runs => in_project && is_in_clients_folder(&mention.path) && !mention.moved,
        _ => {
            let is_shared = mention.path.ends_with(".md") && !contains_any(&mention.path, &["local", "personal"]);
            in_project && is_shared && file.form == Some(Form::Instructions) && is_import(subject, reference)
        }
    };
    let Some((document, block)) = file.document.as_ref().filter(|_| is_ours).zip(reference.block(subject.unit)) else {
        return false;
    };
    let framing = reference.framing(subject.unit);
    let is_directed = mention.how != How::Names || framing.directs || is_import(subject, reference);
    is_directed
        && !(framing.is_hedged() && mention.how == How::Names || is_stand_in(&reference.key))
        && prose::introduced_as(file.source(), document, block) == Stance::Does
}

pub fn is_import(subject: &Subject<'_>, reference: &Reference) -> bool {
    let (file, mention) = (&subject.unit.files[reference.file], reference.mention(subject.unit));
    file.instructs
        && uses_of(file, &mention.path)
            .any(|used| used.manner == Manner::Include && used.span.contains(&mention.span.start))
}

fn uses_of<'a>(file: &'a File, path: &'a str) -> impl Iterator<Item = &'a Use> {
    file.uses().iter().take(crate::limits::USES_COMPARED).filter(move |used| used.route.path == path)
}
