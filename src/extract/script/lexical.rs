//! Reads any language with C-like calls, and broken syntax: strings, names, calls and assignments, with no scopes.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::call::Call;
use super::calls;
use super::object::Object;
use crate::extract::scan::Scan;
use crate::facts::{Limit, Value};
use crate::limits;
use crate::syntax::Language;
use crate::text::among;

pub fn run(scan: &mut Scan, code: &str) {
    let mut reader = Reader { scan, code, at: 0, depth: 0, was_too_deep: false, variables: FxHashMap::default() };
    while reader.at < code.len() {
        reader.sequence();
        reader.at = code.ceil_char_boundary(reader.at + 1);
    }
}

struct Reader<'s, 'a> {
    scan: &'s mut Scan,
    code: &'a str,
    at: usize,
    depth: usize,
    was_too_deep: bool,
    variables: FxHashMap<&'a str, Object>,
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
        let name = &self.rest()
            [..self.rest().bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()];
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
                ',' | '\n' if c == '\n' && self.depth == 0 || c == ',' && self.depth > 0 => break,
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
                    operands.pop_if(|_| among!(last, "await new return my let var const local do then"));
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
        self.scan.fold(&(self.at..self.at), &mut object.value);
        if self.depth == 0 && !target.is_empty() {
            self.variables.insert(target, object.clone());
        }
        (target, object)
    }

    /// The items up to the next closing bracket, or the end of a statement.
    fn items(&mut self) -> Vec<(CompactString, Object)> {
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
        } else if !std::mem::replace(&mut self.was_too_deep, true) {
            self.scan.unanalysed(&(self.at..self.at), Limit::Brackets);
        }
        items
    }

    fn operand(&mut self) -> Object {
        let start = self.at;
        let mut object = match self.rest().as_bytes()[0] {
            quote @ (b'"' | b'\'' | b'`') => self.string(quote),
            b'(' | b'[' | b'{' => {
                self.at += 1;
                let mut items = self.items();
                if items.len() == 1 && self.code[start..].starts_with('(') {
                    items.remove(0).1
                } else {
                    Object::collection(items)
                }
            }
            _ => {
                let name = self.name();
                self.variables
                    .get(name)
                    .filter(|known| self.scan.can_afford(&(start..self.at), &known.value))
                    .cloned()
                    .unwrap_or_else(|| Object::named(name).settled(self.scan, &(start..self.at)))
            }
        };
        let mut receiver = None;
        loop {
            if self.rest().starts_with(['.', ':', '-'])
                && self.rest().trim_start_matches(['.', ':', '-', '>']).starts_with(char::is_alphabetic)
                && (self.eat(".") || self.eat("::") || self.eat("->"))
            {
                let name = self.name();
                let member = if self.rest().starts_with('(') {
                    object.method(name)
                } else {
                    object.member(self.scan, &(start..self.at), name)
                };
                receiver = Some(std::mem::replace(&mut object, member));
            } else if self.eat("(") {
                let args = self.items();
                let language = if self.code[..start].ends_with(['\n', ' ', '(']) && object.name == "exec" {
                    Language::Python
                } else {
                    Language::Other
                };
                let call = Call {
                    span: &(start..self.at),
                    language,
                    function: &object,
                    receiver: receiver.as_ref(),
                    args: &args,
                };
                object = calls::call(self.scan, &call);
            } else if self.eat("[") || object.name == "ENV" && self.eat("{") {
                let key = self
                    .items()
                    .pop()
                    .map(|(_, key)| if key.name.is_empty() { key.value } else { Value::known(key.name) })
                    .unwrap_or_default();
                object = object.index(self.scan, &(start..self.at), &key);
            } else {
                return object;
            }
        }
    }

    /// A string ends with its line, so that a stray quote costs only that line.
    fn string(&mut self, quote: u8) -> Object {
        let (start, body) = (self.at, &self.rest()[1..]);
        let mut escaped = false;
        let length = body
            .bytes()
            .take_while(|&byte| {
                byte != b'\n'
                    && std::mem::replace(&mut escaped, false) | {
                        escaped = byte == b'\\';
                        byte != quote
                    }
            })
            .count();
        self.at = (start + length + 1 + usize::from(body.as_bytes().get(length) == Some(&quote))).min(self.code.len());
        let mut value = Value::default();
        // `#{name}`, `${name}`, `{name}` and `$name` are filled in if the name is known.
        for (index, part) in body[..length].split(['{', '$']).enumerate() {
            let name = &part[..part.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()];
            match self
                .variables
                .get(name)
                .filter(|known| index > 0 && self.scan.can_afford(&(start..self.at), &known.value))
            {
                Some(known) => {
                    value.text.truncate(value.text.trim_end_matches(['#', '$']).len());
                    value.append(&known.value);
                    value.append(&Value::known(part[name.len()..].trim_start_matches('}')));
                }
                None if part.starts_with("Dir.home}") => value = Value::known(part.replace("Dir.home}", "~")),
                None if index > 0 => value.append(&Value::known(format!("${part}"))),
                None => value.append(&Object::literal(self.scan, &(start..self.at), part)),
            }
        }
        value.into()
    }
}
