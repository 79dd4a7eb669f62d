//! Fills lines of a given width. textwrap would break a long word anywhere, and could not mark the break.

use crate::text::regex;

/// Where a word that is too long is broken, the best place first. Failing these, it is between any two letters.
const BREAKS: &[char] = &[' ', '/', '-', '_'];
/// Makes an emoji of the sign before it, which then takes two columns.
const EMOJI_SELECTOR: char = '\u{FE0F}';

/// How many columns of a terminal `text` takes.
pub fn columns(text: &str) -> usize {
    textwrap::core::display_width(text) + text.matches(EMOJI_SELECTOR).count()
}

/// `text` in pieces that each fit in `room`, but for their last blanks.
pub fn pieces(text: &str, room: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    split(text, room, BREAKS, &mut pieces);
    pieces
}

fn split<'a>(text: &'a str, room: usize, breaks: &[char], pieces: &mut Vec<&'a str>) {
    if columns(text.trim_end_matches(' ')) <= room {
        pieces.push(text);
    } else if let [best, others @ ..] = breaks {
        for part in text.split_inclusive(*best) {
            split(part, room, others, pieces);
        }
    } else {
        let style_or_letter = regex!(r"\x1b\[[0-9;]*m|(?s:.)\x{FE0F}?");
        pieces.extend(style_or_letter.find_iter(text).map(|found| found.as_str()));
    }
}

pub struct Lines<'a> {
    text: String,
    /// The columns that the last line takes so far.
    pub used: usize,
    /// What each line but the first starts with.
    pub indent: &'a str,
    pub width: usize,
}

impl<'a> Lines<'a> {
    pub fn new(start: &str, indent: &'a str, width: usize) -> Self {
        Self { text: start.to_owned(), used: columns(start), indent, width }
    }

    /// How much a line of its own can hold.
    pub fn room(&self) -> usize {
        self.width.saturating_sub(columns(self.indent))
    }

    /// Adds to the last line, whether or not it fits.
    pub fn push(&mut self, text: &str) {
        self.text += text;
        self.used += columns(text);
    }

    /// Ends the last line as it is, and starts the next with `start`.
    pub fn break_before(&mut self, start: &str) {
        self.text.push('\n');
        self.used = 0;
        self.push(start);
    }

    pub fn start_line(&mut self) {
        self.drop_last_blanks();
        self.break_before(self.indent);
    }

    fn drop_last_blanks(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
    }

    /// Whether `text` does not fit on the last line, and a new one would have more room for it.
    pub fn is_full_for(&self, text: &str) -> bool {
        let needed = columns(text);
        needed > 0 && self.used + needed > self.width && self.used > columns(self.indent)
    }

    /// Keeps `word` whole if any line can hold it. A break takes the place of the blanks before it.
    pub fn add(&mut self, word: &str) {
        let pieces = pieces(word, self.room());
        // The first part of a broken path should say more than `~/`.
        if pieces.len() > 1 && self.used + self.room() / 4 > self.width {
            self.start_line();
        }
        for piece in pieces {
            if self.is_full_for(piece.trim_end_matches(' ')) {
                self.start_line();
            }
            self.push(piece);
        }
    }

    /// Drops no blank. A break comes before one, where it can still be seen.
    pub fn add_exactly(&mut self, text: &str) {
        if self.used + columns(text) <= self.width {
            return self.push(text);
        }
        for word in regex!(" ?[^ ]+| ").find_iter(text) {
            for piece in pieces(word.as_str(), self.room()) {
                if self.is_full_for(piece) {
                    self.break_before(self.indent);
                }
                self.push(piece);
            }
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn finish(mut self) -> String {
        self.drop_last_blanks();
        self.text + "\n"
    }
}
