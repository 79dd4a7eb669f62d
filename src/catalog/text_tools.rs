//! The programs whose runs no rule is asked about.

/// They print, test or pass on text, and no arguments make them do more. A program that a rule names is none of them.
#[rustfmt::skip]
pub const TEXT_TOOLS: &[&str] = &[
    "basename", "cat", "cd", "cmp", "comm", "cut", "date", "diff", "dirname", "echo", "false", "grep", "head", "jq",
    "ls", "printf", "pwd", "readlink", "realpath", "rg", "seq", "sleep", "sort", "stat", "tail", "test", "tr", "true",
    "uniq", "wc",
];
