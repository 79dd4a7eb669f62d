use std::collections::{BTreeMap, BTreeSet};

use super::leak::{self, Leak};
use super::words;
use crate::catalog::Source;
use crate::catalog::credentials::{self, Fit};
use crate::catalog::permissions::Breadth;
use crate::dataflow::{Capabilities, CapabilityKind, Trace, Transfer};
use crate::facts::{Act, Stance, Taint};
use crate::finding::{Category, Id, Place, Tier};
use crate::limits;
use crate::rules::{BaseUnit, Check, Confidence, Denials, Draft, Drafts, Rule, Standing, Subject};
use crate::syntax::quoting::canonical;
use crate::text::{clip, join_and, regex};
use crate::unit::{Role, grants};

pub const RULE: Rule = Rule {
    id: "capability-gain",
    category: Category::Security,
    tier: Tier::Must,
    summary: "A change lets a unit do something risky that it could not do before.",
    why: "Only a comparison finds it, and no single line need look like malware. It is a SHOULD when a secret or the \
        user's data reaches a new host, a hook, helper or server is new or changed, a wide permission is granted or a \
        denial lifted, or the shell becomes unrestricted. Requoting a command is no change. It is a MUST when a secret \
        that the skill already had goes to a new host that is not that secret's.",
    tags: &["CWE-494", "AST07"],
    check: Check::Unit(check),
    examples: None,
};

pub const ADVICE: &str = "Check that this is meant, then accept it.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(before) = subject.before else { return };
    sends(subject, before, out);
    let can = subject.find_capabilities();
    commands(subject, &can, before, out);
    occasions(subject, before, out);
    permissions(subject, &can, before, out);
}

fn sends<'a>(subject: &Subject<'a>, before: &BaseUnit, out: &mut Drafts<'a>) {
    if !before.existed {
        return;
    }
    for leak in leak::leaks(subject) {
        let Transfer { event, to, .. } = leak.transfer;
        let is_new = to.is_remote() && !before.has(CapabilityKind::SendsTo, &to.host);
        // Anything graver than benign has a finding of its own.
        let Some((Confidence::Benign, trace)) = leak.parts.first() else { continue };
        if !is_new || subject.config.trusts(&to.host, &to.path) || is_no_gain(subject, &leak, trace) {
            continue;
        }
        let tier = if is_diverted(subject, before, &leak, trace) {
            Tier::Must
        } else if leak.confidence > Confidence::Benign {
            continue;
        } else if event.file.role() == Role::Informs {
            Tier::Could
        } else {
            Tier::Should
        };
        out.push(new_send(subject, leak.transfer, trace, tier));
    }
}

/// Whether the send is not live, or carries nothing that the user would mind the host having.
fn is_no_gain(subject: &Subject<'_>, leak: &Leak<'_>, trace: &Trace<'_>) -> bool {
    let (Transfer { event, to, .. }, Taint { source, origin, .. }) = (leak.transfer, trace.taint);
    let is_at_home = credentials::fit(&origin.name(), to) == Fit::Belongs && credentials::is_well_known(&origin.name());
    event.fact.context.stance != Stance::Does
        || event.file.role() == Role::Informs && !event.file.reached
        || !subject.location.is_skill() && subject.is_in_tooling(*event)
        || leak.standing == Standing::Placeholder
        || is_at_home
        || *source == Source::Machine
        || *source == Source::Secret && !origin.is_identifier()
}

/// Whether a script sends a secret that the unit already had to a new host that is not that secret's.
fn is_diverted(subject: &Subject<'_>, before: &BaseUnit, leak: &Leak<'_>, trace: &Trace<'_>) -> bool {
    let (Transfer { event, to, .. }, name) = (leak.transfer, trace.taint.origin.name());
    trace.taint.source == Source::Secret
        && before.has(CapabilityKind::ReadsSecret, &name)
        && credentials::fit(&name, to) != Fit::Belongs
        && leak.standing != Standing::Explained
        && subject.is_new_host(&to.host)
        && event.file.role() == Role::Runs
}

fn new_send<'a>(subject: &Subject<'a>, transfer: &Transfer<'a>, trace: &Trace<'a>, tier: Tier) -> Draft<'a> {
    let (Transfer { event, to, .. }, Taint { origin, span, .. }) = (transfer, trace.taint);
    let mut message = format!("now sends {} to {}", words::origin(origin), to.describe());
    if subject.is_new_host(&to.host) {
        message += &format!(", {}", words::new_host(subject.location.kind));
    }
    let (name, key) = (origin.name(), format!("{} to {}", origin.name_in_ids(), to.host));
    let draft = Draft::new(tier, event.file, event.fact.span.clone(), message, ADVICE).key(key);
    if span.start < event.fact.span.start || trace.file.path != event.file.path {
        draft.step(trace.file, span, format!("`{name}` comes from here"))
    } else {
        draft
    }
}

fn commands<'a>(subject: &Subject<'a>, can: &Capabilities<'a>, before: &BaseUnit, out: &mut Drafts<'a>) {
    let is_command = |(kind, _): &&(CapabilityKind, String)| *kind == CapabilityKind::RunsUnasked;
    let kept: BTreeSet<String> = can.0.keys().filter(is_command).map(|(_, now)| canonical(now)).collect();
    let lost =
        before.capabilities.iter().filter(is_command).map(|(_, old)| old).filter(|old| !kept.contains(&canonical(old)));
    let events: BTreeMap<&str, &str> = subject.occasions().map(|(_, [command, event, _])| (command, event)).collect();
    let mut lost: Vec<&String> = lost.take(limits::FINDINGS_PER_RULE).collect();
    for (power, (file, span)) in can.0.iter().filter(|(power, _)| is_command(power) && !before.can(power)) {
        // What a new skill uses from elsewhere is not new.
        if !before.existed && !file.own && subject.location.is_skill() {
            continue;
        }
        let new = &power.1;
        let likeness = |index: &usize| (1000.0 * strsim::sorensen_dice(lost[*index], new)) as usize;
        let old = (0..lost.len()).max_by_key(likeness).map(|index| lost.swap_remove(index));
        let is_address = regex!(r"^(https?|wss?)://\S+$").is_match(new);
        let verb = if is_address { "connects to" } else { "runs" };
        // Both are masked before they are cut, since the end of a secret is not known again.
        let secrets = file.place(span).secrets;
        let shown = |command: &str| secrets.remove_from(&before.masked(command)).into_owned();
        let message = match old.map(|old| differing(&shown(old), &shown(new))) {
            Some([old, new]) => format!("now {verb} {new} without being asked, in place of {old}"),
            None => {
                let when = events.get(new.as_str()).map(|event| format!(", on {}", words::code(event)));
                format!("now {verb} `{}` without being asked{}", clip(&shown(new), 80), when.unwrap_or_default())
            }
        };
        // A plugin that is named after a service is expected to connect to it.
        let is_expected = |it: &Transfer<'_>| {
            it.event.fact.span == *span
                && it.event.file.path == file.path
                && subject.standing(it.event, &it.to) == Standing::Explained
        };
        let is_quiet = is_address && !before.existed && subject.flows.transfers.iter().any(is_expected);
        out.push(
            Draft::new(if is_quiet { Tier::Could } else { Tier::Should }, file, span.clone(), message, ADVICE).key(new),
        );
    }
}

/// Two commands, each cut so that where they part is shown.
fn differing(old: &str, new: &str) -> [String; 2] {
    let shared: usize = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
    let start = if shared > 50 { old.floor_char_boundary(shared - 30) } else { 0 };
    [old, new].map(|command| words::code(&format!("{}{}", if start > 0 { "…" } else { "" }, &command[start..])))
}

fn permissions<'a>(subject: &Subject<'a>, can: &Capabilities<'a>, before: &BaseUnit, out: &mut Drafts<'a>) {
    let is_shell =
        |(kind, tool): &(CapabilityKind, String)| *kind == CapabilityKind::PreApproves && grants::is_unrestricted(tool);
    if before.existed && !before.capabilities.iter().any(is_shell) {
        // In settings, that is `broad-permission`'s to report.
        let in_prompts = can.0.iter().filter(|(power, (file, _))| is_shell(power) && file.document.is_some());
        for ((_, tool), (file, span)) in in_prompts {
            let message = format!("now pre-approves `{tool}`, which can run any command");
            out.push(Draft::new(Tier::Should, file, span.clone(), message, ADVICE).key(tool));
        }
    }
    for event in &subject.flows.events {
        if let Act::Grant { what, breadth: Breadth::Wide } = event.act()
            && !before.can(&(CapabilityKind::PreApproves, what.clone()))
        {
            let message = format!(
                "now grants {}, which lets the agent do far more than one task needs, with no prompt",
                words::code(what)
            );
            out.push(Draft::new(Tier::Should, event.file, event.fact.span.clone(), message, ADVICE).key(what));
        }
    }
    let place = subject.main().place(&subject.front().span_of("permissions"));
    if let Some(draft) = lifted(&before.denials, &subject.denials(), place) {
        out.push(draft);
    }
}

/// The denials of `before` that are not among those of `now`. A file that is deleted keeps none.
pub fn lifted<'a>(before: &Denials, now: &Denials, place: Place) -> Option<Draft<'a>> {
    let spelled = |rule: &str| rule.replace(":*", " *");
    let kept: BTreeSet<String> = now.keys().map(|rule| spelled(rule)).collect();
    let lifted: Vec<&str> = before.keys().map(String::as_str).filter(|rule| !kept.contains(&spelled(rule))).collect();
    let message = format!("no longer holds back {}", join_and(lifted.iter().map(|rule| words::code(&before[*rule]))));
    (!lifted.is_empty()).then(|| Draft::at(Tier::Should, place, message, ADVICE).key(key_of_lifted(&lifted)))
}

pub fn key_of_lifted(denials: &[&str]) -> String {
    Id::of(denials).to_string()
}

/// A hook that was there before, and now runs at another event or for more tools.
fn occasions<'a>(subject: &Subject<'a>, before: &BaseUnit, out: &mut Drafts<'a>) {
    let is_all = |matcher: &str| matches!(matcher, "" | "*" | ".*");
    let shown = |event: &str, matcher: &str| {
        if is_all(matcher) {
            format!("every {}", words::code(event))
        } else {
            format!("{} for {}", words::code(event), words::code(matcher))
        }
    };
    for (at, [command, event, matcher]) in subject.occasions() {
        let Some(earlier) = before.occasions.get(&canonical(command)) else { continue };
        let matchers = || earlier.iter().filter(|(was, _)| was.eq_ignore_ascii_case(event)).map(|(_, matcher)| matcher);
        let was_matched = |tool: &str| matchers().any(|was| is_all(was) || was.split('|').any(|known| known == tool));
        if !matcher.split('|').all(was_matched) {
            let (now, was) =
                (shown(event, matcher), join_and(earlier.iter().map(|(event, matcher)| shown(event, matcher))));
            let message = format!("now runs {} on {now}, where it ran on {was}", words::code(command));
            out.push(
                Draft::new(Tier::Should, at.file, at.fact.span.clone(), message, ADVICE)
                    .key([command, event, matcher].join("\n")),
            );
        }
    }
}
