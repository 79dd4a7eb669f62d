//! Whether a skill is well made.

mod body_over_budget;
pub mod body_placeholder;
pub mod description_placeholder;
mod description_thin;
mod licence_missing;
mod script_unreferenced;

pub const RULES: &[&super::Rule] = &[
    &body_over_budget::RULE,
    &body_placeholder::RULE,
    &description_placeholder::RULE,
    &description_thin::RULE,
    &licence_missing::RULE,
    &script_unreferenced::RULE,
];
