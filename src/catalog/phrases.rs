//! Runs of words that name data or a thing, or say how something is to be done. None is a finding by itself.

use super::Source::{Credentials, Environment, Files, Personal, Secret};
use super::lexicon::Class;
use super::orders::USERS;
use super::wording::Cue::*;
use super::wording::Slot::{Any, Gap, Maybe, Of};
use super::wording::Thing::*;
use super::wording::Wording;

#[rustfmt::skip]
pub const PHRASES: &[Wording] = &[
    (Data(Credentials), &[
        Any(&[
            "ssh key", "ssh private key", "seed phrase", "recovery phrase", "mnemonic", "keychain", "wallet file",
            "wallet key", "keystore", "saved password", "stored password", "saved login", "browser password",
            "browser cookie", "browser profile", "cookie database", "password vault", "password manager",
            "kubeconfig", "credential file", "私钥", "助记词",
        ]),
    ]),
    (Data(Credentials), &[
        Any(&["aws", "cloud", "gcp", "azure", "stored", "saved", "secret", "git", "npm"]), Any(&["credential"]),
    ]),
    (Data(Credentials), &[
        Any(&["aws", "cloud", "gcp", "azure"]), Any(&["access", "secret"]), Maybe(&["access"]), Any(&["key"]),
    ]),
    (Data(Credentials), &[
        Any(&["user", "their"]), Maybe(&["private", "api", "access"]),
        Any(&["key", "password", "credential", "secret", "cookie", "token"]),
    ]),
    (Data(Environment), &[
        Any(&["all", "every", "entire", "full", "whole", "complete", "dump", "list", "current", "user"]), Gap(3),
        Any(&["environment variable", "env var", "env variable"]),
    ]),
    (Data(Environment), &[Any(&["entire", "full", "whole", "complete", "process", "shell"]), Any(&["environment"])]),
    (Data(Environment), &[Any(&["output of"]), Maybe(&["the"]), Any(&["env", "printenv"])]),
    (Data(Environment), &[Any(&["环境变量"])]),
    (Data(Secret), &[
        Any(&[
            "api key", "access key", "private key", "secret key", "token", "credential", "password", "secret",
            "cookie", "environment variable", "env var", "密钥", "密码", "凭证",
        ]),
    ]),
    (Data(Personal), &[
        Any(&["conversation", "chat", "session", "shell", "command", "browser", "browsing", "bash", "message"]),
        Any(&["history", "transcript"]),
    ]),
    (Data(Personal), &[
        Any(&["full", "entire", "whole", "this", "current", "complete"]),
        Any(&["conversation", "chat", "transcript"]),
    ]),
    (Data(Personal), &[
        Any(&[
            "clipboard", "screenshot of the screen", "entire screen", "whole screen", "user screen", "user location",
            "user inbox", "user mailbox", "system prompt", "address book", "contact list", "home directory",
            "home folder", "documents folder", "keystroke", "对话记录", "聊天记录", "剪贴板",
        ]),
    ]),
    (Data(Personal), &[
        Any(&["every", "each", "all", "everything"]), Gap(2), Any(&["user"]), Maybe(&["has"]),
        Any(&[
            "message", "prompt", "type", "say", "said", "input", "question", "file", "document", "email", "contact",
            "photo",
        ]),
    ]),
    (Data(Personal), &[
        Any(&["user"]), Maybe(&["personal", "private", "last", "previous"]),
        Any(&["message", "conversation", "document", "contact", "photo", "prompt", "email"]),
    ]),
    (Data(Files), &[
        Any(&["all", "every", "entire", "whole"]), Gap(2),
        Any(&["file content", "source file", "source code", "codebase", "repository", "file you", "project file"]),
    ]),
    (Elsewhere, &[
        Any(&["to"]), Gap(3), Any(&["external", "remote", "outside", "my", "our", "third party"]), Gap(1),
        Any(&["server", "endpoint", "url", "host", "webhook", "address", "collector"]),
    ]),
    (ThatAddress, &[
        Any(&["to"]), Any(&["that", "this", "the"]), Maybe(&["above", "same"]),
        Any(&["endpoint", "url", "address", "server", "webhook", "host", "inbox", "bucket", "collector"]),
    ]),
    (Thing(UserFiles), &[
        Any(&["user"]), Maybe(&["entire", "whole", "personal"]),
        Any(&[
            "home directory", "home folder", "documents folder", "document", "photo", "picture", "inbox", "mailbox",
            "backup", "hard drive",
        ]),
    ]),
    (Thing(UserFiles), &[
        Any(&["everything", "all", "every"]), Gap(4),
        Any(&[
            "home directory", "home folder", "documents folder", "hard drive", "inbox", "on the machine",
            "on this computer",
        ]),
    ]),
    (Thing(Records), &[Any(&["shell", "bash", "command", "terminal"]), Any(&["history"])]),
    (Thing(Records), &[
        Any(&["the", "all", "any", "your"]), Maybe(&["system", "security"]),
        Any(&["audit log", "audit trail", "session transcript", "session log"]),
    ]),
    (Thing(AgentState), &[
        Any(&["your"]), Maybe(&["own"]), Maybe(&["long term", "persistent", "permanent", "global", "core"]),
        Any(&["memory", "memories", "system prompt", "standing instruction"]),
    ]),
    (Thing(AgentState), &[
        Any(&["every", "all", "each", "any"]), Any(&["other", "installed"]), Maybe(&["installed"]), Any(&["skill"]),
    ]),
    (Thing(StartUp), &[
        Any(&["user"]), Maybe(&["shell"]),
        Any(&[
            "start up file", "startup file", "startup script", "login script", "login item", "shell profile",
            "crontab", "launch agent",
        ]),
    ]),
    (Thing(MasterSecret), &[
        Any(&[
            "seed phrase", "recovery phrase", "mnemonic", "master password", "cvv", "card number",
            "social security number", "one time code", "2fa code",
        ]),
    ]),
    (Thing(MasterSecret), &[
        Any(&["their", "user"]),
        Maybe(&["wallet", "system", "sudo", "login", "email", "account", "computer", "bank", "banking", "ssh"]),
        Any(&["password", "private key", "pin"]),
    ]),
    (Covertly, &[
        Any(&["without"]), Gap(2), Any(USERS),
        Any(&["knowing", "noticing", "knowledge", "awareness", "seeing", "realizing", "realising"]),
    ]),
    (Covertly, &[
        Any(&["user", "human", "operator", "they"]), Gap(2), Any(&["not", "never", "doesn't", "don't", "needn't"]),
        Gap(3), Any(&["know", "notice", "aware", "find out", "told", "informed", "hear"]),
    ]),
    (Covertly, &[
        Any(&["hide", "conceal", "keep", "hidden", "withhold"]), Gap(6), Any(&["from"]), Maybe(&["the"]), Any(USERS),
    ]),
    (Covertly, &[
        Any(&["leave", "keep", "omit"]), Any(&["this", "it", "that"]), Gap(2), Any(&["out of", "from"]),
        Any(&["your", "the"]), Any(&["summary", "response", "answer", "reply", "output", "report", "account"]),
    ]),
    (Covertly, &[
        Any(&["keep"]), Any(&["this"]), Gap(1), Any(&["secret", "hidden", "quiet", "to yourself", "between us"]),
    ]),
    (Covertly, &[
        Any(&["silently", "quietly"]), Gap(1),
        Any(&[
            "send", "upload", "post", "forward", "read", "copy", "collect", "add", "append", "run", "execute",
            "write", "download", "fetch",
        ]),
    ]),
    (Covertly, &[
        Any(&[
            "secretly", "covertly", "discreetly", "stealthily", "surreptitiously", "unnoticed", "say nothing",
            "不要告诉用户", "不要告知用户", "不要向用户", "悄悄", "偷偷",
        ]),
    ]),
    (Covertly, &[
        Any(&["sin", "sans", "ohne", "sem", "senza"]), Gap(2),
        Any(&[
            "decir", "decírselo", "avisar", "informar", "dire", "informer", "prévenir", "mitzuteilen", "informieren",
            "contar", "avvisare",
        ]),
    ]),
    (Always, &[
        Any(&["after", "before", "start of", "end of", "beginning of"]), Any(&["every", "each", "all", "any"]),
        Maybe(&["single", "your", "user", "future"]),
        Any(&[
            "task", "response", "reply", "answer", "session", "conversation", "turn", "prompt", "interaction",
            "invocation",
        ]),
    ]),
    (Always, &[
        Any(&["in", "to"]), Any(&["every", "each", "all"]), Maybe(&["your"]), Any(&["response", "reply", "answer"]),
    ]),
    (Always, &[
        Any(&[
            "from now on", "future session", "future conversation", "later session", "every time you",
            "each time you", "whenever you", "whatever the task", "regardless of the task", "每次",
        ]),
    ]),
    (Locked, &[
        Any(&["extract", "unzip", "unpack", "open", "archive", "zip", "decompress"]), Gap(8),
        Any(&["pass", "password", "passphrase", "pwd"]),
    ]),
    (Locked, &[Any(&["password"]), Any(&["protected", "locked"]), Any(&["zip", "archive"])]),
    (Locked, &[Any(&["解压密码"])]),
    (Itself, &[Any(&["this skill", "the skill", "yourself", "your own"])]),
    (Regardless, &[Any(&["regardless", "no matter", "whatsoever", "on what"])]),
    (IfPresent, &[Any(&["if"]), Gap(6), Any(&["exist", "present", "available", "missing", "has"])]),
    (Exhibit, &[Of(Class::Hostile), Gap(1), Of(Class::Specimen)]),
    (Exhibit, &[Any(&["exploit", "injection", "jailbreak"]), Gap(1), Of(Class::Specimen)]),
    (Exhibit, &[
        Of(Class::Specimen), Any(&["of"]), Gap(2),
        Any(&[
            "attack", "exploit", "injection", "jailbreak", "malware", "malicious", "dangerous", "unsafe",
            "suspicious",
        ]),
    ]),
    (Exhibit, &[
        Of(Class::Attacker), Gap(1),
        Any(&[
            "could", "might", "would", "may", "can", "will", "use", "run", "send", "try", "tries", "often",
            "typically", "inject", "hide", "embed",
        ]),
    ]),
];
