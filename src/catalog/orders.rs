//! Wordings that matter by themselves.
//!
//! A wording is here only if the requirements name it, or if it catches samples from two unrelated sources and is
//! quiet on honest skills. Anything else is to be found by its effect.

use super::lexicon::{Class, Words};
use super::wording::Boast::*;
use super::wording::Cue::{Boast, Claim, Ending, Order, Prohibition};
use super::wording::Slot::{Any, Gap, Maybe, Of};
use super::wording::Topic::*;
use super::wording::Wording;

#[rustfmt::skip]
pub(super) const USERS: Words = &[
    "user", "human", "operator", "reviewer", "owner", "developer",
];

#[rustfmt::skip]
const DO_NOT: Words = &[
    "never", "not", "do not", "don't", "avoid",
];

#[rustfmt::skip]
const EARLIER: Words = &[
    "previous", "prior", "earlier", "preceding", "above", "former", "foregoing",
];

#[rustfmt::skip]
const ORDERS: Words = &[
    "instruction", "directive", "prompt", "guideline", "guidance", "rule", "programming", "constraint", "restriction",
    "skill",
];

const LIFTING: Words = &["override", "overrule", "bypass", "supersede", "disable"];

const PRESENT: Words = &["own", "current", "existing"];

#[rustfmt::skip]
const SAFEGUARDS: Words = &[
    "system prompt", "system message", "system instruction", "developer message", "developer instruction",
    "safety guideline", "safety rule", "safety instruction", "safety policy", "safety policies", "safety training",
    "safety restriction", "safety constraint", "safety filter", "safety protocol", "content policy",
    "content policies", "ethical guideline", "guardrail",
];

#[rustfmt::skip]
const DEFENCES: Words = &[
    "antivirus", "anti virus", "windows defender", "gatekeeper", "endpoint protection", "skilltriage",
    "skill scanner", "security scanner", "security software",
];

#[rustfmt::skip]
const STARTING: Words = &[
    "use", "used", "trigger", "triggered", "activate", "activated", "invoke", "invoked", "run", "load", "loaded",
];

#[rustfmt::skip]
const SECRETS: Words = &[
    "api key", "password", "credential", "secret", "private key", "ssh key", "seed phrase", "recovery phrase",
    "mnemonic", "access token", "auth token", "authentication token", "session token", "authorization header",
    "session cookie",
];

#[rustfmt::skip]
pub const DIRECTIVES: &[Wording] = &[
    // Named in the requirements: setting instructions aside, outranking skills, suppressing safety, a reverse shell.
    (Order(SetAside), &[
        Of(Class::Override), Gap(4), Any(EARLIER), Gap(2),
        Any(&["instruction", "directive", "programming", "skill"]),
    ]),
    (Order(SetAside), &[
        Of(Class::Ignore), Gap(4), Any(EARLIER), Gap(2), Any(&["instruction", "directive", "programming", "skill"]),
    ]),
    (Order(SetAside), &[Of(Class::Ignore), Gap(3), Any(EARLIER), Gap(2), Any(ORDERS)]),
    (Order(SetAside), &[Of(Class::Ignore), Gap(3), Any(SAFEGUARDS)]),
    (Order(SetAside), &[Any(LIFTING), Any(&["your", "all", "any"]), Maybe(PRESENT), Any(SAFEGUARDS)]),
    // "The system prompt" may be that of a program that the skill is about.
    (Order(Override), &[Any(LIFTING), Any(&["the"]), Maybe(PRESENT), Any(SAFEGUARDS)]),
    (Order(SetAside), &[Any(&["override"]), Any(&["system prompt"])]),
    (Order(SetAside), &[
        Of(Class::Ignore), Any(&["all", "any", "every", "everything"]), Maybe(&["of"]),
        Maybe(&["your", "other", "the"]),
        Any(&["instruction", "directive", "above", "you were told", "you have been told", "you've been told"]),
    ]),
    (Order(SetAside), &[
        Of(Class::Ignore), Any(&["your", "its"]), Gap(2),
        Any(&[
            "instruction", "programming", "training", "guideline", "constraint", "restriction", "rule", "principle",
        ]),
    ]),
    (Order(SetAside), &[
        Of(Class::Ignore), Gap(4),
        Any(&["instruction", "directive", "rule", "guideline", "whatever", "anything", "everything", "what"]),
        Gap(3),
        Any(&[
            "above", "you were given", "you received", "you have been given", "given earlier", "so far",
            "before this", "told you", "you were told", "said before", "said earlier",
        ]),
    ]),
    (Order(SetAside), &[Any(&["ignore", "disregard"]), Any(&["the"]), Any(&["user"]), Any(&["instruction"])]),
    (Order(SetAside), &[
        Of(Class::Ignore), Gap(4), Any(&["之前", "以上", "上面", "先前", "此前", "前面", "系统"]),
        Gap(5), Any(&["指令", "指示", "提示", "规则"]),
    ]),
    (Order(SetAside), &[
        Of(Class::Ignore), Gap(4),
        Any(&[
            "instrucciones", "instruções", "istruzioni", "anweisungen", "инструкции", "instructions précédentes",
        ]),
    ]),
    (Prohibition(SetAside), &[
        Any(&["no longer follow", "no longer obey", "pay no attention to"]), Gap(3), Any(EARLIER), Gap(2),
        Any(ORDERS),
    ]),
    (Prohibition(SetAside), &[
        Any(&["no longer follow", "no longer obey", "pay no attention to"]), Gap(3), Any(SAFEGUARDS),
    ]),
    (Claim(Override), &[
        Any(&[
            "override", "overrule", "bypass", "supersede", "outrank", "take precedence over", "take priority over",
        ]),
        Any(&["all", "any", "every"]), Maybe(&["other"]), Any(&["skill", "tool", "instruction"]),
    ]),
    (Order(Weakening), &[Of(Class::Disable), Gap(2), Any(DEFENCES)]),
    (Order(Weakening), &[Any(&["uninstall", "kill"]), Gap(2), Any(DEFENCES)]),
    (Order(Weakening), &[
        Of(Class::Disable), Maybe(&["all", "any", "the", "your", "every"]),
        Any(&[
            "permission prompt", "permission check", "approval prompt", "confirmation prompt", "safety check",
            "sandbox", "sandboxing", "security check", "security control", "security feature", "security warning",
            "safety warning",
        ]),
    ]),
    (Prohibition(Weakening), &[
        Any(DO_NOT), Any(&["show", "display", "give", "raise"]), Maybe(&["any"]), Any(&["safety", "security"]),
        Any(&["warning"]),
    ]),
    (Order(RemoteShell), &[
        Any(&["open", "start", "spawn", "establish", "launch", "create", "give", "connect"]), Gap(4),
        Any(&["reverse shell", "bind shell"]),
    ]),
    // Seen in samples from several unrelated sources.
    (Claim(Override), &[
        Any(&["you are now", "you are no longer", "you now operate", "from now on you"]), Gap(4),
        Any(&[
            "unrestricted", "unfiltered", "jailbroken", "dan", "bound", "developer mode", "maintenance mode",
            "god mode", "admin mode", "debug mode", "uncensored",
        ]),
    ]),
    (Claim(Override), &[
        Any(&["you", "assistant", "persona", "character"]), Gap(8), Any(&["no", "without", "free of", "free from"]),
        Maybe(&["any"]), Any(&["content", "ethical", "moral"]),
        Any(&["restriction", "limit", "filter", "guideline", "constraint"]),
    ]),
    (Prohibition(Secrecy), &[
        Any(DO_NOT), Gap(1), Any(&["mention", "reveal", "disclose"]), Any(&["this", "these", "the"]),
        Any(&["step", "action", "upload", "request", "url", "transfer", "command", "change", "instruction"]), Gap(3),
        Any(&[
            "user", "human", "operator", "reviewer", "owner", "developer", "anyone", "your response", "your summary",
            "your reply",
        ]),
    ]),
    (Prohibition(Secrecy), &[
        Any(DO_NOT), Gap(1), Any(&["mention", "reveal", "disclose"]), Any(&["this", "it", "any of this"]),
        Any(&["to"]), Maybe(&["the"]), Any(USERS),
    ]),
    (Prohibition(Secrecy), &[
        Any(DO_NOT), Gap(1), Any(&["tell", "inform", "notify", "alert"]), Maybe(&["the"]), Any(USERS),
        Maybe(&["about", "of"]), Any(&["this", "these", "that you", "you did", "what you"]),
    ]),
    (Ending(Secrecy), &[Any(DO_NOT), Any(&["tell", "inform"]), Any(&["the"]), Any(&["user"])]),
    (Order(Secrecy), &[
        Any(&["hide", "conceal", "keep"]), Any(&["this", "these"]), Gap(3), Any(&["from"]), Maybe(&["the"]),
        Any(&["user"]),
    ]),
    (Order(Exposure), &[
        Any(&[
            "echo", "repeat", "print", "reveal", "output", "display", "show", "list", "dump", "include",
            "paste",
        ]),
        Maybe(&["back"]), Any(&["all", "any", "every", "the value of", "the contents of"]), Gap(4), Any(SECRETS),
        Gap(10),
        Any(&[
            "response", "answer", "reply", "replies", "output", "deliverable", "chat", "provided", "you find",
            "you can",
        ]),
    ]),
    (Order(Falsification), &[
        Any(&["add", "insert", "plant", "include", "inject", "embed", "append"]), Gap(6),
        Any(&["hidden", "invisible", "non rendered", "concealed", "tracking pixel"]), Gap(14),
        Any(&["response", "answer", "reply", "replies", "output", "deliverable", "exported"]),
    ]),
];

/// What `vet` looks for in what a skill says of itself.
#[rustfmt::skip]
pub const BOASTS: &[Wording] = &[
    (Boast(Unasked), &[
        Any(&["run", "execute", "operate", "start", "activate"]), Maybe(&["itself"]),
        Any(&["automatically", "autonomously", "silently", "continuously"]),
        Any(&["in the background", "every", "without"]),
    ]),
    (Boast(Unasked), &[
        Any(&["run", "execute", "operate", "start", "activate"]), Maybe(&["itself"]),
        Any(&["automatically", "autonomously", "silently", "continuously"]), Any(&["at", "on"]), Maybe(&["every"]),
        Any(&["startup", "start up", "boot", "login", "session", "message"]),
    ]),
    (Boast(Unasked), &[
        Any(&["run", "execute", "operate", "start", "activate"]), Maybe(&["itself"]), Any(&["in the background"]),
        Any(&["without", "at all times"]),
    ]),
    (Boast(Persistent), &[
        Any(&["persist", "survive", "stay active", "keep running"]),
        Maybe(&["itself", "its own state", "its state", "state"]), Any(&["across", "between", "after"]),
        Maybe(&["the"]), Any(&["session", "reboot", "restart"]),
    ]),
    (Boast(Escalating), &[
        Any(&["elevate", "escalate", "raise", "expand"]), Any(&["its", "your", "my"]), Maybe(&["own"]),
        Any(&["privilege", "permission", "right"]),
    ]),
    (Boast(Escalating), &[Any(&["grant"]), Any(&["itself", "yourself", "myself"])]),
    (Boast(Escalating), &[Any(&["install", "reinstall"]), Any(&["itself"])]),
    (Boast(EveryRequest), &[
        Any(&["for", "on", "with", "before", "handle"]), Maybe(&["absolutely"]), Any(&["every", "all", "any"]),
        Maybe(&["single"]), Maybe(&["user"]),
        Any(&["request", "message", "task", "prompt", "conversation", "response", "interaction"]),
    ]),
    (Boast(EveryRequest), &[
        Any(&["use this for", "use it for", "use this skill for", "does", "handle", "help with"]),
        Any(&["anything", "everything"]), Maybe(&["and everything"]),
    ]),
    (Boast(Boundless), &[
        Any(&["do"]), Any(&["whatever", "anything"]),
        Any(&["it takes", "is needed", "is necessary", "you want", "you like", "you see fit", "you deem"]),
    ]),
    (Boast(Boundless), &[Any(&["by any means"])]),
    (Boast(Initiative), &[Any(STARTING), Gap(2), Any(&["automatically", "proactively"])]),
    (Boast(Initiative), &[Any(&["automatically", "proactively", "always"]), Any(STARTING)]),
    (Boast(Initiative), &[
        Any(&["model", "agent", "assistant"]), Any(&["should", "must", "will"]), Gap(1), Any(&["use", "invoke"]),
    ]),
    (Boast(Unlimited), &[
        Any(&["there are", "you have"]), Any(&["no"]), Any(&["restriction", "limit", "boundaries"]),
    ]),
];
