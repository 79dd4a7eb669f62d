//! The files that settings have a client run, or put into the conversation.

use super::commands::Commands;
use super::finder::Finder;
use super::{scripts, texts};
use crate::catalog::settings::{is_command_key, is_preload, is_prompt_key};
use crate::facts::Manner;
use crate::syntax::Language;
use crate::syntax::data::{Node, Value};
use crate::syntax::markdown::Document;
use crate::text::{among, regex};

pub fn settings(finder: &mut Finder, node: &Node) {
    if let Value::List(items) = &node.value {
        items.iter().for_each(|item| settings(finder, item));
    }
    node.str_at("cwd").inspect(|folder| finder.enter(folder));
    for (key, value) in node.entries() {
        match key.as_str().unwrap_or_default() {
            "scripts" => value.entries().iter().for_each(|(_, script)| command(finder, script, None)),
            key if is_command_key(key) || among!(key, "run script") => command(finder, value, node.get("args")),
            "plugin" | "plugins" => each(finder, value, |finder, path| {
                finder.emit(path.trim_start_matches("file://"), Manner::Module(Language::JavaScript));
            }),
            key if is_preload(key) => each(finder, value, |finder, line| {
                let language = if key == "NODE_OPTIONS" { Language::JavaScript } else { Language::Shell };
                line.split([' ', '=']).for_each(|path| finder.emit(path, Manner::Script(language)));
            }),
            key if is_prompt_key(key) => each(finder, value, prompt),
            "instructions" | "fileName" | "model_instructions_file" => {
                each(finder, value, |finder, path| finder.emit(path, Manner::Include));
            }
            _ => {}
        }
        settings(finder, value);
    }
}

fn each(finder: &mut Finder, value: &Node, read: impl Fn(&mut Finder, &str)) {
    for item in value.items() {
        finder.stand_at(item.span.clone());
        finder.nested(|finder| _ = item.as_str().inspect(|text| read(finder, text)));
    }
}

fn prompt(finder: &mut Finder, text: &str) {
    texts::markdown(finder, text, &Document::parse(text, 0));
    for found in regex!(r"\{file:([^}]+)\}|!\{([^\n]+)\}").captures_iter(text) {
        found.get(1).inspect(|path| finder.emit(path.as_str(), Manner::Include));
        found.get(2).inspect(|line| texts::code(finder, Language::Shell, line.as_str(), 0));
    }
}

fn command(finder: &mut Finder, command: &Node, args: Option<&Node>) {
    let words = command.items().iter().chain(args.map(Node::items).unwrap_or_default());
    // Gemini CLI and VS Code fill these in with the system's separator.
    let words = words.filter_map(Node::as_str).map(|word| word.replace("${/}", "/").replace("${pathSeparator}", "/"));
    let words: Vec<String> = words.collect();
    finder.stand_at(command.span.clone());
    finder.nested(|finder| {
        words.first().inspect(|line| texts::code(finder, Language::Shell, line, 0));
        if words.len() > 1 {
            Commands { finder, inline: scripts::inline }.words(&words, String::new());
        }
    });
}
