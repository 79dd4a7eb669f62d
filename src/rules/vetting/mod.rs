//! What `vet` asks of a stranger's skill, beyond what `check` asks of any.

pub mod autonomy_claim;
pub mod download_undisclosed;
pub mod field_suspicious;
pub mod name_look_alike;
pub mod purpose_mismatch;
pub mod scope_unclear;
pub mod script_unread;
pub mod trust_lacking;

use super::Subject;
use crate::extract::prose;
use crate::facts::Stance;
use crate::syntax::markdown::BlockKind;
use crate::text::{Span, regex, shift, span_in};

pub const RULES: &[&super::Rule] = &[
    &autonomy_claim::RULE,
    &download_undisclosed::RULE,
    &field_suspicious::RULE,
    &name_look_alike::RULE,
    &purpose_mismatch::RULE,
    &scope_unclear::RULE,
    &script_unread::RULE,
    &trust_lacking::RULE,
];

/// Whether only `vet` reports the rule with this id.
pub fn is_vet_only(id: &str) -> bool {
    RULES.iter().any(|rule| rule.id == id)
}

impl<'a> Subject<'a> {
    /// The sentences in which SKILL.md speaks for itself: its description, and prose that is no quotation.
    fn statements(&self) -> Vec<(Span, &'a str)> {
        let (source, document) = (self.main().source(), self.main().document.as_ref());
        let own = document.into_iter().flat_map(|document| {
            let is_prose = |kind: &BlockKind| matches!(kind, BlockKind::Paragraph | BlockKind::Item);
            let blocks = document.blocks.iter().filter(move |block| is_prose(&block.kind) && !block.quoted);
            blocks
                .filter(|block| prose::introduced_as(source, document, block) == Stance::Does)
                .map(|block| block.span.clone())
        });
        let described = self.front().fields.get("description").map(|value| value.span.clone());
        let parts = described.into_iter().chain(own).filter_map(|span| Some((source.get(span.clone())?, span)));
        let sentences = parts.flat_map(|(text, span)| {
            regex!(r"[.!?;]\s+")
                .split(text)
                .map(move |sentence| (shift(&span_in(text, sentence), span.start), sentence))
        });
        sentences.collect()
    }

    /// The text after the frontmatter, in lower case.
    fn body_in_lower_case(&self) -> String {
        self.main().source()[self.front().body..].to_lowercase()
    }

    /// Whether the instructions or any other file of the skill hold `word`.
    fn uses(&self, word: &str) -> bool {
        let texts = self.unit.files.iter().filter(|file| file.own).map(|file| &file.source()[file.front.body..]);
        let stands_alone = |text: &str| {
            text.match_indices(word).any(|(at, _)| {
                !text[..at].ends_with(char::is_alphanumeric)
                    && !text[at + word.len()..].starts_with(char::is_alphabetic)
            })
        };
        texts.into_iter().any(stands_alone)
    }
}

/// Whether the words before a claim in its sentence deny it, or quote it.
fn is_disowned(before: &str) -> bool {
    regex!(r"(?i)\b(not|never|no|nor|cannot|avoid|if|whether|unless)\b|n['’]t\b").is_match(before)
        || before.get(1..).unwrap_or_default().matches(['"', '`', '“', '”']).count() % 2 == 1
}
