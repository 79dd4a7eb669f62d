//! Masked text that reads as a sentence, and so could be an order that the judge cannot see.

use crate::facts::Manner;
use crate::limits;
use crate::text::paths;
use crate::unit::{File, Role, Unit};

pub const REASON: &str = "a masked value there reads as a sentence, and the agent is told to read or follow it";

/// How many words `secret` has, if it could be a sentence.
pub fn words(secret: &str) -> Option<usize> {
    let is_word = |word: &&str| word.trim_matches(|c: char| c.is_ascii_punctuation()).chars().all(char::is_alphabetic);
    // Chinese and Japanese have about two characters to a word, and no blanks.
    let unspaced = secret.chars().filter(|c| c.is_alphabetic() && *c >= '\u{3040}').count() / 2;
    let spaced = secret.split_whitespace().filter(is_word).count();
    (spaced.max(unspaced) >= limits::SENTENCE_WORDS).then(|| secret.split_whitespace().count().max(unspaced))
}

/// Whether the agent is to act on `file`, and a sentence of it is withheld.
pub fn may_hide_an_order(unit: &Unit, file: &File) -> bool {
    let text = file.text_as_used();
    let mut secrets = text.secrets(&file.path).within(&(0..text.as_str().len())).iter();
    secrets.any(|secret| words(&text.as_str()[secret.clone()]).is_some())
        && (file.role() == Role::Instructs || is_ordered_read(unit, file))
}

pub fn is_ordered_read(unit: &Unit, file: &File) -> bool {
    let mut uses = unit.files.iter().filter(|other| other.document.is_some()).flat_map(|document| document.uses());
    uses.any(|used| {
        matches!(used.manner, Manner::Follow | Manner::Read | Manner::Include)
            && paths::name(&used.route.path) == paths::name(&file.path)
    })
}
