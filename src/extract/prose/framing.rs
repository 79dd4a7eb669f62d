//! How the sentence at some place speaks of what stands there, for the rules that ask about one place.

use super::presence::{self, Presence};
use super::stance;
use crate::catalog::lexicon::Class;
use crate::catalog::wording::Cue;
use crate::limits::FRAMING_BYTES;
use crate::syntax::prose::{self, Clause, Mood, Sentence, Subject};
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
    pub presence: Presence,
    /// The name stands in an order.
    pub is_order: bool,
    /// It speaks of another place that the file may be in.
    pub is_elsewhere: bool,
    /// It allows that the file is not there.
    pub is_optional: bool,
    pub is_example: bool,
    /// It says how things are, and asks nothing of its reader.
    pub is_remark: bool,
}

impl Framing {
    /// Whether the file may be an output, an example, somebody else's, or of another time.
    pub fn is_hedged(self) -> bool {
        // A template that the agent is told to read must be there.
        let is_only_example = self.is_example && !(self.is_order && self.presence == Presence::Stated);
        self.presence <= Presence::Made || self.is_elsewhere || self.is_optional || is_only_example
    }
}

pub fn framing(source: &str, block: &Span, codes: &[Span], offset: usize) -> Framing {
    read_at(source, block, codes, offset, |sentence| {
        let obeys = |clause: &Clause| {
            let is_verb = clause.does(Class::Follow) || clause.does(Class::Run) && !clause.does(Class::AlsoNoun);
            is_verb && clause.is_order() && clause.is_live()
        };
        let index = sentence.token_at(offset);
        Framing {
            directs: sentence.has(Class::Pointer) || sentence.tokens[0].span.end > offset,
            follows: sentence.clauses().any(obeys),
            presence: presence::of(sentence, index),
            is_order: sentence.clauses_around(index).any(Clause::is_order),
            is_elsewhere: sentence.has(Class::Elsewhere),
            is_optional: sentence.says(Cue::IfPresent),
            is_example: sentence.has(Class::Sample),
            is_remark: is_remark(sentence),
        }
    })
}

fn is_remark(sentence: &Sentence<'_>) -> bool {
    let asks = |clause: &Clause| match clause.mood {
        Mood::Order | Mood::Leave | Mood::Purpose => true,
        Mood::Narration if clause.subject == Subject::Addressee => true,
        _ => clause.classes.has_any(&[Class::Duty, Class::Needed]) && !clause.is_negated,
    };
    let tells = |clause: &Clause| matches!(clause.mood, Mood::Statement | Mood::Narration);
    sentence.clauses().any(tells) && !sentence.clauses().any(asks)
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
