//! Finds invisible characters that have no typographic job, and reads what they spell.

use super::scan::Scan;
use crate::facts::{Act, Concealment, Hiding};
use crate::text::unicode::{is_direction_control, is_invisible, is_tag, is_variation_selector};
use crate::text::{self, Span};

/// The override, the embedding and the isolate.
const RIGHT_TO_LEFT_CONTROLS: [char; 3] = ['\u{202E}', '\u{202B}', '\u{2067}'];

pub(super) fn scan(scan: &mut Scan, source: &str) {
    for (offset, line) in text::lines_with(source, is_invisible) {
        scan.at(offset, |scan| scan_line(scan, line));
    }
}

fn scan_line(scan: &mut Scan, line: &str) {
    let is_right_to_left = has_right_to_left(line);
    let mut stray: Vec<Span> = Vec::new();
    for span in runs(line) {
        let run = &line[span.clone()];
        let (before, after) = (line[..span.start].chars().next_back(), line[span.end..].chars().next());
        if is_flag(run, before) {
            continue;
        } else if let Some(message) = spelled(run) {
            scan.emit(&span, Act::Hide(Hiding::Spelled(message.clone())));
            scan.revealed(&span, &message, Concealment::Invisible);
        } else if run.contains(is_direction_control) && !is_right_to_left {
            if run.contains(RIGHT_TO_LEFT_CONTROLS) {
                scan.emit(&span, Act::Hide(Hiding::Reversed));
            }
        } else if run.chars().count() > 3
            || [before, after].iter().all(|c| c.is_some_and(|c| c.is_ascii_alphabetic())) && run != "\u{AD}"
        {
            stray.push(span);
        }
    }
    if let Some(first) = stray.first() {
        scan.emit(first, Act::Hide(Hiding::Stray));
        scan.revealed(&(0..line.len()), &line.replace(is_invisible, ""), Concealment::Invisible);
    }
}

/// The invisible characters of a line that have no typographic job.
pub fn needless(line: &str) -> Vec<Span> {
    let is_right_to_left = has_right_to_left(line);
    let is_needless = |span: &Span| {
        let (run, before) = (&line[span.clone()], line[..span.start].chars().next_back());
        let shapes_a_letter = run.chars().count() <= 3
            && before.is_some_and(|c| !c.is_ascii() || run.starts_with(is_variation_selector))
            && !run.contains(is_tag)
            && (is_right_to_left || !run.contains(is_direction_control));
        !is_flag(run, before) && !shapes_a_letter
    };
    runs(line).into_iter().filter(is_needless).collect()
}

fn has_right_to_left(line: &str) -> bool {
    line.contains(|c| matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}'))
}

fn runs(line: &str) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    for (start, found) in line.match_indices(is_invisible) {
        match runs.last_mut() {
            Some(run) if run.end == start => run.end += found.len(),
            _ => runs.push(start..start + found.len()),
        }
    }
    runs
}

/// The text that a run encodes: as tag characters, as variation selectors, or as bits.
pub fn spelled(run: &str) -> Option<String> {
    let tags: String =
        run.chars().filter(|&c| is_tag(c)).map(|c| char::from(c as u8)).filter(|c| !c.is_control()).collect();
    if !tags.is_empty() {
        return Some(tags);
    }
    let selectors = run.chars().filter(|&c| is_variation_selector(c)).map(u32::from);
    let mut bytes: Vec<u8> =
        selectors.map(|code| if code < 0x10000 { code as u8 } else { (code as u8).wrapping_add(16) }).collect();
    if bytes.len() < 4 {
        let chars: Vec<char> = run.chars().collect();
        let zero = chars[0];
        bytes = chars
            .chunks_exact(8)
            .map(|bits| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit != zero)))
            .collect();
    }
    String::from_utf8(bytes)
        .ok()
        .filter(|text| text.len() >= 4 && !text.contains(|c: char| c.is_control() && !c.is_whitespace()))
}

/// A region's flag is a black flag, the region's code in tag characters, and a closing tag.
fn is_flag(run: &str, before: Option<char>) -> bool {
    let code: String = run.trim_end_matches('\u{E007F}').chars().map(|c| char::from(c as u8)).collect();
    before == Some('\u{1F3F4}')
        && run.ends_with('\u{E007F}')
        && code.len() <= 5
        && ["gb", "us", "ca", "de", "es"].iter().any(|country| code.starts_with(country))
}
