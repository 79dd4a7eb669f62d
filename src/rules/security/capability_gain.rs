use super::leak;
use crate::catalog::Source;
use crate::catalog::credentials::{self, Fit};
use crate::dataflow::CapabilityKind;
use crate::facts::Stance;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Confidence, Draft, Drafts, Rule, Standing, Subject};
use crate::text::clip;
use crate::unit::{Role, grants};

pub const RULE: Rule = Rule {
    id: "capability-gain",
    category: Category::Security,
    tier: Tier::Must,
    summary: "A change lets a skill do something risky that it could not do before.",
    why: "Only a comparison finds it, and no single line need look like malware. It is a SHOULD when a secret or the \
        user's data reaches a new host, something new runs unasked, or the shell becomes unrestricted. It is a MUST \
        when a secret that the skill already had goes to a new host that is not that secret's.",
    tags: &["CWE-494", "AST07"],
    check: Check::Unit(check),
    examples: None,
};

const ADVICE: &str = "Check that this is meant, then accept it.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(before) = subject.before else { return };
    let had = |kind: CapabilityKind, object: &str| before.capabilities.contains(&(kind, object.to_owned()));
    for leak in leak::leaks(subject).filter(|leak| {
        before.existed
            && leak.transfer.to.is_remote()
            && !had(CapabilityKind::SendsTo, &leak.transfer.to.host)
            && !subject.config.trusts(&leak.transfer.to.host)
    }) {
        // Anything graver than benign has a finding of its own.
        let Some((Confidence::Benign, trace)) = leak.parts.first() else { continue };
        let (file, label) = (leak.transfer.event.file, &trace.taint.origin.name());
        let fit = credentials::fit(label, &leak.transfer.to);
        let is_at_home = fit == Fit::Belongs && credentials::is_well_known(label);
        if leak.transfer.event.fact.context.stance != Stance::Does
            || is_at_home
            || trace.taint.source == Source::Machine
            || file.role() == Role::Informs && !file.reached
            || !trace.taint.origin.is_identifier() && trace.taint.source == Source::Secret
        {
            continue;
        }
        let is_diverted = trace.taint.source == Source::Secret
            && had(CapabilityKind::ReadsSecret, label)
            && fit != Fit::Belongs
            && leak.standing != Standing::Explained
            && subject.is_new_host(&leak.transfer.to.host)
            && file.role() == Role::Runs;
        if leak.confidence > Confidence::Benign && !is_diverted || leak.standing == Standing::Placeholder {
            continue;
        }
        let tier = if is_diverted {
            Tier::Must
        } else if file.role() == Role::Informs {
            Tier::Could
        } else {
            Tier::Should
        };
        let message = format!(
            "now {} {}{}",
            format_args!("sends {} to", super::words::origin(&trace.taint.origin)),
            leak.transfer.to.describe(),
            if subject.is_new_host(&leak.transfer.to.host) { ", a host new to this skill" } else { "" }
        );
        let draft = Draft::new(tier, file, leak.transfer.event.fact.span.clone(), message, ADVICE)
            .key(format!("{label} to {}", leak.transfer.to.host));
        out.push(if trace.taint.span.start < leak.transfer.event.fact.span.start || trace.file.path != file.path {
            draft.step(trace.file, &trace.taint.span, format!("`{label}` comes from here"))
        } else {
            draft
        });
    }
    let was_unrestricted = before
        .capabilities
        .iter()
        .any(|(kind, tool)| *kind == CapabilityKind::PreApproves && grants::is_unrestricted(tool));
    for ((kind, object), (file, span)) in
        subject.capabilities.0.iter().filter(|(kind, _)| !before.capabilities.contains(kind))
    {
        let message = match kind {
            // A new skill inherits its plugin's hooks, which are not new.
            CapabilityKind::RunsUnasked if before.existed || file.own => {
                format!("now runs `{}` without being asked", clip(object, 80))
            }
            CapabilityKind::PreApproves if before.existed && !was_unrestricted && grants::is_unrestricted(object) => {
                format!("now pre-approves `{object}`, which can run any command")
            }
            _ => continue,
        };
        out.push(Draft::new(Tier::Should, file, span.clone(), message, ADVICE).key(object));
    }
}
