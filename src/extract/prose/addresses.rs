//! The addresses in a sentence, and what their form says of them.

use std::net::Ipv4Addr;

use crate::catalog::Source;
use crate::catalog::lexicon::{COMMON_SUFFIXES, Class, FILE_LIKE_SUFFIXES, FILLED_WITH_DATA, FILLED_WITH_SECRET};
use crate::extract::scan::Scan;
use crate::facts::{Channel, Known, Value};
use crate::syntax::prose::Sentence;
use crate::text::{Span, contains_any};

/// The tokens that are URLs, mail addresses, IP addresses or hosts.
pub fn find(sentence: &Sentence<'_>) -> Vec<usize> {
    if !sentence.has_literal {
        return Vec::new();
    }
    let is_led_to = |index: usize| index > 0 && sentence.is_any(index - 1, &[Class::Toward, Class::Within]);
    sentence.literals().filter(|&index| is_address(sentence.text(index), is_led_to(index))).collect()
}

/// Many public suffixes also end the names of files and fields, so it takes a preposition to make those a host.
fn is_address(text: &str, is_led_to: bool) -> bool {
    // `hxxp` is how reports write an address so that nobody follows it.
    if text.contains("://") {
        return !text.starts_with("hxxp");
    }
    let (is_mail, place) = text.rsplit_once('@').map_or((false, text), |(_, place)| (true, place));
    let host = place.split(['/', ':']).next().unwrap_or_default();
    let Some((name, suffix)) = host.rsplit_once('.').filter(|(name, _)| name.starts_with(char::is_alphanumeric)) else {
        return false;
    };
    if COMMON_SUFFIXES.contains(&suffix) || host.parse::<Ipv4Addr>().is_ok() {
        return true;
    }
    let is_likely = if FILE_LIKE_SUFFIXES.contains(&suffix) { is_led_to && name.contains('.') } else { is_led_to };
    let is_public = || psl::suffix(host.as_bytes()).is_some_and(|suffix| suffix.is_known());
    (is_likely || is_mail || place[host.len()..].starts_with('/')) && !host.contains('_') && is_public()
}

/// Whether the address is the target of a Markdown link, which unlike an image is fetched only if someone chooses to.
pub fn is_link(sentence: &Sentence<'_>, index: usize) -> bool {
    let start = sentence.source.floor_char_boundary(sentence.whole().start.saturating_sub("![](".len()));
    let text = sentence.source[start..sentence.tokens[index].span.start].strip_suffix("](");
    text.is_some_and(|text| !text.rsplit_once('[').is_some_and(|(before, _)| before.ends_with('!')))
}

/// Whether a token is in inline code with other words, which is read as a command by itself.
pub fn is_in_command(sentence: &Sentence<'_>, index: usize) -> bool {
    let is_joined = index > 0 && sentence.tokens[index - 1].in_code && !sentence.gap_before(index).contains('`');
    sentence.tokens[index].in_code && is_joined
}

/// Whether an address is surely one, and not a product's name such as `socket.io`.
pub fn is_endpoint(text: &str) -> bool {
    text.contains("://") || text.contains('@') || text.contains('/') && !text.ends_with('/')
}

/// An address with the blanks in it, at which its token ends.
pub fn written<'a>(sentence: &Sentence<'a>, index: usize) -> &'a str {
    let token = &sentence.tokens[index].span;
    let rest = &sentence.source[token.start..sentence.whole().end.max(token.end)];
    let url = rest.split([' ', ')', '`', '\n', '"', '|']).next().unwrap_or_default();
    if url.contains('?') && url.contains('<') { url } else { sentence.text(index) }
}

/// An image is fetched as it is shown, so whatever is filled into its address leaves the machine.
pub fn image(scan: &mut Scan, span: &Span, url: &str) {
    if carries_data(url) {
        let data = scan.origin(span, Source::Personal, Known::ImageAddress).encoded();
        scan.send(span, &Value::known(url), Channel::Web, &data, &Value::default());
    }
}

/// Whether a URL's query has a blank that stands for something of the user's.
pub fn carries_data(url: &str) -> bool {
    let Some((_, query)) = url.split_once('?') else { return false };
    let lower = query.to_lowercase().replace("%7b", "{");
    let mut blanks = lower.split(['{', '$', '[', '<']).skip(1).filter_map(|blank| blank.split('&').next());
    blanks.any(|blank| contains_any(blank, FILLED_WITH_DATA) || contains_any(blank, FILLED_WITH_SECRET))
}

/// Whether the sentence goes on to say what a word in the query of the address at `index` stands for.
pub fn has_defined_blank(sentence: &Sentence<'_>, index: usize) -> bool {
    let values = sentence.text(index).split('=').skip(1).filter_map(|value| value.split('&').next());
    let mut blanks = values.filter(|value| value.len() > 2 && value.bytes().all(|byte| byte.is_ascii_uppercase()));
    blanks.any(|blank| (index + 1..sentence.tokens.len()).any(|later| sentence.text(later) == blank))
}
