//! Reads other languages with C-like calls, and code that does not parse: strings, names, calls and assignments.
//!
//! It knows no scopes, so a name may not mean what it did in an earlier statement. What depends on that is unclear.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::Setting;
use super::library::{self, Call};
use super::object::{KeyedItem, Object, is_blank};
use crate::extract::scan::Scan;
use crate::facts::{Limit, Stance, Value};
use crate::limits;
use crate::text::Span;

/// Words that may stand before an operand, and are none.
const KEYWORDS: &[&str] = &["await", "new", "return", "my", "let", "var", "const", "local", "do", "then"];
/// Functions that take a string with no parentheses around it. `from` stands for JavaScript's imports.
const BARE_CALLS: &[&str] =
    &["require", "require_relative", "require_once", "include_once", "load", "import", "from", "system", "exec", "sh"];
/// Bytes of a single line that is taken as one command, as in `perl -e`.
const ONE_LINER_BYTES: usize = 500;

/// Reads the `parts` of `code`.
pub fn run(scan: &mut Scan, code: &str, parts: &[Span], setting: Setting) {
    let is_one_command = code.len() < ONE_LINER_BYTES && !code.trim().contains('\n');
    let mut reader = Reader {
        scan,
        setting,
        code,
        at: 0,
        depth: 0,
        variables: FxHashMap::default(),
        is_one_command,
        is_joined: false,
    };
    for part in parts {
        (reader.code, reader.at) = (&code[..part.end], part.start);
        while reader.at < part.end {
            reader.is_joined = false;
            reader.sequence();
            reader.at = code.ceil_char_boundary(reader.at + 1);
        }
    }
}

struct Reader<'s, 'a> {
    scan: &'s mut Scan,
    code: &'a str,
    at: usize,
    depth: usize,
    setting: Setting,
    variables: FxHashMap<&'a str, Object>,
    is_one_command: bool,
    /// Whether the current statement uses a value from an earlier one.
    is_joined: bool,
}

impl<'a> Reader<'_, 'a> {
    fn rest(&self) -> &'a str {
        self.code.get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn name(&mut self) -> &'a str {
        let name = leading_name(self.rest());
        self.at += name.len();
        name
    }

    /// Operands up to the end of an argument or a statement, joined. Gives the name that it was assigned or keyed to.
    fn sequence(&mut self) -> (&'a str, Object) {
        let (mut operands, mut last, mut target): (Vec<Object>, &'a str, &'a str) = (Vec::new(), "", "");
        while let Some(c) = self.rest().chars().next() {
            let rest = self.rest();
            match c {
                ')' | ']' | '}' | ';' => break,
                '\n' if self.depth == 0 => break,
                ',' if self.depth > 0 => break,
                // Of `body, err := …`, the first name gets the value.
                ',' if target.is_empty() => (target, self.at) = (last, self.at + 1),
                '#' | '/' if rest.starts_with("# ") || rest.starts_with("//") => {
                    self.at += rest.find('\n').unwrap_or(rest.len())
                }
                '=' | ':' if !rest[1..].starts_with(['=', ':', '~']) && (c == '=' || self.depth > 0) => {
                    target = if target.is_empty() { last } else { target };
                    operands.clear();
                    self.at += 1;
                }
                '"' | '\'' | '`' | '(' | '[' | '_' | 'a'..='z' | 'A'..='Z' => {
                    let start = self.at;
                    operands.push(self.operand());
                    last = self.code[start..self.at].trim_matches(['"', '\'']);
                    operands.pop_if(|_| KEYWORDS.contains(&last));
                }
                '{' if self.depth > 0 || !target.is_empty() => operands.push(self.operand()),
                '{' => break,
                _ => self.at += c.len_utf8(),
            }
        }
        let mut object = if operands.len() == 1 {
            operands.remove(0)
        } else {
            Value::joined(operands.iter().map(|operand| &operand.value), "").into()
        };
        if object.value.taints.len() > limits::ORIGINS {
            self.scan.fold(&(self.at..self.at), &mut object.edit().value);
        }
        if self.depth == 0 && !target.is_empty() {
            self.variables.insert(target, object.clone());
        }
        (target, object)
    }

    /// The items up to the next closing bracket, or the end of a statement.
    fn items(&mut self) -> Vec<KeyedItem> {
        let mut items = Vec::new();
        // Past the limit, what follows is read as if the brackets were not there.
        if self.depth < limits::NESTING {
            self.depth += 1;
            loop {
                let (key, item) = self.sequence();
                items.push((key.into(), item));
                if !self.eat(",") {
                    break;
                }
            }
            let _ = self.eat(")") || self.eat("]") || self.eat("}");
            self.depth -= 1;
        } else {
            self.scan.unanalysed(&(self.at..self.at), Limit::Brackets);
        }
        items
    }

    /// What an earlier statement gave `name`.
    fn recall(&mut self, name: &str, start: usize) -> Option<Object> {
        let known = self.variables.get(name)?;
        self.is_joined |= !known.value.taints.is_empty() || !is_blank(&known.value) || known.address.is_some();
        self.scan.can_afford(&(start..self.at), &known.value).then(|| known.clone())
    }

    fn primary(&mut self) -> Object {
        let start = self.at;
        match self.rest().as_bytes()[0] {
            quote @ (b'"' | b'\'' | b'`') => self.string(quote),
            bracket @ (b'(' | b'[' | b'{') => {
                self.at += 1;
                let mut items = self.items();
                if items.len() == 1 && bracket == b'(' { items.remove(0).1 } else { Object::collection(items) }
            }
            _ => {
                let name = self.name();
                if let (true, [b' ', quote @ (b'"' | b'\''), ..]) = (BARE_CALLS.contains(&name), self.rest().as_bytes())
                {
                    self.at += 1;
                    let args = [(CompactString::default(), self.string(*quote))];
                    if matches!(name, "import" | "from") {
                        library::import(self.scan, &(start..self.at), self.setting, &args[0].1.value.text, None);
                        return Object::unknown();
                    }
                    let function = Object::global(self.scan, &(start..self.at), name);
                    return self.call(start, &function, None, &args);
                }
                self.recall(name, start).unwrap_or_else(|| Object::global(self.scan, &(start..self.at), name))
            }
        }
    }

    /// Passes over `.`, `::` or `->`, if the name of a member follows.
    fn eat_member_mark(&mut self) -> bool {
        let is_marked =
            |mark: &&&str| self.rest().strip_prefix(**mark).is_some_and(|name| name.starts_with(char::is_alphabetic));
        [".", "::", "->"].iter().find(is_marked).is_some_and(|mark| self.eat(mark))
    }

    fn operand(&mut self) -> Object {
        let start = self.at;
        let mut object = self.primary();
        loop {
            object = if self.eat_member_mark() {
                let name = self.name();
                if self.eat("(") {
                    let args = self.items();
                    self.call(start, &object, Some(name), &args)
                } else {
                    self.as_joined(|scan, at| object.member(scan, &(start..at), name))
                }
            } else if self.eat("(") {
                let args = self.items();
                self.call(start, &object, None, &args)
            } else if self.eat("[") || object.name == "ENV" && self.eat("{") {
                let key = self.items().pop().map_or_else(Value::default, |(_, key)| {
                    if key.is_namespace() { Value::known(key.name.clone()) } else { key.into_value() }
                });
                self.as_joined(|scan, at| object.index(scan, &(start..at), &key))
            } else {
                return object;
            };
        }
    }

    /// Reads as unclear, if the statement so far depends on another. `read` is given the current offset.
    fn as_joined<T>(&mut self, read: impl FnOnce(&mut Scan, usize) -> T) -> T {
        let least = if self.is_joined && !self.is_one_command { Stance::Unclear } else { Stance::Does };
        let at = self.at;
        self.scan.with(|context| context.stance = context.stance.max(least), |scan| read(scan, at))
    }

    fn call(&mut self, start: usize, callee: &Object, method: Option<&str>, args: &[KeyedItem]) -> Object {
        let name = method.map_or_else(|| callee.name.clone(), |method| callee.qualified(method));
        let (span, is_method) = (&(start..self.at), method.is_some());
        let call = Call { span, setting: self.setting, name: &name, callee, is_method, args };
        let is_joined = std::mem::replace(&mut self.is_joined, true);
        self.as_joined(|scan, _| library::lend_descriptor(scan, &call));
        self.is_joined = is_joined;
        self.as_joined(|scan, _| library::call(scan, &call).result)
    }

    /// A string ends with its line, so that a stray quote costs only that line.
    fn string(&mut self, quote: u8) -> Object {
        let (start, body) = (self.at, &self.rest()[1..]);
        let (mut length, mut is_escaped) = (0, false);
        for byte in body.bytes() {
            if byte == b'\n' || byte == quote && !is_escaped {
                break;
            }
            (length, is_escaped) = (length + 1, byte == b'\\' && !is_escaped);
        }
        self.at = (start + length + 1 + usize::from(body.as_bytes().get(length) == Some(&quote))).min(self.code.len());
        let mut value = Value::default();
        // `#{name}`, `${name}`, `{name}` and `$name` are filled in if the name is known.
        for (index, part) in body[..length].split(['{', '$']).enumerate() {
            let name = leading_name(part);
            match (index > 0).then(|| self.recall(name, start)).flatten() {
                Some(known) => {
                    value.text.truncate(value.text.trim_end_matches(['#', '$']).len());
                    value.append(&known.value);
                    value.append(&Value::known(part[name.len()..].trim_start_matches('}')));
                }
                None if part.starts_with("__dir__}") => {
                    value = Value::known(part.replace("__dir__}", crate::text::THIS_FOLDER))
                }
                None if part.starts_with("Dir.home}") => value = Value::known(part.replace("Dir.home}", "~")),
                None if index > 0 => value.append(&Value::known(format!("${part}"))),
                None => value.append(&Object::literal(self.scan, &(start..self.at), part)),
            }
        }
        value.into()
    }
}

fn leading_name(text: &str) -> &str {
    &text[..text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()]
}
