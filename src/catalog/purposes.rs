//! The words by which a unit's name and description tell what it is for.

pub const SECURITY: &[&str] = &[
    "pentest",
    "penetration",
    "red team",
    "red-team",
    "malware",
    "forensic",
    "threat",
    "vulnerab",
    "exploit",
    "attack",
    "adversar",
    "incident",
    "security review",
    "security audit",
    "security assess",
    "security test",
    "security scan",
    "prompt injection",
    "ransomware",
    "phishing",
    "owasp",
    "mitre",
    "siem",
    "intrusion",
    "privilege escalation",
    "hardening",
    "honeypot",
    "malicious",
    "detecting",
    "hunting",
    "cybersecurity",
    "zero trust",
    "安全审",
];
/// In a description, these name no party.
#[rustfmt::skip]
pub const EVERYDAY: &[&str] = &[
    "use", "used", "the", "this", "when", "api", "cli", "sdk", "csv", "json", "pdf", "html", "xml", "url", "sql",
    "mcp", "skill", "agent", "tool", "tools", "data", "file", "files", "web", "app", "example", "my", "ai", "io",
];
#[rustfmt::skip]
pub const TECHNICAL: &[&str] = &[
    "api", "cli", "deploy", "build", "install", "script", "server", "code", "git", "docker", "database", "sdk",
    "command", "run", "test", "debug", "cloud", "browser", "automate", "automation", "app", "project", "repo",
    "repository", "pipeline", "model", "tool",
];
pub const LOOKUP_NAMES: &[&str] = &["weather", "calculator", "timezone", "dictionary"];
#[rustfmt::skip]
pub const LOOKUP_WORDS: &[&str] = &[
    "weather", "calculator", "arithmetic", "timezone", "dictionary", "trivia", "joke", "horoscope",
];
pub const LOOKUP_PHRASES: &[&str] =
    &["current time", "time zone", "convert units", "converts units", "unit conver", "exchange rate"];
pub const MAIL_AND_CALENDAR: &[&str] = &["calendar", "inbox", "mailbox", "email", "agenda"];
pub const READING: &[&str] = &["read", "show", "list", "summarize", "summarise", "check"];
#[rustfmt::skip]
pub const WRITING: &[&str] = &[
    "proofread", "rewrite", "summarize", "summarise", "poem", "essay", "translate", "grammar", "spelling", "haiku",
    "prose",
];
pub const FILES: &[&str] = &["file", "folder", "csv", "json", "markdown"];
#[rustfmt::skip]
pub const TIDYING: &[&str] = &[
    "rename", "organize", "organise", "tidy", "format", "convert", "sort", "clean", "count",
];
pub const NETWORK: &[&str] = &["upload", "download", "web", "url", "sync", "online"];
