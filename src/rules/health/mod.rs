//! Whether a skill can work: the files and variables that it depends on.

pub mod missing_file;
pub mod reference_case;
mod repoint;
pub mod url_dead;
pub mod variable_undeclared;

pub const RULES: &[&super::Rule] =
    &[&missing_file::RULE, &reference_case::RULE, &url_dead::RULE, &variable_undeclared::RULE];
