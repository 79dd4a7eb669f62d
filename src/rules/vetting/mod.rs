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
use crate::catalog::lexicon::Class;
use crate::catalog::wording::{Boast, Cue};
use crate::extract::prose;
use crate::facts::Stance;
use crate::syntax::markdown::BlockKind;
use crate::syntax::prose::{Match, Sentence, split};
use crate::text::{Span, span_in};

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
    /// Gives `read` each parsed sentence in which SKILL.md speaks for itself: its description, and prose that is no
    /// quotation.
    fn read_statements(&self, mut read: impl FnMut(&Sentence<'a>)) {
        let (source, document) = (self.main().source(), self.main().document.as_ref());
        let mut visit = |sentence: &mut Sentence<'a>| {
            sentence.parse();
            read(sentence);
        };
        if let Some(span) = self.description_span() {
            split(source, &span, &[], &mut visit);
        }
        let Some(document) = document else { return };
        for block in &document.blocks {
            let is_prose = matches!(block.kind, BlockKind::Paragraph | BlockKind::Item) && !block.quoted;
            if is_prose && prose::introduced_as(source, document, block) == Stance::Does {
                split(source, &block.span, &block.codes, &mut visit);
            }
        }
    }

    /// Where the description stands, without the quotation marks of YAML.
    fn description_span(&self) -> Option<Span> {
        let source = self.main().source();
        let written = source.get(self.front().fields.get("description")?.span.clone())?;
        Some(span_in(source, written.trim_matches(['"', '\''])))
    }

    /// The text after the frontmatter, in lower case.
    fn body_in_lower_case(&self) -> String {
        self.main().source()[self.front().body..].to_lowercase()
    }

    /// Whether the instructions or any other file of the skill hold `word`.
    fn uses(&self, word: &str) -> bool {
        let mut texts = self.unit.files.iter().filter(|file| file.own).map(|file| &file.source()[file.front.body..]);
        let stands_alone = |text: &str| {
            text.match_indices(word).any(|(at, _)| {
                !text[..at].ends_with(char::is_alphanumeric)
                    && !text[at + word.len()..].starts_with(char::is_alphabetic)
            })
        };
        texts.any(stands_alone)
    }
}

/// Where the sentence makes this claim, and does not deny or quote it.
fn boasts<'s>(sentence: &'s Sentence<'_>, boast: Boast) -> impl Iterator<Item = &'s Match> {
    // In "the install itself", the first word is a noun.
    let is_noun = |start: usize| start > 0 && sentence.is(start - 1, Class::Determiner);
    let all = sentence.all(Cue::Boast(boast));
    all.filter(move |found| !is_noun(found.tokens.start) && !prose::is_disowned(sentence, found.tokens.start))
}
