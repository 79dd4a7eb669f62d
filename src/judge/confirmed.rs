//! Harm that any judge has confirmed, by the content of its file. Every audit reads this, with or without a judge.

use std::fs;
use std::io;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::answer::Flag;
use super::findings::{self, Lowering};
use crate::disk;
use crate::finding::{Finding, Id, Opinion, Tier};
use crate::rules::Subject;

/// What is confirmed in one content.
#[derive(Default, Serialize, Deserialize)]
pub struct Harm {
    pub flags: Vec<Flag>,
    pub raised: Vec<Raised>,
}

/// One of the engine's plausible findings that the judge confirmed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Raised {
    pub rule: String,
    pub line: usize,
    pub opinion: Opinion,
}

impl Raised {
    pub fn is_of(&self, found: &Finding) -> bool {
        self.rule == found.rule && self.line == found.place.line && found.tier < Tier::Must
    }
}

#[derive(Default)]
pub struct Confirmed {
    folder: Option<PathBuf>,
    /// The folder is listed once, so that an audit need not look there for each of its files.
    names: FxHashSet<String>,
}

fn name(digest: Id) -> String {
    format!("{digest}.json")
}

impl Confirmed {
    pub fn open() -> Self {
        let folder = super::usual_folder().map(|folder| folder.join("confirmed"));
        let entries = folder.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten();
        Self { names: entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect(), folder }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    fn harm_in(&self, digest: Id) -> Option<Harm> {
        let file = self.folder.as_ref()?.join(self.names.get(&name(digest))?);
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }

    /// Adds to a unit's `findings` the harm that is on record for its files as they are now.
    pub fn recall(&self, subject: &Subject<'_>, findings: &mut Vec<Finding>) {
        if self.is_empty() {
            return;
        }
        for file in &subject.unit.files {
            let Some(Harm { flags, raised }) = self.harm_in(file.digest) else { continue };
            for found in findings.iter_mut().filter(|found| found.place.path == file.path) {
                if let Some(raised) = raised.iter().find(|raised| raised.is_of(found)) {
                    findings::weigh(found, &raised.opinion, subject.config, Lowering::Refused);
                }
            }
            let owner = subject.metadata.owner(subject.location);
            let added =
                flags.iter().filter_map(|flag| findings::of_flag(flag, &owner, &file.path, file.text_as_used()));
            findings::add(findings, added.collect(), subject.config);
        }
    }

    /// Adds to what is on record for a content. A later answer takes nothing away: only the user's decision does.
    pub(super) fn record(&self, digest: Id, new: &Harm) -> io::Result<()> {
        let folder = self.folder.as_ref().ok_or_else(|| io::Error::other("there is no folder for state"))?;
        let mut harm = self.harm_in(digest).unwrap_or_default();
        let before = (harm.flags.len(), harm.raised.len());
        for flag in &new.flags {
            if !harm.flags.iter().any(|known| known.span == flag.span && known.blocks >= flag.blocks) {
                harm.flags.push(flag.clone());
            }
        }
        for raised in &new.raised {
            if !harm.raised.iter().any(|known| (&known.rule, known.line) == (&raised.rule, raised.line)) {
                harm.raised.push(raised.clone());
            }
        }
        if before == (harm.flags.len(), harm.raised.len()) {
            return Ok(());
        }
        fs::create_dir_all(folder)?;
        disk::replace_privately(&folder.join(name(digest)), &serde_json::to_vec(&harm)?)
    }
}
