//! The names of keys, variables, flags and headers that say that their value is a secret.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

/// How surely a name says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Secrecy {
    /// Only a value that looks like a key is one.
    Possible,
    Sure,
}

/// These may end a longer word, as in `PGPASSWORD`.
const ENDINGS: &[&str] =
    &["password", "passwd", "passphrase", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey"];
const NOUNS: &[&str] = &[
    "passwords",
    "passphrases",
    "credential",
    "credentials",
    "creds",
    "authorization",
    "cookie",
    "passcode",
    "storepass",
];
/// These name a secret after another word or as a flag, and may mean something else alone.
const SHORT_NOUNS: &[&str] = &["pass", "pwd", "pw", "pat", "auth", "phrase", "pin", "salt"];
#[rustfmt::skip]
const LOOSE_NOUNS: &[&str] = &[
    "key", "keys", "apikeys", "secrets", "tokens", "cookies", "sig", "signature", "bearer", "jwt", "session",
    "sessionid",
];
/// What makes a secret of `key`.
const KINDS_OF_KEY: &[&str] = &[
    "api",
    "access",
    "account",
    "admin",
    "app",
    "auth",
    "client",
    "encryption",
    "licence",
    "license",
    "master",
    "private",
    "secret",
    "service",
    "signing",
    "subscription",
];
/// A name that ends in one of these says something about a secret, and does not hold it.
const ATTRIBUTES: &[&str] = &["url", "uri", "file", "path", "dir", "name", "env", "var", "type", "helper", "endpoint"];

/// Headers that describe a request. Any other may be a login.
const PLAIN_HEADERS: &[&str] = &[
    "accept",
    "agent",
    "cache",
    "connection",
    "content",
    "host",
    "origin",
    "prefer",
    "range",
    "referer",
    "version",
    "beta",
];

/// Standard headers that hold none of those words, and no login. One that ends in a dash is a family of them.
#[rustfmt::skip]
const STANDARD_HEADERS: &[&str] = &[
    "access-control-", "allow", "cross-origin-", "etag", "expires", "if-", "keep-alive", "last-modified", "location",
    "permissions-policy", "pragma", "referrer-policy", "retry-after", "sec-fetch-", "strict-transport-security",
    "transfer-encoding", "upgrade", "vary", "x-frame-options", "x-requested-with", "x-xss-protection",
];

/// Programs that take a password after a flag of one letter, and whether a blank may stand between the two.
const PASSWORD_FLAGS: &[(&str, &str, bool)] = &[
    ("mysql", "-p", false),
    ("mysqldump", "-p", false),
    ("mysqladmin", "-p", false),
    ("mariadb", "-p", false),
    ("7z", "-p", false),
    ("unrar", "-p", false),
    ("sshpass", "-p", true),
    ("login", "-p", true),
    ("mongo", "-p", true),
    ("mongosh", "-p", true),
    ("mongodump", "-p", true),
    ("redis-cli", "-a", true),
    ("sqlcmd", "-P", true),
    ("mosquitto_pub", "-P", true),
    ("zip", "-P", true),
    ("unzip", "-P", true),
    ("ldapsearch", "-w", true),
    ("openssl", "-k", true),
    ("curl", "-b", true),
    ("secret", "--body", true),
];

/// Words that a user's name and then a password may follow.
const BEFORE_PAIRS: &[&str] = &["login", "logins", "credentials", "creds", "account", "username"];
/// Words that name no secret, and that one may follow.
const BEFORE_LOGINS: &[&str] = &["basic", "ConvertTo-SecureString"];
/// What the name of a block of headers or of variables holds.
const IN_BLOCK_NAMES: &[&str] = &["eader", "env"];

/// Outside such a block, a name that holds none of these says nothing of any value.
pub(super) static CUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let words = [ENDINGS, NOUNS, SHORT_NOUNS, LOOSE_NOUNS, BEFORE_PAIRS, BEFORE_LOGINS, IN_BLOCK_NAMES].concat();
    let programs = PASSWORD_FLAGS.iter().map(|(program, ..)| *program);
    let cues = AhoCorasick::builder().ascii_case_insensitive(true).build(words.into_iter().chain(programs));
    cues.expect("the cues are constants")
});

impl Secrecy {
    pub(super) fn of(name: &str) -> Option<Self> {
        let (mut previous, mut last, mut holds_noun) = ("", "", false);
        for word in words(name) {
            (previous, last) = (last, word);
            holds_noun |= is_noun(word) || is_among(word, LOOSE_NOUNS) || is_among(word, SHORT_NOUNS);
        }
        if !holds_noun || is_among(last, ATTRIBUTES) {
            return None;
        }
        let is_qualified = !previous.is_empty() || name.starts_with('-');
        let is_variable = is_qualified && !name.contains(|c: char| c.is_ascii_lowercase());
        let is_key = last.eq_ignore_ascii_case("key") && (is_variable || is_among(previous, KINDS_OF_KEY));
        let is_short = is_among(last, SHORT_NOUNS) && (is_qualified || is_among(last, &["pass", "pwd", "auth"]));
        Some(if is_noun(last) || is_key || is_short { Self::Sure } else { Self::Possible })
    }
}

fn is_noun(word: &str) -> bool {
    let ends_with =
        |ending: &&str| word.len().checked_sub(ending.len()).is_some_and(|at| word[at..].eq_ignore_ascii_case(ending));
    word.len() > 4 && (ENDINGS.iter().any(ends_with) || is_among(word, NOUNS))
}

pub(super) fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

pub(super) fn is_plain_header(name: &str) -> bool {
    let fits = |known: &&str| {
        let compared = if known.ends_with('-') { name.get(..known.len()) } else { Some(name) };
        compared.is_some_and(|compared| compared.eq_ignore_ascii_case(known))
    };
    words(name).any(|word| is_among(word, PLAIN_HEADERS)) || STANDARD_HEADERS.iter().any(fits)
}

/// Whether a flag takes `user:password`. Flags of one letter may be joined, as in `-sSu`.
pub(super) fn is_login_flag(flag: &str) -> bool {
    ["-U", "-a", "--user", "--proxy-user"].contains(&flag) || !flag.starts_with("--") && flag.ends_with('u')
}

/// Whether a flag takes a header. It too may be the last of several letters, as in `-sH`.
pub(super) fn is_header_flag(flag: &str) -> bool {
    ["--header", "--proxy-header"].contains(&flag) || !flag.starts_with("--") && flag.ends_with('H')
}

pub(super) fn leads_a_pair(name: &str) -> bool {
    is_among(name, BEFORE_PAIRS)
}

pub(super) fn leads_a_login(name: &str, rest: &str) -> bool {
    is_among(name, BEFORE_LOGINS) || name == "login" && rest.starts_with('(')
}

pub(super) fn is_list_of_headers(name: &str) -> bool {
    name.ends_with("eaders") || name.ends_with("HEADERS")
}

/// The flag that gives `program` a password, and whether a blank may follow it.
pub(super) fn password_flag(program: &str) -> Option<(&'static str, bool)> {
    PASSWORD_FLAGS.iter().find(|(known, ..)| *known == program).map(|&(_, flag, may_be_apart)| (flag, may_be_apart))
}

/// The ASCII words of a name in any convention, such as `api` and `Key` in `apiKey2`.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (name.as_bytes(), 0);
    std::iter::from_fn(move || {
        at += bytes[at..].iter().position(u8::is_ascii_alphabetic)?;
        let start = at;
        at += bytes[at..].iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        let lower = bytes[at..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        // In `APIKey`, the last capital starts the next word.
        at = if at - start > 1 && lower > 0 { at - 1 } else { at + lower };
        Some(&name[start..at])
    })
}
