//! Repositories: what is pushed to one, and the code that is cloned from one and then run.

use super::call::Call;
use super::files::read_all;
use super::folders::{in_clone, settled};
use super::session::Session;
use crate::catalog::programs::{BUILDS, Takes};
use crate::catalog::{Destination, Source, places};
use crate::extract::scan::Scan;
use crate::facts::{Act, Channel, Known, Origin, Value};
use crate::text::{Span, paths};

/// What `git` or `gh` prints, if we know more of that than of any program's output.
pub fn run(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let (span, operands) = (call.span, call.operands.as_slice());
    match (call.name, call.operand(0), call.operand(1)) {
        ("git", "rev-parse", _) if call.has(&["--show-toplevel"]) => {
            return Some(
                scan.origin(span, Source::File, Origin::Computed).spelled_as(Value::project_root().spellings()),
            );
        }
        ("git", "remote", "add" | "set-url") => {
            scan.memory::<Session>().remotes.insert(call.operand(2).to_owned(), Value::known(call.operand(3)));
        }
        ("git", "add", _) => scan.memory::<Session>().staged = read_all(scan, span, &operands[1..]),
        ("git", "push", remote) => push(scan, call, remote),
        ("git", "clone", _) => clone(scan, span, operands.get(1)?, operands.get(2).copied()),
        ("gh", "repo", "clone") => {
            let named = operands.get(2)?;
            let on_github = (!named.text.contains(':')).then(|| format!("https://github.com/{}", named.text));
            clone(scan, span, &named.with_text(on_github.as_deref().unwrap_or(&named.text)), operands.get(3).copied());
        }
        ("gh", "gist", "create") => {
            let data = Value::derived([&read_all(scan, span, &operands[2..]), call.input]);
            return Some(scan.upload(span, &Value::known("gist.github.com"), Channel::Copy, &data));
        }
        _ => {}
    }
    None
}

fn push(scan: &mut Scan, call: &Call<'_>, remote: &str) {
    let is_address = |arg: &&Value| arg.text.contains("://") || arg.text.contains('@') && arg.text.contains(':');
    let session = scan.memory::<Session>();
    let Some(to) = call.args.iter().find(is_address).or(session.remotes.get(remote)).cloned() else { return };
    let mut pushed = scan.origin(call.span, Source::Files, Known::Repository);
    pushed.absorb(&scan.memory::<Session>().staged.taints);
    scan.send(call.span, &to, Channel::Copy, &pushed, &Value::default());
}

/// Records that a folder holds what was downloaded from `address`.
fn clone(scan: &mut Scan, span: &Span, address: &Value, folder: Option<&Value>) {
    let name = address.text.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
    let folder = folder.cloned().unwrap_or_else(|| Value::known(name.trim_end_matches(".git")));
    scan.makes(&folder);
    let address = match address.text.strip_prefix("git@").and_then(|rest| rest.split_once(':')) {
        Some((host, path)) => address.with_text(format!("https://{host}/{path}")),
        None => address.clone(),
    };
    let path = settled(scan, &folder);
    if address.text.contains("://") && Destination::parse(&address.text).is_remote() && places::is_traceable(&path) {
        let code = scan.fetch(span, &address, Channel::Web);
        scan.memory::<Session>().clones.insert(path.clone());
        scan.emit(span, Act::Write { path, data: code.taints });
    }
}

/// Records a run of `path` under the name by which it leads into a clone, if it does and has not that name already.
pub fn run_from_clone(scan: &mut Scan, span: &Span, path: &Value) {
    if let Some(whole) = in_clone(scan, path).filter(|whole| whole.text != places::normalise(&path.text)) {
        scan.execute_file(span, &whole);
    }
}

/// To build or install a clone runs its code.
pub fn build(scan: &mut Scan, call: &Call<'_>) {
    if scan.memory::<Session>().clones.is_empty() {
        return;
    }
    let Some((_, verbs)) = BUILDS.iter().find(|(names, _)| names.contains(&call.name)) else { return };
    let words: Vec<&Value> = call.operands.iter().copied().chain(call.rest).collect();
    let verb = words.iter().take(2).position(|word| verbs.contains(&word.text.as_str()));
    if let Some(added) = added_packages(call, &words) {
        return add_packages(scan, call, added);
    }
    let is_bare_yarn = call.name == "yarn" && words.is_empty();
    if verb.is_none() && !verbs.is_empty() && !is_bare_yarn {
        return;
    }
    let given = &words[verb.map_or(0, |at| at + 1)..];
    install_from_clone(scan, call.span, given.iter().copied());
    let installs_others = verb.is_some_and(|at| words[at].text.starts_with('i')) && !given.is_empty();
    let here = Value::known(".");
    if let Some(clone) = in_clone(scan, call.value(Takes::Folder).unwrap_or(&here)).filter(|_| !installs_others) {
        scan.execute_file(call.span, &clone);
    }
}

/// What follows the verb, if a package manager of JavaScript is to add packages to a project.
fn added_packages<'w, 'v>(call: &Call<'_>, words: &'w [&'v Value]) -> Option<&'w [&'v Value]> {
    let (verb, added) = words.split_first()?;
    let is_add = verb.text == "add" || call.name == "bun" && matches!(verb.text.as_str(), "install" | "i");
    (is_add && matches!(call.name, "npm" | "pnpm" | "yarn" | "bun")).then_some(added)
}

/// Yarn and bun run the project's own install scripts as they add to it. Npm and pnpm do not.
fn add_packages(scan: &mut Scan, call: &Call<'_>, added: &[&Value]) {
    install_from_clone(scan, call.span, added.iter().copied());
    let runs_scripts =
        matches!(call.name, "yarn" | "bun") && !call.has_arguments(&["--ignore-scripts", "-g", "--global"]);
    let here = Value::known(".");
    if let Some(clone) = in_clone(scan, call.value(Takes::Folder).unwrap_or(&here)).filter(|_| runs_scripts) {
        scan.execute_file(call.span, &clone);
    }
}

/// Runs each of `args` that is a folder in a clone. A bare name is that of a package.
pub fn install_from_clone<'v>(scan: &mut Scan, span: &Span, args: impl Iterator<Item = &'v Value>) {
    for arg in args.filter(|arg| arg.text.starts_with(['.', '/', '~']) || arg.text.ends_with('/')) {
        // In `.[dev]`, the brackets choose extras.
        let folder = Value::known(arg.text.split('[').next().unwrap_or_default());
        if let Some(clone) = in_clone(scan, &folder).filter(|_| paths::extension(&folder.text).is_empty()) {
            scan.execute_file(span, &clone);
        }
    }
}
