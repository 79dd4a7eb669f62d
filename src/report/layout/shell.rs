//! Breaks a command so that it still works when it is pasted. A shell drops a backslash together with its line end.

use super::lines::{Lines, columns, pieces};

const BETWEEN_WORDS: &str = " \\";
/// The most that can follow a piece of a word: an escaped quote's second half, a closing quote and a backslash.
const MARGIN: usize = 3;

/// What a shell is in the middle of, after some of a command.
#[derive(Default)]
struct Quoting {
    quote: Option<char>,
    is_escaped: bool,
}

impl Quoting {
    fn read(&mut self, letter: char) {
        match (self.quote, letter) {
            _ if self.is_escaped => self.is_escaped = false,
            (None | Some('"'), '\\') => self.is_escaped = true,
            (None, '\'' | '"') => self.quote = Some(letter),
            (Some(quote), _) if quote == letter => self.quote = None,
            _ => {}
        }
    }
}

fn words(command: &str) -> Vec<&str> {
    let mut quoting = Quoting::default();
    let ends_word = |letter: char| {
        let is_bare = quoting.quote.is_none() && !quoting.is_escaped;
        quoting.read(letter);
        is_bare && letter == ' '
    };
    command.split(ends_word).filter(|word| !word.is_empty()).collect()
}

/// `text` is a command and the blanks after it.
pub fn add_command(lines: &mut Lines<'_>, text: &str) {
    let command = text.trim_end_matches(' ');
    if lines.is_full_for(command) {
        lines.start_line();
    }
    // Each shell of Windows has its own way to continue a line, and none takes another's.
    if lines.used + columns(command) <= lines.width || cfg!(windows) {
        return lines.push(text);
    }
    let indent = " ".repeat(columns(lines.indent) + 2);
    let words = words(command);
    for (index, word) in words.iter().enumerate() {
        let needed = columns(word) + if index + 1 < words.len() { BETWEEN_WORDS.len() } else { 0 };
        if index > 0 && lines.used + 1 + needed <= lines.width {
            lines.push(" ");
        } else if index > 0 {
            lines.push(BETWEEN_WORDS);
            lines.break_before(if indent.len() + needed <= lines.width { &indent } else { "" });
        }
        if lines.used + needed <= lines.width {
            lines.push(word);
        } else {
            add_long_word(lines, word);
        }
    }
    lines.push(&text[command.len()..]);
}

/// Its further lines start at the margin, since a blank would make two words of it.
fn add_long_word(lines: &mut Lines<'_>, word: &str) {
    let (mut quoting, last_column) = (Quoting::default(), lines.width.saturating_sub(MARGIN));
    for piece in word.split_inclusive(' ').flat_map(|part| pieces(part, last_column.saturating_sub(MARGIN))) {
        if lines.used + columns(piece) > last_column && !quoting.is_escaped {
            // Between single quotes a backslash is only a backslash.
            let quote = if quoting.quote == Some('\'') { "'" } else { "" };
            lines.push(&format!("{quote}\\"));
            // A runner's log would take a line that starts with two colons for a command.
            let is_disarmed = quoting.quote.is_none() && piece.starts_with(':');
            lines.break_before(if is_disarmed { "''" } else { quote });
        }
        lines.push(piece);
        for letter in piece.chars() {
            quoting.read(letter);
        }
    }
}
