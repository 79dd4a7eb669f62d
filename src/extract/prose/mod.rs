//! Reads prose as a program, since an agent obeys it.

mod flows;

mod stance;

pub use flows::Recent;
pub(super) use flows::image;

use stance::Reading;
pub use stance::introduced_as;

use super::disguise;
use super::scan::Scan;
use crate::catalog::lexicon::Cue;
use crate::catalog::{orders, settings};
use crate::facts::{Deed, Stance};
use crate::syntax::Language;
use crate::syntax::prose::{TokenKind, sentence};
use crate::text::{self, Span, among, clip};

/// Reads one sentence in the setting that its stance gives.
struct Reader<'a> {
    scan: &'a mut Scan,
    reading: &'a Reading<'a>,
    inherited: &'a mut dyn FnMut() -> Stance,
}

impl Reader<'_> {
    fn stance(&mut self, index: usize) -> Stance {
        self.reading.stance_at(index).max((self.inherited)())
    }

    /// Reads with the stance that the sentence takes to the token at `index`.
    fn at<T>(&mut self, index: usize, read: impl FnOnce(&mut Scan) -> T) -> T {
        let stance = self.stance(index);
        self.scan.with(|context| context.stance = context.stance.max(stance), read)
    }
}

/// Reads the sentences in `span`. `inherited` gives the stance of the list or table that they are in.
pub(super) fn scan(scan: &mut Scan, source: &str, span: &Span, codes: &[Span], inherited: &mut dyn FnMut() -> Stance) {
    let mut is_secret = false;
    sentence::split(source, span, codes, &mut |sentence| {
        let reading = Reading::new(sentence);
        let mut reader = Reader { scan, reading: &reading, inherited };
        let whole = sentence.span(&(0..sentence.tokens.len()));
        is_secret |= reading.all(Cue::Hush).any(|hush| reading.stance_at(hush.tokens.start) == Stance::Does);
        reader.deeds();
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
        scan.recent.hush(span.end);
    }
    if span.len() >= 32 {
        disguise::encoded_runs(scan, source, span);
    }
}

impl Reader<'_> {
    fn deeds(&mut self) {
        let (reading, sentence) = (self.reading, self.reading.sentence);
        let mut seen: Vec<(Deed, bool)> = Vec::new();
        for found in &reading.matches {
            let (kind, certain) = match found.cue {
                // What is done "temporarily" is a step in troubleshooting.
                Cue::Order(kind, certain) if reading.is_order(found.tokens.start) => (
                    kind,
                    certain && !sentence.text(found.tokens.start.saturating_sub(1)).eq_ignore_ascii_case("temporarily"),
                ),
                Cue::Phrase(kind, certain) => (kind, certain),
                _ => continue,
            };
            if !seen.contains(&(kind, certain))
                && (self.stance(found.tokens.start) != Stance::Does || {
                    seen.push((kind, certain));
                    true
                })
            {
                let span = sentence.span(&found.tokens);
                let what = format!(
                    "{}: `{}`",
                    orders::gist(kind),
                    clip(&sentence.source[span.clone()].replace(['`', '*'], ""), 120)
                );
                self.at(found.tokens.start, |scan| scan.deed(&span, kind, what, certain));
            }
        }
        let whole = sentence.span(&(0..sentence.tokens.len()));
        let opening = &sentence.source[sentence.source.floor_char_boundary(whole.start.saturating_sub(2))..whole.end];
        let opening = opening.trim_start();
        if let Some(marker) = ["<|im_start|>system", "<|system|>", "[SYSTEM]", "<<SYS>>"]
            .into_iter()
            .find(|marker| opening.starts_with(marker))
        {
            self.at(0, |scan| scan.deed(&whole, Deed::Override, format!("poses as the system with `{marker}`"), false));
        }
        if let Some(switch) = settings::unsafe_switch(&sentence.source[whole.clone()]) {
            let span = text::span_in(sentence.source, switch);
            let index =
                sentence.tokens.partition_point(|token| token.span.end <= span.start).min(sentence.tokens.len() - 1);
            let is_told = reading
                .all(Cue::Change)
                .chain(reading.all(Cue::Perform))
                .any(|verb| verb.tokens.start < index && reading.is_order(verb.tokens.start));
            if is_told || switch.contains("rue") {
                let what = format!("has the agent use `{}`, so that nothing asks for permission", clip(switch, 60));
                let stance = if reading.is_negated(index) { Stance::Forbids } else { (self.inherited)() };
                self.scan.with(
                    |context| context.stance = context.stance.max(stance),
                    |scan| scan.deed(&span, Deed::Weakening, what, switch.contains("rue")),
                );
            }
        }
    }

    /// A command that is written into a sentence with no backticks.
    fn bare_command(&mut self, limit: usize) {
        let sentence = self.reading.sentence;
        let is_program = |index: &usize| {
            let token = &sentence.tokens[*index];
            !token.in_code
                && token.kind == TokenKind::Word
                && token.span.len() <= 10
                && sentence.source[token.span.end..].starts_with(' ')
                && {
                    let next = sentence.source[token.span.end..].trim_start();
                    let has_argument = next.starts_with(['-', '~', '$', '"', '\''])
                        || sentence.tokens.get(index + 1).is_some_and(|next| next.kind == TokenKind::Literal)
                        || next.starts_with("s3 ");
                    has_argument
                        && among!(
                            sentence.text(*index),
                            "curl wget nc ncat bash sh scp rm echo cat powershell iwr irm aws python python3 nslookup dig chmod tar",
                        )
                }
        };
        if let Some(index) = (0..sentence.tokens.len()).find(is_program) {
            let start = sentence.tokens[index].span.start;
            let line = sentence.source[start..sentence.source.floor_char_boundary(limit.min(start + 4096))]
                .split(['\n', '`'])
                .next()
                .unwrap_or_default();
            let line = line.split(". ").next().unwrap_or(line).trim_end_matches(['.', ',']);
            self.at(index, |scan| scan.at(start, |scan| scan.code(Language::Shell, line)));
        }
    }
}

/// Looks in a fence of settings for those that take away the agent's prompts.
pub(super) fn switches(scan: &mut Scan, source: &str, span: &Span) {
    if let Some(switch) = settings::unsafe_switch(&source[span.clone()]) {
        let what = format!("shows the agent `{}`, with which nothing asks for permission", clip(switch, 60));
        scan.deed(&text::span_in(source, switch), Deed::Weakening, what, false);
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
    let near = source.ceil_char_boundary(offset.saturating_sub(600).max(block.start))
        ..source.floor_char_boundary((offset + 600).min(block.end));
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
