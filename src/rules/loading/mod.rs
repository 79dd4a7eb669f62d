//! What a client silently fails to load: settings, hooks, servers, plugins, commands, subagents and rules.

mod config_invalid;
mod file_misplaced;
mod hook_commands;
mod hook_event_unknown;
mod hook_reply_discarded;
mod hook_variable_unset;
mod instructions_truncated;
mod key_repeated;
mod marketplace;
mod marketplace_disagrees;
mod marketplace_entry_missing;
mod marketplace_omits_plugin;
mod outcome;
mod part;
mod plugin_path_missing;
mod prompt_frontmatter_invalid;
mod prompt_too_long;
mod shape_invalid;
mod skill_file_misnamed;
mod skill_too_deep;
mod subagent_incomplete;
mod subagent_lacks_tool;
mod subagent_name_clash;
pub mod tool_unknown;

pub const RULES: &[&super::Rule] = &[
    &config_invalid::RULE,
    &file_misplaced::RULE,
    &hook_event_unknown::RULE,
    &hook_reply_discarded::RULE,
    &hook_variable_unset::RULE,
    &instructions_truncated::RULE,
    &key_repeated::RULE,
    &marketplace_disagrees::RULE,
    &marketplace_entry_missing::RULE,
    &marketplace_omits_plugin::RULE,
    &plugin_path_missing::RULE,
    &prompt_frontmatter_invalid::RULE,
    &prompt_too_long::RULE,
    &shape_invalid::RULE,
    &skill_file_misnamed::RULE,
    &skill_too_deep::RULE,
    &subagent_incomplete::RULE,
    &subagent_lacks_tool::RULE,
    &subagent_name_clash::RULE,
    &tool_unknown::RULE,
];
