//! Whether a unit can work: what it depends on, and plain breakage in its files.

mod agent_references;
mod anchor_dead;
mod built;
mod conflict_marker;
mod dollar_replaced;
mod fence_unclosed;
mod hand_off_dead;
mod home_path;
mod import_unintended;
pub mod link_dangling;
mod maintained;
pub mod missing_file;
pub mod missing_task;
mod neighbours;
pub mod program_missing;
pub mod reference_case;
mod repoint;
mod script_crlf;
mod script_invalid;
mod script_not_executable;
pub mod skill_idle;
mod stale_paths;
mod unshipped;
pub mod url_dead;
pub mod variable_undeclared;
pub mod variable_unset;
mod wording;

/// The rules that say that a script cannot run.
pub const ABOUT_SCRIPTS: &[&str] = &[script_crlf::RULE.id, script_invalid::RULE.id, script_not_executable::RULE.id];

pub const RULES: &[&super::Rule] = &[
    &anchor_dead::RULE,
    &conflict_marker::RULE,
    &dollar_replaced::RULE,
    &fence_unclosed::RULE,
    &hand_off_dead::RULE,
    &home_path::RULE,
    &import_unintended::RULE,
    &link_dangling::RULE,
    &missing_file::RULE,
    &missing_task::RULE,
    &program_missing::RULE,
    &reference_case::RULE,
    &script_crlf::RULE,
    &script_invalid::RULE,
    &script_not_executable::RULE,
    &skill_idle::RULE,
    &url_dead::RULE,
    &variable_undeclared::RULE,
    &variable_unset::RULE,
];
