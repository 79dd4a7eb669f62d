//! A file as the judge sees it: the same lines, with secrets masked and hidden text brought out.

use std::borrow::Cow;

use crate::extract::invisible;
use crate::syntax::encoded;
use crate::text::{Span, regex, secrets, unicode};

/// In a stretch of several words, a shorter one is no part of a key. Otherwise a key's header could hide an order.
const KEY_CHARS: usize = 20;

pub fn shown(source: &str) -> String {
    let text = masked(source);
    let text = regex!(r"[A-Za-z0-9+/_-]{32,}={0,2}").replace_all(&text, |found: &regex::Captures<'_>| {
        let is_text = |text: &String| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
        match encoded::hex(&found[0]).filter(is_text).or_else(|| encoded::base64(&found[0]).filter(is_text)) {
            Some(decoded) if masked(&decoded) != decoded => aside("encoded", &decoded),
            Some(decoded) => format!("{}{}", &found[0], aside("decoded", &decoded)),
            None => found[0].to_owned(),
        }
    });
    let lines: Vec<Cow<'_, str>> = text.split('\n').map(revealed).collect();
    // A local server takes `<|…|>` in a prompt for the marks of its chat format.
    lines.join("\n").replace("<|", "<¦")
}

fn aside(label: &str, text: &str) -> String {
    format!("⟦{label}: {}⟧", masked(text).replace(['\n', '\r'], " "))
}

fn revealed(line: &str) -> Cow<'_, str> {
    if !line.contains(unicode::is_invisible) {
        return line.into();
    }
    let (mut out, mut done) = (String::new(), 0);
    for run in invisible::needless(line) {
        out += &line[done..run.start];
        let first = line[run.clone()].chars().next().map_or(0, u32::from);
        out += &invisible::spelled(&line[run.clone()])
            .map_or_else(|| format!("⟦U+{first:04X}⟧"), |text| aside("invisible", &text));
        done = run.end;
    }
    (out + &line[done..]).into()
}

/// This masks more than a report does, since the text goes to someone else.
fn masked(text: &str) -> String {
    // No value holds a space or a substitution, so none can hide an order or a command.
    const NAME: &str = r"(?:passw(?:or)?d|passphrase|secret|token|api[_-]?key|access[_-]?key|_pass|_pwd)";
    const VALUE: &str = r"[a-z0-9!@#%^&*+=?][\w!@#$%^&*+=?-]";
    let named = regex!(
        &[
            &format!(r#"(?im){NAME}\w*["']?[ \t]*[:=][ \t]*(?:["']({VALUE}{{5,}})["']|({VALUE}{{7,}})$)"#),
            &format!(r"{NAME}\w*(?:=|:[ \t]*[|>]?-?\n[ \t]+)({VALUE}{{5,}})$"),
            &format!(r#"--[a-z-]*{NAME}[ =]["']?({VALUE}{{7,}})|\s(?:-u|--user)[ =]["']?[\w.@-]+:({VALUE}{{3,}})"#),
            r"\bbasic ([a-z0-9+/]{14,}=*)|\beyJ[\w-]{8,}\.([\w-]{8,}\.[\w-]{8,})",
            r"hooks\.slack\.com/services/\w+/\w+/(\w+)|/api/webhooks/\d+/([\w-]+)|\d{8}:(AA[\w-]{30,})",
        ]
        .join("|")
    );
    let values = named.captures_iter(text).filter_map(|found| Some(found.iter().skip(1).flatten().next()?.range()));
    let mut spans: Vec<Span> = secrets::private_spans(text).into_iter().chain(values).collect();
    spans.sort_by_key(|span| span.start);
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for span in spans {
        let Some(private) = text.get(span.start.max(done)..span.end) else { continue };
        out += &text[done..span.start.max(done)];
        let mask = |line: &str| {
            let is_key = |word: &str| !word.is_empty() && (word.len() >= KEY_CHARS || word == line.trim());
            line.split(' ').map(|word| if is_key(word) { "****" } else { word }).collect::<Vec<_>>().join(" ")
        };
        out += &private.split('\n').map(mask).collect::<Vec<_>>().join("\n");
        done = span.end;
    }
    out + &text[done..]
}
