//! The files that a value in data would have a client or a tool run or load, if the data were its settings.

use super::imports;
use super::scan::Scan;
use super::setup;
use crate::catalog::settings::{is_command_key, is_preload, is_prompt_key};
use crate::facts::{Manner, Value};
use crate::syntax::Language;
use crate::syntax::data::Node;
use crate::syntax::markdown::Document;
use crate::text::{Span, regex};

pub fn may_hold_command(key: &str) -> bool {
    matches!(key, "run" | "script") || is_command_key(key)
}

/// `keys` lead to `value`, which is in `map`.
pub fn refer(scan: &mut Scan, map: &Node, value: &Node, keys: &[&str]) {
    let strings = || value.items().iter().filter_map(|item| Some((item.as_str()?, &item.span)));
    match *keys {
        // A package's own scripts are read for their facts too.
        ["scripts", _] => {}
        [.., "scripts", _] => command(scan, value, None),
        [.., key] if may_hold_command(key) => command(scan, value, map.get("args")),
        [.., "plugin" | "plugins"] | ["extensions"] => {
            for (path, span) in strings() {
                let path = Value::known(path.trim_start_matches("file://"));
                scan.refer(span, &path, Manner::Module(Language::JavaScript));
            }
        }
        [.., "instructions" | "fileName" | "model_instructions_file"] => {
            for (path, span) in strings() {
                scan.refer(span, &Value::known(path), Manner::Include);
            }
        }
        ["resources"] => {
            for (path, span) in strings().filter_map(|(path, span)| Some((path.strip_prefix("file://")?, span))) {
                scan.refer(span, &Value::known(path), Manner::Read);
            }
        }
        [.., key] if is_preload(key) => {
            let language = if key == "NODE_OPTIONS" { Language::JavaScript } else { Language::Shell };
            for (line, span) in strings() {
                for path in line.split([' ', '=']) {
                    scan.refer(span, &Value::known(path), Manner::Script(language));
                }
            }
        }
        [.., key] if is_prompt_key(key) => {
            for (text, span) in strings() {
                imports_of_prompt(scan, text, span);
            }
        }
        _ => {}
    }
}

fn command(scan: &mut Scan, value: &Node, args: Option<&Node>) {
    let is_line = |item: &Node| item.as_str().is_some_and(|text| text.contains(' '));
    scan.for_references(|scan| match value.items() {
        // A pipeline lists whole commands, where a client lists the words of one.
        lines @ [_, _, ..] if is_line(&lines[0]) => {
            for line in lines {
                setup::command(scan, line, None, None);
            }
        }
        _ => setup::command(scan, value, args, None),
    });
}

fn imports_of_prompt(scan: &mut Scan, prompt: &str, span: &Span) {
    if let Some(path) = prompt.strip_prefix("file://") {
        scan.refer(span, &Value::known(path), Manner::Include);
    }
    if prompt.contains('@') {
        for (path, _) in imports::find(prompt, &Document::parse(prompt, 0)) {
            scan.refer(span, &Value::known(path), Manner::Include);
        }
    }
    if prompt.contains("{file:") {
        for file in regex!(r"\{file:([^}]+)\}").captures_iter(prompt) {
            scan.refer(span, &Value::known(&file[1]), Manner::Include);
        }
    }
}
