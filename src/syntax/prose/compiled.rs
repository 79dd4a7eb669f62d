//! The lexicon and the wordings, compiled once for the whole run.

use std::sync::LazyLock;

use super::dictionary::Dictionary;
use super::pattern::Patterns;
use crate::catalog::lexicon::Classes;

pub struct Compiled {
    pub dictionary: Dictionary,
    pub patterns: Patterns,
}

pub static COMPILED: LazyLock<Compiled> = LazyLock::new(|| {
    let mut dictionary = Dictionary::of_lexicon();
    let patterns = Patterns::compile(&mut dictionary);
    Compiled { dictionary, patterns }
});

/// The classes that one word has in the lexicon.
pub fn classes_of(word: &str) -> Classes {
    let dictionary = &COMPILED.dictionary;
    dictionary.entries[usize::from(dictionary.look_up(word).0)].classes
}
