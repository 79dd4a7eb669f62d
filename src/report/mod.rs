//! Renders an outcome. Text from a skill stays text in every format.

pub mod annotations;
mod changed;
pub mod comment;
pub mod dedupe;
mod diagnostic;
mod escape;
mod fit;
pub mod gitlab;
pub mod health;
pub mod holdings;
pub mod home;
mod inert;
pub mod inventory;
pub mod json;
pub mod layout;
mod news;
mod next;
mod plugins;
pub mod pruning;
pub mod rules;
pub mod safety;
pub mod sarif;
pub mod status;
pub mod suggestions;
mod summary;
pub mod terminal;
pub mod updates;

pub use inert::inert;

use crate::audit::{Item, Outcome};
use crate::finding::{Finding, State, Tier};
use crate::limits;
use crate::rules::library::{ABOUT_NAMESAKES, ABOUT_RIVALS};
use crate::rules::loading;
use crate::text::{clip, visible};

/// The least tier that fails a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum FailOn {
    #[default]
    Must,
    Should,
    Never,
}

impl FailOn {
    pub fn fails(self, tier: Tier) -> bool {
        match self {
            Self::Must => tier >= Tier::Must,
            Self::Should => tier >= Tier::Should,
            Self::Never => false,
        }
    }

    pub fn is_met(self, outcome: &Outcome) -> bool {
        let fails_org = |finding: &Finding| outcome.org.as_ref().is_some_and(|org| org.is_failed_by(finding));
        outcome.findings.iter().any(|finding| finding.counts() && (self.fails(finding.tier) || fails_org(finding)))
    }
}

/// Which findings a report lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    Normal,
    /// Accepted and existing findings too, and every COULD.
    All,
}

/// A finding's message as a sentence of its own.
pub fn headline(finding: &Finding) -> String {
    match &finding.skill {
        // These say what is wrong in a whole sentence.
        Some(skill) if finding.members.is_empty() && loading::RULES.iter().any(|rule| rule.id == finding.rule) => {
            format!("{}: {}", quoted(&skill.name), finding.message)
        }
        Some(skill) if finding.members.len() <= 1 => format!("{} {}", quoted(&skill.name), finding.message),
        _ => finding.message.clone(),
    }
}

/// Every MUST and SHOULD of the head that is not accepted.
fn open_findings(outcome: &Outcome) -> impl Iterator<Item = &Finding> {
    outcome
        .findings
        .iter()
        .filter(|found| found.tier > Tier::Could && found.state != State::Fixed && found.accepted.is_none())
}

/// Whether `dedupe` deals with it.
fn is_about_copies(finding: &Finding) -> bool {
    ABOUT_NAMESAKES.contains(&finding.rule) || ABOUT_RIVALS.contains(&finding.rule)
}

/// A name from a skill, between backticks.
pub fn quoted(name: &str) -> String {
    quoted_up_to(name, limits::INLINE_CHARS)
}

/// A path is given more room, since two copies may differ only at its end.
fn quoted_path(path: &str) -> String {
    quoted_up_to(path, limits::MESSAGE_CHARS)
}

fn quoted_up_to(text: &str, most: usize) -> String {
    format!("`{}`", clip(&visible(text), most).replace('`', "'"))
}

/// What a report for people lists.
struct Triaged<'a> {
    attention: Vec<Item<'a>>,
    coulds: Vec<Item<'a>>,
    /// How many COULDs there are, shown or not.
    could_count: usize,
    existing: Vec<Item<'a>>,
    fixed: Vec<Item<'a>>,
    accepted: Vec<Item<'a>>,
}

impl<'a> Triaged<'a> {
    fn new(outcome: &'a Outcome, verbosity: Verbosity) -> Self {
        let all = verbosity == Verbosity::All;
        let mut coulds = outcome.items(|found| found.counts() && found.tier == Tier::Could);
        let could_count = coulds.len();
        if !all {
            // One of each kind tells more than five of one.
            let mut seen = std::collections::BTreeMap::new();
            let mut ranked: Vec<(usize, Item<'a>)> = coulds
                .into_iter()
                .map(|item| (*seen.entry(item.finding.rule).and_modify(|rank| *rank += 1).or_insert(0), item))
                .collect();
            ranked.sort_by_key(|(rank, _)| *rank);
            coulds = ranked.into_iter().take(limits::COULDS_SHOWN).map(|(_, item)| item).collect();
        }
        let in_state = |state: State| {
            outcome.items(|found| found.state == state && found.accepted.is_none() && (all || found.tier > Tier::Could))
        };
        Self {
            attention: outcome.items(Finding::needs_attention),
            coulds,
            could_count,
            existing: in_state(State::Existing),
            fixed: in_state(State::Fixed),
            accepted: outcome.items(|found| found.accepted.is_some() && found.state != State::Fixed),
        }
    }
}
