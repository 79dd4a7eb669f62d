//! Where published skills are kept, GitHub and ClawHub: their files, what they say of them, and
//! the records that their installers leave.

mod address;
mod clawhub;
pub mod digests;
mod download;
mod github;
pub mod osv;
mod provenance;

use std::fmt;
use std::sync::OnceLock;

pub use address::{Address, Listing, Repository};
use anyhow::Result;
use download::Downloader;
use jiff::Timestamp;
pub use octocrab::models::git::GitTreeEntry as Listed;
pub use provenance::{BrokenLock, Locks, Provenance};

use crate::source::Tree;

/// A download, in memory.
pub struct Fetched {
    pub tree: Tree,
    /// The part of it that the address names.
    pub path: String,
    /// The address with everything that was left open filled in.
    pub address: Address,
    pub record: Record,
    pub notices: Vec<String>,
}

/// What a registry itself says of a skill.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub registry: &'static str,
    pub owner: Option<String>,
    pub version: Option<String>,
    pub licence: Option<String>,
    /// The licence that the registry puts on every skill, which says nothing of this one.
    pub blanket_licence: Option<&'static str>,
    /// Where it is kept, with its history.
    pub source: Option<String>,
    /// Downloads, stars and the like.
    pub popularity: Option<String>,
    pub is_popular: bool,
    pub updated: Option<Timestamp>,
    pub warnings: Vec<Warning>,
    /// Set if the registry has judged it malicious.
    pub malware: Option<String>,
}

/// A registry's reason for doubt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    Archived,
    ForeignCommit,
    /// With what ClawHub adds in brackets, if anything.
    Suspicious(String),
}

impl Warning {
    /// Goes into a finding's id, so it never changes.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Archived => "archived",
            Self::ForeignCommit => "foreign-commit",
            Self::Suspicious(_) => "suspicious",
        }
    }
}

/// Completes "it ...".
impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Archived => f.write_str("is in an archived repository"),
            Self::ForeignCommit => {
                f.write_str("is from a commit that is not known to be in the default branch, and may be a fork's")
            }
            Self::Suspicious(summary) => write!(f, "is flagged as suspicious by ClawHub{summary}"),
        }
    }
}

/// The error for a skill that its registry does not serve, in words for people.
#[derive(Debug)]
pub struct Withdrawn(String);

impl fmt::Display for Withdrawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Withdrawn {}

/// The error for a skill that its registry has condemned, and no longer serves.
#[derive(Debug)]
pub struct Blocked {
    pub name: String,
    pub record: Record,
}

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is blocked as malware by {}. Do not install it", self.name, self.record.registry)
    }
}

impl std::error::Error for Blocked {}

pub struct Registries {
    servers: address::Servers,
    downloader: OnceLock<Downloader>,
}

impl Registries {
    /// Nothing is contacted until something is asked for.
    pub fn from_environment() -> Self {
        Self { servers: address::Servers::from_environment(), downloader: OnceLock::new() }
    }

    /// `None` for what is on neither registry.
    pub fn address(&self, written: &str) -> Option<Address> {
        Address::parse(written, &self.servers)
    }

    /// `OWNER/REPO`, or `OWNER/REPO@SKILL` for one skill of it.
    pub fn shorthand(&self, written: &str) -> Option<Repository> {
        Repository::shorthand(written, &self.servers)
    }

    fn downloader(&self) -> Result<&Downloader> {
        if let Some(made) = self.downloader.get() {
            return Ok(made);
        }
        let made = Downloader::new()?;
        Ok(self.downloader.get_or_init(|| made))
    }

    pub fn fetch(&self, address: &Address) -> Result<Fetched> {
        match address {
            Address::GitHub(repository) => self.github(repository)?.fetch(),
            Address::ClawHub(listing) => self.fetch_listing(listing),
        }
    }

    pub fn look_up(&self, address: &Address) -> Result<Record> {
        match address {
            Address::GitHub(repository) => self.github(repository)?.record(),
            Address::ClawHub(listing) => self.listing_record(listing),
        }
    }
}
