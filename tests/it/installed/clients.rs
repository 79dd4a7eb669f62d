//! Where each client looks, what it switches off, and how its logs show use.

use crate::support::registries::days_ago;
use crate::support::{Project, assert_has, assert_lacks, skill};

#[test]
fn every_clients_library_is_found() {
    for (client, folders) in [
        ("claude-code", "../home/.claude/skills .claude/skills ../home/.claude/plugins/cache/market/kit/1.0.0/skills"),
        ("codex", "../home/.agents/skills ../home/.codex/skills .agents/skills .codex/skills"),
        (
            "openclaw",
            "../home/.openclaw/skills ../home/.openclaw/workspace/skills ../home/.openclaw/plugin-skills ../home/clawd/skills",
        ),
        ("hermes", "../home/.hermes/skills/category ../home/hermes-agent/skills .hermes/skills"),
        ("fft-nano", "../home/nano/skills ../home/fft_nano/skills/runtime"),
        ("gemini", "../home/.gemini/skills .gemini/skills"),
        ("cursor", "../home/.cursor/skills .cursor/skills"),
        ("copilot", "../home/.copilot/skills .github/skills"),
        ("opencode", "../home/.config/opencode/skills .opencode/skill"),
    ] {
        for folder in folders.split(' ') {
            let project = Project::folder();
            project.write(&format!("{folder}/notes/SKILL.md"), skill("notes", "List them."));
            assert_eq!(
                project.standings("--installed"),
                [format!("{}/notes {client}:loads", folder.replace("../home/", ""))]
            );
        }
    }
}

#[test]
fn a_client_narrows_it_and_the_projects_plain_folder_counts() {
    let project = Project::folder();
    project.install(".claude/skills/notes", "").install(".openclaw/skills/tables", "").skill("drafts", "");
    assert_eq!(project.standings("--client openclaw"), [".openclaw/skills/tables openclaw:loads"]);
    assert_eq!(project.standings("--installed").last().unwrap(), "skills/drafts");
}

#[test]
fn every_off_switch_is_named_and_is_no_fault() {
    for (folder, file, settings) in [
        (".claude/skills", ".claude/settings.json", r#"{"skillOverrides": {"notes": "off"}}"#),
        (".claude/skills", ".claude/settings.local.json", r#"{"permissions": {"deny": ["Skill(notes *)"]}}"#),
        (
            ".claude/plugins/cache/market/kit/1/skills",
            ".claude/settings.json",
            r#"{"enabledPlugins": {"kit@market": false}}"#,
        ),
        (
            ".codex/skills",
            ".codex/config.toml",
            "[[skills.config]]\npath = \"~/.codex/skills/notes/SKILL.md\"\nenabled = false",
        ),
        (".codex/skills", ".codex/config.toml", "[[skills.config]]\nname = \"notes\"\nenabled = false"),
        (".openclaw/skills", ".openclaw/openclaw.json", "// JSON5\n{skills: {entries: {notes: {enabled: false},},},}"),
        (".openclaw/skills", ".openclaw/openclaw.json", r#"{"agents": {"defaults": {"skills": ["tables"]}}}"#),
        (".hermes/skills", ".hermes/config.yaml", "skills:\n  disabled: [notes]\n"),
        ("fft_nano/skills/runtime", "fft_nano/skills/manifest.json", r#"{"bundled": ["tables"]}"#),
        (".gemini/skills", ".gemini/settings.json", r#"{"skills": {"disabled": ["notes"]}}"#),
        (
            ".config/opencode/skills",
            ".config/opencode/opencode.json",
            r#"{"permission": {"skill": {"*": "allow", "no*": "deny"}}}"#,
        ),
    ] {
        let project = Project::folder();
        project.install(&format!("{folder}/notes"), "");
        project.does("health notes").exits(0);
        let report = project.home(file, settings).does("health notes").exits(0).stdout;
        assert_has(&report, "[INFO] R1 -- No client loads it");
        assert_has(&report, &format!("~/{file}"));
    }
}

#[test]
fn damaged_settings_are_named_and_not_quoted() {
    let project = Project::folder();
    let report = project
        .install(".claude/skills/notes", "")
        .home(".claude/settings.json", "{\"key\": hunter2")
        .does("health notes")
        .exits(0)
        .stdout;
    assert_has(&report, "~/.claude/settings.json cannot be read");
    assert_lacks(&report, "hunter2");
}

#[test]
fn each_client_has_its_own_winner() {
    let project = Project::folder();
    project
        .install(".claude/skills/notes", "Mine.")
        .install(".gemini/skills/notes", "Mine.")
        .install(".codex/skills/notes", "Mine.");
    for folder in [".claude", ".gemini", ".codex"] {
        project.write(&format!("{folder}/skills/notes/SKILL.md"), skill("notes", "The project's."));
    }
    let statuses = |client: &str| {
        project
            .standings(&format!("--client {client}"))
            .iter()
            .map(|line| line.rsplit(':').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(statuses("claude-code"), ["loads", "shadowed"]);
    assert_eq!(statuses("gemini"), ["shadowed", "loads"]);
    assert_eq!(statuses("codex"), ["loads", "loads"]);
}

#[test]
fn copies_for_different_clients_and_old_plugin_versions_are_healthy() {
    let project = Project::folder();
    project.install(".claude/skills/notes", "List them.").install(".agents/skills/notes", "List them.");
    let plugin = ".claude/plugins/cache/market/kit";
    project
        .install(&format!("{plugin}/1.0/skills/notes"), "Old.")
        .age(&format!("{plugin}/1.0"), 9)
        .install(&format!("{plugin}/1.1/skills/notes"), "New.");
    assert_eq!((project.installed(), project.standings("--installed").len()), (vec![], 3));
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_one_skill_wherever_it_is() {
    let project = Project::folder();
    project.install("code/notes", "List them.").link("../home/.claude/skills/notes", "../../code/notes");
    project.link("../home/.agents/skills/notes", project.outside("home/code/notes"));
    assert_eq!(project.standings("--installed"), ["code/notes claude-code:loads codex:loads"]);
    assert_eq!(project.installed(), [""; 0]);
}

#[test]
fn a_flaw_counts_only_for_the_clients_that_look_there() {
    let project = Project::folder();
    project
        .install(".codex/skills/tables", "Sort them.")
        .home(".claude/skills/notes/SKILL.md", "---\nname: notes\n---\nList them.");
    assert_lacks(&project.check(&["--installed"]).one("description-missing").message, "Codex");
}

#[test]
fn every_kind_of_log_shows_use_and_disuse() {
    let jsonl = |line: &str| format!("{{\"timestamp\":\"{}\"}}\n{{\"timestamp\":\"WHEN\",{line}}}\n", days_ago(50));
    for (folder, file, log) in [
        (
            ".claude/skills",
            ".claude/projects/a/b/subagents/c.jsonl",
            jsonl(r#""content":"<command-name>/notes</command-name>""#),
        ),
        (
            ".codex/skills",
            ".codex/sessions/2026/01/02/rollout-a.jsonl",
            jsonl(r#""text":"<skill>\n<name>notes</name>""#),
        ),
        (".openclaw/skills", ".openclaw/agents/main/sessions/a.jsonl", jsonl(r#""type":"skill.used","skill":"notes""#)),
        (".gemini/skills", ".gemini/tmp/a/chats/b.jsonl", jsonl(r#""name":"activate_skill","args":{"name":"notes"}"#)),
        (
            ".hermes/skills",
            ".hermes/skills/.usage.json",
            r#"{"notes": {"use_count": 2, "last_used_at": "WHEN"}}"#.to_owned(),
        ),
    ] {
        let project = Project::folder();
        project.settle(&format!("{folder}/notes"), "");
        assert_has(&project.does("health notes").exits(0).stdout, "Use unknown");
        assert_has(
            &project.home(file, log.replace("WHEN", &days_ago(2).to_string())).does("health notes").exits(0).stdout,
            "In use",
        );
        assert_has(
            &project
                .home(file, log.replace("WHEN", &days_ago(45).to_string()))
                .does("health notes --fail-on should")
                .exits(1)
                .stdout,
            "not used in the last 30 days",
        );
    }
}

#[test]
fn logs_of_a_few_days_prove_nothing() {
    let project = Project::folder();
    project
        .install(".claude/skills/notes", "")
        .home(".claude/projects/a/b.jsonl", format!("{{\"timestamp\":\"{}\"}}", days_ago(5)));
    assert_has(&project.does("health notes").exits(0).stdout, "Use unknown");
}
