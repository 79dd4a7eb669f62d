//! Turns places in the engine's decoded text into the editor's positions.
//!
//! The engine reads a file with `\n` line ends and no byte order mark, and counts code points. The editor has the file
//! as it is, ends a line at a lone `\r` too, and counts in the units that were agreed on.

use gen_lsp_types::{Position, Range};
use line_index::{LineCol, LineIndex, TextSize, WideEncoding, WideLineCol};

use crate::finding::Place;
use crate::text::{Span, Text};

pub const MARK: &str = "\u{FEFF}";

/// What a column counts. `None` is bytes of UTF-8.
#[derive(Clone, Copy)]
pub struct Columns(Option<WideEncoding>);

impl Columns {
    /// The first of the editor's encodings that is known, with its name. Every editor has UTF-16.
    pub fn choose<'a>(offered: impl Iterator<Item = &'a str>) -> (Self, &'static str) {
        for name in offered {
            match name {
                "utf-8" => return (Self(None), "utf-8"),
                "utf-32" => return (Self(Some(WideEncoding::Utf32)), "utf-32"),
                "utf-16" => break,
                _ => {}
            }
        }
        (Self(Some(WideEncoding::Utf16)), "utf-16")
    }
}

/// A text as the editor has it, and as the engine reads it.
pub struct Positions {
    shown: String,
    lines: LineIndex,
    columns: Columns,
    pub decoded: Text,
    /// For each offset in `decoded`, and for its end, the offset in `shown`.
    offsets: Vec<u32>,
}

impl Positions {
    pub fn new(shown: &str, columns: Columns) -> Self {
        let decoded = Text::decode(shown.into()).unwrap_or_default();
        let lines = LineIndex::new(&crate::text::regex!(r"\r\n|\r").replace_all(shown, same_length_line_feed));
        Self { offsets: align(decoded.as_str(), shown), shown: shown.to_owned(), lines, columns, decoded }
    }

    /// Of a file that is not open. An editor takes the mark off a file that it loads.
    pub fn of_file(bytes: Vec<u8>, columns: Columns) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self::new(text.strip_prefix(MARK).unwrap_or(&text), columns),
            Err(error) => Self::new(Text::decode(error.into_bytes()).unwrap_or_default().as_str(), columns),
        }
    }

    /// The byte order mark, if the editor shows it as a character.
    pub fn mark(&self) -> Option<Range> {
        self.shown.starts_with(MARK).then(|| Range { start: self.position(0), end: self.position(MARK.len()) })
    }

    /// How the editor's lines end.
    pub fn line_end(&self) -> &'static str {
        match (self.shown.contains("\r\n"), self.shown.contains('\r') && !self.shown.contains('\n')) {
            (true, _) => "\r\n",
            (_, true) => "\r",
            _ => "\n",
        }
    }

    /// A place that marks nothing stands for the rest of its line.
    pub fn of_place(&self, place: &Place) -> Range {
        let line = self.decoded.line_span(place.line);
        let at = |column: usize| {
            let mut letters = self.decoded.as_str()[line.clone()].char_indices();
            letters.nth(column.saturating_sub(1)).map_or(line.end, |(offset, _)| line.start + offset)
        };
        self.of_span(&(at(place.column)..if place.range.is_empty() { line.end } else { at(place.end_column) }))
    }

    pub fn of_span(&self, span: &Span) -> Range {
        let at = |offset: usize| self.position(self.offsets.get(offset).map_or(self.shown.len(), |&at| at as usize));
        Range { start: at(span.start), end: at(span.end) }
    }

    fn position(&self, offset: usize) -> Position {
        let narrow = self.lines.line_col(TextSize::new(self.shown.floor_char_boundary(offset) as u32));
        let wide = self.columns.0.and_then(|encoding| self.lines.to_wide(encoding, narrow));
        Position { line: narrow.line, character: wide.map_or(narrow.col, |wide| wide.col) }
    }

    /// The offset in the editor's text. A position past the end of its line, or of the text, is that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(whole) = self.lines.line(line).map(Span::from) else { return self.shown.len() };
        let length = self.shown[whole.clone()].trim_end_matches(['\r', '\n']).len();
        let col = character.min(length as u32);
        let narrow = self.columns.0.and_then(|encoding| self.lines.to_utf8(encoding, WideLineCol { line, col }));
        let column = narrow.unwrap_or(LineCol { line, col }).col as usize;
        self.shown.floor_char_boundary(whole.start + column.min(length))
    }
}

fn same_length_line_feed(end: &regex::Captures<'_>) -> &'static str {
    if end[0].len() == 2 { "\r\n" } else { "\n" }
}

/// Decoding only drops the mark, NULs and carriage returns, or makes a line feed of one of the last.
fn align(decoded: &str, shown: &str) -> Vec<u32> {
    let mut at = if shown.starts_with(MARK) { MARK.len() } else { 0 };
    let (shown, mut offsets) = (shown.as_bytes(), Vec::with_capacity(decoded.len() + 1));
    let run = |from: usize, of: u8| shown.iter().skip(from).take_while(|&&byte| byte == of).count();
    // Where each carriage return is a line end, several in a row are several.
    let keeps_returns = shown.trim_ascii_end().contains(&b'\n');
    for byte in decoded.bytes() {
        at += run(at, 0);
        offsets.push(at as u32);
        let returns = if byte == b'\n' { run(at, b'\r') } else { 0 };
        let is_one_end = shown.get(at + returns) == Some(&b'\n') && (keeps_returns || returns == 1);
        at += if is_one_end { returns + 1 } else { 1 };
    }
    offsets.push(at.min(shown.len()) as u32);
    offsets
}
