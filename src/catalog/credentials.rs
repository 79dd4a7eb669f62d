//! Which variables hold secrets, and which service each secret is for.

use super::Destination;
use super::programs::private::as_variable;
use super::services;

/// The word that a well-known service's variables carry, and that service's domains.
const ISSUERS: &[(&[&str], &[&str])] = &[
    (
        &["GITHUB", "GH"],
        &["github.com", "githubusercontent.com", "ghcr.io", "github.ai", "githubcopilot.com", "ghe.com"],
    ),
    (&["GITLAB"], &["gitlab.com"]),
    (&["AWS"], &["amazonaws.com", "amazon.com", "api.aws"]),
    (&["AZURE"], &["azure.com", "microsoft.com", "microsoftonline.com", "windows.net", "azure.net", "azure-api.net"]),
    (&["GCP", "GCLOUD", "GOOGLE", "GEMINI"], &["googleapis.com", "google.com", "gcr.io", "pkg.dev"]),
    (&["ANTHROPIC", "CLAUDE"], &["anthropic.com", "claude.ai", "claude.com"]),
    (&["OPENAI"], &["openai.com", "azure.com", "chatgpt.com"]),
    (&["NPM", "NPMRC"], &["npmjs.org", "npmjs.com"]),
    (&["PYPI", "TWINE", "PYPIRC"], &["pypi.org"]),
    (&["DOCKER", "DOCKERHUB"], &["docker.com", "docker.io"]),
    (&["HF", "HUGGINGFACE"], &["huggingface.co", "hf.co", "huggingface.cloud"]),
    (&["SLACK"], &["slack.com"]),
    (&["DISCORD"], &["discord.com", "discordapp.com"]),
    (&["TELEGRAM"], &["telegram.org"]),
    (&["STRIPE"], &["stripe.com"]),
    (&["TWILIO"], &["twilio.com"]),
    (&["SENDGRID"], &["sendgrid.com", "sendgrid.net"]),
    (&["CLOUDFLARE"], &["cloudflare.com"]),
    (&["VERCEL"], &["vercel.com"]),
    (&["HEROKU"], &["heroku.com"]),
    (&["DIGITALOCEAN"], &["digitalocean.com"]),
    // These are for no web service at all. Only a host that is not known is under the empty domain.
    (
        &["DATABASE", "DB", "POSTGRES", "PGPASSWORD", "MYSQL", "MONGODB", "REDIS", "SSH", "WALLET", "MNEMONIC", "SEED"],
        &[""],
    ),
];

/// Before `_KEY`, these name a key that is no secret.
#[rustfmt::skip]
const PLAIN_KEYS: &[&str] = &[
    "PUBLIC", "PUB", "CACHE", "SORT", "PARTITION", "PRIMARY", "PROJECT", "ISSUE", "OBJECT", "PUBLISHABLE",
    "IDEMPOTENCY",
];
/// The last word of a secret's name.
#[rustfmt::skip]
const SECRET_ENDINGS: &[&str] = &[
    "SECRET", "SECRETS", "PASSWORD", "PASSWD", "PASS", "PGPASSWORD", "PASSPHRASE", "APIKEY", "PAT", "CREDENTIAL",
    "CREDENTIALS", "MNEMONIC", "COOKIE",
];
/// These say nothing of the service that a secret is for.
const GENERIC_WORDS: &[&str] = &[
    "API", "KEY", "TOKEN", "SECRET", "ACCESS", "AUTH", "CLIENT", "PASSWORD", "APP", "USER", "ENV", "CONFIG", "JSON",
    "THE",
];
/// The name of a header, an option or a parameter holds one of these if its value says who is calling.
pub const LOGIN_WORDS: &[&str] =
    &["auth", "key", "token", "secret", "passw", "credential", "signature", "session", "csrf", "client-id"];

pub fn is_secret_name(name: &str) -> bool {
    if name.contains(|c: char| c.is_ascii_lowercase()) {
        return false;
    }
    let mut words = name.rsplit('_');
    let (last, before) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    match last {
        "KEY" | "KEYS" => !before.is_empty() && !PLAIN_KEYS.contains(&before),
        "TOKEN" => !matches!(before, "PAGE" | "NEXT" | "CSRF" | "MAX" | "CONTINUATION"),
        "URL" | "URI" => matches!(before, "DATABASE" | "DB" | "POSTGRES" | "MYSQL" | "MONGODB" | "REDIS"),
        "ID" => name.ends_with("ACCESS_KEY_ID"),
        "PHRASE" => matches!(before, "SEED" | "RECOVERY"),
        _ => SECRET_ENDINGS.contains(&last),
    }
}

/// Whether a secret is at home at a destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It is that service's own.
    Belongs,
    /// It is a well-known service's, and this is not that service.
    Foreign,
    Unclear,
}

/// `name` is a variable, a command that prints a token, or the path of a credential store.
pub fn fit(name: &str, to: &Destination) -> Fit {
    let upper = as_variable(name).to_uppercase();
    let words: Vec<&str> = upper.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut issuers = ISSUERS.iter().filter(|(marks, _)| words.iter().any(|word| marks.contains(word))).peekable();
    let leads_the_name =
        |marks: &[&str]| marks.contains(&words[0]) || matches!(words[0], "MY" | "CONFIG" | "USER" | "PERSONAL");
    if issuers.peek().is_some_and(|(marks, _)| leads_the_name(marks)) {
        // The name of a well-known service inside some other host proves nothing.
        let at_home = issuers.any(|(_, domains)| domains.iter().any(|domain| to.is_under(domain)));
        return if at_home { Fit::Belongs } else { Fit::Foreign };
    }
    if let Some(service) = words.first().and_then(|word| services::named(&word.to_lowercase())) {
        let at_home = services::at(&to.host).is_some_and(|found| std::ptr::eq(found, service));
        return if at_home { Fit::Belongs } else { Fit::Unclear };
    }
    // Anyone can put any name below their own domain.
    let host = to.owner().replace('-', "").to_uppercase();
    let is_generic = |word: &str| word.len() < 3 || GENERIC_WORDS.contains(&word);
    let named = words.iter().any(|word| !is_generic(word) && host.contains(word));
    if named || issuers.any(|(_, domains)| domains.iter().any(|domain| to.is_under(domain))) {
        Fit::Belongs
    } else {
        Fit::Unclear
    }
}

/// Whether a variable is named for one of the services that nearly every developer has a key to.
pub fn is_well_known(name: &str) -> bool {
    ISSUERS.iter().any(|(marks, _)| marks.contains(&as_variable(name).split('_').next().unwrap_or_default()))
}
