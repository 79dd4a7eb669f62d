//! The tools that a skill's frontmatter pre-approves.

use crate::syntax::data::Node;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::Span;

/// Each entry of `allowed-tools`.
pub fn allowed_tools(front: &Frontmatter) -> Vec<(&str, Span)> {
    front.fields.get("allowed-tools").map(tools_in).unwrap_or_default()
}

/// Each entry of a list of tools. Spaces and commas part them, except inside brackets.
pub fn tools_in(list: &Node) -> Vec<(&str, Span)> {
    let mut tools = Vec::new();
    for item in list.items() {
        let mut depth = 0_usize;
        let parts = item.as_str().unwrap_or_default().split(|c: char| {
            depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            depth == 0 && (c == ',' || c.is_whitespace())
        });
        tools.extend(parts.filter(|tool| !tool.is_empty()).map(|tool| (tool, item.span.clone())));
    }
    tools
}

/// Whether a pre-approved tool can run any command.
pub fn is_unrestricted(tool: &str) -> bool {
    let (name, rule) = tool.trim_end_matches(')').split_once('(').unwrap_or((tool, ""));
    let program = rule.trim_end_matches(['*', ':', ' ']);
    tool == "*"
        || matches!(name.to_lowercase().as_str(), "bash" | "powershell" | "shell")
            && (program.is_empty()
                || rule.ends_with('*') && matches!(program, "bash" | "sh" | "zsh" | "sudo" | "eval" | "env"))
}
