//! What one judge has said before: its answer to each request, and its reading of each file and candidate.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::answer::{Answer, Flag};
use super::reply::Gap;
use crate::finding::{Id, Opinion};

const ANSWERS: &str = "answers";
const READINGS: &str = "readings";
/// Where the second release kept its answers: in the folder itself.
const RELEASED: &str = "";

/// What the judge made of one file, or of one of the engine's findings.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reading {
    /// The ids of the requests that asked.
    pub requests: BTreeSet<String>,
    pub flags: Vec<Flag>,
    pub opinion: Option<Opinion>,
    /// Why some of it was not judged. Such a reading is not kept.
    #[serde(skip)]
    pub gap: Option<Gap>,
}

pub struct Cache {
    folder: Option<PathBuf>,
    /// What tells this judge from any other.
    judge: String,
}

impl Cache {
    pub fn new(folder: Option<PathBuf>, judge: String) -> Self {
        Self { folder, judge }
    }

    /// Answers that were paid for must not be lost for want of a folder.
    pub fn require_writable(&self) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        probe.map(drop).with_context(|| {
            format!("cannot keep the judge's answers in {}; choose a folder with --judge-cache", folder.display())
        })
    }

    pub fn answer(&self, request: &str) -> Option<Answer> {
        self.get(ANSWERS, request)
    }

    pub fn keep_answer(&self, request: &str, answer: &Answer) {
        self.put(ANSWERS, request, answer);
    }

    pub fn reading(&self, key: Id) -> Option<Reading> {
        self.get(READINGS, &key.to_string())
    }

    pub fn keep_reading(&self, key: Id, reading: &Reading) {
        self.put(READINGS, &key.to_string(), reading);
    }

    pub fn has_released_answers(&self) -> bool {
        let entries = self.folder.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten();
        entries.flatten().any(|entry| entry.path().extension().is_some_and(|extension| extension == "json"))
    }

    pub fn released_answer(&self, request: &str) -> Option<Answer> {
        self.get(RELEASED, request)
    }

    fn file(&self, shelf: &str, key: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(shelf).join(format!("{}.json", Id::of([&self.judge, key]))))
    }

    /// A file that is damaged or half written is no answer.
    fn get<T: DeserializeOwned>(&self, shelf: &str, key: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.file(shelf, key)?).ok()?).ok()
    }

    /// What cannot be kept is only asked for again.
    fn put(&self, shelf: &str, key: &str, value: &impl Serialize) {
        if let (Some(file), Ok(json)) = (self.file(shelf, key), serde_json::to_vec(value)) {
            let _ = fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(file, json));
        }
    }
}
