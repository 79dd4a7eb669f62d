//! The real examples of the health check's requirements, R1 to R7.

use crate::support::{Project, Run, assert_has, assert_lacks, described, skill, with_field};

#[test]
fn r1_a_forgotten_experiment_is_an_orphan() {
    let project = Project::folder();
    project.settle(".openclaw/skills/claude-code-autonomy", "Set the trust level.");
    project.home(".openclaw/logs/gateway.log", "a private remark\n").age(".openclaw/logs/gateway.log", 45);
    let run = project.does("health claude-code-autonomy --fail-on should").exits(1);
    assert_has(&run.stdout, "[WARN] R1 HIGH -- Orphan skill: not used in the last 30 days");
    assert_lacks(&format!("{run:?}"), "private");
}

fn reprompter() -> Project {
    let project = Project::folder();
    project
        .install(".openclaw/skills/reprompter", "Old.")
        .age(".openclaw/skills/reprompter/SKILL.md", 15)
        .install("clawd/skills/reprompter", "New.");
    project
}

#[test]
fn r2_names_the_copy_that_really_loads() {
    let project = reprompter();
    insta::assert_snapshot!(project.does("health ../home/clawd/skills/reprompter").exits(1).stdout);
    assert_eq!(project.installed(), ["must skill-shadowed"]);
}

#[test]
fn r3_the_worked_figures_are_quiet_and_three_alike_are_one_collision() {
    let project = Project::folder();
    let install = |name: &str, description: &str| {
        _ = project.home(&format!(".openclaw/skills/{name}/SKILL.md"), described(name, description, "Go."))
    };
    install("denizevi-music", "müzik çal, play music, speaker, ses seviyesi, playlist");
    for more in ["", ", ses seviyesi"] {
        install("denizevi", &format!("müzik çal, play music, speaker status, klima, ışık{more}"));
        assert_has(&project.does("health denizevi").exits(0).stdout, "TRIGGER COLLISIONS\n  None");
    }
    for (name, own) in [("one", "papers"), ("two", "news"), ("three", "forums")] {
        install(name, &format!("araştır, research, search, web, find sources, compare, cite, summarise results {own}"));
    }
    let report = project.does("health one").exits(0).stdout;
    assert_has(&report, "[WARN] R3 HIGH -- Trigger overlap 83% between:\n    - one: ");
    assert_has(&report, "Shared terms: araştır, cite, compare, find,");
    assert_eq!(project.installed(), ["should trigger-overlap"]);
}

#[test]
fn r4_three_broken_dependencies() {
    let project = Project::folder();
    project.install(
        ".openclaw/skills/mine",
        "```bash\nbash scripts/analyze.sh\npython references/config_validator.py\nsource .env.skill\n```",
    );
    let report = project.home(".openclaw/skills/mine/references/validate.py", "").does("health mine").exits(1).stdout;
    for file in ["scripts/analyze.sh", "references/config_validator.py", ".env.skill"] {
        assert_has(&report, &format!("[FAIL] R4 HIGH -- Broken dep: {file} referenced but file not found"));
    }
    assert_has(
        &report,
        "Referenced at: SKILL.md line 7 (bash scripts/analyze.sh)\n         Resolved path: ~/.openclaw/skills/mine/scripts/analyze.sh",
    );
}

#[test]
fn r6_names_and_lines_and_never_values() {
    let project = Project::folder();
    let body = "```bash\ncurl -H \"Authorization: Bearer $SUNO_API_KEY\" https://suno.example.com/v1\ncurl -H \"X-API-Key: $SPOTIFY_CLIENT_SECRET\" https://spotify.example.com/v1\necho $HOME ${CLAUDE_SKILL_DIR} $ARGUMENTS $SPOTIFY_CLIENT_SECRET\n```\n```bash example\necho $SAMPLE\n```";
    project.install(".openclaw/skills/music", body);
    for format in ["text", "json"] {
        let report =
            Run::of(project.command(&["health", "music", "-f", format]).env("SUNO_API_KEY", "hunter2")).exits(0).stdout;
        [
            "Missing env var: $SPOTIFY_CLIENT_SECRET not set",
            "SKILL.md line 8, line 9",
            "Env var OK: $SUNO_API_KEY (set)",
        ]
        .iter()
        .for_each(|words| assert_has(&report, words));
        assert_eq!(report.matches("nv var").count(), 2);
        assert_lacks(&report, "hunter2");
    }
    project.home(
        ".openclaw/openclaw.json",
        r#"{"skills": {"entries": {"music": {"env": {"SPOTIFY_CLIENT_SECRET": "x"}}}}}"#,
    );
    assert_has(&project.does("health music").stdout, "Env var OK: $SPOTIFY_CLIENT_SECRET");
}

#[test]
fn r7_adds_what_is_auto_loaded_and_lists_the_rest() {
    let project = Project::folder();
    let words = |count: usize| "word".to_owned() + &" word".repeat(count - 1);
    let cost = |name: &str| project.does(&format!("health {name} -f json")).json()["skills"][0].clone();
    for (name, main, reference, total) in [
        ("denizevi", 2_100, 1_100, "3,200"),
        ("reprompter", 3_800, 1_796, "5,596"),
        ("x-research", 2_200, 800, "3,000"),
    ] {
        let (folder, table) = (
            format!(".openclaw/skills/{name}"),
            "Always read [this](references/api.md).\n\n| For | Read |\n|---|---|\n| Faults | [more](references/more.md) |\n\nIf stuck, read [more](references/more.md) first.\n\n",
        );
        project
            .install(&folder, &format!("{table}word"))
            .home(&format!("{folder}/references/api.md"), words(reference))
            .home(&format!("{folder}/references/more.md"), words(700));
        let short = cost(name)["cost"]["main"].as_u64().unwrap() as usize;
        project.install(&folder, &format!("{table}{}", words(main - short + 1)));
        let report = project.does(&format!("health {name}")).stdout;
        assert_has(&report, &format!("[INFO] R7 LOW -- Token cost: ~{total} tokens loaded per session"));
        assert_has(&report, "On-demand refs: references/more.md (~700 tokens)");
        assert_eq!(report.contains("over the 5,000 token guideline"), name == "reprompter");
    }
}

#[test]
fn several_skills_give_the_table() {
    let project = reprompter();
    project
        .install(".openclaw/skills/denizevi", "Run `bash scripts/a.sh` and `bash scripts/b.sh $HA_TOKEN`.")
        .install(".openclaw/skills/skeall", "See https://docs.parcel.test/a.");
    for (folder, body) in [(".openclaw/skills", "One."), ("clawd/skills", "Two."), (".agents/skills", "Three.")] {
        project.install(&format!("{folder}/x-research"), body);
    }
    insta::assert_snapshot!(project.does("health --installed").exits(1).stdout);
}

#[test]
fn a_folder_works_without_being_installed() {
    let project = Project::folder();
    assert_has(
        &project.skill("notes", "List them.").does("health notes").exits(0).stdout,
        "not in an installed library",
    );
    project.does("health nothing").fails_with(&["`nothing` is no file or folder"]);
}

#[test]
fn in_a_project_it_names_the_copy_that_shadows_it() {
    let project = Project::repo();
    project.install(".claude/skills/notes", "Mine.").write(".claude/skills/notes/SKILL.md", skill("notes", "Ours."));
    for target in ["notes", ".claude/skills/notes"] {
        assert_has(&project.does(&format!("health {target}")).exits(1).stdout, "loads ~/.claude/skills/notes instead");
    }
}

#[test]
fn broken_frontmatter_is_told() {
    let project = Project::folder();
    for (fields, code) in [("description: Lists: all", 0), ("description: \"Lists\n\t- all", 1)] {
        project.home(".claude/skills/notes/SKILL.md", format!("---\nname: notes\n{fields}\n---\nList them.\n"));
        assert_has(&project.does("health notes").exits(code).stdout, "Broken frontmatter");
    }
}

#[test]
fn r1_spares_what_is_new_or_switched_off() {
    let project = Project::folder();
    project.claude_log(&[]).install(".claude/skills/fresh", "Go.").settle(".claude/skills/paused", "Go.");
    project
        .settle(".claude/skills/stale", "Go.")
        .home(".claude/settings.json", r#"{"skillOverrides": {"paused": "off"}}"#);
    assert_eq!(["fresh", "paused", "stale"].map(|name| project.faults(name).concat()), ["", "", "warn R1"]);
}

#[test]
fn r1_honours_openclaws_gates() {
    for (gate, status) in [
        (r#""requires": {"bins": ["no-such-tool"]}"#, "off"),
        (r#""requires": {"anyBins": ["no-such-tool", "nor-this"]}"#, "off"),
        (r#""requires": {"env": ["PARCEL_KEY"]}"#, "off"),
        (r#""requires": {"config": ["voice.enabled"]}"#, "off"),
        (r#""requires": {"config": ["browser.enabled"], "env": ["GIVEN"]}"#, "loads"),
        (r#""requires": {"env": ["PARCEL_KEY"]}, "primaryEnv": "PARCEL_KEY""#, "loads"),
        (r#""requires": {"bins": ["no-such-tool"]}, "always": true"#, "loads"),
    ] {
        let project = Project::folder();
        let settings = r#"{"browser": {"enabled": true}, "voice": {"enabled": false}, "env": {"GIVEN": "1"}, "skills": {"entries": {"notes": {"apiKey": "k"}}}}"#;
        let text = with_field(&skill("notes", "Go."), &format!("metadata: {{\"openclaw\": {{{gate}}}}}"));
        project.home(".openclaw/openclaw.json", settings).home(".openclaw/skills/notes/SKILL.md", text);
        assert_eq!(project.standings("--installed"), [format!(".openclaw/skills/notes openclaw:{status}")], "{gate}");
        project.does("health notes").exits(0);
    }
}

#[test]
fn r1_and_r6_can_be_accepted_and_example_names_are_skipped() {
    let project = Project::folder();
    let body = "```bash\ntool $PARCEL_KEY $YOUR_API_KEY $MY_VAR $ENV_VAR $TOKEN_HERE\n```";
    project.claude_log(&[]).settle(".claude/skills/notes", body);
    assert_eq!(project.faults("notes"), ["warn R1", "warn R6"]);
    for line in project.does("health notes -f json").json()["skills"][0]["checks"].as_array().unwrap() {
        line["id"].as_str().inspect(|id| drop(project.does(&format!("accept {id} --reason seasonal")).exits(0)));
    }
    assert_eq!((project.faults("notes"), project.check(&["--installed"]).notices()), (vec![], String::new()));
}

#[test]
fn a_list_that_is_cut_short_counts_the_rest() {
    let project = Project::folder();
    for number in 0..23 {
        let text = described("notes", &format!("Drafts release notes for team {number}."), "Go.");
        project.home(&format!(".openclaw/skills/notes{number}/SKILL.md"), text);
    }
    let report = project.does("health ../home/.openclaw/skills/notes0").exits(1).stdout;
    assert_has(&report, "    - and 3 more skills\n");
}
