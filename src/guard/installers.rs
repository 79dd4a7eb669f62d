//! The commands that install a skill or a plugin by name.

use super::edits::read;
use super::source::{Install, Marketplace, Source, Spelling, is_path};
use super::steps::Step;
use crate::policy::config::ClientId::{self, ClaudeCode, Codex, Copilot};
use crate::registry::Registries;
use crate::syntax::data::{self, Node};

/// What an installer's operands are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    /// Repositories or folders.
    Repository,
    /// The same, and what is on the disk comes first.
    FolderFirst,
    /// Repositories or folders, with `@` before the name of a skill.
    SkillsCli,
    /// A repository, and then the skills that are wanted of it.
    GitHubCli,
    /// Repositories, or with none those in `apm.yml`.
    Apm,
    ClawHub,
    /// Folders, or packages that cannot be fetched here.
    Folder,
    /// `PLUGIN@MARKETPLACE`, or a repository.
    Plugin(ClientId),
    /// A marketplace that is to be added.
    Marketplace(ClientId),
    /// What is installed already, at a version that is not known.
    Update,
}

const CLAUDE: &[&str] = &["claude", "claude-code"];
const GEMINI: &[&str] = &["gemini", "gemini-cli"];
const CLAWHUB: &[&str] = &["clawhub", "clawdhub"];
const PLUGIN: &[&str] = &["plugin", "plugins"];
const SKILL: &[&str] = &["skill", "skills"];
const EXTENSION: &[&str] = &["extension", "extensions"];

/// The programs, and the words of their subcommand, each with its other spellings.
type Row = (&'static [&'static str], &'static [&'static [&'static str]], Naming);

const INSTALLERS: &[Row] = &[
    (&["skills"], &[&["add", "a", "install", "i"]], Naming::SkillsCli),
    (&["skills"], &[&["update", "upgrade", "experimental_install"]], Naming::Update),
    (&["add-skill"], &[], Naming::SkillsCli),
    (&["openskills"], &[&["install"]], Naming::Repository),
    (&["gh"], &[SKILL, &["install", "add"]], Naming::GitHubCli),
    (&["gh"], &[SKILL, &["update"]], Naming::Update),
    (&["apm", "apm-cli"], &[&["install"]], Naming::Apm),
    (CLAWHUB, &[&["install", "update"]], Naming::ClawHub),
    (&["openclaw"], &[SKILL, &["install", "update"]], Naming::ClawHub),
    (&["openclaw"], &[PLUGIN, &["install", "update"]], Naming::Folder),
    (&["hermes"], &[SKILL, &["install"]], Naming::Repository),
    (CLAUDE, &[PLUGIN, &["marketplace"], &["add"]], Naming::Marketplace(ClaudeCode)),
    (CLAUDE, &[PLUGIN, &["install", "i"]], Naming::Plugin(ClaudeCode)),
    (CLAUDE, &[PLUGIN, &["update"]], Naming::Update),
    (&["codex"], &[PLUGIN, &["marketplace"], &["add"]], Naming::Marketplace(Codex)),
    (&["codex"], &[PLUGIN, &["add", "install"]], Naming::Plugin(Codex)),
    (&["copilot"], &[PLUGIN, &["marketplace"], &["add"]], Naming::Marketplace(Copilot)),
    (&["copilot"], &[PLUGIN, &["install", "add"]], Naming::Plugin(Copilot)),
    (&["copilot"], &[PLUGIN, &["update"]], Naming::Update),
    (&["copilot"], &[SKILL, &["add"]], Naming::FolderFirst),
    (GEMINI, &[EXTENSION, &["install", "link"]], Naming::FolderFirst),
    (GEMINI, &[EXTENSION, &["update"]], Naming::Update),
    (GEMINI, &[SKILL, &["install", "link"]], Naming::FolderFirst),
];

/// The options that take a value. Were one missing, its value would be taken for a source, and the user asked.
#[rustfmt::skip]
const VALUED: &[&str] = &[
    "-a", "--agent", "--as", "-c", "--config", "--dir", "--disable", "--enable", "--exclude", "-m", "--marketplace",
    "--only", "--path", "--pin", "--profile", "--ref", "--registry", "--runtime", "-s", "--scope", "--site", "--skill",
    "--sparse", "-t", "--target", "--version", "--workdir",
];
/// With one of these nothing is installed.
const ONLY_SHOWING: &[&str] = &["-h", "--help", "--dry-run"];
/// With one of these, what is installed is not what the registry would give us.
const ELSEWHERE: &[&str] = &["--registry", "--site", "--version"];

#[derive(Default)]
struct Arguments<'a> {
    operands: Vec<&'a str>,
    options: Vec<(&'a str, &'a str)>,
}

impl<'a> Arguments<'a> {
    /// In the `skills` program, `--skill` and `--agent` take every word up to the next option.
    fn parse(step: &'a Step) -> Self {
        let (mut parsed, mut open) = (Self::default(), None::<&str>);
        let takes_several = |name: &str| match step.name.as_str() {
            "skills" | "add-skill" => ["-a", "--agent", "-s", "--skill"].contains(&name),
            program => CLAUDE.contains(&program) && name == "--sparse",
        };
        for word in step.args.iter().map(|arg| arg.text.as_str()) {
            if word.starts_with('-') {
                let (name, value) = word.split_once('=').unwrap_or((word, ""));
                open = Some(name).filter(|_| VALUED.contains(&word));
                parsed.options.extend(open.is_none().then_some((name, value)));
            } else if let Some(name) = open {
                parsed.options.push((name, word));
                open.take_if(|name| !takes_several(name));
            } else {
                parsed.operands.push(word);
            }
        }
        parsed
    }

    fn values(&self, names: &[&str]) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(move |(name, _)| names.contains(name)).map(|(_, value)| *value)
    }

    fn value(&self, names: &[&str]) -> Option<&'a str> {
        self.values(names).last()
    }

    /// Takes the subcommand off the front, with the values of any options that came before it.
    fn strip(&mut self, words: &[&[&str]]) -> bool {
        let is_at = |&start: &usize| {
            let given = self.operands.get(start..start + words.len());
            given.is_some_and(|given| given.iter().zip(words).all(|(word, spellings)| spellings.contains(word)))
        };
        let Some(start) = (0..=self.options.len()).find(is_at) else { return false };
        self.operands.drain(..start + words.len());
        true
    }
}

/// What one installer's command line would install.
#[derive(Default)]
pub struct Named {
    pub installs: Vec<Install>,
    /// The client that they are to be marketplaces of.
    pub marketplace_of: Option<ClientId>,
}

pub fn named_by(step: &Step, registries: &Registries) -> Option<Named> {
    let mut rows = INSTALLERS.iter().filter(|(programs, ..)| programs.contains(&step.name.as_str())).peekable();
    let mut arguments = rows.peek().map(|_| Arguments::parse(step))?;
    let (.., naming) = rows.find(|(_, words, _)| arguments.strip(words))?;
    let only_lists = *naming == Naming::SkillsCli && arguments.value(&["-l", "--list"]).is_some();
    if only_lists || arguments.value(ONLY_SHOWING).is_some() {
        return Some(Named::default());
    }
    let mut installs = installs(*naming, &arguments, Spelling { folder: &step.folder, registries });
    if installs.is_empty() && *naming != Naming::Apm || arguments.value(ELSEWHERE).is_some() {
        installs.push(Source::Unknown.into());
    }
    let marketplace_of = if let Naming::Marketplace(client) = naming { Some(*client) } else { None };
    Some(Named { installs, marketplace_of })
}

fn installs(naming: Naming, arguments: &Arguments<'_>, spelling: Spelling<'_>) -> Vec<Install> {
    let operands = arguments.operands.iter().copied();
    let sources: Vec<Source> = match naming {
        Naming::SkillsCli => return operands.map(|written| of_skills_cli(written, arguments, spelling)).collect(),
        Naming::GitHubCli => return of_github_cli(arguments, spelling).into_iter().collect(),
        Naming::Apm if arguments.operands.is_empty() => in_apm_manifest(spelling),
        Naming::Repository | Naming::FolderFirst | Naming::Apm | Naming::Marketplace(_) => {
            let (reference, path) = (arguments.value(&["--ref"]), arguments.value(&["--path"]).unwrap_or_default());
            let most = if naming == Naming::FolderFirst { 1 } else { usize::MAX };
            let sources = operands.flat_map(|written| spelling.folder_or_repository(written).into_iter().take(most));
            sources.map(|source| source.at(reference).inside(path)).collect()
        }
        Naming::ClawHub => operands.map(|written| spelling.listing(written)).collect(),
        Naming::Folder => operands.map(|written| spelling.local(written)).collect(),
        Naming::Plugin(client) => {
            operands.flat_map(|written| of_plugin(written, client, arguments, spelling)).collect()
        }
        Naming::Update => Vec::new(),
    };
    sources.into_iter().map(Install::from).collect()
}

fn of_skills_cli(written: &str, arguments: &Arguments<'_>, spelling: Spelling<'_>) -> Install {
    let with_skill = written.rsplit_once('@').filter(|(before, _)| before.contains('/') && !before.contains(':'));
    let with_skill = with_skill.filter(|_| !is_path(written));
    let only = with_skill.map(|(_, skill)| skill).into_iter().chain(arguments.values(&["-s", "--skill"]));
    let only = only.filter(|_| arguments.value(&["--all"]).is_none()).map(str::to_owned).collect();
    Install { source: spelling.repository(with_skill.map_or(written, |(before, _)| before)), only }
}

fn of_github_cli(arguments: &Arguments<'_>, spelling: Spelling<'_>) -> Option<Install> {
    let (written, skills) = arguments.operands.split_first()?;
    let versioned = skills.iter().map(|skill| skill.split_once('@').unwrap_or((skill, "")));
    let version = versioned.clone().map(|(_, version)| version).find(|version| !version.is_empty());
    let source = match arguments.value(&["--from-local"]) {
        Some(_) => spelling.local(written),
        None => spelling.repository(written).at(arguments.value(&["--pin"]).or(version)),
    };
    let name = |(skill, _): (&str, _)| crate::text::paths::name(skill.trim_end_matches("/SKILL.md")).to_owned();
    Some(Install { source, only: versioned.map(name).collect() })
}

fn of_plugin(written: &str, client: ClientId, arguments: &Arguments<'_>, spelling: Spelling<'_>) -> Vec<Source> {
    if written.contains('/') || is_path(written) {
        return spelling.folder_or_repository(written);
    }
    let (plugin, marketplace) = match (written.split_once('@'), arguments.value(&["-m", "--marketplace"])) {
        (Some((plugin, name)), _) => (plugin, Some(Marketplace::Named(name.to_owned()))),
        (None, Some(source)) if client == ClaudeCode => {
            (written, Some(Marketplace::At(Box::new(spelling.repository(source)))))
        }
        (None, name) => (written, name.map(|name| Marketplace::Named(name.to_owned()))),
    };
    vec![Source::Listed { client, plugin: plugin.to_owned(), marketplace }]
}

fn in_apm_manifest(spelling: Spelling<'_>) -> Vec<Source> {
    let text = read(&spelling.folder.join("apm.yml")).and_then(|bytes| String::from_utf8(bytes).ok());
    let Some(manifest) = text.and_then(|text| data::yaml(&text, 0).ok()) else { return vec![Source::Unknown] };
    let lists = ["dependencies", "devDependencies"].into_iter().filter_map(|key| manifest.get(key)?.get("apm"));
    let source = |entry: &Node| match (entry.as_str().or(entry.str_at("git")), entry.str_at("path")) {
        (Some(written), path) => spelling.repository(written).at(entry.str_at("ref")).inside(path.unwrap_or_default()),
        (None, path) => path.map_or(Source::Unknown, |path| spelling.local(path)),
    };
    lists.flat_map(Node::items).map(source).collect()
}
