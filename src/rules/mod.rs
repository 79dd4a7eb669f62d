//! Small checks. One file holds a rule's id, docs, check and examples.
//!
//! A rule sees only its subject and the read-only `Tree`, which may fetch a file's bytes when it is asked. No rule
//! opens a path, reads a variable or uses the network itself.

mod base;
mod base_parties;
mod candidate;
mod draft;
pub mod health;
mod held;
pub mod holdings;
pub mod house;
pub mod library;
pub mod loading;
pub mod loosening;
mod misfit;
mod names;
pub mod quality;
#[cfg(test)]
pub mod rewording;
pub mod security;
pub mod spec;
mod standing;
mod surroundings;
pub mod vetting;

use std::collections::BTreeMap;

pub use base::{BaseUnit, Denials};
pub use base_parties::BaseParties;
pub use candidate::{Candidate, Confidence};
pub use draft::{Draft, Drafts};
pub use standing::Standing;
pub use surroundings::Surroundings;
use unicode_normalization::UnicodeNormalization;

use crate::catalog::refusals::Flaw;
use crate::dataflow::{Capabilities, Event, Flows};
use crate::finding::{Category, Tier};
use crate::policy::Config;
use crate::policy::config::ClientId;
use crate::source::Tree;
use crate::syntax::frontmatter::Frontmatter;
use crate::unit::{File, Layout, Location, Metadata, Purpose, Scope, Unit};

#[derive(Clone, Copy)]
pub struct Rule {
    /// Kebab-case, naming the problem. Users store it, so it never changes.
    pub id: &'static str,
    pub category: Category,
    /// The highest tier that it gives.
    pub tier: Tier,
    /// One sentence: what it finds.
    pub summary: &'static str,
    /// Why that matters, and how the tier is chosen.
    pub why: &'static str,
    /// CWE and OWASP Agentic Skills entries.
    pub tags: &'static [&'static str],
    pub check: Check,
    /// An input that it reports and a near miss that it leaves alone. The tests run both. Each is
    /// the body of a SKILL.md, a whole one, or files that each start with a `-- path` line.
    pub examples: Option<(&'static str, &'static str)>,
}

#[derive(Clone, Copy)]
pub enum Check {
    /// Is asked about each fact of every kind of unit.
    Fact(for<'a> fn(&Subject<'a>, Event<'a>) -> Option<Candidate<'a>>),
    /// Runs once on every kind of unit.
    Unit(for<'a> fn(&Subject<'a>, &mut Drafts<'a>)),
    /// Runs on skills alone.
    Skill(for<'a> fn(&Subject<'a>, &mut Drafts<'a>)),
    /// Runs only where SKILL.md has frontmatter that clients can read.
    Fields(for<'a> fn(&Subject<'a>, &mut Drafts<'a>)),
    Library(for<'a> fn(&Library<'a>, &mut Drafts<'a>)),
    /// Runs only in `vet`: a stranger's skill is asked more than a team's own.
    Vet(for<'a> fn(&Subject<'a>, &mut Drafts<'a>)),
    /// Raised by the audit itself.
    Audit,
}

impl Rule {
    /// The command that reports it.
    pub fn command(&self) -> &'static str {
        if vetting::is_vet_only(self.id) { "vet" } else { "check" }
    }
}

/// One unit, as its rules see it.
pub struct Subject<'a> {
    pub location: &'a Location,
    pub metadata: &'a Metadata,
    pub unit: &'a Unit,
    pub flows: &'a Flows<'a>,
    pub purpose: Purpose,
    /// The names of its plugin, and of whoever owns that or the repository. In a comparison, they are the base's.
    pub owners: &'a [&'a str],
    pub layout: &'a Layout,
    pub config: &'a Config,
    /// The config or a lock file says that it is someone else's.
    pub is_vendored: bool,
    /// The same unit at the base, in a comparison. Empty if the unit is new.
    pub before: Option<&'a BaseUnit>,
    /// In a comparison, what all the units of the base name.
    pub base_parties: Option<&'a BaseParties<'a>>,
    /// Set where fixes are wanted, and this machine remembers the unit's files.
    pub history: Option<&'a dyn History>,
}

/// What is remembered of a unit's files.
pub trait History: Sync {
    /// The one file that now holds what `missing` held. Both paths are as seen from `dir`.
    fn renamed_to(&self, dir: &str, missing: &str) -> Option<String>;
}

impl<'a> Subject<'a> {
    pub fn main(&self) -> &'a File {
        self.unit.main()
    }

    /// Works them out. A plain audit has no use for them.
    pub fn find_capabilities(&self) -> Capabilities<'a> {
        Capabilities::of(self.unit, self.flows)
    }

    pub fn front(&self) -> &'a Frontmatter {
        &self.main().front
    }

    pub fn clients(&self) -> &'a [ClientId] {
        self.layout.clients_of(self.location)
    }

    /// The folder's name, if the skill declares another.
    pub fn folder_to_match(&self) -> Option<&'a str> {
        let (name, folder) = (self.front().name()?, self.location.folder.as_deref()?);
        let linked_as = self.location.aliases.iter().map(|alias| crate::text::paths::name(alias));
        (!linked_as.chain([folder]).any(|folder| name.nfkc().eq(folder.nfkc()))).then_some(folder)
    }

    /// A finding at a frontmatter field.
    pub fn at_field(&self, key: &str, tier: Tier, message: impl Into<String>, advice: impl Into<String>) -> Draft<'a> {
        Draft::new(tier, self.main(), self.front().span_of(key), message, advice)
    }

    /// The tier of a flaw, and the end of a sentence that names the target clients that refuse it.
    pub fn refusal(&self, flaw: Flaw, tolerated: Tier) -> (Tier, String) {
        let verdict = spec::verdict::Verdict::of(self.clients(), flaw);
        (verdict.tier(tolerated), verdict.consequence())
    }
}

/// All the skills of a tree, as the rules about their relations see them.
pub struct Library<'a> {
    pub tree: &'a Tree,
    pub layout: &'a Layout,
    pub config: &'a Config,
    /// Every skill but test data.
    pub skills: Vec<Member<'a>>,
    /// The same, with the units of every other kind.
    pub units: Vec<Member<'a>>,
    /// The indices in `skills` of those in each load scope.
    pub scopes: BTreeMap<Scope<'a>, Vec<usize>>,
    /// At the head of a comparison, the units of the base.
    pub former: &'a [Member<'a>],
}

impl<'a> Library<'a> {
    /// The nearest unit that is or holds `path`. A plugin at the root shares its folder, and holds only its parts.
    pub fn holder(&self, path: &str) -> Option<Member<'a>> {
        let holds = |unit: &&Location| unit.is_skill() || !unit.dir.is_empty() || unit.part(path).is_some();
        let unit = crate::text::paths::ancestors(path).find_map(|dir| self.layout.location(dir)).filter(holds)?;
        Some(self.units[self.units.binary_search_by(|(it, _)| it.dir.cmp(&unit.dir)).ok()?])
    }
}

pub type Member<'a> = (&'a Location, &'a Metadata);

pub fn all() -> impl Iterator<Item = &'static Rule> {
    [
        security::RULES,
        loosening::RULES,
        spec::RULES,
        loading::RULES,
        health::RULES,
        library::RULES,
        quality::RULES,
        house::RULES,
        vetting::RULES,
    ]
    .into_iter()
    .flatten()
    .copied()
}

/// What a config may name.
pub fn ids() -> Vec<(&'static str, Category)> {
    all().map(|rule| (rule.id, rule.category)).collect()
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}
