//! Paragraphs, commands, quotations and tables that fit the terminal.
//!
//! A path or a piece of code is broken only if no line could hold it, and a command only as a shell allows.

mod lines;
mod shell;
mod table;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anstyle::Style;
use lines::Lines;
pub use lines::columns;
pub use table::table;

use crate::text::visible;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub const USUAL_WIDTH: usize = 80;
/// Starts each further part of a quoted line.
pub const CONTINUED: &str = "↳";
/// How the commands start that we give the user to run.
const COMMAND_STARTS: &[&str] = &["skilltriage ", "claude plugin ", "npx ", "openclaw ", "chmod ", "git update-index "];

/// The terminal's, or else what `COLUMNS` says.
pub fn width() -> usize {
    static WIDTH: LazyLock<usize> = LazyLock::new(|| {
        let of_terminal = terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
        let asked = || std::env::var("COLUMNS").ok()?.parse().ok().filter(|columns| *columns > 0);
        of_terminal.or_else(asked).unwrap_or(USUAL_WIDTH)
    });
    *WIDTH
}

fn starts_command(text: &str) -> bool {
    COMMAND_STARTS.iter().any(|start| text.starts_with(start))
}

/// The length of the word at the start of `text`, with the blanks after it. Code between backticks is one word.
fn word_length(text: &str) -> usize {
    let mut end = 0;
    while let Some(offset) = text[end..].find([' ', '`']) {
        end += offset;
        let Some(code) = text[end..].strip_prefix('`') else {
            return text.len() - text[end..].trim_start_matches(' ').len();
        };
        end += code.find('`').map_or(1, |length| length + 2);
    }
    text.len()
}

/// A command stands between backticks, or else runs to the end of the line from its start or from a colon.
fn add_prose(lines: &mut Lines<'_>, mut rest: &str) {
    let mut may_be_command = true;
    while !rest.is_empty() {
        let ends_the_line = may_be_command && starts_command(rest);
        let (word, after) = rest.split_at(if ends_the_line { rest.len() } else { word_length(rest) });
        if ends_the_line || word.strip_prefix('`').is_some_and(starts_command) {
            shell::add_command(lines, word);
        } else {
            lines.add(word);
        }
        may_be_command = word.trim_end().ends_with(':') || word.trim_end().is_empty();
        rest = after;
    }
}

fn fill(text: &str, first_indent: &str, indent: &str) -> String {
    let mut lines = Lines::new(first_indent, indent, width());
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            lines.start_line();
        }
        add_prose(&mut lines, line);
    }
    lines.finish()
}

pub fn paragraph(text: &str, indent: &str) -> String {
    fill(text, indent, indent)
}

/// `text` after `label`, with its further lines lined up under its first.
pub fn labelled(label: &str, text: &str) -> String {
    fill(text, label, &" ".repeat(columns(label)))
}

/// A line as it is, with `indent` before whatever does not fit.
pub fn hanging(line: &str, indent: &str) -> String {
    if columns(line) <= width() { format!("{line}\n") } else { fill(line, "", indent) }
}

/// A line of a file or a diff. Its parts after the first are marked, and together they have every blank of it.
pub fn quotation(line: &str, indent: &str) -> String {
    let further = format!("{indent}{CONTINUED}");
    let mut lines = Lines::new(indent, &further, width());
    lines.add_exactly(line);
    lines.into_text() + "\n"
}

/// `text` in parts that each fit in `room`, and that together are all of it.
pub fn parts(text: &str, room: usize) -> Vec<String> {
    let mut lines = Lines::new("", "", room);
    lines.add_exactly(text);
    lines.into_text().split('\n').map(str::to_owned).collect()
}

/// `parts` side by side for as long as they fit, and then after `indent`.
pub fn side_by_side(parts: &[&str], indent: &str) -> String {
    let (mut out, mut line) = (String::new(), String::new());
    for part in parts {
        if part.is_empty() || line.trim().is_empty() || columns(&line) + columns(part.trim_end()) <= width() {
            line += part;
        } else {
            out += &hanging(line.trim_end(), indent);
            line = format!("{indent}{}", part.trim_start());
        }
    }
    out + &hanging(line.trim_end(), indent)
}

/// On a line of its own, to be copied.
pub fn command(line: &str) -> String {
    paragraph(&visible(line), "    ")
}

/// A first line of prose, and commands on the others.
pub fn advice(text: &str, indent: &str) -> String {
    let mut lines = text.lines();
    paragraph(&visible(lines.next().unwrap_or_default()), indent) + &lines.map(command).collect::<String>()
}

pub fn notes(notices: &[String]) -> String {
    notices.iter().map(|notice| labelled("note: ", notice)).collect()
}

/// For each name and path, whether something at another path has that name too.
pub fn have_namesakes<N: AsRef<str>>(things: &[(N, &str)]) -> Vec<bool> {
    let mut shared: BTreeMap<&str, (&str, bool)> = BTreeMap::new();
    for (name, path) in things {
        let (first, is_shared) = shared.entry(name.as_ref()).or_insert((path, false));
        *is_shared |= first != path;
    }
    things.iter().map(|(name, _)| shared[name.as_ref()].1).collect()
}

/// Each name, and after it its path if the name alone does not say which is meant.
pub fn told_apart(things: &[(String, &str)]) -> Vec<String> {
    let title = |((name, path), is_shared): (&(String, &str), bool)| {
        if is_shared { format!("{name} ({})", visible(path)) } else { name.clone() }
    };
    things.iter().zip(have_namesakes(things)).map(title).collect()
}
