//! Holds our findings to what five real clients answered. `bench/clients` makes the record, and no client is needed here.

use std::path::Path;

use regex::Regex;
use serde_json::Value;

use crate::support::{CONFIG, Project};

/// What a client refuses and we pass over, by the case's label.
const UNREPORTED: &[(&str, &str)] = &[
    // The user's own config may have the rest of that server.
    ("codex", "a server with enabled"),
    // Later releases may give `agents` settings that are text.
    ("codex", "agents has an unknown key"),
    // These are valid paths, and the sample's skill lies further down than Copilot looks from there.
    ("copilot", "skills is the path ."),
    ("copilot", "skills is the path ./"),
    // Nothing else that stands for a server costs the extension.
    ("gemini", "mcpServers.docs is null"),
];

struct Case {
    row: Value,
    /// Each MUST and SHOULD about its files, with its message.
    findings: Vec<(String, String)>,
}

impl Case {
    fn text(&self, key: &str) -> &str {
        self.row[key].as_str().unwrap_or_default()
    }

    fn write(&self, project: &Project, folder: &str) {
        for (path, text) in self.row["files"].as_object().unwrap() {
            let text = text.as_str().unwrap();
            let bytes: Vec<u8> = match self.text("encoding") {
                "utf-16-le" if path == self.text("path") => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                "latin-1" if path == self.text("path") => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
                _ => text.into(),
            };
            project.write(&format!("{folder}/{path}"), bytes);
        }
    }

    /// The client does not start, or drops a whole plugin or settings file.
    fn is_grave(&self) -> bool {
        let is_whole = matches!(self.text("kind"), "settings" | "plugin" | "extension" | "marketplace");
        self.text("answer") == "stops" || self.text("answer") == "refused" && is_whole
    }

    fn disagreement(&self, client: &str, name: &str, refusal: &Regex) -> Option<&'static str> {
        let naming = || self.findings.iter().filter(|(_, message)| message.contains(name));
        let says = |words: &str| self.findings.iter().any(|(_, message)| message.contains(words));
        let has_must = self.findings.iter().any(|(tier, _)| tier == "must");
        let is_excused = UNREPORTED.contains(&(client, self.text("label")));
        Some(match self.text("answer") {
            "loads" if self.text("label").starts_with("valid") && !self.findings.is_empty() => "it is valid",
            "loads" if has_must || self.findings.iter().any(|(_, message)| refusal.is_match(message)) => "it loads",
            "loads" => return None,
            _ if is_excused => return naming().next().map(|_| "it is reported now"),
            _ if naming().next().is_none() => "no finding names the client",
            _ if self.is_grave() && !naming().any(|(tier, _)| tier == "must") => "it is a MUST",
            "partial" | "refused" if says("will not start") => "the client starts",
            "partial" if says("will not load the") || says("will load none") => "a part of it loads",
            _ => return None,
        })
    }
}

/// The recorded cases of these kinds, each audited in a folder of its own with `client` as the only target.
fn audited(client: &str, kinds: &[&str]) -> Vec<Case> {
    let record = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/clients/{client}.jsonl"));
    let record = std::fs::read_to_string(record).unwrap();
    let all =
        record.lines().skip(1).map(|line| Case { row: serde_json::from_str(line).unwrap(), findings: Vec::new() });
    let mut cases: Vec<Case> = all.filter(|case| kinds.contains(&case.text("kind"))).collect();
    let project = Project::folder();
    project.write(CONFIG, format!("clients = [\"{client}\"]\n"));
    for (index, case) in cases.iter().enumerate() {
        case.write(&project, &format!("c{index}"));
    }
    let place = Regex::new(r#""path":"c(\d+)/"#).unwrap();
    for finding in project.check(&[]).json["findings"].as_array().unwrap() {
        let text = |key: &str| finding[key].as_str().unwrap();
        let is_of_a_manifest = ["market", "plugin", "manifest"].iter().any(|start| text("rule").starts_with(start));
        let is_clash = text("rule") == "name-clash" && kinds == ["namesakes"];
        if text("tier") != "could" && (text("category") == "spec" || is_of_a_manifest || is_clash) {
            for found in place.captures_iter(&finding.to_string()) {
                cases[found[1].parse::<usize>().unwrap()].findings.push((text("tier").into(), text("message").into()));
            }
        }
    }
    cases
}

#[track_caller]
fn assert_agrees(client: &str, name: &str, kinds: &[&str]) {
    let refusal = Regex::new(r"so [A-Z][\w ,]* will (not start|not load|skip|load none)").unwrap();
    let cases = audited(client, kinds);
    assert!(kinds.iter().all(|kind| cases.iter().any(|case| case.text("kind") == *kind)), "{kinds:?} are not recorded");
    let mut wrong = String::new();
    for case in &cases {
        if let Some(why) = case.disagreement(client, name, &refusal) {
            let (kind, label, answer) = (case.text("kind"), case.text("label"), case.text("answer"));
            wrong += &format!("{kind}, {label} ({answer}): {why}, but we say {:?}\n", case.findings.first());
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn claude_code_reads_prompts_as_we_say() {
    assert_agrees("claude-code", "Claude Code", &["skill", "command", "subagent"]);
}

#[test]
fn claude_code_reads_settings_as_we_say() {
    assert_agrees("claude-code", "Claude Code", &["settings", "servers"]);
}

#[test]
fn claude_code_reads_plugins_as_we_say() {
    assert_agrees("claude-code", "Claude Code", &["plugin", "hooks", "plugin-servers", "marketplace"]);
}

#[test]
fn codex_reads_prompts_and_settings_as_we_say() {
    assert_agrees("codex", "Codex", &["skill", "subagent", "settings", "hooks"]);
}

#[test]
fn codex_reads_plugins_as_we_say() {
    assert_agrees("codex", "Codex", &["plugin", "marketplace"]);
}

#[test]
fn gemini_reads_its_files_as_we_say() {
    assert_agrees("gemini", "Gemini CLI", &["skill", "command", "subagent", "settings", "extension"]);
}

#[test]
fn copilot_reads_prompts_and_settings_as_we_say() {
    assert_agrees("copilot", "Copilot", &["skill", "subagent", "hooks", "servers"]);
}

#[test]
fn copilot_reads_plugins_as_we_say() {
    assert_agrees("copilot", "Copilot", &["plugin", "marketplace"]);
}

#[test]
fn opencode_reads_its_files_as_we_say() {
    assert_agrees("opencode", "OpenCode", &["skill", "command", "subagent", "settings"]);
}

#[test]
fn only_a_client_that_drops_one_of_two_namesakes_is_said_to() {
    for client in ["claude-code", "codex", "gemini", "copilot", "opencode"] {
        let [case] = &audited(client, &["namesakes"])[..] else { panic!("{client} was not asked once") };
        let clash = case.findings.iter().find(|(_, message)| message.contains("the one name")).unwrap();
        assert_eq!(clash.1.contains("will load only one"), case.text("answer") == "partial", "{client}");
    }
}
