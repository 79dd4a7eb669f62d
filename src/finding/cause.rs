//! What tells a finding from the others of its rule.

use std::borrow::Cow;

use super::Id;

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
            Self::Effect(Effect { evidence, objects, host, concealment, trigger, is_secret }) => {
                let (evidence, secrecy) = (evidence.to_string(), if *is_secret { "secret" } else { "" });
                let parts = [&evidence, host, concealment.unwrap_or_default(), trigger.unwrap_or_default(), secrecy];
                Cow::Owned(Id::of(parts.into_iter().chain(objects.iter().map(String::as_str))).to_string())
            }
        }
    }
}
