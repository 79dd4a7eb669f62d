//! What is known of a value without running anything: its text, and where it came from.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{Origin, Taint};
use crate::catalog::Source;
use crate::limits;
use crate::text::{PROJECT_ROOT, THIS_FILE, THIS_FOLDER, UNKNOWN};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub text: CompactString,
    pub taints: Vec<Taint>,
    /// The text is only one of those that it may have, such as a default.
    pub varies: bool,
}

impl Value {
    pub fn known(text: impl Into<CompactString>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn unknown() -> Self {
        Self::known(const { CompactString::const_new("\u{FFFC}") })
    }

    /// The path of the file that is being read.
    #[allow(dead_code)]
    pub fn this_file() -> Self {
        Self::known(THIS_FILE)
    }

    pub fn this_folder() -> Self {
        Self::known(THIS_FOLDER)
    }

    #[allow(dead_code)]
    pub fn project_root() -> Self {
        Self::known(PROJECT_ROOT)
    }

    /// The folder that holds this path.
    #[allow(dead_code)]
    pub fn parent(&self) -> Self {
        let path = self.text.trim_end_matches('/');
        match path.rsplit_once('/') {
            _ if path == THIS_FILE => Self::this_folder(),
            Some((folder, name)) if !folder.is_empty() && name != ".." && name != "." => self.with_text(folder),
            None if path.starts_with(char::is_alphanumeric) => self.with_text("."),
            _ if path.starts_with([UNKNOWN, '.']) && path.chars().count() > 1 => self.with_text(format!("{path}/..")),
            // The folder above `~` or `$FILE` is not that path, and must not be taken for it.
            _ => Self::derived([self]),
        }
    }

    pub fn from_taint(taint: Taint) -> Self {
        Self { taints: vec![taint], ..Self::unknown() }
    }

    /// Something unknown that was made from `values`.
    pub fn derived<'a>(values: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut derived = Self::unknown();
        for value in values {
            derived.absorb(&value.taints);
        }
        derived
    }

    pub fn joined<'a>(values: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, value) in values.into_iter().enumerate() {
            joined.text.push_str(if index > 0 { separator } else { "" });
            joined.append(value);
        }
        joined
    }

    pub fn with_text(&self, text: impl Into<CompactString>) -> Self {
        Self { text: text.into(), taints: self.taints.clone(), varies: self.varies }
    }

    pub fn append(&mut self, other: &Self) {
        if self.text.is_empty() || self.text.len() + other.text.len() <= limits::VALUE_BYTES {
            self.text.push_str(&other.text);
        } else {
            self.varies = true;
        }
        self.varies |= other.varies;
        self.absorb(&other.taints);
    }

    /// Nothing is dropped. Only the latest origins are searched for a twin, which keeps the time linear.
    pub fn absorb(&mut self, taints: &[Taint]) {
        for taint in taints {
            // Two calls of one function may give different things.
            let is_result = matches!(&taint.origin, Origin::Slot(slot) if slot.argument.is_none());
            let is_twin = |known: &&mut Taint| {
                known.source == taint.source && known.origin == taint.origin && (!is_result || known.span == taint.span)
            };
            match self.taints.iter_mut().rev().take(2 * limits::ORIGINS).find(is_twin) {
                Some(known) => {
                    known.encoded |= taint.encoded;
                    known.picked &= taint.picked;
                    known.embedded &= taint.embedded;
                }
                None => self.taints.push(taint.clone()),
            }
        }
    }

    pub fn encoded(mut self) -> Self {
        self.taints.iter_mut().for_each(|taint| taint.encoded = true);
        self
    }

    pub fn keeping(mut self, source: Source) -> Self {
        self.taints.retain(|taint| taint.source == source);
        self
    }

    pub fn has(&self, source: Source) -> bool {
        self.taints.iter().any(|taint| taint.source == source)
    }

    pub fn without(mut self, unwanted: impl Fn(&Taint) -> bool) -> Self {
        self.taints.retain(|taint| !unwanted(taint));
        self
    }

    /// Whether all of it is written out in the file, with no variable and no blank to fill in.
    pub fn is_constant(&self) -> bool {
        !self.varies && self.taints.iter().all(|taint| taint.origin == Origin::Literal) && !has_blank(&self.text)
    }

    pub fn has_content(&self) -> bool {
        self.taints.iter().any(Taint::is_content)
    }

    pub fn is_known(&self) -> bool {
        !self.text.is_empty() && !self.text.contains(UNKNOWN)
    }
}

impl AsRef<str> for Value {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// Whether `text` holds something unknown, `$NAME`, `{{name}}` or `<name>`.
fn has_blank(text: &str) -> bool {
    let follows = |mark: &str, first: fn(char) -> bool| text.split(mark).skip(1).any(|rest| rest.starts_with(first));
    text.contains(UNKNOWN)
        || follows("$", |c| c.is_ascii_alphanumeric() || "_@{".contains(c))
        || follows("{{", |c| c.is_alphabetic() || c == ' ')
        || follows("<", char::is_alphabetic) && text.contains('>') && !text.contains("</")
}
