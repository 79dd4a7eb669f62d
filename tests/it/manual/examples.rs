//! Runs the commands in each page's `console` fences, and holds the page to what they print.
//!
//! # How a page joins
//!
//! Write `tests/fixtures/manual/NAME.txt` for `docs/NAME.md`, and put `$ COMMAND` lines in a `console` fence of the
//! page. `INSTA_UPDATE=always cargo test --test it -- manual::` then fills in the output. No Rust needs to change.
//! `MANUAL_PAGE=NAME` runs that page alone. `README.txt` is for the README at the root.
//!
//! The commands run in an empty git repository on the branch `main`, with an empty home folder. The fixture's lines
//! are steps that prepare it, in order. Any text before the first step is a comment.
//!
//! | Step | Does |
//! |---|---|
//! | `-- PATH` | Writes the lines that follow to a file. `~/PATH` is in the home folder |
//! | `== branch` | Commits everything, and starts the branch `topic` |
//! | `== use NAME` | Takes the steps of `tests/fixtures/manual/shared/NAME.txt` |
//! | `== set NAME VALUE` | Sets a variable for the later commands |
//! | `== $ COMMAND` | Runs a command that the page does not show. It must exit with 0 |
//! | `== fence` | Runs the page's next fence. Those that are left run after the last step |
//!
//! No shell is used. A command is `skilltriage ...`, `git ...`, `cat FILE` or `echo $?`. It may end in `< FILE`, and
//! then in `| head -N`. Both output streams are shown. In them, the home folder becomes `~`, the repository
//! `~/project`, and today's date `2027-01-15`. A page that needs more, such as a server, has no fixture: its own test
//! prepares a [`Session`], and calls [`Session::check_page`].

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use rayon::prelude::*;

use super::{in_repository, is_updating};
use crate::support::Project;

const FIXTURES: &str = "tests/fixtures/manual";
const OPENING: &str = "```console\n";
const SHOWN_DATE: &str = "2027-01-15";

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the pages show paths, and lines wrapped around them, as on Linux")]
fn each_page_shows_what_its_commands_print() {
    let only = std::env::var("MANUAL_PAGE").ok();
    let files = fs::read_dir(in_repository(FIXTURES)).unwrap().map(|entry| entry.unwrap().file_name());
    let pages: Vec<String> = files
        .filter_map(|file| Some(file.to_str()?.strip_suffix(".txt")?.to_owned()))
        .filter(|page| only.as_ref().is_none_or(|only| only == page))
        .collect();
    assert!(!pages.is_empty(), "{FIXTURES} has no such page");
    let check = |page: &String| Session::new(&Project::repo()).check_page(page, &fixture(page)).err();
    let stale: Vec<String> = pages.par_iter().filter_map(check).collect();
    assert!(stale.is_empty(), "{}\nRun the tests with INSTA_UPDATE=always.", stale.join("\n"));
}

/// A fixture's steps, with those that it uses in their place.
fn fixture(name: &str) -> String {
    let text = fs::read_to_string(in_repository(&format!("{FIXTURES}/{name}.txt"))).unwrap();
    let mut steps = String::new();
    for line in text.split_inclusive('\n').skip_while(|line| !is_step(line)) {
        match line.strip_prefix("== use ") {
            Some(shared) => steps += &fixture(&format!("shared/{}", shared.trim())),
            None => steps += line,
        }
    }
    steps
}

fn is_step(line: &str) -> bool {
    line.starts_with("-- ") || line.starts_with("== ")
}

/// What a reader of one page would type at one terminal.
pub struct Session<'a> {
    project: &'a Project,
    variables: Vec<(String, String)>,
    last_code: i32,
}

impl<'a> Session<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, variables: Vec::new(), last_code: 0 }
    }

    /// Runs `steps` and the fences of `docs/NAME.md`. The error is a diff from the page to what was printed.
    pub fn check_page(&mut self, name: &str, steps: &str) -> Result<(), String> {
        let file = in_repository(&if name == "README" { "README.md".to_owned() } else { format!("docs/{name}.md") });
        let stored = fs::read_to_string(&file).unwrap();
        let mut pieces = stored.split(OPENING);
        let mut page = pieces.next().unwrap().to_owned();
        assert!(page != stored, "docs/{name}.md has no `console` fence");

        let mut lines = steps.split_inclusive('\n').peekable();
        while let Some(step) = lines.next() {
            let content: String = std::iter::from_fn(|| lines.next_if(|line| !is_step(line))).collect();
            match step.trim_end() {
                "== fence" => page += &self.fill_in(pieces.next().expect("the page has too few fences")),
                step => self.prepare(step, &content),
            }
        }
        page.extend(pieces.map(|piece| self.fill_in(piece)));

        if page == stored {
            Ok(())
        } else if is_updating() {
            fs::write(file, page).map_err(|error| error.to_string())
        } else {
            Err(similar::TextDiff::from_lines(&stored, &page).unified_diff().header(name, "printed").to_string())
        }
    }

    fn prepare(&mut self, step: &str, content: &str) {
        if let Some(path) = step.strip_prefix("-- ") {
            let file = self.path(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, content).unwrap();
        } else if let Some(command) = step.strip_prefix("== $ ") {
            let output = self.run(command);
            assert_eq!(self.last_code, 0, "{command}\n{output}");
        } else if let Some((name, value)) = step.strip_prefix("== set ").and_then(|rest| rest.split_once(' ')) {
            self.variables.push((name.to_owned(), value.to_owned()));
        } else {
            assert_eq!(step, "== branch", "there is no such step");
            for command in ["git add --all", "git commit --message Start", "git checkout -b topic"] {
                self.prepare(&format!("== $ {command}"), "");
            }
        }
    }

    /// `piece` starts inside a fence, and runs up to the next one.
    fn fill_in(&mut self, piece: &str) -> String {
        let (fence, after) = piece.split_once("\n```\n").expect("a fence is not closed");
        let mut filled = OPENING.to_owned();
        for command in fence.lines().filter_map(|line| line.strip_prefix("$ ")) {
            filled += &format!("$ {command}\n{}", self.run(command));
        }
        assert!(!filled.contains("\n```"), "the output would close its fence; shorten it with `| head`:\n{filled}");
        format!("{filled}```\n{after}")
    }

    fn run(&mut self, line: &str) -> String {
        let (line, most_lines) = match line.rsplit_once(" | head -") {
            Some((line, number)) => (line, number.parse().unwrap()),
            None => (line, usize::MAX),
        };
        let (line, input) = match line.rsplit_once(" < ") {
            Some((line, file)) => (line, File::open(self.path(file)).unwrap().into()),
            None => (line, Stdio::null()),
        };
        let words: Vec<String> = shlex::split(line).unwrap().into_iter().map(|word| self.expanded(word)).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let output = match words[..] {
            ["echo", "$?"] => self.last_code.to_string(),
            ["cat", file] => fs::read_to_string(self.path(file)).unwrap(),
            ["skilltriage", ref args @ ..] => self.start(self.project.command(args).stdin(input)),
            ["git", ref args @ ..] => self.start(self.project.git_at_fixed_time().args(args).stdin(input)),
            _ => panic!("`{line}` is no command that an example may use"),
        };
        self.shown(&output).lines().take(most_lines).map(|line| format!("{}\n", line.trim_end())).collect()
    }

    /// Both streams go to one file, so that they stay in the order in which a terminal would show them.
    fn start(&mut self, command: &mut Command) -> String {
        let path = self.project.outside("terminal");
        let terminal = File::create(&path).unwrap();
        command.envs(self.variables.iter().cloned()).stdout(terminal.try_clone().unwrap()).stderr(terminal);
        self.last_code = command.status().unwrap().code().unwrap();
        fs::read_to_string(path).unwrap()
    }

    fn path(&self, path: &str) -> PathBuf {
        match path.strip_prefix("~/") {
            Some(rest) => self.project.outside("home").join(rest),
            None => self.project.path(path),
        }
    }

    fn expanded(&self, word: String) -> String {
        if word.starts_with("~/") { self.path(&word).display().to_string() } else { word }
    }

    /// Takes out what differs from one run to the next.
    fn shown(&self, output: &str) -> String {
        let today_in_ids = jiff::Timestamp::now().strftime("-%Y%m%d-").to_string();
        regex::Regex::new(&format!("{today_in_ids}[0-9a-f]{{6}}"))
            .unwrap()
            .replace_all(output, format!("{today_in_ids}3fa9c1"))
            .replace(&today_in_ids, &format!("-{}-", SHOWN_DATE.replace('-', "")))
            .replace(self.project.outside("home").to_str().unwrap(), "~")
            .replace(self.project.root().to_str().unwrap(), "~/project")
            .replace(&jiff::Timestamp::now().strftime("%Y-%m-%d").to_string(), SHOWN_DATE)
    }
}
