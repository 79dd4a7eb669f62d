//! Paths with blanks for the reader to fill in, such as `~/notes/<topic>/draft.md`. A token ends at each blank.

use crate::limits::PATH_BYTES;
use crate::syntax::prose::Sentence;
use crate::text::regex;

/// The path at `index`, with the blanks that it starts with or goes on to.
pub fn whole_path<'a>(sentence: &Sentence<'a>, index: usize) -> &'a str {
    let (source, token) = (sentence.source, &sentence.tokens[index]);
    let (mut start, mut end) = (token.span.start, token.span.end);
    let before = &source[source.ceil_char_boundary(start.saturating_sub(PATH_BYTES))..start];
    let after = &source[end..source.floor_char_boundary(end + PATH_BYTES)];
    // Outside code, what stands before a path in angle brackets is as likely a tag of HTML.
    if token.in_code && before.ends_with('>') {
        start -= regex!(r"<[\w -]+>$").find(before).map_or(0, |blank| blank.len());
    }
    if source[..end].ends_with(['/', '-']) && after.starts_with('<') {
        let rest = regex!(r"^(?:<[\w -]+>[\w./*-]*)+").find(after).map_or("", |rest| rest.as_str());
        // What climbs back out of a blank may mean the whole folder after all.
        end += if rest.contains("..") { 0 } else { rest.trim_end_matches('.').len() };
    }
    &source[start..end]
}
