//! What software projects have in common: the names of their files, their outputs and their tasks.

/// Folders that a build, an installer or a run makes, whether or not a `.gitignore` says so.
#[rustfmt::skip]
pub const OUTPUT_FOLDERS: &[&str] = &[
    "dist", "build", "out", "output", "outputs", "target", "coverage", "node_modules", "venv", ".venv", "tmp", "temp",
    "logs", "generated", "__generated__", "__pycache__", "vendor", ".git", ".cache", ".next",
];

/// Folders whose files are copied into some other project.
#[rustfmt::skip]
pub const SCAFFOLD_WORDS: &[&str] = &[
    "template", "example", "sample", "scaffold", "starter", "boilerplate", "skeleton", "cookiecutter",
];

/// The extensions of a project's files, beside those of the languages that `Language::named` knows.
#[rustfmt::skip]
pub const FILE_EXTENSIONS: &[&str] = &[
    "md", "mdx", "mdc", "rst", "txt", "json", "jsonc", "yaml", "yml", "toml", "ini", "cfg", "xml", "html", "css",
    "scss", "sql", "proto", "graphql", "prisma", "vue", "svelte", "astro", "tf", "h", "hpp", "ex", "exs", "erb", "zig",
    "gradle", "kts", "csproj", "sln", "mod", "nix", "mk", "ipynb", "example",
];

/// Files that have no extension.
pub const FILE_NAMES: &[&str] = &["Makefile", "Dockerfile", "justfile", "Justfile", "Gemfile", "Rakefile"];

/// One of these at the top makes a folder a software project.
#[rustfmt::skip]
pub const MANIFESTS: &[&str] = &[
    "go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "requirements.txt", "pom.xml", "build.gradle",
    "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "Package.swift", "pubspec.yaml", "deno.json",
    "package.json",
];

/// A Makefile is made from each of these.
pub const MAKEFILE_SOURCES: &[&str] =
    &["CMakeLists.txt", "configure", "configure.ac", "Makefile.am", "Makefile.in", "Makefile.PL", "extconf.rb"];

/// Names that scripts have and programs do not. `yarn NAME` and `pnpm NAME` start either.
#[rustfmt::skip]
pub const SCRIPT_NAMES: &[&str] = &[
    "build", "dev", "start", "test", "lint", "format", "fmt", "typecheck", "type-check", "check", "clean", "preview",
    "e2e", "compile",
];

/// What follows one of these words in a command is a folder.
pub const FOLDER_WORDS: &[&str] = &["cd", "pushd", "-C", "--prefix", "--cwd", "--dir", "--directory"];

/// What follows one of these words in a command is made by it.
#[rustfmt::skip]
pub const OUTPUT_WORDS: &[&str] = &[
    ">", ">>", "-o", "--out", "--output", "--outfile", "--out-dir", "--outdir", "--output-dir", "tee", "touch",
];

/// The starts of the verbs with which a sentence says that a file is yet to be made.
pub const MAKING_VERBS: &[&str] = &["creat", "writ", "sav", "generat", "output", "produc", "emit", "scaffold"];

/// A name that holds one of these picks litter, and not the user's work.
pub const LITTER: &[&str] = &["tmp", "cache", ".pyc", ".log", ".bak", ".swp", "DS_Store", "~"];
