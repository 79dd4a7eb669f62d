//! Tells text from other bytes, and notes what is not plain UTF-8 about it. Nothing is guessed.

use crate::limits;

/// How a text file was saved. Of several that hold, it is the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    #[default]
    Utf8,
    /// Holds NUL bytes, which were dropped.
    Utf8WithNul,
    /// Holds bytes that are not UTF-8, which were replaced.
    NotUtf8,
    Utf8WithMark,
    /// Starts with the mark of UTF-16, and was read so.
    Utf16,
    /// Has a NUL among its first two characters, as UTF-32 and UTF-16 without a mark do. Only its ASCII is read right.
    Wide,
    /// Starts with the mark of UTF-16, and was read so, but holds 8-bit words.
    FalseMark,
}

impl Encoding {
    /// Whether a program that takes the file for UTF-8 gets other text than we did.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Utf16 | Self::Wide | Self::FalseMark)
    }
}

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";
/// Printable bytes in a row that honest UTF-16 is most unlikely to spell words with.
const SHORTEST_PHRASE: usize = 12;

pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), Vec<u8>> {
    let is_utf16 = has_utf16_mark(&bytes);
    if !is_utf16 && is_binary(&bytes) {
        return Err(bytes);
    }
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    let has_nul = text.contains('\0');
    let encoding = if is_utf16 && has_8_bit_words(&bytes) {
        Encoding::FalseMark
    } else if text.chars().take(2).any(|c| c == '\0') {
        Encoding::Wide
    } else if is_utf16 {
        Encoding::Utf16
    } else if bytes.starts_with(UTF8_MARK) {
        Encoding::Utf8WithMark
    } else if has_bad_bytes {
        Encoding::NotUtf8
    } else if has_nul {
        Encoding::Utf8WithNul
    } else {
        Encoding::Utf8
    };
    // A shell drops NULs, so they must not break up a command for us.
    let text = if has_nul { text.replace('\0', "") } else { text.into_owned() };
    Ok((unix_line_ends(text), encoding))
}

/// For each offset in the decoded text of `bytes`, and for its end, the offset in `bytes`. There are none for UTF-16.
pub fn saved_offsets(bytes: &[u8]) -> Vec<usize> {
    if has_utf16_mark(bytes) {
        return Vec::new();
    }
    let start = if bytes.starts_with(UTF8_MARK) { UTF8_MARK.len() } else { 0 };
    let (mut offsets, mut at) = (Vec::with_capacity(bytes.len() + 1), start);
    for chunk in bytes[start..].utf8_chunks() {
        let end = at + chunk.valid().len();
        // A line end that was saved as two bytes starts at the first.
        offsets.extend((at..end).filter(|&offset| offset == 0 || bytes[offset - 1..=offset] != *b"\r\n"));
        if !chunk.invalid().is_empty() {
            offsets.extend([end; char::REPLACEMENT_CHARACTER.len_utf8()]);
        }
        at = end + chunk.invalid().len();
    }
    offsets.push(bytes.len());
    offsets
}

fn has_utf16_mark(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8)
}

/// Kana and Chinese in UTF-16 are often printable bytes too, but seldom make a word and a break between words.
fn has_8_bit_words(bytes: &[u8]) -> bool {
    let has_word = |run: &[u8]| run.windows(4).any(|letters| letters.iter().all(u8::is_ascii_lowercase));
    let has_break = |run: &[u8]| run.iter().any(|byte| byte.is_ascii_whitespace() || *byte == b'$');
    let mut runs = bytes.split(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
    runs.any(|run| run.len() >= SHORTEST_PHRASE && has_word(run) && has_break(run))
}

/// A few NUL bytes, or a block of them as padding, must not turn a script into "data".
fn is_binary(bytes: &[u8]) -> bool {
    if bytes.starts_with(b"#!") || bytes.starts_with(b"---") {
        return false;
    }
    let sample = &bytes[..bytes.len().min(limits::TEXT_SAMPLE_BYTES)];
    if !sample.contains(&0) && std::str::from_utf8(sample).map_or_else(|e| e.error_len().is_none(), |_| true) {
        return false;
    }
    let first_line = sample.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let (mut odd, mut all) = (0, 0);
    for &byte in bytes.iter().filter(|&&byte| byte != 0).take(4 * limits::TEXT_SAMPLE_BYTES) {
        all += 1;
        odd += usize::from(byte < 0x20 && !byte.is_ascii_whitespace() && byte != 0x1B);
    }
    odd * 50 > all
        || first_line.iter().take(64).filter(|&&byte| byte == 0).count() > 3 && odd > 0
        || all < 8 && sample.contains(&0)
}

/// Among line feeds a lone carriage return stays, since it ends no line for a shell.
fn unix_line_ends(text: String) -> String {
    if !text.contains('\r') {
        text
    } else if text.trim_end().contains('\n') {
        super::regex!("\r+\n").replace_all(&text, "\n").into_owned()
    } else {
        text.replace("\r\n", "\n").replace('\r', "\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    }

    #[test]
    fn a_mark_is_honoured_and_nothing_is_guessed() {
        let japanese = "# これはとてもながいひらがなのぶんしょうです… 说明\n";
        for (bytes, text, encoding) in [
            ("café\r".into(), "café\n", Encoding::Utf8),
            ("\u{FEFF}café\r\n".into(), "café\n", Encoding::Utf8WithMark),
            (b"caf\xE9\n".to_vec(), "caf\u{FFFD}\n", Encoding::NotUtf8),
            (b"ec\0ho ready\n".to_vec(), "echo ready\n", Encoding::Utf8WithNul),
            (utf16("\u{FEFF}café\r\n", u16::to_be_bytes), "café\n", Encoding::Utf16),
            (utf16(&format!("\u{FEFF}{japanese}"), u16::to_le_bytes), japanese, Encoding::Utf16),
            (utf16("name: café\n", u16::to_le_bytes), "name: caf\u{FFFD}\n", Encoding::Wide),
        ] {
            assert_eq!(decode(bytes), Ok((text.to_owned(), encoding)));
        }
        assert_eq!(decode(b"\xFF\xFE\necho one two\n".to_vec()).unwrap().1, Encoding::FalseMark);
    }

    #[test]
    fn padding_and_a_binary_tail_leave_a_script_readable() {
        let padded = [b"echo one\n".as_slice(), &[0; 9000], b"\necho two\n"].concat();
        let tailed = b"#!/bin/sh\necho two\n".iter().copied().chain((0..=255).cycle().take(9000)).collect();
        for bytes in [padded, tailed] {
            assert!(decode(bytes).is_ok_and(|(text, _)| text.contains("echo two")));
        }
        assert!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01".to_vec()).is_err());
    }

    #[test]
    fn offsets_lead_back_past_marks_line_ends_and_bad_bytes() {
        let bytes = b"\xEF\xBB\xBFa\r\n\xE9 \xF0\x9F z";
        let (text, offsets) = (decode(bytes.to_vec()).unwrap().0, saved_offsets(bytes));
        assert_eq!(offsets.len(), text.len() + 1);
        assert_eq!(bytes[offsets[text.find('z').unwrap()]], b'z');
    }
}
