//! Reads `(( … ))` and `$(( … ))`, whose names are variables and whose `>` and `|` are operators.

use super::{Parser, Word, WordPart};
use crate::limits;
use crate::text::regex;

impl Parser<'_> {
    /// The words of the `let` command that means the same as the `(( … ))` here. If there is none, nothing is read.
    pub(super) fn arithmetic(&mut self) -> Option<Vec<Word>> {
        let body = self.rest().strip_prefix("((").filter(|_| !self.powershell).and_then(expression)?;
        let start = self.at + "((".len();
        let mut operand = Word { parts: Vec::new(), span: start..start + body.len() };
        self.expanding_within(&mut operand);
        self.at = operand.span.end + "))".len();
        Some(vec![Word { parts: vec![WordPart::Text("let".into())], span: start..start }, operand])
    }
}

/// What stands before the closing `))`, unless the brackets are those of two subshells.
fn expression(text: &str) -> Option<&str> {
    let mut open = 0_usize;
    for (at, byte) in text.bytes().enumerate().take(limits::ARITHMETIC_BYTES) {
        match byte {
            b'(' => open += 1,
            b')' if open > 0 => open -= 1,
            b')' => return Some(&text[..at]).filter(|body| text[at..].starts_with("))") && !reads_as_command(body)),
            _ => {}
        }
    }
    None
}

/// No expression has a path, or two words side by side. A shell that lacks `((` would run those.
fn reads_as_command(body: &str) -> bool {
    regex!(r#"[A-Za-z0-9_"'][ \t]+[A-Za-z0-9_"'$~]|[.:]/"#).is_match(body)
}
