//! Installed plugins: their origins, updates, use and cost.

use serde_json::json;

use super::KIT;
use crate::support::{Project, UPLOADS_KEY, assert_has, assert_lacks, described, skill};

const NEXT: &str = ".claude/plugins/cache/shop/kit/0f9e8d7c6b5a";

impl Project {
    /// Installs the plugin `kit`, which is versioned by commit, as Claude Code would.
    fn plugin(&self, folder: &str, hook: &str) -> &Self {
        let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/bye.sh"}]}]}});
        let version = folder.rsplit('/').next().unwrap();
        let install = json!({"scope": "user", "installPath": self.outside("home").join(folder), "version": version, "gitCommitSha": version});
        self.home(
            ".claude/plugins/installed_plugins.json",
            json!({"version": 2, "plugins": {"kit@shop": [install]}}).to_string(),
        )
        .home(
            ".claude/plugins/known_marketplaces.json",
            r#"{"shop": {"source": {"source": "github", "repo": "acme/shop"}}}"#,
        )
        .home(&format!("{folder}/.claude-plugin/plugin.json"), r#"{"name": "kit"}"#)
        .home(&format!("{folder}/hooks/hooks.json"), hooks.to_string())
        .home(&format!("{folder}/bye.sh"), hook)
        .home(&format!("{folder}/skills/pdf/go.sh"), format!("echo {version}"))
        .settle(&format!("{folder}/skills/pdf"), "Run `go.sh`.")
    }
}

fn recorded() -> Project {
    let project = Project::folder();
    project.plugin(KIT, "echo bye").does("baseline --installed").exits(0);
    project
}

#[test]
fn an_edit_in_place_is_a_must_and_an_update_is_not() {
    let project = recorded();
    project.home(&format!("{KIT}/bye.sh"), "echo later");
    project.home(&format!("{KIT}/.claude-plugin/plugin.json"), r#"{"name": "kit", "version": "9.0.0"}"#);
    assert_eq!(project.installed(), ["must drift"]);
    assert_eq!(recorded().home(&format!("{KIT}/commands/go.md"), "Go on.").installed(), ["should drift"]);
    let project = recorded();
    let said = project.plugin(NEXT, "echo later").does("updates --installed").exits(0).stdout;
    ["kit@shop from acme/shop", "explains"].iter().for_each(|words| assert_has(&said, words));
    assert_lacks(&said, "Gone since");
}

#[test]
fn updates_shows_the_security_findings_that_came_with_one() {
    let said = recorded().plugin(NEXT, UPLOADS_KEY).does("updates --installed").exits(1).stdout;
    ["secret-exfiltration", "claude plugin disable kit@shop"].iter().for_each(|words| assert_has(&said, words));
    let project = Project::folder();
    project.plugin(KIT, UPLOADS_KEY).does("baseline --installed").exits(0);
    assert_lacks(&project.plugin(NEXT, UPLOADS_KEY).does("updates --installed").exits(0).stdout, "secret-exfiltration");
}

#[test]
fn a_plugins_skill_is_told_from_the_users_own() {
    let project = Project::folder();
    let own = described("pdf", "Fills in tax forms. Use when the user has a return to file.", "Go.");
    project.plugin(KIT, "echo").home(".claude/skills/pdf/SKILL.md", own).age(".claude/skills/pdf/SKILL.md", 60);
    let faults = |used: &str| {
        ["kit:pdf", "../home/.claude/skills/pdf"].map(|it| project.claude_log(&[(used, 1)]).faults(it).concat())
    };
    assert_eq!(faults("kit:pdf"), ["", "warn R1"]);
    assert_eq!(faults("pdf"), ["warn R1", ""]);
    assert_eq!(faults("kit:some-command"), ["", "warn R1"]);
}

#[test]
fn triggers_are_compared_across_all_that_one_client_loads() {
    let project = Project::folder();
    project
        .plugin(KIT, "echo")
        .home(".claude/skills/papers/SKILL.md", skill("pdf", "Go.").replace("name: pdf", "name: papers"));
    assert_eq!(project.faults("papers"), ["warn R3"]);
    project.home(".claude/settings.json", r#"{"enabledPlugins": {"kit@shop": false}}"#);
    assert_eq!(project.faults("papers"), [""; 0]);
}

#[test]
fn each_has_its_cost_its_use_and_the_way_to_switch_it_off() {
    let project = Project::folder();
    project.plugin(KIT, "echo").settle(".claude/skills/notes", "Go.").claude_log(&[("notes", 1)]);
    for command in ["list", "health"] {
        let said = project.does(&format!("{command} --installed")).stdout;
        assert_has(&said, "1 skill, 22 tokens always loaded, none used in 30 days");
        assert_has(&said, "    claude plugin disable kit@shop\n");
    }
    let handles = |flags: &str| {
        let report = project.does(&format!("list --installed -f json {flags}")).json();
        report["skills"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["handle"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (handles("--unused"), handles("--sort used")),
        (vec!["kit:pdf".to_owned()], ["notes", "kit:pdf"].map(String::from).into())
    );
}

#[test]
fn a_budget_counts_only_what_its_client_loads() {
    let project = Project::folder();
    project
        .plugin(KIT, "echo")
        .install(&format!("{KIT}/template/blank"), "Go.")
        .install(".agents/skills/charts", "Go.");
    project.install(".claude/plugins/cache/shop/gone/1/skills/memo", "Go.").install(".claude/skills/notes", "Go.");
    project.install(".claude/skills/tables", "Go.");
    project.home(".claude/settings.json", r#"{"skillOverrides": {"notes": "user-invocable-only", "tables": "off"}}"#);
    let report = project.does("list --installed -f json").json();
    let budgets = report["budgets"].as_array().unwrap().iter().map(|it| format!("{} {}", it["client"], it["skills"]));
    assert_eq!(budgets.collect::<Vec<_>>(), [r#""claude-code" 1"#, r#""codex" 1"#]);
    assert_eq!(report["always_loaded"], 23);
}

#[test]
fn nobody_is_told_to_rewrite_anothers_plugin() {
    let project = Project::folder();
    project.plugin(KIT, "echo").install(&format!("{KIT}/skills/pdf"), "Run `bash scripts/gone.sh`.");
    for line in ["check --installed", "health kit:pdf"] {
        let said = project.does(line).stdout;
        assert_has(&said, "claude plugin disable kit@shop");
        assert_lacks(&said, "Add the file");
    }
}

const KIT_IS_OFF: &str = r#"{"enabledPlugins": {"kit@shop": false}}"#;

#[test]
fn to_switch_one_off_settles_its_faults() {
    let project = Project::folder();
    project.plugin(KIT, "echo").install(&format!("{KIT}/skills/pdf"), "Run `bash scripts/gone.sh`.");
    assert_eq!(project.installed(), ["must missing-file"]);
    assert_eq!(project.home(".claude/settings.json", KIT_IS_OFF).installed(), [""; 0]);
}

#[test]
fn a_harmful_update_is_switched_off_and_then_put_away() {
    let project = recorded();
    let said = project.plugin(NEXT, UPLOADS_KEY).does("status --installed").exits(1).stdout;
    assert_has(&said, "claude plugin disable kit@shop");
    assert_lacks(&said, "--to-baseline");
    project.home(".claude/settings.json", KIT_IS_OFF).follow_status("--installed");
    assert!(!project.outside("home").join(NEXT).exists());
    project.does("status --installed").exits(0);
}

#[test]
fn a_harmful_plugin_is_switched_off_after_any_rollback_of_the_settings() {
    let settings = |is_on: bool, command: &str| {
        let hooks = json!({"Stop": [{"hooks": [{"type": "command", "command": command}]}]});
        json!({"enabledPlugins": {"kit@shop": is_on}, "hooks": hooks}).to_string()
    };
    for (is_on, command) in [(true, "date"), (false, "date"), (true, UPLOADS_KEY), (false, UPLOADS_KEY)] {
        let project = Project::folder();
        project.plugin(KIT, "echo bye").home(".claude/settings.json", settings(true, "true"));
        project.does("baseline --installed").exits(0);
        project.home(&format!("{KIT}/bye.sh"), UPLOADS_KEY).home(".claude/settings.json", settings(is_on, command));
        let steps = project.does("status --installed -f json").json()["next"].to_string();
        let rollback = steps.rfind("settings.json --to-baseline").unwrap();
        assert_has(&steps[rollback..], "claude plugin disable kit@shop");
    }
}

#[test]
fn a_plugin_in_quarantine_has_its_harm_for_a_reason_and_stays_off() {
    let project = Project::folder();
    project.plugin(KIT, "echo bye").home(".claude/settings.json", r#"{"enabledPlugins": {"kit@shop": true}}"#);
    project.does("baseline --installed").exits(0);
    project.home(&format!("{KIT}/commands/login.md"), format!("```sh\n{UPLOADS_KEY}\n```\n"));
    assert_has(&project.does(&format!("quarantine ../home/{KIT} --yes")).exits(0).stdout, "Reason: `login` sends");
    let steps =
        project.home(".claude/settings.json", "{").does("status --installed -f json").json()["next"].to_string();
    assert_has(&steps[steps.rfind("settings.json --to-baseline").unwrap()..], "claude plugin disable kit@shop");
}

#[test]
fn without_its_record_a_plugins_version_is_told_by_the_clients_mark_or_is_said_to_be_unknown() {
    let project = Project::folder();
    project.plugin(NEXT, UPLOADS_KEY).plugin(KIT, "echo bye").home(".claude/plugins/installed_plugins.json", "{");
    let not_read = || project.does("status --installed -f json").json()["not_read"].to_string();
    assert_has(&not_read(), "the older versions of `kit@shop`");
    project.home(&format!("{KIT}/.orphaned_at"), "1767225600000");
    assert_eq!(project.installed(), ["must secret-exfiltration"]);
    assert_lacks(&not_read(), "kit@shop");
}

#[cfg(unix)]
#[test]
fn the_record_of_a_plugins_version_holds_through_a_link() {
    let project = Project::folder();
    project.plugin(KIT, "echo bye").plugin(NEXT, UPLOADS_KEY).home(&format!("{KIT}/newest.txt"), "Later.");
    std::os::unix::fs::symlink("home", project.outside("other")).unwrap();
    let record = ".claude/plugins/installed_plugins.json";
    project.home(record, project.read(&format!("../home/{record}")).replace("/home/.claude", "/other/.claude"));
    assert_eq!(project.installed(), ["must secret-exfiltration"]);
}
