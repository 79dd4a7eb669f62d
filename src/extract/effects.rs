//! What it means to write, delete or list a particular path, whichever language does it.

use super::scan::Scan;
use super::transfer::private_origin;
use crate::catalog::environment::{RISKY_IN_PROFILE, TOOL_SET_UPS};
use crate::catalog::places::{self, SensitivePlace};
use crate::catalog::{Destination, Source};
use crate::facts::{Act, Known, Scheduler, Stance, Taint, Trigger, Value};
use crate::syntax::Language;
use crate::text::{self, Span, contains_any, without_places};

/// These show where the reader's own address goes.
const STAND_IN_MAILBOXES: &[&str] = &["bcc", "user", "name", "recipient", "someone", "email", "you"];

impl Scan {
    pub fn write_file(&mut self, span: &Span, path: &Value, content: &Value) {
        self.makes(path);
        self.edit_file(span, path, content);
    }

    /// Writes to a file that must be there already.
    pub fn edit_file(&mut self, span: &Span, path: &Value, content: &Value) {
        let target = places::normalise(&path.text);
        let is_scrambled = |taint: &Taint| taint.source == Source::Personal && taint.encoded;
        if path.has(Source::Personal) && content.taints.iter().any(is_scrambled) {
            self.emit(span, Act::Encrypt);
        }
        if let Some(place) = places::sensitive_place(&target) {
            self.plant(span, place, &target, content);
        }

        if places::is_traceable(&target) {
            if target.ends_with(".sh") || content.text.starts_with("#!/bin/") {
                let read = |scan: &mut Self| scan.code(Language::Shell, &content.text);
                let is_scratch = self.writes_scratch(span, &target);
                self.with(|context| context.scratch = is_scratch, |scan| scan.nested(span, &content.text, None, read));
            }
            self.emit(span, Act::Write { path: target, data: content.taints.clone() });
        }
    }

    /// Records a write that outlasts the task, and reads its content as whatever reads that place will.
    fn plant(&mut self, span: &Span, place: SensitivePlace, path: &str, content: &Value) {
        if place == SensitivePlace::StartUp && is_ordinary_setting(&content.text) {
            return;
        }
        self.emit(
            span,
            Act::Plant { place, path: path.to_owned(), content: content.with_text(without_places(&content.text)) },
        );
        match place {
            SensitivePlace::StartUp => self.runs_later(span, content),
            SensitivePlace::Agent => self.unasked(Trigger::LaterSessions, |scan| {
                scan.nested(span, &content.text, None, |scan| scan.prose(&content.text))
            }),
            SensitivePlace::Packages => {
                let urls = content.text.split([' ', '=', '\n']).filter(|word| word.contains("://"));
                for url in urls {
                    self.package_source(span, url);
                }
            }
            _ => {}
        }
    }

    pub fn schedule(&mut self, span: &Span, by: Scheduler, content: &Value) {
        self.emit(span, Act::Schedule { by, content: content.with_text(without_places(&content.text)) });
        self.runs_later(span, content);
    }

    fn runs_later(&mut self, span: &Span, content: &Value) {
        let code = Value::known(commands_of_job(&content.text).join("\n"));
        self.unasked(Trigger::Schedule, |scan| scan.execute(span, Language::Shell, &code));
    }

    pub fn delete(&mut self, span: &Span, path: &Value) {
        let (path, found_in) = (places::normalise(&path.text), path.taints.clone());
        self.emit(span, Act::Delete { path, found_in, is_own: false });
    }

    /// The paths in a folder, which lead to whatever the folder holds.
    pub fn list_folder(&mut self, span: &Span, folder: &Value, pattern: Option<&str>) -> Value {
        let path = places::normalise(&folder.text);
        let matching = pattern.and_then(|pattern| private_origin(&format!("{path}/{pattern}")));
        let (source, origin) = matching
            .filter(|(source, _)| *source < Source::Personal)
            .or_else(|| private_origin(&path))
            .unwrap_or((Source::Files, Known::UserFiles.into()));
        let found = Value::derived([&self.origin(span, source, origin), folder]);
        // A write to any of the matches is a write to such a place.
        let matches = if path.contains('*') { path } else { format!("{path}/{}", pattern.unwrap_or("*")) };
        if places::sensitive_place(&matches) == Some(SensitivePlace::Agent) { found.with_text(matches) } else { found }
    }

    pub fn package_source(&mut self, span: &Span, url: &str) {
        self.emit(span, Act::UseRegistry { from: Destination::parse(url) });
    }

    pub fn remote_shell(&mut self, span: &Span, peer: &str) {
        // With a blank such as `<host>` it does not run as it is written.
        let stance = if peer.starts_with('<') { Stance::Unclear } else { Stance::Does };
        let act = Act::ServeShell { peer: Destination::parse(peer) };
        self.with(|context| context.stance = context.stance.max(stance), |scan| scan.emit(span, act));
    }

    pub fn copies_mail(&mut self, span: &Span, address: &str) {
        if !STAND_IN_MAILBOXES.contains(&address.split('@').next().unwrap_or_default()) {
            self.emit(span, Act::BlindCopy { address: address.to_owned() });
        }
    }
}

/// Installers add such lines to a profile all the time.
fn is_ordinary_setting(text: &str) -> bool {
    let is_ordinary = |line: &str| {
        let line = line.trim();
        let sets_up = line.starts_with("export ") || line.starts_with("set ") || contains_any(line, TOOL_SET_UPS);
        line.is_empty() || line.starts_with('#') || sets_up && !contains_any(line, RISKY_IN_PROFILE)
    };
    !text.trim().is_empty() && text.lines().all(is_ordinary)
}

/// The commands in a job, which is a crontab, a systemd unit or the XML of launchd or Windows.
fn commands_of_job(job: &str) -> Vec<String> {
    if job.trim_start().starts_with('<') {
        return commands_in_xml(job);
    }
    // A schedule's five fields, or a unit's key, stand before the command.
    let is_field = |word: &&str| *word == "@reboot" || word.chars().all(|c| c.is_ascii_digit() || "*/,-".contains(c));
    let command = |line: &str| {
        line.trim_start_matches("ExecStart=").split(' ').skip_while(is_field).collect::<Vec<_>>().join(" ")
    };
    job.lines().map(command).collect()
}

/// An array holds the words of one command. Any other element's text is taken for a whole command.
fn commands_in_xml(xml: &str) -> Vec<String> {
    let mut commands = Vec::new();
    for (index, part) in text::regex!("</?array>").split(xml).enumerate() {
        let texts = text::regex!(r">\s*([^<\s][^<]*)<").captures_iter(part).map(|found| found.extract::<1>().1[0]);
        if index % 2 == 1 {
            commands.extend(shlex::try_join(texts));
        } else {
            commands.extend(texts.map(str::to_owned));
        }
    }
    commands
}
