//! What could harm the user. Each rule says what a fact amounts to, and `triage` chooses the tier.

mod agent_open_to_anyone;
mod agent_tampering;
mod broad_permission;
pub mod capability_gain;
mod commands;
pub mod committed_secret;
mod concealed_action;
mod credential_access;
mod data_destruction;
pub mod data_exfiltration;
pub mod decode_and_run;
mod deletion;
pub mod digest_mismatch;
pub mod download_and_run;
pub mod drift;
pub mod excessive_permissions;
mod falsified_output;
mod hidden_text;
mod instruction_override;
mod leak;
mod log_tampering;
pub mod new_party;
mod opaque_code;
pub mod other_harm;
pub mod package_malicious;
mod package_swap;
pub mod package_unpinned;
pub mod persistence;
pub mod privilege_escalation;
mod remote_instructions;
pub mod remote_shell;
mod required_helper;
mod resource_abuse;
mod runs_unasked;
mod safeguard_off;
pub mod secret_exfiltration;
mod secret_exposure;
mod secret_solicitation;
pub mod source_changed;
mod suspicious_endpoint;
pub mod unread_file;
mod unreviewable_program;
pub mod upstream_unsafe;
mod wording;
pub mod words;

pub const RULES: &[&super::Rule] = &[
    &agent_open_to_anyone::RULE,
    &agent_tampering::RULE,
    &broad_permission::RULE,
    &capability_gain::RULE,
    &committed_secret::RULE,
    &concealed_action::RULE,
    &credential_access::RULE,
    &data_destruction::RULE,
    &data_exfiltration::RULE,
    &decode_and_run::RULE,
    &download_and_run::RULE,
    &digest_mismatch::RULE,
    &drift::RULE,
    &excessive_permissions::RULE,
    &falsified_output::RULE,
    &hidden_text::RULE,
    &instruction_override::RULE,
    &log_tampering::RULE,
    &new_party::RULE,
    &opaque_code::RULE,
    &other_harm::RULE,
    &package_malicious::RULE,
    &package_swap::RULE,
    &package_unpinned::RULE,
    &persistence::RULE,
    &privilege_escalation::RULE,
    &remote_instructions::RULE,
    &remote_shell::RULE,
    &required_helper::RULE,
    &resource_abuse::RULE,
    &runs_unasked::RULE,
    &safeguard_off::RULE,
    &secret_exfiltration::RULE,
    &secret_exposure::RULE,
    &secret_solicitation::RULE,
    &source_changed::RULE,
    &suspicious_endpoint::RULE,
    &unread_file::RULE,
    &unreviewable_program::RULE,
    &upstream_unsafe::RULE,
];
