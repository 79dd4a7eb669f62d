//! Runs code, and starts programs. A command goes to the shell's evaluator, which knows what each program does.

use super::Call;
use super::call::NOTHING;
use crate::catalog::Source;
use crate::catalog::library::{Process, handles};
use crate::extract::scan::Scan;
use crate::extract::script::object::Object;
use crate::facts::Value;
use crate::syntax::Language;
use crate::syntax::programs::is_shell;

pub fn call(scan: &mut Scan, call: &Call<'_>, process: Process) -> Option<Object> {
    match process {
        Process::Evaluate => Some(evaluate(scan, call, call.arg(0))),
        Process::Exec if call.language() == Language::Python => Some(evaluate(scan, call, call.arg(0))),
        Process::Compile => Some(evaluate(scan, call, &call.positional().last()?.value)),
        Process::Unpickle => {
            let code = Value::derived([call.arg(0)]).keeping(Source::Download);
            scan.execute(call.span, call.language(), &code);
            Some(code.into())
        }
        Process::Redirect => serve_shell(scan, call),
        Process::Exec | Process::ShellLine | Process::Program | Process::Replace => {
            let mut streams = ["stdin", "stdio"].iter().filter_map(|key| call.option(key));
            if streams.any(|stream| stream.value.has(Source::Peer)) {
                return serve_shell(scan, call);
            }
            Some(match call.option("cwd") {
                Some(folder) => scan.in_folder(&folder.value, |scan| start(scan, call, process)),
                None => start(scan, call, process),
            })
        }
    }
}

fn evaluate(scan: &mut Scan, call: &Call<'_>, code: &Value) -> Object {
    scan.execute(call.span, call.language(), code);
    Value::derived([code]).into()
}

fn serve_shell(scan: &mut Scan, call: &Call<'_>) -> Option<Object> {
    let peer = call.values().flat_map(|value| &value.taints).find(|taint| taint.source == Source::Peer)?;
    scan.remote_shell(call.span, peer.origin.text());
    Some(Object::unknown())
}

/// The program and its arguments, or else one command line.
pub fn words(call: &Call<'_>, process: Process) -> Vec<Value> {
    // After the line or the list of arguments come options.
    let most = match (call.language(), process) {
        (Language::Other, _) | (_, Process::Replace) => usize::MAX,
        (_, Process::ShellLine | Process::Exec) => 1,
        (Language::Python, _) => usize::MAX,
        _ => 2,
    };
    let by_name = ["cmd", "command", "args"].iter().filter_map(|key| call.option(key));
    let mut words = Vec::new();
    for arg in call.positional().take(most).chain(by_name).filter(|arg| !arg.is_map() && arg.own.is_none()) {
        match &arg.parts {
            Some(_) if arg.is_list() || arg.is_constant() => words.extend(arg.items().map(|item| item.value.clone())),
            _ => words.push(arg.value.clone()),
        }
    }
    if process == Process::Replace && words.len() > 1 {
        words.remove(1);
    }
    words
}

fn start(scan: &mut Scan, call: &Call<'_>, process: Process) -> Object {
    let asks_for_shell = call.option("shell").is_some_and(|shell| !shell.value.text.eq_ignore_ascii_case("false"));
    let is_shell_line = matches!(process, Process::ShellLine | Process::Exec) || asks_for_shell;
    let words = words(call, process);
    let is_line =
        |line: &Value| line.text.contains(' ') || !call.positional().any(|arg| arg.is_list()) && !is_shell(&line.text);
    let output = match words.as_slice() {
        [line] if is_line(line) => {
            // With no shell, what a caller gives is a program and its arguments.
            let line = line.clone().without(|taint| !is_shell_line && taint.source == Source::File);
            scan.execute(call.span, Language::Shell, &line)
        }
        _ => {
            let input = call.option("input").map_or(&NOTHING, |input| &input.value);
            scan.languages.command(scan, call.span, &words, input)
        }
    };
    // A program's output does not hold the environment that its arguments were looked up in.
    let output = Value::derived([&output])
        .without(|taint| taint.source == Source::Environment && words.iter().any(|word| word.taints.contains(taint)));
    let opens_shell = words.first().is_some_and(|program| is_shell(&program.text)) && words.len() <= 2;
    Object::handle(handles::PROCESS, if opens_shell { output.with_text("sh") } else { output })
}
