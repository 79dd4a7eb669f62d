//! A shell and PowerShell parser that accepts anything.
//!
//! Skills are full of commands that no shell would take as they stand: prompts, `<placeholders>`,
//! stray apostrophes. This parser keeps words, quoting, substitution, pipes, redirection and groups,
//! and leaves keywords such as `if` and `for` as ordinary words. All of a `[[ … ]]` is one command.

mod arithmetic;
mod conditional;
mod words;

use compact_str::CompactString;

use crate::limits;
use crate::text::{self, Span};
use conditional::is_for_plain_sh;
use words::placeholder;

pub type Pipeline = Vec<Command>;

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub words: Vec<Word>,
    pub redirects: Vec<(Redirect, Word)>,
    /// The commands in `( … )` or `{ … }`.
    pub group: Vec<Pipeline>,
    /// `words` names a function, and `group` is its body.
    pub is_function: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirect {
    From,
    To,
    /// The word is the input itself.
    Here,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub parts: Vec<WordPart>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum WordPart {
    Text(CompactString),
    /// Text whose letters were written as escapes.
    Spelled(String),
    Variable {
        name: String,
        default: Option<Word>,
    },
    Output(Vec<Pipeline>),
}

impl Word {
    /// Its text, if it has no variable or substitution.
    pub fn literal(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [WordPart::Text(text)] => Some(text),
            _ => None,
        }
    }

    fn push(&mut self, more: &str) {
        match self.parts.last_mut() {
            Some(WordPart::Text(text)) => text.push_str(more),
            // Most words have one part, and a vector would start with room for four.
            None => self.parts = vec![WordPart::Text(more.into())],
            Some(_) => self.parts.push(WordPart::Text(more.into())),
        }
    }
}

pub struct Script {
    pub pipelines: Vec<Pipeline>,
    /// Where nesting or the number of commands passed its limit.
    pub too_deep: Option<usize>,
}

pub fn parse(source: &str, powershell: bool) -> Script {
    let mut parser = Parser {
        source,
        at: 0,
        powershell,
        depth: 0,
        resume: None,
        too_deep: None,
        searches_left: limits::FAILED_READINGS,
        conditionals_left: if powershell || is_for_plain_sh(source) { 0 } else { limits::FAILED_READINGS },
        words: 0,
    };
    let pipelines = parser.list(0);
    Script { pipelines, too_deep: parser.too_deep }
}

/// A list of commands, as far as it has been read.
#[derive(Default)]
struct List {
    pipelines: Vec<Pipeline>,
    /// Whether a `|` stands before the next command.
    is_piped: bool,
    /// For each loop that is open, the pipeline that starts it and the place in that.
    loops: Vec<(usize, usize)>,
    open_cases: usize,
}

impl List {
    fn push(&mut self, mut command: Command) {
        if !std::mem::take(&mut self.is_piped) || self.pipelines.is_empty() {
            self.pipelines.push(Vec::new());
        }
        let last = self.pipelines.len() - 1;
        match command.words.first().and_then(Word::literal) {
            Some("while" | "for" | "until") => self.loops.push((last, self.pipelines[last].len())),
            // In `while read x; do …; done < file`, the file is the input of `read`.
            Some("done") => {
                if let Some((pipeline, index)) = self.loops.pop() {
                    let inputs = command.redirects.extract_if(.., |(kind, _)| *kind != Redirect::To);
                    self.pipelines[pipeline][index].redirects.extend(inputs);
                }
            }
            Some("esac") => self.open_cases = self.open_cases.saturating_sub(1),
            _ if opens_case(&command.words) => self.open_cases += 1,
            _ => {}
        }
        self.pipelines[last].push(command);
    }
}

struct Parser<'a> {
    source: &'a str,
    at: usize,
    powershell: bool,
    depth: usize,
    /// Where to go on after this line: past the here-documents that it opened.
    resume: Option<usize>,
    too_deep: Option<usize>,
    /// How many more here-documents may turn out to have no end, and how many `[[` to open no conditional.
    searches_left: usize,
    conditionals_left: usize,
    words: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        let taken = &self.rest()[..self.rest().bytes().take_while(|&byte| keep(byte)).count()];
        self.at += taken.len();
        taken
    }

    fn take_char(&mut self) -> &'a str {
        let taken = &self.rest()[..self.rest().chars().next().map_or(0, char::len_utf8)];
        self.at += taken.len();
        taken
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ")
            || self.eat("\t")
            || self.eat("\r")
            || self.eat("\\\n")
            || self.powershell && self.eat("`\n")
        {}
    }

    fn newline(&mut self) {
        self.at = self.resume.take().unwrap_or(0).max(self.at + 1);
    }

    /// Once it is, the rest of the script is left unread.
    fn is_past_limit(&mut self) -> bool {
        if self.words > limits::SCRIPT_WORDS {
            self.too_deep.get_or_insert(self.at);
            self.at = self.source.len();
        }
        self.words > limits::SCRIPT_WORDS
    }

    /// Pipelines up to `closer`, which is consumed. Zero reads to the end.
    fn list(&mut self, closer: u8) -> Vec<Pipeline> {
        if self.depth >= limits::NESTING {
            self.too_deep.get_or_insert(self.at);
            self.at = self.source.len();
            return Vec::new();
        }
        self.depth += 1;
        let mut list = List::default();
        while let Some(byte) = self.peek() {
            match byte {
                _ if self.is_past_limit() => {}
                _ if byte == closer && closer != 0 => {
                    self.at += 1;
                    break;
                }
                b'\n' => self.newline(),
                b';' if list.open_cases > 0 && (self.eat(";;&") || self.eat(";;") || self.eat(";&")) => {
                    self.skip_patterns()
                }
                b' ' | b'\t' | b'\r' | b';' | b')' | b'}' => self.at += 1,
                b'&' if !self.rest().starts_with("&>") => self.at += 1,
                b'|' => list.is_piped = !self.eat("||") && self.eat("|"),
                b'#' => _ = self.take_while(|byte| byte != b'\n'),
                _ => {
                    let command = self.command(closer);
                    if command.span.is_empty() {
                        self.at = self.at.max(self.source.ceil_char_boundary(command.span.start + 1));
                        continue;
                    }
                    if opens_case(&command.words) {
                        self.skip_patterns();
                    }
                    list.push(command);
                }
            }
        }
        self.depth -= 1;
        list.pipelines
    }

    /// Passes the patterns of one branch of a `case`. Any that could run a command are left to be read as commands.
    fn skip_patterns(&mut self) {
        let patterns = text::regex!(
            r#"(?x) ^ (?: \s | \#[^\n]*\n )* \(?
            (?: [\ \t]* (?: \\\n\s* )? (?: [^\s|()<>;&"'`\\] | \\[^\n] | "[^"`(\n]*" | '[^'\n]*' )+ [\ \t]* \| )*
            [\ \t]* (?: \\\n\s* )? (?: [^\s|()<>;&"'`\\] | \\[^\n] | "[^"`(\n]*" | '[^'\n]*' )+ [\ \t]* \)"#
        );
        // In `$(case … esac)`, the bracket after the last word closes the substitution.
        let found =
            patterns.find(self.rest()).filter(|found| !found.as_str().trim_end_matches([')', ' ']).ends_with("esac"));
        if let Some(found) = found.filter(|_| self.resume.is_none()) {
            self.at += found.end();
        }
    }

    fn command(&mut self, closer: u8) -> Command {
        let mut command = Command { span: self.at..self.at, ..Command::default() };
        loop {
            self.skip_blanks();
            let rest = self.rest();
            let at_start = command.words.len() < 4 && command.words.iter().all(leads_to_command);
            let names_function = command.words.len() == 2 && command.words[0].literal() == Some("function");
            self.words += 1;
            match self.peek() {
                _ if self.is_past_limit() || opens_case(&command.words) => break,
                Some(byte) if byte == closer && (byte != b'}' || self.powershell || at_start) => break,
                Some(b'[') if at_start && self.conditional(&mut command, closer) => {}
                None | Some(b'\n' | b';' | b'|' | b')' | b'#') => break,
                Some(b'&') if !rest.starts_with("&>") => break,
                Some(b'(')
                    if (at_start || opens_loop(&command.words))
                        && let Some(words) = self.arithmetic() =>
                {
                    command.words.extend(words)
                }
                Some(b'(') if !self.powershell && !command.words.is_empty() && self.eat("()") => {
                    // Without a body, it is a call in some other language or in pseudocode.
                    let body = self.rest().trim_start();
                    if body.starts_with(['{', '(']) {
                        self.take_while(|byte| byte.is_ascii_whitespace());
                        command.is_function = true;
                    } else if let Some(name) = command.words.last_mut() {
                        name.push("()");
                    }
                }
                Some(b'(') if !self.powershell && (at_start || command.is_function) => {
                    self.at += 1;
                    command.group.append(&mut self.list(b')'));
                }
                Some(b'{')
                    if self.powershell
                        || (at_start || command.is_function || names_function)
                            && rest[1..].starts_with(char::is_whitespace) =>
                {
                    self.at += 1;
                    command.is_function |= names_function;
                    command.group.append(&mut self.list(b'}'));
                }
                _ if self.redirect(&mut command, closer) => {}
                _ => command.words.push(self.word(closer)),
            }
            command.span.end = self.at;
        }
        command
    }

    fn redirect(&mut self, command: &mut Command, closer: u8) -> bool {
        let rest = self.rest();
        let operator = rest.strip_prefix(|c: char| c.is_ascii_digit() || c == '&').unwrap_or(rest);
        if !operator.starts_with(['<', '>']) || operator[1..].starts_with('(') || placeholder(rest).is_some() {
            return false;
        }
        self.at += rest.len() - operator.len();
        let is_document = operator.starts_with("<<") && !operator.starts_with("<<<");
        let kind = match self.take_while(|byte| b"<>&".contains(&byte)) {
            "<<<" => Redirect::Here,
            "<" | "<&" => Redirect::From,
            _ => Redirect::To,
        };
        self.eat(if is_document { "-" } else { "|" });
        self.skip_blanks();
        if self.peek().is_some_and(|byte| !b"\n;|&)".contains(&byte)) {
            let word = self.word(closer);
            command.redirects.extend(if is_document {
                self.here_document(&word).map(|body| (Redirect::Here, body))
            } else {
                Some((kind, word))
            });
        }
        true
    }

    /// Reads ahead for the body. Without its end marker it is not taken for one.
    fn here_document(&mut self, marker: &Word) -> Option<Word> {
        // A search that fails is paid for, or each `<<` could make one. A body that is not found is read as commands.
        self.searches_left = self.searches_left.checked_sub(1)?;
        let start = self.resume.or_else(|| self.rest().find('\n').map(|end| self.at + end + 1))?;
        let ahead = &self.source[start..self.source.floor_char_boundary(start + limits::HERE_DOCUMENT_BYTES)];
        let (length, line) = text::lines(ahead).find(|(_, line)| Some(line.trim()) == marker.literal())?;
        self.searches_left += 1;
        let mut body = Word { parts: Vec::new(), span: start..start + length };
        if marker.literal().map(str::len) == Some(marker.span.len()) {
            self.expanding_within(&mut body);
        } else {
            body.push(&ahead[..length]);
        }
        self.resume = Some(start + length + line.len());
        Some(body)
    }
}

fn leads_to_command(word: &Word) -> bool {
    matches!(word.literal(), Some("if" | "then" | "else" | "elif" | "do" | "while" | "until" | "!" | "time"))
}

fn opens_loop(words: &[Word]) -> bool {
    words.last().and_then(Word::literal) == Some("for")
}

fn opens_case(words: &[Word]) -> bool {
    let is_leading = |word: &Word| matches!(word.literal(), Some("then" | "else" | "do"));
    matches!(words, [before @ .., case, _, last]
        if last.literal() == Some("in") && case.literal() == Some("case") && before.iter().all(is_leading))
}
