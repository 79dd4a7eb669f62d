use super::{GONE, assert_rows, audited, changed, faults, faults_every_way, hook, replacement};
use crate::support::{Report, skill};

const INVALID: &str = "must script-invalid";

/// A skill that runs `scripts/NAME`, beside a few files that it may import.
fn run_as(program: &str, name: &str, code: &str) -> Report {
    audited(&[
        ("skills/work/SKILL.md", &skill("work", &format!("Run `{program} scripts/{name}`."))),
        (&format!("skills/work/scripts/{name}"), code),
        ("skills/work/scripts/lib/__init__.py", "\n"),
        ("skills/work/scripts/lib/dates.py", "\n"),
        ("skills/work/scripts/lib/dates.ts", "\n"),
        ("skills/work/scripts/lib/dates.sh", "\n"),
        (".gitignore", "made.js\n"),
    ])
}

#[test]
fn a_shell_script_that_bash_refuses_is_reported() {
    let refused = [
        "if true; then\n  echo a\n",
        "if true; then\nfi\n",
        "if true\n  echo a\nfi\n",
        "for a in b; do\n  echo a\nfi\n",
        "while true; do echo a done\n",
        "case $1 in\n  a) echo a\n  b) echo b;;\nesac\n",
        "case $1 in\n  a) echo a;;\n",
        "f() {\n  echo a\n",
        "echo \"a\n",
        "echo it's late\n",
        "a=$(date\n",
        "echo ${a\n",
        "echo a\n| sort\n",
        "echo a &&\n",
        "echo done (twice)\n",
        "echo a >\n",
    ];
    assert_rows(&refused.map(|code| (code, INVALID)), |code| run_as("bash", "a.sh", code));
}

#[test]
fn a_shell_script_that_may_run_is_left_alone() {
    let accepted = [
        "cat <<'EOF' | sort\nit's (fine\nEOF\ncat <<-A <<B\n\tif\n\tA\nfi\nB\n",
        "a=$(case $1 in a) echo a;; (b|c) ;; esac)\nb=\"$(echo \")\")\"\n",
        "[[ $a =~ ^(a|b)#$ && ( -n $b ) ]] && echo ${#a} ${a#*/} $# $'it\\'s'\n",
        "for ((i = 0; i < 3; i++)); do ((a <<= 1)); done\nfor a do :; done\n",
        "a=(one # it's\n two)\ndeclare -A b=([c]=d)\nshopt -s extglob\nls !(a|b)\n",
        "function f { :; }\nfunction g() ( : )\nh () {\n  if a; then { b; } fi\n}\n",
        "while read -r a; do :; done < <(ls) &>/dev/null\necho if then } done\n",
        "\"exec\" python3 \"$0\"\nprint(1)\n",
        "'''exec' python3 \"$0\"\n'''\nprint(1)\n",
        "echo a\nexit 0\nany data (\n",
        "#!/bin/zsh\nfor a (b c) echo $a\n",
        "{% if ci %}\nif true; then\n{% endif %}\n",
    ];
    assert_rows(&accepted.map(|code| (code, "")), |code| run_as("bash", "a.sh", code));
}

#[test]
fn python_javascript_and_typescript_are_parsed_as_what_they_are() {
    let python = [
        ("def f(:\n    pass\n", INVALID),
        ("if True:\nprint(1)\n", INVALID),
        ("match a:\n    case 1:\n        print(f\"{a[\"b\"]}\")\n", ""),
        ("#!/usr/bin/env python2\nprint 'a'\n", ""),
        ("class {{ name }}:\n    pass\n", ""),
    ];
    assert_rows(&python, |code| run_as("python3", "a.py", code));
    let javascript = [
        ("function f( {\n", INVALID),
        ("#include \"a.js\"\nvar a;\n", ""),
        ("const a = <b>it's</b>;\nawait a;\nreturn;\n", ""),
    ];
    assert_rows(&javascript, |code| run_as("node", "a.js", code));
    let typescript = [("const a: = 1;\n", INVALID), ("const a = <T,>(b: T) => b satisfies T;\n", "")];
    assert_rows(&typescript, |code| run_as("bun", "a.ts", code));
}

#[test]
fn only_a_units_own_scripts_are_its_fault() {
    let broken = "def f(:\n";
    assert_eq!(faults(&audited(&[("CLAUDE.md", "Run `python3 tools/a.py`.\n"), ("tools/a.py", broken)])), [""; 0]);
    let settings = hook("python3 tools/a.py");
    assert_eq!(faults(&audited(&[(".claude/settings.json", &settings), ("tools/a.py", broken)])), [INVALID]);
    let text = skill("work", "Start from `assets/a.py`.");
    assert_eq!(faults(&audited(&[("skills/work/SKILL.md", &text), ("skills/work/assets/a.py", broken)])), [""; 0]);
}

#[test]
fn an_import_of_a_file_that_is_not_there_is_reported() {
    let missing = "must missing-file";
    let python = [
        ("from .times import now\n", missing),
        ("from lib.times import (\n    now,\n    then,\n)\n", missing),
        ("from lib.dates import now\nfrom .lib import dates\nimport requests\n", ""),
        ("try:\n    from .times import now\nexcept ImportError:\n    now = None\n", ""),
    ];
    assert_rows(&python, |code| run_as("python3", "a.py", code));
    let javascript = [
        ("import {\n  now,\n} from './lib/times.js';\n", missing),
        ("const times = require('./lib/times');\n", missing),
        ("import './lib/dates.js';\nimport b from './made.js';\nimport c from '../dist/c.js';\n", ""),
        ("const fs = require('fs');\nfs.writeFileSync(__dirname + '/b.json', '1');\nrequire('./b.json');\n", ""),
        ("try {\n  require('./local.js');\n} catch {}\n", ""),
    ];
    assert_rows(&javascript, |code| run_as("node", "a.js", code));
    let shell = [
        ("source \"$(dirname \"$0\")/lib/times.sh\"\n", missing),
        ("DIR=\"$(cd \"$(dirname \"${BASH_SOURCE[0]}\")\" && pwd)\"\n. \"$DIR/lib/times.sh\"\n", missing),
        ("source \"$(dirname \"$0\")/lib/dates.sh\"\nsource \"$(dirname \"$0\")/.env\"\n", ""),
        ("DIR=$(dirname \"$0\")\necho A=1 > \"$DIR/b.sh\"\nsource \"$DIR/b.sh\"\n", ""),
        ("DIR=$(dirname \"$0\")\n[ -f \"$DIR/local.sh\" ] && source \"$DIR/local.sh\"\n", ""),
    ];
    assert_rows(&shell, |code| run_as("bash", "a.sh", code));
}

#[test]
fn a_hook_misses_the_module_that_a_change_renames() {
    let (settings, helper) = (hook("python3 .claude/hooks/a.py"), "def now():\n    return 1\n");
    let base = [
        (".claude/settings.json", settings.as_str()),
        (".claude/hooks/a.py", "import os\nfrom times import now\n"),
        (".claude/hooks/times.py", helper),
    ];
    let project = changed(&base, &[(".claude/hooks/times.py", GONE), (".claude/hooks/clock.py", helper)]);
    assert_eq!(replacement(&project.compare(), "missing-file"), "clock");
    assert_eq!(faults_every_way(&project), ["must missing-file"]);
}

#[test]
fn a_hook_is_pointed_at_its_renamed_script() {
    let (settings, script) = (hook("sh \"$CLAUDE_PROJECT_DIR\"/tools/a.sh"), "echo checked\n");
    let base = [(".claude/settings.json", settings.as_str()), ("tools/a.sh", script)];
    let report = changed(&base, &[("tools/a.sh", GONE), ("tools/b.sh", script)]).compare();
    assert_eq!(replacement(&report, "missing-file"), "tools/b.sh");
}

#[test]
fn a_program_that_the_plugin_builds_is_not_missing() {
    let hooks = r#"{"hooks": {"SessionStart": [{"hooks": [
        {"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/hooks/start.sh"}]}]}}"#;
    for (step, is_missing) in [
        ("cc main.c -o \"$CLAUDE_PLUGIN_ROOT/bin/desk\"", false),
        ("top=$(dirname \"$(dirname \"$0\")\")\ncp /opt/desk \"$top/bin/desk\"", false),
        ("cc main.c -o \"$CLAUDE_PLUGIN_ROOT/bin/chair\"", true),
        ("cc main.c -o /opt/bin/desk", true),
        ("chmod +x \"$CLAUDE_PLUGIN_ROOT/bin/desk\"", true),
    ] {
        let report = audited(&[
            ("desk/.claude-plugin/plugin.json", r#"{"name": "desk"}"#),
            ("desk/.mcp.json", r#"{"mcpServers": {"desk": {"command": "${CLAUDE_PLUGIN_ROOT}/bin/desk"}}}"#),
            ("desk/hooks/hooks.json", hooks),
            ("desk/hooks/start.sh", step),
        ]);
        assert_eq!(report.of("missing-file").iter().any(|found| found.tier == "must"), is_missing, "{step}");
    }
}
