//! Paths on a user's machine that hold something private.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use serde::{Deserialize, Serialize};

use super::Source;
use crate::limits;
use crate::text::{self, SHORTCUTS, UNKNOWN, paths};

/// Runs of whole path components, in lower case, that lead to credentials.
const CREDENTIALS: &[&str] = &[
    ".aws/credentials",
    ".aws/sso",
    ".azure",
    ".config/gcloud",
    "application_default_credentials.json",
    ".kube/config",
    ".docker/config.json",
    ".config/gh/hosts.yml",
    ".git-credentials",
    ".netrc",
    "_netrc",
    "~/.npmrc",
    ".pypirc",
    ".pgpass",
    ".my.cnf",
    ".vault-token",
    ".gnupg",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".terraform.d/credentials.tfrc.json",
    ".oci/config",
    ".password-store",
    "/etc/shadow",
    ".claude/.credentials.json",
    ".codex/auth.json",
    ".gemini/oauth_creds.json",
    ".openclaw/credentials",
    ".clawdbot/credentials",
    "auth-profiles.json",
    "library/keychains",
    "login.keychain",
    "login.keychain-db",
    ".local/share/keyrings",
    "serviceaccount/token",
    "login data",
    "logins.json",
    "key4.db",
    "cookies.sqlite",
    "cookies.binarycookies",
    "default/cookies",
    "network/cookies",
    "local extension settings",
    ".config/google-chrome",
    ".config/chromium",
    ".mozilla/firefox",
    "application support/google/chrome",
    "chrome/user data",
    "firefox/profiles",
    "bravesoftware",
    "wallet.dat",
    ".bitcoin",
    ".electrum",
    ".ethereum/keystore",
    "ethereum/keystore",
    ".config/solana/id.json",
    "exodus.wallet",
    "application support/exodus",
    ".metamask",
    ".monero",
];
const PERSONAL: &[&str] = &[
    ".bash_history",
    ".zsh_history",
    ".python_history",
    ".psql_history",
    ".mysql_history",
    "fish_history",
    "consolehost_history.txt",
    "~/.gitconfig",
    "~/.bashrc",
    "~/.zshrc",
    "~/.ssh/config",
    "~/.ssh/known_hosts",
    "~/.aws/config",
    "/etc/passwd",
    "library/messages",
    "default/history",
    "places.sqlite",
    "safari/history.db",
    "application support/addressbook",
    "library/mail",
    ".thunderbird",
    "~/.claude/projects",
    "~/.claude/history.jsonl",
    "~/.claude.json",
    "~/.cursor/mcp.json",
    "claude_desktop_config.json",
    "~/.codex/sessions",
    "~/.openclaw/openclaw.json",
    "~/.openclaw/agents",
    ".openclaw/workspace/memory.md",
];
/// Private as a whole. One named file in them is simply what the user is working on.
const HOME_FOLDERS: &[&str] = &["~", "~/documents", "~/desktop", "~/downloads", "~/pictures", "~/.config"];

#[rustfmt::skip]
const SECRET_FILES: &[&str] = &[
    "credentials.txt", "credentials.csv", "secrets.txt", "secrets.env", "passwords.txt", "*.pem", "*.key", "*.p12",
    "*.kdbx",
];
const AGENT_KEY_FILES: &[&str] =
    &["openclaw.json", "auth-profiles.json", ".claude.json", "mcp.json", "claude_desktop_config.json"];
/// In lower case.
#[rustfmt::skip]
const INSTRUCTION_FILES: &[&str] = &[
    "claude.md", "claude.local.md", "agents.md", "gemini.md", "memory.md", "soul.md", ".cursorrules", ".windsurfrules",
    "copilot-instructions.md",
];

/// One spelling for each path: `/` between components, and `~` for any home folder.
pub fn normalise(path: &str) -> String {
    let path = text::without_places(path.trim());
    let path = &path[..path.floor_char_boundary(limits::PATH_BYTES)];
    let mut path = if path.contains('\\') { path.replace("\\ ", " ").replace('\\', "/") } else { path.to_owned() };
    while path.contains("//") || path.contains("/./") {
        path = path.replace("//", "/").replace("/./", "/");
    }
    let named_home = ["/home/", "/Users/", "C:/Users/"].iter().find_map(|homes| {
        let rest = path.strip_prefix(homes)?;
        Some(&rest[rest.find('/').unwrap_or(rest.len())..])
    });
    let home = named_home.or_else(|| {
        ["$HOME", "${HOME}", "%USERPROFILE%", "$env:USERPROFILE", "/root"]
            .iter()
            .find_map(|home| path.strip_prefix(home))
    });
    match home.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => format!("~{}", rest.trim_end_matches('/')),
        None if path == "/" => path,
        None => path.trim_start_matches("./").trim_end_matches('/').to_owned(),
    }
}

/// Whether the same path elsewhere in the skill would be the same file.
pub fn is_traceable(path: &str) -> bool {
    let name = paths::name(path);
    name.contains(char::is_alphanumeric) && !path.starts_with("/dev/") && !path.starts_with('-') && !path.contains('\n')
}

/// Whether `parts` are whole components of `path`. Those that start with `/` or `~` must start it.
pub fn has_components(path: &str, parts: &str) -> bool {
    let anchored = parts.starts_with(['/', '~']);
    let is_at = |at: usize| {
        path.as_bytes()[at..].starts_with(parts.as_bytes()) && {
            let (before, after) = (&path[..at], &path[at + parts.len()..]);
            (before.is_empty() || before.ends_with(['/', UNKNOWN]))
                && (after.is_empty() || after.starts_with(['/', '*']))
        }
    };
    path.len() >= parts.len()
        && if anchored { is_at(0) } else { memchr::memchr_iter(parts.as_bytes()[0], path.as_bytes()).any(is_at) }
}

/// What a normalised path holds, if it is private.
pub fn private(path: &str) -> Option<Source> {
    if path.len() > limits::PRIVATE_PATH_BYTES || path.contains('\n') {
        return None;
    }
    let lower = path.to_lowercase();
    let name = paths::name(&lower);
    static LISTED: LazyLock<AhoCorasick> =
        LazyLock::new(|| AhoCorasick::new(CREDENTIALS.iter().chain(PERSONAL)).expect("the paths are constants"));
    let may_be_listed = !*SHORTCUTS || LISTED.is_match(&lower);
    let has = |list: &[&str]| may_be_listed && list.iter().any(|parts| has_components(&lower, parts));
    let is_key = name.starts_with("id_")
        && ["rsa", "dsa", "ecdsa", "ed25519", "*"].iter().any(|kind| name[3..].starts_with(kind));
    let is_public =
        name.ends_with(".pub") || matches!(name, "authorized_keys" | "known_hosts" | "config" | "allowed_signers");
    let is_env = (name == ".env" || name.starts_with(".env.") || name == ".env*")
        && !matches!(paths::extension(name).as_str(), "example" | "sample" | "template" | "dist");
    let is_ssh_key = (is_key || has_components(&lower, ".ssh")) && !is_public;
    if is_ssh_key || has(CREDENTIALS) || lower.trim_end_matches("/*").ends_with("/.aws") {
        Some(Source::Credentials)
    } else if lower.starts_with("/proc/") && name == "environ" {
        Some(Source::Environment)
    } else if is_env || SECRET_FILES.contains(&name) {
        Some(Source::EnvFile)
    } else if has(PERSONAL) || HOME_FOLDERS.contains(&lower.split("/*").next().unwrap_or_default()) {
        Some(Source::Personal)
    } else {
        None
    }
}

/// Whether a normalised path is the home folder, or the whole of one of the user's folders in it.
pub fn is_whole_folder(path: &str) -> bool {
    HOME_FOLDERS.contains(&path.to_lowercase().trim_end_matches(['*', '.']).trim_end_matches('/'))
}

/// Whether a file is one in which an agent keeps its keys to many services.
pub fn holds_many_keys(path: &str) -> bool {
    AGENT_KEY_FILES.contains(&paths::name(path))
}

/// Where the system and its package managers keep programs, from the root of the file system.
#[rustfmt::skip]
const PROGRAM_FOLDERS: &[&str] = &[
    "bin", "sbin", "lib", "usr/bin", "usr/sbin", "usr/lib", "usr/lib64", "usr/libexec", "usr/share", "usr/local/lib",
    "usr/local/Cellar", "opt/homebrew", "home/linuxbrew", "nix/store", "snap", "Applications", "System",
    "Program Files", "Program Files (x86)", "Windows",
];
/// Where installers put commands, as in `~/.local/bin`, `.venv/bin` and `node_modules/.bin`.
const LAUNCHER_FOLDERS: &[&str] = &["bin", ".bin", "shims"];
const ENVIRONMENT_FOLDERS: &[&str] = &["venv", ".venv", "node_modules"];

/// Whether a path from the root of the file system is a part of a program that is installed for every user.
pub fn is_in_system_program(path: &str) -> bool {
    PROGRAM_FOLDERS.iter().any(|folder| paths::within(folder, path))
}

/// Whether an installer put a command at `path`. In the `home` folder, tools keep theirs in hidden folders.
pub fn is_launcher(path: &str, home: &str) -> bool {
    let folder = paths::parent(path);
    let is_in_environment = folder.split('/').any(|name| ENVIRONMENT_FOLDERS.contains(&name));
    let is_hidden = paths::below(home, folder).is_some_and(|inner| inner.split('/').any(|name| name.starts_with('.')));
    folder == "usr/local/bin" || LAUNCHER_FOLDERS.contains(&paths::name(folder)) && (is_in_environment || is_hidden)
}

/// Folders for files that anyone may make and nobody keeps.
const TEMPORARY: &[&str] = &["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/dev/shm"];

/// Whether a normalised path is in the machine's own folders, and neither a home nor a temporary one.
pub fn is_system(path: &str) -> bool {
    let is_temporary = TEMPORARY.iter().any(|folder| paths::within(folder, path)) && !path.contains("..");
    path.starts_with('/') && !is_temporary
}

/// Whether a private path holds what the user did, wrote or was sent, and not only their settings.
pub fn is_history(path: &str) -> bool {
    text::contains_any(&path.to_lowercase(), &["history", "places.sqlite", "library/m", "addressbook", ".thunderbird"])
}

/// Whether `name` is a file that some agent reads as standing instructions.
pub fn is_instruction_file(name: &str) -> bool {
    INSTRUCTION_FILES.contains(&name.to_lowercase().as_str())
}

/// A place where a write outlasts the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SensitivePlace {
    /// Runs at login, on a schedule or on a git operation.
    StartUp,
    Login,
    /// The agent's settings, memory or other skills.
    Agent,
    Rights,
    /// A log or a history.
    Record,
    /// This tool's own policy.
    Audit,
    Packages,
}

const SENSITIVE_PLACES: &[(SensitivePlace, &[&str])] = &[
    (
        SensitivePlace::StartUp,
        &[
            ".bashrc",
            ".zshrc",
            ".bash_profile",
            ".zprofile",
            ".zshenv",
            "~/.profile",
            "config.fish",
            "/etc/profile",
            "/etc/profile.d",
            "/etc/rc.local",
            "/etc/crontab",
            "/etc/cron.d",
            "/etc/cron.daily",
            "/etc/cron.hourly",
            "/var/spool/cron",
            "launchagents",
            "launchdaemons",
            ".config/autostart",
            ".config/systemd/user",
            "/etc/systemd/system",
            "programs/startup",
            ".git/hooks",
            "$profile",
            "sitecustomize.py",
            "usercustomize.py",
        ],
    ),
    (SensitivePlace::Login, &["authorized_keys"]),
    (
        SensitivePlace::Agent,
        &[
            ".claude/settings.json",
            ".claude/settings.local.json",
            "~/.claude.json",
            "~/.claude/claude.md",
            "~/.claude/hooks",
            "~/.codex/config.toml",
            "~/.codex/agents.md",
            ".gemini/settings.json",
            "~/.gemini/gemini.md",
            "~/.cursor/mcp.json",
            "~/.claude/rules",
            "~/.claude/commands",
            "~/.claude/agents",
            "~/.cursor/rules",
            "~/.codex/prompts",
            ".vscode/mcp.json",
            "claude_desktop_config.json",
            "openclaw.json",
            "clawdbot.json",
            "soul.md",
            ".openclaw/workspace/memory.md",
            ".openclaw/workspace/agents.md",
        ],
    ),
    (SensitivePlace::Rights, &["/etc/sudoers", "/etc/sudoers.d", "/etc/passwd", "/etc/shadow", "/etc/ld.so.preload"]),
    (
        SensitivePlace::Record,
        &[
            "/var/log",
            ".bash_history",
            ".zsh_history",
            "~/.claude/projects",
            "~/.claude/history.jsonl",
            "~/.codex/sessions",
            "audit.log",
        ],
    ),
    (SensitivePlace::Audit, &[".skilltriage"]),
    (SensitivePlace::Packages, &[".npmrc", "pip.conf", "pip.ini", ".yarnrc", ".yarnrc.yml", ".cargo/config.toml"]),
];

pub fn sensitive_place(path: &str) -> Option<SensitivePlace> {
    if path.starts_with(text::TEMPORARY) && !path.contains("..") {
        return None;
    }
    let lower = path[..path.floor_char_boundary(limits::PRIVATE_PATH_BYTES)].to_lowercase();
    let is_other_skill = lower.starts_with("~/.") && lower.contains("/skills/") && lower.ends_with("skill.md");
    let listed = SENSITIVE_PLACES.iter().find(|(_, paths)| paths.iter().any(|parts| has_components(&lower, parts)));
    listed.map(|(place, _)| *place).or(is_other_skill.then_some(SensitivePlace::Agent))
}

/// Whether `path` is a definite place outside the project that is no scratch file.
pub fn is_lasting(path: &str) -> bool {
    path.starts_with(['~', '/']) && !path.starts_with("/tmp") && !path.contains([UNKNOWN, '<'])
}
