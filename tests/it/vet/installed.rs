//! What a skill would collide with on this machine, and what it would cost.

use serde_json::{Value, json};

use super::only;
use crate::support::{Project, assert_has, described, skill};

const ABOUT: &str = "Drafts release notes from merged pull requests. Use when the user asks for a changelog.";

fn collisions(project: &Project, target: &str) -> Value {
    let report = only(&project.run(&["vet", target, "--skip-trust", "-f", "json"]).exits(0));
    let brief = |found: &Value| format!("{} {}", found["kind"].as_str().unwrap(), found["path"].as_str().unwrap());
    report["installed"]["collisions"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn a_namesake_a_rival_and_a_copy_are_each_named() {
    let project = Project::folder();
    project.write("skills/notes/SKILL.md", described("notes", ABOUT, "List them."));
    project.write("../home/.claude/skills/tables/SKILL.md", skill("tables", "Sort them."));
    project.write("../home/.claude/plugins/cache/shop/kit/1/skills/notes/SKILL.md", skill("notes", "A plugin's."));
    assert_eq!(collisions(&project, "skills/notes"), json!([]));
    assert_has(&project.run(&["vet", "skills/notes"]).stdout, "No collision with your 2 skills");

    project
        .write("../home/.claude/skills/notes/SKILL.md", skill("memo", "Mine."))
        .write("../home/.claude/skills/log/SKILL.md", described("log", &ABOUT.replace("Drafts", "Writes"), "Go."))
        .write("../home/.codex/skills/notes/SKILL.md", project.read("skills/notes/SKILL.md"));
    let expected = ["name ~/.claude/skills/notes", "triggers ~/.claude/skills/log", "copy ~/.codex/skills/notes"];
    assert_eq!(collisions(&project, "skills/notes"), json!(expected));
    assert_has(&project.run(&["vet", "skills/notes"]).stdout, "collides with `log` in `~/.claude/skills/log`");
    assert_eq!(collisions(&project, "tables"), json!([]));
}

#[test]
fn the_cost_is_set_against_each_clients_budget() {
    let project = Project::folder();
    project.skill("notes", "List them.").write("../home/.claude/skills/tables/SKILL.md", skill("tables", "Sort."));
    project.write("../home/.local/state/skilltriage/config.toml", "[budgets]\ncontext-tokens = 3000\n");
    let report = only(&project.run(&["vet", "skills/notes", "-f", "json"]));
    let (own, listing) = (report["tokens"]["always_loaded"].as_u64().unwrap(), &report["installed"]["listings"][0]);
    let [without, with] = ["without", "with"].map(|side| listing[side]["used"].as_u64().unwrap());
    assert!(without > 0 && with == without + own);
    let shown = project.run(&["vet", "skills/notes"]).stdout;
    assert_has(&shown, &format!("About {own} tokens in every conversation"));
    assert_has(&shown, &format!("would take {with} of 30 tokens, and so go over its budget"));
}
