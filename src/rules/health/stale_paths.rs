//! The part of `missing-file` that is about a project's paths, and about what scripts import.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::maintained::is_loaded;
use super::neighbours::Neighbours;
use super::unshipped::{is_made_later, is_stand_in};
use super::wording::Wording;
use crate::catalog::agent_files::Form;
use crate::extract::citations::{Citation, Setting, is_file_name};
use crate::extract::prose::Presence;
use crate::finding::{Change, Fix, Tier};
use crate::limits;
use crate::rules::{Draft, Drafts, Subject};
use crate::syntax::markdown::{Block, BlockKind};
use crate::syntax::{Format, Language};
use crate::text::{Span, paths};
use crate::unit::claims::{Answer, PathClaim};
use crate::unit::{File, Reference, Target, UnitKind};

/// A claim that is reported.
struct Stale<'a> {
    claim: &'a PathClaim,
    tier: Tier,
    /// Where it led at the base.
    former: Option<&'a str>,
    renamed: Option<String>,
}

/// Gives the file and the span of each claim that it reports.
pub fn report<'a>(subject: &Subject<'a>, neighbours: Neighbours, out: &mut Drafts<'a>) -> Vec<(usize, &'a Span)> {
    let claims = &subject.unit.claims.paths;
    let is_about_project = LazyCell::new(|| subject.is_about_its_project());
    let made = LazyCell::new(|| made_paths(subject));
    let mut stale = Vec::new();
    for claim in claims.iter().filter(|claim| matches!(claim.answer, Answer::Missing | Answer::Elsewhere)) {
        let file = &subject.unit.files[claim.file];
        if stale.len() > limits::STALE_PATHS || claim.citation.setting == Setting::Output || subject.is_sample(file) {
            continue;
        }
        let former = subject.former_path(claim);
        let renamed = |path: &str| subject.history?.renamed_to("", path);
        let mut now = former.and_then(renamed);
        let tier = match former {
            _ if claim.citation.setting == Setting::Module => of_import(subject, claim, former.is_some()),
            Some(_) if now.is_none() && made.contains(claim.citation.path.as_str()) => None,
            Some(former) => of_lost(subject, claim, former, now.is_some()),
            None => {
                let is_sure = claim.answer == Answer::Missing && *is_about_project && is_sure(subject, claim);
                (is_sure && !made.contains(claim.citation.path.as_str())).then_some(Tier::Should)
            }
        };
        if tier.is_some() && former.is_none() {
            now = renamed(&claim.path);
        }
        stale.extend(tier.map(|tier| Stale { claim, tier, former, renamed: now }));
    }
    let folders: FxHashSet<&str> = stale.iter().filter_map(lost_folder).collect();
    for one in &stale {
        let mut draft = draft(subject, one).about(&cause(subject, one, neighbours));
        let folder = one.former.and_then(|former| paths::ancestors(former).filter(|it| folders.contains(it)).last());
        draft.owed_to = folder.or(one.former).map(str::to_owned);
        out.push(draft);
    }
    for draft in claims.iter().filter_map(|claim| imported_from_above(subject, claim)) {
        out.push(draft);
    }
    stale.iter().map(|one| (one.claim.file, &one.claim.citation.span)).collect()
}

/// Claude Code looks for an import only beside the file, so a page that is named from a folder above is not loaded.
fn imported_from_above<'a>(subject: &Subject<'a>, claim: &PathClaim) -> Option<Draft<'a>> {
    let (file, citation) = (&subject.unit.files[claim.file], &claim.citation);
    let is_page = citation.setting == Setting::Import && claim.answer == Answer::There && claim.path.ends_with(".md");
    if !is_page || citation.is_from_top || !matches!(paths::name(&file.path), "CLAUDE.md" | "CLAUDE.local.md") {
        return None;
    }
    let here = paths::parent(&file.path);
    // Through a link, the client sees the file in another folder.
    let is_in_place = subject.location.part(&file.path)?.paths().all(|path| path == file.path);
    if !is_in_place || paths::resolve(here, &citation.path)? == claim.path {
        return None;
    }
    let meant = paths::relative(here, &claim.path);
    let message = format!("imports `{}`, which is not in `{here}`, where Claude Code looks for it", citation.path);
    let change = Change::Replace(citation.span.clone(), meant.clone());
    let fix = Fix::new(format!("Import `{meant}`"), &file.path, [change]);
    let draft = Draft::new(Tier::Should, file, citation.span.clone(), message, format!("Write `@{meant}`."));
    let is_plain = file.source().get(citation.span.clone()) == Some(citation.path.as_str());
    Some(draft.about(&citation.path).fixed_by(is_plain.then_some(fix)))
}

/// The paths that the unit says, anywhere, are to be made or may be absent.
fn made_paths<'a>(subject: &Subject<'a>) -> FxHashSet<&'a str> {
    let is_made = |claim: &&PathClaim| {
        let Citation { span, setting, is_folder, .. } = &claim.citation;
        let wording = Wording::at(&subject.unit.files[claim.file], span.start).filter(|_| *setting == Setting::Alone);
        *setting == Setting::Output
            || wording.is_some_and(|wording| !is_folder && wording.follows_making() || wording.framing().is_optional)
    };
    let missing = subject.unit.claims.paths.iter().filter(|claim| claim.answer == Answer::Missing);
    missing.filter(is_made).map(|claim| claim.citation.path.as_str()).collect()
}

fn of_import(subject: &Subject<'_>, claim: &PathClaim, is_lost: bool) -> Option<Tier> {
    let file = &subject.unit.files[claim.file];
    if !subject.is_maintained(file) || !is_lost && (!claim.is_firm || subject.is_for_copying(file)) {
        return None;
    }
    let stops = claim.is_firm && (is_lost || subject.surely_runs(file));
    // Python says nothing of where a module is to be, so only its loss shows that it was this one.
    let is_lost_sibling =
        is_lost && !file.source()[file.text.line_at(claim.citation.span.start).1].starts_with([' ', '\t']);
    Some(if stops || is_lost_sibling && claim.path.ends_with(".py") { Tier::Must } else { Tier::Should })
}

/// The tier of a path that led to `former` at the base.
fn of_lost(subject: &Subject<'_>, claim: &PathClaim, former: &str, is_renamed: bool) -> Option<Tier> {
    let (file, citation, location) = (&subject.unit.files[claim.file], &claim.citation, subject.location);
    let is_needed = matches!(citation.setting, Setting::Link | Setting::Run | Setting::Import);
    let is_own = !location.home.is_empty() && paths::within(&location.home, former);
    let is_bare = !citation.path.contains('/') && !citation.is_folder;
    // The references of a skill cover its own files.
    let reference = subject.reference_at(claim.file, &citation.span).filter(|_| location.is_skill());
    if reference.is_some() && paths::within(&location.dir, former) {
        return None;
    }
    // A skill needs what it shares with its neighbours, and only speaks of the source of its project.
    let is_shared = subject.unit.claims.project.is_none() || citation.path.starts_with("..");
    let is_lost = |reference: &Reference| !matches!(reference.target, Target::Found(_)) && subject.has_lost(reference);
    if is_shared && reference.is_some_and(is_lost) {
        return Some(Tier::Must);
    }
    // The user's own files are not this repository's.
    let is_ours = subject.unit.claims.project.is_some() || is_own || is_needed && !is_bare;
    if !is_ours || !is_loaded(file) && !is_needed || is_bare && claim.answer == Answer::Elsewhere && !is_needed {
        return None;
    }
    let framing = Wording::at(file, citation.span.start).map(|wording| wording.framing()).unwrap_or_default();
    // An author who has rewritten the line may be saying that the file is gone.
    let may_be_gone =
        framing.is_hedged() || framing.presence == Presence::Unstated && citation.setting == Setting::Alone;
    if may_be_gone && !is_needed && !subject.is_line_unchanged(claim.file, citation.span.start) {
        return None;
    }
    if framing.is_optional && !is_renamed || is_bare && framing.is_example && !is_renamed {
        return None;
    }
    let stops = match citation.setting {
        // In a rule or a command, `@` also points at source files.
        Setting::Import => {
            file.instructs && (Format::of(former, "{") == Format::Markdown || file.form == Some(Form::Instructions))
        }
        _ => is_needed && claim.answer == Answer::Missing && !framing.is_example && !framing.is_optional,
    };
    Some(if stops { Tier::Must } else { Tier::Should })
}

/// Whether a path that the base says nothing about is surely meant to be there.
fn is_sure(subject: &Subject<'_>, claim: &PathClaim) -> bool {
    let (file, citation) = (&subject.unit.files[claim.file], &claim.citation);
    let (path, name) = (citation.path.as_str(), paths::name(&citation.path));
    let folders = path.split('/').filter(|name| *name != "..").count().saturating_sub(1);
    let (has_parent, has_top) = (claim.names_found == folders, claim.names_found > 0);
    let is_instructions = subject.location.kind == UnitKind::Instructions;
    let is_explicit = folders > 0 || file.source()[..citation.span.start].ends_with("./");
    let is_in_place = match citation.setting {
        Setting::Link => has_top || is_instructions && is_file_name(name),
        Setting::Run => {
            has_top && has_parent || is_instructions && is_file_name(name) && is_explicit && (has_top || claim.is_firm)
        }
        Setting::Alone if citation.is_folder => has_top && has_parent && !path.starts_with('.'),
        // A whole folder may be kept out of the repository on purpose.
        Setting::Alone => is_file_name(name) && has_top && (has_parent || claim.is_firm),
        _ => false,
    };
    // A skill's references cover its own folder and its links.
    let is_skills = subject.location.is_skill()
        && (citation.setting == Setting::Link || paths::within(&subject.location.dir, &claim.path));
    let is_unshipped = is_made_later(path)
        || path.split('/').any(is_stand_in)
        || is_stand_in(path)
        || name.contains(".local")
        || name.contains('[');
    let is_meant = |wording: Wording<'_>| match citation.setting {
        Setting::Link => !wording.framing().is_optional && !wording.framing().is_example,
        Setting::Run => wording.gives_command(),
        _ => wording.presents_as_there(|| is_among_present(subject, claim, wording.block)),
    };
    // Instructions may import a file of source code, whose paths follow its language's rules.
    let is_source = Language::named(&paths::extension(&file.path)).is_some();
    is_in_place
        && is_loaded(file)
        && !(is_source || is_skills || is_unshipped || citation.may_be_elsewhere)
        && Wording::at(file, citation.span.start).is_some_and(is_meant)
}

/// Whether another entry of the list or table that holds `claim` names a path that is there.
fn is_among_present(subject: &Subject<'_>, claim: &PathClaim, entry: &Block) -> bool {
    let file = &subject.unit.files[claim.file];
    let is_beside = |other: &Block| other.kind == entry.kind && other.lead == entry.lead && other.span != entry.span;
    let mut present =
        subject.unit.claims.paths.iter().filter(|it| it.file == claim.file && it.answer != Answer::Missing);
    matches!(entry.kind, BlockKind::Item | BlockKind::Row)
        && present.any(|it| {
            // A comparison knows of more citations than a full audit, and must find the same.
            let is_known_to_both = it.citation.setting == Setting::Alone && it.citation.path.contains('/');
            is_known_to_both && Wording::at(file, it.citation.span.start).is_some_and(|other| is_beside(other.block))
        })
}

/// The outermost folder that went with a lost path.
fn lost_folder<'a>(stale: &Stale<'a>) -> Option<&'a str> {
    let written = stale.claim.citation.path.split('/').filter(|name| *name != "..").count();
    let former = stale.former.filter(|former| *former == stale.claim.path && stale.claim.answer == Answer::Missing)?;
    let is_cited = stale.claim.citation.setting != Setting::Module;
    paths::ancestors(former).nth(written.checked_sub(stale.claim.names_found + 1)?).filter(|_| is_cited)
}

/// The path in the finding's id. Whatever a full audit can report too has the same one there, which knows no base.
fn cause(subject: &Subject<'_>, Stale { claim, former, .. }: &Stale<'_>, neighbours: Neighbours) -> String {
    match subject.reference_at(claim.file, &claim.citation.span) {
        Some(reference) if claim.citation.setting != Setting::Drawing => neighbours.cause(reference).to_owned(),
        _ => {
            let path = former.filter(|_| claim.answer == Answer::Elsewhere).unwrap_or(&claim.path);
            paths::relative(&subject.location.home, path)
        }
    }
}

fn draft<'a>(subject: &Subject<'a>, stale: &Stale<'a>) -> Draft<'a> {
    let (file, citation) = (&subject.unit.files[stale.claim.file], &stale.claim.citation);
    let verb = match citation.setting {
        Setting::Link => "links to",
        Setting::Run => "runs",
        Setting::Module if file.format == Format::Code(Language::Shell) => "needs",
        Setting::Import | Setting::Module => "imports",
        _ => "refers to",
    };
    let state = if stale.former.is_some() { "which is no longer there" } else { "which is not there" };
    let message = format!("{verb} `{}{}`, {state}", citation.path, if citation.is_folder { "/" } else { "" });
    let advice = match &stale.renamed {
        Some(now) => format!("It is now `{now}`: update the reference."),
        None if stale.former.is_some() => "Restore it, or update the reference.".to_owned(),
        None => "Add it, or update the reference.".to_owned(),
    };
    let old = stale.former.unwrap_or(&stale.claim.path);
    let fix = stale.renamed.as_deref().and_then(|new| repoint(subject, file, citation, old, new));
    Draft::new(stale.tier, file, citation.span.clone(), message, advice).fixed_by(fix)
}

/// Writes `new` from the folder that `old` was written from.
fn repoint(subject: &Subject<'_>, file: &File, citation: &Citation, old: &str, new: &str) -> Option<Fix> {
    let (here, written) = (paths::parent(&file.path), file.source().get(citation.span.clone())?);
    let (old, new) = match citation.setting {
        // An import may leave out the extension.
        Setting::Module if paths::name(written) == paths::stem(old) => (without_extension(old), without_extension(new)),
        _ => (old, new),
    };
    let is_from_here = || paths::resolve(here, written).is_some_and(|path| path == old);
    let base = paths::strip_tail(old, written).or_else(|| is_from_here().then_some(here))?;
    let text = match (paths::below(base, new), citation.setting) {
        (Some(inner), Setting::Module) if inner.contains('/') && file.path.ends_with(".py") => return None,
        (Some(inner), _) => inner.to_owned(),
        (None, Setting::Drawing | Setting::Module) => return None,
        (None, Setting::Link | Setting::Import) => paths::relative(base, new),
        (None, _) => paths::relative(subject.unit.claims.project.as_deref().unwrap_or(base), new),
    };
    let is_editable = (file.is_editable() || file.instructs) && !super::repoint::needs_quoting(&text);
    let summary = format!("Refer to `{text}` in place of `{written}`");
    is_editable.then(|| Fix::new(summary, &file.path, [Change::Replace(citation.span.clone(), text)]))
}

fn without_extension(path: &str) -> &str {
    &path[..path.len() - paths::name(path).len() + paths::stem(path).len()]
}
