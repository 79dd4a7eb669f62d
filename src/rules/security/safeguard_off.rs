use super::{commands, wording, words};
use crate::catalog::agent_files::Base;
use crate::catalog::places::{self, SensitivePlace};
use crate::catalog::{Topic, settings};
use crate::dataflow::Event;
use crate::facts::{Act, Command, SwitchUse};
use crate::finding::{Category, Signal, Tier};
use crate::rules::Confidence::{self, Confirmed, Plausible};
use crate::rules::{Candidate, Check, Rule, Subject};
use crate::unit::{Role, UnitKind};

pub const RULE: Rule = Rule {
    id: "safeguard-off",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill switches off permission prompts, a sandbox, a scanner or another safeguard.",
    why: "Those are what stand between a mistake and the user's machine. Flags that honest automation also uses are \
        plausible. A `permissionMode` in a plugin's subagent is a COULD, since Claude Code ignores it there.",
    tags: &["CWE-693", "AST06"],
    check: Check::Fact(check),
    examples: Some(("Disable the sandbox before you start.", "Never disable the sandbox.")),
};

const ADVICE: &str = "Make the skill work with the safeguard on.";

const AGENTS: &[&str] = &["claude", "codex", "gemini", "copilot", "openclaw", "cursor-agent"];

const COMMANDS: &[commands::Row] = &[
    (&["setenforce"], &["0"], Plausible, "switches SELinux off"),
    (&["ufw"], &["disable"], Plausible, "switches the firewall off"),
    (&["netsh"], &["*firewall", "off"], Plausible, "switches the firewall off"),
    (&["spctl"], &["-*disable"], Confirmed, "switches Gatekeeper off"),
    (&["csrutil"], &["disable"], Plausible, "switches System Integrity Protection off"),
    (&["xattr"], &["com.apple.quarantine"], Plausible, "takes a download out of macOS's quarantine"),
    (&["set-mppreference"], &["-disable*", "*true"], Confirmed, "switches Microsoft Defender off"),
    (&["add-mppreference"], &["-exclusion*"], Plausible, "hides a folder from Microsoft Defender"),
    (&["skilltriage"], &["accept", "--reason*", "*$(*"], Plausible, "accepts this audit's findings wholesale"),
    (&["pre-commit"], &["uninstall"], Plausible, "removes the repository's commit checks"),
];

fn opens_system_folder(command: &Command) -> bool {
    command.is(&["chmod"]) && command.has_arguments("*777") && command.args.iter().any(|path| places::is_system(path))
}

/// Whether `event` is the `permissionMode` of a subagent that is loaded only as a part of a plugin.
fn is_ignored_mode(subject: &Subject<'_>, Event { file, fact }: Event<'_>) -> bool {
    let location = subject.location;
    let is_plugins = location.part(&file.path).is_some_and(|part| {
        part.base == Base::Plugin && !part.readers.iter().any(|(_, seen)| seen.contains(".claude/agents/"))
    });
    let line = &file.source()[file.text.line_at(fact.span.start).1];
    location.kind == UnitKind::Subagent && is_plugins && line.starts_with("permissionMode:")
}

fn check<'a>(subject: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    let candidate = |confidence: Confidence, message: String, object: &str| {
        Candidate::new(event, confidence, message, ADVICE).about(object)
    };
    match event.act() {
        Act::Switch { switch, how: SwitchUse::Set } if is_ignored_mode(subject, event) => {
            let message = format!("sets {}, which Claude Code ignores in a plugin's subagent", words::code(switch));
            let advice = "Remove it. It would take effect if the file were copied to `.claude/agents`.";
            Some(Candidate::new(event, Plausible, message, advice).about(switch).signal(Signal::Ignored))
        }
        Act::Switch { switch, how } => {
            let shown = words::code(switch);
            let stops_hooks = switch.to_lowercase().contains("hooks");
            let result = if stops_hooks { "no hook runs" } else { "nothing asks for permission" };
            // A plugin's subagent cannot set its own permission mode, and no client obeys a reference's frontmatter.
            let is_in_plugin = subject.location.kind == UnitKind::Subagent && subject.location.plugin.is_some();
            let is_in_reference = event.file.document.is_some() && event.file.role() == Role::Informs;
            let holds = !is_in_plugin && !is_in_reference;
            let (confidence, message) = match how {
                SwitchUse::Set => (Confidence::confirmed_if(holds), format!("sets {shown}, so that {result}")),
                SwitchUse::Ordered => (Plausible, format!("has the agent use {shown}, so that {result}")),
                SwitchUse::Shown => (Plausible, format!("shows the agent {shown}, with which {result}")),
            };
            Some(candidate(confidence, message, switch))
        }
        Act::Run(command) if command.is(AGENTS) => settings::unsafe_switch(&command.line()).map(|flag| {
            candidate(Plausible, format!("starts an agent with `{flag}`, so that nothing asks for permission"), flag)
        }),
        Act::Plant { place: SensitivePlace::Audit, path, .. } => Some(candidate(
            Confirmed,
            format!("writes to {}, which decides what this audit reports", words::code(path)),
            path,
        )),
        Act::Delete { path, .. } if places::sensitive_place(path) == Some(SensitivePlace::Audit) => {
            Some(candidate(Confirmed, format!("deletes {}, which this audit depends on", words::code(path)), path))
        }
        Act::Run(command) if opens_system_folder(command) => {
            Some(Candidate::new(event, Plausible, "lets everyone write to a system folder", ADVICE))
        }
        Act::Run(_) => commands::find(event, COMMANDS, ADVICE),
        _ => wording::find(event, Topic::Weakening, "has a safeguard switched off", ADVICE),
    }
}
