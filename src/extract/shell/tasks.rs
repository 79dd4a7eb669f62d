//! Programs that run a named task of a Makefile, a justfile, a Rakefile or a package.

use super::call::Call;
use super::folders::{below, from_working};
use super::session::{Certainty, Session};
use crate::catalog::programs::{PACKAGE_BUILTINS, Takes};
use crate::extract::references::route;
use crate::extract::scan::Scan;
use crate::facts::{Manner, Runner, Task, TaskCall, TaskScope, Value};
use crate::syntax::Language;

const MAKEFILES: &[&str] = &["Makefile", "GNUmakefile"];
const JUSTFILES: &[&str] = &["justfile", ".justfile"];
const RAKEFILES: &[&str] = &["Rakefile", "Rakefile.rb"];
/// Rake loads these too, whichever file it is given.
const RAKE_LIBRARY: &str = "rakelib/*.rake";

/// Records the tasks that are run. What they print is unknown, as any program's output is.
pub fn run(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let (files, manner, mut tasks) = match call.name {
        "make" | "gmake" => (MAKEFILES, Manner::Script(Language::Make), targets(call)),
        "just" => (JUSTFILES, Manner::Script(Language::Just), targets(call)),
        "rake" => return rake(scan, call),
        _ => (&["package.json"][..], Manner::Follow, scripts(call)),
    };
    record_calls(scan, call, &tasks);
    let mut file = task_file(call, files);
    // `just docs/build` is a recipe of the justfile in that folder.
    if let Some((folder, recipe)) = tasks.first().filter(|_| call.name == "just").and_then(|task| task.rsplit_once('/'))
    {
        file = below(&Value::known(folder), &file);
        tasks[0] = recipe;
    }
    if let Some(package) = workspace(call) {
        file = below(&package, &file);
    }
    let file = located(scan, call, file);
    for task in tasks {
        scan.refer_to_task(call.span, &file, manner, task);
    }
    None
}

/// A Rakefile is Ruby, of which any line may run whichever task is named, so all of it is used.
fn rake(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    for file in [task_file(call, RAKEFILES), Value::known(RAKE_LIBRARY)] {
        let file = located(scan, call, file);
        scan.refer(call.span, &file, Manner::Script(Language::Other));
    }
    None
}

/// The file that an option names, or else any of the `usual` ones.
fn task_file(call: &Call<'_>, usual: &[&str]) -> Value {
    call.value(Takes::Script).cloned().unwrap_or_else(|| Value::known(usual[0]).spelled_as(usual.iter().copied()))
}

/// `file` in the folder that the runner works in.
fn located(scan: &mut Scan, call: &Call<'_>, mut file: Value) -> Value {
    for folder in call.values(Takes::Folder).rev() {
        file = below(folder, &file);
    }
    if scan.memory::<Session>().working.certainty != Certainty::Unsure {
        file = from_working(scan, &file).unwrap_or(file);
    }
    file
}

/// Records each of `tasks` that the command names outright, and fails without.
fn record_calls(scan: &mut Scan, call: &Call<'_>, tasks: &[&str]) {
    let (runner, named) = match call.name {
        "make" | "gmake" => (Runner::Make, tasks),
        // What follows a recipe may be its arguments.
        "just" => (Runner::Just, &tasks[..tasks.len().min(1)]),
        _ if call.has(&["--if-present"]) || tasks.contains(&"install") => return,
        _ => (Runner::Package, tasks),
    };
    let given = call.values(Takes::Folder).fold(None, |above: Option<Value>, folder| {
        Some(above.map_or_else(|| folder.clone(), |above| below(&above, folder)))
    });
    let working = scan.memory::<Session>().working.clone();
    let is_unsure = working.certainty == Certainty::Unsure;
    let entered = match &given {
        Some(given) => from_working(scan, given),
        None => working.path,
    };
    let places = entered.iter().chain(given.iter().filter(|_| is_unsure || entered.is_none()));
    let is_in_name = |c: char| c.is_alphanumeric() || "_-:./".contains(c);
    let is_name = |name: &&&str| name.starts_with(char::is_alphabetic) && name.chars().all(is_in_name);
    let only_runs_scripts = call.name == "npm" || call.name == "pnpm" && call.operand(0) == "run";
    for name in named.iter().filter(is_name).filter(|name| !name.ends_with([':', '-', '.'])) {
        scan.needs_task(TaskCall {
            runner,
            name: (*name).into(),
            span: call.span.clone(),
            scope: scope(call),
            file: call.value(Takes::Script).filter(|_| runner != Runner::Package).map(|file| file.text.clone()),
            has_moved: entered.is_some() || given.is_some(),
            folders: places.clone().flat_map(Value::spellings).filter_map(route).collect(),
            may_have_stayed: given.is_none() && is_unsure || call.name == "pnpm" && call.has(&["-w"]),
            may_be_program: runner == Runner::Package && !only_runs_scripts,
        });
    }
}

fn scope(call: &Call<'_>) -> TaskScope {
    let filter =
        call.options.iter().find(|option| option.name == "--filter").and_then(|option| option.value.as_deref());
    let is_one = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "@/_-.".contains(c)) && !name.contains("...");
    match chosen_package(call).or(filter).map(|package| package.text.as_str()) {
        Some(name) if is_one(name) => TaskScope::Package(name.to_owned()),
        None if matches!(call.name, "make" | "gmake" | "just") => TaskScope::Folder,
        None if !call.has(&["-r", "--recursive", "--workspaces", "-ws"]) => TaskScope::Folder,
        _ => TaskScope::Every,
    }
}

fn chosen_package<'a>(call: &'a Call<'_>) -> Option<&'a Value> {
    let by_verb = call.operands.get(1).copied().filter(|_| call.name == "yarn" && call.operand(0) == "workspace");
    call.value(Takes::Pattern).or(by_verb)
}

fn targets<'a>(call: &Call<'a>) -> Vec<&'a str> {
    if call.name == "just" && call.has(&["-l", "--list", "--summary", "-s", "--show", "--version", "--help"]) {
        return Vec::new();
    }
    // An assignment sets a variable, and a number is that of `-j`.
    let is_target = |word: &&str| !word.contains('=') && word.parse::<u32>().is_err();
    let named: Vec<&str> = call.operands.iter().map(|operand| operand.text.as_str()).filter(is_target).collect();
    if named.is_empty() { vec![Task::DEFAULT] } else { named }
}

fn scripts<'a>(call: &Call<'a>) -> Vec<&'a str> {
    let words: Vec<&str> = call.operands.iter().copied().chain(call.rest).map(|word| word.text.as_str()).collect();
    let words = if let ["workspace", _, rest @ ..] = words.as_slice() { rest } else { &words };
    match (call.name, words) {
        ("npm-run-all" | "run-s" | "run-p", all) => all.to_vec(),
        (_, ["run" | "run-script", rest @ ..]) => rest.iter().copied().take(1).collect(),
        (_, ["install" | "i" | "ci"]) | ("yarn", []) if !call.has(&["--ignore-scripts", "-g", "--version"]) => {
            vec!["install", "prepare"]
        }
        (_, ["install" | "i" | "ci", ..]) | ("bun", ["test" | "build", ..]) => Vec::new(),
        (_, ["t", ..]) => vec!["test"],
        (_, [script @ ("test" | "start" | "stop" | "restart"), ..]) => vec![script],
        ("pnpm" | "yarn" | "bun", [script, ..])
            if !PACKAGE_BUILTINS.contains(script) && !script.contains(['.', '/']) =>
        {
            vec![script]
        }
        _ => Vec::new(),
    }
}

/// The folders that a package of a workspace may be in: the one that is given, or one that has its name.
fn workspace(call: &Call<'_>) -> Option<Value> {
    let package = chosen_package(call)?;
    let name = crate::text::paths::name(&package.text);
    Some(package.clone().spelled_as([package.text.to_string(), format!("{{apps,packages}}/{name}")]))
}
