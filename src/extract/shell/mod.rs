//! Follows values through shell and PowerShell: variables, pipes, redirections and functions.

mod call;
mod commands;
mod conditionals;
mod dotnet;
mod evaluator;
mod files;
mod folders;
mod git;
mod interpreters;
mod mentions;
mod network;
mod parameters;
mod private;
mod senders;
mod session;
mod system;
mod tasks;
mod variables;

pub use call::Call;
pub use commands::{may_run, run as run_words};
use evaluator::Shell;
use folders::Bookmark;
use session::{Certainty, Session, WorkingFolder};

use super::scan::Scan;
use crate::facts::{Limit, Value};
use crate::limits;
use crate::syntax::{Language, shell};

/// Reads a script, and gives what it prints.
pub fn run(scan: &mut Scan, code: &str, language: Language) -> Value {
    let powershell = language == Language::PowerShell;
    let script = shell::parse(code, powershell);
    if let Some(at) = script.too_deep {
        scan.unanalysed(&(at..at), Limit::Commands);
    }
    super::opaque::shell::measure(scan, code, &script.pipelines, powershell);
    let (whole, is_in_file) = (scan.locate(&(0..code.len())), scan.is_in_file());
    let session = scan.memory::<Session>();
    // A `cd` in one section of a document says nothing of the commands in another.
    if whole.start > session.last_end + limits::SENTENCE_REACH && session.working.certainty != Certainty::Sure {
        session.working = WorkingFolder::default();
    }
    session.last_end = session.last_end.max(whole.end);
    let printed = Shell::new(scan, code, powershell).list(&script.pipelines, &Value::default());
    if is_in_file {
        scan.memory::<Session>().working.end_chain();
    }
    printed
}

/// Reads the commands of a task, which its runner starts in a new shell in the folder of the file being read.
pub fn in_task(scan: &mut Scan, read: impl FnOnce(&mut Scan)) {
    let (outer, here) = (Bookmark::of(scan), Value::this_folder());
    scan.enter(&here);
    scan.memory::<Session>().working = WorkingFolder { path: Some(here), certainty: Certainty::Sure };
    read(scan);
    outer.restore(scan);
}
