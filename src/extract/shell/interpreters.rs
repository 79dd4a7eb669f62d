//! Programs that run code: from an argument, from a file, or from their input.

use super::call::Call;
use super::session::Session;
use super::{files, git, senders, tasks};
use crate::catalog::Source;
use crate::catalog::programs::{PACKAGE_BUILTINS, SYNTAX_CHECKS, Takes};
use crate::extract::preloads;
use crate::extract::scan::Scan;
use crate::facts::{Channel, How, Manner, Value};
use crate::syntax::programs::interpreter;
use crate::syntax::{Language, encoded};
use crate::text::{UNKNOWN, paths};

pub fn interpret(scan: &mut Scan, call: &Call<'_>) -> Value {
    let language = interpreter(call.name).unwrap_or(Language::Other);
    senders::observe(scan, call);
    if call.name == "bun" {
        tasks::run(scan, call);
    }
    match call.value(Takes::Folder) {
        Some(folder) => scan.in_folder(folder, |scan| run_code(scan, call, language)),
        None => run_code(scan, call, language),
    }
}

fn run_code(scan: &mut Scan, call: &Call<'_>, language: Language) -> Value {
    let (span, input) = (call.span, call.input);
    for preloaded in call.values(Takes::Script) {
        scan.refer(span, preloaded, Manner::Script(language));
        preloads::run_if_inline(scan, span, &preloaded.text);
    }
    let option = call.options.iter().find(|option| option.takes == Some(Takes::Code));
    let output = match (option.and_then(|option| Some((option, option.value.as_deref()?))), call.rest.first()) {
        (Some((option, module)), _) if option.name == "-m" => return run_module(scan, call, module),
        (Some((option, code)), _) if language == Language::PowerShell && option.name.starts_with("-e") => {
            // Scripts encode their own commands to spare the quoting, so the option alone shows nothing hidden.
            let is_traced = code.is_known() || !code.taints.is_empty();
            let code = if is_traced { scan.decode(span, code, encoded::base64) } else { Value::unknown() };
            return scan.execute(span, language, &code);
        }
        (Some((option, _)), _) if language == Language::PowerShell => {
            scan.execute(span, language, &Value::joined(option.following, " "))
        }
        // Some take their code line by line.
        (Some(_), _) => scan.execute(span, language, &Value::joined(call.values(Takes::Code), "\n")),
        (None, Some(code)) if language == Language::Shell && call.has(&["-c"]) => scan.execute(span, language, code),
        (None, Some(script)) if only_checks_syntax(call, script) => {
            scan.memory::<Session>().files.push((script.text.clone(), How::Reads));
            Value::unknown()
        }
        (None, Some(script)) if !reads_input(call, script, language) => return run_script(scan, call, language),
        (None, _) => return scan.execute(span, language, input),
    };
    Value::derived([&output, input])
}

/// Any other option may undo that, as a shell's `-i` and `+n` do.
fn only_checks_syntax(call: &Call<'_>, script: &Value) -> bool {
    let ([option], false) = (call.options.as_slice(), script.text.starts_with('+')) else { return false };
    SYNTAX_CHECKS.iter().any(|(names, options)| names.contains(&call.name) && options.contains(&option.name.as_str()))
}

fn reads_input(call: &Call<'_>, script: &Value, language: Language) -> bool {
    script.text == "-" || script.text == "/dev/stdin" || language == Language::Shell && call.has(&["-s"])
}

fn run_module(scan: &mut Scan, call: &Call<'_>, module: &Value) -> Value {
    let path = Value::known(format!("{}/__main__", module.text.replace('.', "/")));
    scan.refer(call.span, &path, Manner::Module(Language::Python));
    if module.text == "pip" {
        git::install_from_clone(scan, call.span, call.rest.iter());
    }
    Value::derived([call.input])
}

fn run_script(scan: &mut Scan, call: &Call<'_>, language: Language) -> Value {
    let (span, script) = (call.span, &call.rest[0]);
    let is_powershell_code = language == Language::PowerShell
        && !call.has(&["-file", "-f"])
        && (script.text.contains(' ') || script.text.eq_ignore_ascii_case("iex"));
    if is_powershell_code || script.is_known() && script.has(Source::Decoded) {
        return scan.execute(span, language, &Value::joined(call.rest, " "));
    }
    // `bash <(curl …)`
    if script.is_wholly_unknown() && (script.has(Source::Download) || script.has(Source::Decoded)) {
        return scan.execute(span, language, script);
    }
    if script.text.starts_with("http://") || script.text.starts_with("https://") {
        let code = scan.fetch(span, script, Channel::Web);
        return scan.execute(span, language, &code);
    }
    // After an option that we do not know, this may be its value, such as a file of settings.
    let may_be_value =
        call.options.last().is_some_and(|option| option.name.starts_with("--") && option.value.is_none());
    if may_be_value || matches!(call.name, "bun" | "deno") {
        scan.open_file(span, script);
    } else {
        scan.execute_file(span, script);
    }
    // PowerShell sources a file as a shell does.
    let is_sourced_by_powershell = call.name == "." && paths::extension(&script.text) == "ps1";
    let language = if is_sourced_by_powershell { Language::PowerShell } else { language };
    files::uses(scan, span, script, Manner::Script(language));
    if script.is_wholly_unknown() && script.spelled.is_none() {
        scan.runs_content(span, script, language);
    }
    let is_own_command = call.name == "bun" && call.operands.is_empty() && PACKAGE_BUILTINS.contains(&&*script.text);
    if !is_own_command {
        git::run_from_clone(scan, span, script);
    }
    // The script may be only a launcher for another that ships with it.
    for (index, further) in call.rest.iter().enumerate().skip(1) {
        let is_shipped = further.text.starts_with(['$', UNKNOWN]) || further.text.starts_with("../");
        if (is_shipped || may_be_value && index == 1) && Language::named(&paths::extension(&further.text)).is_some() {
            scan.refer(span, further, Manner::Run);
        }
    }
    Value::derived([call.input])
}

pub fn evaluate(scan: &mut Scan, call: &Call<'_>) -> Value {
    let code = match (call.name, call.args) {
        ("trap", [code, ..]) => code.clone(),
        (_, []) => call.input.clone(),
        (_, args) => Value::joined(args, " "),
    };
    let language = if matches!(call.name, "eval" | "trap") { Language::Shell } else { Language::PowerShell };
    scan.execute(call.span, language, &code)
}

pub fn open(scan: &mut Scan, call: &Call<'_>) {
    match (call.name, call.operands.first()) {
        (_, None) => {}
        ("import-module", Some(module)) => scan.refer(call.span, module, Manner::Script(Language::PowerShell)),
        ("run-parts", Some(folder)) => {
            scan.refer(call.span, &Value::joined([folder, &Value::known("*")], "/"), Manner::Program);
        }
        _ => {
            // An installer's package may stand anywhere among its arguments.
            let is_installer = call.name == "msiexec" || call.has_arguments(&["msiexec", "msiexec.exe"]);
            let candidates = if is_installer { call.operands.len() } else { 2 };
            for path in call.operands.iter().take(candidates) {
                scan.open_file(call.span, &path.with_text(path.text.trim_end_matches(',')));
            }
        }
    }
}
