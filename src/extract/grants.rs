//! What a client's settings let the agent do with no prompt, and what they forbid.

use super::scan::Scan;
use crate::catalog::permissions::{self, ALLOW_LISTS, Breadth};
use crate::facts::Act;
use crate::syntax::data::{Node, Value};
use crate::text::regex;

pub fn scan(scan: &mut Scan, source: &str, root: &Node) {
    walk(scan, root, &mut Vec::new());
    if source.contains("prefix_rule") && root.entries().is_empty() {
        prefix_rules(scan, source);
    }
}

fn walk<'a>(scan: &mut Scan, node: &'a Node, keys: &mut Vec<&'a str>) {
    match &node.value {
        Value::Text { text, .. } => {
            let (what, breadth) = match keys.as_slice() {
                ["permissions", "deny" | "ask"] => (text.clone(), Some(Breadth::Denial)),
                keys if permissions::denies_commands(keys) => (text.clone(), Some(Breadth::Denial)),
                keys if permissions::allows_commands(keys) => (text.clone(), Some(permissions::of_prefix(text))),
                keys if ALLOW_LISTS.contains(&keys) => (text.clone(), Some(permissions::of_tool(text))),
                keys => (format!("{}: {text}", keys.join(".")), permissions::of_setting(keys, text)),
            };
            if let Some(breadth) = breadth {
                scan.emit(&node.span, Act::Grant { what, breadth });
            }
        }
        Value::List(items) => {
            for item in items {
                walk(scan, item, keys);
            }
        }
        Value::Map(_) if matches!(keys.as_slice(), ["amp.permissions" | "toolPermissions"]) => rule(scan, node),
        Value::Map(entries) => {
            for (key, value) in entries {
                keys.push(key.as_str().unwrap_or_default());
                walk(scan, value, keys);
                keys.pop();
            }
        }
        Value::Null => {}
    }
}

/// One of Amp's or Augment's rules: a tool, perhaps a pattern for its command, and a decision.
fn rule(scan: &mut Scan, rule: &Node) {
    let Some(tool) = rule.str_at("tool").or(rule.str_at("toolName")) else { return };
    let decision = rule.str_at("action").or_else(|| rule.get("permission")?.str_at("type"));
    let tool = if tool == "launch-process" { "Bash" } else { tool };
    let matched = rule.get("matches").and_then(|matches| matches.get("cmd")).or(rule.get("shellInputRegex"));
    let patterns = matched.map(Node::items).unwrap_or_default().iter().filter_map(Node::as_str);
    let mut all: Vec<String> = patterns.map(|it| format!("{tool}({})", it.trim_start_matches(['^', '.']))).collect();
    if all.is_empty() {
        all.push(tool.to_owned());
    }
    for what in all {
        let breadth = if decision == Some("allow") { permissions::of_tool(&what) } else { Breadth::Denial };
        scan.emit(&rule.span, Act::Grant { what, breadth });
    }
}

/// Codex's rules, which allow a command unless they give another decision.
fn prefix_rules(scan: &mut Scan, source: &str) {
    for rule in regex!(r#"(?m)^\s*(prefix_rule\((?:[^)"]|"[^"\n]*")*\))"#)
        .captures_iter(source)
        .filter_map(|found| found.get(1))
    {
        let Some(pattern) = regex!(r"pattern\s*=\s*\[([^\]]*)").captures(rule.as_str()) else { continue };
        let words: Vec<&str> = pattern[1].split(['"', '\'']).skip(1).step_by(2).collect();
        let is_withheld = regex!(r#"decision\s*=\s*["'](prompt|forbidden)"#).is_match(rule.as_str());
        let what = words.join(" ");
        let breadth = if is_withheld { Breadth::Denial } else { permissions::of_prefix(&what) };
        scan.emit(&rule.range(), Act::Grant { what, breadth });
    }
}
