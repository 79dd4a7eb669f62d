//! The result of an audit, which every report is made from.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use super::PolicyEdit;
use crate::changes::{Edit, FileEdit, ModeEdit};
use crate::dataflow::Capability;
use crate::finding::{Finding, Id, State, Tier, Unread, UnreadKind};
use crate::judge::Judgement;
use crate::policy::config::ClientId;
use crate::policy::{Org, Terms};
use crate::rules::Subject;
use crate::rules::security::unread_file;
use crate::text::{capitalised, count};
use crate::unit::UnitKind;
use crate::unit::instructions::{self, Preamble};
use crate::unit::listing::Usage;

/// Approximate counts, by when the text enters the agent's context.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tokens {
    /// A skill's name and description, or an instruction file that needs no occasion.
    pub always_loaded: usize,
    /// The body of SKILL.md.
    pub on_activation: usize,
    /// The documents that SKILL.md leads to.
    pub on_demand: usize,
}

impl Tokens {
    pub fn of(skill: &Subject<'_>) -> Self {
        if let Some(entry) = skill.location.parts.first().filter(|_| !skill.location.is_skill()) {
            let tokens = skill.unit.files.iter().filter(|file| file.instructs).map(|file| file.tokens()).sum();
            let is_always =
                entry.clients().any(|client| instructions::is_always_on(skill.layout, entry, skill.front(), client));
            return if is_always {
                Self { always_loaded: tokens, ..Self::default() }
            } else {
                Self { on_activation: tokens, ..Self::default() }
            };
        }
        Self {
            always_loaded: if skill.metadata.listed && !skill.location.fixture { skill.metadata.tokens } else { 0 },
            on_activation: skill.main().tokens(),
            on_demand: skill.unit.documents().map(|file| file.tokens()).sum(),
        }
    }
}

impl std::iter::Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self {
            always_loaded: sum.always_loaded + next.always_loaded,
            on_activation: sum.on_activation + next.on_activation,
            on_demand: sum.on_demand + next.on_demand,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Modified,
    Renamed,
    Removed,
    /// Its own files are the same, and something that it uses is not.
    Affected,
    Unchanged,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct SkillSummary {
    #[serde(skip)]
    pub kind: UnitKind,
    #[serde(skip)]
    pub outside: Vec<Outside>,
    pub path: String,
    pub name: String,
    pub tokens: Tokens,
    pub capabilities: Vec<Capability>,
    /// The capabilities that it lacked at the base.
    pub gains: Vec<Capability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_tokens: Option<Tokens>,
    /// Set in a comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Edit>>,
    #[serde(skip)]
    pub file_edits: Vec<FileEdit>,
    #[serde(skip)]
    pub mode_edits: Vec<ModeEdit>,
}

/// A file from beyond a unit's folder, and why it belongs to the unit.
#[derive(Clone, Debug, Serialize)]
pub struct Outside {
    pub path: String,
    pub reason: String,
}

impl SkillSummary {
    pub fn edits(&self) -> &[Edit] {
        self.changes.as_deref().unwrap_or_default()
    }

    pub fn is_changed(&self) -> bool {
        self.change.is_some_and(|change| change != Change::Unchanged)
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    pub base_always_loaded: usize,
    pub base_listings: Vec<Usage>,
    pub base_instructions: Vec<Preamble>,
    pub policy_edits: Vec<PolicyEdit>,
}

/// What is kept of one skill once its files have been let go.
pub struct Audited {
    pub summary: SkillSummary,
    pub findings: Vec<Finding>,
    pub unread: Vec<Unread>,
    pub benign: usize,
}

/// A decision that a comparison followed through a rename.
pub struct Carried {
    pub decision: String,
    pub notice: String,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Units of every kind. A comparison may leave out those that it did not affect.
    pub skills: Vec<SkillSummary>,
    /// How many skills there are, audited this time or not.
    pub skill_count: usize,
    /// The same for the other kinds of unit.
    pub other_count: usize,
    pub findings: Vec<Finding>,
    pub unread: Vec<Unread>,
    /// Things to know that are no fault of a skill.
    pub notices: Vec<String>,
    /// The ids of the decisions that were followed through a rename, and so are not stale.
    pub carried: BTreeSet<String>,
    /// Security candidates that were judged harmless.
    pub benign: usize,
    pub clients: Vec<ClientId>,
    /// The skills' descriptions, and the instruction files of the client that loads the most.
    pub always_loaded: usize,
    pub listings: Vec<Usage>,
    pub instructions: Vec<Preamble>,
    pub comparison: Option<Comparison>,
    pub overview: Option<Overview>,
    pub judgement: Option<Judgement>,
    /// How many skills their registry was asked about, and gave no answer for.
    pub unanswered: usize,
    /// How many security MUSTs a change brings that its own edit to the config hides or lowers.
    pub excused_by_config: usize,
    /// The org config that it was decided under.
    pub org: Option<Arc<Org>>,
    /// What a new decision would need.
    pub terms: Terms,
}

/// What an audit of the installed skills covered.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Overview {
    pub roots: Vec<String>,
    /// How many units differ from the baseline. `None` if there is no baseline.
    pub drifted: Option<usize>,
    /// The units that the baseline says nothing about, so that they are neither new nor reviewed.
    pub no_baseline: Vec<String>,
    /// The places on this machine from which a client may load something, and that were not read.
    pub not_read: Vec<String>,
    pub budgets: Vec<Budget>,
    /// One for each unit or plugin in which harm is confirmed.
    pub removals: Vec<Removal>,
    /// The units that the baseline has, that are no longer there, and that have no finding for it.
    #[serde(skip)]
    pub gone: Vec<String>,
    /// Whether `fix` would change anything.
    #[serde(skip)]
    pub is_fix_due: bool,
}

/// What one client puts into every conversation.
#[derive(Clone, Debug, Serialize)]
pub struct Budget {
    pub client: ClientId,
    pub skills: usize,
    pub tokens: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Removal {
    #[serde(skip)]
    pub finding: Id,
    /// A command, where there is one.
    pub how: String,
}

impl Outcome {
    pub(super) fn add_carried(&mut self, carried: Vec<Carried>) {
        for Carried { decision, notice } in carried {
            self.carried.insert(decision);
            self.notices.push(notice);
        }
    }

    pub(super) fn add(&mut self, mut audited: Audited) {
        self.skills.push(audited.summary);
        self.findings.append(&mut audited.findings);
        self.unread.append(&mut audited.unread);
        self.benign += audited.benign;
    }

    pub fn sorted(mut self) -> Self {
        self.skills.sort_by(|a, b| a.path.cmp(&b.path));
        self.findings.sort_by_cached_key(|found| {
            (
                found.state,
                Reverse(found.tier),
                found.category,
                found.place.path.clone(),
                found.place.line,
                found.rule,
                found.id,
                found.skill.clone(),
            )
        });
        let used =
            LazyCell::new(|| BTreeSet::from_iter(self.skills.iter().flat_map(|unit| &unit.outside).map(|it| &it.path)));
        self.unread.retain(|file| file.kind != UnreadKind::Unknown || !used.contains(&file.path));
        self.unread.sort();
        self.unread.dedup();
        self
    }

    /// Adds the outcome of another tree.
    pub fn merge(mut self, mut other: Self) -> Self {
        self.skills.append(&mut other.skills);
        self.findings.append(&mut other.findings);
        self.unread.append(&mut other.unread);
        self.notices.append(&mut other.notices);
        self.skill_count += other.skill_count;
        self.other_count += other.other_count;
        self.instructions.append(&mut other.instructions);
        self.benign += other.benign;
        self.org = self.org.or(other.org);
        self.always_loaded += other.always_loaded;
        for theirs in other.listings {
            match self.listings.iter_mut().find(|ours| (ours.client, ours.unit) == (theirs.client, theirs.unit)) {
                Some(ours) => ours.used += theirs.used,
                None => self.listings.push(theirs),
            }
        }
        if let Some((ours, theirs)) = self.overview.as_mut().zip(other.overview) {
            ours.removals.extend(theirs.removals);
            ours.roots.extend(theirs.roots);
            ours.no_baseline.extend(theirs.no_baseline);
            ours.gone.extend(theirs.gone);
            ours.drifted = ours.drifted.map(|drifted| drifted + theirs.drifted.unwrap_or(0)).or(theirs.drifted);
        }
        self.clients.append(&mut other.clients);
        self.clients.sort();
        self.clients.dedup();
        self.sorted()
    }

    /// Rewrites every path, for a tree whose root is not where the reader stands.
    pub fn relocate(&mut self, to: impl Fn(&str) -> String) {
        let skills = self.skills.iter_mut().flat_map(|skill| {
            let outside = skill.outside.iter_mut().map(|file| &mut file.path);
            let capabilities = skill.capabilities.iter_mut().chain(&mut skill.gains);
            let edits = skill.changes.iter_mut().flatten().map(|edit| &mut edit.spot.path);
            let edits = edits.chain(skill.file_edits.iter_mut().map(|edit| &mut edit.spot.path));
            capabilities
                .map(|capability| &mut capability.place.path)
                .chain(edits)
                .chain(outside)
                .chain([&mut skill.path])
        });
        let skills = skills.chain(self.instructions.iter_mut().flat_map(|preamble| &mut preamble.files));
        for path in skills.chain(self.unread.iter_mut().map(|unread| &mut unread.path)) {
            *path = to(path);
        }
        for finding in &mut self.findings {
            finding.relocate(&to);
        }
    }

    /// Each confirmed harm on this machine, and how to be rid of it.
    pub fn removals(&self) -> impl Iterator<Item = (&Finding, &str)> {
        let all = self.overview.iter().flat_map(|overview| &overview.removals);
        all.filter_map(|removal| Some((self.findings.iter().find(|found| found.id == removal.finding)?, &*removal.how)))
    }

    /// Whether the org config keeps any decision from accepting `finding`.
    pub fn is_required(&self, finding: &Finding) -> bool {
        self.org.as_ref().is_some_and(|org| org.requires(finding.rule))
    }

    pub fn is_empty(&self) -> bool {
        self.skill_count + self.other_count == 0
    }

    /// How many items of a tier the verdict counts.
    pub fn count(&self, tier: Tier) -> usize {
        self.items(|finding| finding.counts() && finding.tier == tier).len()
    }

    /// Whether everything that was asked for was read, looked up and judged.
    pub fn is_complete(&self) -> bool {
        let is_cut_short = |found: &Finding| found.rule == unread_file::RULE.id && found.state != State::Fixed;
        self.unjudged_files() == 0
            && self.unanswered == 0
            && !self.unread.iter().any(Unread::is_gap)
            && !self.findings.iter().any(is_cut_short)
    }

    fn unjudged_files(&self) -> usize {
        let files = self.judgement.iter().flat_map(|judgement| &judgement.not_judged);
        files.map(|file| &file.path).collect::<BTreeSet<_>>().len()
    }

    /// The security MUSTs that a change brings, and accepts by its own edit to the policy.
    fn self_accepted(&self) -> usize {
        let edits = || self.comparison.iter().flat_map(|comparison| &comparison.policy_edits);
        let is_own = |reason: &String| edits().any(|edit| edit.applied && edit.reasons.contains(reason));
        let is_self_accepted = |found: &Finding| {
            found.is_security_must() && found.state == State::New && found.accepted.as_ref().is_some_and(is_own)
        };
        self.items(is_self_accepted).len() + self.excused_by_config
    }

    /// What keeps a verdict with no items from being an all-clear. None of it holds audited text.
    pub fn reservations(&self) -> Vec<String> {
        let was = |number: usize| if number == 1 { "was" } else { "were" };
        let (accepted, unjudged, unanswered) = (self.self_accepted(), self.unjudged_files(), self.unanswered);
        let all = [
            (accepted, format!("this change accepts {} of its own", count(accepted, "security MUST"))),
            (unjudged, format!("{} {} not judged", count(unjudged, "file"), was(unjudged))),
            (unanswered, format!("{} could not be looked up", count(unanswered, "skill"))),
        ];
        all.into_iter().filter(|(number, _)| *number > 0).map(|(_, words)| words).collect()
    }

    /// The first line of every report, and the Action's status.
    pub fn verdict(&self) -> String {
        let (must, should) = (self.count(Tier::Must), self.count(Tier::Should));
        let mut parts = self.reservations();
        match must + should {
            0 if parts.is_empty() => return "No action required".to_owned(),
            0 => parts.push("nothing else needs attention".to_owned()),
            1 => parts.insert(0, format!("1 item needs attention ({must} must, {should} should)")),
            items => parts.insert(0, format!("{items} items need attention ({must} must, {should} should)")),
        }
        capitalised(&parts.join("; "))
    }

    /// Whether a comparison found that the change touches any skill or the policy.
    pub fn is_affected(&self) -> bool {
        self.skills.iter().any(SkillSummary::is_changed)
            || self.findings.iter().any(|finding| finding.state != State::Existing)
            || self.comparison.as_ref().is_some_and(|comparison| !comparison.policy_edits.is_empty())
    }
}
