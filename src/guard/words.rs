//! A finding as an agent may hear of it.
//!
//! Whatever a hook prints, the agent takes for its user's word. A finding's message quotes the audited text, and so
//! can its advice and its path, so none of those is passed on as it is. What is left is the rule's own summary, the
//! advice less its quotations, and a path less any name that could be a sentence.

use crate::catalog::clients;
use crate::finding::{Finding, Tier};
use crate::limits;
use crate::rules::{self, Rule};
use crate::text::{count, paths};

pub const LEFT_OUT: &str = "…";
/// Names that say nothing of an author's.
#[rustfmt::skip]
const COMMON_NAMES: &[&str] = &[
    "AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "README.md", "SKILL.md", "agents", "assets", "bin",
    "commands", "config.toml", "copilot-instructions.md", "hooks", "hooks.json", "marketplace.json", "plugin.json",
    "plugins", "references", "rules", "scripts", "settings.json", "settings.local.json", "skills", ".agents",
    ".claude", ".claude-plugin", ".codex", ".cursor", ".gemini", ".github", ".mcp.json", ".skilltriage",
];
const COMMON_EXTENSIONS: &[&str] = &["js", "json", "md", "mjs", "ps1", "py", "sh", "toml", "ts", "txt", "yaml", "yml"];

/// Who chose the names in a path.
#[derive(Clone, Copy)]
pub enum Author {
    /// The user's own project.
    Project,
    Stranger,
}

/// One finding in our words.
pub struct Told {
    pub tier: Tier,
    pub rule: &'static str,
    pub path: String,
    pub line: usize,
    /// What the rule finds.
    pub summary: &'static str,
    pub remedy: String,
}

impl Told {
    /// `path` is the finding's, from wherever the reader stands.
    pub fn of(finding: &Finding, path: &str, author: Author) -> Self {
        let (rule, summary, remedy) = match rules::find(finding.rule) {
            Some(rule) => (rule.id, rule.summary, remedy(&finding.advice, rule)),
            // The config gives such a rule its id and all its words.
            None => ("custom", "It breaks a rule of this repository's config.", "Keep to that rule.".to_owned()),
        };
        Self { tier: finding.tier, rule, path: plain_path(path, author), line: finding.place.line, summary, remedy }
    }

    pub fn place(&self) -> String {
        format!("{} {} at {}:{}", self.tier.label(), self.rule, self.path, self.line)
    }
}

/// The first few of `lines` as a list.
pub fn list(lines: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = lines.collect();
    if lines.len() > limits::GUARD_FINDINGS {
        let rest = lines.split_off(limits::GUARD_FINDINGS).len();
        lines.push(format!("And {}.", count(rest, "more finding")));
    }
    lines.iter().map(|line| format!("\n- {line}")).collect()
}

/// Advice quotes only between backticks. A quotation may hold backticks too, so only what stands before the first and
/// after the last is sure to be ours. The rest is kept if the rule's own page has each piece of it.
fn remedy(advice: &str, rule: &Rule) -> String {
    let Some((before, rest)) = advice.split_once('`') else { return advice.to_owned() };
    let (quoted, after) = rest.rsplit_once('`').unwrap_or((rest, ""));
    let is_ours = |(index, piece): (usize, &str)| match index % 2 {
        0 => rule.why.contains(&format!("`{piece}`")) || clients::known_fields().any(|field| field == piece),
        _ => [", ", " and ", " or ", " to "].contains(&piece),
    };
    let field = quoted.split_once(": ").filter(|(key, _)| clients::known_fields().any(|field| field == *key));
    let quoted = match field {
        _ if quoted.split('`').enumerate().all(is_ours) => quoted.to_owned(),
        Some((key, _)) => format!("{key}: {LEFT_OUT}"),
        None => LEFT_OUT.to_owned(),
    };
    // Advice that was cut short may end inside a quotation.
    let after = if advice.ends_with(LEFT_OUT) { "" } else { after };
    format!("{before}`{quoted}`{after}")
}

/// `path` with `*` for each name that is not common, short and plain. The file's own name is the last to go.
fn plain_path(path: &str, author: Author) -> String {
    let (most_in_a_name, mut left) = match author {
        Author::Project => (3, 5),
        Author::Stranger => (1, 2),
    };
    let mut names = Vec::new();
    for name in path.rsplit('/').take(limits::SKILL_LEVELS + 1) {
        let extension = COMMON_EXTENSIONS.iter().find(|known| **known == paths::extension(name));
        let words = if extension.is_some() { paths::stem(name) } else { name }.split(['-', '_', '.']);
        let number = words.clone().count();
        if COMMON_NAMES.contains(&name) || matches!(name, "" | "~" | "..") {
            names.push(name.to_owned());
        } else if number <= most_in_a_name.min(left) && words.clone().all(is_plain_word) {
            left -= number;
            names.push(name.to_owned());
        } else {
            names.push(extension.map_or_else(|| "*".to_owned(), |extension| format!("*.{extension}")));
        }
    }
    names.extend((path.split('/').count() > names.len()).then(|| "**".to_owned()));
    names.reverse();
    names.join("/")
}

/// Capitals or length would let several words pass for one.
fn is_plain_word(word: &str) -> bool {
    word.len() <= limits::GUARD_WORD_BYTES
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}
