//! One call of a function that the script does not define.

use compact_str::CompactString;

use super::object::Object;
use crate::facts::Value;
use crate::syntax::Language;
use crate::text::Span;

pub struct Call<'a> {
    pub span: &'a Span,
    pub language: Language,
    pub function: &'a Object,
    pub receiver: Option<&'a Object>,
    /// Those given by position have empty keys.
    pub args: &'a [(CompactString, Object)],
}

impl Call<'_> {
    /// The last part of the function's name, in lower case.
    pub fn method(&self) -> CompactString {
        let name = &self.function.name;
        let mut method =
            CompactString::new(&name[name.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..]);
        method.make_ascii_lowercase();
        method
    }

    /// The first part.
    pub fn root(&self) -> &str {
        let name = &self.function.name;
        &name[..name.bytes().take_while(|byte| !matches!(byte, b'.' | b'(')).count()]
    }

    pub fn positional(&self) -> impl Iterator<Item = &Object> {
        self.args.iter().filter(|(key, _)| key.is_empty()).map(|(_, arg)| arg)
    }

    pub fn arg(&self, index: usize) -> Value {
        self.positional().nth(index).map(|arg| arg.value.clone()).unwrap_or_default()
    }

    /// A keyword argument, or a field of an options object.
    pub fn option(&self, key: &str) -> Option<&Object> {
        self.args.iter().find_map(|(name, arg)| {
            if name.is_empty() { arg.field(key) } else { name.eq_ignore_ascii_case(key).then_some(arg) }
        })
    }

    pub fn all(&self) -> Value {
        Value::derived(self.args.iter().map(|(_, arg)| &arg.value))
    }

    /// The arguments, less the environment that is meant for a child process.
    pub fn inputs(&self) -> Value {
        let mut inputs = Value::unknown();
        for (_, arg) in self.args.iter().filter(|(key, _)| key != "env") {
            if arg.field("env").is_some() && arg.field("cwd").or(arg.field("stdio")).or(arg.field("encoding")).is_some()
            {
                arg.parts
                    .iter()
                    .filter(|(key, _)| key != "env")
                    .for_each(|(_, part)| inputs.absorb(&part.value.taints));
            } else {
                inputs.absorb(&arg.value.taints);
            }
        }
        inputs
    }

    /// The words of the function's last name, in lower case: `put` and `object` for `putObject`.
    pub fn words(&self) -> Vec<String> {
        let name = self.function.name.rsplit('.').next().unwrap_or_default();
        let (mut words, mut after_lower) = (vec![String::new()], false);
        for c in name.chars() {
            if !c.is_alphanumeric() || after_lower && c.is_uppercase() {
                words.push(String::new());
            }
            after_lower = c.is_lowercase();
            words
                .last_mut()
                .into_iter()
                .filter(|_| c.is_alphanumeric())
                .for_each(|word| word.push(c.to_ascii_lowercase()));
        }
        words.retain(|word| !word.is_empty());
        words
    }

    pub fn holder(&self) -> Value {
        self.receiver.map(|receiver| receiver.value.clone()).unwrap_or_default()
    }

    /// A call's result, named after the call.
    pub fn result(&self, value: Value) -> Object {
        Object { value, imported: self.function.imported, ..Object::named(&(self.function.name.clone() + "()")) }
    }
}
