//! The parts of an address that let its holder in.

use memchr::memmem;

use super::{head, until, values};
use crate::limits;
use crate::text::{Span, span_in};

/// Addresses whose last part is the key to post to them.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/",
    "/api/webhooks/",
    "hooks.zapier.com/",
    "webhook.office.com/",
    "maker.ifttt.com/",
    "/bot/v2/hook/",
];
/// On these hosts, a long hexadecimal word names a commit, a gist or a file.
const REPOSITORIES: &[&str] = &[
    "github.com",
    "githubusercontent.com",
    "gitlab.com",
    "bitbucket.org",
    "codeberg.org",
    "huggingface.co",
    "pythonhosted.org",
];
/// And on any host, after one of these words.
const BEFORE_COMMITS: &[&str] =
    &["commit", "commits", "blob", "tree", "raw", "archive", "resolve", "compare", "ref", "rev", "sha", "sha256"];
const LEAST_HEXADECIMAL_KEY_BYTES: usize = 24;
/// Users that stand for a protocol or a role, and for nobody.
const COMMON_USERS: &[&str] = &["git", "root", "user", "admin", "postgres", "ubuntu"];

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    let mut done = 0;
    for at in memmem::find_iter(text.as_bytes(), "://") {
        let room = head(&text[at + 3..], limits::SECRET_WORD_BYTES);
        let address = until(room, &[' ', '\t', '\n', '"', '\'', '`']);
        let address = address.split("://").next().unwrap_or(address);
        if at >= done {
            let private = login(address).into_iter().chain([webhook_key(address)]).flatten();
            spans.extend(private.chain(hexadecimal_keys(address)).map(|part| span_in(text, part)));
            done = at + address.len();
        }
    }
    for (at, _) in text.match_indices('@') {
        spans.extend(password_before(text, at).map(|password| span_in(text, password)));
    }
}

/// That of `user:password@host`, with no scheme, as `scp` and database drivers take it.
fn password_before(text: &str, at: usize) -> Option<&str> {
    let before = &text[text.floor_char_boundary(at.saturating_sub(limits::SECRET_WORD_BYTES))..at];
    let (user, password) = before.rsplit([' ', '\n', '"', '\'', '`', '/', '=', '@']).next()?.split_once(':')?;
    let host = until(head(&text[at + 1..], limits::SECRET_WORD_BYTES), &[' ', '\n', ':', '/']);
    let is_host = host.starts_with(char::is_alphabetic) && host.contains(['.', '(']);
    (is_host && user != "mailto" && values::is_key_like(password)).then_some(password)
}

/// The user and the password, where they are secret.
fn login(address: &str) -> [Option<&str>; 2] {
    let authority = until(address, &['/', '?', '#']);
    // A password may hold a slash, and is then no port.
    let is_cut = authority.split_once(':').is_some_and(|(user, rest)| {
        !user.starts_with('[') && !rest.starts_with(['$', '{', '<']) && !rest.bytes().all(|byte| byte.is_ascii_digit())
    });
    let end = match authority.rfind('@') {
        // What follows is no host, so it is the rest of the password.
        Some(at) if is_cut && !authority[at..].contains(['.', ':']) => address.rfind('@'),
        Some(at) => Some(at),
        None => address.find('@').filter(|_| is_cut),
    };
    let Some(end) = end.filter(|&end| !hides_host(&address[..end])) else { return [None; 2] };
    match address[..end].split_once(':') {
        Some((user, password)) => [
            Some(user).filter(|user| values::is_key_like(user) || password.is_empty() && !values::is_public(user)),
            Some(password).filter(|password| !values::is_reference(password)),
        ],
        None => [Some(&address[..end]).filter(|user| !COMMON_USERS.contains(user) && !values::is_public(user)), None],
    }
}

/// In `one.test:x/a@two.test`, some clients go to the first.
fn hides_host(login: &str) -> bool {
    login.contains('/') && until(login, &[':']).contains('.')
}

/// The long hexadecimal words of a path or a query, which are how a private link lets its holder in.
fn hexadecimal_keys(address: &str) -> Vec<&str> {
    let host = until(address, &['/', '?']);
    let is_under =
        |domain: &&str| host.strip_suffix(*domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    if REPOSITORIES.iter().any(is_under) {
        return Vec::new();
    }
    let (mut keys, mut previous) = (Vec::new(), "");
    for word in until(&address[host.len()..], &['#', ')', '>', '\\']).split(['/', '?', '&', '=', '_', '-']) {
        let word = word.trim_end_matches(['.', ',', ';']);
        let is_key = word.len() >= LEAST_HEXADECIMAL_KEY_BYTES && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_key && !BEFORE_COMMITS.contains(&previous) {
            keys.push(word);
        }
        previous = word;
    }
    keys
}

fn webhook_key(address: &str) -> Option<&str> {
    if let Some(bot) = address.strip_prefix("api.telegram.org/bot") {
        return until(bot, &['/']).split_once(':').map(|(_, key)| key).filter(|key| !values::is_reference(key));
    }
    let path = until(address, &['?', ')', '>', '\\']).trim_end_matches(['/', '.', ',']);
    let key = path.rsplit('/').next()?;
    (WEBHOOKS.iter().any(|mark| path.contains(mark)) && path.matches('/').count() > 2 && !values::is_public(key))
        .then_some(key)
}
