//! A value in a script: what is known of its content, what it is called, and its parts.

use std::rc::Rc;

use compact_str::CompactString;

use crate::catalog::{Source, credentials, places};
use crate::extract::scan::Scan;
use crate::facts::{Known, Origin, Value};
use crate::limits;
use crate::syntax::encoded;
use crate::text::{Span, among, clip};

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub value: Value,
    /// How it was reached, with aliases undone: `os.path.join`, or `socket.socket()` for a call's result.
    pub name: CompactString,
    /// A map's fields, or a list's items under empty keys.
    pub parts: Parts,
    /// It comes from a module that may be another of the skill's files.
    pub imported: bool,
    /// Where it sends: the address that a client was built with, or a message's recipients.
    pub address: Option<Rc<str>>,
}

/// Shared, and with no allocation when there are none.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    own: Option<Rc<[(CompactString, Object)]>>,
    nested: usize,
}

impl std::ops::Deref for Parts {
    type Target = [(CompactString, Object)];

    fn deref(&self) -> &Self::Target {
        self.own.as_deref().unwrap_or_default()
    }
}

impl From<Value> for Object {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

impl Object {
    pub fn named(name: &str) -> Self {
        Self { name: name[..name.floor_char_boundary(limits::NAME_BYTES)].into(), ..Value::unknown().into() }
    }

    /// A string as it is written between its quotes.
    pub fn literal(scan: &Scan, span: &Span, written: &str) -> Value {
        match written.contains('\\').then(|| encoded::unescape(written)) {
            Some((text, true)) => scan.origin(span, Source::Decoded, Origin::Literal).with_text(text),
            Some((text, false)) => Value::known(text),
            None => Value::known(written),
        }
    }

    pub fn module(path: &str) -> Self {
        let name = path
            .trim_start_matches("node:")
            .trim_start_matches(['.', '/'])
            .trim_end_matches(".js")
            .trim_end_matches("/promises");
        let is_library = among!(
            name.split(['.', '/']).next().unwrap_or_default(),
            "os sys re json time datetime pathlib path typing collections argparse logging math random hashlib base64 subprocess requests urllib \
             fs child_process http https crypto socket shutil glob csv io itertools functools dataclasses numpy pandas react url yaml tempfile",
        );
        // `socket.io-client` is no part of `socket`.
        Self { imported: !is_library || name.contains('-'), ..Self::named(name) }
    }

    pub fn collection(mut parts: Vec<(CompactString, Self)>) -> Self {
        let mut value = Value::derived(parts.iter().map(|(_, part)| &part.value));
        value.varies = !parts.iter().all(|(_, part)| part.is_constant());
        if parts.len() > limits::PARTS {
            let rest = parts.split_off(limits::PARTS);
            let matters = |value: &Value| is_private(value) || is_url(value) || value.has_content();
            parts.extend(rest.into_iter().filter(|(_, part)| matters(&part.value)));
        }
        let mut nested = parts.len();
        for (_, part) in &mut parts {
            if nested + part.parts.nested > limits::NESTED_PARTS {
                part.parts = Parts::default();
            }
            nested += part.parts.nested;
        }
        Self { value, parts: Parts { own: Some(parts.into()), nested }, ..Self::default() }
    }

    /// Whether all of it is written out.
    pub fn is_constant(&self) -> bool {
        if self.parts.own.is_some() { !self.value.varies } else { self.value.is_constant() }
    }

    /// Its value, with a text that is known if all of its parts are.
    pub fn content(&self) -> Value {
        if self.parts.own.is_some() && self.is_constant() { self.value.with_text("") } else { self.value.clone() }
    }

    /// It, with one more item. A list that is not written out, or is long, is known only as a whole.
    pub fn extended(&self, more: impl Iterator<Item = Self>) -> Option<Self> {
        let is_list = self.items().next().is_some() && self.parts.len() < limits::PARTS;
        is_list.then(|| {
            Self::collection(
                self.parts.iter().cloned().chain(more.map(|item| (CompactString::default(), item))).collect(),
            )
        })
    }

    /// The name by which another file's slot is reached through it.
    pub fn slot_name(&self) -> String {
        if self.name.contains('.') { self.name.to_string() } else { format!("{0}.{0}", self.name) }
    }

    pub fn field(&self, key: &str) -> Option<&Self> {
        self.parts.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, part)| part)
    }

    /// As JSON would spell it, so that the settings in it can be recognised.
    pub fn serialised(&self) -> Value {
        let mut fields = String::new();
        self.write_fields(&mut fields);
        if fields.is_empty() {
            self.content()
        } else {
            self.value.with_text(clip(fields.trim_end(), limits::SERIALISED_CHARS))
        }
    }

    fn write_fields(&self, out: &mut String) {
        for (key, part) in self.parts.iter() {
            if out.len() > 4 * limits::SERIALISED_CHARS {
                return;
            }
            out.extend([key, ": "]);
            if part.parts.is_empty() {
                out.extend([&clip(&part.value.text, limits::SERIALISED_CHARS), "\n"])
            } else {
                part.write_fields(out)
            }
        }
    }

    pub fn items(&self) -> impl Iterator<Item = &Value> {
        self.parts.iter().filter(|(key, _)| key.is_empty()).map(|(_, part)| &part.value)
    }

    fn is_environment(&self) -> bool {
        among!(&self.name, "os.environ process.env Bun.env Deno.env import.meta.env ENV _ENV _SERVER")
    }

    /// Gives the environment its origin, once it is named.
    pub fn settled(mut self, scan: &Scan, span: &Span) -> Self {
        if self.is_environment() && !self.value.has(Source::Environment) {
            self.value = scan.origin(span, Source::Environment, Known::Environment);
        }
        self
    }

    /// `self.key`, where `key` is no method.
    pub fn member(&self, scan: &mut Scan, span: &Span, key: &str) -> Self {
        let holds_settings = self.value.has(Source::Environment) || self.value.has(Source::EnvFile);
        if let Some(field) = self.field(key) {
            field.clone()
        } else if holds_settings && !key.contains(char::is_lowercase) || self.is_environment() {
            scan.read_variable(span, key).into()
        } else if holds_settings && credentials::is_secret_name(&key.to_uppercase()) {
            scan.read_variable(span, &key.to_uppercase()).into()
        } else {
            let mut member = self.method(key).settled(scan, span);
            if !(self.name == "writer" && key == "name") {
                member.value.text = Value::unknown().text;
            }
            if !among!(key, "stdout stderr output text content body data buffer value")
                && !key.to_lowercase().contains("env")
            {
                member.value.taints.iter_mut().for_each(|taint| taint.picked = true);
            }
            if self.imported {
                member.value.absorb(&scan.exported(span, &member.name).taints);
            }
            member
        }
    }

    /// `self.name`, about to be called.
    pub fn method(&self, name: &str) -> Self {
        let is_global = among!(&self.name, "globalThis global window builtins __builtins__")
            || self.name.is_empty() && self.value.text.is_empty() && self.parts.is_empty();
        let mut whole = if is_global { CompactString::default() } else { self.name.clone() + "." } + name;
        whole.truncate(whole.floor_char_boundary(limits::NAME_BYTES));
        Self {
            value: self.value.clone(),
            name: whole,
            imported: self.imported,
            parts: Parts::default(),
            address: self.address.clone(),
        }
    }

    /// `self[index]`.
    pub fn index(&self, scan: &mut Scan, span: &Span, index: &Value) -> Self {
        let item = index.text.parse().ok().and_then(|at: usize| self.parts.get(at));
        match item {
            Some((_, item)) => item.clone(),
            None if index.is_known() && index.text.parse::<i64>().is_err() => self.member(scan, span, &index.text),
            // Looking up one name takes one variable, unless the names came from the environment too.
            None if self.is_environment() => Value::derived([index]).into(),
            None => Value::derived([&self.value, index]).into(),
        }
    }
}

/// Whether a list's item is one that must be followed, however many others stand before it.
pub fn is_private(item: &Value) -> bool {
    credentials::is_secret_name(&item.text)
        || item.text.contains(['/', '.']) && places::private(&places::normalise(&item.text)).is_some()
}

pub fn is_url(item: &Value) -> bool {
    item.text
        .split_once("://")
        .is_some_and(|(scheme, rest)| scheme.len() < 12 && !scheme.contains(' ') && !rest.contains([' ', '\n']))
}

/// The `first` of `items`, and every private one or address after those.
pub fn worth_following<'a>(items: impl Iterator<Item = &'a Value>, first: usize) -> impl Iterator<Item = &'a Value> {
    let paths = items.filter(|item| {
        item.text.len() < limits::NAME_BYTES
            && (item.text.contains(['/', '_', '.']) || places::private(&format!("~/{}", item.text)).is_some())
    });
    paths
        .enumerate()
        .filter(move |(index, item)| *index < first || is_private(item) || first > 1 && is_url(item))
        .map(|(_, item)| item)
}
