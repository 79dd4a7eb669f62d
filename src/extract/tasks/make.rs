//! Makefiles. Both branches of a conditional count, and of make's functions only `shell` and `call` are worked out.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::{Rule, logical_lines, record, run};
use crate::extract::scan::Scan;
use crate::extract::shell;
use crate::facts::{Limit, Manner, Task, Value};
use crate::limits;
use crate::syntax::Language;
use crate::text::{self, Span, THIS_FOLDER, UNKNOWN};

const CONDITIONALS: &[&str] = &["ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"];
/// Make runs these targets without their being named.
const IMPLICIT_TARGETS: &[&str] = &["Makefile", "makefile", "GNUmakefile", ".DEFAULT"];

pub fn scan(scan: &mut Scan, source: &str) {
    let mut reader = Reader { scan, source, variables: FxHashMap::default(), rules: Vec::new(), prefix: '\t' };
    let (mut lines, mut in_rule) = (logical_lines(source), false);
    while let Some(line) = lines.next() {
        let bare = line.trim();
        let (keyword, rest) = bare.split_once([' ', '\t']).unwrap_or((bare, ""));
        if let Some(command) = line.strip_prefix(reader.prefix).filter(|_| in_rule) {
            reader.add_command(command);
        } else if bare.is_empty() || bare.starts_with('#') {
            continue;
        } else if keyword == "define" {
            let body: Vec<&str> = lines.by_ref().take_while(|line| line.trim() != "endef").collect();
            reader.variables.insert(rest.trim_end_matches([' ', ':', '=']).to_owned(), body.join("\n"));
        } else if CONDITIONALS.contains(&keyword) {
            reader.evaluate(bare);
        } else if matches!(keyword, "include" | "-include" | "sinclude") {
            reader.include(rest);
        } else {
            in_rule = reader.statement(bare, in_rule);
        }
    }
    reader.finish();
}

struct Reader<'a> {
    scan: &'a mut Scan,
    source: &'a str,
    /// In make's own syntax.
    variables: FxHashMap<String, String>,
    rules: Vec<Rule>,
    /// What a line of a recipe starts with.
    prefix: char,
}

impl Reader<'_> {
    /// Reads an assignment or the head of a rule. Gives whether the lines after it may be a recipe.
    fn statement(&mut self, line: &str, in_rule: bool) -> bool {
        let Some(at) = outside_references(line, &[':', '=']) else {
            // An agent runs the commands of a recipe that is indented with spaces by hand.
            if in_rule && !line.starts_with('$') {
                self.add_command(line);
            } else {
                self.evaluate(line);
            }
            return in_rule;
        };
        let (head, rest) = line.split_at(at);
        if let Some(value) = rest.trim_start_matches(':').strip_prefix('=') {
            let operator = if rest.starts_with(':') { ':' } else { head.chars().next_back().unwrap_or('=') };
            let name = head.trim_end_matches(['+', '?', '!']).split_whitespace().next_back().unwrap_or_default();
            self.assign(line, name, operator, value.trim());
            return false;
        }
        let rest = rest.trim_start_matches(':');
        let end = outside_references(rest, &[';', '#']).unwrap_or(rest.len());
        // What follows the colon may set a variable for those targets.
        if let Some(equals) = outside_references(&rest[..end], &['=']) {
            let name = rest[..equals].trim_end_matches([':', '+', '?']).split_whitespace().next_back();
            self.assign(line, name.unwrap_or_default(), '=', rest[equals + 1..].trim());
            return false;
        }
        let rule = Rule { names: self.names(head), needs: self.names(&rest[..end]), lines: Vec::new() };
        self.rules.push(rule);
        if let Some(command) = rest[end..].strip_prefix(';') {
            self.add_command(command);
        }
        true
    }

    fn names(&mut self, words: &str) -> Vec<CompactString> {
        let words = self.evaluate(words);
        words.split([' ', '\t', '\n', '\\', '|', ':']).filter(|word| !word.is_empty()).map(Task::pattern).collect()
    }

    fn add_command(&mut self, line: &str) {
        let command = line.trim_start_matches([' ', '\t', '@', '-', '+']);
        if let Some(rule) = self.rules.last_mut() {
            rule.lines.push(text::span_in(self.source, command));
        }
    }

    fn assign(&mut self, line: &str, name: &str, operator: char, value: &str) {
        let span = text::span_in(self.source, line);
        let value = value[..outside_references(value, &['#']).unwrap_or(value.len())].trim_end();
        if name == ".RECIPEPREFIX" {
            self.prefix = value.chars().next().unwrap_or('\t');
        }
        let value = if operator == '!' || value.contains("$(shell") || value.contains("${shell") {
            // The shell keeps what is printed, with where it came from.
            let expanded = self.expand(&span, value, 0);
            let printed = if operator == '!' { format!("$({expanded})") } else { expanded };
            run(self.scan, self.source, &span, &format!("{name}=\"{printed}\""));
            format!("$${{{name}}}")
        } else if operator == ':' {
            self.expand(&span, value, 0).replace('$', "$$")
        } else {
            value.to_owned()
        };
        match self.variables.get_mut(name) {
            Some(known) if operator == '+' => known.extend([" ", &value]),
            Some(_) if operator == '?' => {}
            _ => _ = self.variables.insert(name.to_owned(), value),
        }
    }

    fn include(&mut self, files: &str) {
        let span = text::span_in(self.source, files);
        for file in self.evaluate(files).split_whitespace() {
            shell::in_task(self.scan, |scan| scan.refer(&span, &Value::known(file), Manner::Script(Language::Make)));
        }
    }

    /// Expands a part of the file as make does while it reads, which runs any `$(shell …)` in it.
    fn evaluate(&mut self, part: &str) -> String {
        let span = text::span_in(self.source, part);
        let expanded = self.expand(&span, part, 0);
        if expanded.contains("$(") {
            run(self.scan, self.source, &span, &format!("true \"{expanded}\""));
        }
        expanded
    }

    /// `text` in the shell's syntax. A variable that the file does not set comes from the environment.
    fn expand(&mut self, span: &Span, mut text: &str, depth: usize) -> String {
        let mut expanded = String::new();
        while let Some((before, after)) = text.split_once('$') {
            expanded.push_str(before);
            let (name, rest) = reference(after);
            let value = self.value_of(span, name, depth);
            if !self.scan.can_afford(span, &Value::known(value.as_str())) {
                return expanded;
            }
            expanded.push_str(&value);
            text = rest;
        }
        expanded + text
    }

    fn value_of(&mut self, span: &Span, reference: &str, depth: usize) -> String {
        if depth > limits::NESTING {
            self.scan.unanalysed(span, Limit::Layers);
            return UNKNOWN.to_string();
        }
        match reference.split_once([' ', '\t', ':']) {
            Some(("shell", command)) => format!("$({})", self.expand(span, command, depth + 1)),
            Some(("call", arguments)) => self.call(span, arguments, depth + 1),
            Some((_, arguments)) => match self.expand(span, arguments, depth + 1) {
                inner if inner.contains("$(") => format!("{UNKNOWN}$(true {inner})"),
                _ => UNKNOWN.to_string(),
            },
            None if reference != "$" && reference.contains('$') => {
                let name = self.expand(span, reference, depth + 1);
                self.variable(span, &name, depth + 1)
            }
            None => self.variable(span, reference, depth + 1),
        }
    }

    fn variable(&mut self, span: &Span, name: &str, depth: usize) -> String {
        // It is put aside while it is expanded, since it may name itself.
        if let Some((name, value)) = self.variables.remove_entry(name) {
            let expanded = self.expand(span, &value, depth);
            self.variables.insert(name, value);
            return expanded;
        }
        match name {
            "$" => "$".to_owned(),
            "MAKE" => "make".to_owned(),
            "RM" => "rm -f".to_owned(),
            "SHELL" => "sh".to_owned(),
            "CURDIR" => THIS_FOLDER.to_owned(),
            _ if name.starts_with(char::is_alphabetic) => format!("${{{name}}}"),
            _ => UNKNOWN.to_string(),
        }
    }

    fn call(&mut self, span: &Span, arguments: &str, depth: usize) -> String {
        let expanded = self.expand(span, arguments, depth);
        let mut arguments = expanded.split(',');
        let function = arguments.next().unwrap_or_default().trim();
        for (index, argument) in arguments.enumerate() {
            self.variables.insert((index + 1).to_string(), argument.replace('$', "$$"));
        }
        self.variable(span, function, depth)
    }

    /// Recipes are expanded last, with the final value of each variable.
    fn finish(mut self) {
        let mut rules = std::mem::take(&mut self.rules);
        for rule in &rules {
            for (name, words) in [("@", &rule.names), ("<", &rule.needs)] {
                let first = words.first().map_or("", |word| word.as_str());
                self.variables.insert(name.to_owned(), first.replace('*', "\u{FFFC}"));
            }
            self.variables.insert("^".to_owned(), rule.needs.join(" ").replace('*', "\u{FFFC}"));
            for line in &rule.lines {
                let command = self.expand(line, &self.source[line.clone()], 0).replace("\n\t@", "\n\t");
                run(self.scan, self.source, line, command.trim_start_matches([' ', '\t', '@', '-']));
            }
        }
        let chosen = self.variables.contains_key(".DEFAULT_GOAL").then(|| self.variable(&(0..0), ".DEFAULT_GOAL", 0));
        let is_ordinary = |name: &&CompactString| !name.starts_with('.') && !name.contains('*');
        let first = rules.iter().flat_map(|rule| &rule.names).find(is_ordinary).cloned();
        for name in rules.iter_mut().flat_map(|rule| &mut rule.names) {
            if IMPLICIT_TARGETS.contains(&name.as_str()) {
                *name = Task::ALWAYS.into();
            }
        }
        record(self.scan, self.source, &rules, chosen.as_deref().map(Task::pattern).or(first).as_deref());
    }
}

/// What the reference that follows a `$` names, and the text after it.
fn reference(text: &str) -> (&str, &str) {
    let (opener, closer) = match text.chars().next() {
        Some('(') => ('(', ')'),
        Some('{') => ('{', '}'),
        first => return text.split_at(first.map_or(0, char::len_utf8)),
    };
    let mut depth = 0;
    for (at, bracket) in text.match_indices([opener, closer]) {
        depth = if bracket.starts_with(opener) { depth + 1 } else { depth - 1 };
        if depth == 0 {
            return (&text[1..at], &text[at + 1..]);
        }
    }
    (&text[1..], "")
}

/// Where the first of `marks` stands that is in no `$(…)`.
fn outside_references(line: &str, marks: &[char]) -> Option<usize> {
    let mut rest = line;
    loop {
        let at = rest.find(|c| c == '$' || marks.contains(&c))?;
        match rest[at..].strip_prefix('$') {
            Some(after) => rest = reference(after).1,
            None => return Some(line.len() - rest.len() + at),
        }
    }
}
