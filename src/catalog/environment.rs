//! The variables and programs that any machine has, and the names that are only blanks to fill in.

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
pub const LAUNCHERS: &[&str] = &["uv", "poetry", "pipenv", "bundle", "npx", "bunx"];
/// A line that has one of these asks whether something is there, and so provides for its absence.
pub const PRESENCE_TESTS: &[&str] = &["command -v", "which ", "which(", "type -", "hash ", "test -", "[ -", "[ ! -"];

/// The shell's own words and the everyday tools, which say nothing by themselves of what a unit does.
#[rustfmt::skip]
pub const EVERYDAY_PROGRAMS: &[&str] = &[
    "alias", "awk", "basename", "break", "cat", "cd", "cmp", "comm", "command", "continue", "cp", "cut", "date",
    "declare", "diff", "dirname", "echo", "env", "eval", "exit", "export", "false", "find", "getopts", "grep", "head",
    "jq", "let", "ln", "local", "ls", "mapfile", "mkdir", "mktemp", "mv", "popd", "printf", "pushd", "pwd", "read",
    "readlink", "readonly", "realpath", "return", "rg", "rm", "sed", "seq", "set", "shift", "shopt", "sleep", "sort",
    "source", "stat", "tail", "tee", "test", "touch", "tr", "trap", "true", "type", "uname", "uniq", "unset", "wait",
    "curl", "wc", "wget", "which", "xargs",
];

/// Other languages start a statement with them, and no program goes by them.
#[rustfmt::skip]
pub const OTHER_KEYWORDS: &[&str] = &[
    "async", "await", "catch", "class", "const", "def", "elif", "else", "except", "finally", "fn", "from", "func",
    "function", "import", "interface", "new", "private", "public", "switch", "throw", "try", "var", "with", "yield",
];

/// Set by the shell, the system or the client.
#[rustfmt::skip]
pub const PROVIDED: &[&str] = &[
    "PATH", "HOME", "USER", "SHELL", "PWD", "TMPDIR", "OLDPWD", "RANDOM", "IFS", "UID", "EUID", "PPID", "LINENO",
    "SECONDS", "HOSTNAME", "OSTYPE", "LANG", "TERM", "EDITOR", "REPLY", "OPTARG", "OPTIND", "PIPESTATUS", "FUNCNAME",
    "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "LOGNAME", "NF", "NR", "ARGUMENTS", "CODEX_HOME", "CI",
    "LASTEXITCODE", "CLAUDE_PROJECT_DIR", "CLAUDE_SESSION_ID", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE",
];

pub const PROVIDED_PREFIXES: &[&str] = &["BASH", "XDG_", "CLAUDE_SKILL_", "CLAUDE_PLUGIN_", "HERMES_S", "RUNNER_"];

/// The first words, last words and only words of names that are made up for an example.
#[rustfmt::skip]
pub const STAND_IN_STARTS: &[&str] = &[
    "YOUR", "MY", "SOME", "EXAMPLE", "SAMPLE", "DUMMY", "PLACEHOLDER", "FOO", "BAR", "BAZ", "XXX", "OTHER", "ANOTHER",
];

pub const STAND_IN_ENDS: &[&str] = &["HERE", "EXAMPLE", "PLACEHOLDER"];

pub const STAND_IN_WORDS: &[&str] = &["ENV", "VAR", "VARIABLE", "VARNAME", "NAME", "VALUE"];

/// What the line holds with which a tool has itself set up in a shell's profile.
pub const TOOL_SET_UPS: &[&str] = &["completion", " init", "shellenv", " hook "];
/// With one of these, a line of a profile fetches or loads code, moves traffic or changes the history.
pub const RISKY_IN_PROFILE: &[&str] =
    &["curl", "wget", "PRELOAD", "_BASE_URL", "PROMPT_COMMAND", "_PROXY", "HIST", "/tmp"];
