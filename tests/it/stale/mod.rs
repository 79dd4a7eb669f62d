//! Instructions that the repository contradicts, and scripts that cannot run.

#[cfg(unix)]
mod modes;
mod paths;
mod scripts;
mod tasks;

use rayon::prelude::*;

use crate::support::{Project, Report, skill};

type Files<'a> = &'a [(&'a str, &'a str)];

/// As the content of a file in a change, it deletes the file.
const GONE: &str = "\0";

fn write(project: &Project, files: Files<'_>) {
    for (path, text) in files {
        if *text == GONE {
            project.remove(path);
        } else {
            project.write(path, text);
        }
    }
}

/// A repository in which `change` is made, and not yet staged, on top of `base`.
fn changed(base: Files<'_>, change: Files<'_>) -> Project {
    let project = Project::repo();
    write(&project, base);
    project.branch();
    write(&project, change);
    project
}

/// The tier and the rule of each new MUST and SHOULD about whether a unit works.
fn faults(report: &Report) -> Vec<String> {
    let new = report.findings.iter().filter(|found| found.needs_attention() && found.category == "health");
    new.map(|found| format!("{} {}", found.tier, found.rule)).collect()
}

fn audited(files: Files<'_>) -> Report {
    let project = Project::folder();
    write(&project, files);
    project.check(&[])
}

/// Each kind of unit that gives instructions, with `body` as its text.
fn every_kind(body: &str) -> Vec<(&'static str, String)> {
    vec![
        ("CLAUDE.md", format!("{body}\n")),
        ("AGENTS.md", format!("{body}\n")),
        (".github/copilot-instructions.md", format!("{body}\n")),
        (".cursor/rules/work.mdc", format!("---\nalwaysApply: true\n---\n{body}\n")),
        (".claude/commands/work.md", format!("---\ndescription: Does the work\n---\n{body}\n")),
        (".claude/agents/work.md", format!("---\nname: work\ndescription: Does the work\n---\n{body}\n")),
        (".claude/skills/work/SKILL.md", skill("work", body)),
    ]
}

fn hook(command: &str) -> String {
    serde_json::json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}).to_string()
}

/// Each row is a text, and the one fault that `run` is to find with it, or "" for none.
#[track_caller]
fn assert_rows(rows: &[(&str, &str)], run: impl Fn(&str) -> Report + Sync) {
    let miss = |(text, wanted): &(&str, &str)| {
        let found = faults(&run(text)).join(", ");
        (found != *wanted).then(|| format!("{text:?}: got `{found}`, not `{wanted}`"))
    };
    let misses: Vec<String> = rows.par_iter().filter_map(miss).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

/// The text that the only fix of `rule` writes.
#[track_caller]
fn replacement(report: &Report, rule: &str) -> String {
    let findings = report.json["findings"].as_array().unwrap();
    let found = findings.iter().find(|found| found["rule"] == rule && found["state"] == "new").unwrap();
    found["fix"]["edits"][0]["text"].as_str().unwrap_or_else(|| panic!("no fix in {found}")).to_owned()
}

/// The faults of the change in `project`, which must be the same however it is compared.
#[track_caller]
fn faults_every_way(project: &Project) -> Vec<String> {
    let cold = faults(&project.compare());
    assert_eq!(faults(&project.compare()), cold, "with the cache warm");
    assert_eq!(faults(&project.check(&["--base=main", "--no-cache"])), cold, "with no cache");
    project.git(&["add", "--all"]);
    assert_eq!(faults(&project.check(&["--staged"])), cold, "staged");
    project.commit();
    assert_eq!(faults(&project.check(&["--base=main", "--head=topic"])), cold, "between commits");
    cold
}
