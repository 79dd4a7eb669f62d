//! Programs that run a named task of a Makefile, a justfile or a package.

use super::call::Call;
use super::folders::{below, from_working};
use super::session::{Certainty, Session};
use crate::catalog::programs::{PACKAGE_BUILTINS, Takes};
use crate::extract::scan::Scan;
use crate::facts::{Manner, Task, Value};
use crate::syntax::Language;

const MAKEFILES: &[&str] = &["Makefile", "GNUmakefile"];
const JUSTFILES: &[&str] = &["justfile", ".justfile"];

/// Records the tasks that are run. What they print is unknown, as any program's output is.
pub fn run(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let (files, manner, mut tasks) = match call.name {
        "make" | "gmake" => (MAKEFILES, Manner::Script(Language::Make), targets(call)),
        "just" => (JUSTFILES, Manner::Script(Language::Just), targets(call)),
        _ => (&["package.json"][..], Manner::Follow, scripts(call)),
    };
    let mut file = call.value(Takes::Script).cloned().unwrap_or_else(|| Value::known(files[0]));
    if call.value(Takes::Script).is_none() {
        file = file.spelled_as(files.iter().copied());
    }
    // `just docs/build` is a recipe of the justfile in that folder.
    if let Some((folder, recipe)) = tasks.first().filter(|_| call.name == "just").and_then(|task| task.rsplit_once('/'))
    {
        file = below(&Value::known(folder), &file);
        tasks[0] = recipe;
    }
    if let Some(package) = workspace(call) {
        file = below(&package, &file);
    }
    for folder in call.values(Takes::Folder).collect::<Vec<_>>().into_iter().rev() {
        file = below(folder, &file);
    }
    if scan.memory::<Session>().working.certainty != Certainty::Unsure {
        file = from_working(scan, &file).unwrap_or(file);
    }
    for task in tasks {
        scan.refer_to_task(call.span, &file, manner, task);
    }
    None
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
        (_, ["run" | "run-script", script, ..]) => vec![script],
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
    let by_verb = call.operands.get(1).copied().filter(|_| call.name == "yarn" && call.operand(0) == "workspace");
    let package = call.value(Takes::Pattern).or(by_verb)?;
    let name = crate::text::paths::name(&package.text);
    Some(package.clone().spelled_as([package.text.to_string(), format!("{{apps,packages}}/{name}")]))
}
