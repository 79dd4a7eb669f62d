use super::{ADVICE, Compared};
use crate::changes::{Hook, Outline, Refusal, Spot, Status, Weakening};
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::security::words::code;
use crate::rules::{Check, Draft, Drafts, Rule};
use crate::unit::UnitKind;

pub const RULE: Rule = Rule {
    id: "guard-weakened",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A hook that could refuse is removed, runs for less, or can no longer refuse.",
    why: "What it held back now goes through, and nothing fails to say so. A guard is a hook whose command or scripts \
          exit with 2 or answer `deny`, `block` or `ask` at an event that heeds it. A hook that is asked before a \
          tool runs, and whose code is not in the repository, counts if it is removed or its answer is dropped. Only a \
          comparison finds it.",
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
    for guard in guards.take(limits::GUARDS_FOLLOWED) {
        let Some((weakening, heir)) = guard.weakening(compared.before, compared.after.unwrap_or(&nothing)) else {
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
        let cause = [&guard.occasion(), &guard.action.digest, &heir.map(Hook::describe).unwrap_or_default()];
        out.push(Draft::at(Tier::Should, place, message, ADVICE).key(cause.map(String::as_str).join("\n")));
    }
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
