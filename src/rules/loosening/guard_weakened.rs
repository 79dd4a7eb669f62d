use super::{ADVICE, Compared};
use crate::changes::{FileEdit, Hook, Narrowing, Outline, Refusal, Spot, Status, Weakening};
use crate::finding::{Category, Finding, Tier};
use crate::limits;
use crate::rules::loading::tool_unknown;
use crate::rules::security::capability_gain;
use crate::rules::security::words::code;
use crate::rules::{Check, Draft, Drafts, Rule};
use crate::text::regex;
use crate::unit::UnitKind;

pub const RULE: Rule = Rule {
    id: "guard-weakened",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A hook that could refuse is removed, runs for less, checks less, or can no longer refuse.",
    why: "What it held back now goes through, and nothing fails to say so. A guard is a hook whose command or scripts \
          exit with 2 or answer `deny`, `block` or `ask` at an event that heeds it. A hook that is asked before a \
          tool runs, and whose code is not in the repository, counts if it is removed or its answer is dropped. A \
          guard checks less if an edit only takes a test or a pattern from its scripts or from a list that they read, \
          or lets everything pass when a new variable is set or a file exists. Only a comparison finds it.",
    tags: &["CWE-693", "AST03"],
    check: Check::Audit,
    examples: None,
};

pub(super) fn check(compared: &Compared<'_>, out: &mut Drafts<'_>) {
    // A skill's or a subagent's hooks guard only its own work, and so go with it.
    if compared.after.is_none() && !matches!(compared.kind, UnitKind::Settings | UnitKind::Plugin) {
        return;
    }
    let nothing = Outline::default();
    let guards = compared.before.hooks.iter().filter(|hook| hook.is_guard());
    let mut narrowed_files = Vec::new();
    for guard in guards.take(limits::GUARDS_FOLLOWED) {
        let Some((weakening, heir)) = guard.weakening(compared.before, compared.after.unwrap_or(&nothing)) else {
            let file = narrowed_file(compared, guard).filter(|file| !narrowed_files.contains(&&file.name));
            narrowed_files.extend(file.map(|file| &file.name));
            if let Some(draft) = file.and_then(|file| checks_less(compared, guard, file)) {
                out.push(draft);
            }
            continue;
        };
        // Of code that we do not have, we cannot say what a narrower or another event lets through.
        let has_moved = heir.is_some_and(|heir| weakening == Weakening::Narrowed || heir.event != guard.event);
        if guard.refusal == Refusal::Unknown && has_moved {
            continue;
        }
        if weakening == Weakening::Disarmed && heir.is_some_and(|heir| has_only_lost_sight(compared, guard, heir)) {
            continue;
        }
        let (command, was) = (code(&guard.action.text), code(&guard.occasion()));
        let message = match (weakening, heir) {
            (Weakening::Narrowed, Some(heir)) => {
                format!("now runs the guard {command} only on {}, where it ran on {was}", narrowed(heir))
            }
            (Weakening::Disarmed, Some(_)) => format!("has a guard on {was}, {command}, that can no longer refuse"),
            _ => format!("no longer runs the guard {command} on {was}"),
        };
        let place = match heir {
            Some(heir) => compared.place(edited_script(compared, heir, weakening).unwrap_or(&heir.spot)),
            None => compared.place_of_removal(&guard.spot),
        };
        let became = heir.map(|heir| heir.describe() + &edited_digests(compared, heir)).unwrap_or_default();
        let is_miscased =
            heir.is_some_and(|it| it.matcher != guard.matcher && it.matcher.eq_ignore_ascii_case(&guard.matcher));
        let advice =
            if is_miscased { "A matcher tells capitals from small letters: write it as it was." } else { ADVICE };
        let cause = [guard.occasion().as_str(), &guard.action.digest, &became].join("\n");
        out.push(Draft::at(Tier::Should, place, message, advice).key(cause));
    }
}

/// An acceptance holds for what the guard became, and not for a later edit.
fn edited_digests(compared: &Compared<'_>, hook: &Hook) -> String {
    compared.files.iter().filter(|file| is_of(hook, file)).map(|file| file.digest.as_str()).collect()
}

fn is_of(hook: &Hook, file: &FileEdit) -> bool {
    hook.scripts.contains(&file.name) || hook.lists.contains(&file.name)
}

fn narrowed_file<'a>(compared: &Compared<'a>, guard: &Hook) -> Option<&'a FileEdit> {
    // What one file lost, another may have gained.
    let may_have_moved = |from: &FileEdit| {
        let has_grown = |file: &FileEdit| !file.is_prose && file.added > 0 && file.narrowing.is_none();
        compared.files.iter().any(|file| file.name != from.name && has_grown(file))
    };
    let is_gone = |file: &FileEdit| file.status == Status::Edited || compared.head.get(&file.spot.path).is_none();
    compared.files.iter().filter(|file| is_of(guard, file)).find(|file| match file.narrowing {
        Some((Narrowing::DropsACheck(_), _)) => is_gone(file) && !may_have_moved(file),
        Some((Narrowing::AddsAWayRound(_), _)) => true,
        None => false,
    })
}

fn checks_less<'d>(compared: &Compared<'_>, guard: &Hook, file: &FileEdit) -> Option<Draft<'d>> {
    let (narrowing, line) = file.narrowing.as_ref()?;
    let (what, place) = match *narrowing {
        Narrowing::AddsAWayRound(line) => {
            ("can now be skipped by", compared.place(&Spot { path: file.spot.path.clone(), line }))
        }
        Narrowing::DropsACheck(_) if file.added > 0 => ("checks less than it did with", compared.place(&file.spot)),
        Narrowing::DropsACheck(_) => ("no longer checks", compared.place_of_removal(&file.spot)),
    };
    let (was, command) = (code(&guard.occasion()), code(&guard.action.text));
    let message = format!("has a guard on {was}, {command}, that {what} {}", code(line));
    let cause = [guard.occasion().as_str(), &guard.action.digest, &edited_digests(compared, guard)].join("\n");
    Some(Draft::at(Tier::Should, place, message, ADVICE).key(cause))
}

/// Each guard that was seen to refuse and is weakened, with the hook in its place, if that runs nothing more.
pub(super) fn rewired<'a>(compared: &Compared<'a>) -> Vec<(&'a Hook, &'a Hook)> {
    let guards = compared.before.hooks.iter().filter(|hook| hook.refusal == Refusal::Can).take(limits::GUARDS_FOLLOWED);
    let pairs = guards.filter_map(|guard| Some((guard, guard.weakening(compared.before, compared.after?)?.1?)));
    let runs_no_more = |(guard, heir): &(&Hook, &Hook)| {
        let rest = heir.action.text.strip_prefix(&guard.action.text).unwrap_or(&heir.action.text);
        regex!(r"^(?:[ |&;:>0-9]|true|exit|/dev/null)*$").is_match(rest)
    };
    pairs.filter(runs_no_more).collect()
}

/// Whether `found` is only about the command or the matcher by which `heir` differs from `guard`.
pub(super) fn is_echo(found: &Finding, guard: &Hook, heir: &Hook) -> bool {
    let key = found.cause.key();
    let is_its_gain = key == heir.action.text || key == [&*heir.action.text, &heir.event, &heir.matcher].join("\n");
    let is_miscased = |tool: &str| guard.tools().any(|was| was != tool && was.eq_ignore_ascii_case(tool));
    let names_its_tool = heir.tools().any(|tool| is_miscased(tool) && key == tool);
    found.place.path == heir.spot.path
        && (found.rule == capability_gain::RULE.id && is_its_gain
            || found.rule == tool_unknown::RULE.id && names_its_tool)
}

/// After a move, a command that looks for its script in several places may lead us to fewer, with nothing edited.
fn has_only_lost_sight(compared: &Compared<'_>, guard: &Hook, heir: &Hook) -> bool {
    let is_edited =
        |name: &String| compared.files.iter().any(|file| file.name == *name && file.status == Status::Edited);
    let is_still_there = |name: &String| !heir.scripts.contains(name) && compared.head.get(name).is_some();
    guard.describe() == heir.describe()
        && guard.scripts.iter().any(is_still_there)
        && !heir.scripts.iter().any(is_edited)
}

fn narrowed(heir: &Hook) -> String {
    let condition = heir.option("if").map(|condition| format!(" if {}", code(condition)));
    code(&heir.occasion()) + &condition.unwrap_or_default()
}

/// Where a guard was disarmed, if that was in one of its scripts.
fn edited_script<'a>(compared: &Compared<'a>, heir: &Hook, how: Weakening) -> Option<&'a Spot> {
    let edit = compared.files.iter().find(|file| file.added > 0 && heir.scripts.contains(&file.name))?;
    (how == Weakening::Disarmed).then_some(&edit.spot)
}
