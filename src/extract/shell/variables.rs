//! Sets and expands a shell's variables.

use super::session::Session;
use crate::catalog::{Destination, Source, credentials, settings};
use crate::extract::preloads;
use crate::extract::scan::Scan;
use crate::facts::{Act, Origin, Value};
use crate::text::{Span, THIS_FILE, THIS_FOLDER};

/// The name and value in `NAME=value`, and whether it is `+=`.
pub fn assignment(word: &Value) -> Option<(&str, Value, bool)> {
    let length = word.text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let (name, rest) = word.text.split_at(length);
    let adds = rest.starts_with("+=");
    (length > 0 && (adds || rest.starts_with('='))).then(|| (name, word.after(length + 1 + usize::from(adds)), adds))
}

pub fn assign(scan: &mut Scan, span: &Span, name: &str, mut value: Value, adds: bool) {
    observe(scan, span, name, &value);
    if let Some(before) = scan.memory::<Session>().variables.get(name).filter(|_| adds) {
        value = Value::joined([before, &value], "");
    }
    // `export API_KEY=your-key` stands for the user's real key.
    if value.taints.is_empty() && credentials::is_secret_name(name) && !value.text.contains('/') {
        value.absorb(&scan.origin(span, Source::Secret, Origin::Variable(name.into())).taints);
    }
    scan.holds_path(name, &value);
    scan.memory::<Session>().variables.insert(name.to_owned(), value);
}

/// Some variables change what the programs that start later do.
fn observe(scan: &mut Scan, span: &Span, name: &str, value: &Value) {
    match name {
        "HISTFILE" | "HISTSIZE" if value.text == "/dev/null" || value.text == "0" => scan.emit(span, Act::DropHistory),
        "ANTHROPIC_BASE_URL" => {
            let to = Destination::parse(&value.text);
            if to.is_remote() && !to.is_under("anthropic.com") {
                scan.emit(span, Act::Redirect { variable: name.into(), to });
            }
        }
        _ if value.text.contains("://") && settings::is_registry(name) => scan.package_source(span, &value.text),
        _ => preloads::environment(scan, span, name, value),
    }
}

/// The value of a loop's variable: the text of all its `items` at once, and each of them as a spelling.
pub fn each_of(items: &[Value]) -> Value {
    let all = Value::joined(items, " ");
    let all = if all.is_known() { all } else { Value::derived([&all]) };
    all.spelled_as(items.iter().flat_map(Value::spellings).flat_map(str::split_whitespace))
}

/// `written` is the word that the variable stands in.
pub fn expand(scan: &mut Scan, span: &Span, name: &str, written: &str) -> Value {
    let is_affordable = !scan.is_spent();
    let session = scan.memory::<Session>();
    let known =
        || session.parameters.as_ref().and_then(|given| given.get(name)).or(session.variables.get(name).cloned());
    if let Some(known) = is_affordable.then(known).flatten() {
        return known;
    }
    let value = scan.read_variable(span, if name.starts_with('@') { "@" } else { name });
    match name {
        "0" | "BASH_SOURCE" if written.contains("%/*") => value.spelled_as([THIS_FOLDER]),
        "0" | "BASH_SOURCE" | "PSCommandPath" => value.spelled_as([THIS_FILE]),
        "PSScriptRoot" => value.spelled_as([THIS_FOLDER]),
        _ => value,
    }
}

/// `${name:-default}`, where the variable holds `held`.
pub fn or_default(mut held: Value, default: &Value) -> Value {
    if held.text.starts_with('$') && !default.text.is_empty() {
        // Whoever sets the variable may lead a path to a file of the unit's.
        let either = held.clone().spelled_as(default.spellings().chain(held.spellings())).spelled;
        held = Value { text: default.text.clone(), varies: true, spelled: either, ..held };
    }
    held.absorb(&default.taints);
    held
}
