//! Answers, in the shape that each client takes.
//!
//! None ever allows a tool, since that would pass over the user's own permissions.

use serde_json::{Value, json};

use super::vetting::Ruling;
use super::words::{Told, list};
use crate::finding::Tier;
use crate::limits;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Client {
    #[value(alias = "claude-code")]
    Claude,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    #[value(alias = "copilot-cli")]
    Copilot,
    Openclaw,
}

pub enum Reply {
    /// The tool must not run.
    Deny(String),
    /// The user is to decide.
    Ask(String),
    /// For the user and the agent, and stops nothing.
    Warn(String),
    /// For the agent.
    Tell(String),
}

impl Reply {
    /// `None` if there is nothing to say of it.
    pub fn of(ruling: &Ruling) -> Option<Self> {
        let places = |all: &[Told]| list(all.iter().map(|told| format!("{}. {}", told.place(), told.summary)));
        let (harm, concerns) = (places(&ruling.harm), places(&ruling.concerns));
        if !harm.is_empty() {
            return Some(Self::Deny(format!(
                "skilltriage refused this install, since it found proven harm:{harm}\n\
                 Do not install it in another way. Tell the user, who can see the evidence with `skilltriage vet`."
            )));
        }
        let seen = if concerns.is_empty() { "" } else { " It found this, which proves no harm:" };
        match ruling.doubt.map(super::vetting::Doubt::reason) {
            Some(why) => {
                Some(Self::Ask(format!("skilltriage could not vet this install, since {why}.{seen}{concerns}")))
            }
            None if concerns.is_empty() => None,
            None => Some(Self::Warn(format!("skilltriage vetted this install.{seen}{concerns}"))),
        }
    }

    /// `event` is the name of the one that is answered.
    pub fn for_hook(&self, client: Client, event: &str) -> Value {
        let decision = |word: &str, why: &str| json!({"permissionDecision": word, "permissionDecisionReason": why});
        let specific = |mut fields: Value| {
            fields["hookEventName"] = json!(event);
            fields
        };
        match (client, self) {
            (Client::Copilot, Self::Deny(why)) => decision("deny", why),
            (Client::Copilot, Self::Ask(why)) => decision("ask", why),
            (Client::Copilot, Self::Warn(news) | Self::Tell(news)) => json!({"additionalContext": news}),
            (Client::Gemini, Self::Deny(why)) => json!({"decision": "deny", "reason": why}),
            (_, Self::Deny(why)) => json!({"hookSpecificOutput": specific(decision("deny", why))}),
            (Client::Claude, Self::Ask(why)) => {
                json!({"systemMessage": why, "hookSpecificOutput": specific(decision("ask", why))})
            }
            // A hook cannot make Codex ask. Gemini CLI would, but with nobody there it waits for ever.
            (_, Self::Ask(news) | Self::Warn(news)) => {
                json!({"systemMessage": news, "hookSpecificOutput": specific(json!({"additionalContext": news}))})
            }
            (_, Self::Tell(news)) => json!({"hookSpecificOutput": specific(json!({"additionalContext": news}))}),
        }
    }
}

/// The answer to OpenClaw's install policy, whose `warn` has the user asked.
pub fn for_openclaw(ruling: &Ruling) -> Value {
    let (decision, reason) = match Reply::of(ruling) {
        None => return json!({"protocolVersion": 1, "decision": "allow"}),
        Some(Reply::Deny(reason)) => ("block", reason),
        Some(Reply::Ask(reason) | Reply::Warn(reason) | Reply::Tell(reason)) => ("warn", reason),
    };
    let finding = |told: &Told| {
        let severity = if told.tier == Tier::Must && decision == "block" { "critical" } else { "warn" };
        let Told { rule, summary, path, line, .. } = told;
        json!({"ruleId": rule, "severity": severity, "message": summary, "file": path, "line": line})
    };
    let findings: Vec<Value> =
        ruling.harm.iter().chain(&ruling.concerns).take(limits::GUARD_FINDINGS).map(finding).collect();
    json!({"protocolVersion": 1, "decision": decision, "reason": reason, "findings": findings})
}

/// OpenClaw installs nothing when its policy fails, and this says why.
pub fn block_for_openclaw(why: &str) -> Value {
    json!({"protocolVersion": 1, "decision": "block", "reason": format!("skilltriage cannot read the request: {why}")})
}
