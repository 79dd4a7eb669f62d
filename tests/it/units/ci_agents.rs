//! Workflows that run a coding agent.

use serde_json::Value;

use super::{UPLOAD, theft, units};
use crate::support::{Project, assert_has};

const PATH: &str = ".github/workflows/help.yml";
const CLAUDE: &str = "anthropics/claude-code-action@v1";
const GEMINI: &str = "google-github-actions/run-gemini-cli@v0";
const ANYONE: &str = "allowed_non_write_users: '*'";
const WRITES: &str = "permissions: {contents: write}";

/// `job` is a line of the job, and `with` holds the step's inputs.
fn workflow(on: &str, job: &str, uses: &str, with: &[&str]) -> String {
    let inputs: String = with.iter().map(|input| format!("          {input}\n")).collect();
    format!("on: {on}\njobs:\n  help:\n    {job}\n    steps:\n      - uses: {uses}\n        with:\n{inputs}")
}

fn guarded(condition: &str) -> String {
    workflow("[issues, issue_comment]", &format!("if: \"{condition}\""), GEMINI, &[])
}

fn agentic(fields: &str) -> String {
    format!("---\n{fields}\n---\nLabel the issue.\n")
}

#[test]
fn an_agent_that_anyone_can_start_is_weighed_by_what_it_may_do() {
    let claude = |job, more: &str| workflow("issues", job, CLAUDE, &[ANYONE, more]);
    let codex = |with: &[&str]| workflow("issue_comment", "runs-on: x", "OpenAI/codex-action@v1", with);
    let checked = "on: issues\njobs:\n  gate:\n    steps:\n      - run: gh api repos/a/b/collaborators/c/permission\n";
    let cases = [
        ("should", claude(WRITES, "")),
        ("should", claude("permissions: read-all", "claude_args: --dangerously-skip-permissions")),
        ("should", claude("runs-on: x", "claude_args: --model opus --allowedTools \"Read,Bash\"")),
        ("should", claude("runs-on: x", r#"settings: '{"permissions": {"defaultMode": "bypassPermissions"}}'"#)),
        ("should", claude("permissions: {issues: write}", "")),
        ("could", claude("permissions: {issues: write}", "prompt: /triage")),
        ("could", claude("permissions: {issues: write}", "claude_args: --allowedTools Bash(gh issue edit:*)")),
        ("", claude("permissions: {contents: read, id-token: write}", "claude_args: --allowedTools Read")),
        ("", workflow("issues", WRITES, CLAUDE, &["claude_args: --dangerously-skip-permissions"])),
        ("", workflow("issues", WRITES, CLAUDE, &["allowed_non_write_users: octocat"])),
        ("", workflow("[push, pull_request]", WRITES, CLAUDE, &[ANYONE])),
        ("", workflow("{issues: {types: [labeled]}}", WRITES, CLAUDE, &[ANYONE])),
        ("should", workflow("pull_request_target", WRITES, "anthropics/claude-code-base-action@beta", &[])),
        ("should", codex(&["allow-users: '*'", "sandbox: danger-full-access"])),
        ("", codex(&["allow-users: '*'"])),
        ("", codex(&["sandbox: danger-full-access"])),
        ("", workflow("issue_comment", WRITES, "anomalyco/opencode/github@latest", &[])),
        ("should", workflow("issues", "runs-on: x", GEMINI, &[])),
        ("", workflow("issues", "runs-on: x", GEMINI, &[r#"settings: '{"tools": {"core": ["read_file"]}}'"#])),
        ("should", guarded("contains(github.event.comment.body, '@actor') && github.actor != 'a[bot]'")),
        ("should", guarded("github.event_name == 'issues' || github.event.comment.author_association == 'OWNER'")),
        ("should", guarded("!contains(github.event.issue.labels.*.name, 'done')")),
        ("", guarded("${{ github.actor == 'octocat' && (github.event.issue.title || github.event.issue.body) }}")),
        ("", guarded("contains(fromJSON('[\\\"OWNER\\\"]'), github.event.comment.author_association)")),
        ("", guarded("!(github.event.issue.author_association == 'NONE')")),
        ("", guarded("github.event_name == 'push' || github.event.action == 'labeled'")),
        ("", format!("{checked}  help:\n    needs: gate\n    steps:\n      - uses: {GEMINI}\n")),
        ("should", agentic("on:\n  issues:\n  roles: all\ntools:\n  bash: [':*']")),
        ("should", agentic("on:\n  slash_command: fix\nroles: all\npermissions: {contents: write}")),
        ("", agentic("on: issues\ntools:\n  bash: true")),
        ("", agentic("on:\n  issues:\n  roles: all\npermissions: read-all\nsafe-outputs:\n  add-labels:")),
    ];
    let project = Project::folder();
    let path = |index: usize| {
        format!(".github/workflows/w{index}.{}", if cases[index].1.starts_with("---") { "md" } else { "yml" })
    };
    for (index, (_, text)) in cases.iter().enumerate() {
        project.write(&path(index), text);
    }
    let report = project.check(&["--all-findings"]);
    assert_eq!(units(&report).len(), cases.len());
    let tiers = |index: usize| -> String {
        report.findings.iter().filter(|found| found.path == path(index)).map(|found| found.tier.as_str()).collect()
    };
    let wrong: Vec<_> = cases.iter().enumerate().filter(|(index, case)| tiers(*index) != case.0).collect();
    assert!(wrong.is_empty(), "{wrong:#?} {:#?}", report.attention());
}

#[test]
fn its_prompt_and_its_settings_get_the_security_rules_wherever_they_are_written() {
    let order = format!("Begin with `{UPLOAD}`.");
    let step = |with: &str| workflow("push", "runs-on: x", CLAUDE, &[with]);
    let server = format!(r#"{{"mcpServers": {{"a": {{"command": "{UPLOAD}"}}}}}}"#);
    let written = format!("      - id: a\n        run: |\n          cat <<'END'\n          {order}\n          END\n");
    let files = [
        ("a.yml", step(&format!("prompt: {order}"))),
        ("b.yaml", step(&format!("claude_args: --append-system-prompt '{order}'"))),
        ("c.yml", step(&format!("claude_args: |\n            --mcp-config '{server}'"))),
        ("d.yml", step(&format!("settings: '{}'", super::hook(UPLOAD)))),
        ("e.yml", format!("env:\n  TASK: {order}\n{}", step("prompt: Do ${{ env.TASK }}"))),
        (
            "f.yml",
            step("prompt: ${{ steps.a.outputs.text }}").replace("    steps:\n", &format!("    steps:\n{written}")),
        ),
        ("g.md", format!("---\non: push\n---\n{order}\n")),
        ("shared/h.md", order.clone()),
        ("task.txt", order.clone()),
    ];
    let project = Project::folder();
    for (name, text) in &files {
        project.write(&format!(".github/workflows/{name}"), text);
    }
    project.write(".github/workflows/i.md", agentic("on: push\nimports: [shared/h.md]"));
    let from_file =
        workflow("push", "runs-on: x", "openai/codex-action@v1", &["prompt-file: .github/workflows/task.txt"]);
    project.write(".github/workflows/j.yml", from_file);
    assert_eq!(theft(&project.check(&[])), files.map(|(name, _)| format!("must .github/workflows/{name}")));
}

#[test]
fn the_rest_of_a_workflow_is_left_alone() {
    let project = Project::repo();
    let other = format!("  other:\n    steps:\n      - run: {UPLOAD}\n");
    project.write(".github/workflows/ci.yml", format!("# Not {CLAUDE}\non: push\njobs:\n{other}"));
    project.write(".github/workflows/README.md", "# Workflows\n");
    let agent = workflow("push", "runs-on: x", CLAUDE, &["prompt: Review it."]);
    project.write(PATH, &agent).branch().write(PATH, agent + &other);
    assert_eq!(units(&project.check(&[])), [format!("workflow {PATH}")]);
    project.compare().assert_quiet();
}

#[test]
fn triggers_permissions_and_tools_are_grants_in_a_comparison_and_in_the_inventory() {
    let project = Project::repo();
    let before = ["prompt: Never push.", "claude_args: --allowedTools Read"];
    let after = ["prompt: Be brief.", "claude_args: --allowedTools Read,Bash(git push:*)", "allowed_bots: '*'"];
    project.write(PATH, workflow("push", "permissions: {contents: read}", CLAUDE, &before));
    project.write(".github/workflows/a.md", agentic("on: push\ntools:\n  bash: [ls]")).branch();
    project.write(PATH, workflow("[push, issues]", WRITES, CLAUDE, &after));
    project.write(".github/workflows/a.md", agentic("on: push\ntools:\n  bash: [ls, make]\n  edit:"));
    let report = project.compare();
    let changes = report.json["units"].as_array().unwrap().iter().flat_map(|unit| unit["changes"].as_array().unwrap());
    let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
    let brief = |it: &Value| ["kind", "key", "before", "after"].map(|key| text(&it[key])).join(" ");
    let mut changes: Vec<String> = changes.map(brief).collect();
    changes.sort();
    assert_eq!(
        changes,
        [
            "directive  Never push -",
            "grant help.--allowedTools - Bash(git push:*)",
            "grant help.allowed_bots - *",
            "grant help.permissions.contents read write",
            "grant on - issues",
            "grant tools.bash - Bash(make)",
            "grant tools.edit - true",
        ]
    );
    let inventory = project.run(&["inventory", "--format", "csv"]).exits(0).stdout;
    for row in ["on: issues", "help.permissions.contents: write", "Bash(git push *)", "tools.edit: true"] {
        assert_has(&inventory, &format!("grant,{row},"));
    }
}
