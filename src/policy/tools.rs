//! Tools in one spelling, which is Claude Code's, so that one list holds for every client.

use serde::Deserialize;

use crate::text::words::fits;

const BASH: &str = "Bash";

/// Each tool, and what other clients call it, in lower case.
const SYNONYMS: &[(&str, &[&str])] = &[
    (BASH, &["shell", "run_shell_command", "shelltool"]),
    ("Read", &["read_file", "read_many_files", "readfiletool"]),
    ("Write", &["write_file", "writefiletool"]),
    ("Edit", &["replace", "edittool"]),
    ("Glob", &["globtool"]),
    ("Grep", &["grep_search", "search_file_content", "greptool"]),
    ("WebFetch", &["web_fetch", "webfetchtool"]),
    ("WebSearch", &["google_web_search", "web_search"]),
];

/// With one of these a command line goes on to another command, or a path leaves its folder.
const ESCAPES: &[&str] = &["&", "|", ";", "`", "$(", "<(", ">(", "\n", "../", "..\\", "…"];

/// A tool, perhaps with a rule in brackets. `*` stands for any text.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
pub(super) struct Tool(String);

impl TryFrom<String> for Tool {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let (name, rule) = parts(written.trim());
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-*.:/".contains(c));
        if !is_name || rule.is_some() && !written.trim().ends_with(')') {
            return Err(format!("`{written}` is not one tool; write one like `Read` or `Bash(git *)`"));
        }
        Ok(Self(canonical(&written)))
    }
}

impl Tool {
    /// Whether all that the canonical `grant` lets through, this does too.
    pub(super) fn covers(&self, grant: &str) -> bool {
        let ((name, rule), (granted, granted_rule)) = (parts(&self.0), parts(grant));
        let (name, granted) = (name.to_lowercase(), granted.to_lowercase());
        let is_whole_server = name.strip_prefix("mcp__").is_some_and(|server| !server.contains("__"));
        let is_named = fits(&granted, &name) || is_whole_server && fits(&granted, &format!("{name}__*"));
        is_named && rule.is_none_or(|rule| granted_rule.is_some_and(|granted| fits_line(granted, rule)))
    }
}

fn parts(tool: &str) -> (&str, Option<&str>) {
    match tool.split_once('(') {
        Some((name, rule)) => (name.trim_end(), Some(rule.strip_suffix(')').unwrap_or(rule))),
        None => (tool, None),
    }
}

/// Whether `line` fits `pattern`, without a `*` standing for a second command or for a way out of a folder.
pub(super) fn fits_line(line: &str, pattern: &str) -> bool {
    let escapes = ESCAPES.iter().any(|mark| line.matches(mark).count() > pattern.matches(mark).count());
    pattern == "*" || !escapes && (fits(line, pattern) || pattern.strip_suffix(" *") == Some(line))
}

/// An entry of any client's list of tools. `Shell(git)` and `Bash(git:*)` are both `Bash(git *)`.
pub fn canonical(written: &str) -> String {
    let (name, rule) = parts(written.trim());
    let lower = name.to_lowercase();
    let known = SYNONYMS.iter().find(|(own, others)| own.eq_ignore_ascii_case(name) || others.contains(&&*lower));
    let tool = known.map_or(name, |(own, _)| own);
    let rule = Vec::from_iter(rule.unwrap_or_default().split_whitespace()).join(" ");
    match rule.strip_suffix(":*") {
        _ if matches!(&*rule, "" | "*" | ":*") => tool.to_owned(),
        Some(prefix) if tool == BASH => commands_after(prefix),
        Some(server) if lower == "mcp" => of_server(server, "*"),
        _ if lower == "mcp"
            && let Some((server, tool)) = rule.split_once(':') =>
        {
            of_server(server, tool)
        }
        // Claude Code takes a rule with no wildcard as one exact command. The other clients take it as a prefix.
        _ if tool == BASH && lower != "bash" && !rule.ends_with('*') => commands_after(&rule),
        _ => format!("{tool}({rule})"),
    }
}

/// Every command that starts with the words of `prefix`.
pub fn commands_after(prefix: &str) -> String {
    match prefix.trim() {
        "" => BASH.to_owned(),
        prefix => format!("{BASH}({prefix} *)"),
    }
}

/// A tool of an MCP server.
pub fn of_server(server: &str, tool: &str) -> String {
    format!("mcp__{server}__{tool}")
}
