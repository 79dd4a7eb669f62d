use std::collections::BTreeSet;

use crate::catalog::packages;
use crate::dataflow::Sighting;
use crate::facts::{Act, Party, Stance, Usage};
use crate::finding::{Category, Place, Tier};
use crate::limits;
use crate::registry::osv::{self, Report};
use crate::rules::{Check, Draft, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "package-malicious",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill installs or runs a package that is known to be malicious.",
    why: "It is checked only with `--online`, which sends each package's name and version to OSV. It is a MUST when \
        the report covers the version that is asked for, or every version. It is a SHOULD when the report covers some \
        versions of a little-known package and none is asked for, or when a document only speaks of the command.",
    tags: &["CWE-506", "AST02"],
    check: Check::Audit,
    examples: None,
};

/// A package that a unit installs or runs.
#[derive(Clone)]
pub struct Wanted {
    pub name: String,
    pub version: Option<String>,
    place: Place,
    /// A command or a manifest surely fetches it.
    is_fetched: bool,
}

impl Wanted {
    pub fn key(&self) -> String {
        self.version.as_ref().map_or_else(|| self.name.clone(), |version| format!("{}@{version}", self.name))
    }

    pub fn draft<'a>(&self, report: &Report) -> Option<Draft<'a>> {
        // Well-known packages have had a release hijacked, and that release was withdrawn.
        if !report.is_certain && packages::is_well_known(&self.name) {
            return None;
        }
        let what = if report.is_certain { "it" } else { "some of its releases" };
        let message =
            format!("names the package `{}`, and OSV's {} reports {what} as malicious", self.key(), report.id);
        let tier = if report.is_certain && self.is_fetched { Tier::Must } else { Tier::Should };
        let advice = "Remove it. If it has been installed, replace the credentials that were on that machine.";
        Some(Draft::at(tier, self.place.clone(), message, advice).key(self.key()))
    }
}

pub fn wanted(subject: &Subject<'_>) -> Vec<Wanted> {
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    for sighting @ Sighting { file, entry } in &subject.flows.ledger {
        let Party::Package(version) = &entry.party else { continue };
        if !osv::covers(&entry.name) || !seen.insert((&file.path, &entry.name, version)) {
            continue;
        }
        let stance = stance(sighting);
        if stance.may_act() {
            let (name, version, place) = (entry.name.clone(), version.clone(), file.place(&entry.span));
            all.push(Wanted { name, version, place, is_fetched: stance == Stance::Does });
        }
    }
    all
}

/// How a file stands to the commands that name a package. A document may warn of one.
fn stance(Sighting { file, entry }: &Sighting<'_>) -> Stance {
    if file.document.is_none() || entry.usage == Usage::Listed {
        return Stance::Does;
    }
    let written = file.source().get(entry.span.clone()).unwrap_or_default();
    let words: Vec<&str> = written.split_ascii_whitespace().collect();
    let facts = file.facts().iter().take(limits::EVENTS_SEARCHED);
    let commands = facts.filter(|fact| matches!(&fact.act, Act::Run(command) if command.has(&words)));
    commands.map(|fact| fact.context.stance).min().unwrap_or(Stance::Unclear)
}
