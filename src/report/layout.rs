//! Tables and paragraphs that fit the terminal.

use anstyle::Style;
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

use crate::text::visible;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

const USUAL_WIDTH: usize = 80;
/// A column is not made narrower than this.
const LEAST_WIDTH: usize = 12;
const GAP: usize = 2;

fn width() -> usize {
    terminal_size::terminal_size_of(std::io::stdout()).map_or(USUAL_WIDTH, |(width, _)| usize::from(width.0))
}

/// No word is broken, since it may be a path or an address.
pub fn paragraph(text: &str, indent: &str) -> String {
    let options = Options::new(width()).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options.initial_indent(indent).subsequent_indent(indent)) + "\n"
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

/// What ends in a command keeps that whole.
pub fn notes(notices: &[String]) -> String {
    notices.iter().map(|notice| advice(&format!("note: {}", notice.replace(" with: ", " with:\n")), "")).collect()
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
        let wrapped: Vec<_> =
            cells.iter().zip(widths).map(|(cell, width)| textwrap::wrap(cell, width.max(1))).collect();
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
