//! The working folder, and the programs that work out paths.

use super::call::Call;
use super::session::{Certainty, Session, WorkingFolder};
use crate::catalog::{Source, places};
use crate::extract::references::Folders;
use crate::extract::scan::Scan;
use crate::facts::{Origin, Value};
use crate::limits;
use crate::text::{UNKNOWN, paths};

/// All that a subshell leaves as it found it.
pub struct Bookmark(WorkingFolder, Folders);

impl Bookmark {
    pub fn of(scan: &mut Scan) -> Self {
        Self(scan.memory::<Session>().working.clone(), scan.folders())
    }

    pub fn restore(self, scan: &mut Scan) {
        scan.memory::<Session>().working = self.0;
        scan.return_to(self.1);
    }
}

pub fn change(scan: &mut Scan, call: &Call<'_>) {
    match call.operands.first().filter(|folder| folder.text != "-") {
        Some(folder) => enter(scan, folder),
        None => scan.memory::<Session>().working = WorkingFolder::default(),
    }
}

pub fn enter(scan: &mut Scan, folder: &Value) {
    scan.enter(folder);
    let mut path = from_working(scan, folder).unwrap_or_else(|| folder.clone());
    if path.text != folder.text {
        // We may not have seen the last `cd` being undone.
        path = path.clone().spelled_as(path.spellings().take(limits::SPELLINGS).chain(folder.spellings()));
    }
    scan.memory::<Session>().working = WorkingFolder { path: Some(path), certainty: Certainty::Chained };
}

pub fn is_relative(path: &Value) -> bool {
    !path.text.starts_with(['/', '~', '$', '%', '<', UNKNOWN]) && !path.text.contains(':')
}

/// `path` as seen from `folder`.
pub fn below(folder: &Value, path: &Value) -> Value {
    match path.text.as_str() {
        "." | "./" => folder.clone(),
        _ if is_relative(path) && folder.text.len() < limits::PATH_BYTES => Value::joined([folder, path], "/"),
        _ => path.clone(),
    }
}

/// Where a relative path leads after a `cd`.
pub fn from_working(scan: &mut Scan, path: &Value) -> Option<Value> {
    let working = scan.memory::<Session>().working.path.as_ref().filter(|_| is_relative(path))?;
    Some(below(working, path))
}

/// The whole of `path`, if it leads into a repository that was cloned.
pub fn in_clone(scan: &mut Scan, path: &Value) -> Option<Value> {
    if scan.memory::<Session>().clones.is_empty() {
        return None;
    }
    let whole = settled(scan, path);
    let clones = &scan.memory::<Session>().clones;
    paths::ancestors(&whole).any(|folder| clones.contains(folder)).then(|| Value::known(&whole))
}

/// One spelling of `path`, from the folder that the shell started in.
pub fn settled(scan: &mut Scan, path: &Value) -> String {
    let whole = places::normalise(&from_working(scan, path).as_ref().unwrap_or(path).text);
    if whole.contains("..") && !whole.starts_with('/') { paths::resolve("", &whole).unwrap_or(whole) } else { whole }
}

/// What `pwd`, `dirname` and their like print. Its text is unknown, and its spellings tell where it is.
pub fn locate(scan: &mut Scan, call: &Call<'_>) -> Value {
    let mut path = Value::derived(call.args.iter().chain([call.input]));
    if !matches!(call.name, "dirname" | "join-path") && call.input.text.is_empty() {
        path.absorb(&scan.origin(call.span, Source::File, Origin::Computed).taints);
    }
    let given = call.operands.first().copied().unwrap_or(call.input);
    match call.name {
        "pwd" | "get-location" => {
            let working = &scan.memory::<Session>().working;
            let unchanged = (working.certainty == Certainty::Unsure).then_some("$PWD");
            path.spelled_as(working.path.iter().flat_map(Value::spellings).chain(unchanged))
        }
        "dirname" | "split-path" => path.spelled_as(given.spellings().map(|path| Value::known(path).parent().text)),
        "join-path" => path.spelled_as(Value::joined(call.operands.iter().copied(), "/").spellings()),
        _ => path.spelled_as(given.spellings()),
    }
}
