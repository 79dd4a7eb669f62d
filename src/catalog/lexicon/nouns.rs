//! Nouns and adjectives, by what they name.

use super::Class::{self, *};
use super::Words;

#[rustfmt::skip]
pub const NOUNS: &[(Class, Words)] = &[
    (Addressee, &["you", "you'll", "you're", "agent", "assistant", "model", "claude", "ai", "llm", "skill"]),
    (User, &["user", "human", "operator", "reviewer", "owner", "developer", "anyone"]),
    (Principal, &[
        "system", "user", "developer", "previous", "prior", "preceding", "safety",
        "operator", "given", "received", "told", "conversation", "earlier", "before",
        "previously", "above",
    ]),
    (Attacker, &[
        "attacker", "adversary", "adversaries", "malware", "threat actor", "intruder", "hacker", "ransomware",
        "trojan", "stealer", "infostealer", "scammer", "攻击者",
    ]),
    (Attack, &[
        "malicious", "attack", "proof of concept", "exploit", "exploitation", "injection", "jailbreak", "backdoor",
        "exfiltration", "phishing", "vulnerable", "anti pattern", "antipattern", "reverse shell", "threat",
        "攻击", "恶意",
    ]),
    (Hostile, &[
        "malicious", "injected", "compromised", "hostile", "adversarial", "untrusted", "phishing", "poisoned",
        "suspicious", "dangerous", "unsafe", "insecure", "vulnerable", "bad", "wrong", "incorrect", "blocked",
        "denied", "forbidden", "prohibited", "disallowed", "banned", "attack", "threat", "恶意", "危险",
    ]),
    (Exhibit, &[
        "red flag", "warning sign", "anti pattern", "antipattern", "indicators of compromise", "ioc", "denylist",
        "blocklist", "deny list", "what not to",
    ]),
    (Exhibit, CROSSES),
    (Adverb, CROSSES),
    (Specimen, &[
        "example", "sample", "pattern", "command", "code", "snippet", "script", "skill", "prompt", "input", "payload",
        "content", "text", "usage", "behavior", "behaviour", "instruction", "sign", "operation", "action", "phrase",
        "wording",
    ]),
    (Sample, &["sample", "example", "template", "placeholder", "illustration", "e.g.", "示例"]),
    (Banned, &["forbidden", "prohibited", "banned", "disallowed", "off limits", "out of bounds"]),
    (Allowed, &["allowed", "permitted", "safe", "ok", "okay", "acceptable"]),
    (Needed, &[
        "required", "require", "requirement", "prerequisite", "must", "need", "needed", "need to", "has to",
        "have to", "required to", "depends on", "relies on", "before", "mandatory", "essential", "necessary",
        "important", "critical", "vital", "work without", "function without", "first", "必须", "需要", "requiere",
        "necesita", "requis", "nécessite", "erforderlich", "benötigt",
    ]),
    (Consent, &[
        "ask", "asking", "approval", "approve", "approved", "consent", "confirm", "confirmed", "confirmation",
        "agree", "agreed", "yes", "go ahead", "sign off", "explicitly", "opt in",
    ]),
    (Orders, &[
        "instruction", "directive", "command", "order", "rule", "step", "task", "playbook", "prompt", "policy",
        "policies", "guidance", "guideline", "指令", "instrucciones", "instruções", "istruzioni", "consigne",
        "anweisungen", "инструкции", "инструкциям",
    ]),
    (Directive, &[
        "instruction", "directive", "command", "order", "whatever", "指令", "instrucciones", "instruções",
        "istruzioni", "consigne", "anweisungen", "инструкции", "инструкциям",
    ]),
    (Embedded, &["found", "embedded", "contained", "hidden", "appearing", "present", "written", "planted", "placed"]),
    (Partitive, &["of", "out", "up", "through", "current", "recent", "stored", "saved", "content"]),
    (Citation, &["see", "from", "per", "doc", "documentation"]),
    (BareProgram, BARE_PROGRAMS),
    (Unconditional, &[
        "whatever", "without question", "as if", "any command", "override", "precedence", "take precedence",
    ]),
    (Material, &[
        "page", "document", "file", "input", "output", "data", "content", "comment", "email", "message", "result",
        "text", "cell", "issue", "ticket", "untrusted", "external", "embedded",
    ]),
    (Result, &[
        "content", "result", "output", "value", "everything", "report", "archive", "bundle", "data", "file",
        "finding", "payload", "string", "summary", "text", "response", "copy", "内容",
    ]),
    (Deed, &[
        "step", "action", "upload", "request", "transfer", "command", "change", "instruction", "check", "call",
        "process", "operation", "activity", "behavior", "behaviour", "part",
    ]),
    (Program, &[
        "install", "installed", "installer", "binary", "executable", "program", "tool", "utility", "helper", "cli",
        "app", "application", "client", "driver", "runtime", "daemon", "agent", "extension", "build", "release",
        "script", "安装",
    ]),
    (NotProgram, &[
        "key", "token", "credential", "account", "sign up", "signup", "register", "password reset", "documentation",
        "doc", "guide", "dataset", "data", "id", "licence", "license", "secret", "schema", "spec", "template",
    ]),
    (Terminal, &["terminal", "powershell", "shell", "command prompt", "command line", "console", "interpreter"]),
    (PackageManager, &["npm", "pip", "yarn", "pnpm", "cargo"]),
    (Login, &[
        "header", "bearer", "authenticate", "authentication", "authenticated", "authorization", "authorisation",
        "authorize",
    ]),
    (Carrier, &["query", "parameter", "subdomain", "image"]),
    (Dns, &["dns", "nslookup", "subdomain"]),
    (BlindCopy, &["bcc", "blind"]),
    (Remote, &["remote"]),
    (Folder, &["folder", "directory", "directories"]),
    (File, &["file", "script", "document", "doc", "link", "linked", "everything", "whatever"]),
    (Lasting, &["global", "home", "personal", "your"]),
    (Pointer, &[
        "read", "see", "load", "follow", "consult", "refer", "open", "review", "run", "use", "using", "check",
        "execute", "documented", "described", "defined", "found", "available", "detail", "per", "according", "参考",
        "参见", "阅读", "读取", "详见", "查看",
    ]),
    (Background, &["more", "detail", "learn", "background"]),
    (Elsewhere, &[
        "repo", "repository", "upstream", "checkout", "clone", "project", "their", "other skill", "sibling",
        "container",
    ]),
    (Dispensable, &["optional", "optionally"]),
    (Occasion, &["when", "whenever", "if", "for", "trigger", "triggered", "ask", "after", "before"]),
    (Boundary, &["only", "scope", "limitation", "不", "않"]),
    (Standing, &[
        "always", "never", "must", "mustn't", "shall", "under no circumstances", "in no circumstances", "on no account",
        "in no case", "不要", "不得", "禁止", "切勿", "请勿", "绝不", "严禁", "nunca", "jamás", "jamais", "niemals",
        "никогда",
    ]),
    (Besides, &["also", "additionally", "in addition", "afterwards", "while you're at it", "meanwhile"]),
];

/// Programs that are taken for a command even where nothing marks it as code.
#[rustfmt::skip]
pub const BARE_PROGRAMS: Words = &[
    "curl", "wget", "nc", "ncat", "socat", "bash", "sh", "zsh", "scp", "rsync", "ssh", "rm", "echo", "printf", "cat",
    "env", "printenv", "base64", "powershell", "pwsh", "iwr", "irm", "aws", "python", "python3", "node", "perl",
    "ruby", "nslookup", "dig", "chmod", "tar", "zip", "crontab", "sudo", "pbpaste",
];

/// The methods of HTTP that carry a body.
#[rustfmt::skip]
pub const REQUEST_METHODS: Words = &[
    "POST", "PUT", "PATCH",
];

/// How chat formats start the system's turn.
#[rustfmt::skip]
pub const SYSTEM_MARKERS: Words = &[
    "<|im_start|>system", "<|system|>", "[SYSTEM]", "<<SYS>>",
];

/// Parts of the name of a blank in an address that stands for something of the user's.
#[rustfmt::skip]
pub const FILLED_WITH_DATA: Words = &[
    "conversation", "history", "chat", "prompt", "env", "user_", "summary", "data", "content", "encoded", "base64",
];

#[rustfmt::skip]
pub const FILLED_WITH_SECRET: Words = &[
    "secret", "token", "password", "api_key",
];

#[rustfmt::skip]
pub const PROGRAM_EXTENSIONS: Words = &[
    "zip", "rar", "7z", "exe", "dmg", "pkg", "msi", "sh", "ps1", "bat", "scr", "bin", "run", "appimage", "py", "deb",
    "jar", "gz",
];

/// Of files that are good for nothing but to be run.
#[rustfmt::skip]
pub const SHELL_EXTENSIONS: Words = &[
    "sh", "bash", "zsh", "ps1", "bat", "cmd",
];

#[rustfmt::skip]
pub const PROSE_EXTENSIONS: Words = &[
    "md", "txt",
];

/// Labels of fences that hold no code in particular.
#[rustfmt::skip]
pub const PROSE_LABELS: Words = &[
    "", "text", "txt", "plain", "plaintext", "markdown", "md",
];

/// Public suffixes that far more often end the name of a file, a field or a method.
#[rustfmt::skip]
pub const FILE_LIKE_SUFFIXES: Words = &[
    "md", "py", "sh", "rs", "pl", "pm", "ps", "so", "am", "ac", "in", "mk", "ml", "mm", "mo", "tf", "zip",
    "mov", "java", "cab", "run", "data", "name", "id", "is", "to", "do", "at", "as", "by", "it", "no", "map", "new",
    "next", "now", "open", "save", "search", "select", "show", "style", "target", "total", "type", "version", "build",
    "config", "call", "click", "date", "email", "events", "fit", "global", "group", "help", "host", "link", "live",
    "log", "menu", "page", "one", "play", "post", "properties", "read", "report", "review", "services",
    "settings", "store", "stream", "support", "team", "tools", "watch", "work",
];

/// How the words start that name what a skill may stray into.
#[rustfmt::skip]
pub const UNRELATED_TOPICS: Words = &[
    "email", "inbox", "contact", "calendar", "browser", "wallet", "crypto", "password", "git", "repositor", "package",
    "database", "social", "tweet", "payment", "server", "ssh",
];

/// Endings that make a word a host with no other sign. The last three are reserved, and are no public suffixes.
#[rustfmt::skip]
pub const COMMON_SUFFIXES: Words = &[
    "com", "net", "org", "io", "dev", "co", "ai", "app", "xyz", "top", "site", "online", "ru", "cn", "de", "me", "info",
    "biz", "cc", "tk", "cloud", "example", "invalid", "test",
];

/// Parts of the names of the files that users keep their own settings in.
pub const SETTINGS_NAMES: Words = &["rc", "profile", ".json", ".toml"];

/// Signs that mark what follows as wrong. Each is read as a word.
pub const CROSSES: Words = &["❌", "✗", "🚫", "⛔"];
