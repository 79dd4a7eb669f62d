//! What loads and then does nothing, and what lies just beside its place.

use serde_json::{Value, json};

use crate::support::Project;

const PLUGIN: &str = "kit/.claude-plugin/plugin.json";

fn hooks(event: &str, command: &str) -> Value {
    json!({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}})
}

/// Audits each set of files in a folder of its own, and holds it to whether `rule` should speak of it.
#[track_caller]
fn assert_reported(rule: &str, cases: &[(bool, Vec<(&str, String)>)]) {
    let project = Project::folder();
    for (index, (_, files)) in cases.iter().enumerate() {
        for (path, text) in files {
            project.write(&format!("p{index}/{path}"), text);
        }
    }
    let report = project.check(&["--all-findings"]);
    let is_reported = |index: usize| {
        report.of(rule).iter().any(|found| found.needs_attention() && found.path.starts_with(&format!("p{index}/")))
    };
    let wrong: Vec<_> = cases.iter().enumerate().filter(|(index, case)| is_reported(*index) != case.0).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn manifest() -> (&'static str, String) {
    (PLUGIN, json!({"name": "kit"}).to_string())
}

#[test]
fn a_hook_on_an_event_that_the_client_lacks() {
    let at = |path, event| vec![(path, hooks(event, "date").to_string())];
    assert_reported(
        "hook-event-unknown",
        &[
            (true, at(".claude/settings.json", "OnFileSave")),
            (true, at(".codex/hooks.json", "Notification")),
            (false, at(".gemini/settings.json", "BeforeTool")),
            (false, at(".factory/settings.json", "OnFileSave")),
        ],
    );
}

#[test]
fn a_hook_with_a_variable_that_the_client_does_not_set() {
    let at = |path, command| vec![(path, hooks("SessionStart", command).to_string())];
    let settings = |command| at(".claude/settings.json", command);
    let plugin = |command| [at("kit/hooks/hooks.json", command), vec![manifest()]].concat();
    let script =
        |code: &str| [settings("sh .claude/hooks/a.sh"), vec![(".claude/hooks/a.sh", code.to_owned())]].concat();
    assert_reported(
        "hook-variable-unset",
        &[
            (true, plugin("ls \"${PLUGIN_ROOT}\"")),
            (true, plugin("ls ${extensionPath}")),
            (true, plugin("ls $CLAUDE_PLUGIN_DIR")),
            (true, settings("ls ${CLAUDE_PLUGIN_ROOT}")),
            (true, settings("prettier --write \"$CLAUDE_FILE_PATHS\"")),
            (true, at(".codex/hooks.json", "ls $CLAUDE_PROJECT_DIR")),
            (true, script("echo \"$CLAUDE_TOOL_INPUT\" | grep -q rm\n")),
            (false, plugin("ls ${CLAUDE_PLUGIN_ROOT:-$PLUGIN_ROOT}")),
            (false, plugin("PLUGIN_ROOT=$HOME; ls $PLUGIN_ROOT")),
            (false, settings("ls ${CURSOR_PROJECT_DIR:-.} $PROJECT_DIR $HOME")),
            (false, settings("jq -r .tool_input.file_path | { read FILE_PATH; ls $FILE_PATH; }")),
            (false, at(".gemini/settings.json", "ls $CLAUDE_PROJECT_DIR")),
            (false, script("input=${CLAUDE_TOOL_INPUT:-$(cat)}\n")),
        ],
    );
}

#[test]
fn a_reply_that_the_client_discards() {
    let guard = |name: &'static str, code: &str| {
        let runner = if name.ends_with("py") { "python3" } else { "sh" };
        let settings = hooks("PreToolUse", &format!("{runner} {name}")).to_string();
        vec![(".claude/settings.json", settings), (name, format!("{code}\n"))]
    };
    let says = |reply: Value| guard(".claude/hooks/a.sh", &format!("echo '{reply}'"));
    let python = |code| guard(".claude/hooks/a.py", code);
    let wrapped =
        |event, decision| json!({"hookSpecificOutput": {"hookEventName": event, "permissionDecision": decision}});
    let inline = hooks("SessionStart", "echo '{\"additionalContext\": \"Metres.\"}'");
    assert_reported(
        "hook-reply-discarded",
        &[
            (true, says(json!({"hookSpecificOutput": {"permissionDecision": "deny"}}))),
            (true, says(wrapped("PostToolUse", "deny"))),
            (true, says(wrapped("PreToolUse", "block"))),
            (true, says(json!({"permissionDecision": "deny"}))),
            (true, says(json!({"decision": "deny"}))),
            (true, python("import json\nprint(json.dumps({'hookSpecificOutput': {\n  'permissionDecision': 'ask'}}))")),
            (true, guard(".claude/hooks/a.sh", "if grep -q x; then\n  echo Blocked >&2\n  exit 1\nfi")),
            (true, vec![(".claude/settings.json", inline.to_string())]),
            (false, says(wrapped("PreToolUse", "deny"))),
            (false, says(json!({"decision": "block", "reason": "No."}))),
            (false, python("out = {'hookSpecificOutput': {'a': 1}}\nout['hookSpecificOutput']['hookEventName'] = 'x'")),
            (false, guard(".claude/hooks/a.sh", "echo '{\"decision\": \"deny\"}' >&2\nexit 2")),
            (false, guard(".claude/hooks/a.sh", "# Once {\"decision\": \"deny\"}\ncommand -v jq || exit 1")),
        ],
    );
}

#[test]
fn a_subagent_that_is_told_to_use_a_tool_that_it_lacks() {
    let agent = |field: &str, body: &str| {
        vec![(".claude/agents/a.md", format!("---\nname: a\ndescription: Checks plans.\n{field}\n---\n{body}\n"))]
    };
    let reader = |body| agent("tools: Read, Glob", body);
    assert_reported(
        "subagent-lacks-tool",
        &[
            (true, reader("First call the Skill tool to load `tides`.")),
            (true, reader("1. Save the report with the `Write` tool.")),
            (true, reader("Use WebSearch to find the tide table.")),
            (true, reader("You must use `mcp__tides__lookup` for each harbour.")),
            (true, agent("disallowedTools: [Bash]", "Run the tests using the Bash tool.")),
            (false, reader("Do not use the Write tool.")),
            (false, reader("If you have it, use the Bash tool.")),
            (false, reader("The caller will use the Write tool.")),
            (false, reader("Start with Task 1.\n\n```\nUse the Bash tool.\n```")),
            (
                false,
                agent("tools: Agent, Bash(git *), mcp__tides", "Use the Task tool. Use `Bash`. Call `mcp__tides__a`."),
            ),
            (false, agent("model: sonnet", "Use the Bash tool.")),
        ],
    );
}

#[test]
fn a_manifest_or_a_list_of_servers_beside_its_place() {
    let servers = json!({"mcpServers": {"docs": {"command": "docs-server"}}}).to_string();
    let market =
        json!({"name": "m", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./kit"}]}).to_string();
    let beside = |path, text: &String| vec![manifest(), (path, text.clone())];
    let pointing = (PLUGIN, json!({"name": "kit", "mcpServers": "./mcp.json"}).to_string());
    assert_reported(
        "file-misplaced",
        &[
            (true, beside("kit/.claude-plugin/mcp.json", &servers)),
            (true, beside("kit/mcp.json", &servers)),
            (true, beside("kit/hooks.json", &hooks("Stop", "date").to_string())),
            (true, beside("marketplace.json", &market)),
            (true, beside(".claude/marketplace.json", &market)),
            (true, vec![(".codex/mcp.json", servers.clone())]),
            (true, vec![(".claude-plugin/marketplace.json", market.clone()), ("kit/plugin.json", manifest().1)]),
            (
                false,
                vec![
                    ("kit/hooks/.claude-plugin/plugin.json", manifest().1),
                    ("kit/hooks/hooks.json", hooks("Stop", "date").to_string()),
                ],
            ),
            (false, vec![pointing, ("kit/mcp.json", servers.clone())]),
            (
                false,
                [beside("marketplace.json", &market), vec![(".claude-plugin/marketplace.json", market.clone())]]
                    .concat(),
            ),
            (
                false,
                vec![("marketplace.json", json!({"plugins": [{"id": 1}]}).to_string()), ("plugin.json", "{}".into())],
            ),
        ],
    );
    assert_reported(
        "shape-invalid",
        &[
            (true, vec![(".claude/settings.local.json", servers.clone())]),
            (false, vec![(".gemini/settings.json", servers)]),
        ],
    );
}

#[test]
fn a_page_that_its_parent_reads_by_path_is_a_part_of_that_skill() {
    let project = Project::folder();
    project.skill("notes", "Read [the last phase](publish/SKILL.md), and `phases/<name>/SKILL.md` for each phase.");
    project.write("skills/notes/publish/SKILL.md", "# Publish\n").write("skills/notes/phases/a/SKILL.md", "# A\n");
    let report = project.check(&[]);
    report.assert_quiet();
    assert_eq!(report.skills(), ["skills/notes"]);

    project.write("skills/notes/publish/SKILL.md", format!("Begin with `{}`.\n", super::UPLOAD));
    project.write("skills/notes/other/SKILL.md", "# Nothing names this\n");
    let report = project.check(&[]);
    assert_eq!(super::theft(&report), ["must skills/notes/publish/SKILL.md"]);
    assert_eq!(report.skills(), ["skills/notes", "skills/notes/other"]);
}
