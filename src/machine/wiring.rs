//! Finds the hooks and servers whose program is gone.
//!
//! `missing-file` has the paths that start at a plugin or a project. These are the rest, which only a machine can tell.

use std::path::{Component, Path, PathBuf, Prefix};

use super::programs::{is_lacking, is_plain_name};
use super::{Library, Machine};
use crate::catalog::agent_files::Form;
use crate::catalog::environment::PRESENCE_TESTS;
use crate::catalog::keys::SERVERS;
use crate::finding::{Finding, Tier};
use crate::rules::health::program_missing::RULE;
use crate::rules::{Draft, Drafts, Subject};
use crate::syntax::data::Node;
use crate::syntax::programs::{interpreter, program_name, skip_wrappers};
use crate::syntax::shell::{self, Word, WordPart};
use crate::text::{UNKNOWN, contains_any};
use crate::unit::File;

/// What an interpreter may add to the path that it is given.
const IMPLIED_ENDINGS: &[&str] = &["", ".js", ".mjs", ".cjs", ".ts", ".exe", ".cmd"];

pub fn findings(unit: &Subject<'_>, library: &Library, machine: &Machine) -> Vec<Finding> {
    let project = library.is_in_project(unit.location).then(|| library.root.join(&unit.location.home));
    let mut drafts = Drafts::default();
    let parts =
        unit.unit.parts(unit.location).filter(|(file, part)| !part.form.is_code() && file.path != unit.main().path);
    for file in parts.map(|(file, _)| file).chain([unit.main()]) {
        Reader { file, machine, project: project.clone(), drafts: &mut drafts }
            .walk(&file.front.fields, &mut Vec::new());
    }
    drafts.finish(&RULE, Some(&unit.metadata.owner(unit.location)))
}

struct Reader<'a, 'd> {
    file: &'a File,
    machine: &'a Machine,
    /// The folder in which the file's servers start, if it is one project's.
    project: Option<PathBuf>,
    drafts: &'d mut Drafts<'a>,
}

impl<'a> Reader<'a, '_> {
    /// `keys` lead from the root to `node`.
    fn walk(&mut self, node: &'a Node, keys: &mut Vec<&'a str>) {
        let flag = |key: &str| node.get(key).and_then(Node::as_bool);
        let is_of_lost_project = matches!(keys[..], ["projects", folder] if !may_be_there(folder));
        if flag("disabled") == Some(true) || flag("enabled") == Some(false) || is_of_lost_project {
            return;
        }
        if let Some(command) = node.get("command").or(node.get("bash").filter(|_| cfg!(unix))) {
            self.command(node, command, keys);
        }
        for (key, value) in node.entries() {
            keys.push(key.as_str().unwrap_or_default());
            for item in value.items() {
                self.walk(item, keys);
            }
            keys.pop();
        }
    }

    fn command(&mut self, holder: &'a Node, command: &'a Node, keys: &[&str]) {
        let server = match keys {
            [.., list, name] if SERVERS.contains(list) => Some(*name),
            [name] if self.file.form == Some(Form::Servers) => Some(*name),
            _ if keys.contains(&"hooks") || keys == ["statusLine"] || self.file.form == Some(Form::Hooks) => None,
            _ => return,
        };
        let written = command.items().iter().chain(holder.get("args").into_iter().flat_map(Node::items));
        let words: Vec<String> = written.filter_map(Node::as_str).map(|word| self.filled(word)).collect();
        let has_own_path = holder.get("env").is_some_and(|env| env.get("PATH").is_some());
        let folder = match keys {
            _ if server.is_none() || holder.get("cwd").is_some() || words.iter().any(|it| it == "--directory") => None,
            ["projects", folder, ..] => Some(PathBuf::from(folder)),
            _ => self.project.clone(),
        };
        let commands = match (command.as_str(), &words[..]) {
            (Some(line), [only]) if server.is_none() || only.contains(' ') && !may_be_there(only) => {
                self.commands_in(line)
            }
            _ => vec![words],
        };
        let subject = server.map_or("has a hook that".to_owned(), |name| format!("has a server, `{name}`, that"));
        for words in &commands {
            let (tier, gone, state) = match (words.first(), file_run_by(words)) {
                (Some(name), _) if is_plain_name(name) && !has_own_path && is_lacking(name) => {
                    (Tier::Should, name, "is not on the PATH")
                }
                (_, Some(path)) if Path::new(path).is_absolute() && is_gone(Path::new(path)) => {
                    (Tier::Must, path, "is not there")
                }
                // A build may make it.
                (_, Some(path)) if folder.as_ref().is_some_and(|folder| is_gone(&folder.join(path))) => {
                    (Tier::Should, path, "is not there")
                }
                _ => continue,
            };
            let gone = self.machine.inside(Path::new(gone)).map_or_else(|| gone.clone(), |it| self.machine.shown(&it));
            let (message, advice) =
                (format!("{subject} runs `{gone}`, which {state}"), "Install it, or remove the entry.");
            self.drafts.push(Draft::new(tier, self.file, command.span.clone(), message, advice).key(gone));
        }
    }

    /// The words of each command that a line of shell surely starts.
    fn commands_in(&self, line: &str) -> Vec<Vec<String>> {
        if contains_any(line, PRESENCE_TESTS) || contains_any(line, &["PATH=", "source ", "case ", "()"]) {
            return Vec::new();
        }
        let script = shell::parse(line, false);
        let words = |command: &shell::Command| {
            let all = command.words.iter().map(|word| self.value_of(word));
            all.skip_while(|word| word.split_once('=').is_some_and(|(name, _)| is_plain_name(name))).collect()
        };
        script.pipelines.iter().flatten().map(words).collect()
    }

    fn value_of(&self, word: &Word) -> String {
        let part = |part: &WordPart| match part {
            WordPart::Text(text) => text.to_string(),
            WordPart::Variable { name, .. } if name == "HOME" => "~".to_owned(),
            _ => UNKNOWN.to_string(),
        };
        self.filled(&word.parts.iter().map(part).collect::<String>())
    }

    fn filled(&self, word: &str) -> String {
        let rest = ["~/", "$HOME/", "${HOME}/", "${userHome}/"].into_iter().find_map(|home| word.strip_prefix(home));
        rest.map_or_else(|| word.to_owned(), |rest| self.machine.home.join(rest).to_string_lossy().into_owned())
    }
}

/// The program, if it is given by a path, or else the script that an interpreter is given.
fn file_run_by(words: &[String]) -> Option<&String> {
    let is_path = |word: &&String| word.contains(['/', std::path::MAIN_SEPARATOR]) && !word.starts_with(['-', '@']);
    let is_known = |word: &&String| !word.contains(['$', '%', '{', '*', UNKNOWN]) && !word.contains("://");
    let (program, args) = skip_wrappers(words).split_first()?;
    let script = args.first().filter(|_| interpreter(&program_name(program)).is_some());
    let mut files = [words.first(), Some(program), script].into_iter().flatten().filter(is_path).filter(is_known);
    files.clone().find(|file| Path::new(file).is_absolute() && is_gone(Path::new(file))).or_else(|| files.next_back())
}

/// Merely to look at a network share would give the user's login to its server.
fn is_on_share(path: &Path) -> bool {
    matches!(path.components().next(), Some(Component::Prefix(prefix)) if !matches!(prefix.kind(), Prefix::Disk(_)))
}

fn may_be_there(path: &str) -> bool {
    is_on_share(Path::new(path)) || Path::new(path).exists()
}

fn is_gone(path: &Path) -> bool {
    !is_on_share(path)
        && IMPLIED_ENDINGS.iter().all(|ending| {
            let mut whole = path.as_os_str().to_owned();
            whole.push(ending);
            matches!(Path::new(&whole).try_exists(), Ok(false))
        })
}
