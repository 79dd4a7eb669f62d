//! How the comment lays out what changed.

use serde_json::json;

use super::{NOTES, SETTINGS, compare};
use crate::support::pull::Pull;
use crate::support::{assert_has, assert_lacks, skill};

#[test]
fn copies_are_one_entry_and_the_riskiest_unit_is_first() {
    let copies = [".claude/skills/notes/SKILL.md", ".agents/skills/notes/SKILL.md"];
    let (before, after) = (skill("notes", "Sort them."), skill("notes", "Sort them, then run `git push`."));
    let (plain, reworded) = (skill("charts", "Draw it."), skill("charts", "Draw it well."));
    let charts = ".agents/skills/charts/SKILL.md";
    let comment = compare(
        &[(copies[0], &before), (copies[1], &before), (charts, &plain), ("AGENTS.md", "Be brief.\n")],
        &[(copies[0], &after), (copies[1], &after), (charts, &reworded), ("AGENTS.md", "Always be brief.\n")],
    )
    .comment;
    assert!(
        comment.starts_with("### No action required\n\n**`notes`** (skill, 2 copies)\n- Now runs `git push`"),
        "{comment}"
    );
    assert_has(&comment, "<summary>1 other unit changed only in wording</summary>");
}

#[test]
fn copies_that_differ_a_little_are_one_entry_that_says_where() {
    let copies = [".claude/skills/notes/SKILL.md", ".agents/skills/notes/SKILL.md"];
    let [before, both, more] = ["Sort.", "Sort. Never skip one.", "Sort. Never skip one. Always say why."];
    let [before, both, more] = [before, both, more].map(|body| skill("notes", body));
    let comment =
        compare(&[(copies[0], &before), (copies[1], &before)], &[(copies[0], &both), (copies[1], &more)]).comment;
    assert_eq!(comment.matches("**`notes`**").count(), 1, "{comment}");
    assert_has(&comment, "Now says `Never skip one` <sub>");
    assert_has(&comment, "Now says `Always say why` (in 1 of 2 copies)");
}

#[test]
fn namesakes_in_two_plugins_are_no_copies() {
    let [one, other] = ["one", "other"].map(|name| format!("plugins/{name}/skills/notes/SKILL.md"));
    let [before, first, second] = ["Sort.", "Sort. Never skip.", "Sort. Always ask."].map(|body| skill("notes", body));
    let comment = compare(&[(&one, &before), (&other, &before)], &[(&one, &first), (&other, &second)]).comment;
    assert_has(&comment, "**`notes`** (skill, at `plugins/one/skills/notes`)\n- Now says `Never skip`");
    assert_lacks(&comment, "2 copies");
}

#[test]
fn a_long_comment_is_folded_and_holds_every_address() {
    let addresses: String =
        (0..900).map(|number| format!("See https://feeds.parcel{number}.dev/a for more.\n\n")).collect();
    let names: Vec<String> = (0..30).map(|number| format!("note{number}")).collect();
    let mut files: Vec<_> = names.iter().map(|name| (format!("skills/{name}/SKILL.md"), skill(name, "Go."))).collect();
    files.push((NOTES.to_owned(), skill("notes", &addresses)));
    let compared = compare(&[], &Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))));
    let text = compared.project.run(&["check", "--base=main"]).stdout;
    for number in 0..900 {
        assert_has(&compared.comment, &format!("parcel{number}.dev"));
        assert_has(&text, &format!("parcel{number}.dev"));
    }
    let open = compared.comment.split("<details>").next().unwrap();
    assert!(open.lines().filter(|line| !line.is_empty()).count() < 25, "{open}");
}

#[test]
fn many_shoulds_are_folded_above_what_changed() {
    let links: String = (0..9).map(|number| format!("Read [part {number}](references/{number}.md).\n\n")).collect();
    let comment = compare(&[], &[(NOTES, &skill("notes", &links))]).comment;
    let (open, rest) = comment.split_once("<details><summary>8 more SHOULD: missing-file</summary>").unwrap();
    assert_eq!((open.matches("**SHOULD**").count(), rest.matches("**SHOULD**").count()), (1, 8));
    assert_has(rest, "</details>\n\n**`notes`** (new skill");
}

#[test]
fn what_changed_stays_text_in_markdown() {
    let hostile = "` </details> <img src=x> ![a](//img.example.invalid/a) @octocat `` **b**";
    let settings = json!({hostile: hostile, "mcpServers": {hostile: {"command": hostile}}}).to_string();
    let text = format!("# {hostile}\n\nNever say {hostile}.\n");
    let comment =
        compare(&[(SETTINGS, "{}"), ("CLAUDE.md", "Hi.\n")], &[(SETTINGS, &settings), ("CLAUDE.md", &text)]).comment;
    assert_has(&comment, "octocat");
    crate::formats::assert_is_only_text(&comment);
}

#[test]
fn the_action_posts_nothing_for_wording_and_otherwise_the_same_text_with_links() {
    let pull = Pull::open(|base| base.skill("charts", crate::support::RUNS_SCRIPT));
    pull.project.skill("notes", "List all the changes.");
    pull.push(&[]).exits(0);
    assert_eq!(pull.github.comments(), []);

    pull.project.skill("notes", "List the changes. Never skip one.");
    pull.push(&[]).exits(0);
    let comment = pull.github.comment();
    // The hash is that of `skills/notes/SKILL.md`.
    assert_has(&comment, "/pull/7/files#diff-6089973ebbacdf5f12616cea491833d0e6c9fa238ea11f0b791099ce926977adR");
    let unlinked = regex::Regex::new(r"\[(`[^`]+`)\]\(http[^)]+\)").unwrap().replace_all(&comment, "$1");
    let markdown = pull.project.run(&["check", "--base=main", "--format=markdown"]).stdout;
    assert_eq!(unlinked.splitn(3, '\n').last().unwrap(), markdown);
}
