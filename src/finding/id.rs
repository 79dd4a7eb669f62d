//! The identity of a finding, or of some content.

use std::fmt;

use serde::Serialize;
use sha2::{Digest as _, Sha256};

/// 128 bits of SHA-256: a finding's identity, or some content's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id([u8; 16]);

impl Id {
    /// Of a piece of a file, apart from how it is indented or wrapped.
    pub fn of_evidence(text: &str) -> Self {
        let words = text.split_whitespace().filter(|word| *word != "\\");
        // A formatter may put blanks around JSON's marks, or take them away.
        Self::of(words.flat_map(|word| word.split_inclusive([',', ':', '[', ']', '{', '}', '"'])))
    }

    /// Users store ids, so the way that parts are hashed must never change.
    pub fn of<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        let mut hash = Sha256::new();
        for part in parts {
            hash.update((part.as_ref().len() as u64).to_le_bytes());
            hash.update(part);
        }
        let mut id = [0; 16];
        id.copy_from_slice(&hash.finalize()[..16]);
        Self(id)
    }

    /// The prefix that reports show.
    pub fn short(self) -> String {
        self.to_string()[..12].to_owned()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl Serialize for Id {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_cannot_run_together() {
        assert_ne!(Id::of(["ab", "c"]), Id::of(["a", "bc"]));
    }
}
