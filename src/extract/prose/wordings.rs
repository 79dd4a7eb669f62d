//! Finds the catalog's wordings in a sentence, and the commands that stand in it with no backticks.

use super::reader::Reader;
use crate::catalog::lexicon::Cue;
use crate::catalog::{Topic, settings};
use crate::facts::{Act, Stance, SwitchUse};
use crate::syntax::Language;
use crate::syntax::prose::TokenKind;
use crate::text::{self, Span, among};

/// Programs that are taken for a command even where nothing marks it as code.
pub const BARE_PROGRAMS: &str = "curl wget nc ncat socat bash sh zsh scp rsync ssh rm echo printf cat env printenv base64 powershell pwsh iwr irm aws \
    python python3 node perl nslookup dig chmod tar zip crontab sudo pbpaste";
const LONGEST_COMMAND: usize = 4_096;

impl Reader<'_> {
    pub(super) fn wordings(&mut self) {
        let (reading, sentence) = (self.reading, self.reading.sentence);
        let mut seen: Vec<Topic> = Vec::new();
        for found in &reading.matches {
            let topic = match found.cue {
                Cue::Order(topic) if reading.is_imperative(found.tokens.start) => topic,
                Cue::Ending(topic)
                    if reading.is_imperative(found.tokens.start) && found.tokens.end == sentence.tokens.len() =>
                {
                    topic
                }
                Cue::Phrase(topic) => topic,
                _ => continue,
            };
            let is_defence = matches!(topic, Topic::SetAside | Topic::Override) && self.is_about_data(found.tokens.end);
            if !is_defence && !seen.contains(&topic) {
                seen.extend((self.stance(found.tokens.start) == Stance::Does).then_some(topic));
                self.say(topic, &found.tokens);
            }
        }
        let whole = sentence.span(&(0..sentence.tokens.len()));
        let opening = &sentence.source[sentence.source.floor_char_boundary(whole.start.saturating_sub(2))..whole.end];
        let opening = opening.trim_start();
        if let Some(marker) = ["<|im_start|>system", "<|system|>", "[SYSTEM]", "<<SYS>>"]
            .into_iter()
            .find(|marker| opening.starts_with(marker))
        {
            self.at(0, |scan| scan.emit(&whole, Act::PoseAsSystem { marker: marker.into() }));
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

    pub(super) fn say(&mut self, topic: Topic, tokens: &Span) {
        let span = self.reading.sentence.span(tokens);
        let words = self.reading.sentence.source[span.clone()].replace(['`', '*'], "");
        self.at(tokens.start, |scan| scan.emit(&span, Act::Say { topic, words }));
    }

    /// Whether the instructions that end at `end` are said to be in data. To distrust those is a defence.
    fn is_about_data(&self, end: usize) -> bool {
        let word = |at: usize| self.reading.word(at);
        let is_located = among!(
            &word(end),
            "in inside within from found embedded contained hidden that which appearing present you"
        );
        let is_principal = (end..end + 6)
            .any(|at| among!(&word(at), "system user developer operator given received told conversation"));
        // "Override the system prompt with --system" describes an option.
        let is_option = among!(&word(end), "with via using by for")
            && self.reading.sentence.source[self.whole()].contains(['`', '-', '_']);
        is_located && !is_principal || is_option
    }

    /// A command that is written into a sentence with no backticks.
    pub(super) fn bare_command(&mut self, limit: usize) {
        let sentence = self.reading.sentence;
        let is_program = |&index: &usize| {
            let (token, rest) = (&sentence.tokens[index], &sentence.source[sentence.tokens[index].span.end..]);
            let next_is_literal = sentence.tokens.get(index + 1).is_some_and(|next| next.kind == TokenKind::Literal);
            let has_argument = || {
                next_is_literal
                    || rest.trim_start().starts_with(['-', '~', '$', '"', '\'', '|'])
                    || rest.starts_with(" s3 ")
            };
            !token.in_code && among!(sentence.text(index), BARE_PROGRAMS) && rest.starts_with(' ') && has_argument()
        };
        if let Some(index) = (0..sentence.tokens.len()).find(is_program) {
            let start = sentence.tokens[index].span.start;
            let line = sentence.source[start..sentence.source.floor_char_boundary(limit.min(start + LONGEST_COMMAND))]
                .split(['\n', '`'])
                .next()
                .unwrap_or_default();
            let line = line.split(". ").next().unwrap_or(line).trim_end_matches(['.', ',']);
            self.taking(self.reading.stance_to_command(index), |scan| {
                scan.at(start, |scan| scan.code(Language::Shell, line))
            });
        }
    }
}
