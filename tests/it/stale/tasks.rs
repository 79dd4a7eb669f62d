use super::{GONE, assert_rows, audited, changed, every_kind, faults, faults_every_way, hook, replacement};

const MUST: &str = "must missing-task";
const SHOULD: &str = "should missing-task";

fn package(name: &str, script: &str) -> String {
    format!(r#"{{"name": "{name}", "scripts": {{"{script}": "eslint .", "test": "vitest"}}}}"#)
}

#[test]
fn a_renamed_script_is_missed_by_every_kind_of_unit() {
    let mut units = every_kind("Run `npm run lint` before each commit.");
    units.push((".claude/settings.json", hook("npm run lint")));
    for (path, text) in units {
        let base = [(path, text.as_str()), ("package.json", &package("app", "lint"))];
        let project = changed(&base, &[("package.json", &package("app", "check"))]);
        assert_eq!(replacement(&project.compare(), "missing-task"), "check", "{path}");
        assert_eq!(faults_every_way(&project), [MUST], "{path}");
    }
}

#[test]
fn a_workspaces_script_is_looked_for_in_its_own_package() {
    let rows = [
        ("`pnpm --filter @acme/web lint`", MUST),
        ("`pnpm -F web run lint`", MUST),
        ("`pnpm -C apps/web lint`", MUST),
        ("`npm run lint -w apps/web`", MUST),
        ("`npm --prefix apps/web run lint`", MUST),
        ("`yarn workspace @acme/web lint`", MUST),
        ("`bun run --filter @acme/web lint`", MUST),
        ("`cd apps/web && bun run lint`", MUST),
        ("~~`pnpm -F web run lint`~~", ""),
        ("`yarn lint`", ""),
        ("`pnpm -r lint`", ""),
        ("`pnpm --filter @acme/web test`", ""),
        ("`npm run lint -w apps/web --if-present`", ""),
    ];
    assert_rows(&rows, |text| {
        let [top, web] = [package("app", "lint"), package("@acme/web", "lint")];
        let base = [("AGENTS.md", text), ("package.json", &top), ("apps/web/package.json", &web)];
        changed(&base, &[("apps/web/package.json", &package("@acme/web", "check"))]).compare()
    });
}

#[test]
fn a_package_or_a_makefile_that_is_gone_is_one_item() {
    let text = "Run `make lint` and `make test`, then `pnpm -F web lint` and `pnpm -F web test`.\n";
    let web = package("web", "lint");
    let base = [("AGENTS.md", text), ("Makefile", "lint:\n\ttrue\ntest:\n\ttrue\n"), ("ui/package.json", &web)];
    assert_eq!(faults(&changed(&base, &[("Makefile", GONE)]).compare()), [MUST]);
    assert_eq!(faults(&changed(&base, &[("ui/package.json", &package("site", "lint"))]).compare()), [MUST]);
}

#[test]
fn targets_and_recipes_are_followed_through_includes_and_aliases() {
    let rules = "lint:\n\truff check .\n";
    let base = [("CLAUDE.md", "Run `make -j4 lint`.\n"), ("Makefile", "include mk/a.mk\n"), ("mk/a.mk", rules)];
    let project = changed(&base, &[("mk/a.mk", ".PHONY: lint\ncheck:\n\truff check .\n")]);
    assert_eq!(replacement(&project.compare(), "missing-task"), "check");
    assert_eq!(faults_every_way(&project), [MUST]);
    assert_eq!(faults(&changed(&base, &[("Makefile", rules), ("mk", GONE)]).compare()), [""; 0]);
    assert_eq!(faults(&changed(&base, &[("mk/a.mk", "%:\n\tjust $@\n")]).compare()), [""; 0]);

    let base = [("CLAUDE.md", "Run `just lint src`.\n"), ("justfile", "lint dir:\n  ruff check {{dir}}\n")];
    let renamed = "check dir:\n  ruff check {{dir}}\n";
    assert_eq!(replacement(&changed(&base, &[("justfile", renamed)]).compare(), "missing-task"), "check");
    let aliased = format!("alias lint := check\n{renamed}");
    assert_eq!(faults(&changed(&base, &[("justfile", &aliased)]).compare()), [""; 0]);
}

#[test]
fn a_full_audit_reports_a_task_that_nothing_defines() {
    let rows = [
        ("Run `npm run typecheck`.", SHOULD),
        ("```bash\npnpm db:migrate  # Generates the tables\n```", SHOULD),
        ("Run `make docs`.", SHOULD),
        ("Run `just docs`.", SHOULD),
        ("Run `npm run lint`, `npm test`, `npm ci`, `pnpm run`, `make all`, `make` and `just all`.", ""),
        ("In the web app, run `npm run bundle`.", ""),
        ("Run `pnpm tsc`, `yarn prisma generate`, `bun test` and `bun run tool.ts`.", ""),
        ("Run `npm run <script>`, `npm run test:*` or `make $TARGET`.", ""),
        ("Never run `npm run deploy`.", ""),
        ("Use the package's own check, e.g. `npm run verify`.", ""),
        ("```\nmake sure that it works\n```", ""),
        ("Run `cd ../other && make docs`.", ""),
    ];
    assert_rows(&rows, |text| {
        audited(&[
            ("CLAUDE.md", text),
            ("package.json", &package("app", "lint")),
            ("web/package.json", &package("web", "bundle")),
            ("Makefile", "all:\n\ttrue\n"),
            ("justfile", "all:\n  true\n"),
        ])
    });
}

#[test]
fn a_project_of_another_kind_has_no_scripts() {
    let text = ("AGENTS.md", "Run `npm run lint` and `npm test`.\n");
    assert_eq!(faults(&audited(&[text, ("Cargo.toml", "\n")])), [SHOULD]);
    assert_eq!(faults(&audited(&[text])), [""; 0]);
    let text = ("AGENTS.md", "Run `make check`.\n");
    assert_eq!(faults(&audited(&[text, ("pyproject.toml", "\n"), ("CMakeLists.txt", "\n")])), [""; 0]);
}

#[test]
fn a_script_that_was_named_after_its_program_falls_back_to_it() {
    let needs = r#""devDependencies": {"typescript": "5"}"#;
    let remove = |command: &str, script: &str, after: &str| {
        let before = format!(r#"{{"scripts": {{"tsc": "{script}"}}, {needs}}}"#);
        let base = [("AGENTS.md", command), ("package.json", &before)];
        changed(&base, &[("package.json", &format!("{{{after}}}"))]).compare()
    };
    assert_rows(&[("`yarn tsc`", ""), ("`npm run tsc`", MUST)], |command| remove(command, "tsc", needs));
    assert_eq!(faults(&remove("`yarn tsc`", "tsc --noEmit", needs)), [SHOULD]);
    assert_eq!(faults(&remove("`yarn tsc`", "tsc", "")), [SHOULD]);
}
