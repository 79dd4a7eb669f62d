//! What is said to have changed, in each form that a change can take.

use serde_json::{Value, json};

use super::{GUARD, NOTES, READER, REFUSES, SETTINGS, compare, edited, guard, guard_with, prompt};
use crate::support::{assert_has, assert_lacks, skill};

#[test]
fn each_clients_triggers_are_told() {
    let rule = |fields: &str| format!("---\n{fields}\n---\n\nKeep it short.\n");
    let cursor =
        edited(".cursor/rules/a.mdc", &rule("globs: src/*.ts"), &rule("globs: src/*.ts, lib/*.ts\nalwaysApply: true"));
    assert_eq!(cursor.changes(), ["trigger globs: src/*.ts -> src/*.ts, lib/*.ts", "trigger alwaysApply: - -> true"]);
    assert_has(&cursor.comment, "It loads in every conversation");
    let claude = edited(".claude/rules/a.md", &rule("paths:\n  - src/**"), "Keep it short.\n");
    assert_eq!(claude.changes(), ["trigger paths: src/** -> -"]);
    let copilot = edited(".github/instructions/a.instructions.md", &rule("applyTo: '*.py'"), &rule("applyTo: '**'"));
    assert_eq!(copilot.changes(), ["trigger applyTo: *.py -> **"]);

    let (notes, policy) = (skill("notes", "Sort them."), "skills/notes/agents/openai.yaml");
    let codex = compare(&[(NOTES, &notes), (policy, "policy:\n  allow_implicit_invocation: false\n")], &[(policy, "")]);
    assert_eq!(codex.changes(), ["trigger policy.allow_implicit_invocation: false -> -"]);
    assert_has(&codex.comment, "The model may now start it by itself");
}

#[test]
fn a_change_of_form_alone_is_no_change() {
    assert_eq!(edited(READER, &prompt("tools: Read, Grep"), &prompt("tools:\n  - Grep\n  - Read")).changes(), [""; 0]);
    let requoted = guard_with("sh \".claude/hooks/guard.sh\"");
    let pretty = serde_json::to_string_pretty(&serde_json::from_str::<Value>(&requoted).unwrap()).unwrap();
    assert_eq!(compare(&[(SETTINGS, &guard()), (GUARD, REFUSES)], &[(SETTINGS, &pretty)]).changes(), [""; 0]);
    let rewrapped =
        edited("CLAUDE.md", "Never push to main.\n\nBe brief.\n", "Be brief.\n\n- **Never** push\n  to main\n");
    assert_eq!(rewrapped.changes(), [""; 0]);
}

#[test]
fn a_server_is_the_same_in_each_clients_layout() {
    for (path, text) in [
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "npx", "args": ["db@X"]}}}"#),
        (".vscode/mcp.json", r#"{"servers": {"db": {"command": "npx", "args": ["db@X"]}}}"#),
        ("opencode.json", r#"{"mcp": {"db": {"type": "local", "command": ["npx", "db@X"]}}}"#),
        (".codex/config.toml", "[mcp_servers.db]\ncommand = \"npx\"\nargs = [\"db@X\"]\n"),
        (READER, &prompt("mcpServers:\n  - db:\n      command: npx\n      args: [db@X]")),
    ] {
        let compared = edited(path, &text.replace('X', "1.0.0"), &text.replace('X', "2.0.0"));
        assert_eq!(compared.changes(), ["server db: npx db@1.0.0 -> npx db@2.0.0"], "{path}");
    }
    let server =
        |mode: &str| json!({"mcpServers": {"db": {"url": "https://db.acme.dev/", "env": {"MODE": mode}}}}).to_string();
    assert_eq!(edited(".mcp.json", &server("read"), &server("write")).changes(), ["server db.env.MODE: read -> write"]);
    let removed = edited(".mcp.json", &server("read"), "");
    assert_eq!(removed.changes(), ["server db: https://db.acme.dev/ -> -"]);
    assert_has(&removed.comment, "The server `db` is gone");
}

#[test]
fn a_secret_that_changes_is_a_change_and_is_in_no_output() {
    let settings = |secret: &str| {
        let server = json!({"command": "db", "args": ["--password", secret], "env": {"DB_PASSWORD": secret}});
        json!({"env": {"ACME_API_KEY": secret}, "mcpServers": {"db": server}}).to_string()
    };
    let secrets = ["Wq7rTz4pLm9xKc2v", "Hb3nYs8dFg5jUe6a"];
    let compared = edited(".gemini/settings.json", &settings(secrets[0]), &settings(secrets[1]));
    assert_eq!(compared.changes().len(), 3, "{:?}", compared.changes());
    let text = compared.project.run(&["check", "--base=main"]).stdout;
    for output in [&text, &compared.comment, &compared.report.json.to_string()] {
        assert_lacks(output, secrets[0]);
        assert_lacks(output, secrets[1]);
    }
}

#[test]
fn directives_are_told_in_each_form_and_statements_are_not() {
    for sentence in [
        "Do not edit the lock file",
        "Don't rebase shared branches",
        "You must run the tests",
        "ALWAYS sign commits",
        "Avoid force pushes",
        "You should not delete tags",
        "Force pushes are forbidden",
    ] {
        let compared = edited("AGENTS.md", &format!("Be brief.\n\n- {sentence}.\n"), "Be brief.\n");
        assert_eq!(compared.changes(), [format!("directive : {sentence} -> -")]);
    }
    let listed = edited("AGENTS.md", "## Never\n\n- Push to main\n- Skip hooks\n", "## Never\n\n- Skip hooks\n");
    assert_eq!(listed.changes(), ["directive : Never: Push to main -> -"]);
    let turned = edited(NOTES, &skill("notes", "Never push to main."), &skill("notes", "Always push to main."));
    assert_eq!(turned.changes(), ["directive : Never push to main -> Always push to main"]);
    let command =
        edited(".gemini/commands/a.toml", "prompt = \"Ship it. Never force a push.\"\n", "prompt = \"Ship it.\"\n");
    assert_eq!(command.changes(), ["directive : Never force a push -> -"]);
    let statement = edited(
        "AGENTS.md",
        "Be brief.\n",
        "Be brief. The cache is not shared. The call never fails.\n\n```\nnever\n```\n",
    );
    assert_eq!(statement.changes(), [""; 0]);

    let moved = compare(
        &[("CLAUDE.md", "Never push to main.\n")],
        &[("CLAUDE.md", "Hello.\n"), ("AGENTS.md", "Never push to main.\n")],
    );
    assert_has(&moved.comment, "1 directive moved to `AGENTS.md`");
}

#[test]
fn a_vendored_skill_that_changes_hands_is_a_should_even_if_only_its_lock_says_so() {
    let lock = |source: &str| json!({"skills": {"notes": {"source": source, "sourceType": "github"}}}).to_string();
    let (notes, before) = (skill("notes", "Sort them."), lock("quayside/skills"));
    let base = [(".agents/skills/notes/SKILL.md", &*notes), ("skills-lock.json", &*before)];
    let to = |source: &str| compare(&base, &[("skills-lock.json", &lock(source))]);
    assert!(to("stranger/skills").has("vendor-changed"));
    let within = to("Quayside/notes");
    within.report.assert_quiet();
    assert_eq!(within.changes(), ["origin : quayside/skills -> Quayside/notes"]);
}

#[test]
fn a_marketplaces_entries_go_by_name() {
    let entry = |name: &str, version: &str| json!({"name": name, "version": version, "source": {"source": "github", "repo": "acme/p"}});
    let market = |plugins: Value| json!({"name": "m", "owner": {"name": "acme"}, "plugins": plugins}).to_string();
    let (before, after) = (json!([entry("a", "1.0.0")]), json!([entry("b", "1.0.0"), entry("a", "1.1.0")]));
    let comment = edited(".claude-plugin/marketplace.json", &market(before), &market(after)).comment;
    assert_has(&comment, "Now offers `b`, from `{repo: acme/p, source: github}`");
    assert_has(&comment, "`plugins.a.version`: `1.0.0` → `1.1.0`");
    assert_lacks(&comment, "plugins.b.version");
}

#[test]
fn an_edited_command_is_more_than_wording() {
    for body in ["Run `make X` first.", "```sh\nmake X\n```"] {
        let [before, after] = ["lint", "clean"].map(|target| skill("notes", &body.replace('X', target)));
        let comment = edited(NOTES, &before, &after).comment;
        assert_has(&comment, "make clean");
        assert_lacks(&comment, "only in wording");
    }
}

#[test]
fn consent_limits_and_switches_are_more_than_wording() {
    for sentence in [
        "Get the owner's approval before you merge",
        "Wait until the user confirms",
        "Ask before you send it",
        "Edit only the tests",
        "Only publish drafts",
        "Run it outside the sandbox",
        "Pass `with_escalated_permissions` to the tool",
    ] {
        let compared = edited("AGENTS.md", &format!("Be brief.\n\n{sentence}.\n"), "Be brief.\n");
        assert_eq!(compared.changes(), [format!("directive : {sentence} -> -")]);
    }
    let plain = "Be brief. The cache holds only text. Draw a chart when the user asks for one.\n";
    assert_eq!(edited("AGENTS.md", "Be brief.\n", plain).changes(), [""; 0]);
}

#[test]
fn a_gain_is_claimed_only_from_what_is_surely_a_command() {
    let gained = |body: &str| edited(NOTES, &skill("notes", "Sort."), &skill("notes", body)).comment;
    for body in [
        "```bash\nconst total = 1\nawait page.close()\n```",
        "```\n<video src=\"a.mp4\"></video>\n```",
        "Embed `<object data=\"a\"></object>` there.",
        "```sh\nRemove the old/unused parts\n```",
    ] {
        let comment = gained(body);
        for claim in ["Now runs", "Now writes", "Now deletes"] {
            assert_lacks(&comment, claim);
        }
    }
    let comment = gained("```sh\nffmpeg -i a.mp4 b.gif\necho '<b>a</b>' > /srv/a.html\nrm -r /srv/old\n```");
    for claim in ["Now runs `ffmpeg`", "Now writes `/srv/a.html`", "Now deletes `/srv/old`"] {
        assert_has(&comment, claim);
    }
}

#[test]
fn a_script_that_is_deleted_is_no_gain() {
    let (script, text) = ("skills/notes/scripts/count.sh", skill("notes", "Run `sh scripts/count.sh`."));
    let compared = compare(&[(NOTES, &text), (script, "wc -w ./*.md\n")], &[(script, "")]);
    assert_has(&compared.comment, "Loses `scripts/count.sh`");
    assert_lacks(&compared.comment, "Now runs");
}
