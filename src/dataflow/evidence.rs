//! The text that an event rests on.

use super::Event;
use crate::facts::Fact;
use crate::finding::Id;
use crate::text::Span;

impl Event<'_> {
    /// Its text, apart from how that is indented or wrapped.
    pub fn evidence(self) -> Id {
        Id::of_evidence(self.file.source().get(self.fact.span.clone()).unwrap_or_default())
    }

    /// Where to point: in a string of several lines, from the part that is meant.
    pub fn focus(self) -> Span {
        let Fact { span, inset, .. } = self.fact;
        let text = self
            .file
            .source()
            .get(span.clone())
            .filter(|text| *inset > 0 && text.trim_end().contains('\n'))
            .unwrap_or_default();
        let mut characters = text.char_indices().filter(|(_, c)| !c.is_whitespace());
        let start = characters.nth(inset + usize::from(text.starts_with(['"', '\''])));
        span.start + start.map_or(0, |(at, _)| at)..span.end
    }
}
