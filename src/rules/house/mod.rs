//! What a repository's own config asks for. With no config, these find nothing.

pub mod custom;
mod field_not_allowed;
mod fields;
mod file_over_size;
mod manifests_disagree;
pub mod name_differs;
pub mod not_allowed;
mod reference_outside;
mod required_field_missing;
mod required_file_missing;
pub mod version_not_raised;

pub const RULES: &[&super::Rule] = &[
    &field_not_allowed::RULE,
    &file_over_size::RULE,
    &manifests_disagree::RULE,
    &name_differs::RULE,
    &not_allowed::HOST,
    &not_allowed::ORIGIN,
    &not_allowed::PACKAGE,
    &not_allowed::SERVER,
    &not_allowed::TOOL,
    &reference_outside::RULE,
    &required_field_missing::RULE,
    &required_file_missing::RULE,
    &version_not_raised::RULE,
];
