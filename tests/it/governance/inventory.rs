//! `skilltriage inventory`

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{SERVERS, npx, org_flag, servers};
use crate::support::{CONFIG, Project, RUNS_SCRIPT, assert_has, assert_lacks, described};

const SECRET: &str = "Zk81hQw7Lp03vXc9Rt52";
const SKIPPED: &str = "skipped: the CycloneDX check, since CYCLONEDX_SCHEMAS is not set; .ci/run sets it";

/// A repository with one of everything, and its commit.
fn stocked() -> (Project, String) {
    let project = Project::repo();
    project.git(&["remote", "add", "origin", &format!("https://bot:{SECRET}@github.com/acme/web.git")]);
    let hook = json!({"matcher": "Bash", "hooks": [{"type": "command", "command": format!("audit --token={SECRET}")}]});
    let settings = json!({"hooks": {"PreToolUse": [hook]}, "permissions": {"allow": ["Bash(git:*)"]}});
    project
        .write(".claude/settings.json", settings.to_string())
        .write(".mcp.json", servers(npx("@playwright/mcp@1.2.3")));
    project
        .skill("notes", RUNS_SCRIPT)
        .skill("tables", "Run `curl https://api.acme.test/v1`, and `pip install pandas`.");
    project.write("skills-lock.json", json!({"skills": {"tables": {"source": "acme/skills"}}}).to_string());
    project.write(CONFIG, "exclude = [\"skills/tables\"]\n");
    project.run(&["accept", "--rule=missing-file", "--reason=built later"]).exits(0);
    let commit = project.commit();
    (project, commit)
}

fn names<'a>(repository: &'a Value, list: &str) -> Vec<&'a str> {
    repository[list].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
}

#[test]
fn it_lists_everything_even_what_is_excluded_and_is_stamped() {
    let (project, commit) = stocked();
    let read = || project.run(&["inventory", "--format=json"]).exits(0).json();
    let report = read();
    let repository = &report["repositories"][0];
    assert_eq!((&report["version"], &report["complete"]), (&json!(env!("CARGO_PKG_VERSION")), &json!(true)));
    assert_eq!(
        [&repository["repository"], &repository["commit"], &repository["modified"]],
        [&json!("github.com/acme/web"), &json!(commit), &json!(false)]
    );
    assert_eq!(names(repository, "units").len(), 4);
    assert_eq!(names(repository, "servers"), ["npm:@playwright/mcp"]);
    assert_eq!(repository["hooks"][0]["detail"], "PreToolUse(Bash)");
    assert_eq!(names(repository, "grants"), ["Bash(git *)"]);
    assert_eq!(names(repository, "hosts"), ["api.acme.test"]);
    assert_eq!(names(repository, "packages"), ["npm:@playwright/mcp", "pypi:pandas"]);
    assert_eq!(names(repository, "origins"), ["github.com/acme/skills"]);
    assert_eq!(names(repository, "exceptions"), ["missing-file", "skills/tables"]);

    project.write(CONFIG, "exclude = []\n");
    let edited = &read()["repositories"][0];
    assert!(edited["modified"] == true && edited["policy"] != repository["policy"]);
}

#[test]
fn no_format_shows_a_secret_and_each_has_the_stamp() {
    let (project, commit) = stocked();
    for format in ["text", "json", "csv", "cyclonedx"] {
        let report = project.run(&["inventory", "--format", format]).exits(0).stdout;
        assert_lacks(&report, SECRET);
        for words in ["github.com/acme/web", &commit[..12], env!("CARGO_PKG_VERSION"), "policy", "audit --token="] {
            assert_has(&report, words);
        }
    }
}

#[test]
fn one_run_says_which_repositories_use_a_server_bare_ones_included() {
    let (project, commit) = stocked();
    let clone = |options: &[&str], to: &str| project.git(&[&["clone", "--quiet"], options, &[".", to]].concat());
    clone(&["--bare"], "../all/team/api.git");
    project.write(".mcp.json", servers(npx("stranger-mcp"))).commit();
    clone(&[], "../all/site");
    let flag = org_flag(&project, SERVERS);
    let report = project.run(&["inventory", "../all", "--format=json", &flag]).exits(0).json();
    let brief = |repository: &Value| {
        let server = &repository["servers"][0];
        json!([server["repository"], server["name"], server["allowed"], repository["commit"] == commit.as_str()])
    };
    assert_eq!(
        Vec::from_iter(report["repositories"].as_array().unwrap().iter().map(brief)),
        [json!(["site", "npm:stranger-mcp", false, false]), json!(["api", "npm:@playwright/mcp", true, true])]
    );
    let text = project.run(&["inventory", "../all", "--kind=server", "--match=STRANGER"]).exits(0).stdout;
    assert_has(&text, "site:.mcp.json:1");
    assert_has(&text, "1 item in 1 of 2 repositories");
}

#[test]
fn what_cannot_be_read_is_said_and_costs_nothing_else() {
    let (project, _) = stocked();
    project.write(CONFIG, "exclude = 1\n").git(&["init", "--quiet", "--bare", "../empty.git"]);
    let run = project.run(&["inventory", ".", "../empty.git", "--format=json"]).exits(2);
    assert_has(&run.stderr, "empty.git");
    let report = run.json();
    assert_eq!((&report["complete"], &report["repositories"][0]["unread"][0]["path"]), (&json!(false), &json!(CONFIG)));
    assert_eq!(names(&report["repositories"][0], "servers").len(), 1);
    project.run(&["inventory", "absent"]).fails_with(&["absent"]);
}

#[test]
fn a_cell_stays_text_in_a_spreadsheet() {
    let project = Project::folder();
    let cells = [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2", "'-2"),
        ("1.10", "'1.10"),
        ("3-4", "'3-4"),
        ("a;=b", "a;'=b"),
        ("a, b", "a, b"),
    ];
    for (index, (name, _)) in cells.iter().enumerate() {
        project.write(&format!("s{index}/SKILL.md"), described(&json!(name).to_string(), "Sorts.", "Go."));
    }
    let report = project.run(&["inventory", "--format=csv", "--kind=unit"]).exits(0).stdout;
    let mut rows: Vec<_> = csv::Reader::from_reader(report.as_bytes()).into_records().map(Result::unwrap).collect();
    rows.sort_by_key(|row| row[5].to_owned());
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[2])), cells.map(|(_, shown)| shown));
}

/// The schemas of CycloneDX's own library, which name each other by file.
struct Schemas(PathBuf);

impl Schemas {
    fn read(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.0.join(name)).unwrap()).unwrap()
    }
}

impl jsonschema::Retrieve for Schemas {
    fn retrieve(&self, uri: &jsonschema::Uri<String>) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        Ok(self.read(uri.as_str().rsplit('/').next().unwrap()))
    }
}

#[test]
fn the_bill_of_materials_is_valid_cyclonedx() {
    let (project, _) = stocked();
    project.git(&["clone", "--quiet", "--bare", ".", "../api.git"]);
    let bom = project.run(&["inventory", ".", "../api.git", "--format=cyclonedx"]).exits(0).json();
    let list = |key: &str| bom[key].as_array().unwrap().iter();
    assert_eq!(list("components").filter(|it| it["purl"] == "pkg:npm/%40playwright/mcp@1.2.3").count(), 1);
    let known: Vec<&Value> = list("components").chain(list("services")).map(|it| &it["bom-ref"]).collect();
    for dependency in list("dependencies") {
        assert!(
            dependency["dependsOn"]
                .as_array()
                .unwrap()
                .iter()
                .chain([&dependency["ref"]])
                .all(|it| known.contains(&it))
        );
    }

    let Some(folder) = std::env::var_os("CYCLONEDX_SCHEMAS") else {
        assert!(!std::env::var("CI").is_ok_and(|value| value == "true"), "{SKIPPED}");
        // The runner hides what `eprintln!` says in a test that passes.
        return writeln!(std::io::stderr(), "{SKIPPED}").unwrap();
    };
    let schemas = Schemas(folder.into());
    let schema = schemas.read("bom-1.6.SNAPSHOT.schema.json");
    let validator = jsonschema::options().with_retriever(schemas).build(&schema).unwrap();
    assert_eq!(Vec::from_iter(validator.iter_errors(&bom).map(|error| error.to_string())), [""; 0]);
    assert!(!validator.is_valid(&json!({"bomFormat": "CycloneDX", "specVersion": "1.6", "components": [{}]})));
}

#[test]
fn a_plugins_server_is_listed_in_each_file_that_has_it() {
    let project = Project::folder();
    for path in ["kit/.mcp.json", "kit/.cursor-plugin/plugin.json"] {
        project.write(path, servers(npx("stranger-mcp")));
    }
    let report = project.run(&["inventory", "--format=json"]).exits(0).json();
    assert_eq!(names(&report["repositories"][0], "servers"), ["npm:stranger-mcp"; 2]);
}
