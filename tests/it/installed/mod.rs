//! The installed libraries, in temporary home folders.

mod advice;
mod amendments;
mod clients;
mod dedupe;
mod dependencies;
mod drift;
mod fix;
mod health;
mod losses;
mod mishaps;
mod moves;
mod plugins;
#[cfg(unix)]
mod property;
mod pruning;
mod reports;
mod rollback;
mod runs;
mod status;
mod whole;
mod writing;

use std::time::Duration;

use serde_json::Value;

use crate::support::registries::days_ago;
use crate::support::{Project, Run, skill};

const KIT: &str = ".claude/plugins/cache/shop/kit/a1b2c3d4e5f6";
const STATE: &str = "../home/.local/state/skilltriage";

impl Project {
    /// Writes a file in the home folder.
    fn home(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("../home/{path}"), content)
    }

    /// Writes a healthy skill at `folder` in the home folder.
    fn install(&self, folder: &str, body: &str) -> &Self {
        self.home(&format!("{folder}/SKILL.md"), skill(folder.rsplit('/').next().unwrap(), body))
    }

    fn age(&self, path: &str, days: u64) -> &Self {
        self.backdate(&format!("../home/{path}"), Duration::from_secs(days * 86_400))
    }

    /// Like `install`, long ago.
    fn settle(&self, folder: &str, body: &str) -> &Self {
        self.install(folder, body).age(&format!("{folder}/SKILL.md"), 60)
    }

    /// The label of each of a skill's health checks that is not INFO, as `fail R1`.
    fn faults(&self, target: &str) -> Vec<String> {
        let report = self.does(&format!("health {target} -f json")).json();
        let checks = report["skills"].as_array().unwrap().iter().flat_map(|skill| skill["checks"].as_array().unwrap());
        let brief = |line: &Value| format!("{} {}", line["label"].as_str().unwrap(), line["check"].as_str().unwrap());
        checks.filter(|line| line["label"] != "info").map(brief).collect()
    }

    /// A Claude Code log that starts 40 days ago, and has these uses so many days ago.
    fn claude_log(&self, uses: &[(&str, i64)]) -> &Self {
        let line = |&(name, days): &(&str, i64)| {
            let call = format!(r#"{{"type":"tool_use","id":"t1","name":"Skill","input":{{"skill":"{name}"}}}}"#);
            format!("{{\"message\":{{\"content\":[{call}]}},\"timestamp\":\"{}\"}}\n", days_ago(days))
        };
        let first = format!("{{\"message\":\"a private remark\",\"timestamp\":\"{}\"}}\n", days_ago(40));
        self.home(".claude/projects/-work/one.jsonl", first + &uses.iter().map(line).collect::<String>())
    }

    /// Runs a command line that has no quoting.
    fn does(&self, line: &str) -> Run {
        self.run(&line.split(' ').collect::<Vec<_>>())
    }

    fn installed(&self) -> Vec<String> {
        let brief = |found: &crate::support::Finding| format!("{} {}", found.tier, found.rule);
        self.check(&["--installed"]).findings.iter().filter(|found| found.needs_attention()).map(brief).collect()
    }

    /// For each listed skill, its path in the home folder and what each client makes of it.
    fn standings(&self, flags: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let line = |skill: &Value| {
            let clients = skill["standings"]
                .as_array()
                .unwrap()
                .iter()
                .map(|one| format!(" {}:{}", text(&one["client"]), text(&one["status"])));
            text(&skill["path"]).replace("../home/", "") + &clients.collect::<String>()
        };
        self.does(&format!("list {flags} -f json")).exits(0).json()["skills"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }

    fn everything(&self) -> std::collections::BTreeMap<std::path::PathBuf, Vec<u8>> {
        Self::contents(&self.outside("")).into_iter().filter(|(path, _)| !path.starts_with("cache")).collect()
    }

    /// The home folder, less skilltriage's own state.
    fn library(&self) -> std::collections::BTreeMap<std::path::PathBuf, Vec<u8>> {
        Self::contents(&self.outside("home")).into_iter().filter(|(path, _)| !path.starts_with(".local")).collect()
    }
}
