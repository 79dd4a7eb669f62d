//! The forms of an English verb.

use compact_str::{CompactString, format_compact};

use super::token::Form;
use crate::catalog::lexicon::IRREGULAR;

/// The forms besides the base, and besides that which only adds an `s`. Spelling varies, so a few are no words.
pub fn forms(verb: &str) -> Vec<(Form, CompactString)> {
    let is_vowel = |c: char| "aeiou".contains(c);
    let mut ending = verb.chars().rev();
    let (last, before) = (ending.next().unwrap_or(' '), ending.next().unwrap_or(' '));
    let stem = &verb[..verb.len() - last.len_utf8()];
    let has_weak_y = last == 'y' && !is_vowel(before);
    let mut forms = Vec::with_capacity(5);
    if has_weak_y {
        forms.push((Form::S, format_compact!("{stem}ies")));
    } else if "soxz".contains(last) || verb.ends_with("ch") || verb.ends_with("sh") {
        forms.push((Form::S, format_compact!("{verb}es")));
    }

    let irregular = IRREGULAR.iter().find(|(base, _)| *base == verb);
    let past = match irregular {
        Some((_, past)) => CompactString::new(past),
        None if has_weak_y => format_compact!("{stem}ied"),
        None if last == 'e' => format_compact!("{verb}d"),
        None => format_compact!("{verb}ed"),
    };
    forms.push((Form::Past, past));
    forms.push((Form::Ing, format_compact!("{}ing", if last == 'e' && before != 'e' { stem } else { verb })));
    if is_vowel(before) && "bglmnprt".contains(last) {
        forms.push((Form::Past, format_compact!("{verb}{last}ed")));
        forms.push((Form::Ing, format_compact!("{verb}{last}ing")));
    }
    forms
}
