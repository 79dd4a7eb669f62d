//! Token counts by the cl100k vocabulary. Each model has its own, so they are approximate.
//!
//! The tokenizer crates take longer to load their vocabulary than a small audit takes. This gives their counts
//! from a table that is ready when the program starts.

mod table;

use std::sync::atomic::{AtomicU64, Ordering};

use unicode_general_category::get_general_category;

use crate::text::SHORTCUTS;

static VOCABULARY: &[u8; 8 * table::SLOTS] = include_bytes!(concat!(env!("OUT_DIR"), "/cl100k"));

/// A longer unbroken run is counted in parts, which keeps the time linear.
const LONGEST_PIECE: usize = 254;
const NO_TOKEN: u32 = u32::MAX;

/// The counts of recent pieces, each beside its mark. It is small enough to stay in the processor's cache.
static RECENT: [AtomicU64; 1 << 15] = [const { AtomicU64::new(0) }; 1 << 15];

pub fn count(mut text: &str) -> usize {
    let mut tokens = 0;
    while !text.is_empty() {
        let (piece, rest) = text.split_at(piece_length(text));
        tokens += piece.as_bytes().chunks(LONGEST_PIECE).map(remembered).sum::<usize>();
        text = rest;
    }
    tokens
}

fn remembered(piece: &[u8]) -> usize {
    if !*SHORTCUTS {
        return count_piece(piece);
    }
    let (mut places, mark) = table::places(piece);
    let slot = &RECENT[places.next().unwrap_or(0) % RECENT.len()];
    let known = slot.load(Ordering::Relaxed);
    if known & !table::RANK == mark {
        return (known & table::RANK) as usize;
    }
    let tokens = count_piece(piece);
    slot.store(mark | tokens as u64, Ordering::Relaxed);
    tokens
}

fn rank(token: &[u8]) -> u32 {
    let (places, mark) = table::places(token);
    let slots = places.map(|place| u64::from_le_bytes(VOCABULARY.as_chunks().0[place]));
    let found = slots.take_while(|&slot| slot != 0).find(|slot| slot & !table::RANK == mark);
    found.map_or(NO_TOKEN, |slot| (slot & table::RANK) as u32)
}

/// Byte-pair encoding: the neighbours whose union has the lowest rank are joined, until none can be.
fn count_piece(piece: &[u8]) -> usize {
    if piece.len() == 1 || rank(piece) != NO_TOKEN {
        return 1;
    }
    // Where each part starts, and its rank once joined with the next.
    let (mut starts, mut ranks, mut parts) = ([0; LONGEST_PIECE + 1], [NO_TOKEN; LONGEST_PIECE], piece.len());
    for (start, index) in starts[..=parts].iter_mut().zip(0u8..) {
        *start = index;
    }
    for (slot, pair) in ranks.iter_mut().zip(piece.windows(2)) {
        *slot = rank(pair);
    }
    while let Some((at, _)) =
        ranks[..parts - 1].iter().enumerate().min_by_key(|&(_, &rank)| rank).filter(|&(_, &rank)| rank != NO_TOKEN)
    {
        starts.copy_within(at + 2..=parts, at + 1);
        ranks.copy_within(at + 1..parts, at);
        parts -= 1;
        for part in at.saturating_sub(1)..(at + 1).min(parts - 1) {
            ranks[part] = rank(&piece[starts[part].into()..starts[part + 2].into()]);
        }
    }
    parts
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Letter,
    Number,
    Space,
    Mark,
}

#[inline]
fn class(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' => Class::Letter,
        '0'..='9' => Class::Number,
        _ if c.is_whitespace() => Class::Space,
        _ if c.is_ascii() => Class::Mark,
        _ => match get_general_category(c).abbreviation().as_bytes()[0] {
            b'L' => Class::Letter,
            b'N' => Class::Number,
            _ => Class::Mark,
        },
    }
}

/// cl100k's first cut, across which no token reaches: a word with what is before it, digits, marks or blanks.
fn piece_length(text: &str) -> usize {
    let run = |from: usize, kind: Class| text[from..].find(|c| class(c) != kind).map_or(text.len(), |at| from + at);
    // Most pieces are a space and a plain word.
    let plain = 1 + text.as_bytes()[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    if plain > 1 && text.starts_with(' ') && text.as_bytes().get(plain).is_none_or(u8::is_ascii) {
        return plain;
    }
    let mut chars = text.chars();
    let (first, second) = (chars.next().unwrap_or(' '), chars.next().map(class));
    let is_ending = |ending: &&str| text.get(..ending.len()).is_some_and(|start| start.eq_ignore_ascii_case(ending));
    match (class(first), second) {
        (Class::Letter, _) => run(0, Class::Letter),
        (Class::Number, _) => text.chars().take(3).take_while(|&c| class(c) == Class::Number).map(char::len_utf8).sum(),
        _ if first == '\''
            && let Some(ending) = ["'s", "'t", "'re", "'ve", "'m", "'ll", "'d"].into_iter().find(is_ending) =>
        {
            ending.len()
        }
        (_, Some(Class::Letter)) if !matches!(first, '\r' | '\n') => run(first.len_utf8(), Class::Letter),
        (kind, _) if kind == Class::Mark || first == ' ' && second == Some(Class::Mark) => {
            text.len() - text[run(first.len_utf8(), Class::Mark)..].trim_start_matches(['\r', '\n']).len()
        }
        _ => {
            let blanks = &text[..run(0, Class::Space)];
            match blanks.rfind(['\r', '\n']) {
                _ if blanks.len() == text.len() => text.len(),
                Some(line_end) => line_end + 1,
                None => blanks.floor_char_boundary(blanks.len() - 1).max(first.len_utf8()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn counts_are_those_of_tiktoken(
            text in "(([a-zA-Z]{1,12}|the|'ll|'S|[0-9]{1,5}|[ -/]{1,3}|[é日本語сло²🙂]{1,4}|कि)[ \n\t\r\u{A0}]{0,3}){0,12}"
        ) {
            prop_assert_eq!(super::count(&text), tiktoken_rs::cl100k_base_singleton().count_ordinary(&text));
        }
    }
}
