//! Holds a unit's files against the digests in its lock entry or its signature.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use sha2::{Digest as _, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::finding::Id;
use crate::source::{Entry, EntryKind, Need, Tree, is_cache_file};
use crate::text::{is_hexadecimal, paths};
use crate::unit::{Location, Unit};

/// Where OpenSSF model signing leaves a skill's Sigstore bundle.
pub const SIGNATURE: &str = "skill.oms.sig";
/// The signer leaves these out whether or not it says so, and installers add the rest.
const NEVER_SIGNED: &[&str] = &[SIGNATURE, ".git", ".gitattributes", ".github", ".gitignore", ".clawhub", "_meta.json"];
/// ASCII's marks and digits, in the order of Unicode's default collation. Letters come after them.
const COLLATED: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789";

/// Each is SHA-256, in hexadecimal.
#[derive(Clone, Debug)]
pub enum Digests {
    /// Of each file's path and bytes in turn, as `npx skills` makes it.
    Folder(String),
    /// By path in the tree.
    Files(BTreeMap<String, String>),
}

#[derive(Clone, Copy, Debug)]
pub enum Witness {
    Lock,
    Signature,
}

pub enum Mismatch {
    Folder,
    /// `id` changes with any of these files.
    Files {
        changed: Vec<String>,
        added: Vec<String>,
        missing: Vec<String>,
        id: Id,
    },
    Unreadable(String),
    /// The signature is well formed, and has one digest for the whole where others list each file.
    Unitemised,
}

pub fn is_sha256(text: &str) -> bool {
    is_hexadecimal(text, 64)
}

/// One unit as it is now.
pub struct Checked<'a> {
    pub tree: &'a Tree,
    pub location: &'a Location,
    pub unit: &'a Unit,
}

impl Checked<'_> {
    pub fn against(&self, digests: &Digests) -> Option<Mismatch> {
        match digests {
            Digests::Folder(digest) => self.against_folder(digest),
            Digests::Files(digests) => self.against_files(digests, &[]),
        }
    }

    /// `None` too if it has no signature.
    pub fn against_signature(&self) -> Option<Mismatch> {
        let dir = &self.location.dir;
        let bytes = self.tree.read_for(self.tree.listed_entry(&paths::join(dir, SIGNATURE))?, Need::Listed).ok();
        let statement = bytes.as_deref().and_then(statement);
        if statement.as_ref().is_some_and(|it| it.predicate.is_none() && !it.subject.is_empty()) {
            return Some(Mismatch::Unitemised);
        }
        let is_of_whole_file = |file: &Resource| file.algorithm.as_deref().is_none_or(|name| name == "sha256");
        let predicate = statement.and_then(|it| it.predicate).filter(|it| it.resources.iter().all(is_of_whole_file));
        let Some(Predicate { resources, serialization }) = predicate else {
            return Some(Mismatch::Unreadable(format!("`{SIGNATURE}` is no bundle with a SHA-256 for each file")));
        };
        let digests = resources.into_iter().map(|file| (paths::join(dir, &file.name), file.digest)).collect();
        let mut ignored = NEVER_SIGNED.to_vec();
        ignored.extend(serialization.ignore_paths.iter().map(String::as_str).filter(|path| !path.is_empty()));
        self.against_files(&digests, &ignored)
    }

    fn against_folder(&self, digest: &str) -> Option<Mismatch> {
        let (dir, all) = (&self.location.dir, self.tree.under(&self.location.dir));
        let mut files = Vec::new();
        for entry in all.iter().filter(|entry| entry.kind == EntryKind::File && !is_cache_file(&entry.path)) {
            let inner = paths::below(dir, &entry.path).unwrap_or_default();
            if !inner.split('/').any(|name| name == ".git" || name == "node_modules") {
                let Ok(bytes) = self.tree.read_for(entry, Need::Listed) else { return Some(unread(inner)) };
                files.push((inner, bytes));
            }
        }
        files.sort_by_cached_key(|(path, _)| collation_key(path));
        let fits = |ends: LineEnds| {
            let mut hash = Sha256::new();
            for (path, bytes) in &files {
                hash.update(path);
                hash.update(ends.given_to(bytes));
            }
            hex(&hash.finalize()).eq_ignore_ascii_case(digest)
        };
        (!LineEnds::ALL.into_iter().any(fits)).then_some(Mismatch::Folder)
    }

    fn against_files(&self, digests: &BTreeMap<String, String>, ignored: &[&str]) -> Option<Mismatch> {
        let dir = &self.location.dir;
        let loaded: FxHashMap<&str, &str> = self.unit.files.iter().map(|file| (&*file.path, file.source())).collect();
        let (mut changed, mut missing) = (Vec::new(), Vec::new());
        for (path, digest) in digests {
            let fits = |bytes: &[u8]| hex(&Sha256::digest(bytes)).eq_ignore_ascii_case(digest);
            // The text that was audited is nearly always the very bytes, and need not be read again.
            if loaded.get(path.as_str()).is_some_and(|text| fits(text.as_bytes())) {
                continue;
            }
            let is_its_own = paths::resolve("", path).is_some_and(|real| real == *path);
            match is_its_own.then(|| self.tree.get(path)).flatten() {
                None => missing.push(path.clone()),
                Some(entry) if entry.kind != EntryKind::File => changed.push(path.clone()),
                Some(entry) => match self.tree.read_for(&entry, Need::Listed) {
                    Ok(bytes) if LineEnds::ALL.into_iter().any(|ends| fits(&ends.given_to(&bytes))) => {}
                    Ok(_) => changed.push(path.clone()),
                    Err(_) => return Some(unread(paths::name(path))),
                },
            }
        }
        let is_added = |entry: &&Entry| {
            let inner = paths::below(dir, &entry.path).unwrap_or_default();
            !digests.contains_key(&entry.path)
                && !is_cache_file(&entry.path)
                && !ignored.iter().any(|path| paths::within(path, inner))
        };
        let all = if self.location.is_skill() { self.tree.under(dir) } else { Cow::default() };
        let added: Vec<String> = all.iter().filter(is_added).map(|entry| entry.path.clone()).collect();
        let content = |path: &String| {
            let stored = self.tree.get(path).and_then(|entry| self.tree.stored_id(&entry));
            format!("{} {stored:?}", paths::relative(dir, path))
        };
        let contents: Vec<String> = changed.iter().chain(&added).chain(&missing).map(content).collect();
        (!contents.is_empty()).then(|| Mismatch::Files { id: Id::of(&contents), changed, added, missing })
    }
}

fn unread(name: &str) -> Mismatch {
    Mismatch::Unreadable(format!("`{name}` is too large, or cannot be read"))
}

fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

/// Git may have changed them on the way to the machine that made a digest, or to this one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineEnds {
    AsSaved,
    Unix,
    Windows,
}

impl LineEnds {
    const ALL: [Self; 3] = [Self::AsSaved, Self::Unix, Self::Windows];

    fn given_to(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        let text = (self != Self::AsSaved && !bytes.contains(&0)).then(|| str::from_utf8(bytes).ok()).flatten();
        match text.map(|text| text.replace("\r\n", "\n")) {
            None => Cow::Borrowed(bytes),
            Some(unix) if self == Self::Unix => Cow::Owned(unix.into_bytes()),
            Some(unix) => Cow::Owned(unix.replace('\n', "\r\n").into_bytes()),
        }
    }
}

/// Sorts paths as JavaScript's `localeCompare` does: by letter, then by accent, and then lower case first.
///
/// A collation crate would add a megabyte of tables. Without them, the letters of a script go by code point.
fn collation_key(path: &str) -> (Vec<u32>, Vec<char>, Vec<bool>) {
    let letters = || path.nfd().filter(|&c| !is_combining_mark(c));
    let weight = |c: char| COLLATED.find(c).map_or(COLLATED.len() as u32 + u32::from(c), |index| index as u32);
    (
        letters().flat_map(char::to_lowercase).map(weight).collect(),
        path.nfd().map(|c| if is_combining_mark(c) { c } else { ' ' }).collect(),
        letters().map(char::is_uppercase).collect(),
    )
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Bundle {
    dsse_envelope: Envelope,
}

#[derive(Deserialize)]
struct Envelope {
    payload: String,
}

#[derive(Deserialize)]
struct Statement {
    #[serde(default)]
    subject: Vec<serde::de::IgnoredAny>,
    predicate: Option<Predicate>,
}

#[derive(Deserialize)]
struct Predicate {
    resources: Vec<Resource>,
    #[serde(default)]
    serialization: Serialization,
}

#[derive(Deserialize)]
struct Resource {
    name: String,
    algorithm: Option<String>,
    digest: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Serialization {
    ignore_paths: Vec<String>,
}

fn statement(bundle: &[u8]) -> Option<Statement> {
    let payload = serde_json::from_slice::<Bundle>(bundle).ok()?.dsse_envelope.payload;
    let statement = base64::engine::general_purpose::STANDARD.decode(payload).ok()?;
    serde_json::from_slice(&statement).ok()
}
