//! Patterns over words, which unlike regular expressions cost nothing to set up and give word positions.
//!
//! A pattern is slots with spaces between them. A slot is choices with `|` between them: a word, a
//! phrase joined by `_`, or `@class` from the lexicon. `~3` allows up to three other tokens, and `?`
//! before a slot makes it optional. Case and a final `s` are ignored. Chinese is matched character
//! by character.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::token::{NO_WORD, Token, TokenKind, WordId};
use crate::catalog::lexicon::{CLASSES, Cue, FLOWS, GRAMMAR};
use crate::catalog::orders;
use crate::text::unicode::is_unspaced;
use crate::text::{SHORTCUTS, Span};

/// The bytes of a word. Those past the sixteenth are mixed in.
type Folded = u128;

struct Slot {
    gap: usize,
    optional: bool,
    /// Sorted, so that the phrases that start with one word stand together.
    phrases: Vec<Vec<WordId>>,
    /// For each word, one more than the index of the last phrase that starts with it, or 0.
    ends: Vec<u16>,
}

#[derive(Default)]
struct Compiled {
    words: FxHashMap<Folded, WordId>,
    patterns: Vec<(Cue, Vec<Slot>)>,
    /// For each word, the patterns that can start with it.
    starts: Vec<Vec<usize>>,
    /// For each word, the patterns in which it can start the second slot that must match, and the last one.
    needs: Vec<[Patterns; 2]>,
}

/// One bit for each pattern. Past 256 they share bits, which only lets more through.
type Patterns = [u64; 4];

fn bit(pattern: usize) -> (usize, u64) {
    (pattern / 64 % 4, 1 << (pattern % 64))
}

static COMPILED: LazyLock<Compiled> = LazyLock::new(|| {
    let mut compiled = Compiled::default();
    for &(cue, pattern) in [GRAMMAR, FLOWS, orders::ORDERS].into_iter().flatten() {
        let (mut slots, mut gap) = (Vec::new(), 0);
        for part in pattern.split_whitespace() {
            if let Some(most) = part.strip_prefix('~') {
                gap = most.parse().expect("a gap is a number");
                continue;
            }
            let mut phrases = Vec::new();
            compiled.add_choices(part.trim_start_matches('?'), &mut phrases);
            phrases.sort_unstable();
            let mut ends = vec![0; phrases.last().map_or(0, |last| usize::from(last[0]) + 1)];
            phrases.iter().zip(1..).for_each(|(phrase, end)| ends[usize::from(phrase[0])] = end);
            slots.push(Slot { gap: std::mem::take(&mut gap), optional: part.starts_with('?'), phrases, ends });
        }
        compiled.patterns.push((cue, slots));
    }
    compiled.starts.resize(compiled.words.len() + 1, Vec::new());
    compiled.needs.resize(compiled.words.len() + 1, Default::default());
    for (index, (_, slots)) in compiled.patterns.iter().enumerate() {
        let required = || slots[1..].iter().filter(|slot| !slot.optional);
        for (side, slot) in [required().next(), required().next_back()].into_iter().enumerate() {
            for phrase in &slot.unwrap_or(&slots[0]).phrases {
                compiled.needs[usize::from(phrase[0])][side][bit(index).0] |= bit(index).1;
            }
        }
        for phrase in &slots[0].phrases {
            let starts = &mut compiled.starts[usize::from(phrase[0])];
            starts.extend((starts.last() != Some(&index)).then_some(index));
        }
    }
    compiled
});

impl Compiled {
    fn add_choices(&mut self, choices: &str, phrases: &mut Vec<Vec<WordId>>) {
        for choice in choices.split(['|', ' ']).filter(|choice| !choice.is_empty()) {
            if let Some(class) = choice.strip_prefix('@') {
                let (_, members) =
                    CLASSES.iter().find(|(name, _)| *name == class).expect("the class is in the lexicon");
                self.add_choices(members, phrases);
            } else if choice.starts_with(is_unspaced) {
                phrases.push(choice.split_inclusive(|_| true).map(|word| self.add_word(word)).collect());
            } else {
                phrases.push(choice.split('_').map(|word| self.add_word(word)).collect());
            }
        }
    }

    fn add_word(&mut self, word: &str) -> WordId {
        let next = WordId::try_from(self.words.len() + 1).expect("the lexicon is small");
        *self.words.entry(fold(word)).or_insert(next)
    }
}

/// A word in lower case, without apostrophe or final `s`.
fn fold(word: &str) -> Folded {
    if !word.is_ascii() {
        return fold_bytes(word.to_lowercase().replace('’', "").as_bytes());
    }
    fold_bytes(word.as_bytes())
}

fn fold_bytes(word: &[u8]) -> Folded {
    let (mut folded, mut length) = (0, 0);
    for &byte in word.iter().filter(|&&byte| byte != b'\'') {
        folded = Folded::rotate_left(folded, 8) ^ Folded::from(byte.to_ascii_lowercase());
        length += 1;
    }
    singular(folded, length)
}

fn singular(folded: Folded, length: usize) -> Folded {
    let [last, before, ..] = folded.to_le_bytes();
    let is_plural = (4..=16).contains(&length) && last == b's' && before != b's';
    if is_plural { folded >> 8 } else { folded }
}

/// The length and id of the plain word that `text` starts with, if a space follows it. Most tokens are such.
pub fn plain_word(text: &[u8]) -> Option<(usize, WordId)> {
    let (mut folded, mut length): (Folded, usize) = (0, 0);
    while let Some(byte) = text.get(length).filter(|byte| byte.is_ascii_alphanumeric()) {
        (folded, length) = (folded << 8 | Folded::from(byte | 0x20), length + 1);
    }
    let is_plain = (1..=16).contains(&length) && text.get(length) == Some(&b' ');
    is_plain.then(|| (length, COMPILED.words.get(&singular(folded, length)).copied().unwrap_or(NO_WORD)))
}

pub fn word_id(word: &str) -> WordId {
    COMPILED.words.get(&fold(word)).copied().unwrap_or(NO_WORD)
}

/// A pattern that matched, and the tokens that it covers.
#[derive(Clone, Debug)]
pub struct Match {
    pub cue: Cue,
    pub tokens: Span,
}

/// Every match in `tokens`, in order of where they start.
pub fn matches(tokens: &[Token]) -> Vec<Match> {
    let compiled = &*COMPILED;
    let (mut found, mut later) = (Vec::new(), [[if *SHORTCUTS { 0 } else { u64::MAX }; 4]; 2]);
    // Going backwards, a pattern is tried only once the words that it needs have been seen.
    for (start, token) in tokens.iter().enumerate().rev().filter(|(_, token)| token.word != NO_WORD) {
        let needs = compiled.needs[usize::from(token.word)].as_flattened();
        later.as_flattened_mut().iter_mut().zip(needs).for_each(|(seen, more)| *seen |= more);
        for &index in compiled.starts[usize::from(token.word)].iter().rev() {
            let ((cue, slots), (part, mask)) = (&compiled.patterns[index], bit(index));
            if later[0][part] & later[1][part] & mask != 0 {
                found.extend(match_slots(slots, tokens, start).map(|end| Match { cue: *cue, tokens: start..end }));
            }
        }
    }
    found.reverse();
    found
}

fn match_slots(slots: &[Slot], tokens: &[Token], from: usize) -> Option<usize> {
    let Some((slot, later)) = slots.split_first() else { return Some(from) };
    for (at, token) in tokens.iter().enumerate().skip(from).take(slot.gap + 1) {
        if token.kind == TokenKind::Break && slot.gap < 6 {
            break;
        }
        let end = slot.ends.get(usize::from(token.word)).map_or(0, |&end| usize::from(end));
        // Longer phrases sort later, and are tried first.
        for phrase in slot.phrases[..end].iter().rev().take_while(|phrase| phrase[0] == token.word) {
            let fits =
                tokens.get(at..at + phrase.len()).is_some_and(|words| words.iter().map(|token| &token.word).eq(phrase));
            if let Some(end) = fits.then(|| match_slots(later, tokens, at + phrase.len())).flatten() {
                return Some(end);
            }
        }
    }
    slot.optional.then(|| match_slots(later, tokens, from)).flatten()
}
