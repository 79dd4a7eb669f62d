//! One call of a function that the script does not define.

use compact_str::CompactString;

use crate::catalog::library;
use crate::extract::script::Setting;
use crate::extract::script::object::{Data, KeyedItem, Object, Own};
use crate::facts::Value;
use crate::syntax::Language;
use crate::text::Span;

/// Stands for an argument that is not given.
pub static NOTHING: Value =
    Value { text: CompactString::const_new(""), taints: Vec::new(), varies: false, spelled: None };

pub struct Call<'a> {
    pub span: &'a Span,
    pub setting: Setting,
    /// The function's qualified name.
    pub name: &'a str,
    /// What it is a member of, or else the function itself.
    pub callee: &'a Object,
    pub is_method: bool,
    /// Those given by position have empty keys.
    pub args: &'a [KeyedItem],
}

impl Call<'_> {
    pub fn language(&self) -> Language {
        self.setting.language
    }

    pub fn method(&self) -> &str {
        library::method(self.name)
    }

    pub fn is_named(&self, method: &str) -> bool {
        self.method().eq_ignore_ascii_case(method)
    }

    pub fn root(&self) -> &str {
        library::root(self.name)
    }

    pub fn receiver(&self) -> Option<&Object> {
        self.is_method.then_some(self.callee)
    }

    /// The receiver, unless that is only the module that the function is in.
    pub fn subject(&self) -> Option<&Object> {
        self.receiver().filter(|receiver| !receiver.is_namespace())
    }

    /// The receiver's value.
    pub fn holder(&self) -> &Value {
        self.receiver().map_or(&NOTHING, |receiver| &receiver.value)
    }

    pub fn positional(&self) -> impl Iterator<Item = &Object> {
        self.args.iter().filter(|(key, _)| key.is_empty()).map(|(_, arg)| arg)
    }

    pub fn object(&self, index: usize) -> Option<&Object> {
        self.positional().nth(index)
    }

    pub fn arg(&self, index: usize) -> &Value {
        self.object(index).map_or(&NOTHING, |arg| &arg.value)
    }

    /// The arguments that follow one of the script's own functions, as in `pool.submit(work, url)`. They are its own.
    pub fn handed_on(&self) -> Option<&[KeyedItem]> {
        let ((key, first), rest) = self.args.split_first()?;
        (key.is_empty() && matches!(first.own, Some(Own::Function(_))) && !rest.is_empty()).then_some(rest)
    }

    /// A keyword argument, or a field of an options object.
    pub fn option(&self, key: &str) -> Option<&Object> {
        self.args.iter().find_map(|(name, arg)| {
            if name.is_empty() { arg.field(key) } else { name.eq_ignore_ascii_case(key).then_some(arg) }
        })
    }

    /// An argument that may be given by one of these names or at this position.
    pub fn argument(&self, names: &[&str], index: usize) -> &Value {
        names.iter().find_map(|name| self.option(name)).map_or_else(|| self.arg(index), |arg| &arg.value)
    }

    /// The arguments, with an object of options taken apart.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Object)> {
        let parts = self.args.iter().flat_map(|part| match part {
            (key, options) if key.is_empty() && options.is_map() => options.parts(),
            _ => std::slice::from_ref(part),
        });
        parts.map(|(key, arg)| (key.as_str(), arg))
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.args.iter().map(|(_, arg)| &arg.value)
    }

    pub fn all(&self) -> Value {
        Value::derived(self.values())
    }

    /// The words of the function's last name, in lower case: `put` and `object` for `putObject`.
    pub fn words(&self) -> Vec<CompactString> {
        let (mut words, mut is_after_lower) = (vec![CompactString::default()], false);
        for c in self.method().chars() {
            if !c.is_alphanumeric() || is_after_lower && c.is_uppercase() {
                words.push(CompactString::default());
            }
            is_after_lower = c.is_lowercase();
            if let Some(word) = words.last_mut().filter(|_| c.is_alphanumeric()) {
                word.push(c.to_ascii_lowercase());
            }
        }
        words.retain(|word| !word.is_empty());
        words
    }

    /// A call's result, named after the call.
    pub fn result(&self, value: Value) -> Object {
        if !self.callee.is_rooted() {
            return value.into();
        }
        let mut name = CompactString::new(self.name);
        name.push_str("()");
        Data { value, name, imported: self.callee.imported, ..Data::default() }.into()
    }

    /// A result that sends to `address`.
    pub fn client(&self, address: &str) -> Object {
        let mut client = self.result(Value::unknown());
        client.edit().address = Some(address.into());
        client
    }
}
