//! The names by which `vet` tells what a skill needs and what it claims.

/// The endings of files that an agent reads as text.
pub const DOCUMENTS: &[&str] = &["md", "mdx", "mdc", "markdown", "txt", "rst"];
/// A skill that reads one of these means the user's own.
pub const PROJECT_DOCUMENTS: &[&str] =
    &["readme.md", "changelog.md", "contributing.md", "agents.md", "claude.md", "requirements.txt", "skill.md"];
/// The modules of Python's own that are run with `-m`.
#[rustfmt::skip]
pub const STANDARD_MODULES: &[&str] = &[
    "ast", "asyncio", "base64", "cProfile", "compileall", "dis", "doctest", "ensurepip", "gzip", "http", "json", "pdb",
    "pip", "platform", "profile", "pstats", "py_compile", "pydoc", "site", "sqlite3", "sysconfig", "tarfile", "timeit",
    "trace", "unittest", "uuid", "venv", "webbrowser", "zipapp", "zipfile",
];

/// What stands in a field such as `author`, and names nobody.
pub const NON_ANSWERS: &[&str] = &["local", "unknown", "anonymous", "none", "n/a"];
