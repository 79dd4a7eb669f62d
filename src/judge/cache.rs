//! Answers that were given before, by request and model, one to a file.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::answer::Answer;
use super::request::Request;
use crate::finding::Id;

/// Its folder, and what tells this judge from any other.
pub struct Cache(Option<(PathBuf, String)>);

impl Cache {
    pub fn open(place: Option<(PathBuf, String)>) -> Result<Self> {
        if let Some((folder, _)) = &place {
            let why = || {
                format!("cannot keep the judge's answers in {}; choose a folder with --judge-cache", folder.display())
            };
            fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).with_context(why)?;
        }
        Ok(Self(place))
    }

    fn file(&self, request: &Request) -> Option<PathBuf> {
        self.0.as_ref().map(|(folder, judge)| folder.join(format!("{}.json", Id::of([judge, &request.id]))))
    }

    /// A file that is damaged or half written is no answer.
    pub fn get(&self, request: &Request) -> Option<Answer> {
        Answer::parse(&fs::read_to_string(self.file(request)?).ok()?).ok()
    }

    /// An answer that cannot be kept is only asked for again.
    pub fn put(&self, request: &Request, answer: &Answer) {
        if let (Some(file), Ok(json)) = (self.file(request), serde_json::to_vec(answer)) {
            let _ = fs::write(file, json);
        }
    }
}
