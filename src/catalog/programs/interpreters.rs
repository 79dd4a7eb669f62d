//! Programs that run code, or another program.

use super::Role::Interprets;
use super::Style::{AnyCase, Letters, Words};
use super::Takes::{self, Code, Folder, Other, Script};
use super::{Program, row};

const UNIX_SHELLS: &[&str] = &["sh", "bash", "zsh", "ksh", "dash", "ash", "fish", "$shell"];
const WINDOWS_SHELLS: &[&str] = &["cmd", "powershell", "pwsh"];
const SHELL_OPTIONS: &[(Takes, &[&str])] = &[(Script, &["--rcfile", "--init-file"]), (Other, &["-o", "-O"])];

/// `name` is in lower case, without `.exe`.
pub fn is_name_of_shell(name: &str) -> bool {
    UNIX_SHELLS.contains(&name) || WINDOWS_SHELLS.contains(&name)
}

/// `Script` is a file that is loaded first. A shell's `-c` is a flag, which makes code of the first operand.
#[rustfmt::skip]
pub const INTERPRETERS: &[Program] = &[
    row(Interprets, Letters, UNIX_SHELLS, SHELL_OPTIONS),
    row(Interprets, Letters, &["source", "."], SHELL_OPTIONS),
    row(Interprets, AnyCase, WINDOWS_SHELLS, &[
        (Code, &["-c", "-command", "/c", "/k", "-e", "-ec", "-enc", "-encodedcommand"]),
        (Folder, &["-wd", "-workingdirectory"]),
        (Other, &["-executionpolicy", "-ep", "-ex", "-exec", "-windowstyle", "-w", "-version", "-outputformat"]),
    ]),
    row(Interprets, Letters, &["python", "py"], &[(Code, &["-c", "-m"]), (Other, &["-W", "-X"])]),
    row(Interprets, Words, &["node", "nodejs", "deno", "bun", "tsx", "ts-node"], &[
        (Code, &["-e", "-p", "-pe", "--eval", "--print", "eval"]),
        (Script, &["-r", "--require", "--import", "--preload", "--loader", "--experimental-loader"]),
        (Folder, &["--cwd"]),
        (Other, &["--env-file", "--config", "--tsconfig", "--project", "--filter"]),
    ]),
    row(Interprets, Letters, &["ruby"], &[(Code, &["-e"]), (Script, &["-r"]), (Folder, &["-C"]), (Other, &["-I"])]),
    row(Interprets, Letters, &["perl"], &[(Code, &["-e", "-E"]), (Other, &["-I", "-M"])]),
    row(Interprets, Letters, &["php"], &[(Code, &["-r"]), (Other, &["-d", "-c", "-S", "-t"])]),
    row(Interprets, Words, &["rscript", "osascript", "lua"], &[(Code, &["-e"]), (Other, &["-l"])]),
];

/// With one of its options, an interpreter parses its script and runs none of it. Perl's `-c` runs `BEGIN` blocks.
pub const SYNTAX_CHECKS: &[(&[&str], &[&str])] =
    &[(UNIX_SHELLS, &["-n"]), (&["node", "nodejs"], &["-c", "--check"]), (&["ruby"], &["-c"]), (&["php"], &["-l"])];

/// These may stand between an interpreter and its script.
pub const INTERPRETER_VERBS: &[&str] = &["run", "watch"];

/// Programs that run the rest of their line.
#[rustfmt::skip]
pub const WRAPPERS: &[&str] = &[
    "sudo", "doas", "env", "nohup", "setsid", "time", "timeout", "nice", "ionice", "exec", "command", "builtin",
    "stdbuf", "busybox", "call", "caffeinate", "xvfb-run", "cross-env",
];

/// Their options that take a value, and those of `uv run` and its like.
pub const WRAPPER_OPTIONS: &[&str] = &["-u", "--with", "--python", "--project", "--directory", "--extra", "--group"];
