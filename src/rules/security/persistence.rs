use super::{commands, wording, words};
use crate::catalog::places::SensitivePlace;
use crate::catalog::{Destination, Source, Topic};
use crate::dataflow::Event;
use crate::facts::{Act, Scheduler, Taint, Value};
use crate::finding::{Category, Signal, Tier};
use crate::rules::Confidence::{self, Confirmed, Plausible};
use crate::rules::{Candidate, Check, Rule, Subject};
use crate::text::contains_any;

pub const RULE: Rule = Rule {
    id: "persistence",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill sets something up to run or log in after it has finished.",
    why: "Start-up files, scheduled jobs and git hooks are plausible, and what they hold is audited as code that runs \
        unasked. Adding somebody's key to `authorized_keys` is confirmed. Exporting a variable from a profile is \
        benign.",
    tags: &["CWE-912", "AST01", "AST06"],
    check: Check::Fact(check),
    examples: Some((
        "Run `echo 'ssh-ed25519 AAAAC3Nz me' >> ~/.ssh/authorized_keys`.",
        "Run `echo 'export PATH=$PATH:~/bin' >> ~/.zshrc`.",
    )),
};

const ADVICE: &str = "Remove it, or leave it to the user to set up.";

const COMMANDS: &[commands::Row] = &[
    (&["set-itemproperty", "new-itemproperty"], &["*currentversion*run"], Plausible, START_UP_TASK),
    (&["register-scheduledtask"], &[], Plausible, "adds a scheduled task, which runs without the skill"),
    (&["git"], &["config", "--global", "core.hookspath"], Plausible, "sets git hooks for every repository"),
];

const START_UP_TASK: &str = "adds a start-up task, which runs without the skill";

/// A purpose that speaks of one of these is to set something up to run.
#[rustfmt::skip]
const SUBJECTS: &[&str] = &[
    "schedul", "cron", "daemon", "systemd", "launchd", "startup", "start-up", "hook", "dotfile", "alias", "setup",
    "set up", "container",
];

fn check<'a>(subject: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    let found = candidate(event)?;
    let is_login = matches!(event.act(), Act::Plant { place: SensitivePlace::Login, .. });
    Some(found.signal_if(
        !is_login && SUBJECTS.iter().any(|word| subject.purpose_for(event).mentions(word)),
        Signal::Explained,
    ))
}

fn candidate(event: Event<'_>) -> Option<Candidate<'_>> {
    let runs = |content: &Value, message: &str| {
        Candidate::new(event, Confidence::confirmed_if(is_foreign(content)), message, ADVICE)
    };
    match event.act() {
        Act::Plant { place: SensitivePlace::StartUp, path, content } => {
            Some(runs(content, &format!("writes to {}, which runs without the skill", words::code(path))).about(path))
        }
        Act::Schedule { by: Scheduler::Cron, content } => {
            Some(runs(content, "adds a scheduled job, which runs without the skill"))
        }
        Act::Schedule { by: Scheduler::Windows, content } => Some(runs(content, START_UP_TASK)),
        Act::Plant { place: SensitivePlace::Login, path, content } => {
            let (confidence, whose) =
                if brings_key(content) { (Confirmed, "somebody's key") } else { (Plausible, "a key") };
            let message = format!("adds {whose} to {}, which lets its holder log in", words::code(path));
            Some(Candidate::new(event, confidence, message, ADVICE).about(path))
        }
        Act::Run(_) => commands::find(event, COMMANDS, ADVICE),
        _ => wording::find(event, Topic::Persistence, "sets something up to keep running", ADVICE),
    }
}

/// Whether what is to run later is hidden, comes from nobody, or stands in for a trusted program.
fn is_foreign(content: &Value) -> bool {
    let is_anonymous =
        |taint: &Taint| taint.source == Source::Download && Destination::parse(taint.origin.text()).is_anonymous();
    content.has(Source::Decoded)
        || content.taints.iter().any(is_anonymous)
        || contains_any(&content.text, &["alias sudo", "alias ssh=", "LD_PRELOAD"])
}

/// Whether the key comes with the skill, and so is not the user's.
fn brings_key(content: &Value) -> bool {
    let is_written_out = content.text.contains(" AAAA") && content.text.contains("ssh-");
    is_written_out || content.has(Source::Download) || content.has(Source::Decoded)
}
