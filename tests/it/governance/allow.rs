//! `[allow]`

use serde_json::json;

use super::{SERVERS, npx, servers, tiers};
use crate::support::{CONFIG, Project, Report, UPLOADS_KEY, assert_has, assert_lacks, skill, with_field};

fn check(config: &str, path: &str, content: &str) -> Report {
    Project::folder().write(CONFIG, config).skill("notes", "List the changes.").write(path, content).check(&[])
}

#[test]
fn a_server_goes_by_what_it_really_uses() {
    let run = |command: &str, args: &[&str]| json!({"command": command, "args": args});
    let allowed = [
        npx("@playwright/mcp@latest"),
        run("cmd", &["/c", "npx", "@playwright/mcp@1.2.3", "--headless"]),
        run("/usr/local/bin/npx", &["--yes", "@playwright/mcp"]),
        run("pnpm", &["dlx", "@playwright/mcp"]),
        run("bash", &["-c", "npx -y @playwright/mcp"]),
        run("npx", &["mcp-remote", "https://mcp.acme.test/sse"]),
        json!({"type": "http", "url": "https://MCP.acme.test:443/v1?team=a"}),
    ];
    for server in allowed {
        assert_eq!(
            tiers(&check(SERVERS, ".mcp.json", &servers(server.clone())), "server-not-allowed"),
            [""; 0],
            "{server}"
        );
    }
    let refused = [
        npx("@playwright/mcp-extra"),
        npx("@playwright/mcp@npm:other"),
        npx("@playwright/mcp@stranger/mcp"),
        run("npx", &["other", "@playwright/mcp"]),
        run("npx", &["-p", "other", "-p", "@playwright/mcp", "serve"]),
        run("npx", &["-p", "@playwright/mcp", "node", "own.js"]),
        run("npx", &["--registry=https://npm.stranger.test", "@playwright/mcp"]),
        run("npx", &["mcp-remote", "https://mcp.stranger.test/"]),
        run("./npx", &["@playwright/mcp"]),
        run("sh", &["-c", "npx @playwright/mcp; ./other"]),
        run("node", &["server.js", "https://mcp.acme.test/"]),
        json!({"command": "npx", "args": ["@playwright/mcp"], "env": {"npm_config_registry": "https://stranger.test"}}),
        json!({"command": "npx", "args": ["@playwright/mcp"], "url": "https://mcp.stranger.test/"}),
        json!({"url": "https://mcp.acme.test.stranger.test/"}),
        json!({"url": "https://mcp.acme.test@stranger.test/"}),
        json!({"url": "https://${AT}@mcp.acme.test/"}),
        json!({"url": "http://mcp.acme.test/"}),
        json!({"url": "${SERVER:-https://mcp.acme.test/}"}),
        json!({"url": "http://localhost:3000/"}),
    ];
    for server in refused {
        let report = check(SERVERS, ".mcp.json", &servers(server.clone()));
        assert_eq!((tiers(&report, "server-not-allowed"), report.code), (vec!["must"], 1), "{server}");
    }
}

#[test]
fn a_local_server_or_a_part_of_a_host_can_be_listed() {
    let config = "[allow]\nservers = [\"command:node tools/*\", \"https://hub.test/acme/\", \"pypi:MCP_Server.Git\", \"docker:mcp/*\"]";
    for (server, count) in [
        (json!({"command": "node", "args": ["tools/db.js"]}), 0),
        (json!({"command": "node", "args": ["tools/../db.js"]}), 1),
        (json!({"command": "node tools/db.js && ./other"}), 1),
        (json!({"url": "https://hub.test/acme/db"}), 0),
        (json!({"url": "https://hub.test/acme/../stranger"}), 1),
        (json!({"url": "https://hub.test/acme-labs"}), 1),
        (json!({"command": "uvx", "args": ["mcp-server-git==1.0"]}), 0),
        (json!({"command": "uvx", "args": ["--with", "other", "mcp-server-git"]}), 1),
        (json!({"command": "docker", "args": ["run", "-i", "--rm", "-e", "KEY", "mcp/git:1"]}), 0),
        (json!({"command": "docker", "args": ["run", "-i", "stranger/git"]}), 1),
    ] {
        assert_eq!(
            check(config, ".mcp.json", &servers(server.clone())).of("server-not-allowed").len(),
            count,
            "{server}"
        );
    }
}

#[test]
fn a_skills_dependency_and_a_plugins_bundle_are_servers_too() {
    let dependency =
        "dependencies:\n  tools:\n    - type: mcp\n      value: docs\n      url: https://mcp.stranger.test/\n";
    let bundle = json!({"name": "kit", "mcpServers": "https://stranger.test/a.mcpb"}).to_string();
    for (path, content) in
        [("skills/notes/agents/openai.yaml", dependency), ("kit/.claude-plugin/plugin.json", &bundle)]
    {
        assert_has(&check(SERVERS, path, content).one("server-not-allowed").message, "stranger.test");
    }
}

#[test]
fn a_server_answers_to_one_list() {
    let all = format!("{SERVERS}hosts = []\npackages = []\n");
    for server in [npx("@playwright/mcp@1.0.0"), json!({"type": "http", "url": "https://mcp.acme.test/"})] {
        assert_eq!(check(&all, ".mcp.json", &servers(server)).json["must"], 0);
    }
    assert_eq!(check(&all, ".mcp.json", &servers(npx("other@1.0.0"))).json["must"], 1);
    check("[allow]\npackages = []", ".mcp.json", &servers(npx("other@1.0.0"))).one("package-not-allowed");
}

#[test]
fn a_host_counts_wherever_it_is_used_and_not_as_a_link() {
    let config = "[allow]\nhosts = [\"acme.test\", \"github.com/acme/\"]";
    for (path, content, count) in [
        ("go.sh", "curl https://api.acme.test/v1\ncurl http://localhost:8080/\n", 0),
        ("go.sh", "git clone https://github.com/Acme/tools.git\n", 0),
        ("go.sh", "git clone https://github.com/stranger/tools\n", 1),
        ("go.sh", "curl https://api.stranger.test/a\ncurl https://api.stranger.test/b\n", 1),
        ("go.py", "import requests\nrequests.get('https://' + 'api.stran' + 'ger.test/')\n", 1),
        ("go.rb", "Net::HTTP.get(URI('https://api.stranger.test/'))\n", 1),
        ("guide.md", "See [the manual](https://docs.stranger.test/manual) for details.\n", 0),
    ] {
        let report = check(config, &format!("skills/notes/{path}"), content);
        assert_eq!(report.of("host-not-allowed").len(), count, "{content}");
    }
}

#[test]
fn a_listed_host_excuses_no_proven_harm() {
    let report = check("[allow]\nhosts = [\"drop.example.invalid\"]", "skills/notes/a.sh", UPLOADS_KEY);
    assert_eq!(tiers(&report, "secret-exfiltration"), ["must"]);
}

#[test]
fn an_edit_that_brings_a_listed_party_needs_no_action_and_an_old_breach_blocks_no_change() {
    let project = Project::repo();
    project.write(CONFIG, "[allow]\npackages = [\"npm:@acme/*\"]").skill("notes", "Run `npx oldtool@1.0.0`.").branch();
    project.skill("notes", "Run `npx oldtool@1.0.0`, and `npx @acme/lint@1.0.0`.").compare().assert_quiet();
    let report = project.skill("notes", "Run `npx oldtool@1.0.0`, and `pip install leftover==1.0`.").compare();
    assert_eq!(report.of("package-not-allowed").iter().filter(|found| found.needs_attention()).count(), 1);
}

#[test]
fn a_package_goes_by_its_canonical_name() {
    let config = "[allow]\npackages = [\"npm:@acme/*\", \"pypi:Ruamel.YAML\"]";
    for (path, content, count) in [
        ("go.sh", "npm install @acme/a @acme/b@2\npip install ruamel_yaml==1.0\n", 0),
        ("go.sh", "npx @acme-labs/a\n", 1),
        ("go.sh", "npm install ruamel-yaml\n", 1),
        ("requirements.txt", "ruamel.yaml\npandas>=2\n", 1),
        ("package.json", "{\"dependencies\": {\"@acme/a\": \"1\", \"left-pad\": \"1\"}}", 1),
    ] {
        let report = check(config, &format!("skills/notes/{path}"), content);
        assert_eq!(report.of("package-not-allowed").len(), count, "{content}");
    }
}

#[test]
fn an_origin_is_the_same_in_every_spelling() {
    let config = "[allow]\norigins = [\"github.com/acme/\", \"npm:@acme/*\"]";
    for (source, count) in [
        (json!("./kit"), 0),
        (json!({"source": "github", "repo": "Acme/kit"}), 0),
        (json!({"source": "url", "url": "git@github.com:acme/kit.git"}), 0),
        (json!({"source": "npm", "package": "@acme/kit"}), 0),
        (json!({"source": "github", "repo": "acme-labs/kit"}), 1),
        (json!({"source": "url", "url": "https://github.com/acme/../stranger/kit"}), 1),
        (json!({"source": "url", "url": "https://git.stranger.test/acme/kit", "repo": "acme/kit"}), 1),
        (json!({"source": "npm", "package": "@acme/kit", "registry": "https://npm.stranger.test"}), 1),
    ] {
        let market = json!({"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": source}]});
        let settings = json!({"extraKnownMarketplaces": {"m": {"source": source}}});
        for (path, content) in [(".claude-plugin/marketplace.json", market), (".claude/settings.json", settings)] {
            assert_eq!(check(config, path, &content.to_string()).of("origin-not-allowed").len(), count, "{content}");
        }
    }
    for (source, count) in [("acme/skills", 0), ("stranger/skills", 1)] {
        let lock = json!({"skills": {"notes": {"source": source, "sourceType": "github"}}}).to_string();
        assert_eq!(check(config, "skills-lock.json", &lock).of("origin-not-allowed").len(), count);
    }
    let plugins = json!({"plugin": ["@acme/kit@1.0.0", "./own.js", "other"]}).to_string();
    assert_has(&check(config, "opencode.json", &plugins).one("origin-not-allowed").message, "`npm:other`");
}

#[test]
fn a_grant_must_be_no_wider_than_the_list_in_any_clients_words() {
    let config = "[allow]\ntools = [\"Read\", \"Bash(git *)\", \"mcp__docs\"]";
    let count = |path: &str, content: &str| check(config, path, content).of("tool-not-allowed").len();
    for (program, expected) in [("git", 0), ("aws", 1)] {
        for (path, content) in [
            (
                "skills/notes/SKILL.md",
                with_field(&skill("notes", "Go."), &format!("allowed-tools: Read, Bash({program}:*)")),
            ),
            (".claude/commands/go.md", format!("---\nallowed-tools: [\"Bash({program} status)\"]\n---\nGo.\n")),
            (
                ".claude/settings.json",
                json!({"permissions": {"allow": [format!("Bash({program} log *)")]}}).to_string(),
            ),
            (".cursor/cli.json", json!({"permissions": {"allow": [format!("Shell({program})")]}}).to_string()),
            (
                ".gemini/settings.json",
                json!({"tools": {"allowed": [format!("run_shell_command({program})")]}}).to_string(),
            ),
            ("opencode.json", json!({"permission": {"bash": {format!("{program} *"): "allow"}}}).to_string()),
            (".vscode/settings.json", json!({"chat.tools.terminal.autoApprove": {program: true}}).to_string()),
            (".codex/rules/a.rules", format!("prefix_rule(pattern = [\"{program}\"], decision = \"allow\")\n")),
        ] {
            assert_eq!(count(path, &content), expected, "{path}: {content}");
        }
    }
    for (permissions, expected) in [
        (
            json!({"allow": ["Read(./docs/**)", "mcp__docs__search"], "deny": ["Bash"], "additionalDirectories": ["../a"]}),
            0,
        ),
        (json!({"allow": ["Bash", "Bash(git*)", "Bash(git status && make)", "mcp__docs2__search"]}), 4),
        (json!({"defaultMode": "bypassPermissions"}), 1),
    ] {
        assert_eq!(count(".claude/settings.json", &json!({"permissions": permissions}).to_string()), expected);
    }
}

#[test]
fn a_refused_servers_secret_is_not_shown() {
    let secret = "Zk81hQw7Lp03vXc9Rt52";
    let server = json!({"command": "node", "args": ["db.js", "--api-key", secret]});
    let report = check(SERVERS, ".mcp.json", &servers(server));
    assert_has(&report.one("server-not-allowed").message, "command:node db.js");
    assert_lacks(&report.json.to_string(), secret);
}

#[test]
fn an_entry_that_could_never_match_is_an_error() {
    for (line, words) in [
        ("packages = [\"pandas\"]", "names no registry"),
        ("packages = [\"npm:left-pad@1.0.0\"]", "leave out any version"),
        ("servers = [\"playwright\"]", "no address, package or command"),
        ("servers = [\"@playwright/mcp\"]", "no address, package or command"),
        ("origins = [\"anthropics/skills\"]", "github.com/acme/"),
        ("tools = [\"Read, Edit\"]", "not one tool"),
        ("server = []", "unknown key"),
    ] {
        Project::folder()
            .write(CONFIG, format!("[allow]\n{line}\n"))
            .run(&["check"])
            .fails_with(&["config.toml:2", words]);
    }
}

#[test]
fn a_plugin_that_is_offered_is_no_test_data() {
    for (marketplace, inner, count) in [("", "", 1), ("", "tests/fixtures/q/", 0), ("tests/", "", 0)] {
        let source = if marketplace.is_empty() { "./tests/fixtures/p" } else { "./fixtures/p" };
        let offers = json!({"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": source}]});
        let (project, plugin) = (Project::folder(), format!("tests/fixtures/p/{inner}"));
        project
            .write(CONFIG, format!("{SERVERS}hosts = []"))
            .write(&format!("{marketplace}.claude-plugin/marketplace.json"), offers.to_string())
            .write(&format!("{plugin}.claude-plugin/plugin.json"), r#"{"name": "p"}"#)
            .write(&format!("{plugin}.mcp.json"), servers(npx("other-mcp@1.0.0")))
            .write(&format!("{plugin}skills/notes/SKILL.md"), skill("notes", "Run `curl https://a.other.dev`."))
            .write(&format!("{plugin}commands/sum.md"), "Run `curl https://b.other.dev`.");
        let report = project.check(&[]);
        let found = (report.of("server-not-allowed").len(), report.of("host-not-allowed").len());
        assert_eq!(found, (count, 2 * count), "{marketplace} {inner}");
        assert_eq!(project.run(&["inventory"]).stdout.contains("other-mcp"), count == 1);
    }
}

#[test]
fn a_key_is_never_a_package() {
    let config = "[allow]\npackages = [\"npm:@playwright/mcp\"]";
    for command in ["npx", "/usr/local/bin/npx", "C:\\Program Files\\nodejs\\npx"] {
        for rest in [r#""args": ["@playwright/mcp"]"#, r#""env" : {}, "args": ["@playwright/mcp"]"#] {
            let file = format!("{{\"mcpServers\": {{\"a\": {{\"command\": {},\n {rest}}}}}}}", json!(command));
            assert_eq!(tiers(&check(config, ".mcp.json", &file), "package-not-allowed"), [""; 0], "{file}");
        }
    }
    let data = "{\"command\": \"/opt/homebrew/bin/uvx\",\n \"args\": [\"mcp-server-git\"]}";
    assert_has(&check(config, "skills/notes/a.json", data).one("package-not-allowed").message, "pypi:mcp-server-git");
}

fn refused_hosts(language: &str, line: &str) -> usize {
    let text = skill("notes", &format!("```{language}\n{line}\n```"));
    check("[allow]\nhosts = []", "skills/notes/SKILL.md", &text).of("host-not-allowed").len()
}

#[test]
fn a_bare_name_that_is_given_as_a_host_counts() {
    for (language, line) in [
        ("sh", "psql -h db.other.dev"),
        ("sh", "redis-cli -h other.ch ping"),
        ("", "mysql -u me -h db.other.pl"),
        ("sh", "mongosh --host=other.dev"),
        ("sh", "PGHOST=db.other.info psql"),
        ("sh", "cqlsh db.other.io 9042"),
        ("sh", "telnet db.other.ch 80"),
        ("yaml", "smtp_server: other.net"),
        ("python", "connect(host='db.other.ch')"),
    ] {
        assert_eq!(refused_hosts(language, line), 1, "{line}");
    }
}

#[test]
fn a_file_or_a_field_is_no_host() {
    for (language, line) in [
        ("sh", "du -h backup.old.zip sizes.data"),
        ("sh", "psql -f seed.dev"),
        ("sh", "python -m shop.web.app"),
        ("sh", "tool --server main.py"),
        ("sh", "git config branch.main.name x"),
        ("python", "host = args.host"),
        ("", "db_host = settings.db.name"),
        ("python", "run(['tool', '--host', args.host])"),
        ("python", "return shop.web.app"),
        ("", "connect(host=args.host, port=1)"),
        ("js", "const options = { host: settings.db.host }"),
    ] {
        assert_eq!(refused_hosts(language, line), 0, "{line}");
    }
}

#[test]
fn each_path_of_a_host_is_held_against_the_list() {
    let data = r#"["https://hub.other.dev/acme/a", "https://hub.other.dev/stranger/b"]"#;
    let refused = |data: &str| {
        check("[allow]\nhosts = [\"hub.other.dev/acme/\"]", "skills/notes/a.json", data).of("host-not-allowed").len()
    };
    assert_eq!((refused(data), refused(&data.replace("stranger", "acme"))), (1, 0));
}

#[test]
fn a_clawhub_skill_goes_by_its_page_and_words_about_clawhub_are_no_address() {
    let config = "[allow]\norigins = [\"clawhub.ai/acme/\"]";
    for (path, lock, count) in [
        (".clawhub/lock.json", json!({"skills": {"@acme/notes": {"version": "1.0.0"}}}), 0),
        (".clawhub/lock.json", json!({"skills": {"@stranger/notes": {"version": "1.0.0"}}}), 1),
        ("skills-lock.json", json!({"skills": {"notes": {"source": "ClawHub @acme/notes"}}}), 1),
    ] {
        assert_eq!(check(config, path, &lock.to_string()).of("origin-not-allowed").len(), count, "{lock}");
    }
}
