//! What tells something that a skill needs of its machine from a blank to fill in, or a word of the shell.

/// The first words of names that stand for the task at hand, such as `PR_NUMBER`.
#[rustfmt::skip]
pub const TASK_STARTS: &[&str] = &[
    "PR", "MR", "ISSUE", "TICKET", "TASK", "JOB", "RUN", "USER", "TOOL", "INPUT", "OUTPUT", "SOURCE", "TARGET", "FILE",
    "PROJECT", "REPO", "BRANCH", "COMMIT", "BASE", "HEAD", "CURRENT", "NEW", "OLD", "SKILL", "PLUGIN", "SESSION", "ARG",
];
/// Their last words, as in `SKILL_DIR`.
#[rustfmt::skip]
pub const TASK_ENDS: &[&str] = &[
    "DIR", "FOLDER", "ROOT", "PATH", "FILE", "NAME", "NUMBER", "REF", "SHA", "COMMIT", "BRANCH", "REPO", "TAG", "INPUT",
    "OUTPUT", "RESULT", "PROMPT", "QUERY", "MESSAGE", "TEXT", "TITLE", "BODY", "CONTENT", "ARGS", "DATE",
];
/// The starts of the names that a client or a CI runner sets for what it runs.
pub const SET_BY_CLIENTS: &[&str] = &["CLAUDE_", "CURSOR_", "GEMINI_PROJECT_", "GEMINI_SESSION_", "GITHUB_", "CI_"];

#[rustfmt::skip]
pub const SHELL_WORDS: &[&str] = &[
    "alias", "bg", "bind", "break", "builtin", "case", "cd", "command", "compgen", "complete", "continue", "declare",
    "dirs", "disown", "do", "done", "echo", "elif", "else", "esac", "eval", "exec", "exit", "export", "false", "fg",
    "fi", "for", "function", "getopts", "hash", "help", "history", "if", "in", "jobs", "kill", "let", "local",
    "popd", "printf", "pushd", "pwd", "read", "readarray", "readonly", "return", "select", "set", "setopt", "shift",
    "shopt", "source", "test", "then", "time", "trap", "true", "type", "typeset", "ulimit", "umask", "unalias", "unset",
    "until", "wait", "while", "deactivate", "mapfile",
];
/// Instructions offer one of these for each system or taste, so no machine has them all.
#[rustfmt::skip]
pub const ALTERNATIVE_PROGRAMS: &[&str] = &[
    "sudo", "doas", "brew", "port", "apt", "apt-get", "dnf", "yum", "pacman", "apk", "zypper", "snap", "nix", "winget",
    "choco", "scoop", "yarn", "pnpm", "pip", "pip3", "pipx", "conda", "nvm", "open", "xdg-open", "start", "pbcopy",
    "pbpaste", "xclip", "xsel", "wl-copy", "osascript", "launchctl", "systemctl", "powershell", "pwsh", "cmd", "py",
];
/// These find the program that follows them in a place of their own.
pub const LAUNCHERS: &[&str] = &["uv", "poetry", "pipenv", "npx", "bunx"];
/// A line that has one of these asks whether something is there, and so provides for its absence.
pub const PRESENCE_TESTS: &[&str] = &["command -v", "which ", "which(", "type -", "hash ", "test -", "[ -", "[ ! -"];
