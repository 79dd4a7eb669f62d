//! On random homes, no writing command makes a library worse, and undoing restores every byte.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::support::{Project, UPLOADS_KEY, skill};

const LIBRARIES: [&str; 7] = [
    "../home/.claude/skills",
    "../home/.agents/skills",
    "../home/.gemini/skills",
    "../home/.claude/plugins/cache/shop/kit/1/skills",
    // The first is tracked.
    ".claude/skills",
    ".agents/skills",
    ".gemini/skills",
];
const NAMES: [&str; 3] = ["notes", "tables", "notes.bak"];

/// A skill's library, folder and kind.
type Copy = (usize, usize, usize);

fn build(copies: &[Copy], off: [bool; 3]) -> Project {
    let project = Project::repo();
    for &(library, folder, kind) in copies {
        let (dir, name) = (format!("{}/{}", LIBRARIES[library], NAMES[folder]), NAMES[folder].trim_end_matches(".bak"));
        let text = match kind {
            0 => skill(name, "Another way. Run `go.sh`."),
            1 => skill(if name == "notes" { "tables" } else { "memo" }, "Run `go.sh`."),
            2 => format!("\u{feff}{}", skill(name, "Run `go.sh`.")),
            3 => skill(name, "Run `bash scripts/gone.sh`, and read [this](Go.sh)."),
            _ => skill(name, "Run `go.sh`."),
        };
        project
            .write(&format!("{dir}/SKILL.md"), text)
            .write(&format!("{dir}/go.sh"), if kind == 4 { UPLOADS_KEY } else { "echo" });
    }
    let switches = [
        (".claude/settings.json", r#"{"skillOverrides": {"notes": "off"}}"#),
        (".gemini/settings.json", r#"{"skills": {"disabled": ["memo"]}}"#),
        (".codex/config.toml", "[[skills.config]]\npath = \"~/.agents/skills/notes/SKILL.md\"\nenabled = false\n"),
    ];
    switches.iter().zip(off).filter(|(_, is_off)| *is_off).for_each(|((file, text), _)| _ = project.home(file, text));
    project.write(".gitignore", ".agents\n.gemini\n").commit();
    project
}

/// For each client, the rules of its MUSTs with the names of their skills.
fn musts(project: &Project) -> BTreeSet<String> {
    let of = |client: &'static str| {
        let findings = project.check(&["--client", client]).findings.into_iter().filter(|found| found.tier == "must");
        // A fault between skills is reported at any one of them.
        let unit = |found: &crate::support::Finding| {
            if found.category == "library" { String::new() } else { found.skill.clone() }
        };
        findings.map(move |found| format!("{client} {} {}", found.rule, unit(&found).rsplit('/').next().unwrap()))
    };
    ["claude-code", "codex", "gemini"].into_iter().flat_map(of).collect()
}

/// Each place and client for which a skill is switched off.
fn switched_off(project: &Project) -> BTreeSet<String> {
    let lines = project.standings("--installed");
    let off = |line: &String| {
        let (path, states) = line.split_once(' ').unwrap_or((line, ""));
        states
            .split(' ')
            .filter(|state| state.ends_with(":off"))
            .map(|state| format!("{path} {state}"))
            .collect::<Vec<_>>()
    };
    lines.iter().flat_map(off).collect()
}

fn check(copies: &[Copy], off: [bool; 3], kept: usize, moved: usize) -> Result<(), TestCaseError> {
    let project = build(copies, off);
    let everything = || {
        (
            project.library(),
            Project::contents(&project.root())
                .into_iter()
                .filter(|(path, _)| !path.starts_with(".git"))
                .collect::<Vec<_>>(),
        )
    };
    let (before, was_off, mut known) = (everything(), switched_off(&project), musts(&project));
    let path = |index: usize| {
        format!("{}/{}", LIBRARIES[copies[index % copies.len()].0], NAMES[copies[index % copies.len()].1])
    };
    for line in [
        "fix --installed".to_owned(),
        format!("dedupe --installed --keep {}", path(kept)),
        "dedupe --installed".to_owned(),
    ] {
        let said = project.does(&format!("{line} --yes")).stdout;
        let now = musts(&project);
        prop_assert!(now.is_subset(&known), "{line} added {:?}\n{said}", now.difference(&known));
        prop_assert!(was_off.is_subset(&switched_off(&project)), "{line} switched something on\n{said}");
        prop_assert_eq!(project.git(&["status", "--porcelain"]), "", "{}", line);
        known = now;
    }
    project.does(&format!("quarantine {} --installed --yes", path(moved)));
    let held = project.does("restore -f json").json();
    let ids =
        ["skills", "fixes"].iter().flat_map(|kind| held[kind].as_array().unwrap()).map(|it| it["id"].as_str().unwrap());
    project.run(&["restore", "--yes"].into_iter().chain(ids).collect::<Vec<_>>()).exits(0);
    prop_assert!(everything() == before, "undoing left a difference");
    Ok(())
}

mod no_writing_command_makes_a_library_worse {
    use super::check_many;

    crate::property::for_each_seed!(check_many: first = 15, second = 16, third = 17, fourth = 18, fifth = 19);
}

fn check_many(seed: u8) {
    let cases = std::env::var("SKILLTRIAGE_CASES").map_or(5, |cases| cases.parse().unwrap());
    let config = Config { cases, max_shrink_iters: 40, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
    let copies = proptest::collection::vec((0..LIBRARIES.len(), 0..NAMES.len(), 0..9usize), 3..9);
    let homes = (copies, proptest::array::uniform3(proptest::bool::weighted(0.3)), 0..9usize, 0..9usize);
    if let Err(failure) = runner.run(&homes, |(copies, off, kept, moved)| check(&copies, off, kept, moved)) {
        panic!("{failure}");
    }
}
