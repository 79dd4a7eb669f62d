//! Finds the catalog's wordings among tokens. Unlike regular expressions, that costs next to nothing to set up.

use super::dictionary::{Dictionary, Phrase, Set, spelled};
use super::token::{NO_WORD, Token};
use crate::catalog::orders::{BOASTS, DIRECTIVES};
use crate::catalog::phrases::PHRASES;
use crate::catalog::wording::{Cue, Slot};
use crate::text::Span;

/// A gap this wide may hold a colon, a dash or a bracket.
const WIDE_GAP: usize = 6;

/// A wording that was found, and the tokens that it covers.
#[derive(Clone, Debug)]
pub struct Match {
    pub cue: Cue,
    pub tokens: Span,
}

struct Choice {
    gap: usize,
    is_optional: bool,
    /// Sorted, so that those that start with one word stand together, the longer ones last.
    phrases: Vec<Phrase>,
}

#[derive(Default)]
pub struct Patterns {
    all: Vec<(Cue, Vec<Choice>)>,
    /// Those that may be a finding by themselves, and those that name data or a thing.
    pub directives: Set,
    pub objects: Set,
}

impl Patterns {
    pub fn compile(dictionary: &mut Dictionary) -> Self {
        const { assert!(DIRECTIVES.len() + BOASTS.len() + PHRASES.len() <= Set::BITS as usize) };
        let mut patterns = Self::default();
        for (index, &(cue, slots)) in DIRECTIVES.iter().chain(BOASTS).chain(PHRASES).enumerate() {
            let (choices, bit) = (choices(dictionary, slots), 1 << index);
            let required: Vec<&Choice> = choices.iter().filter(|choice| !choice.is_optional).collect();
            let last = required.len() - 1;
            for (side, choice) in [required[0], required[last.min(1)], required[last]].into_iter().enumerate() {
                for phrase in &choice.phrases {
                    // The last word of a phrase is mostly the rarest, but a match is looked for from the first.
                    let word = if side == 0 { phrase.first() } else { phrase.iter().rfind(|&&word| word != NO_WORD) };
                    dictionary.entries[usize::from(word.copied().unwrap_or(NO_WORD))].needs.0[side] |= bit;
                }
            }
            if index < DIRECTIVES.len() {
                patterns.directives |= bit;
            } else if matches!(cue, Cue::Data(_) | Cue::Thing(_)) {
                patterns.objects |= bit;
            }
            patterns.all.push((cue, choices));
        }
        patterns
    }

    /// Adds each match of the `candidates` to `found`, in order of where they start.
    pub fn find(&self, dictionary: &Dictionary, tokens: &[Token], candidates: Set, found: &mut Vec<Match>) {
        for (start, token) in tokens.iter().enumerate() {
            let mut starting = dictionary.entries[usize::from(token.word)].needs.0[0] & candidates;
            while starting != 0 {
                let (cue, choices) = &self.all[starting.trailing_zeros() as usize];
                found.extend(end_of(choices, tokens, start).map(|end| Match { cue: *cue, tokens: start..end }));
                starting &= starting - 1;
            }
        }
    }
}

fn choices(dictionary: &mut Dictionary, slots: &[Slot]) -> Vec<Choice> {
    let (mut choices, mut gap) = (Vec::new(), 0);
    for &slot in slots {
        let mut phrases: Vec<Phrase> = match slot {
            Slot::Gap(most) => {
                gap = most;
                continue;
            }
            Slot::Any(words) | Slot::Maybe(words) => words.iter().map(|word| dictionary.phrase(word)).collect(),
            Slot::Of(wanted) => {
                dictionary.members.iter().filter(|(class, _)| *class == wanted).map(|(_, phrase)| *phrase).collect()
            }
        };
        phrases.sort_unstable();
        choices.push(Choice { gap: std::mem::take(&mut gap), is_optional: matches!(slot, Slot::Maybe(_)), phrases });
    }
    choices
}

fn end_of(choices: &[Choice], tokens: &[Token], from: usize) -> Option<usize> {
    let Some((choice, later)) = choices.split_first() else { return Some(from) };
    for (at, token) in tokens.iter().enumerate().skip(from).take(choice.gap + 1) {
        if token.kind.is_break() && choice.gap < WIDE_GAP {
            break;
        }
        let up_to_word = &choice.phrases[..choice.phrases.partition_point(|phrase| phrase[0] <= token.word)];
        for phrase in up_to_word.iter().rev().take_while(|phrase| phrase[0] == token.word) {
            if let Some(end) = spelled(phrase, &tokens[at..]).and_then(|length| end_of(later, tokens, at + length)) {
                return Some(end);
            }
        }
    }
    if choice.is_optional { end_of(later, tokens, from) } else { None }
}
