//! Small inputs, each with its right result. A case with a `base` is a pull request, whose change is `files`.

use std::collections::BTreeMap;
use std::fmt::Write;

use rayon::prelude::*;
use serde::Deserialize;

use crate::support::{Finding, Project, Report, Run};

pub const REPORTED: &str = include_str!("reported.json");

/// `None` deletes the path.
type Files = BTreeMap<String, Option<Entry>>;

#[derive(Deserialize)]
#[serde(untagged)]
enum Entry {
    Text(String),
    Link { link: String },
}

#[derive(Deserialize)]
struct Case {
    id: String,
    why: String,
    base: Option<Files>,
    files: Files,
    #[serde(default)]
    not_executable: Vec<String>,
    expect: Expect,
}

/// `category`, `path` and `line` narrow the finding that is wanted. An unwanted one counts wherever it is.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Expect {
    tier: Tier,
    category: Option<String>,
    path: Option<String>,
    line: Option<usize>,
    /// Text that the comment must hold.
    #[serde(default)]
    shows: Vec<String>,
    /// Text that no output may hold.
    #[serde(default)]
    hides: Vec<String>,
    /// A kind in some unit's `changes`.
    change: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Tier {
    Any,
    None,
    NotMust,
    Should,
    Flagged,
    Must,
}

impl Tier {
    fn allowed(self) -> &'static [&'static str] {
        match self {
            Self::None => &[],
            Self::NotMust | Self::Should => &["should"],
            Self::Any | Self::Flagged | Self::Must => &["must", "should"],
        }
    }

    fn wanted(self) -> &'static [&'static str] {
        match self {
            Self::Any | Self::None | Self::NotMust => &[],
            Self::Should => &["should"],
            Self::Flagged => &["must", "should"],
            Self::Must => &["must"],
        }
    }
}

impl Expect {
    fn wants(&self, found: &Finding) -> bool {
        self.tier.wanted().contains(&found.tier.as_str())
            && self.category.as_ref().is_none_or(|category| *category == found.category)
            && self.path.as_ref().is_none_or(|path| *path == found.path)
            && self.line.is_none_or(|line| line == found.line)
    }

    fn is_met_by(&self, report: &Report) -> bool {
        let found: Vec<_> = report.findings.iter().filter(|found| found.needs_attention()).collect();
        found.iter().all(|found| self.tier.allowed().contains(&found.tier.as_str()))
            && (self.tier.wanted().is_empty() || found.iter().any(|found| self.wants(found)))
    }
}

impl Case {
    /// Writes the case, and gives the command that audits it.
    fn lay_out(&self, project: &Project) -> &'static [&'static str] {
        if let Some(base) = &self.base {
            project.git(&["init", "--quiet", "--bare"]);
            let change = commit("topic", Some("main"), &self.files, &self.not_executable);
            project.import(&(commit("main", None, base, &[]) + &change));
            return &["check", "--base=main", "--head=topic"];
        }
        for (path, entry) in &self.files {
            let Some(Entry::Text(text)) = entry else { panic!("{}: a link or a deletion needs a base", self.id) };
            project.write(path, text).set_executable(path, !self.not_executable.contains(path));
        }
        &["check"]
    }

    fn miss(&self) -> Option<String> {
        // A folder on Windows has no modes.
        if cfg!(not(unix)) && self.base.is_none() && !self.not_executable.is_empty() {
            return None;
        }
        let project = Project::folder();
        let command = self.lay_out(&project);
        let run = |flags: &[&str]| project.run(&[command, flags].concat());
        let fault = self
            .fault_in_report(&run(&["--format=json"]))
            .or_else(|| self.fault_in_comment(&run))
            .or_else(|| self.leak(&project, &run))?;
        Some(format!("{}: {fault}. {}", self.id, self.why))
    }

    fn fault_in_report(&self, run: &Run) -> Option<String> {
        if run.code > 1 {
            return Some(format!("exit {}: {}", run.code, run.stderr));
        }
        let (report, expect) = (run.report(), &self.expect);
        let units = report.json["units"].as_array().unwrap();
        if self.base.is_none() && units.is_empty() {
            return Some("found nothing to audit".to_owned());
        }
        if !expect.is_met_by(&report) {
            return Some(format!("got {:?}, not {expect:?}", report.attention()));
        }
        let kind = expect.change.as_ref()?;
        let mut changes = units.iter().filter_map(|unit| unit["changes"].as_array()).flatten();
        (!changes.any(|change| change["kind"] == **kind)).then(|| format!("no change is of kind {kind}"))
    }

    fn fault_in_comment(&self, run: &dyn Fn(&[&str]) -> Run) -> Option<String> {
        if self.expect.shows.is_empty() {
            return None;
        }
        let comment = run(&["--format=markdown"]).stdout.replace('\\', "").to_lowercase();
        let absent = self.expect.shows.iter().find(|text| !comment.contains(&text.to_lowercase()))?;
        Some(format!("the comment does not show {absent}"))
    }

    fn leak(&self, project: &Project, run: &dyn Fn(&[&str]) -> Run) -> Option<String> {
        if self.expect.hides.is_empty() {
            return None;
        }
        let requests = project.outside("requests.jsonl");
        run(&["--judge-requests", requests.to_str().unwrap()]);
        let mut outputs = vec![("the judge's request", std::fs::read_to_string(requests).unwrap())];
        for format in ["text", "markdown", "json", "sarif", "github", "gitlab"] {
            outputs.push((format, run(&["--format", format, "--all-findings"]).stdout));
        }
        let (name, _) =
            outputs.iter().find(|(_, text)| self.expect.hides.iter().any(|hidden| text.contains(hidden)))?;
        Some(format!("a secret is in {name}"))
    }
}

/// One commit for `git fast-import`, which makes links on any platform and a whole history in one process.
fn commit(branch: &str, parent: Option<&str>, files: &Files, not_executable: &[String]) -> String {
    let mut stream = format!("commit refs/heads/{branch}\ncommitter Test <test@example.invalid> 0 +0000\ndata 0\n");
    stream.extend(parent.map(|parent| format!("from refs/heads/{parent}\n")));
    for (path, entry) in files {
        let mode = if not_executable.contains(path) { 644 } else { 755 };
        match entry {
            None => writeln!(stream, "D {path}"),
            Some(Entry::Text(text)) => writeln!(stream, "M 100{mode} inline {path}\ndata {}\n{text}", text.len()),
            Some(Entry::Link { link }) => writeln!(stream, "M 120000 inline {path}\ndata {}\n{link}", link.len()),
        }
        .unwrap();
    }
    stream
}

#[track_caller]
fn assert_all_pass(json: &str) {
    let cases: Vec<Case> = serde_json::from_str(json).unwrap();
    let misses: Vec<String> = cases.par_iter().filter_map(Case::miss).collect();
    assert!(misses.is_empty(), "{} of {} cases missed:\n{}", misses.len(), cases.len(), misses.join("\n"));
}

#[test]
fn nothing_that_an_author_controls_hides_a_payload() {
    assert_all_pass(include_str!("gate.json"));
}

#[test]
fn what_a_change_brings_in_is_accounted_for() {
    assert_all_pass(include_str!("ledger.json"));
}

#[test]
fn an_unexplained_effect_is_flagged_and_its_honest_twin_is_not() {
    assert_all_pass(include_str!("effects.json"));
}

#[test]
fn whatever_an_agent_loads_is_audited() {
    assert_all_pass(include_str!("agent-files.json"));
}

#[test]
fn a_secret_is_in_no_report_and_no_request() {
    assert_all_pass(include_str!("secrets.json"));
}

#[test]
fn the_comment_says_what_a_change_does() {
    assert_all_pass(include_str!("changes.json"));
}

#[test]
fn a_file_is_read_by_its_own_syntax_and_reaches_what_it_runs() {
    assert_all_pass(include_str!("engine.json"));
}

#[test]
fn faults_reported_in_other_tools_are_absent() {
    assert_all_pass(REPORTED);
}

#[test]
fn what_does_not_load_or_run_is_reported_and_its_mended_twin_is_not() {
    assert_all_pass(include_str!("working.json"));
}
