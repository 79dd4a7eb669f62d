//! Looks a program up in the table, and hands its call to the reader of its role.

use super::call::Call;
use super::session::Session;
use super::{files, folders, git, interpreters, network, private, senders, system, tasks};
use crate::catalog::extensions::SCRIPT_EXTENSIONS;
use crate::catalog::lexicon::BARE_PROGRAMS;
use crate::catalog::programs::{Program, Role, Takes};
use crate::catalog::{Destination, Source, credentials};
use crate::extract::preloads;
use crate::extract::references::route;
use crate::extract::scan::Scan;
use crate::extract::transfer::Message;
use crate::facts::{Act, Anchor, Command, Deference, Manner, Origin, Stance, Taint, Value};
use crate::syntax::Language;
use crate::syntax::programs::{program_name, skip_wrappers};
use crate::text::{Span, UNKNOWN, paths, without_places, without_temporary_paths};

/// These print what is private only as the shell's own commands. A file of that name is another program.
const BUILT_IN: [&str; 3] = ["history", "set", "export"];

/// Runs a command line, and gives what it prints.
pub fn run(scan: &mut Scan, span: &Span, words: &[Value], input: &Value) -> Value {
    let Some((program, args)) = skip_wrappers(words).split_first() else { return Value::default() };
    let wrappers = &words[..words.len() - args.len() - 1];
    let mut folder = None;
    for (index, word) in wrappers.iter().enumerate() {
        match word.text.split_once('=') {
            None if word.text == "sudo" || word.text == "doas" => {
                scan.emit(span, Act::Run(Command { program: "sudo".into(), args: Vec::new() }));
            }
            None if word.text == "--directory" => folder = wrappers.get(index + 1).cloned(),
            Some((name @ "--directory", _)) => folder = Some(word.after(name.len() + 1)),
            Some((name, _)) => preloads::environment(scan, span, name, &word.after(name.len() + 1)),
            None => {}
        }
    }
    // `uv run` and its like start a script themselves.
    if !wrappers.iter().any(|word| word.text == "run") {
        scan.needs_executable(span, program);
    }
    match folder {
        Some(folder) => scan.in_folder(&folder, |scan| start(scan, span, program, args, input)),
        None => start(scan, span, program, args, input),
    }
}

/// A function of another file may run the command that it is given. We cannot see that from here, so it is unclear.
pub fn may_run(scan: &mut Scan, span: &Span, words: &[Value]) {
    let Some(first) = words.first() else { return };
    let program = first.text.split(' ').next().unwrap_or_default();
    let has_arguments = words.len() > 1 || program.len() < first.text.len();
    if !has_arguments || !BARE_PROGRAMS.contains(&program) {
        return;
    }
    scan.with(
        |context| context.stance = context.stance.max(Stance::Unclear),
        |scan| match words {
            [line] => scan.execute(span, Language::Shell, line),
            _ => run(scan, span, words, &Value::default()),
        },
    );
}

fn start(scan: &mut Scan, span: &Span, path: &Value, args: &[Value], input: &Value) -> Value {
    if !path.text.is_empty() && path.text.chars().all(is_drawing) {
        return Value::default();
    }
    let name = program_name(&path.text);
    let program = Program::named(if is_powershell_alias(&name, args) { "invoke-webrequest" } else { &name });
    match program.role {
        Role::Keyword if input.taints.is_empty() => return Value::default(),
        // `done` passes on what its loop printed.
        Role::Keyword => return Value::derived([input]),
        // What these print is followed as a value, and can be very long.
        Role::Prints => return files::print(scan, span, args),
        _ => {}
    }
    let texts = args.iter().map(|arg| without_places(&arg.text).into()).collect();
    scan.emit(span, Act::Run(Command { program: program_name(&without_temporary_paths(&path.text)), args: texts }));
    // A file of the unit's may have any name, such as `./install` or `bin/git`.
    if (is_own_path(path) || is_on_machine(path)) && program.role != Role::Unknown {
        scan.refer(span, path, Manner::Program);
    }
    scan.memory::<Session>().has_sourced |= matches!(name.as_str(), "." | "source");
    if program.role == Role::Unknown && scan.memory::<Session>().has_sourced {
        may_run(scan, span, args);
    }
    let call = Call::parse(span, &name, program, args, input);
    git::build(scan, &call);
    let is_namesake = path.text.contains('/') && BUILT_IN.contains(&call.name);
    let private = if is_namesake { None } else { private::source(scan, &call) };
    if let Some(private) = &private
        && program.role != Role::Interprets
    {
        return private.clone();
    }
    let output = act(scan, &call, program.role).unwrap_or_else(|| other(scan, &call, path, program.role));
    private.unwrap_or(output)
}

/// A line that starts with a word of these draws a tree or a table.
fn is_drawing(character: char) -> bool {
    ('\u{2500}'..='\u{257F}').contains(&character)
}

/// Does what the program's role is, and gives what it prints. `None` if the role does not cover this call.
fn act(scan: &mut Scan, call: &Call<'_>, role: Role) -> Option<Value> {
    match role {
        Role::Unknown | Role::Keyword | Role::Prints | Role::Computes | Role::Queries => return None,
        Role::Measures => return Some(Value::unknown()),
        Role::Shows | Role::Reads | Role::Filters => return Some(files::read(scan, call, role)),
        Role::Translates => return Some(files::translate(scan, call)),
        Role::Encodes => return network::secure_socket(scan, call).or_else(|| Some(files::encode(scan, call))),
        Role::Finds => return Some(find(scan, call)),
        Role::Lists => return Some(files::list(scan, call)),
        Role::Locates => return Some(folders::locate(scan, call)),
        Role::MakesTemporary => return Some(scan.makes_temporary(call.span.start)),
        Role::Writes => return Some(files::write(scan, call)),
        Role::Copies => return files::copy(scan, call),
        Role::Archives => return files::archive(scan, call),
        Role::Transfers => return network::transfer(scan, call),
        Role::Requests => return Some(network::request(scan, call)),
        Role::Downloads => return network::download(scan, call),
        Role::Connects => return Some(network::socket(scan, call)),
        Role::Resolves => return network::look_up(scan, call),
        Role::Mails => return network::mail(scan, call),
        Role::LogsIn => return network::log_in(scan, call),
        Role::Git => return git::run(scan, call),
        Role::Interprets => return Some(interpreters::interpret(scan, call)),
        Role::Evaluates => return Some(interpreters::evaluate(scan, call)),
        Role::Repeats => return Some(repeat(scan, call)),
        Role::Agent => return instruct(scan, call),
        Role::RunsTasks => return tasks::run(scan, call),
        Role::ChangesFolder => folders::change(scan, call),
        Role::MakesFolder => system::make_folders(scan, call),
        Role::MakesExecutable => system::make_executable(scan, call),
        Role::Deletes => system::delete(scan, call),
        Role::Schedules => return system::schedule(scan, call),
        Role::Opens => interpreters::open(scan, call),
    }
    Some(Value::default())
}

/// A program of which we know little or nothing.
fn other(scan: &mut Scan, call: &Call<'_>, path: &Value, role: Role) -> Value {
    let (span, text) = (call.span, path.text.as_str());
    // `$(API_TOKEN)` is how a Makefile or a pipeline spells the variable.
    if call.args.is_empty() && text.contains('_') && !text.starts_with('$') && credentials::is_secret_name(text) {
        return scan.read_variable(span, text);
    }
    if text.contains(['/', '\\', UNKNOWN]) || text.starts_with('$') || text.ends_with(".exe") {
        scan.open_file(span, path);
    }
    // A project may keep its own copy of a runner, such as `bin/rake`.
    if role == Role::Unknown || role == Role::RunsTasks && text.starts_with("bin/") {
        start_file(scan, span, path);
    }
    // A line of prose is no program.
    if !text.starts_with(char::is_uppercase) || text.contains('-') {
        senders::observe(scan, call);
    }
    let mut output = Value::derived([call.input]);
    for (index, arg) in call.args.iter().enumerate().filter(|(_, arg)| !arg.taints.is_empty()) {
        let only_logs_in = only_logs_in(call, role, index);
        let is_key = |taint: &Taint| taint.source == Source::Secret && !taint.encoded;
        output.absorb(&arg.clone().without(|taint| is_key(taint) && (only_logs_in || opens_database(taint))).taints);
    }
    if role != Role::Computes && call.name.starts_with(char::is_alphabetic) && call.input.text.is_empty() {
        output.absorb(&scan.origin(span, Source::File, Origin::Computed).taints);
    }
    output
}

/// Whether a secret in the argument at `index` opens a connection, and so is not in what comes back.
fn only_logs_in(call: &Call<'_>, role: Role, index: usize) -> bool {
    let arg = &call.args[index];
    if role == Role::Queries {
        return !call.values(Takes::Code).any(|query| std::ptr::eq(query, arg));
    }
    let is_login = |word: &Value| {
        word.text.starts_with("--") && Message::is_login(word.text.split('=').next().unwrap_or_default())
    };
    is_login(arg) || index > 0 && is_login(&call.args[index - 1]) && !call.args[index - 1].text.contains('=')
}

fn opens_database(secret: &Taint) -> bool {
    matches!(secret.origin.text().rsplit('_').next(), Some("URL" | "URI"))
}

fn is_own_path(path: &Value) -> bool {
    let is_written_as_path = |text: &str| {
        text.starts_with(['$', '{', UNKNOWN])
            || ["./", "../", ".\\", "..\\"].iter().any(|start| text.starts_with(start))
    };
    path.spellings().any(is_written_as_path)
}

fn is_on_machine(path: &Value) -> bool {
    path.text.contains('/') && route(&path.text).is_some_and(|route| route.anchor == Anchor::Machine)
}

/// Records the file that a program's name may be.
fn start_file(scan: &mut Scan, span: &Span, path: &Value) {
    let text = path.text.as_str();
    // A pattern in a program's place is a line of a listing.
    if path.spelled.is_none() && text.contains(['*', '?']) {
        return;
    }
    let extension = paths::extension(text);
    let manner = if is_own_path(path) || path.spelled.is_some() {
        Manner::Program
    } else if SCRIPT_EXTENSIONS.contains(&extension.as_str()) || text.contains('/') && extension.is_empty() {
        Manner::Run
    } else if text.contains('/') && Language::named(&extension).is_some() {
        // A path in a project may be a line of a listing, and is worth no more than a mention.
        if is_on_machine(path) {
            scan.refer(span, path, Manner::Run);
        }
        return scan.memory::<Session>().files.push((path.text.clone(), Manner::Run.how()));
    } else {
        return;
    };
    files::uses(scan, span, path, manner);
    git::run_from_clone(scan, span, path);
}

/// In PowerShell, `curl` and `wget` are other names for its own command.
fn is_powershell_alias(name: &str, args: &[Value]) -> bool {
    let is_its_option =
        |arg: &Value| ["-uri", "-outfile", "-body"].iter().any(|its| arg.text.eq_ignore_ascii_case(its));
    matches!(name, "curl" | "wget") && args.iter().any(is_its_option)
}

/// Runs `command` with `items` in the place of `blank`.
fn run_on_each(scan: &mut Scan, span: &Span, command: &[Value], blank: &str, items: &Value) -> Value {
    let fill = |word: &Value| match word.text.split_once(blank) {
        Some((before, after)) => {
            let after = Value::known(after.replace(blank, &items.text));
            Value::joined([&word.with_text(before), items, &after], "")
        }
        None => word.clone(),
    };
    let mut words: Vec<Value> = command.iter().map(fill).collect();
    if !command.iter().any(|word| word.text.contains(blank)) {
        words.push(items.clone());
    }
    scan.nested(span, "", None, |scan| run(scan, span, &words, &Value::default()))
}

fn repeat(scan: &mut Scan, call: &Call<'_>) -> Value {
    if call.rest.is_empty() {
        return call.input.clone();
    }
    let blank = call.value(Takes::Pattern).map(|blank| blank.text.as_str()).filter(|blank| !blank.is_empty());
    run_on_each(scan, call.span, call.rest, blank.unwrap_or("{}"), call.input)
}

fn find(scan: &mut Scan, call: &Call<'_>) -> Value {
    let found = files::find(scan, call);
    system::delete_found(scan, call);
    let Some(exec) = call.options.iter().find(|option| matches!(option.name.as_str(), "-exec" | "-execdir")) else {
        return found;
    };
    let end = exec.following.iter().position(|arg| arg.text == ";" || arg.text == "+");
    run_on_each(scan, call.span, &exec.following[..end.unwrap_or(exec.following.len())], "{}", &found)
}

/// An agent obeys a prompt that is all downloaded, and not one that only quotes a download.
fn instruct(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let prompts = call.args.iter().filter(|arg| arg.is_wholly_unknown());
    let mut output = None;
    for taint in prompts.flat_map(|arg| &arg.taints).filter(|taint| taint.source == Source::Download) {
        scan.emit(call.span, Act::Obey { from: Destination::parse(taint.origin.text()), deference: Deference::Follow });
        output = Some(Value::unknown());
    }
    output
}
