//! Aligned columns. A cell wraps within its own, and a name that is wider than the first gets a line to itself.

use super::lines::{Lines, columns};
use super::{BOLD, hanging, width};

const GAP: usize = 2;
/// A column that is this wide still reads well when it wraps.
const EASY_WIDTH: usize = 24;
/// It holds an id, a date or a label with its count.
const NARROW_WIDTH: usize = 12;

pub fn table<const N: usize>(head: [&str; N], rows: &[[String; N]]) -> String {
    let widths = widths(head, rows);
    let mut out = format!("{BOLD}{}{BOLD:#}\n", row(head, widths).trim_end());
    for cells in rows {
        out += &row(cells.each_ref().map(String::as_str), widths);
    }
    out
}

/// Where the columns are too wide together, they give way in steps, each of which is harder to read than the last.
fn widths<const N: usize>(head: [&str; N], rows: &[[String; N]]) -> [usize; N] {
    let of_cells: [usize; N] = std::array::from_fn(|at| rows.iter().map(|row| columns(&row[at])).max().unwrap_or(0));
    let mut widths: [usize; N] = std::array::from_fn(|at| of_cells[at].max(columns(head[at])));
    let of_words: [usize; N] = std::array::from_fn(|at| {
        let cells = rows.iter().map(|row| row[at].as_str()).chain([head[at]]);
        cells.flat_map(str::split_whitespace).map(columns).filter(|word| *word <= EASY_WIDTH).max().unwrap_or(0)
    });
    let easy = |at: usize| of_cells[at].min(EASY_WIDTH).max(of_words[at]);
    let (names, whole_head) = (widths[0], head.map(columns));
    let fewest_for_names = if names <= NARROW_WIDTH { names } else { whole_head[0] };

    // Long cells wrap, then long names give way, then the head wraps, and words are broken last.
    narrow(&mut widths, names, |at| easy(at).max(whole_head[at]));
    narrow(&mut widths, EASY_WIDTH, |at| easy(at).max(whole_head[at]));
    narrow(&mut widths, EASY_WIDTH, easy);
    narrow(&mut widths, fewest_for_names, easy);
    narrow(&mut widths, fewest_for_names, |at| of_words[at].max(NARROW_WIDTH));
    narrow(&mut widths, fewest_for_names, |at| of_words[at]);
    narrow(&mut widths, fewest_for_names, |_| NARROW_WIDTH);
    narrow(&mut widths, whole_head[0], |_| GAP);
    widths
}

/// Takes from the widest until the table fits, or the first column is at `first` and each other at its `least`.
fn narrow(widths: &mut [usize], first: usize, least: impl Fn(usize) -> usize) {
    let room = width() + GAP;
    while widths.iter().filter(|width| **width > 0).map(|width| width + GAP).sum::<usize>() > room {
        let can_give = |&at: &usize| widths[at] > if at == 0 { first } else { least(at) };
        let Some(widest) = (0..widths.len()).filter(can_give).max_by_key(|&at| widths[at]) else { return };
        widths[widest] -= 1;
    }
}

fn wrapped(cell: &str, width: usize) -> String {
    let mut lines = Lines::new("", "", width);
    lines.add(cell);
    lines.finish()
}

fn row<const N: usize>(mut cells: [&str; N], widths: [usize; N]) -> String {
    let mut out = String::new();
    if columns(cells[0]) > widths[0] {
        out += &hanging(std::mem::take(&mut cells[0]), "  ");
    }
    let texts: [String; N] = std::array::from_fn(|at| wrapped(cells[at], widths[at]));
    let height = texts.iter().map(|text| text.lines().count()).max().unwrap_or(0);
    let mut parts = texts.each_ref().map(|text| text.lines());
    for _ in 0..height {
        let mut line = String::new();
        for (parts, width) in parts.iter_mut().zip(widths).filter(|(_, width)| *width > 0) {
            let part = parts.next().unwrap_or_default();
            line += part;
            line += &" ".repeat((width + GAP).saturating_sub(columns(part)));
        }
        out += line.trim_end();
        out.push('\n');
    }
    out
}
