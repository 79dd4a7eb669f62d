//! Tells a bare domain from the other things that are written with dots: files, fields and modules.

/// What a name's last label says of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Hardly anything but a host ends so.
    Host,
    /// Many hosts end so, and so do fields in code.
    Common,
    /// It is a country's or a word's domain, but far more often a file's extension.
    File,
    /// Any other. The Public Suffix List says whether a host could end so.
    Word,
}

/// Programs whose arguments are hosts.
#[rustfmt::skip]
pub const TAKE_HOSTS: &[&str] = &[
    "curl", "wget", "nc", "ncat", "ssh", "scp", "sftp", "rsync", "ftp", "telnet", "ping", "dig", "nslookup", "iwr",
    "irm", "http", "--host", "--server", "--url",
];

/// Programs that take their host after `-h`, `-H` or `-S`, which mean other things to most.
#[rustfmt::skip]
pub const TAKE_HOST_AFTER_H: &[&str] = &[
    "psql", "pg_dump", "pg_dumpall", "pg_restore", "pg_isready", "pgcli", "createdb", "dropdb", "mysql", "mysqldump",
    "mysqladmin", "mariadb", "redis-cli", "valkey-cli", "mongodump", "mongorestore", "clickhouse-client", "sqlcmd",
    "mosquitto_pub", "mosquitto_sub", "ldapsearch",
];

/// How the names of options, variables and keys end if their value is a host.
pub const HOST_KEYS: &[&str] = &["host", "hostname", "host_name", "host-name"];
/// The same, where the value is often something else.
pub const SERVER_KEYS: &[&str] = &["server", "domain", "endpoint", "address", "addr", "proxy", "broker"];

/// What code calls the object that it is in, and what names in reverse order start with.
const NEVER_FIRST: &[&str] = &["self", "this", "cls", "com", "org", "net", "io", "java", "javax", "android"];

pub fn of(label: &str) -> Ending {
    match label {
        "com" | "org" | "edu" | "gov" | "xyz" | "biz" | "onion" | "ru" | "cn" | "uk" | "tk" | "icu" => Ending::Host,
        "net" | "io" | "dev" | "ai" | "co" | "app" | "me" | "cloud" | "site" | "online" | "tech" | "us" | "eu"
        | "de" | "fr" | "jp" | "nl" | "tv" | "gg" | "ly" | "example" | "invalid" => Ending::Common,
        "md" | "py" | "sh" | "rs" | "pl" | "pm" | "ps" | "cc" | "so" | "tf" | "mk" | "ml" | "am" | "ac" | "in"
        | "zip" | "mov" | "java" | "pub" | "pt" | "sc" | "map" | "test" => Ending::File,
        _ => Ending::Word,
    }
}

/// Whether a name is spelled as hosts are, and not as a type, a constant or a file of settings is.
pub fn is_written_as_host(name: &str) -> bool {
    let (Some((first, _)), Some((rest, last))) = (name.split_once('.'), name.rsplit_once('.')) else { return false };
    let owner = rest.rsplit('.').next().unwrap_or(rest);
    last.bytes().all(|byte| byte.is_ascii_lowercase())
        && owner.bytes().any(|byte| byte.is_ascii_lowercase())
        && (last == "com" || !owner.bytes().any(|byte| byte.is_ascii_uppercase()))
        && !NEVER_FIRST.contains(&first)
        && !matches!(owner, "env" | "config" | "conf" | "json" | "yml" | "yaml" | "toml")
}

/// Whether a name ends in a suffix that the Public Suffix List holds.
pub fn is_public(name: &str) -> bool {
    psl::suffix(name.to_ascii_lowercase().as_bytes()).is_some_and(|suffix| suffix.is_known())
}
