//! What a skill costs once it is used.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::rules::Subject;
use crate::text::{paths, regex};
use crate::unit::{Reference, Target};

/// Approximate tokens, by when they enter the context once the skill is used.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Cost {
    /// SKILL.md, with its name and description.
    pub main: usize,
    /// The documents that are to be read whatever the task.
    pub auto_loaded: BTreeMap<String, usize>,
    pub on_demand: BTreeMap<String, usize>,
}

impl Cost {
    pub fn total(&self) -> usize {
        self.main + self.auto_loaded.values().sum::<usize>()
    }

    pub(super) fn of(skill: &Subject<'_>) -> Self {
        let is_automatic = |reference: &&Reference| {
            let line = skill.main().text.line_at(reference.mention(skill.unit).span.start).1;
            let line = &skill.main().source()[line];
            let always = regex!(concat!(
                r"(?i)\b(always|first|must) (read|load|include)",
                r"|\b(read|load)\b.*\b(first|before (you )?(start|begin|do))",
                r"|^\s*@\S",
            ));
            // A row of a table is a case, unless it says otherwise.
            let is_always_a_case =
                line.starts_with('|') && regex!(r"(?i)\b(always|every (task|time|request))\b").is_match(line);
            let has_condition = regex!(r"(?i)\b(if|when|whenever|unless|only)\b|^\W*for\b").is_match(line);
            is_always_a_case || always.is_match(line) && !has_condition && !line.starts_with('|')
        };
        let automatic: Vec<&Target> = skill
            .unit
            .references
            .iter()
            .filter(|reference| reference.file == 0)
            .filter(is_automatic)
            .map(|reference| &reference.target)
            .collect();
        let mut cost = Self {
            main: skill.main().tokens() + skill.metadata.tokens,
            auto_loaded: BTreeMap::new(),
            on_demand: BTreeMap::new(),
        };
        for file in skill.unit.documents() {
            let is_it = automatic.iter().any(|target| matches!(target, Target::Found(path) if *path == file.path));
            let kind = if is_it { &mut cost.auto_loaded } else { &mut cost.on_demand };
            kind.insert(paths::relative(&skill.location.dir, &file.path), file.tokens());
        }
        cost
    }
}
