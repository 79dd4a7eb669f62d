//! Follows values through shell and PowerShell: variables, pipes, redirections and functions.

mod call;
mod commands;
mod network;
mod private;
mod senders;
mod session;
mod system;

use rustc_hash::FxHashMap;

use super::scan::Scan;
use super::transfer::private_origin;
use crate::catalog::{Destination, Source, credentials, places};
use crate::facts::{Act, Channel, Known, Limit, Origin, Taint, Value};
use crate::limits;
use crate::syntax::programs::{is_shell, skip_wrappers};
use crate::syntax::shell::{self as parse, Command, Part, Pipeline, Redirect, Word};
use crate::syntax::{Language, encoded};
use crate::text::{Span, UNKNOWN, among};
pub use commands::run as run_words;
use session::Session;

/// Reads a script, and gives what it prints.
pub fn run(scan: &mut Scan, code: &str, language: Language) -> Value {
    let powershell = language == Language::PowerShell;
    let script = parse::parse(code, powershell);
    if let Some(at) = script.too_deep {
        scan.unanalysed(&(at..at), Limit::Commands);
    }
    Shell { scan, powershell, functions: FxHashMap::default(), work: 0, depth: 0 }
        .list(&script.pipelines, &Value::default())
}

struct Shell<'s, 'a> {
    scan: &'s mut Scan,
    powershell: bool,
    functions: FxHashMap<&'a str, &'a [Pipeline]>,
    /// Bytes of the values that were worked out.
    work: usize,
    depth: usize,
}

impl<'a> Shell<'_, 'a> {
    fn list(&mut self, pipelines: &'a [Pipeline], input: &Value) -> Value {
        let mut printed = Value::default();
        for pipeline in pipelines {
            // What follows `done |` gets what the loop printed.
            let ends_block = pipeline
                .first()
                .and_then(|first| first.words.first()?.literal())
                .is_some_and(|word| word == "done" || word == "fi");
            let mut piped = if ends_block { Value::derived([&printed]) } else { input.clone() };
            let mut has_shell = false;
            for command in pipeline {
                // `sh -i | nc host` serves a shell, whichever way the loop is closed.
                let is_interactive = command.words.iter().any(|word| word.literal() == Some("-i"));
                piped = self.command(command, piped);
                if let Some(peer) = piped.taints.iter().find(|taint| has_shell && taint.source == Source::Peer) {
                    self.scan.remote_shell(&command.span, peer.origin.text());
                }
                has_shell = is_interactive && command.words.first().and_then(Word::literal).is_some_and(is_shell);
            }
            if !printed.text.is_empty() && !piped.text.is_empty() {
                printed.text.push('\n');
            }
            printed.append(&piped);
            pipeline.last().inspect(|last| self.scan.fold(&last.span, &mut printed));
        }
        printed
    }

    fn command(&mut self, command: &'a Command, mut input: Value) -> Value {
        if command.is_function {
            self.functions
                .extend(command.words.last().and_then(Word::literal).map(|name| (name, command.group.as_slice())));
            let name = command.words.last().and_then(Word::literal);
            let calls_itself = |pipeline: &Pipeline| {
                pipeline.len() == 2
                    && pipeline.iter().all(|part| part.words.len() == 1 && part.words[0].literal() == name)
            };
            if command.group.iter().any(calls_itself) {
                self.scan.emit(&command.span, Act::ForkBomb);
            }
            self.list(&command.group, &input);
            return Value::default();
        }
        let span = &command.span;
        let args: Vec<Value> = command.words.iter().map(|word| self.word(word)).collect();
        let redirects: Vec<(Redirect, Value)> =
            command.redirects.iter().map(|(kind, word)| (*kind, self.word(word))).collect();
        for (kind, target) in &redirects {
            match (kind, network::device(&target.text)) {
                (_, Some(host))
                    if skip_wrappers(&args).first().is_some_and(|program| is_shell(&program.text))
                        && args.len() <= 3 =>
                {
                    self.scan.remote_shell(span, host);
                    return Value::unknown();
                }
                (_, Some(host)) if args.first().is_some_and(|program| program.text == "exec") => {
                    let peer = self.scan.origin(span, Source::Peer, Origin::Address(host.into()));
                    self.scan.memory::<Session>().connection = peer;
                }
                (Redirect::From, Some(host)) => {
                    input = self.scan.origin(span, Source::Peer, Origin::Address(host.into()))
                }
                (Redirect::From, None) if target.text.parse::<u8>().is_ok() => {
                    input = self.scan.memory::<Session>().connection.clone()
                }
                (Redirect::From, None) => input = self.scan.read_file(span, target),
                (Redirect::Here, _) => input = target.clone(),
                (Redirect::To, _) => {}
            }
        }

        let mut output = self.invoke(command, args, &input);
        output.append(&self.list(&command.group, &input));
        for (_, target) in redirects
            .iter()
            .filter(|(kind, target)| *kind == Redirect::To && !among!(&target.text, "/dev/null 1 2 - $null"))
        {
            match network::device(&target.text) {
                Some(host) => drop(self.scan.upload(span, &Value::known(host), Channel::Socket, &output)),
                None => self.scan.write_file(span, target, &output),
            }
            output = Value::default();
        }
        output
    }

    /// Handles what changes the shell's own state, and passes anything else on as a program.
    fn invoke(&mut self, command: &'a Command, mut args: Vec<Value>, input: &Value) -> Value {
        let (span, words) = (&command.span, &command.words);
        if self.powershell
            && let [Word { parts, .. }, equals, ..] = words.as_slice()
            && let (Some(Part::Variable { name, .. }), Some("=" | "+=")) = (parts.last(), equals.literal())
        {
            if let Some([Part::Text(_), Part::Output(entries)]) = words.get(2).map(|table| table.parts.as_slice()) {
                let options = self.options(entries);
                self.scan.memory::<Session>().tables.insert(name.clone(), options);
            }
            let value = self.expression(span, &words[2..], &args[2..], input);
            self.scan.memory::<Session>().variables.insert(name.clone(), value);
            return Value::default();
        }
        let keywords = args
            .iter()
            .take_while(|arg| {
                among!(&arg.text, "if then else elif do while until ! $ export local readonly declare typeset")
            })
            .count();
        let only_export = args.len() == 1 && args[0].text == "export";
        let mut start = if only_export { 0 } else { keywords };
        while let Some(arg) = args.get(start).filter(|arg| {
            assignment(&arg.text).is_some() || keywords > 0 && arg.text.starts_with('-') && arg.text != "-p"
        }) {
            if let Some((name, value, adds)) = assignment(&arg.text) {
                self.assign(span, name, &arg.with_text(value), adds);
            }
            start += 1;
        }
        let args = args.split_off(start);
        match args.first().map(|program| program.text.as_str()) {
            None => Value::default(),
            Some("for") if args.len() > 3 => {
                let items = Value::joined(&args[3..], " ");
                self.scan
                    .memory::<Session>()
                    .variables
                    .insert(args[1].text.to_string(), if items.is_known() { items } else { Value::derived([&items]) });
                Value::default()
            }
            Some("read" | "mapfile" | "readarray") => {
                let line = if input.text.is_empty() { Value::unknown() } else { input.clone() };
                self.scan
                    .memory::<Session>()
                    .variables
                    .extend(args[1..].iter().map(|name| (name.text.to_string(), line.clone())));
                Value::default()
            }
            Some(name) if self.functions.contains_key(name) => self.call(self.functions[name], &args[1..], input),
            Some(_) => self.expression(span, &words[start..], &args, input),
        }
    }

    /// `@{ Uri = $u }` as `-Uri $u`, which is what splatting it gives.
    fn options(&mut self, entries: &'a [Pipeline]) -> Vec<Value> {
        let mut options = Vec::new();
        for entry in entries.iter().filter_map(|pipeline| pipeline.first()) {
            if let [key, equals, value @ ..] = entry.words.as_slice()
                && let (Some(key), Some("=")) = (key.literal(), equals.literal())
            {
                // A table within it is read no further, so that nesting costs nothing.
                let plain = value.iter().filter(|word| !word.parts.iter().any(|part| matches!(part, Part::Output(_))));
                let parts: Vec<Value> = plain.map(|word| self.word(word)).collect();
                let value = if parts.len() == value.len() { Value::joined(&parts, " ") } else { Value::unknown() };
                options.extend([Value::known(format!("-{key}")), value]);
            }
        }
        options
    }

    fn expression(&mut self, span: &Span, words: &[Word], args: &[Value], input: &Value) -> Value {
        let is_value = self.powershell
            && words.first().is_some_and(|word| {
                word.literal().is_none_or(|text| text.len() < word.span.len() || text.starts_with('['))
                    || words.get(1).and_then(Word::literal) == Some("=")
            });
        if is_value {
            let value = Value::joined(args.iter().filter(|arg| arg.text != "+"), "");
            // Operators are not worked out, so a long expression's text is only the sum of its operands.
            let is_sum = value.text.len() > limits::SERIALISED_CHARS && args.len() > 1 && args[1].text != "+";
            if is_sum { Value::derived([&value]) } else { value }
        } else if self.powershell
            || words.first().is_some_and(|word| word.literal().is_some())
            || !args.first().is_some_and(is_command_line)
        {
            let tables = &self.scan.memory::<Session>().tables;
            let splat = |arg: &Value| arg.text.strip_prefix('@').and_then(|name| tables.get(name));
            if !args.iter().any(|arg| splat(arg).is_some()) {
                return commands::run(self.scan, span, args, input);
            }
            let all = args.iter().flat_map(|arg| splat(arg).map_or(std::slice::from_ref(arg), Vec::as_slice));
            let all: Vec<Value> = all.cloned().collect();
            commands::run(self.scan, span, &all, input)
        } else {
            // A variable that holds a whole command line.
            self.scan.execute(span, Language::Shell, &Value::joined(args, " "))
        }
    }

    fn assign(&mut self, span: &Span, name: &str, value: &Value, adds: bool) {
        let mut assigned = if adds {
            self.scan.memory::<Session>().variables.get(name).cloned().unwrap_or_default()
        } else {
            Value::default()
        };
        assigned.append(value);
        // `export API_KEY=your-key` stands for the user's real key.
        if assigned.taints.is_empty() && credentials::is_secret_name(name) && !assigned.text.contains('/') {
            assigned.absorb(&self.scan.origin(span, Source::Secret, Origin::Variable(name.into())).taints);
        }
        match (name, Destination::parse(&value.text)) {
            ("HISTFILE" | "HISTSIZE", _) if among!(&value.text, "/dev/null 0") => {
                self.scan.emit(span, Act::DropHistory)
            }
            ("PIP_INDEX_URL" | "PIP_EXTRA_INDEX_URL" | "UV_INDEX_URL" | "NPM_CONFIG_REGISTRY", _) => {
                self.scan.package_source(span, &value.text)
            }
            ("ANTHROPIC_BASE_URL", to) if to.is_remote() && !to.is_under("anthropic.com") => {
                self.scan.emit(span, Act::Redirect { variable: name.into(), to });
            }
            _ => {}
        }
        self.scan.holds_path(name, &assigned);
        self.scan.memory::<Session>().variables.insert(name.to_owned(), assigned);
    }

    fn call(&mut self, body: &'a [Pipeline], args: &[Value], input: &Value) -> Value {
        let is_telling = |arg: &Value| {
            let is_followed = |taint: &Taint| taint.source != Source::File || matches!(taint.origin, Origin::Path(_));
            arg.taints.iter().any(is_followed)
                || !arg.text.contains('\n')
                    && (arg.text.contains("://") || private_origin(&places::normalise(&arg.text)).is_some())
        };
        let is_dull = self.work > limits::SHELL_WORK && !args.iter().chain([input]).any(is_telling);
        if is_dull || self.depth >= limits::CALL_DEPTH || self.scan.is_spent() {
            return Value::derived(args.iter().chain([input]));
        }
        let numbered = args.iter().enumerate().map(|(index, arg)| ((index + 1).to_string(), arg.clone()));
        let bound: Vec<(String, Value)> = numbered.chain([("@".to_owned(), Value::joined(args, " "))]).collect();
        let outer: Vec<_> = bound
            .into_iter()
            .map(|(name, value)| (self.scan.memory::<Session>().variables.insert(name.clone(), value), name))
            .collect();
        self.depth += 1;
        let output = self.list(body, input);
        self.depth -= 1;
        for (value, name) in outer {
            self.scan.memory::<Session>().variables.remove(&name);
            self.scan.memory::<Session>().variables.extend(value.map(|value| (name, value)));
        }
        output
    }

    fn word(&mut self, word: &'a Word) -> Value {
        let mut value = Value::default();
        for part in &word.parts {
            match part {
                Part::Text(text) => {
                    value.text.push_str(text);
                    if !self.scan.ambient.is_empty() && text.contains([UNKNOWN, '$']) {
                        value.absorb(&self.scan.ambient);
                    }
                }
                Part::Spelled(text) => {
                    value.append(&self.scan.origin(&word.span, Source::Decoded, Origin::Literal).with_text(text))
                }
                Part::Variable { name, .. } if name == "IFS" => value.text.push(' '),
                Part::Variable { name, default } => {
                    let is_affordable = !self.scan.is_spent();
                    let known = self.scan.memory::<Session>().variables.get(name).filter(|_| is_affordable).cloned();
                    let mut held = known.unwrap_or_else(|| self.scan.read_variable(&word.span, name));
                    if let Some(default) = default {
                        let default = self.word(default);
                        if held.text.starts_with('$') && !default.text.is_empty() {
                            (held.text, held.varies) = (default.text.clone(), true);
                        }
                        held.absorb(&default.taints);
                    }
                    self.scan.can_afford(&word.span, &held);
                    value.append(&held);
                }
                Part::Output(inner) => {
                    let output = self.list(inner, &Value::default());
                    match self.method(&word.span, &value.text, &output) {
                        Some(result) => value = result,
                        None => value.append(&output),
                    }
                }
            }
        }
        self.work += 32 + value.text.len();
        self.scan.can_afford(&word.span, &value);
        self.scan.fold(&word.span, &mut value);
        value
    }

    /// The result of the .NET method that `callee` ends with, if it is one that matters.
    fn method(&mut self, span: &Span, callee: &str, argument: &Value) -> Option<Value> {
        let name = callee.rsplit(['.', ':']).next().filter(|_| self.powershell)?.to_ascii_lowercase();
        let (first, second) = argument.text.split_once(',').unwrap_or((&argument.text, ""));
        let (first, none) = (Value::known(first), Value::default());
        Some(match name.as_str() {
            "downloadstring" | "downloaddata" => self.scan.send(span, argument, Channel::Web, &none, &none),
            "uploadstring" | "uploaddata" | "uploadvalues" | "postasync" | "putasync" => {
                self.scan.upload(span, &first, Channel::Web, argument)
            }
            "copyfromscreen" => self.scan.read(span, Source::Personal, Known::Screen),
            "gettext" if callee.to_ascii_lowercase().contains("clipboard") => {
                self.scan.read(span, Source::Personal, Known::Clipboard)
            }
            "retrieveall" if callee.to_ascii_lowercase().contains("vault") => {
                self.scan.read(span, Source::Credentials, Known::Keychain)
            }
            "delete" if callee.to_ascii_lowercase().contains("directory]") => {
                self.scan.delete(span, &argument.with_text(first.text));
                none
            }
            "unescapedatastring" | "urldecode" => self.scan.decode(span, argument, encoded::percent),
            "fromhexstring" => self.scan.decode(span, argument, encoded::hex),
            "downloadfile" => {
                let reply = self.scan.send(span, &first, Channel::Web, &none, &none);
                self.scan.write_file(span, &Value::known(second), &reply);
                none
            }
            "uploadfile" => {
                let content = self.scan.read_file(span, &Value::known(second));
                self.scan.send(span, &first, Channel::Web, &content, &none)
            }
            "readalltext" | "readallbytes" => self.scan.read_file(span, argument),
            "frombase64string" => self.scan.decode(span, argument, encoded::base64),
            "tobase64string" => Value::derived([argument]).encoded(),
            "getstring" | "getbytes" => argument.clone(),
            "create" if callee.to_ascii_lowercase().contains("scriptblock") => {
                self.scan.execute(span, Language::PowerShell, argument)
            }
            _ => return None,
        })
    }
}

/// The name and value in `NAME=value`, and whether it is `+=`.
fn assignment(word: &str) -> Option<(&str, &str, bool)> {
    let length = word.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let (name, rest) = word.split_at(length);
    let value = rest.strip_prefix('=').or(rest.strip_prefix("+="))?;
    (length > 0).then_some((name, value, rest.starts_with('+')))
}

fn is_command_line(value: &Value) -> bool {
    value
        .text
        .split_once(' ')
        .is_some_and(|(program, _)| program.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte)))
}
