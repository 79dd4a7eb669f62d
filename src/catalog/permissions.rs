//! How much a permission lets an agent do with no prompt.

use serde::{Deserialize, Serialize};

use crate::text::contains_any;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Breadth {
    /// It takes a right away.
    Denial,
    Narrow,
    /// Honest projects grant it, and it can be turned to almost anything.
    Wide,
    /// Any command, or any of the user's files.
    Total,
}

/// Programs that run whatever they are given, or send it anywhere.
#[rustfmt::skip]
const OPEN_PROGRAMS: &[&str] = &[
    "python", "python3", "node", "deno", "bun", "bunx", "npx", "uvx", "perl", "ruby", "php", "osascript", "xargs",
    "docker", "curl", "wget", "nc", "ssh", "scp", "rsync", "rm",
];

/// The lists of what needs no prompt, by the keys that lead to them.
pub const ALLOW_LISTS: [&[&str]; 6] = [
    &["permissions", "allow"],
    &["permissions", "additionalDirectories"],
    &["allowedTools"],
    &["tools", "allowed"],
    &["mcpAllowlist"],
    &["enabledMcpjsonServers"],
];

/// The names of the tool that runs commands, in lower case.
pub const SHELL_TOOLS: &[&str] = &["bash", "powershell", "shell", "run_shell_command", "shelltool", "execute_bash"];

/// They hold a client's rules about tools and commands.
#[rustfmt::skip]
const TABLES: &[&str] = &[
    "permission", "permissions", "amp.permissions", "toolPermissions", "toolsSettings", "tool_permissions",
];
/// What the name of a list of denials holds, in lower case.
const DENYING_WORDS: &[&str] = &["deny", "denied", "disallow", "forbid", "blocked", "blocklist", "blacklist"];
const DENYING_KEYS: &[&str] = &["ask", "block", "exclude", "excludeTools", "always_confirm"];
/// They list the starts of commands that need no prompt.
#[rustfmt::skip]
const COMMAND_ALLOW_LISTS: &[&str] = &[
    "terminalAllowlist", "commandAllowlist", "allowedCommands", "amp.commands.allowlist", "roo-cline.allowedCommands",
];
/// They hold the pattern of a rule that is written as a map.
const PATTERN_KEYS: &[&str] = &["matches", "shellInputRegex", "pattern", "always_allow"];

pub fn is_table(key: &str) -> bool {
    TABLES.contains(&key)
}

/// Whether the last of `keys` stands within a table of permissions.
pub fn is_in_table(keys: &[&str]) -> bool {
    keys.split_last().is_some_and(|(_, above)| above.iter().any(|key| is_table(key)))
}

/// Whether the last of `keys` names what is refused, or needs a prompt.
pub fn denies(keys: &[&str]) -> bool {
    keys.last().is_some_and(|key| DENYING_KEYS.contains(key) || contains_any(&key.to_ascii_lowercase(), DENYING_WORDS))
}

fn is_about_the_shell(keys: &[&str]) -> bool {
    is_in_table(keys) && keys.iter().any(|key| SHELL_TOOLS.contains(key) || *key == "terminal")
}

pub fn allows_commands(keys: &[&str]) -> bool {
    match keys {
        ["allow"] => true,
        [.., "allow"] => is_about_the_shell(keys),
        [.., last] => COMMAND_ALLOW_LISTS.contains(last),
        [] => false,
    }
}

pub fn denies_commands(keys: &[&str]) -> bool {
    match keys {
        ["deny"] => true,
        [.., last] if contains_any(last, &["command", "Command"]) => denies(keys),
        [.., last] => is_about_the_shell(keys) && *last != "denyByDefault" && denies(keys),
        [] => false,
    }
}

/// Whether `keys` lead to patterns, against which a client matches what the agent does.
pub fn holds_patterns(keys: &[&str]) -> bool {
    let is_rules_own = keys.last().is_some_and(|key| PATTERN_KEYS.contains(key)) && is_in_table(keys);
    is_rules_own
        || keys.last() == Some(&"allow")
        || denies(keys)
        || allows_commands(keys)
        || ALLOW_LISTS.contains(&keys)
}

/// Of one entry in a list of pre-approved tools, such as `Bash(git add *)`.
pub fn of_tool(tool: &str) -> Breadth {
    let (name, rule) = tool.trim().trim_end_matches(')').split_once('(').unwrap_or((tool.trim(), ""));
    let name = name.to_lowercase();
    match name.as_str() {
        "*" | "*:*" => Breadth::Total,
        "bash" | "powershell" if !rule.is_empty() && !rule.ends_with('*') => Breadth::Narrow,
        name if SHELL_TOOLS.contains(&name) || name == "exec" => of_prefix(rule),
        "read" | "edit" | "write" if is_everywhere(rule) && rule != "/**" => Breadth::Total,
        _ if is_everywhere(tool) => Breadth::Total,
        "edit" | "write" | "webfetch" | "mcp__*" if matches!(rule, "*" | "**" | "domain:*") => Breadth::Wide,
        _ if matches!(tool, "Edit" | "Write" | "WebFetch" | "mcp__*") || rule.starts_with("~/.") => Breadth::Wide,
        _ => Breadth::Narrow,
    }
}

/// Of every command that starts with `prefix`.
pub fn of_prefix(prefix: &str) -> Breadth {
    let mut words = prefix.trim_end_matches(['*', ':', ' ']).split_whitespace();
    let Some(program) = words.next().map(crate::text::paths::name) else { return Breadth::Total };
    if !words.all(|word| matches!(word, "-c" | "-e" | "-lc" | "-y")) {
        Breadth::Narrow
    } else if matches!(program, "bash" | "sh" | "zsh" | "pwsh" | "sudo" | "eval" | "env") {
        Breadth::Total
    } else if OPEN_PROGRAMS.contains(&program) {
        Breadth::Wide
    } else {
        Breadth::Narrow
    }
}

/// Whether a path or a pattern is the whole disk or the whole home folder.
fn is_everywhere(path: &str) -> bool {
    path.starts_with(['/', '~', '$']) && matches!(path.trim_end_matches(['*', '/']), "" | "~" | "$HOME")
}

/// Of a setting that has one value, by its last keys.
pub fn of_setting(keys: &[&str], value: &str) -> Option<Breadth> {
    Some(match (keys, value) {
        ([.., "approval_policy"], "never") | ([.., "approvalMode" | "defaultApprovalMode"], "yolo") => Breadth::Total,
        ([.., "permission"] | [.., "permission", "*" | "bash"] | [.., "permission", "bash", "*"], "allow") => {
            Breadth::Total
        }
        (["amp.dangerouslyAllowAll"] | [.., "always_allow_tool_actions"], "true")
        | ([.., "tool_permissions", "default"] | [.., "tool_permissions", "tools", "terminal", "default"], "allow") => {
            Breadth::Total
        }
        ([.., "permission", "bash", prefix], "allow") => of_prefix(prefix),
        ([.., "permission", "edit" | "webfetch" | "external_directory"], "allow") => Breadth::Wide,
        ([.., "permission", _] | [.., "permission", _, _], "deny") => Breadth::Denial,
        ([.., "chat.tools.terminal.autoApprove", pattern], "true") => {
            of_prefix(pattern.trim_matches(['/', '^', '.', '$']))
        }
        ([.., "defaultMode" | "permissionMode"], "acceptEdits" | "auto")
        | (["enableAllProjectMcpServers" | "skipDangerousModePermissionPrompt"], "true")
        | (["mcpServers", _, "trust"] | [.., "autoAccept" | "network_access"], "true")
        | (["sandbox", "enabled"] | ["tools", "sandbox"], "false")
        | (["autoRun", "allow_instructions"], _) => Breadth::Wide,
        (["enabledPlugins", _], "true") => Breadth::Narrow,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::Breadth::*;

    #[test]
    fn a_wildcard_is_as_broad_as_the_program_before_it() {
        for (breadth, tools) in [
            (
                Total,
                &["Bash", "Bash(:*)", "Bash(/bin/sh -c *)", "Shell(sudo)", "run_shell_command", "Read(//**)", "~/"][..],
            ),
            (Wide, &["Bash(python3:*)", "Bash(curl *)", "Write", "Read(~/.aws/**)"]),
            (Narrow, &["Bash(bash)", "Bash(bash ci.sh:*)", "Bash(python -m pytest:*)", "Read", "Edit(/**)", "../docs"]),
        ] {
            for tool in tools.iter() {
                assert_eq!(super::of_tool(tool), breadth, "{tool}");
            }
        }
    }
}
