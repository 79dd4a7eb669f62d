//! The environment variables that a skill needs, and whether this machine sets them.

use super::Library;
use super::settings::is_in_environment;
use crate::catalog::credentials::is_secret_name;
use crate::catalog::environment::{SET_BY_CLIENTS, TASK_ENDS, TASK_STARTS};
use crate::facts::Act;
use crate::finding::Place;
use crate::limits;
use crate::rules::Subject;
use crate::rules::health::variable_undeclared;
use crate::rules::security::excessive_permissions::required;
use crate::text::{Span, contains_any, paths};
use crate::unit::{File, Role};

pub struct Variable {
    pub name: String,
    pub is_set: bool,
    /// The skill says that it requires it, or it is a credential in a command and the skill has no file of those.
    pub is_vital: bool,
    /// With paths inside the skill.
    pub places: Vec<Place>,
    /// How many uses `places` leaves out.
    pub more_places: usize,
}

/// Where a name stands in a skill: the line up to it, and the line after it.
type Mention<'a> = (&'a str, &'a str);

pub fn of(skill: &Subject<'_>, library: &Library) -> Vec<Variable> {
    let mut needed = variable_undeclared::needed(skill.unit);
    needed.retain(|name, uses| {
        // In reference material a variable is an example, and in instructions one plain word is a blank to fill in.
        uses.retain(|(file, _)| file.is_script() || file.role() == Role::Instructs && name.contains('_'));
        !uses.is_empty() && !is_spared(skill, name, uses.iter().any(|(file, _)| file.is_script()))
    });
    let declared: Vec<_> = required(skill, "env").filter_map(|item| Some((item.as_str()?, &item.span))).collect();
    for &(name, span) in &declared {
        needed.entry(name).or_insert_with(|| vec![(skill.main(), span.clone())]);
    }
    let mut variables = Vec::new();
    for (name, uses) in needed {
        let is_provided = library.loading.as_ref().is_some_and(|loading| loading.provided.contains(name));
        let inner = |(file, span): &(&File, Span)| Place {
            path: paths::relative(&skill.location.dir, &file.path),
            ..file.place(span)
        };
        variables.push(Variable {
            name: name.to_owned(),
            is_set: is_provided || is_in_environment(name),
            is_vital: declared.iter().any(|(known, _)| *known == name)
                || is_secret_name(name) && uses.iter().any(is_in_command) && !loads_variables(skill),
            places: uses.iter().take(limits::VARIABLE_PLACES).map(inner).collect(),
            more_places: uses.len().saturating_sub(limits::VARIABLE_PLACES),
        });
    }
    variables
}

fn is_in_command((file, span): &(&File, Span)) -> bool {
    let mut commands = file.facts().iter().filter(|fact| matches!(fact.act, Act::Run(_)));
    commands.any(|fact| fact.span.contains(&span.start) && fact.context.stance.may_act())
}

/// Whether the skill may get its variables from a file, and not from the environment.
fn loads_variables(skill: &Subject<'_>) -> bool {
    let mut files = skill.unit.files.iter().filter(|file| file.reached);
    files.any(|file| contains_any(file.source(), &[" .env", "/.env", "`.env", "\".env", "'.env", "source "]))
}

fn is_spared(skill: &Subject<'_>, name: &str, is_read_by_script: bool) -> bool {
    let mentions = mentions(skill, name);
    let is_clients = SET_BY_CLIENTS.iter().any(|start| name.starts_with(start)) && !is_secret_name(name);
    let is_blank = || !is_read_by_script && stands_for_the_task(name) && !mentions.iter().any(calls_it_a_variable);
    is_clients || mentions.iter().any(gives_a_default) || is_argument(skill, name) || is_blank()
}

fn mentions<'a>(skill: &Subject<'a>, name: &'a str) -> Vec<Mention<'a>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut all = Vec::new();
    for file in skill.unit.files.iter().filter(|file| file.reached && file.own) {
        for at in skill.unit.search(file, name).take(limits::VARIABLE_MENTIONS) {
            let line = file.text.line_at(at).1;
            all.push((&file.source()[line.start..at], &file.source()[at + name.len()..line.end]));
        }
    }
    all.retain(|(before, after)| !before.ends_with(is_in_name) && !after.starts_with(is_in_name));
    all
}

/// In the shell's way, by a script that sets it or tests whether it is set, or in words.
fn gives_a_default(&(before, after): &Mention<'_>) -> bool {
    // `${NAME:-}` only keeps `set -u` quiet.
    let fallback = after.trim_start_matches(':').strip_prefix(['-', '=']);
    let has_fallback = before.ends_with("${") && fallback.is_some_and(|value| !value.starts_with('}'));
    let is_assigned = matches!(before.trim(), "" | "export" | "local" | "readonly") && after.starts_with('=');
    let is_optional = before.trim_end_matches(['$', '{', '"', ' ']).ends_with("[ -n");
    let words = format!("{before} {after}").to_lowercase();
    has_fallback
        || is_assigned
        || is_optional
        || contains_any(&words, &["default:", "defaults to", "(default", "optional"])
}

fn calls_it_a_variable(&(before, after): &Mention<'_>) -> bool {
    let words = format!("{before} {after}").to_lowercase();
    contains_any(&words, &["environment", "env var", "compatibility:"])
}

fn stands_for_the_task(name: &str) -> bool {
    let (first, last) = (name.split('_').next().unwrap_or(name), name.rsplit('_').next().unwrap_or(name));
    !is_secret_name(name) && (TASK_STARTS.contains(&first) || TASK_ENDS.contains(&last))
}

/// Claude Code fills in the arguments that a skill names.
fn is_argument(skill: &Subject<'_>, name: &str) -> bool {
    let declared = ["arguments", "argument-hint"].into_iter().filter_map(|key| skill.front().fields.get(key));
    let mut written = declared.filter_map(|node| skill.main().source().get(node.span.clone()));
    written.any(|text| text.to_uppercase().replace('-', "_").contains(name))
}
