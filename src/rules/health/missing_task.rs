use std::cell::LazyCell;

use indoc::indoc;

use super::maintained::is_loaded;
use super::unshipped::is_stand_in;
use super::wording::Wording;
use crate::catalog::projects::SCRIPT_NAMES;
use crate::facts::{Runner, TaskCall, TaskScope};
use crate::finding::{Category, Change, Fix, Id, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::{Format, Language};
use crate::text::{Span, paths};
use crate::unit::claims::{Answer, TaskClaim, TaskFile};
use crate::unit::{File, UnitKind};

pub const RULE: Rule = Rule {
    id: "missing-task",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A command names a package script, a make target or a just recipe that is not defined.",
    why: "The agent runs it, fails, and guesses at another or skips the step. It is a MUST when the change removed or \
        renamed the task. Otherwise it is a SHOULD, and only when no file of its kind in the whole project defines it. \
        Examples, and names that may be a program's, are left alone.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        indoc! {r#"
            -- CLAUDE.md
            Run `npm run lint` before each commit.
            -- package.json
            {"scripts": {"check": "eslint ."}}
        "#},
        indoc! {r#"
            -- CLAUDE.md
            Run `npm run check` before each commit.
            -- package.json
            {"scripts": {"check": "eslint ."}}
        "#},
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let is_about_project = LazyCell::new(|| subject.is_about_its_project());
    for claim in subject.unit.claims.tasks.iter().filter(|claim| claim.answer != Answer::There) {
        let file = &subject.unit.files[claim.file];
        if subject.is_sample(file) || !subject.is_maintained(file) {
            continue;
        }
        let former = subject.former_task_file(claim);
        let tier = match former {
            Some(former) => of_lost(subject, claim, former),
            None => (is_sure(subject, claim) && *is_about_project).then_some(Tier::Should),
        };
        if let Some(tier) = tier {
            out.push(draft(file, claim, former, tier));
        }
    }
}

fn of_lost(subject: &Subject<'_>, claim: &TaskClaim, former: &TaskFile) -> Option<Tier> {
    let (file, at) = (&subject.unit.files[claim.file], claim.call.span.start);
    let framing = Wording::at(file, at).map(|wording| wording.framing()).unwrap_or_default();
    // An author who has rewritten the line may be saying that the task is gone.
    if framing.is_optional || framing.is_hedged() && !subject.is_line_unchanged(claim.file, at) {
        return None;
    }
    // With the script gone, the runner starts the program of that name.
    let name = claim.call.name.as_str();
    if claim.call.may_be_program && former.programs.contains(name) {
        let is_as_before = former.tasks.get(name) == Some(&Some(Id::of([name])));
        let is_installed = claim.searched.iter().any(|now| now.keeps_dependencies_of(former));
        return (!is_as_before || !is_installed).then_some(Tier::Should);
    }
    // A unit for any project may mean the user's task of that name.
    let home = &subject.location.home;
    let is_ours = subject.unit.claims.project.is_some() || !home.is_empty() && paths::within(home, &former.path);
    let is_gone = claim.answer == Answer::Missing || !claim.call.may_have_stayed;
    Some(if is_ours && is_gone && !framing.is_example && !claim.may_be_defined { Tier::Must } else { Tier::Should })
}

/// Whether a task that the base says nothing about is surely meant to be there.
fn is_sure(subject: &Subject<'_>, claim: &TaskClaim) -> bool {
    let (file, call) = (&subject.unit.files[claim.file], &claim.call);
    let name = call.name.as_str();
    let is_a_task = !call.may_be_program || name.contains(':') || SCRIPT_NAMES.contains(&name);
    let is_a_name = !name.contains(['.', '/']) && !name.contains(char::is_uppercase) && !is_stand_in(name);
    // Only what is always loaded is sure not to be about some other project.
    let has_a_place = !claim.searched.is_empty() || matches!(subject.location.kind, UnitKind::Instructions);
    if claim.answer != Answer::Missing
        || claim.may_be_defined
        || !(claim.is_firm && is_a_task && is_a_name && has_a_place)
    {
        return false;
    }
    let Some(wording) = Wording::at(file, call.span.start) else {
        // A script tries one thing after another, and so may a hook.
        let command = file.source().get(call.span.clone()).unwrap_or_default();
        return file.format == Format::Settings && !command.contains("||") && !command.contains("if ");
    };
    let is_command = match wording.fence_label() {
        // A line of plain text may start with "make" or "just".
        Some("") if call.runner != Runner::Package => file.source()[call.span.clone()].split(' ').count() <= 2,
        Some(label) => label.is_empty() || Language::named(label) == Some(Language::Shell),
        None => true,
    };
    is_loaded(file) && is_command && wording.gives_command()
}

fn draft<'a>(file: &'a File, claim: &TaskClaim, former: Option<&TaskFile>, tier: Tier) -> Draft<'a> {
    let call @ TaskCall { name, .. } = &claim.call;
    let noun = match call.runner {
        Runner::Package => "script",
        Runner::Make => "target",
        Runner::Just => "recipe",
    };
    let at = name_in(file, call);
    let span = at.clone().unwrap_or_else(|| call.span.clone());
    let same = former.and_then(|former| claim.searched.iter().find(|now| now.path == former.path));
    let Some(now) = same.or(claim.searched.first()) else {
        let (lacking, key) = match &call.scope {
            TaskScope::Package(package) => (format!("no package is called `{package}`"), package.as_str()),
            _ => {
                let file = call.file_names().next().unwrap_or_default();
                (format!("there is no `{file}` for it"), file)
            }
        };
        let message = format!("runs the {noun} `{name}`, but {lacking}");
        return Draft::new(tier, file, span, message, "Give the command that the project has now.").key(key);
    };
    let state = if former.is_some() { "no longer defines" } else { "does not define" };
    let message = format!("runs the {noun} `{name}`, which `{}` {state}", now.path);
    let renamed = former.and_then(|former| now.successor(former, name));
    let advice = match (renamed, claim.defined_in.as_ref()) {
        (Some(new), _) => format!("It is now `{new}`: update the command."),
        (None, Some(other)) => format!("`{}` has one of that name. Say where to run it, or restore it.", other.path),
        (None, None) => format!("Define the {noun}, or update the command."),
    };
    let fix = renamed.zip(at).filter(|(new, _)| !super::repoint::needs_quoting(new)).map(|(new, at)| {
        Fix::new(format!("Run `{new}` in place of `{name}`"), &file.path, [Change::Replace(at, new.to_owned())])
    });
    Draft::new(tier, file, span, message, advice).key(format!("{}\n{name}", now.path)).fixed_by(fix)
}

/// Where the task's name stands, if it is a word of the command just once.
fn name_in(file: &File, call: &TaskCall) -> Option<Span> {
    let command = file.source().get(call.span.clone())?;
    let mut same = command.split([' ', '\t', '"', '\'', ';', '\\', ')']).filter(|word| *word == call.name);
    same.next().filter(|_| same.next().is_none()).map(|word| crate::text::span_in(file.source(), word))
}
