//! What a command line would install, and which paths it may write.
//!
//! Files are followed from step to step, so a clone into a scratch folder and a copy from there is one install.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::edits::read;
use super::installers;
use super::source::{Install, Source, Spelling, has_skill, is_path};
use super::steps::{CommandLine, Step, Steps, option, path_from};
use crate::catalog::programs::{Role, Takes};
use crate::extract::Call;
use crate::limits;
use crate::machine::Machine;
use crate::machine::project::{is_client_folder, skill_holding};
use crate::policy::config::ClientId;
use crate::registry::Registries;
use crate::source::{archive, tree_path};
use crate::text::{Text, UNKNOWN, contains_any, paths};

const WILDCARDS: &[char] = &['*', '?', '[', '{'];
/// The folders in a client's own from which it loads what others have made.
const LIBRARIES: &[&str] = &["agent", "agents", "command", "commands", "extensions", "plugin", "plugins", "prompts"];
/// Variables that send an installer to another registry than the one that we would ask.
const REDIRECTING: &[&str] = &["CLAWDHUB_REGISTRY=", "CLAWHUB_REGISTRY=", "CLAWHUB_SITE=", "GH_HOST="];
const GIT_WRITERS: &[&str] = &["apply", "checkout", "mv", "restore", "rm"];

/// A file or folder that a command may write.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Touched {
    pub path: PathBuf,
    /// Not if a program that we do not know only names it.
    pub is_sure: bool,
}

pub struct Plan<'a> {
    pub installs: Vec<Install>,
    pub touched: Vec<Touched>,
    pub marketplaces: Vec<(ClientId, Source)>,
    registries: &'a Registries,
    /// The plain `skills` folder where the command starts, which some clients load from too.
    own_skills: PathBuf,
    /// The paths that earlier steps make, and what from.
    made: Vec<(PathBuf, Source)>,
    /// Those of them into which an archive is unpacked.
    unpacked: Vec<PathBuf>,
    /// What the last step prints.
    printed: Vec<Source>,
}

impl<'a> Plan<'a> {
    pub fn of(command: &CommandLine, registries: &'a Registries) -> Self {
        let (steps, own_skills) = (Steps::of(command), path_from(&command.folder, "skills"));
        let installs = Vec::from_iter(steps.is_cut_short.then(|| Source::Unknown.into()));
        let (touched, marketplaces, made, unpacked, printed) = Default::default();
        let mut plan = Self { installs, touched, marketplaces, registries, own_skills, made, unpacked, printed };
        for step in &steps.all {
            plan.step(step);
        }
        if !plan.installs.is_empty() && contains_any(&command.text, REDIRECTING) {
            plan.installs.push(Source::Unknown.into());
        }
        plan
    }

    fn step(&mut self, step: &Step) {
        let piped = Some(std::mem::take(&mut self.printed)).filter(|_| step.is_piped).unwrap_or_default();
        let input = step.input_file.as_ref().map_or(piped, |file| self.origins(file));
        let call = step.call();
        let files = || call.operands.iter().map(|operand| step.path(&operand.text));
        match step.role() {
            _ if self.installer(step) || self.clone_repository(step, &call) || self.unpack_by_python(step) => {}
            Role::Requests => self.download(step, &call),
            Role::Archives => self.unpack(step, &call, input),
            Role::Copies | Role::Transfers => self.copy(step, &call),
            Role::Shows if !call.operands.is_empty() => {
                self.printed = files().flat_map(|file| self.origins(&file)).collect();
            }
            Role::Writes => {
                for file in files().chain(call.values(Takes::Output).map(|file| step.path(&file.text))) {
                    self.put(input.clone(), file);
                }
            }
            Role::Deletes => self.write_all(files()),
            Role::Filters if call.has(&["-i", "--in-place", "--inplace"]) => self.write_all(files()),
            Role::Shows | Role::Filters | Role::Reads | Role::Encodes | Role::Translates => self.printed = input,
            Role::Git if GIT_WRITERS.contains(&call.operand(0)) => self.note_names(step),
            Role::Finds if call.has(&["-exec", "-execdir", "-delete"]) => self.note_names(step),
            Role::Keyword if step.name == "for" => self.note_names(step),
            Role::Unknown | Role::Interprets | Role::RunsTasks => self.note_names(step),
            _ => {}
        }
        for file in &step.outputs {
            self.put(self.printed.clone(), file.clone());
        }
    }

    fn spelling<'s>(&'s self, folder: &'s Path) -> Spelling<'s> {
        Spelling { folder, registries: self.registries }
    }

    fn installer(&mut self, step: &Step) -> bool {
        let Some(named) = installers::named_by(step, self.registries) else { return false };
        for Install { source, only } in named.installs {
            for source in self.traced(source) {
                self.marketplaces.extend(named.marketplace_of.map(|client| (client, source.clone())));
                self.installs.push(Install { source, only: only.clone() });
            }
        }
        true
    }

    fn clone_repository(&mut self, step: &Step, call: &Call<'_>) -> bool {
        let operands: Vec<&str> = call.operands.iter().map(|operand| operand.text.as_str()).collect();
        let (written, rest) = match (step.name.as_str(), &operands[..]) {
            ("git", ["clone", written, rest @ ..] | ["submodule", "add", written, rest @ ..])
            | ("gh", ["repo", "clone", written, rest @ ..])
            | ("degit" | "tiged", [written, rest @ ..]) => (*written, rest),
            _ => return false,
        };
        let folder = step.path(option(call, &["-C"]).unwrap_or("."));
        let spelling = self.spelling(&folder);
        let source = if step.name == "git" && !written.contains(':') {
            spelling.local(written)
        } else {
            spelling.repository(written)
        };
        let sources = self.traced(source.at(option(call, &["-b", "--branch"])));
        let name = paths::name(written.trim_end_matches('/')).trim_end_matches(".git");
        self.put(sources, path_from(&folder, rest.first().copied().unwrap_or(name)));
        true
    }

    fn download(&mut self, step: &Step, call: &Call<'_>) {
        let folder = step.path(option(call, &["--output-dir", "-P", "--directory-prefix"]).unwrap_or("."));
        let named = call.value(Takes::Output).map(|file| file.text.as_str());
        let keeps_name = step.name == "wget" || call.has(&["-O", "--remote-name", "--remote-name-all"]);
        let is_address = |word: &&str| word.contains("://") || !is_path(word);
        let words = call.values(Takes::Address).chain(call.operands.iter().copied());
        for address in words.map(|word| word.text.as_str()).filter(is_address) {
            let source = self.spelling(&step.folder).address(address);
            match named.or(keeps_name.then(|| paths::name(address.split('?').next().unwrap_or(address)))) {
                None | Some("-") => self.printed.push(source),
                Some(file) => self.put(vec![source], path_from(&folder, file)),
            }
        }
    }

    fn unpack(&mut self, step: &Step, call: &Call<'_>, input: Vec<Source>) {
        let archive = match step.name.as_str() {
            "unzip" if !call.has(&["-l", "-t", "-p", "-v"]) => call.operand(0),
            "expand-archive" => option(call, &["-path", "-literalpath"]).unwrap_or(call.operand(0)),
            "7z" | "7za" | "7zz" if matches!(call.operand(0), "x" | "e") => call.operand(1),
            "tar" | "gtar" | "bsdtar" if call.has(&["-x", "--extract"]) => {
                option(call, &["-f", "--file"]).unwrap_or("-")
            }
            _ => return,
        };
        let attached = || step.args.iter().find_map(|arg| arg.text.strip_prefix("-o").filter(|it| it.contains('/')));
        let folder = call.value(Takes::Folder).map(|folder| folder.text.as_str()).or_else(attached);
        let sources = if archive == "-" { input } else { self.origins(&step.path(archive)) };
        self.put_unpacked(sources, step.path(folder.unwrap_or(".")));
    }

    fn unpack_by_python(&mut self, step: &Step) -> bool {
        let words: Vec<&str> = step.args.iter().map(|word| word.text.as_str()).collect();
        let ["-m", "zipfile" | "tarfile", "-e" | "--extract", archive, rest @ ..] = &words[..] else { return false };
        self.put_unpacked(self.origins(&step.path(archive)), step.path(rest.first().copied().unwrap_or(".")));
        true
    }

    fn put_unpacked(&mut self, sources: Vec<Source>, folder: PathBuf) {
        let sources = if sources.is_empty() { vec![Source::Unknown] } else { sources };
        self.unpacked.push(folder.clone());
        self.put(sources, folder);
    }

    fn copy(&mut self, step: &Step, call: &Call<'_>) {
        let words = call.values(Takes::Input).chain(call.operands.iter().copied());
        let mut words: Vec<&str> = words.map(|word| word.text.as_str()).collect();
        let is_lone_link = step.name == "ln" && words.len() == 1;
        let named = call.value(Takes::Output).map(|word| word.text.as_str()).or(is_lone_link.then_some("."));
        let Some(target) = named.or_else(|| words.pop()) else { return };
        let goes_inside = target.ends_with('/') || words.len() > 1 || step.path(target).is_dir();
        for word in words {
            let is_contents = word.ends_with("/.") || step.name == "rsync" && word.ends_with('/');
            let name = if goes_inside && !is_contents { paths::name(word.trim_end_matches('/')) } else { "" };
            let to = path_from(&step.path(target), name);
            // A link's target is written as seen from the link.
            let is_relative_link = step.name == "ln" && call.has(&["-s", "--symbolic"]) && !call.has(&["-r"]);
            let from = path_from(to.parent().filter(|_| is_relative_link).unwrap_or(&step.folder), word);
            let is_remote = step.role() == Role::Transfers && word.contains(':') && !from.exists();
            let sources = if is_remote { vec![Source::Unknown] } else { self.origins(&from) };
            self.put(sources, to);
            self.write_all(matches!(step.name.as_str(), "mv" | "move-item").then_some(from));
        }
    }

    /// Notes that `path` is made from `sources`. With none, the command itself spells out what it holds.
    fn put(&mut self, sources: Vec<Source>, path: PathBuf) {
        let path = fixed_part(&path).to_owned();
        let is_loaded = is_library(&path);
        if is_loaded || path.starts_with(&self.own_skills) {
            let is_at_home =
                |source: &Source| matches!(source, Source::Local(from) if from.starts_with(&self.own_skills));
            let new = sources.iter().filter(|source| (is_loaded || !is_at_home(source)) && is_install(source, &path));
            self.installs.extend(new.cloned().map(Install::from));
        }
        if !is_loaded && self.made.len() < limits::GUARD_PATHS {
            let sources = if sources.is_empty() { vec![Source::Authored] } else { sources };
            self.made.extend(sources.into_iter().map(|source| (path.clone(), source)));
        }
        self.write_all([path]);
    }

    fn traced(&self, source: Source) -> Vec<Source> {
        match source {
            Source::Local(path) => self.origins(&path),
            other => vec![other],
        }
    }

    /// All that will be at `path` by then: what is there now, and what earlier steps put in or around it.
    fn origins(&self, path: &Path) -> Vec<Source> {
        let (fixed, mut sources) = (fixed_part(path), Vec::new());
        for (made, source) in &self.made {
            match fixed.strip_prefix(made) {
                // An archive of a repository puts a folder of its own around the files.
                Ok(_) if self.unpacked.contains(made) => sources.push(source.clone()),
                Ok(rest) => sources.push(source.clone().inside(&tree_path(rest))),
                Err(_) if made.starts_with(fixed) => sources.push(source.clone()),
                Err(_) => {}
            }
        }
        let on_disk = matches_of(path);
        if sources.is_empty() && on_disk.is_empty() {
            sources.push(Source::Local(path.to_owned()));
        }
        sources.extend(on_disk.into_iter().map(Source::Local));
        sources
    }

    fn write_all(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.touch(fixed_part(&path), true);
        }
    }

    /// A program that we do not know may write any path in its arguments, or in code that it is given.
    fn note_names(&mut self, step: &Step) {
        let is_in_path = |letter: char| letter.is_alphanumeric() || "/._-~+@*".contains(letter);
        let texts = step.args.iter().chain([&step.input]).map(|value| value.text.as_str());
        let words = texts.flat_map(|text| text.split(|letter| !is_in_path(letter)).chain([text]));
        for word in words.filter(|word| word.contains(['.', '/']) && !word.contains('\n')).take(limits::GUARD_PATHS) {
            // In a diff, `b/` stands before each path.
            let path = step.path(word.strip_prefix("b/").filter(|_| !step.input.text.is_empty()).unwrap_or(word));
            self.touch(fixed_part(&path), false);
        }
    }

    fn touch(&mut self, path: &Path, is_sure: bool) {
        // A name that is worked out as the command runs may be any in its folder.
        let Some(known) = path.ancestors().find(|above| !tree_path(above).contains(UNKNOWN)) else { return };
        let touched = Touched { path: known.to_owned(), is_sure: is_sure && known == path };
        if self.touched.len() < limits::GUARD_PATHS && !self.touched.contains(&touched) {
            self.touched.push(touched);
        }
    }
}

/// `path` up to its first wildcard.
fn fixed_part(path: &Path) -> &Path {
    let is_fixed = |above: &&Path| !tree_path(above).contains(WILDCARDS) || above.exists();
    path.ancestors().find(is_fixed).unwrap_or(path)
}

/// The paths on disk that a shell would put in the place of `pattern`.
fn matches_of(pattern: &Path) -> Vec<PathBuf> {
    let fixed = fixed_part(pattern);
    let rest = pattern.strip_prefix(fixed).unwrap_or(pattern);
    let glob = globset::GlobBuilder::new(&tree_path(rest)).literal_separator(true).build();
    let Some(matcher) = glob.ok().filter(|_| fixed != pattern).map(|glob| glob.compile_matcher()) else {
        return Vec::from_iter(fixed.exists().then(|| fixed.to_owned()));
    };
    let found = walkdir::WalkDir::new(fixed).min_depth(1).max_depth(rest.components().count()).into_iter().flatten();
    let found = found.map(walkdir::DirEntry::into_path);
    found.filter(|path| path.strip_prefix(fixed).is_ok_and(|inner| matcher.is_match(inner))).collect()
}

/// Whether a client would load what is put at `path`: its own folder, or anywhere in one of its libraries.
fn is_library(path: &Path) -> bool {
    let written = tree_path(path).to_lowercase();
    let names: Vec<&str> = written.split('/').collect();
    let is_clients = |name: &&str| is_client_folder(name) || ["opencode", "clawd"].contains(name);
    let is_loaded_from = |(at, name): (usize, &&str)| {
        let above = &names[at.saturating_sub(2)..at];
        match *name {
            "skills" | "skill" => {
                above.iter().any(is_clients) || above.last().is_some_and(|it| it.starts_with(['.', UNKNOWN]))
            }
            name => LIBRARIES.contains(&name) && above.last().is_some_and(is_clients),
        }
    };
    // A client's folder may have been moved, or be a link.
    let is_known_here = || {
        let real = crate::disk::resolved(path);
        real.is_some_and(|real| Machine::with_roots(None).is_ok_and(|machine| machine.library_of(&real).is_some()))
    };
    names.last().is_some_and(|name| is_client_folder(name))
        || names.iter().enumerate().any(is_loaded_from)
        || names.contains(&"skills") && is_known_here()
}

/// Whether putting `source` at `to`, in a library, brings in something of a stranger's that an agent would obey.
/// Whatever else is put there is audited once it is in its place.
fn is_install(source: &Source, to: &Path) -> bool {
    let Source::Local(from) = source else { return *source != Source::Authored };
    let is_data = |bytes: Vec<u8>| !archive::is_archive(&bytes) && Text::decode(bytes).is_err();
    let is_part_of_a_skill = || from.is_dir() && skill_holding(to).is_some() && !has_skill(from);
    !is_library(from) && !read(from).is_some_and(is_data) && !is_part_of_a_skill()
}
