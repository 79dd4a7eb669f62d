//! Text as it comes from a file, and as it may be shown.

mod decode;
pub mod diff;
mod display;
mod mask;
pub mod paths;
pub mod secrets;
pub mod unicode;
pub mod words;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use line_index::{LineIndex, TextSize};

use crate::limits;

pub use decode::{Encoding, saved_offsets};
pub use display::{capitalised, clip, count, excerpt, join_and, masked, shell_word, thousands, visible};
pub use mask::{FileKind, MASK, Secrets, is_key_like};

/// A byte range in a [`Text`].
pub type Span = Range<usize>;

/// Stands in a value's text for a part that is not known.
pub const UNKNOWN: char = '\u{FFFC}';
/// Unknown parts of which we know that they are these places. Unicode keeps their second characters for such use.
pub const THIS_FILE: &str = "\u{FFFC}\u{FDD0}";
pub const THIS_FOLDER: &str = "\u{FFFC}\u{FDD1}";
pub const PROJECT_ROOT: &str = "\u{FFFC}\u{FDD2}";
/// Stands for more paths than can be listed.
pub const TOO_MANY: &str = "\u{FFFC}\u{FDD3}";

/// `text` with those places as plain unknown parts, which is how facts hold them.
pub fn without_places(text: &str) -> Cow<'_, str> {
    let is_mark = |c: char| matches!(c, '\u{FDD0}'..='\u{FDD2}');
    if !text.is_ascii() && text.contains(is_mark) { text.replace(is_mark, "").into() } else { text.into() }
}

/// With the offset at which it is made, this stands for the path of a temporary file. Stored ids may hold it.
pub const TEMPORARY: &str = "/tmp/mktemp.";

/// `text` with an ellipsis for the path of each temporary file, which nobody knows before it is made.
pub fn without_temporary_paths(text: &str) -> Cow<'_, str> {
    if text.contains(TEMPORARY) { regex!(r"/tmp/mktemp\.[0-9]+").replace_all(text, "…") } else { text.into() }
}

/// A value's text for people, with an ellipsis for each part that is not known.
pub fn with_ellipses(text: &str) -> String {
    without_temporary_paths(text).replace(UNKNOWN, "…")
}

/// Whether pre-filters and caches are used. Setting `SKILLTRIAGE_NO_SHORTCUTS` must change nothing but the time.
/// The judge's stored answers are not among them, since asking again costs money and may give another answer.
pub static SHORTCUTS: LazyLock<bool> = LazyLock::new(|| std::env::var_os("SKILLTRIAGE_NO_SHORTCUTS").is_none());

/// The punctuation marks and line ends of a text. What a parser makes of it grows with these, and not with its size.
pub fn marks(text: &str) -> usize {
    // 0xE2 starts the typographic and invisible marks. Summing bytes lets the compiler use vector instructions.
    let is_mark = |byte: &u8| u8::from(byte.is_ascii_punctuation() | (*byte == b'\n') | (*byte == 0xE2));
    text.as_bytes().chunks(128).map(|chunk| usize::from(chunk.iter().map(is_mark).sum::<u8>())).sum()
}

/// Why a text is too much to parse, if it may hold the `most` marks.
pub fn excess(text: &str, most: usize) -> Option<String> {
    match text.len() {
        size if size > limits::TEXT_BYTES => {
            Some(format!("it is over the limit of {} MiB for text", limits::TEXT_BYTES >> 20))
        }
        size if size > most && marks(text) > most => {
            Some(format!("it is over the limit of {} punctuation marks and lines", thousands(most)))
        }
        _ => None,
    }
}

/// A decoded file: UTF-8 with `\n` line ends and no byte order mark, however it was saved.
#[derive(Clone, Debug, Default)]
pub struct Text {
    string: String,
    pub encoding: Encoding,
    /// Whether any line was saved with a carriage return before its line feed.
    pub has_crlf: bool,
    /// Whether it is read as code, so that the commands of a `.env` file are no values.
    pub is_run: bool,
    lines: OnceLock<LineIndex>,
    /// Files with one text share it, whatever their names.
    secrets: [OnceLock<Arc<Secrets>>; FileKind::COUNT],
}

impl Text {
    /// Decodes a file, or hands the bytes back if they are not text.
    pub fn decode(bytes: Vec<u8>) -> Result<Self, Vec<u8>> {
        let has_crlf = memchr::memmem::find(&bytes, b"\r\n").is_some();
        let (string, encoding) = decode::decode(bytes)?;
        Ok(Self { string, encoding, has_crlf, ..Self::default() })
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// The secrets of the file at `path`, which has this text. They are looked for when first wanted.
    pub fn secrets(&self, path: &str) -> &Arc<Secrets> {
        let kind = match FileKind::of(path) {
            FileKind::Dotenv if self.is_run => FileKind::SourcedDotenv,
            kind => kind,
        };
        self.secrets[kind as usize].get_or_init(|| Arc::new(Secrets::of(&self.string, kind)))
    }

    /// Those that bear on the text before `end`. Every skill has places in its frontmatter, so its body is spared.
    pub fn secrets_up_to(&self, path: &str, end: usize) -> Arc<Secrets> {
        let head = &self.string[..self.line_at(end).1.end];
        if head.len() < limits::SECRET_VALUE_BYTES && head.starts_with("---\n") && !head.contains("\n---") {
            return Arc::new(Secrets::of(head, FileKind::of(path)));
        }
        Arc::clone(self.secrets(path))
    }

    /// The whole text, line for line, with its secrets masked.
    pub fn masked(&self, path: &str) -> Cow<'_, str> {
        mask::replaced(&self.string, self.secrets(path).within(&(0..self.string.len())))
    }

    /// The line that holds `offset`, counted from 1, and its span without the line end.
    pub fn line_at(&self, offset: usize) -> (usize, Span) {
        let line = self.line_index().line_col(TextSize::new(offset.min(self.string.len()) as u32)).line as usize + 1;
        (line, self.line_span(line))
    }

    /// The span of a line, counted from 1, without its end.
    pub fn line_span(&self, line: usize) -> Span {
        let span = Span::from(self.line_index().line(line.saturating_sub(1) as u32).unwrap_or_default());
        span.start..span.end - usize::from(self.string[span].ends_with('\n'))
    }

    fn line_index(&self) -> &LineIndex {
        self.lines.get_or_init(|| {
            // Given wide characters, the index would go through all those of a line at each look-up.
            let blanked = self.string.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
            LineIndex::new(&String::from_utf8(blanked).expect("it is ASCII"))
        })
    }
}

/// Each line of `text` with its offset, without the line end.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let last = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let mut next = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain(last).map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start, &text[start..end])
    })
}

/// The lines that hold a character beyond ASCII that is `wanted`.
pub fn lines_with(text: &str, wanted: impl Fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            at += 32 * bytes[at..].as_chunks::<32>().0.iter().take_while(|chunk| chunk.is_ascii()).count();
            at += bytes[at..].iter().position(|byte| !byte.is_ascii())?;
            let c = text[at..].chars().next()?;
            if wanted(c) {
                let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1);
                at = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end);
                return Some((start, &text[start..at]));
            }
            at += c.len_utf8();
        }
    })
}

/// Where `part`, which must be a slice of `whole`, starts.
pub fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

/// The span of `part`, which must be a slice of `whole`.
pub fn span_in(whole: &str, part: &str) -> Span {
    let start = offset_in(whole, part);
    start..start + part.len()
}

/// `span`, moved right by `by`.
pub fn shift(span: &Span, by: usize) -> Span {
    span.start + by..span.end + by
}

/// Whether `text` is just so many hexadecimal `digits`.
pub fn is_hexadecimal(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `revision` is the whole id of a commit, and so cannot be moved as a tag or a branch can.
pub fn is_commit_id(revision: &str) -> bool {
    is_hexadecimal(revision, 40)
}

/// Whether `text` holds any of `needles`.
pub fn contains_any(text: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| text.contains(needle))
}

/// A regular expression that is compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is a constant"));
        &*COMPILED
    }};
}
pub(crate) use regex;
