//! How skills stand to each other and to their manifests.

pub mod copies_diverged;
mod groups;
pub mod listing_over_budget;
mod manifest_entry_missing;
mod manifest_invalid;
pub mod manifest_omits_skill;
mod name_clash;
pub mod overlap;
pub mod policy_invalid;
pub mod similar_names;
pub mod skill_shadowed;
pub mod trigger_overlap;

pub const RULES: &[&super::Rule] = &[
    &copies_diverged::RULE,
    &listing_over_budget::RULE,
    &manifest_entry_missing::RULE,
    &manifest_invalid::RULE,
    &manifest_omits_skill::RULE,
    &name_clash::RULE,
    &policy_invalid::RULE,
    &similar_names::RULE,
    &skill_shadowed::RULE,
    &trigger_overlap::RULE,
];

/// The ids of the rules about skills that share a name.
pub const ABOUT_NAMESAKES: &[&str] = &[skill_shadowed::RULE.id, name_clash::RULE.id, copies_diverged::RULE.id];
/// The ids of the rules about skills that an agent may take for each other.
pub const ABOUT_RIVALS: &[&str] = &[similar_names::RULE.id, trigger_overlap::RULE.id];
