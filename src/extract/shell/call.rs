//! One run of a program, with its arguments parsed as that program parses them.

use std::borrow::Cow;

use compact_str::{CompactString, format_compact};

use crate::catalog::programs::{Program, Role, Style, Takes};
use crate::facts::Value;
use crate::text::Span;
use crate::text::words::has_run;

pub struct Call<'a> {
    pub span: &'a Span,
    /// In lower case, without folder or `.exe`.
    pub name: &'a str,
    pub args: &'a [Value],
    pub input: &'a Value,
    pub options: Vec<GivenOption<'a>>,
    /// The arguments that are neither options nor their values.
    pub operands: Vec<&'a Value>,
    /// Of a program that runs another: the first operand and all that follows it, which are the other's.
    pub rest: &'a [Value],
}

pub struct GivenOption<'a> {
    /// With its dashes.
    pub name: CompactString,
    /// `None` for a flag.
    pub takes: Option<Takes>,
    pub value: Option<Cow<'a, Value>>,
    /// The arguments after its own.
    pub following: &'a [Value],
}

impl<'a> Call<'a> {
    pub fn parse(span: &'a Span, name: &'a str, program: &Program, args: &'a [Value], input: &'a Value) -> Self {
        let mut call = Self { span, name, args, input, options: Vec::new(), operands: Vec::new(), rest: &[] };
        let mut parser = Parser { program, left: args, options: Vec::new() };
        let mut has_options = true;
        while let [arg, after @ ..] = parser.left {
            let is_bundle = program.style == Style::Bundled && parser.left.len() == args.len();
            let from_here = std::mem::replace(&mut parser.left, after);
            if has_options && arg.text == "--" {
                has_options = false;
            } else if has_options && parser.is_option(&arg.text) {
                parser.option(arg);
            } else if is_bundle {
                parser.bundle(&arg.text);
            } else if program.role == Role::Repeats || program.role == Role::Interprets && !is_verb(arg) {
                call.rest = from_here;
                break;
            } else {
                call.operands.push(arg);
            }
        }
        call.options = parser.options;
        call
    }

    /// Whether one of these options is given.
    pub fn has(&self, names: &[&str]) -> bool {
        self.options.iter().any(|option| names.contains(&option.name.as_str()))
    }

    /// Whether whole arguments fit one of `patterns`, as in [`has_run`].
    pub fn has_arguments(&self, patterns: &[&str]) -> bool {
        patterns.iter().any(|pattern| has_run(self.args, pattern))
    }

    /// The values of the options that take such a thing.
    pub fn values(&self, takes: Takes) -> impl DoubleEndedIterator<Item = &Value> {
        self.options.iter().filter(move |option| option.takes == Some(takes)).flat_map(|option| option.value.as_deref())
    }

    pub fn value(&self, takes: Takes) -> Option<&Value> {
        self.values(takes).next()
    }

    /// The text of an operand, or the empty string.
    pub fn operand(&self, index: usize) -> &'a str {
        self.operands.get(index).map_or("", |operand| operand.text.as_str())
    }
}

fn is_verb(arg: &Value) -> bool {
    crate::catalog::programs::INTERPRETER_VERBS.contains(&arg.text.as_str())
}

struct Parser<'a, 'p> {
    program: &'p Program,
    left: &'a [Value],
    options: Vec<GivenOption<'a>>,
}

impl<'a> Parser<'a, '_> {
    /// Windows' `/x`, and a verb such as deno's `eval`, are options only where the table lists them.
    fn is_option(&self, word: &str) -> bool {
        let is_listed = || word.len() <= 4 && self.program.takes(&self.spelled(word)).is_some();
        word.len() > 1 && (word.starts_with('-') || is_listed())
    }

    fn spelled(&self, name: &str) -> CompactString {
        let mut name = CompactString::new(name);
        if self.program.style == Style::AnyCase {
            name.make_ascii_lowercase();
        }
        name
    }

    fn option(&mut self, arg: &'a Value) {
        let word = arg.text.as_str();
        if word.starts_with("--") || matches!(self.program.style, Style::Words | Style::AnyCase) {
            let end = word.find('=');
            return self.add(self.spelled(&word[..end.unwrap_or(word.len())]), end.map(|end| arg.after(end + 1)));
        }
        for (at, letter) in word.char_indices().skip(1).take_while(|(_, letter)| letter.is_ascii_alphanumeric()) {
            let name = format_compact!("-{letter}");
            if self.program.takes(&name).is_some() {
                return self.add(name, (at + 1 < word.len()).then(|| arg.after(at + 1)));
            }
            self.add(name, None);
        }
    }

    /// Each letter that takes a value takes the next argument.
    fn bundle(&mut self, letters: &str) {
        for letter in letters.chars() {
            self.add(format_compact!("-{letter}"), None);
        }
    }

    fn add(&mut self, name: CompactString, attached: Option<Value>) {
        let (takes, following) = (self.program.takes(&name), self.left);
        let mut value = attached.map(Cow::Owned);
        if value.is_none() && takes.is_some() {
            let count = if takes == Some(Takes::Pair) { 2 } else { 1 };
            let (taken, left) = self.left.split_at(count.min(self.left.len()));
            (value, self.left) = (taken.last().map(Cow::Borrowed), left);
        }
        self.options.push(GivenOption { name, takes, value, following });
    }
}
