//! The JSON report, read as an outside program would.

use serde::Deserialize;
use serde_json::Value;

pub struct Report {
    pub code: i32,
    pub json: Value,
    pub findings: Vec<Finding>,
}

/// The fields that the contract promises.
#[derive(Clone, Debug, Deserialize)]
pub struct Finding {
    pub id: String,
    pub rule: String,
    pub tier: String,
    pub state: String,
    pub category: String,
    pub skill: String,
    pub path: String,
    pub line: usize,
    pub message: String,
    pub evidence: String,
    pub advice: String,
    /// The reason of the decision in force. Only `--all-findings` lists such a finding.
    pub accepted: Option<String>,
}

impl Finding {
    /// `STATE TIER RULE PATH:LINE`
    pub fn brief(&self) -> String {
        format!("{} {} {} {}:{}", self.state, self.tier, self.rule, self.path, self.line)
    }

    pub fn needs_attention(&self) -> bool {
        self.state == "new" && self.tier != "could"
    }
}

impl Report {
    pub fn new(code: i32, json: Value) -> Self {
        Self { code, findings: Vec::deserialize(&json["findings"]).unwrap(), json }
    }

    /// Every new MUST and SHOULD, in brief.
    pub fn attention(&self) -> Vec<String> {
        self.findings.iter().filter(|found| found.needs_attention()).map(Finding::brief).collect()
    }

    pub fn of(&self, rule: &str) -> Vec<&Finding> {
        self.findings.iter().filter(|found| found.rule == rule).collect()
    }

    /// The only finding of `rule`.
    #[track_caller]
    pub fn one(&self, rule: &str) -> &Finding {
        let found = self.of(rule);
        assert_eq!(found.len(), 1, "findings of {rule} among {:#?}", self.findings);
        found[0]
    }

    pub fn skills(&self) -> Vec<&str> {
        self.json["skills"].as_array().unwrap().iter().map(|skill| skill["path"].as_str().unwrap()).collect()
    }

    pub fn notices(&self) -> String {
        self.json["notices"].as_array().unwrap().iter().map(|notice| notice.as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_quiet(&self) {
        assert_eq!(self.attention(), [""; 0]);
        assert_eq!((self.json["verdict"].as_str(), self.code), (Some(super::QUIET), 0));
    }
}
