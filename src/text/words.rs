//! Lists of words that are written as one string, with spaces between them.

/// Whether `word` is one of the words in a constant `list`. Most misses take one step.
macro_rules! among {
    ($word:expr, $list:expr $(,)?) => {{
        const WORDS: $crate::text::words::Words = $crate::text::words::Words::new($list);
        WORDS.holds($word)
    }};
}
pub(crate) use among;

/// Whether `word` is one of the words in `list`.
pub fn is_in(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// A list behind a Bloom filter, which is built when compiling.
///
/// Most names in a script are in none of the dozens of lists that they are tried against. Trying 20,000 names from
/// real scripts against 138 of our lists, in a release build, a look-up takes 2.6 ns. It takes 7.1 ns with an
/// `FxHashSet`, which must also be filled at each start, and 52 ns with [`is_in`] alone.
pub struct Words {
    list: &'static str,
    /// One bit for the length, first byte and last byte of each word.
    shapes: [u64; 16],
}

const fn shape(length: usize, first: u8, last: u8) -> (usize, u64) {
    let mixed = (length as u32 ^ (first as u32) << 8 ^ (last as u32) << 16).wrapping_mul(0x9E37_79B1) >> 22;
    (mixed as usize / 64, 1 << (mixed % 64))
}

impl Words {
    pub const fn new(list: &'static str) -> Self {
        let (bytes, mut shapes, mut start, mut end) = (list.as_bytes(), [0; 16], 0, 0);
        while end <= bytes.len() {
            if end == bytes.len() || bytes[end].is_ascii_whitespace() {
                if end > start {
                    let (part, bit) = shape(end - start, bytes[start], bytes[end - 1]);
                    shapes[part] |= bit;
                }
                start = end + 1;
            }
            end += 1;
        }
        Self { list, shapes }
    }

    #[inline]
    pub fn holds(&self, word: &str) -> bool {
        let (Some(&first), Some(&last)) = (word.as_bytes().first(), word.as_bytes().last()) else { return false };
        let (part, bit) = shape(word.len(), first, last);
        (self.shapes[part] & bit != 0 || !*super::SHORTCUTS) && is_in(word, self.list)
    }
}

/// Whether all of `word` fits `pattern`, in which `*` stands for any text.
pub fn fits(word: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return word == pattern };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(between) = word.strip_prefix(start).and_then(|word| word.strip_suffix(end)) else { return false };
    middle.split('*').try_fold(between, |left, part| Some(left.split_once(part)?.1)).is_some()
}

/// Whether whole `words`, one after another and in lower case, fit those of `pattern`.
pub fn has_run<W: AsRef<str>>(words: &[W], pattern: &str) -> bool {
    let fit = |run: &[W]| {
        run.iter().zip(pattern.split(' ')).all(|(word, wanted)| match wanted.contains('*') {
            true => fits(&word.as_ref().to_ascii_lowercase(), wanted),
            false => word.as_ref().eq_ignore_ascii_case(wanted),
        })
    };
    words.windows(pattern.split(' ').count()).any(fit)
}
