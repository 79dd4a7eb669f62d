//! The columns of a table whose headings name a secret.

use super::names::Secrecy;
use super::{FileKind, values};
use crate::text::{Span, lines, span_in};

const SEPARATORS: [char; 4] = [',', '\t', ';', '|'];

pub(super) fn find(text: &str, kind: FileKind, spans: &mut Vec<Span>) {
    let is_data = kind == FileKind::Table;
    if !is_data && !text.starts_with('|') && !text.contains("\n|") {
        return;
    }
    let mut columns: Option<(char, Vec<Option<Secrecy>>)> = None;
    for (_, line) in lines(text).filter(|(_, line)| !is_data || !line.trim().is_empty()) {
        if !is_data && !line.starts_with('|') {
            columns = None;
        } else if let Some((separator, headings)) = &columns {
            for (cell, heading) in cells(line, *separator).zip(headings) {
                // In a document, a column called "Token" more often holds names.
                let is_sure = is_data && *heading == Some(Secrecy::Sure) && !values::is_reference(cell);
                if is_sure || heading.is_some() && values::is_key_like(cell) {
                    spans.push(span_in(text, cell));
                }
            }
        } else {
            let commonest = SEPARATORS.into_iter().max_by_key(|mark| line.matches(*mark).count());
            let separator = commonest.filter(|_| is_data).unwrap_or('|');
            columns = Some((separator, cells(line, separator).map(Secrecy::of).collect()));
        }
    }
}

fn cells(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let parts = line.split(move |c: char| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    });
    parts.map(|cell| cell.trim_matches([' ', '"', '`']))
}
