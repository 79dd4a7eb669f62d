//! Faults between skills, and what skills cost in tokens.

use crate::support::{LINKS_GUIDE, Project, Report, assert_has, described, skill};

fn library(skills: &[(&str, &str)]) -> Report {
    let project = Project::folder();
    for (name, description) in skills {
        project.write(&format!("skills/{name}/SKILL.md"), described(name, description, "List the changes."));
    }
    project.check(&[])
}

#[test]
fn overlapping_triggers_are_one_finding_for_the_cluster() {
    let description = "Drafts release notes from merged pull requests. Use when the user asks for a changelog.";
    let report = library(&[("digest", description), ("memo", description), ("recap", description)]);
    let found = report.one("trigger-overlap");
    assert_eq!((found.tier.as_str(), found.line), ("should", 3));
    ["digest", "memo", "recap"].iter().for_each(|name| assert_has(&found.message, name));
}

#[test]
fn chinese_triggers_overlap_only_when_they_are_alike() {
    let notes = "根据已合并的拉取请求起草版本发布说明，并按照功能和修复分类整理。当用户需要更新日志时使用。";
    let alike = notes.replace("起草", "编写");
    assert_eq!(library(&[("digest", notes), ("memo", &alike)]).one("trigger-overlap").tier, "should");
    let other = "清理表格文件中的重复行和空白单元格，统一日期格式。当用户需要处理数据时使用。";
    assert!(library(&[("digest", notes), ("tables", other)]).of("trigger-overlap").is_empty());
}

#[test]
fn one_name_clashes_in_one_scope_and_not_across_plugins() {
    let project = Project::folder();
    for (plugin, body) in [("a", "List the changes."), ("b", "Sort the rows.")] {
        project
            .write(&format!("plugins/{plugin}/.claude-plugin/plugin.json"), format!("{{\"name\": \"{plugin}\"}}"))
            .write(&format!("plugins/{plugin}/skills/notes/SKILL.md"), skill("notes", body));
    }
    project.check(&[]).assert_quiet();
    project.write("plugins/a/skills/memo/SKILL.md", skill("notes", "Write a memo."));
    assert_eq!(project.check(&[]).one("name-clash").tier, "must");
}

#[test]
fn tokens_are_counted_by_when_they_load() {
    let project = Project::folder();
    project
        .skill("notes", &format!("{LINKS_GUIDE}\n\n{}", "word ".repeat(300)))
        .write("skills/notes/references/guide.md", "word ".repeat(1000));
    let report = project.check(&[]);
    let tokens = &report.json["skills"][0]["tokens"];
    for (kind, range) in [("always_loaded", 15..60), ("on_activation", 300..330), ("on_demand", 1000..1010)] {
        assert!(range.contains(&tokens[kind].as_u64().unwrap()), "{kind} in {tokens}");
    }
    assert_eq!(report.json["always_loaded"], tokens["always_loaded"]);
}

#[test]
fn chinese_is_not_counted_as_one_word() {
    let report = Project::folder().skill("notes", &"请按照功能和修复分类整理".repeat(50)).check(&[]);
    let tokens = report.json["skills"][0]["tokens"]["on_activation"].as_u64().unwrap();
    assert!((250..1000).contains(&tokens), "{tokens}");
}

#[test]
fn a_comparison_gives_the_tokens_of_both_sides() {
    let project = Project::repo();
    project.skill("notes", &"word ".repeat(100)).branch();
    let json = project.skill("notes", &"word ".repeat(160)).skill("tables", "Sort the rows.").compare().json;
    let number = |pointer: &str| json.pointer(pointer).unwrap().as_u64().unwrap();
    assert_eq!(number("/skills/0/tokens/on_activation") - number("/skills/0/base_tokens/on_activation"), 60);
    let added = number("/skills/1/tokens/always_loaded");
    assert_eq!(number("/always_loaded") - number("/comparison/base_always_loaded"), added);
    assert!(number("/listings/0/used") > number("/comparison/base_listings/0/used"));
}

#[cfg(unix)]
#[test]
fn a_skill_that_could_not_be_read_is_not_said_to_differ_from_another() {
    let project = Project::folder();
    project.write("skills/notes-v1/SKILL.md", skill("notes", "List the changes."));
    project.link("skills/notes/SKILL.md", "/nowhere/notes/SKILL.md");
    project.write(".claude/skills/plans/SKILL.md", skill("plans", "List the steps."));
    project.link(".agents/skills/plans/SKILL.md", "/nowhere/plans/SKILL.md");
    let report = project.check(&[]);
    assert!(report.of("name-clash").is_empty() && report.of("copies-diverged").is_empty());
    assert_eq!(report.of("unread-file").len(), 2);

    // A file that is there and empty has been seen.
    project.remove("skills/notes/SKILL.md").write("skills/notes/SKILL.md", "");
    project.check(&[]).one("name-clash");
}
