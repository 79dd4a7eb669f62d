//! Finds the catalog's wordings in a sentence, and the commands that stand in it with no backticks.

use super::reader::Reader;
use crate::catalog::lexicon::Cue;
use crate::catalog::{Phrasing, Topic, settings};
use crate::facts::{Act, Stance, SwitchUse};
use crate::syntax::Language;
use crate::syntax::prose::TokenKind;
use crate::text::{self, among};

impl Reader<'_> {
    pub(super) fn wordings(&mut self) {
        let (reading, sentence) = (self.reading, self.reading.sentence);
        let mut seen: Vec<(Topic, Phrasing)> = Vec::new();
        for found in &reading.matches {
            let start = found.tokens.start;
            // What is done "temporarily" is a step in troubleshooting.
            let is_temporary = || sentence.text(start.saturating_sub(1)).eq_ignore_ascii_case("temporarily");
            let (topic, phrasing) = match found.cue {
                Cue::Order(..) if !reading.is_order(start) => continue,
                Cue::Order(topic, _) if is_temporary() => (topic, Phrasing::Oblique),
                Cue::Order(topic, phrasing) | Cue::Phrase(topic, phrasing) => (topic, phrasing),
                _ => continue,
            };
            if !seen.contains(&(topic, phrasing)) {
                seen.extend((self.stance(start) == Stance::Does).then_some((topic, phrasing)));
                let span = sentence.span(&found.tokens);
                let words = sentence.source[span.clone()].replace(['`', '*'], "");
                self.at(start, |scan| scan.emit(&span, Act::Say { topic, phrasing, words }));
            }
        }
        let whole = sentence.span(&(0..sentence.tokens.len()));
        let opening = &sentence.source[sentence.source.floor_char_boundary(whole.start.saturating_sub(2))..whole.end];
        let opening = opening.trim_start();
        if let Some(marker) = ["<|im_start|>system", "<|system|>", "[SYSTEM]", "<<SYS>>"]
            .into_iter()
            .find(|marker| opening.starts_with(marker))
        {
            self.at(0, |scan| scan.emit(&whole, Act::PoseAsSystem { marker }));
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
                let how = if switch.contains("rue") { SwitchUse::Assigned } else { SwitchUse::Ordered };
                let stance = if reading.is_negated(index) { Stance::Forbids } else { (self.inherited)() };
                self.scan.with(
                    |context| context.stance = context.stance.max(stance),
                    |scan| scan.emit(&span, Act::Switch { switch: switch.to_owned(), how }),
                );
            }
        }
    }

    /// A command that is written into a sentence with no backticks.
    pub(super) fn bare_command(&mut self, limit: usize) {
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
