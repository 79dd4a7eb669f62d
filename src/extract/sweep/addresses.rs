//! URLs, mail addresses, bare domains and IP addresses.

use std::net::Ipv4Addr;

use rustc_hash::FxHashSet;

use super::host_values::is_given_as_host;
use super::{is_prose, links};
use crate::catalog::Destination;
use crate::catalog::endings::{self, Ending};
use crate::facts::{Entry, Party, Usage};
use crate::limits;
use crate::syntax::Parsed;
use crate::text::Span;

/// Schemes whose first part is a host or a bucket. In any other, it must look like a domain to count.
const BUCKET_SCHEMES: &[&str] = &["s3", "gs", "az"];
const WEB_SCHEMES: &[&str] = &["http", "https", "ws", "wss", "ftp", "hxxp", "hxxps"];

pub fn find(file: &Parsed<'_>) -> Vec<Entry> {
    let urls = urls(file.text);
    let bare = bare(file, &urls);
    let (mut entries, mut seen) = (Vec::new(), FxHashSet::default());
    for span in urls.into_iter().chain(bare) {
        let usage = if links::is_for_the_reader(file, &span) { Usage::Link } else { Usage::Named };
        let written = &file.text[span.clone()];
        if seen.insert((written, usage)) {
            entries.extend(entry(written, usage, span));
        }
    }
    entries
}

/// The entry for an address, unless that is local or a blank.
pub fn entry(written: &str, usage: Usage, span: Span) -> Option<Entry> {
    let address = Destination::parse(written);
    let is_mail = written.contains('@') && !written.contains([':', '/']);
    let name = if is_mail { written.to_lowercase() } else { address.label() };
    address.is_remote().then_some(Entry { name, party: Party::Address(address), usage, span })
}

fn urls(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), "://") {
        let letters =
            text.as_bytes()[..at].iter().rev().take(8).take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let scheme = &text[at - letters..at];
        if WEB_SCHEMES.iter().chain(BUCKET_SCHEMES).any(|known| known.eq_ignore_ascii_case(scheme)) {
            spans.push(at - letters..path_end(text, at + 3));
        }
    }
    spans
}

/// Where an address that goes on at `from` ends, less the punctuation of the sentence around it.
fn path_end(text: &str, from: usize) -> usize {
    let rest = &text[from..text.floor_char_boundary(from + limits::SWEEP_ADDRESS_BYTES)];
    let is_ipv6 = rest.starts_with('[') && rest.split(']').next().is_some_and(|inside| inside.contains(':'));
    let ends = |c: char| match c {
        '"' | '\'' | '`' | ')' | '(' | '|' | '\\' | ',' | ';' => true,
        ']' => !is_ipv6,
        _ => c.is_whitespace() || !c.is_ascii() && !c.is_alphanumeric(),
    };
    let mut address = &rest[..rest.find(ends).unwrap_or(rest.len())];
    // A closing bracket or a tag ends it, and `<name>` is a blank within it.
    address = address.split("</").next().unwrap_or(address);
    if let Some((inside, _)) = address.split_once('>').filter(|(inside, _)| !inside.contains('<')) {
        address = inside;
    }
    // Scripts that put no spaces between words go straight on after a host.
    let host = address.split('/').next().unwrap_or(address);
    if let Some(end) = host.find(|c: char| c >= '\u{2E80}').filter(|&end| host[..end].contains('.')) {
        address = &host[..end];
    }
    from + address.trim_end_matches(['.', ':', '!', '?', '*', '_', '~']).len()
}

fn is_host_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-')
}

/// The addresses that have no scheme, or one that is not the web's.
fn bare(file: &Parsed<'_>, urls: &[Span]) -> Vec<Span> {
    let (bytes, mut spans, mut at) = (file.text.as_bytes(), Vec::new(), 0);
    while let Some(dot) = memchr::memchr(b'.', &bytes[at..]).map(|found| at + found) {
        let start = dot - bytes[at..dot].iter().rev().take_while(|byte| is_host_byte(byte)).count();
        at = dot + bytes[dot..].iter().take_while(|byte| is_host_byte(byte)).count();
        let name = file.text[start..at].trim_matches(['.', '-']);
        let Some((_, ending)) = name.rsplit_once('.').filter(|(_, ending)| ending.len() > 1 || name.len() > 6) else {
            continue;
        };
        let host = crate::text::span_in(file.text, name);
        let Some(span) = around(file, host, ending) else { continue };
        let url = urls[..urls.partition_point(|url| url.start <= span.start)].last();
        if url.is_none_or(|url| url.end <= span.start) {
            spans.push(span);
        }
    }
    spans
}

/// The whole address, if the dotted name at `host` is one.
fn around(file: &Parsed<'_>, host: Span, ending: &str) -> Option<Span> {
    let (before, name, after) = (&file.text[..host.start], &file.text[host.clone()], &file.text[host.end..]);
    let follows_scheme = before.ends_with("//") && before[..before.len() - 2].ends_with([':', '"', '\'', '('])
        || before.ends_with("\\/\\/");
    let is_in_name = before.ends_with(['/', '\\', '_', '.', '$', ')', ']']) || after.starts_with(['(', '_', '@', '[']);
    if is_in_name && !follows_scheme || name.contains("..") {
        return None;
    }
    let user = before.strip_suffix('@').map(|before| {
        before.bytes().rev().take(64).take_while(|byte| is_host_byte(byte) || b"_+%".contains(byte)).count()
    });
    let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
    let has_port = after.strip_prefix(':').is_some_and(|port| port.starts_with(|c: char| c.is_ascii_digit()));
    let has_path = after.strip_prefix('/').is_some_and(|path| path.starts_with(char::is_alphanumeric));
    let is_marked = follows_scheme || user > Some(0) || name.starts_with("www.");
    let is_address = match name.parse::<Ipv4Addr>() {
        Ok(address) => is_marked || has_port || !is_version(address, before),
        Err(_) if user == Some(0) && !before.ends_with("}@") => false,
        Err(_) if !is_marked && !endings::is_written_as_host(name) => false,
        Err(_) if is_given_as_host(file, &host, endings::of(ending)) => true,
        Err(_) => match endings::of(ending) {
            Ending::Host => true,
            Ending::Common => is_marked || has_path || has_port || is_quoted || is_argument(file, &host),
            Ending::File => is_marked || has_path && name.matches('.').count() > 1,
            Ending::Word => {
                let is_plain = || is_prose(file, host.start) && !before.ends_with('{') && name.len() > 8;
                (is_marked || has_path || is_plain()) && endings::is_public(name)
            }
        },
    };
    let goes_on = after.starts_with('/') || after.starts_with(':') && (has_port || user.is_some());
    let start = host.start - user.map_or(0, |length| length + 1);
    is_address.then(|| start..if goes_on { path_end(file.text, host.end) } else { host.end })
}

/// Releases and the sections of standards are numbered in four parts too.
fn is_version(address: Ipv4Addr, before: &str) -> bool {
    let before = before.trim_end_matches(['"', '\'', ' ', ':', '=']);
    address.octets().iter().all(|&part| part < 32) || before.ends_with("version") || before.ends_with("Version")
}

/// Whether a name stands by itself in a sentence or a command line, where it cannot be a field of an object.
fn is_argument(file: &Parsed<'_>, host: &Span) -> bool {
    let line = super::line_before(file.text, host.start);
    let is_command = line.ends_with(' ') && line.split([' ', '`']).any(|word| endings::TAKE_HOSTS.contains(&word));
    let is_alone = line.ends_with('`') && file.text[host.clone()].matches(['.', '-']).count() > 1;
    is_command || is_alone || is_prose(file, host.start)
}
