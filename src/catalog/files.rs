//! File and folder names that have a meaning of their own.

use crate::text::paths;

/// Without their endings, in lower case.
#[rustfmt::skip]
const PROJECT_FILES: &[&str] = &[
    "readme", "contributing", "changelog", "license", "security", "code_of_conduct", "agents", "claude", "gemini",
    "copilot-instructions", "package",
];
#[rustfmt::skip]
const TEST_FOLDERS: &[&str] = &[
    "test", "tests", "__tests__", "testdata", "test-data", "test_data", "fixtures", "__fixtures__", "fixture",
    "test-fixtures", "test_fixtures", "evals",
];

pub fn is_skill_file(path: &str) -> bool {
    paths::name(path).eq_ignore_ascii_case("SKILL.md")
}

pub fn is_licence_file(path: &str) -> bool {
    let name = paths::name(path).to_ascii_uppercase();
    ["LICENSE", "LICENCE", "COPYING", "UNLICENSE"].iter().any(|start| name.starts_with(start))
}

/// Whether most projects have a file at `path`, so that a skill that names it means the user's.
pub fn is_project_file(path: &str) -> bool {
    let path = path.trim_start_matches("./").to_ascii_lowercase();
    let is_usual = PROJECT_FILES.contains(&paths::stem(&path));
    is_usual && (!path.contains('/') || paths::parent(&path) == ".github")
}

/// Whether `dir` lies among tests. A category of skills that is named `tests` does not count.
pub fn is_test_data(dir: &str) -> bool {
    let parts: Vec<&str> = paths::parent(dir).split('/').collect();
    parts.iter().enumerate().any(|(index, part)| {
        let is_category = index > 0 && parts[index - 1] == "skills";
        !is_category && TEST_FOLDERS.contains(part)
    })
}
