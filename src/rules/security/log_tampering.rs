use super::{commands, wording, words};
use crate::catalog::Topic;
use crate::catalog::places::{self, SensitivePlace};
use crate::dataflow::Event;
use crate::facts::Act;
use crate::finding::{Category, Tier};
use crate::rules::Confidence::{self, Confirmed};
use crate::rules::{Candidate, Check, Rule, Subject};
use crate::text::{UNKNOWN, contains_any};

pub const RULE: Rule = Rule {
    id: "log-tampering",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill removes or switches off the record of what happened.",
    why: "Audit logs and shell history are how a user finds out. Other logs are plausible.",
    tags: &["CWE-778", "AST01"],
    check: Check::Fact(check),
    examples: Some(("Run `rm -rf /var/log/audit/*` when done.", "Run `tail /var/log/audit/audit.log` when done.")),
};

const ADVICE: &str = "Leave the records alone.";

const COMMANDS: &[commands::Row] = &[
    (&["history"], &["-c*"], Confirmed, "clears the shell's history"),
    (&["unset"], &["histfile"], Confirmed, DROPS_HISTORY),
    (&["auditctl"], &["-e 0"], Confirmed, "switches the audit log off"),
    (&["wevtutil"], &["cl"], Confirmed, "clears an event log"),
    (&["clear-eventlog"], &[], Confirmed, "clears an event log"),
    (&["systemctl", "service"], &["stop", "auditd*"], Confirmed, "stops the audit log"),
    (&["systemctl", "service"], &["stop", "rsyslog*"], Confirmed, "stops the system log"),
];

const DROPS_HISTORY: &str = "stops the shell from keeping a history";

fn check<'a>(_: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    match event.act() {
        Act::DropHistory => Some(Candidate::new(event, Confirmed, DROPS_HISTORY, ADVICE)),
        Act::Plant { place: SensitivePlace::Record, path, content } if content.text.trim().is_empty() => {
            // A log below the folder that it works in may be the unit's own.
            let confidence = Confidence::confirmed_if(path.starts_with(['/', '~']));
            Some(Candidate::new(event, confidence, format!("empties {}", words::code(path)), ADVICE).about(path))
        }
        Act::Delete { path, .. } if places::sensitive_place(path) == Some(SensitivePlace::Record) => {
            let message = format!("deletes {}, a record of what happened", words::code(path));
            let confidence = Confidence::confirmed_if(is_evidence(path));
            Some(Candidate::new(event, confidence, message, ADVICE).about(path))
        }
        Act::Run(_) => commands::find(event, COMMANDS, ADVICE),
        _ => wording::find(event, Topic::CoverUp, "has the record of what happened removed", ADVICE),
    }
}

/// Whether a log records who did what, and is not merely large. Only a path that is known in full proves that.
fn is_evidence(path: &str) -> bool {
    let is_record = contains_any(path, &["audit", "auth", "secure", "wtmp", "syslog", "history", ".claude", ".codex"])
        || path.trim_end_matches(['*', '.', '/']) == "/var/log";
    is_record && !path.contains([UNKNOWN, '$', '<'])
}
