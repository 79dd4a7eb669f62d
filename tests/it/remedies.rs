//! A mechanical remedy goes out as a SARIF fix, which mends its finding when another program applies it.

use serde_json::Value;

use crate::sarif::{assert_valid, results};
use crate::support::{LINKS_GUIDE, Project, RUNS_SCRIPT, UPLOADS_KEY, described, skill, with_field};

const NOTES: &str = "skills/notes/SKILL.md";

fn apply(project: &Project, fix: &Value) {
    for change in fix["artifactChanges"].as_array().unwrap() {
        let path = change["artifactLocation"]["uri"].as_str().unwrap();
        let mut text = project.read(path);
        for replacement in change["replacements"].as_array().unwrap().iter().rev() {
            let number = |key: &str| replacement["deletedRegion"][key].as_u64().unwrap() as usize;
            let offset = |line: &str, column: &str| {
                let start: usize = text.split_inclusive('\n').take(number(line) - 1).map(str::len).sum();
                start + text[start..].chars().take(number(column) - 1).map(char::len_utf8).sum::<usize>()
            };
            let range = offset("startLine", "startColumn")..offset("endLine", "endColumn");
            text.replace_range(range, replacement["insertedContent"]["text"].as_str().unwrap());
        }
        project.write(path, text);
    }
}

#[test]
fn each_fix_gives_the_text_that_was_meant() {
    let (body, says) = ("List the changes.", "Drafts café notes from the \"merged\" work. Use when asked");
    let (good, plain) = (skill("notes", body), |description: &str| described("notes", description, body));
    let quoted = |rest: &str| plain(&format!("\"{}{rest}\"", says.replace('"', "\\\"")));
    for (rule, broken, meant) in [
        ("description-truncated", plain(&format!("{says} about #12 or more")), quoted(" about #12 or more")),
        ("frontmatter-invalid", plain(&format!("{says}: always")), quoted(": always")),
        ("frontmatter-missing", format!("\n\n{good}"), good.clone()),
        ("name-mismatch", good.replace("name: notes", "name: memo"), good.clone()),
        ("name-missing", good.replace("name: notes\n", ""), good.clone()),
        ("field-unknown", with_field(&good, "allowed_tools: Read"), with_field(&good, "allowed-tools: Read")),
        ("reference-case", skill("notes", "Read [it](Guide.md)."), skill("notes", "Read [it](guide.md).")),
    ] {
        for end in ["\n", "\r\n"] {
            let project = Project::repo();
            project.write(crate::support::CONFIG, format!("[rules]\n{rule} = \"must\""));
            project.write(NOTES, broken.replace('\n', end)).write("skills/notes/guide.md", "Be brief.\n");
            let sarif = project.run(&["check", "--format", "sarif"]).json();
            assert_valid(&sarif);
            let result = results(&sarif).iter().find(|it| it["ruleId"].as_str().unwrap().starts_with(rule)).unwrap();
            assert!(result["fixes"].is_array(), "{rule} has no fix");
            apply(&project, &result["fixes"][0]);
            assert_eq!(project.read(NOTES), meant.replace('\n', end), "{rule}");
            assert!(project.check(&[]).of(rule).is_empty(), "{rule}");
        }
    }
}

#[test]
fn each_sarif_rule_has_a_help_link() {
    let sarif = Project::repo().skill("notes", RUNS_SCRIPT).run(&["check", "--format", "sarif"]).json();
    let rules = sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(!rules.is_empty() && rules.iter().all(|rule| rule["helpUri"].as_str().unwrap().starts_with("https://")));
}

#[test]
fn gitlab_gets_each_open_finding_with_a_fingerprint_of_its_own() {
    let project = Project::repo();
    project.skill("notes", LINKS_GUIDE).write(".claude/skills/notes/SKILL.md", skill("notes", LINKS_GUIDE));
    let report = project.write("skills/notes/a.sh", UPLOADS_KEY).run(&["check", "--format", "gitlab"]).exits(1).json();
    let issues = report.as_array().unwrap();
    let theft = issues.iter().find(|issue| issue["check_name"] == "secret-exfiltration").unwrap();
    assert_eq!(theft["location"], serde_json::json!({"path": "skills/notes/a.sh", "lines": {"begin": 2}}));
    assert_eq!(theft["severity"], "blocker");
    let prints: std::collections::BTreeSet<_> = issues.iter().map(|it| it["fingerprint"].as_str().unwrap()).collect();
    assert_eq!((prints.len(), issues.len()), (project.check(&[]).attention().len(), prints.len()));
}

#[test]
fn a_name_that_a_client_would_read_as_a_date_is_quoted() {
    let (project, path) = (Project::folder(), "skills/2026-01-05/SKILL.md");
    project.write(path, skill("notes", "List the changes.").replace("name: notes\n", ""));
    project.write(crate::support::CONFIG, "[rules]\nname-missing = \"should\"");
    project.run(&["fix", ".", "--yes"]).exits(0);
    assert!(project.read(path).contains("name: \"2026-01-05\"\n"), "{}", project.read(path));
}
