//! Makes a skill's text safe to show: nothing invisible, no control code, no secret.

use std::borrow::Cow;
use std::fmt::Write;

use super::mask::{self, FileKind, MASK, Secrets};
use super::{Span, unicode};

/// Bytes of a long line that are kept on each side of the marked text, and of that text.
const CONTEXT: usize = 80;
const MARKED: usize = 240;

/// `text` on one line, with secrets masked and invisible characters spelled out.
///
/// It knows only `text`. For words that come from an audited file, use `Place::shown`, which knows the whole file.
pub fn visible(text: &str) -> String {
    render(text, 0..text.len(), &mask::private_spans(text, FileKind::Other))
}

/// `text` as it is, but for its secrets.
pub fn masked(text: &str) -> Cow<'_, str> {
    mask::replaced(text, &mask::private_spans(text, FileKind::Other))
}

/// The part of a file's `line` around `mark`, made [`visible`], and where the mark lies in it. `start` is the line's
/// offset in the file.
pub fn excerpt(line: &str, start: usize, mark: &Span, secrets: &Secrets) -> (String, Span) {
    let floor = |offset: usize| line.floor_char_boundary(offset);
    let end = floor(mark.end.min(mark.start + MARKED));
    let (from, to) = (floor(mark.start.saturating_sub(CONTEXT)), floor(end + CONTEXT));
    // An address that the edge would cut is shown to its end.
    let cut =
        line[from..to].rsplit(char::is_whitespace).next().filter(|word| word.contains("://") || word.contains("http"));
    let rest = &line[to..floor(to + MARKED)];
    let to = to + cut.map_or(0, |_| rest.find(char::is_whitespace).unwrap_or(rest.len()));
    let private = secrets.within(&(start + from..start + to));
    let private: Vec<Span> = private.iter().map(|span| span.start.saturating_sub(start)..span.end - start).collect();
    let mut shown = String::from(if from > 0 { "…" } else { "" });
    shown += &render(line, from..mark.start, &private);
    let start = shown.len();
    shown += &render(line, mark.start..end, &private);
    let marked = start..shown.len();
    shown += &render(line, end..to, &private);
    shown += if to < line.len() { "…" } else { "" };
    (shown, marked)
}

/// `private` is in order.
fn render(text: &str, span: Span, mut private: &[Span]) -> String {
    let mut shown = String::with_capacity(span.len());
    let mut chars = text[span.clone()].char_indices().map(|(at, c)| (at + span.start, c)).peekable();
    while let Some((at, c)) = chars.next() {
        while private.first().is_some_and(|secret| secret.end <= at) {
            private = &private[1..];
        }
        if let Some(secret) = private.first().filter(|secret| secret.contains(&at)) {
            while chars.next_if(|(at, _)| secret.contains(at)).is_some() {}
            shown.push_str(MASK);
        } else if c == '\t' || c == '\n' {
            shown.push(' ');
        } else if is_unseen(c) && !(c == '\u{FE0F}' && shown.ends_with(|c: char| !c.is_ascii())) {
            let mut run = 0;
            while chars.next_if(|&(_, next)| is_unseen(next)).is_some() {
                run += 1;
            }
            let more = if run > 0 { format!(" and {run} more") } else { String::new() };
            let _ = write!(shown, "<U+{:04X}{more}>", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

fn is_unseen(c: char) -> bool {
    c.is_control() && c != '\t' && c != '\n' || unicode::is_invisible(c) || matches!(c, '\u{2028}' | '\u{2029}')
}

/// `text`, cut to `most` characters.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// A word that a shell takes as it is. A leading `~/` still stands for the home folder.
pub fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "_-./:@~".contains(c)) && !word.starts_with('-');
    match word.strip_prefix("~/") {
        _ if is_plain => word.to_owned(),
        Some(rest) => format!("~/{}", shell_word(rest)),
        None => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// `12345` as `12,345`.
pub fn thousands(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `1 skill`, `2 skills`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`; past five, the rest are counted.
pub fn join_and<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > 6 {
        let rest = items.split_off(5).len();
        items.push(format!("{} more", thousands(rest)));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, first)) => format!("{} and {last}", first.join(", ")),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_what_is_invisible_and_hides_what_is_secret() {
        assert_eq!(visible("a\u{1b}[2Jb\u{200B}\u{200C}c\nd"), "a<U+001B>[2Jb<U+200B and 1 more>c d");
        assert_eq!(visible(&format!("x ghp_{} y", "aB3".repeat(12))), "x **** y");
        assert_eq!(visible("https://me:hunter22@host.test"), "https://me:****@host.test");
        assert_eq!(visible("API_KEY=9f8e7d6c5b4a3f2e"), "API_KEY=****");
    }

    #[test]
    fn a_secret_cut_by_the_excerpt_stays_masked() {
        let line = format!("ghp_{} {}mark", "aB3".repeat(12), " ".repeat(60));
        let (shown, mark) = excerpt(&line, 0, &(line.len() - 4..line.len()), &Secrets::of(&line, FileKind::Other));
        assert!(!shown.contains("aB3"), "{shown}");
        assert_eq!(&shown[mark], "mark");
    }
}
