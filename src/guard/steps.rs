//! A command line as the programs that it starts, each with its arguments and its working folder.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use crate::catalog::programs::{Program, Role, Takes};
use crate::extract::Call;
use crate::facts::Value;
use crate::limits;
use crate::syntax::programs::{is_shell, program_name, skip_wrappers};
use crate::syntax::shell::{self, Command, Pipeline, Redirect, Word, WordPart};
use crate::text::{Span, UNKNOWN};

const LEADING_KEYWORDS: &[&str] = &["!", "do", "elif", "else", "export", "if", "local", "then", "until", "while"];
/// What fetches a package and starts its program, and the options of those that take a value.
#[rustfmt::skip]
const RUNNERS: &[&[&str]] = &[
    &["npx"], &["bunx"], &["pnpx"], &["uvx"], &["npm", "exec"], &["npm", "x"], &["pnpm", "dlx"], &["pnpm", "exec"],
    &["yarn", "dlx"], &["bun", "x"], &["pipx", "run"], &["uv", "tool", "run"],
];
const RUNNER_OPTIONS: &[&str] = &["-p", "--package", "--from", "--spec", "--registry", "--cache", "--with"];
/// Those of `find` that start a command.
const STARTING_OPTIONS: &[&str] = &["-exec", "-execdir", "-ok", "-okdir"];

/// What a shell tool is given.
pub struct CommandLine {
    pub text: String,
    pub folder: PathBuf,
    pub is_powershell: bool,
}

#[derive(Default)]
pub struct Step {
    pub folder: PathBuf,
    /// In lower case, without its folder. Empty for redirections alone.
    pub name: String,
    pub args: Vec<Value>,
    /// Whether it reads what the step before it prints.
    pub is_piped: bool,
    pub input_file: Option<PathBuf>,
    /// Its here-documents.
    pub input: Value,
    pub outputs: Vec<PathBuf>,
}

impl Step {
    pub fn role(&self) -> Role {
        Program::named(&self.name).role
    }

    pub fn call(&self) -> Call<'_> {
        const NOWHERE: &Span = &(0..0);
        Call::parse(NOWHERE, &self.name, Program::named(&self.name), &self.args, &self.input)
    }

    pub fn path(&self, written: &str) -> PathBuf {
        path_from(&self.folder, written)
    }
}

/// The value of one of these options, whether or not the programs' table knows that it takes one.
pub fn option<'a>(call: &'a Call<'_>, names: &[&str]) -> Option<&'a str> {
    let given = call.options.iter().rfind(|option| names.contains(&option.name.as_str()))?;
    Some(&given.value.as_deref().or(given.following.first())?.text)
}

/// With `~`, `.` and `..` worked out.
pub fn path_from(folder: &Path, written: &str) -> PathBuf {
    let written = written.replace('\\', "/");
    let in_home = written.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
    let whole = match in_home.zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest.trim_start_matches('/')),
        None => folder.join(written),
    };
    let mut path = PathBuf::new();
    for part in whole.components() {
        if part == Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path
}

pub struct Steps {
    pub all: Vec<Step>,
    /// Some of the command was past the parser's limits.
    pub is_cut_short: bool,
    folder: PathBuf,
    former_folder: PathBuf,
    variables: BTreeMap<String, String>,
    depth: usize,
}

impl Steps {
    pub fn of(CommandLine { text, folder, is_powershell }: &CommandLine) -> Self {
        let (folder, former_folder) = (folder.to_owned(), folder.to_owned());
        let mut steps =
            Self { all: Vec::new(), is_cut_short: false, folder, former_folder, variables: BTreeMap::new(), depth: 0 };
        steps.script(text, *is_powershell);
        steps
    }

    fn script(&mut self, source: &str, is_powershell: bool) {
        if self.depth >= limits::LAYERS || self.all.len() > limits::SCRIPT_WORDS {
            self.is_cut_short = true;
            return;
        }
        let script = shell::parse(source, is_powershell);
        self.is_cut_short |= script.too_deep.is_some();
        self.depth += 1;
        self.pipelines(&script.pipelines, source);
        self.depth -= 1;
    }

    fn pipelines(&mut self, pipelines: &[Pipeline], source: &str) {
        for (index, command) in pipelines.iter().flat_map(|pipeline| pipeline.iter().enumerate()) {
            self.command(command, index > 0, source);
        }
    }

    /// What `work` does to the working folder ends with it.
    fn in_subshell(&mut self, work: impl FnOnce(&mut Self)) {
        let folder = self.folder.clone();
        work(self);
        self.folder = folder;
    }

    fn command(&mut self, command: &Command, is_piped: bool, source: &str) {
        if source[command.span.clone()].starts_with('(') {
            self.in_subshell(|steps| steps.pipelines(&command.group, source));
        } else {
            self.pipelines(&command.group, source);
        }
        let words: Vec<String> = command.words.iter().map(|word| self.text(word, source)).collect();
        let mut step = Step { folder: self.folder.clone(), is_piped, ..Step::default() };
        for (kind, word) in &command.redirects {
            let text = self.text(word, source);
            match kind {
                Redirect::From => step.input_file = Some(step.path(&text)),
                Redirect::Here => step.input.text.push_str(&text),
                Redirect::To if text.starts_with("/dev/") || text.parse::<u8>().is_ok() => {}
                Redirect::To => step.outputs.push(step.path(&text)),
            }
        }
        let start = words.iter().position(|word| !LEADING_KEYWORDS.contains(&word.as_str()) && !self.assigns(word));
        self.run(&words[start.unwrap_or(words.len())..], step);
    }

    /// Notes the variable, if `word` sets one.
    fn assigns(&mut self, word: &str) -> bool {
        let is_name = |name: &str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let Some((name, value)) = word.split_once('=').filter(|(name, _)| is_name(name)) else { return false };
        let value = if value.len() > limits::MESSAGE_CHARS { UNKNOWN.to_string() } else { value.to_owned() };
        self.variables.insert(name.to_owned(), value);
        true
    }

    fn run(&mut self, words: &[String], mut step: Step) {
        let words = without_runner(skip_wrappers(words));
        let Some((program, args)) = words.split_first() else { return self.all.push(step) };
        // A variable may hold a whole command.
        if program.contains(' ') && !Path::new(program).is_absolute() {
            return self.script(&words.join(" "), false);
        }
        step.name =
            program_name(program.rsplit_once('@').filter(|it| !it.0.is_empty()).map_or(program, |it| it.0)).into();
        step.args = args.iter().map(Value::known).collect();
        let call = step.call();
        match step.role() {
            Role::ChangesFolder => self.change_folder(&step),
            Role::Evaluates => self.script(&args.join(" "), false),
            Role::Repeats => {
                let blank = call.value(Takes::Pattern).map(|blank| blank.text.as_str());
                self.repeat(call.rest, blank.or(call.has(&["-i", "--replace"]).then_some("{}")));
            }
            Role::Finds => {
                for started in call.options.iter().filter(|option| STARTING_OPTIONS.contains(&option.name.as_str())) {
                    let end = started.following.iter().position(|word| word.text == ";" || word.text == "+");
                    self.repeat(&started.following[..end.unwrap_or(started.following.len())], Some("{}"));
                }
                self.all.push(step);
            }
            Role::Keyword if step.name == "for" => {
                // One word may be a pattern, which stands for all that it fits.
                let value = if let [_, _, only] = args { only.clone() } else { UNKNOWN.to_string() };
                self.assigns(&format!("{}={value}", call.operand(0)));
                self.all.push(step);
            }
            Role::Interprets if is_shell(&step.name) => {
                let is_powershell = matches!(step.name.as_str(), "powershell" | "pwsh");
                let code = self.code_for(&step);
                self.in_subshell(|steps| steps.script(&code, is_powershell));
                self.all.push(Step { folder: step.folder, outputs: step.outputs, ..Step::default() });
            }
            _ => self.all.push(step),
        }
    }

    /// A command that is run on items which we do not know. They take the place of `blank`, or else come last.
    fn repeat(&mut self, command: &[Value], blank: Option<&str>) {
        let item = UNKNOWN.to_string();
        let filled =
            |word: &Value| blank.map_or_else(|| word.text.to_string(), |blank| word.text.replace(blank, &item));
        let words: Vec<String> = command.iter().map(filled).chain(blank.is_none().then(|| item.clone())).collect();
        self.script(&shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(), false);
    }

    /// What a shell is given to run, unless that is a file.
    fn code_for(&self, shell: &Step) -> String {
        let call = shell.call();
        let joined = |words: &[Value]| words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        if let Some(given) = call.options.iter().find(|option| option.takes == Some(Takes::Code)) {
            return joined(given.following);
        }
        match self.all.last() {
            _ if call.has(&["-c"]) => joined(&call.rest[..call.rest.len().min(1)]),
            Some(before) if shell.is_piped && before.role() == Role::Prints => joined(&before.args),
            Some(before) if shell.is_piped => before.input.text.to_string(),
            _ => shell.input.text.to_string(),
        }
    }

    fn change_folder(&mut self, step: &Step) {
        let next = match step.call().operands.first().map(|operand| operand.text.as_str()) {
            Some("-") => self.former_folder.clone(),
            None if step.name.starts_with("pop") => self.former_folder.clone(),
            None => step.path("~"),
            // After a command, a client may give the folder that it ended in.
            Some(written) if !step.path(written).exists() && self.folder.ends_with(written) => return,
            Some(written) => step.path(written),
        };
        self.former_folder = std::mem::replace(&mut self.folder, next);
    }

    /// A word's value. The commands inside it become steps.
    fn text(&mut self, word: &Word, source: &str) -> String {
        let mut text = String::new();
        for part in &word.parts {
            match part {
                WordPart::Text(plain) => text += plain,
                WordPart::Spelled(plain) => text += plain,
                WordPart::Variable { name, default } => {
                    let default = default.as_ref().map(|word| self.text(word, source));
                    text += &self.variable(name).or(default).unwrap_or_else(|| UNKNOWN.to_string());
                }
                WordPart::Output(pipelines) => {
                    self.in_subshell(|steps| steps.pipelines(pipelines, source));
                    text += &self.last_output();
                }
            }
        }
        text
    }

    /// Of our own environment only the folders are used, since a value may be sent to a registry.
    fn variable(&self, name: &str) -> Option<String> {
        let is_folder = name.ends_with("HOME") || name.ends_with("DIR") || name == "USERPROFILE";
        let inherited = || std::env::var(name).ok().filter(|value| is_folder && !value.is_empty());
        let here = || (name == "PWD").then(|| self.folder.to_string_lossy().into_owned());
        self.variables.get(name).cloned().or_else(here).or_else(inherited)
    }

    /// What the last step prints, as far as that is known.
    fn last_output(&self) -> String {
        let path = match self.all.last() {
            Some(step) if step.name == "pwd" => step.folder.clone(),
            Some(step) if step.role() == Role::MakesTemporary => format!("/temporary-{}", self.all.len()).into(),
            _ => return UNKNOWN.to_string(),
        };
        path.to_string_lossy().into_owned()
    }
}

/// The package's own command line, once `npx` or its like is taken off the front.
fn without_runner(words: &[String]) -> &[String] {
    let is_it = |runner: &&&[&str]| {
        runner.len() < words.len() && program_name(&words[0]) == runner[0] && runner[1..] == words[1..runner.len()]
    };
    let Some(runner) = RUNNERS.iter().find(is_it) else { return words };
    let is_program = |&at: &usize| !words[at].starts_with('-') && !RUNNER_OPTIONS.contains(&words[at - 1].as_str());
    (runner.len()..words.len()).find(is_program).map_or(words, |at| &words[at..])
}
