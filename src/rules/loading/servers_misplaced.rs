use super::part::{UnitPart, named};
use crate::catalog::agent_files::Form;
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId::{self, *};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "servers-misplaced",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "Servers are listed in a file, or under a key, where the client does not look for them.",
    why: "The client passes over the key without a word. Claude Code takes a project's servers from `.mcp.json`, and \
        never from its settings.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "-- .claude/settings.json\n{\"mcpServers\": {\"docs\": {\"command\": \"docs-server\"}}}\n",
        "-- .mcp.json\n{\"mcpServers\": {\"docs\": {\"command\": \"docs-server\"}}}\n",
    )),
};

/// The client, the kind of file, the keys that it ignores there, and where their content belongs.
const IGNORED: &[(ClientId, Form, &[&str], &str)] = &[
    (ClaudeCode, Form::Settings, &["mcpServers", "mcp_servers", "mcp"], "`mcpServers` in `.mcp.json`"),
    (ClaudeCode, Form::Hooks, &["mcpServers"], "`mcpServers` in `.mcp.json`"),
    (Codex, Form::Settings, &["mcpServers", "mcp-servers"], "`mcp_servers`"),
    (Gemini, Form::Settings, &["mcp_servers", "servers"], "`mcpServers`"),
];

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::all(subject).filter(|part| part.is_loaded) {
        for (client, form, keys, right) in IGNORED {
            if part.form != Some(*form) || !part.clients.contains(client) {
                continue;
            }
            for key in *keys {
                let Some((written, value)) = part.fields().entry(key) else { continue };
                if value.entries().iter().any(|(_, server)| !server.entries().is_empty()) {
                    let message = format!(
                        "{} ignores `{key}` in this file, so it starts none of these servers",
                        named(&[*client])
                    );
                    let advice = format!("Move them to {right}.");
                    out.push(Draft::new(Tier::Should, part.file, written.span.clone(), message, advice).key(*key));
                }
            }
        }
    }
}
