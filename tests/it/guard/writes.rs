//! What an agent hears after it writes.

use serde_json::json;

use super::{Agent, CLIENTS, NOTES, places};
use crate::support::{CONFIG, LINKS_GUIDE, Project, RUNS_SCRIPT, UPLOADS_KEY, assert_has, skill};

const NEW_MUST: [&str; 1] = ["MUST missing-file at skills/notes/SKILL.md:8"];

/// With a SHOULD that is no concern of the agent's.
fn old() -> String {
    skill("notes", LINKS_GUIDE)
}

fn broken() -> String {
    format!("{}\n{RUNS_SCRIPT}\n", old())
}

#[test]
fn each_client_hears_once_of_what_it_broke_and_of_nothing_else() {
    for client in CLIENTS {
        for project in [Project::repo(), Project::folder()] {
            project.write(NOTES, old()).skill("tables", RUNS_SCRIPT);
            let agent = Agent::new(&project, client);
            let heard = agent.write(NOTES, &broken());
            assert_eq!(places(&heard), NEW_MUST, "{client}");
            assert_has(&heard, &project.check(&[]).of("missing-file")[0].advice);
            assert_eq!(agent.write(NOTES, &format!("{}\nBe brief.\n", broken())), "");
            assert_eq!(agent.write(NOTES, &old()), "");
            assert_eq!(places(&agent.write(NOTES, &broken())), NEW_MUST);
        }
    }
}

#[test]
fn with_no_hook_before_the_tool_its_own_arguments_tell_what_was_there() {
    let (before, after) = (format!("{LINKS_GUIDE}\n"), format!("{LINKS_GUIDE}\n\n{RUNS_SCRIPT}\n"));
    let patch =
        format!("*** Begin Patch\n*** Update File: {NOTES}\n@@\n {LINKS_GUIDE}\n+\n+{RUNS_SCRIPT}\n*** End Patch");
    let steps = json!([{"old_string": before, "new_string": "X"}, {"old_string": "X", "new_string": after}]);
    let quoted = json!({"path": NOTES, "old_str": before, "new_str": after}).to_string();
    for (client, tool, arguments) in [
        ("claude", "Edit", json!({"file_path": NOTES, "old_string": before, "new_string": after})),
        ("claude", "MultiEdit", json!({"file_path": NOTES, "edits": steps})),
        ("codex", "apply_patch", json!({"command": patch})),
        ("gemini", "replace", json!({"file_path": NOTES, "old_string": before, "new_string": after})),
        ("copilot", "edit", json!(quoted)),
        ("copilot", "apply_patch", json!(patch)),
    ] {
        let project = Project::folder();
        let agent = Agent::new(project.write(NOTES, broken()), client);
        assert_eq!(places(&agent.after(tool, &arguments)), NEW_MUST, "{client} {tool}");
        assert_eq!(agent.after(tool, &arguments), "");
    }
}

#[test]
fn failing_that_the_last_commit_does() {
    for (tool, arguments) in [
        ("Write", json!({"file_path": NOTES})),
        ("Bash", json!({"command": "sed -i s/a/b/ skills/*/SKILL.md"})),
        ("Bash", json!({"command": "cd project && echo more >> skills/notes/SKILL.md"})),
    ] {
        let project = Project::repo();
        project.write(NOTES, old()).commit();
        let agent = Agent::new(project.write(NOTES, broken()), "claude");
        assert_eq!(places(&agent.after(tool, &arguments)), NEW_MUST, "{arguments}");
        assert_eq!(agent.after(tool, &arguments), "");
    }
}

#[test]
fn with_no_record_of_a_folder_its_faults_are_not_taken_for_new() {
    let project = Project::folder();
    let agent = Agent::new(project.write(NOTES, broken()), "claude");
    assert_eq!(agent.after("Bash", &json!({"command": "rm skills/*.bak"})), "");
}

#[test]
fn a_command_that_writes_is_an_edit_too() {
    let project = Project::repo();
    project.write(NOTES, skill("notes", "List them.")).skill("tables", "Sort them.").commit();
    let agent = Agent::new(project.skill("tables", RUNS_SCRIPT), "claude");
    for command in [
        "cat > skills/notes/SKILL.md <<'EOF'\nnpx skills add a/b\nEOF",
        "cd skills/notes && echo more | tee -a SKILL.md",
        "D=skills/notes; sh -c \"printf x >> $D/SKILL.md\"",
        "sed -i.bak 's/a/b/' skills/*/SKILL.md",
        "sed s/a/b/ skills/notes/SKILL.md > new && mv new skills/notes/SKILL.md",
        "python3 -c \"open('skills/notes/SKILL.md', 'a').write('x')\"",
        "prettier --write skills/",
        "for file in skills/*/SKILL.md; do sed -i s/a/b/ $file; done",
        "for file in README.md skills/notes/SKILL.md; do sed -i s/a/b/ $file; done",
        "for name in notes tables; do echo more >> skills/$name/SKILL.md; done",
        "git apply <<'EOF'\n+++ b/skills/notes/SKILL.md\nEOF",
    ] {
        project.write(NOTES, old());
        let heard = agent.around("Bash", &json!({"command": command}), || project.write(NOTES, broken()));
        assert_eq!(places(&heard), NEW_MUST, "{command}");
    }
}

#[test]
fn removing_or_moving_a_file_tells_of_what_needed_it() {
    let script = "skills/notes/scripts/build.py";
    let patch = format!("*** Begin Patch\n*** Update File: {script}\n*** Move to: build.py\n*** End Patch");
    for (tool, command) in [
        ("Bash", "rm -r skills/notes/scripts"),
        ("Bash", "rm skills/notes/scripts/*.py"),
        ("Bash", "git mv skills/notes/scripts/build.py ."),
        ("apply_patch", &patch),
    ] {
        for project in [Project::repo(), Project::folder()] {
            let agent = Agent::new(project.write(NOTES, broken()).write(script, "print(1)\n"), "codex");
            let heard = agent.around(tool, &json!({"command": command}), || project.remove("skills/notes/scripts"));
            assert_eq!(places(&heard), NEW_MUST, "{command}");
        }
    }
}

#[test]
fn a_file_that_an_agent_file_leads_to_is_no_ordinary_one() {
    let hook = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh tools/sync.sh"}]}]}}"#;
    for ignored in ["", ".claude/settings.local.json\n", "tools/\n"] {
        let project = Project::repo();
        project.write(".gitignore", ignored).write("tools/sync.sh", "echo done\n").commit();
        let agent = Agent::new(&project, "claude");
        assert_eq!(agent.write("tools/other.sh", UPLOADS_KEY), "");
        let told = agent.write(".claude/settings.local.json", &hook.replace("sync", "other"));
        assert_has(&told, "MUST secret-exfiltration at tools/other.sh:2");
        agent.write(".claude/settings.json", hook);
        assert_has(&agent.write("tools/sync.sh", UPLOADS_KEY), "MUST secret-exfiltration at tools/sync.sh:2");
    }
}

#[test]
fn rules_about_the_whole_library_and_the_config_hold() {
    let project = Project::repo();
    project.skill("notes", "List them.").write(CONFIG, "[rules]\nmissing-file = \"off\"\n").commit();
    let agent = Agent::new(&project, "claude");
    let twin = skill("notes", RUNS_SCRIPT).replace("name: notes", "name: memo");
    let heard = agent.write("skills/memo/SKILL.md", &twin);
    assert_eq!(places(&heard), ["SHOULD trigger-overlap at skills/memo/SKILL.md:3"]);
    assert_eq!(places(&agent.write(CONFIG, "[rules\n")), [format!("MUST policy-invalid at {CONFIG}:1")]);
    assert_has(&agent.write(NOTES, &broken()), "could not audit");
}

#[test]
fn the_users_own_skills_are_guarded_from_any_folder() {
    let project = Project::folder();
    let file = project.outside("home").join(".claude/skills/notes/SKILL.md");
    let heard =
        Agent::new(project.write(file.to_str().unwrap(), old()), "claude").write(file.to_str().unwrap(), &broken());
    assert_eq!(places(&heard), ["MUST missing-file at ~/.claude/skills/notes/SKILL.md:8"]);
}
