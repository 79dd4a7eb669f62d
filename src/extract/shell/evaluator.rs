//! Walks the commands of one piece of code, and works out their words.

use rustc_hash::FxHashMap;

use super::folders::Bookmark;
use super::mentions::Written;
use super::parameters::Parameters;
use super::session::Session;
use super::{commands, conditionals, dotnet, files, network, variables};
use crate::catalog::programs::{Program, Role};
use crate::catalog::text_tools::TEXT_TOOLS;
use crate::catalog::{Source, places};
use crate::extract::scan::Scan;
use crate::extract::transfer::private_origin;
use crate::facts::{Act, Channel, Manner, Origin, Taint, Value};
use crate::limits;
use crate::syntax::Language;
use crate::syntax::programs::{is_shell, skip_wrappers};
use crate::syntax::shell::{Command, Pipeline, Redirect, Word, WordPart};
use crate::text::{Span, UNKNOWN};

/// Words that may stand before a command or an assignment: keywords, and the marks of a prompt.
const LEADING_WORDS: &[&str] = &["if", "then", "else", "elif", "do", "while", "until", "!", "$", "%"];
/// These start a loop or a branch.
const BRANCHES: &[&str] = &["if", "case", "for", "while", "until"];
/// All that follows one of these is an option, a variable or an assignment.
const DECLARATIONS: &[&str] = &["export", "local", "readonly", "declare", "typeset"];
/// To redirect to one of these writes no file.
const NO_FILES: &[&str] = &["/dev/null", "1", "2", "-", "$null"];

pub struct Shell<'s, 'a> {
    scan: &'s mut Scan,
    code: &'a str,
    powershell: bool,
    functions: FxHashMap<&'a str, &'a [Pipeline]>,
    /// Bytes of the values that were worked out.
    work: usize,
    depth: usize,
    moved: bool,
}

impl<'s, 'a> Shell<'s, 'a> {
    pub fn new(scan: &'s mut Scan, code: &'a str, powershell: bool) -> Self {
        Self { scan, code, powershell, functions: FxHashMap::default(), work: 0, depth: 0, moved: false }
    }

    fn session(&mut self) -> &mut Session {
        self.scan.memory()
    }

    pub fn list(&mut self, pipelines: &'a [Pipeline], input: &Value) -> Value {
        let mut printed = Value::default();
        for (index, pipeline) in pipelines.iter().enumerate() {
            let (Some(first), Some(last)) = (pipeline.first(), pipeline.last()) else { continue };
            // What follows `done |` gets what the loop printed.
            let ends_block = matches!(first.words.first().and_then(Word::literal), Some("done" | "fi" | "esac"));
            let piped = self.pipeline(pipeline, if ends_block { Value::derived([&printed]) } else { input.clone() });
            printed.add_line(piped);
            self.scan.fold(&last.span, &mut printed);
            if index + 1 < pipelines.len() && !self.code[last.span.end..].trim_start().starts_with("&&") {
                self.session().working.end_chain();
            }
        }
        printed
    }

    fn pipeline(&mut self, pipeline: &'a Pipeline, mut piped: Value) -> Value {
        let mut has_shell = false;
        for (index, command) in pipeline.iter().enumerate() {
            self.session().is_among_choices = index > 0 && pipeline.get(index + 1).is_some_and(is_mere_word);
            piped = if command.is_function { self.define(command, &piped) } else { self.command(command, piped) };
            // `sh -i | nc host` serves a shell, whichever way the loop is closed.
            if let Some(peer) = piped.taints.iter().find(|taint| has_shell && taint.source == Source::Peer) {
                self.scan.remote_shell(&command.span, peer.origin.text());
            }
            let mut words = command.words.iter().filter_map(Word::literal);
            has_shell = words.find(|word| !LEADING_WORDS.contains(word)).is_some_and(is_shell)
                && words.any(|word| word == "-i");
        }
        piped
    }

    /// Reads commands whose `cd` does not outlast them.
    fn subshell(&mut self, pipelines: &'a [Pipeline], input: &Value) -> Value {
        let outer = Bookmark::of(self.scan);
        let printed = self.list(pipelines, input);
        outer.restore(self.scan);
        printed
    }

    /// A function's body is read where it stands, since anything may call it.
    fn define(&mut self, function: &'a Command, input: &Value) -> Value {
        let (name, body) = (function.words.last().and_then(Word::literal), function.group.as_slice());
        if let Some(name) = name {
            self.functions.insert(name, body);
            let mut commands = body.iter().flatten();
            let start = commands.next().map_or(function.span.end, |first| first.span.start);
            let text = self.code[start..function.span.end].into();
            self.session().functions.insert(name.to_owned(), text);
        }
        let is_bare_call = |part: &Command| part.words.len() == 1 && part.words[0].literal() == name;
        if body.iter().any(|pipeline| pipeline.len() == 2 && pipeline.iter().all(is_bare_call)) {
            self.scan.emit(&function.span, Act::ForkBomb);
        }
        self.without_parameters(|shell| shell.subshell(body, input));
        Value::default()
    }

    /// Reads code in which `$1` and its like are not those of the function that is being called.
    fn without_parameters(&mut self, read: impl FnOnce(&mut Self) -> Value) -> Value {
        let outer = self.session().parameters.take();
        let output = read(self);
        self.session().parameters = outer;
        output
    }

    fn command(&mut self, command: &'a Command, mut input: Value) -> Value {
        let span = &command.span;
        let args: Vec<Value> = command.words.iter().map(|word| self.word(word)).collect();
        let redirects: Vec<(Redirect, Value)> =
            command.redirects.iter().map(|(kind, word)| (*kind, self.word(word))).collect();
        for (kind, target) in &redirects {
            let own = || skip_wrappers(&args[leading_words(&args)..]);
            let is_bare_shell = || own().len() <= 3 && own().first().is_some_and(|program| is_shell(&program.text));
            match (kind, network::device(&target.text)) {
                (_, Some(host)) if is_bare_shell() => {
                    self.scan.remote_shell(span, host);
                    return Value::unknown();
                }
                (_, Some(host)) if args.get(leading_words(&args)).is_some_and(|program| program.text == "exec") => {
                    self.session().connection = self.peer(span, host);
                }
                (Redirect::From, Some(host)) => input = self.peer(span, host),
                (Redirect::From, None) if target.text.parse::<u8>().is_ok() => {
                    input = self.session().connection.clone()
                }
                (Redirect::From, None) => input = files::read_one(self.scan, span, target),
                (Redirect::Here, _) => input = target.clone(),
                (Redirect::To, _) => {}
            }
        }
        conditionals::read_as_commands(self.scan, self.code, &command.words, &args);
        let mut output = self.invoke(command, &args, &input);
        if !command.group.is_empty() {
            let is_subshell = !self.powershell && self.code[span.clone()].trim_end().ends_with(')');
            let printed =
                if is_subshell { self.subshell(&command.group, &input) } else { self.list(&command.group, &input) };
            output.add_line(printed);
        }
        for (_, target) in redirects.iter().filter(|(kind, _)| *kind == Redirect::To) {
            if let Some(host) = network::device(&target.text) {
                self.scan.upload(span, &Value::known(host), Channel::Socket, &std::mem::take(&mut output));
            } else if !NO_FILES.contains(&target.text.as_str()) {
                self.scan.write_file(span, target, &std::mem::take(&mut output));
            }
        }
        output
    }

    fn peer(&self, span: &Span, host: &str) -> Value {
        self.scan.origin(span, Source::Peer, Origin::Address(host.into()))
    }

    /// Handles what changes the shell's own state, and passes anything else on as a program.
    fn invoke(&mut self, command: &'a Command, args: &[Value], input: &Value) -> Value {
        let span = &command.span;
        if self.powershell && self.assign_in_powershell(command, args, input) {
            return Value::default();
        }
        if let Some(parameters) = &mut self.session().parameters {
            parameters.has_branched |= args.first().is_some_and(|word| BRANCHES.contains(&word.text.as_str()));
        }
        let start = self.assignments(span, args);
        let (words, args) = (&command.words[start..], &args[start..]);
        let Some(name) = args.first().map(|program| program.text.as_str()) else { return Value::default() };
        match name {
            "for" if args.len() > 3 => {
                self.session().variables.insert(args[1].text.to_string(), variables::each_of(&args[3..]));
            }
            "read" | "mapfile" | "readarray" => {
                let line = if input.text.is_empty() { Value::unknown() } else { input.clone() };
                self.session().variables.extend(args[1..].iter().map(|name| (name.text.to_string(), line.clone())));
            }
            "shift" => {
                if let Some(parameters) = &mut self.session().parameters {
                    parameters.shift(args.get(1).map_or(1, |count| count.text.parse().unwrap_or(0)));
                }
            }
            "alias" => {
                for (arg, end) in args[1..].iter().filter_map(|arg| Some((arg, arg.text.find('=')?))) {
                    self.session().aliases.insert(arg.text[..end].to_owned(), arg.after(end + 1));
                }
            }
            _ if self.functions.contains_key(name) => return self.call(self.functions[name], &args[1..], input),
            _ => {
                let mut output = self.recall(span, args).unwrap_or_default();
                output.add_line(self.program(span, words, args, input));
                return output;
            }
        }
        Value::default()
    }

    /// Makes the assignments that a command starts with, and gives the index of its program.
    fn assignments(&mut self, span: &Span, args: &[Value]) -> usize {
        // By itself, `export` prints the environment.
        if matches!(args, [only] if only.text == "export") {
            return 0;
        }
        let keywords = leading_words(args);
        let declares = args.get(keywords).is_some_and(|word| DECLARATIONS.contains(&word.text.as_str()));
        for (index, arg) in args.iter().enumerate().skip(keywords) {
            let is_keywords_option = keywords > 0 && arg.text.starts_with('-') && arg.text != "-p";
            match variables::assignment(arg) {
                Some((name, value, adds)) => variables::assign(self.scan, span, name, value, adds),
                None if declares || is_keywords_option => {}
                None => return index,
            }
        }
        args.len()
    }

    /// Gives whether `command` is `$name = …`.
    fn assign_in_powershell(&mut self, command: &'a Command, args: &[Value], input: &Value) -> bool {
        let [target, equals, words @ ..] = command.words.as_slice() else { return false };
        let (Some(WordPart::Variable { name, .. }), Some("=" | "+=")) = (target.parts.last(), equals.literal()) else {
            return false;
        };
        if let Some([WordPart::Text(_), WordPart::Output(entries)]) = words.first().map(|table| table.parts.as_slice())
        {
            let options = self.options(entries);
            self.session().tables.insert(name.clone(), options);
        }
        let value = self.program(&command.span, words, &args[2..], input);
        self.session().variables.insert(name.clone(), value);
        true
    }

    /// `@{ Uri = $u }` as `-Uri $u`, which is what splatting it gives.
    fn options(&mut self, entries: &'a [Pipeline]) -> Vec<Value> {
        let mut options = Vec::new();
        for entry in entries.iter().filter_map(|pipeline| pipeline.first()) {
            if let [key, equals, value @ ..] = entry.words.as_slice()
                && let (Some(key), Some("=")) = (key.literal(), equals.literal())
            {
                // A table within it is read no further, so that nesting costs nothing.
                let plain =
                    value.iter().filter(|word| !word.parts.iter().any(|part| matches!(part, WordPart::Output(_))));
                let parts: Vec<Value> = plain.map(|word| self.word(word)).collect();
                let value = if parts.len() == value.len() { Value::joined(&parts, " ") } else { Value::unknown() };
                options.extend([Value::known(format!("-{key}")), value]);
            }
        }
        options
    }

    /// Runs what is left of a command, and records the files that it names.
    fn program(&mut self, span: &Span, words: &[Word], args: &[Value], input: &Value) -> Value {
        let (Some(word), Some(first)) = (words.first(), args.first()) else { return Value::default() };
        if self.is_expression(span, words) {
            return sum(args);
        }
        if !self.powershell && word.literal().is_none() && is_command_line(first) {
            if first.spelled.is_some() {
                self.scan.refer(span, first, Manner::Program);
            }
            // The words are expanded already, so a `$1` that is left in them is not this function's.
            let line = Value::joined(args, " ");
            return self.without_parameters(|shell| shell.scan.execute(span, Language::Shell, &line));
        }
        let known = self.session().files.len();
        let splatted = self.splatted(args);
        let output = commands::run(self.scan, span, splatted.as_deref().unwrap_or(args), input);
        let written = Written { code: self.code, words, args, moved: self.moved };
        self.moved |= written.moves();
        let files = self.session().files.split_off(known);
        if !files.is_empty() && self.depth == 0 {
            written.mention(self.scan, &files);
        }
        output
    }

    /// Whether PowerShell takes `words` for a value. After `&`, a value is a program to run.
    fn is_expression(&self, span: &Span, words: &[Word]) -> bool {
        let is_called =
            || self.code[..span.start].trim_end_matches(' ').strip_suffix('&').is_some_and(|it| !it.ends_with('&'));
        let is_value = words[0].literal().is_none_or(|text| text.len() < words[0].span.len() || text.starts_with('['));
        self.powershell && (is_value && !is_called() || words.get(1).and_then(Word::literal) == Some("="))
    }

    /// `args` with each `@table` as its options, if there is one.
    fn splatted(&mut self, args: &[Value]) -> Option<Vec<Value>> {
        let tables = &self.session().tables;
        let table = |arg: &Value| arg.text.strip_prefix('@').and_then(|name| tables.get(name));
        args.iter().find_map(table)?;
        Some(args.iter().flat_map(|arg| table(arg).map_or(std::slice::from_ref(arg), Vec::as_slice)).cloned().collect())
    }

    /// Runs an alias, or a function of an earlier piece of code. Neither is sure to hold here, so the program runs too.
    fn recall(&mut self, span: &Span, args: &[Value]) -> Option<Value> {
        let name = args[0].text.as_str();
        // Each is put aside while it runs, since it may name itself.
        if let Some((name, alias)) = self.session().aliases.remove_entry(name) {
            let output =
                self.scan.execute(span, Language::Shell, &Value::joined([&alias].into_iter().chain(&args[1..]), " "));
            self.session().aliases.insert(name, alias);
            return Some(output);
        }
        if args.len() == 1 || !self.is_worth_calling(&args[1..], &Value::default()) {
            return None;
        }
        let (name, body) = self.session().functions.remove_entry(name)?;
        let language = if self.powershell { Language::PowerShell } else { Language::Shell };
        let output =
            self.with_parameters(&args[1..], |shell| shell.scan.execute(span, language, &Value::known(&*body)));
        self.session().functions.insert(name, body);
        Some(output)
    }

    fn call(&mut self, body: &'a [Pipeline], args: &[Value], input: &Value) -> Value {
        if !self.is_worth_calling(args, input) {
            return Value::derived(args.iter().chain([input]));
        }
        self.with_parameters(args, |shell| shell.list(body, input))
    }

    /// Once much work is done, a body is read again only for arguments that could tell something new.
    fn is_worth_calling(&self, args: &[Value], input: &Value) -> bool {
        let is_followed = |taint: &Taint| taint.source != Source::File || matches!(taint.origin, Origin::Path(_));
        let is_place = |text: &str| {
            let is_script = Language::named(&crate::text::paths::extension(text)).is_some();
            is_script || text.contains("://") || private_origin(&places::normalise(text)).is_some()
        };
        let is_telling =
            |arg: &Value| arg.taints.iter().any(is_followed) || !arg.text.contains('\n') && is_place(&arg.text);
        let is_dull = self.work > limits::SHELL_WORK && !args.iter().chain([input]).any(is_telling);
        !is_dull && self.depth < limits::CALL_DEPTH && !self.scan.is_spent()
    }

    fn with_parameters(&mut self, args: &[Value], read: impl FnOnce(&mut Self) -> Value) -> Value {
        let outer = self.session().parameters.replace(Parameters::new(args));
        self.depth += 1;
        let output = read(self);
        self.depth -= 1;
        self.session().parameters = outer;
        output
    }

    fn word(&mut self, word: &'a Word) -> Value {
        let (mut value, written) = (Value::default(), self.code.get(word.span.clone()).unwrap_or_default());
        for part in &word.parts {
            self.part(&word.span, written, part, &mut value);
            if value.spelled.is_some() && !self.scan.can_afford(&word.span, &value) {
                value.spelled = None;
            }
        }
        // Windows parts a path with the character that a shell takes for an escape.
        if !self.powershell && (written.starts_with(".\\") || written.starts_with("..\\")) {
            value = value.spelled_as([written]);
        }
        self.work += 32 + value.text.len();
        self.scan.can_afford(&word.span, &value);
        self.scan.fold(&word.span, &mut value);
        value
    }

    fn part(&mut self, span: &Span, written: &str, part: &'a WordPart, value: &mut Value) {
        match part {
            WordPart::Text(text) => {
                value.push_str(text);
                if !self.scan.ambient.is_empty() && text.contains([UNKNOWN, '$']) {
                    value.absorb(&self.scan.ambient);
                }
            }
            WordPart::Spelled(text) => {
                value.append(&self.scan.origin(span, Source::Decoded, Origin::Literal).with_text(text))
            }
            WordPart::Variable { name, .. } if name == "IFS" => value.push_str(" "),
            WordPart::Variable { name, default } => {
                let mut held = variables::expand(self.scan, span, name, written);
                if let Some(default) = default {
                    held = variables::or_default(held, &self.word(default));
                }
                self.scan.can_afford(span, &held);
                value.append(&held);
            }
            WordPart::Output(inner) => {
                let output = self.subshell(inner, &Value::default());
                match self.powershell.then(|| dotnet::call(self.scan, span, &value.text, &output)).flatten() {
                    Some(result) => *value = result,
                    None => value.append(&output),
                }
            }
        }
    }
}

fn leading_words(args: &[Value]) -> usize {
    args.iter().take_while(|arg| LEADING_WORDS.contains(&arg.text.as_str())).count()
}

/// The value of an expression in PowerShell. Operators are not worked out, so a long one's text is not known.
fn sum(operands: &[Value]) -> Value {
    let value = Value::joined(operands.iter().filter(|operand| operand.text != "+"), "");
    let is_concatenation = operands.get(1).is_none_or(|operator| operator.text == "+");
    if value.text.len() > limits::SERIALISED_CHARS && !is_concatenation { Value::derived([&value]) } else { value }
}

/// Whether a variable holds a whole command line.
fn is_command_line(value: &Value) -> bool {
    let is_program = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte));
    value.text.split_once(' ').is_some_and(|(program, _)| is_program(program))
}

/// Whether `command` starts with a plain word that is the name of no program that we know.
fn is_mere_word(command: &Command) -> bool {
    command.words.first().and_then(Word::literal).is_some_and(|word| {
        !word.contains(['/', '.']) && Program::named(word).role == Role::Unknown && !TEXT_TOOLS.contains(&word)
    })
}
