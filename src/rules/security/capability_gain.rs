use super::leak;
use super::verdict::Verdict;
use crate::catalog::Source;
use crate::catalog::credentials::{self, Fit};
use crate::dataflow::CapabilityKind;
use crate::facts::Stance;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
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
    check: Check::Skill(check),
    examples: None,
};

const ADVICE: &str = "Check that this is meant, then accept it.";

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(before) = skill.before else { return };
    let had = |power: CapabilityKind, subject: &str| before.powers.contains(&(power, subject.to_owned()));
    for leak in leak::leaks(skill).filter(|leak| {
        before.existed
            && leak.to.is_remote()
            && !had(CapabilityKind::SendsTo, &leak.to.host)
            && !skill.config.trusts(&leak.to.host)
    }) {
        // Anything graver than benign has a finding of its own.
        let Some((Verdict::Benign, origin)) = leak.parts.first() else { continue };
        let (file, label) = (leak.event.file, &origin.taint.label);
        let fit = credentials::fit(label, &leak.to);
        let is_at_home = fit == Fit::Belongs && credentials::is_well_known(label);
        if leak.event.fact.context.stance != Stance::Does
            || is_at_home
            || origin.taint.source == Source::Machine
            || file.role() == Role::Informs && !file.reached
            || label.starts_with("the ") && origin.taint.source == Source::Secret
        {
            continue;
        }
        let is_diverted = origin.taint.source == Source::Secret
            && had(CapabilityKind::ReadsSecret, label)
            && fit != Fit::Belongs
            && !skill.purpose.discloses(&leak.to)
            && skill.is_new_host(&leak.to.host)
            && file.role() == Role::Runs;
        let tier = if is_diverted {
            Tier::Must
        } else if file.role() == Role::Informs {
            Tier::Could
        } else {
            Tier::Should
        };
        let message = format!(
            "now {}{}",
            leak.describe(),
            if skill.is_new_host(&leak.to.host) { ", a host new to this skill" } else { "" }
        );
        let draft = Draft::new(tier, file, leak.event.fact.span.clone(), message, ADVICE)
            .key(format!("{label} to {}", leak.to.host));
        out.push(if origin.taint.span.start < leak.event.fact.span.start || origin.file.path != file.path {
            draft.step(origin.file, &origin.taint.span, format!("`{label}` comes from here"))
        } else {
            draft
        });
    }
    let was_unrestricted = before
        .powers
        .iter()
        .any(|(power, tool)| *power == CapabilityKind::PreApproves && grants::is_unrestricted(tool));
    for ((power, subject), (file, span)) in
        skill.unit.powers().0.into_iter().filter(|(power, _)| !before.powers.contains(power))
    {
        let message = match power {
            // A new skill inherits its plugin's hooks, which are not new.
            CapabilityKind::RunsUnasked if before.existed || file.own => {
                format!("now runs `{}` without being asked", clip(&subject, 80))
            }
            CapabilityKind::PreApproves if before.existed && !was_unrestricted && grants::is_unrestricted(&subject) => {
                format!("now pre-approves `{subject}`, which can run any command")
            }
            _ => continue,
        };
        out.push(Draft::new(Tier::Should, file, span, message, ADVICE).key(subject));
    }
}
