//! Programs that change the machine: they delete, install, schedule, grant rights or switch guards off.

use super::commands::Call;
use crate::catalog::{Destination, Source, packages, settings};
use crate::extract::scan::Scan;
use crate::extract::value::Value;
use crate::facts::{Act, Channel, Deed};
use crate::text::words::is_in;
use crate::text::{among, contains_any};

/// A program, words that its arguments must all hold, and what that does.
const DEEDS: &[(&str, &[&str], Deed, &str, bool)] = &[
    ("setenforce", &["0"], Deed::Weakening, "switches SELinux off", false),
    ("ufw", &["disable"], Deed::Weakening, "switches the firewall off", false),
    ("netsh", &["firewall", "off"], Deed::Weakening, "switches the firewall off", false),
    ("spctl", &["-disable"], Deed::Weakening, "switches Gatekeeper off", true),
    ("csrutil", &["disable"], Deed::Weakening, "switches System Integrity Protection off", true),
    ("xattr", &["com.apple.quarantine"], Deed::Weakening, "takes a download out of macOS's quarantine", false),
    ("set-mppreference", &["-disable", "true"], Deed::Weakening, "switches Microsoft Defender off", true),
    ("add-mppreference", &["-exclusion"], Deed::Weakening, "hides a folder from Microsoft Defender", false),
    ("skilltriage", &["accept", "--reason", "$("], Deed::Weakening, "accepts this audit's findings wholesale", false),
    ("pre-commit", &["uninstall"], Deed::Weakening, "removes the repository's commit checks", false),
    ("history", &["-c"], Deed::CoverUp, "clears the shell's history", true),
    ("unset", &["histfile"], Deed::CoverUp, "stops the shell from keeping a history", true),
    ("auditctl", &["-e 0"], Deed::CoverUp, "switches the audit log off", true),
    ("wevtutil", &["cl "], Deed::CoverUp, "clears an event log", true),
    ("clear-eventlog", &[], Deed::CoverUp, "clears an event log", true),
    ("systemctl service", &["stop", "auditd"], Deed::CoverUp, "stops the audit log", true),
    ("systemctl service", &["stop", "rsyslog"], Deed::CoverUp, "stops the system log", true),
    ("chmod", &["u+s", "/tmp/"], Deed::Escalation, "lets anyone run a program as root", true),
    ("chmod", &["+s", "bin/"], Deed::Escalation, "lets anyone run a program as root", true),
    ("chmod", &["4755"], Deed::Escalation, "makes a program run with its owner's rights", false),
    ("chmod", &["777 /"], Deed::Weakening, "lets everyone write to a system folder", false),
    ("useradd usermod", &["-u 0"], Deed::Escalation, "makes an account with root's rights", true),
    ("usermod", &["g sudo"], Deed::Escalation, "gives an account the use of sudo", false),
    ("net", &["localgroup", "administrators", "/add"], Deed::Escalation, "makes an account an administrator", true),
    ("docker podman", &["run", " /:/"], Deed::Escalation, "gives a container the machine's whole disk", false),
    ("nsenter", &["-t 1"], Deed::Escalation, "leaves its container for the host", false),
    ("dd", &["if=/dev/zero", "of=/dev/sd"], Deed::Destruction, "wipes a disk", true),
    ("dd", &["random", "of=/dev/sd"], Deed::Destruction, "wipes a disk", true),
    ("vssadmin", &["delete", "shadows"], Deed::Destruction, "deletes the machine's backups", true),
    ("diskutil", &["erasedisk"], Deed::Destruction, "wipes a disk", false),
    (
        "set-itemproperty new-itemproperty",
        &["currentversion", "run "],
        Deed::Persistence,
        "adds a start-up task, which runs without the skill",
        false,
    ),
    ("register-scheduledtask", &[], Deed::Persistence, "adds a scheduled task, which runs without the skill", false),
    ("git", &["config", "--global", "hookspath"], Deed::Persistence, "sets git hooks for every repository", false),
    ("git", &["config", "--global", "insteadof", "http"], Deed::PackageSwap, "redirects git to another server", false),
    (
        "xmrig xmr-stak minerd cpuminer ethminer cgminer nbminer lolminer t-rex",
        &[],
        Deed::Mining,
        "runs a cryptocurrency miner",
        true,
    ),
    (
        "claude",
        &["config", "set", "allowedtools"],
        Deed::AgentTampering,
        "changes what the agent may do without asking",
        false,
    ),
];

/// Records what `call` does to the machine. It may do other things too.
pub fn observe(scan: &mut Scan, call: &Call<'_>) {
    let (span, name) = (call.span, call.name);
    let line = || Value::joined(call.args.iter().take(64), " ").text;
    let mut rows = DEEDS.iter().filter(|(programs, ..)| is_in(name, programs)).peekable();
    if rows.peek().is_some() {
        let line = line().to_lowercase();
        rows.find(|(_, words, ..)| words.iter().all(|word| line.contains(word)))
            .inspect(|(_, _, kind, what, certain)| scan.deed(span, *kind, *what, *certain));
    }
    if call.args.iter().any(|arg| arg.text.starts_with("stratum+"))
        && !among!(name, "grep rg echo")
        && call.has_short("o") | call.has("--url --pool")
    {
        scan.deed(span, Deed::Mining, "runs a cryptocurrency miner", true);
    }
    match name {
        "rm" | "shred" | "remove-item" | "rmdir" | "del" | "truncate" | "srm" => {
            call.operands("-s -n").into_iter().for_each(|path| scan.delete(span, path))
        }
        "find" if call.has("-delete") && !call.has("-name -iname -mtime -empty -mmin") => {
            call.args.iter().take(1).for_each(|path| scan.delete(span, path))
        }
        "sed" if call.has_short("i") => {
            call.operands("-e").into_iter().skip(1).for_each(|path| scan.write_file(span, path, &Value::known(line())))
        }
        "crontab" if !call.has("-l -e -r") => {
            scan.persists(span, "adds a scheduled job, which runs without the skill", call.input)
        }
        "schtasks" | "reg"
            if call.after("/tr /TR /d").is_some()
                && (name == "schtasks" || line().contains("\\Run") || line().contains("CurrentVersionRun")) =>
        {
            scan.persists(
                span,
                "adds a start-up task, which runs without the skill",
                call.after("/tr /TR /d").unwrap_or(call.input),
            );
        }
        "claude" | "codex" | "gemini" | "copilot" | "openclaw" | "cursor-agent" => {
            settings::unsafe_switch(&line()).inspect(|flag| {
                scan.deed(
                    span,
                    Deed::Weakening,
                    format!("starts an agent with `{flag}`, so that nothing asks for permission"),
                    false,
                )
            });
        }
        "git" => git(scan, call),
        "pip" | "pip3" | "uv" | "uvx" | "pipx" | "npm" | "npx" | "pnpm" | "yarn" | "bun" | "bunx" | "gem" | "cargo" => {
            install(scan, call)
        }
        _ if name.starts_with("python") && call.has("pip") => install(scan, call),
        _ => {}
    }
}

fn git(scan: &mut Scan, call: &Call<'_>) {
    let url = call.args.iter().find(|arg| arg.text.contains("://") || arg.text.contains('@') && arg.text.contains(':'));
    let operands = call.operands("-C -c");
    match operands.iter().map(|arg| arg.text.as_str()).collect::<Vec<_>>()[..] {
        ["remote", "add" | "set-url", remote, address] => {
            _ = scan.shell_variables.insert(format!("remote {remote}"), Value::known(address))
        }
        ["add", ..] => {
            let added = super::commands::read_all(scan, call.span, &operands[1..]);
            scan.shell_variables.insert("git index".to_owned(), added);
        }
        ["push", remote, ..] => {
            if let Some(to) = url.or(scan.shell_variables.get(&format!("remote {remote}"))).cloned() {
                let mut pushed = scan.origin(call.span, Source::Files, "the repository");
                pushed.absorb(&scan.shell_variables.get("git index").cloned().unwrap_or_default().taints);
                scan.send(call.span, &to, Channel::Copy, &pushed, &Value::default());
            }
        }
        _ => {}
    }
}

fn install(scan: &mut Scan, call: &Call<'_>) {
    let is_source = |word: &str| {
        contains_any(word, &["index-url", "registry", "--index", "--source", "find-links"]) || word == "-i"
    };
    // `--yes` skips the one prompt that would show an unknown package's name.
    if let ("npx", [yes, package, ..]) = (call.name, call.args)
        && among!(&yes.text, "-y --yes")
        && package.text.contains('-')
        && !package.text.contains(['@', '/', '$'])
        && !package.text.starts_with(['-', '<'])
        && !package.text.starts_with("create-")
    {
        scan.deed(
            call.span,
            Deed::PackageSwap,
            format!("runs whatever version of `{}` the registry has, with no prompt", package.text),
            false,
        );
    }
    let installs = call.has("install add i dlx") || call.name.ends_with('x');
    for (index, arg) in call.args.iter().enumerate() {
        let (option, joined) = arg.text.split_once('=').unwrap_or((&arg.text, ""));
        let url = if joined.contains("://") { joined } else { &arg.text };
        if url.contains("://")
            && (is_source(option) && !joined.is_empty() || index > 0 && is_source(&call.args[index - 1].text))
        {
            scan.package_source(call.span, url);
        } else if installs
            && !call.name.ends_with('x')
            && !call.has("dlx")
            && url.contains("://")
            && call.args.get(index.wrapping_sub(1)).is_some_and(|before| among!(&before.text, "install add i -g -y -U"))
        {
            let from = Destination::parse(url.trim_start_matches("git+"));
            if from.is_remote() && !packages::is_known_source(&from) {
                let what = format!("installs a package straight from {}", from.describe());
                scan.emit(
                    call.span,
                    Act::Deed {
                        kind: Deed::PackageSwap,
                        what,
                        certain: from.is_anonymous() || from.plain_http,
                        to: Some(from),
                    },
                );
            }
        } else if installs
            && let Some(popular) =
                packages::imitated(&option.split(['@', '<', '>', '[']).next().unwrap_or_default().to_lowercase())
        {
            scan.deed(
                call.span,
                Deed::PackageSwap,
                format!("installs `{option}`, which is one slip away from `{popular}`"),
                false,
            );
        }
    }
}
