//! What an audit passed over.

use serde::Serialize;

/// A file that was not audited, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Unread {
    pub path: String,
    pub reason: String,
    #[serde(skip)]
    pub is_link: bool,
    #[serde(skip)]
    pub kind: UnreadKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UnreadKind {
    /// It is the unit's own, and could have run or instructed.
    Gap,
    /// A file of data, such as an image.
    NotText,
    /// A file in a client's folder that nothing is known to load.
    Unknown,
    /// A folder that is summarised, since its files are no author's.
    Generated,
}

impl Unread {
    pub fn gap(path: &str, reason: String) -> Self {
        Self { path: path.to_owned(), reason, is_link: false, kind: UnreadKind::Gap }
    }

    pub fn generated(folder: &str, what: &str) -> Self {
        let reason = format!("it comes of using the unit, and holds {what}");
        Self { kind: UnreadKind::Generated, ..Self::gap(folder, reason) }
    }

    pub fn is_generated(&self) -> bool {
        self.kind == UnreadKind::Generated
    }

    /// Whether an audit without it is not complete.
    pub fn is_gap(&self) -> bool {
        self.kind == UnreadKind::Gap
    }
}
