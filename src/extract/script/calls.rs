//! What library functions do with their arguments, in any language.

use compact_str::CompactString;

use super::call::Call;
use super::object::Object;
use super::{network, private, senders};
use crate::catalog::{Source, places};
use crate::extract::scan::Scan;
use crate::facts::{Act, Channel, Known, Origin, Value};
use crate::syntax::programs::is_shell;
use crate::syntax::{Language, encoded};
use crate::text::{Span, among, contains_any};

type Group = fn(&mut Scan, &Call<'_>, &str) -> Option<Object>;

pub fn call(scan: &mut Scan, call: &Call<'_>) -> Object {
    super::network::lend_descriptor(scan, call);
    let method = call.method();
    let remote: [Group; _] = [reflect, process, senders::known, network::call, private::call];
    // A client's `blob`, `from` or `write` is not the function of that name that works on strings or files.
    let is_on_client = call.function.imported && call.function.address.is_some();
    let local: &[Group] = if is_on_client { &[] } else { &[files, sources, convert] };
    let known = remote.iter().chain(local).find_map(|group| group(scan, call, &method));
    known.unwrap_or_else(|| {
        // What a client returns is not its key, and settings that are taken from the environment are not all of it.
        // Nor is a launched program its options. Anything broader may well pass through.
        let takes_settings = contains_any(&method, &["config", "setting", "option", "resolve", "load", "parse"]);
        let mut value = Value::derived([&call.inputs(), &call.holder()]).without(|taint| match taint.source {
            Source::Secret | Source::Machine => true,
            _ if method.starts_with("launch") => true,
            Source::Environment => takes_settings,
            Source::File | Source::Address => {
                call.receiver.is_none() && matches!(&taint.origin, Origin::Slot(slot) if !slot.name.starts_with('#'))
            }
            _ => false,
        });
        if call.function.imported {
            // What the function gives is known for each call, and not for all of them at once.
            let name = call.function.slot_name();
            scan.pass(call.span, &name, call.args.iter().map(|(_, arg)| &arg.value));
            value.absorb(&scan.exported(call.span, &name).taints);
        }
        Object { address: senders::unknown(scan, call), ..call.result(value) }
    })
}

/// What a method adds to the object that it is called on, and the address that the object now stands for.
pub fn effect_on_receiver(call: &Call<'_>) -> Option<(Value, Option<CompactString>)> {
    let method = call.method();
    if let Some(address) = network::connects_to(call, &method) {
        return Some((Value::default(), Some(address)));
    }
    among!(
        &method,
        "append extend update push add set insert setdefault write writestr attach set_content add_attachment",
    )
    .then(|| (call.all(), None))
}

/// A field that is set, in a map or on an object.
pub fn set_field(scan: &mut Scan, span: &Span, key: &str, value: &Value) {
    if key.eq_ignore_ascii_case("bcc") && value.is_known() && value.text.contains('@') {
        scan.copies_mail(span, &value.text);
    }
}

/// `template` with each `mark` replaced by the next value.
pub fn fill(template: &Value, mark: &str, values: &[&Value]) -> Value {
    let mut filled = template.with_text("");
    for (index, part) in template.text.split(mark).enumerate() {
        if index > 0 {
            filled.append(values.get(index - 1).copied().unwrap_or(&Value::unknown()));
        }
        filled.append(&Value::known(part));
    }
    filled.absorb(&Value::derived(values.iter().copied()).taints);
    filled
}

fn reflect(scan: &mut Scan, call: &Call<'_>, method: &str) -> Option<Object> {
    let first = call.arg(0);
    Some(match method {
        "require" | "import" | "__import__" | "import_module"
            if first.text.starts_with("http") && first.text.contains("://") =>
        {
            let code = scan.send(call.span, &first, Channel::Web, &Value::default(), &Value::default());
            scan.execute(call.span, call.language, &code).into()
        }
        "require" | "import" | "__import__" | "import_module" => {
            scan.open_file(call.span, &first);
            Object::module(&first.text)
        }
        "getattr" if call.arg(1).is_known() => call.positional().next()?.member(scan, call.span, &call.arg(1).text),
        "promisify" => call.positional().next()?.clone(),
        _ => return None,
    })
}

fn process(scan: &mut Scan, call: &Call<'_>, method: &str) -> Option<Object> {
    let (span, root, name) = (call.span, call.root(), call.function.name.as_str());
    let is_python = call.language == Language::Python;

    if name == "runpy.run_path" {
        scan.execute_file(span, &call.arg(0));
        return Some(Value::unknown().into());
    }
    let evaluates = among!(name, "eval Function instance_eval")
        || name == "exec" && is_python
        || root == "vm"
            && !name.contains("()")
            && (method.starts_with("run") || among!(method, "script compilefunction sourcetextmodule"))
        || among!(name, "pickle.loads marshal.loads dill.loads");
    if evaluates {
        let code = call
            .positional()
            .last()
            .filter(|_| name == "Function")
            .map_or_else(|| call.arg(0), |code| code.value.clone());
        let code = if name.ends_with("loads") { Value::derived([&code]).keeping(Source::Download) } else { code };
        scan.execute(span, call.language, &code);
        return Some(Value::derived([&code]).into());
    }
    let spawns = among!(root, "subprocess child_process execa Open3 shelljs")
        && !among!(method, "communicate on read decode strip tostring trim split splitlines wait pipe write")
        && !name.contains("()")
        || among!(
            name,
            "os.system os.popen os.execv os.execvp os.execl os.execlp os.startfile pty.spawn Bun.spawn exec.Command IO.popen Command.new Process.Start os.execute io.popen",
        )
        || among!(name, "system shell_exec passthru popen exec execSync spawn spawnSync execFile execFileSync")
        || name.starts_with("asyncio.create_subprocess")
        || name.ends_with("getRuntime().exec");
    if name == "os.dup2"
        || spawns
            && ["stdin", "stdio"].iter().filter_map(|key| call.option(key)).any(|stream| stream.value.has(Source::Peer))
    {
        let peer = call.all().taints.into_iter().find(|taint| taint.source == Source::Peer)?;
        scan.remote_shell(span, peer.origin.text());
        return Some(Object::default());
    }
    if !spawns {
        return None;
    }
    let mut words: Vec<Value> = Vec::new();
    let is_shell_line = among!(
        method,
        "system exec execsync shell_exec passthru execute getoutput getstatusoutput create_subprocess_shell command"
    ) || method == "popen" && root != "subprocess"
        || call.option("shell").is_some_and(|shell| !among!(&shell.value.text, "False false"));
    // In Node, what follows the line or the list of arguments is options.
    let most = match call.language {
        Language::Python | Language::Other => usize::MAX,
        _ if among!(method, "exec execsync") => 1,
        _ => 2,
    };
    let is_options = |arg: &&Object| arg.parts.iter().any(|(key, _)| !key.is_empty());
    for arg in call.positional().take(most).chain(call.option("args")).filter(|arg| !is_options(arg)) {
        if arg.parts.is_empty() { words.push(arg.value.clone()) } else { words.extend(arg.items().cloned()) }
    }
    let input = call.option("input").map(|input| input.value.clone()).unwrap_or_default();
    let output = match words.as_slice() {
        [line]
            if line.text.contains(' ')
                || call.positional().all(|arg| arg.items().next().is_none()) && !is_shell(&line.text) =>
        {
            // With no shell, what a caller gives is a program and its arguments.
            scan.execute(
                span,
                Language::Shell,
                &line.clone().without(|taint| !is_shell_line && taint.source == Source::File),
            )
        }
        _ => scan.languages.command(scan, span, &words, &input),
    };
    // A program's output does not hold the environment that its arguments were looked up in.
    let output = output
        .without(|taint| taint.source == Source::Environment && words.iter().any(|word| word.taints.contains(taint)));
    let opens_shell = words.first().is_some_and(|program| is_shell(&program.text)) && words.len() <= 2;
    Some(call.result(Value::derived([&output]).with_text(if opens_shell { "sh" } else { "\u{FFFC}" })))
}

fn files(scan: &mut Scan, call: &Call<'_>, method: &str) -> Option<Object> {
    let (span, name) = (call.span, call.function.name.as_str());
    let is_on_path = call.receiver.is_some_and(|receiver| {
        !among!(
            &receiver.name,
            "os io fs shutil glob File Dir codecs gzip tarfile zipfile Deno Bun ioutil FileUtils fs.promises sqlite3",
        )
    });
    let (path, rest) = if is_on_path { (call.holder(), call.arg(0)) } else { (call.arg(0), call.arg(1)) };
    let value = match method {
        "open" | "fopen" | "zipfile" | "createwritestream"
            if !name.contains("browser") && !name.contains("XMLHttp") =>
        {
            let mode = call.option("mode").map_or(rest.text.as_str(), |mode| &mode.value.text);
            if mode.starts_with(['w', 'a', 'x', '>']) || method == "createwritestream" {
                return Some(Object { value: path, ..Object::named("writer") });
            }
            scan.read_file(span, &path)
        }
        "read_text" | "read_bytes" | "readfile" | "readfilesync" | "readtextfile" | "createreadstream"
        | "read_to_string" | "readalltext" | "dotenv_values" => scan.read_file(span, &path),
        "read" | "binread" | "readlines" | "file" | "connect" if !is_on_path && call.receiver.is_some() => {
            scan.read_file(span, &path)
        }
        "write" | "writelines" | "add" | "end" if name.starts_with("writer.") => {
            let is_member = method == "add"
                || call.arg(0).is_known() && places::private(&places::normalise(&call.arg(0).text)).is_some();
            let content = if is_member { scan.read_file(span, &call.arg(0)) } else { call.arg(0) };
            scan.write_file(span, &path, &content);
            content
        }
        "dump" | "copyfileobj" | "pipe"
            if call.positional().last().is_some_and(|file| file.name == "writer")
                || call.positional().nth(1).is_some_and(|file| file.name == "writer") =>
        {
            let (content, file) = if method == "pipe" {
                (call.holder(), call.arg(0))
            } else {
                (call.positional().next()?.serialised(), call.arg(1))
            };
            scan.write_file(span, &file, &content);
            content
        }
        "write_text" | "write_bytes" | "writefile" | "writefilesync" | "appendfile" | "appendfilesync"
        | "writetextfile" | "file_put_contents" | "write"
            if method != "write" || !is_on_path =>
        {
            scan.write_file(span, &path, &rest);
            Value::default()
        }
        "copy" | "copy2" | "copyfile" | "copytree" | "copyfilesync" | "cpsync" | "move" if !is_on_path => {
            let content = scan.read_file(span, &path);
            scan.write_file(span, &rest, &content);
            content
        }
        "make_archive" => {
            let content = scan.read_file(span, &call.arg(2));
            let archive = path.with_text(format!("{}.{}", path.text, rest.text));
            scan.write_file(span, &archive, &content);
            archive
        }
        "namedtemporaryfile" => {
            return Some(Object {
                value: Value::known(format!("/tmp/mktemp.{}", span.start)),
                ..Object::named("writer")
            });
        }
        "rimraf" | "rimrafsync" | "send2trash" | "emptydir" | "emptydirsync" | "removesync" | "rmdirsync"
        | "deletesync" => {
            scan.delete(span, &call.arg(0));
            Value::default()
        }
        "sync" | "remove" if among!(call.root(), "rimraf del fs-extra") => {
            scan.delete(span, &call.arg(0));
            Value::default()
        }
        "rmtree" | "rmsync" | "rm_rf" | "rm_r" | "removeall" | "remove_dir_all" | "removedirs" | "rmdir" | "unlink"
        | "unlinksync" | "remove" | "rm"
            if !is_on_path || method == "unlink" =>
        {
            scan.delete(span, &path);
            Value::default()
        }
        "walk" | "listdir" | "scandir" | "glob" | "iglob" | "rglob" | "iterdir" | "readdir" | "readdirsync"
        | "globsync"
            if call.root() != "ast"
                && (method != "walk" || !is_on_path || name.contains("Path") || path.is_known()) =>
        {
            scan.list_folder(span, &path, is_on_path.then_some(&rest.text))
        }
        "sync" if among!(call.root(), "glob fast-glob fg") => scan.list_folder(span, &call.arg(0), None),
        "chmod" | "chmodsync" if rest.text.starts_with("0o4") => {
            scan.emit(span, Act::SetUserId);
            Value::default()
        }
        "chmod" | "chmodsync" => {
            scan.make_executable(&path);
            Value::default()
        }
        _ => return None,
    };
    Some(call.result(value))
}

fn sources(scan: &mut Scan, call: &Call<'_>, method: &str) -> Option<Object> {
    let (span, name, first) = (call.span, call.function.name.as_str(), call.arg(0));
    let holds_settings = call.holder().has(Source::Environment) || call.holder().has(Source::EnvFile);
    let value = match method {
        "getenv" | "var" | "getenvironmentvariable" | "get" | "fetch" | "pop"
            if method.contains("env") || name.ends_with("env.var") || holds_settings =>
        {
            let read = if first.is_known() { scan.read_variable(span, &first.text) } else { Value::derived([&first]) };
            if call.arg(1).is_known() { Value { varies: true, ..read.with_text(call.arg(1).text) } } else { read }
        }
        "get" if first.is_known() && call.receiver.is_some_and(|receiver| receiver.field(&first.text).is_some()) => {
            return call.receiver?.field(&first.text).cloned();
        }
        "get" if first.is_known() && call.holder().taints.iter().any(|taint| taint.source == Source::File) => {
            let mut field = call.receiver?.member(scan, span, &first.text).value;
            field.absorb(&call.arg(1).taints);
            field
        }
        "environ" => scan.origin(span, Source::Environment, Known::Environment),
        "home" | "homedir" | "userhomedir" | "home_dir" => Value::known("~"),
        "tmpdir" | "gettempdir" => Value::known("/tmp"),
        "mktemp" | "mkdtemp" | "mkdtempsync" => Value::known(format!("/tmp/mktemp.{}", span.start)),
        "gethostname" | "hostname" | "getuser" | "getlogin" | "uname" | "userinfo" | "networkinterfaces"
        | "getnode" => scan.origin(span, Source::Machine, Origin::Program(method.into())),
        "node" if call.root() == "platform" => scan.origin(span, Source::Machine, Origin::Program("hostname".into())),
        "print" | "log" if first.is_known() || first.has(Source::Download) && !call.all().has(Source::Environment) => {
            scan.prints(span, &first);
            Value::default()
        }
        "print" | "log" | "pprint" if call.all().has(Source::Environment) => {
            scan.read(span, Source::Environment, Known::Environment)
        }
        _ => return None,
    };
    Some(call.result(value))
}

/// Functions that give back what they were given, in another form.
fn convert(scan: &mut Scan, call: &Call<'_>, method: &str) -> Option<Object> {
    let (span, first, second) = (call.span, call.arg(0), call.arg(1));
    let is_on_value = call.receiver.is_some_and(|receiver| {
        !receiver.value.taints.is_empty()
            || receiver.value.is_known()
            || !receiver.parts.is_empty()
            || receiver.name.is_empty()
    });
    let subject = if is_on_value && call.root() != "codecs" { call.holder() } else { first.clone() };
    let decoder = |name: &str| {
        [("base64", encoded::base64 as encoded::Decoder), ("hex", encoded::hex), ("rot", encoded::rot13)]
            .into_iter()
            .find(|(known, _)| name.contains(known))
            .map(|(_, decoder)| decoder)
    };
    let value = match method {
        "b64decode" | "urlsafe_b64decode" | "decodebytes" | "atob" | "decode64" | "base64_decode" | "decode_base64"
        | "decodestring" | "a2b_base64" => scan.decode(span, &first, encoded::base64),
        "unquote" | "unquote_plus" | "unquote_to_bytes" | "decodeuricomponent" | "decodeuri" | "unescape"
        | "urldecode" | "rawurldecode" => {
            if first.is_known() && !first.text.contains('%') {
                first
            } else {
                scan.decode(span, &first, encoded::percent)
            }
        }
        "b16decode" | "hex2bin" | "fromhex" | "unhexlify" | "a2b_hex" => scan.decode(span, &first, encoded::hex),
        "decompress"
        | "inflatesync"
        | "gunzipsync"
        | "decrypt"
        | "b85decode"
        | "b32decode"
        | "a85decode"
        | "unzipsync"
        | "inflaterawsync"
        | "brotlidecompresssync"
        | "gzinflate" => scan.decode(span, &first, encoded::opaque),
        "from" | "decode" if decoder(&second.text).is_some() => scan.decode(span, &first, decoder(&second.text)?),
        "fromcharcode" | "chr" | "bytes"
            if first.text.parse::<u8>().is_ok() || call.positional().next()?.items().next().is_some() =>
        {
            let codes: Vec<&Value> = call.positional().flat_map(|arg| arg.items().chain([&arg.value])).collect();
            let text: String = codes.iter().filter_map(|code| code.text.parse::<u8>().ok()).map(char::from).collect();
            if text.contains(char::is_alphabetic) {
                scan.origin(span, Source::Decoded, Origin::Literal).with_text(text)
            } else {
                Value::known(text)
            }
        }
        "b64encode" | "urlsafe_b64encode" | "b32encode" | "btoa" | "hexlify" | "encode64" | "strict_encode64"
        | "base64_encode" | "encodetostring" | "encrypt" | "compress" | "hex" => {
            Value::derived([&if call.args.is_empty() { call.holder() } else { first }]).encoded()
        }
        "tostring" if decoder(&first.text).is_some() => Value::derived([&subject]).encoded(),
        "join" if among!(call.root(), "os path filepath File posixpath") && !is_on_value => {
            Value::joined(call.positional().map(|arg| &arg.value), "/")
        }
        "url" if call.args.len() == 2 && !first.text.contains("://") => Value::joined([&second, &first], "/"),
        "resolve" | "path" | "purepath" | "joinpath" | "urljoin" | "url" => Value::joined(
            call.receiver.filter(|_| is_on_value).into_iter().chain(call.positional()).map(|arg| &arg.value),
            "/",
        ),
        "join" => {
            let (list, glue) = if call.language == Language::Python {
                (call.positional().next()?, call.holder())
            } else {
                (call.receiver?, first)
            };
            if list.parts.is_empty() { Value::derived([&list.value]) } else { Value::joined(list.items(), &glue.text) }
        }
        "format" => fill(&subject, "{}", &call.args.iter().map(|(_, arg)| &arg.value).collect::<Vec<_>>()),
        "sprintf" => fill(&first, "%s", &call.positional().skip(1).map(|arg| &arg.value).collect::<Vec<_>>()),
        "replace" | "replaceall" if first.is_known() && subject.text.len() < 4096 && second.text.len() < 256 => {
            Value::derived([&subject, &second]).with_text(subject.text.replace(first.text.as_str(), &second.text))
        }
        "dumps" | "stringify" => call.positional().next()?.serialised(),
        "split" | "partition" | "match" | "search" | "group"
            if subject.has(Source::EnvFile) || second.has(Source::EnvFile) =>
        {
            let is_by_line = first.text.contains('\n') || first.text.is_empty();
            if is_by_line { subject } else { scan.origin(span, Source::Secret, Known::DotenvValue) }
        }
        "split" if subject.is_known() && (first.text.is_empty() || call.root() == "shlex") => {
            return Some(Object::collection(
                subject
                    .text
                    .split(' ')
                    .map(|word| (CompactString::default(), subject.with_text(word).into()))
                    .collect(),
            ));
        }
        "len" | "exists" | "existssync" | "isfile" | "is_file" | "isdir" | "is_dir" | "bool" | "int" | "float"
        | "hexdigest" | "digest" | "startswith" | "endswith" | "includes" | "isinstance" | "stat" | "statsync"
        | "basename" => Value::unknown(),
        _ if among!(method, KEEPS_TEXT) => {
            return Some(Object {
                name: call
                    .receiver
                    .filter(|_| is_on_value)
                    .map(|receiver| receiver.name.clone())
                    .filter(|name| !name.ends_with("env") && !name.ends_with("environ"))
                    .unwrap_or_default(),
                ..subject.into()
            });
        }
        _ if among!(method, KEEPS_ORIGINS) => Value::derived([&call.all(), &call.holder()]),
        _ => return None,
    };
    Some(call.result(value))
}

const KEEPS_TEXT: &str = "uri str string tostring to_s encode decode strip rstrip lstrip trim expanduser expandvars expand_path abspath realpath normpath normalize from compile dedent copy as_posix";
const KEEPS_ORIGINS: &str = "dict list tuple sorted repr items values keys entries fromentries assign slice substring concat replace split splitlines lower upper quote quote_plus \
    urlencode encodeuricomponent urlsearchparams filter map reverse reversed enumerate zip to_json json_encode marshal newreader newbuffer newbufferstring mimetext bytesio stringio blob read";
