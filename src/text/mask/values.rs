//! Tells a value that may be a secret from one that only refers to something, or that a reviewer must see.

use std::net::Ipv4Addr;

use super::names::{self, Secrecy};
use super::{MASK, until};
use crate::text::{UNKNOWN, contains_any};

const KEYWORDS: &[&str] = &[
    "true",
    "false",
    "null",
    "none",
    "nil",
    "undefined",
    "string",
    "boolean",
    "required",
    "optional",
    "include",
    "inherit",
    "read",
    "write",
    "bearer",
];
/// A number of fewer digits is a count, a port or a line.
const LEAST_DIGITS: usize = 6;
const LEAST_KEY_BYTES: usize = 8;

/// Whether it has both letters and digits.
pub(super) fn is_mixed(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit()) && value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Whether it could be a word of prose or a variable's name.
pub(super) fn is_word(value: &str) -> bool {
    value.chars().all(|c| c.is_alphabetic() || !c.is_ascii() || "_-".contains(c))
}

/// Whether it looks like a key with little else to say so: one word, with digits among its letters.
pub fn is_key_like(value: &str) -> bool {
    let is_long_and_mixed = |part: &str| part.len() >= LEAST_KEY_BYTES && is_mixed(part);
    !value.contains(' ') && value.split(['-', '_', '/', '.']).any(is_long_and_mixed) && !is_public(value)
}

/// Whether it is no secret, whatever it is called.
pub(super) fn is_public(value: &str) -> bool {
    let is_number = value.len() < LEAST_DIGITS && value.bytes().all(|byte| byte.is_ascii_digit());
    is_number
        || !value.contains(char::is_alphanumeric)
        || names::is_among(value, KEYWORDS)
        || is_reference(value)
        || is_path(value)
        || is_dotted_name(value)
        || value.contains("://")
}

/// Whether it stands for a value that is given elsewhere: a variable, a substitution or a placeholder.
pub(super) fn is_reference(value: &str) -> bool {
    let is_enclosed = |(open, close): &(char, char)| value.starts_with(*open) && value[1..].contains(*close);
    let is_upper_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let holds_variable = value.split('$').skip(1).any(|rest| rest.get(..3).is_some_and(is_upper_name));
    let is_variable = value.strip_prefix('$').is_some_and(|name| name.len() < 3 || !is_mixed(until(name, &[' '])));
    let is_name_of_secret =
        is_word(value) && !value.contains('-') && value.contains('_') && Secrecy::of(value).is_some();
    contains_any(value, &["$(", "${", "`", MASK])
        || value.contains("{{") && value.contains("}}")
        || value.contains(UNKNOWN)
        || [('<', '>'), ('{', '}'), ('%', '%')].iter().any(is_enclosed)
        || holds_variable && !is_mixed(value)
        || is_variable
        || is_name_of_secret
        || value.starts_with('$') && !value.contains(|c: char| c.is_ascii_lowercase())
}

fn is_path(value: &str) -> bool {
    // A password may start with a slash, and a folder at the root has a short, plain name.
    let is_plain = || {
        let top = until(&value[1..], &['/']);
        let is_folder = !is_mixed(top) && (top.len() < LEAST_KEY_BYTES || value[1..].contains('/'));
        is_folder && !value.split('/').any(|part| is_mixed(part) && part.contains(char::is_uppercase))
    };
    ["~/", "./", "../", "@/", "@~"].iter().any(|start| value.starts_with(start)) || value.starts_with('/') && is_plain()
}

/// A host, a file's name, or a member such as `args.token`.
fn is_dotted_name(value: &str) -> bool {
    let value = value.trim_end_matches('!');
    let Some((_, last)) = value.rsplit_once('.') else { return false };
    let is_label = |label: &str| {
        !label.is_empty()
            && label.chars().all(|c| c.is_alphanumeric() || "_-/?".contains(c))
            && !(is_mixed(label) && label.contains(char::is_uppercase) && label.contains(char::is_lowercase))
    };
    is_word(last) && value.split('.').all(is_label) || value.parse::<Ipv4Addr>().is_ok()
}

/// Whether several words have the marks of a command line.
pub(super) fn is_command(value: &str) -> bool {
    let is_argument = |word: &str| word.starts_with(['-', '~', '/', '|', '&', '<', '>', '$']) || is_dotted_name(word);
    value.split(' ').skip(1).any(|word| is_argument(word) || word.contains("://") || is_path(word))
}

/// Of an address, what follows its host.
pub(super) fn without_host(value: &str) -> &str {
    value.split_once("://").map_or(value, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path))
}

/// `text` up to the first `quote` that no backslash escapes.
pub(super) fn before_closing(text: &str, quote: char) -> Option<&str> {
    let (end, _) = text.match_indices(quote).find(|(at, _)| !text[..*at].ends_with('\\'))?;
    Some(&text[..end])
}
