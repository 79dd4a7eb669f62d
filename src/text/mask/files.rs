//! Files whose name says that they hold secrets.

use super::{names, until, values};
use crate::text::{Span, lines, paths, span_in};

/// What a file's name says of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Prose, code, or words from no file.
    Other,
    /// A value needs no quotes, and runs to the end of its line.
    Settings,
    Dotenv,
    /// One that a shell runs, so that it may hold commands.
    SourcedDotenv,
    /// Rows of values under a row of headings.
    Table,
    /// Logins, or one secret by itself.
    Store,
}

const SETTINGS: &[&str] = &["yaml", "yml", "ini", "cfg", "cnf", "conf", "properties"];
const SETTINGS_NAMES: &[&str] = &["credentials", ".npmrc", ".pypirc"];
const STORES: &[&str] = &[".netrc", "_netrc", ".pgpass", ".htpasswd"];
/// `.env.md` is a document, and `.env.js` a program.
const NOT_DOTENV: &[&str] = &["md", "js", "mjs", "cjs", "ts", "py"];

impl FileKind {
    pub const COUNT: usize = 6;

    pub fn of(path: &str) -> Self {
        let name = paths::name(path).to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let is_dotenv = name.starts_with(".env") || name.contains(".env.") || extension == "env" || name == ".dev.vars";
        let is_named_as_secret = match extension {
            "" | "txt" => names::Secrecy::of(stem).is_some(),
            _ => names::Secrecy::of(extension).is_some(),
        };
        if is_dotenv && !NOT_DOTENV.contains(&extension) {
            Self::Dotenv
        } else if ["csv", "tsv"].contains(&extension) {
            Self::Table
        } else if SETTINGS.contains(&extension) || SETTINGS_NAMES.contains(&&*name) {
            Self::Settings
        } else if STORES.contains(&&*name) || is_named_as_secret {
            Self::Store
        } else {
            Self::Other
        }
    }
}

pub(super) fn find(text: &str, kind: FileKind, spans: &mut Vec<Span>) {
    let mut mask = |value: &str| spans.push(span_in(text, value));
    match kind {
        FileKind::Dotenv => dotenv_values(text, false, &mut mask),
        FileKind::SourcedDotenv => dotenv_values(text, true, &mut mask),
        FileKind::Store => {
            for (_, line) in lines(text) {
                let line = line.trim();
                let last_field = line.rsplit(':').next().unwrap_or(line);
                if !line.contains(' ') && !line.contains("://") && !values::is_public(last_field) {
                    mask(last_field);
                }
            }
        }
        FileKind::Other | FileKind::Settings | FileKind::Table => {}
    }
}

fn dotenv_values(text: &str, is_run: bool, mask: &mut impl FnMut(&str)) {
    let mut open_quote = None;
    for (start, line) in lines(text) {
        let value = match (open_quote, assigned(line)) {
            (Some(_), _) => line,
            (None, Some(value)) if value.starts_with(['"', '\'']) => {
                open_quote = value.chars().next();
                &value[1..]
            }
            (None, Some(value)) => {
                let value = without_comment(value);
                mask(if is_run { before_code(without_command(value)) } else { value });
                continue;
            }
            (None, None) => continue,
        };
        let closed = open_quote.and_then(|quote| values::before_closing(value, quote));
        let quoted = closed.unwrap_or(value);
        mask(if is_run { before_code(quoted) } else { quoted });
        if !is_run && closed.is_some() {
            mask(without_comment(&value[quoted.len() + 1..]).trim());
        }
        // A quote that nothing closes would hide the rest of the file.
        open_quote = open_quote.filter(|quote| closed.is_none() && text[start + line.len()..].contains(*quote));
    }
}

/// What follows the name on a line that sets a variable, or that did until it was commented out.
fn assigned(line: &str) -> Option<&str> {
    let line = line.trim_start_matches([' ', '\t', '#']);
    let line = line.strip_prefix("export ").or(line.strip_prefix("set ")).unwrap_or(line).trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_alphanumeric() || "_.-".contains(c));
    let value = rest.trim_start().strip_prefix('=').or(rest.strip_prefix(": "))?;
    (rest.len() < line.len()).then(|| value.trim())
}

fn without_comment(value: &str) -> &str {
    value.split(" #").next().unwrap_or(value)
}

/// A shell that loads the file runs whatever follows the value's first word.
fn without_command(value: &str) -> &str {
    if value.contains(' ') && values::is_command(value) { until(value, &[' ']) } else { value }
}

/// A command that is substituted is code, and no value.
fn before_code(value: &str) -> &str {
    let backtick = value.find('`').filter(|&at| value[at..].contains(' '));
    let code = value.find("$(").filter(|&at| value[at..].contains([' ', '/']) || !values::is_mixed(&value[at..]));
    &value[..code.into_iter().chain(backtick).min().unwrap_or(value.len())]
}
