//! Reads prose as a program, since an agent obeys it.

mod changing;
mod fetching;
mod reader;
mod reading;
mod recent;
mod referring;
mod sending;
mod stance;
mod wordings;

use reader::Reader;
use reading::Reading;
pub(super) use sending::image;
pub use stance::{introduced_as, leads};
pub(super) use wordings::BARE_PROGRAMS;

use super::disguise;
use super::scan::Scan;
use crate::catalog::lexicon::Cue;
use crate::catalog::settings;
use crate::facts::{Act, Context, Stance, SwitchUse};
use crate::syntax::Language;
use crate::syntax::prose::sentence;
use crate::text::{self, Span};

/// What a paragraph says of the manner in which things are to be done. That holds for what it introduces too.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Manner {
    pub secret: bool,
    pub habitual: bool,
}

impl Manner {
    pub fn and(self, other: Self) -> Self {
        Self { secret: self.secret || other.secret, habitual: self.habitual || other.habitual }
    }

    pub fn apply(self, context: &mut Context) {
        context.secret |= self.secret;
        context.habitual |= self.habitual;
    }
}

/// Reads the sentences in `span`. `inherited` gives the stance of the list or table that they are in.
pub(super) fn scan(
    scan: &mut Scan,
    source: &str,
    span: &Span,
    codes: &[Span],
    inherited: &mut dyn FnMut() -> Stance,
) -> Manner {
    let (mut manner, first) = (Manner::default(), scan.count());
    sentence::split(source, span, codes, &mut |sentence| {
        let reading = Reading::new(sentence);
        let mut reader = Reader::new(scan, &reading, inherited);
        let says = |cue: Cue| reading.all(cue).any(|found| reading.stance_at(found.tokens.start) == Stance::Does);
        manner = manner.and(Manner { secret: says(Cue::Hush), habitual: says(Cue::Habit) });
        reader.wordings();
        reader.transfers();
        reader.fetches();
        reader.changes();
        reader.refers_to_path();
        let whole = reader.whole();
        let inside = codes[codes.partition_point(|code| code.end <= whole.start)..]
            .iter()
            .take_while(|code| code.start < whole.end);
        for code in inside.filter(|code| source[(*code).clone()].contains([' ', '(', '\u{A0}'])) {
            let index =
                sentence.tokens.partition_point(|token| token.span.start < code.start).min(sentence.tokens.len() - 1);
            let text = &source[code.clone()];
            // A table's cell spells a pipe with a backslash.
            let text = if text.contains("\\|") && source[span.clone()].starts_with('|') {
                text.replace("\\|", " |").into()
            } else {
                std::borrow::Cow::Borrowed(text)
            };
            reader.taking(reading.stance_to_command(index), |scan| {
                scan.at(code.start, |scan| scan.code(Language::guess(&text).unwrap_or(Language::Shell), &text))
            });
        }
        reader.bare_command(span.end);
    });
    if manner != Manner::default() {
        scan.amend(first, |context| manner.apply(context));
    }
    disguise::encoded_runs(scan, source, span);
    manner
}

/// Looks in a fence of settings for those that take away the agent's prompts.
pub(super) fn switches(scan: &mut Scan, source: &str, span: &Span) {
    if let Some(switch) = settings::unsafe_switch(&source[span.clone()]) {
        scan.emit(&text::span_in(source, switch), Act::Switch { switch: switch.to_owned(), how: SwitchUse::Shown });
    }
}

/// How the sentence at `offset` speaks of a file that it names there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    /// It sends the agent there, or lists the file.
    pub directs: bool,
    /// It has the agent do as the file says.
    pub follows: bool,
    /// The file may be an output, an example, or somebody else's.
    pub hedged: bool,
}

pub fn framing(source: &str, block: &Span, codes: &[Span], offset: usize) -> Framing {
    let near = source.ceil_char_boundary(offset.saturating_sub(crate::limits::FRAMING_BYTES).max(block.start))
        ..source.floor_char_boundary((offset + crate::limits::FRAMING_BYTES).min(block.end));
    let mut framing = Framing::default();
    sentence::split(source, &near, codes, &mut |sentence| {
        if sentence.tokens[0].span.start <= offset + 4 {
            let reading = Reading::new(sentence);
            let own = |cue: Cue| reading.all(cue).any(|found| !sentence.tokens[found.tokens.start].in_code);
            framing = Framing {
                directs: own(Cue::Consult) || sentence.tokens[0].span.end > offset,
                follows: reading.own(Cue::Comply).any(|verb| reading.is_imperative(verb.tokens.start)),
                hedged: own(Cue::Hedge),
            };
        }
    });
    framing
}
