use crate::facts::Act;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Rule, Subject};
use crate::text::paths;
use crate::unit::{File, Obstacle, Role};

pub const RULE: Rule = Rule {
    id: "drift",
    category: Category::Security,
    tier: Tier::Must,
    summary: "A unit is no longer what was reviewed.",
    why: "An installed unit is held against its baseline, and in a pull request a vendored skill against its lock \
        entry. Unexplained drift in anything that runs is a MUST, and other drift a SHOULD. Against the baseline, a \
        new version, lock entry or git commit explains it; in a pull request, only a new lock entry does.",
    tags: &["CWE-494", "AST07"],
    check: Check::Audit,
    examples: None,
};

const CONFIG_FILES: &[&str] = &["hooks.json", "mcp.json", ".mcp.json", ".lsp.json", "package.json", "requirements.txt"];

/// Whether the file at `path` is a script or a program, holds one, or sets one up to run.
pub fn runs(skill: &Subject<'_>, path: &str) -> bool {
    let is_it = |other: &str| other.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with("!/"));
    let triggers = |file: &File| file.facts().iter().any(|found| matches!(found.act, Act::Trigger { .. }));
    let is_setting = CONFIG_FILES.contains(&paths::name(path));
    is_setting
        || skill
            .unit
            .files
            .iter()
            .filter(|file| is_it(&file.path))
            .any(|file| file.role() == Role::Runs || file.role() == Role::Informs && triggers(file))
        || skill.unit.skipped.iter().any(|skipped| is_it(&skipped.path) && skipped.obstacle != Obstacle::NotText)
}
