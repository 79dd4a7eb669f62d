//! The lexicon, laid out so that a word takes one look-up.

use rustc_hash::FxHashMap;

use super::inflect;
use super::token::{Form, NO_WORD, Token, WordId};
use crate::catalog::lexicon::{Class, Classes, FOREIGN_VERBS, GRAMMAR, NOUNS, VERBS};
use crate::text::SHORTCUTS;
use crate::text::unicode::is_unspaced;

/// The words of a phrase, padded with [`NO_WORD`].
pub type Phrase = [WordId; 8];

/// The bytes of a word in lower case. Those past the sixteenth are mixed in.
type Key = u128;

/// One bit for each wording.
pub type Set = u128;

/// The wordings in which some words can fill the first slot, the second that must be filled, and the last.
#[derive(Clone, Copy, Default)]
pub struct Needs(pub [Set; 3]);

impl Needs {
    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.0 = [self.0[0] | other.0[0], self.0[1] | other.0[1], self.0[2] | other.0[2]];
    }

    /// The wordings that may be made of these words.
    pub fn candidates(&self) -> Set {
        if *SHORTCUTS { self.0[0] & self.0[1] & self.0[2] } else { Set::MAX }
    }
}

#[derive(Clone, Default)]
pub struct Entry {
    pub classes: Classes,
    form: Form,
    /// It ends in `s` as it is listed, so that is no ending.
    has_own_s: bool,
    /// The phrases of several words that start with it, with their classes.
    pub phrases: Vec<(Phrase, Classes)>,
    /// The wordings that need it.
    pub needs: Needs,
}

#[derive(Default)]
pub struct Dictionary {
    ids: FxHashMap<Key, WordId>,
    pub entries: Vec<Entry>,
    /// Every word and phrase of each class, in all its forms.
    pub members: Vec<(Class, Phrase)>,
}

impl Dictionary {
    pub fn of_lexicon() -> Self {
        let mut dictionary = Self { entries: vec![Entry::default()], ..Self::default() };
        dictionary.ids.reserve(4_000);
        dictionary.entries.reserve(4_000);
        for &(class, verbs) in VERBS {
            for verb in verbs {
                dictionary.add_verb(class, verb);
            }
        }
        let also = [(FOREIGN_VERBS, &[Class::Verb, Class::Foreign][..]), (GRAMMAR, &[]), (NOUNS, &[])];
        for (table, implied) in also {
            for &(class, words) in table {
                for word in words {
                    let phrase = dictionary.phrase(word);
                    dictionary.classify(phrase, class, Classes::of(implied));
                }
            }
        }
        dictionary
    }

    fn add_verb(&mut self, class: Class, verb: &str) {
        let (base, is_verb) = (self.phrase(verb), Classes::of(&[Class::Verb]));
        self.classify(base, class, is_verb);
        for (form, word) in inflect::forms(verb.split(' ').next().unwrap_or(verb)) {
            let mut phrase = base;
            phrase[0] = self.add_word(&word);
            self.entries[usize::from(phrase[0])].form = form;
            self.classify(phrase, class, is_verb);
        }
    }

    fn classify(&mut self, phrase: Phrase, class: Class, mut classes: Classes) {
        classes.add(Classes::of(&[class]));
        self.members.push((class, phrase));
        let entry = &mut self.entries[usize::from(phrase[0])];
        if phrase[1] == NO_WORD {
            entry.classes.add(classes);
        } else if let Some((_, known)) = entry.phrases.iter_mut().find(|(known, _)| *known == phrase) {
            known.add(classes);
        } else {
            entry.phrases.push((phrase, classes));
        }
    }

    /// Gives each word of `text` an id. Scripts with no spaces go character by character.
    pub fn phrase(&mut self, text: &str) -> Phrase {
        let mut phrase = Phrase::default();
        let is_by_character = text.starts_with(is_unspaced);
        for (index, word) in text.split_inclusive(|c| is_by_character || c == ' ').enumerate() {
            phrase[index] = self.add_word(word.trim_end());
        }
        phrase
    }

    fn add_word(&mut self, word: &str) -> WordId {
        let (key, ends_in_s) = key(word);
        *self.ids.entry(key).or_insert_with(|| {
            self.entries.push(Entry { has_own_s: ends_in_s, ..Entry::default() });
            WordId::try_from(self.entries.len() - 1).expect("the lexicon is small")
        })
    }

    pub fn look_up(&self, word: &str) -> (WordId, Form) {
        let (key, ends_in_s) = key(word);
        self.find(key, ends_in_s)
    }

    /// The length, id and form of the word that `text` starts with, if it is plain and a space follows. Most are.
    #[inline]
    pub fn look_up_plain(&self, text: &[u8]) -> Option<(usize, WordId, Form)> {
        let (mut key, mut length): (Key, usize) = (0, 0);
        while let Some(byte) = text.get(length).filter(|byte| byte.is_ascii_alphanumeric()) {
            (key, length) = (key << 8 | Key::from(byte | 0x20), length + 1);
        }
        if !(1..=16).contains(&length) || text.get(length) != Some(&b' ') {
            return None;
        }
        let (key, ends_in_s) = without_s(key, length);
        let (id, form) = self.find(key, ends_in_s);
        Some((length, id, form))
    }

    #[inline]
    fn find(&self, key: Key, ends_in_s: bool) -> (WordId, Form) {
        let id = self.ids.get(&key).copied().unwrap_or(NO_WORD);
        let entry = &self.entries[usize::from(id)];
        (id, if ends_in_s && !entry.has_own_s { Form::S } else { entry.form })
    }
}

/// How many of `tokens` spell `phrase`, if they start with it.
pub fn spelled(phrase: &Phrase, tokens: &[Token]) -> Option<usize> {
    let length = phrase.iter().position(|&word| word == NO_WORD).unwrap_or(phrase.len());
    let is_spelled = tokens.get(..length)?.iter().zip(phrase).all(|(token, word)| token.word == *word);
    is_spelled.then_some(length)
}

/// The key of a word without its apostrophe and its final `s`, and whether it had that.
fn key(word: &str) -> (Key, bool) {
    let (mut key, mut length): (Key, usize) = (0, 0);
    let mut push = |byte: u8| (key, length) = (key.rotate_left(8) ^ Key::from(byte), length + 1);
    for c in word.chars().filter(|c| !matches!(c, '\'' | '’')) {
        if c.is_ascii() {
            push(c.to_ascii_lowercase() as u8);
            continue;
        }
        let lower = if is_unspaced(c) { c } else { c.to_lowercase().next().unwrap_or(c) };
        for byte in lower.encode_utf8(&mut [0; 4]).bytes() {
            push(byte);
        }
    }
    without_s(key, length)
}

#[inline]
fn without_s(key: Key, length: usize) -> (Key, bool) {
    let [last, before, ..] = key.to_le_bytes();
    let ends_in_s = (4..=16).contains(&length) && last == b's' && before != b's';
    (if ends_in_s { key >> 8 } else { key }, ends_in_s)
}
