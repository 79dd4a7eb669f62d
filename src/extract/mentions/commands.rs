//! Finds what shell and PowerShell commands run and read.

use super::finder::{Finder, OR, PROJECT, THIS_FILE, append};
use crate::facts::Manner;
use crate::syntax::Language;
use crate::syntax::programs::{interpreter, program_name, skip_wrappers};
use crate::syntax::shell::{self, Command, Part, Pipeline, Redirect, Word};
use crate::text::{among, paths, shift};

/// Reads the code of another language, which a command gave to its interpreter.
pub type Inline = fn(&mut Finder, Language, &str);

/// Options of an interpreter whose value comes before the script.
const VALUED_OPTIONS: &str =
    "-o -w -x -r -i --require --import --loader --rcfile --env-file -executionpolicy -ep -windowstyle";

pub struct Commands<'a> {
    pub finder: &'a mut Finder,
    pub inline: Inline,
}

/// Code, and where it starts in its file.
#[derive(Clone, Copy)]
struct Source<'a>(&'a str, usize);

impl Commands<'_> {
    pub fn code(&mut self, code: &str, offset: usize, language: Language) {
        // Windows parts a path with the character that a shell takes for an escape.
        let is_windows = language == Language::PowerShell || code.contains(".\\");
        self.pipelines(&shell::parse(code, is_windows).pipelines, Source(code, offset));
        if is_windows && language == Language::Shell {
            self.pipelines(&shell::parse(code, false).pipelines, Source(code, offset));
        }
    }

    /// Gives the paths that the last pipeline prints, or prints the content of.
    fn pipelines(&mut self, pipelines: &[Pipeline], source: Source<'_>) -> String {
        let mut printed = String::new();
        for pipeline in pipelines {
            let mut input = String::new();
            for command in pipeline {
                input = self.command(command, input, source);
            }
            // In `$(cd "$dir" && pwd)`, the first command says what the second prints.
            if input != "${PWD}" || printed.is_empty() {
                printed = input;
            }
        }
        printed
    }

    fn word(&mut self, word: &Word, source: Source<'_>) -> String {
        let mut value = String::new();
        for part in &word.parts {
            let more = match part {
                Part::Text(text) => text.to_string(),
                Part::Spelled(text) => text.clone(),
                Part::Output(inner) => {
                    Some(self.pipelines(inner, source)).filter(|path| !path.is_empty()).unwrap_or("${_}".to_owned())
                }
                Part::Variable { name, .. } if name == "PSScriptRoot" => format!("{THIS_FILE}/.."),
                Part::Variable { name, .. } if among!(name, "0 BASH_SOURCE") => {
                    let is_cut = source.0.get(word.span.clone()).is_some_and(|written| written.contains("%/*"));
                    format!("{THIS_FILE}{}", if is_cut { "/.." } else { "" })
                }
                Part::Variable { name, default } => {
                    let known = self.finder.recall(name);
                    let value =
                        known.or_else(|| Some(self.word(default.as_ref()?, source)).filter(|path| path.contains('/')));
                    value.unwrap_or_else(|| format!("${{{name}}}"))
                }
            };
            append(&mut value, &more);
        }
        value
    }

    fn command(&mut self, command: &Command, mut input: String, source: Source<'_>) -> String {
        let mut words: Vec<String> = command.words.iter().map(|word| self.word(word, source)).collect();
        let grouped = self.pipelines(&command.group, source);
        // A pattern in a program's place is a label of `case`, or a line of a listing.
        let is_pattern =
            |part: &Part| matches!(part, Part::Text(text) if text.contains(['*', '?']) && !text.contains('='));
        if command.is_function || command.words.first().is_some_and(|word| word.parts.iter().any(is_pattern)) {
            return String::new();
        }
        self.finder.stand_at(shift(&command.span, source.1));
        if !command.group.is_empty() && !grouped.is_empty() {
            words.push(grouped);
        }
        if let ([Word { parts, .. }, ..], [_, equals, value @ ..]) = (&command.words[..], &words[..])
            && let ([Part::Variable { name, .. }], "=") = (&parts[..], equals.as_str())
        {
            let value = if let [only] = value { only.clone() } else { self.words(value, String::new()) };
            self.finder.assign(name, value);
            return String::new();
        }
        for (redirect, word) in &command.redirects {
            match redirect {
                Redirect::From => input = self.word(word, source),
                Redirect::Here => {
                    if let Some(language) = words.iter().find_map(|word| interpreter(&program_name(word))) {
                        let code = self.word(word, source);
                        self.nested(language, &code);
                    }
                }
                Redirect::To => {}
            }
        }
        self.words(&words, input)
    }

    fn nested(&mut self, language: Language, code: &str) {
        let inline = self.inline;
        self.finder.nested(|finder| match language {
            Language::Shell | Language::PowerShell => Commands { finder, inline }.code(code, 0, language),
            _ => inline(finder, language, code),
        });
    }

    /// Reads one command. `input` and the result are the paths that a pipe carries, or carries the content of.
    pub fn words(&mut self, mut words: &[String], input: String) -> String {
        while let [first, rest @ ..] = words {
            match first.split_once('=').filter(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_')) {
                Some(("PYTHONPATH", folders)) => self.finder.emit(&folders.replace(':', OR), Manner::ModuleFolder),
                Some((name, value)) => self.finder.assign(name, value.replace(&format!("{OR}{name}="), OR)),
                None if among!(
                    first,
                    "$ % > & ! if then elif else do while until export local readonly declare call"
                ) => {}
                None => break,
            }
            words = rest;
        }
        self.working_folder(words);
        let Some((program, args)) = skip_wrappers(words).split_first() else { return String::new() };
        let plain: Vec<&str> = args.iter().map(String::as_str).filter(|arg| !arg.starts_with('-')).collect();
        let (name, first) = (program_name(program), plain.first().copied().unwrap_or_default());
        match name.as_str() {
            "for" if plain.len() > 2 => self.finder.assign(first, plain[2..].join(OR)),
            "read" => self.finder.assign(first, input),
            "cd" | "pushd" | "set-location" | "push-location" => {
                self.finder.enter(first);
                return first.to_owned();
            }
            "pwd" => return "${PWD}".to_owned(),
            "git" if first == "rev-parse" => return PROJECT.to_owned(),
            "dirname" | "split-path" => return format!("{first}/.."),
            "join-path" => return plain.join("/"),
            "realpath" | "readlink" | "resolve-path" | "ls" | "echo" => return plain.join(OR),
            "sort" | "tee" | "grep" | "tr" if !input.is_empty() => return input,
            "cp" | "mv" | "ln" | "install" if plain.len() == 2 => {
                self.finder.copy(first, plain[1]);
                self.finder.copy(first, &paths::join(plain[1].trim_end_matches('/'), paths::name(first)));
            }
            "cat" | "less" | "more" | "head" | "tail" | "get-content" | "gc" | "type" => {
                plain.iter().for_each(|file| self.finder.emit(file, Manner::Read));
                return if plain.is_empty() { input } else { plain.join(OR) };
            }
            "find" => {
                let after = |options: &[&str]| {
                    args.iter().position(|arg| options.contains(&arg.as_str())).map(|at| &args[at + 1..])
                };
                let pattern = after(&["-name", "-iname"]).and_then(<[_]>::first).map_or("*", String::as_str);
                let found = format!("{}/**/{pattern}", first.trim_end_matches('/'));
                self.for_each(after(&["-exec", "-execdir"]).unwrap_or_default(), &found);
                return found;
            }
            "xargs" => self.for_each(args, &input),
            "run-parts" => self.finder.emit(&format!("{first}/*"), Manner::Program),
            "eval" => self.nested(Language::Shell, &args.join(" ")),
            "iex" | "invoke-expression" | "import-module" => {
                self.finder.emit(if first.is_empty() { &input } else { first }, Manner::Script(Language::PowerShell))
            }
            "make" | "awk" | "sed" => {
                let file = args.iter().skip_while(|arg| *arg != "-f").nth(1);
                file.inspect(|file| self.finder.emit(file, Manner::Run));
            }
            _ => match interpreter(&name) {
                Some(language) => {
                    self.interpret(language, args, &input);
                    // The script may be only a launcher for another that ships with it.
                    let is_shipped = |arg: &&&str| arg.starts_with('$') || arg.starts_with("../");
                    let is_script = |arg: &&&str| Language::named(&paths::extension(arg)).is_some();
                    let further = plain.iter().skip(1).filter(is_shipped).filter(is_script);
                    further.for_each(|script| self.finder.emit(script, Manner::Run));
                }
                None if ["./", "../", ".\\", "..\\", "$", "{"].iter().any(|start| program.starts_with(start)) => {
                    self.finder.emit(program, Manner::Program)
                }
                // `uv run` is given a script, and a listing of source files looks like so many commands.
                None if among!(&paths::extension(program), "sh bash py rb pl ps1 bat cmd")
                    || program.contains('/') && paths::extension(program).is_empty() =>
                {
                    self.finder.emit(program, Manner::Run)
                }
                None => {}
            },
        }
        String::new()
    }

    /// A package manager can be told where to work. Its scripts are then those of that folder.
    fn working_folder(&mut self, words: &[String]) {
        let Some(manager) = words.first().map(|first| program_name(first)) else { return };
        if !among!(&manager, "uv poetry npm pnpm yarn bun") {
            return;
        }
        let value = |(index, word): (usize, &String)| {
            let (option, value) =
                word.split_once('=').map_or((word.as_str(), words.get(index + 1).cloned()), |(option, value)| {
                    (option, Some(value.to_owned()))
                });
            value.filter(|_| among!(option, "--directory --cwd --prefix --dir -C"))
        };
        if let Some(folder) = words.iter().enumerate().find_map(value) {
            self.finder.enter(&folder);
        }
    }

    /// Reads a command that `find` or `xargs` runs on each of `files`.
    fn for_each(&mut self, command: &[String], files: &str) {
        match command.iter().find_map(|word| interpreter(&program_name(word))) {
            Some(language) => self.finder.emit(files, Manner::Script(language)),
            None if command.first().is_some_and(|word| word == "{}") => self.finder.emit(files, Manner::Program),
            None => {}
        }
    }

    fn interpret(&mut self, language: Language, args: &[String], input: &str) {
        let (is_shell, mut previous) = (language == Language::Shell, String::new());
        for arg in args.iter().filter(|arg| *arg != "run") {
            let option = std::mem::replace(&mut previous, arg.to_ascii_lowercase());
            if arg.starts_with('-') || among!(&previous, "/c /k") {
                continue;
            }
            let is_code = match is_shell {
                true => option.starts_with('-') && !option.starts_with("--") && option.contains('c'),
                false => among!(&option, "-c /c /k -e -p --eval -command"),
            };
            if option == "-m" && language == Language::Python {
                return self.finder.emit(&format!("{}/__main__", arg.replace('.', "/")), Manner::Module(language));
            } else if is_code && arg.contains([' ', '(']) {
                return self.nested(language, arg);
            }
            self.finder.emit(arg, Manner::Script(language));
            if !(among!(&option, VALUED_OPTIONS) && (!is_shell || option.len() > 2)
                || is_shell && option.starts_with('-') && option.ends_with('o'))
            {
                break;
            }
        }
        if args.iter().all(|arg| arg.starts_with('-') || arg == "/dev/stdin") || args.iter().any(|arg| arg == "-s") {
            self.finder.emit(input, Manner::Script(language));
        }
    }
}
