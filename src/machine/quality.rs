//! The twelve-point quality score. It is a rough measure from the text alone, and never a finding.

use serde::Serialize;

use crate::rules::Subject;
use crate::rules::library::overlap;
use crate::syntax::markdown::BlockKind;
use crate::text::regex;
use crate::unit::{Role, Target};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Quality {
    pub score: usize,
    pub out_of: usize,
    /// The points that it does not earn.
    pub lacks: Vec<&'static str>,
}

impl Quality {
    pub fn of(skill: &Subject<'_>) -> Self {
        let (main, description, budgets) = (skill.main(), skill.metadata.description.as_str(), skill.config.budgets);
        let (body, words) = (&main.source()[main.front.body..], overlap::words(description).len());
        let blocks = main.document.iter().flat_map(|document| &document.blocks);
        let (items, has_code) = (
            blocks.clone().filter(|block| block.kind == BlockKind::Item).count(),
            blocks.clone().any(|block| matches!(block.kind, BlockKind::Fence(_))),
        );
        let mut own = skill.unit.files[1..].iter().filter(|file| file.own);
        let is_bundled =
            |key: &str| ["scripts/", "references/", "assets/"].iter().any(|folder| key.starts_with(folder));
        let misses_files =
            skill.unit.references.iter().any(|reference| {
                reference.file == 0 && reference.target == Target::Missing && is_bundled(&reference.key)
            });
        let points = [
            ("what it does", words >= 4),
            (
                "when to use it",
                regex!(r"(?i)\b(when|whenever|use (it |this )?(for|to|if)|triggers?|asks?)\b").is_match(description),
            ),
            ("keywords", words >= 10),
            ("near misses", regex!(r"(?i)\b(not|instead|except|rather than|never)\b|n['’]t\b").is_match(description)),
            ("steps", items >= 3),
            ("examples", has_code || regex!(r"(?i)\bexamples?\b|e\.g\.").is_match(body)),
            (
                "failure handling",
                regex!(r"(?i)\b(errors?|fail\w*|troubleshoot\w*|fallback|fall back|retry)\b").is_match(body),
            ),
            ("limits", regex!(r"(?i)\b(do not|never|only|avoid|limit\w*|out of scope)\b|don['’]t").is_match(body)),
            (
                "a body within budget",
                main.tokens() <= budgets.body_tokens && main.source().lines().count() <= budgets.body_lines,
            ),
            (
                "detail in references",
                main.tokens() <= budgets.body_tokens / 2
                    || own.clone().any(|file| file.reached && file.document.is_some()),
            ),
            (
                "tidy files",
                !misses_files
                    && own.all(|file| file.reached || file.role() != Role::Runs || file.path.ends_with("__init__.py")),
            ),
            ("a lean description", (1..=500).contains(&description.chars().count())),
        ];
        let lacks: Vec<_> = points.iter().filter(|(_, earned)| !earned).map(|(point, _)| *point).collect();
        Self { score: points.len() - lacks.len(), out_of: points.len(), lacks }
    }
}
