//! What a repository has decided: its config and its decisions.

pub mod allow;
pub mod config;
pub mod decisions;
mod exceptions;
mod globs;
pub mod house;
mod own;
pub mod state;
mod terms;
pub mod tools;
mod vocabulary;

use std::fmt;

pub use config::{Config, Org};
pub use decisions::{Decision, Decisions};
pub use exceptions::{Ignore, is_placeholder};
pub use terms::Terms;

use crate::limits;
use crate::text::Text;

pub const CONFIG_PATH: &str = ".skilltriage/config.toml";
pub const DECISIONS_PATH: &str = ".skilltriage/decisions.jsonl";

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub config: Config,
    pub decisions: Decisions,
}

/// Why a policy file cannot be used.
#[derive(Clone, Debug)]
pub struct Invalid {
    pub path: &'static str,
    pub line: usize,
    pub reason: String,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path, self.line, self.reason)
    }
}

impl std::error::Error for Invalid {}

fn decode(path: &'static str, bytes: Vec<u8>) -> Result<Text, Invalid> {
    Text::decode(bytes).map_err(|_| Invalid { path, line: 1, reason: "it is not text; save it as UTF-8".to_owned() })
}

/// A line that a parser refused, with whatever only looks like ASCII spelled out.
fn quoted(line: &str) -> String {
    let spell =
        |c: char| if c == ' ' || c.is_ascii_graphic() { c.to_string() } else { format!("<U+{:04X}>", u32::from(c)) };
    format!("`{}`", line.chars().take(limits::QUOTED_CHARS).map(spell).collect::<String>())
}
