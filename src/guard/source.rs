//! Where something that is about to be installed comes from, in the spellings that installers take.

use std::path::{Path, PathBuf};

use super::steps::path_from;
use crate::catalog::files::is_skill_file;
use crate::policy::config::ClientId;
use crate::registry::{Address, Listing, Registries, Repository};
use crate::text::UNKNOWN;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Local(PathBuf),
    Remote(Address),
    /// An entry of a marketplace.
    Listed {
        client: ClientId,
        plugin: String,
        marketplace: Option<Marketplace>,
    },
    /// The command line itself writes it.
    Authored,
    /// It cannot be read before the command runs.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Marketplace {
    Named(String),
    At(Box<Source>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Install {
    pub source: Source,
    /// The skills that are asked for. With none, all are installed.
    pub only: Vec<String>,
}

impl From<Source> for Install {
    fn from(source: Source) -> Self {
        Self { source, only: Vec::new() }
    }
}

/// What a spelling is read against.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub folder: &'a Path,
    pub registries: &'a Registries,
}

pub fn is_path(written: &str) -> bool {
    written.starts_with(['.', '/', '~']) || written.starts_with("file://") || Path::new(written).is_absolute()
}

/// Whether `path` is a SKILL.md, or has one anywhere below it.
pub fn has_skill(path: &Path) -> bool {
    walkdir::WalkDir::new(path).into_iter().flatten().any(|found| is_skill_file(&found.file_name().to_string_lossy()))
}

impl Spelling<'_> {
    pub fn local(self, written: &str) -> Source {
        Source::Local(path_from(self.folder, written.strip_prefix("file://").unwrap_or(written)))
    }

    /// Only the registries are asked. To fetch any other address would do what the user has not yet allowed.
    pub fn address(self, written: &str) -> Source {
        let archive = crate::text::regex!(r"/archive/(.+)\.(?:zip|tar\.gz)$");
        let page = archive.replace(written, "/tree/$1");
        self.registries.address(&page).filter(|_| !written.contains(UNKNOWN)).map_or(Source::Unknown, Source::Remote)
    }

    /// A path, an address, or `OWNER/NAME` on GitHub with a folder after `/` or `:`. A ref may follow `#` or `@`.
    pub fn repository(self, written: &str) -> Source {
        if is_path(written) {
            return self.local(written);
        }
        let written = ["github:", "git:"].iter().find_map(|start| written.strip_prefix(start)).unwrap_or(written);
        let (written, reference) = match written.rsplit_once(['#', '@']) {
            Some((before, reference)) if before.contains('/') && !before.ends_with("://git") => {
                (before, Some(reference))
            }
            _ => (written, None),
        };
        let mut parts = written.splitn(3, ['/', ':']);
        let source = match (parts.next(), parts.next()) {
            (Some(owner), Some(name)) if !owner.contains(['.', '@']) && !written.contains("://") => {
                let named = Repository::named(&format!("{owner}/{name}"), None, parts.next().unwrap_or_default());
                named.map_or(Source::Unknown, |repository| Source::Remote(Address::GitHub(repository)))
            }
            _ => self.address(written),
        };
        source.at(reference)
    }

    /// `a/b` can be either. If there is such a folder, that comes first.
    pub fn folder_or_repository(self, written: &str) -> Vec<Source> {
        let is_here = !is_path(written) && path_from(self.folder, written).exists();
        match self.repository(written) {
            Source::Unknown if is_here => vec![self.local(written)],
            named => is_here.then(|| self.local(written)).into_iter().chain([named]).collect(),
        }
    }

    /// `SLUG` or `@OWNER/SLUG` on ClawHub, or else a repository.
    pub fn listing(self, written: &str) -> Source {
        let name = written.strip_prefix("clawhub:").unwrap_or(written);
        let listing = match name.split_once('/') {
            _ if is_path(name) || name.contains(':') => return self.repository(name),
            Some((owner, slug)) => Listing::new(Some(owner), slug),
            None => Listing::new(None, name),
        };
        listing.map_or(Source::Unknown, |listing| Source::Remote(Address::ClawHub(listing)))
    }
}

impl Source {
    /// The same repository at a branch, a tag or a commit. A folder on disk shows only what is checked out.
    pub fn at(self, reference: Option<&str>) -> Self {
        match (self, reference) {
            (source, None) => source,
            (Self::Remote(Address::GitHub(repository)), Some(reference)) if !reference.contains(UNKNOWN) => {
                let reference = Some(reference.to_owned());
                Self::Remote(Address::GitHub(Repository { reference, is_unsplit: false, ..repository }))
            }
            _ => Self::Unknown,
        }
    }

    /// A folder or file in it. An archive is vetted whole.
    pub fn inside(self, path: &str) -> Self {
        let joined = |folder: &str| crate::text::paths::resolve(folder, path);
        match self {
            Self::Local(folder) if folder.is_dir() => Self::Local(path_from(&folder, path)),
            Self::Remote(Address::GitHub(repository)) => joined(&repository.path)
                .map_or(Self::Unknown, |path| Self::Remote(Address::GitHub(Repository { path, ..repository }))),
            whole => whole,
        }
    }
}
