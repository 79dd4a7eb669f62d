//! What a finding takes from the tree, the config and the unit that it is made in.

use crate::catalog::files::is_skill_file;
use crate::finding::{Liveness, Tier};
use crate::policy::Config;
use crate::rules::{Rule, Surroundings};
use crate::source::{Resolved, Tree};
use crate::text::Text;
use crate::unit::{Location, Unit, UnitKind};

pub struct Site<'a> {
    pub tree: &'a Tree,
    pub config: &'a Config,
    pub unit: Option<(&'a Location, &'a Unit)>,
}

impl Surroundings for Site<'_> {
    fn tier(&self, rule: &Rule, drafted: Tier) -> Option<Tier> {
        self.config.tier(rule.id, drafted)
    }

    fn liveness(&self, path: &str) -> Liveness {
        match self.unit {
            Some((location, _)) if location.fixture => Liveness::Fixture,
            Some((_, unit)) => unit.liveness(path),
            None => Liveness::Live,
        }
    }

    fn is_agent_file(&self, path: &str) -> bool {
        let holds = |unit: &Location| unit.kind == UnitKind::Plugin || !unit.is_skill() && unit.part(path).is_some();
        self.unit.is_some_and(|(location, _)| holds(location))
    }

    /// The lines of a SKILL.md that is a link are its target's, and GitHub shows nothing at a link.
    fn real_path(&self, path: &str) -> Option<String> {
        if is_skill_file(path)
            && let Resolved::Entry(target) = self.tree.resolve(path, &mut |_| {})
        {
            return Some(target.path.clone());
        }
        None
    }

    fn text(&self, path: &str) -> Option<Text> {
        self.tree.text(path)
    }
}
