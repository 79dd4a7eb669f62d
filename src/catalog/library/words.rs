//! What the words in a name say of a function that no table has, when it is given an address.

/// It shows, parses, checks, opens or declares what it is given.
#[rustfmt::skip]
pub const NON_SENDERS: &[&str] = &[
    "print", "echo", "debug", "info", "warn", "warning", "error", "exception", "fail", "exit", "assert", "expect",
    "equal", "mock", "patch", "stub", "test", "it", "describe", "parse", "urlparse", "urlsplit", "join", "format",
    "match", "replace", "sub", "compile", "validate", "is", "has", "check", "normalize", "argument", "option", "add",
    "set", "setattr", "attribute", "element", "namespace", "ns", "uri", "uriref", "link", "hyperlink", "markdown",
    "html", "render", "button", "image", "text", "paragraph", "field", "open", "goto", "navigate", "visit", "browser",
    "page", "launch", "redirect", "route", "install", "clone", "download", "load", "read", "close", "wait", "on", "use",
    "register",
];
/// It sends, whatever other words it has.
pub const VERBS: &[&str] =
    &["send", "post", "put", "upload", "publish", "submit", "emit", "ingest", "track", "capture", "notify"];
/// It gives a part of the same service.
#[rustfmt::skip]
pub const HANDLES: &[&str] = &[
    "client", "create", "connect", "connection", "session", "extend", "from", "bucket", "blob", "file", "object",
    "container", "collection", "table", "database", "db", "channel", "topic", "index", "sftp", "transport", "cursor",
    "io",
];
/// It makes a client.
pub const CLIENTS: &[&str] = &["client", "connect", "connection"];
pub const LOOKUPS: &[&str] = &[
    "get", "list", "find", "search", "query", "fetch", "head", "exists", "count", "select", "delete", "remove", "login",
];
/// It picks settings out of what it is given.
pub const CONFIGURERS: &[&str] = &["config", "setting", "option", "resolve", "load", "parse"];
/// Options that say where to send or how, and not what.
#[rustfmt::skip]
pub const SETTINGS: &[&str] = &[
    "timeout", "method", "retries", "max_retries", "verify", "proxy", "proxies", "port", "headers", "signal", "model",
    "user", "username", "region",
];
/// Options that name the place to talk to, without `url` or `uri` at their end.
pub const PEERS: &[&str] = &[
    "", "base", "prefix", "api", "apibase", "account", "server", "service", "target", "dsn", "host", "node", "address",
];
/// Parts of the standard libraries that take an address only as text.
#[rustfmt::skip]
pub const OFFLINE_LIBRARIES: &[&str] = &[
    "uuid", "hashlib", "hmac", "json", "re", "textwrap", "argparse", "xml", "lxml", "html", "string", "base64",
    "collections", "dataclasses",
];
