//! Reads `[[ … ]]`, within which `&&`, `||`, brackets, `<` and `>` join and compare words, and start no command.

use super::{Command, Parser, Word};
use crate::catalog::programs::{Program, Role};
use crate::syntax::programs::program_name;

const COMPARISONS: &[&str] = &["-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"];

/// Whether a script's first line asks for a shell that need not have `[[`. Such a one runs what follows `||`.
pub(super) fn is_for_plain_sh(source: &str) -> bool {
    let shebang = source.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
    shebang.split_whitespace().any(|word| matches!(program_name(word).as_str(), "sh" | "dash"))
}

impl Parser<'_> {
    /// Adds the words of the conditional that starts here. If none does, nothing is read.
    pub(super) fn conditional(&mut self, command: &mut Command, closer: u8) -> bool {
        let opens = self.rest().strip_prefix("[[").is_some_and(|rest| rest.starts_with(char::is_whitespace));
        if !opens || self.conditionals_left == 0 {
            return false;
        }
        // A try that fails is paid for, or each level of nesting would double the work.
        self.conditionals_left -= 1;
        let start = (self.at, self.resume);
        let Some(mut words) = self.conditional_words(closer) else {
            (self.at, self.resume) = start;
            return false;
        };
        self.conditionals_left += 1;
        command.words.append(&mut words);
        true
    }

    /// From `[[` to `]]`, without what joins the tests.
    fn conditional_words(&mut self, closer: u8) -> Option<Vec<Word>> {
        let (mut words, mut brackets) = (vec![self.word(closer)], 0_usize);
        loop {
            self.skip_to_token();
            if self.eat("(") {
                brackets += 1;
                continue;
            }
            if self.eat("! ") || self.rest().starts_with("!(") && self.eat("!") {
                continue;
            }
            self.test(&mut words, closer)?;
            self.skip_to_token();
            while brackets > 0 && self.eat(")") {
                brackets -= 1;
                self.skip_to_token();
            }
            if brackets == 0 && self.rest().starts_with("]]") {
                words.push(self.word(closer));
                return Some(words);
            }
            if !(self.eat("&&") || self.eat("||")) {
                return None;
            }
        }
    }

    /// One word, an operator and a word, or two words with an operator between them.
    fn test(&mut self, words: &mut Vec<Word>, closer: u8) -> Option<()> {
        let first = self.operand(closer).filter(|word| !names_program(word))?;
        let is_unary = first.literal().is_some_and(|text| text.len() == 2 && text.starts_with('-'));
        words.push(first);
        self.skip_blanks();
        let ahead = &self.rest()[..self.rest().floor_char_boundary("-eq ".len())];
        let operator = ahead.split([' ', '\t', '\n']).next().unwrap_or_default();
        let second = if is_unary {
            self.operand(closer)?
        } else if matches!(operator, "=" | "==" | "!=" | "=~") {
            self.at += operator.len();
            self.pattern(closer, operator == "=~")
        } else if matches!(operator, "<" | ">") || COMPARISONS.contains(&operator) {
            self.at += operator.len();
            self.operand(closer)?
        } else {
            return Some(());
        };
        words.push(second);
        Some(())
    }

    fn operand(&mut self, closer: u8) -> Option<Word> {
        self.skip_blanks();
        self.words += 1;
        let starts_word = self.peek().is_some_and(|byte| !b"\n;&|()".contains(&byte));
        (starts_word && !self.rest().starts_with("]]") && !self.is_past_limit()).then(|| self.word(closer))
    }

    /// A pattern may hold anything in brackets, and a regular expression a `|` anywhere.
    fn pattern(&mut self, closer: u8, is_regex: bool) -> Word {
        self.skip_blanks();
        let (mut pattern, mut brackets) = (Word { parts: Vec::new(), span: self.at..self.at }, 0_usize);
        while let Some(byte) = self.peek().filter(|&byte| byte != b'\n') {
            match byte {
                b'(' => brackets += 1,
                b')' if brackets > 0 => brackets -= 1,
                b'|' if is_regex => {}
                _ if !b" \t\r;&|<>)".contains(&byte) => {
                    pattern.parts.append(&mut self.word(closer).parts);
                    continue;
                }
                _ if brackets == 0 => break,
                _ => {}
            }
            pattern.push(self.take_char());
        }
        pattern.span.end = self.at;
        pattern
    }

    /// A conditional may go on over several lines, with comments.
    fn skip_to_token(&mut self) {
        loop {
            self.skip_blanks();
            match self.peek() {
                Some(b'\n') => self.newline(),
                Some(b'#') => _ = self.take_while(|byte| byte != b'\n'),
                _ => return,
            }
        }
    }
}

/// A script with no first line to say so may still be given to a shell that lacks `[[`, which would start this.
fn names_program(word: &Word) -> bool {
    word.literal().is_some_and(|text| text.contains('/') || Program::named(text).role != Role::Unknown)
}
