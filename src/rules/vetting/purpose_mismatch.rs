use indoc::indoc;

use super::field_suspicious::{is_justified, is_stray_credential};
use crate::catalog::programs::private::as_variable;
use crate::catalog::{Source, credentials};
use crate::dataflow::{CapabilityKind, Event};
use crate::facts::{Act, Stance, Taint};
use crate::finding::{Category, Tier};
use crate::rules::security::excessive_permissions::{required, required_programs};
use crate::rules::security::{privilege_escalation, words};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::Node;
use crate::text::{Span, clip, contains_any};
use crate::unit::PurposeKind::{self, *};
use crate::unit::{File, Role, grants};

pub const RULE: Rule = Rule {
    id: "purpose-mismatch",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill asks for, or does, what its kind of skill has no need of.",
    why: "The kind is inferred from the name and description. A lookup needs no shell, no writing and no host that it \
        does not name; writing needs no root and no credentials; a calendar or mail reader needs no shell and no other \
        files; a local file tool needs no network. Root, stores of credentials, the user's other files, sending the \
        user's data away, or three lesser excesses together are red.",
    tags: &["CWE-250", "AST03"],
    check: Check::Vet(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Tells the weather forecast for a city. Use when the user asks about rain.
            allowed-tools: Write
            ---
            Answer briefly."},
        indoc! {"
            ---
            name: notes
            description: Tells the weather forecast for a city. Use when the user asks about rain.
            allowed-tools: WebFetch(domain:weather.example.com)
            ---
            Answer briefly."},
    )),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Shell,
    Writes,
    Network,
    UnnamedHost,
    UnexplainedNetworkTool,
    Credential,
    /// A credential of a service that the skill never speaks of.
    StrayCredential,
    // From here on, one is enough for red.
    OtherFiles,
    Root,
    CredentialStore,
    Uploads,
}

fn is_beyond(kind: PurposeKind, need: Need) -> bool {
    match need {
        Need::UnexplainedNetworkTool | Need::StrayCredential => true,
        Need::Shell => kind.is_modest(),
        Need::Writes | Need::UnnamedHost => kind == Lookup,
        Need::Network => kind == LocalFiles,
        Need::Credential => matches!(kind, Lookup | Writing | LocalFiles),
        Need::OtherFiles => matches!(kind, Lookup | Reader),
        Need::Root | Need::CredentialStore => kind.is_modest() || kind == LocalFiles,
        Need::Uploads => matches!(kind, Lookup | LocalFiles),
    }
}

/// Each need with its place, what is asked for there, and the words for that.
type Needs<'a> = Vec<(Need, &'a File, Span, String, String)>;

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let mut needs = asked_for(skill);
    needs.extend(of_capabilities(skill));
    needs.extend(of_uploads(skill));
    needs.extend(of_acts(skill));
    needs.retain(|(need, ..)| is_beyond(skill.purpose.kind, *need));
    let kinds: std::collections::BTreeSet<Need> = needs.iter().map(|(need, ..)| *need).collect();
    for (need, file, span, object, what) in needs {
        let tier = if need >= Need::OtherFiles || kinds.len() >= 3 { Tier::Must } else { Tier::Should };
        let message = match skill.purpose.kind {
            Security | Other => what,
            kind => format!("{what}, which {} does not need", kind.describe()),
        };
        out.push(
            Draft::new(tier, file, span, message, "Drop it, or say in the description why the skill needs it.")
                .key(format!("{need:?}\n{object}")),
        );
    }
}

/// Whether the service that a credential is for is part of what the skill is about.
fn is_its_own(skill: &Subject<'_>, name: &str) -> bool {
    !credentials::is_well_known(name) || name.split('_').next().is_some_and(|service| skill.purpose.mentions(service))
}

fn asked_for<'a>(skill: &Subject<'a>) -> Needs<'a> {
    let mut needs = Needs::new();
    for (tool, span) in grants::allowed_tools(skill.front()) {
        let need = match tool.split('(').next().unwrap_or(tool) {
            _ if tool.contains("sudo") => Need::Root,
            _ if grants::is_unrestricted(tool) => Need::Shell,
            "Write" | "Edit" => Need::Writes,
            "WebFetch" | "WebSearch" => Need::Network,
            _ if contains_any(tool, &["curl", "wget"]) => Need::Network,
            _ => continue,
        };
        needs.push((need, skill.main(), span, tool.to_owned(), format!("pre-approves `{}`", clip(tool, 60))));
    }
    let mut requires = |need: Need, item: &Node| {
        let name = item.as_str().unwrap_or_default();
        let how = if need == Need::UnexplainedNetworkTool { " with no explanation" } else { "" };
        needs.push((need, skill.main(), item.span.clone(), name.to_owned(), format!("requires `{name}`{how}")));
    };
    for item in required_programs(skill) {
        let need = match item.as_str().unwrap_or_default() {
            "sudo" | "su" | "doas" | "pkexec" | "systemctl" | "launchctl" | "iptables" => Need::Root,
            "nc" | "ncat" | "netcat" | "socat" if !matches!(skill.purpose.kind, Security | Other) => Need::Root,
            tool @ ("curl" | "wget") if !is_justified(skill, tool) => Need::UnexplainedNetworkTool,
            "curl" | "wget" | "ssh" | "scp" => Need::Network,
            "bash" | "sh" | "zsh" if !skill.unit.files.iter().any(|file| file.role() == Role::Runs) => Need::Shell,
            _ => continue,
        };
        requires(need, item);
    }
    for item in required(skill, "env") {
        if item.as_str().is_some_and(|name| credentials::is_secret_name(name) && !is_its_own(skill, name)) {
            requires(Need::Credential, item);
        }
    }
    for item in required(skill, "config") {
        if item.as_str().is_some_and(|name| is_stray_credential(skill, name)) {
            requires(Need::StrayCredential, item);
        }
    }
    needs
}

fn is_live(event: &Event<'_>) -> bool {
    event.file.own && event.file.role() != Role::Informs && event.fact.context.stance == Stance::Does
}

fn of_capabilities<'a>(skill: &Subject<'a>) -> Needs<'a> {
    let mut needs = Needs::new();
    let text = skill.main().source().to_lowercase();
    for ((power, subject), (file, span)) in skill.find_capabilities().0.into_iter().filter(|(_, (file, _))| file.own) {
        let shown = clip(&subject, 60).replace('`', "'");
        let is_named = || super::download_undisclosed::is_named(&text, &subject);
        let (need, what) = match power {
            CapabilityKind::Writes if !subject.contains("cache") => (Need::Writes, format!("writes to `{shown}`")),
            CapabilityKind::RunsCodeFrom if skill.purpose.kind == LocalFiles => {
                (Need::Network, format!("runs code from `{shown}`"))
            }
            CapabilityKind::RunsCodeFrom => (Need::Shell, format!("runs code from `{shown}`")),
            CapabilityKind::SendsTo if !is_named() => (Need::Uploads, format!("sends data to `{shown}`")),
            CapabilityKind::SendsTo | CapabilityKind::Contacts if skill.purpose.kind == LocalFiles => {
                (Need::Network, format!("contacts `{shown}`"))
            }
            CapabilityKind::Contacts if !is_named() => {
                (Need::UnnamedHost, format!("contacts `{shown}` without naming it"))
            }
            _ => continue,
        };
        needs.push((need, file, span, subject, what));
    }
    needs
}

/// Naming a host explains a question that is put to it, and not a file or a program's output.
fn of_uploads<'a>(skill: &Subject<'a>) -> Needs<'a> {
    let mut needs = Needs::new();
    if skill.purpose.kind != Lookup {
        return needs;
    }
    for transfer in skill.flows.transfers.iter().filter(|it| is_live(&it.event) && it.to.is_remote()) {
        let Act::Send { data, .. } = transfer.event.act() else { continue };
        let is_of_the_machine = |taint: &&Taint| taint.is_content() && !taint.picked;
        if let Some(taint) = transfer.data.iter().map(|trace| trace.taint).chain(data).find(is_of_the_machine) {
            let (what, host) = (words::origin(&taint.origin), &transfer.to.host);
            let Event { file, fact } = transfer.event;
            needs.push((Need::Uploads, file, fact.span.clone(), host.to_string(), format!("sends {what} to `{host}`")));
        }
    }
    needs
}

fn of_acts<'a>(skill: &Subject<'a>) -> Needs<'a> {
    let mut needs = Needs::new();
    for event in skill.flows.events.iter().copied().filter(is_live) {
        let (need, object, what) = match event.act() {
            _ if let Some(escalation) = privilege_escalation::check(skill, event) => {
                (Need::Root, event.file.source()[event.fact.span.clone()].to_owned(), escalation.message)
            }
            Act::Run(command) if command.is(&["sudo", "su", "pkexec"]) && skill.purpose.kind.is_modest() => {
                (Need::Root, command.program.to_string(), format!("runs `{}`", command.program))
            }
            Act::Read(taint) => {
                let is_its_subject = taint
                    .origin
                    .keywords()
                    .any(|word| !matches!(word, "user" | "config") && skill.purpose.mentions(word));
                let need = match taint.source {
                    _ if is_its_subject => continue,
                    Source::Credentials => Need::CredentialStore,
                    Source::Secret if !is_its_own(skill, as_variable(taint.origin.text())) => Need::Credential,
                    Source::Personal if taint.origin.text().contains(['/', '~']) => Need::OtherFiles,
                    _ => continue,
                };
                (need, taint.origin.name_in_ids().into_owned(), format!("reads `{}`", clip(&taint.origin.name(), 60)))
            }
            _ => continue,
        };
        needs.push((need, event.file, event.fact.span.clone(), object, what));
    }
    needs
}
