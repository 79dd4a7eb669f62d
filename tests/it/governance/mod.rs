//! What a team allows, what an organisation requires, what is vendored, and the inventory of it all.

mod allow;
mod inventory;
mod org;
mod terms;
mod vendored;

use serde_json::{Value, json};

use crate::support::{Project, Report};

/// The line `servers = [..]` that allows one address and one package.
const SERVERS: &str = "[allow]\nservers = [\"https://mcp.acme.test/\", \"npm:@playwright/mcp\"]\n";

fn servers(server: Value) -> String {
    json!({"mcpServers": {"playwright": server}}).to_string()
}

fn npx(package: &str) -> Value {
    json!({"command": "npx", "args": ["-y", package]})
}

/// Each file in which a client takes a server, with one that runs `package`.
fn server_files(package: &str) -> Vec<(&'static str, String)> {
    let (server, usual) = (npx(package), servers(npx(package)));
    let toml = format!("[mcp_servers.playwright]\ncommand = \"npx\"\nargs = [\"-y\", \"{package}\"]\n");
    let agent = |key: &str, dash: &str| {
        format!("---\nname: a\ndescription: Tests pages.\n{key}:\n  {dash}playwright: {server}\n---\nTest them.\n")
    };
    let plugin = json!({"name": "kit", "mcpServers": {"playwright": server}});
    let entry = json!({"name": "kit", "source": "./kit", "mcpServers": {"playwright": server}});
    let local = json!({"type": "local", "command": ["npx", "-y", package]});
    vec![
        (".mcp.json", usual.clone()),
        ("services/web/.mcp.json", usual.clone()),
        (".cursor/mcp.json", usual.clone()),
        (".github/mcp.json", usual.clone()),
        (".gemini/settings.json", usual),
        (".vscode/mcp.json", json!({"servers": {"playwright": server}}).to_string()),
        (".vscode/settings.json", json!({"mcp": {"servers": {"playwright": server}}}).to_string()),
        ("web/.vscode/settings.json", json!({"mcp.servers": {"playwright": server}}).to_string()),
        ("opencode.json", json!({"mcp": {"playwright": local}}).to_string()),
        (".codex/agents/a.toml", format!("name = \"a\"\ndescription = \"b\"\ndeveloper_instructions = \"c\"\n{toml}")),
        (".codex/config.toml", toml),
        (".claude/agents/a.md", agent("mcpServers", "- ")),
        (".github/agents/a.agent.md", agent("mcp-servers", "")),
        ("kit/.claude-plugin/plugin.json", plugin.to_string()),
        ("kit/.codex-plugin/plugin.json", plugin.to_string()),
        ("kit/.cursor-plugin/plugin.json", plugin.to_string()),
        ("kit/gemini-extension.json", plugin.to_string()),
        (
            ".claude-plugin/marketplace.json",
            json!({"name": "m", "owner": {"name": "o"}, "plugins": [entry]}).to_string(),
        ),
    ]
}

/// Saves an org config beside the project, and gives the flag for it.
fn org_flag(project: &Project, config: &str) -> String {
    std::fs::write(project.outside("org.toml"), config).unwrap();
    format!("--org-config={}", project.outside("org.toml").display())
}

fn tiers<'a>(report: &'a Report, rule: &str) -> Vec<&'a str> {
    report.of(rule).iter().map(|found| found.tier.as_str()).collect()
}
