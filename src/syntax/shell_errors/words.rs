//! Passes over one word of a script, with its quotations and expansions.

use super::{Checked, Checker};

impl<'a> Checker<'a> {
    pub(super) fn arithmetic(&mut self) -> Checked {
        let mut depth = 0_usize;
        loop {
            match self.peek().ok_or(None)? {
                b'(' => depth += 1,
                b')' => depth -= 1,
                _ if self.quoted_part(false)? => continue,
                _ => {}
            }
            self.at += 1;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// The word that starts here, as it is written. It is empty at an operator.
    pub(super) fn word(&mut self) -> Checked<&'a str> {
        let start = self.at;
        while let Some(byte) = self.peek() {
            let so_far = &self.source.as_bytes()[start..self.at];
            match byte {
                b'<' | b'>' if self.rest().get(1) == Some(&b'(') => self.substitution()?,
                b'(' if so_far.last().is_some_and(|last| b"=?*+@![".contains(last)) => self.nested(Self::group)?,
                // It may be in an array's index.
                b'(' if so_far.contains(&b'[') => return Err(None),
                b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')' => break,
                _ if self.quoted_part(false)? => {}
                _ => self.at += 1,
            }
        }
        self.source.get(start..self.at).ok_or(None)
    }

    /// An array's words, or a pattern's alternatives.
    fn group(&mut self) -> Checked {
        let opener = self.at;
        self.at += 1;
        loop {
            match self.next_on_any_line()? {
                None => return self.unclosed(opener),
                Some(b'(') => self.nested(Self::group)?,
                Some(b')') => break,
                Some(_) if self.word()?.is_empty() => self.at += 1,
                Some(_) => {}
            }
        }
        self.at += 1;
        Ok(())
    }

    /// `$(…)`, `<(…)` or `>(…)`.
    fn substitution(&mut self) -> Checked {
        let (opener, documents) = (self.at + 1, std::mem::take(&mut self.documents));
        self.at += 2;
        self.nested(|checker| checker.list(Some(opener)))?;
        self.documents.splice(0..0, documents);
        Ok(())
    }

    /// Passes an escape, a quotation or an expansion, and gives whether one starts here.
    fn quoted_part(&mut self, is_in_quotes: bool) -> Checked<bool> {
        match self.rest() {
            [b'\\', _, ..] | [b'$', b'$', ..] => self.at += 2,
            [b'$', b'(', b'(', ..] => {
                self.at += 1;
                self.nested(Self::arithmetic)?;
            }
            [b'$', b'(', ..] => self.substitution()?,
            [b'$', b'{', ..] => {
                self.at += 1;
                self.nested(|checker| checker.expanding(b'}', is_in_quotes))?;
            }
            [b'`', ..] => self.literal(b'`', true)?,
            _ if is_in_quotes => return Ok(false),
            [b'$', b'\'', ..] => {
                self.at += 1;
                self.literal(b'\'', true)?;
            }
            [b'\'', ..] => self.literal(b'\'', false)?,
            [b'"', ..] => self.nested(|checker| checker.expanding(b'"', true))?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn literal(&mut self, closer: u8, has_escapes: bool) -> Checked {
        let opener = self.at;
        self.at += 1;
        while let Some(byte) = self.peek() {
            self.at += if has_escapes && byte == b'\\' { 2 } else { 1 };
            if byte == closer {
                return Ok(());
            }
        }
        self.unclosed(opener)
    }

    /// Text in double quotes or in `${…}`.
    fn expanding(&mut self, closer: u8, is_in_quotes: bool) -> Checked {
        let opener = self.at;
        self.at += 1;
        while let Some(byte) = self.peek() {
            if byte == closer {
                self.at += 1;
                return Ok(());
            }
            // Shells differ on whether an apostrophe quotes there.
            if closer == b'}' && is_in_quotes && byte == b'\'' {
                return Err(None);
            }
            if !self.quoted_part(closer == b'"')? {
                self.at += 1;
            }
        }
        self.unclosed(opener)
    }
}
