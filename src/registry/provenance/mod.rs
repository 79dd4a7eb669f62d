//! Where a skill came from, by the records that installers leave.

mod apm;
mod faults;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;

pub use faults::BrokenLock;

use super::digests::{Digests, is_sha256};
use super::{Address, Listing, Repository};
use crate::catalog::files::is_skill_file;
use crate::limits;
use crate::source::Tree;
use crate::syntax::data;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::{SHORTCUTS, Text, contains_any, paths};
use crate::unit::Location;

/// Lock files, as seen from a folder above the skills that they cover.
const LOCKS: [&str; 6] = [
    "skills-lock.json",
    ".skill-lock.json",
    ".agents/.skill-lock.json",
    ".clawhub/lock.json",
    ".clawdhub/lock.json",
    ".hub/lock.json",
];

/// What ClawHub's installer and its archives put in a skill's folder.
const OWN_RECORDS: [&str; 3] = [".clawhub/origin.json", ".clawdhub/origin.json", "_meta.json"];

/// Claude Code's record of its plugins, as seen from its own folder.
const PLUGINS: &str = "plugins/installed_plugins.json";
const PIN_CHARS: usize = 12;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Provenance {
    pub source: String,
    /// The repository or the address that it was fetched from, where `source` is only its name for people.
    #[serde(skip)]
    pub fetched_from: Option<String>,
    pub version: Option<String>,
    /// The file that says so.
    pub record: String,
    /// Whether that file is the skill's own, which its author can write.
    #[serde(skip)]
    pub is_claim: bool,
    /// All that the record says of this skill. It changes when the installer updates the skill.
    #[serde(skip)]
    pub entry: String,
    #[serde(skip)]
    pub address: Option<Address>,
    /// Git's id of the folder that was installed.
    #[serde(skip)]
    pub tree_id: Option<String>,
    #[serde(skip)]
    pub installed_at: Option<Timestamp>,
    /// The commit or the hash that it was installed at.
    #[serde(skip)]
    pub pin: Option<String>,
    #[serde(skip)]
    pub digests: Option<Digests>,
}

impl Provenance {
    /// The repository, address or listing that it was fetched from.
    pub fn place(&self) -> &str {
        self.fetched_from.as_deref().unwrap_or(&self.source)
    }

    pub fn short_pin(&self) -> Option<String> {
        self.pin.as_ref().map(|pin| pin.chars().take(PIN_CHARS).collect())
    }
}

/// The lock files of one tree, each parsed once.
pub struct Locks<'a> {
    tree: &'a Tree,
    parsed: Mutex<BTreeMap<String, Arc<Value>>>,
    /// Whether the tree may hold any of [`LOCKS`]. Most do not, and a skill that links show has many places for one.
    may_have_locks: OnceLock<bool>,
    /// By the folder that each is in. Most have none.
    of_apm: Mutex<BTreeMap<String, Option<Arc<apm::Lock>>>>,
}

impl<'a> Locks<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, parsed: Mutex::default(), may_have_locks: OnceLock::new(), of_apm: Mutex::default() }
    }

    pub fn is_lock(path: &str) -> bool {
        LOCKS.iter().chain(&apm::LOCKS).any(|lock| paths::strip_tail(path, lock).is_some())
    }

    fn read(&self, path: &str) -> Value {
        let text = self.tree.read_path(path).and_then(|bytes| Text::decode(bytes.ok()?).ok());
        text.and_then(|text| data::json_value(text.as_str()).ok()).unwrap_or_default()
    }

    fn lock(&self, path: &str) -> Arc<Value> {
        if !*SHORTCUTS {
            return Arc::new(self.read(path));
        }
        let mut parsed = self.parsed.lock();
        Arc::clone(parsed.entry(path.to_owned()).or_insert_with(|| Arc::new(self.read(path))))
    }

    /// The installer's record if there is one, or else the skill's own.
    pub fn provenance(&self, location: &Location, front: &Frontmatter) -> Option<Provenance> {
        self.of_plugin(location)
            .or_else(|| self.locked(location, front.name()))
            .or_else(|| self.claimed(location, front))
    }

    /// The record of an installer, which an update through that installer would change.
    pub fn installed(&self, location: &Location, front: &Frontmatter) -> Option<Provenance> {
        if !location.is_skill() {
            return self.of_apm(location);
        }
        self.provenance(location, front).filter(|origin| origin.record != location.file || origin.tree_id.is_some())
    }

    fn of_apm(&self, location: &Location) -> Option<Provenance> {
        let read = |folder: &str| {
            let mut records = apm::LOCKS.into_iter().map(|name| paths::join(folder, name));
            records.find_map(|record| Some(Arc::new(apm::Lock::parse(self.tree.text(&record)?.as_str(), &record))))
        };
        paths::ancestors(&location.dir).skip(1).take(limits::LOCK_LEVELS).find_map(|folder| {
            if !*SHORTCUTS {
                return read(folder)?.provenance(location);
            }
            let lock = self.of_apm.lock().entry(folder.to_owned()).or_insert_with(|| read(folder)).clone();
            lock?.provenance(location)
        })
    }

    /// From Claude Code's records of its plugins and their marketplaces.
    fn of_plugin(&self, location: &Location) -> Option<Provenance> {
        let (client, rest) = location.dir.split_once("/plugins/cache/")?;
        let mut parts = rest.splitn(4, '/');
        let (market, plugin, version, inner) =
            (parts.next()?, parts.next()?, parts.next(), parts.next().unwrap_or_default());
        let record = paths::join(client, PLUGINS);
        let all = self.lock(&record);
        let installs = all["plugins"].get(format!("{plugin}@{market}"))?;
        let is_this = |install: &&Value| install["installPath"].as_str().map(paths::name) == version;
        let install = installs.as_array().map_or(Some(installs), |all| all.iter().find(is_this).or(all.first()))?;
        let (markets, offers) = (
            self.lock(&format!("{client}/plugins/known_marketplaces.json")),
            self.lock(&format!("{client}/plugins/marketplaces/{market}/.claude-plugin/marketplace.json")),
        );
        let offer = offers["plugins"].as_array().and_then(|all| all.iter().find(|offer| offer["name"] == plugin));
        let offered = offer.map_or(&Value::Null, |offer| &offer["source"]);
        let from = if offered.is_object() { offered } else { &markets[market]["source"] };
        let place = from["repo"].as_str().or(from["url"].as_str());
        let folder = offered.as_str().or(offered["path"].as_str()).unwrap_or_default();
        let repository =
            place.and_then(|place| Repository::named(place, from["ref"].as_str(), &paths::join(folder, inner)));
        Some(Provenance {
            source: format!("{plugin}@{market}{}", place.map(|place| format!(" from {place}")).unwrap_or_default()),
            version: install["version"].as_str().filter(|version| *version != "unknown").map(str::to_owned),
            fetched_from: place.map(str::to_owned),
            record,
            entry: format!("{} {}", install["version"], install["gitCommitSha"]),
            address: repository.map(Address::GitHub),
            installed_at: time(&install["installedAt"]),
            pin: install["gitCommitSha"].as_str().map(str::to_owned),
            ..Provenance::default()
        })
    }

    /// Its entry in a lock file, which lies outside it.
    pub fn locked(&self, location: &Location, name: Option<&str>) -> Option<Provenance> {
        self.of_apm(location).or_else(|| self.in_skills_lock(location, name))
    }

    fn in_skills_lock(&self, location: &Location, name: Option<&str>) -> Option<Provenance> {
        let may_have_locks =
            || !*SHORTCUTS || LOCKS.iter().any(|lock| self.tree.may_have_file_named(paths::name(lock)));
        if !location.is_skill() || !self.may_have_locks.get_or_init(may_have_locks) {
            return None;
        }
        for dir in location.folders() {
            let above = paths::ancestors(dir).skip(1).take(limits::LOCK_LEVELS);
            for folder in above.filter(|folder| is_covered_from(folder, dir)) {
                let found = LOCKS.iter().find_map(|lock| self.in_lock(paths::join(folder, lock), dir, name));
                if found.is_some() {
                    return found;
                }
            }
        }
        let state = std::env::var("XDG_STATE_HOME").ok().filter(|_| location.dir.contains(".agents/skills/"))?;
        self.in_lock(paths::join(state.trim_matches('/'), "skills/.skill-lock.json"), &location.dir, name)
    }

    /// What the lock file at `record` says of the skill at `dir`, which calls itself `name`.
    fn in_lock(&self, record: String, dir: &str, name: Option<&str>) -> Option<Provenance> {
        let lock = self.lock(&record);
        let entries = lock.get("skills").or(lock.get("installed"))?.as_object()?;
        // ClawHub's keys may be `@OWNER/SLUG`, and its folders too.
        let scoped = paths::join(paths::name(paths::parent(dir)), paths::name(dir));
        let mut by_slug = entries.keys().filter(|key| key.starts_with('@') && paths::name(key) == paths::name(dir));
        let only = by_slug.next().filter(|_| by_slug.next().is_none()).map(String::as_str);
        let mut keys = [Some(&*scoped), Some(paths::name(dir)), name, only].into_iter().flatten();
        let (key, entry) = keys.find_map(|key| entries.get_key_value(key))?;
        // A local source is edited in place, and is nobody's published skill.
        (entry["sourceType"] != "local").then(|| from_entry(key, entry, record))
    }

    fn claimed(&self, location: &Location, front: &Frontmatter) -> Option<Provenance> {
        let mut own = OWN_RECORDS.into_iter().map(|name| paths::join(&location.dir, name));
        let from_clawhub = own.find_map(|record| {
            let entry = self.read(&record);
            Some(Provenance { is_claim: true, ..from_entry(entry["slug"].as_str()?, &entry, record) })
        });
        from_clawhub.or_else(|| from_frontmatter(location, front))
    }
}

/// A lock covers the client folders beside it, and no project further down.
fn is_covered_from(folder: &str, dir: &str) -> bool {
    paths::below(folder, dir)
        .is_some_and(|inner| inner.matches('/').count() < 2 || inner.starts_with('.') || inner.starts_with("skills/"))
}

/// `gh skill` writes the origin there, and so may an author.
fn from_frontmatter(location: &Location, front: &Frontmatter) -> Option<Provenance> {
    let field = |key: &str| front.fields.get("metadata")?.str_at(key);
    let source = field("github-repo").or(field("source")).or(front.fields.str_at("source"));
    let source = source.filter(|source| *source != "local")?;
    let reference =
        field("github-ref").map(|name| name.trim_start_matches("refs/heads/").trim_start_matches("refs/tags/"));
    let repository = Repository::named(source, reference, field("github-path").unwrap_or_default());
    let is_on_github = source.contains("github.com") || field("github-repo").is_some();
    let tree_id = field("github-tree-sha");
    Some(Provenance {
        source: source.to_owned(),
        record: location.file.clone(),
        is_claim: true,
        entry: Vec::from_iter([Some(source), reference, tree_id].into_iter().flatten()).join(" "),
        address: repository.filter(|_| is_on_github).map(Address::GitHub),
        tree_id: tree_id.map(str::to_owned),
        pin: tree_id.map(str::to_owned),
        ..Provenance::default()
    })
}

fn from_entry(key: &str, entry: &Value, record: String) -> Provenance {
    let text = |name: &str| entry[name].as_str().filter(|text| !text.is_empty());
    let (source, fetched_from, address) = if contains_any(&record, &[".clawhub/", ".clawdhub/", "_meta.json"]) {
        let (scope, slug) = key.split_once('/').map_or((None, key), |(owner, slug)| (Some(owner), slug));
        let listing = Listing::new(scope.or(text("ownerHandle")).or(text("owner")), slug);
        let name = listing.as_ref().map_or_else(|| key.to_owned(), Listing::name);
        let page = format!("clawhub.ai/{}", name.trim_start_matches('@'));
        (format!("ClawHub {name}"), Some(page), listing.map(Address::ClawHub))
    } else {
        let path = text("skillPath").map_or("", |path| if is_skill_file(path) { paths::parent(path) } else { path });
        let is_github = text("sourceType").is_none_or(|kind| kind == "github");
        let repository = [text("source"), text("sourceUrl")]
            .into_iter()
            .flatten()
            .find_map(|source| Repository::named(source, text("ref"), path));
        let source = text("sourceUrl").or(text("identifier")).or(text("source")).unwrap_or(key);
        (source.to_owned(), None, repository.filter(|_| is_github).map(Address::GitHub))
    };
    Provenance {
        source,
        fetched_from,
        version: text("version")
            .or(text("installedVersion"))
            .or(entry["latest"]["version"].as_str())
            .map(str::to_owned),
        record,
        entry: entry.to_string(),
        address,
        tree_id: text("skillFolderHash").map(str::to_owned),
        installed_at: time(&entry["installedAt"]),
        pin: text("computedHash").or(text("skillFolderHash")).map(str::to_owned),
        digests: text("computedHash").filter(|hash| is_sha256(hash)).map(|hash| Digests::Folder(hash.to_owned())),
        ..Provenance::default()
    }
}

/// A date, or milliseconds.
fn time(value: &Value) -> Option<Timestamp> {
    value.as_str().map_or_else(|| Timestamp::from_millisecond(value.as_i64()?).ok(), |text| text.parse().ok())
}
