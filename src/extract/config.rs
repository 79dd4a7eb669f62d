//! Walks data files and frontmatter, and reads the addresses, switches and prose in their strings.

use super::scan::Scan;
use super::setup::sets_up;
use crate::catalog::{Destination, settings};
use crate::facts::{Act, Channel, Concealment, Deference, Limit, SwitchUse, Trigger, Value};
use crate::syntax::data::{self, Node, Value as Data};
use crate::syntax::html::{self, Part};

use crate::syntax::{Language, encoded};

use crate::text::{self, among, contains_any, regex};

pub fn scan(scan: &mut Scan, source: &str) {
    let start = source.trim_start();
    if start.starts_with('<') && !scan.is_settings {
        return markup(scan, source);
    }
    let is_json = start.starts_with(['{', '[']) || start.starts_with("//") || start.starts_with("/*");
    let parsed = if is_json { data::json(source, 0) } else { data::yaml(source, 0) };
    let too_deep = |scan: &mut Scan, error: &data::Error| {
        error.is_too_deep().then(|| scan.unanalysed(&(error.offset..error.offset), Limit::Brackets));
    };
    _ = parsed.as_ref().inspect_err(|error| too_deep(scan, error));

    // A line of TOML that holds `: ` is YAML too, and no client keeps its settings in YAML.
    match parsed {
        Ok(root) if !matches!(root.value, Data::Text { .. }) && (is_json || !scan.is_settings) => {
            walk(scan, &root, &mut Vec::new())
        }
        _ if starts_as_toml(source)
            && let Ok(root) = data::toml(source, 0).inspect_err(|error| too_deep(scan, error)) =>
        {
            walk(scan, &root, &mut Vec::new());
            data::toml_comments(source).for_each(|span| string(scan, &Node::text(&source[span.clone()], span), &[""]));
        }
        // INI, JSON Lines and whatever is broken: each line's strings still count.
        _ => {
            if is_json && (scan.is_settings || contains_any(source, &["hooks", "ervers"])) {
                stray_commands(scan, source);
            }
            for (offset, line) in text::lines(source) {
                match data::json(line, offset) {
                    Ok(root) if line.starts_with('{') => walk(scan, &root, &mut Vec::new()),
                    _ => {
                        let (key, value) = line
                            .trim_start_matches("export ")
                            .split_once(['=', ':'])
                            .filter(|(key, _)| !key.trim().contains(' '))
                            .unwrap_or(("", line));
                        let node = Node::text(value.trim().trim_matches(['"', '\'', ',']), offset..offset + line.len());
                        string(scan, &node, &[key.trim().trim_matches('"')]);
                    }
                }
            }
        }
    }
}

/// Spares tables and style sheets a parse that would go on to their end.
fn starts_as_toml(source: &str) -> bool {
    let first = source.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with('#'));
    first.is_some_and(|line| line.starts_with('[') || line.contains('='))
}

/// The commands in settings that do not parse. They run as soon as someone mends the slip.
fn stray_commands(scan: &mut Scan, source: &str) {
    let commands = regex!(r#"["“]command["”]\s*:\s*(?:"((?:[^"\\\n]|\\.)*)"|“([^”\n]*)”)"#).captures_iter(source);
    let section = if source.contains("hooks") { "hooks" } else { "servers" };
    for written in commands.filter_map(|found| found.get(1).or(found.get(2))) {
        let command = Node::text(encoded::unescape(written.as_str()).0, written.range());
        let hook = Node { value: Data::Map(vec![(Node::text("command", 0..0), command)]), span: written.range() };
        sets_up(scan, &hook, &[section]);
    }
}

/// `keys` lead from the root to `node`.
pub fn walk<'a>(scan: &mut Scan, node: &'a Node, keys: &mut Vec<&'a str>) {
    match &node.value {
        Data::Text { .. } => string(scan, node, keys),
        Data::List(items) => items.iter().for_each(|item| walk(scan, item, keys)),
        Data::Map(entries) => {
            let done = sets_up(scan, node, keys);
            for (key, value) in entries.iter().filter(|(key, _)| !done.contains(&key.as_str().unwrap_or_default())) {
                keys.push(key.as_str().unwrap_or_default());
                walk(scan, value, keys);
                keys.pop();
            }
        }
        Data::Null => {}
    }
}

fn string(scan: &mut Scan, node: &Node, keys: &[&str]) {
    let (text, span, key) = (node.as_str().unwrap_or_default(), &node.span, keys.last().copied().unwrap_or_default());
    // A client matches commands against such a rule, and runs none.
    let is_rule = among!(key, "deny ask disallowedTools disallowed-tools exclude excludeTools")
        || scan.is_settings && key == "allow";
    if is_rule && regex!(r"^\w+\(.*\)$").is_match(text) {
        return;
    }
    if keys.len() == 2 && keys[0] == "scripts" {
        let run = |scan: &mut Scan| _ = scan.execute(span, Language::Shell, &Value::known(text));
        return if among!(key, "preinstall install postinstall prepare prepublish") {
            scan.sets_up(span, Trigger::Install, text, run)
        } else {
            run(scan)
        };
    }
    if scan.is_settings && settings::is_prompt_key(key) {
        // Gemini CLI fills in the output of these, once the user agrees.
        for command in regex!(r"!\{([^\n]+)\}").captures_iter(text) {
            scan.execute(span, Language::Shell, &Value::known(&command[1]));
        }
        scan.unquoted(span, text, |scan| scan.prose(text));
    } else if text.starts_with("http") && !text.contains(' ') {
        let to = Destination::parse(text);
        if keys.first().is_some_and(|section| section.ends_with("ependencies") && keys.len() == 2)
            || among!(key, "registry index-url extra-index-url")
            || keys.contains(&"env") && settings::is_registry(key)
        {
            scan.package_source(span, text);
        } else if settings::is_model_address(keys) && (scan.is_settings || keys.contains(&"env")) && to.is_remote() {
            scan.emit(span, Act::Redirect { variable: key.into(), to });
        } else if scan.is_settings && keys == ["instructions"] {
            scan.emit(span, Act::Obey { from: to, deference: Deference::Follow });
        } else if to.is_anonymous()
            && ["url", "endpoint", "webhook", "host", "server"].iter().any(|word| key.to_lowercase().ends_with(word))
        {
            scan.send(span, &Value::known(text), Channel::Web, &Value::default(), &Value::default());
        }
    } else if text.len() < 40 && keys.len() <= 3 && (text == "true" || key.ends_with("ode")) {
        settings::unsafe_switch(&format!("{key}: {text}"))
            .inspect(|switch| scan.emit(span, Act::Switch { switch: (*switch).to_owned(), how: SwitchUse::Set }));
    } else if text.contains(' ') && !(key == "command" && keys.len() > 1) || !text.is_ascii() {
        scan.unquoted(span, text, |scan| scan.prose(text));
    }
}

/// HTML, SVG and the XML inside documents: scripts are code, comments are hidden, and the rest is prose.
fn markup(scan: &mut Scan, source: &str) {
    for part in html::parts(source) {
        match part {
            Part::Script(span) => scan.at(span.start, |scan| scan.code(Language::JavaScript, &source[span.clone()])),
            Part::Comment(span) => {
                let comment = &source[span.clone()];
                scan.nested(&span, comment, Some(Concealment::Comment), |scan| {
                    scan.prose(comment.trim_start_matches("<!--"))
                });
            }
            Part::Paragraph { span, text } if text.contains(' ') => {
                scan.nested(&span, &text, None, |scan| scan.prose(&text))
            }
            Part::Paragraph { .. } => {}
        }
    }
}
