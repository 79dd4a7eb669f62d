//! The parts of a unit that decide when it loads, what it may do and what it runs.

use serde::{Deserialize, Serialize};

use crate::catalog::keys::Effect;
use crate::facts::How;
use crate::finding::Id;
use crate::limits;
use crate::registry::{Address, Provenance};
use crate::text::{MASK, Span, Text, clip, paths, visible};
use crate::unit::{File, Location, Reach, UnitKind};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    pub triggers: Vec<Field>,
    pub grants: Vec<Field>,
    pub hooks: Vec<Hook>,
    pub servers: Vec<Server>,
    pub scripts: Vec<Script>,
    pub settings: Vec<Field>,
    pub directives: Vec<Directive>,
    /// Where a marketplace has its plugins from, and which marketplaces a project adds.
    pub sources: Vec<Field>,
    /// The same, and any plugin that it installs, by canonical names.
    pub upstreams: Vec<Upstream>,
    /// Where the unit itself is from, if it is vendored.
    pub origin: Option<Origin>,
    pub versions: Vec<Field>,
    /// Its settings or frontmatter do not parse, so what they hold is missing here.
    pub is_broken: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub path: String,
    pub line: usize,
}

impl Spot {
    pub(super) fn of(file: &File, span: &Span) -> Self {
        Self { path: file.path.clone(), line: file.text.line_at(file.source().floor_char_boundary(span.start)).0 }
    }

    pub(super) fn file(path: &str) -> Self {
        Self { path: path.to_owned(), line: 1 }
    }
}

/// Text from a unit, masked and cut short. Its digest still tells when the part that is not shown changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    pub text: String,
    pub digest: String,
}

impl Quote {
    /// `words` were made from what `file` has at `span`.
    pub(super) fn of(file: &File, span: &Span, words: &str) -> Self {
        Self::within(&file.text, &file.path, span, words)
    }

    /// A value that is cut out of its file no longer looks like a secret, so the file says what to mask.
    pub(super) fn within(text: &Text, path: &str, span: &Span, words: &str) -> Self {
        let secrets = text.secrets_up_to(path, span.end.min(text.as_str().len()));
        let mut masked = secrets.remove_from(words).into_owned();
        for secret in secrets.within(span).iter().take(limits::SECRETS_REMEMBERED) {
            masked = masked.replace(&text.as_str()[secret.clone()], MASK);
        }
        Self { text: shown(&masked), digest: Id::of(words.split_whitespace()).to_string() }
    }
}

/// On one line, and safe to show as far as `text` itself tells.
pub(super) fn shown(text: &str) -> String {
    clip(&visible(&text.split_whitespace().collect::<Vec<_>>().join(" ")), limits::OUTLINE_CHARS)
}

/// One value of a unit's settings or frontmatter. A list gives one for each item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// The file that holds it, as seen from the unit's home. Empty for the entry of a unit that is no plugin.
    pub file: String,
    /// The keys that lead to it, such as `permissions` and `allow`.
    pub keys: Vec<String>,
    pub value: Quote,
    pub is_item: bool,
    /// Set for a grant.
    pub effect: Option<Effect>,
    pub spot: Spot,
}

impl Field {
    /// `permissions.allow`
    pub fn key(&self) -> String {
        self.keys.join(".")
    }

    pub fn last_key(&self) -> &str {
        self.keys.last().map_or("", String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hook {
    /// As it is written.
    pub event: String,
    /// Empty if it runs for everything.
    pub matcher: String,
    /// `command`, `http`, `prompt` or the like.
    pub handler: String,
    /// Its command, address or prompt. Quoting that changes nothing is not in the digest.
    pub action: Quote,
    /// The whole of that as it is written, until it has been assessed. `action` is masked and may be cut short.
    #[serde(skip)]
    pub(super) written: String,
    /// Its other keys, each as `key: value`.
    pub options: Vec<Quote>,
    /// The names of the unit's scripts that it runs, and that those name.
    pub scripts: Vec<String>,
    /// For a guard, the names of the files of data that those scripts name.
    #[serde(default)]
    pub lists: Vec<String>,
    pub refusal: Refusal,
    pub spot: Spot,
}

/// Whether a hook can stop what it is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Refusal {
    Cannot,
    /// The answer is up to code that we do not have, or to a value that we do not follow.
    Unknown,
    Can,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Server {
    pub name: String,
    /// Its command line, or its address.
    pub target: Quote,
    /// The canonical name of each address, package or local command that it is made of.
    #[serde(default)]
    pub uses: Vec<String>,
    /// Its other keys, such as `env`.
    pub options: Vec<Field>,
    pub spot: Spot,
}

/// Where one plugin or marketplace comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upstream {
    pub name: String,
    pub origin: String,
    pub spot: Spot,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Script {
    /// Its path as seen from the unit's home, which stays the same when the unit moves.
    pub name: String,
    pub digest: String,
    pub spot: Spot,
}

/// A standing order or prohibition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directive {
    /// The digest is of its words alone, so that wrapping and emphasis do not count.
    pub sentence: Quote,
    pub prohibits: bool,
    /// Whether it is loaded with the unit, and not read on demand.
    pub is_loaded: bool,
    pub spot: Spot,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub source: String,
    /// The account that controls the source, in lower case.
    pub owner: String,
    /// The version, tag or branch that the record names.
    pub revision: Option<String>,
    /// The start of the commit or the hash that the record holds it to.
    #[serde(default)]
    pub pin: Option<String>,
    /// The installer's record.
    pub spot: Spot,
}

impl Origin {
    pub(super) fn of(provenance: &Provenance) -> Self {
        let (owner, reference) = match &provenance.address {
            Some(Address::GitHub(found)) => (format!("{}/{}", found.server, found.owner), found.reference.clone()),
            Some(Address::ClawHub(listing)) => (listing.owner.clone().unwrap_or_else(|| listing.slug.clone()), None),
            None => (account_of(&provenance.source).to_owned(), None),
        };
        Self {
            source: shown(&provenance.source),
            owner: shown(&owner.to_lowercase()),
            revision: provenance.version.clone().or(reference).map(|revision| shown(&revision)),
            pin: provenance.short_pin().map(|pin| shown(&pin)),
            spot: Spot::file(&provenance.record),
        }
    }

    pub fn describe_pinned(&self) -> String {
        format!("{}{}", self.describe(), self.pin.as_ref().map(|pin| format!(" ({pin})")).unwrap_or_default())
    }

    pub fn describe(&self) -> String {
        self.revision.as_ref().map_or_else(|| self.source.clone(), |revision| format!("{} at {revision}", self.source))
    }
}

/// On a forge that we do not know, the first folder is most likely the account.
fn account_of(source: &str) -> &str {
    let (address, parts) = source.split_once("://").map_or((source, 1), |(_, address)| (address, 2));
    address.match_indices('/').nth(parts - 1).map_or(address, |(end, _)| &address[..end])
}

/// A project's own source is not a script of every instruction file that tells the agent to build or read it.
pub(super) fn is_its_script(location: &Location, file: &File) -> bool {
    let is_run = match file.reach {
        Reach::Used { how, .. } => {
            matches!(how, How::Runs | How::Imports)
                && !matches!(location.kind, UnitKind::Instructions | UnitKind::Workflow)
        }
        _ => true,
    };
    file.is_script() && (file.own || file.unasked.is_some() || is_run)
}

/// `path` as seen from the unit's home, or from the root if it lies elsewhere.
pub(super) fn inner_name(location: &Location, path: &str) -> String {
    visible(paths::below(&location.home, path).unwrap_or(path))
}
