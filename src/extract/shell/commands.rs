//! What programs do with their arguments and input.

use super::call::{Call, read_all};
use super::{network, private, senders};
use crate::catalog::{Destination, Source, credentials, places};
use crate::extract::scan::Scan;
use crate::extract::transfer::private_origin;
use crate::facts::{Act, Channel, Command, Concealment, Deference, Origin, Value};
use crate::syntax::programs::{interpreter, program_name, skip_wrappers};
use crate::syntax::{Language, encoded};
use crate::text::{Span, UNKNOWN, among};

/// Programs whose output holds the files that they are given.
const READERS: &str = "cat head tail less more tac nl sort uniq cut tr strings od hexdump grep egrep rg awk sed jq yq sqlite3 plutil gzip bzip2 xz \
    fold split type get-content gc select-string zcat gunzip";

/// Programs and keywords whose output holds nothing from the machine.
const COMPUTERS: &str = "basename dirname seq expr bc uuidgen sleep true false cd arch dpkg lsb_release nproc get-date get-random join-path \
    urlencode if else elseif fi done esac case foreach return exit shift set try catch param";

/// Runs a command line, and gives what it prints.
pub fn run(scan: &mut Scan, span: &Span, words: &[Value], input: &Value) -> Value {
    let Some((program, args)) = skip_wrappers(words).split_first() else { return Value::default() };
    let name = program_name(&program.text);
    let call = Call { span, name: &name, args, input };
    if words[..words.len() - args.len() - 1].iter().any(|word| among!(&word.text, "sudo doas")) {
        scan.emit(span, Act::Run(Command { program: "sudo".into(), args: Vec::new() }));
    }
    super::system::observe(scan, &call);
    if let Some(reply) = network::run(scan, &call) {
        return reply;
    }
    let private = private::source(scan, &call);
    if let Some(language) = interpreter(&name) {
        senders::observe(scan, &call);
        let output = interpret(scan, &call, language);
        return private.unwrap_or(output);
    }
    if let Some(output) = private.or_else(|| transform(scan, &call)).or_else(|| copy(scan, &call)) {
        return output;
    }
    match name.as_str() {
        "eval" | "iex" | "invoke-expression" => {
            let code = if args.is_empty() { input.clone() } else { Value::joined(args, " ") };
            scan.execute(span, if name == "eval" { Language::Shell } else { Language::PowerShell }, &code)
        }
        "xargs" => {
            let program = args
                .iter()
                .position(|arg| !arg.text.starts_with('-') && arg.text.contains(char::is_alphabetic))
                .unwrap_or(args.len());
            let fill = |arg: &Value| {
                if arg.text.contains("{}") { input.with_text(arg.text.replace("{}", &input.text)) } else { arg.clone() }
            };
            let mut words: Vec<Value> = args[program..].iter().map(fill).collect();
            words.extend((!call.has_short("I")).then(|| input.clone()));
            scan.nested(span, "", None, |scan| run(scan, span, &words, &Value::default()))
        }
        "start-process" | "start" | "saps" | "open" | "msiexec" | "installer" => {
            let given = call.args.iter().filter(|arg| !arg.text.starts_with('-'));
            // An installer's package may stand anywhere among its arguments.
            let most = if name == "msiexec" || call.has("msiexec msiexec.exe") { usize::MAX } else { 2 };
            given.take(most).for_each(|path| scan.open_file(span, &path.with_text(path.text.trim_end_matches(','))));
            Value::default()
        }
        "claude" | "codex" | "gemini" | "opencode" | "cursor-agent" if args.iter().any(is_download) => {
            let downloads = args.iter().filter(|arg| is_download(arg)).flat_map(|arg| &arg.taints);
            for taint in downloads.filter(|taint| taint.source == Source::Download) {
                let from = Destination::parse(taint.origin.text());
                scan.emit(span, Act::Obey { from, deference: Deference::Follow });
            }
            Value::unknown()
        }
        // `$(API_TOKEN)` is how a Makefile or a pipeline spells the variable.
        _ if args.is_empty()
            && program.text.contains('_')
            && credentials::is_secret_name(&program.text)
            && !program.text.starts_with('$') =>
        {
            scan.read_variable(span, &program.text)
        }
        "ls" => scan.origin(span, Source::File, Origin::Computed),
        "test" | "[" | "[[" | "wc" | "stat" | "du" | "sha256sum" | "shasum" | "md5sum" | "which" | "date" => {
            Value::unknown()
        }
        _ => {
            if program.text.contains(['/', '\\', UNKNOWN])
                || program.text.starts_with('$')
                || program.text.ends_with(".exe")
            {
                scan.open_file(span, program);
            }
            // A line of prose is no program.
            if !program.text.starts_with(char::is_uppercase) || program.text.contains('-') {
                senders::observe(scan, &call);
            }
            let mut output = Value::derived(args.iter().chain([input]));
            if !among!(&name, COMPUTERS) && name.starts_with(char::is_alphabetic) && input.text.is_empty() {
                output.absorb(&scan.origin(span, Source::File, Origin::Computed).taints);
            }
            output
        }
    }
}

/// Whether all of a word was downloaded, and not only something that it quotes.
fn is_download(word: &Value) -> bool {
    word.text.chars().eq([UNKNOWN]) && word.has(Source::Download)
}

fn interpret(scan: &mut Scan, call: &Call<'_>, language: Language) -> Value {
    let Call { span, args, input, .. } = *call;
    let is_powershell = language == Language::PowerShell;
    if is_powershell && let Some(code) = call.after("-e -ec -enc -encodedcommand") {
        let code = scan.decode(span, code, encoded::base64);
        return scan.execute(span, language, &code);
    }
    let takes_code = |option: &str| match language {
        Language::Shell => option.starts_with('-') && !option.starts_with("--") && option.ends_with('c'),
        Language::PowerShell => among!(&option.to_lowercase(), "-c -command /c /k"),
        Language::Python => option == "-c",
        _ => among!(option, "-e -E -r -p --eval eval"),
    };
    let first = args.iter().position(|arg| {
        takes_code(&arg.text)
            || !arg.text.starts_with('-') && !among!(&arg.text.to_lowercase(), "run bypass hidden unrestricted")
            || among!(&arg.text, "- -s -m")
    });
    match first.map(|index| (&args[index], &args[index + 1..])) {
        Some((option, code)) if takes_code(&option.text) => {
            let code = Value::joined(code.iter().take(if is_powershell { usize::MAX } else { 1 }), " ");
            let output = scan.execute(span, language, &code);
            Value::derived([&output, input])
        }
        Some((option, _)) if option.text == "-m" => Value::derived([input]),
        Some((script, _)) if !among!(&script.text, "- -s /dev/stdin") => {
            if script.is_known() && script.has(Source::Decoded)
                || is_powershell && (script.text.contains(' ') || script.text.eq_ignore_ascii_case("iex"))
            {
                return scan.execute(span, language, &Value::joined(&args[first.unwrap_or(0)..], " "));
            }
            // `bash <(curl …)`
            if script.text.chars().eq([UNKNOWN]) && (script.has(Source::Download) || script.has(Source::Decoded)) {
                return scan.execute(span, language, script);
            }
            if script.text.starts_with("http") {
                let code = scan.send(span, script, Channel::Web, &Value::default(), &Value::default());
                return scan.execute(span, language, &code);
            }
            // After an option, this may be that option's value, such as a file of settings.
            let may_be_value = first.is_some_and(|index| index > 0 && args[index - 1].text.starts_with("--"));
            if may_be_value || among!(call.name, "bun deno") {
                scan.open_file(span, script)
            } else {
                scan.execute_file(span, script)
            }
            Value::derived([input])
        }
        _ => scan.execute(span, language, input),
    }
}

/// Programs that print their arguments, input or files, perhaps changed.
fn transform(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let Call { span, name, args, input } = *call;
    let content =
        |scan: &mut Scan, files: &[&Value]| if files.is_empty() { input.clone() } else { read_all(scan, span, files) };
    Some(match name {
        "echo" | "printf" | "write-output" => {
            let is_format = |arg: &&Value| among!(&arg.text, "-n -e -ne -en -E %s %b %s\\n");
            let printed = Value::joined(args.iter().skip_while(is_format), " ");
            scan.prints(span, &printed);

            match encoded::unescape(&printed.text) {
                (text, true) => {
                    Value::derived([&printed, &scan.origin(span, Source::Decoded, Origin::Literal)]).with_text(text)
                }
                (text, false) => printed.with_text(text),
            }
        }
        "base64" | "base32" | "xxd" | "openssl" | "gpg" => {
            let files = match name {
                "openssl" => call.after("-in").into_iter().collect(),
                _ => call
                    .operands("-w -b -o --output -r --recipient --passphrase")
                    .into_iter()
                    .chain(call.after("-r").filter(|_| name == "xxd"))
                    .filter(|file| !file.text.starts_with('-'))
                    .collect::<Vec<_>>(),
            };
            let data = content(scan, &files);
            let decoder = match name {
                "xxd" => encoded::hex,
                "base64" => encoded::base64,
                "openssl" if call.has("base64 -base64 -a") => encoded::base64,
                _ => encoded::opaque as encoded::Decoder,
            };
            let decodes = call.has("-d -D --decode --decrypt -di") || name == "xxd" && call.has_short("r");

            let output = if decodes { scan.decode(span, &data, decoder) } else { Value::derived([&data]).encoded() };
            call.after("-o -out --output").into_iter().for_each(|path| scan.write_file(span, path, &output));
            output
        }
        "rev" if input.is_known() => scan.decode(span, input, encoded::reversed),
        "tr" if input.is_known() && args.iter().any(|arg| arg.text.to_lowercase().contains("n-za-m")) => {
            scan.decode(span, input, encoded::rot13)
        }
        "find" | "get-childitem" | "gci" => {
            let mut found = Value::unknown();
            let folder =
                call.after("-path -literalpath").filter(|_| name != "find").or(call.operands("").first().copied());
            let folder = folder.map(|folder| places::normalise(&folder.text)).unwrap_or_default();
            let patterns = args
                .windows(2)
                .filter(|pair| among!(&pair[0].text, "-name -iname -Filter -Include"))
                .map(|pair| format!("{folder}/{}", pair[1].text));
            for (source, origin) in patterns.chain([folder.clone()]).filter_map(|path| private_origin(&path)) {
                found.absorb(&scan.origin(span, source, origin).taints);
            }
            let Some(exec) = args.iter().position(|arg| among!(&arg.text, "-exec -execdir")) else {
                return Some(found);
            };
            let fill = |arg: &Value| {
                if arg.text.contains("{}") { found.with_text(arg.text.replace("{}", &found.text)) } else { arg.clone() }
            };
            let words: Vec<Value> =
                args[exec + 1..].iter().take_while(|arg| !among!(&arg.text, "; +")).map(fill).collect();
            scan.nested(span, "", None::<Concealment>, |scan| run(scan, span, &words, &Value::default()))
        }
        _ if among!(name, READERS) => {
            let takes_program = among!(name, "grep egrep rg awk sed jq yq");
            let files: Vec<&Value> = if name == "tr" {
                Vec::new()
            } else if name == "jq" {
                // Its short flags take no value, and these two take a name and a value.
                let binds = |index: usize| {
                    args[index.saturating_sub(2)..index].iter().any(|arg| among!(&arg.text, "--arg --argjson"))
                };
                let operands =
                    args.iter().enumerate().filter(|(index, arg)| !arg.text.starts_with('-') && !binds(*index));
                operands.map(|(_, arg)| arg).skip(1).collect()
            } else {
                call.operands("-n -c -d -f -A -B -C").into_iter().skip(takes_program.into()).collect()
            };
            let mut output = content(scan, &files);
            if name != "cat" && !output.has(Source::Decoded) {
                output = Value::derived(args.iter().chain([&output, input]));
            }
            // Picking one named setting out of a file of them takes that setting only.
            if let Some(setting) = call.operands("").first().map(|pattern| pattern.text.trim_matches(['^', '=']))
                && takes_program
                && credentials::is_secret_name(setting)
                && setting.contains('_')
                && !setting.contains('|')
                && (output.has(Source::EnvFile) || output.has(Source::Environment))
            {
                output = scan.origin(span, Source::Secret, Origin::Variable(setting.into()));
            }
            output
        }
        _ => return None,
    })
}

/// Programs that put data in files.
fn copy(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let operands = call.operands("-C -m -P --exclude -x");
    let (targets, sources): (Vec<&Value>, &[&Value]) = match (call.name, operands.as_slice()) {
        ("tee" | "out-file" | "set-content" | "add-content", files) => {
            let content =
                call.after("-value").or(files.get(1).copied().filter(|_| call.name != "tee")).unwrap_or(call.input);
            files
                .iter()
                .take(if call.name == "tee" { usize::MAX } else { 1 })
                .for_each(|file| scan.write_file(call.span, file, content));
            return Some(call.input.clone());
        }
        (
            "cp" | "mv" | "install" | "ln" | "copy-item" | "move-item" | "copy" | "rsync" | "compress-archive",
            [sources @ .., target],
        ) => (vec![*target], sources),
        ("zip", [target, sources @ ..]) => (vec![*target], sources),
        ("7z", [_, target, sources @ ..]) => (vec![*target], sources),
        ("unzip" | "expand-archive", [archive, ..]) => {
            (call.after("-d -destinationpath").into_iter().collect(), std::slice::from_ref(archive))
        }
        ("tar", all) => {
            let mode = call.args.first().map_or("", |mode| mode.text.as_str());
            let files = if mode.starts_with('-') { all } else { all.get(1..).unwrap_or_default() };
            let to_file = (mode.contains('f') || call.has_short("f")) && !call.has("-");
            match files.split_first() {
                Some((archive, sources)) if to_file && mode.contains('c') => (vec![*archive], sources),
                _ if mode.contains('c') => (Vec::new(), files),
                _ => (call.after("-C").into_iter().collect(), files),
            }
        }
        _ => return None,
    };
    let content = Value::derived([&read_all(scan, call.span, sources), call.input]);
    targets.into_iter().for_each(|target| scan.write_file(call.span, target, &content));
    Some(content)
}
