//! Cuts a value out of the text that follows its name, whatever the language.

use super::{first_line, head, names, until, values};
use crate::limits;
use crate::text::offset_in;

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
pub(super) const BLANKS: [char; 2] = [' ', '\t'];
/// What may stand between a header's name and its secret.
const SCHEMES: &[&str] =
    &["bearer", "basic", "token", "bot", "digest", "apikey", "api-key", "key", "negotiate", "oauth"];

pub(super) fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(BLANKS).len()
}

/// Whether the quote that `rest` starts with closes an item of a list.
pub(super) fn is_listed(rest: &str) -> bool {
    rest.trim_start_matches(['"', '\'', '\\']).starts_with([',', '\n', ']'])
}

/// What a flag is given, in a command line or in a list of arguments. `rest` follows the flag.
pub(super) fn argument(rest: &str) -> Option<&str> {
    if let Some(value) = rest.strip_prefix('=') {
        return Some(value);
    }
    let after = if is_listed(rest) { rest.trim_start_matches(['"', '\'', '\\']) } else { rest };
    let after = after.strip_prefix(['"', '\'']).unwrap_or(after);
    let value = after.trim_start_matches([' ', '\t', ',', '\n', '\\']);
    let gap = &after[..after.len() - value.len()];
    let value = match value.strip_prefix("- ") {
        Some(item) if gap.contains('\n') => item,
        _ if gap.is_empty() || gap.contains('\n') && !gap.contains([',', '\\']) => return None,
        // The backslash belongs to an escaped quote.
        _ if gap.ends_with('\\') => &after[gap.len() - 1..],
        _ => value,
    };
    (!value.trim_start_matches(['"', '\'', '\\']).starts_with('-')).then_some(value)
}

/// How much of `rest` belongs to the command whose program stands before it.
pub(super) fn command_length(rest: &str) -> usize {
    let goes_on = |at: usize| {
        let (line, next) = (rest[..at].trim_end(), rest[at..].trim_start());
        rest[at..].starts_with('\n') && (line.ends_with(['\\', ',', '[']) || next.starts_with("- "))
            || next.starts_with("args:")
    };
    let mut ends = rest.match_indices(['\n', '|', ';', '&']).map(|(at, _)| at);
    ends.find(|&at| !goes_on(at)).unwrap_or(rest.len())
}

/// What stands between the quotes that `text` starts with, which may be escaped or have a prefix such as `b`.
pub(super) fn value_in_quotes(text: &str) -> Option<&str> {
    let line = first_line(text);
    if let Some(inner) = line.strip_prefix("\\\"") {
        return inner.find("\\\"").map(|end| &inner[..end]);
    }
    let line = line.strip_prefix(['b', 'r', 'u', 'f']).unwrap_or(line);
    let quote = line.chars().next().filter(|mark| QUOTES.contains(mark))?;
    let is_triple = line.chars().take(3).eq([quote; 3]);
    values::before_closing(&line[if is_triple { 3 } else { 1 }..], quote)
}

/// The word that `text` starts with, less the punctuation of whatever it stands in.
pub(super) fn bare_word(text: &str) -> &str {
    let word = until(head(text, limits::SECRET_WORD_BYTES), &[' ', '\t', '\n', '"', '\'', '`', ';', '|']);
    // `&` parts the values of a query and commands, and may also be in a password.
    let is_separator =
        |at: &usize| word[at + 1..].starts_with('&') || word[*at..].contains('=') || at + 1 == word.len();
    let end = word.match_indices('&').map(|(at, _)| at).find(is_separator).or(word.find("\\n")).or(word.find("</"));
    let word = &word[..end.unwrap_or(word.len())];
    if word.starts_with(['{', '$', '<']) { word } else { word.trim_end_matches([',', ')', ']', '}', '.', '\\', ':']) }
}

/// A call, a look-up, or the start of a list or an object.
pub(super) fn is_expression(word: &str) -> bool {
    let callee = until(word, &['(', '[', '<']);
    let is_name = callee.chars().all(|c| c.is_alphanumeric() || "_.:!?".contains(c));
    let is_scrambled = callee.bytes().filter(u8::is_ascii_digit).count() > 2;
    word.starts_with(['{', '$']) && !values::is_mixed(word) || callee.len() < word.len() && is_name && !is_scrambled
}

/// What stands in quotes in the list, tuple or object that `text` starts with, less its keys.
pub(super) fn quoted_items(text: &str) -> Vec<&str> {
    let (mut items, mut rest) = (Vec::new(), &text[1..]);
    while let Some(at) = rest.find(['"', '\'', ']', ')', '}', '('])
        && let Some(item) = value_in_quotes(&rest[at..])
    {
        rest = &rest[offset_in(rest, item) + item.len() + 1..];
        if !rest.starts_with(':') {
            items.push(item);
        }
    }
    items
}

/// The string that a name is given, which `rest` follows.
pub(super) fn assigned_string(rest: &str) -> Option<&str> {
    let value = rest.trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '='])?;
    Some(value_in_quotes(value.trim_start_matches(BLANKS)).unwrap_or_else(|| bare_word(value)))
}

/// Skips the type in `token: str = …`.
pub(super) fn without_type(text: &str) -> &str {
    let after = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "&[]".contains(c));
    after.strip_prefix(" = ").unwrap_or(text)
}

pub(super) fn without_scheme(text: &str) -> &str {
    text.split_once(' ').filter(|(first, _)| names::is_among(first, SCHEMES)).map_or(text, |(_, rest)| rest)
}

/// The default in `${NAME:-default}`, if `text` starts with that.
pub(super) fn default_of(text: &str) -> Option<&str> {
    let inner = text.trim_start_matches('"').strip_prefix("${")?;
    until(inner, &['}', '\n']).split_once(":-").map(|(_, default)| default)
}
