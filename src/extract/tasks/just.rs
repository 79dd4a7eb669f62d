//! The recipes of a justfile.

use rustc_hash::FxHashMap;

use super::{Rule, logical_lines, record, run};
use crate::extract::scan::Scan;
use crate::facts::{Manner, Value};
use crate::syntax::{Format, Language};
use crate::text::{self, Span, THIS_FOLDER, UNKNOWN, regex};

pub fn scan(scan: &mut Scan, source: &str) {
    let mut reader = Reader { scan, source, variables: FxHashMap::default() };
    let (mut rules, mut aliases) = (Vec::<Rule>::new(), Vec::new());
    let (mut default, mut is_marked_default, mut in_recipe) = (None, false, false);
    for line in logical_lines(source).filter(|line| !line.trim().is_empty()) {
        if let Some(rule) = rules.last_mut().filter(|_| in_recipe && line.starts_with([' ', '\t'])) {
            rule.lines.push(text::span_in(source, line.trim_start_matches([' ', '\t', '@', '-'])));
        } else if line.starts_with(['#', '[']) {
            is_marked_default |= line.starts_with('[') && line.contains("default");
        } else if let Some(head) = regex!(r#"^@?([\w-]+)((?:[^:"']|"[^"]*"|'[^']*')*):($|[^=](?s:.*))"#).captures(line)
        {
            let listed = head[3].split('#').next().unwrap_or_default();
            let needs = listed.split([' ', '\t', '\n', '(', ')']).filter(|word| word.starts_with(is_in_name));
            rules.push(Rule { names: vec![head[1].into()], needs: needs.map(Into::into).collect(), lines: Vec::new() });
            if std::mem::take(&mut is_marked_default) || default.is_none() {
                default = Some(head[1].to_owned());
            }
            reader.defaults_of_parameters(line, &head[2]);
            in_recipe = true;
        } else {
            aliases.extend(reader.statement(line));
            in_recipe = false;
        }
    }
    for rule in &rules {
        reader.recipe(rule);
    }
    rules.append(&mut aliases);
    record(scan, source, &rules, default.as_deref());
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

struct Reader<'a> {
    scan: &'a mut Scan,
    source: &'a str,
    /// In the shell's syntax.
    variables: FxHashMap<String, String>,
}

impl Reader<'_> {
    /// Reads a line that is no recipe. Gives the alias that it defines.
    fn statement(&mut self, line: &str) -> Option<Rule> {
        let span = text::span_in(self.source, line);
        let (head, expression) = line.split_once(":=").unwrap_or((line, ""));
        match head.split_whitespace().collect::<Vec<_>>()[..] {
            ["alias", name] => {
                return Some(Rule {
                    names: vec![name.into()],
                    needs: vec![expression.trim().into()],
                    lines: Vec::new(),
                });
            }
            ["import" | "import?", path, ..] => {
                let path = Value::known(format!("{THIS_FOLDER}/{}", path.trim_matches(['"', '\''])));
                self.scan.refer(&span, &path, Manner::Script(Language::Just));
            }
            // `just module recipe` names the recipe as a word of its own.
            ["mod" | "mod?", name, ref path @ ..] => {
                let usual = ["", "/mod"].map(|file| format!("{name}{file}.just"));
                let given = path.first().map(|path| path.trim_matches(['"', '\'']).to_owned());
                for path in given.into_iter().chain(usual).chain([format!("{name}/justfile")]) {
                    self.scan.refer(
                        &span,
                        &Value::known(format!("{THIS_FOLDER}/{path}")),
                        Manner::Script(Language::Just),
                    );
                }
            }
            [name] | ["export" | "set", name] if !expression.is_empty() => self.assign(&span, name, expression),
            // The rest of an expression that is on several lines.
            _ => self.assign(&span, "_", line),
        }
        None
    }

    fn defaults_of_parameters(&mut self, line: &str, parameters: &str) {
        for parameter in regex!(r#"([\w-]+)=("[^"]*"|'[^']*'|`[^`]*`)"#).captures_iter(parameters) {
            self.assign(&text::span_in(self.source, line), &parameter[1], &parameter[2]);
        }
    }

    fn assign(&mut self, span: &Span, name: &str, expression: &str) {
        let mut value = self.evaluate(span, expression);
        if value.contains("$(") {
            // The shell keeps what is printed, with where it came from.
            let variable = name.replace('-', "_");
            run(self.scan, self.source, span, &format!("{variable}=\"{value}\""));
            value = format!("${{{variable}}}");
        }
        self.variables.insert(name.to_owned(), value);
    }

    /// The sum of the strings, commands and variables in an expression, in the shell's syntax.
    fn evaluate(&mut self, span: &Span, expression: &str) -> String {
        let tokens = regex!(r#"shell\(\s*(?:"([^"]*)"|'([^']*)')|`([^`]+)`|"([^"]*)"|'([^']*)'|([\w-]+)(\()?|/|#.*"#);
        let mut value = String::new();
        for token in tokens.captures_iter(expression) {
            let group = |index: usize| token.get(index).map(|group| group.as_str());
            let piece = match (group(1).or(group(2)).or(group(3)), group(6), group(7)) {
                (Some(command), ..) => format!("$({command})"),
                (_, Some("justfile_directory" | "source_directory"), Some(_)) => THIS_FOLDER.to_owned(),
                (_, Some("just_executable"), Some(_)) => "just".to_owned(),
                (_, Some(_), Some(_)) => UNKNOWN.to_string(),
                (_, Some(name), None) => self.variables.get(name).cloned().unwrap_or_else(|| format!("${{{name}}}")),
                _ if token[0].starts_with('#') => break,
                _ => group(4).or(group(5)).unwrap_or("/").to_owned(),
            };
            if !self.scan.can_afford(span, &Value::known(piece.as_str())) {
                break;
            }
            value.push_str(&piece);
        }
        value
    }

    fn filled(&mut self, span: &Span) -> String {
        let text = &self.source[span.clone()];
        let fill = |blank: &regex::Captures<'_>| self.evaluate(span, &blank[1]);
        regex!(r"\{\{(.*?)\}\}").replace_all(text, fill).into_owned()
    }

    fn recipe(&mut self, rule: &Rule) {
        let Some(body) = rule.body() else { return };
        // A recipe with a shebang is one script. In any other, each line has a shell of its own.
        if !self.source[body.clone()].starts_with("#!") {
            for line in &rule.lines {
                let command = self.filled(line);
                run(self.scan, self.source, line, &command);
            }
            return;
        }
        let before = &self.source[..body.start];
        let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
        let script = self.filled(&body);
        match Format::of("", &script) {
            Format::Code(language) if !matches!(language, Language::Shell | Language::Make | Language::Just) => {
                let script = script.replace(&format!("\n{indent}"), "\n");
                self.scan.nested(&body, &script, None, |scan| scan.code(language, &script));
            }
            _ => run(self.scan, self.source, &body, &script),
        }
    }
}
