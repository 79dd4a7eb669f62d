//! Whether a skill loads: the Agent Skills specification, and what each client refuses.

mod description_missing;
mod description_too_long;
mod description_truncated;
mod field_invalid;
mod field_unknown;
mod file_encoding;
mod file_name_case;
mod file_too_large;
pub mod frontmatter_invalid;
pub(super) mod frontmatter_missing;
pub mod name_invalid;
pub mod name_mismatch;
mod name_missing;
pub mod quotes;
mod skill_unreachable;
pub mod verdict;

pub const RULES: &[&super::Rule] = &[
    &description_missing::RULE,
    &description_too_long::RULE,
    &description_truncated::RULE,
    &field_invalid::RULE,
    &field_unknown::RULE,
    &file_encoding::RULE,
    &file_name_case::RULE,
    &file_too_large::RULE,
    &frontmatter_invalid::RULE,
    &frontmatter_missing::RULE,
    &name_invalid::RULE,
    &name_mismatch::RULE,
    &name_missing::RULE,
    &skill_unreachable::RULE,
];
