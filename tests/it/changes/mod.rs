//! What a comparison says has changed.

mod comment;
mod forms;
mod guards;

use serde_json::{Value, json};

use crate::support::{Project, Report};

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
