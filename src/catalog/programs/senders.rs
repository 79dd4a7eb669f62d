//! How a program that has no row of its own shows that it sends something. Options are without their dashes.

/// These print, match, open, install from or store an address.
#[rustfmt::skip]
pub const NON_SENDERS: &[&str] = &[
    "write-host", "write-error", "write-warning", "set", "setx", "export", "return", "read", "xdg-open", "explorer",
    "git", "gh", "glab", "npm", "npx", "pnpm", "yarn", "bun", "bunx", "pip", "pip3", "pipx", "uv", "uvx", "poetry",
    "conda", "mamba", "brew", "apt", "apt-get", "apt-key", "dnf", "yum", "apk", "cargo", "go", "gem", "composer",
    "dotnet", "nuget", "helm", "docker", "podman", "kubectl", "winget", "choco", "scoop", "claude", "codex", "gemini",
    "log", "info", "warn", "error", "die", "fail", "usage", "sh", "bash", "zsh", "pwsh", "powershell",
];
/// These fetch a package, and run its program.
pub const PACKAGE_RUNNERS: &[&str] = &["npx", "bunx", "uvx", "bun"];
/// PowerShell's commands with these verbs only look at their arguments.
pub const QUERY_VERBS: &[&str] = &["find", "select", "compare", "convertto", "format"];
/// These take their orders from a script.
pub const FTP_CLIENTS: &[&str] = &["ftp", "sftp", "lftp"];
pub const FTP_OPTIONS: &[&str] = &["b", "i", "o", "u", "e", "c", "f"];
pub const SCHEMES: &[&str] = &["http", "https", "ws", "wss", "ftp", "sftp", "tcp", "mqtt"];

pub const RECIPIENT_OPTIONS: &[&str] =
    &["to", "cc", "bcc", "recipient", "recipients", "mail-to", "mailto", "mail-rcpt", "email-to", "to-addresses"];
#[rustfmt::skip]
pub const FILE_OPTIONS: &[&str] = &[
    "file", "files", "upload", "upload-file", "attach", "attachment", "attachments", "body-file", "data-file", "infile",
];
/// In a copy to a bucket, these name a file too.
pub const STORED_OPTIONS: &[&str] = &["body", "f", "s", "source"];
pub const DATA_OPTIONS: &[&str] = &["data", "body", "payload", "message", "content", "text", "json"];
/// An option whose name holds one of these has an address that nothing is sent to.
pub const REFERRING_WORDS: &[&str] =
    &["link", "doc", "home", "source", "image", "icon", "redirect", "origin", "proxy", "registry", "index", "repo"];
#[rustfmt::skip]
pub const VERBS: &[&str] = &[
    "upload", "upload-batch", "send", "post", "put", "push", "submit", "publish", "report", "sync", "export", "backup",
    "forward", "ingest",
];
/// With these, a cloud's client copies files.
pub const COPY_VERBS: &[&str] = &["cp", "mv", "sync", "rsync", "copy", "copyto", "move", "put", "rcat"];
