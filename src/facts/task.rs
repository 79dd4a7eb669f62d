//! The parts of a file that are run by name: a Makefile's targets, a justfile's recipes and a package's scripts.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::text::words::fits;
use crate::text::{Span, UNKNOWN};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// `*` stands for any text.
    pub name: CompactString,
    /// The tasks that run with it.
    pub needs: Vec<CompactString>,
    /// The facts and uses that start here are its own.
    pub spans: Vec<Span>,
}

impl Task {
    /// The name of what runs when none is named.
    pub const DEFAULT: &str = "";
    /// The name of what runs whichever is named.
    pub const ALWAYS: &str = "*";

    /// A name as it is written, as a pattern. With a part that is not known, it may be any that fits.
    pub fn pattern(name: &str) -> CompactString {
        match name.find(['$', UNKNOWN]) {
            Some(at) => [&name[..at], "*"].concat().into(),
            None => name.replace('%', "*").into(),
        }
    }

    /// `name` may hold `*` too, where a part of it is not known.
    pub fn is_called(&self, name: &str) -> bool {
        fits(name, &self.name) || fits(&self.name, name)
    }
}
