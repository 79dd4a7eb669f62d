//! Private keys in PEM, OpenPGP, SSH2 and PuTTY blocks, encrypted or not, on many lines or in one string.

use memchr::memmem;

use super::{first_line, head, runs, values};
use crate::limits;
use crate::text::{Span, shift};

/// What the line before a key holds, and the line after it.
const MARKS: &[(&str, &str)] = &[("PRIVATE KEY", "END "), ("SECRET KEY", "END "), ("Private-Lines", "Private-MAC")];

/// A shorter word may be prose, and an order must not be hidden by a key's header above it.
const LINE_BYTES: usize = 20;
/// The same where the block has no end, and its header may only be mentioned.
const OPEN_LINE_BYTES: usize = 40;

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    for (opening, closing) in MARKS {
        let mut done = 0;
        for at in memmem::find_iter(text.as_bytes(), opening) {
            let start = at + opening.len();
            let before = &text[text.floor_char_boundary(at.saturating_sub(LINE_BYTES * 2))..at];
            let is_header = text[start..].starts_with(':') || before.rfind("BEGIN ") > before.rfind("END ");
            if at < done || !is_header {
                continue;
            }
            let room = head(&text[start..], limits::KEY_BLOCK_BYTES);
            let body = room.find(closing).map(|end| &room[..end]);
            spans.extend(key_lines(body.unwrap_or(room), body.is_some()).iter().map(|line| shift(line, start)));
            done = start + body.unwrap_or(room).len();
        }
    }
}

fn key_lines(body: &str, is_closed: bool) -> Vec<Span> {
    let (mut found, mut follows_key) = (Vec::new(), false);
    for span in runs(body, |byte| byte.is_ascii_alphanumeric() || b"+/=\\".contains(&byte)) {
        let word = &body[span.clone()];
        if word.trim_start_matches("\\n").trim_matches(['+', '\\']).is_empty() {
            continue;
        }
        let ends_line = || !first_line(&body[span.end..]).contains(char::is_alphanumeric);
        follows_key = word.len() >= if is_closed { LINE_BYTES } else { OPEN_LINE_BYTES }
            || is_closed && word.len() > LINE_BYTES / 2 && values::is_mixed(word)
            || follows_key && ends_line();
        if follows_key {
            found.push(span);
        }
    }
    found
}
