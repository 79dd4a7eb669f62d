//! Fixes as review suggestions.

use serde_json::{Value, json};

use crate::support::github::{Fault, error};
use crate::support::pull::Pull;
use crate::support::{QUIET, assert_has, assert_lacks, described, skill};

const ON: &[(&str, &str)] = &[("suggest", "true")];
const TABLES: &str = "skills/tables/SKILL.md";

fn adding(text: &str) -> Pull {
    let pull = Pull::open(|base| base);
    pull.project.write(TABLES, text);
    pull
}

fn misnamed() -> Pull {
    adding(&skill("grids", "Sort the rows."))
}

fn posted(pull: &Pull) -> Vec<Value> {
    pull.github.state().review_comments.clone()
}

/// Commits each suggestion as GitHub does: its block takes the place of its lines.
fn apply(pull: &Pull) {
    let mut comments = posted(pull);
    comments.sort_by_key(|comment| std::cmp::Reverse(comment["line"].as_u64()));
    for comment in comments {
        assert_eq!(comment["commit_id"], pull.project.git(&["rev-parse", "topic"]));
        let (path, body) = (comment["path"].as_str().unwrap(), comment["body"].as_str().unwrap());
        let mut block = body.lines().skip_while(|line| line.trim_start_matches('`') != "suggestion");
        let fence = block.next().unwrap().trim_end_matches("suggestion");
        let last = usize::try_from(comment["line"].as_u64().unwrap()).unwrap();
        let first = comment["start_line"].as_u64().map_or(last, |line| usize::try_from(line).unwrap());
        let text = pull.project.read(path);
        let mut lines: Vec<&str> = text.split('\n').collect();
        lines.splice(first - 1..last, block.take_while(|line| !line.starts_with(fence)));
        pull.project.write(path, lines.join("\n"));
    }
}

#[test]
fn they_are_off_by_default() {
    let pull = misnamed();
    assert_has(&pull.push(&[]).outputs, "should=1\n");
    assert_eq!(pull.github.calls("GET", "/pulls/7/comments") + posted(&pull).len(), 0);
}

#[test]
fn applying_them_mends_the_skill() {
    let healthy = skill("tables", "Sort the rows.");
    let about = |description: &str| described("tables", description, "Sort the rows.");
    for (broken, mended) in [
        (healthy.replace("name: tables", "name: grids"), healthy.clone()),
        (format!("\n\n{healthy}"), healthy.clone()),
        (
            about("Trie les données 📊 of a \"sheet\". Use when the user asks for issue #12 or for sorted rows."),
            about(
                "\"Trie les données 📊 of a \\\"sheet\\\". Use when the user asks for issue #12 or for sorted rows.\"",
            ),
        ),
        (
            about(
                "Sorts the rows of a sheet,\n  by any column,\n  in any order.\n  Use when asked for issue #12 or sorted rows.",
            ),
            about(
                "\"Sorts the rows of a sheet,\n  by any column,\n  in any order.\n  Use when asked for issue #12 or sorted rows.\"",
            ),
        ),
    ] {
        let pull = adding(&broken);
        let job = pull.push(ON);
        assert_eq!(posted(&pull).len(), 1, "{broken}\n{}", job.run.stdout);
        apply(&pull);
        assert_eq!(pull.project.read(TABLES), mended);
        assert_has(&pull.push(ON).exits(0).summary, QUIET);
    }
}

#[test]
fn lines_that_read_alike_get_one_each() {
    let body = |link: &str| format!("Read [it]({link}).\n\nSort the rows.\n\nRead [it]({link}).");
    let pull = adding(&skill("tables", &body("references/Guide.md")));
    pull.project.write("skills/tables/references/guide.md", "Sort by date.\n");
    pull.push(ON);
    apply(&pull);
    assert_eq!(pull.project.read(TABLES), skill("tables", &body("references/guide.md")));
}

#[test]
fn none_is_posted_twice_though_its_line_moves_or_its_post_seems_to_fail() {
    let pull = misnamed();
    let reply = error(502, "Bad Gateway");
    pull.github.inject(Fault { method: "POST", path: "/pulls/7/comments", reply, takes_effect: true });
    pull.push(ON);
    pull.github.garble("GET", "/pulls/7/comments", "<html>Sign in</html>", false);
    pull.push(ON);
    pull.project.write(TABLES, pull.project.read(TABLES).replacen("---\n", "---\ncompatibility: Any system\n", 1));
    assert_has(&pull.push(ON).outputs, "should=1\n");
    assert_eq!((posted(&pull).len(), pull.github.calls("POST", "/pulls/7/comments")), (1, 1));
}

#[test]
fn a_strangers_copy_does_not_stand_in_for_ours() {
    let pull = misnamed();
    pull.push(ON);
    pull.github.state().review_comments[0]["user"]["login"] = json!("stranger");
    pull.push(ON);
    assert_eq!(posted(&pull).len(), 2);
}

#[test]
fn one_run_posts_ten_and_the_next_the_rest() {
    let pull = Pull::open(|base| base);
    for letter in 'a'..='l' {
        pull.project
            .write(&format!("skills/{letter}-sheet/SKILL.md"), skill(&format!("{letter}grid"), "Sort the rows."));
    }
    let counts = [(); 3].map(|()| {
        pull.push(ON);
        posted(&pull).len()
    });
    assert_eq!(counts, [10, 12, 12]);
}

#[test]
fn old_findings_get_none_and_a_line_outside_the_diff_is_passed_over() {
    let pull = Pull::open(|base| {
        base.write("skills/charts/SKILL.md", skill("plots", "Draw."))
            .skill("atlas", "Read [it](references/guide.md).")
            .write("skills/atlas/references/guide.md", "Sort by date.\n")
    });
    pull.project.write("skills/charts/SKILL.md", skill("plots", "Draw it."));
    pull.project.rename("skills/atlas/references/guide.md", "skills/atlas/references/Guide.md");
    pull.project.write(TABLES, skill("grids", "Sort the rows."));
    assert_lacks(&pull.push(ON).run.stdout, "were not posted");
    assert_eq!(posted(&pull).iter().map(|comment| &comment["path"]).collect::<Vec<_>>(), [TABLES]);
    assert_eq!(pull.github.calls("POST", "/pulls/7/comments"), 2);
}

#[test]
fn a_file_whose_lines_the_base_has_moved_gets_none() {
    let filler = "Sort the rows.\n\n".repeat(6);
    let pull = Pull::open(|base| {
        base.skill("tables", &format!("{filler}Read [it](references/guide.md)."))
            .write("skills/tables/references/guide.md", "Sort by date.\n")
    });
    let text = pull.project.read(TABLES);
    pull.project.write(TABLES, text.replace("guide.md", "Guide.md") + "\nStop there.\n").commit();
    pull.advance_main(|main| main.write(TABLES, text.replacen("Sort", "Open the sheet.\n\nSort", 1)));
    assert_has(&pull.push(ON).summary, "Guide.md");
    assert_eq!(pull.github.calls("POST", "/pulls/7/comments"), 0);
}

#[test]
fn a_line_with_a_secret_is_not_repeated() {
    let token = format!("ghp_{}", "k3Jd8sLq0PzX7vBn2MwE5rTy9UaC4fGh6HiO");
    let pull = adding(&described(
        "tables",
        &format!("Sorts rows with {token}. Use when asked for issue #12 or rows."),
        "Sort.",
    ));
    assert_has(&pull.push(ON).summary, "description-truncated");
    assert_eq!(posted(&pull), [Value::Null; 0]);
}

#[test]
fn a_read_only_token_is_a_warning() {
    let pull = misnamed();
    pull.github.refuse("POST", "/pulls/7/comments", error(403, "Resource not accessible by integration"));
    assert_has(&pull.push(ON).exits(0).summary, "The suggestions were not posted");
}
