//! Vets what is about to be installed, and rules on it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::edits::read;
use super::marketplaces::Marketplaces;
use super::source::{Install, Source, has_skill};
use super::words::{Author, Told};
use super::{Host, code};
use crate::finding::{Category, Finding, Tier};
use crate::machine::advice::is_malware;
use crate::machine::project::skill_holding;
use crate::rules::vetting::is_vet_only;
use crate::source::archive;
use crate::text::paths;
use crate::vet::{Concern, Review, is_gap};

/// Why something could not be vetted. The errors themselves quote their sources, and are not passed on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    Unknown,
    Unread,
    Incomplete,
    TooSlow,
}

impl Doubt {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Unknown => "it comes from a source that cannot be read beforehand",
            Self::Unread => "it could not be fetched or opened, or holds nothing that is known to be loaded",
            Self::Incomplete => "some of it could not be read",
            Self::TooSlow => "that took too long",
        }
    }
}

#[derive(Default)]
pub struct Ruling {
    /// Proven harm.
    pub harm: Vec<Told>,
    /// Security findings that prove none.
    pub concerns: Vec<Told>,
    pub doubt: Option<Doubt>,
}

impl Ruling {
    pub fn in_doubt(doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), ..Self::default() }
    }

    /// `marketplaces` finds the plugins among `installs`.
    pub fn on(installs: &[Install], marketplaces: &Marketplaces<'_>, host: Host<'_>) -> Self {
        let (mut ruling, mut done) = (Self::default(), Vec::new());
        for Install { source, only } in installs {
            let sources = match source {
                Source::Listed { client, plugin, marketplace } => {
                    marketplaces.find(*client, plugin, marketplace.as_ref())
                }
                Source::Local(path) => vec![Source::Local(with_its_skill(path).to_owned())],
                other => vec![other.clone()],
            };
            for source in sources {
                let install = Install { source, only: only.clone() };
                if !done.contains(&install) && ruling.harm.is_empty() {
                    ruling.vet(&install, host);
                    done.push(install);
                }
            }
        }
        ruling
    }

    pub fn vet(&mut self, Install { source, only }: &Install, host: Host<'_>) {
        let vet = || match source {
            Source::Local(path) => {
                code::review(path).map_or_else(|| (host.vet_path)(path), Ok).map_err(|_| Doubt::Unread)
            }
            Source::Remote(address) => (host.vet_address)(address).map_err(|_| Doubt::Unread),
            _ => Err(Doubt::Unknown),
        };
        // What makes the engine fail must not get in by that.
        match catch_unwind(AssertUnwindSafe(vet)).unwrap_or(Err(Doubt::Unread)) {
            Ok(reviews) if reviews.is_empty() => self.doubt = Some(Doubt::Unread),
            Ok(reviews) => {
                for review in chosen(reviews, only) {
                    self.weigh(review);
                }
            }
            Err(doubt) => self.doubt = Some(doubt),
        }
    }

    /// That the author is unknown is no reason to stop an install that the user has asked for.
    fn weigh(&mut self, mut review: Review) {
        review.skip_trust();
        if !review.is_complete() {
            self.doubt = Some(Doubt::Incomplete);
        }
        let [.., trust] = &review.checks;
        let is_of_trust = |finding: &Finding| trust.findings.iter().any(|it| it.id == finding.id);
        let is_condemned = matches!(review.concern, Some(Concern::Malware(_)));
        let is_harm = |finding: &Finding| {
            is_malware(finding) && !is_vet_only(finding.rule) || is_condemned && is_of_trust(finding)
        };
        let is_concern = |finding: &Finding| {
            let least = if is_vet_only(finding.rule) { Tier::Must } else { Tier::Should };
            finding.category == Category::Security && finding.tier >= least && !is_gap(finding) || is_of_trust(finding)
        };
        for finding in review.findings().filter(|finding| is_harm(finding) || is_concern(finding)) {
            let told = Told::of(finding, finding.inner_path(), Author::Stranger);
            let list = if is_harm(finding) { &mut self.harm } else { &mut self.concerns };
            if list.iter().all(|known| known.place() != told.place()) {
                list.push(told);
            }
        }
    }
}

/// A part of a skill is vetted with the rest of it.
fn with_its_skill(path: &Path) -> &Path {
    let stands_alone = path.is_dir() && has_skill(path)
        || !path.exists()
        || read(path).is_some_and(|bytes| archive::is_archive(&bytes));
    skill_holding(path).filter(|_| !stands_alone).unwrap_or(path)
}

/// Installers match names loosely, so if any name fits nothing here, everything counts.
fn chosen(mut reviews: Vec<Review>, only: &[String]) -> Vec<Review> {
    let is_called = |review: &Review, name: &str| {
        [review.skill.name.as_str(), paths::name(&review.skill.path)].iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    if !only.is_empty() && only.iter().all(|name| reviews.iter().any(|review| is_called(review, name))) {
        reviews.retain(|review| only.iter().any(|name| is_called(review, name)));
    }
    reviews
}
