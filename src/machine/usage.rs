//! Finds in the clients' logs when each skill was last used. Only names and times leave this file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use regex::bytes::Regex;
use serde::Serialize;
use serde_json::Value;

use super::{LoadState, Loading, Status};
use crate::limits;
use crate::policy::config::ClientId::{self, *};
use crate::syntax::data;

pub const DAYS: i64 = 30;
/// Claude Code deletes its logs after 30 days, so they never quite reach that far back.
const COVERED_DAYS: i64 = 28;

/// Each way in which a log shows a skill being used. The first group that matches is its name.
static USES: LazyLock<Regex> = LazyLock::new(|| {
    let markers = [
        r#""name":\s*"Skill"[^{}]*\{[^{}]*?"(?:skill|command)":\s*"/?([^"]+)""#,
        r#""input":\s*\{[^{}]*?"skill":\s*"/?([^"]+)""#,
        r"<command-name>/?([^<]+)</command-name>",
        r"<skill>(?:\\n|\s)*<name>([^<]+)</name>",
        r#""activate_skill"[^{}]*\{[^{}]*?"name":\s*"([^"]+)""#,
        r#""subagent_type":\s*"([^":]+:)"#,
        r#""name":\s*"mcp__plugin_([^"_]+)_"#,
        concat!(
            r#"(?:"function_call"|"custom_tool_call"|"toolCall"|"tool_use")[^\n]*?"#,
            r#"((?:/plugins/cache/[^"\s]*)?/[^/"]+)/SKILL\.md"#,
        ),
    ];
    Regex::new(&format!("(?-u){}", markers.join("|"))).expect("the patterns are constants")
});
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)(?:^\[?|"(?:timestamp|time|ts|date)":\s*")(\d{4}-\d\d-\d\d)|"(?:timestamp|ts)":\s*(\d{10})"#)
        .expect("the pattern is a constant")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase", tag = "state", content = "last")]
pub enum Use {
    Used(Timestamp),
    /// Every client that loads it has logs for the last 30 days, and none shows it.
    Unused,
    /// It came less than 30 days ago, and has not been used yet.
    New,
    Unknown,
}

impl Use {
    pub fn last(self) -> Option<Timestamp> {
        if let Self::Used(last) = self { Some(last) } else { None }
    }
}

#[derive(Default)]
struct Log {
    earliest: Option<Timestamp>,
    last_used: BTreeMap<String, Timestamp>,
}

impl Log {
    fn saw(&mut self, time: Timestamp, name: Option<&str>) {
        self.earliest = Some(self.earliest.map_or(time, |earliest| earliest.min(time)));
        if let Some(name) = name {
            let last = self.last_used.entry(name.to_owned()).or_insert(time);
            *last = time.max(*last);
        }
    }

    fn joined(mut self, other: Self) -> Self {
        if let Some(time) = other.earliest {
            self.saw(time, None);
        }
        for (name, &time) in &other.last_used {
            self.saw(time, Some(name));
        }
        self
    }
}

fn days_ago(days: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_hours(24 * days)
}

/// What the logs of each client show. A plugin's skill is in them as `plugin:skill`.
#[derive(Default)]
pub struct Uses {
    logs: BTreeMap<ClientId, Log>,
    /// What each client loads from outside any plugin.
    bare_names: BTreeSet<(ClientId, String)>,
}

impl Uses {
    /// The first of `loadings` is of the user's own files.
    pub fn read(loadings: &[&Loading]) -> Self {
        let Some(loading) = loadings.first() else { return Self::default() };
        let all = || loadings.iter().flat_map(|loading| loading.load_states.values().flatten());
        let roots = loadings.iter().flat_map(|loading| &loading.machine.roots);
        let plugins = roots.filter(|root| !root.namespace.is_empty());
        let mut names: BTreeSet<&str> = all().map(|state| state.name.as_str()).collect();
        names.extend(plugins.clone().filter_map(|root| root.namespace.split('@').next()));
        let clients: BTreeSet<ClientId> =
            all().map(|state| state.client).chain(plugins.filter_map(|root| root.client)).collect();
        let bare = all().filter(|state| state.namespace.is_empty());
        Self {
            logs: clients.into_iter().map(|client| (client, log_of(client, loading, &names))).collect(),
            bare_names: bare.map(|state| (state.client, state.name.clone())).collect(),
        }
    }

    fn is_covered(&self, client: ClientId) -> bool {
        self.logs[&client].earliest.is_some_and(|at| at <= days_ago(COVERED_DAYS))
    }

    /// The names of the clients that load a skill, and whose logs cannot show that it is unused.
    pub fn unlogged(&self, load_states: &[LoadState]) -> Vec<&'static str> {
        let is_unlogged = |state: &&LoadState| state.status == Status::Loads && !self.is_covered(state.client);
        load_states.iter().filter(is_unlogged).map(LoadState::client_name).collect()
    }

    fn judge(&self, last: Option<&Timestamp>, clients: &[ClientId], is_new: bool) -> Use {
        match last {
            Some(&last) if last >= days_ago(DAYS + 1) => Use::Used(last),
            _ if clients.is_empty() || !clients.iter().all(|client| self.is_covered(*client)) => Use::Unknown,
            _ if is_new => Use::New,
            _ => Use::Unused,
        }
    }

    /// `came` is when it was installed, or last edited.
    pub fn of_skill(&self, load_states: &[LoadState], came: Option<Timestamp>) -> Use {
        let loaders = load_states.iter().filter(|state| state.status == Status::Loads);
        let last = |state: &LoadState| {
            let used = &self.logs[&state.client].last_used;
            let is_taken = self.bare_names.contains(&(state.client, state.name.clone()));
            used.get(&state.full_name()).max(used.get(&state.name).filter(|_| !is_taken))
        };
        let clients: Vec<ClientId> = loaders.clone().map(|state| state.client).collect();
        self.judge(loaders.filter_map(last).max(), &clients, came.is_some_and(|came| came > days_ago(DAYS)))
    }

    pub fn of_plugin(&self, client: ClientId, id: &str, is_new: bool) -> Use {
        let name = id.split('@').next();
        let own = self.logs[&client].last_used.iter().filter(|(used, _)| used.split(':').next() == name);
        let own = own.filter(|(used, _)| used.contains(':') || !self.bare_names.contains(&(client, used.to_string())));
        self.judge(own.map(|(_, time)| time).max(), &[client], is_new)
    }
}

/// `a/plugins/cache/MARKETPLACE/PLUGIN/…/SKILL` as `PLUGIN:SKILL`, and any other path by its last part.
fn as_name(logged: &str) -> String {
    let last = logged.rsplit('/').next().unwrap_or(logged);
    let plugin = logged.strip_prefix("/plugins/cache/").and_then(|rest| rest.split('/').nth(1));
    plugin.map_or_else(|| last.to_owned(), |plugin| format!("{plugin}:{last}"))
}

fn log_of(client: ClientId, loading: &Loading, names: &BTreeSet<&str>) -> Log {
    let (machine, folder) = (&loading.machine, loading.machine.folder(client));
    let folders: &[&str] = match client {
        ClaudeCode => &["projects"],
        Codex => &["sessions", "archived_sessions"],
        Openclaw => &["agents", "logs"],
        Gemini => &["tmp"],
        Hermes | FftNano => {
            let roots = machine.roots.iter().filter(|root| root.client == Some(client));
            return roots
                .map(|root| counters(&machine.top.join(&root.path).join(".usage.json")))
                .fold(Log::default(), Log::joined);
        }
        _ => &[],
    };
    let entries = folders.iter().flat_map(|inner| walkdir::WalkDir::new(folder.join(inner))).flatten();
    let files: Vec<PathBuf> =
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect();
    let is_log = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.contains(".jsonl") || name.ends_with(".log") || name.starts_with("session-") && name.ends_with(".json")
    };
    let mut log =
        files.par_iter().filter(is_log).map(|path| stream(path, names, client)).reduce(Log::default, Log::joined);
    // Newer OpenClaw keeps live sessions in a database that we do not read, so its files cannot show disuse.
    log.earliest.take_if(|_| files.iter().any(|path| path.ends_with("openclaw-agent.sqlite")));
    log
}

fn time_in(line: &[u8]) -> Option<Timestamp> {
    let found = TIME.captures(line)?;
    let text = |group: usize| std::str::from_utf8(found.get(group)?.as_bytes()).ok();
    text(1).map_or_else(
        || Timestamp::from_second(text(2)?.parse().ok()?).ok(),
        |day| format!("{day}T00:00:00Z").parse().ok(),
    )
}

fn stream(path: &Path, names: &BTreeSet<&str>, client: ClientId) -> Log {
    let mut log = Log::default();
    let Ok(file) = std::fs::File::open(path) else { return log };
    let Some(modified) = file.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.try_into().ok())
    else {
        return log;
    };
    log.saw(modified, None);
    if modified < days_ago(DAYS + 1) {
        return log;
    }
    let (mut reader, mut line, mut is_dated) = (BufReader::with_capacity(1 << 16, file), Vec::new(), false);
    while reader.by_ref().take(limits::LOG_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
        if let Some(time) = (!is_dated).then(|| time_in(&line)).flatten() {
            is_dated = true;
            log.saw(time, None);
        }
        let mut used: Vec<&[u8]> = USES
            .captures_iter(&line)
            .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_bytes()))
            .collect();
        // The stored form of OpenClaw's `skill.used` is not documented.
        if client == Openclaw && memchr::memmem::find(&line, b"skill.used").is_some() {
            used.extend(line.split(|byte| b" \"'=,/\n\r".contains(byte)));
        }
        for name in used.into_iter().filter_map(|name| std::str::from_utf8(name).ok()).map(as_name) {
            if name.split(':').any(|part| names.contains(part)) {
                log.saw(time_in(&line).unwrap_or(modified), Some(&name));
            }
        }
        line.clear();
    }
    log
}

/// The `.usage.json` of hermes and fft_nano.
fn counters(path: &Path) -> Log {
    let text = path.is_file().then(|| std::fs::read_to_string(path).ok()).flatten();
    let json = text.and_then(|text| data::json_value(text.trim_start_matches('\u{FEFF}')).ok()).unwrap_or_default();
    let time = |value: &Value| time_in(value.as_str()?.as_bytes());
    let mut log = Log::default();
    for (name, entry) in json["skills"].as_object().or(json.as_object()).into_iter().flatten() {
        if let Some(created) = time(&entry["created_at"]) {
            log.saw(created, None);
        }
        if let Some(last) = time(&entry["last_used_at"]) {
            log.saw(last, Some(name));
        }
    }
    log
}
