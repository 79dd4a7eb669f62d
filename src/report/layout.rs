//! Tables and paragraphs that fit the terminal.
//!
//! Only prose is broken. A path, an address, a command or a piece of code stays whole, so that it can be copied.

use std::collections::BTreeMap;

use anstyle::Style;
use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use crate::text::visible;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub const USUAL_WIDTH: usize = 80;
/// A column is not made narrower than this.
const LEAST_WIDTH: usize = 12;
const GAP: usize = 2;
/// How the commands start that our sentences end with, after a colon.
const COMMAND_STARTS: &[&str] = &["skilltriage ", "claude plugin ", "npx ", "openclaw ", "rm "];

/// The terminal's, or else what `COLUMNS` says.
pub fn width() -> usize {
    let of_terminal = terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    let asked = || std::env::var("COLUMNS").ok()?.parse().ok().filter(|columns| *columns > 0);
    of_terminal.or_else(asked).unwrap_or(USUAL_WIDTH)
}

/// The length of what must stay on one line at the start of `text`, with the blanks after it.
fn unbroken_length(text: &str) -> usize {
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

/// Code between backticks is one word, and so is a command that ends the line.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let (mut words, mut rest, mut may_be_command) = (Vec::new(), line, true);
    while !rest.is_empty() {
        let is_command = may_be_command && COMMAND_STARTS.iter().any(|start| rest.starts_with(start));
        let (word, after) = rest.split_at(if is_command { rest.len() } else { unbroken_length(rest) });
        may_be_command = word.trim_end().ends_with(':') || word.trim_end().is_empty();
        words.push(Word::from(word));
        rest = after;
    }
    Box::new(words.into_iter())
}

fn fill(text: &str, first_indent: &str, indent: &str) -> String {
    // The other algorithm lets a line overflow, to make its neighbours more even.
    let options = Options::new(width())
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .break_words(false)
        .word_separator(WordSeparator::Custom(words))
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options.initial_indent(first_indent).subsequent_indent(indent)) + "\n"
}

pub fn paragraph(text: &str, indent: &str) -> String {
    fill(text, indent, indent)
}

/// `text` after `label`, with its further lines lined up under its first.
pub fn labelled(label: &str, text: &str) -> String {
    fill(text, label, &" ".repeat(display_width(label)))
}

/// A line as it is, with `indent` before whatever does not fit.
pub fn hanging(line: &str, indent: &str) -> String {
    if display_width(line) <= width() { format!("{line}\n") } else { fill(line, "", indent) }
}

/// `parts` side by side for as long as they fit, and then after `indent`. No part is broken.
pub fn side_by_side(parts: &[&str], indent: &str) -> String {
    let (mut out, mut line, width) = (String::new(), String::new(), width());
    for part in parts {
        if line.trim().is_empty() || display_width(&line) + display_width(part.trim_end()) <= width {
            line += part;
        } else {
            out += &format!("{}\n", line.trim_end());
            line = format!("{indent}{}", part.trim_start());
        }
    }
    out + line.trim_end() + "\n"
}

/// What to call each of several things, given its name and its path. A name that several have gives way to the path.
pub fn told_apart<'a>(things: &[(&'a str, &'a str)]) -> Vec<&'a str> {
    let mut shared: BTreeMap<&str, (&str, bool)> = BTreeMap::new();
    for &(name, path) in things {
        let (first, is_shared) = shared.entry(name).or_insert((path, false));
        *is_shared |= *first != path;
    }
    things.iter().map(|&(name, path)| if shared[name].1 { path } else { name }).collect()
}

/// On a line of its own, to be copied.
pub fn command(line: &str) -> String {
    format!("    {}\n", visible(line))
}

/// A first line of prose, and commands on the others.
pub fn advice(text: &str, indent: &str) -> String {
    let mut lines = text.lines();
    paragraph(&visible(lines.next().unwrap_or_default()), indent) + &lines.map(command).collect::<String>()
}

pub fn notes(notices: &[String]) -> String {
    notices.iter().map(|notice| labelled("note: ", notice)).collect()
}

/// Aligned columns. Where they are too wide together, the widest wrap, and the first does so last.
pub fn table<const N: usize>(head: [&str; N], rows: &[[String; N]]) -> String {
    let mut widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| display_width(&row[column])).fold(display_width(head[column]), usize::max)
    });
    let (room, shown) = (width() + GAP, widths.iter().filter(|width| **width > 0).count());
    while widths.iter().sum::<usize>() + GAP * shown > room {
        let weight = |column: &usize| if *column == 0 { widths[0] / 2 } else { widths[*column] };
        let Some(widest) = (0..N).filter(|&column| widths[column] > LEAST_WIDTH).max_by_key(weight) else { break };
        widths[widest] -= 1;
    }
    let lines = |cells: [&str; N]| {
        let wrapped: Vec<_> = cells
            .iter()
            .zip(widths)
            .map(|(cell, width)| {
                textwrap::wrap(cell, Options::new(width.max(1)).wrap_algorithm(WrapAlgorithm::FirstFit))
            })
            .collect();
        let line = |index: usize| {
            let parts = wrapped
                .iter()
                .map(|cell| cell.get(index).map_or("", AsRef::as_ref))
                .zip(widths)
                .filter(|(_, width)| *width > 0);
            let padded = parts
                .map(|(part, width)| part.to_owned() + &" ".repeat((width + GAP).saturating_sub(display_width(part))));
            padded.collect::<String>().trim_end().to_owned() + "\n"
        };
        (0..wrapped.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect::<String>()
    };
    let body: String = rows.iter().map(|row| lines(row.each_ref().map(String::as_str))).collect();
    format!("{BOLD}{}{BOLD:#}\n{body}", lines(head).trim_end())
}
