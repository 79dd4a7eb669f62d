//! Whether each client can read a frontmatter's YAML. Their parsers differ, and three mend some lines and try again.

use granit_parser::{Options, Parser};
use rustc_hash::FxHashSet;

use super::data::{self, Node, Value};
use super::frontmatter::{Frontmatter, Problem};
use crate::policy::config::ClientId::{self, *};
use crate::text::{Span, regex};

/// Whether `client` fails to parse the frontmatter of `source`. It is not known of a client that was not run.
pub fn fails(client: ClientId, front: &Frontmatter, source: &str) -> bool {
    let yaml = &source[front.span.clone()];
    let is_in_doubt = match front.problem {
        None => yaml.contains(is_control) || yaml.lines().any(goes_on_at_the_margin),
        Some(Problem::Unquoted(_) | Problem::Invalid(_)) => true,
        _ => false,
    };
    let was_run = matches!(client, ClaudeCode | Codex | Gemini | Copilot | Opencode);
    is_in_doubt && was_run && !parses(client, yaml) && !parses(client, &mended(client, yaml))
}

/// Each key that stands a second time in one map, at any depth. Some parsers refuse that, and others keep the last.
pub fn repeated_keys(root: &Node) -> Vec<(&str, Span)> {
    let (mut found, mut open, mut seen) = (Vec::new(), vec![root], FxHashSet::default());
    while let Some(node) = open.pop() {
        if let Value::List(items) = &node.value {
            open.extend(items);
        }
        seen.clear();
        for (key, value) in node.entries() {
            found.extend(key.as_str().filter(|name| !seen.insert(*name)).map(|name| (name, key.span.clone())));
            open.push(value);
        }
    }
    found.sort_by_key(|(_, span)| span.start);
    found
}

/// What a value without quotes is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Text,
    Flag,
    Number,
    Date,
}

pub fn scalar(client: ClientId, bare: &str) -> Scalar {
    if matches!(bare, "true" | "True" | "TRUE" | "false" | "False" | "FALSE") {
        Scalar::Flag
    } else if !bare.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        Scalar::Text
    } else if bare.parse::<f64>().is_ok() {
        Scalar::Number
    } else if matches!(client, Gemini | Opencode) && regex!(r"\A[0-9]{4}-[0-9]{2}-[0-9]{2}\z").is_match(bare) {
        Scalar::Date
    } else {
        Scalar::Text
    }
}

/// Only a strict parser minds a quoted text or a bracketed list that is not indented.
fn goes_on_at_the_margin(line: &str) -> bool {
    let is_key = line.starts_with(char::is_alphabetic) && line.contains(':');
    !is_key && line.starts_with(|c: char| !c.is_whitespace() && !matches!(c, '#' | '-'))
}

fn is_control(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\u{85}')
}

fn parses(client: ClientId, yaml: &str) -> bool {
    match client {
        ClaudeCode => {
            let mut options = Options::default();
            options.strict_indentation = true;
            // It lets only a closing bracket stand at the margin.
            let yaml = yaml.replace(is_control, "").replace("\n]", "\n ]").replace("\n}", "\n }");
            data::yaml(&yaml, 0).is_ok() && Parser::new_from_str_with_options(&yaml, options).all(|event| event.is_ok())
        }
        _ if yaml.contains(is_control) => false,
        // Its parser passes over tabs at the start of a line.
        Opencode => data::yaml(&regex!(r"(?m)^\t+").replace_all(yaml, ""), 0).is_ok(),
        _ => data::yaml(yaml, 0).is_ok(),
    }
}

/// The YAML as the client has it on its second try. A value that it would quote is left out.
fn mended(client: ClientId, yaml: &str) -> String {
    let mend = |line: &str| {
        let (key, value) = line.split_once(": ").map(|(key, value)| (key, value.trim()))?;
        match client {
            ClaudeCode if claude_quotes(key, value) => Some(format!("{key}: \"\"")),
            Codex if codex_quotes(value) => Some(format!("{key}: \"\"")),
            Opencode if opencode_makes_a_block(key, value) => Some(format!("{key}: |-\n  text")),
            _ => None,
        }
    };
    let mended: String = yaml.lines().map(|line| mend(line).unwrap_or_else(|| line.to_owned()) + "\n").collect();
    match client {
        ClaudeCode => regex!(r"(?m)^\t+")
            .replace_all(&mended, |tabs: &regex::Captures<'_>| "  ".repeat(tabs[0].len()))
            .into_owned(),
        _ => mended,
    }
}

fn is_quoted(value: &str) -> bool {
    ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote))
}

fn claude_quotes(key: &str, value: &str) -> bool {
    let is_special = value.contains(['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`']);
    regex!(r"\A[A-Za-z_-]+\z").is_match(key) && !is_quoted(value) && (is_special || value.contains(": "))
}

fn codex_quotes(value: &str) -> bool {
    let value = value.split(" #").next().unwrap_or(value);
    let is_false_flow = || value.starts_with(['[', '{', '@', '`']) && data::yaml(value, 0).is_err();
    !value.starts_with(['|', '>', '"', '\'']) && (value.contains(": ") || is_false_flow())
}

fn opencode_makes_a_block(key: &str, value: &str) -> bool {
    regex!(r"\A[A-Za-z_]\w*\z").is_match(key) && !is_quoted(value) && value.contains(':')
}
