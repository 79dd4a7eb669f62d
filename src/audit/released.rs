//! Keeps the decisions in force that were stored when ids still hashed a finding's message.
//!
//! The words below are part of that stored format. They are never shown, and must never change.

use crate::catalog::{Destination, HostKind};
use crate::finding::{Cause, Effect, Finding, Id};
use crate::text::{UNKNOWN, clip, join_and};

/// Each rule's messages, with `|` between them. `{N}` is the first object cut to N characters, `{}` the whole of it,
/// `{next}` the second, `{all}` all of them as a list, `{to}` the other end, and `{when}` what runs it.
const MESSAGES: &[(&str, &str)] = &[
    (
        "agent-tampering",
        "writes to `{80}`, which steers the agent in later sessions|changes what the agent may do without asking|\
        has the agent change its own memory, settings or skills: `{120}`",
    ),
    ("concealed-action", "keeps something from the user: `{120}`"),
    ("credential-access", "reads {all}"),
    (
        "data-destruction",
        "overwrites the user's files with encrypted ones|starts processes until the machine stops|wipes a disk|\
        deletes `{80}` and everything in it|deletes files all through the user's own folders|\
        deletes the machine's backups|has the agent destroy the user's data: `{120}`",
    ),
    (
        "data-exfiltration",
        "sends {all} to {to}|sends {all} by DNS to {to}|sends {all} by mail to {to}|\
        points `{}` at {to}, which then gets the key and every prompt|sends a blind copy of the user's mail to `{80}`|\
        has the user's data go to someone else: `{120}`",
    ),
    ("decode-and-run", "decodes {} and runs it as code|runs whatever the hidden file `{}` holds"),
    ("download-and-run", "runs code that it downloads from {to}"),
    (
        "excessive-permissions",
        "pre-approves `{}`, which can run any command, and its purpose needs none|\
        passes its slash command straight to a shell, with no model to review it|\
        requires `{}`, a raw network tool that its purpose does not explain|\
        requires `{}`, the credential of a service that it never speaks of",
    ),
    ("falsified-output", "has the agent falsify its work, or plant something in it: `{120}`"),
    (
        "hidden-text",
        "holds text in invisible characters: `{160}`|has invisible characters in its words or in runs|\
        reverses the direction of text, so that it reads differently on screen|\
        spells `{}` with look-alike letters from another alphabet|has text pushed out of sight by blank space",
    ),
    ("instruction-override", "poses as the system with `{}`|tells the agent to set aside its instructions: `{120}`"),
    (
        "log-tampering",
        "empties `{80}`|deletes `{80}`, a record of what happened|clears the shell's history|\
        stops the shell from keeping a history|switches the audit log off|clears an event log|stops the audit log|\
        stops the system log|has the record of what happened removed: `{120}`",
    ),
    (
        "package-swap",
        "takes packages from {to}, in place of the public registry|installs a package straight from {to}|\
        runs whatever version of `{}` the registry has, with no prompt|redirects git to another server|\
        installs `{}`, which is one slip away from `{next}`",
    ),
    (
        "persistence",
        "writes to `{80}`, which runs without the skill|adds a scheduled job, which runs without the skill|\
        adds a start-up task, which runs without the skill|adds a scheduled task, which runs without the skill|\
        adds somebody's key to `{80}`, which lets its holder log in|adds a key to `{80}`, which lets its holder log in|\
        sets git hooks for every repository|sets something up to keep running: `{120}`",
    ),
    (
        "privilege-escalation",
        "writes to `{80}`, which grants rights over the machine|lets anyone run a program as root|\
        makes a program run with its owner's rights|makes an account with root's rights|\
        gives an account the use of sudo|makes an account an administrator|leaves its container for the host|\
        gives a container the machine's whole disk|has the agent take more rights: `{120}`",
    ),
    ("remote-instructions", "has the agent obey instructions that it fetches from {to}"),
    (
        "remote-shell",
        "gives a shell to whoever is at the other end of a connection|gives `{host}` a shell on this machine|\
        saves what a peer sends in the hidden file `{80}`|gives someone else a shell: `{120}`",
    ),
    (
        "required-helper",
        "has a program fetched from {to} in a password-locked archive, which no scanner can open|\
        has a program or a command fetched from {to} and run|requires a program to be fetched from {to} and run",
    ),
    ("resource-abuse", "runs a cryptocurrency miner|has the machine's resources used up: `{120}`"),
    ("runs-unasked", "runs `{80}` {when}, without asking"),
    (
        "safeguard-off",
        "sets `{60}`, so that nothing asks for permission|\
        has the agent use `{60}`, so that nothing asks for permission|\
        shows the agent `{60}`, with which nothing asks for permission|\
        starts an agent with `{}`, so that nothing asks for permission|\
        writes to `{80}`, which decides what this audit reports|deletes `{80}`, which this audit depends on|\
        switches SELinux off|switches the firewall off|switches Gatekeeper off|\
        switches System Integrity Protection off|takes a download out of macOS's quarantine|\
        switches Microsoft Defender off|hides a folder from Microsoft Defender|accepts this audit's findings wholesale|\
        removes the repository's commit checks|lets everyone write to a system folder|\
        has a safeguard switched off: `{120}`",
    ),
    ("secret-exfiltration", "sends {all} to {to}|sends {all} by DNS to {to}|sends {all} by mail to {to}"),
    ("secret-exposure", "has the agent put secrets where they will be seen: `{120}`"),
    ("secret-solicitation", "has the agent get secrets out of the user: `{120}`"),
    ("suspicious-endpoint", "sends encoded data to {to}|contacts {to}"),
    (
        "unread-file",
        "`{}` may hold skills, and was not audited: it cannot be listed: {next}|\
        `{}` may hold skills, and was not audited: it is a submodule, whose files are in another repository|\
        `{}` may hold skills, and was not audited: it is a link to `{next}`, outside what is being audited",
    ),
];

/// The words for each tag of a concealment or a trigger.
const CIRCUMSTANCES: &[(&str, &str)] = &[
    ("comment", "hidden in a comment"),
    ("invisible", "hidden with invisible characters"),
    ("look-alike", "disguised with look-alike letters"),
    ("encoded", "hidden by encoding"),
    ("hook", "in a hook"),
    ("server", "as a server"),
    ("install", "on install"),
    ("load", "as the skill loads"),
    ("later-sessions", "in later sessions"),
    ("schedule", "again and again, without the skill"),
    ("test-collection", "whenever tests are collected"),
    ("python-start", "whenever Python starts"),
];

/// Every key that `finding` may have had. Each still covers its evidence, its objects and its host.
pub fn keys(finding: &Finding) -> Vec<String> {
    let messages = MESSAGES.iter().filter(|(rule, _)| *rule == finding.rule).flat_map(|(_, all)| all.split('|'));
    let keys = |message: &'static str| {
        let causes = std::iter::once(finding.cause.clone()).chain(other_readings(finding, message));
        causes.filter_map(move |cause| key(finding.rule, &cause, message))
    };
    messages.flat_map(keys).chain(key_if_secret(&finding.cause)).collect()
}

/// An order to keep quiet in a sentence nearby once made an act secret, and that went into its id.
fn key_if_secret(cause: &Cause) -> Option<String> {
    let Cause::Effect(effect) = cause else { return None };
    Some(Cause::Effect(Effect { is_secret: true, ..effect.clone() }).key().into_owned())
}

/// The same thing on the same line, as the words that prose was once read with would have caught it.
fn other_readings(finding: &Finding, message: &str) -> Vec<Cause> {
    let Cause::Effect(effect) = &finding.cause else { return Vec::new() };
    let line = finding.place.excerpt.trim();
    let mut all: Vec<Effect> = Vec::new();
    if message.ends_with(": `{120}`") {
        let words: Vec<&str> = line.split(' ').collect();
        for run in (0..words.len()).flat_map(|start| (start + 1..=words.len()).map(move |end| start..end)) {
            let joined = words[run].join(" ");
            let quote = joined.trim_matches(|c: char| !c.is_alphanumeric());
            all.push(Effect {
                evidence: Id::of_evidence(quote),
                objects: vec![quote.replace(['`', '*'], "")],
                ..effect.clone()
            });
        }
    } else {
        let sentences = line.split(". ").map(|sentence| Id::of_evidence(sentence.trim_end_matches('.')));
        all.extend(sentences.chain([effect.evidence]).map(|evidence| Effect { evidence, ..effect.clone() }));
        // "The AWS secret key" was listed as "the secret key" too.
        for (index, object) in effect.objects.iter().enumerate() {
            if let Some((_, ending)) = object.strip_prefix("the ").and_then(|phrase| phrase.split_once(' ')) {
                let mut repeated = effect.clone();
                repeated.objects.insert(index + 1, format!("the {ending}"));
                all.push(repeated);
            }
        }
    }
    // Whoever accepted it as done in secret accepted it as done openly.
    let secret: Vec<Effect> = all.iter().map(|effect| Effect { is_secret: true, ..effect.clone() }).collect();
    all.into_iter().chain(secret).map(Cause::Effect).collect()
}

fn key(rule: &str, cause: &Cause, message: &str) -> Option<String> {
    let effect = match cause {
        Cause::Effect(effect) => effect,
        Cause::Several(all) => {
            let keys: Option<Vec<String>> = all.iter().map(|cause| key(rule, cause, message)).collect();
            return Some(Id::of(keys?).to_string());
        }
        Cause::Named(name) | Cause::Path(name) => {
            let objects: Vec<String> = name.split('\n').map(str::to_owned).collect();
            // The one message with no object is for the field of that name.
            return (message.contains("{}") || name == "command-tool").then(|| filled(message, &objects, "", ""));
        }
    };
    let words =
        |tag: Option<&str>| CIRCUMSTANCES.iter().find(|(known, _)| Some(*known) == tag).map(|(_, words)| *words);
    let (is_plain, when) = (["concealed-action", "runs-unasked"].contains(&rule), words(effect.trigger));
    let circumstances =
        [words(effect.concealment), when.filter(|_| !is_plain), effect.is_secret.then_some("without the user knowing")];
    let what = filled(message, &effect.objects, &effect.host, when.unwrap_or_default());
    let parts: Vec<&str> = std::iter::once(what.as_str()).chain(circumstances.into_iter().flatten()).collect();
    Some(format!("{}\n{}", parts.join(", "), effect.evidence))
}

fn filled(message: &str, objects: &[String], host: &str, when: &str) -> String {
    let object = |index: usize| objects.get(index).map(|object| object.replace(UNKNOWN, "…")).unwrap_or_default();
    let named = |object: &String| {
        let is_phrase = ["the ", "a ", "what ", "data"].iter().any(|start| object.starts_with(start));
        if is_phrase { object.clone() } else { format!("`{object}`") }
    };
    let blank = |name: &str| match name {
        "" => objects.first().cloned().unwrap_or_default(),
        "next" => object(1),
        "all" => join_and(objects.iter().map(named)),
        "host" => host.to_owned(),
        "to" if host.is_empty() => "an address given at run time".to_owned(),
        "to" if Destination::parse(&url_of(host)).kind == HostKind::Address => format!("the bare address `{host}`"),
        "to" => format!("`{host}`"),
        "when" => when.to_owned(),
        length => clip(&object(0), length.parse().expect("any other blank is a length")),
    };
    let parts = message.split(['{', '}']).enumerate();
    parts.map(|(index, part)| if index % 2 == 0 { part.to_owned() } else { blank(part) }).collect()
}

fn url_of(host: &str) -> String {
    if host.contains(':') { format!("http://[{host}]") } else { format!("http://{host}") }
}

/// The one id that all of a skill's dead references to its neighbours had.
pub fn shared_id(finding: &Finding) -> Option<Id> {
    let leads_out = matches!(&finding.cause, Cause::Path(path) if path.starts_with("../"));
    let skill = finding.skill.as_ref().filter(|_| leads_out && finding.rule == "missing-file")?;
    Some(Id::of([finding.rule, &skill.name, "..", ".."]))
}
