//! Values that follow a key, a flag or a header that is named as a secret, in any syntax.

use memchr::memmem;

use super::names::{self, Secrecy};
use super::slices::{
    BLANKS, QUOTES, argument, assigned_string, bare_word, command_length, default_of, indent, is_expression, is_listed,
    quoted_items, value_in_quotes, without_scheme, without_type,
};
use super::{FileKind, first_line, head, runs, until, values};
use crate::limits;
use crate::text::{SHORTCUTS, Span, offset_in, span_in};

/// The longer come first.
const ASSIGNMENTS: &[&str] = &["===", "==", ":=", ":-", "=>", "?=", "=", ":", "："];
/// Password, key, token and passcode.
const CHINESE_NAMES: &[&str] = &["密码", "密碼", "密钥", "令牌", "口令"];
/// A shorter word with no quotes, digits or marks is likelier to be prose.
const LEAST_WORD_BYTES: usize = 6;
/// In a list in code, a shorter word with no quotes is likelier to be a variable.
const LEAST_BARE_ITEM_BYTES: usize = 20;

/// What it takes for a value to be a secret where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    /// Nothing but a value can stand here.
    Value,
    /// So can prose or a variable, unless the line ends with it.
    ValueOrWord,
    /// The value must look like a key.
    Anything,
}

struct Scan<'a> {
    text: &'a str,
    kind: FileKind,
    spans: &'a mut Vec<Span>,
    /// Every name before this offset is a header's.
    headers_end: usize,
    /// And before this one, a variable's that a program is started with.
    variables_end: usize,
    /// The password flag of the command that is being read, and where that command ends.
    password_flag: Option<((&'static str, bool), usize)>,
}

pub(super) fn find(text: &str, kind: FileKind, spans: &mut Vec<Span>) {
    let mut scan = Scan { text, kind, spans, headers_end: 0, variables_end: 0, password_flag: None };
    let mut cues = names::CUES.find_iter(text).peekable();
    for span in runs(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')) {
        let mut has_cue = false;
        while cues.next_if(|cue| cue.start() < span.end).is_some() {
            has_cue = true;
        }
        let is_flag = text.as_bytes()[span.start] == b'-';
        let is_in_block = span.start < scan.headers_end.max(scan.variables_end);
        let may_matter = has_cue || is_flag || is_in_block || !*SHORTCUTS;
        if !may_matter || span.len() < 2 || scan.spans.last().is_some_and(|last| last.contains(&span.start)) {
            continue;
        }
        let (word, rest) = (&text[span.clone()], head(&text[span.end..], limits::SECRET_VALUE_BYTES));
        if is_flag {
            scan.flag(word, rest);
        } else {
            scan.name(word, rest);
        }
    }
    let ends_of = |name: &'static &str| memmem::find_iter(text.as_bytes(), *name).map(|at| at + name.len());
    for end in CHINESE_NAMES.iter().filter(|_| !text.is_ascii()).flat_map(ends_of) {
        let rest = head(&text[end..], limits::SECRET_WORD_BYTES);
        let rest = rest.trim_start_matches(['：', ':', '是', ' ']);
        scan.value(&rest[..rest.find(|c: char| !c.is_ascii()).unwrap_or(rest.len())], Slot::Anything);
    }
}

impl<'a> Scan<'a> {
    fn mask(&mut self, value: &str) {
        self.spans.push(span_in(self.text, value));
    }

    fn before(&self, part: &str) -> &'a str {
        &self.text[..offset_in(self.text, part)]
    }

    fn line_before(&self, part: &str) -> &'a str {
        let before = self.before(part);
        let lead = &before[before.floor_char_boundary(before.len().saturating_sub(limits::SECRET_WORD_BYTES))..];
        lead.rsplit('\n').next().unwrap_or(lead)
    }

    fn flag(&mut self, flag: &'a str, rest: &'a str) {
        let at = offset_in(self.text, flag);
        let of_program = self.password_flag.filter(|((known, _), end)| at < *end && flag.starts_with(known));
        if let Some(((known, may_be_apart), _)) = of_program {
            let attached = head(&self.text[at + known.len()..], limits::SECRET_VALUE_BYTES);
            let is_attached = flag.len() > known.len() || value_in_quotes(attached).is_some() && !is_listed(attached);
            let value = if is_attached { Some(attached) } else { argument(rest).filter(|_| may_be_apart) };
            self.value(value.unwrap_or(&rest[..0]), Slot::Value);
        } else if names::is_header_flag(flag) {
            let attached = value_in_quotes(rest).filter(|_| !is_listed(rest));
            self.headers_end = attached.or(argument(rest)).map_or(0, |header| offset_in(self.text, header) + 3);
        } else if flag == "-e" || flag == "--env" {
            self.variables_end = argument(rest).map_or(0, |variable| offset_in(self.text, variable) + 3);
        } else if names::is_login_flag(flag) {
            self.login(argument(rest).unwrap_or(&rest[..0]));
        } else if flag.starts_with("-u") && rest.starts_with(':') {
            self.login(head(&self.text[at + 2..], limits::SECRET_WORD_BYTES));
        } else if flag.ends_with("-stdin") && Secrecy::of(flag).is_some() {
            let line = self.line_before(flag);
            self.value(line.rsplit_once("echo ").map_or(&line[..0], |(_, given)| given), Slot::Value);
        } else if let Some(secrecy) = Secrecy::of(flag).filter(|_| !flag.starts_with("--no-"))
            && let Some(value) = argument(rest)
        {
            self.value(value, if secrecy == Secrecy::Sure { Slot::Value } else { Slot::Anything });
        }
    }

    fn login(&mut self, argument: &'a str) {
        let login = value_in_quotes(argument).unwrap_or_else(|| until(argument, &[' ', '\n', '"', '\'', '`', ')']));
        let Some((user, password)) = login.split_once(':').filter(|_| !login.contains("://")) else { return };
        let secret = if password.is_empty() { user } else { password };
        if !values::is_public(secret) {
            self.mask(secret);
        }
    }

    fn name(&mut self, name: &'a str, rest: &'a str) {
        let at = offset_in(self.text, name);
        if names::leads_a_pair(name) {
            self.pair(rest);
        }
        if let Some(flag) = names::password_flag(name) {
            self.password_flag = Some((flag, at + name.len() + command_length(rest)));
        } else if names::is_list_of_headers(name) {
            self.headers_end = self.end_of_string(rest).max(at + name.len() + self.block_length(name, rest));
            return;
        } else if name == "env" {
            self.variables_end = at + name.len() + self.block_length(name, rest);
        }
        let is_parameter = || self.before(name).ends_with("; ") && rest.starts_with('=');
        let is_header = at < self.headers_end && !names::is_plain_header(name) && !is_parameter();
        if name.ends_with("_HEADER") {
            self.headers_end = self.end_of_string(rest);
        }
        let is_in_environment = at < self.variables_end && !name.contains(char::is_lowercase);
        let secrecy =
            Secrecy::of(name).or((is_in_environment || names::leads_a_login(name, rest)).then_some(Secrecy::Possible));
        if secrecy.is_none() && !is_header {
            return;
        }
        let is_sure = is_header || secrecy == Some(Secrecy::Sure);
        let after = rest.trim_start_matches(['"', '\'', '`', '\\', ']', '*']).trim_start_matches(BLANKS);
        if let Some(sign) = ASSIGNMENTS.iter().find(|sign| after.starts_with(**sign)) {
            let value = &after[sign.len()..];
            if value.starts_with([':', '/']) && *sign == ":" {
                return;
            }
            let is_tight = rest.starts_with('=') && !value.starts_with(BLANKS);
            let is_argument = self.before(name).trim_end_matches(BLANKS).ends_with(['(', ',']);
            let is_variable = is_tight && (!is_argument || !name.contains(char::is_lowercase));
            let slot = if is_variable || is_header && rest.starts_with(':') { Slot::Value } else { Slot::ValueOrWord };
            self.assigned(name, value, if is_sure { slot } else { Slot::Anything });
        } else if is_sure && rest.starts_with('>') && self.before(name).ends_with('<') {
            self.phrase(until(&rest[1..], &['<', '\n']).trim());
        } else if secrecy.is_some() {
            self.beside(name, after, is_sure);
        }
    }

    fn end_of_string(&self, rest: &'a str) -> usize {
        assigned_string(rest).map_or(0, |value| span_in(self.text, value).end)
    }

    /// The password in `login ops PASSWORD` or `account: ops / PASSWORD`.
    fn pair(&mut self, rest: &'a str) {
        let line = first_line(head(rest, limits::SECRET_WORD_BYTES));
        let mut words = line.split([' ', '\t', ':', ',']).filter(|word| !["", "/", "is"].contains(word));
        let is_user = |word: &str| word.starts_with(char::is_alphanumeric) && !word.contains(['(', '=']);
        if line.starts_with([' ', ':']) && words.next().is_some_and(is_user) {
            self.value(words.next().unwrap_or(&line[..0]), Slot::Anything);
        }
    }

    /// Each string of a list. An object, or a call, holds much besides secrets.
    fn items(&mut self, list: &'a str, slot: Slot) {
        for item in quoted_items(list) {
            if slot != Slot::Anything && list.starts_with('[') {
                self.phrase(item);
            } else if values::is_key_like(item) {
                self.mask(item);
            }
        }
        // YAML and the shell need no quotes.
        let bare = until(&list[1..], &[']', ')', '}', '\n']).split([',', ' ']);
        for item in bare.filter(|item| item.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')) {
            if values::is_key_like(item) && (self.kind == FileKind::Settings || item.len() >= LEAST_BARE_ITEM_BYTES) {
                self.mask(item);
            }
        }
    }

    /// A value with no sign before it: a call's argument, a table's cell, or the next word of a sentence.
    fn beside(&mut self, name: &'a str, after: &'a str, is_sure: bool) {
        let next = after.trim_start_matches([' ', '\t', '\n', ',', '"']);
        if let Some(value) =
            next.strip_prefix("value").and_then(|it| it.trim_start_matches('"').strip_prefix([':', '=']))
        {
            let slot = if is_sure { Slot::ValueOrWord } else { Slot::Anything };
            return self.value(value.trim_start_matches(BLANKS), slot);
        }
        if after.starts_with('(') {
            return self.arguments(after, Slot::Anything);
        }
        let value = after.trim_start_matches([' ', ',', '|']);
        let value = value.strip_prefix("is ").unwrap_or(value);
        let is_password = name.eq_ignore_ascii_case("password") || name.eq_ignore_ascii_case("passphrase");
        let is_stated = is_password && after.starts_with("is ");
        if let Some(quoted) = value_in_quotes(value).filter(|_| is_stated) {
            return self.phrase(quoted);
        }
        let is_given = is_password && self.kind == FileKind::Store || is_stated && values::is_mixed(bare_word(value));
        let slot = if is_given { Slot::Value } else { Slot::Anything };
        // The mark that opens a value has been taken for one that closes the name.
        if offset_in(self.text, value) > offset_in(self.text, name) + name.len() {
            self.value(without_scheme(value), slot);
        }
    }

    /// The last of `("password")` or `("user", "password")`.
    fn arguments(&mut self, list: &'a str, slot: Slot) {
        let first = list[1..].trim_start();
        let Some(quoted) = value_in_quotes(first) else { return };
        let rest = &first[offset_in(first, quoted) + quoted.len()..];
        let second = rest.trim_start_matches(['"', '\'', '\\']).strip_prefix(',').map(str::trim_start);
        if let Some(last) = Some(second.unwrap_or(first)).filter(|last| last.starts_with(QUOTES)) {
            self.value(last, slot);
        }
    }

    /// `value` is all that follows the sign.
    fn assigned(&mut self, name: &'a str, value: &'a str, slot: Slot) {
        let value = value.strip_prefix("** ").unwrap_or(value).trim_start_matches(BLANKS);
        let line = first_line(value).trim_end();
        if value.starts_with(['[', '(', '{']) {
            self.items(value, slot);
        }
        if ["", "|", "|-", ">", ">-", "(", "\\"].contains(&line) {
            return self.lines_below(name, value, slot);
        } else if value.starts_with('(') {
            return self.arguments(value, slot);
        }
        let value = without_scheme(without_type(value));
        let enclosing = self.before(name).chars().next_back().filter(|mark| QUOTES.contains(mark));
        let is_bare = slot != Slot::Anything && value_in_quotes(value).is_none();
        let is_header = name.eq_ignore_ascii_case("cookie") || offset_in(self.text, name) < self.headers_end;
        let is_closed = self.text[offset_in(self.text, name) + name.len()..].starts_with(['"', '\'', '\\']);
        match enclosing {
            Some(quote) if is_bare && is_header && !is_closed => {
                self.phrase(until(value, &[quote, '\n']).trim_end_matches('\\'));
            }
            None if is_bare && self.kind == FileKind::Settings && self.indent_of(name).is_some() => {
                self.phrase(first_line(value).split(" #").next().unwrap_or(value).trim_end());
            }
            // Where the key has quotes, so would a string.
            Some(_) if is_bare && is_closed && values::is_word(bare_word(value)) => {}
            _ => self.value(value, slot),
        }
    }

    /// A value on the lines below its name, which are indented further.
    fn lines_below(&mut self, name: &'a str, rest: &'a str, slot: Slot) {
        let (depth, is_block) = (self.indent_of(name).unwrap_or(0), rest.starts_with(['|', '>']));
        // YAML's lists need no indent.
        let is_item = |line: &str| indent(line) == depth && line.trim_start().starts_with("- ");
        let is_inside = |line: &&str| indent(line) > depth || is_item(line);
        for line in rest.split('\n').skip(1).take_while(is_inside) {
            let value = line.trim();
            let value = value.strip_prefix("- ").unwrap_or(value);
            if let Some((_, inner)) = value.split_once(": ").filter(|_| self.kind == FileKind::Settings) {
                self.value(inner, Slot::Anything);
            } else if value.contains(": ") || value.ends_with(':') {
                break;
            } else if slot != Slot::Anything && self.kind == FileKind::Settings && is_block {
                self.phrase(value);
            } else {
                self.value(value, if is_block { slot } else { slot_below(slot, value) });
            }
        }
    }

    /// How far `name` is indented, if it is the first word of its line.
    fn indent_of(&self, name: &str) -> Option<usize> {
        let lead = self.line_before(name);
        let path = lead.trim_start_matches([' ', '\t', '-', '"']);
        path.chars().all(|c| c.is_alphanumeric() || "._".contains(c)).then(|| indent(lead))
    }

    /// The length of the object that `name` is given, between braces or by indentation.
    fn block_length(&self, name: &str, rest: &str) -> usize {
        let after = rest.trim_start_matches(['"', '\'', '\\', ' ', ':', '=', '(', '@']);
        if after.starts_with('{') {
            let mut depth = 0;
            let closes = |c: char| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                depth == 0
            };
            offset_in(rest, after) + after.find(closes).unwrap_or(0)
        } else if rest.starts_with('[') {
            until(rest, &[']', '\n']).len()
        } else if rest.starts_with("]\n") {
            rest.find("\n[").unwrap_or(rest.len())
        } else if let Some(depth) = self.indent_of(name).filter(|_| rest.starts_with(":\n")) {
            rest.split('\n').skip(1).take_while(|line| indent(line) > depth).map(|line| line.len() + 1).sum()
        } else {
            0
        }
    }

    /// Masks the value that `text` starts with.
    fn value(&mut self, text: &'a str, slot: Slot) {
        let text = default_of(text).unwrap_or(text);
        let quoted = value_in_quotes(text);
        let value = quoted.map_or_else(|| bare_word(text), without_scheme);
        if slot == Slot::Anything {
            if values::is_key_like(value) && !is_expression(value) {
                self.mask(value);
            }
        } else if quoted.is_some() {
            // Backticks around several words are a command.
            if !(text.starts_with('`') && value.contains(' ')) {
                self.phrase(value);
            }
        } else if !values::is_public(value) && !is_expression(value) {
            let ends_line = first_line(&text[value.len()..]).trim().is_empty();
            let is_given = (slot == Slot::Value || ends_line) && Secrecy::of(value).is_none();
            let is_long = value.len() >= LEAST_WORD_BYTES;
            let is_secret = if values::is_word(value) {
                is_given && (is_long || self.before(value).ends_with('='))
            } else {
                is_given || is_long
            };
            if is_secret {
                self.mask(value);
            }
        }
    }

    /// Masks a whole value, which may have blanks in it. One that could be a command or a long order is left.
    fn phrase(&mut self, value: &'a str) {
        let value = default_of(value).unwrap_or(value);
        let is_passphrase = value.split(' ').count() <= limits::PASSPHRASE_WORDS && !values::is_command(value);
        if is_passphrase && !values::is_public(value) {
            return self.mask(value);
        }
        for word in value
            .split(' ')
            .filter(|word| word.len() >= LEAST_WORD_BYTES && values::is_mixed(word) && !values::is_public(word))
        {
            self.mask(word);
        }
    }
}

/// A word by itself below a name is as likely the first statement of a block.
fn slot_below(slot: Slot, value: &str) -> Slot {
    if value.starts_with(QUOTES) || values::is_mixed(value) { slot } else { Slot::Anything }
}
