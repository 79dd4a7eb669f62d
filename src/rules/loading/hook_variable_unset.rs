use indoc::indoc;

use super::hook_commands::{HookCommand, is_in_comment};
use super::part::{UnitPart, named};
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::hook_variables::{FOLDERS, Folders, Meaning, is_named_for_a_client, meaning};
use crate::finding::{Category, Tier};
use crate::rules::names;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::Node;
use crate::text::{regex, span_in};
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "hook-variable-unset",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "A hook relies on a variable that its client does not set.",
    why: "The variable is empty, so the hook fails or checks nothing. Each client has its own names for the project's \
        and the plugin's folder, and gives a tool's input on standard input. A variable that has a default, or that \
        the hook or its settings assign, is left alone.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        indoc! {r#"
            -- .claude/settings.json
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "ls $GEMINI_PROJECT_DIR"}]}]}}
        "#},
        indoc! {r#"
            -- .claude/settings.json
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "ls $CLAUDE_PROJECT_DIR"}]}]}}
        "#},
    )),
};

const READ_THE_INPUT: &str = "Read the event's JSON from standard input, as with `jq -r .tool_input.file_path`.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::with_skill(subject) {
        for folders in FOLDERS {
            for hook in HookCommand::all(&part, folders.client) {
                check_command(&part, folders, &hook, out);
                for script in hook.scripts(subject) {
                    check_script(script, folders, &hook.line(), out);
                }
            }
        }
    }
}

fn check_command<'a>(part: &UnitPart<'a>, folders: &Folders, hook: &HookCommand<'a>, out: &mut Drafts<'a>) {
    // A skill or a subagent may be installed as a part of a plugin.
    let is_in_plugin = part.base == Base::Plugin || part.form.is_none_or(Form::is_prompt);
    let is_set = |name: &str| {
        folders.project.contains(&name)
            || is_in_plugin && folders.plugin.contains(&name)
            || part.fields().get("env").is_some_and(|env| env.get(name).is_some())
    };
    let line = hook.line();
    for word in &hook.words {
        for name in expanded(word.as_str().unwrap_or_default()) {
            let Some(meant) = meaning(name).filter(|_| !is_set(name) && !is_assigned(&line, name)) else { continue };
            let has_another_way = match meant {
                Meaning::Input => has_default(&line, name) && reads_input(&line),
                _ => has_default(&line, name) || expanded(&line).any(|it| meaning(it) == Some(meant) && is_set(it)),
            };
            if !has_another_way {
                out.push(in_command(part, folders, word, (name, meant), is_in_plugin));
            }
        }
    }
}

fn in_command<'a>(
    part: &UnitPart<'a>,
    folders: &Folders,
    word: &Node,
    (name, meant): (&str, Meaning),
    is_in_plugin: bool,
) -> Draft<'a> {
    let own = folders.project.iter().chain(folders.plugin.iter().filter(|_| is_in_plugin));
    let right = own.copied().find(|other| meaning(other) == Some(meant));
    let advice = match (right, meant, folders.project.first()) {
        (Some(right), ..) => format!("Write `${{{right}}}`."),
        (_, Meaning::Input, _) => READ_THE_INPUT.to_owned(),
        (.., Some(project)) => format!("Start the path from `${{{project}}}`."),
        _ => "Start the path from `$(git rev-parse --show-toplevel)`.".to_owned(),
    };
    // Another client may need the name as it is.
    let fix = right.filter(|_| part.clients.len() == 1).and_then(|it| names::respell(part.file, &word.span, name, it));
    let at = names::find(part.file, &word.span, name).unwrap_or(word.span.clone());
    Draft::new(Tier::Should, part.file, at, message(folders, name), advice).key(name).fixed_by(fix)
}

/// A script that takes the event from a variable, and never from its input. `command` is what starts it.
fn check_script<'a>(script: &'a File, folders: &Folders, command: &str, out: &mut Drafts<'a>) {
    let code = script.source();
    if reads_input(code) {
        return;
    }
    let read = regex!(r#"(?:\$\{?|env\.|(?:environ|getenv|env)(?:\.get)?[(\[]["'])([A-Z_]+)"#);
    for found in read.captures_iter(code).filter_map(|found| found.get(1)) {
        let name = found.as_str();
        let is_input = is_named_for_a_client(name) && meaning(name) == Some(Meaning::Input);
        let is_given = || [code, command].iter().any(|text| text.contains(&format!("{name}=")));
        if is_input && !is_given() && !is_in_comment(code, found.start()) {
            return out.push(
                Draft::new(Tier::Should, script, found.range(), message(folders, name), READ_THE_INPUT).key(name),
            );
        }
    }
}

fn message(folders: &Folders, name: &str) -> String {
    format!("{} does not set `{name}` for this hook, so it is empty", named(&[folders.client]))
}

fn expanded(line: &str) -> impl Iterator<Item = &str> {
    regex!(r"\$\{?(\w+)").captures_iter(line).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// Whether the name stands anywhere without a `$`, as it does after `read` or before `=`.
fn is_assigned(line: &str, name: &str) -> bool {
    let words = line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| *word == name);
    words.map(|word| span_in(line, word)).any(|at| !line[..at.start].trim_end_matches('{').ends_with('$'))
}

/// Whether the line has a default for the variable, or tests whether it is set.
fn has_default(line: &str, name: &str) -> bool {
    let guarded = regex!(r#"\$\{(\w+):?[-=+]|-[nz] +"?\$\{?(\w+)"#).captures_iter(line);
    guarded.filter_map(|found| found.get(1).or(found.get(2))).any(|found| found.as_str() == name)
}

fn reads_input(code: &str) -> bool {
    regex!(r"(?im)stdin|\$\(\s*cat\s*(-\s*)?[)|2]|(^|[(;&]\s*)(jq|read) |readFileSync\(0").is_match(code)
}
