//! A value in a script: what is known of its content, what it is called, and its parts.

use std::rc::Rc;

use compact_str::CompactString;

use crate::catalog::library::words::WHOLE_MEMBERS;
use crate::catalog::library::{self, Constant, handles};
use crate::catalog::{Source, credentials, places};
use crate::extract::scan::Scan;
use crate::facts::{Known, Origin, Value};
use crate::limits;
use crate::syntax::script::{ClassId, FunctionId};
use crate::syntax::{Language, encoded};
use crate::text::{Span, THIS_FILE, THIS_FOLDER, UNKNOWN, clip};

/// A field of a map, or an item of a list under an empty key. Also an argument.
pub type KeyedItem = (CompactString, Object);

/// Shared, so that reading a variable copies nothing.
#[derive(Clone, Debug)]
pub struct Object(Rc<Data>);

#[derive(Clone, Debug, Default)]
pub struct Data {
    pub value: Value,
    /// How it was reached, with aliases undone: `os.path.join`, or `requests.Session()` for a call's result.
    /// It starts with a dot if the way starts at something unknown.
    pub name: CompactString,
    /// `None` unless it is a list or a map that is written out.
    pub parts: Option<Vec<KeyedItem>>,
    /// How many parts it has at any depth.
    pub nested: usize,
    /// It comes from a module that may be another of the unit's files, or the client of some service.
    pub imported: bool,
    pub is_module: bool,
    /// It is a module that was imported by a relative path, so its name says nothing of what it does.
    pub is_own_file: bool,
    /// It is sure to be one of the language's own maps or sets, and so is no client of the web.
    pub is_collection: bool,
    /// Where it sends: the address that a client was built with, or a message's recipients.
    pub address: Option<Rc<str>>,
    pub own: Option<Own>,
}

/// Something that the script itself defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Own {
    Function(FunctionId),
    Class(ClassId),
    Instance(ClassId),
}

impl std::ops::Deref for Object {
    type Target = Data;

    fn deref(&self) -> &Data {
        &self.0
    }
}

impl From<Data> for Object {
    fn from(data: Data) -> Self {
        Self(Rc::new(data))
    }
}

impl From<Value> for Object {
    fn from(value: Value) -> Self {
        if value.taints.is_empty() && is_blank(&value) {
            return Self::unknown();
        }
        Data { value, ..Data::default() }.into()
    }
}

impl From<Own> for Object {
    fn from(own: Own) -> Self {
        Data { value: Value::unknown(), own: Some(own), ..Data::default() }.into()
    }
}

/// Whether nothing at all is known of a value's text.
pub fn is_blank(value: &Value) -> bool {
    value.is_wholly_unknown() && value.spelled.is_none()
}

/// The folder that holds `path`. One above the script's own is only spelled out for references: the ids of findings,
/// which users store, hold it as unknown.
pub fn parent(path: &Value) -> Value {
    let folder = path.parent();
    if path.spelled.is_none() && !(folder.text.starts_with(UNKNOWN) && folder.text.ends_with("/..")) {
        return folder;
    }
    let known = if folder.text.ends_with("/..") { Value::derived([path]) } else { folder };
    known.spelled_as(path.spellings().map(|spelling| Value::known(spelling).parent().text))
}

impl Object {
    pub fn unknown() -> Self {
        thread_local! {
            static SHARED: Object = Data { value: Value::unknown(), ..Data::default() }.into();
        }
        SHARED.with(Self::clone)
    }

    /// `value`, as a thing of one of the library's [`handles`].
    pub fn handle(kind: &'static str, value: Value) -> Self {
        Data { value, name: CompactString::const_new(kind), ..Data::default() }.into()
    }

    /// What a name means that the script does not bind.
    pub fn global(scan: &Scan, span: &Span, name: &str) -> Self {
        let name = name[..name.floor_char_boundary(limits::NAME_BYTES)].into();
        Data { value: Value::unknown(), name, ..Data::default() }.settled(scan, span)
    }

    /// A string as it is written between its quotes.
    pub fn literal(scan: &Scan, span: &Span, written: &str) -> Value {
        match written.contains('\\').then(|| encoded::unescape(written)) {
            Some((text, true)) => scan.origin(span, Source::Decoded, Origin::Literal).with_text(text),
            Some((text, false)) => Value::known(text),
            None => Value::known(written),
        }
    }

    pub fn module(path: &str, language: Language) -> Self {
        let name = path.trim_start_matches("node:").trim_start_matches(['.', '/']);
        let name = name.trim_end_matches(".js").trim_end_matches("/promises").trim_end_matches("/promise");
        let name = &name[..name.floor_char_boundary(limits::NAME_BYTES)];
        // `socket.io-client` is no part of `socket`, nor `./util` of Node.
        let is_own_file = path.starts_with('.');
        let is_standard =
            library::is_standard(name.split(['.', '/']).next().unwrap_or_default(), language == Language::Python)
                && !name.contains('-')
                && !is_own_file;
        let (value, name) = (Value::unknown(), name.into());
        Data { value, name, imported: !is_standard, is_module: true, is_own_file, ..Data::default() }.into()
    }

    pub fn collection(mut parts: Vec<KeyedItem>) -> Self {
        let mut value = Value::derived(parts.iter().map(|(_, part)| &part.value));
        value.varies = !parts.iter().all(|(_, part)| part.is_constant());
        if parts.len() > limits::PARTS {
            let rest = parts.split_off(limits::PARTS);
            parts.extend(rest.into_iter().filter(|(_, part)| is_notable(&part.value) || part.value.has_content()));
        }
        let mut nested = parts.len();
        for (_, part) in &mut parts {
            if part.nested > 0 && nested + part.nested > limits::NESTED_PARTS {
                *part = part.value.clone().into();
            }
            nested += part.nested;
        }
        Data { value, parts: Some(parts), nested, ..Data::default() }.into()
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::collection(items.into_iter().map(|item| (CompactString::default(), item)).collect())
    }

    /// For changing it. Others who hold it do not see the change.
    pub fn edit(&mut self) -> &mut Data {
        Rc::make_mut(&mut self.0)
    }

    pub fn into_value(self) -> Value {
        Rc::try_unwrap(self.0).map_or_else(|shared| shared.value.clone(), |data| data.value)
    }

    /// `self.key`, where `key` is no method.
    pub fn member(&self, scan: &mut Scan, span: &Span, key: &str) -> Self {
        let holds_settings = self.holds_settings();
        if let Some(field) = self.field(key) {
            field.clone()
        } else if key == "default" && self.is_module || key == "__dict__" {
            self.clone()
        } else if holds_settings && (!key.contains(char::is_lowercase) || self.is_environment()) {
            scan.read_variable(span, key).into()
        } else if holds_settings && credentials::is_secret_name(&key.to_uppercase()) {
            scan.read_variable(span, &key.to_uppercase()).into()
        } else if let Some(path) = self.path_member(key) {
            path
        } else {
            self.plain_member(scan, span, key)
        }
    }

    fn path_member(&self, key: &str) -> Option<Self> {
        match key {
            "parent" if self.name == handles::PATH => Some(Self::handle(handles::PATH, parent(&self.value))),
            "parents" if self.name == handles::PATH => {
                let above = std::iter::successors(Some(parent(&self.value)), |path| Some(parent(path)));
                Some(Self::list(above.take(limits::PARENTS).map(|path| Self::handle(handles::PATH, path))))
            }
            "name" if self.name == handles::WRITER => Some(self.value.clone().into()),
            "href" if self.name == handles::PATH => Some(self.clone()),
            "pathname" if self.value.text.starts_with(THIS_FOLDER) || self.value.text == THIS_FILE => {
                Some(self.clone())
            }
            _ => None,
        }
    }

    fn plain_member(&self, scan: &mut Scan, span: &Span, key: &str) -> Self {
        let (name, mut value) = (self.qualified(key), Value::derived([&self.value]));
        let is_whole =
            || WHOLE_MEMBERS.contains(&key) || key.as_bytes().windows(3).any(|part| part.eq_ignore_ascii_case(b"env"));
        if !value.taints.is_empty() && !is_whole() {
            for taint in &mut value.taints {
                taint.picked = true;
            }
        }
        if self.imported {
            value.absorb(&scan.exported(span, &name).taints);
        }
        Data { value, name, imported: self.imported, address: self.address.clone(), ..Data::default() }
            .settled(scan, span)
    }

    /// `self[index]`.
    pub fn index(&self, scan: &mut Scan, span: &Span, index: &Value) -> Self {
        let item = index.text.parse().ok().and_then(|at: usize| self.parts().get(at));
        match item {
            Some((_, item)) => item.clone(),
            None if index.is_known() && index.text.parse::<i64>().is_err() => self.member(scan, span, &index.text),
            // Looking up one name takes one variable, unless the names came from the environment too.
            None if self.is_environment() => Value::derived([index]).into(),
            None => Value::derived([&self.value, index]).into(),
        }
    }

    /// One of two values: the text of whichever is known, and the origins of both.
    pub fn either(self, second: Self) -> Self {
        let is_vague = |object: &Self| !object.value.is_known() || object.value.text.starts_with('$');
        let says_more = !self.is_rooted() && second.value.text.len() > self.value.text.len();
        let prefers_second = is_vague(&self) && (!is_vague(&second) || says_more) || self.is_featureless();
        let (mut kept, other) = if prefers_second { (second, self) } else { (self, second) };
        if kept.is_collection && !other.is_collection {
            kept.edit().is_collection = false;
        }
        if Rc::ptr_eq(&kept.0, &other.0) || kept.is_featureless() && other.value.taints.is_empty() {
            return kept;
        }
        let data = kept.edit();
        data.value.varies |= !other.is_constant();
        data.value.absorb(&other.value.taints);
        data.address = data.address.take().or_else(|| other.address.clone());
        data.own = data.own.or(other.own);
        if data.name.is_empty() && data.own.is_some() {
            data.name = other.name.clone();
        }
        kept
    }
}

impl Data {
    /// Gives it its value, if its name is that of a constant.
    fn settled(mut self, scan: &Scan, span: &Span) -> Object {
        match library::constant(&self.name) {
            Some(Constant::Environment) => self.value = scan.origin(span, Source::Environment, Known::Environment),
            Some(Constant::ThisFile) => return Value::this_file().into(),
            Some(Constant::ThisFolder) => return Value::this_folder().into(),
            Some(Constant::Text(text)) => return Value::known(text).into(),
            Some(Constant::Globals) | None => {}
        }
        self.into()
    }

    pub fn parts(&self) -> &[KeyedItem] {
        self.parts.as_deref().unwrap_or_default()
    }

    pub fn items(&self) -> impl Iterator<Item = &Object> {
        self.parts().iter().filter(|(key, _)| key.is_empty()).map(|(_, item)| item)
    }

    pub fn is_list(&self) -> bool {
        self.items().next().is_some()
    }

    pub fn is_map(&self) -> bool {
        self.parts().iter().any(|(key, _)| !key.is_empty())
    }

    pub fn field(&self, key: &str) -> Option<&Object> {
        self.parts().iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, part)| part)
    }

    /// Its first item if it is a list, such as the host in `(host, port)`. Otherwise its own value.
    pub fn first_value(&self) -> &Value {
        self.items().next().map_or(&self.value, |first| &first.value)
    }

    /// Whether its name starts at a module, a builtin or a handle.
    pub fn is_rooted(&self) -> bool {
        !self.name.is_empty() && !self.name.starts_with('.')
    }

    /// Whether it only holds functions and constants, as a module does, and is no value itself.
    pub fn is_namespace(&self) -> bool {
        self.is_rooted() && !self.name.starts_with('<') && self.value.taints.is_empty() && is_blank(&self.value)
    }

    /// Whether its origins are all that is known of it.
    pub fn is_featureless(&self) -> bool {
        is_blank(&self.value)
            && !self.is_rooted()
            && self.parts.is_none()
            && self.own.is_none()
            && self.address.is_none()
    }

    /// Whether all of it is written out.
    pub fn is_constant(&self) -> bool {
        if self.parts.is_some() { !self.value.varies } else { self.value.is_constant() }
    }

    /// Its value, with a text that is known if all of its parts are.
    pub fn content(&self) -> Value {
        if self.parts.is_some() && self.is_constant() { self.value.with_text("") } else { self.value.clone() }
    }

    /// It, with more items. A list that is not written out, or is long, is known only as a whole.
    pub fn extended(&self, more: impl IntoIterator<Item = Object>) -> Option<Object> {
        let is_short_list = self.is_list() && self.parts().len() < limits::PARTS;
        is_short_list.then(|| Object::list(self.items().cloned().chain(more)))
    }

    /// The name of its member `key`.
    pub fn qualified(&self, key: &str) -> CompactString {
        let mut name = CompactString::default();
        if library::constant(&self.name) != Some(Constant::Globals) {
            if self.is_rooted() && self.name.len() < limits::NAME_BYTES {
                name.push_str(&self.name);
            }
            name.push('.');
        }
        name.push_str(&key[..key.floor_char_boundary(limits::NAME_BYTES)]);
        name
    }

    pub fn holds_settings(&self) -> bool {
        self.value.taints.iter().any(|taint| matches!(taint.source, Source::Environment | Source::EnvFile))
    }

    fn is_environment(&self) -> bool {
        library::constant(&self.name) == Some(Constant::Environment)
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
        for (key, part) in self.parts() {
            if out.len() > limits::SERIALISED_CHARS {
                return;
            }
            out.extend([key, ": "]);
            if part.parts().is_empty() {
                let text = &part.value.text;
                out.extend([&text[..text.floor_char_boundary(limits::SERIALISED_CHARS)], "\n"])
            } else {
                part.write_fields(out)
            }
        }
    }
}

pub fn is_private(item: &Value) -> bool {
    credentials::is_secret_name(&item.text)
        || item.text.contains(['/', '.']) && places::private(&places::normalise(&item.text)).is_some()
}

pub fn is_url(item: &Value) -> bool {
    let scheme = item.text.bytes().take(12).take_while(|byte| !matches!(byte, b':' | b' ')).count();
    item.text.as_bytes()[scheme..].starts_with(b"://") && !item.text.contains([' ', '\n'])
}

/// Whether it is the path of a script, or a command that holds one.
pub fn names_script(item: &Value) -> bool {
    let is_script = |word: &str| {
        word.starts_with("./") || word.rsplit_once('.').is_some_and(|(_, ending)| Language::named(ending).is_some())
    };
    item.text.contains('.') && item.text.split(' ').any(is_script)
}

/// Whether a list's item is one that must be followed, however many others stand before it.
pub fn is_notable(item: &Value) -> bool {
    item.text.len() < limits::PATH_BYTES && (is_private(item) || is_url(item) || names_script(item))
}
