//! `[require]` and `[[custom]]`.

use serde_json::json;

use crate::support::{CONFIG, Project, assert_has, skill, with_field};

const NOTES: &str = "skills/notes/SKILL.md";
const MANIFEST: &str = "plugins/kit/.claude-plugin/plugin.json";
const MARKET: &str = ".claude-plugin/marketplace.json";
const NO_TICKETS: &str = "[[custom]]\nid = \"no-tickets\"\npaths = [\"**/*.md\"]\nforbid = 'OPS-\\d+'\ntier = \"must\"\n\
                          message = \"names an internal ticket\"\n";

fn under(config: &str) -> Project {
    let project = Project::repo();
    project.write(CONFIG, config).skill("notes", "List the changes.");
    project
}

fn notes_with(field: &str) -> String {
    with_field(&skill("notes", "List the changes."), field)
}

fn plugin(project: &Project, [manifest, entry]: [&str; 2]) {
    let entry = json!({"name": "kit", "source": "./plugins/kit", "version": entry});
    project.write(MANIFEST, json!({"name": "kit", "version": manifest}).to_string());
    project.write(MARKET, json!({"name": "shop", "owner": {"name": "Shop"}, "plugins": [entry]}).to_string());
}

#[test]
fn a_required_field_must_have_a_value() {
    let project = under("[require]\nfields = [\"license\", \"metadata.version\"]");
    for field in ["", "metadata:\n  owner: docs", "metadata:\n  version:", "metadata:\n  version: ' '", "metadata: 1"] {
        assert_has(
            &project.write(NOTES, notes_with(field)).check(&[]).one("required-field-missing").message,
            "version",
        );
    }
    for field in ["metadata:\n  version: \"1.0\"", "metadata: {version: 2}", "metadata:\n  version: 0"] {
        assert!(project.write(NOTES, notes_with(field)).check(&[]).of("required-field-missing").is_empty(), "{field}");
    }
}

#[test]
fn a_field_outside_the_list_is_found_on_its_line() {
    let project = under("[require]\nonly-fields = [\"name\", \"description\", \"license\"]");
    project.check(&[]).assert_quiet();
    let report = project.write(NOTES, notes_with("model: haiku")).check(&[]);
    assert_eq!(report.attention(), [format!("new must field-not-allowed {NOTES}:5")]);
}

#[test]
fn a_required_file_or_folder_must_be_there() {
    let project = under("[require]\nfiles = [\"README.md\", \"evals\"]");
    assert_eq!(project.check(&[]).of("required-file-missing").len(), 2);
    project.write("skills/notes/README.md", "Notes.\n").write("skills/notes/evals/one.json", "{}");
    project.check(&[]).assert_quiet();
    assert_eq!(project.branch().remove("skills/notes/README.md").compare().attention().len(), 1);
}

#[test]
fn the_size_limit_covers_files_that_nothing_reads() {
    let project = under("[require]\nmax-file-bytes = 1000");
    project.write("skills/notes/assets/a.png", [0; 1000]).write("other.bin", [0; 2000]).check(&[]).assert_quiet();
    project.branch().write("skills/notes/assets/a.png", [0; 1001]);
    assert_eq!(project.compare().attention(), ["new must file-over-size skills/notes/assets/a.png:1"]);
}

#[test]
fn each_kind_of_unit_has_needs_of_its_own() {
    let project = under(
        "[require.plugin]\nfields = [\"description\"]\nfiles = [\"README.md\"]\n[require.command]\nfields = [\"description\"]",
    );
    plugin(&project, ["1.0.0"; 2]);
    let report = project.write(".claude/commands/ship.md", "Tag the release.\n").check(&[]);
    let mut found: Vec<_> = report.findings.iter().filter(|it| it.category == "house").map(|it| it.brief()).collect();
    found.sort();
    assert_eq!(
        found,
        [
            "new must required-field-missing .claude/commands/ship.md:1".to_owned(),
            format!("new must required-field-missing {MANIFEST}:1"),
            format!("new must required-file-missing {MANIFEST}:1")
        ]
    );
}

#[test]
fn a_changed_skill_must_raise_its_version() {
    let versioned = |version: &str| notes_with(&format!("metadata:\n  version: \"{version}\""));
    let project = under("[require]\nversion-bump = true");
    project.skill("tables", "Sort the rows.").write(NOTES, versioned("1.9.0")).branch();
    project.skill("tables", "Sort the columns.").compare().assert_quiet();
    project.write("skills/notes/more.md", "More.\n");
    for (version, is_raised) in [("1.9.0", false), ("1.8.9", false), ("1.9.0-rc1", false), ("1.10.0", true)] {
        let report = project.write(NOTES, versioned(version)).compare();
        assert_eq!(report.of("version-not-raised").is_empty(), is_raised, "{version}");
    }
    assert_has(&project.write(NOTES, notes_with("")).compare().one("version-not-raised").message, "no longer");
}

#[test]
fn a_changed_plugin_must_raise_its_manifest_and_its_entry() {
    let project = under("[require]\nversion-bump = true");
    plugin(&project, ["1.0.0"; 2]);
    project.write("plugins/kit/skills/memo/SKILL.md", skill("memo", "Write it.")).branch();
    project.skill("notes", "List them.").compare().assert_quiet();
    project.write("plugins/kit/skills/memo/SKILL.md", skill("memo", "Write it down."));
    let stale = |versions| {
        plugin(&project, versions);
        project.compare().of("version-not-raised").iter().map(|found| found.path.clone()).collect::<Vec<_>>()
    };
    assert_eq!(stale(["1.0.0"; 2]), [MARKET]);
    assert_eq!(stale(["1.0.0", "1.1.0"]), [MANIFEST]);
    assert_eq!(stale(["1.1.0", "1.0.0"]), [MARKET]);
    assert_eq!(stale(["1.1.0"; 2]), [""; 0]);
}

#[test]
fn one_commit_of_a_branch_need_not_raise_the_version() {
    let project = under("[require]\nversion-bump = true");
    project.write(NOTES, notes_with("version: 1.0.0")).commit();
    project.write("skills/notes/more.md", "More.\n").git(&["add", "--all"]);
    assert_eq!(project.check(&["--staged"]).one("version-not-raised").tier, "should");
}

#[test]
fn a_custom_finding_is_in_every_format_and_can_be_accepted() {
    let project = under(NO_TICKETS);
    let report = project.skill("notes", "List the changes.\nSee OPS-12.").check(&[]);
    assert_eq!(report.attention(), [format!("new must no-tickets {NOTES}:7")]);
    for format in ["text", "markdown", "sarif", "github", "gitlab"] {
        assert_has(&project.run(&["check", "--format", format]).exits(1).stdout, "names an internal ticket");
    }
    crate::sarif::assert_valid(&project.run(&["check", "--format", "sarif"]).json());
    project.run(&["accept", &report.one("no-tickets").id, "--reason", "the ticket is public"]).exits(0);
    project.check(&[]).assert_quiet();
    assert_eq!(project.skill("notes", "See OPS-12.\nSee OPS-13.").check(&[]).attention().len(), 1);
}

#[test]
fn a_custom_rule_reads_every_kind_of_unit_unless_it_names_some() {
    let project = under(NO_TICKETS);
    project.write("CLAUDE.md", "See OPS-1.\n").write("docs/plan.md", "See OPS-2.\n");
    assert_eq!(project.check(&[]).attention(), ["new must no-tickets CLAUDE.md:1"]);
    project.write(CONFIG, format!("{NO_TICKETS}kinds = [\"skill\"]")).check(&[]).assert_quiet();
}

#[test]
fn a_custom_rule_tests_text_fields_types_or_files() {
    for (test, good, bad) in [
        ("paths = ['**/SKILL.md']\nexpect = '^owner: '", "owner: docs", ""),
        ("field = 'metadata.team'\nexpect = '^[a-z]+$'", "metadata:\n  team: docs", "metadata:\n  team: Docs"),
        ("field = 'metadata.team'\nexpect = '.'", "metadata:\n  team: docs", ""),
        ("field = 'metadata.team'\noptional = true\nexpect = '^d'", "", "metadata:\n  team: web"),
        ("field = 'allowed-tools'\nforbid = ','", "allowed-tools: Read Grep", "allowed-tools: Read, Grep"),
        ("field = 'tags'\nforbid = '[A-Z]'", "tags: [a, b]", "tags: [a, B]"),
        ("field = 'metadata.*'\ntype = ['string']", "metadata:\n  v: '1.0'", "metadata:\n  v: 1.0"),
    ] {
        let project = under(&format!("[[custom]]\nid = 'ours'\nmessage = 'is off'\n{test}"));
        let counts = [good, bad].map(|field| project.write(NOTES, notes_with(field)).check(&[]).of("ours").len());
        assert_eq!(counts, [0, 1], "{test}");
    }
    let project = under("[[custom]]\nid = 'ours'\nmessage = 'is off'\npaths = ['**/*.bak']\nforbid-files = true");
    project.branch().write("old/a.bak", "").write("skills/notes/b.bak", "");
    assert_eq!(project.compare().of("ours").len(), 2);
}

#[test]
fn a_bad_house_rule_is_an_error_that_names_the_fault() {
    let custom = |rest: &str| format!("[[custom]]\nid = 'ours'\nmessage = 'is off'\n{rest}");
    for (config, word) in [
        ("[require]\nfield = []".to_owned(), "`field`"),
        ("[require]\nfields = ['license']\nonly-fields = ['name']".to_owned(), "`license`"),
        ("[require]\nfiles = ['../LICENSE']".to_owned(), "../LICENSE"),
        ("[require]\nmax-file-bytes = 0".to_owned(), "max-file-bytes"),
        ("[require.command]\nfiles = ['a']".to_owned(), "no folder"),
        (custom(""), "tests nothing"),
        (custom("forbid = '('"), "regular expression"),
        (custom("forbid = \"\\bx\""), "single quotes"),
        (custom("forbid = 'a'\nexpect = 'b'"), "both"),
        (custom("forbid = 'a'\npaths = ['[']"), "glob"),
        (custom("forbid = 'a'\n").repeat(2), "another rule"),
        (custom("forbid = 'a'").replace("ours", "missing-file"), "another rule"),
    ] {
        under(&config).run(&["check"]).fails_with(&[CONFIG, word]);
    }
}

#[test]
fn a_custom_rule_whose_paths_match_nothing_gets_a_notice() {
    assert_has(&under(&NO_TICKETS.replace("**/*.md", "skils/**")).check(&[]).notices(), "`no-tickets` match no file");
}

#[test]
fn a_plugins_manifests_must_agree() {
    let project = under("[require.plugin]\nsame-fields = [\"version\", \"author\", \"homepage\"]");
    let write =
        |client: &str, fields| project.write(&format!("plugins/kit/.{client}-plugin/plugin.json"), format!("{fields}"));
    write("claude", json!({"name": "kit", "version": "1.0.0", "author": {"name": "A", "url": "b"}, "homepage": "c"}));
    write("codex", json!({"name": "kit", "version": "1.0.0", "author": {"url": "b", "name": "A"}}));
    assert!(project.check(&[]).of("manifests-disagree").is_empty());
    let report = write("cursor", json!({"name": "kit", "version": "1.1.0"})).check(&[]);
    let found = report.one("manifests-disagree");
    assert_eq!(found.brief(), "new must manifests-disagree plugins/kit/.cursor-plugin/plugin.json:1");
    assert_has(&found.message, "`1.0.0` in `.claude-plugin/plugin.json`");
}

#[test]
fn a_name_must_be_that_of_its_folder_or_file() {
    let kinds = ["", ".subagent", ".plugin"].map(|kind| format!("[require{kind}]\nname-matches = true\n"));
    let project = under(&kinds.concat());
    let agent = |name: &str| format!("---\nname: {name}\ndescription: Reviews code.\n---\nReview it.\n");
    project.write(".github/agents/review.agent.md", agent("review")).write(MANIFEST, r#"{"name": "kit"}"#);
    assert!(project.check(&[]).of("name-differs").is_empty());
    project.write(".github/agents/review.agent.md", agent("critic")).write(MANIFEST, r#"{"name": "box"}"#);
    let report = project.write(NOTES, skill("memos", "List the changes.")).check(&[]);
    assert_eq!((report.of("name-differs").len(), report.of("name-mismatch").len()), (3, 0));
    project.run(&["fix", "--yes"]).exits(0);
    assert_has(&project.read(NOTES), "name: notes");
}

#[test]
fn references_and_imports_must_stay_inside_the_skill() {
    let imports = "import sys\nsys.path.insert(0, '../shared')\nimport util\n";
    for (body, script, count) in [
        (
            "Read [the guide](guide.md) and `README.md`, then run `scripts/a.js`.",
            ("a.js", "require('../data.json');\n"),
            0,
        ),
        ("Read [the guide](../shared/guide.md).", ("a.js", ""), 1),
        ("Run `python3 ../shared/util.py`.", ("a.js", ""), 1),
        ("Run `node scripts/a.js`.", ("a.js", "import { go } from '../../shared/util.js';\n"), 1),
        ("Run `python3 scripts/a.py`.", ("a.py", imports), 1),
        ("Run `scripts/a.sh`.", ("a.sh", "source \"$(dirname \"$0\")/../../shared/util.sh\"\n"), 1),
    ] {
        let project = under("[require]\nself-contained = true");
        for file in ["guide.md", "util.py", "util.js", "util.sh"] {
            project.write(&format!("skills/shared/{file}"), "\n");
        }
        project
            .write("README.md", "Hello.\n")
            .write("skills/notes/guide.md", "Go.\n")
            .write("skills/notes/data.json", "{}");
        project.skill("notes", body).write(&format!("skills/notes/scripts/{}", script.0), script.1);
        assert_eq!(project.check(&[]).of("reference-outside").len(), count, "{body}");
    }
}

#[test]
fn a_list_must_contain_a_value() {
    let rule = "[[custom]]\nid = \"tagged\"\nfield = \"tags\"\nmessage = \"is not tagged\"\ncontains = ";
    let project = under(&format!("{rule}\"acme\""));
    for (field, count) in
        [("tags: [docs, acme]", 0), ("tags: docs, acme", 0), ("tags: [acme-labs]", 1), ("tags: []", 1), ("", 1)]
    {
        assert_eq!(project.write(NOTES, notes_with(field)).check(&[]).of("tagged").len(), count, "{field}");
    }
    project.write(CONFIG, format!("{rule}[\"acme\", \"docs\"]")).write(NOTES, notes_with("tags: [acme]"));
    assert_has(&project.check(&[]).one("tagged").advice, "`acme` and `docs`");
}
