//! `check --installed`, `status`, `list` and `accept`, and that reading changes nothing.

use super::STATE;
use crate::support::{Project, RUNS_SCRIPT, UPLOADS_KEY, assert_has};

fn library() -> Project {
    let project = Project::folder();
    project
        .settle(".claude/skills/notes", RUNS_SCRIPT)
        .settle(".claude/skills/sync", "Run `go.sh`.")
        .home(".claude/skills/sync/go.sh", UPLOADS_KEY);
    project.install(".claude/skills/tables", "Sort them.");
    project
}

#[test]
fn the_audit_status_and_inventory() {
    let project = library();
    insta::assert_snapshot!("audit", project.does("check --installed").exits(1).stdout);
    insta::assert_snapshot!("status", project.does("status --installed").exits(1).stdout);
    insta::assert_snapshot!("list", project.does("list --installed --quality").exits(0).stdout);
}

#[test]
fn an_unused_skill_drops_a_tier_but_not_for_security() {
    let project = library();
    assert_eq!(project.claude_log(&[("notes", 1)]).installed(), ["must secret-exfiltration", "must missing-file"]);
    assert_eq!(project.claude_log(&[("tables", 1)]).installed(), ["must secret-exfiltration", "should missing-file"]);
}

#[test]
fn decisions_on_installed_skills_are_kept_with_the_machines_state() {
    let project = library();
    let (report, before) = (project.check(&["--installed"]), project.library());
    project.does(&format!("accept {} --installed --reason mine", &report.findings[0].id[..8])).exits(0);
    project.does(&format!("accept {} --reason mine", report.findings[1].id)).exits(0);
    assert_eq!((project.installed(), project.read(&format!("{STATE}/decisions.jsonl")).lines().count()), (vec![], 2));
    assert_has(&project.does("check --installed").exits(0).stdout, "2 findings");
    project.does(&format!("decisions --installed --revoke {}", report.findings[0].id)).exits(0);
    assert_eq!((project.installed().len(), project.library()), (1, before));
    assert!(Project::contents(&project.root()).is_empty());
}

#[test]
fn reading_leaves_every_byte_as_it_was() {
    let project = library();
    project
        .install(".agents/skills/tables", "Sort them twice.")
        .home(".claude/skills/other/skill.md", "\u{feff}---\nname: x\ndescription: a: b\n---")
        .claude_log(&[]);
    for has_baseline in [false, true] {
        let before = project.everything();
        for line in [
            "check",
            "health",
            "status",
            "list --quality",
            "updates",
            "decisions",
            "fix --dry-run --yes",
            "baseline --dry-run",
            "dedupe --dry-run",
            "quarantine sync --dry-run",
            "restore",
        ] {
            assert!(project.does(&format!("{line} --installed")).code < 2, "{line}");
        }
        for line in ["fix", "quarantine sync"] {
            assert_has(&project.does(&format!("{line} --installed")).exits(2).stderr, "add --yes");
        }
        project.does("vet sync").exits(1);
        assert_eq!((project.everything(), project.path(STATE).exists()), (before, has_baseline));
        project.does("baseline --installed").exits(0);
    }
}

#[test]
fn an_empty_machine_needs_no_action() {
    for command in ["check", "health", "status", "list", "updates", "fix", "dedupe"] {
        assert_has(&Project::folder().does(&format!("{command} --installed")).exits(0).stderr, "No installed skills");
    }
}

#[test]
fn our_own_skill_passes_with_no_exemption() {
    let project = Project::folder();
    for (path, content) in Project::contents(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("skills")) {
        project.write(&format!("skills/{}", path.display()), content);
    }
    let report = project.check(&[]);
    assert_eq!((report.skills(), report.findings.len()), (vec!["skills/skilltriage"], 0), "{:?}", report.findings);
    project.does("vet skills").exits(0);
}
