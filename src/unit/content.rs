//! A file's text with everything that is worked out from it alone, shared between identical files.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cache::{Cache, Memo};
use crate::extract;
use crate::facts::{Anchor, Fact, How, Mention, Summary, Use};
use crate::finding::Id;
use crate::limits;
use crate::syntax::anchors::anchors;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::markdown::Document;
use crate::syntax::{Format, Parsed, tokens};
use crate::text::{self, Encoding, SHORTCUTS, Text, secrets};

/// About how much memory a content takes beyond its text: for itself, and for each mark in it.
const BYTES_PER_CONTENT: usize = 1024;
const BYTES_PER_MARK: usize = 24;

pub struct Content {
    pub text: Text,
    pub format: Format,
    pub digest: Id,
    /// Of settings, the whole file. Empty unless it is that or Markdown.
    pub front: Frontmatter,
    pub document: Option<Document>,
    /// Its punctuation marks and line ends, which the limits count.
    pub(super) marks: usize,
    summary: OnceLock<Summary>,
    tokens: OnceLock<usize>,
    has_key_shape: OnceLock<bool>,
    /// The indices of the facts that are not routine.
    pub(super) notable: OnceLock<Vec<usize>>,
    distinct_mentions: OnceLock<Vec<usize>>,
    memo: Arc<Memo>,
}

impl Content {
    fn new(mut text: Text, format: Format, digest: Id, memo: Arc<Memo>) -> Self {
        text.is_run = matches!(format, Format::Code(_));
        let source = text.as_str();
        let front = match format {
            Format::Markdown => Frontmatter::parse(source),
            Format::Settings => Frontmatter::of_data(source),
            _ => Frontmatter::default(),
        };
        let parse = || memo.get_or(key(digest, format, "document"), || Document::parse(source, front.body));
        let document = (format == Format::Markdown).then(parse);
        let marks = text::marks(source);
        let (summary, tokens, has_key_shape, notable, distinct_mentions) = Default::default();
        Self {
            text,
            format,
            digest,
            front,
            document,
            marks,
            summary,
            tokens,
            has_key_shape,
            notable,
            distinct_mentions,
            memo,
        }
    }

    pub fn source(&self) -> &str {
        self.text.as_str()
    }

    pub fn parsed(&self) -> Parsed<'_> {
        Parsed { text: self.source(), format: self.format, front: Some(&self.front), document: self.document.as_ref() }
    }

    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| self.cached("summary", || extract::summarise(&self.parsed())))
    }

    pub fn mentions(&self) -> &[Mention] {
        &self.summary().mentions
    }

    /// The indices of a script's mentions that can lead into the tree, less each bare name that only repeats another.
    pub(super) fn distinct_mentions(&self) -> &[usize] {
        self.distinct_mentions.get_or_init(|| {
            let (mut distinct, mut seen) = (Vec::new(), FxHashSet::default());
            for (index, mention) in self.mentions().iter().enumerate() {
                let Mention { path, anchor, how, .. } = mention;
                let is_repeat = *how == How::Names && !seen.insert((path, anchor));
                if !is_repeat && *anchor != Anchor::Machine {
                    distinct.push(index);
                }
            }
            distinct
        })
    }

    pub fn uses(&self) -> &[Use] {
        &self.summary().uses
    }

    pub fn facts(&self) -> &[Fact] {
        &self.summary().facts
    }

    /// Of Markdown, the tokens after the frontmatter.
    pub fn tokens(&self) -> usize {
        let count = || tokens::count(&self.source()[self.front.body..]);
        *self.tokens.get_or_init(|| self.cached("tokens", count))
    }

    /// Whether anything in it has the shape of a credential.
    pub fn has_key_shape(&self) -> bool {
        let search = || secrets::find(self.source()).next().is_some();
        *self.has_key_shape.get_or_init(|| self.cached("key shape", search))
    }

    /// The names by which a link can lead to a place in it.
    pub fn anchors(&self) -> Vec<String> {
        self.cached("anchors", || anchors(&self.source()[self.front.body..]))
    }

    /// What `make` gives, or gave in an earlier run. `what` must tell all that it depends on besides this content.
    pub(super) fn cached<T: Serialize + DeserializeOwned>(&self, what: &str, make: impl FnOnce() -> T) -> T {
        self.memo.get_or(key(self.digest, self.format, what), make)
    }

    fn weight(&self) -> usize {
        self.source().len() + BYTES_PER_CONTENT + BYTES_PER_MARK * self.marks
    }
}

fn key(digest: Id, format: Format, what: &str) -> Id {
    Id::of([digest.as_bytes(), format!("{what} {format:?}").as_bytes()])
}

type Key = (Id, Format, Encoding, bool);

/// The contents that were seen lately. Both sides of a comparison share them.
#[derive(Default)]
pub struct Contents {
    kept: Mutex<Kept>,
    memo: Arc<Memo>,
}

/// Once `recent` is full it takes the place of `older`. So what is asked for again and again is never dropped.
#[derive(Default)]
struct Kept {
    recent: FxHashMap<Key, Arc<Content>>,
    older: FxHashMap<Key, Arc<Content>>,
    weight: usize,
}

impl Contents {
    pub fn new(cache: Option<Cache>) -> Self {
        Self { kept: Mutex::default(), memo: Arc::new(Memo::new(cache)) }
    }

    pub fn get(&self, text: Text, format: Format) -> Arc<Content> {
        let digest = Id::of([text.as_str()]);
        let key = (digest, format, text.encoding, text.has_crlf);
        let known = {
            let kept = self.kept.lock();
            kept.recent.get(&key).or_else(|| kept.older.get(&key)).cloned()
        };
        self.keep(known.unwrap_or_else(|| Arc::new(Content::new(text, format, digest, Arc::clone(&self.memo)))))
    }

    /// Counts `content` as seen just now. If another thread has made the same meanwhile, gives that one.
    pub(super) fn keep(&self, content: Arc<Content>) -> Arc<Content> {
        if !*SHORTCUTS {
            return content;
        }
        let key = (content.digest, content.format, content.text.encoding, content.text.has_crlf);
        let mut kept = self.kept.lock();
        if let Some(known) = kept.recent.get(&key) {
            return Arc::clone(known);
        }
        let mut dropped = FxHashMap::default();
        if kept.weight + content.weight() > limits::KEPT_BYTES / 2 {
            let recent = std::mem::take(&mut kept.recent);
            dropped = std::mem::replace(&mut kept.older, recent);
            kept.weight = 0;
        }
        if content.weight() <= limits::KEPT_BYTES / 2 {
            kept.weight += content.weight();
            kept.recent.insert(key, Arc::clone(&content));
        }
        // Other threads need not wait while it is freed.
        drop(kept);
        drop(dropped);
        content
    }

    /// Writes the summaries that are new to the cache.
    pub fn save(&self) {
        self.memo.save();
    }
}
