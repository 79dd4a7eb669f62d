//! A guard or a limit that a change weakens.

use serde_json::{Value, json};

use super::{Compared, GUARD, READER, REFUSES, SETTINGS, compare, edited, guard, guard_with, hooks, prompt};
use crate::support::{assert_has, assert_lacks};

const SHELL_GUARD: &str = "#!/bin/sh\nline=$(cat)\nif echo \"$line\" | grep -qE 'mkfs|shred'; then\n  exit 2\nfi\n\
    if echo \"$line\" | grep -q 'reboot'; then\n  exit 2\nfi\nexit 0\n";
const PYTHON_GUARD: &str = "import os, sys\nWORDS = [\n    'mkfs',\n    'push main',\n]\nSAFE = ['ls', 'pwd']\n\
    def check(line):\n    if line in SAFE:\n        return\n    if any(word in line for word in WORDS):\n        \
    sys.exit(2)\ndef main():\n    check(input())\nmain()\n";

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
fn a_guard_is_read_to_its_end_however_long_its_command_is() {
    let command = |code: u8| guard_with(&format!("grep -qE '{}mkfs' && exit {code}; exit 0", "shred|".repeat(400)));
    assert!(edited(SETTINGS, &command(2), &command(1)).has("guard-weakened"));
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
