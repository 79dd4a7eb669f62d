//! What the name of a file, and above all its extension, says of it.

pub const PROSE_EXTENSIONS: &[&str] = &["md", "markdown", "mdx", "mdc", "txt", "text", "rst", "adoc", "prompt"];

#[rustfmt::skip]
pub const DATA_EXTENSIONS: &[&str] = &[
    "json", "jsonl", "jsonc", "json5", "yaml", "yml", "rels", "toml", "ini", "cfg", "conf", "xml", "xsd", "html",
    "htm", "svg", "css", "scss", "csv", "tsv", "lock", "sig", "map", "ipynb", "sql", "pem",
];

/// Source files in languages that have no interpreter or fence label of that name in `Language::named`.
#[rustfmt::skip]
pub const OTHER_LANGUAGE_EXTENSIONS: &[&str] = &[
    "gemspec", "podspec", "rake", "ru", "rbw", "pm", "gradle", "kts", "sbt", "ex", "exs", "erl", "hs", "ml", "clj",
    "jl", "nim", "zig", "h", "hpp", "m", "mm", "cu", "cuh", "fs", "tcl",
];

/// Files that tools read as Ruby or Groovy. `Gemfile.lock` and the like have an extension, and are not these.
#[rustfmt::skip]
pub const OTHER_LANGUAGE_NAMES: &[&str] = &[
    "Gemfile", "Rakefile", "rakefile", "Guardfile", "Capfile", "Podfile", "Brewfile", "Vagrantfile", "Fastfile",
    "Appfile", "Dangerfile", "Berksfile", "Thorfile", "Puppetfile", "Steepfile", "Appraisals", "Jenkinsfile", ".irbrc",
    ".pryrc", ".simplecov",
];

/// Files that tools read as Python, or as a dialect of it.
pub const PYTHON_NAMES: &[&str] = &["SConstruct", "SConscript", "wscript", "Tiltfile", "BUILD.bazel", "MODULE.bazel"];

/// To open such a file runs it, as it does a script.
#[rustfmt::skip]
pub const RUN_WHEN_OPENED: &[&str] = &[
    "exe", "bin", "run", "msi", "pkg", "dmg", "app", "jar", "appimage", "tmp", "bat", "cmd", "scr", "command", "vbs",
    "hta",
];

/// An address that ends so leads to something to run or install, and not to a page.
#[rustfmt::skip]
pub const PROGRAM_DOWNLOADS: &[&str] = &[
    "sh", "bash", "ps1", "bat", "exe", "msi", "dmg", "pkg", "deb", "rpm", "jar", "zip", "gz", "tgz", "7z", "rar", "whl",
];

/// A word with one of these is a file even with no folder.
pub const COMMON_EXTENSIONS: &[&str] =
    &["md", "txt", "py", "sh", "js", "mjs", "cjs", "ts", "rb", "ps1", "json", "yaml", "yml", "html", "csv", "toml"];

/// A bare name with one of these is a script. With any other, it may be a line in a listing of source files.
pub const SCRIPT_EXTENSIONS: &[&str] = &["sh", "bash", "py", "rb", "pl", "ps1", "bat", "cmd"];
