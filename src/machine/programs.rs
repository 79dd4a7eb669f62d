//! The programs that a skill needs, and that this machine does not have.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use parking_lot::Mutex;

use crate::catalog::environment::{ALTERNATIVE_PROGRAMS, LAUNCHERS, PRESENCE_TESTS, SHELL_WORDS};
use crate::catalog::programs::{Program, Role as ProgramRole};
use crate::facts::{Act, Command, Fact, Stance};
use crate::finding::Place;
use crate::limits;
use crate::rules::Subject;
use crate::rules::security::excessive_permissions::required;
use crate::syntax::data::Node;
use crate::syntax::markdown::{Block, BlockKind};
use crate::syntax::{Format, Language};
use crate::text::{contains_any, paths};
use crate::unit::{File, Role};

pub struct Lack {
    pub program: String,
    pub place: Place,
    /// Whether the skill says that it requires it.
    pub is_declared: bool,
}

pub fn is_on_path(program: &str) -> bool {
    static KNOWN: LazyLock<Mutex<BTreeMap<String, bool>>> = LazyLock::new(Mutex::default);
    *KNOWN.lock().entry(program.to_owned()).or_insert_with(|| which::which(program).is_ok())
}

/// With no PATH at all, nothing can be said.
pub fn is_lacking(program: &str) -> bool {
    std::env::var_os("PATH").is_some() && !SHELL_WORDS.contains(&program) && !is_on_path(program)
}

pub fn is_plain_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

pub fn lacked_by(skill: &Subject<'_>) -> Vec<Lack> {
    let mut lacks = declared(skill);
    let any: Vec<&str> = required(skill, "anyBins").filter_map(|item| item.as_str()).collect();
    let mut seen: BTreeSet<String> = lacks.iter().map(|lack| lack.program.clone()).collect();
    let is_obeyed = |file: &&File| file.reached && file.own && (file.is_script() || file.role() == Role::Instructs);
    for file in skill.unit.files.iter().filter(is_obeyed) {
        // A script that is also read as shell, to be safe, has many words that are no programs.
        for fact in
            file.summary().facts.iter().filter(|fact| fact.context.stance == Stance::Does && !fact.context.aside)
        {
            let Act::Run(command) = &fact.act else { continue };
            let Some(program) = started_by(skill, file, fact, command) else { continue };
            let is_a_choice = ALTERNATIVE_PROGRAMS.contains(&program)
                || any.contains(&program)
                || program == "python" && is_on_path("python3");
            if !is_a_choice && seen.insert(program.to_owned()) && is_lacking(program) && !provides_for(skill, program) {
                lacks.push(Lack { program: program.to_owned(), place: file.place(&fact.span), is_declared: false });
            }
        }
    }
    lacks
}

fn declared(skill: &Subject<'_>) -> Vec<Lack> {
    let is_lacked = |item: &&Node| item.as_str().is_some_and(is_lacking);
    let needs_one = required(skill, "anyBins").all(|item| is_lacked(&item));
    let items =
        required(skill, "bins").filter(is_lacked).chain(required(skill, "anyBins").next().filter(|_| needs_one));
    let lack = |item: &Node| Lack {
        program: item.as_str().unwrap_or_default().to_owned(),
        place: skill.main().place(&item.span),
        is_declared: true,
    };
    items.map(lack).collect()
}

/// The name that a shell would look for on the PATH, as it is written, if the fact is plainly a command.
fn started_by<'a>(skill: &Subject<'_>, file: &'a File, fact: &Fact, command: &Command) -> Option<&'a str> {
    let written = file.source().get(fact.span.clone())?;
    let mut words = written.split([' ', '\t', '\n', '"', '\'', '`', '(', ')', '[', ',']);
    let word = words.find(|word| LAUNCHERS.contains(word) || command.program == *word)?;
    let before = &file.source()[file.text.line_at(fact.span.start).1.start..fact.span.start];
    let is_meant = match (file.format, file.document.as_ref().and_then(|it| it.block_at(fact.span.start))) {
        (Format::Code(Language::Shell), _) => is_a_command(before, command),
        (Format::Code(language), _) => language != Language::PowerShell,
        (_, Some(Block { kind: BlockKind::Fence(label), .. })) if Language::named(label) == Some(Language::Shell) => {
            is_a_command(before, command)
        }
        // Backticks and other fences hold all sorts of things.
        _ => is_ordered(before) && !command.args.is_empty() || runs_own_script(skill, command),
    };
    (is_meant && is_plain_name(word)).then_some(word)
}

/// It is no sum, no pattern, no setting and no text for another program. `before` is the start of its line.
fn is_a_command(before: &str, command: &Command) -> bool {
    let is_quoted = before.matches('"').count() % 2 == 1 && !before.ends_with("$(");
    command.args.first().is_some_and(|first| first != "=")
        && !contains_any(before, &["((", "[[", "powershell"])
        && !is_quoted
}

fn is_ordered(before: &str) -> bool {
    let words = before.trim_end_matches(['`', ' ']);
    words.ends_with("Run") || words.ends_with(" run")
}

fn runs_own_script(skill: &Subject<'_>, command: &Command) -> bool {
    let is_own = |script: &str| skill.unit.own_paths(skill.location).any(|own| paths::name(own) == paths::name(script));
    Program::named(&command.program).role == ProgramRole::Interprets && command.args.iter().any(|arg| is_own(arg))
}

/// Whether the skill ships or defines `program`, or asks whether it is there before it uses it.
fn provides_for(skill: &Subject<'_>, program: &str) -> bool {
    let is_in_plugin = |plugin: &String| {
        skill
            .layout
            .location(plugin)
            .is_some_and(|unit| unit.part(&paths::join(plugin, &format!("bin/{program}"))).is_some())
    };
    let is_dealt_with = |file: &File, at: usize| {
        let line = file.text.line_at(at).1;
        let (before, after) = (&file.source()[line.start..at], &file.source()[at + program.len()..line.end]);
        after.trim_start().starts_with("()")
            || before.ends_with("function ")
            || before.ends_with("alias ")
            || contains_any(before, PRESENCE_TESTS)
    };
    let mut files = skill.unit.files.iter().filter(|file| file.reached);
    skill.unit.own_paths(skill.location).any(|path| paths::stem(path) == program && paths::extension(path) != "md")
        || skill.location.plugin.as_ref().is_some_and(is_in_plugin)
        || files.any(|file| {
            skill.unit.search(file, program).take(limits::VARIABLE_MENTIONS).any(|at| is_dealt_with(file, at))
        })
}
