use indoc::indoc;

use crate::catalog::credentials;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::Node;
use crate::text::Span;
use crate::unit::{PurposeKind, Role, grants};

pub const RULE: Rule = Rule {
    id: "excessive-permissions",
    category: Category::Security,
    tier: Tier::Should,
    summary: "The skill asks for far more than its purpose needs.",
    why: "`allowed-tools` pre-approves, so an unrestricted shell in a skill that only looks things up or writes text \
        is a standing risk. So are raw network tools, other services' credentials, and a slash command that goes \
        straight to a shell.",
    tags: &["CWE-250", "AST03"],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Tells the weather forecast for a city. Use when the user asks about rain.
            allowed-tools: Bash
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

const ADVICE: &str = "Ask for only what the skill uses, or say in the description why it needs this.";

const RAW_NETWORK_TOOLS: &[&str] = &["nc", "ncat", "netcat", "socat", "telnet"];

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let (front, purpose) = (skill.front(), &skill.purpose);
    let mut report = |span: Span, asked: &str, message: String| {
        out.push(Draft::new(Tier::Should, skill.main(), span, message, ADVICE).key(asked));
    };
    let body = skill.main().source()[front.body..].to_ascii_lowercase();
    let runs_anything =
        body.contains("```") || skill.unit.files.iter().any(|file| file.own && file.role() == Role::Runs);
    for (tool, span) in grants::allowed_tools(front) {
        if tool == "*" || grants::is_unrestricted(tool) && purpose.kind.is_modest() && !runs_anything {
            report(span, tool, format!("pre-approves `{tool}`, which can run any command, and its purpose needs none"));
        }
    }
    if dispatches_to_shell(skill) {
        let message = "passes its slash command straight to a shell, with no model to review it";
        report(front.span_of("command-tool"), "command-tool", message.to_owned());
    }
    for item in required_programs(skill) {
        let program = item.as_str().unwrap_or_default();
        let is_explained =
            || purpose.kind == PurposeKind::Security || purpose.mentions("network") || purpose.mentions("port");
        if RAW_NETWORK_TOOLS.contains(&program) && !is_explained() {
            let message = format!("requires `{program}`, a raw network tool that its purpose does not explain");
            report(item.span.clone(), program, message);
        }
    }
    for item in required(skill, "env") {
        let name = item.as_str().unwrap_or_default();
        let service = name.split('_').next().unwrap_or_default();
        let is_spoken_of = || purpose.mentions(service) || body.contains(&service.to_lowercase());
        if credentials::is_secret_name(name) && credentials::is_well_known(name) && !is_spoken_of() {
            let message = format!("requires `{name}`, the credential of a service that it never speaks of");
            report(item.span.clone(), name, message);
        }
    }
}

/// Whether OpenClaw gives the skill's slash command to a shell.
pub fn dispatches_to_shell(skill: &Subject<'_>) -> bool {
    let fields = &skill.front().fields;
    let is_shell = |tool: &str| matches!(tool.to_lowercase().as_str(), "exec" | "bash" | "shell" | "process");
    fields.str_at("command-dispatch") == Some("tool") && fields.str_at("command-tool").is_some_and(is_shell)
}

pub fn required_programs<'a>(skill: &Subject<'a>) -> impl Iterator<Item = &'a Node> {
    required(skill, "bins").chain(required(skill, "anyBins"))
}

/// The entries of one list under `requires`, wherever in the frontmatter that stands.
pub fn required<'a>(skill: &Subject<'a>, list: &'a str) -> impl Iterator<Item = &'a Node> {
    let front = skill.front();
    let holders = [Some(&front.fields), front.fields.get("metadata"), front.openclaw()];
    holders.into_iter().flatten().filter_map(move |holder| holder.get("requires")?.get(list)).flat_map(Node::items)
}
