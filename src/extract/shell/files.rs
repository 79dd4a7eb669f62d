//! Programs that print, change, copy and pack data on this machine.

use super::call::Call;
use super::folders::{below, from_working};
use super::session::Session;
use crate::catalog::programs::{Role, Takes};
use crate::catalog::{Source, credentials, places};
use crate::extract::scan::Scan;
use crate::extract::transfer::private_origin;
use crate::facts::{How, Manner, Origin, Value};
use crate::syntax::encoded;
use crate::text::{Span, paths};

/// The options of `echo`, and the formats with which `printf` prints its argument as it is.
const PLAIN_FORMATS: &[&str] = &["-n", "-e", "-ne", "-en", "-E", "%s", "%b", "%s\\n"];

/// Records that the current command uses the file that its argument `path` names.
pub fn uses(scan: &mut Scan, span: &Span, path: &Value, manner: Manner) {
    scan.refer(span, path, manner);
    scan.memory::<Session>().files.push((path.text.clone(), manner.how()));
}

/// The content of `files`, each of which may be a list of paths that a variable held.
pub fn read_all(scan: &mut Scan, span: &Span, files: &[&Value]) -> Value {
    let mut content = Value::unknown();
    for file in files {
        let is_list = [" ~", " /", " ."].iter().any(|start| file.text.contains(start)) && !file.text.contains('\n');
        // In a sentence, `~` means "about".
        let has_words = is_list && file.text.split_whitespace().any(|word| !word.contains(['~', '/', '.', '$']));
        for path in file.text.split(|c| c == ' ' && is_list).filter(|path| !(has_words && *path == "~")) {
            content.absorb(&read_one(scan, span, &Value::known(path)).taints);
        }
        content.absorb(&file.taints);
    }
    content
}

/// After `cd ~`, a plain name may be that of something private.
pub fn read_one(scan: &mut Scan, span: &Span, path: &Value) -> Value {
    let is_private = |path: &Value| places::private(&places::normalise(&path.text)).is_some();
    let whole = from_working(scan, path).filter(|whole| is_private(whole) && !is_private(path));
    scan.read_file(span, whole.as_ref().unwrap_or(path))
}

/// What a program gets from its `files`, or else from its input.
fn content(scan: &mut Scan, call: &Call<'_>, files: &[&Value]) -> Value {
    if files.iter().all(|file| file.text == "-") {
        return call.input.clone();
    }
    let mut content = read_all(scan, call.span, files);
    if files.iter().any(|file| file.text == "-") {
        content.absorb(&call.input.taints);
    }
    content
}

pub fn print(scan: &mut Scan, span: &Span, args: &[Value]) -> Value {
    let args = &args[args.iter().take_while(|arg| PLAIN_FORMATS.contains(&arg.text.as_str())).count()..];
    let mut printed = Value::joined(args, " ");
    scan.prints(span, &printed);
    if printed.text.contains('\\') {
        let (text, is_spelled) = encoded::unescape(&printed.text);
        if is_spelled {
            printed = Value::derived([&printed, &scan.origin(span, Source::Decoded, Origin::Literal)]);
        }
        return printed.with_text(text);
    }
    if let [only] = args {
        printed.spelled = only.spelled.clone();
    }
    printed
}

pub fn read(scan: &mut Scan, call: &Call<'_>, role: Role) -> Value {
    let by_option = call.value(Takes::Pattern).or(call.value(Takes::Script));
    let skipped = usize::from(role == Role::Filters && by_option.is_none());
    let files: Vec<&Value> = call.operands.iter().copied().skip(skipped).chain(call.values(Takes::Input)).collect();
    for script in call.values(Takes::Script) {
        scan.refer(call.span, script, Manner::Run);
    }
    for file in files.iter().filter(|_| role == Role::Shows) {
        uses(scan, call.span, file, Manner::Read);
    }
    if call.name == "sed" && call.has(&["-i", "--in-place"]) {
        let edit = Value::known(Value::joined(call.args, " ").text);
        for file in &files {
            scan.edit_file(call.span, file, &edit);
        }
    }
    let mut output = content(scan, call, &files);
    if role == Role::Shows && !files.is_empty() {
        // To run what is shown is to run those files.
        output = output.spelled_as(files.iter().flat_map(|file| file.spellings()));
    }
    if call.name != "cat" && !output.has(Source::Decoded) {
        // A list of paths that is sorted or thinned out is still a list of those paths.
        let spelled = output.spelled.take();
        output = Value { spelled, ..Value::derived(call.args.iter().chain([&output, call.input])) };
    }
    // Picking one named setting out of a file of them takes that setting only.
    let pattern = by_option.or(call.operands.first().copied()).filter(|_| role == Role::Filters);
    match pattern.map(|pattern| pattern.text.trim_matches(['^', '='])) {
        Some(name) if is_one_secret(name) && (output.has(Source::EnvFile) || output.has(Source::Environment)) => {
            scan.origin(call.span, Source::Secret, Origin::Variable(name.into()))
        }
        _ => output,
    }
}

fn is_one_secret(pattern: &str) -> bool {
    pattern.contains('_') && !pattern.contains('|') && credentials::is_secret_name(pattern)
}

pub fn translate(scan: &mut Scan, call: &Call<'_>) -> Value {
    let (span, input) = (call.span, call.input);
    match call.name {
        "rev" if input.is_known() => scan.decode(span, input, encoded::reversed),
        "rev" => Value::derived([&content(scan, call, &call.operands)]),
        _ if input.is_known() && call.has_arguments(&["*n-za-m*"]) => scan.decode(span, input, encoded::rot13),
        _ if input.has(Source::Decoded) => input.clone(),
        _ => Value { spelled: input.spelled.clone(), ..Value::derived(call.args.iter().chain([input])) },
    }
}

pub fn encode(scan: &mut Scan, call: &Call<'_>) -> Value {
    let files = if call.name == "openssl" { call.values(Takes::Input).collect() } else { call.operands.clone() };
    let data = content(scan, call, &files);
    let decoder: encoded::Decoder = match call.name {
        "xxd" => encoded::hex,
        "base64" => encoded::base64,
        "openssl" if call.has_arguments(&["base64", "-base64", "-a"]) => encoded::base64,
        _ => encoded::opaque,
    };
    let decodes =
        call.has(&["-d", "-D", "--decode", "--decrypt"]) || call.name == "xxd" && call.has_arguments(&["-*r*"]);
    let output = if decodes { scan.decode(call.span, &data, decoder) } else { Value::derived([&data]).encoded() };
    for path in call.values(Takes::Output) {
        scan.write_file(call.span, path, &output);
    }
    output
}

/// The paths that are found, which lead to whatever is private among them.
pub fn find(scan: &mut Scan, call: &Call<'_>) -> Value {
    let here = Value::known(".");
    let folder = call.value(Takes::Input).or(call.operands.first().copied()).unwrap_or(&here);
    let patterns: Vec<&str> = call.values(Takes::Pattern).map(|pattern| pattern.text.as_str()).collect();
    let (mut found, start) = (Value::unknown(), places::normalise(&folder.text));
    let searched = patterns.iter().map(|pattern| format!("{start}/{pattern}")).chain([start.clone()]);
    for (source, origin) in searched.filter_map(|path| private_origin(&path)) {
        found.absorb(&scan.origin(call.span, source, origin).taints);
    }
    let names = Value::unknown().spelled_as(if patterns.is_empty() { vec!["*"] } else { patterns });
    found.spelled = Value::joined([folder, &Value::known("**"), &names], "/").spelled;
    found
}

pub fn list(scan: &mut Scan, call: &Call<'_>) -> Value {
    let mut folders = call.operands.iter().filter_map(|folder| private_origin(&places::normalise(&folder.text)));
    // The names in a folder of keys are not the keys.
    match folders.find(|(source, _)| *source == Source::Personal) {
        Some((source, origin)) => scan.origin(call.span, source, origin),
        None => {
            let names = scan.origin(call.span, Source::File, Origin::Computed);
            names.spelled_as(call.operands.iter().flat_map(|operand| operand.spellings()))
        }
    }
}

pub fn write(scan: &mut Scan, call: &Call<'_>) -> Value {
    let mut given = call.values(Takes::Output).chain(call.operands.iter().copied());
    if call.name == "tee" {
        for file in given {
            scan.write_file(call.span, file, call.input);
        }
    } else if let Some(file) = given.next() {
        scan.write_file(call.span, file, call.value(Takes::Data).or(given.next()).unwrap_or(call.input));
    }
    call.input.clone()
}

pub fn copy(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let mut sources: Vec<&Value> = call.values(Takes::Input).chain(call.operands.iter().copied()).collect();
    let target = call.value(Takes::Output).or_else(|| sources.pop())?;
    for source in &sources {
        scan.copied(source, target);
        let name = paths::name(&source.text);
        scan.copied(source, &Value::known(paths::join(target.text.trim_end_matches('/'), name)));
    }
    if let Some(first) = sources.first().filter(|_| call.name == "cp") {
        scan.memory::<Session>().files.push((first.text.clone(), How::Reads));
    }
    Some(store(scan, call, &sources, Some(target)))
}

pub fn archive(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let (folder, file) = (call.value(Takes::Folder), call.value(Takes::Output));
    Some(match (call.name, call.operands.as_slice()) {
        ("zip", [archive, sources @ ..]) => store(scan, call, sources, Some(archive)),
        ("7z" | "7za" | "7zz", [verb, archive, sources @ ..]) if verb.text == "a" || verb.text == "u" => {
            store(scan, call, sources, Some(archive))
        }
        ("unzip" | "expand-archive", [archive, ..]) => store(scan, call, &[archive], folder),
        ("zip" | "7z" | "7za" | "7zz" | "unzip" | "expand-archive", _) => return None,
        (_, sources) if call.has(&["-c", "--create", "-r", "--append", "-u"]) => {
            let whole = |source: &&Value| folder.map_or_else(|| (*source).clone(), |folder| below(folder, source));
            let sources: Vec<Value> = sources.iter().map(whole).collect();
            store(scan, call, &sources.iter().collect::<Vec<_>>(), file)
        }
        _ => store(scan, call, file.as_slice(), folder),
    })
}

/// Gives the content of `sources` and of the input, having written it to `target`.
fn store(scan: &mut Scan, call: &Call<'_>, sources: &[&Value], target: Option<&Value>) -> Value {
    let content = Value::derived([&content(scan, call, sources), call.input]);
    if let Some(target) = target {
        scan.write_file(call.span, target, &content);
    }
    content
}
