//! Measures JavaScript and TypeScript before oxc parses them: how deep it will go, and how much it will read again.
//!
//! Only a parser can tell a regular expression from a division, or JSX from a comparison, and code could hide its
//! brackets from a scanner that guesses wrong. So the parser gets a copy of the code in which the other reading
//! is an error: a division becomes `%`, a comparison `>`, and what a regular expression or JSX text holds `)`.
//! The parser then sees the brackets that were counted, or stops. Offsets stay, and strings are read from the original.

mod markup;
mod words;

use super::Dialect;
use crate::limits;
use crate::syntax::script::height::{Height, weight};

pub struct Measured {
    /// The code, as the parser is to get it.
    pub text: String,
    /// Whether a guess was made that could cause an error in valid code.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Opener {
    #[default]
    Curly,
    Round,
    /// The parentheses of `if` or a loop, after which a statement starts.
    Header,
    Square,
    /// `${`, in a template.
    Substitution,
    /// In JSX: an opening tag, the types in it, what follows it, and `{`.
    Tag,
    TypeArguments,
    Element,
    Container,
}

#[derive(Clone, Copy, Default)]
struct Bracket {
    opener: Opener,
    /// How many more times the parser may read what is in it, since it tries arrow functions and types first.
    rereads: usize,
    /// The tries that are open in it: each `<` that may start types, and each `?` that may come before an arrow.
    angles: usize,
    questions: usize,
    /// A decorator or `implements` was seen, so a line end or a comma does not end the class's head.
    is_in_class_head: bool,
}

/// What the last token means for the next.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// An expression starts next.
    Operator,
    Operand,
    /// A word that is a variable, or else a keyword that more must follow.
    Contextual,
    Dot,
    /// `}`, which is taken to end a block.
    Block,
    Semicolon,
}

struct Scanner<'a> {
    code: &'a str,
    bytes: &'a [u8],
    masked: Vec<u8>,
    dialect: Dialect,
    at: usize,
    height: Height<Bracket>,
    last: Last,
    /// The last token, if it is a word.
    word: &'a str,
    is_after_line_end: bool,
    /// Tokens that may be read again.
    rereads: usize,
    is_doubtful: bool,
}

/// Gives the offset at which the code passes a limit, if it does.
pub fn measure(code: &str, dialect: Dialect) -> Result<Measured, usize> {
    let mut scanner = Scanner {
        code,
        bytes: code.as_bytes(),
        masked: code.as_bytes().to_vec(),
        dialect,
        at: 0,
        height: Height::default(),
        last: Last::Semicolon,
        word: "",
        is_after_line_end: true,
        rereads: 0,
        is_doubtful: false,
    };
    if code.starts_with("#!") {
        scanner.skip_line();
    }
    while scanner.at < code.len() {
        match scanner.height.bracket().opener {
            Opener::Tag => scanner.tag(),
            Opener::Element => scanner.children(),
            _ => scanner.token(),
        }
        if scanner.height.is_past_limit() || scanner.rereads > limits::REREAD_TOKENS {
            return Err(scanner.at);
        }
    }
    let text = String::from_utf8(scanner.masked).expect("whole characters were replaced by ASCII");
    Ok(Measured { text, is_doubtful: scanner.is_doubtful })
}

impl Scanner<'_> {
    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or_default()
    }

    fn expects_operand(&self) -> bool {
        !matches!(self.last, Last::Operand | Last::Contextual)
    }

    fn is_line_end(&self, at: usize) -> bool {
        matches!(self.bytes[at..], [b'\n' | b'\r', ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..])
    }

    fn skip_line(&mut self) {
        while self.at < self.bytes.len() && !self.is_line_end(self.at) {
            self.at += 1;
        }
    }

    /// Passes over a comment, if one starts here.
    fn skip_comment(&mut self) -> bool {
        match (self.peek(0), self.peek(1)) {
            (b'/', b'/') => self.skip_line(),
            (b'/', b'*') => {
                let start = self.at + 2;
                let end = memchr::memmem::find(&self.bytes[start..], b"*/").map(|length| start + length + 2);
                self.at = end.unwrap_or(self.bytes.len());
                self.is_after_line_end = self.is_after_line_end || (start..self.at).any(|at| self.is_line_end(at));
            }
            _ => return false,
        }
        true
    }

    /// Has the parser stop here, since it could read what follows in two ways.
    fn refuse(&mut self) {
        self.masked[self.at] = 0;
        self.is_doubtful = true;
        self.at += 1;
    }

    fn open(&mut self, opener: Opener, tries: usize) {
        let rereads = self.rereads_here().saturating_add(tries);
        self.height.open(Bracket { opener, rereads, ..Bracket::default() });
    }

    fn rereads_here(&mut self) -> usize {
        let Bracket { rereads, angles, questions, .. } = *self.height.bracket();
        rereads.saturating_add(1).saturating_mul(angles + 1).saturating_add(questions) - 1
    }

    fn end_statement(&mut self) {
        self.height.end_statement();
        let bracket = self.height.bracket();
        (bracket.angles, bracket.questions) = (0, 0);
    }

    fn token(&mut self) {
        let byte = self.peek(0);
        if byte.is_ascii_whitespace() || byte == 0x0B {
            self.is_after_line_end |= matches!(byte, b'\n' | b'\r');
            self.at += 1;
            return;
        }
        if byte == b'/' && self.skip_comment() || !byte.is_ascii() && self.skip_wide_space() {
            return;
        }
        self.rereads = self.rereads.saturating_add(self.rereads_here());
        if words::is_word(byte) {
            self.word();
        } else {
            if self.last == Last::Semicolon {
                self.end_statement();
            }
            self.last = self.punctuation(byte);
            self.word = "";
        }
        self.is_after_line_end = false;
    }

    fn punctuation(&mut self, byte: u8) -> Last {
        match byte {
            b'"' | b'\'' => return self.string(byte),
            b'/' if self.expects_operand() => return self.regular_expression(),
            b'<' => return self.less_than(),
            // Scripts have HTML's comments, and modules do not.
            b'-' if self.is_after_line_end && self.bytes[self.at..].starts_with(b"-->") => {
                self.refuse();
                return Last::Operator;
            }
            _ => self.at += 1,
        }
        match byte {
            b'`' => {
                self.height.add(weight::TOKEN);
                self.template()
            }
            b'(' | b'[' | b'{' => self.opening(byte),
            b')' | b']' | b'}' => self.closing(byte),
            b';' => Last::Semicolon,
            b',' => {
                let bracket = self.height.bracket();
                if bracket.angles == 0 && !bracket.is_in_class_head {
                    bracket.questions = 0;
                    self.height.end_expression();
                }
                Last::Operator
            }
            _ => self.operator(byte),
        }
    }

    /// `byte` has been passed.
    fn operator(&mut self, byte: u8) -> Last {
        let (follows_operand, next) = (!self.expects_operand(), self.peek(0));
        let is_doubled = next == byte && matches!(byte, b'+' | b'-' | b'&' | b'|' | b'.');
        let is_arrow = byte == b'=' && next == b'>';
        self.at += usize::from(is_doubled || is_arrow);
        let is_chain = follows_operand && matches!(byte, b'+' | b'-' | b'&' | b'|');
        self.height.add(if is_chain { weight::CHAIN } else { weight::TOKEN });
        let is_postfix = follows_operand && !self.is_after_line_end;
        let bracket = self.height.bracket();
        match byte {
            b'+' | b'-' if is_doubled && is_postfix => return Last::Operand,
            b'!' if is_postfix && next != b'=' && self.dialect.has_types => return Last::Operand,
            b'.' if is_doubled => self.at += usize::from(self.peek(0) == b'.'),
            b'.' | b'#' => return Last::Dot,
            b'/' => self.masked[self.at - 1] = b'%',
            b'&' | b'|' if is_doubled => bracket.angles = 0,
            b'?' if self.dialect.has_types && self.bytes[self.at..].trim_ascii_start().starts_with(b"(") => {
                bracket.questions += 1
            }
            b'@' => bracket.is_in_class_head = true,
            b'>' if bracket.angles > 0 => bracket.angles -= 1,
            b'>' if bracket.opener == Opener::TypeArguments => self.height.close(),
            _ => {}
        }
        Last::Operator
    }

    fn opening(&mut self, byte: u8) -> Last {
        self.height.add(weight::TOKEN);
        match byte {
            b'[' => self.open(Opener::Square, 0),
            b'{' => self.open(Opener::Curly, 0),
            _ if words::has_header(self.word) => self.open(Opener::Header, 0),
            _ => {
                let is_call = self.last == Last::Operand;
                self.open(Opener::Round, usize::from(!is_call && self.may_start_parameters()));
            }
        }
        Last::Operator
    }

    fn closing(&mut self, byte: u8) -> Last {
        let opener = self.height.bracket().opener;
        let last = match (byte, opener) {
            (b')', Opener::Round) | (b']', Opener::Square) => Last::Operand,
            (b')', Opener::Header) => Last::Operator,
            (b'}', Opener::Curly | Opener::Substitution | Opener::Container) => Last::Block,
            // The parser stops here, unless it is trying one reading of several.
            _ => return Last::Operator,
        };
        self.height.close();
        match opener {
            Opener::Substitution => return self.template(),
            Opener::Curly => self.height.bracket().is_in_class_head = false,
            _ => {}
        }
        last
    }

    fn less_than(&mut self) -> Last {
        let Dialect { has_types, has_markup } = self.dialect;
        if self.bytes[self.at..].starts_with(b"<!--") {
            self.refuse();
        } else if has_markup && self.expects_operand() && !(has_types && self.is_at_type_parameters()) {
            self.is_doubtful |= has_types || self.last == Last::Block;
            self.height.add(weight::TOKEN);
            self.open_tag();
        } else {
            let length = if self.peek(1) == b'<' { 2 } else { 1 };
            // After a name on the same line the parser cannot take it for JSX, and it may start types.
            let is_plain = !self.word.is_empty() && !self.is_after_line_end || self.expects_operand();
            if has_markup && !(has_types && is_plain) {
                self.masked[self.at..self.at + length].fill(b'>');
            } else if self.peek(length) != b'=' {
                self.height.bracket().angles += length;
            }
            self.height.add(if has_types { weight::BRACKET / 2 } else { weight::TOKEN });
            self.at += length;
        }
        Last::Operator
    }

    fn string(&mut self, quote: u8) -> Last {
        self.at += 1;
        while let Some(length) = memchr::memchr3(quote, b'\\', b'\n', &self.bytes[self.at..]) {
            self.at += length + 1;
            if self.bytes[self.at - 1] != b'\\' {
                return Last::Operand;
            }
            let escaped = if self.bytes[self.at..].starts_with(b"\r\n") { 2 } else { 1 };
            self.at = (self.at + escaped).min(self.bytes.len());
        }
        self.at = self.bytes.len();
        Last::Operand
    }

    /// Reads a template's text, up to its end or the next `${`.
    fn template(&mut self) -> Last {
        while let Some(length) = memchr::memchr3(b'`', b'\\', b'$', &self.bytes[self.at..]) {
            self.at += length + 1;
            match self.bytes[self.at - 1] {
                b'`' => return Last::Operand,
                b'\\' => self.at = (self.at + 1).min(self.bytes.len()),
                _ if self.peek(0) == b'{' => {
                    self.at += 1;
                    self.open(Opener::Substitution, 0);
                    return Last::Operator;
                }
                _ => {}
            }
        }
        self.at = self.bytes.len();
        Last::Operand
    }

    fn regular_expression(&mut self) -> Last {
        self.is_doubtful |= self.last == Last::Block;
        let (start, mut is_in_class) = (self.at + 1, false);
        self.at = start;
        while self.at < self.bytes.len() && !self.is_line_end(self.at) && (is_in_class || self.peek(0) != b'/') {
            match self.peek(0) {
                b'\\' if self.at + 1 < self.bytes.len() && !self.is_line_end(self.at + 1) => self.at += 1,
                b'[' => is_in_class = true,
                b']' => is_in_class = false,
                _ => {}
            }
            self.at += 1;
        }
        self.masked[start..self.at].fill(b')');
        self.at += usize::from(self.peek(0) == b'/');
        Last::Operand
    }
}
