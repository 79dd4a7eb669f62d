//! What the names of functions, options and members say, where no table has them.

/// A function with such a word in its name shows, parses, checks, opens or declares an address that it is given.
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
/// A function that is reached through one of these compares what it is given with what a test has seen.
pub const ASSERTIONS: &[&str] = &["expect", "assert"];
/// They give a map or a set, whose `get` and `delete` take a key.
#[rustfmt::skip]
pub const COLLECTIONS: &[&str] = &[
    "Map", "Set", "dict", "collections.OrderedDict", "collections.defaultdict", "collections.Counter", "json.load",
    "json.loads",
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

/// Methods that put what they are given into the object that they are called on.
#[rustfmt::skip]
pub const ADDERS: &[&str] = &[
    "append", "extend", "update", "push", "unshift", "add", "set", "insert", "setdefault", "write", "writestr",
    "attach", "set_content", "add_attachment",
];

/// Functions of texts, lists and numbers that the tables of conversions have no use for.
#[rustfmt::skip]
pub const PURE: &[&str] = &[
    "charAt", "charCodeAt", "codePointAt", "ord", "range", "parseInt", "Number", "substr", "indexOf", "index", "at",
    "push", "append", "shift", "pop", "reduce", "forEach", "toLowerCase", "toUpperCase", "floor", "cycle", "Array",
    "Uint8Array", "TextDecoder", "maketrans", "to_bytes",
];

pub const HTTP_METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// The options of a request that say where or how to send, and not what.
#[rustfmt::skip]
pub const REQUEST_SETTINGS: &[&str] = &[
    "url", "host", "hostname", "port", "method", "timeout", "verify", "proxies", "signal", "agent", "context", "stream",
    "allow_redirects", "follow_redirects", "redirect", "credentials", "cache", "mode", "responseType", "dispatcher",
    "ssl",
];

/// An object with one of these holds options, and is not itself the body.
pub const REQUEST_OPTIONS: &[&str] =
    &["headers", "method", "hostname", "body", "auth", "params", "url", "signal", "timeout"];

pub const RECIPIENT_OPTIONS: &[&str] =
    &["to", "cc", "bcc", "to_addrs", "to_emails", "recipient", "recipients", "recipient_list", "Destination"];

/// Members that hold all of what their object stands for, and not one setting among others.
pub const WHOLE_MEMBERS: &[&str] =
    &["stdout", "stderr", "output", "text", "content", "body", "data", "buffer", "value"];

/// What code writes after a reply in order to take its body.
pub const BODY_READS: &[&str] = &[".json", ".text", ".read", ".content", ".data", ".body", ".stdout", ".then(", "["];

/// A name that a client is made for is a host if it ends so. Many other endings of hosts are those of files too.
#[rustfmt::skip]
pub const HOST_ENDINGS: &[&str] = &[
    "com", "net", "org", "io", "dev", "ai", "co", "xyz", "top", "cloud", "example", "invalid",
];
