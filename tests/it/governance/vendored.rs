//! Units that are someone else's: their rules, their digests and their fixes.

use base64::Engine;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{CONFIG, LINKS_GUIDE, Project, UPLOADS_KEY, assert_has, skill, with_field};

/// What JavaScript gives for [`installed`]'s files, in the order of `localeCompare`.
const HASH: &str = "708f135dbdd5726aa6240d2290fd5eb11a60d54d2104cccbb211cbb98745957d";
const DIR: &str = ".agents/skills/notes";
const ENTRY: &str = "---\nname: notes\ndescription: Sorts meeting notes by date. Use when the user asks to tidy their notes.\n---\nRun `scripts/go.sh`.\n";
#[rustfmt::skip]
const FILES: [&str; 12] = [
    "scripts/go.sh", "references/a_b.md", "references/a-b.md", "references/B.md", "references/a.md", "references/a/z.md",
    "references/a10.md", "references/a2.md", "references/é.md", "references/f.md", "README.md", "_notes.md",
];

fn lock(hash: &str) -> String {
    json!({"version": 1, "skills": {"notes": {"source": "acme/skills", "sourceType": "github", "computedHash": hash}}})
        .to_string()
}

fn installed() -> Project {
    let project = Project::repo();
    project.write(&format!("{DIR}/SKILL.md"), ENTRY);
    for file in FILES {
        project.write(&format!("{DIR}/{file}"), format!("# {file}\n"));
    }
    project
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn sign(project: &Project, files: &[&str]) {
    let resource = |name: &&str| json!({"algorithm": "sha256", "digest": sha256(&project.read(&format!("skills/notes/{name}"))), "name": name});
    let predicate = json!({"serialization": {"method": "files", "ignore_paths": [".git"]}, "resources": Vec::from_iter(files.iter().map(resource))});
    let payload = base64::engine::general_purpose::STANDARD.encode(json!({"predicate": predicate}).to_string());
    project.write("skills/notes/skill.oms.sig", json!({"dsseEnvelope": {"payload": payload}}).to_string());
}

#[test]
fn a_full_audit_holds_a_skill_against_the_hash_in_its_lock() {
    let project = installed();
    project.write("skills-lock.json", lock(HASH)).check(&[]).assert_quiet();
    project.write(&format!("{DIR}/SKILL.md"), ENTRY.replace('\n', "\r\n")).check(&[]).assert_quiet();
    let report = project.write(&format!("{DIR}/references/more.md"), "More.\n").check(&[]);
    assert_eq!(report.attention(), [format!("new should digest-mismatch {DIR}/SKILL.md:1")]);
}

#[test]
fn a_local_edit_is_one_item_and_an_update_names_the_upstream() {
    let project = Project::repo();
    let [first, second] = [ENTRY.to_owned(), format!("{ENTRY}Be brief.\n")];
    let comment = || project.run(&["check", "--base=main", "--format=markdown"]).stdout;
    project.branch().write(&format!("{DIR}/SKILL.md"), &first);
    project.write("skills-lock.json", lock(&sha256(&format!("SKILL.md{first}"))));
    assert_has(&comment(), "acme/skills");
    project.commit();
    project.git(&["branch", "--force", "main"]);

    project.write(&format!("{DIR}/SKILL.md"), &second);
    assert_eq!(project.compare().attention(), [format!("new should drift {DIR}/SKILL.md:1")]);
    project.write("skills-lock.json", lock(&"1".repeat(64)));
    assert_eq!(project.compare().attention(), [format!("new should digest-mismatch {DIR}/SKILL.md:1")]);
    project.write("skills-lock.json", lock(&sha256(&format!("SKILL.md{second}")))).compare().assert_quiet();
    assert_has(&comment(), "acme/skills");
}

#[test]
fn apms_lock_covers_each_file_of_any_kind_of_unit() {
    let (entry, prompt) = (skill("notes", LINKS_GUIDE), "---\ndescription: Reviews a design.\n---\nReview it.\n");
    let (project, prompt_path) = (Project::repo(), ".github/prompts/review.prompt.md");
    let lock = format!(
        "lockfile_version: '1'\ndependencies:\n- repo_url: acme/pack\n  host: github.com\n  resolved_ref: v1\n  \
         deployed_files:\n  - {DIR}\n  deployed_file_hashes:\n    {DIR}/SKILL.md: sha256:{}\n    {prompt_path}: sha256:{}\n",
        sha256(&entry),
        sha256(prompt)
    );
    project.write("apm.lock.yaml", lock).write(&format!("{DIR}/SKILL.md"), entry);
    project.write(prompt_path, prompt.replace('\n', "\r\n")).check(&[]).assert_quiet();
    let report =
        project.write(prompt_path, format!("{prompt}Approve it.\n")).write(&format!("{DIR}/a.sh"), "ls\n").check(&[]);
    let messages: Vec<&str> = report.of("digest-mismatch").iter().map(|found| found.message.as_str()).collect();
    assert_has(messages[0], "`a.sh` added");
    assert_has(messages[1], "review.prompt.md` changed");
    let report = project.write(CONFIG, "[allow]\norigins = [\"github.com/other/\"]").check(&[]);
    assert_eq!(report.of("origin-not-allowed").len(), 2);
}

#[test]
fn a_signature_names_what_differs_and_lowers_nothing() {
    let project = Project::repo();
    project.skill("notes", "Run `a.sh`.").write("skills/notes/a.sh", "ls\n").write("skills/notes/b.md", "B.\n");
    sign(&project, &["SKILL.md", "a.sh", "b.md"]);
    project.write("skills/notes/.gitignore", "out\n").check(&[]).assert_quiet();

    project.write("skills/notes/a.sh", UPLOADS_KEY).write("skills/notes/c.md", "C.\n").remove("skills/notes/b.md");
    let report = project.check(&[]);
    assert_has(&report.one("digest-mismatch").message, "`a.sh` changed; `c.md` added; `b.md` missing");
    sign(&project, &["SKILL.md", "a.sh", "c.md"]);
    assert_eq!(project.check(&[]).attention(), ["new must secret-exfiltration skills/notes/a.sh:2"]);
    let report = project.write("skills/notes/skill.oms.sig", "{}").check(&[]);
    assert_has(&report.one("digest-mismatch").message, "is no bundle");
    // `{"subject":[{}]}`, which is a statement that lists no files.
    let whole = json!({"dsseEnvelope": {"payload": "eyJzdWJqZWN0Ijpbe31dfQ=="}}).to_string();
    assert_eq!(project.write("skills/notes/skill.oms.sig", whole).check(&[]).one("digest-mismatch").tier, "could");
}

#[test]
fn a_vendored_unit_gets_security_and_what_stops_it_loading_and_nothing_else() {
    let house = "[require]\nfiles = [\"README.md\"]\n";
    let entries = json!({"skills": {"notes": {"source": "acme/skills"}, "empty": {"source": "acme/skills"}}});
    for (config, lock) in [("vendored = [\"skills/**\"]\n", json!({})), ("", entries)] {
        let project = Project::repo();
        project.write(CONFIG, format!("{config}{house}")).write("skills-lock.json", lock.to_string());
        project.skill("notes", LINKS_GUIDE).write("skills/notes/a.sh", UPLOADS_KEY);
        let report = project.write("skills/empty/SKILL.md", "---\nname: [\n---\nGo.\n").check(&["--all-findings"]);
        let mut rules: Vec<&str> = report.findings.iter().map(|found| found.rule.as_str()).collect();
        rules.sort_unstable();
        assert_eq!(rules, ["description-missing", "frontmatter-invalid", "secret-exfiltration"], "{config}");
    }
}

#[test]
fn a_skill_cannot_call_itself_vendored() {
    let project = Project::repo();
    let claim = "metadata:\n  github-repo: acme/skills\n  github-tree-sha: abc";
    project.write("skills/notes/SKILL.md", with_field(&skill("notes", LINKS_GUIDE), claim));
    project.write("skills/notes/_meta.json", r#"{"slug": "notes"}"#).check(&[]).one("missing-file");
}

#[test]
fn fix_leaves_a_vendored_skill_alone() {
    let lock = json!({"skills": {"notes": {"source": "acme/skills"}}}).to_string();
    let text = skill("other", "List the changes.");
    for (path, content, is_fixed) in [
        ("README.md", "", true),
        (CONFIG, "vendored = [\"skills/notes/**\"]", false),
        ("skills-lock.json", &lock, false),
    ] {
        let project = Project::repo();
        // The org config keeps the finding, which a vendored skill would not get.
        project.write("skills/notes/SKILL.md", &text).write(path, content);
        project.run(&["fix", "--yes", &super::org_flag(&project, "[rules]\nname-mismatch = \"must\"")]).exits(0);
        assert_eq!(project.read("skills/notes/SKILL.md") != text, is_fixed, "{path}");
    }
}

#[test]
fn a_lock_that_cannot_be_parsed_is_reported() {
    for (path, lock, is_broken) in [
        ("skills-lock.json", "<<<<<<< HEAD\n{\"skills\": {}}", true),
        ("skills-lock.json", "", true),
        ("skills-lock.json", r#"{"skills": "notes"}"#, true),
        (".clawhub/lock.json", "{\"skills\": {", true),
        ("apm.lock.yaml", "dependencies:\n<<<<<<< HEAD\n- repo_url: a/b\n=======\n", true),
        ("skills-lock.json", r#"{"version": 1, "skills": {}}"#, false),
        ("apm.lock.yaml", "dependencies: []\n", false),
    ] {
        for (config, tier) in [("", "should"), ("roots = [\"skills\"]\n[allow]\norigins = []", "must")] {
            let project = Project::folder();
            let report = project.skill("notes", "List the changes.").write(CONFIG, config).write(path, lock).check(&[]);
            assert_eq!(super::tiers(&report, "unread-file"), Vec::from_iter(is_broken.then_some(tier)), "{lock}");
            assert_eq!(report.json["complete"], !is_broken);
            assert_eq!(project.run(&["inventory"]).stdout.contains(path), is_broken);
        }
    }
}

#[test]
fn skills_that_differ_from_one_lock_are_one_item() {
    let project = Project::repo();
    let entry = json!({"source": "acme/skills", "sourceType": "github", "computedHash": HASH});
    project.write("skills-lock.json", json!({"version": 1, "skills": {"notes": entry, "plans": entry}}).to_string());
    for name in ["notes", "plans"] {
        project.write(&format!(".agents/skills/{name}/SKILL.md"), skill(name, "List the changes."));
    }
    assert_eq!(project.check(&[]).of("digest-mismatch").len(), 2);
    assert_has(&project.run(&["check"]).stdout, "1 item needs attention");
}
