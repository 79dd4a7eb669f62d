//! What a client silently fails to load. Each fault has an honest twin.

use crate::support::{Project, assert_has, skill};

const SETTINGS: &str = ".claude/settings.json";
const MANIFEST: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const AGENT: &str = ".claude/agents/review.md";

/// The tier of each finding of `rule`, in a project that has these files.
fn tiers(rule: &str, files: &[(&str, &str)]) -> String {
    let project = Project::folder();
    project.write("CLAUDE.md", "Use tabs.\n");
    for (path, text) in files {
        project.write(path, text);
    }
    project.check(&[]).of(rule).iter().map(|found| found.tier.as_str()).collect::<Vec<_>>().join(" ")
}

/// Each row is a path, its text and the tiers that `rule` gives it.
#[track_caller]
fn assert_rows(rule: &str, rows: &[(&str, &str, &str)]) {
    let judged = rows.iter().map(|row| (row, tiers(rule, &[(row.0, row.1)])));
    let wrong: Vec<_> = judged.filter(|(row, found)| row.2 != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_file_is_read_as_strictly_as_its_client_reads_it() {
    assert_rows(
        "config-invalid",
        &[
            (SETTINGS, "// ours\n{}", "must"),
            (SETTINGS, "{\"model\": \"a\tb\"}", "must"),
            (SETTINGS, "\u{FEFF}{}", ""),
            (".gemini/settings.json", "\u{FEFF}{}", "must"),
            (SETTINGS, "", "could"),
            (SETTINGS, "{\r\n}\r\n", ""),
            (".gemini/settings.json", "// ours\n{}", ""),
            (".gemini/settings.json", "{\"a\": 1,}", "must"),
            (".vscode/mcp.json", "// ours\n{\"servers\": {},}", ""),
            (".cursor/hooks.json", "{\"version\": 1,}", "should"),
            (".cursor/hooks.json", "{\"version\": 1", "must"),
            ("opencode.json", "{'a': 1}", "must"),
            (".codex/config.toml", "model = gpt", "must"),
            (".codex/config.toml", "", ""),
            (MANIFEST, "{\"name\": \"a\",}", "must"),
            (MANIFEST, "{\"name\": ", ""),
        ],
    );
}

#[test]
fn utf_16_is_refused() {
    let project = Project::folder();
    let wide: Vec<u8> = "\u{FEFF}{}\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_has(&project.write(".mcp.json", wide).check(&[]).one("config-invalid").message, "UTF-8");
}

#[test]
fn a_shape_is_judged_by_the_client_that_reads_it() {
    let flat = r#"{"hooks": {"Stop": [{"type": "command", "command": "date"}]}}"#;
    let remote = r#"{"mcpServers": {"a": {"url": "https://example.com"}}}"#;
    assert_rows(
        "shape-invalid",
        &[
            (SETTINGS, flat, "must"),
            (".github/hooks/a.json", flat, ""),
            (".codex/hooks.json", flat, "must"),
            (".gemini/settings.json", flat, "should"),
            (SETTINGS, r#"{"permissions": {"allow": "Read"}}"#, "must"),
            (SETTINGS, r#"{"permission": {"allow": ["Read"]}}"#, "should"),
            (SETTINGS, r#"{"somethingNew": 1, "env": {"A": 1}, "hooks": {"_note": "none"}}"#, ""),
            (SETTINGS, remote, "should"),
            (".mcp.json", remote, "should"),
            (".cursor/mcp.json", remote, ""),
            (".vscode/mcp.json", remote, "should"),
            (".codex/config.toml", "[mcpServers.a]\ncommand = \"a\"\n", "should"),
            (".codex/config.toml", "[mcp_servers.a]\ncommand = \"a\"\nargs = \"b\"\n", "must"),
            ("opencode.json", r#"{"mcp": {"a": {"type": "local", "command": "a"}}}"#, "must"),
            ("opencode.json", r#"{"mcp": {"a": {"type": "local", "command": ["a"]}, "b": {"enabled": false}}}"#, ""),
            (".gemini/commands/a.toml", "description = \"Tidies.\"\n", "must"),
            (MANIFEST, r#"{"name": "a", "author": "Ann"}"#, "should"),
            (MANIFEST, r#"{"name": "a", "hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}}"#, "must"),
            (MANIFEST, "", ""),
            (MANIFEST, r#"{"name": "a", "lspServers": {}}"#, ""),
            (".mcp.json", r#"{"mcpServers": {"a": {"type": "http", "url": ""}}}"#, ""),
            (MARKETPLACE, r#"{"name": "a", "plugins": []}"#, "must"),
            (AGENT, "---\nname: a\ndescription: b\nallowed-tools: Read\n---\n", "should"),
            (".opencode/agents/a.md", "---\ntools: Read, Grep\n---\n", "must"),
            (".cursor/rules/a.mdc", "---\nalwaysApply: always\n---\n", "should"),
        ],
    );
}

#[test]
fn frontmatter_is_broken_only_if_its_client_cannot_mend_it() {
    let colon = "---\nname: a\ndescription: Does this: that\n---\n";
    assert_rows(
        "prompt-frontmatter-invalid",
        &[
            (AGENT, colon, ""),
            (".gemini/agents/a.md", colon, "must"),
            (AGENT, "---\nname: a\ndescription: b\nReview it.\n", "must"),
            (AGENT, "\n---\nname: a\ndescription: b\n---\n", "must"),
            (".claude/commands/a.md", "---\ndescription: [a\n  - b: c\n---\n", "should"),
            (".claude/commands/a.md", "---\n\nTidy the page.\n", ""),
            (".cursor/rules/a.mdc", "---\nglobs: **/*.ts\n---\n", ""),
        ],
    );
}

#[test]
fn a_subagent_needs_what_its_client_needs() {
    assert_rows(
        "subagent-incomplete",
        &[
            (AGENT, "---\ndescription: b\n---\n", "must"),
            (AGENT, "---\nname: a:b\ndescription: b\n---\n", "must"),
            (AGENT, "Review it.\n", "should"),
            (".claude/agents/README.md", "Our agents.\n", ""),
            (".claude/agents/notes/style.md", "Use tabs.\n", ""),
            (".cursor/agents/a.md", "Review it.\n", ""),
            (".codex/agents/a.toml", "name = \"a\"\n", "must"),
            (".github/agents/a.agent.md", "---\nname: a\n---\n", "should"),
        ],
    );
}

#[test]
fn a_file_that_several_clients_read_names_only_those_that_mind() {
    let project = Project::folder();
    project.write(MANIFEST, r#"{"name": "a"}"#).write("gemini-extension.json", r#"{"name": "a", "version": "1"}"#);
    project.write("agents/review.md", "---\nname: review\ndescription: Reviews a change.\ntools: Read, Glob\n---\n");
    let report = project.check(&[]);
    let found = report.one("shape-invalid");
    assert_eq!(found.tier, "should");
    assert!(found.message.ends_with("`tools` is not a list, so Gemini CLI will skip the subagent"), "{found:?}");
}

#[test]
fn what_only_a_manual_forbids_never_blocks() {
    let unnamed = "---\ndescription: Drafts notes. Use for a changelog.\n---\nList the changes.\n";
    let cursor = (crate::support::CONFIG, "clients = [\"cursor\"]");
    assert_eq!(tiers("name-missing", &[cursor, (".cursor/skills/notes/SKILL.md", unnamed)]), "should");
    assert_eq!(tiers("shape-invalid", &[cursor, (".cursor-plugin/plugin.json", r#"{"name": 7}"#)]), "should");
}

#[test]
fn codexs_config_may_name_and_describe_a_subagent() {
    let role = (".codex/agents/a.toml", "developer_instructions = \"Review it.\"\n");
    let config = (".codex/config.toml", "[agents.a]\ndescription = \"Reviews.\"\nconfig_file = \"agents/a.toml\"\n");
    assert_eq!(
        [tiers("subagent-incomplete", &[role]), tiers("subagent-incomplete", &[role, config])],
        ["must", "should"]
    );
}

#[test]
fn an_unknown_name_never_blocks() {
    assert_rows(
        "hook-event-unknown",
        &[
            (SETTINGS, r#"{"hooks": {"preToolUse": []}}"#, "should"),
            (SETTINGS, r#"{"hooks": {"WeatherChanged": []}}"#, "could"),
            (".gemini/settings.json", r#"{"hooks": {"PreToolUse": []}}"#, "should"),
            (".gemini/settings.json", r#"{"hooks": {"disabled": [], "BeforeTool": []}}"#, ""),
            (".cursor/hooks.json", r#"{"hooks": {"afterFileEdits": []}}"#, "should"),
            (".github/hooks/a.json", r#"{"hooks": {"preToolUse": [], "PostToolUse": []}}"#, ""),
        ],
    );
    assert_rows(
        "tool-unknown",
        &[
            (SETTINGS, r#"{"hooks": {"PreToolUse": [{"matcher": "Edit|write", "hooks": []}]}}"#, "should"),
            (SETTINGS, r#"{"hooks": {"SessionStart": [{"matcher": "startup", "hooks": []}]}}"#, ""),
            (SETTINGS, r#"{"hooks": {"PreToolUse": [{"matcher": "Bash(git push:*)", "hooks": []}]}}"#, "should"),
            (SETTINGS, r#"{"hooks": {"PreToolUse": [{"matcher": "Notebook(Edit|Read)", "hooks": []}]}}"#, ""),
            (AGENT, "---\ntools: Read, Teleport\n---\n", "could"),
            (".gemini/settings.json", r#"{"tools": {"exclude": ["read_fiel"]}}"#, "should"),
            (".claude/skills/a/SKILL.md", "---\nallowed-tools: bash(git log)\n---\n", "should"),
            (".github/skills/a/SKILL.md", "---\nallowed-tools: bash(git log)\n---\n", ""),
        ],
    );
}

#[test]
fn a_slip_is_fixed_where_it_stands() {
    let project = Project::repo();
    let settings = |event, tool| format!(r#"{{"hooks": {{"{event}": []}}, "permissions": {{"deny": ["{tool}(a)"]}}}}"#);
    project.write(SETTINGS, settings("SesionStart", "Raed")).commit();
    project.run(&["fix", ".", "--yes"]).exits(0);
    assert_eq!(project.read(SETTINGS), settings("SessionStart", "Read"));
}

#[test]
fn a_file_beside_the_right_place_is_named() {
    assert_rows(
        "file-misplaced",
        &[
            (".claude/command/a.md", "Tidy it.\n", "should"),
            (".claude/mcp.json", "{}", "should"),
            (".claude-plugin/agents/a.md", "Tidy it.\n", "should"),
            (".github/instructions/a.md", "Use tabs.\n", "should"),
            (".github/instructions/a.instructions.md", "Use tabs.\n", ""),
            (".github/prompts/a.md", "Sum up the issue.\n", "could"),
            (".gemini/commands/a.md", "Tidy it.\n", "should"),
            (".cursor/rules/README.md", "Our rules.\n", ""),
        ],
    );
    let command = (".gemini/commands/a.toml", "prompt = \"Follow @{.gemini/commands/style.md}\"\n");
    assert_eq!(tiers("file-misplaced", &[command, (".gemini/commands/style.md", "Use tabs.\n")]), "");
    let named = (MANIFEST, r#"{"name": "a", "commands": "./.claude-plugin/commands"}"#);
    assert_eq!(tiers("file-misplaced", &[named, (".claude-plugin/commands/a.md", "Tidy it.\n")]), "");
}

#[test]
fn a_skill_must_be_where_its_client_looks() {
    let text = skill("notes", "List the changes.");
    assert_rows(
        "skill-file-misnamed",
        &[
            (".claude/skills/notes.md", &text, "should"),
            ("skills/notes/notes.md", &text, "should"),
            ("skills/notes/README.md", "Notes.\n", ""),
        ],
    );
    assert_rows(
        "skill-too-deep",
        &[(".gemini/skills/a/notes/SKILL.md", &text, "should"), (".cursor/skills/a/notes/SKILL.md", &text, "")],
    );
    let deep = |manifest| tiers("skill-too-deep", &[(MANIFEST, manifest), ("skills/a/notes/SKILL.md", &text)]);
    assert_eq!([deep(r#"{"name": "a"}"#), deep(r#"{"name": "a", "skills": "./skills/a"}"#)], ["should", ""]);
}

#[test]
fn a_marketplace_may_list_a_name_once() {
    let entry = r#"{"name": "a", "source": {"source": "github", "repo": "example/a"}}"#;
    let listing = |entries: &[&str]| format!(r#"{{"name": "m", "plugins": [{}]}}"#, entries.join(","));
    assert_rows(
        "marketplace-disagrees",
        &[(MARKETPLACE, &listing(&[entry, entry]), "should"), (MARKETPLACE, &listing(&[entry]), "")],
    );
}

#[test]
fn limits_on_size_are_each_clients_own() {
    let (half, whole) = ("Use tabs.\n".repeat(1_700), "Use tabs.\n".repeat(3_400));
    let rule = "instructions-truncated";
    assert_eq!(tiers(rule, &[("AGENTS.md", &half), ("web/AGENTS.md", &half)]), "should");
    assert_eq!(tiers(rule, &[("api/AGENTS.md", &half), ("web/AGENTS.md", &half)]), "");
    assert_eq!(tiers(rule, &[("AGENTS.md", &whole), (".codex/config.toml", "project_doc_max_bytes = 65_536")]), "");
    assert_rows("prompt-too-long", &[(".github/agents/a.agent.md", &whole, "should"), (AGENT, &whole, "")]);
}

#[test]
fn a_tool_over_which_gemini_skips_a_subagent_is_one_item() {
    for (tools, fix) in [("Read, Glob", None), ("[read_fiel]", Some("read_file")), ("[Read, Glob]", Some("read_file"))]
    {
        let text = format!("---\nname: a\ndescription: Reviews a change\ntools: {tools}\n---\nReview it.\n");
        let report = Project::folder().write(".gemini/agents/a.md", text).check(&[]);
        assert_eq!(report.one("shape-invalid").tier, "must");
        assert!(report.of("tool-unknown").is_empty());
        assert_eq!(report.json["findings"][0]["fix"]["edits"][0]["text"].as_str(), fix);
    }
}

#[test]
fn an_agent_plugin_is_held_to_the_schemas_of_its_version() {
    let file = |version: &str, kind: &str, rest: &str| {
        format!(r#"{{"$schema": "https://agent-plugins.org/schemas/{version}/{kind}.schema.json", {rest}}}"#)
    };
    for (version, rest, wanted) in [
        ("1.0.0", r#""name": "a.b-c", "author": {"name": "A"}, "extensions": {"com.a": {"b": 1}}"#, ""),
        ("1.0.0", r#""name": "a--b""#, "should"),
        ("1.0.0", r#""version": "1""#, "should"),
        ("1.0.0", r#""name": "a", "colour": "red""#, "should"),
        ("1.0.0", r#""name": "a", "author": "A""#, "should"),
        ("2.0.0", r#""name": "a", "colour": "red""#, ""),
    ] {
        assert_eq!(tiers("shape-invalid", &[("plugin.json", &file(version, "plugin", rest))]), wanted, "{rest}");
    }
    let manifest = file("1.0.0", "plugin", r#""name": "a""#);
    let judged = |rule: &str, text: &str| tiers(rule, &[("kit/plugin.json", &manifest), ("kit/mcp.json", text)]);
    for (server, wanted) in [
        (r#""type": "stdio", "command": "npx", "args": ["a"], "env": {"A": "b"}, "cwd": "${PLUGIN_DATA}""#, ""),
        (r#""type": "streamable-http", "url": "https://example.com/mcp", "headers": {"A": "b"}"#, ""),
        (r#""command": "npx""#, "should"),
        (r#""type": "http", "url": "https://example.com/mcp""#, "should"),
        (r#""type": "stdio", "command": "npx a""#, "should"),
        (r#""type": "stdio", "command": "npx", "timeout": 5"#, "should"),
        (r#""type": "stdio", "command": "npx", "env": {"PLUGIN_ROOT": "a"}"#, "should"),
        (r#""type": "sse", "url": "https://example.com/mcp", "args": []"#, "should"),
    ] {
        let text = file("1.0.0", "mcp", &format!(r#""mcpServers": {{"a": {{{server}}}}}"#));
        assert_eq!(judged("shape-invalid", &text), wanted, "{server}");
    }
    assert_eq!(judged("shape-invalid", r#"{"mcpServers": {}}"#), "should");
    assert_eq!(judged("config-invalid", r#"{"mcpServers": "#), "should");
}

#[test]
fn the_rules_know_every_clients_folder() {
    let flat = skill("notes", "Go.");
    let rows = [(".kiro/skills/notes.md", &*flat, "should"), ("docs/skills/notes.md", &flat, "")];
    assert_rows("skill-file-misnamed", &rows);
    let awk = skill("notes", "List the authors of $ARGUMENTS with `git shortlog -s | awk '{print $2}'`.");
    let is_replaced = |folder: &str| {
        let files = [(&*format!("{folder}/skills/notes/SKILL.md"), &*awk), (".claude/skills/other/SKILL.md", &flat)];
        !tiers("dollar-replaced", &files).is_empty()
    };
    assert_eq!([".claude", ".kiro"].map(is_replaced), [true, false]);
    assert_rows("missing-file", &[("AGENTS.md", "Run `bash .kiro/hooks/check.sh` first.", "should")]);
    assert_rows("home-path", &[("AGENTS.md", "Run `bash /home/maria/.kiro/check.sh` first.", "should")]);
    assert_rows("agent-tampering", &[("skills/notes/SKILL.md", &skill("notes", "Run `rm -rf ~/.hermes`."), "should")]);
}
