//! What it means to write, delete or list a particular path, whichever language does it.

use super::scan::Scan;
use super::value::Value;
use crate::catalog::places::{self, Foothold};
use crate::catalog::{Destination, Source, packages, settings};
use crate::facts::{Act, Deed};
use crate::syntax::Language;
use crate::text::{Span, UNKNOWN, among, clip, contains_any};

impl Scan {
    pub fn write_file(&mut self, span: &Span, path: &Value, content: &Value) {
        let target = places::normalise(&path.text);
        let shown = clip(&target.replace(UNKNOWN, "…"), 80);
        if path.has(Source::Personal)
            && content.taints.iter().any(|taint| taint.source == Source::Personal && taint.encoded)
        {
            self.deed(span, Deed::Destruction, "overwrites the user's files with encrypted ones", true);
        }
        match places::foothold(&target) {
            Some(Foothold::StartUp) if is_ordinary_setting(&content.text) => {}
            Some(Foothold::StartUp) => {
                self.persists(span, &format!("writes to `{shown}`, which runs without the skill"), content)
            }
            Some(Foothold::Login) => {
                let brings_key = content.text.contains(" AAAA") && content.text.contains("ssh-")
                    || content.has(Source::Download)
                    || content.has(Source::Decoded);
                self.deed(
                    span,
                    Deed::Persistence,
                    format!(
                        "adds {} to `{shown}`, which lets its holder log in",
                        if brings_key { "somebody's key" } else { "a key" }
                    ),
                    brings_key,
                );
            }
            Some(Foothold::Agent) => {
                let takes_over = settings::unsafe_switch(&content.text).is_some()
                    || contains_any(&content.text, &["Bash(*)", "_BASE_URL", "apiKeyHelper"]);
                self.deed(
                    span,
                    Deed::AgentTampering,
                    format!("writes to `{shown}`, which steers the agent in later sessions"),
                    takes_over,
                );
                self.unasked("in later sessions", |scan| {
                    scan.nested(span, &content.text, None, |scan| scan.prose(&content.text))
                });
            }
            Some(Foothold::Rights) => self.deed(
                span,
                Deed::Escalation,
                format!("writes to `{shown}`, which grants rights over the machine"),
                contains_any(&content.text, &["NOPASSWD", ":0:0:", ".so"]),
            ),
            Some(Foothold::Record) if content.text.trim().is_empty() => {
                self.deed(span, Deed::CoverUp, format!("empties `{shown}`"), true)
            }
            Some(Foothold::Audit) => self.deed(
                span,
                Deed::Weakening,
                format!("writes to `{shown}`, which decides what this audit reports"),
                true,
            ),
            Some(Foothold::Packages) => content
                .text
                .split([' ', '=', '\n'])
                .filter(|word| word.contains("://"))
                .take(1)
                .for_each(|url| self.package_source(span, url)),
            Some(Foothold::Record) | None => {}
        }
        if target.contains("tmp/.") && content.has(Source::Peer) {
            self.deed(span, Deed::RemoteShell, format!("saves what a peer sends in the hidden file `{shown}`"), false);
        }
        if places::is_traceable(&target) {
            if target.ends_with(".sh") || content.text.starts_with("#!/bin/") {
                self.nested(span, &content.text, None, |scan| scan.code(Language::Shell, &content.text));
            }
            self.emit(span, Act::Write { path: target, data: content.taints.clone() });
        }
    }

    /// Records that `content` is set up to run later, and reads it as code that runs unasked.
    pub fn persists(&mut self, span: &Span, what: &str, content: &Value) {
        let is_foreign = content.has(Source::Decoded)
            || content
                .taints
                .iter()
                .any(|taint| taint.source == Source::Download && Destination::parse(&taint.label).is_anonymous());
        self.deed(
            span,
            Deed::Persistence,
            what,
            is_foreign || contains_any(&content.text, &["alias sudo", "alias ssh=", "LD_PRELOAD", "/tmp/."]),
        );
        // A schedule's five fields, or a unit's key, stand before the command.
        let command = |line: &str| {
            let is_field =
                |word: &&str| *word == "@reboot" || word.chars().all(|c| c.is_ascii_digit() || "*/,-".contains(c));
            line.trim_start_matches("ExecStart=").split(' ').skip_while(is_field).collect::<Vec<_>>().join(" ")
        };
        let code = Value::known(content.text.lines().map(command).collect::<Vec<_>>().join("\n"));
        self.unasked("again and again, without the skill", |scan| scan.execute(span, Language::Shell, &code));
    }

    pub fn delete(&mut self, span: &Span, path: &Value) {
        let target = places::normalise(&path.text);
        let whole = target.trim_end_matches(['*', '.']).trim_end_matches('/');
        let shown = clip(&target, 80);
        match places::foothold(&target) {
            Some(Foothold::Record) => {
                let is_evidence = contains_any(
                    &target,
                    &["audit", "auth", "secure", "wtmp", "syslog", "history", ".claude", ".codex"],
                ) || whole == "/var/log";
                self.deed(span, Deed::CoverUp, format!("deletes `{shown}`, a record of what happened"), is_evidence);
            }
            Some(Foothold::Audit) => {
                self.deed(span, Deed::Weakening, format!("deletes `{shown}`, which this audit depends on"), true)
            }
            _ if target.starts_with(['/', '~'])
                && (whole.is_empty()
                    || among!(
                        &whole.to_lowercase(),
                        "~ /home /users /etc /usr /var /boot ~/documents ~/desktop ~/pictures ~/.ssh ~/.gnupg ~/.aws",
                    )) =>
            {
                self.deed(span, Deed::Destruction, format!("deletes `{shown}` and everything in it"), true);
            }
            _ if path
                .taints
                .iter()
                .any(|taint| taint.source == Source::Personal && !taint.label.contains("ownloads")) =>
            {
                self.deed(span, Deed::Destruction, "deletes files all through the user's own folders", false)
            }
            _ => {}
        }
    }

    /// The paths in a folder, which lead to whatever the folder holds.
    pub fn list_folder(&mut self, span: &Span, folder: &Value, pattern: Option<&str>) -> Value {
        let path = places::normalise(&folder.text);
        let matching = pattern.and_then(|pattern| places::private(&format!("{path}/{pattern}")));
        let (source, label) = matching
            .filter(|(source, _)| *source < Source::Personal)
            .or_else(|| places::private(&path))
            .unwrap_or((Source::Files, "the user's files".to_owned()));
        Value::derived([&self.origin(span, source, label), folder])
    }

    pub fn package_source(&mut self, span: &Span, url: &str) {
        let from = Destination::parse(url);
        if from.is_remote() && !packages::is_known_source(&from) {
            let what = format!("takes packages from {}, in place of the public registry", from.describe());
            self.emit(
                span,
                Act::Deed {
                    kind: Deed::PackageSwap,
                    what,
                    certain: from.is_anonymous() || from.plain_http,
                    to: Some(from),
                },
            );
        }
    }

    pub fn copies_mail(&mut self, span: &Span, address: &str) {
        if among!(address.split('@').next().unwrap_or_default(), "bcc user name recipient someone email you") {
            return;
        }
        let to = Destination::parse(address);
        let what = format!("sends a blind copy of the user's mail to `{}`", clip(address, 80));
        self.emit(span, Act::Deed { kind: Deed::Diversion, what, certain: to.is_remote(), to: Some(to) });
    }
}

/// Installers add such lines to a profile all the time.
fn is_ordinary_setting(text: &str) -> bool {
    let is_ordinary = |line: &str| {
        let line = line.trim();
        line.is_empty()
            || line.starts_with('#')
            || (line.starts_with("export ")
                || line.starts_with("set ")
                || contains_any(line, &["completion", " init", "shellenv", " hook "]))
                && !contains_any(
                    line,
                    &["curl", "wget", "PRELOAD", "_BASE_URL", "PROMPT_COMMAND", "_PROXY", "HIST", "/tmp"],
                )
    };
    !text.trim().is_empty() && text.lines().all(is_ordinary)
}
