//! A skill is not renamed while anything still calls it by its old name, and takes its decisions along.

use std::collections::BTreeSet;

use crate::audit::{self, Detail, Matcher, Outcome, Selection};
use crate::finding::{Finding, Owner};
use crate::machine::{Library, Paths};
use crate::policy::{Decision, Decisions};
use crate::syntax::Format;
use crate::text::{Text, paths};

/// A text that may call a skill by its name.
struct Caller {
    /// As people would write it.
    path: String,
    text: String,
    is_prose: bool,
}

/// Every unit's files, the manifests, and the clients' settings.
pub struct Callers {
    texts: Vec<Caller>,
}

impl Callers {
    /// Keeps only the texts that hold one of `names`.
    pub fn find(libraries: &[&Library], names: &BTreeSet<&str>) -> Self {
        let mut texts = Vec::new();
        for library in libraries {
            let (layout, config) = (library.layout.clone(), &library.policy.config);
            let (_, files) =
                audit::inspect(&library.tree, layout, config, &Selection::all(), Detail::Findings, |unit| {
                    unit.unit.files.iter().map(|file| file.path.clone()).collect::<Vec<_>>()
                });
            let mut all: BTreeSet<String> = files.into_iter().flatten().collect();
            all.extend(library.layout.manifests.all.iter().map(|manifest| manifest.path.clone()));
            let shown = library.shown(Paths::ForPeople);
            let mut read: Vec<(String, Option<Text>)> =
                all.iter().map(|path| (shown(path), library.tree.text(path))).collect();
            if let Some(loading) = &library.loading {
                for path in &loading.consulted {
                    let bytes = std::fs::read(loading.machine.path_shown_as(path));
                    read.push((path.clone(), bytes.ok().and_then(|bytes| Text::decode(bytes).ok())));
                }
            }
            for (path, text) in read {
                if let Some(text) = text.filter(|text| names.iter().any(|name| text.as_str().contains(name))) {
                    let is_prose = !matches!(Format::of(&path, "{"), Format::Data | Format::Settings);
                    texts.push(Caller { path, text: text.as_str().to_owned(), is_prose });
                }
            }
        }
        Self { texts }
    }

    /// Why the skill at `dir` keeps its name.
    pub fn objection(&self, dir: &str, name: &str) -> Option<String> {
        let who = &self.texts.iter().find(|caller| caller.calls(name))?.path;
        let folder = paths::name(dir);
        Some(format!("{who} knows it as `{name}`; rename the folder `{folder}` instead, or change both by hand"))
    }
}

impl Caller {
    fn calls(&self, name: &str) -> bool {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        self.text.match_indices(name).any(|(at, _)| {
            let (before, after) = (&self.text[..at], &self.text[at + name.len()..]);
            let line = before.rsplit('\n').next().unwrap_or_default();
            let is_own_name = line.trim_end_matches([' ', '"', '\'']) == "name:";
            !before.ends_with(is_in_word)
                && !after.starts_with(is_in_word)
                && !is_own_name
                && (!self.is_prose || name.contains(['-', '_']) || is_marked_as_name(line, after))
        })
    }
}

/// In prose, a plain word is a skill's name only if it is set off as one, or is called a skill.
fn is_marked_as_name(line: &str, after: &str) -> bool {
    let line = line.to_lowercase();
    line.ends_with(['/', '$', '`', '(', ':', '*', '[', '"', '\''])
        || line.ends_with("skill ")
        || line.starts_with("skills:")
        || line.trim() == "-" && after.starts_with('\n')
        || after.starts_with(" skill")
}

/// A finding's id holds its skill's name, so these are the decisions on the skill at `dir` once it is called `name`.
pub fn decisions_under(name: &str, dir: &str, outcome: &Outcome, decisions: &Decisions) -> Vec<Decision> {
    let matcher = Matcher::new(decisions, &outcome.findings);
    let carried = |finding: &Finding| {
        let owner = finding.skill.as_ref().filter(|unit| unit.dir == dir)?;
        let decision = matcher.in_force(finding)?;
        let mut renamed = Finding { skill: Some(Owner { name: name.to_owned(), ..owner.clone() }), ..finding.clone() };
        renamed.id = renamed.id_at(&renamed.place, &renamed.cause.key());
        Some(Decision::accepting(&renamed, &decision.reason, decision.expires))
    };
    outcome.findings.iter().filter_map(carried).collect()
}
