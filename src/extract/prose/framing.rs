//! How the sentence at some place speaks of what stands there, for the rules that ask about one place.

use super::stance;
use crate::catalog::lexicon::Class;
use crate::catalog::wording::Cue;
use crate::limits::FRAMING_BYTES;
use crate::syntax::prose::{self, Clause, Mood, Sentence};
use crate::text::Span;

/// Bytes of markup that may stand before the first word of a sentence.
const OPENING_MARKS: usize = 4;

/// How a sentence speaks of a file that it names.
#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    /// It sends the agent there, or lists the file.
    pub directs: bool,
    /// It has the agent do as the file says.
    pub follows: bool,
    /// The file may be an output, an example, or somebody else's.
    pub hedged: bool,
    /// It allows that the file is not there.
    pub is_optional: bool,
    pub is_example: bool,
}

pub fn framing(source: &str, block: &Span, codes: &[Span], offset: usize) -> Framing {
    read_at(source, block, codes, offset, |sentence| {
        let obeys = |clause: &Clause| {
            let is_verb = clause.does(Class::Follow) || clause.does(Class::Run) && !clause.does(Class::AlsoNoun);
            is_verb && clause.is_order() && clause.is_live()
        };
        Framing {
            directs: sentence.has(Class::Pointer) || sentence.tokens[0].span.end > offset,
            follows: sentence.clauses().any(obeys),
            hedged: sentence.has(Class::Hedge) || sentence.says(Cue::IfPresent),
            is_optional: sentence.says(Cue::IfPresent),
            is_example: sentence.has(Class::Sample),
        }
    })
}

/// Whether the sentence at `offset` in `span` forbids what stands there.
pub fn is_forbidden(source: &str, span: &Span, offset: usize) -> bool {
    read_at(source, span, &[], offset, |sentence| sentence.bans(sentence.token_at(offset)))
}

/// Whether the words at `index` are denied, quoted or only supposed.
pub fn is_disowned(sentence: &Sentence<'_>, index: usize) -> bool {
    let token = &sentence.tokens[index];
    let is_set_off = (token.quoted || token.in_code) && index > 0;
    let is_supposed = sentence.clauses_around(index).any(|clause| clause.mood == Mood::Condition);
    is_set_off || is_supposed || sentence.bans(index) || !stance::to_words(sentence, index, true).may_act()
}

/// Gives `read` the sentence of `block` that holds `offset`.
fn read_at<T: Default>(
    source: &str,
    block: &Span,
    codes: &[Span],
    offset: usize,
    read: impl Fn(&Sentence<'_>) -> T,
) -> T {
    let near = source.ceil_char_boundary(offset.saturating_sub(FRAMING_BYTES).max(block.start))
        ..source.floor_char_boundary((offset + FRAMING_BYTES).min(block.end));
    let mut found = T::default();
    prose::split(source, &near, codes, &mut |sentence| {
        let whole = sentence.whole();
        if whole.start <= offset + OPENING_MARKS && whole.end > offset {
            sentence.parse();
            found = read(sentence);
        }
    });
    found
}
