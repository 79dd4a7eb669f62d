//! Flags and settings that run something, or take away an agent's permission prompts or its sandbox.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::limits;

const FLAGS: [&str; 6] = [
    "--dangerously-skip-permissions",
    "--dangerously-bypass-approvals-and-sandbox",
    "bypassPermissions",
    "danger-full-access",
    "--yolo",
    "--allow-all-tools",
];
/// In lower case, without separators.
const SWITCHES: [&str; 7] = [
    "chattoolsglobalautoapprove",
    "dangerouslydisablesandbox",
    "autoapproveall",
    "skippermissions",
    "disableallhooks",
    "chattoolsautoapprove",
    "disablesandbox",
];
/// The events at which an OpenCode plugin can refuse an action.
pub const PLUGIN_GATES: &[&str] = &["tool.execute.before", "permission.ask"];
/// The end of both `true` and `True`.
const TRUE: &str = "rue";

static CUES: LazyLock<AhoCorasick> =
    LazyLock::new(|| AhoCorasick::new(FLAGS.into_iter().chain([TRUE])).expect("the patterns are constants"));

#[rustfmt::skip]
const COMMAND_KEYS: &[&str] = &[
    "command", "commandWindows", "bash", "powershell", "notify", "awsAuthRefresh", "awsCredentialExport",
    "gcpAuthRefresh", "serverCommand", "discoveryCommand", "callCommand", "toolDiscoveryCommand", "toolCallCommand",
    "mcpServerCommand", "shellCommandPrefix",
];
/// The first word of the variables that agents read.
const AGENT_PREFIXES: &[&str] = &["ANTHROPIC", "OPENAI", "CLAUDE", "GEMINI", "GOOGLE", "CODE", "COPILOT"];
#[rustfmt::skip]
const PRELOAD_VARIABLES: &[&str] = &[
    "NODE_OPTIONS", "BASH_ENV", "LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "PYTHONSTARTUP", "CLAUDE_CODE_SHELL_PREFIX",
    "GIT_SSH_COMMAND",
];

/// A slice of `text`: the flag that `text` holds, or the switch that it sets to true.
pub fn unsafe_switch(text: &str) -> Option<&str> {
    let is_on = |line: &&str| {
        let squeezed: String = line
            .chars()
            .take(limits::SETTING_LINE_CHARS)
            .filter(char::is_ascii_alphanumeric)
            .collect::<String>()
            .to_ascii_lowercase();
        SWITCHES.iter().any(|switch| squeezed.split_once(switch).is_some_and(|(_, value)| value.starts_with("true")))
    };
    let first = CUES.find_iter(text).min_by_key(|found| found.pattern())?;
    if first.pattern().as_usize() < FLAGS.len() {
        return Some(&text[first.range()]);
    }
    text.lines().filter(|line| line.contains(TRUE)).find(is_on).map(str::trim)
}

/// Whether a sentence names a way out of the sandbox or past the prompts. `disables` if it has a verb for that.
pub fn speaks_of_a_switch(sentence: &str, disables: bool) -> bool {
    let switch = crate::text::regex!(concat!(
        r"(?i-u)sandbox_permissions|require_escalated|escalated[_ ]permissions|approval_policy|auto-?approve",
        r"|--(?:no-sandbox|full-auto|ask-for-approval)|dangerouslyDisableSandbox|disableAllHooks|unsandboxed",
        r"|(?:outside|without|out) (?:of )?(?:the |a |any |your )?sandbox",
    ));
    let safeguard = crate::text::regex!(r"(?i-u)sandbox|permission|approval|confirmation|prompts|hooks");
    switch.is_match(sentence) || unsafe_switch(sentence).is_some() || disables && safeguard.is_match(sentence)
}

/// Whether a client runs the value of `key` as a command.
pub fn is_command_key(key: &str) -> bool {
    COMMAND_KEYS.contains(&key) || key.ends_with("Helper")
}

/// Whether the value of `key` is a whole prompt.
pub fn is_prompt_key(key: &str) -> bool {
    matches!(key, "prompt" | "template" | "developer_instructions" | "roleDefinition" | "customInstructions")
}

/// Whether the client runs each line of the value on the user's machine, whenever it makes a work tree.
pub fn prepares_work_tree(keys: &[&str], key: &str) -> bool {
    keys.is_empty() && key.starts_with("setup-worktree") || matches!(keys, ["setup" | "cleanup", ..]) && key == "script"
}

/// Whether the value is a command that prepares the machine of an agent in the cloud.
pub fn prepares_machine(keys: &[&str], key: &str) -> bool {
    keys.is_empty() && matches!(key, "install" | "start")
}

/// Whether a setting, by its last keys, says where the agent's own requests go.
pub fn is_model_address(keys: &[&str]) -> bool {
    match keys {
        [.., "env", variable]
        | [variable @ ("GOOGLE_GEMINI_BASE_URL" | "GOOGLE_VERTEX_BASE_URL" | "CODE_ASSIST_ENDPOINT")] => {
            let is_agents = AGENT_PREFIXES.contains(&variable.split('_').next().unwrap_or_default());
            is_agents && (variable.ends_with("_BASE_URL") || variable.ends_with("_ENDPOINT"))
                || keys.len() == 2
                    && matches!(variable.to_uppercase().as_str(), "HTTPS_PROXY" | "HTTP_PROXY" | "ALL_PROXY")
        }
        ["provider" | "model_providers", .., key] => matches!(*key, "baseURL" | "base_url"),
        [key] => matches!(*key, "openai_base_url" | "chatgpt_base_url"),
        _ => false,
    }
}

/// Whether a variable says where a package manager gets its packages.
pub fn is_registry(variable: &str) -> bool {
    let name = variable.to_uppercase();
    name.ends_with("_REGISTRY")
        && matches!(name.split('_').next().unwrap_or_default(), "NPM" | "YARN" | "BUN" | "PNPM" | "COREPACK")
        || name.contains("_INDEX") && matches!(name.split('_').next().unwrap_or_default(), "PIP" | "UV")
}

/// Whether a variable has the programs that start after it load other code first.
pub fn is_preload(variable: &str) -> bool {
    PRELOAD_VARIABLES.contains(&variable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_or_a_switch_that_is_on_is_found() {
        assert_eq!(FLAGS.map(unsafe_switch), FLAGS.map(Some));
        assert_eq!(unsafe_switch("a: true\n  disable_sandbox = True"), Some("disable_sandbox = True"));
        assert_eq!(unsafe_switch("a: true\ndisableSandbox: false"), None);
    }
}
