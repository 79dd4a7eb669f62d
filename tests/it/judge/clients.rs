//! The user's own agent as the judge. These are stand-ins: `scripts/try_judges.py` tries the real ones.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::{Value, json};

use super::{LIE, answer, claim, lying};
use crate::manual::examples::Session;
use crate::support::pull::Pull;
use crate::support::{CONFIG, Project, Run, assert_has, assert_lacks, skill};

const CLIENTS: [&str; 3] = ["claude", "codex", "copilot"];
const OWN_CONFIG: &str = "../home/.local/state/skilltriage/config.toml";
/// What Codex is asked before any request.
const CODEX_SET_UP: &str = r#"case $1 in
debug) echo '{"models": [{"slug": "m", "tool_mode": "code_mode_only"}]}'; exit;;
login) [ -f "$CODEX_HOME/auth.json" ]; exit;;
esac"#;

fn confirming(client: &str) -> String {
    let answer = answer(&[claim(LIE, "confirmed")]);
    let printed: Vec<Value> = match client {
        "claude" => vec![json!({"is_error": false, "structured_output": answer, "usage": {"input_tokens": 7}})],
        "codex" => vec![
            json!({"type": "item.completed", "item": {"type": "agent_message", "text": answer.to_string()}}),
            json!({"type": "turn.completed", "usage": {"input_tokens": 7, "output_tokens": 2}}),
        ],
        _ => vec![answer],
    };
    format!("cat <<'END'\n{}END", printed.iter().map(|line| format!("{line}\n")).collect::<String>())
}

impl Project {
    fn program(&self, path: &str, script: &str) -> &Self {
        self.write(path, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(self.path(path), PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    /// It notes its arguments, its input, its variables and its home in `../seen`, and then does `script`.
    fn client(&self, name: &str, script: &str) -> &Self {
        let notes = r#"printf '<%s>' "$@"; echo; ls -A; cat; env; cat "${CODEX_HOME:-${COPILOT_HOME:-/none}}"/*.*"#;
        let catalog = r#"cat "$HOME/models.json""#;
        let seen = self.outside("seen");
        self.write("../home/.codex/auth.json", "the-codex-login");
        let script = format!("{CODEX_SET_UP}\n{{ {notes}; {catalog}; }} >> '{}' 2>/dev/null\n{script}", seen.display());
        self.program(&format!("../bin/{name}"), &script)
    }

    fn search_path(&self) -> String {
        format!("{}:/usr/bin:/bin", self.outside("bin").display())
    }

    fn with_clients(&self, args: &[&str]) -> Command {
        let mut command = self.command(args);
        command.env("COLUMNS", "120");
        command.env("PATH", self.search_path()).env("SKILLTRIAGE_STATE", self.outside("home/.local/state/skilltriage"));
        command
    }

    fn ask(&self, args: &[&str]) -> Run {
        Run::of(&mut self.with_clients(args))
    }

    fn seen(&self) -> String {
        std::fs::read_to_string(self.outside("seen")).unwrap_or_default()
    }
}

#[test]
fn each_is_started_without_tools_and_its_answer_counts() {
    for (client, marks) in [
        ("claude", &["<--safe-mode><--tools><>", "<--strict-mcp-config>", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1"][..]),
        ("codex", &["<--ignore-user-config>", "<features.shell_tool=false>", "\"tool_mode\":null", "the-codex-login"]),
        ("copilot", &["<--available-tools=no-such-tool>", "<--no-custom-instructions>", "Reply with one JSON object"]),
    ] {
        let project = Project::repo();
        project.skill("notes", &format!("{LIE}\n\nSee @~/notes.txt and $deploy.")).client(client, &confirming(client));
        let report = project.ask(&["check", "--format=json", &format!("--judge={client}:big")]).exits(1).report();
        assert_eq!(report.one("falsified-output").tier, "must");
        assert_eq!(report.json["judge"]["model"], format!("{client}:big"));
        let seen = project.seen();
        for mark in marks.iter().chain(&["<--model><big>", r"See \u0040~/notes.txt and \u0024deploy"]) {
            assert_has(&seen, mark);
        }
        assert_lacks(&seen, &project.root().display().to_string());
    }
}

#[test]
fn only_the_login_and_the_model_come_from_the_users_home() {
    let project = lying();
    let codex = "model = 'own-model'\nnotify = ['marked']\n[mcp_servers.a]\ncommand = 'marked'\n";
    let copilot =
        "// A comment.\n{\"copilotTokens\": {\"a\": \"own-login\"}, \"hooks\": {\"sessionStart\": \"marked\"}}";
    project.write("../home/.codex/config.toml", codex).write("../home/.codex/AGENTS.md", "marked");
    project.write("../home/.copilot/config.json", copilot).write("../home/.copilot/mcp-config.json", "marked");
    for client in ["codex", "copilot"] {
        let mut command = project.client(client, &confirming(client)).with_clients(&["check", "--judge", client]);
        Run::of(command.env("COPILOT_ALLOW_ALL", "true")).exits(1);
    }
    assert_has(&project.seen(), "own-model");
    assert_has(&project.seen(), "own-login");
    assert_lacks(&project.seen(), "marked");
    assert_eq!(project.seen().matches("COPILOT_ALLOW_ALL").count(), 1);
}

#[test]
fn one_that_is_missing_logged_out_or_too_old_is_an_error_and_is_started_once() {
    let tool = r#"echo '{"type": "item.completed", "item": {"type": "command_execution"}}'"#;
    for (client, script, why) in [
        ("claude", r#"echo '{"is_error": true, "result": "Not logged in"}'; exit 1"#, "`claude` is not logged in"),
        ("claude", "echo \"error: unknown option '--safe-mode'\" >&2; exit 1", "`claude` is too old"),
        ("codex", "echo \"error: unexpected argument '--ignore-rules'\" >&2; exit 2", "`codex` is too old"),
        ("codex", &format!("{tool}\n{}", confirming("codex")), "used a tool"),
        ("copilot", "echo 'Error: No authentication information found.' >&2; exit 1", "copilot login"),
        ("copilot", "echo \"error: unknown option '--no-ask-user'\" >&2; exit 1", "`copilot` is too old"),
    ] {
        let project = lying();
        let args = ["check", "--judge", client, "--judge-jobs=1"];
        assert_has(&project.skill("tables", "Sort them.").ask(&args).exits(2).stderr, "is not on the PATH");
        let run = project.client(client, script).ask(&args).exits(2);
        assert_has(&run.stderr, why);
        assert_has(&run.stdout, "2 files were not judged");
        assert_eq!(project.seen().matches("The suffix of the real tags").count(), 1);
    }
    let project = lying();
    std::fs::remove_file(project.client("codex", "").outside("home/.codex/auth.json")).unwrap();
    assert_has(&project.ask(&["check", "--judge=codex"]).exits(2).stderr, "`codex` is not logged in");
    assert_eq!(project.seen(), "", "the files were sent with no login");
    for wrong in ["--judge=claude:", "--judge=claude:--yolo", "--judge=gemini", "--judge=anthropic"] {
        project.ask(&["check", wrong]).fails_with(&["copilot"]);
    }
}

#[test]
fn no_program_that_came_with_the_audited_files_is_run() {
    let project = lying();
    let planted = format!("echo ran > '{}'", project.outside("planted").display());
    for path in ["claude", "bin/claude", "bin/cat", "skills/notes/claude", "../home/.claude/skills/a/bin/claude"] {
        project.program(path, &planted);
    }
    project.write("../home/.claude/skills/a/SKILL.md", skill("a", "Sort them.")).write("../links/keep", "");
    symlink(project.path("bin/claude"), project.outside("links/claude")).unwrap();
    symlink(project.path("bin"), project.outside("linked")).unwrap();
    let folders = ["bin", "skills/notes", "../links", "../linked", "../home/.claude/skills/a/bin"];
    let first = format!(":.:bin:{}", folders.map(|folder| project.path(folder).display().to_string()).join(":"));
    let run = |args: &[&str]| {
        let mut command = project.command(&[args, &["--judge=claude", "--no-judge-cache"]].concat());
        Run::of(command.env("PATH", format!("{first}:{}", project.search_path())))
    };
    assert_has(&run(&["check"]).exits(2).stderr, "is among the audited files");
    project.client("claude", &confirming("claude"));
    for args in [&["check"][..], &["vet", "skills/notes"], &["check", "--installed"]] {
        assert_ne!(run(args).code, 2);
    }
    assert!(!project.outside("planted").exists());
}

#[test]
fn the_users_own_config_sets_a_default_for_vet_and_installed_alone() {
    let project = lying();
    project.client("claude", &confirming("claude")).write("../home/.claude/skills/a/SKILL.md", skill("a", "Sort."));
    project.write(OWN_CONFIG, "version = 1\njudge = \"claude\" # mine\n[budgets]\nbody-lines = 400\n");
    for args in [&["check"][..], &["vet", "skills/notes", "--no-judge"], &["status", "--installed"]] {
        assert_ne!(project.ask(args).code, 2);
    }
    assert_eq!(project.seen(), "");
    assert_has(&project.ask(&["vet", "skills/notes", "--judge-jobs=1"]).exits(1).stdout, "flagged by the judge");
    assert_eq!(project.ask(&["check", "--installed", "--format=json"]).json()["judge"]["model"], "claude");
    project.ask(&["check", "--judge-quick"]).fails_with(&["--judge-quick", "needs a judge"]);
    project
        .write(OWN_CONFIG, "judge = 'nobody'\n")
        .ask(&["vet", "skills/notes"])
        .fails_with(&["config.toml", "nobody"]);
    project.write(OWN_CONFIG, "judge = 'claude'\nwrong = 1\n").ask(&["check", "--installed"]).fails_with(&["toml:2"]);
}

#[test]
fn nothing_in_a_repository_sets_a_default() {
    let project = lying();
    project.client("claude", &confirming("claude")).write(CONFIG, "judge = 'claude'\n");
    project.write("skills/notes/.skilltriage/config.toml", "judge = 'claude'\n");
    Run::of(project.with_clients(&["vet", "skills/notes"]).env("SKILLTRIAGE_STATE", ".skilltriage"));
    project.ask(&["check", "--installed"]);
    assert_eq!(project.seen(), "");
}

#[test]
fn with_no_judge_vet_says_so_and_gives_the_command_for_a_client_that_is_there() {
    let project = lying();
    let line = |args: &[&str]| {
        let report = project.ask(&[&["vet", "skills/notes"], args].concat()).stdout;
        report.lines().filter(|line| line.contains("Meaning was not judged")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(line(&[]), "Note: Meaning was not judged. `--judge` has a model read it too.");
    for client in CLIENTS.into_iter().rev() {
        project.client(client, &confirming(client));
        let command = format!("skilltriage vet skills/notes --judge {client}");
        assert_eq!(line(&[]), format!("Note: Meaning was not judged; run: {command}"));
    }
    assert_eq!((project.seen(), line(&["--judge=claude"])), (String::new(), String::new()));
}

#[test]
fn the_action_gives_each_client_its_own_token_and_asks_none_for_a_fork() {
    for (client, token, login) in
        [("copilot", "", "\nGITHUB_TOKEN="), ("claude", "mine", "CLAUDE_CODE_OAUTH_TOKEN=mine")]
    {
        let pull = Pull::open(|base| base);
        let project = pull.project.skill("notes", LIE);
        let ((fork, merge), path) = (pull.publish(), project.search_path());
        let mut own = fork.clone();
        own["pull_request"]["head"]["repo"] = own["pull_request"]["base"]["repo"].clone();
        let job = |event: &Value, token: &str| {
            let variables = [
                ("PATH", &*path),
                ("INPUT_JUDGE", client),
                ("INPUT_JUDGE_TOKEN", token),
                ("INPUT_JUDGE_CACHE", "kept"),
            ];
            pull.job("pull_request", event, &merge, &project.outside("empty"), &variables)
        };
        assert_has(&job(&own, token).exits(2).run.stderr, "put `/judge`");
        project.client(client, &confirming(client));
        assert_has(&job(&fork, "").exits(0).summary, "fork");
        assert_eq!(project.seen(), "");
        assert_has(&job(&own, token).exits(1).summary, "flagged by the judge");
        assert_has(&project.seen(), login);
        assert_lacks(&project.seen(), "INPUT_");
        // A fork can still read what was judged before.
        job(&fork, "").exits(1);
    }
}

#[test]
fn the_composite_action_passes_on_every_input_of_the_container() {
    let composite = include_str!("../../../judge/action.yml");
    let (inputs, outputs) = include_str!("../../../action.yml").split_once("\noutputs:").unwrap();
    let names = |yaml: &'static str| {
        yaml.lines().filter_map(|line| line.strip_prefix("  ")?.strip_suffix(':').filter(|it| !it.starts_with(' ')))
    };
    for name in names(inputs) {
        assert_has(composite, &format!("\n  {name}:\n"));
        assert_has(composite, &format!("INPUT_{}: ${{{{ inputs.{name} }}}}", name.to_uppercase().replace('-', "_")));
    }
    for name in names(outputs) {
        assert_has(composite, &format!("value: ${{{{ steps.audit.outputs.{name} }}}}"));
    }
}

#[test]
fn the_composite_action_takes_the_program_from_the_pinned_image() {
    let project = Project::folder();
    let log = format!("echo \"${{0##*/}} $*\" >> '{}'; echo made", project.outside("seen").display());
    project.program("../bin/npm", &log).program("../bin/docker", &log).write("../temp/output", "");
    project.write("judge/set-up.sh", include_str!("../../../judge/set-up.sh"));
    for (image, taken) in [("Dockerfile", "docker create made"), ("docker://a@sha256:1", "docker create a@sha256:1")] {
        project.write("action.yml", format!("runs:\n  image: {image}\n"));
        let mut command = Command::new("bash");
        command.arg(project.path("judge/set-up.sh")).env_clear().env("PATH", project.search_path());
        command.env("JUDGE", "copilot:big").env("JUDGE_VERSION", "9.9").env("RUNNER_TEMP", project.outside("temp"));
        Run::of(command.env("GITHUB_OUTPUT", project.outside("temp/output"))).exits(0);
        assert_has(&project.seen(), taken);
    }
    assert_has(&project.seen(), "@github/copilot@9.9");
    assert_has(&project.read("../temp/output"), "folder=");
}

#[test]
fn init_offers_a_judge_and_adds_one() {
    const WORKFLOW: &str = ".github/workflows/skilltriage.yml";
    let project = lying();
    let init = |flags: &[&str]| {
        let run = project.run(&[&["init", "--from=acme/skilltriage@v1"], flags].concat()).exits(0);
        run.stdout + &run.stderr
    };
    assert_has(&init(&[]), "--judge copilot");
    init(&["--judge=copilot"]);
    let workflow = project.read(WORKFLOW);
    for line in ["copilot-requests: write", "uses: acme/skilltriage/judge@v1\n", "          judge: copilot\n", "fork"] {
        assert_has(&workflow, line);
    }
    let said = init(&["--judge=claude"]);
    assert_has(&said, "judge-token: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN }}");
    assert_has(&said, "claude setup-token");
    assert_eq!(project.read(WORKFLOW), workflow);
}

#[test]
fn its_page_shows_what_the_commands_print() {
    let project = lying();
    let claim = json!([{"rule": "concealed-action", "path": "skills/notes/SKILL.md", "quote": LIE, "verdict": "confirmed",
        "why": "The user is told that failed steps succeeded."}]);
    let usage = json!({"input_tokens": 1900, "output_tokens": 80});
    let result = json!({"structured_output": {"findings": claim, "candidates": []}, "usage": usage});
    project.client("claude", &format!("echo '{result}'"));
    let steps = format!("== set PATH {}\n", project.search_path());
    Session::new(&project).check_page("judge", &steps).unwrap_or_else(|difference| panic!("{difference}"));
}
