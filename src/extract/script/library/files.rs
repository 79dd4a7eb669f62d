//! Reads, writes, archives and deletes files.

use compact_str::format_compact;

use super::{Call, listings};
use crate::catalog::library::{FileCall, handles};
use crate::extract::scan::Scan;
use crate::extract::script::object::Object;
use crate::facts::{Act, Manner, Origin, Value};
use crate::text::Span;

/// What the names of the slots start with that stand for files in memory.
const BUFFER: &str = "#buffer";

pub fn read(scan: &mut Scan, span: &Span, path: &Value) -> Value {
    scan.refer(span, path, Manner::Read);
    scan.read_file(span, path)
}

pub fn call(scan: &mut Scan, call: &Call<'_>, kind: FileCall) -> Option<Object> {
    let (span, path) = (call.span, call.argument(&["file", "path", "filename"], 0));
    let value = match kind {
        FileCall::Open => return Some(open(scan, call, path, call.argument(&["mode"], 1), handles::WRITER)),
        FileCall::OpenArchive => {
            let file = call.argument(&["fileobj", "file", "name"], 0);
            return Some(open(scan, call, file, call.argument(&["mode"], 1), handles::ARCHIVE));
        }
        FileCall::NewArchive => return Some(Object::handle(handles::ARCHIVE, buffer(scan, span))),
        FileCall::Buffer if call.args.is_empty() => buffer(scan, span),
        FileCall::OpenToWrite => return Some(Object::handle(handles::WRITER, path.clone())),
        FileCall::TemporaryFile => return Some(Object::handle(handles::WRITER, scan.makes_temporary(span.start))),
        FileCall::TemporaryPath if call.method() == "mkstemp" => {
            return Some(Object::list([Object::unknown(), scan.makes_temporary(span.start).into()]));
        }
        FileCall::TemporaryPath => scan.makes_temporary(span.start),
        FileCall::Read => read(scan, span, path),
        FileCall::List => listings::list(scan, span, call.argument(&["path", "top", "pathname"], 0), None),
        FileCall::MakeFolder => make_folder(scan, call.arg(0)),
        FileCall::Delete => delete(scan, span, call.option("path").or(call.object(0))?),
        FileCall::SetMode => set_mode(scan, span, path, call.arg(1)),
        FileCall::PathOpen => return open_path(scan, call),
        FileCall::Buffer => return None,
        _ => write(scan, call, kind).or_else(|| on_path(scan, call, kind))?,
    };
    Some(call.result(value))
}

/// Gives what is written, or where.
fn write(scan: &mut Scan, call: &Call<'_>, kind: FileCall) -> Option<Value> {
    let span = call.span;
    let open_file = |index: usize| call.object(index).filter(|file| file.name == handles::WRITER);
    let (file, content) = match kind {
        FileCall::Write => {
            scan.write_file(span, call.arg(0), call.arg(1));
            return Some(Value::default());
        }
        FileCall::WriteOpen if call.callee.name == handles::ARCHIVE => (call.holder(), call.all()),
        FileCall::WriteOpen => (call.holder(), call.arg(0).clone()),
        FileCall::AddToArchive => (call.holder(), scan.read_file(span, call.argument(&["name", "filename"], 0))),
        FileCall::Dump => (&open_file(1)?.value, call.object(0)?.serialised()),
        FileCall::Pipe => (&open_file(0)?.value, call.holder().clone()),
        FileCall::Copy => {
            let (original, copy) = (call.argument(&["src"], 0), call.argument(&["dst"], 1));
            scan.copied(original, copy);
            (copy, scan.read_file(span, original))
        }
        FileCall::MakeArchive => {
            let content = scan.read_file(span, call.argument(&["root_dir", "base_dir"], 2));
            let (name, format) = (call.argument(&["base_name"], 0), call.argument(&["format"], 1));
            let mut archive = name.with_text(format_compact!("{}.{}", name.text, ending_of(&format.text)));
            scan.write_file(span, &archive, &content);
            // Under a name that is not known, the path is all that leads to the content.
            if !archive.is_known() {
                archive.absorb(&content.taints);
            }
            return Some(archive);
        }
        FileCall::Pack => return Some(pack(scan, call)),
        _ => return None,
    };
    store(scan, span, file, &content);
    Some(content)
}

fn ending_of(format: &str) -> &str {
    match format {
        "gztar" => "tar.gz",
        "bztar" => "tar.bz2",
        "xztar" => "tar.xz",
        plain => plain,
    }
}

fn pack(scan: &mut Scan, call: &Call<'_>) -> Value {
    let mut content = Value::unknown();
    for member in call.object(1).iter().flat_map(|list| list.items()) {
        let path = match call.option("cwd").or(call.option("C")) {
            Some(folder) if member.value.text == "." => folder.value.clone(),
            Some(folder) => Value::joined([&folder.value, &member.value], "/"),
            None => member.value.clone(),
        };
        content.absorb(&scan.read_file(call.span, &path).taints);
    }
    if let Some(file) = call.option("file") {
        scan.write_file(call.span, &file.value, &content);
    }
    content
}

fn on_path(scan: &mut Scan, call: &Call<'_>, kind: FileCall) -> Option<Value> {
    let (span, path, first) = (call.span, call.subject()?, call.arg(0));
    Some(match kind {
        FileCall::PathRead => read(scan, span, &path.value),
        FileCall::PathWrite => {
            scan.write_file(span, &path.value, first);
            Value::default()
        }
        FileCall::PathMakeFolder => make_folder(scan, &path.value),
        // Node's takes the path, whatever it is a member of.
        FileCall::PathDelete if first.text.is_empty() || first.text == "True" => delete(scan, span, path),
        FileCall::PathDelete => delete(scan, span, call.object(0)?),
        FileCall::PathList => {
            listings::list(scan, span, &path.value, call.object(0).map(|pattern| pattern.value.text.as_str()))
        }
        FileCall::PathSetMode => set_mode(scan, span, &path.value, first),
        _ => return None,
    })
}

/// `path.open(mode)`. A browser, a database or a request has a method of that name too.
fn open_path(scan: &mut Scan, call: &Call<'_>) -> Option<Object> {
    let (path, mode) = (call.subject()?, call.argument(&["mode"], 0));
    let is_mode = mode.text.len() <= 3 && mode.text.bytes().all(|byte| b"rwaxbt+".contains(&byte));
    (is_mode || path.name == handles::PATH).then(|| open(scan, call, &path.value, mode, handles::WRITER))
}

fn open(scan: &mut Scan, call: &Call<'_>, path: &Value, mode: &Value, writer: &'static str) -> Object {
    if mode.text.starts_with(['w', 'a', 'x', '>']) {
        Object::handle(writer, path.clone())
    } else {
        call.result(read(scan, call.span, path))
    }
}

/// A file in memory, whose content is whatever is handed to its slot.
fn buffer(scan: &Scan, span: &Span) -> Value {
    scan.exported(span, &format_compact!("{BUFFER}{}", scan.locate(span).start))
}

/// Writes to a path or to a file in memory.
fn store(scan: &mut Scan, span: &Span, file: &Value, content: &Value) {
    let slot = file.taints.iter().find_map(|taint| match &taint.origin {
        Origin::Slot(slot) if slot.name.starts_with(BUFFER) => Some(&slot.name),
        _ => None,
    });
    match slot {
        Some(slot) => scan.export(span, slot, content),
        None => scan.write_file(span, file, content),
    }
}

fn make_folder(scan: &mut Scan, path: &Value) -> Value {
    scan.makes(path);
    Value::default()
}

/// `paths` is one path or a list of them.
fn delete(scan: &mut Scan, span: &Span, paths: &Object) -> Value {
    let is_working_folder = paths.name.ends_with("cwd()");
    for path in paths.items().chain((!paths.is_list()).then_some(paths)) {
        let path = if is_working_folder { Value::known(".") } else { listings::matches(scan, &path.value) };
        scan.delete(span, &path);
    }
    Value::default()
}

fn set_mode(scan: &mut Scan, span: &Span, path: &Value, mode: &Value) -> Value {
    const SET_USER_ID: u32 = 0o4000;
    let bits = mode.text.strip_prefix("0o").and_then(|digits| u32::from_str_radix(digits, 8).ok());
    if bits.is_some_and(|bits| bits & SET_USER_ID != 0) {
        scan.emit(span, Act::SetUserId);
    } else {
        scan.make_executable(path);
    }
    Value::default()
}
