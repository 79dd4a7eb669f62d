//! What a repository's own config asks for. With no config, these find nothing.

pub mod custom;
mod field_not_allowed;
mod fields;
mod file_over_size;
mod required_field_missing;
mod required_file_missing;
pub mod version_not_raised;

pub const RULES: &[&super::Rule] = &[
    &field_not_allowed::RULE,
    &file_over_size::RULE,
    &required_field_missing::RULE,
    &required_file_missing::RULE,
    &version_not_raised::RULE,
];
