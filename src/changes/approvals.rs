//! What a grant lets the agent do with no prompt, in one spelling for every client.

use super::fields::EMPTY_LIST;
use super::outline::Field;
use crate::catalog::keys::Effect;
use crate::catalog::permissions;
use crate::policy::tools::{canonical, commands_after, of_server};

const EVERY_TOOL: &str = "*";
const TERMINAL: &str = "chat.tools.terminal.autoApprove";

impl Field {
    /// `None` if it pre-approves no tool. A mode that never asks pre-approves them all.
    pub fn pre_approved(&self) -> Option<String> {
        let keys: Vec<&str> = self.keys.iter().map(String::as_str).collect();
        let value = self.value.text.as_str();
        Some(match (keys.as_slice(), value) {
            ([.., "defaultMode" | "permissionMode" | "--permission-mode"], "bypassPermissions")
            | ([.., "approval_policy"], "never")
            | ([.., "approvalMode" | "defaultApprovalMode"], "yolo")
            | ([.., "chat.tools.global.autoApprove" | "chat.tools.autoApprove"], "true")
            | ([.., "amp.dangerouslyAllowAll" | "always_allow_tool_actions"], "true")
            | ([.., "tool_permissions", "default"], "allow")
            | ([.., "permission"], "allow") => EVERY_TOOL.to_owned(),
            ([.., "defaultMode" | "permissionMode"], "acceptEdits")
            | ([.., "approvalMode" | "defaultApprovalMode"], "auto_edit") => "Edit".to_owned(),
            ([.., "permission", tool], "allow") => canonical(tool),
            ([.., "permission", tool, rule], "allow") => canonical(&format!("{tool}({rule})")),
            // What a regular expression lets through is not worked out, so a list must hold it just as it is.
            ([.., TERMINAL, pattern] | [.., TERMINAL, pattern, "approve"], "true") => {
                if pattern.starts_with('/') {
                    format!("Bash({pattern})")
                } else {
                    commands_after(pattern)
                }
            }
            (["mcpServers", server, "trust"], "true") => of_server(server, EVERY_TOOL),
            _ if self.effect != Some(Effect::PreApproves) || value.is_empty() || value == EMPTY_LIST => return None,
            ([.., "additionalDirectories" | "enabledMcpjsonServers"], _) => return None,
            (["prefix_rule"], prefix) => commands_after(prefix),
            (keys, prefix) if permissions::allows_commands(keys) => commands_after(prefix.trim_end_matches([' ', '*'])),
            (["mcpAllowlist"], tool) => canonical(&format!("Mcp({tool})")),
            ([.., server, "autoApprove" | "alwaysAllow"], tool) => of_server(server, tool),
            (_, tool) => canonical(tool),
        })
    }
}
