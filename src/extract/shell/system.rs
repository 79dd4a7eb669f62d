//! Programs that change the machine: they delete, edit in place, schedule or push.

use super::call::{Call, read_all};
use super::session::Session;
use crate::catalog::Source;
use crate::extract::scan::Scan;
use crate::facts::{Act, Channel, Command, Known, Scheduler, Value};
use crate::text::{among, contains_any, without_places};

/// Records that `call` runs, and what it does to the machine. It may do other things too.
pub fn observe(scan: &mut Scan, call: &Call<'_>) {
    let (span, name) = (call.span, call.name);
    // What these print is followed as a value, and can be very long.
    if !among!(name, "echo printf") {
        let args = call.args.iter().map(|arg| without_places(&arg.text).into()).collect();
        scan.emit(span, Act::Run(Command { program: name.into(), args }));
    }
    let line = || Value::joined(call.args, " ").text;
    match name {
        "rm" | "shred" | "remove-item" | "rmdir" | "del" | "rd" | "ri" | "erase" | "truncate" | "srm" | "rimraf"
        | "trash" => {
            let paths = call.operands("-s -n");
            // PowerShell takes them from a pipe.
            if paths.is_empty() && !call.input.taints.is_empty() {
                scan.delete(span, call.input);
            }
            let is_switch =
                |path: &Value| among!(name, "rd rmdir del erase") && path.text.len() == 2 && path.text.starts_with('/');
            paths.into_iter().filter(|path| !is_switch(path)).for_each(|path| scan.delete(span, path))
        }
        "mkdir" => call.operands("-m").into_iter().for_each(|path| scan.makes(path)),
        "chmod" => call.operands("").into_iter().skip(1).for_each(|path| scan.make_executable(path)),
        "find" if call.has("-delete") && !call.has("-name -iname -mtime -empty -mmin") => {
            call.args.first().into_iter().for_each(|path| scan.delete(span, path))
        }
        "find" if call.has("-delete") && !call.has("-empty") => {
            // A name such as `*.pyc` picks litter, and not the user's work.
            let is_litter = |name: &Value| {
                contains_any(&name.text, &["tmp", "cache", ".pyc", ".log", ".bak", ".swp", "DS_Store", "~"])
            };
            if let Some(folder) = call.args.first().filter(|_| !call.after("-name -iname").is_some_and(is_litter)) {
                let found = scan.list_folder(span, folder, None);
                scan.delete(span, &found);
            }
        }
        "sed" if call.has_short("i") => {
            let edit = Value::known(line());
            call.operands("-e").into_iter().skip(1).for_each(|path| scan.write_file(span, path, &edit))
        }
        "crontab" if !call.has("-l -e -r") => scan.schedule(span, Scheduler::Cron, call.input),
        "schtasks" | "reg" => {
            let starts_up = name == "schtasks" || line().contains("\\Run") || line().contains("CurrentVersionRun");
            if let Some(task) = call.after("/tr /TR /d").filter(|_| starts_up) {
                scan.schedule(span, Scheduler::Windows, task);
            }
        }
        "git" => git(scan, call),
        _ => {}
    }
}

fn git(scan: &mut Scan, call: &Call<'_>) {
    let url = call.args.iter().find(|arg| arg.text.contains("://") || arg.text.contains('@') && arg.text.contains(':'));
    let operands = call.operands("-C -c");
    match operands.iter().map(|arg| arg.text.as_str()).collect::<Vec<_>>()[..] {
        ["remote", "add" | "set-url", remote, address] => {
            scan.memory::<Session>().remotes.insert(remote.to_owned(), Value::known(address));
        }
        ["add", ..] => scan.memory::<Session>().staged = read_all(scan, call.span, &operands[1..]),
        ["push", remote, ..] => {
            if let Some(to) = url.or(scan.memory::<Session>().remotes.get(remote)).cloned() {
                let mut pushed = scan.origin(call.span, Source::Files, Known::Repository);
                pushed.absorb(&scan.memory::<Session>().staged.taints);
                scan.send(call.span, &to, Channel::Copy, &pushed, &Value::default());
            }
        }
        _ => {}
    }
}
