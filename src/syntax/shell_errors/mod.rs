//! Finds the first place at which bash refuses a script.
//!
//! [`super::shell`] accepts anything. This follows only quoting and the nesting of compound commands, and gives up
//! wherever the grammar depends on an option or on the shell's version. So it misses some errors, and invents none.

mod words;

use super::script::SyntaxError;
use crate::limits;

/// `None` if the script parses, or may.
pub fn first(source: &str) -> Option<SyntaxError> {
    // An alias can stand for any keyword.
    if source.contains("expand_aliases") {
        return None;
    }
    let mut checker = Checker { source, at: 0, depth: 0, documents: Vec::new() };
    checker.list(None).err().flatten()
}

/// An error of `None` gives up.
type Checked<T = ()> = Result<T, Option<SyntaxError>>;

/// The keyword that began the part of a compound command that is being read, and where the command began.
type Open<'a> = (&'a str, usize);

/// One list of commands, as far as it has been read.
#[derive(Default)]
struct List<'a> {
    open: Vec<Open<'a>>,
    /// The words of the current command so far. Keywords count only where there is none.
    words: usize,
    /// An operator may follow.
    has_command: bool,
    /// A keyword or an operator that a command has yet to follow.
    waiting: Option<Open<'a>>,
}

impl<'a> List<'a> {
    fn begin(&mut self, waiting: Option<Open<'a>>) {
        (self.words, self.has_command, self.waiting) = (0, false, waiting);
    }

    fn end_compound(&mut self) {
        (self.words, self.has_command, self.waiting) = (0, true, None);
    }

    fn is_in(&self, keywords: &[&str]) -> bool {
        self.open.last().is_some_and(|(keyword, _)| keywords.contains(keyword))
    }
}

struct Checker<'a> {
    source: &'a str,
    at: usize,
    depth: usize,
    /// The end markers of the here-documents that this line opens.
    documents: Vec<String>,
}

fn error<T>(at: usize, token: &str, what: &str) -> Checked<T> {
    Err(Some(SyntaxError { span: at..at + token.len(), message: format!("`{token}` {what}") }))
}

fn unexpected<T>(at: usize, token: &str) -> Checked<T> {
    error(at, token, "is not expected here")
}

impl<'a> Checker<'a> {
    fn rest(&self) -> &'a [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn eat(&mut self, tokens: &[&'a str]) -> Option<&'a str> {
        let token = tokens.iter().find(|token| self.rest().starts_with(token.as_bytes()))?;
        self.at += token.len();
        Some(token)
    }

    /// Reports that what opens at `at` has no end.
    fn unclosed<T>(&self, at: usize) -> Checked<T> {
        let rest = &self.source[at..];
        let length = rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()).max(1);
        error(at, &rest[..length], "is never closed")
    }

    /// Passes blanks and a comment, and gives what follows them.
    fn next(&mut self) -> Option<u8> {
        while self.eat(&[" ", "\t", "\\\n"]).is_some() {}
        if self.peek() == Some(b'#') {
            self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
        }
        self.peek()
    }

    /// The same, over any number of lines.
    fn next_on_any_line(&mut self) -> Checked<Option<u8>> {
        while self.next() == Some(b'\n') {
            self.at += 1;
            for marker in std::mem::take(&mut self.documents) {
                let mut lines = self.source[self.at..].split_inclusive('\n');
                // Bash only warns of a document with no end.
                let end = lines.find(|line| line.trim_start_matches('\t').trim_end_matches('\n') == marker);
                self.at = crate::text::span_in(self.source, end.ok_or(None)?).end;
            }
        }
        Ok(self.peek())
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Checked) -> Checked {
        self.depth += 1;
        let checked = if self.depth > limits::NESTING { Err(None) } else { read(self) };
        self.depth -= 1;
        checked
    }

    /// Commands up to the end, or up to the bracket that closes the one at `opener`.
    fn list(&mut self, opener: Option<usize>) -> Checked {
        let mut list = List::default();
        while let Some(byte) = self.next() {
            let at = self.at;
            match byte {
                b'\n' => {
                    self.next_on_any_line()?;
                    list.begin(list.waiting);
                }
                b')' if opener.is_some() && list.open.is_empty() => {
                    self.at += 1;
                    return Ok(());
                }
                b')' => {
                    self.at += 1;
                    close(&mut list, at, ")", &["("])?;
                }
                b'(' => self.bracket(&mut list)?,
                b';' | b'|' | b'&' if !self.rest().starts_with(b"&>") => self.operator(&mut list)?,
                b'<' | b'>' | b'&' if self.rest().get(1) != Some(&b'(') => {
                    self.redirection()?;
                    (list.has_command, list.waiting) = (true, None);
                }
                _ => self.command_word(&mut list)?,
            }
        }
        match (list.open.last().map(|(_, at)| *at).or(opener), list.waiting) {
            (Some(at), _) => self.unclosed(at),
            (None, Some((operator, at))) => error(at, operator, "has no command after it"),
            (None, None) => Ok(()),
        }
    }

    fn operator(&mut self, list: &mut List<'a>) -> Checked {
        let at = self.at;
        let operator = self.eat(&[";;&", ";;", ";&", ";", "&&", "&", "||", "|&", "|"]).ok_or(None)?;
        match operator {
            ";;&" | ";;" | ";&" if list.is_in(&["case"]) => return self.patterns(list),
            ";;&" | ";;" | ";&" => return unexpected(at, operator),
            _ if !list.has_command => return unexpected(at, operator),
            ";" | "&" => list.begin(None),
            _ => list.begin(Some((operator, at))),
        }
        Ok(())
    }

    fn bracket(&mut self, list: &mut List<'a>) -> Checked {
        let at = self.at;
        if self.rest().starts_with(b"((") {
            self.arithmetic()?;
            list.end_compound();
            return Ok(());
        }
        self.at += 1;
        if self.next() == Some(b')') && list.words <= 1 {
            // A function's body follows.
            self.at += 1;
            list.begin(None);
        } else if list.words == 0 {
            list.open.push(("(", at));
            list.begin(None);
        } else {
            return unexpected(at, "(");
        }
        Ok(())
    }

    fn redirection(&mut self) -> Checked {
        let at = self.at;
        let operator =
            self.eat(&["<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">"]).ok_or(None)?;
        self.next();
        match self.word()? {
            "" => return error(at, operator, "has no file after it"),
            marker if matches!(operator, "<<" | "<<-") => self.documents.push(marker.replace(['\'', '"', '\\'], "")),
            _ => {}
        }
        Ok(())
    }

    fn command_word(&mut self, list: &mut List<'a>) -> Checked {
        let (at, word) = (self.at, self.word()?);
        // In `for name do`, no separator is needed.
        let may_be_keyword = list.words == 0 || word == "do" && list.words == 2 && list.is_in(&["for"]);
        match if may_be_keyword { word } else { "a word" } {
            "" | "coproc" => return Err(None),
            "{" if list.is_in(&["for"]) => return Err(None),
            // What follows may be data, or another language.
            name if ends_script(name) && self.depth == 0 && list.open.is_empty() && self.leaves(at) => {
                return Err(None);
            }
            "if" | "while" | "until" | "{" => {
                list.open.push((word, at));
                list.begin(Some((word, at)));
            }
            "for" | "select" => {
                list.open.push(("for", at));
                (list.words, list.has_command, list.waiting) = (1, true, None);
            }
            "then" => go_on(list, at, word, &["if", "elif"])?,
            "elif" | "else" => go_on(list, at, word, &["then"])?,
            "do" => go_on(list, at, word, &["for", "while", "until"])?,
            "fi" => close(list, at, word, &["then", "else"])?,
            "done" => close(list, at, word, &["do"])?,
            "esac" => close(list, at, word, &["case"])?,
            "}" => close(list, at, word, &["{"])?,
            "case" => self.case(list, at)?,
            "[[" => {
                self.test()?;
                list.end_compound();
            }
            "function" => {
                self.next();
                self.word()?;
                list.begin(None);
            }
            "!" | "time" | "-p" => list.end_compound(),
            _ => (list.words, list.has_command, list.waiting) = (list.words + 1, true, None),
        }
        Ok(())
    }

    /// Whether the `exit` or `exec` at `at` starts its line, and does more than redirect.
    fn leaves(&mut self, at: usize) -> bool {
        let is_exit = self.source[at..].starts_with("exit");
        let names_program = self.next().is_some_and(|byte| !byte.is_ascii_digit() && !b"<>&{".contains(&byte));
        (is_exit || names_program) && !self.source[..at].trim_end_matches(' ').ends_with(['&', '|'])
    }

    fn case(&mut self, list: &mut List<'a>, at: usize) -> Checked {
        self.next();
        self.word()?;
        self.next_on_any_line()?;
        if self.word()? != "in" {
            return error(at, "case", "has no `in`");
        }
        list.open.push(("case", at));
        self.patterns(list)
    }

    /// The patterns of one branch of a `case`, or its end.
    fn patterns(&mut self, list: &mut List<'a>) -> Checked {
        list.begin(None);
        if self.next_on_any_line()?.is_none() {
            return Ok(());
        }
        self.eat(&["("]);
        loop {
            self.next();
            let (at, word) = (self.at, self.word()?);
            if word == "esac" {
                return close(list, at, word, &["case"]);
            }
            self.next();
            match self.eat(&["|", ")"]) {
                Some(")") => return Ok(()),
                Some(_) => {}
                None if word.is_empty() => return Err(None),
                None => return error(at, word, "is no pattern of the `case` that is still open"),
            }
        }
    }

    /// What stands between `[[` and `]]`, which has a grammar of its own.
    fn test(&mut self) -> Checked {
        loop {
            self.next_on_any_line()?.ok_or(None)?;
            match self.word()? {
                "]]" => return Ok(()),
                // A regular expression may hold a `#` after a bracket.
                "" if self.rest().get(1) == Some(&b'#') => self.at += 2,
                "" => self.at += 1,
                _ => {}
            }
        }
    }
}

/// `keyword` begins the next part of the compound command, which must be in one of the parts `after`.
fn go_on<'a>(list: &mut List<'a>, at: usize, keyword: &'a str, after: &[&str]) -> Checked {
    let is_in_place = list.is_in(after) && list.waiting.is_none();
    match list.open.last_mut().filter(|_| is_in_place) {
        Some(open) => open.0 = keyword,
        None => return unexpected(at, keyword),
    }
    list.begin(Some((keyword, at)));
    Ok(())
}

fn close(list: &mut List<'_>, at: usize, keyword: &str, after: &[&str]) -> Checked {
    if !list.is_in(after) || list.waiting.is_some() {
        return unexpected(at, keyword);
    }
    list.open.pop();
    list.end_compound();
    Ok(())
}

/// A script that hands itself to another interpreter quotes `exec`, so that the other reads a string.
fn ends_script(word: &str) -> bool {
    matches!(word.trim_matches(['"', '\'', '\\']), "exit" | "exec")
}
