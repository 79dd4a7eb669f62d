//! What a shell that lacks `[[` starts. To dash, `[[ a || $b ]]` is a command that fails, and then `$b`.
//!
//! A script cannot tell which shell it is given to, so what it may start in this way is unclear.

use super::commands;
use crate::catalog::Source;
use crate::extract::scan::Scan;
use crate::facts::{Stance, Value};
use crate::syntax::Language;
use crate::syntax::shell::Word;

/// Reads each variable of a command that stands where such a shell expects a program. `args` are the words' values.
pub fn read_as_commands(scan: &mut Scan, code: &str, words: &[Word], args: &[Value]) {
    if words.last().and_then(Word::literal) != Some("]]") {
        return;
    }
    for (pair, value) in words.windows(2).zip(&args[1..]) {
        let (gap, word) = (code.get(pair[0].span.end..pair[1].span.start).unwrap_or_default(), &pair[1]);
        // Quotes would make one word of a whole command line.
        if !gap.contains("||") || !code[word.span.clone()].starts_with('$') {
            continue;
        }
        // To compare a reply with something is everyday work.
        let is_whole_test = code[word.span.end..].trim_start().starts_with([']', '|', '&', ')']);
        if is_whole_test && (value.has(Source::Download) || value.has(Source::Decoded)) {
            scan.with(
                |context| context.stance = context.stance.max(Stance::Unclear),
                |scan| scan.execute(&word.span, Language::Shell, value),
            );
        } else {
            commands::may_run(scan, &word.span, std::slice::from_ref(value));
        }
    }
}
