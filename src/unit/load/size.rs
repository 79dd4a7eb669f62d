//! Keeps a unit within its room and the limits on its size.

use super::Loader;
use crate::finding::Id;
use crate::limits;
use crate::syntax::{Format, Language};
use crate::text::{self, Text};
use crate::unit::Obstacle;

impl Loader<'_> {
    /// Whether the unit stays within its room with so much more.
    pub(super) fn fits(&mut self, marks: usize, bytes: usize) -> bool {
        self.is_too_large |= !self.room.holds(self.marks + marks, self.bytes + bytes);
        !self.is_too_large
    }

    /// Counts a text against the limits. If it passes one, it is listed as skipped and must not be parsed.
    pub(super) fn make_room(&mut self, path: &str, text: &Text, marks: usize, format: Format) -> bool {
        let as_one = match format {
            Format::Data => limits::DATA_MARKS_AS_ONE,
            Format::Code(Language::JavaScript | Language::TypeScript) => limits::JAVASCRIPT_MARKS_AS_ONE,
            _ => 1,
        };
        let excess = text::excess(text.as_str(), as_one * limits::TEXT_MARKS).or_else(|| {
            self.bytes += text.as_str().len();
            self.marks += marks / as_one;
            self.excess()
        });
        let Some(excess) = excess else { return self.fits(0, 0) };
        self.skip(path, Obstacle::Blocked(excess), Id::of([text.as_str()]).to_string());
        false
    }

    /// The limit that the unit as a whole has passed.
    fn excess(&self) -> Option<String> {
        let limit = if self.bytes > limits::SKILL_BYTES {
            format!("{} MiB of text", limits::SKILL_BYTES >> 20)
        } else if self.marks > limits::SKILL_MARKS {
            format!("{} punctuation marks and lines", text::thousands(limits::SKILL_MARKS))
        } else {
            return None;
        };
        Some(format!("the unit is over the limit of {limit}"))
    }
}
