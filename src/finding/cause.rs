//! What tells a finding from the others of its rule.

use std::borrow::Cow;

use super::Id;
use crate::text::{TEMPORARY, without_temporary_paths};

/// It goes into the id, so it holds only audited text and stable tags: no message, line number or measurement.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// A field, a name or a URL. Empty if the rule finds at most one thing in a file.
    Named(String),
    /// A path, which stands in the id for whichever file names it first.
    Path(String),
    Effect(Effect),
    /// The findings past a rule's limit, which are reported as one.
    Several(Vec<Cause>),
}

/// Something that a unit does, with everything that it resolves to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Effect {
    /// The text that does it, apart from how that is indented or wrapped.
    pub evidence: Id,
    /// The data, paths or commands that it is done to.
    pub objects: Vec<String>,
    /// The other end. Empty if there is none, or it is given at run time.
    pub host: String,
    /// The tags of how it is hidden, and of what runs it unasked.
    pub concealment: Option<&'static str>,
    pub trigger: Option<&'static str>,
    pub is_secret: bool,
}

impl Cause {
    pub fn key(&self) -> Cow<'_, str> {
        match self {
            Self::Named(text) | Self::Path(text) => Cow::Borrowed(text),
            Self::Several(all) => Cow::Owned(Id::of(all.iter().map(|cause| cause.key().into_owned())).to_string()),
            // The stand-in for a temporary file's path changes with any edit above the place where it is made.
            Self::Effect(effect) => {
                Cow::Owned(effect.key(effect.objects.iter().map(|object| without_temporary_paths(object))))
            }
        }
    }

    /// The key that ids once hashed, if that is another. Stored decisions may hold such an id.
    pub fn key_with_temporary_paths(&self) -> Option<String> {
        let Self::Effect(effect) = self else { return None };
        let has_one = effect.objects.iter().any(|object| object.contains(TEMPORARY));
        has_one.then(|| effect.key(effect.objects.iter().map(Cow::from)))
    }
}

impl Effect {
    fn key<'a>(&'a self, objects: impl Iterator<Item = Cow<'a, str>>) -> String {
        let (evidence, secrecy) = (self.evidence.to_string(), if self.is_secret { "secret" } else { "" });
        let (concealment, trigger) = (self.concealment.unwrap_or_default(), self.trigger.unwrap_or_default());
        let objects: Vec<Cow<'_, str>> = objects.collect();
        let parts = [evidence.as_str(), &self.host, concealment, trigger, secrecy];
        Id::of(parts.into_iter().chain(objects.iter().map(|object| &**object))).to_string()
    }
}
