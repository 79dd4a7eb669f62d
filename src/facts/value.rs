//! What is known of a value without running anything: its text, and where it came from.

use std::collections::BTreeSet;
use std::sync::Arc;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{Origin, Taint};
use crate::catalog::Source;
use crate::limits;
use crate::text::{PROJECT_ROOT, THIS_FILE, THIS_FOLDER, TOO_MANY, UNKNOWN};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub text: CompactString,
    pub taints: Vec<Taint>,
    /// The text is only one of those that it may have, such as a default.
    pub varies: bool,
    /// The paths that it may be, where its text does not tell: the items of a loop, or what `find` or `pwd` prints.
    #[serde(skip)]
    pub spelled: Option<Arc<[CompactString]>>,
}

impl Value {
    pub fn known(text: impl Into<CompactString>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn unknown() -> Self {
        Self::known(const { CompactString::const_new("\u{FFFC}") })
    }

    /// The path of the file that is being read.
    pub fn this_file() -> Self {
        Self::known(THIS_FILE)
    }

    pub fn this_folder() -> Self {
        Self::known(THIS_FOLDER)
    }

    pub fn project_root() -> Self {
        Self::known(PROJECT_ROOT)
    }

    /// The folder that holds this path.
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
            // Words with blanks between them are no path, and nor are very many parts.
            let is_path = !separator.contains([' ', '\n']) && index < limits::LOOP_ITEMS;
            if !is_path {
                joined.spelled = None;
            }
            joined.push_str(if index > 0 { separator } else { "" });
            if is_path { joined.append(value) } else { joined.append_text(value) }
        }
        joined
    }

    pub fn with_text(&self, text: impl Into<CompactString>) -> Self {
        Self { text: text.into(), taints: self.taints.clone(), varies: self.varies, spelled: None }
    }

    /// What is left after its first `bytes`, such as the value in `--name=value`.
    pub fn after(&self, bytes: usize) -> Self {
        let spelled = self.spelled.iter().flat_map(|all| all.iter()).filter_map(|path| path.get(bytes..));
        self.with_text(&self.text[bytes..]).spelled_as(spelled)
    }

    /// Each path that it may be.
    pub fn spellings(&self) -> impl Iterator<Item = &str> + Clone {
        self.spelled.as_deref().unwrap_or(std::slice::from_ref(&self.text)).iter().map(CompactString::as_str)
    }

    pub fn spelled_as(mut self, paths: impl IntoIterator<Item = impl Into<CompactString>>) -> Self {
        self.spell(paths.into_iter().map(Into::into).collect());
        self
    }

    fn spell(&mut self, mut paths: Vec<CompactString>) {
        paths.retain(|path| path.len() <= limits::PATH_BYTES);
        if paths.len() > limits::SPELLINGS {
            let any_beside = |path: &CompactString| [&path[..path.rfind('/').map_or(0, |end| end + 1)], "*"].concat();
            let patterns: BTreeSet<String> = paths.iter().map(any_beside).collect();
            paths = patterns.into_iter().map(Into::into).collect();
        }
        if paths.len() > limits::SPELLINGS {
            paths = vec![TOO_MANY.into()];
        }
        self.spelled = (!paths.is_empty()).then(|| paths.into());
    }

    pub fn push_str(&mut self, text: &str) {
        if self.spelled.is_some() && !text.is_empty() {
            self.spell(self.spellings().map(|path| CompactString::from(path) + text).collect());
        }
        self.text.push_str(text);
    }

    pub fn append(&mut self, other: &Self) {
        if self.text.is_empty() && self.spelled.is_none() {
            self.spelled = other.spelled.clone();
        } else if self.spelled.is_some() || other.spelled.is_some() {
            let is_wide = self.spellings().count() * other.spellings().count() > limits::SPELLINGS;
            let ends: Vec<&str> = if is_wide { vec!["*"] } else { other.spellings().collect() };
            let starts = self.spellings().filter(|start| start.len() <= limits::PATH_BYTES);
            let ends = ends.iter().filter(|end| end.len() <= limits::PATH_BYTES);
            self.spell(
                starts.flat_map(|start| ends.clone().map(move |end| CompactString::from(start) + end)).collect(),
            );
        }
        self.append_text(other);
    }

    /// Adds what one more command prints. The whole may be any path that one of them prints.
    pub fn add_line(&mut self, line: Self) {
        if self.text.is_empty() && self.taints.is_empty() && self.spelled.is_none() && !self.varies {
            *self = line;
            return;
        }
        if let Some(more) = &line.spelled {
            // Far more would be the output of a whole script, and no path.
            let known = self.spelled.iter().flat_map(|all| all.iter()).rev().take(limits::LOOP_ITEMS);
            self.spell(more.iter().chain(known).cloned().collect());
        }
        if !self.text.is_empty() && !line.text.is_empty() {
            self.text.push('\n');
        }
        self.append_text(&line);
    }

    fn append_text(&mut self, other: &Self) {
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
                    known.assumed &= taint.assumed;
                }
                None => self.taints.push(taint.clone()),
            }
        }
    }

    pub fn encoded(mut self) -> Self {
        for taint in &mut self.taints {
            taint.encoded = true;
        }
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

    /// Whether nothing was put before or after what came from elsewhere.
    pub fn is_wholly_unknown(&self) -> bool {
        self.text.chars().eq([UNKNOWN])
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
