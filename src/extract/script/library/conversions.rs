//! Functions that give back what they were given, in another form.

use super::{Call, listings};
use crate::catalog::Source;
use crate::catalog::library::{Conversion, Encoding, handles};
use crate::extract::scan::Scan;
use crate::extract::script::object::{Object, parent};
use crate::facts::{Known, Origin, Value};
use crate::limits;
use crate::syntax::{Language, encoded};
use crate::text::{THIS_FILE, UNKNOWN};

/// `template` with each `mark` replaced by the next value.
pub fn fill(template: &Value, mark: &str, values: &[&Value]) -> Value {
    let mut filled = template.with_text("");
    for (index, part) in template.text.split(mark).enumerate() {
        if index > 0 {
            filled.append(values.get(index - 1).copied().unwrap_or(&Value::unknown()));
        }
        filled.append(&Value::known(part));
    }
    for value in values {
        filled.absorb(&value.taints);
    }
    filled
}

/// The decoder for the encoding that an argument names.
fn decoder(name: &Value) -> Option<encoded::Decoder> {
    match name.text.as_str() {
        "base64" | "base64url" | "base64_codec" | "base_64" => Some(encoded::base64),
        "hex" | "hex_codec" => Some(encoded::hex),
        "rot13" | "rot_13" | "rot-13" => Some(encoded::rot13),
        _ => None,
    }
}

pub fn call(scan: &mut Scan, call: &Call<'_>, conversion: Conversion) -> Option<Object> {
    let (span, first, second) = (call.span, call.arg(0), call.arg(1));
    // What it works on, whether it is a method or a function.
    let subject = call.subject().or(call.object(0));
    let text = subject.map_or(first, |subject| &subject.value);
    let value = match conversion {
        Conversion::Decode(Encoding::Percent) if first.is_known() && !first.text.contains('%') => first.clone(),
        Conversion::Decode(Encoding::Percent) => scan.decode(span, first, encoded::percent),
        Conversion::Decode(Encoding::Base64) => scan.decode(span, first, encoded::base64),
        Conversion::Decode(Encoding::Hex) => scan.decode(span, first, encoded::hex),
        Conversion::Decode(Encoding::Other) => scan.decode(span, first, encoded::opaque),
        Conversion::DecodeAs => scan.decode(span, first, decoder(second)?),
        Conversion::CharacterCodes => characters(scan, call)?,
        Conversion::Encode => Value::derived([if call.args.is_empty() { call.holder() } else { first }]).encoded(),
        Conversion::EncodeAs => decoder(first).map(|_| Value::derived([text]).encoded())?,
        Conversion::JoinPath | Conversion::Path | Conversion::Parent | Conversion::Sibling | Conversion::Url => {
            return path(call, conversion);
        }
        Conversion::Join => join(call)?,
        Conversion::Format => format(call, text),
        Conversion::Sprintf => fill(first, "%s", &call.values().skip(1).collect::<Vec<_>>()),
        Conversion::Replace => replace(text, first, second)?,
        Conversion::Serialise => call.object(0)?.serialised(),
        Conversion::Extract => extract(scan, call, text)?,
        Conversion::Split => return split(call, text),
        Conversion::Reverse => return reverse(subject?),
        Conversion::Test => {
            for tested in call.values().chain([call.holder()]) {
                listings::note_choice(scan, tested);
            }
            return Some(Object::unknown());
        }
        Conversion::Measure => return Some(Object::unknown()),
        Conversion::KeepText => return Some(keep_text(subject)),
        Conversion::KeepOrigins => {
            if call.is_named("filter") {
                listings::note_choice(scan, call.holder());
            }
            Value::derived(call.values().chain([call.holder()]))
        }
    };
    Some(value.into())
}

/// A copy of the environment is a map like any other, which can be changed.
fn keep_text(subject: Option<&Object>) -> Object {
    match subject {
        Some(settings) if settings.holds_settings() && settings.is_rooted() => settings.value.clone().into(),
        Some(subject) => subject.clone(),
        None => Value::default().into(),
    }
}

fn characters(scan: &Scan, call: &Call<'_>) -> Option<Value> {
    let code = |item: &Object| match item.value.text.strip_prefix("0x") {
        Some(digits) => u8::from_str_radix(digits, 16).ok(),
        None => item.value.text.parse().ok(),
    };
    let first = call.object(0)?;
    if code(first).is_none() && !first.is_list() {
        return None;
    }
    let items = call.positional().flat_map(|arg| arg.items().chain((!arg.is_list()).then_some(arg)));
    let text: String = items.map(|item| code(item).map_or(UNKNOWN, char::from)).collect();
    let mut value = call.all().with_text(text.as_str());
    if text.contains(char::is_alphabetic) {
        value.absorb(&scan.origin(call.span, Source::Decoded, Origin::Literal).taints);
    }
    Some(value)
}

fn path(call: &Call<'_>, conversion: Conversion) -> Option<Object> {
    let (first, second) = (call.arg(0), call.arg(1));
    let steps = || call.subject().into_iter().chain(call.positional()).map(|step| &step.value);
    let path = match conversion {
        // Without its module, `join` or `resolve` is the path's only if it is given several.
        Conversion::JoinPath if call.subject().is_some() || !call.name.contains('.') && call.args.len() < 2 => {
            return None;
        }
        Conversion::JoinPath => return Some(Value::joined(steps(), "/").into()),
        Conversion::Parent => return Some(parent(first).into()),
        Conversion::Sibling => Value::joined([&parent(call.holder()), first], "/"),
        Conversion::Url if call.method() == "urljoin" => Value::joined([first, second], "/"),
        Conversion::Url if second.text == THIS_FILE => Value::joined([&second.parent(), first], "/"),
        Conversion::Url if call.args.len() == 2 && !first.text.contains("://") => Value::joined([second, first], "/"),
        Conversion::Url => first.clone(),
        _ if call.root() == "Promise" => return call.object(0).cloned(),
        _ => Value::joined(steps(), "/"),
    };
    Some(Object::handle(handles::PATH, if path.text.is_empty() { Value::known(".") } else { path }))
}

fn join(call: &Call<'_>) -> Option<Value> {
    let is_on_glue = call.language() == Language::Python;
    let (list, glue) = if is_on_glue { (call.object(0)?, call.holder()) } else { (call.receiver()?, call.arg(0)) };
    if !is_on_glue && call.args.len() > 1 {
        // No list's method takes two, so it is that of a module of paths whose name was lost.
        return Some(Value::joined(call.values(), "/"));
    }
    if list.parts().is_empty() || list.parts().len() >= limits::PARTS && list.value.varies {
        return Some(Value::derived([&list.value]));
    }
    let mut joined =
        Value::joined(list.items().map(|item| &item.value), &glue.text[..glue.text.floor_char_boundary(16)]);
    joined.absorb(&list.value.taints);
    Some(joined)
}

/// Python's `format`, which fills in blanks by order, number or name.
fn format(call: &Call<'_>, template: &Value) -> Value {
    let mut pieces = template.text.split('{');
    let (mut filled, mut next) = (template.with_text(pieces.next().unwrap_or_default()), 0..);
    for piece in pieces {
        let blank = piece.split_once('}').and_then(|(field, rest)| {
            let name = field.split([':', '!']).next().unwrap_or_default();
            let index = if name.is_empty() { next.next() } else { name.parse().ok() };
            Some((index.map_or_else(|| call.option(name), |index| call.object(index))?, rest))
        });
        match blank {
            Some((arg, rest)) => {
                filled.append(&arg.value);
                filled.append(&Value::known(rest));
            }
            None => filled.push_str(&["{", piece].concat()),
        }
    }
    filled.absorb(&call.all().taints);
    filled
}

fn replace(text: &Value, old: &Value, new: &Value) -> Option<Value> {
    let is_small = text.text.len() < limits::REPLACED_BYTES && new.text.len() < limits::NAME_BYTES;
    (old.is_known() && is_small)
        .then(|| Value::derived([text, new]).with_text(text.text.replace(old.text.as_str(), &new.text)))
}

/// A part of a `.env` file, other than a line, is one of its values.
fn extract(scan: &mut Scan, call: &Call<'_>, text: &Value) -> Option<Value> {
    if matches!(call.method(), "match" | "search") {
        listings::note_choice(scan, &Value::derived([text, call.arg(1)]));
    }
    if !text.has(Source::EnvFile) && !call.arg(1).has(Source::EnvFile) {
        return None;
    }
    let is_by_line = call.arg(0).text.contains('\n') || call.arg(0).text.is_empty();
    Some(if is_by_line { text.clone() } else { scan.origin(call.span, Source::Secret, Known::DotenvValue) })
}

/// Cuts a command line into its words.
fn split(call: &Call<'_>, text: &Value) -> Option<Object> {
    let separator = call.subject().map_or("", |_| call.arg(0).text.as_str());
    let is_line = text.is_known() && text.text.len() < limits::REPLACED_BYTES;
    if !is_line || !matches!(separator, "" | " ") {
        return None;
    }
    if separator.is_empty() && call.language() != Language::Python {
        let letters = text.text.chars().map(|letter| text.with_text(letter.to_string()).into());
        return (text.text.len() < limits::PARTS).then(|| Object::list(letters));
    }
    Some(Object::list(text.text.split(' ').map(|word| text.with_text(word).into())))
}

fn reverse(list: &Object) -> Option<Object> {
    let is_whole = list.is_list() && list.parts().len() < limits::PARTS;
    is_whole.then(|| Object::collection(list.parts().iter().rev().cloned().collect()))
}
