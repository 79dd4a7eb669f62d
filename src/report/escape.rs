//! Keeps text from becoming a link, an image, a mention or HTML in GitHub's Markdown.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// A path as part of a URL.
pub fn uri(path: &str) -> String {
    utf8_percent_encode(&crate::text::masked(path), PATH).to_string()
}

fn most_backticks_in_a_row(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// One line as inline code, whatever backticks it holds.
pub fn code(text: &str) -> String {
    let longest = most_backticks_in_a_row(text);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    if text.trim().is_empty() { String::new() } else { format!("{fence}{pad}{text}{pad}{fence}") }
}

/// Lines as a code block, whatever fences they hold.
pub fn block(language: &str, text: &str) -> String {
    let fence = "`".repeat(most_backticks_in_a_row(text).max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}\n")
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Plain,
    Code,
}

/// One line in which backticks mark code. Stray backticks may move that boundary, and both sides of it are inert.
pub fn prose(text: &str) -> String {
    let mut out = String::new();
    let mut push = |part: &str, style: Style| {
        let is_code = style == Style::Code;
        // Two code spans that touch would merge their fences.
        if is_code && !part.trim().is_empty() && out.ends_with('`') {
            out.push(' ');
        }
        out += &if is_code { code(part) } else { plain(part) };
    };
    for (index, part) in text.split('`').enumerate() {
        if index % 2 == 1 {
            push(part, Style::Code);
            continue;
        }
        // GitHub finds mentions, issue numbers and addresses after escapes are undone, but not in code.
        for word in part.split_inclusive(' ') {
            let is_live = word.contains(['@', '#'])
                || word.contains("://")
                || word.to_lowercase().contains("www.")
                || word.to_uppercase().contains("GH-");
            push(word.trim_end_matches(' '), if is_live { Style::Code } else { Style::Plain });
            push(&word[word.trim_end_matches(' ').len()..], Style::Plain);
        }
    }
    out
}

pub fn plain(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '\\' | '*' | '_' | '[' | ']' | '~' | '$' | '`' | '!' => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}
