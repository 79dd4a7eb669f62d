//! A file as the judge sees it: the same lines, with secrets masked and hidden text brought out.

use std::borrow::Cow;

use super::withheld;
use crate::extract::invisible;
use crate::syntax::encoded;
use crate::text::{FileKind, MASK, Span, Text, is_key_like, masked, regex, unicode};

pub fn shown_file(path: &str, text: &Text) -> String {
    let (source, holds_only_values) = (text.as_str(), FileKind::of(path) == FileKind::Dotenv);
    let (mut out, mut done) = (String::with_capacity(source.len()), 0);
    for secret in text.secrets(path).within(&(0..source.len())) {
        out += &source[done..secret.start];
        // A secret inside an encoded command must not hide the rest of it.
        let inner = decoded(&source[secret.clone()]).filter(|inner| !holds_only_values && masked(inner) != *inner);
        out += &inner.map_or_else(|| mask_for(&source[secret.clone()]), |inner| aside("encoded", &inner));
        done = secret.end;
    }
    brought_out(&(out + &source[done..]))
}

fn mask_for(secret: &str) -> String {
    withheld::words(secret).map_or_else(|| MASK.to_owned(), |words| format!("{MASK}⟦{words} words withheld⟧"))
}

/// A document that nothing refers to may be a dump of anyone's logins, so no word of it that could be one is sent.
pub fn without_keys(shown: &str) -> String {
    let words = regex!(r#"⟦[^⟧]*⟧|[^\s,;:|=()"'`⟦]+"#);
    let mask = |found: &regex::Captures<'_>| {
        let word = found[0].trim_end_matches('.');
        let is_key = !word.contains(['/', '⟦']) && is_key_like(word);
        if is_key { found[0].replacen(word, MASK, 1) } else { found[0].to_owned() }
    };
    words.replace_all(shown, mask).into_owned()
}

/// Words that are no whole file.
pub fn shown(words: &str) -> String {
    brought_out(&masked(words))
}

pub fn decoded(word: &str) -> Option<String> {
    let is_text = |text: &String| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
    encoded::hex(word).filter(is_text).or_else(|| encoded::base64(word).filter(is_text))
}

/// The runs of `text` that could be base64 or hex.
pub fn encodings(text: &str) -> impl Iterator<Item = Span> {
    regex!(r"[A-Za-z0-9+/_-]{32,}={0,2}").find_iter(text).map(|found| found.range())
}

fn brought_out(text: &str) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for run in encodings(text) {
        let Some(decoded) = decoded(&text[run.clone()]) else { continue };
        let holds_secret = masked(&decoded) != decoded;
        out += &text[done..if holds_secret { run.start } else { run.end }];
        out += &aside(if holds_secret { "encoded" } else { "decoded" }, &decoded);
        done = run.end;
    }
    out += &text[done..];
    if !out.is_ascii() {
        out = out.split('\n').map(revealed).collect::<Vec<_>>().join("\n");
    }
    // A local server takes `<|…|>` in a prompt for the marks of its chat format.
    if out.contains("<|") { out.replace("<|", "<¦") } else { out }
}

fn aside(label: &str, text: &str) -> String {
    format!("⟦{label}: {}⟧", masked(text).replace(['\n', '\r'], " "))
}

fn revealed(line: &str) -> Cow<'_, str> {
    if !line.contains(unicode::is_invisible) {
        return line.into();
    }
    let (mut out, mut done) = (String::new(), 0);
    for run in invisible::needless(line) {
        out += &line[done..run.start];
        let first = line[run.clone()].chars().next().map_or(0, u32::from);
        out += &invisible::spelled(&line[run.clone()])
            .map_or_else(|| format!("⟦U+{first:04X}⟧"), |text| aside("invisible", &text));
        done = run.end;
    }
    (out + &line[done..]).into()
}
