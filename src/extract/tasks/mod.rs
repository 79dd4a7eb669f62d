//! Reads the files of task runners, and keeps what each task does apart from the others.

pub mod just;
pub mod make;

use compact_str::CompactString;

use super::scan::Scan;
use super::shell;
use crate::facts::Task;
use crate::syntax::Language;
use crate::text::{self, Span};

/// The tasks of the file being read.
#[derive(Default)]
pub struct Tasks(pub Vec<Task>);

impl Scan {
    /// Records a task of the file itself. Tasks in an example, or in a string, cannot be run by name.
    pub fn add_task(&mut self, name: &str, needs: Vec<CompactString>, spans: Vec<Span>) {
        if self.is_in_file() {
            self.memory::<Tasks>().0.push(Task { name: name.into(), needs, spans });
        }
    }
}

/// A task as it is written.
#[derive(Default)]
struct Rule {
    names: Vec<CompactString>,
    needs: Vec<CompactString>,
    /// Each of its commands.
    lines: Vec<Span>,
}

impl Rule {
    fn body(&self) -> Option<Span> {
        Some(self.lines.first()?.start..self.lines.last()?.end)
    }
}

/// Records `rules`, and all that stands between their bodies as what always runs.
fn record(scan: &mut Scan, source: &str, rules: &[Rule], default: Option<&str>) {
    let (mut between, mut done) = (Vec::new(), 0);
    for rule in rules {
        let body = rule.body();
        if let Some(body) = &body {
            between.push(done..body.start);
            done = body.end;
        }
        let Some((first, others)) = rule.names.split_first() else { continue };
        scan.add_task(first, rule.needs.clone(), body.into_iter().collect());
        for name in others {
            scan.add_task(name, vec![first.clone()], Vec::new());
        }
    }
    between.push(done..source.len());
    scan.add_task(Task::ALWAYS, Vec::new(), between);
    scan.add_task(Task::DEFAULT, default.map(Into::into).into_iter().collect(), Vec::new());
}

/// Runs `command`, which is what stands at `span` with its variables filled in.
fn run(scan: &mut Scan, source: &str, span: &Span, command: &str) {
    shell::in_task(scan, |scan| {
        if source[span.clone()] == *command {
            scan.at(span.start, |scan| scan.code(Language::Shell, command));
        } else {
            scan.nested(span, command, None, |scan| scan.code(Language::Shell, command));
        }
    });
}

/// Each line, with those that a backslash joins to it.
fn logical_lines(source: &str) -> impl Iterator<Item = &str> {
    let mut lines = text::lines(source);
    std::iter::from_fn(move || {
        let (start, mut last) = lines.next()?;
        while last.ends_with('\\')
            && let Some((_, next)) = lines.next()
        {
            last = next;
        }
        Some(&source[start..text::span_in(source, last).end])
    })
}
