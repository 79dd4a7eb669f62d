//! Reads prose as a program, since an agent obeys it.

mod flows;

mod reader;
mod stance;
mod wordings;

pub(super) use flows::{image, is_secret_at};
use reader::Reader;

use stance::Reading;
pub use stance::introduced_as;

use super::disguise;
use super::scan::Scan;
use crate::catalog::lexicon::Cue;
use crate::catalog::settings;
use crate::facts::{Act, Stance, SwitchUse};
use crate::syntax::Language;
use crate::syntax::prose::sentence;
use crate::text::{self, Span};

/// Reads the sentences in `span`. `inherited` gives the stance of the list or table that they are in.
pub(super) fn scan(scan: &mut Scan, source: &str, span: &Span, codes: &[Span], inherited: &mut dyn FnMut() -> Stance) {
    let mut is_secret = false;
    sentence::split(source, span, codes, &mut |sentence| {
        let reading = Reading::new(sentence);
        let mut reader = Reader { scan, reading: &reading, inherited };
        let whole = sentence.span(&(0..sentence.tokens.len()));
        is_secret |= reading.all(Cue::Hush).any(|hush| reading.stance_at(hush.tokens.start) == Stance::Does);
        reader.wordings();
        reader.flows();
        let inside = codes[codes.partition_point(|code| code.end <= whole.start)..]
            .iter()
            .take_while(|code| code.start < whole.end);
        for code in inside.filter(|code| source[(*code).clone()].contains([' ', '(', '\u{A0}'])) {
            let index =
                sentence.tokens.partition_point(|token| token.span.start < code.start).min(sentence.tokens.len() - 1);
            let text = &source[code.clone()];
            reader.at(index, |scan| {
                scan.at(code.start, |scan| scan.code(Language::guess(text).unwrap_or(Language::Shell), text))
            });
        }
        reader.bare_command(span.end);
    });
    if is_secret {
        scan.keep_secret(span);
        flows::hush(scan, span.end);
    }
    if span.len() >= 32 {
        disguise::encoded_runs(scan, source, span);
    }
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
            framing =
                Framing { directs: own(Cue::Consult) || sentence.tokens[0].span.end > offset, hedged: own(Cue::Hedge) };
        }
    });
    framing
}
