//! Our side of `bench/parsers.py`, which compares the shell and script parsers with real ones.

use serde_json::{Value, json};

use super::Language;
use super::script::{self, Node, NodeKind};
use super::shell::{self, Pipeline, Word, WordPart};
use crate::text::UNKNOWN;

/// The last name in what each call calls, or the empty string if it has none.
fn calls(code: &str, language: Language) -> Vec<String> {
    let Some(tree) = script::parse(code, language).tree else { return Vec::new() };
    let name = |call: &Node| {
        let called = tree.child(call, 0);
        let name = if called.kind == NodeKind::Member { tree.child(called, 1) } else { called };
        if matches!(name.kind, NodeKind::Name | NodeKind::Key) { tree.text(name) } else { "" }.to_owned()
    };
    let mut calls: Vec<&Node> = tree.nodes().iter().filter(|node| node.kind == NodeKind::Call).collect();
    calls.sort_by_key(|call| call.span().end);
    calls.into_iter().map(name).collect()
}

/// The words of each command, at any depth.
fn commands(pipelines: &[Pipeline]) -> Vec<Vec<String>> {
    let spell = |word: &Word| {
        let parts = word.parts.iter().map(|part| match part {
            WordPart::Text(text) => text.to_string(),
            _ => UNKNOWN.to_string(),
        });
        parts.collect()
    };
    let mut all = Vec::new();
    for command in pipelines.iter().flatten() {
        if !command.is_function {
            all.push(command.words.iter().map(spell).collect());
        }
        all.extend(commands(&command.group));
        let words = command.words.iter().chain(command.redirects.iter().map(|(_, word)| word));
        for part in words.flat_map(|word| &word.parts) {
            if let WordPart::Output(inner) = part {
                all.extend(commands(inner));
            }
        }
    }
    all
}

fn found(language: &str, code: &str) -> Value {
    match Language::named(language) {
        Some(Language::Shell) | None => json!(commands(&shell::parse(code, false).pipelines)),
        Some(Language::JavaScript) => {
            json!(Vec::from_iter(script::parse(code, Language::JavaScript).tree.map(|_| "parsed")))
        }
        Some(language) => json!(calls(code, language)),
    }
}

/// `SKILLTRIAGE_PARSE` may name a JSON file of `[language, code]` pairs, which is replaced by what is found in each.
#[test]
fn calls_and_commands_are_listed() {
    assert_eq!(found("python", "a.b(c())[0]()"), json!(["c", "b", ""]));
    assert_eq!(found("shell", "a $(b c) | d"), json!([["a", UNKNOWN], ["b", "c"], ["d"]]));

    if let Some(path) = std::env::var_os("SKILLTRIAGE_PARSE") {
        let sources: Vec<(String, String)> = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let answers: Value = sources.iter().map(|(language, code)| found(language, code)).collect();
        std::fs::write(path, answers.to_string()).unwrap();
    }
}
