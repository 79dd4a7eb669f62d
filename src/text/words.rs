//! Matches whole words against patterns with `*` in them.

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
        run.iter().zip(pattern.split(' ')).all(|(word, wanted)| {
            if wanted.contains('*') {
                fits(&word.as_ref().to_ascii_lowercase(), wanted)
            } else {
                word.as_ref().eq_ignore_ascii_case(wanted)
            }
        })
    };
    words.windows(pattern.split(' ').count()).any(fit)
}
