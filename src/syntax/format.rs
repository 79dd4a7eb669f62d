//! Chooses how to read a file: by its first line, then its name, then its content.

use serde::{Deserialize, Serialize};

use crate::catalog::extensions::{
    DATA_EXTENSIONS, OTHER_LANGUAGE_EXTENSIONS, OTHER_LANGUAGE_NAMES, PROSE_EXTENSIONS, PYTHON_NAMES,
};
use crate::catalog::files::{is_licence_file, is_skill_file};
use crate::limits;
use crate::text::{FileKind, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    /// Markdown, or plain prose.
    Markdown,
    Code(Language),
    /// JSON, YAML, markup and the like.
    Data,
    /// Data that a client is known to load, so that any command in it runs.
    Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    Shell,
    PowerShell,
    Python,
    JavaScript,
    TypeScript,
    Make,
    Just,
    /// Read by a tolerant lexical pass.
    Other,
}

impl Language {
    /// The language that an extension, an interpreter or a fence's label stands for.
    pub fn named(name: &str) -> Option<Self> {
        Some(match if name.starts_with("python") { "python" } else { name } {
            "sh" | "bash" | "zsh" | "ksh" | "dash" | "ash" | "fish" | "shell" | "console" | "shell-session"
            | "shellscript" | "terminal" | "command" | "!" => Self::Shell,
            "ps1" | "psm1" | "ps" | "powershell" | "pwsh" | "bat" | "cmd" | "batch" => Self::PowerShell,
            "py" | "pyw" | "pth" | "python" | "py3" | "pypy" => Self::Python,
            "js" | "mjs" | "cjs" | "jsx" | "javascript" | "node" | "nodejs" => Self::JavaScript,
            "ts" | "mts" | "cts" | "tsx" | "typescript" | "deno" | "bun" | "ts-node" => Self::TypeScript,
            "rb" | "ruby" | "pl" | "perl" | "php" | "go" | "golang" | "rs" | "rust" | "java" | "kt" | "kotlin"
            | "swift" | "cs" | "csharp" | "c" | "cc" | "cpp" | "lua" | "r" | "rscript" | "applescript"
            | "osascript" | "vbs" | "groovy" | "dart" | "scala" => Self::Other,
            _ => return None,
        })
    }

    fn of_task_file(path: &str) -> Option<Self> {
        let name = paths::name(path);
        let is = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
        if is(&["makefile", "gnumakefile"]) || name.ends_with(".mk") {
            return Some(Self::Make);
        }
        (is(&["justfile", ".justfile"]) || name.ends_with(".just")).then_some(Self::Just)
    }

    /// The language of a file with this name and extension.
    fn of_file(name: &str, extension: &str) -> Option<Self> {
        if OTHER_LANGUAGE_NAMES.contains(&name) || OTHER_LANGUAGE_EXTENSIONS.contains(&extension) {
            Some(Self::Other)
        } else if PYTHON_NAMES.contains(&name) {
            Some(Self::Python)
        } else {
            // A `.node` file is a compiled module.
            Self::named(extension).filter(|_| extension != "node")
        }
    }

    /// The language that some unlabelled code seems to be in.
    pub fn guess(code: &str) -> Option<Self> {
        code.lines().take(limits::GUESSED_LINES).map(str::trim_start).find_map(|line| {
            let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
            if starts(&["const ", "let ", "var ", "await fetch(", "require(", "fetch("]) && line.contains(['=', '('])
                || line.starts_with("import ") && line.contains(['\'', '"']) && !line.contains('(')
            {
                Some(Self::JavaScript)
            } else if starts(&["import ", "exec(", "eval(", "os.", "subprocess.", "requests."])
                || line.starts_with("from ") && line.contains(" import ")
                || line.starts_with("def ") && line.ends_with(':')
            {
                Some(Self::Python)
            } else {
                None
            }
        })
    }
}

/// A unit that sources one has it read as shell too. direnv runs `.envrc` by itself.
fn is_dotenv(path: &str) -> bool {
    FileKind::of(path) == FileKind::Dotenv && paths::name(path) != ".envrc"
}

impl Format {
    pub fn is_data(self) -> bool {
        matches!(self, Self::Data | Self::Settings)
    }

    pub fn of(path: &str, text: &str) -> Self {
        let extension = paths::extension(path);
        if is_skill_file(path) {
            return Self::Markdown;
        }
        if let Some(line) =
            text.strip_prefix("#!").and_then(|rest| rest.lines().next()).filter(|line| !line.starts_with('['))
        {
            let named = line.split_whitespace().find_map(|word| Language::named(paths::name(word)));
            let is_shell = line.trim().is_empty() || line.split_whitespace().any(|word| word.ends_with("sh"));
            let unknown = if is_shell { Language::Shell } else { Language::Other };
            return Self::Code(named.or(Language::of_file(paths::name(path), &extension)).unwrap_or(unknown));
        }
        if let Some(language) = Language::of_task_file(path) {
            return Self::Code(language);
        }
        if PROSE_EXTENSIONS.contains(&extension.as_str()) || is_licence_file(path) && extension.is_empty() {
            Self::Markdown
        } else if let Some(language) = Language::of_file(paths::name(path), &extension) {
            Self::Code(language)
        } else if DATA_EXTENSIONS.contains(&extension.as_str())
            || text.trim_start().starts_with(['{', '<'])
            || is_dotenv(path)
        {
            Self::Data
        } else {
            Self::of_inner_extension(path)
                .unwrap_or_else(|| Self::Code(Language::guess(text).unwrap_or(Language::Shell)))
        }
    }

    /// A template, a sample or a backup has its own extension after that of the real file, as in `guide.md.tmpl`.
    fn of_inner_extension(path: &str) -> Option<Self> {
        let inner = paths::extension(paths::stem(path));
        if PROSE_EXTENSIONS.contains(&inner.as_str()) {
            Some(Self::Markdown)
        } else if DATA_EXTENSIONS.contains(&inner.as_str()) {
            Some(Self::Data)
        } else {
            Language::of_file("", &inner).map(Self::Code)
        }
    }
}
