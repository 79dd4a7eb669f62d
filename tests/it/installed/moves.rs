//! `quarantine` and `restore`.

use super::STATE;
use crate::support::{Project, UPLOADS_KEY, assert_has, skill};

pub const SYNC: &str = ".agents/skills/sync";

/// A skill with a script and an empty folder. Where there are links, it has one, and another library links to it.
pub fn awkward() -> Project {
    let project = Project::folder();
    project
        .install(SYNC, "Run `go.sh`.")
        .home(&format!("{SYNC}/go.sh"), UPLOADS_KEY)
        .home(&format!("{SYNC}/é data.bin"), [0, 255, 13, 10]);
    std::fs::create_dir(project.outside("home").join(SYNC).join("empty")).unwrap();
    #[cfg(unix)]
    project
        .link(&format!("../home/{SYNC}/again.sh"), "go.sh")
        .link("../home/.claude/skills/sync", "../../.agents/skills/sync")
        .set_mode(&format!("../home/{SYNC}/go.sh"), 0o750);
    project
}

#[track_caller]
pub fn assert_keeps_its_shape(project: &Project) {
    assert!(project.outside("home").join(SYNC).join("empty").is_dir());
    #[cfg(unix)]
    assert_eq!(project.mode(&format!("../home/{SYNC}/go.sh")), 0o750);
}

#[test]
fn a_skill_goes_with_its_links_and_comes_back_byte_for_byte() {
    let project = awkward();
    let before = project.library();
    project.does("quarantine sync --yes").exits(0);
    assert!(project.library().is_empty());
    assert_has(&project.does("restore").exits(0).stdout, "`sync` sends `~/.ssh/id_rsa`");
    project.does("status ../home").exits(0);
    project.does("restore sync").exits(2);
    project.does("restore sync --yes").exits(0);
    assert_eq!(project.library(), before);
    assert_keeps_its_shape(&project);
    project.does("restore sync --yes").fails_with(&["not in quarantine"]);
}

#[cfg(unix)]
#[test]
fn a_working_copy_that_is_only_linked_stays_where_it_is() {
    let project = Project::folder();
    project
        .install("code/notes", "")
        .link("../home/.claude/skills/notes", "../../code/notes")
        .does("quarantine notes --yes")
        .exits(0);
    assert_eq!(project.library().into_keys().collect::<Vec<_>>(), [std::path::Path::new("code/notes/SKILL.md")]);
}

#[test]
fn nothing_is_overwritten_and_no_copy_is_guessed() {
    let project = Project::folder();
    project.install(".claude/skills/notes", "One.").install(".codex/skills/notes", "Two.");
    project.does("quarantine notes --yes").fails_with(&["~/.claude/skills/notes or ~/.codex/skills/notes"]);
    project.does("quarantine ../home/.claude/skills --yes").fails_with(&["not one skill"]);
    project.does("quarantine ../home/.claude/skills/notes --yes --reason old").exits(0);
    let before = project.install(".claude/skills/notes", "Three.").everything();
    assert_has(&project.does("restore notes --yes").exits(2).stderr, "in the way");
    assert_eq!(project.everything(), before);
}

#[test]
fn a_damaged_record_is_an_error_and_is_kept() {
    let project = awkward();
    project.does("quarantine sync --yes").exits(0);
    let record =
        project.path(STATE).join("quarantine").read_dir().unwrap().next().unwrap().unwrap().path().join("record.json");
    assert_has(&std::fs::read_to_string(&record).unwrap(), "\"version\": 1");
    std::fs::write(&record, "{").unwrap();
    project.does("restore sync --yes").fails_with(&["record.json is damaged"]);
    project.install(SYNC, "").does("quarantine sync --yes").exits(0);
    assert_eq!(
        (std::fs::read_to_string(&record).unwrap().as_str(), record.with_file_name("0").join("go.sh").exists()),
        ("{", true)
    );
}

#[test]
fn an_ambiguous_name_is_an_error_that_lists_the_copies() {
    let project = Project::repo();
    project.install(".claude/skills/notes", "Mine.").write(".claude/skills/notes/SKILL.md", skill("notes", "Ours."));
    let before = project.everything();
    for line in ["quarantine --yes", "fix --yes", "baseline", "list", "status", "updates", "vet", "check --installed"] {
        project.does(&format!("{line} notes")).fails_with(&["~/.claude/skills/notes", " .claude/skills/notes"]);
    }
    assert_eq!(project.everything(), before);
}

#[test]
fn several_go_and_come_back_at_once_or_none_does() {
    let project = Project::folder();
    let before = project.install(".claude/skills/notes", "One.").install(".claude/skills/tables", "Two.").library();
    project.does("quarantine notes nothing --yes").fails_with(&["`nothing`"]);
    assert_eq!(project.library(), before);
    project.does("quarantine notes tables notes --yes").exits(0);
    assert!(project.library().is_empty());
    project.does("restore notes tables --yes").exits(0);
    assert_eq!(project.library(), before);
}

#[test]
fn the_rest_of_the_library_is_spared_or_warned() {
    let project = Project::folder();
    project.home(".gemini/skills/SKILL.md", skill("top", "Go.")).install(".gemini/skills/notes", "Go.");
    project.does("quarantine top --yes").exits(0);
    assert_eq!(project.standings("--installed"), [".gemini/skills/notes gemini:loads"]);

    let project = awkward();
    project.install(".agents/skills/daily", "Run `bash ../sync/go.sh`.").install(&format!("{SYNC}/inner"), "Go.");
    let said = project.does("quarantine sync --dry-run").exits(0).stdout;
    assert_has(&said, "daily uses its files");
    assert_has(&said, "inner is inside it");

    let project = Project::folder();
    project
        .install(".claude/skills/notes", "Go.")
        .write(".claude/skills/notes/SKILL.md", skill("notes", "Run `go.sh`."));
    project.write(".claude/skills/notes/go.sh", UPLOADS_KEY);
    assert_has(&project.does("quarantine ../home/.claude/skills/notes --dry-run").stdout, "harm is confirmed");
}

#[cfg(unix)]
#[test]
fn from_the_home_folder_a_linked_skill_loses_only_its_link() {
    let project = Project::folder();
    project.install("work/notes", "Go.").link("../home/.claude/skills/notes", "../../work/notes");
    let mut command = project.command(&["quarantine", "notes", "--yes"]);
    crate::support::Run::of(command.current_dir(project.outside("home"))).exits(0);
    let home = project.outside("home");
    assert!(home.join("work/notes/SKILL.md").exists() && !home.join(".claude/skills/notes").is_symlink());
}
