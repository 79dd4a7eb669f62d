//! What is known of a value without running anything: its text, and where it came from.

use compact_str::CompactString;

use super::Taint;
use crate::catalog::Source;
use crate::limits;
use crate::text::UNKNOWN;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    pub text: CompactString,
    pub taints: Vec<Taint>,
}

impl Value {
    pub fn known(text: impl Into<CompactString>) -> Self {
        Self { text: text.into(), taints: Vec::new() }
    }

    pub fn unknown() -> Self {
        Self::known(const { CompactString::const_new("\u{FFFC}") })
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
        Self { text: text.into(), taints: self.taints.clone() }
    }

    pub fn append(&mut self, other: &Self) {
        if self.text.is_empty() || self.text.len() + other.text.len() <= limits::VALUE_BYTES {
            self.text.push_str(&other.text);
        }
        self.absorb(&other.taints);
    }

    /// The cap is for each kind of source, so that many dull origins cannot crowd out a telling one.
    pub fn absorb(&mut self, taints: &[Taint]) {
        for taint in taints {
            let mut kin = self.taints.iter_mut().filter(|known| known.source == taint.source);
            let mut seen = 0;
            match kin.find(|known| {
                seen += 1;
                known.origin == taint.origin
            }) {
                Some(known) => known.encoded |= taint.encoded,
                None if seen < limits::ORIGINS || taint.source == Source::Secret && seen < limits::SECRET_ORIGINS => {
                    self.taints.push(taint.clone())
                }
                None => {}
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

    pub fn is_known(&self) -> bool {
        !self.text.is_empty() && !self.text.contains(UNKNOWN)
    }
}

impl AsRef<str> for Value {
    fn as_ref(&self) -> &str {
        &self.text
    }
}
