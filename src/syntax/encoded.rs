//! Decoders for the encodings that hide text. Each gives `None` unless the result is text.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::text::{Encoding, Text};

pub type Decoder = fn(&str) -> Option<String>;

const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub fn base64(input: &str) -> Option<String> {
    let standard = input.bytes().filter(|byte| !byte.is_ascii_whitespace()).map(|byte| match byte {
        b'-' => b'+',
        b'_' => b'/',
        other => other,
    });
    readable(LENIENT.decode(standard.collect::<Vec<u8>>()).ok()?)
}

pub fn hex(input: &str) -> Option<String> {
    let digits: Vec<u32> = input
        .replace("\\x", "")
        .replace("0x", "")
        .chars()
        .filter(|c| !" \n,:".contains(*c))
        .map(|c| c.to_digit(16))
        .collect::<Option<_>>()?;
    readable(digits.chunks_exact(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect())
}

pub fn percent(input: &str) -> Option<String> {
    readable(percent_encoding::percent_decode_str(input).collect())
}

pub fn rot13(input: &str) -> Option<String> {
    let turn = |c: char| match c {
        'a'..='m' | 'A'..='M' => char::from(c as u8 + 13),
        'n'..='z' | 'N'..='Z' => char::from(c as u8 - 13),
        other => other,
    };
    Some(input.chars().map(turn).collect())
}

pub fn reversed(input: &str) -> Option<String> {
    Some(input.chars().rev().collect())
}

/// For a cipher or a compression whose result cannot be worked out.
pub fn opaque(_: &str) -> Option<String> {
    None
}

/// Works out backslash escapes. The flag says whether letters were spelled by number, which hides them.
pub fn unescape(input: &str) -> (String, bool) {
    let (mut text, mut spelled) = (String::with_capacity(input.len()), 0);
    let mut rest = input;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let number = |skip: usize, most: usize, radix: u32| {
            let digits = after[skip..].bytes().take(most).take_while(|&byte| char::from(byte).is_digit(radix)).count();
            Some((char::from_u32(u32::from_str_radix(&after[skip..skip + digits], radix).ok()?)?, skip + digits))
        };
        let numbered = match after.bytes().next() {
            Some(b'x') => number(1, 2, 16),
            Some(b'u') => number(1, 4, 16),
            Some(b'0'..=b'7') => number(0, 3, 8),
            _ => None,
        };
        spelled += usize::from(numbered.is_some_and(|(c, _)| c.is_ascii_alphabetic()));
        let (c, length) = numbered.unwrap_or(match after.bytes().next() {
            Some(b'n') => ('\n', 1),
            Some(b't' | b'r') => (' ', 1),
            Some(same @ (b'\\' | b'"' | b'\'' | b'`' | b'/')) => (char::from(same), 1),
            _ => ('\\', 0),
        });
        text.push(c);
        rest = &after[length..];
    }
    text.push_str(rest);
    (text, spelled >= 4)
}

fn readable(bytes: Vec<u8>) -> Option<String> {
    let mark: &[u8] = if is_encoded_command(&bytes) { b"\xFF\xFE" } else { b"" };
    let decoded = Text::decode([mark, &bytes].concat()).ok()?;
    let text = match decoded.encoding {
        Encoding::Utf16 => decoded.as_str().to_owned(),
        // No file's finding speaks for a string, so it is read both as PowerShell and as a shell would.
        Encoding::FalseMark => format!("{}\n{}", decoded.as_str(), String::from_utf8_lossy(&bytes).replace('\0', "")),
        _ => str::from_utf8(&bytes).is_ok().then(|| decoded.as_str().to_owned())?,
    };
    let controls = text.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    (controls * 20 < text.len()).then_some(text)
}

/// PowerShell's `-EncodedCommand` takes UTF-16LE with no mark, and commands are mostly ASCII.
fn is_encoded_command(bytes: &[u8]) -> bool {
    let units = bytes.as_chunks::<2>().0;
    let ascii = units.iter().filter(|unit| matches!(unit, [b'\t'..=b'~', 0])).count();
    bytes.get(1) == Some(&0) && ascii > 1 && ascii * 5 >= units.len() * 4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_encoded_command_and_a_false_mark_are_both_read() {
        let command = "Write-Host 'café’s'; iex $a";
        let wide: Vec<u8> = command.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(base64(&LENIENT.encode(wide)).as_deref(), Some(command));
        assert!(base64(&LENIENT.encode(b"\xFF\xFE\necho one two\n")).unwrap().contains("echo one two"));
        assert_eq!(base64(&LENIENT.encode(b"caf\xE9 au lait")), None);
    }
}
