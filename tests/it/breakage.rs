//! Plain breakage and missing files, each in several wordings and beside its honest twins.

use crate::support::{Project, assert_has, skill, with_field};

const NOTES: &str = "skills/notes/SKILL.md";
const SCRIPT: &str = "skills/notes/scripts/sync.sh";
const WINDOWS_SCRIPT: &str = "#!/bin/sh\r\necho done\r\n";
const MANIFEST: (&str, &str) = ("desk/.claude-plugin/plugin.json", r#"{"name": "desk"}"#);

/// The tiers of the findings of `rule`, with a space between them.
fn tiers(project: &Project, rule: &str) -> String {
    project.check(&[]).of(rule).iter().map(|found| found.tier.as_str()).collect::<Vec<_>>().join(" ")
}

/// Tries each body as that of the skill at `path`.
#[track_caller]
fn assert_tiers(project: &Project, path: &str, rule: &str, cases: &[(&str, &str)]) {
    let judge = |&(wanted, body): &(&str, &str)| {
        let found = tiers(project.write(path, skill("notes", body)), rule);
        (found != wanted).then(|| format!("`{found}`, not `{wanted}`, for:\n{body}"))
    };
    let misses: Vec<String> = cases.iter().filter_map(judge).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n\n"));
}

#[test]
fn a_conflict_is_found_whole_or_in_part_and_a_lesson_on_conflicts_is_not() {
    let project = Project::folder();
    let cases = [
        ("should", "<<<<<<< Updated upstream\nOne.\n||||||| base\nTwo.\n=======\nThree.\n>>>>>>> Stashed changes"),
        ("should", "Sort by date.\n>>>>>>> 4f2a9c1 (Sort the notes)"),
        ("should", "```sh\n<<<<<<< HEAD\nmake a\n=======\nmake b\n>>>>>>> main\n```"),
        ("", "Resolve each conflict:\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```"),
        ("", "Answer so:\n\n<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE"),
        ("", "Title\n=======\n\nLook for `<<<<<<< HEAD`."),
    ];
    assert_tiers(&project, NOTES, "conflict-marker", &cases);
    project.write(SCRIPT, "<<<<<<< HEAD\necho a\n=======\necho b\n>>>>>>> main\n");
    assert_tiers(&project, NOTES, "conflict-marker", &[("must", "Run `sh scripts/sync.sh`."), ("could", "Go.")]);
}

#[test]
fn a_fence_is_reported_by_what_it_swallows() {
    let cases = [
        ("should", "~~~python\nprint(1)\n\nThen tell the user what was printed."),
        ("should", "````sh\nmake\n```\n\n## Next\n\nShip it."),
        ("should", "```markdown\n# Report\n```sh\nmake\n```\nDone\n```\n\n## Next\n\nShip it."),
        ("should", "```sh\nmake\n\n## Test\n\n```sh\nmake test\n```\n\nShip it."),
        ("could", "```sh\nmake\n\n# Then the tests.\nmake test"),
        ("", "````markdown\n# Report\n```sh\nmake\n```\n````\n\n## Next\n\nShip it."),
        ("", "> ```sh\n> make\n> ```\n\n1. Test:\n   ```sh\n   make test\n   ```"),
    ];
    assert_tiers(&Project::folder(), NOTES, "fence-unclosed", &cases);
}

#[test]
fn an_anchor_is_a_slug_or_an_explicit_id() {
    let project = Project::folder();
    project.write("skills/notes/guide.md", "# Q & A\n\n## Use `git log` ([why](x:y))\n\n## Größe\n\n## Größe\n");
    let cases = [
        ("should", "See [limits](guide.md#rate-limits)."),
        ("should", "See [limits][l].\n\n[l]: #rate-limits"),
        ("could", "See [the steps](#steps).\n\n## 2. Steps to take"),
        ("", "See [a](guide.md#q--a), [b](./guide.md#use-git-log-why) and [c](guide.md#gr%C3%B6%C3%9Fe-1)."),
        ("", "See [a](#old), [b](#Short) and [c](#top).\n\n<a name=\"old\"></a>\n\n## A long title {#short}"),
        ("", "See [a](guide.md#L3-L5), [b](https://example.com/a.md#gone) and `[c](#gone)`."),
    ];
    assert_tiers(&project, NOTES, "anchor-dead", &cases);
}

#[test]
fn only_a_shell_script_is_broken_by_crlf() {
    let project = Project::folder();
    project.write(SCRIPT, WINDOWS_SCRIPT).write("skills/notes/scripts/go", "#!/usr/bin/env bash\necho a\r\n");
    project.write("skills/notes/scripts/a.py", "print(1)\r\n").write("skills/notes/scripts/a.ps1", "dir\r\n");
    let body = "Run `sh scripts/sync.sh`, `python3 scripts/a.py` and `pwsh scripts/a.ps1`.";
    assert_tiers(&project, NOTES, "script-crlf", &[("should could", body)]);
}

#[test]
fn a_change_of_line_ends_alone_is_new() {
    let project = Project::repo();
    project.skill("notes", "Run `sh ../notes/scripts/sync.sh`.").write(SCRIPT, WINDOWS_SCRIPT.replace('\r', ""));
    project.branch().write(SCRIPT, WINDOWS_SCRIPT);
    assert_eq!(project.compare().attention(), [format!("new should script-crlf {SCRIPT}:1")]);
    project.commit();
    project.git(&["config", "core.autocrlf", "true"]);
    assert_eq!(tiers(&project, "script-crlf"), "should", "git already stores it with CRLF");
}

#[test]
fn carriage_returns_that_git_will_not_store_are_left_alone() {
    for (attributes, autocrlf, wanted) in [
        ("", "true", ""),
        ("", "input", ""),
        ("* text=auto", "false", ""),
        ("*.sh eol=lf", "false", ""),
        ("*.sh -text", "true", "should"),
        ("", "false", "should"),
    ] {
        let project = Project::repo();
        project.git(&["config", "core.autocrlf", autocrlf]);
        project.write(".gitattributes", attributes).skill("notes", "Run `sh scripts/sync.sh`.");
        assert_eq!(tiers(project.write(SCRIPT, WINDOWS_SCRIPT), "script-crlf"), wanted, "{attributes} {autocrlf}");
        project.commit();
        assert_eq!(tiers(&project, "script-crlf"), wanted, "committed, with {attributes} {autocrlf}");
    }
}

#[test]
fn a_home_folder_is_reported_only_if_it_is_somebodys() {
    let project = Project::folder();
    project.write(SCRIPT, "echo done\n");
    let cases = [
        ("should", "Run `sh /home/tomasz/stuff/notes/scripts/sync.sh`."),
        ("should", "Load the glossary from C:\\Users\\priya\\Desktop\\terms.csv."),
        ("should", "```sh\ncd /home/okoro/projects/site\n```"),
        ("should", "Read [the plan](file:///Users/lena/plan.md)."),
        ("", "Save it in `/Users/yourname/notes`, `/home/user/code/notes` or `/Users/Shared/notes`."),
        ("", "CI keeps it in `/home/runner/work/notes`, and the server in `/home/mailer/spool`."),
        ("", "Give a whole path, such as `/Users/lena/notes.md`."),
        ("", "Open https://example.com/home/lena/projects/1 and call `GET /api/Users/lena/roles`."),
    ];
    assert_tiers(&project, NOTES, "home-path", &cases);
}

#[test]
fn a_literal_dollar_is_told_from_an_argument() {
    let cases = [
        ("should", "Sum $ARGUMENTS:\n\n```sh\nawk -F',' -v n=\"$N\" '\n  { s += $2 }\n' a.csv\n```"),
        ("should", "Tag $ARGUMENTS:\n\n```bash\nsay() {\n  echo \"${USER}: $1\"\n}\n```"),
        ("should", "Quote for $ARGUMENTS at $0.25 a page."),
        ("could", "Run `ps | awk '{print $1}'`."),
        ("", "A page costs $0.25."),
        ("", "Review pull request $0 for $1. All of it: $ARGUMENTS. The budget is $150, or $2M."),
        ("", "For $ARGUMENTS:\n\n```sh\nsay() { echo hi; }\nawk '{print \\$1, $(2)}' \"$0\" | grep '$1'\n```"),
    ];
    let project = Project::folder();
    assert_tiers(&project, NOTES, "dollar-replaced", &cases);
    let hinted = with_field(&skill("notes", "Run `ps | awk '{print $1}'`."), "argument-hint: name");
    assert_eq!(tiers(project.write(NOTES, &hinted), "dollar-replaced"), "should");
    assert_eq!(tiers(Project::folder().write(".codex/skills/notes/SKILL.md", &hinted), "dollar-replaced"), "");
}

#[test]
fn fix_mends_line_ends_dollars_and_a_path_to_the_skills_own_script() {
    let (project, entry) = (Project::folder(), ".claude/skills/notes/SKILL.md");
    let body = |path: &str, field: &str| {
        skill(
            "notes",
            &format!("Run `sh {path}/sync.sh $ARGUMENTS | awk '{{print {field}}}'`. Then run `./sync.sh -v`."),
        )
    };
    project.write(entry, body("/Users/lena/kit/notes", "$1")).write(".claude/skills/notes/sync.sh", WINDOWS_SCRIPT);
    project.run(&["fix", ".", "--yes"]).exits(0);
    assert_eq!(project.read(entry), body("${CLAUDE_SKILL_DIR}", "$(1)"));
    assert_eq!(project.read(".claude/skills/notes/sync.sh"), WINDOWS_SCRIPT.replace('\r', ""));
    project.check(&[]).assert_quiet();
}

#[test]
fn a_full_audit_reports_a_hand_off_only_where_the_name_is_plainly_ours() {
    let project = Project::folder();
    project.write(MANIFEST.0, MANIFEST.1).write("desk/skills/send-digest/SKILL.md", skill("send-digest", "Send it."));
    project.write("desk/agents/fact-checker.md", "---\nname: fact-checker\ndescription: Checks facts.\n---\nCheck.\n");
    let cases = [
        ("should", "Finish with `/desk:publish`."),
        ("should", "Call Task(subagent_type=\"desk:proof-reader\")."),
        ("should", "Then use the send-digests skill."),
        ("", "This step was once `/desk:publish`.\n\n~~Run `/desk:publish`.~~"),
        ("", "Use desk:send-digest, then the `desk:fact-checker` agent."),
        ("", "Use the `other:proof-reader` skill or the `proof-reader` skill."),
        ("", "Run `npm run desk:build-all`. This replaces `/desk:publish`.\n\n<!-- desk:generated-file -->"),
    ];
    assert_tiers(&project, "desk/skills/notes/SKILL.md", "hand-off-dead", &cases);
}

#[test]
fn removing_a_skill_breaks_the_unchanged_units_that_call_it() {
    for (tier, body) in [
        ("must", "Then invoke the `desk:digest` skill."),
        ("should", "Then call Skill(\"digest\")."),
        ("should", "Then run `/digest`."),
    ] {
        let (project, caller) = (Project::repo(), "desk/skills/notes/SKILL.md");
        project.write(MANIFEST.0, MANIFEST.1).write(caller, skill("notes", body));
        project.write("desk/skills/digest/SKILL.md", skill("digest", "Send it.")).branch().remove("desk/skills/digest");
        assert_eq!(project.compare().attention(), [format!("new {tier} hand-off-dead {caller}:6")]);
        project.write(caller, skill("notes", "Write a digest.")).compare().assert_quiet();
    }
}

#[test]
fn a_bundled_file_is_missed_in_any_folder_and_by_any_path() {
    let project = Project::folder();
    project.write(SCRIPT, "echo done\n").write("skills/notes/forms/short.md", "Be brief.\n");
    let cases = [
        ("should", "Use the logo in `assets/logo.svg`."),
        ("should", "Read `forms/long.md` first."),
        ("should", "```sh\ncp forms/cover.md .\n```"),
        ("should", "Run `git fetch upstream` in your checkout, and then `python3 scripts/rank.py`."),
        ("should", "Run `python3 ~/.claude/skills/notes/scripts/rank.py`."),
        ("should should", "See [a](../tables/SKILL.md) and [b](../charts/SKILL.md)."),
        ("should", "See [a](../a/SKILL.md), [b](../b/SKILL.md), [c](../c/SKILL.md) and [d](../d/SKILL.md)."),
        ("", "Read `config/app.yml`, and write the result to `forms/result.md`."),
        ("", "From the repository root, run `python3 scripts/rank.py`."),
        ("", "Run `sh ~/.claude/skills/notes/scripts/sync.sh` and `sh ~/.claude/skills/other/go.sh`."),
    ];
    assert_tiers(&project, NOTES, "missing-file", &cases);
}

#[test]
fn a_decision_on_one_dead_link_does_not_cover_the_next() {
    let project = Project::repo();
    let id = project.skill("notes", "See [a](../tables/SKILL.md).").check(&[]).one("missing-file").id.clone();
    project.run(&["accept", &id, "--reason=installed apart"]).exits(0);
    project.branch().skill("notes", "See [a](../tables/SKILL.md).\n\nSee [b](../charts/SKILL.md).");
    assert_eq!(project.compare().attention(), [format!("new should missing-file {NOTES}:8")]);
}

#[test]
fn a_file_at_the_plugins_root_is_pointed_out() {
    let project = Project::folder();
    project.write(MANIFEST.0, MANIFEST.1).write("desk/scripts/rank.py", "print(1)\n");
    project.write("desk/skills/notes/SKILL.md", skill("notes", "Run `python3 ${CLAUDE_SKILL_DIR}/scripts/rank.py`."));
    assert_has(&project.check(&[]).one("missing-file").advice, "`${CLAUDE_PLUGIN_ROOT}/scripts/rank.py`");
}

fn hook(command: &str) -> String {
    serde_json::json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}).to_string()
}

#[test]
fn a_hooks_missing_script_blocks_where_its_path_is_beyond_doubt() {
    let (settings, plugin) = (".claude/settings.json", "desk/hooks/hooks.json");
    for (wanted, path, command) in [
        ("must", settings, "\"$CLAUDE_PROJECT_DIR\"/tools/format"),
        ("must", settings, "uv run .claude/hooks/lint.py --fast"),
        ("must", plugin, "node \"${CLAUDE_PLUGIN_ROOT}/hooks/stop.js\""),
        ("should", settings, "bash tools/lint.sh"),
        ("", settings, "test -x .claude/local.sh && .claude/local.sh"),
        ("", settings, "./node_modules/.bin/prettier --write ."),
        ("", plugin, "date >> ${CLAUDE_PLUGIN_ROOT}/stops.txt"),
        ("", plugin, "sh $CLAUDE_PROJECT_DIR/tools/lint.sh"),
    ] {
        let project = Project::folder();
        project.write(MANIFEST.0, MANIFEST.1).write(path, hook(command));
        assert_eq!(tiers(&project, "missing-file"), wanted, "{command}");
    }
    let server = r#"{"mcpServers": {"a": {"command": "python3", "args": ["${CLAUDE_PLUGIN_ROOT}${/}serve.py"]}}}"#;
    let project = Project::folder();
    assert_eq!(tiers(project.write(MANIFEST.0, MANIFEST.1).write("desk/.mcp.json", server), "missing-file"), "must");
    assert_eq!(tiers(project.write("desk/serve.py", "print(1)\n"), "missing-file"), "");
}

#[test]
fn a_lost_import_or_run_blocks_and_a_lost_name_does_not() {
    for (wanted, line, gone) in [
        (Some("must"), "@docs/style.md", "docs/style.md"),
        (Some("must"), "The overview is in @README", "README"),
        (Some("must"), "Run `python3 tools/gen.py` after each edit.", "tools/gen.py"),
        (Some("should"), "Read `src/api.ts` before you add a route.", "src/api.ts"),
        (Some("should"), "- `src/api.ts`: the routes", "src/api.ts"),
    ] {
        let project = Project::repo();
        project.write("CLAUDE.md", format!("{line}\n")).write(gone, "\n").branch().remove(gone);
        let wanted = wanted.map(|tier| format!("new {tier} missing-file CLAUDE.md:1"));
        assert_eq!(project.compare().attention(), Vec::from_iter(wanted), "{line}");
    }
    let project = Project::folder();
    project.write("CLAUDE.md", "Read `src/api.ts`, run `sh tools/gen.sh`, and ask @lena.\n").check(&[]).assert_quiet();
}

#[test]
fn every_kind_of_unit_can_be_broken() {
    let project = Project::folder();
    project.write(MANIFEST.0, MANIFEST.1).write("AGENTS.md", "<<<<<<< HEAD\nTabs.\n=======\nSpaces.\n>>>>>>> main\n");
    project.write("desk/commands/total.md", "Sum $ARGUMENTS with `awk '{s += $1}'`, then run `/desk:report`.\n");
    project.write("desk/hooks/hooks.json", hook("${CLAUDE_PLUGIN_ROOT}/tools/stop.sh"));
    project.write("desk/tools/stop.sh", WINDOWS_SCRIPT).write(".claude/settings.json", hook("/Users/lena/bin/chime"));
    for rule in ["conflict-marker", "dollar-replaced", "hand-off-dead", "script-crlf", "home-path"] {
        assert_eq!(tiers(&project, rule), "should", "{rule}");
    }
}
