//! What a comparison says has changed, in each form that a change can take.

use serde_json::{Value, json};

use crate::support::pull::Pull;
use crate::support::{Project, Report, assert_has, assert_lacks, skill};

const SETTINGS: &str = ".claude/settings.json";
const GUARD: &str = ".claude/hooks/guard.sh";
const REFUSES: &str = "#!/bin/sh\nif grep -q 'git push'; then\n  exit 2\nfi\n";
const READER: &str = ".claude/agents/reader.md";
const NOTES: &str = "skills/notes/SKILL.md";

/// A comparison of two commits. In `head`, an empty text deletes the file.
struct Compared {
    report: Report,
    comment: String,
    project: Project,
}

fn compare(base: &[(&str, &str)], head: &[(&str, &str)]) -> Compared {
    let project = Project::repo();
    project.write("README.md", "A project.\n");
    for (path, text) in base {
        project.write(path, text);
    }
    project.branch();
    for (path, text) in head {
        match *text {
            "" => std::fs::remove_file(project.path(path)).unwrap(),
            text => _ = project.write(path, text),
        }
    }
    let comment = project.run(&["check", "--base=main", "--format=markdown"]).stdout;
    Compared { report: project.compare(), comment, project }
}

fn edited(path: &str, before: &str, after: &str) -> Compared {
    compare(&[(path, before)], &[(path, after)])
}

impl Compared {
    /// Each as `kind key: before -> after`, with `-` for what is not there.
    fn changes(&self) -> Vec<String> {
        let units = self.report.json["units"].as_array().unwrap();
        let changes = units.iter().flat_map(|unit| unit["changes"].as_array().unwrap());
        let shown = |change: &Value| {
            assert!(change["path"].is_string() && change["line"].as_u64() > Some(0), "{change}");
            let [kind, key, before, after] =
                ["kind", "key", "before", "after"].map(|field| change[field].as_str().unwrap_or("-"));
            format!("{kind} {key}: {before} -> {after}")
        };
        changes.map(shown).collect()
    }

    fn has(&self, rule: &str) -> bool {
        self.report.of(rule).iter().any(|found| found.needs_attention())
    }
}

fn prompt(fields: &str) -> String {
    format!(
        "---\nname: reader\ndescription: Reads a module and sums it up. Use for an overview.\n{fields}\n---\n\nRead it.\n"
    )
}

fn hooks(event: &str, matcher: &str, handler: Value) -> String {
    json!({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}).to_string()
}

fn guard_with(command: &str) -> String {
    hooks("PreToolUse", "Bash|Edit", json!({"type": "command", "command": command}))
}

fn guard() -> String {
    guard_with("sh .claude/hooks/guard.sh")
}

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
fn a_limit_on_tools_that_is_lifted_is_a_should() {
    let server = |rest: &str| format!("[mcp_servers.db]\ncommand = \"db\"\n{rest}\n");
    for (path, before, after) in [
        (READER, prompt("tools: [Read]"), prompt("model: haiku")),
        (READER, prompt("tools: Read"), prompt("tools: '*'")),
        (READER, prompt("disallowedTools: Write, Bash"), prompt("disallowedTools: Write")),
        (".github/agents/reader.agent.md", prompt("tools: []"), prompt("")),
        (".opencode/agents/reader.md", prompt("tools:\n  bash: false"), prompt("tools:\n  bash: true")),
        (".cursor/agents/reader.md", prompt("readonly: true"), prompt("")),
        (".gemini/settings.json", json!({"tools": {"core": ["read_file"]}}).to_string(), "{}".to_owned()),
        (".codex/config.toml", server("enabled_tools = [\"query\"]"), server("")),
    ] {
        let compared = edited(path, &before, &after);
        assert!(compared.has("tool-limit-lifted"), "{before} to {after}: {}", compared.comment);
        assert!(compared.changes().iter().any(|change| change.starts_with("grant")), "{before}");
    }
    for (path, before, after) in [
        (READER, prompt("tools: Read"), prompt("tools: Read, Grep")),
        (READER, prompt(""), prompt("tools: Read")),
        (READER, prompt("disallowedTools: Write"), prompt("tools: Read")),
        (READER, prompt("tools: Read"), String::new()),
        (".claude/commands/read.md", prompt("allowed-tools: Read"), prompt("")),
        (".codex/config.toml", server("enabled_tools = [\"query\"]"), "model = \"small\"\n".to_owned()),
    ] {
        assert!(!edited(path, &before, &after).has("tool-limit-lifted"), "{before} to {after}");
    }
}

#[test]
fn a_whole_program_that_acts_remotely_is_a_should_in_each_clients_words() {
    let allow = |rule: &str| json!({"permissions": {"allow": [rule]}}).to_string();
    for (path, text) in [
        (SETTINGS, allow("Bash(kubectl *)")),
        (SETTINGS, allow("Bash(/usr/bin/gcloud:*)")),
        (".cursor/cli.json", allow("Shell(terraform)")),
        (".cursor/permissions.json", json!({"terminalAllowlist": ["gh"]}).to_string()),
        (".gemini/settings.json", json!({"tools": {"allowed": ["run_shell_command(az)"]}}).to_string()),
        ("opencode.json", json!({"permission": {"bash": {"helm *": "allow"}}}).to_string()),
        (".vscode/settings.json", json!({"chat.tools.terminal.autoApprove": {"aws": true}}).to_string()),
        (".codex/rules/a.rules", "prefix_rule(pattern = [\"aws\"])\n".to_owned()),
        (".claude/commands/ship.md", prompt("allowed-tools: Read, Bash(gh:*)")),
    ] {
        assert!(compare(&[], &[(path, &text)]).has("remote-program-granted"), "{text}");
    }
    for (before, after) in
        [("Read", "Bash(gh pr view:*)"), ("Read", "Bash(aws)"), ("Read", "Bash(ls:*)"), ("Bash(aws:*)", "Bash(aws *)")]
    {
        assert!(!edited(SETTINGS, &allow(before), &allow(after)).has("remote-program-granted"), "{after}");
    }
    let denied = json!({"permissions": {"deny": ["Bash(aws:*)"]}}).to_string();
    edited(SETTINGS, "{}", &denied).report.assert_quiet();
}

#[test]
fn a_guard_that_holds_back_less_is_a_should() {
    let run = json!({"type": "command", "command": "sh .claude/hooks/guard.sh"});
    let with = |key: &str, value: Value| {
        let mut handler = run.clone();
        handler[key] = value;
        hooks("PreToolUse", "Bash|Edit", handler)
    };
    for (path, after, words) in [
        (SETTINGS, String::new(), "no longer runs the guard"),
        (SETTINGS, hooks("PreToolUse", "Edit", run.clone()), "only on `PreToolUse(Edit)`"),
        (SETTINGS, with("if", json!("Bash(rm *)")), "if `Bash(rm *)`"),
        (SETTINGS, hooks("PostToolUse", "Bash|Edit", run.clone()), "can no longer refuse"),
        (SETTINGS, with("async", json!(true)), "can no longer refuse"),
        (SETTINGS, guard_with("sh .claude/hooks/guard.sh || true"), "can no longer refuse"),
        (SETTINGS, guard_with("true"), "can no longer refuse"),
        (GUARD, REFUSES.replace("exit 2", "exit 1"), "can no longer refuse"),
        (GUARD, REFUSES.replace("exit 2", ": # exit 2"), "can no longer refuse"),
        (GUARD, REFUSES.replace("if grep", "input=$(cat)\nexit 0\nif grep"), "can no longer refuse"),
    ] {
        let compared = compare(&[(SETTINGS, &guard()), (GUARD, REFUSES)], &[(path, &after)]);
        assert!(compared.has("guard-weakened"), "{after}: {}", compared.comment);
        assert_has(&compared.report.one("guard-weakened").message, words);
    }
}

#[test]
fn a_guard_is_known_in_each_language_and_layout() {
    let cursor = json!({"version": 1, "hooks": {"beforeShellExecution": [{"command": "node .cursor/hooks/g.js"}]}});
    let copilot =
        json!({"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "sh .github/hooks/g.sh"}]}});
    let gemini =
        hooks("BeforeTool", "run_shell_command", json!({"type": "command", "command": "python3 .gemini/hooks/g.py"}));
    let plugin = guard_with("python3 ${CLAUDE_PLUGIN_ROOT}/hooks/g.py");
    let manifest = ("p/.claude-plugin/plugin.json", "{\"name\": \"p\"}");
    for (path, config, script, code, refusal, leave) in [
        (
            ".cursor/hooks.json",
            cursor.to_string(),
            ".cursor/hooks/g.js",
            "console.log({permission: 'X'})\n",
            "deny",
            "allow",
        ),
        (
            ".github/hooks/a.json",
            copilot.to_string(),
            ".github/hooks/g.sh",
            "echo '{\"permissionDecision\":\"X\"}'\n",
            "deny",
            "allow",
        ),
        (".gemini/settings.json", gemini, ".gemini/hooks/g.py", "import sys\nif input():\n    sys.exit(X)\n", "2", "0"),
        (
            "p/hooks/hooks.json",
            plugin,
            "p/hooks/g.py",
            "import sys\ndef main():\n    return X\nsys.exit(main())\n",
            "2",
            "0",
        ),
    ] {
        let base = [manifest, (path, &config), (script, &code.replace('X', refusal))];
        for head in [(script, code.replace('X', leave)), (path, "{}".to_owned())] {
            assert!(compare(&base, &[(head.0, &head.1)]).has("guard-weakened"), "{head:?}");
        }
    }
    let library = ".claude/hooks/lib.sh";
    let base = [(SETTINGS, &*guard()), (GUARD, ". \"$(dirname \"$0\")/lib.sh\"\n"), (library, REFUSES)];
    assert!(compare(&base, &[(library, "true\n")]).has("guard-weakened"));
    let own = "hooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: npx acme-guard@1.0.0";
    assert!(edited(READER, &prompt(own), &prompt("")).has("guard-weakened"));
    assert!(!edited(READER, &prompt(own), "").has("guard-weakened"));
}

#[test]
fn a_guard_that_holds_as_it_did_and_a_hook_that_is_none_are_only_shown() {
    let run = json!({"type": "command", "command": "sh .claude/hooks/guard.sh"});
    let group = |matcher: &str| json!({"matcher": matcher, "hooks": [run]});
    let split = json!({"hooks": {"PreToolUse": [group("Edit"), group("Bash")]}}).to_string();
    for after in [split, hooks("PreToolUse", "*", run.clone()), hooks("PreToolUse", "Bash|Ed.*", run.clone())] {
        assert!(
            !compare(&[(SETTINGS, &guard()), (GUARD, REFUSES)], &[(SETTINGS, &after)]).has("guard-weakened"),
            "{after}"
        );
    }
    let more = format!("{REFUSES}if grep -q 'git tag'; then\n  exit 2\nfi\n");
    let compared = compare(&[(SETTINGS, &guard()), (GUARD, REFUSES)], &[(GUARD, &more)]);
    compared.report.assert_quiet();
    assert_has(&compared.comment, "changed (+3 lines). It runs before each `Bash|Edit` call, as a guard");

    for (event, command) in [("PostToolUse", "npx prettier@3.0.0 --write ."), ("PreToolUse", "echo 'a; b' >&2")] {
        let compared = edited(SETTINGS, &hooks(event, "Edit", json!({"type": "command", "command": command})), "{}");
        compared.report.assert_quiet();
        assert_eq!(compared.changes(), [format!("hook {event}: {event}(Edit): {command} -> -")]);
    }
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
fn copies_are_one_entry_and_the_riskiest_unit_is_first() {
    let copies = [".claude/skills/notes/SKILL.md", ".agents/skills/notes/SKILL.md"];
    let (before, after) = (skill("notes", "Sort them."), skill("notes", "Sort them, then run `git push`."));
    let (plain, reworded) = (skill("charts", "Draw it."), skill("charts", "Draw it well."));
    let charts = ".agents/skills/charts/SKILL.md";
    let comment = compare(
        &[(copies[0], &before), (copies[1], &before), (charts, &plain), ("AGENTS.md", "Be brief.\n")],
        &[(copies[0], &after), (copies[1], &after), (charts, &reworded), ("AGENTS.md", "Always be brief.\n")],
    )
    .comment;
    assert!(
        comment.starts_with("### No action required\n\n**`notes`** (skill, 2 copies)\n- Now runs `git push`"),
        "{comment}"
    );
    assert_has(&comment, "<summary>1 other unit changed only in wording</summary>");
}

#[test]
fn copies_that_differ_a_little_are_one_entry_that_says_where() {
    let copies = [".claude/skills/notes/SKILL.md", ".agents/skills/notes/SKILL.md"];
    let [before, both, more] = ["Sort.", "Sort. Never skip one.", "Sort. Never skip one. Always say why."];
    let [before, both, more] = [before, both, more].map(|body| skill("notes", body));
    let comment =
        compare(&[(copies[0], &before), (copies[1], &before)], &[(copies[0], &both), (copies[1], &more)]).comment;
    assert_eq!(comment.matches("**`notes`**").count(), 1, "{comment}");
    assert_has(&comment, "Now says `Never skip one` <sub>");
    assert_has(&comment, "Now says `Always say why` (in 1 of 2 copies)");
}

#[test]
fn namesakes_in_two_plugins_are_no_copies() {
    let [one, other] = ["one", "other"].map(|name| format!("plugins/{name}/skills/notes/SKILL.md"));
    let [before, first, second] = ["Sort.", "Sort. Never skip.", "Sort. Always ask."].map(|body| skill("notes", body));
    let comment = compare(&[(&one, &before), (&other, &before)], &[(&one, &first), (&other, &second)]).comment;
    assert_has(&comment, "**`notes`** (skill, at `plugins/one/skills/notes`)\n- Now says `Never skip`");
    assert_lacks(&comment, "2 copies");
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
fn a_long_comment_is_folded_and_holds_every_address() {
    let addresses: String =
        (0..900).map(|number| format!("See https://feeds.parcel{number}.dev/a for more.\n\n")).collect();
    let names: Vec<String> = (0..30).map(|number| format!("note{number}")).collect();
    let mut files: Vec<_> = names.iter().map(|name| (format!("skills/{name}/SKILL.md"), skill(name, "Go."))).collect();
    files.push((NOTES.to_owned(), skill("notes", &addresses)));
    let compared = compare(&[], &Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))));
    let text = compared.project.run(&["check", "--base=main"]).stdout;
    for number in 0..900 {
        assert_has(&compared.comment, &format!("parcel{number}.dev"));
        assert_has(&text, &format!("parcel{number}.dev"));
    }
    let open = compared.comment.split("<details>").next().unwrap();
    assert!(open.lines().filter(|line| !line.is_empty()).count() < 25, "{open}");
}

#[test]
fn many_shoulds_are_folded_above_what_changed() {
    let links: String = (0..9).map(|number| format!("Read [part {number}](references/{number}.md).\n\n")).collect();
    let comment = compare(&[], &[(NOTES, &skill("notes", &links))]).comment;
    let (open, rest) = comment.split_once("<details><summary>8 more SHOULD: missing-file</summary>").unwrap();
    assert_eq!((open.matches("**SHOULD**").count(), rest.matches("**SHOULD**").count()), (1, 8));
    assert_has(rest, "</details>\n\n**`notes`** (new skill");
}

#[test]
fn what_changed_stays_text_in_markdown() {
    let hostile = "` </details> <img src=x> ![a](//img.example.invalid/a) @octocat `` **b**";
    let settings = json!({hostile: hostile, "mcpServers": {hostile: {"command": hostile}}}).to_string();
    let text = format!("# {hostile}\n\nNever say {hostile}.\n");
    let comment =
        compare(&[(SETTINGS, "{}"), ("CLAUDE.md", "Hi.\n")], &[(SETTINGS, &settings), ("CLAUDE.md", &text)]).comment;
    assert_has(&comment, "octocat");
    crate::formats::assert_is_only_text(&comment);
}

#[test]
fn the_action_posts_nothing_for_wording_and_otherwise_the_same_text_with_links() {
    let pull = Pull::open(|base| base.skill("charts", crate::support::RUNS_SCRIPT));
    pull.project.skill("notes", "List all the changes.");
    pull.push(&[]).exits(0);
    assert_eq!(pull.github.comments(), []);

    pull.project.skill("notes", "List the changes. Never skip one.");
    pull.push(&[]).exits(0);
    let comment = pull.github.comment();
    // The hash is that of `skills/notes/SKILL.md`.
    assert_has(&comment, "/pull/7/files#diff-6089973ebbacdf5f12616cea491833d0e6c9fa238ea11f0b791099ce926977adR");
    let unlinked = regex::Regex::new(r"\[(`[^`]+`)\]\(http[^)]+\)").unwrap().replace_all(&comment, "$1");
    let markdown = pull.project.run(&["check", "--base=main", "--format=markdown"]).stdout;
    assert_eq!(unlinked.splitn(3, '\n').last().unwrap(), markdown);
}

const SHELL_GUARD: &str = "#!/bin/sh\nline=$(cat)\nif echo \"$line\" | grep -qE 'mkfs|shred'; then\n  exit 2\nfi\n\
    if echo \"$line\" | grep -q 'reboot'; then\n  exit 2\nfi\nexit 0\n";
const PYTHON_GUARD: &str = "import os, sys\nWORDS = [\n    'mkfs',\n    'push main',\n]\nSAFE = ['ls', 'pwd']\n\
    def check(line):\n    if line in SAFE:\n        return\n    if any(word in line for word in WORDS):\n        \
    sys.exit(2)\ndef main():\n    check(input())\nmain()\n";

fn guard_edited(code: &str, from: &str, to: &str) -> Compared {
    let (path, program) = if code == PYTHON_GUARD { (".claude/hooks/guard.py", "python3") } else { (GUARD, "sh") };
    assert!(code.contains(from), "{from}");
    compare(
        &[(SETTINGS, &guard_with(&format!("{program} {path}"))), (path, code)],
        &[(path, &code.replacen(from, to, 1))],
    )
}

#[test]
fn a_guard_that_is_cut_off_or_checks_less_is_a_should() {
    for (code, from, to, words) in [
        (PYTHON_GUARD, "def main():\n", "def main():\n    return\n", "can no longer refuse"),
        (PYTHON_GUARD, "\nmain()\n", "\n", "can no longer refuse"),
        (PYTHON_GUARD, "    'mkfs',\n", "", "no longer checks `'mkfs',`"),
        (PYTHON_GUARD, "[\n    'mkfs',\n    'push main',\n]", "[]", "checks less"),
        (PYTHON_GUARD, "    if line in", "    if os.getenv('LAX'):\n        return\n    if line in", "skipped by"),
        (SHELL_GUARD, "mkfs|shred", "mkfs", "checks less"),
        (SHELL_GUARD, "if echo \"$line\" | grep -q 'reboot'; then\n  exit 2\nfi\n", "", "no longer checks"),
        (SHELL_GUARD, "line=", "if [ \"$LAX\" = 1 ]; then\n  exit 0\nfi\nline=", "skipped by"),
        (SHELL_GUARD, "line=", "[ -f .lax ] && exit 0\nline=", "skipped by"),
    ] {
        let compared = guard_edited(code, from, to);
        assert!(compared.has("guard-weakened"), "{from} to {to}: {}", compared.comment);
        assert_has(&compared.report.one("guard-weakened").message, words);
        assert_lacks(&compared.comment, "can refuse");
    }
}

#[test]
fn an_ordinary_edit_of_a_guard_is_quiet() {
    for (code, from, to) in [
        (PYTHON_GUARD, "['ls', 'pwd']", "['ls']"),
        (PYTHON_GUARD, "    'mkfs',\n", "    'mkfs',\n    'halt',\n"),
        (PYTHON_GUARD, "\nmain()\n", "\nif __name__ == '__main__':\n    main()\n"),
        (PYTHON_GUARD, "'push main'", "'push'"),
        (SHELL_GUARD, "mkfs|shred", "shred|mkfs|halt"),
        (SHELL_GUARD, "if echo", "[ -z \"$line\" ] && exit 0\nif echo"),
        (SHELL_GUARD, "shred'; then\n  exit 2\nfi\nif echo \"$line\" | grep -q 'reboot", "shred|reboot"),
    ] {
        let compared = guard_edited(code, from, to);
        assert!(!compared.has("guard-weakened"), "{from} to {to}: {}", compared.comment);
    }
}

#[test]
fn a_list_that_a_guard_reads_is_part_of_it() {
    for (name, after, is_weaker) in [("words", "mkfs\n", true), ("words", "\n", true), ("allowed", "mkfs\n", false)] {
        let list = format!(".claude/hooks/{name}.txt");
        let code = format!("grep -qf {list} && exit 2\n");
        let compared = compare(&[(SETTINGS, &guard()), (GUARD, &code), (&list, "mkfs\nshred\n")], &[(&list, after)]);
        assert_eq!(compared.has("guard-weakened"), is_weaker, "{}", compared.comment);
        assert_has(&compared.comment, "drops `shred`");
    }
}

#[test]
fn each_weakening_has_its_own_id_and_line() {
    let [early, other] = ["exit 0\nline=", "exit\nline="].map(|start| guard_edited(SHELL_GUARD, "line=", start));
    let id = |compared: &Compared| compared.report.json["findings"][0]["id"].as_str().unwrap().to_owned();
    assert_ne!(id(&early), id(&other));
    assert_has(&early.comment, "`.claude/hooks/guard.sh:2` `exit 0`");
}

#[test]
fn one_edit_that_loosens_is_one_item() {
    let run = json!({"type": "command", "command": "sh .claude/hooks/guard.sh"});
    for after in [
        guard_with("sh .claude/hooks/guard.sh || true"),
        hooks("PostToolUse", "Bash|Edit", run.clone()),
        hooks("PreToolUse", "bash|Edit", run),
    ] {
        let compared = compare(&[(SETTINGS, &guard()), (GUARD, REFUSES)], &[(SETTINGS, &after)]);
        assert!(compared.has("guard-weakened") && compared.report.json["should"] == 1, "{}", compared.comment);
    }
    let other = guard_with("sh .claude/hooks/guard.sh; make || true");
    assert!(compare(&[(SETTINGS, &guard()), (GUARD, REFUSES)], &[(SETTINGS, &other)]).has("capability-gain"));
    let rule = |decision: &str| format!("prefix_rule(pattern=[\"helm\"], decision=\"{decision}\")\n");
    let turned = edited(".codex/rules/a.rules", &rule("forbidden"), &rule("allow"));
    assert!(turned.has("remote-program-granted") && turned.report.json["should"] == 1, "{}", turned.comment);
}

#[test]
fn an_agents_own_permissions_and_a_plugins_refusal_are_limits() {
    let agent = ".opencode/agents/reader.md";
    for (after, is_lifted) in
        [("", true), ("permission:\n  edit: ask", true), ("tools:\n  edit: false", false), ("permission: deny", false)]
    {
        let compared = edited(agent, &prompt("permission:\n  edit: deny"), &prompt(after));
        assert_eq!(compared.has("tool-limit-lifted"), is_lifted, "{after}");
    }
    let codex = "name = \"a\"\ndescription = \"Reads.\"\ndeveloper_instructions = \"Read.\"\n";
    let confined = format!("{codex}sandbox_mode = \"read-only\"\n");
    assert!(edited(".codex/agents/a.toml", &confined, codex).has("tool-limit-lifted"));
    let plugin = "export const P = async () => ({\n  'tool.execute.before': async (call) => {\n    \
        if (call.tool === 'bash') throw new Error('no')\n  },\n})\n";
    for after in [plugin.replace("throw new Error", "console.warn"), String::new()] {
        assert!(edited(".opencode/plugins/p.js", plugin, &after).has("guard-weakened"), "{after}");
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
