//! A file's text with everything that is worked out from it alone, shared between identical files.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::extract;
use crate::facts::{Fact, Mention, Summary, Use};
use crate::finding::Id;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::markdown::Document;
use crate::syntax::{Format, Parsed, tokens};
use crate::text::Text;

/// Text kept for reuse, with so many bytes more for each mark in it. Past this, the store starts afresh.
const KEPT_BYTES: usize = 48 << 20;
const BYTES_PER_MARK: usize = 24;

pub struct Content {
    pub text: Text,
    pub format: Format,
    pub digest: Id,
    /// Of settings, the whole file. Empty unless it is that or Markdown.
    pub front: Frontmatter,
    pub document: Option<Document>,
    summary: OnceLock<Summary>,
    tokens: OnceLock<usize>,
}

impl Content {
    pub fn source(&self) -> &str {
        self.text.as_str()
    }

    pub fn parsed(&self) -> Parsed<'_> {
        Parsed { text: self.source(), format: self.format, front: Some(&self.front), document: self.document.as_ref() }
    }

    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| extract::summarise(&self.parsed()))
    }

    pub fn mentions(&self) -> &[Mention] {
        &self.summary().mentions
    }

    pub fn uses(&self) -> &[Use] {
        &self.summary().uses
    }

    pub fn facts(&self) -> &[Fact] {
        &self.summary().facts
    }

    /// Of Markdown, the tokens after the frontmatter.
    pub fn tokens(&self) -> usize {
        *self.tokens.get_or_init(|| tokens::count(&self.source()[self.front.body..]))
    }
}

type Key = (Id, Format, crate::text::Encoding, bool);

/// The contents seen so far, and their size.
#[derive(Default)]
pub struct Contents(Mutex<(FxHashMap<Key, Arc<Content>>, usize)>);

impl Contents {
    pub fn get(&self, text: Text, format: Format) -> Arc<Content> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (Id::of([text.as_str()]), format, text.encoding, text.has_crlf);
        if let Some(known) = lock().0.get(&key) {
            return Arc::clone(known);
        }
        let is_markdown = format == Format::Markdown;
        let front = match format {
            Format::Markdown => Frontmatter::parse(text.as_str()),
            Format::Settings => Frontmatter::of_data(text.as_str()),
            _ => Frontmatter::default(),
        };
        let document = is_markdown.then(|| Document::parse(text.as_str(), front.body));
        let size = text.as_str().len() + 1024 + BYTES_PER_MARK * crate::text::marks(text.as_str());
        let content = Arc::new(Content {
            text,
            format,
            digest: key.0,
            front,
            document,
            summary: OnceLock::new(),
            tokens: OnceLock::new(),
        });
        let mut kept = lock();
        let stale = (kept.1 + size > KEPT_BYTES).then(|| std::mem::take(&mut *kept));
        if *crate::text::SHORTCUTS {
            kept.1 += size;
            kept.0.insert(key, Arc::clone(&content));
        }
        // Other threads need not wait while it is freed.
        drop((kept, stale));
        content
    }
}
