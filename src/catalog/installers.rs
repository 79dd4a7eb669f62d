//! The commands that fetch packages and repositories by name.

use Operands::{All, First, None};
use Registry::{Brew, Cargo, Docker, Gem, Go, Npm, Pypi};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Registry {
    Npm,
    Pypi,
    Cargo,
    Go,
    Gem,
    Brew,
    Docker,
    Composer,
    Nuget,
    ClawHub,
    /// An operating system's own packages, or conda's.
    System,
    /// The name is a repository, as `owner/name`.
    GitHub,
}

impl Registry {
    /// What a canonical name starts with. Users write these in their config, so they never change.
    pub fn prefix(self) -> &'static str {
        match self {
            Npm => "npm",
            Pypi => "pypi",
            Cargo => "cargo",
            Go => "go",
            Gem => "gem",
            Brew => "brew",
            Docker => "docker",
            Self::Composer => "composer",
            Self::Nuget => "nuget",
            Self::ClawHub => "clawhub",
            Self::System => "system",
            Self::GitHub => "github",
        }
    }
}

/// Which of a command's operands are packages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    All,
    /// It is started, and the rest are its own arguments.
    First,
    /// As `First`, but the package has `create-` before its name.
    Template,
    /// Only options name packages.
    None,
}

pub struct Installer {
    pub programs: &'static [&'static str],
    /// Each is a subcommand, of no, one or several words.
    pub verbs: &'static [&'static str],
    pub registry: Registry,
    pub operands: Operands,
}

const fn row(
    programs: &'static [&'static str],
    verbs: &'static [&'static str],
    registry: Registry,
    operands: Operands,
) -> Installer {
    Installer { programs, verbs, registry, operands }
}

/// The first row that fits a command counts.
pub const INSTALLERS: &[Installer] = &[
    row(&["skills"], &["add"], Registry::GitHub, First),
    row(&["gh"], &["repo clone", "extension install", "ext install", "skill install"], Registry::GitHub, First),
    row(&["marketplace"], &["add"], Registry::GitHub, First),
    row(&["degit"], &[""], Registry::GitHub, First),
    row(&["npm", "pnpm", "yarn", "bun"], &["install", "i", "add", "global add"], Npm, All),
    row(&["npm", "pnpm", "yarn", "bun"], &["dlx", "x"], Npm, First),
    row(&["npm"], &["exec"], Npm, First),
    row(&["npm", "pnpm", "yarn", "bun"], &["create", "init"], Npm, Operands::Template),
    row(&["npx", "bunx", "pnpx"], &[""], Npm, First),
    row(&["deno"], &["run", "add", "install"], Npm, First),
    row(&["pip", "pip3", "pipenv"], &["install", "download"], Pypi, All),
    row(&["uv", "poetry", "pdm", "rye"], &["add", "tool install"], Pypi, All),
    row(&["pipx"], &["install", "inject"], Pypi, All),
    row(&["pipx"], &["run"], Pypi, First),
    row(&["uv"], &["tool run"], Pypi, First),
    row(&["uv"], &["run"], Pypi, None),
    row(&["uvx"], &[""], Pypi, First),
    row(&["cargo"], &["install", "binstall", "add"], Cargo, All),
    row(&["go"], &["install", "get"], Go, All),
    row(&["go"], &["run"], Go, First),
    row(&["gem"], &["install"], Gem, All),
    row(&["bundle"], &["add"], Gem, All),
    row(&["brew"], &["install", "reinstall", "tap"], Brew, All),
    row(&["docker", "podman"], &["run", "pull", "create"], Docker, First),
    row(&["composer"], &["require", "global require"], Registry::Composer, All),
    row(&["dotnet"], &["add package", "tool install"], Registry::Nuget, All),
    row(&["clawhub"], &["install"], Registry::ClawHub, All),
    row(&["apt", "apt-get", "dnf", "yum", "zypper", "choco", "winget", "scoop"], &["install"], Registry::System, All),
    row(&["conda", "mamba", "micromamba"], &["install"], Registry::System, All),
    row(&["apk"], &["add"], Registry::System, All),
];

/// Options whose value is the package that holds the program to start.
pub const PACKAGE_OPTIONS: &[&str] = &["--from", "--package", "--spec"];

/// Options whose value is the next word.
#[rustfmt::skip]
const OPTIONS_WITH_VALUES: &[&str] = &[
    "-C", "-F", "-c", "-n", "-p", "-r", "-t", "--branch", "--bin", "--cache-dir", "--channel", "--constraint", "--cwd",
    "--dir", "--directory", "--env-file", "--extra", "--features", "--filter", "--group", "--index-strategy", "--name",
    "--no-binary", "--omit", "--only-binary", "--optional", "--path", "--platform", "--prefix", "--project",
    "--python", "--registry", "--requirement", "--rev", "--root", "--source", "--tag", "--target", "--template",
    "--upgrade-strategy", "--version", "--with-requirements", "--workspace",
];

/// Nearly all of a container's other options have values.
#[rustfmt::skip]
const CONTAINER_SWITCHES: &[&str] = &[
    "-P", "-d", "-i", "-q", "-t", "-it", "-ti", "-dit", "-itd", "--detach", "--init", "--interactive", "--privileged",
    "--quiet", "--read-only", "--rm", "--tty", "-", "--",
];

/// An operand that ends so is a file on the disk.
pub const FILE_ENDINGS: &[&str] =
    &[".txt", ".json", ".toml", ".yml", ".yaml", ".tgz", ".gz", ".whl", ".zip", ".deb", ".rpm", ".gem", ".py", ".ts"];

/// What documentation writes where the reader is to name a package.
pub const STAND_IN_PACKAGES: &[&str] =
    &["package", "packages", "package-name", "pkg", "name", "image", "tool", "command", "foo"];

/// Words with which a sentence goes on after a command.
#[rustfmt::skip]
pub const JOINING_WORDS: &[&str] = &[
    "a", "after", "an", "and", "are", "as", "at", "before", "but", "by", "can", "first", "for", "from", "if", "in",
    "into", "is", "it", "of", "on", "once", "or", "so", "that", "the", "then", "this", "to", "via", "when", "which",
    "will", "with", "again", "automatically", "globally", "here", "locally", "manually", "now",
];

/// Words after which an installer's name starts a command.
pub const LEADING_WORDS: &[&str] = &["run", "sudo", "-m", "uv", "npx", "exec", "execute", "then", "do", "first", "try"];

/// A package manager runs these scripts by itself.
pub const INSTALL_SCRIPTS: &[&str] = &["preinstall", "install", "postinstall", "prepare", "prepublish"];

pub fn takes_value(registry: Registry, option: &str) -> bool {
    match registry {
        Docker => !option.contains('=') && !CONTAINER_SWITCHES.contains(&option),
        _ => OPTIONS_WITH_VALUES.contains(&option),
    }
}

pub fn is_installer(program: &str) -> bool {
    INSTALLERS.iter().any(|installer| installer.programs.contains(&program))
}
