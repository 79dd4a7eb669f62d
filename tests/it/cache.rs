//! The cache saves time, and changes nothing else.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::support::{Project, Run, UPLOADS_KEY};

const RUNS_TOOLS: &str = "Run `for f in ../../tools/*.sh; do sh \"$f\"; done`.";

/// A repository whose branch adds a harmful script that only a glob reaches.
fn poisoned() -> Project {
    let project = Project::repo();
    project.skill("notes", RUNS_TOOLS).skill("tables", "Be brief.").write("tools/a.sh", "echo done\n").branch();
    project.write("tools/b.sh", UPLOADS_KEY).commit();
    project
}

fn run(project: &Project, cache: &Path, flags: &[&str]) -> String {
    let mut command = project.command(&["check", "--format=json"]);
    Run::of(command.args(flags).env("SKILLTRIAGE_CACHE", cache)).exits(1).stdout
}

fn files(cache: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(cache).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn a_damaged_or_foreign_entry_is_a_miss() {
    let (project, other) = (poisoned(), Project::repo());
    let (cache, foreign) = (project.outside("cache"), other.outside("cache"));
    other.skill("notes", "Be brief.").skill("tables", UPLOADS_KEY).branch();
    run(&other, &foreign, &[]);
    let foreign = fs::read(&files(&foreign)[0]).unwrap();
    let damages: [&dyn Fn(Vec<u8>) -> Vec<u8>; 5] = [
        &|bytes| bytes,
        &|bytes| bytes[..bytes.len() / 2].to_vec(),
        &|bytes| bytes.iter().map(|&byte| if byte == b's' { b't' } else { byte }).collect(),
        &|_| Vec::new(),
        &|_| foreign.clone(),
    ];
    for flags in [&[][..], &["--base=main"]] {
        let uncached = run(&project, &cache, &[flags, &["--no-cache"]].concat());
        assert_eq!(run(&project, &cache, flags), uncached);
        assert!(!files(&cache).is_empty());
        for damage in damages {
            for file in files(&cache) {
                fs::write(&file, damage(fs::read(&file).unwrap())).unwrap();
            }
            assert_eq!(run(&project, &cache, flags), uncached);
        }
    }
}

#[test]
fn nothing_is_kept_when_it_is_switched_off_or_would_lie_in_the_audited_tree() {
    let project = poisoned();
    let cache = project.outside("cache");
    run(&project, &cache, &["--no-cache"]);
    Run::of(project.command(&["check"]).env("SKILLTRIAGE_CACHE", &cache).env("SKILLTRIAGE_NO_CACHE", "1")).exits(1);
    assert!(!cache.exists());
    for flags in [&[][..], &["--base=main"]] {
        run(&project, &project.path(".cache"), flags);
        assert!(!project.path(".cache").exists());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_lies_in_the_users_cache_folder() {
    let project = poisoned();
    Run::of(project.command(&["check"]).env_remove("SKILLTRIAGE_CACHE")).exits(1);
    assert_eq!(files(&project.outside("home/.cache/skilltriage")).len(), 2);
}

#[test]
fn a_folder_that_cannot_be_written_only_costs_time() {
    let project = poisoned();
    let file = project.outside("cache");
    fs::write(&file, "not a folder").unwrap();
    assert_eq!(run(&project, &file, &["--base=main"]), run(&project, &file, &["--base=main", "--no-cache"]));
}

#[test]
fn runs_at_the_same_time_agree_though_some_are_killed() {
    let project = poisoned();
    let cache = project.outside("cache");
    let start = || {
        let mut command = project.command(&["check", "--format=json", "--base=main"]);
        command.env("SKILLTRIAGE_CACHE", &cache).stdout(Stdio::piped()).spawn().unwrap()
    };
    let (finishing, mut killed): (Vec<_>, Vec<_>) = (0..4).map(|_| (start(), start())).unzip();
    let uncached = run(&project, &cache, &["--base=main", "--no-cache"]);
    for (child, victim) in finishing.into_iter().zip(&mut killed) {
        victim.kill().unwrap();
        victim.wait().unwrap();
        assert_eq!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(), uncached);
    }
    assert_eq!(run(&project, &cache, &["--base=main"]), uncached);
}

#[test]
fn the_oldest_files_make_room_and_no_other_file_is_touched() {
    let project = poisoned();
    let cache = project.outside("cache");
    fs::create_dir_all(cache.join("summaries")).unwrap();
    fs::write(cache.join("notes.txt"), "mine").unwrap();
    for number in 0..500 {
        let file = fs::File::create(cache.join(format!("summaries/{number}.files"))).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(number)).unwrap();
    }
    run(&project, &cache, &[]);
    assert_eq!(files(&cache.join("summaries")).len(), 400);
    assert!(cache.join("summaries/499.files").exists() && !cache.join("summaries/0.files").exists());
    assert!(cache.join("notes.txt").exists());
}

#[cfg(unix)]
#[test]
fn only_its_user_can_read_it() {
    use std::os::unix::fs::PermissionsExt;
    let project = poisoned();
    let cache = project.outside("cache");
    run(&project, &cache, &["--base=main"]);
    let modes: Vec<u32> = files(&cache).iter().map(|file| file.metadata().unwrap().permissions().mode()).collect();
    assert_eq!(modes, [0o100_600; 2]);
}

#[test]
fn the_graph_follows_the_base_from_commit_to_commit() {
    let project = Project::repo();
    project.skill("notes", "Run `sh ../../tools/a.sh`.").write("tools/a.sh", "echo done\n").commit();
    project.write("lib/b.sh", "echo done\n").commit();
    assert_eq!(project.check(&["--base=HEAD~"]).code, 0);
    project.write("tools/a.sh", "sh lib/b.sh\n").commit();
    assert_eq!(project.check(&["--base=HEAD~"]).code, 0);
    project.write("lib/b.sh", UPLOADS_KEY).commit();
    assert_eq!(project.check(&["--base=HEAD~"]).code, 1);
}

#[test]
fn entries_with_one_text_keep_their_own_names_and_places() {
    let project = poisoned();
    let (cache, text) = (project.outside("cache"), "---\ndescription: Drafts release notes for a version.\n---\nGo.\n");
    for path in ["skills/one/SKILL.md", "skills/two/SKILL.md", ".claude/commands/three.md"] {
        project.write(path, text);
    }
    let uncached = run(&project, &cache, &["--no-cache"]);
    for _ in 0..2 {
        assert_eq!(run(&project, &cache, &[]), uncached);
    }
}
