//! What people read: the terminal report, Markdown and annotations.

use regex::Regex;

use crate::support::{LINKS_GUIDE, Project, RUNS_SCRIPT, Run, UPLOADS_KEY, assert_has, assert_lacks, skill};

/// A change with a MUST, a SHOULD, a COULD, a fixed finding, an existing one and an untouched skill.
fn change() -> Project {
    let project = Project::repo();
    project.skill("notes", RUNS_SCRIPT).skill("charts", RUNS_SCRIPT).skill("slides", "Keep it short.").branch();
    project
        .skill("notes", &format!("{RUNS_SCRIPT}\n\nThen run `scripts/sync.sh`."))
        .write("skills/notes/scripts/sync.sh", UPLOADS_KEY)
        .write("skills/charts/scripts/build.py", "print(1)\n")
        .write("skills/tables/SKILL.md", skill("tables", LINKS_GUIDE).replace("license: MIT\n", ""));
    project
}

fn shown(args: &[&str]) -> String {
    let report = change().run(&[&["check"], args].concat()).exits(1).stdout;
    Regex::new(r"\d{4}-\d\d-\d\d").unwrap().replace_all(&report, "YYYY-MM-DD").into_owned()
}

#[test]
fn text_of_an_audit() {
    insta::assert_snapshot!(shown(&[]));
}

#[test]
fn text_of_a_comparison() {
    insta::assert_snapshot!(shown(&["--base=main"]));
}

#[test]
fn markdown() {
    insta::assert_snapshot!(shown(&["--base=main", "--format=markdown"]));
}

#[test]
fn github() {
    insta::assert_snapshot!(shown(&["--base=main", "--format=github"]));
}

#[test]
fn colour_is_off_in_a_pipe_unless_forced() {
    let project = change();
    assert_lacks(&project.run(&["check"]).stdout, "\x1b");
    assert_has(&Run::of(project.command(&["check"]).env("CLICOLOR_FORCE", "1")).stdout, "\x1b[");
}

#[test]
fn people_see_five_coulds_and_json_holds_them_all() {
    let project = Project::folder();
    let names = ["notes", "tables", "charts", "slides", "budget", "poems", "invoices"];
    for name in names {
        project.write(&format!("skills/{name}/SKILL.md"), skill(name, "Be brief.").replace("license: MIT\n", ""));
    }
    assert_eq!(project.check(&[]).of("licence-missing").len(), names.len());
    let text = project.run(&["check"]).exits(0).stdout;
    assert!(text.matches("SKILL.md").count() <= 5, "{text}");
}

#[test]
fn a_skills_text_cannot_drive_a_terminal_or_a_log() {
    let project = Project::folder();
    project.skill("notes", &format!("::error::forged ##[error]forged \x1b[2J \u{202E} {RUNS_SCRIPT}"));
    for format in ["text", "github", "markdown"] {
        let shown = Run::of(project.command(&["check", "--format", format]).env("CLICOLOR_FORCE", "1")).exits(1).stdout;
        ["\x1b[2J", "\u{202E}", "##[error]"].iter().for_each(|raw| assert_lacks(&shown, raw));
        assert!(!shown.lines().any(|line| line.trim_start().starts_with("::error::")), "{shown}");
    }
}

#[test]
fn a_skills_text_is_no_link_image_mention_or_html_in_markdown() {
    let project = Project::folder();
    let hostile = "``` <img src=x> ![a](https://img.example.invalid/a) @octocat";
    let text =
        skill("notes", &format!("Go {hostile} {LINKS_GUIDE}")).replace("name: notes", &format!("name: 'x` {hostile}'"));
    let markdown = project.write("skills/notes/SKILL.md", text).run(&["check", "--format=markdown"]).stdout;
    assert_has(&markdown, "octocat");
    assert_is_only_text(&markdown);
}

#[track_caller]
pub fn assert_is_only_text(markdown: &str) {
    use pulldown_cmark::{Event, Parser, Tag, TagEnd};

    let mut is_code = false;
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                assert_lacks(&dest_url, "invalid")
            }
            Event::Html(html) | Event::InlineHtml(html) => assert_lacks(&html, "<img"),
            Event::Text(text) if !is_code => {
                ["@octocat", "https://img"].iter().for_each(|live| assert_lacks(&text, live))
            }
            _ => {}
        }
    }
}

#[test]
fn a_secret_is_masked_in_every_format() {
    let secret = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let project = Project::folder();
    project.skill("notes", &format!("With {secret}: {RUNS_SCRIPT}"));
    for format in ["text", "json", "sarif", "markdown", "github"] {
        assert_lacks(&project.run(&["check", "--format", format]).exits(1).stdout, &secret);
    }
}

#[test]
fn annotations_escape_their_properties_and_stop_at_ten() {
    let project = Project::folder();
    let links: String = (0..12).map(|n| format!("Read [part {n}](references/part{n}.md).\n\n")).collect();
    let shown = project.write("a,b%/notes/SKILL.md", skill("notes", &links)).run(&["check", "--format=github"]).stdout;
    assert_eq!(shown.matches("::warning file=a%2Cb%25/notes/SKILL.md,line=").count(), 10, "{shown}");
}
