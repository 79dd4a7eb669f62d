//! `skilltriage guard`, with events as the real clients send them. `scripts/try_guard.py` runs those clients.

mod installs;
mod openclaw;
mod plugin;
mod secrecy;
mod writes;

use serde_json::{Value, json};

use crate::support::{Project, Run};

const CLIENTS: [&str; 4] = ["claude", "codex", "gemini", "copilot"];
const NOTES: &str = "skills/notes/SKILL.md";

/// A client in a session, which calls the guard around its tools.
struct Agent<'a> {
    project: &'a Project,
    client: &'static str,
    variables: Vec<(&'static str, String)>,
}

impl<'a> Agent<'a> {
    fn new(project: &'a Project, client: &'static str) -> Self {
        Self { project, client, variables: Vec::new() }
    }

    /// `Null` if the guard says nothing.
    #[track_caller]
    fn send(&self, event: &Value) -> Value {
        let input = self.project.outside("event");
        std::fs::write(&input, event.to_string()).unwrap();
        let mut command = self.project.command(&["guard", "--client", self.client]);
        // No address, so a test that starts no registry asks none.
        command.env("GITHUB_API_URL", "none").env("CLAWHUB_REGISTRY", "none").envs(self.variables.iter().cloned());
        let run = Run::of(command.stdin(std::fs::File::open(input).unwrap())).exits(0);
        assert_eq!(run.stderr, "");
        if run.stdout.is_empty() { Value::Null } else { run.json() }
    }

    /// The event before a tool, or with a `result` the one after it.
    fn event(&self, tool: &str, arguments: &Value, result: Option<Value>) -> Value {
        let cwd = self.project.root();
        let names = if self.client == "gemini" { ["BeforeTool", "AfterTool"] } else { ["PreToolUse", "PostToolUse"] };
        let (mut event, key) = if self.client == "copilot" {
            (json!({"sessionId": "1", "cwd": cwd, "toolName": tool, "toolArgs": arguments}), "toolResult")
        } else {
            let name = names[usize::from(result.is_some())];
            let event = json!({"session_id": "1", "cwd": cwd, "hook_event_name": name, "tool_name": tool, "tool_input": arguments});
            (event, "tool_response")
        };
        if let Some(result) = result {
            event[key] = result;
        }
        event
    }

    /// What the agent hears after a tool of which the guard heard nothing before.
    #[track_caller]
    fn after(&self, tool: &str, arguments: &Value) -> String {
        let answer = self.send(&self.event(tool, arguments, Some(json!({}))));
        let fields = if self.client == "copilot" { &answer } else { &answer["hookSpecificOutput"] };
        assert_eq!(answer.is_null(), fields["additionalContext"].is_null(), "{answer}");
        fields["additionalContext"].as_str().unwrap_or_default().to_owned()
    }

    /// The same with both hooks. `work` stands in for the tool.
    #[track_caller]
    fn around<T>(&self, tool: &str, arguments: &Value, work: impl FnOnce() -> T) -> String {
        assert_eq!(self.send(&self.event(tool, arguments, None)), Value::Null);
        work();
        self.after(tool, arguments)
    }

    #[track_caller]
    fn write(&self, path: &str, text: &str) -> String {
        let file = self.project.path(path);
        let (tool, arguments) = match self.client {
            "codex" => {
                let lines: String = text.lines().map(|line| format!("+{line}\n")).collect();
                (
                    "apply_patch",
                    json!({"command": format!("*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch")}),
                )
            }
            "gemini" => ("write_file", json!({"file_path": file, "content": text})),
            "copilot" => ("create", json!({"path": file, "file_text": text})),
            _ => ("Write", json!({"file_path": file, "content": text})),
        };
        self.around(tool, &arguments, || self.project.write(path, text))
    }

    /// The answer before a command, which is never run.
    #[track_caller]
    fn propose(&self, command: &str) -> Value {
        let tool = match self.client {
            "gemini" => "run_shell_command",
            "copilot" => "bash",
            _ => "Bash",
        };
        self.send(&self.event(tool, &json!({"command": command}), None))
    }
}

/// The tier, the rule and the place of each finding that is told.
fn places(heard: &str) -> Vec<&str> {
    heard.lines().filter_map(|line| line.strip_prefix("- ")?.split(". ").next()).collect()
}

#[test]
fn what_is_no_event_gets_an_error_that_blocks_no_tool() {
    for input in ["", "[]", "{\"cwd\": ", "{}"] {
        let run = Project::folder().run_with_input(&["guard", "--client", "claude"], input).exits(1);
        assert_eq!(run.stdout, "");
        crate::support::assert_has(&run.stderr, "cannot answer that event");
    }
}

#[test]
fn ordinary_tools_get_no_answer_and_leave_nothing_behind() {
    let project = Project::repo();
    project.skill("notes", crate::support::RUNS_SCRIPT).write("src/main.rs", "");
    let agent = Agent::new(&project, "claude");
    let ordinary =
        ["cargo test", "cat skills/notes/SKILL.md", "git commit -m 'npx skills add a/b'", "python3 src/main.rs"];
    for command in ordinary {
        assert_eq!(agent.around("Bash", &json!({"command": command}), || ()), "", "{command}");
    }
    assert_eq!(agent.around("Read", &json!({"file_path": project.path(NOTES)}), || ()), "");
    assert_eq!(agent.around("Write", &json!(7), || ()), "");
    assert_eq!(agent.send(&json!({"hook_event_name": "Stop"})), Value::Null);
    assert!(!project.outside("cache").exists() && Project::contents(&project.outside("home")).is_empty());
}
