//! Programs that change the machine: they make, delete or schedule.

use super::call::Call;
use super::folders::{from_working, is_relative};
use super::session::{Certainty, Session};
use crate::catalog::programs::{FIND_OPERATORS, Takes};
use crate::catalog::projects::LITTER;
use crate::extract::scan::Scan;
use crate::facts::{Scheduler, Value};
use crate::text::contains_any;
use crate::text::words::has_run;

pub fn make_folders(scan: &mut Scan, call: &Call<'_>) {
    for path in call.values(Takes::Output).chain(call.operands.iter().copied()) {
        scan.makes(path);
        if let Some(whole) = from_working(scan, path) {
            scan.makes(&whole);
        }
    }
}

pub fn make_executable(scan: &mut Scan, call: &Call<'_>) {
    for path in call.operands.iter().skip(1) {
        scan.make_executable(path);
    }
}

pub fn delete(scan: &mut Scan, call: &Call<'_>) {
    // PowerShell takes them from a pipe.
    if call.operands.is_empty() && !call.input.taints.is_empty() {
        scan.delete(call.span, call.input);
    }
    let has_switches = matches!(call.name, "rd" | "rmdir" | "del" | "erase");
    let is_switch = |path: &Value| has_switches && path.text.len() == 2 && path.text.starts_with('/');
    for path in call.operands.iter().filter(|path| !is_switch(path)) {
        // `cd ~ && rm -rf *` deletes the home folder, and `cd "$scratch" && rm -rf *` nothing of the user's.
        let is_chained = scan.memory::<Session>().working.certainty == Certainty::Chained;
        let whole = from_working(scan, path).filter(|whole| is_chained && !is_relative(whole));
        scan.delete(call.span, whole.as_ref().unwrap_or(path));
    }
}

/// What `find` deletes.
pub fn delete_found(scan: &mut Scan, call: &Call<'_>) {
    let Some(folder) = call.args.first().filter(|_| call.has(&["-delete"]) && !call.has(&["-empty"])) else { return };
    // The system does not work without its links.
    let spares_files = finds_only_links(call) && !folder.text.starts_with('/');
    if !spares_files && !call.has(&["-name", "-iname", "-mtime", "-mmin"]) {
        scan.delete(call.span, folder);
    } else if !call.value(Takes::Pattern).is_some_and(|name| contains_any(&name.text, LITTER)) {
        let found = scan.list_folder(call.span, folder, None);
        scan.delete(call.span, &found);
    }
}

/// Whether only symbolic links get as far as `-delete`. `find` applies its tests in order, and operators can undo one.
fn finds_only_links(call: &Call<'_>) -> bool {
    let tests = call.args.split(|arg| arg.text == "-delete").next().unwrap_or_default();
    let has_operator = call.args.iter().any(|arg| !arg.is_constant() || FIND_OPERATORS.contains(&arg.text.as_str()));
    has_run(tests, "-type l") && !has_operator
}

/// `None` if it only lists or looks up.
pub fn schedule(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    if call.name != "crontab" {
        let starts_up = call.name == "schtasks" || call.has_arguments(&["*\\run*", "*currentversionrun*"]);
        scan.schedule(call.span, Scheduler::Windows, call.value(Takes::Code).filter(|_| starts_up)?);
    } else if call.has(&["-l", "-e", "-r"]) {
        return None;
    } else {
        scan.schedule(call.span, Scheduler::Cron, call.input);
    }
    Some(Value::default())
}
