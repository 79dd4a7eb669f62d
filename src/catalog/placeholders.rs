//! The names that stand for a folder at the start of a path.

/// A client fills these in.
pub const SKILL: &[&str] = &["CLAUDE_SKILL_DIR", "HERMES_SKILL_DIR", "baseDir"];
pub const PLUGIN: &[&str] =
    &["CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "DROID_PLUGIN_ROOT", "extensionPath"];
pub const PROJECT: &[&str] = &[
    "CLAUDE_PROJECT_DIR",
    "GEMINI_PROJECT_DIR",
    "CURSOR_PROJECT_DIR",
    "FACTORY_PROJECT_DIR",
    "QWEN_PROJECT_DIR",
    "AUGMENT_PROJECT_DIR",
    "ROOT_WORKTREE_PATH",
    "workspaceFolder",
];

/// In lower case, without separators.
const MADE_UP_FOR_SKILL: &[&str] = &[
    "skill",
    "skilldir",
    "skillpath",
    "skillroot",
    "skillfolder",
    "skilldirectory",
    "pathtoskill",
    "thisskill",
    "thisskilldir",
    "skillbasedir",
];

/// Whether an author means the skill's folder by `name`, which no client fills in.
pub fn is_made_up_for_skill(name: &str) -> bool {
    let letters = || name.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase());
    MADE_UP_FOR_SKILL.iter().any(|known| letters().eq(known.bytes()))
}
