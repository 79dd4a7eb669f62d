use indoc::indoc;

use super::conflict_marker;
use crate::facts::Act;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::{Format, Language, shell_errors};
use crate::text::{Span, paths, regex};
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "script-invalid",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A Python, JavaScript, TypeScript or shell script has a syntax error.",
    why: "Its interpreter refuses it. It is a MUST when a hook or a command in the instructions runs the script, a \
        SHOULD when something else leads to it, and a COULD when nothing does. Templates, examples and scripts for \
        another shell or for Python 2 are left alone.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        indoc! {r#"
            -- .claude/settings.json
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh .claude/hooks/done.sh"}]}]}}
            -- .claude/hooks/done.sh
            if true; then
              echo done
        "#},
        indoc! {r#"
            -- .claude/settings.json
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh .claude/hooks/done.sh"}]}]}}
            -- .claude/hooks/done.sh
            if true; then
              echo done
            fi
        "#},
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for file in subject.maintained_files() {
        let Some((span, error)) = first_error(file) else { continue };
        let surely_runs = subject.surely_runs(file);
        let is_for_copying = !surely_runs && subject.is_for_copying(file);
        if is_for_copying || has_blanks(file, &span) || conflict_marker::leftover(file).is_some() {
            continue;
        }
        let tier = match (surely_runs, file.reached) {
            (true, _) => Tier::Must,
            (false, true) => Tier::Should,
            (false, false) => Tier::Could,
        };
        let inner = subject.inner(file);
        let message = format!("has a syntax error in `{inner}`: {error}");
        out.push(Draft::new(tier, file, span, message, "Mend it, or the script cannot run.").key(inner));
    }
}

/// Only where the file's name or first line says which language it is in.
fn first_error(file: &File) -> Option<(Span, String)> {
    let Format::Code(language) = file.format else { return None };
    let interpreter = file.source().strip_prefix("#!").and_then(|rest| rest.lines().next());
    let names = |wanted: &[&str]| interpreter.map(|line| line.split([' ', '/']).any(|word| wanted.contains(&word)));
    let extension = paths::extension(&file.path);
    if language == Language::Shell {
        let is_bash = names(&["sh", "bash", "dash"]).unwrap_or(matches!(extension.as_str(), "sh" | "bash"));
        return shell_errors::first(file.source()).filter(|_| is_bash).map(|error| (error.span, error.message));
    }
    let is_named = interpreter.is_some() || extension != "pth" && Language::named(&extension) == Some(language);
    if !is_named || names(&["python2", "python2.7"]) == Some(true) {
        return None;
    }
    file.summary().facts.iter().find_map(|fact| match &fact.act {
        Act::SyntaxError { message } => Some((fact.span.clone(), message.clone())),
        _ => None,
    })
}

/// Whether the error may be only a blank that something fills in, or a notebook's directive.
fn has_blanks(file: &File, error: &Span) -> bool {
    let line = &file.source()[file.text.line_at(error.start).1];
    // Dialects of JavaScript for other hosts have a preprocessor.
    let is_directive = file.format == Format::Code(Language::JavaScript) && line.starts_with('#');
    is_directive
        || regex!(r"\{\{.*\}\}|\{%|<%|<[A-Za-z][\w -]*>|^\s*[%!]\w|\[[A-Z_ ]{3,}\]").is_match(line)
        || file.format == Format::Code(Language::Python) && line.contains("${")
        || regex!(r"\{%-? *(?:if|for) |\{\{-? *(?:#|if |range )").is_match(file.source())
}
