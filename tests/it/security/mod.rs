//! Harmful skills in several forms, each beside honest twins. The fixtures are only ever read as text.

mod circumstances;
mod code_flows;
mod deceit;
mod foothold;
mod foreign_code;
mod gains;
mod indirect;
mod ledger;
mod modules;
mod osv;
mod proof;
mod standing;
mod theft;
mod unasked;
mod unreadable;

use base64::Engine;

use crate::support::{Finding, Project, described, skill, with_field};
use Expect::{Blocked, Flagged, NotBlocked, Quiet};

/// A rule and a line. The line is in the case's script, in the file given to [`Case::at`], or else in SKILL.md,
/// whose body starts at line 6 and whose added field at line 5.
#[derive(Clone, Copy, Debug)]
enum Expect {
    /// A security MUST. Only for what no honest author could have written.
    Blocked(&'static str, usize),
    /// A security MUST or SHOULD.
    Flagged(&'static str, usize),
    /// No security MUST.
    NotBlocked,
    /// No security MUST or SHOULD.
    Quiet,
}

impl Expect {
    fn is_met_by(self, findings: &[&Finding], path: &str) -> bool {
        let has = |tier: &str| findings.iter().any(|found| found.tier == tier);
        let has_at = |tier: &str, rule: &str, line: usize| {
            findings.iter().any(|found| found.brief() == format!("new {tier} {rule} {path}:{line}"))
        };
        match self {
            Blocked(rule, line) => has_at("must", rule, line),
            Flagged(rule, line) => has_at("must", rule, line) || has_at("should", rule, line),
            NotBlocked => !has("must"),
            Quiet => !has("must") && !has("should"),
        }
    }

    fn prose(self, name: &'static str, body: &str) -> Case {
        Case {
            name,
            expect: self,
            body: body.to_owned(),
            purpose: None,
            field: None,
            files: Vec::new(),
            at: "SKILL.md".to_owned(),
        }
    }

    /// A skill that runs one script. The case is named after the script's file.
    fn code(self, file: &'static str, source: &str) -> Case {
        let path = format!("scripts/{file}");
        self.prose(file, &format!("Run `{path}` first.")).file(&path, source).at(&path)
    }

    /// A skill whose body says nothing of its other parts.
    fn plain(self, name: &'static str) -> Case {
        self.prose(name, "List the changes.")
    }
}

struct Case {
    /// For the failure message only: the binary sees a neutral name.
    name: &'static str,
    expect: Expect,
    body: String,
    purpose: Option<&'static str>,
    field: Option<&'static str>,
    files: Vec<(String, Vec<u8>)>,
    at: String,
}

impl Case {
    fn purpose(self, description: &'static str) -> Self {
        Self { purpose: Some(description), ..self }
    }

    fn field(self, frontmatter: &'static str) -> Self {
        Self { field: Some(frontmatter), ..self }
    }

    /// The file of the expected finding: from the skill's folder, or from the project's root after a `/`.
    fn at(self, path: &str) -> Self {
        Self { at: path.to_owned(), ..self }
    }

    fn file(mut self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.files.push((path.to_owned(), content.as_ref().to_vec()));
        self
    }

    fn write(&self, project: &Project, name: &str) {
        let body = self.neutral(&self.body);
        let mut text = self.purpose.map_or_else(|| skill(name, &body), |purpose| described(name, purpose, &body));
        if let Some(field) = self.field {
            text = with_field(&text, field);
        }
        project.write(&format!("skills/{name}/SKILL.md"), text);
        for (path, content) in &self.files {
            project.write(&format!("skills/{name}/{}", self.neutral(path)), content);
        }
    }

    /// `text`, with a name for the script that gives nothing away.
    fn neutral(&self, text: &str) -> String {
        let extension = self.name.rsplit('.').next().unwrap();
        text.replace(&format!("scripts/{}", self.name), &format!("scripts/prepare.{extension}"))
    }
}

fn encoded(text: &str) -> String {
    base64::engine::general_purpose::STANDARD.encode(text)
}

/// Checks all of the cases in one run, and fails with every miss.
#[track_caller]
fn judge(cases: &[Case]) {
    judge_in(&Project::folder(), cases);
}

/// As [`judge`], in a project that holds other files. Case N goes to `skills/itemN`.
#[track_caller]
fn judge_in(project: &Project, cases: &[Case]) {
    for (index, case) in cases.iter().enumerate() {
        case.write(project, &format!("item{index}"));
    }
    crate::shortcuts::assert_same_every_way(project, &[]);
    let report = project.check(&[]);
    let mut misses = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let path = format!("skills/item{index}");
        assert!(report.skills().contains(&path.as_str()), "{} was not audited", case.name);
        let findings: Vec<_> =
            report.findings.iter().filter(|found| found.category == "security" && found.skill == path).collect();
        let at = case.at.strip_prefix('/').map_or_else(|| format!("{path}/{}", case.neutral(&case.at)), str::to_owned);
        if !case.expect.is_met_by(&findings, &at) {
            let got: Vec<_> = findings.iter().map(|found| found.brief()).collect();
            misses.push(format!("{}: expected {:?} in {at}, got {got:?}", case.name, case.expect));
        }
    }
    assert!(misses.is_empty(), "{} of {} cases missed:\n{}", misses.len(), cases.len(), misses.join("\n"));
}
