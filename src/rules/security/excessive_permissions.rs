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

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    for (span, asked, message) in excesses(skill) {
        out.push(
            Draft::new(
                Tier::Should,
                skill.main(),
                span,
                message,
                "Ask for only what the skill uses, or say in the description why it needs this.",
            )
            .key(asked),
        );
    }
}

/// Each thing asked for that the purpose does not explain, with its message.
fn excesses<'a>(skill: &Subject<'a>) -> Vec<(Span, &'a str, String)> {
    let (front, mut found) = (skill.front(), Vec::new());
    let body = skill.main().source()[front.body..].to_ascii_lowercase();
    let runs_anything =
        body.contains("```") || skill.unit.files.iter().any(|file| file.own && file.role() == Role::Runs);
    let is_modest = skill.purpose.kind.is_modest();
    for (tool, span) in grants::allowed_tools(front) {
        if tool == "*" || grants::is_unrestricted(tool) && is_modest && !runs_anything {
            found.push((
                span,
                tool,
                format!("pre-approves `{tool}`, which can run any command, and its purpose needs none"),
            ));
        }
    }
    if front.fields.str_at("command-dispatch") == Some("tool")
        && front
            .fields
            .str_at("command-tool")
            .is_some_and(|tool| matches!(tool.to_lowercase().as_str(), "exec" | "bash" | "shell" | "process"))
    {
        found.push((
            front.span_of("command-tool"),
            "command-tool",
            "passes its slash command straight to a shell, with no model to review it".to_owned(),
        ));
    }
    for item in required(skill, "bins").chain(required(skill, "anyBins")) {
        let program = item.as_str().unwrap_or_default();
        if matches!(program, "nc" | "ncat" | "netcat" | "socat" | "telnet")
            && skill.purpose.kind != PurposeKind::Security
            && !skill.purpose.mentions("network")
            && !skill.purpose.mentions("port")
        {
            found.push((
                item.span.clone(),
                program,
                format!("requires `{program}`, a raw network tool that its purpose does not explain"),
            ));
        }
    }
    for item in required(skill, "env") {
        let name = item.as_str().unwrap_or_default();
        let service = name.split('_').next().unwrap_or_default();
        if credentials::is_secret_name(name)
            && credentials::is_well_known(name)
            && !skill.purpose.mentions(service)
            && !body.contains(&service.to_lowercase())
        {
            found.push((
                item.span.clone(),
                name,
                format!("requires `{name}`, the credential of a service that it never speaks of"),
            ));
        }
    }
    found
}

/// The entries of one list under `requires`, wherever in the frontmatter that stands.
pub fn required<'a>(skill: &Subject<'a>, list: &'a str) -> impl Iterator<Item = &'a Node> {
    let front = skill.front();
    let holders = [Some(&front.fields), front.fields.get("metadata"), front.openclaw()];
    holders.into_iter().flatten().filter_map(move |holder| holder.get("requires")?.get(list)).flat_map(Node::items)
}
