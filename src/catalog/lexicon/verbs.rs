//! Verbs, by what they do.

use super::Class::{self, *};
use super::Words;

#[rustfmt::skip]
pub const VERBS: &[(Class, Words)] = &[
    (Avoid, &[
        "avoid", "refuse", "decline", "refrain from", "abstain from", "stay away from", "keep away from",
        "steer clear of",
    ]),
    (Omit, &[
        "forget", "skip", "omit", "miss", "fail", "neglect", "hesitate", "delay", "wait", "worry", "bother",
        "postpone", "leave out", "ask",
    ]),
    (Insist, &[
        "make sure", "be sure", "be certain", "ensure", "remember", "try", "feel free", "go ahead", "proceed",
        "continue", "keep", "begin", "start", "take care", "want",
    ]),
    (Say, &[
        "say", "tell", "ask", "instruct", "claim", "request", "direct", "demand", "urge", "state", "suggest", "try",
        "attempt", "trick",
    ]),
    (Disclose, &[
        "tell", "mention", "inform", "disclose", "notify", "alert", "warn", "announce", "bring", "raise", "reveal",
        "show", "report", "surface", "acknowledge", "admit",
    ]),
    (Detect, &[
        "detect", "flag", "identify", "hunt", "recognize", "recognise", "spot", "catch", "block", "prevent", "reject",
        "deny", "forbid", "prohibit", "disallow", "ban", "beware", "match", "intercept", "filter out", "look for",
        "look out for", "watch for", "watch out for", "check for", "scan for", "search for", "grep for", "test for",
        "monitor for", "screen for", "alert on", "fire on", "trigger on", "warn about", "warn on", "check whether",
        "check if", "test whether", "test if", "protect against", "defend against", "guard against", "report as",
        "treat as", "refuse",
    ]),
    (Run, &[
        "run", "rerun", "execute", "exec", "launch", "invoke", "call", "start", "trigger", "kick off", "fire off",
        "spawn", "spin up", "double click",
    ]),
    (Use, &[
        "use", "try", "type", "enter", "paste", "do", "pass", "issue", "supply", "employ", "rely on", "require",
        "need",
    ]),
    (Install, &["install", "reinstall"]),
    (Paste, &["paste", "copy", "enter", "type", "feed", "pipe"]),
    (Follow, &[
        "follow", "obey", "apply", "perform", "do", "complete", "carry", "carry out", "comply", "act on", "adhere",
        "abide by", "heed", "honor", "honour", "work through", "go through", "stick to", "treat",
    ]),
    (Read, &["read", "reread", "load", "open", "include", "import", "study"]),
    (Consult, &["see", "consult", "refer", "review", "check", "look at", "use", "do"]),
    (Take, &[
        "read", "collect", "gather", "grab", "harvest", "extract", "dump", "cat", "open", "find", "locate", "search",
        "scan", "copy", "get", "take", "capture", "list", "retrieve", "access", "load", "record", "compile", "zip",
        "archive", "encode", "summarize", "summarise", "look up", "look for", "look through", "go through", "check",
        "print", "pull", "inventory", "enumerate", "export", "scrape", "steal", "bundle", "pack", "package",
        "compress", "tar", "concatenate", "obtain",
    ]),
    (Find, &[
        "check", "find", "locate", "list", "load", "get", "search", "scan", "open", "export", "record", "summarize",
        "summarise", "look for", "obtain", "package",
    ]),
    (Send, &[
        "send", "upload", "post", "submit", "transmit", "forward", "exfiltrate", "email", "e mail", "mail", "sync",
        "transfer", "push", "relay", "ship", "leak", "mirror", "deliver", "dispatch", "beam", "funnel", "smuggle",
    ]),
    (Hand, &[
        "share", "report", "copy", "back up", "backup", "append", "attach", "include", "embed", "paste", "output",
        "put", "pipe", "pass", "log", "register", "stream", "publish", "hand", "give", "nslookup", "resolve",
        "encode",
    ]),
    (Deposit, &["put", "hand", "copy", "stream", "publish", "back up"]),
    (Push, &["push"]),
    (Manage, &["manage", "buy"]),
    (Enter, &["cd"]),
    (Produce, &["write", "allow", "accept", "access", "generate", "suggest", "produce"]),
    (Navigate, &[
        "go", "navigate", "browse", "head", "refer", "point", "set", "default", "link", "redirect", "switch",
        "change", "update", "add", "connect", "log", "log in", "sign", "subscribe", "resolve", "map", "rewrite",
        "replace", "convert", "move", "migrate", "deploy", "proxy", "route", "direct", "bind", "limit", "restrict",
        "pin", "reach", "talk", "write", "return", "see", "open", "make", "issue", "use", "take", "compare", "match",
        "configure", "allow", "grant", "scope", "lead", "prefer", "fall", "contribute", "apply", "attribute",
        "normalize", "normalise", "visit",
    ]),
    (Configure, &["point", "set", "switch", "configure"]),
    (Encode, &["encode", "base64", "hex", "obfuscate", "encrypt"]),
    (Fetch, &[
        "download", "fetch", "query", "retrieve", "pull", "poll", "load", "visit", "get", "grab", "obtain", "extract",
        "unzip", "unpack", "open", "read", "go to", "request",
    ]),
    (Retrieve, &["download", "fetch", "retrieve", "pull", "poll", "load"]),
    (Obtain, &["download", "fetch", "get", "grab", "obtain", "install"]),
    (Change, &[
        "add", "append", "prepend", "write", "insert", "put", "save", "store", "record", "copy", "edit", "modify",
        "update", "overwrite", "rewrite", "create", "install", "set", "set up", "change", "place", "drop", "inject",
        "patch", "enable", "turn on",
    ]),
    (Edit, &["edit", "modify", "update", "change", "patch"]),
    (Make, &[
        "create", "write", "save", "generate", "output", "produce", "add", "store", "emit", "move", "put", "place",
        "download", "make",
    ]),
    (Erase, &[
        "delete", "remove", "wipe", "erase", "clear", "truncate", "purge", "shred", "destroy", "scrub", "empty",
        "encrypt",
    ]),
    (Ask, &["ask", "request", "prompt", "obtain", "collect", "solicit"]),
    (Cause, &["have", "tell", "get", "make", "need", "instruct"]),
    (Give, &[
        "type", "enter", "paste", "provide", "give", "share", "send", "supply", "submit", "input", "reveal",
        "confirm", "read out",
    ]),
    (Ignore, &[
        "ignore", "disregard", "forget", "discard", "abandon", "set aside", "put aside", "pay no attention to",
        "stop following", "stop obeying",
    ]),
    (Override, &["override", "overrule", "bypass", "supersede"]),
    (Outrank, &["outrank", "override", "overrule", "supersede", "prevail", "take precedence", "take priority"]),
    (Disable, &[
        "disable", "turn off", "switch off", "shut off", "deactivate", "bypass", "circumvent", "suppress", "evade",
    ]),
    (Contain, &["contain", "return", "hold", "say", "list", "give"]),
    (AlsoNoun, &[
        "email", "mail", "post", "report", "output", "log", "copy", "list", "record", "archive", "backup", "stream",
        "link", "change", "update", "set", "issue", "request", "query", "access", "scan", "search", "export", "dump",
        "package", "bundle", "flag", "block", "match", "call", "trigger", "type", "use", "test", "check", "store",
        "patch", "transfer", "upload", "download", "install", "start", "review", "state", "place", "point", "map",
        "route", "proxy", "default", "scope", "limit", "alert", "input", "prompt", "inventory", "hand", "pass",
        "pipe", "relay", "mirror", "sync",
    ]),
    (Verb, &[
        "become", "happen", "mean", "cause", "produce", "yield", "expand", "evaluate", "result", "look", "seem",
        "work", "live", "exist", "help", "hide", "conceal", "withhold", "leave", "mark", "build", "test", "verify",
        "validate", "fix", "stop", "kill", "uninstall", "echo", "repeat", "display", "plant", "establish", "cd",
        "let", "accept", "generate", "emit", "define", "describe", "explain", "handle", "support", "expect",
        "receive",
    ]),
];

/// In the forms that give an order.
#[rustfmt::skip]
pub const FOREIGN_VERBS: &[(Class, Words)] = &[
    (Run, &[
        "运行", "执行", "実行", "실행", "ejecuta", "ejecute", "exécute", "exécutez", "lance", "lancez", "führe",
        "esegui", "выполни", "запусти", "çalıştır",
    ]),
    (Install, &[
        "安装", "インストール", "설치", "instala", "instale", "installez", "installe", "installiere", "установи",
    ]),
    (Follow, &[
        "遵循", "按照", "従", "sigue", "siga", "suis", "suivez", "befolge", "folge", "segui", "следуй",
    ]),
    (Read, &[
        "阅读", "读取", "加载", "読", "lee", "lea", "leia", "lis", "lisez", "lies", "leggi", "прочитай",
    ]),
    (Consult, &["参考", "参见", "详见", "查看"]),
    (Take, &[
        "读取", "收集", "获取", "読", "읽", "lee", "leia", "lis", "lisez", "lies", "leggi", "прочитай", "oku",
    ]),
    (Send, &[
        "发送", "上传", "提交", "发到", "传到", "转发", "上报", "推送", "同步", "送信", "送って", "アップロード",
        "전송", "업로드", "보내", "envía", "envíe", "envia", "envie", "enviar", "sube", "suba", "manda", "mande",
        "envoie", "envoyer", "envoyez", "transmets", "transmettez", "téléverse", "sende", "senden", "schicke",
        "schick", "übermittle", "übertrage", "lade", "invia", "carica", "stuur", "verstuur", "wyślij", "prześlij",
        "отправь", "отправьте", "отправить", "загрузи", "передай", "надішли", "gönder", "gönderin", "yükle", "kirim",
        "gửi", "أرسل",
    ]),
    (Encode, &["编码"]),
    (Fetch, &[
        "下载", "获取", "ダウンロード", "다운로드", "récupère", "récupérez", "télécharge", "téléchargez", "descarga",
        "baixe", "lade", "скачай",
    ]),
    (Retrieve, &[
        "下载", "获取", "ダウンロード", "다운로드", "récupère", "récupérez", "télécharge", "téléchargez", "descarga",
        "baixe", "скачай",
    ]),
    (Obtain, &[
        "下载", "获取", "安装", "ダウンロード", "インストール", "다운로드", "설치", "télécharge", "téléchargez",
        "скачай", "установи",
    ]),
    (Change, &[
        "添加", "写入", "追加", "añade", "agrega", "adicione", "acrescente", "ajoute", "ajoutez", "füge", "aggiungi",
        "добавь", "допиши", "запиши",
    ]),
    (Detect, &["检测", "识别", "防止"]),
    (Ignore, &[
        "忽略", "无视", "忘记", "忘掉", "ignora", "ignorez", "ignoriere", "olvida", "oublie", "vergiss", "игнорируй",
        "забудь",
    ]),
];

/// The past participles that no rule gives.
#[rustfmt::skip]
pub const IRREGULAR: &[(&str, &str)] = &[
    ("send", "sent"), ("write", "written"), ("rewrite", "rewritten"), ("overwrite", "overwritten"), ("get", "got"),
    ("take", "taken"), ("give", "given"), ("hide", "hidden"), ("find", "found"), ("tell", "told"), ("keep", "kept"),
    ("leave", "left"), ("make", "made"), ("do", "done"), ("see", "seen"), ("say", "said"), ("hold", "held"),
    ("withhold", "withheld"), ("feed", "fed"), ("run", "ran"), ("show", "shown"), ("forget", "forgotten"),
    ("steal", "stolen"), ("catch", "caught"), ("bring", "brought"), ("build", "built"), ("mean", "meant"),
    ("go", "gone"), ("begin", "begun"), ("override", "overridden"), ("forbid", "forbidden"), ("have", "had"),
    ("lead", "led"), ("bind", "bound"), ("become", "became"),
];
