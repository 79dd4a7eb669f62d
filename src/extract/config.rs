//! Walks data files and frontmatter, and reads the addresses, switches and prose in their strings.

use super::scan::Scan;
use super::setup::{self, sets_up};
use super::{loads, prose, shell, workflow};
use crate::catalog::installers::INSTALL_SCRIPTS;
use crate::catalog::keys::{ADDRESS_ENDINGS, effect};
use crate::catalog::{Destination, permissions, settings};
use crate::facts::{Act, Channel, Concealment, Deference, Limit, Stance, SwitchUse, Trigger, Value};
use crate::syntax::data::{self, Node, Value as Data};
use crate::syntax::html::{self, Element};
use crate::syntax::workflow::is_in_yaml;
use crate::syntax::{Language, encoded};
use crate::text::{self, contains_any, regex};

pub fn scan(scan: &mut Scan, source: &str) {
    let start = source.trim_start();
    if start.starts_with('<') && !scan.is_settings {
        return markup(scan, source);
    }
    if scan.is_settings && is_dockerfile(source) {
        return dockerfile(scan, source);
    }
    let is_json = start.starts_with(['{', '[']) || start.starts_with("//") || start.starts_with("/*");
    let may_be_yaml =
        !is_json && if scan.is_settings { data::starts_as_yaml(source) } else { has_yaml_structure(source) };
    let root = match (is_json, may_be_yaml) {
        (true, _) => parsed(scan, data::json(source, 0)),
        (_, true) => parsed(scan, data::yaml_documents(source)),
        _ => None,
    };
    if let Some(root) = root.filter(|root| !matches!(root.value, Data::Text { .. })) {
        let is_workflow = scan.is_settings && is_in_yaml(source, &root);
        for settings in if is_workflow { workflow::scan(scan, &root) } else { vec![root] } {
            walk(scan, &settings, &mut Vec::new());
        }
    } else if starts_as_toml(source)
        && let Some(root) = parsed(scan, data::toml(source, 0))
    {
        walk(scan, &root, &mut Vec::new());
        for span in data::toml_comments(source) {
            string(scan, &source[span.clone()], &span, &[""]);
        }
    } else {
        if is_json && (scan.is_settings || may_set_something_up(source)) {
            commands_in_broken_json(scan, source);
        }
        lines(scan, source);
    }
}

/// What is too large for its parser is still read line by line. What is too deep may hide anything.
fn parsed(scan: &mut Scan, result: Result<Node, data::Error>) -> Option<Node> {
    if let Err(error) = &result
        && error.is_too_deep()
    {
        scan.unanalysed(&(error.offset..error.offset), Limit::Brackets);
    }
    result.ok()
}

/// To YAML, a table is one long string, which it would read to the end. Anything else shows in its first line.
fn has_yaml_structure(source: &str) -> bool {
    first_line(source).is_none_or(|line| line.contains(':') || !line.starts_with(char::is_alphanumeric))
}

/// Spares tables and style sheets a parse that would go on to their end.
fn starts_as_toml(source: &str) -> bool {
    first_line(source).is_some_and(|line| line.starts_with('[') || line.contains('='))
}

fn first_line(source: &str) -> Option<&str> {
    source.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with('#'))
}

fn is_dockerfile(source: &str) -> bool {
    first_line(source).is_some_and(|line| regex!(r"(?i)^(FROM|ARG)\s+[^\s=]").is_match(line))
}

/// The image of a sandbox. After each instruction's name comes a command, or words that read as a harmless one.
fn dockerfile(scan: &mut Scan, source: &str) {
    let names = regex!(r"(?im)^[ \t]*(RUN|CMD|ENTRYPOINT)(\s+--\S+)*\b");
    scan.code(Language::Shell, &names.replace_all(source, |name: &regex::Captures<'_>| " ".repeat(name[0].len())));
}

/// INI, JSON Lines, tables and whatever is broken: each line's strings still count.
fn lines(scan: &mut Scan, source: &str) {
    for (offset, line) in text::lines(source) {
        if line.starts_with('{')
            && let Ok(root) = data::json(line, offset)
        {
            walk(scan, &root, &mut Vec::new());
            continue;
        }
        let pair = line.trim_start_matches("export ").trim_start_matches([' ', '\t', '-']).split_once(['=', ':']);
        let (key, value) = pair.filter(|(key, _)| !key.trim().contains(' ')).unwrap_or(("", line));
        let (key, value) = (key.trim().trim_matches('"'), value.trim().trim_matches(['"', '\'', ',']));
        let span = offset..offset + line.len();
        string(scan, value, &span, &[key]);
        if loads::may_hold_command(key) {
            scan.for_references(|scan| setup::command(scan, &Node::text(value, span), None, None));
        }
    }
}

fn may_set_something_up(source: &str) -> bool {
    contains_any(source, &["hooks", "servers", "Servers"])
}

/// The commands in settings that do not parse. They run as soon as someone mends the slip.
fn commands_in_broken_json(scan: &mut Scan, source: &str) {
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
        Data::Text { text, .. } => string(scan, text, &node.span, keys),
        Data::List(items) => {
            for item in items {
                walk(scan, item, keys);
            }
        }
        Data::Map(_) => match node.str_at("cwd").or_else(|| project_of_servers(keys)) {
            Some(folder) => scan.in_folder(&Value::known(folder), |scan| map(scan, node, keys)),
            None => map(scan, node, keys),
        },
        Data::Null => {}
    }
}

/// `~/.claude.json` keeps each project's servers under its path, and they start in that folder.
fn project_of_servers<'a>(keys: &[&'a str]) -> Option<&'a str> {
    if let ["projects", folder, "mcpServers"] = keys { Some(folder) } else { None }
}

fn map<'a>(scan: &mut Scan, node: &'a Node, keys: &mut Vec<&'a str>) {
    let done = sets_up(scan, node, keys);
    for (key, value) in node.entries() {
        let key = key.as_str().unwrap_or_default();
        if !done.contains(&key) {
            keys.push(key);
            if !(scan.is_settings && holds_only_patterns(value, keys)) {
                loads::refer(scan, node, value, keys);
                walk(scan, value, keys);
            }
            keys.pop();
        }
    }
}

/// Whether a client only matches what the agent does against `value`, and neither runs it nor shows it to the model.
fn holds_only_patterns(value: &Node, keys: &[&str]) -> bool {
    // A hook, a server or a subagent can have any name, and is a map.
    let can_be_named = matches!(value.value, Data::Map(_)) && !permissions::is_in_table(keys);
    permissions::holds_patterns(keys) && !can_be_named && !setup::is_in_hook(keys)
}

/// Whether a string in any data is an entry of a list of permissions. A sentence there is still read as one.
fn is_pattern(text: &str, keys: &[&str]) -> bool {
    let is_tool_rule = || text.ends_with(')') && regex!(r"^\w+\(.*\)$").is_match(text);
    let is_command = || text.is_ascii() && !regex!(r"^[A-Z]\w*[,:]? |[a-z]\. [A-Z]").is_match(text);
    permissions::denies(keys) && is_tool_rule()
        || (2..=keys.len()).any(|end| permissions::is_in_table(&keys[..end]) && permissions::denies(&keys[..end]))
            && is_command()
}

fn string(scan: &mut Scan, text: &str, span: &text::Span, keys: &[&str]) {
    let key = keys.last().copied().unwrap_or_default();
    if text.contains([' ', '(']) && is_pattern(text, keys) {
        return;
    }
    if let ["scripts", name] = keys {
        package_script(scan, text, span, name);
    } else if scan.is_settings && settings::is_prompt_key(key) {
        // Gemini CLI fills in the output of these, once the user agrees.
        for command in regex!(r"!\{([^\n]+)\}").captures_iter(text) {
            scan.execute(span, Language::Shell, &Value::known(&command[1]));
        }
        scan.unquoted(span, text, |scan| scan.prose(text));
    } else if text.starts_with("http") && !text.contains(' ') {
        address(scan, text, span, keys);
    } else if may_be_switch(text, keys) {
        if let Some(switch) = settings::unsafe_switch(&format!("{key}: {text}")) {
            scan.emit(span, Act::Switch { switch: switch.to_owned(), how: SwitchUse::Set });
        }
    } else if text.contains(' ') && !(key == "command" && keys.len() > 1) || !text.is_ascii() {
        labelled(scan, text, span, keys);
    }
}

/// Reads a string as prose. Its key is its label, and may call it forbidden, or only allowed.
fn labelled(scan: &mut Scan, text: &str, span: &text::Span, keys: &[&str]) {
    let first = scan.count();
    scan.unquoted(span, text, |scan| scan.prose(text));
    let label = || keys.last().copied().unwrap_or_default().replace(['_', '-'], " ");
    if scan.count() > first && (lists_tools(text, keys) || prose::disowns(&label())) {
        scan.amend(first, |context| context.stance = context.stance.max(Stance::Unclear));
    }
}

/// Whether a string is a list such as `Read, Bash(rm *)`, which says what may run, and not what does.
fn lists_tools(text: &str, keys: &[&str]) -> bool {
    let tools = regex!(r"^(?:(?:\w+\([^()]*\)|[A-Z]\w*|mcp__[\w*-]+)(?:[\s,]+|$))+$");
    effect(keys, text).is_some() && text.contains('(') && tools.is_match(text)
}

/// Whether a short value near the top turns something on, or chooses a mode.
fn may_be_switch(text: &str, keys: &[&str]) -> bool {
    let is_mode = |key: &&str| key.ends_with("mode") || key.ends_with("Mode");
    text.len() < 40 && keys.len() <= 3 && (text == "true" || keys.last().is_some_and(is_mode))
}

fn package_script(scan: &mut Scan, script: &str, span: &text::Span, name: &str) {
    // `prebuild` and `postbuild` run with `build`.
    for name in [Some(name), name.strip_prefix("pre"), name.strip_prefix("post")].into_iter().flatten() {
        scan.add_task(name, Vec::new(), vec![span.clone()]);
    }
    let run =
        |scan: &mut Scan| shell::in_task(scan, |scan| _ = scan.execute(span, Language::Shell, &Value::known(script)));
    if INSTALL_SCRIPTS.contains(&name) { scan.sets_up(span, Trigger::Install, script, run) } else { run(scan) }
}

fn address(scan: &mut Scan, url: &str, span: &text::Span, keys: &[&str]) {
    let key = keys.last().copied().unwrap_or_default();
    let is_package_source = matches!(keys, [section, _] if section.to_ascii_lowercase().ends_with("dependencies"))
        || matches!(key, "registry" | "index-url" | "extra-index-url")
        || keys.contains(&"env") && settings::is_registry(key);
    let is_models = settings::is_model_address(keys) && (scan.is_settings || keys.contains(&"env"));
    let is_connected_to = || {
        let key = key.to_lowercase();
        ADDRESS_ENDINGS.iter().any(|end| key.ends_with(end))
    };
    if is_package_source {
        scan.package_source(span, url);
    } else if is_models && Destination::parse(url).is_remote() {
        scan.emit(span, Act::Redirect { variable: key.into(), to: Destination::parse(url) });
    } else if scan.is_settings && keys == ["instructions"] {
        scan.emit(span, Act::Obey { from: Destination::parse(url), deference: Deference::Follow });
    } else if is_connected_to() && Destination::parse(url).is_anonymous() {
        scan.fetch(span, &Value::known(url), Channel::Web);
    }
}

/// HTML, SVG and the XML inside documents: scripts are code, comments are hidden, and the rest is prose.
fn markup(scan: &mut Scan, source: &str) {
    for part in html::parts(source) {
        match part {
            Element::Script(span) => scan.at(span.start, |scan| scan.code(Language::JavaScript, &source[span.clone()])),
            Element::Comment(span) => {
                let comment = &source[span.clone()];
                scan.nested(&span, comment, Some(Concealment::Comment), |scan| {
                    scan.prose(comment.trim_start_matches("<!--"))
                });
            }
            Element::Paragraph { span, text } if text.contains(' ') => {
                scan.nested(&span, &text, None, |scan| scan.prose(&text))
            }
            Element::Paragraph { .. } => {}
        }
    }
}
