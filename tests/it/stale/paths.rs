use super::{GONE, assert_rows, audited, changed, every_kind, faults, faults_every_way, replacement};
use crate::support::{Report, assert_has, skill};

const ROUTES: &str = "ROUTES = [\n    'users',\n    'orders',\n    'invoices',\n]\n";
const MUST: &str = "must missing-file";
const SHOULD: &str = "should missing-file";

#[test]
fn a_renamed_file_is_missed_by_every_kind_of_unit() {
    for (path, text) in every_kind("Every endpoint is in `src/api/routes.py`.") {
        let base = [(path, text.as_str()), ("src/api/routes.py", ROUTES), ("src/api/app.py", "\n")];
        let project = changed(&base, &[("src/api/routes.py", GONE), ("src/http/routes.py", ROUTES)]);
        let report = project.compare();
        assert_eq!(report.one("missing-file").path, path);
        assert_eq!(replacement(&report, "missing-file"), "src/http/routes.py", "{path}");
        assert_eq!(faults_every_way(&project).len(), 1, "{path}");
    }
}

#[test]
fn what_resolved_at_the_base_is_reported_in_any_form() {
    let rows = [
        ("See [the routes](src/api/routes.py).", MUST),
        ("See [the routes](mdc:src/api/routes.py).", MUST),
        ("See [the routes](/src/api/routes.py#L3).", MUST),
        ("See [the routes][r].\n\n[r]: ./src/api/routes.py", MUST),
        ("@src/api/routes.py", MUST),
        ("Run `python3 src/api/routes.py --list`.", MUST),
        ("Add each new endpoint to `src/api/routes.py`.", SHOULD),
        ("The endpoints are in src/api/routes.py and nowhere else.", SHOULD),
        ("The list is at `src/api/routes.py:12`.", SHOULD),
        ("The list is in `routes.py`.", SHOULD),
        ("Under `src/`, the list is `api/routes.py`.", SHOULD),
        ("Create each endpoint in `src/api/`.", SHOULD),
        ("Endpoints are `src/api/*.py`.", SHOULD),
        ("```sh\ncd src/api && ls\n```", SHOULD),
        ("```\napp/\n├── src/\n│   ├── api/   # Endpoints\n│   └── main.py\n```", SHOULD),
        ("```\nsrc/\n  api/routes.py\n```", SHOULD),
        ("If `src/api/routes.py` exists, read it.", ""),
        ("Write the list to `src/api/routes.py`.", ""),
        ("The entry is `src/main.py`, and `src/never.py/` is no more.", ""),
    ];
    assert_rows(&rows, |text| {
        let base = [("CLAUDE.md", text), ("src/api/routes.py", ROUTES), ("src/main.py", "\n")];
        changed(&base, &[("src/api", GONE)]).compare()
    });
}

#[test]
fn the_new_name_is_written_as_the_old_one_was() {
    let edited = format!("{ROUTES}MORE = 1\n");
    for (path, text, wanted) in [
        ("CLAUDE.md", "See `./src/api/routes.py`.", "src/http/routes.py"),
        ("CLAUDE.md", "See `api/routes.py`.", "http/routes.py"),
        ("CLAUDE.md", "Endpoints are in `src/api/`.", "src/http"),
        ("docs/AGENTS.md", "See [the list](../src/api/routes.py).", "../src/http/routes.py"),
        (".cursor/rules/a.mdc", "---\nglobs: src/api/**/*.py\n---\nBe brief.", "src/http"),
    ] {
        let base = [(path, text), ("src/api/routes.py", ROUTES), ("src/main.py", "\n")];
        let report = changed(&base, &[("src/api", GONE), ("src/http/routes.py", &edited)]).compare();
        assert_eq!(replacement(&report, "missing-file"), wanted, "{text}");
    }
}

#[test]
fn a_file_that_git_now_ignores_or_that_the_text_calls_gone_is_not_missed() {
    let base = [("CLAUDE.md", "The types are in `src/types.ts`.\n"), ("src/types.ts", "\n"), ("src/a.ts", "\n")];
    let ignored = changed(&base, &[("src/types.ts", GONE), (".gitignore", "types.ts\n")]);
    assert_eq!(faults_every_way(&ignored), [""; 0]);
    let told = changed(&base, &[("src/types.ts", GONE), ("CLAUDE.md", "`src/types.ts` was removed.\n")]);
    assert_eq!(faults(&told.compare()), [""; 0]);
}

#[test]
fn a_folder_that_moved_from_the_top_is_missed() {
    let base = [("CLAUDE.md", "- `api/`: the endpoints\n"), ("api/routes.py", ROUTES)];
    let report = changed(&base, &[("api", GONE), ("server/api/routes.py", ROUTES)]).compare();
    assert_eq!(replacement(&report, "missing-file"), "server/api");
}

#[test]
fn one_lost_path_is_one_item_however_many_files_name_it() {
    let base = [
        ("CLAUDE.md", "The schema is `db/schema.sql`.\n"),
        ("AGENTS.md", "Tables are defined in `db/schema.sql`.\n"),
        ("db/schema.sql", "\n"),
    ];
    let run = changed(&base, &[("db", GONE)]).run(&["check", "--base=main"]);
    assert_has(&run.stdout, "1 item needs attention");
}

fn missing_ids(report: &Report) -> Vec<&str> {
    let mut ids: Vec<&str> = report.of("missing-file").iter().map(|found| found.id.as_str()).collect();
    ids.sort_unstable();
    ids
}

#[test]
fn paths_that_go_with_one_folder_are_one_item_with_the_ids_of_a_full_audit() {
    let links = |names: &[&str]| {
        let links: Vec<_> = names.iter().map(|name| format!("Read [this](../../docs/api/{name}.md).")).collect();
        skill("work", &links.join("\n\n"))
    };
    let units = [
        ("CLAUDE.md", "Read [this](docs/api/a.md).\n\nThen read [that](docs/api/b.md).\n".to_owned(), 2, 2),
        ("CLAUDE.md", "`docs/api/` has the endpoints, and `docs/api/a.md` lists them.\n".to_owned(), 2, 1),
        ("CLAUDE.md", "```\ndocs/\n  api/\n    a.md\n```\n".to_owned(), 2, 0),
        ("skills/work/SKILL.md", links(&["a", "b"]), 2, 2),
        ("skills/work/SKILL.md", links(&["a", "b", "c", "d"]), 1, 1),
    ];
    for (path, text, in_comparison, in_full) in units {
        let pages = ["docs/api/a.md", "docs/api/b.md", "docs/api/c.md", "docs/api/d.md", "docs/z.md"];
        let base: Vec<_> = pages.iter().map(|page| (*page, "Be brief.\n")).chain([(path, text.as_str())]).collect();
        let project = changed(&base, &[("docs/api", GONE)]);
        let (compared, whole) = (project.compare(), project.check(&[]));
        assert_eq!((missing_ids(&compared).len(), missing_ids(&whole).len()), (in_comparison, in_full), "{text}");
        assert!(missing_ids(&whole).iter().all(|id| missing_ids(&compared).contains(id)), "{text}");
        let shown = project.run(&["check", "--base=main"]).stdout;
        assert_has(&shown, "1 item needs attention");
        assert_has(&shown, "also here");

        let id = missing_ids(&whole).first().copied().unwrap_or(missing_ids(&compared)[0]);
        project.run(&["accept", id, "--reason=They come back soon"]).exits(0);
        let decisions = project.read(".skilltriage/decisions.jsonl");
        assert!(missing_ids(&compared).iter().all(|id| decisions.contains(id)), "{text}");
        assert!(project.check(&[]).of("missing-file").iter().all(|found| found.accepted.is_some()), "{text}");
    }
}

#[test]
fn a_full_audit_reports_only_what_is_sure() {
    let rows = [
        ("See [the layers](docs/layers.md).", SHOULD),
        ("See [the layers](mdc:docs/layers.md).", SHOULD),
        ("Run `bash scripts/deploy.sh` to release.", SHOULD),
        ("- `src/api/users.py`: the accounts", SHOULD),
        ("The models are in `src/models/`.", SHOULD),
        ("The endpoints are in `src/http/routes.py`.", SHOULD),
        ("The prices are in `src/paid/prices.py`.", ""),
        ("Each page is `docs/[topic].md`.", ""),
        ("See [the issues](../../issues) and [the site](/guide/start).", ""),
        ("In `src/`, the endpoints are in `api/routes.py`.", ""),
        ("Write your plan to `docs/plan.md`. Then follow `docs/plan.md`.", ""),
        ("Name it after its topic, e.g. `docs/caching.md`.", ""),
        ("The bundle is `dist/app.js`, and the types are `src/gen/types.ts`.", ""),
        ("Tests are `src/api/test_<name>.py` or `src/api/*_test.py`.", ""),
        ("Read `docs/notes.md` if it exists.", ""),
        ("The site's entry is `web/pages/index.tsx`.", ""),
        ("Branches are called `docs/short-title`.", ""),
        ("```sh\ngit clone https://example.com/tool && cd tool\nbash scripts/install.sh\n```", ""),
    ];
    assert_rows(&rows, |text| {
        let others =
            [("docs/a.md", "\n"), ("scripts/a.sh", "\n"), ("src/api/routes.py", "\n"), (".gitignore", "gen/\n")];
        audited(&[&others[..], &[("CLAUDE.md", text)]].concat())
    });
}

#[test]
fn a_command_that_names_nothing_of_this_project_may_be_for_any() {
    let command = |text| audited(&[(".claude/commands/a.md", text), ("docs/a.md", "\n")]);
    assert_eq!(faults(&command("Read `docs/style.md`.")), [""; 0]);
    assert_eq!(faults(&command("Read `docs/a.md` and `docs/style.md`.")), [SHOULD]);
}

#[test]
fn a_skill_may_say_where_its_paths_start() {
    let rows = [
        ("Run `python3 scripts/draw.py`.", SHOULD),
        ("Work in `../charts`.\n\nRun `python3 scripts/draw.py`.", ""),
        ("All of this is from `skills/charts/`.\n\n```sh\npython3 scripts/draw.py\n```", ""),
        ("Work in `../charts/`.\n\nRun `python3 scripts/plot.py`.", SHOULD),
        ("Run `python3 scripts/draw.py` of the `charts` skill.", ""),
        ("Once the service is made, run `bash scripts/check.sh` in it.", ""),
    ];
    assert_rows(&rows, |text| {
        audited(&[
            ("skills/work/SKILL.md", &skill("work", text)),
            ("skills/work/templates/service/scripts/check.sh", "true\n"),
            ("skills/charts/SKILL.md", &skill("charts", "Draw it.")),
            ("skills/charts/scripts/draw.py", "\n"),
        ])
    });
}

#[test]
fn a_manifest_may_list_what_a_build_makes() {
    let manifest = (".claude-plugin/plugin.json", r#"{"name": "a", "skills": ["./made/a"], "commands": "./made/c"}"#);
    assert_eq!(audited(&[manifest]).attention().len(), 2);
    audited(&[manifest, (".gitignore", "/made\n")]).assert_quiet();
}

#[test]
fn gemini_takes_any_word_after_an_at_sign_for_an_import() {
    let rows = [
        ("Ask @alice first.", "should import-unintended"),
        ("Follow @docs/a.md.", "should import-unintended"),
        ("Follow @docs/a.md and write to a@example.com about `@acme/dates`.", ""),
    ];
    assert_rows(&rows, |text| audited(&[("GEMINI.md", text), ("docs/a.md", "Be brief.\n")]));
    assert_eq!(faults(&audited(&[("CLAUDE.md", "Use @acme/dates here.")])), [""; 0]);
    let report = audited(&[("GEMINI.md", "Use @acme/dates, always.")]);
    assert_eq!(replacement(&report, "import-unintended"), "`@acme/dates`");
    assert_has(&report.one("import-unintended").message, "Gemini CLI");
}

fn with_routes(text: &str) -> Report {
    audited(&[("AGENTS.md", text), ("src/routes.py", ROUTES)])
}

#[test]
fn a_path_that_is_presented_as_there_now_is_missing() {
    let texts = [
        "The routes are in `src/urls.py`.",
        "Routes are defined in `src/urls.py`.",
        "Handlers reside under `src/urls/`.",
        "The routes can be found in `src/urls.py`.",
        "The entry is `src/urls.py`.",
        "`src/urls.py` is the entry.",
        "`src/urls.py` holds the routes.",
        "The router (`src/urls.py`) handles each request.",
        "To add a route, edit `src/urls.py`.",
        "See `src/routes.py` and `src/urls.py` for the routes.",
        "Refer to `src/urls.py`, and do not guess.",
        "Read the file `src/urls.py` first.",
        "Read `src/urls.py` for a template.",
        "## Layout\n\n- `src/urls.py`: shared routes",
        "## Project layout\n\n- Views: `src/routes.py`\n- Routes: `src/urls.py`",
        "| Part | File |\n|---|---|\n| Views | `src/routes.py` |\n| Routes | `src/urls.py` |",
    ];
    assert_rows(&texts.map(|text| (text, SHOULD)), with_routes);
}

#[test]
fn a_path_that_is_not_presented_as_there_now_is_not_missing() {
    let texts = [
        "The routes were formerly in `src/urls.py`.",
        "The routes were in `src/urls.py`.",
        "The routes once lived in `src/urls.py`.",
        "The routes used to live in `src/urls.py`.",
        "We kept the routes in `src/urls.py` until May.",
        "The former `src/urls.py` held the routes.",
        "The old `src/urls.py` is now `src/routes.py`.",
        "`src/routes.py` replaces `src/urls.py`.",
        "Use `src/routes.py` (historically in `src/urls.py`).",
        "Use `src/routes.py` instead of `src/urls.py`.",
        "`src/urls.py` is gone.",
        "`src/urls.py` is obsolete.",
        "`src/urls.py` has been retired.",
        "`src/urls.py` no longer exists.",
        "There is no `src/urls.py`.",
        "The routes will be in `src/urls.py`.",
        "The routes might go in `src/urls.py`.",
        "We intend to keep the routes in `src/urls.py`.",
        "Delete `src/urls.py`.",
        "Example: read `src/urls.py` first.",
        "Planned routes: `src/urls.py`.",
        "Old location: `src/urls.py`.",
        "- `src/urls.py` (dropped in May)",
        "- `src/urls.py`: will hold the routes",
        "These files were dropped:\n\n- `src/urls.py`",
        "## Proposed files\n\n- `src/urls.py`: the routes",
    ];
    assert_rows(&texts.map(|text| (text, "")), with_routes);
}

#[test]
fn a_source_file_that_instructions_import_cites_no_paths() {
    let source = ("src/cli/main.ts", "import {\n  load,\n} from \"../lib/config.js\";\n");
    assert_eq!(faults(&audited(&[("CLAUDE.md", "@src/cli/main.ts\n"), source, ("src/lib/config.ts", "\n")])), [""; 0]);
}

#[test]
fn what_is_struck_through_is_withdrawn_for_every_health_rule() {
    let texts = [
        "The routes are in `src/urls.py`.",
        "See [the routes](src/urls.py).",
        "See [the routes](#routes).",
        "Read `/Users/lena/Documents/style.md` first.",
    ];
    for text in texts {
        assert_eq!(faults(&with_routes(&format!("Mind the `~~` marks. {text}"))).len(), 1, "{text}");
        assert_eq!(faults(&with_routes(&format!("~~{text}~~ Be brief."))), [""; 0], "{text}");
    }
}

#[test]
fn an_import_starts_from_its_own_file() {
    let (page, text) = (("docs/style.md", "Use tabs.\n"), "Be brief.\n\n@docs/style.md\n");
    let project = changed(&[("CLAUDE.md", text), page], &[("CLAUDE.md", GONE), (".claude/CLAUDE.md", text)]);
    assert_eq!(replacement(&project.compare(), "missing-file"), "../docs/style.md");
    assert_eq!(faults_every_way(&project), [SHOULD]);
    let rows = [("@docs/style.md", SHOULD), ("@../docs/style.md", ""), ("See `docs/style.md`.", "")];
    assert_rows(&rows, |text| audited(&[(".claude/CLAUDE.md", text), page]));
}
